"""What must hold of any lesson's page in JupyterLab, once all its cells have run."""

from tests.lab import PANEL

TOO_WIDE = """() => [...document.querySelectorAll('.jp-Cell mjx-container')].filter((formula) => {
    const room = formula.closest('.jp-OutputArea-output, .jp-RenderedMarkdown');
    return formula.getBoundingClientRect().width > room.getBoundingClientRect().width + 1;
}).map((formula) => formula.textContent)"""


def assert_page_works(notebook):
    """Each player fits the window and answers a slider, and each formula fits its cell."""
    assert not [output for output in notebook.outputs() if output.get("name") == "stderr"]
    explorers = notebook.explorers()
    assert explorers
    page_height = notebook.page.evaluate(f"{PANEL}.content.outerNode.clientHeight")
    for explorer in explorers:
        explorer.show().pause_at(0.3)
        assert explorer.root.bounding_box()["height"] < page_height
        before = explorer.pixels()
        explorer.nudge(explorer.labels()[0], 0.04)  # test_every_lesson.py moves them all.
        assert explorer.pixels() != before
    assert notebook.page.evaluate(TOO_WIDE) == []
    assert notebook.page.locator("mjx-merror").count() == 0
    assert notebook.problems == []
