"""Run a lesson's cells in this process, where its names can be inspected. Nothing is drawn."""

import contextlib
import io
import re
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import nbformat

import pendulum_kit as pk

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))
PROBLEM_SETS = sorted(NOTEBOOKS.glob("problems/*.ipynb"))
CHECK = re.compile(r"^practice\.(\w+)\.check\((\w+)\)$", re.MULTILINE)


def path_of(number):
    """Return the file whose name starts with `number`, such as "01", or "P1" for a problem set."""
    return next(path for path in LESSONS + PROBLEM_SETS if path.name.startswith(number))


def read(number):
    return nbformat.read(path_of(number), 4)


class Lesson:
    """A lesson that has been run, after replacing each key of `edits` in its code by the value.

    `names` holds its variables, `printed` its output, `explorers` what each `pk.explore` returned,
    and `exercises` the variable that each exercise checks and the names as they stood at its cell.
    It runs in an empty folder, and `files` holds what it saved there.
    """

    def __init__(self, number, edits=None, cells=None):
        cells = cells or [cell.source for cell in read(number).cells if cell.cell_type == "code"]
        for old, new in (edits or {}).items():
            assert sum(cell.count(old) for cell in cells) == 1, f"{old!r} must occur exactly once"
            cells = [cell.replace(old, new) for cell in cells]
        self.names = {"display": lambda *objects: None, "__name__": "__main__"}
        self.explorers, self.exercises = [], {}
        explore = pk.explore

        def record(*arguments, **options):
            self.explorers.append(explore(*arguments, **options))
            return self.explorers[-1]

        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            mock.patch.object(pk, "explore", record),
            contextlib.redirect_stdout(io.StringIO()) as out,
        ):
            for cell in cells:
                exec(cell, self.names)
                for exercise, variable in CHECK.findall(cell):
                    self.exercises[exercise] = (variable, dict(self.names))
            saved = filter(Path.is_file, Path(folder).iterdir())
            self.files = {path.name: path.read_bytes() for path in saved}
        self.printed = out.getvalue()

    def answer(self, exercise, code):
        """Return what a student who typed `code` in an exercise's cell would have checked."""
        variable, names = self.exercises[exercise]
        names = dict(names)
        exec(code, names)
        return names[variable]

    def check(self, exercise, code):
        return getattr(self.names["practice"], exercise).check(self.answer(exercise, code))


@cache
def lesson(number):
    """Return the unedited lesson, run once for all tests."""
    return Lesson(number)
