"""The class list: who is on it, and which of them a typed id means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pendulum_kit.coursework import canonical_id

from ..common import InputError
from .platforms import CANVAS, MOODLE
from .tables import Row, as_text, heading, read_table

_ID = re.compile(
    r"(student|sisuser|sis|user|orgdefined|university|candidate|matriculation|matric|registration)?"
    r"(id|idnumber|idno)|(student|candidate|matriculation|matric|registration)(number|num|no|nr)"
    r"|matrikelnummer"
)
_LOGIN = re.compile(r"username|login|loginid|sisloginid|netid|identifier")
_FULL = re.compile(r"(student|full|display)?name|student")
_FIRST = re.compile(r"(student)?(first|given|fore)(names?)?")
_LAST = re.compile(r"(student)?(last|family|sur)(names?)?")
_ABOUT_A_COLUMN = re.compile(r"(?i)points possible|muted|(manual|automatic) posting.*")
_IN_ENGLISH = "set your language there to English, and export it again"
_PARTICIPANT = re.compile(r"Participant ?\d+")


@dataclass(frozen=True)
class Student:
    """One row of the roster, with the id exactly as it was written there."""

    id: str
    name: str


@dataclass(frozen=True)
class Export:
    """A roster that is Canvas's gradebook or Moodle's grading worksheet, as it came."""

    platform: str
    header: list[str]
    points: list[str]  # Canvas's "Points Possible" row
    rows: dict[Student, list[str]] = field(default_factory=dict)

    def value(self, student: Student, column: str) -> str:
        """Return a student's entry under a heading, or nothing if there is no such column."""
        return dict(zip(map(heading, self.header), self.rows[student], strict=True)).get(column, "")

    def account(self, student: Student) -> str:
        """Return the number by which the platform's file names know a student."""
        column = "id" if self.platform == CANVAS else "identifier"
        return "".join(re.findall(r"\d+", self.value(student, column))[:1])


class Roster:
    """The students in the order of the file.

    Unless it `lists_ids`, it does not hold what they type as `student_id`, and only the platform
    can say whose a file is.
    """

    def __init__(
        self, students: Iterable[Student], export: Export | None = None, *, lists_ids: bool = True
    ) -> None:
        self.students, self.export, self.lists_ids = list(students), export, lists_ids
        self.accounts = {export.account(s): s for s in self.students} if export else {}
        self.accounts.pop("", None)
        self.groups = {export.value(s, "group") for s in self.students} - {""} if export else set()
        self._exact = {canonical_id(student.id): student for student in self.students}
        if export and not lists_ids:
            self._exact |= {canonical_id(export.value(s, "identifier")): s for s in self.students}
        self._unpadded = defaultdict(list)
        for key, student in self._exact.items():
            self._unpadded[key.lstrip("0")].append(student)

    def find(self, typed: str) -> Student | None:
        """Look up an id in any case, and with its leading zeros lost if that leaves no doubt."""
        key = canonical_id(typed)
        alike = self._unpadded.get(key.lstrip("0"), []) if key else []
        return self._exact.get(key) or (alike[0] if len(alike) == 1 else None)


def read_roster(path: Path, *, id_column: str | None = None, encoding: str | None = None) -> Roster:
    """Read a class list, or raise an error that names the line which is in doubt."""
    patterns = [re.compile(re.escape(heading(id_column)))] if id_column else [_ID, _LOGIN]
    wanted = f"a column {id_column!r}" if id_column else "a column such as 'ID' or 'Student ID'"
    header, rows = read_table(
        path,
        lambda row: any(pattern.fullmatch(name) for pattern in patterns for name in row),
        f"{wanted}. Name yours with --id-column. If this is from Canvas or Moodle, {_IN_ENGLISH}",
        encoding=encoding,
    )
    export = _export(header, rows)
    if not export and _is_worksheet(rows):
        raise InputError(f"{path} is Moodle's worksheet in another language: {_IN_ENGLISH}.")
    rows = [(line, row) for line, row in rows if _is_student(header, row)]

    def columns(pattern: re.Pattern[str]) -> list[int]:
        return [i for i, name in enumerate(header) if pattern.fullmatch(heading(name))]

    def filled(indices: list[int]) -> list[int]:
        return [i for i in indices if any(row[i] for _, row in rows)]

    candidates = list(filter(None, map(columns, patterns)))
    ids = next(filter(None, map(filled, candidates)), candidates[0])
    if len({tuple(row[i] for _, row in rows) for i in ids}) > 1:
        raise InputError(
            f"{path} has several columns of ids: {', '.join(repr(header[i]) for i in ids)}. "
            "Name the one that students type with --id-column."
        )
    first, last, full = columns(_FIRST)[:1], columns(_LAST)[:1], columns(_FULL)[:1]
    names = first + last if first and last else first + full + last
    if not names and len(header) == 2 and "mail" not in heading(header[1 - ids[0]]):
        names = [1 - ids[0]]

    column = ids[0]
    lists_ids = not (export and heading(header[column]) == "identifier")
    if not lists_ids and not id_column:  # An address says more than "Participant 123".
        for i in columns(re.compile("emailaddress")):
            if len({canonical_id(row[i]) for _, row in rows} - {""}) == len(rows):
                column = i
    prefix = "#" if all(row[column].startswith("#") for _, row in rows) else ""  # Brightspace

    students: dict[str, tuple[int, Student]] = {}
    for line, row in rows:
        name = " ".join(" ".join(row[i] for i in names if i != column).split())
        student = Student(_clean_id(row[column].removeprefix(prefix), f"{path}, line {line}"), name)
        if export:
            export.rows[student] = row
        earlier_line, earlier = students.setdefault(canonical_id(student.id), (line, student))
        if earlier != student:
            raise InputError(
                f"{path}, lines {earlier_line} and {line}, give the id {student.id!r} to both "
                f"{earlier.name!r} and {name!r}. Each student needs their own."
            )
    if not students:
        raise InputError(f"{path} has a header but no students.")
    return Roster((student for _, student in students.values()), export, lists_ids=lists_ids)


def _export(header: list[str], rows: list[Row]) -> Export | None:
    """Recognise a platform by the columns that its own importer requires."""
    names = list(map(heading, header))
    named = "student" in names or {"lastname", "firstname"} <= set(names)
    points = [row for _, row in rows if "Points Possible" in row]
    canvas_order = names[:2] == ["student", "id"] or names[:3] == ["lastname", "firstname", "id"]
    if named and {"id", "section"} <= set(names) and (points or canvas_order):
        return Export(CANVAS, header, points[0] if points else [""] * len(header))
    if {"identifier", "grade"} <= set(names):
        identifiers = [row[names.index("identifier")] for _, row in rows]
        if all(map(_PARTICIPANT.fullmatch, identifiers)):
            return Export(MOODLE, header, [])
    return None


def _is_worksheet(rows: list[Row]) -> bool:
    """In any language, each row starts as "Participant 12" does, and has the same maximum grade."""
    columns = [set(column) for column in zip(*(row for _, row in rows), strict=True)]
    if len(columns) < 7 or not all(re.fullmatch(r"\D{3,}\d+\D*", cell) for cell in columns[0]):
        return False
    maximum = any(len(c) == 1 and re.fullmatch(r"\d+[.,]\d\d+", min(c)) for c in columns)
    return maximum and len({re.sub(r"\d", "", cell) for cell in columns[0]}) == 1


def _is_student(header: list[str], row: list[str]) -> bool:
    """Canvas adds rows that describe the assignments, and a student for trying the course out."""
    values = dict(zip(map(heading, header), row, strict=True))
    if not values.get("id") and any(map(_ABOUT_A_COLUMN.fullmatch, row)):
        return False
    name = values.get("student") or f"{values.get('lastname')}, {values.get('firstname')}"
    return name not in ("Student, Test", "Test Student") or bool(values.get("sisuserid"))


def _clean_id(value: str, where: str) -> str:
    # Both spellings are ways of making Excel keep leading zeros.
    if guarded := re.fullmatch(r"=\"(.*)\"|'(\d+)", value):
        value = guarded[1] or guarded[2] or ""
    if not value:
        raise InputError(f"{where}, has no id. Give that student one, or delete the line.")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([,\s]\d{3})+", value, re.IGNORECASE):
        raise InputError(
            f"{where}: a spreadsheet has formatted the id {value!r} as a number. "
            "Export the roster again with that column as text."
        )
    if as_text(value) != value:
        raise InputError(f"{where}: the id {value!r} would be a formula in a spreadsheet.")
    if re.search(r"[,;\t\n]", value) or re.fullmatch(r"(?i)total:?|\W+|#.*|.*\s.*\s.*", value):
        raise InputError(
            f"{where}: {value!r} does not look like an id. Correct or delete the line."
        )
    return value
