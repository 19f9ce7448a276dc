"""Write the students' repository: lessons, kit and assignments, with nothing secret in it."""

import json
import posixpath
import re
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from ..assignment import Assignment, has_secrets
from ..common import ROOT, InputError, Limits, digest, write
from ..data import data_of, files_under
from ..intake.submissions import read_notebook
from ..run.marker import Marker
from ..run.runner import RunFailed
from ..versions import upgrade_manifest
from .leaks import answered_cell
from .links import Links, readme

_MANIFEST = ".released.json"
_SHARED = (
    *("start.py", "setup.py", "pyproject.toml", "MANIFEST.in", "requirements.txt"),
    *("constraints.txt", "LICENSE", "CHANGELOG.md", ".gitignore", ".gitattributes"),
    *("binder", "pendulum_kit", "notebooks", "docs"),
)
# These pages describe commands that need the instructor's checkout.
_NOT_FOR_STUDENTS = re.compile(
    r"docs/(teaching|marking|uploading|assignments|performance|book|writing-lessons)\.md"
)
_ASSIGNMENTS = "notebooks/assignments/"
_TOOLS = re.compile(r"(^|/)(\.git|\.venv|__pycache__|[^/]*\.egg-info|\.released\.json)(/|$)")


def release(folder: Path, assignments: list[Assignment], links: Links) -> list[str]:
    """Write or update the folder, and return the files left alone because they were changed."""
    place = folder.resolve()
    inside = [name for name in (*_SHARED, "instructor") if place.is_relative_to(ROOT / name)]
    if inside or folder.is_file() or ROOT.is_relative_to(place) or (folder / "instructor").exists():
        raise InputError(f"Cannot release into {folder}: choose a new folder, apart from the kit.")
    titles, hashes, earlier_links = _read_manifest(folder)
    links = earlier_links | {name: link for name, link in links.items() if link is not None}
    titles |= {assignment.name: assignment.title for assignment in assignments}
    files = {name: path.read_bytes() for name, path in _shared_files()}
    for assignment in assignments:
        text = nbformat.writes(assignment.notebook) + "\n"
        files[f"{_ASSIGNMENTS}{assignment.name}.ipynb"] = text.encode()
    present = {
        name: title
        for name, title in sorted(titles.items())
        if (key := f"{_ASSIGNMENTS}{name}.ipynb") in files or (folder / key).exists()
    }
    for assignment in assignments:
        for name, path in data_of(assignment, present).items():
            files[_ASSIGNMENTS + name] = path.read_bytes()
    shared = {p.relative_to(a.files.parent) for a in assignments for p in files_under(a.files)}
    unsent = [p.as_posix() for p in sorted(shared) if _ASSIGNMENTS + p.as_posix() not in files]
    if withheld := [name for name in unsent if not (folder / _ASSIGNMENTS / name).exists()]:
        warnings.warn(
            f"Not published, as no released question names them: {', '.join(withheld)}. To "
            "publish a file with an assignment, put it in files/NAME_OF_THE_ASSIGNMENT/.",
            stacklevel=2,
        )
    files["README.md"] = readme(present, links).encode()
    for name, data in files.items():
        _require_no_secrets(name, data)
        if name.endswith((".md", ".ipynb")) and not name.startswith((_ASSIGNMENTS, "README")):
            files[name] = _without_dead_links(name, files)
    with ThreadPoolExecutor() as pool:
        list(pool.map(_rehearse, assignments))

    kept = []
    for name in sorted(files.keys() | hashes.keys()):
        path, new = folder / name, files.get(name)
        if new is None and name.startswith(_ASSIGNMENTS):
            continue  # released earlier, and students may be working on it
        ours = (hashes.get(name), None if new is None else _fingerprint(new))
        if (
            path.is_symlink()
            or path.is_dir()
            or (path.exists() and _fingerprint(path.read_bytes()) not in ours)
        ):
            kept.append(name)
        elif new is None:
            path.unlink(missing_ok=True)
            del hashes[name]
        else:
            if name.startswith(_ASSIGNMENTS) and name.endswith(".ipynb") and path.exists():
                _warn_of_changed_cells(name, path.read_bytes(), new)
            write(path, new)
            hashes[name] = _fingerprint(new)
    manifest = {"format": 2, "titles": present, "files": hashes, "links": links}
    write(folder / _MANIFEST, json.dumps(manifest, indent=1, sort_keys=True).encode())
    _inspect_additions(folder, hashes, files)
    return kept


def _warn_of_changed_cells(name: str, old: bytes, new: bytes) -> None:
    before, after = (
        [cell.grade_id or cell.cell_id for cell in read_notebook(name, data).cells]
        for data in (old, new)
    )
    if before != after:
        warnings.warn(
            f"Cells were added, removed or moved in {name}. A student who has run it may not get "
            "that change, as nbgitpuller's merge keeps their side. Tell them to rename their copy "
            "and follow the link again. Grading flags a copy that lacks a question.",
            stacklevel=3,
        )


def _inspect_additions(folder: Path, hashes: dict[str, str], files: dict[str, bytes]) -> None:
    """Look through what the instructor has added or changed, checkpoints included."""
    ours, theirs, unread = [], [], []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if not path.is_file() or _TOOLS.search(name):
            continue
        if path.suffix != ".ipynb":
            unread += [] if name in hashes or name in files else [name]
        elif _fingerprint(data := path.read_bytes()) == hashes.get(name):
            ours.append(read_notebook(name, data))
        else:
            _require_no_secrets(str(path), data)
            theirs.append(read_notebook(name, data))
    ours += [read_notebook(name, data) for name, data in files.items() if name.endswith(".ipynb")]
    ours = [notebook for notebook in ours if notebook.assignment]
    if solved := [f"{t.name} (cell {cell})" for t in theirs if (cell := answered_cell(t, ours))]:
        raise InputError(
            f"Do not publish {folder} yet. These hold answers to an assignment: "
            f"{', '.join(solved)}. Move them out of it, and release again."
        )
    if unread:
        more = f" and {len(unread) - 10} more" if len(unread) > 10 else ""
        listing = ", ".join(unread[:10]) + more
        warnings.warn(f"Your own files were not checked for answers: {listing}.", stacklevel=3)


def _shared_files() -> Iterator[tuple[str, Path]]:
    for entry in _SHARED:
        for path in [ROOT / entry] if (ROOT / entry).is_file() else files_under(ROOT / entry):
            if not _NOT_FOR_STUDENTS.fullmatch(name := path.relative_to(ROOT).as_posix()):
                yield name, path


def _without_dead_links(name: str, files: dict[str, bytes]) -> bytes:
    """Turn each link from a page to something that students do not get into its plain words."""

    def unlink(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link[2]))
        found = target in files or any(other.startswith(target + "/") for other in files)
        return link[0] if found else link[1]

    # A target has a suffix or ends in a slash, which tells it from code such as `laws[0](x)`.
    link = r"!?\[([^][]+)\]\(([\w./-]+(?:\.(?:md|ipynb|py|txt|toml)|/))(?:#[\w-]*)?\)"
    return re.sub(link, unlink, files[name].decode()).encode()


def _fingerprint(data: bytes) -> str:
    """Git on Windows changes line endings, which is no change of the instructor's."""
    return digest(data.replace(b"\r\n", b"\n"))


def _read_manifest(folder: Path) -> tuple[dict[str, str], dict[str, str], Links]:
    """Return the assignments' titles, the files' fingerprints and the links of the last release."""
    path = folder / _MANIFEST
    if not path.exists():
        return {}, {}, {}
    try:
        manifest = upgrade_manifest(json.loads(path.read_bytes()), folder / "README.md")
        if manifest["format"] == 2 and all(
            not Path(name).anchor and ".." not in Path(name).parts for name in manifest["files"]
        ):
            return dict(manifest["titles"]), dict(manifest["files"]), dict(manifest["links"])
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{path} is damaged, or from a newer version. Release into a new folder.")


def _require_no_secrets(name: str, data: bytes) -> None:
    if name.endswith(".ipynb") and has_secrets(data.decode(errors="replace")):
        raise InputError(f"{name} holds a solution or a hidden test. Remove it before publishing.")


def _rehearse(assignment: Assignment) -> None:
    """The solutions must earn every mark, and the students' copy, as it is, none."""
    marker = Marker(assignment, Limits(confined=False))  # Only the instructor's code runs.
    try:
        marker.prove("model")
        blank = marker.run(marker.rebuilder.rebuild((), "model")[0])
    except RunFailed as error:
        raise InputError(f"Nothing was released, because {error}.") from error
    if free := [question for question, mark in blank["marks"].items() if mark["mark"] > 0]:
        raise InputError(
            f"Nothing was released, because {assignment.name} earns marks for {free[0]} untouched: "
            "its solution is outside the markers, or its test tests nothing."
        )
