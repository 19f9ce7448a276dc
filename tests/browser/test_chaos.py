"""Lesson 05's flip map in a real JupyterLab: picking a start, and interrupting the work."""

from tests.lab import PANEL
from tests.lessons.running import read


def map_cells():
    """Return the derivation and the map, without the pictures and exercises in between."""
    cells = [cell.source for cell in read("05").cells if cell.cell_type == "code"]
    end = next(index for index, cell in enumerate(cells) if "pk.System(" in cell)
    lines = "\n".join(cells[: end + 1]).splitlines()
    derivation = [line for line in lines if not line.startswith(("pk.show(", "pk.explore("))]
    return ["\n".join(derivation), *(cell for cell in cells if "flips" in cell)]


def test_map_plays_the_start_that_is_clicked_and_survives_an_interrupt(lab):
    with lab.open(map_cells()) as notebook:
        view = notebook.explorers()[-1].show()
        box = view.canvas.bounding_box()
        # The map fills the right half of the canvas: click near its middle, then at upper right.
        for across, down, theta1, theta2, words in [
            (0.77, 0.48, 0, 0, "too little energy"),
            (0.94, 0.2, 140, 120, "goes over the top"),
        ]:
            with view.new_motion():
                view.canvas.click(position={"x": across * box["width"], "y": down * box["height"]})
            assert abs(view.value("θ₁") - theta1) < 25 and abs(view.value("θ₂") - theta2) < 25
            assert words in view.player.inner_text()

        index = [cell["source"] for cell in notebook.cells()].index("flips.compute()")
        notebook.run_cell(index, "flips = lesson.FlipMap(system, energy, size=1000, **values)")
        notebook.page.evaluate(
            f"""() => {{ {PANEL}.content.activeCell.model.sharedModel.setSource("flips.compute()");
            window.jupyterapp.commands.execute("notebook:run-cell"); }}"""
        )
        notebook.page.get_by_text("of 1,000,000 starts are done").wait_for()
        notebook.command("notebook:interrupt-kernel")
        notebook.page.get_by_text("Run this cell again to do the rest").wait_for()
        assert [out["output_type"] for out in notebook.cells()[index]["outputs"]] == [
            "display_data"
        ]
        kept = "bool(np.isfinite(flips.times).any() and np.isnan(flips.times).any())"
        assert notebook.evaluate(kept) == "True"
        assert not notebook.problems
