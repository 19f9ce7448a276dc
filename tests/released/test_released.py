"""Students keep their copies. The notebooks here are as released, and must never be edited."""

import ast
import re
from pathlib import Path

import ipywidgets
import nbformat
import pytest

import pendulum_kit as pk
from tests.lessons.running import Lesson, read

HERE = Path(__file__).parent
LESSONS = sorted((HERE / "notebooks").glob("*.ipynb"))


@pytest.fixture(scope="module", params=[path.name[:2] for path in LESSONS])
def number(request):
    return request.param


@pytest.fixture(scope="module")
def kept(number):
    return Lesson(number, among=LESSONS)


def test_every_name_that_the_page_mentions_is_still_there(number, kept):
    text = "\n".join(cell.source for cell in read(number, LESSONS).cells)
    for module, name in re.findall(r"\b(lesson|practice|pk)\.([A-Za-z]\w*)", text):
        assert hasattr(kept.names[module], name), f"{module}.{name}"


def test_every_slider_still_changes_its_picture(kept):
    assert kept.explorers
    for view in kept.explorers:
        for name, slider in view.sliders.items():
            if isinstance(slider, ipywidgets.FloatSlider | ipywidgets.IntSlider):
                before, start = view.scene, slider.value
                slider.value += slider.step if start < slider.max else -slider.step
                assert view.scene is not before, name
                slider.value = start


def test_exercises_are_untouched_and_their_solutions_work_on_the_old_page(kept):
    for name in kept.exercises:
        exercise = getattr(kept.names["practice"], name)
        assert isinstance(exercise, pk.Exercise)
        assert kept.check(name, "").status == "untouched", name
        (code,) = re.findall(r"```python\n(.*?)```", exercise.worked_solution, re.DOTALL)
        assert kept.check(name, code).status == "right", name


@pytest.mark.parametrize("path", sorted((HERE / "assignments").iterdir()), ids=lambda p: p.stem)
def test_model_answers_of_an_assignment_still_earn_full_marks(path):
    names, marks = {}, []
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
