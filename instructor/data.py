"""Say which of the pictures and data in `files/`, which all assignments share, go with one."""

import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from .assignment import Assignment


def files_under(folder: Path) -> Iterator[Path]:
    """Yield the files in a folder and its subfolders, except hidden ones and Python's caches."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield path


def data_of(assignment: Assignment, released: Collection[str] | None = None) -> dict[str, Path]:
    """Return the files to mark an assignment with or, given those `released`, to publish with it.

    A file is chosen if the assignment names it, or if none does and it is in this one's subfolder.
    Any other that none names is for marking, and is published once all are released.
    """
    marking = released is None  # Only then does it count that a hidden test names a file.
    slots = assignment.slots
    needed = "\n".join(s.source if marking or s.role == "answer" else s.released for s in slots)
    sources = {
        path.stem: path.read_text(encoding="utf-8", errors="replace")
        for path in assignment.files.parent.glob("[!.]*.ipynb")
    }
    chosen = {}
    for path in files_under(assignment.files):
        name = path.relative_to(assignment.files).as_posix()
        folder = name.partition("/")[0]
        due = folder not in sources if released is None else sources.keys() <= set(released)
        named = any(_names(text, name) for text in sources.values())
        if _names(needed, name) or (not named and (folder == assignment.name or due)):
            chosen[f"files/{name}"] = path
    return chosen


def _names(text: str, name: str) -> bool:
    """Say whether a text names a file: alone, by its folder, or as in f"files/run{n}.csv"."""
    text = text.replace("%20", " ")
    paths = [path.rstrip("./") for path in re.findall(r"files/([^\s\"'`)\\]+)", text)]
    patterns = [re.sub(r"\{.*?\}", "*", path) for path in paths]
    if any(fnmatchcase(name, p) or fnmatchcase(name, p + "/*") for p in patterns if p.strip("*")):
        return True
    return bool(re.search(rf"(?:files/|(?<![\w./-])){re.escape(name)}(?!\w)", text))
