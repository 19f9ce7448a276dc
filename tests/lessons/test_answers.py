import pytest

from tests.lessons.answers import ANSWERS
from tests.lessons.running import LESSONS, lesson


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda a: f"{a['lesson']}-{a['exercise']}")
def test_answer_gets_its_verdict_and_its_diagnosis(answer):
    feedback = lesson(answer["lesson"]).check(answer["exercise"], answer["code"])
    assert bool(feedback) == (answer["label"] == "right"), feedback.message
    assert feedback.status != "untouched"
    assert feedback.cause == answer.get("cause"), feedback.message


def test_four_in_five_wrong_answers_get_a_named_cause():
    wrong = [answer for answer in ANSWERS if answer["label"] == "wrong"]
    assert len(ANSWERS) >= 150 and sum("cause" in answer for answer in wrong) >= 0.8 * len(wrong)


@pytest.mark.parametrize("number", [path.name[:2] for path in LESSONS])
def test_every_exercise_has_right_and_wrong_answers(number):
    for label in ("right", "wrong"):
        tried = {a["exercise"] for a in ANSWERS if (a["lesson"], a["label"]) == (number, label)}
        assert tried == set(lesson(number).exercises)
