"""An assignment in nbgrader's source format, and the copy of it that students get."""

import copy
import logging
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from .cells import PLACEHOLDER, bound_names, line_key, parse
from .common import ASSIGNMENTS, InputError

FORMAT = 1
_STUB = "# YOUR CODE HERE"
_MARKER = re.compile(
    r"(?m)(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)"
    r"|^\W*(?i:(begin|end)[ _-]*(solutions?|hidden[ _-]*tests?|mark[ _-]*scheme))\W*$"
)
_AUTOTEST = re.compile(r"(?m)^\s*#.*\bAUTOTEST\b")
_GRADES_COLUMNS = {"id", "name", "status", "auto_score", "auto_max", "note", "total", "total_max"}


@dataclass(frozen=True)
class Slot:
    """One cell of the assignment, as released and as the instructor wrote it."""

    role: str  # text, given, id, answer, test or written
    is_code: bool
    cell_id: str
    grade_id: str
    released: str
    source: str

    @property
    def asked(self) -> set[str]:
        """The names to which the student is to give values here, if it is an answer."""
        return bound_names(self.released) or bound_names(self.source)


@dataclass(frozen=True)
class Question:
    """A cell that carries marks: a test, or an answer for the instructor to read."""

    id: str
    title: str
    points: float
    written: bool
    slot: int
    task: bool = False  # it has no cell for the answer, which is in the cells below it


@dataclass(frozen=True)
class Assignment:
    """Everything that releasing and marking need to know about one source notebook."""

    name: str
    title: str
    slots: list[Slot]
    questions: list[Question]
    notebook: NotebookNode  # the students' copy
    files: Path  # a folder of pictures and data that goes with it; need not exist

    @property
    def auto_max(self) -> float:
        """The marks that tests can give."""
        return sum(question.points for question in self.questions if not question.written)

    @property
    def total_max(self) -> float:
        """All the marks."""
        return sum(question.points for question in self.questions)


def find_assignment(name: str, folder: Path = ASSIGNMENTS) -> Path:
    """Return the source notebook with this name, or the only one whose name starts so."""
    known = {path.stem: path for path in sorted(folder.glob("[!.]*.ipynb"))}
    name = name.removesuffix(".ipynb")
    matches = [name] if name in known else [stem for stem in known if stem.startswith(name + "_")]
    if len(matches) != 1:
        raise InputError(f"There is no assignment {name!r} in {folder}: try {', '.join(known)}.")
    return known[matches[0]]


def load_assignment(path: Path) -> Assignment:
    """Read a source notebook and make the students' copy, checked to hold nothing secret."""
    try:
        source = nbformat.read(path, as_version=4)
        MetadataValidator().validate_nb(source)
        released = _strip(source, path.stem)
    except (ValueError, RuntimeError, ValidationError) as error:
        cause = getattr(error, "message", error)
        raise InputError(f"{path} is not a valid nbgrader source notebook: {cause}") from error
    slots, questions, titles = [], [], [path.stem]
    for index, (full, cell) in enumerate(zip(source.cells, released.cells, strict=True)):
        grade_id = cell.metadata.get("nbgrader", {}).get("grade_id", "")
        is_code = cell.cell_type == "code"
        slot = Slot(_role(full), is_code, cell.id, grade_id, cell.source, full.source)
        _verify(slot, f"{path}, cell {index + 1},")
        slots.append(slot)
        if not is_code:
            titles += re.findall(r"(?m)^#+ +(.+)", cell.source)
        if slot.role in ("test", "written"):
            points = float(cell.metadata.nbgrader.points)
            title = re.sub(r" *\([\d.]+ marks?\)", "", titles[-1])
            written, task = slot.role == "written", utils.is_task(full)
            questions.append(Question(grade_id, title, points, written, index, task))
    if [slot.role for slot in slots].count("id") != 1:
        raise InputError(f'{path} needs one code cell that holds only the line student_id = "".')
    if clash := _GRADES_COLUMNS & {question.id for question in questions}:
        raise InputError(f"{path}: rename the cell {min(clash)!r}, a column of grades.csv.")
    return Assignment(path.stem, titles[:2][-1], slots, questions, released, path.parent / "files")


def has_secrets(text: str) -> bool:
    """Say whether a cell has a line that opens or closes a secret region, even a misspelt one."""
    return bool(_MARKER.search(text))


def _role(cell: NotebookNode) -> str:
    if utils.is_task(cell) or (utils.is_grade(cell) and utils.is_solution(cell)):
        return "written"
    if cell.cell_type != "code":
        return "text"
    if utils.is_grade(cell):
        return "test"
    tree = parse(cell.source)
    if tree and len(tree.body) == 1 and bound_names(cell.source) == {"student_id"}:
        return "id"
    return "answer" if utils.is_solution(cell) else "given"


def _strip(source: NotebookNode, name: str) -> NotebookNode:
    notebook = copy.deepcopy(source)
    notebook.nbformat_minor = 5
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
            "pendulum_kit": {"assignment": name, "format": FORMAT},
        }
    )
    quiet = logging.Logger("nbgrader", logging.CRITICAL)  # its errors are raised as well as logged
    for step in (
        preprocessors.LockCells(log=quiet),
        preprocessors.ClearSolutions(log=quiet, code_stub={"python": _STUB}),
        preprocessors.ClearHiddenTests(log=quiet),
        preprocessors.ClearMarkScheme(log=quiet, enforce_metadata=False),
        preprocessors.ClearOutput(log=quiet),
    ):
        notebook, _ = step.preprocess(notebook, {})
    for index, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{index}")
        # nbgrader's stub raises an error. Ours lets an untouched notebook run to the end.
        blank = "return ..." if re.search(r"(?m)^def ", cell.source) else "..."
        cell.source = re.sub(rf"(?m)^( +){_STUB}$", rf"\1{blank}  {_STUB}", cell.source)
        if PLACEHOLDER.search(cell.source):
            cell.source = re.sub(rf"(?m)^{_STUB}$\n?", "", cell.source)
        cell.source = cell.source.rstrip().lstrip("\n")
        if _role(source.cells[index]) == "id":
            cell.source = 'student_id = ""'
            cell.metadata.pop("editable", None)
        elif _role(cell) == "test" and not cell.source:
            cell.source = "# This answer is tested when your work is marked."
        for attachment in list(cell.get("attachments", ())):
            if f"attachment:{attachment}" not in cell.source.replace("%20", " "):
                del cell.attachments[attachment]
    # With this, a copy's own words can be told from ours after the source has been reworded.
    lines = [line for cell in notebook.cells for line in cell.source.splitlines() if line.strip()]
    notebook.metadata.pendulum_kit.wording = " ".join(sorted(set(map(line_key, lines))))
    return notebook


def _verify(slot: Slot, where: str) -> None:
    """Check nbgrader's work by another route: each released line was outside every region."""
    if slot.is_code and _AUTOTEST.search(slot.source):
        raise InputError(
            f"{where} has a ### AUTOTEST line, which only nbgrader turns into a test. Write the "
            "assertions out, between BEGIN HIDDEN TESTS and END HIDDEN TESTS."
        )
    if has_secrets(slot.released):
        raise InputError(
            f"{where} has a misspelt marker, which would release its secret. Write BEGIN SOLUTION "
            "or BEGIN HIDDEN TESTS, and the END to match, in capitals."
        )
    public: set[str] = set()
    secret: set[str] = set()
    inside = slot.role == "answer" and not has_secrets(slot.source)
    for line in slot.source.splitlines():
        if has_secrets(line):
            if not inside and "BEGIN" not in line:
                raise InputError(f"{where} has {line.strip()!r} without a BEGIN line above it.")
            inside = "BEGIN" in line
        else:
            (secret if inside else public).add(line.strip())
    if leaked := (secret - public - {"", _STUB}) & set(map(str.strip, slot.released.splitlines())):
        raise InputError(f"{where} would release the secret line {min(leaked)!r}.")
    if slot.is_code and parse(slot.source) and not parse(slot.released):
        raise InputError(f"{where} is not valid Python once its secret lines are removed.")
