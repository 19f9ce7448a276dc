"""Run an edited lesson cheaply, and look at what its pictures draw."""

import numpy as np

from tests.lessons.running import Lesson, read


def edited(number, edits, without=(), until=None):
    """Run a lesson up to the cell that holds `until`, but no cell that holds one of `without`."""
    cells = [cell.source for cell in read(number).cells if cell.cell_type == "code"]
    end = next(i + 1 for i, cell in enumerate(cells) if until in cell) if until else None
    cells[0] = cells[0].partition("pk.explore")[0]  # The opening player is left out.
    return Lesson(number, edits, [c for c in cells[:end] if not any(w in c for w in without)])


def marks(scene, kind):
    return [mark for mark in scene.encode()["marks"] if mark["kind"] == kind]


def corner(line, index):
    """Return the x and y of one point of a line, at each time."""
    return np.array(np.broadcast_arrays(*line["points"][index]))
