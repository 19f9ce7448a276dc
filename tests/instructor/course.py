"""A small course for the tests: an assignment, and notebooks as students hand them in."""

import copy
import csv
import io
import json
import zipfile
from pathlib import Path

import nbformat

from instructor.assignment import load_assignment
from instructor.common import InputError, Limits
from instructor.grade import grade
from instructor.intake.roster import Roster, Student
from instructor.run.confine import require_confinement

SAMPLES = Path(__file__).with_name("samples")
try:
    require_confinement()
    CONFINED = True
except InputError:  # As on Windows and macOS, where `grade` runs only with --unconfined.
    CONFINED = False
LIMITS = Limits(confined=CONFINED)
FLAGS = [] if CONFINED else ["--unconfined"]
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


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return buffer.getvalue()


def variant(folder, *changes):
    """Return the sample assignment with each (old, new) text of its source replaced."""
    text = (SAMPLES / "source" / "fall.ipynb").read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    hand_in(folder, {"fall.ipynb": text.encode()})
    return load_assignment(folder / "fall.ipynb")


def source(folder, *cells, name="work"):
    """Write an assignment. A cell is its text, or (its kind, its name, its text[, its points])."""
    flags = {"answer": "solution", "test": "grade locked", "task": "task locked"}
    notebook = nbformat.v4.new_notebook()
    for number, cell in enumerate(['student_id = ""', *cells]):
        kind, grade_id, text, *points = ("", "", cell) if isinstance(cell, str) else cell
        new = nbformat.v4.new_markdown_cell if text.startswith("## ") else nbformat.v4.new_code_cell
        notebook.cells.append(new(text, id=grade_id or f"cell{number}"))
        if kind:
            label = {f: f in flags[kind] for f in ("solution", "grade", "locked", "task")}
            label |= {"grade_id": grade_id, "schema_version": 3}
            if points:
                label["points"] = points[0]
            notebook.cells[-1].metadata["nbgrader"] = label
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")
    return load_assignment(folder / f"{name}.ipynb")


def question(name, value):
    """The answer cell and the test of a question that is worth 2 marks."""
    solution = f"{name} = ...\n### BEGIN SOLUTION\n{name} = {value}\n### END SOLUTION"
    test = f"### BEGIN HIDDEN TESTS\nassert {name} == {value}\n### END HIDDEN TESTS"
    return ("answer", name, solution), ("test", f"q_{name}", test, 2)


def roster_of(*ids):
    return Roster(Student(id_, f"Student {id_}") for id_ in ids)


def mark(folder, files, roster=None, assignment=FALL, *, limits=LIMITS, **options):
    """Grade these files, and return the rows of grades.csv by id."""
    roster = roster or roster_of(*(name.removesuffix(".ipynb") for name in files))
    source = hand_in(folder / "in", files)
    grade(assignment, source, roster, folder / "out", limits=limits, **options)
    return {row["id"]: row for row in read_csv(folder / "out" / "grades.csv")}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def add_rows(path, *rows):
    """Type rows of (id, question, mark[, comment]) at the foot of marks.csv."""
    with path.open("a", encoding="utf-8", newline="") as file:
        for student, question, mark, *comment in rows:
            csv.writer(file).writerow([student, "", question, mark, "", *comment])


def page(folder, name):
    return (folder / "out" / name).read_text(encoding="utf-8")


def fill_in(path, change, *, delimiter=",", encoding="utf-8-sig"):
    """Change each row of a sheet, and save it as a spreadsheet might."""
    rows = [row | change(row) for row in read_csv(path)]
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
