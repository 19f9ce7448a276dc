from functools import cache

import pytest

from tests.lessons.answers import ANSWERS
from tests.lessons.running import LESSONS, PROBLEM_SETS, lesson


@cache
def checked(number, exercise, code):
    return lesson(number).check(exercise, code)


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: f"{a['lesson']}-{a['exercise']}")
def test_answer_gets_its_verdict_and_its_diagnosis(answer):
    feedback = checked(answer["lesson"], answer["exercise"], answer["code"])
    assert bool(feedback) == (answer["label"] == "right"), feedback.message
    assert feedback.status != "untouched"
    assert feedback.cause == answer.get("cause"), feedback.message


@pytest.mark.parametrize("number", [path.name[:2] for path in LESSONS + PROBLEM_SETS])
def test_every_exercise_has_right_and_wrong_answers(number):
    for label in ("right", "wrong"):
        tried = {a["exercise"] for a in ANSWERS if (a["lesson"], a["label"]) == (number, label)}
        assert tried == set(lesson(number).exercises)
