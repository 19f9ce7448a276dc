"""What must not be published: an assignment that has been solved, and data that is not yet due."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from ..assignment import Assignment
from ..cells import PLACEHOLDER, bound_names, line_key
from ..intake.submissions import Submission

_STUB = re.compile(r"YOUR (CODE|ANSWER) HERE|^\s*(#|student_id *=|$)")


def answered_cell(notebook: Submission, released: list[Submission]) -> int | None:
    """Return the number of a cell in which a copy of a `released` assignment has been answered."""
    lines = {
        line.strip() for file in released for c in file.cells for line in c.source.splitlines()
    }
    grade_ids = {cell.grade_id for cell in notebook.cells if cell.is_answer} - {"student_id"}
    texts = {cell.source for cell in notebook.cells}
    originals = [
        file
        for file in released
        if file.assignment == notebook.assignment
        or grade_ids & {cell.grade_id for cell in file.cells}
        or sum(cell.source in texts for cell in file.cells) > len(file.cells) / 3
    ]
    if not originals and not notebook.assignment:
        return None
    cells = [cell for file in (notebook, *originals) for cell in file.cells]
    asked = {name for cell in cells if cell.is_answer for name in bound_names(cell.source)}
    for number, cell in enumerate(notebook.cells, 1):
        new = [
            line
            for line in PLACEHOLDER.sub("", cell.source).splitlines()
            if line.strip() not in lines and line_key(line) not in notebook.wording
            if not _STUB.search(line)
        ]
        answers = cell.is_code and bound_names(cell.source) & asked - {"student_id"}
        if new and (cell.is_answer or answers):
            return number
    return None


def data_to_publish(assignment: Assignment, files: list[Path], released: set[str]) -> list[Path]:
    """Choose, from the `files` that all assignments share, those that go out with this one.

    A file goes if the students' copy or the solutions name it, or if it is in this assignment's
    own subfolder. One that nothing names goes once every assignment is among those `released`.
    """
    needed = "\n".join(s.source if s.role == "answer" else s.released for s in assignment.slots)
    sources = {
        path.stem: path.read_text(encoding="utf-8", errors="replace")
        for path in assignment.files.parent.glob("[!.]*.ipynb")
    }
    chosen = []
    for path in files:
        name = path.relative_to(assignment.files).as_posix()
        own_folder = name.startswith(assignment.name + "/")
        named = any(_names(text, name) for text in sources.values())
        if _names(needed, name) or (not named and (own_folder or sources.keys() <= released)):
            chosen.append(path)
    return chosen


def _names(text: str, name: str) -> bool:
    """Say whether a text names a file: alone, by its folder, or as in f"files/run{n}.csv"."""
    text = text.replace("%20", " ")
    paths = [path.rstrip("./") for path in re.findall(r"files/([^\s\"'`)\\]+)", text)]
    patterns = [re.sub(r"\{.*?\}", "*", path) for path in paths]
    if any(fnmatchcase(name, p) or fnmatchcase(name, p + "/*") for p in patterns if p.strip("*")):
        return True
    return bool(re.search(rf"(?:files/|(?<![\w./-])){re.escape(name)}(?!\w)", text))
