"""What must hold of every lesson, whatever it teaches."""

import re

import nbformat
import pytest

import pendulum_kit as pk
from tests.lessons.running import LESSONS, lesson, read

every_lesson = pytest.mark.parametrize("number", [path.name[:2] for path in LESSONS])


def members(number, kind):
    practice = vars(lesson(number).names["practice"])
    return {name: item for name, item in practice.items() if isinstance(item, kind)}


@every_lesson
def test_lesson_is_valid_and_stored_without_outputs(number):
    notebook = read(number)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@every_lesson
def test_links_lead_to_lessons(number):
    prose = " ".join(cell.source for cell in read(number).cells if cell.cell_type == "markdown")
    targets = {link for link in re.findall(r"\]\(([^)#\s]+)", prose) if "://" not in link}
    assert targets and targets <= {path.name for path in LESSONS}


@every_lesson
def test_every_exercise_and_prediction_is_set(number):
    exercises, predictions = members(number, pk.Exercise), members(number, pk.Prediction)
    code = "\n".join(cell.source for cell in read(number).cells if cell.cell_type == "code")
    assert set(exercises) == set(lesson(number).exercises)
    for name in predictions:
        assert code.index(f"practice.{name}.commit(") < code.index(f"practice.{name}.reveal(")
    least_exercises, least_predictions = (1, 1) if number == "00" else (5, 2)
    assert len(exercises) >= least_exercises and len(predictions) >= least_predictions


@every_lesson
def test_exercises_start_untouched(number):
    for name in lesson(number).exercises:
        assert lesson(number).check(name, "").status == "untouched", name


@every_lesson
def test_worked_solutions_pass_their_own_checks_and_can_be_drawn(number):
    for name, exercise in members(number, pk.Exercise).items():
        (code,) = re.findall(r"```python\n(.*?)```", exercise.worked_solution, re.DOTALL)
        feedback = lesson(number).check(name, code)
        assert feedback.status == "right", (name, feedback.message)
        assert exercise.hints, name
        assert ghost_of(feedback) is None or ghost_of(feedback)._encode()["ghosts"], name


@every_lesson
def test_each_declared_mistake_gets_its_own_diagnosis(number):
    for name, exercise in members(number, pk.Exercise).items():
        for mistake in exercise.mistakes:
            answer = mistake.answer
            if getattr(answer, "__code__", None) and not answer.__code__.co_argcount:
                answer = answer()
            feedback = exercise.check(answer)
            assert (feedback.status, feedback.cause) == ("wrong", mistake.name), name
            ghost_of(feedback)


def ghost_of(feedback):
    """Build the scene that would be shown, letting any error in it through."""
    return feedback._ghost and feedback._ghost()
