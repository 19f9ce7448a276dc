"""The class list: who is on it, and which of them a typed id means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pendulum_kit.coursework import _canonical

from .common import InputError
from .tables import as_text, heading, read_table

_ID = re.compile(
    r"(student|sisuser|sis|user|orgdefined|university|candidate|matriculation|matric|registration)?"
    r"(id|idnumber|idno)|(student|candidate|matriculation|matric|registration)(number|num|no|nr)"
    r"|matrikelnummer"
)
_LOGIN = re.compile(r"username|login|loginid|sisloginid|netid|identifier")
_FULL = re.compile(r"(student|full|display)?name|student")
_FIRST = re.compile(r"(student)?(first|given|fore)(names?)?")
_LAST = re.compile(r"(student)?(last|family|sur)(names?)?")


@dataclass(frozen=True)
class Student:
    """One row of the roster, with the id exactly as it was written there."""

    id: str
    name: str


class Roster:
    """The students in the order of the file."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = list(students)
        self._exact = {_canonical(student.id): student for student in self.students}
        self._unpadded = defaultdict(list)
        for key, student in self._exact.items():
            self._unpadded[key.lstrip("0")].append(student)

    def find(self, typed: str) -> Student | None:
        """Look up an id in any case, and with its leading zeros lost if that leaves no doubt."""
        key = _canonical(typed)
        alike = self._unpadded.get(key.lstrip("0"), []) if key else []
        return self._exact.get(key) or (alike[0] if len(alike) == 1 else None)


def read_roster(path: Path, *, id_column: str | None = None, encoding: str | None = None) -> Roster:
    """Read a class list, or raise an error that names the line which is in doubt."""
    patterns = [re.compile(re.escape(heading(id_column)))] if id_column else [_ID, _LOGIN]
    header, rows = read_table(
        path,
        lambda row: any(pattern.fullmatch(name) for pattern in patterns for name in row),
        f"a column {id_column!r}"
        if id_column
        else "a column such as 'ID' or 'Student ID'; add one, or name yours with --id-column",
        encoding=encoding,
    )

    def columns(pattern: re.Pattern[str]) -> list[int]:
        return [i for i, name in enumerate(header) if pattern.fullmatch(heading(name))]

    ids = next(filter(None, map(columns, patterns)))
    ids = [i for i in ids if any(row[i] for _, row in rows)] or ids
    if len({tuple(row[i] for _, row in rows) for i in ids}) > 1:
        raise InputError(
            f"{path} has several columns of ids: {', '.join(repr(header[i]) for i in ids)}. "
            "Name the one that students type with --id-column."
        )
    first, last, full = columns(_FIRST)[:1], columns(_LAST)[:1], columns(_FULL)[:1]
    names = first + last if first and last else first + full + last
    if not names and len(header) == 2 and "mail" not in heading(header[1 - ids[0]]):
        names = [1 - ids[0]]

    students: dict[str, tuple[int, Student]] = {}
    for line, row in rows:
        name = " ".join(" ".join(row[i] for i in names if i != ids[0]).split())
        if not row[ids[0]] and name in ("Points Possible", "Student, Test"):  # Canvas adds these
            continue
        student = Student(_clean_id(row[ids[0]], f"{path}, line {line}"), name)
        earlier_line, earlier = students.setdefault(_canonical(student.id), (line, student))
        if earlier != student:
            raise InputError(
                f"{path}, lines {earlier_line} and {line}, give the id {student.id!r} to both "
                f"{earlier.name!r} and {name!r}. Each student needs their own."
            )
    if not students:
        raise InputError(f"{path} has a header but no students.")
    return Roster(student for _, student in students.values())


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
