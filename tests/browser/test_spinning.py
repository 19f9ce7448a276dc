"""Lesson 10's top in a real JupyterLab: upright, asleep and falling, and a wrong answer drawn."""

from tests.browser.whole_page import assert_page_works
from tests.lab import NOTEBOOKS


def test_top_sleeps_or_falls_from_upright_and_a_wrong_spin_is_drawn(lab):
    path = NOTEBOOKS / "10_turning_and_spinning.ipynb"
    with lab.open(path, reduced_motion="reduce") as notebook:
        top = notebook.explorers()[-1].show()
        top.set("tilt θ", 0)
        assert "exactly vertical" in top.text()
        top.set("tilt θ", 1)
        top.set("spin s", 25)
        assert "greatest tilt is 2.1°" in top.text()
        top.set("spin s", 15)
        assert "greatest tilt is 93.3°" in top.text() and "trusted to its end" in top.text()

        index = notebook.edit("least_spin = ...", "least_spin = sp.sqrt(I1 * m * g * L) / I3")
        assert "constant factor" in notebook.cell(index).locator(".pk-feedback").inner_text()
        assert "at 10.9 rad/s" in notebook.explorer(index).text()
        assert_page_works(notebook)
