"""marks.csv, and what it shares with review.csv: grading adds rows, and never loses an entry."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pendulum_kit.measure.tables import TableError

from ..assignment import Assignment
from ..common import InputError, digest, write
from .roster import Roster, Student
from .tables import as_typed, heading, read_table, write_table
from .work import Work

VERSION = 2
# What may stand under `question` besides a question. The id * means everyone late, or missing.
TOTAL, LATE, MISSING = "total", "late", "missing"


class Sheet:
    """A table with a format column, read as tolerantly as a roster, with added columns kept.

    A sheet of version 1, which lacks the columns `added`, is saved as the current version.
    """

    def __init__(self, path: Path, kind: str, columns: list[str], added: list[str]) -> None:
        self.path, self.format = path, f"{kind} v{VERSION}"
        self.header = [*columns, *added, "format"]
        self.rows: list[dict[str, str]] = []
        self.lines: list[int] = []
        self.original = path.read_bytes() if path.exists() else None
        if self.original is not None:
            self._read([*columns, "format"])
        self._saved = self._table()
        self.header += [name for name in added if name not in self.header]
        for line, row in zip(self.lines, self.rows, strict=True):
            if row["format"].casefold() not in ("", f"{kind} v1", self.format):
                raise InputError(
                    f"{path}, line {line}, has the format {row['format']!r}, and this version "
                    f"of Pendulum Kit reads up to {self.format!r}."
                )
            row.update({name: row.get(name, "") for name in added}, format=self.format)

    def _read(self, required: list[str]) -> None:
        ours = {heading(name): name for name in self.header}
        try:
            header, rows = read_table(
                self.path,
                lambda row: set(map(heading, required)) <= set(row),
                f"the columns {', '.join(required)}",
            )
        except TableError as error:
            raise InputError(str(error)) from error
        self.header = []
        for number, name in enumerate(header, 1):
            name = ours.get(heading(name), name)
            self.header.append(f"{name} {number}" if name in self.header else name)
        self.lines = [line for line, _ in rows]
        self.rows = [dict(zip(self.header, map(as_typed, row), strict=True)) for _, row in rows]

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

    A row's fingerprint says what was marked, by its first letter: y for a written answer, x for
    one as version 1 read it, and f for the whole file.
    """

    def __init__(self, path: Path, assignment: Assignment, roster: Roster) -> None:
        columns = ["id", "name", "question", "mark", "out_of", "comment", "answer", "fingerprint"]
        super().__init__(path, "marks", columns, [])
        points = {question.id: question.points for question in assignment.questions}
        self.class_wide = {LATE, MISSING} - points.keys()
        self.points = points | dict.fromkeys(
            [TOTAL, *sorted(self.class_wide)], assignment.total_max
        )
        spellings = {name.casefold(): name for name in self.points} | {n: n for n in self.points}
        self.index: dict[tuple[Student | None, str], list[dict[str, str]]] = defaultdict(list)
        self.marks: dict[tuple[Student | None, str], float] = {}
        self.unused: list[str] = []
        for line, row in zip(self.lines, self.rows, strict=True):
            where = f"{path}, line {line}"
            student = roster.find(row["id"])
            question = spellings.get(row["question"]) or spellings.get(row["question"].casefold())
            if not question or not (student or (row["id"] == "*" and question in self.class_wide)):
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
        most, text, unit = self.points[question], typed.replace(",", "."), 1.0
        if question == LATE and LATE in self.class_wide:  # 2, -2 and 10% all take marks off
            unit = most / 100 if text.endswith("%") else 1
            text = text.removeprefix("-").removesuffix("%")
        try:
            mark = float(text) * unit
        except ValueError:
            mark = math.nan
        if not 0 <= mark <= most + 1e-9:
            raise InputError(f"{where}: the mark {typed!r} must be from 0 to {most:g}.")
        return mark

    def _entry(self, student: Student | None, question: str, *, stale: bool = False) -> Entry:
        comments = dict.fromkeys(row["comment"] for row in self.index[student, question])
        return Entry(self.marks.get((student, question)), "\n".join(filter(None, comments)), stale)

    def rule(self, student: Student, name: str) -> Entry:
        """Return a student's own entry for `LATE` or `MISSING`, or else the one for the class."""
        own = (student, name) in self.marks
        return self._entry(student if own else None, name) if name in self.class_wide else Entry()

    def has_own_rule(self, student: Student, name: str) -> bool:
        """Say whether there is an entry for `LATE` or `MISSING` with this student's id."""
        return name in self.class_wide and (student, name) in self.marks

    def gives_total(self, student: Student) -> bool:
        """Say whether a row with this student's own id gives their total if they have no file."""
        return (student, TOTAL) in self.marks or self.has_own_rule(student, MISSING)

    def override(self, student: Student, question: str, fingerprint: str) -> Entry:
        """Return a mark that was given by hand, and tie it to the file with this fingerprint."""
        if (student, question) not in self.marks:
            return self._entry(student, question)
        rows = self.index[student, question]
        tied = {row["fingerprint"] for row in rows if row["fingerprint"].startswith("f")}
        if not tied:
            rows[0]["fingerprint"] = fingerprint
        return self._entry(student, question, stale=bool(tied - {fingerprint}))

    def written(self, student: Student, question: str, work: Work) -> Entry:
        """Return what the instructor has entered for a written answer, and give it its row."""
        rows = self.index[student, question]
        if not rows:
            out_of = f"{self.points[question]:g}"
            rows.append(
                self.add(id=student.id, name=student.name, question=question, out_of=out_of)
            )
        words = f"{work.text} {work.code}".split()
        fingerprint = "y" + digest([words, work.elsewhere.split()])[:8]
        same = {"", fingerprint}
        same |= {"x" + digest(text.split())[:8] for text in (work.text, work.text_in_version_1)}
        stale = (student, question) in self.marks and any(
            row["fingerprint"].casefold() not in same for row in rows
        )
        if not stale and rows[0]["fingerprint"] != fingerprint:
            for row in rows:
                row["fingerprint"] = ""
            rows[0].update(answer=" ".join(words)[:4000], fingerprint=fingerprint)
        return self._entry(student, question, stale=stale)

    def unread(self, student: Student, question: str, fingerprint: str) -> Entry:
        """Return the entry for a written answer of a student who has no file that can be read."""
        if any(row["fingerprint"].startswith(("x", "y")) for row in self.index[student, question]):
            return self._entry(student, question)  # It stays tied to the answer that was read.
        return self.override(student, question, fingerprint)
