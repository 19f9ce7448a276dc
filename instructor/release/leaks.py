"""Recognise an assignment that has been solved, which must not be published."""

import re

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
