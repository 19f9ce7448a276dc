"""What must hold of every lesson, whatever it teaches."""

import re
import sys

import nbformat
import pytest
from IPython import display

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from tests.lessons.running import LESSONS, PROBLEM_SETS, lesson, path_of, read

every_lesson = pytest.mark.parametrize("number", [path.name[:2] for path in LESSONS + PROBLEM_SETS])


def members(number, kind):
    practice = vars(lesson(number).names["practice"])
    return {name: item for name, item in practice.items() if isinstance(item, kind)}


@every_lesson
def test_lesson_is_valid_and_stored_without_outputs(number):
    notebook = read(number)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert not any("pendulum_kit" in cell.metadata for cell in notebook.cells)  # sliders' settings


@every_lesson
def test_links_lead_to_pages(number):
    prose = " ".join(cell.source for cell in read(number).cells if cell.cell_type == "markdown")
    targets = {link for link in re.findall(r"\]\(([^)#\s]+)", prose) if "://" not in link}
    assert targets and all((path_of(number).parent / link).is_file() for link in targets)


@every_lesson
def test_every_exercise_and_prediction_is_set(number):
    exercises, predictions = members(number, pk.Exercise), members(number, pk.Prediction)
    code = "\n".join(cell.source for cell in read(number).cells if cell.cell_type == "code")
    assert set(exercises) == set(lesson(number).exercises)
    for name in predictions:
        assert code.index(f"practice.{name}.commit(") < code.index(f"practice.{name}.reveal(")
    least_exercises, least_predictions = (1, 1) if number in ("00", "13") else (5, 2)
    assert len(exercises) >= least_exercises and len(predictions) >= least_predictions


@every_lesson
def test_exercises_start_untouched(number):
    for name in lesson(number).exercises:
        assert lesson(number).check(name, "").status == "untouched", name


@every_lesson
def test_worked_solutions_pass_their_own_checks_and_can_be_drawn(number, drawn):
    scenes = []
    for name, exercise in members(number, pk.Exercise).items():
        (code,) = re.findall(r"```python\n(.*?)```", exercise.worked_solution, re.DOTALL)
        feedback = lesson(number).check(name, code)
        assert feedback.status == "right", (name, feedback.message)
        assert exercise.hints, name
        for scene in drawn(feedback):
            assert scene.encode()["ghosts"], (name, scene.notes)
            scenes.append(scene)
    assert scenes


@every_lesson
def test_each_declared_mistake_gets_its_own_diagnosis(number, drawn):
    for name, exercise in members(number, pk.Exercise).items():
        for mistake in exercise.mistakes:
            answer = mistake.answer
            if getattr(answer, "__code__", None) and not answer.__code__.co_argcount:
                answer = answer()
            feedback = exercise.check(answer)
            assert (feedback.status, feedback.cause) == ("wrong", mistake.name), name
            drawn(feedback)


@pytest.fixture
def drawn(monkeypatch):
    """Display feedback as a notebook does, and return the scenes that appear under it."""

    def display_it(feedback):
        texts, scenes = [], []
        monkeypatch.setattr(display, "display", lambda data, raw: texts.append(data["text/plain"]))
        module, explore = sys.modules[pk.show.__module__], pk.explore
        monkeypatch.setattr(module, "show", scenes.append)
        monkeypatch.setattr(module, "explore", lambda *given: scenes.append(explore(*given).scene))
        feedback._ipython_display_()
        assert texts == [repr(feedback)]  # and not "This answer could not be drawn."
        return scenes

    return display_it


@every_lesson
def test_each_slider_changes_its_picture(number):
    def picture(view):
        drawn = view.scene.encode()
        return pack_scene({**drawn, "notes": [], "description": ""})

    for shown in lesson(number).explorers:
        view = pk.explore(shown._function, shown._given)  # Other tests move the first one.
        before = picture(view)
        for name, slider in view.sliders.items():
            if hasattr(slider, "max"):
                start, is_log = slider.value, hasattr(slider, "base")
                step = 0.2 * start if is_log else max(slider.step, (slider.max - slider.min) / 25)
                top = slider.base**slider.max if is_log else slider.max
                slider.value += step if start + step <= top else -step
                moved = picture(view)
                slider.value = start
                assert moved != before, name
