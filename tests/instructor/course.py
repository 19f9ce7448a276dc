"""A small course for the tests: an assignment, and notebooks as students hand them in."""

import copy
import csv
import json
from pathlib import Path

import nbformat

from instructor.assignment import load_assignment
from instructor.common import Limits
from instructor.grade import grade
from instructor.roster import Roster, Student

SAMPLES = Path(__file__).with_name("samples")
FALL = load_assignment(SAMPLES / "source" / "fall.ipynb")


class Notebook:
    """A released assignment with the model answers typed in, ready to be damaged."""

    def __init__(self, student_id, assignment=FALL, *, solved=True):
        self.node = copy.deepcopy(assignment.notebook)
        self.cells = self.node.cells
        for cell, slot in zip(self.cells, assignment.slots, strict=True):
            if slot.role == "id":
                cell.source = f'student_id = "{student_id}"'
            elif solved and slot.role == "answer":
                lines = slot.source.splitlines()
                cell.source = "\n".join(line for line in lines if " SOLUTION" not in line)
            elif solved and slot.role == "written":
                cell.source = cell.source.replace("YOUR ANSWER HERE", "It cancels.")

    def index(self, grade_id):
        ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in self.cells]
        return ids.index(grade_id)

    def __getitem__(self, grade_id):
        return self.cells[self.index(grade_id)]

    def edit(self, grade_id, source):
        """Replace a cell's text; `{}` stands for what was there."""
        self[grade_id].source = source.replace("{}", self[grade_id].source)
        return self

    def swap(self, grade_id, old, new):
        assert old in self[grade_id].source
        self[grade_id].source = self[grade_id].source.replace(old, new)
        return self

    def add(self, source, *, after=None, text=False):
        new = nbformat.v4.new_markdown_cell if text else nbformat.v4.new_code_cell
        self.cells.insert(self.index(after) + 1 if after else len(self.cells), new(source))
        return self

    def duplicate(self, grade_id, source=None, *, to=None):
        twin = copy.deepcopy(self[grade_id])
        twin.source = source or twin.source
        self.cells.insert(self.index(grade_id) + 1 if to is None else to, twin)
        return self

    def split(self, grade_id, line):
        lines = self[grade_id].source.splitlines()
        self.duplicate(grade_id, "\n".join(lines[line:]))
        return self.edit(grade_id, "\n".join(lines[:line]))

    def move(self, grade_id, to):
        self.cells.insert(to, self.cells.pop(self.index(grade_id)))
        return self

    def remove(self, grade_id):
        del self.cells[self.index(grade_id)]
        return self

    def retype(self, grade_id, cell_type):
        self[grade_id].cell_type = cell_type
        return self

    def reverse(self):
        self.cells.reverse()
        return self

    def strip(self):
        self.node.metadata = {}
        for cell in self.cells:
            cell.metadata = {}
            cell.pop("id", None)
        return self

    def __bytes__(self):
        return json.dumps(self.node).encode()


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(content))
    return folder


def roster_of(*ids):
    return Roster(Student(id_, f"Student {id_}") for id_ in ids)


def mark(folder, files, roster=None, assignment=FALL, *, limits=None, **options):
    """Grade these files, and return the rows of grades.csv by id."""
    roster = roster or roster_of(*(name.removesuffix(".ipynb") for name in files))
    source = hand_in(folder / "in", files)
    grade(assignment, source, roster, folder / "out", limits=limits or Limits(), **options)
    return {row["id"]: row for row in read_csv(folder / "out" / "grades.csv")}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(path, change, *, delimiter=",", encoding="utf-8-sig"):
    """Change each row of a sheet, and save it as a spreadsheet might."""
    rows = [row | change(row) for row in read_csv(path)]
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
