"""Write the students' repository: lessons, kit and assignments, with nothing secret in it."""

import json
import posixpath
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import jinja2
import nbformat

from .assignment import Assignment, has_secrets
from .common import ROOT, InputError, Limits, digest, write
from .grade import Marker
from .runner import RunFailed

_MANIFEST = ".released.json"
_SHARED = (
    *("start.py", "setup.py", "pyproject.toml", "MANIFEST.in", "requirements.txt"),
    *("LICENSE", ".gitignore", "binder", "pendulum_kit", "notebooks", "docs"),
)
_NOT_FOR_STUDENTS = ("docs/teaching.md", "docs/performance.md")
_ASSIGNMENTS = "notebooks/assignments/"
_FIRST_PAGE = "notebooks/00_start_here.ipynb"


@dataclass(frozen=True, kw_only=True)
class Links:
    """Where the students' repository will be published, and the hub that will serve it."""

    repo: str = ""
    hub: str = ""
    branch: str = "main"


def release(folder: Path, assignments: list[Assignment], links: Links) -> list[str]:
    """Write or update the folder, and return the files left alone because they were changed."""
    place = folder.resolve()
    inside = [name for name in (*_SHARED, "instructor") if place.is_relative_to(ROOT / name)]
    if inside or folder.is_file() or ROOT.is_relative_to(place) or (folder / "instructor").exists():
        raise InputError(f"Cannot release into {folder}: choose a new folder, apart from the kit.")
    recorded = _read_manifest(folder / _MANIFEST)
    titles = recorded["titles"] | {assignment.name: assignment.title for assignment in assignments}
    files = {name: path.read_bytes() for name, path in _shared_files()}
    for name in files:
        if name.startswith("docs/") and name.endswith(".md"):
            files[name] = _without_dead_links(files[name].decode(), files).encode()
    for assignment in assignments:
        text = nbformat.writes(assignment.notebook) + "\n"
        files[f"{_ASSIGNMENTS}{assignment.name}.ipynb"] = text.encode()
        for path in _files_under(assignment.files):
            name = path.relative_to(assignment.files.parent).as_posix()
            files[_ASSIGNMENTS + name] = path.read_bytes()
    present = {
        name: title
        for name, title in sorted(titles.items())
        if (key := f"{_ASSIGNMENTS}{name}.ipynb") in files or (folder / key).exists()
    }
    files["README.md"] = _readme(present, links).encode()
    for name, data in files.items():
        _require_no_secrets(name, data)
    with ThreadPoolExecutor() as pool:
        list(pool.map(_rehearse, assignments))

    hashes, kept = recorded["files"], []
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
            write(path, new)
            hashes[name] = _fingerprint(new)
    manifest = {"format": 1, "titles": present, "files": hashes}
    write(folder / _MANIFEST, json.dumps(manifest, indent=1, sort_keys=True).encode())
    for path in folder.rglob("*.ipynb"):  # including the instructor's own, and their checkpoints
        if path.is_file() and ".venv" not in path.relative_to(folder).parts:
            _require_no_secrets(str(path), path.read_bytes())
    return kept


def _shared_files() -> Iterator[tuple[str, Path]]:
    for entry in _SHARED:
        for path in [ROOT / entry] if (ROOT / entry).is_file() else _files_under(ROOT / entry):
            if (name := path.relative_to(ROOT).as_posix()) not in _NOT_FOR_STUDENTS:
                yield name, path


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield path


def _without_dead_links(page: str, files: dict[str, bytes]) -> str:
    """Turn a link from the manual to something that students do not get into its plain words."""

    def unlink(link: re.Match[str]) -> str:
        target = posixpath.normpath("docs/" + link[2].partition("#")[0])
        return link[0] if any(name.startswith(target) for name in files) else link[1]

    return re.sub(r"\[([^]]+)\]\(([\w./#-]+)\)", unlink, page)


def _fingerprint(data: bytes) -> str:
    """Git on Windows changes line endings, which is no change of the instructor's."""
    return digest(data.replace(b"\r\n", b"\n"))


def _read_manifest(path: Path) -> dict[str, dict[str, str]]:
    if not path.exists():
        return {"titles": {}, "files": {}}
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] == 1 and all(
            not Path(name).anchor and ".." not in Path(name).parts for name in manifest["files"]
        ):
            return {key: dict(manifest[key]) for key in ("titles", "files")}
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{path} is damaged, or from a newer version. Release into a new folder.")


def _require_no_secrets(name: str, data: bytes) -> None:
    if name.endswith(".ipynb") and has_secrets(data.decode(errors="replace")):
        raise InputError(f"{name} holds a solution or a hidden test. Remove it before publishing.")


def _rehearse(assignment: Assignment) -> None:
    """The solutions must earn every mark, and the students' copy, as it is, none."""
    marker = Marker(assignment, Limits())
    try:
        marker.prove("model")
        blank = marker.run(marker.rebuilder.rebuild((), "model").job)
    except RunFailed as error:
        raise InputError(f"Nothing was released, because {error}.") from error
    if free := [question for question, mark in blank["marks"].items() if mark["mark"] > 0]:
        raise InputError(
            f"Nothing was released, because {assignment.name} earns marks for {free[0]} untouched: "
            "its solution is outside the markers, or its test tests nothing."
        )


def _readme(titles: dict[str, str], links: Links) -> str:
    binder = hub = link_maker = ""
    if links.hub and not links.repo:
        raise InputError("--hub needs --repo, the address from which the hub fetches the workbook.")
    if links.repo:
        repo = re.sub(r"^git@([^:/]+):", r"https://\1/", links.repo).rstrip("/")
        host, path = _address("--repo", repo)
        path = path.removesuffix(".git")
        if host == "github.com" and path.count("/") != 1:
            raise InputError(f"--repo must look like https://github.com/you/course, got {repo}.")
        if host == "github.com":
            repo = repo.removesuffix(".git")
        spec = f"gh/{path}" if host == "github.com" else f"git/{quote(repo, safe='')}"
        page = urlencode({"urlpath": f"lab/tree/{_FIRST_PAGE}"})
        binder = f"https://mybinder.org/v2/{spec}/HEAD?{page}"
        landing = f"lab/tree/{repo.rpartition('/')[2]}/{_FIRST_PAGE}"  # nbgitpuller keeps any .git
        query = urlencode({"repo": repo, "branch": links.branch, "urlpath": landing})
        link_maker = f"https://nbgitpuller.readthedocs.io/en/latest/link.html?{query}"
        if links.hub:
            _address("--hub", links.hub)
            hub = f"{links.hub.rstrip('/').removesuffix('/hub')}/hub/user-redirect/git-pull?{query}"
    source = Path(__file__).with_name("templates").joinpath("README.md").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        assignments=titles.items(), binder=binder, hub=hub, link_maker=link_maker
    )


def _address(option: str, url: str) -> tuple[str, str]:
    if not re.fullmatch(r"https?://[\w.:-]+(/[^\s()]*)?", url):
        raise InputError(f"{option} must be a web address, https://..., with no login in it.")
    parts = urlsplit(url)
    return parts.netloc.lower().removeprefix("www."), parts.path.strip("/")
