"""Lesson 08's resonance curve in a real JupyterLab."""

import re

from tests.lessons.running import read


def curve_cells():
    """Return the derivation and the curve, without the pictures and exercises in between."""
    cells = [cell.source for cell in read("08").cells if cell.cell_type == "code"]
    end = next(index for index, cell in enumerate(cells) if "pk.explore(pick" in cell)
    pictures_and_exercises = re.compile(r"^(pk\.show|pk\.explore|practice\.).*", re.M)
    return [pictures_and_exercises.sub("", "\n".join(cells[:end])), cells[end]]


def test_click_on_the_resonance_curve_plays_that_frequency(lab):
    with lab.open(curve_cells(), reduced_motion="reduce") as notebook:
        view = notebook.explorers()[-1].show()
        box = view.canvas.bounding_box()
        # The graphs fill the right half of the canvas: the amplitude above, and the lag below.
        for across, down, omega in [(0.75, 0.25, 10), (0.94, 0.75, 18)]:
            with view.new_motion():
                view.canvas.click(position={"x": across * box["width"], "y": down * box["height"]})
            assert abs(view.value("ω") - omega) < 1
        assert not notebook.problems
