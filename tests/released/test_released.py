"""Students keep their copies. The code here is that of the released notebooks: never edit it.

An assignment has a copy here only if its source has changed since the release.
"""

import ast
import re
from pathlib import Path

import nbformat
import pytest

from tests.lessons.running import Lesson

HERE = Path(__file__).parent


@pytest.mark.parametrize("path", sorted(HERE.glob("notebooks/*.py")), ids=lambda p: p.name[:2])
def test_a_saved_lesson_runs_and_accepts_the_worked_solutions(path):
    cells = re.split(r"^# %%.*\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    kept = Lesson(path.name[:2], cells=cells)
    assert kept.explorers and kept.exercises
    for name in kept.exercises:
        exercise = getattr(kept.names["practice"], name)
        assert kept.check(name, "").status == "untouched", name
        (code,) = re.findall(r"```python\n(.*?)```", exercise.worked_solution, re.DOTALL)
        assert kept.check(name, code).status == "right", name


@pytest.mark.parametrize("path", sorted(HERE.glob("assignments/*.ipynb")), ids=lambda p: p.stem)
def test_model_answers_of_an_assignment_still_earn_full_marks(path):
    names, marks = {"__name__": "__main__"}, []
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code":
            body = ast.parse(cell.source).body
            grading = cell.metadata.get("nbgrader", {})
            is_test = grading.get("grade") and not grading.get("solution")
            last = body.pop() if is_test else None
            exec(compile(ast.Module(body, []), path.name, "exec"), names)
            names["student_id"] = "0042"
            if last:
                marks.append((eval(ast.unparse(last), names), grading["points"]))
    assert len(marks) == 5 and all(mark == points for mark, points in marks), marks
