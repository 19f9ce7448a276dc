"""The lessons that no other file runs from top to bottom in a real JupyterLab."""

import pytest

from tests.browser.whole_page import assert_page_works
from tests.lessons.running import LESSONS, PROBLEM_SETS

RUN_ELSEWHERE = ("00", "01", "02", "03", "09", "10")


@pytest.mark.parametrize(
    "path",
    [path for path in LESSONS + PROBLEM_SETS if not path.name.startswith(RUN_ELSEWHERE)],
    ids=lambda path: path.stem,
)
def test_lesson_runs_and_each_player_answers_a_slider(lab, path):
    with lab.open(path, reduced_motion="reduce") as notebook:
        assert_page_works(notebook)
