"""Every lesson, in a real JupyterLab, as a student meets it."""

import pytest

from tests.lab import PANEL
from tests.lessons.running import LESSONS

TOO_WIDE = """() => [...document.querySelectorAll('.jp-Cell mjx-container')].filter((formula) => {
    const room = formula.closest('.jp-OutputArea-output, .jp-RenderedMarkdown');
    return formula.getBoundingClientRect().width > room.getBoundingClientRect().width + 1;
}).map((formula) => formula.textContent)"""


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lesson_runs_and_each_player_answers_a_slider(lab, path):
    with lab.open(path, reduced_motion="reduce") as notebook:
        assert not [output for output in notebook.outputs() if output.get("name") == "stderr"]
        explorers = notebook.explorers()
        assert explorers
        for explorer in explorers:
            explorer.show().pause_at(0.3)
            page_height = notebook.page.evaluate(f"{PANEL}.content.outerNode.clientHeight")
            assert explorer.root.bounding_box()["height"] < page_height
            before = explorer.pixels()
            explorer.nudge(explorer.labels()[0], 0.04)  # test_every_lesson.py moves them all.
            assert explorer.pixels() != before
        assert notebook.page.evaluate(TOO_WIDE) == []
        assert notebook.page.locator("mjx-merror").count() == 0
        assert notebook.problems == []
