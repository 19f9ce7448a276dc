"""Lesson 09 in a real JupyterLab: lengths that cannot close, a stall, and a block that sticks."""

from tests.browser.whole_page import assert_page_works
from tests.lab import NOTEBOOKS


def test_machines_that_cannot_move_say_why(lab):
    path = NOTEBOOKS / "09_linkages_and_friction.ipynb"
    with lab.open(path, reduced_motion="reduce") as notebook:
        four_bar = notebook.explorer(notebook.find("pk.explore(trace")).show()
        four_bar.set("L₄", 1.7)
        assert "can only rock" in four_bar.text()
        four_bar.type("L₂", 0.4)
        four_bar.root.get_by_text("The loop cannot close").wait_for()
        assert "can only rock" in four_bar.text()
        four_bar.set("L₂", 1.5)
        assert "makes full revolutions" in four_bar.text()

        engine = notebook.explorer(notebook.find("pk.explore(show_engine")).show()
        engine.set("M", 0.5)
        assert "stalls" in engine.text()

        slope = notebook.explorer(notebook.find("pk.explore(slope")).show()
        for degrees, result in [(26, "does not move"), (27, "slides")]:
            slope.set("α", degrees)
            assert result in slope.text()
        assert_page_works(notebook)
