"""marks.csv, and what it shares with review.csv: grading adds rows, and never loses an entry."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..assignment import Assignment
from ..common import InputError, write
from .roster import Roster, Student
from .tables import Row, as_typed, heading, read_table, write_table

VERSION = 2


class Sheet:
    """A table with a format column, read as tolerantly as a roster, with added columns kept."""

    def __init__(self, path: Path, kind: str, roster: Roster, columns: str, more: str = "") -> None:
        """A file must have the `columns`, and is given any of `more` that it lacks."""
        self.path, self.format, self.roster = path, f"{kind} v{VERSION}", roster
        ours = [*columns.split(), *more.split(), "format"]
        self.original = path.read_bytes() if path.exists() else None
        self.header, rows = self._read(ours, columns) if path.exists() else (ours, [])
        self.lines = [line for line, _ in rows]
        self.rows = [dict(zip(self.header, map(as_typed, row), strict=True)) for _, row in rows]
        self._saved = self._table()
        self.header += [name for name in ours if name not in self.header]
        known = ["", *(f"{kind} v{number + 1}" for number in range(VERSION))]
        for line, row in zip(self.lines, self.rows, strict=True):
            if row["format"].casefold() not in known:
                raise InputError(
                    f"{path}, line {line}, has the format {row['format']!r}, and this version "
                    f"of Pendulum Kit reads up to {self.format!r}."
                )
            row.update({name: row.get(name, "") for name in ours}, format=self.format)

    def _read(self, ours: list[str], columns: str) -> tuple[list[str], list[Row]]:
        required = [*columns.split(), "format"]
        typed, rows = read_table(
            self.path,
            lambda row: set(map(heading, required)) <= set(row),
            f"the columns {', '.join(required)}",
            known={student.name for student in self.roster.students},
        )
        header: list[str] = []
        for number, name in enumerate(typed, 1):
            name = next((our for our in ours if heading(our) == heading(name)), name)
            header.append(f"{name} {number}" if name in header else name)
        return header, rows

    def _table(self) -> list[list[str]]:
        return [[row.get(name, "") for name in self.header] for row in self.rows]

    def add(self, **values: str) -> dict[str, str]:
        self.rows.append(dict.fromkeys(self.header, "") | values | {"format": self.format})
        return self.rows[-1]

    def save(self) -> None:
        """Write the sheet if it has changed, keeping the instructor's last copy beside it."""
        if self.original is not None:
            if self._table() == self._saved:
                return
            write(self.path.with_suffix(".previous.csv"), self.original)
        write_table(self.path, [self.header, *self._table()])


@dataclass(frozen=True)
class Entry:
    """The instructor's mark for one answer; `stale` if the answer has changed since."""

    mark: float | None = None
    comment: str = ""
    stale: bool = False


class MarksSheet(Sheet):
    """marks.csv: a row for each written answer. A row added for any question overrides its mark.

    A row's fingerprint says what was marked: a written answer or, if it starts with f, the whole
    file. After a + comes that of any files which were sent beside the notebook.
    """

    def __init__(self, path: Path, assignment: Assignment, roster: Roster) -> None:
        columns = "id name question mark out_of comment answer fingerprint"
        super().__init__(path, "marks", roster, columns)
        points = {question.id: question.points for question in assignment.questions}
        # What else may stand under `question`, renamed if a question has that id.
        others = [word + "_all" * (word in points) for word in ("late", "missing", "checked")]
        self.late, self.missing, self.checked = others
        self.points = points | dict.fromkeys(["total", *others], assignment.total_max)
        spellings = {name.casefold(): name for name in self.points} | {n: n for n in self.points}
        self.index: dict[tuple[Student | None, str], list[dict[str, str]]] = defaultdict(list)
        self.marks: dict[tuple[Student | None, str], float] = {}
        self.unused: list[str] = []
        for line, row in zip(self.lines, self.rows, strict=True):
            where = f"{path}, line {line}"
            student = roster.find(row["id"])
            question = spellings.get(row["question"]) or spellings.get(row["question"].casefold())
            if not question or not (student or (row["id"] == "*" and question in others[:2])):
                if row["mark"] or row["comment"]:
                    self.unused.append(
                        f"{where}: the mark for {row['id']!r} in {row['question']!r} is kept but "
                        "not used, because that student or question is unknown. The questions are "
                        f"{', '.join(self.points)}."
                    )
                continue
            self.index[student, question].append(row)
            if row["mark"]:
                mark = self._number(row["mark"], question, where)
                if self.marks.setdefault((student, question), mark) != mark:
                    raise InputError(f"{where}, is a second, different mark for {row['id']!r}.")

    def _number(self, typed: str, question: str, where: str) -> float:
        if question == self.checked:
            if typed.casefold() != "yes":
                raise InputError(f"{where}: the mark for {question} must be yes, got {typed!r}.")
            return 0
        most, text, unit = self.points[question], typed.replace(",", "."), 1.0
        if question == self.late:  # 2, -2 and 10% all take marks off
            unit = most / 100 if text.endswith("%") else 1
            text = text.removeprefix("-").removesuffix("%")
        try:
            mark = float(text) * unit
        except ValueError:
            mark = math.nan
        if not 0 <= mark <= most + 1e-9:
            raise InputError(f"{where}: the mark {typed!r} must be from 0 to {most:g}.")
        return mark

    def entry(self, student: Student | None, question: str, fingerprint: str = "") -> Entry:
        """Return what the instructor has entered, and tie it to the work with this fingerprint."""
        rows, mark = self.index[student, question], self.marks.get((student, question))
        tied, now = {row["fingerprint"].casefold() for row in rows}, fingerprint
        if now.startswith("f"):  # The row may be a copy of a written answer's.
            tied = {each for each in tied if each.startswith("f")}
        if mark == self.points[question]:  # No further file can improve a full mark.
            tied, now = {each.partition("+")[0] for each in tied}, now.partition("+")[0]
        stale = bool(now and mark is not None and tied - {"", now})
        if now and not stale:
            for row in rows:
                row["fingerprint"] = fingerprint if row is rows[0] else ""
        comments = dict.fromkeys(row["comment"] for row in rows if row["comment"])
        return Entry(mark, "\n".join(comments), stale)

    def rule(self, student: Student, name: str) -> Entry:
        """Return a student's own entry for late or missing work, or else the one for the class."""
        return self.entry(student if (student, name) in self.marks else None, name)

    def show(self, student: Student, question: str, answer: str) -> None:
        """Give a written answer a row, with the words that are in the file now."""
        rows, out_of = self.index[student, question], f"{self.points[question]:g}"
        if not rows:
            rows.append(
                self.add(id=student.id, name=student.name, question=question, out_of=out_of)
            )
        rows[0]["answer"] = " ".join(answer.split())[:4000].strip()

    def was_read(self, student: Student, question: str) -> bool:
        """Say whether a row is tied to a written answer, and not to a whole file."""
        return any(row["fingerprint"][:1] not in ("", "f") for row in self.index[student, question])
