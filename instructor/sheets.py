"""The two sheets that the instructor fills in. Grading adds rows to them, and never loses one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .assignment import Assignment
from .common import InputError, digest, write
from .roster import Roster, Student
from .tables import as_text, heading, read_table, write_table


class _Sheet:
    """A table with a format column, read as tolerantly as a roster, with added columns kept."""

    def __init__(self, path: Path, kind: str, columns: list[str]) -> None:
        self.path, self.format, self.header = path, f"{kind} v1", [*columns, "format"]
        self.rows: list[dict[str, str]] = []
        self.lines: list[int] = []
        self.original = path.read_bytes() if path.exists() else None
        if self.original is not None:
            ours = {heading(name): name for name in self.header}
            header, rows = read_table(
                path,
                lambda row: ours.keys() <= set(row),
                f"the columns {', '.join(self.header)}",
                strict=False,
            )
            self.header = []
            for number, name in enumerate(header, 1):
                name = ours.get(heading(name), name)
                self.header.append(f"{name} {number}" if name in self.header else name)
            for line, values in rows:
                self.rows.append(row := dict(zip(self.header, values, strict=True)))
                self.lines.append(line)
                if row["format"] not in ("", self.format):
                    raise InputError(
                        f"{path}, line {line}, has the format {row['format']!r}, and this version "
                        f"of Pendulum Kit reads {self.format!r}."
                    )
        self._saved = self._table()

    def _table(self) -> list[list[str]]:
        return [[as_text(row.get(name, "")) for name in self.header] for row in self.rows]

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


class MarksSheet(_Sheet):
    """marks.csv: a row for each written answer. A row added for any question overrides its mark."""

    def __init__(self, path: Path, assignment: Assignment, roster: Roster) -> None:
        columns = ["id", "name", "question", "mark", "out_of", "comment", "answer", "fingerprint"]
        super().__init__(path, "marks", columns)
        self.points = {question.id: question.points for question in assignment.questions}
        self.index: dict[tuple[Student, str], dict[str, str]] = {}
        self.unused: list[str] = []
        for line, row in zip(self.lines, self.rows, strict=True):
            where = f"{path}, line {line}"
            student = roster.find(row["id"])
            if student is None or row["question"] not in self.points:
                if row["mark"]:
                    self.unused.append(
                        f"{where}: the mark for {row['id']!r} in {row['question']!r} is kept but "
                        "not used, because that student or question is unknown. The questions are "
                        f"{', '.join(self.points)}."
                    )
                continue
            earlier = self.index.get((student, row["question"]))
            mark = self._mark(row, where)
            if earlier and earlier["mark"] and mark not in (None, self._mark(earlier)):
                raise InputError(f"{where}, is a second, different mark for {student.id!r}.")
            if earlier is None or not earlier["mark"]:
                self.index[student, row["question"]] = row

    def _mark(self, row: dict[str, str], where: str = "") -> float | None:
        if not row["mark"]:
            return None
        try:
            mark = float(row["mark"].replace(",", "."))
        except ValueError:
            mark = math.nan
        most = self.points[row["question"]]
        if not 0 <= mark <= most:
            raise InputError(f"{where}: the mark {row['mark']!r} must be from 0 to {most:g}.")
        return mark

    def entry(self, student: Student, question: str, answer: str | None = None) -> Entry:
        """Return what the instructor has entered, and give a written `answer` its row."""
        row = self.index.get((student, question))
        stale = False
        if answer is not None:
            if row is None:
                out_of = f"{self.points[question]:g}"
                row = self.add(id=student.id, name=student.name, question=question, out_of=out_of)
            fingerprint = "x" + digest(answer.split())[:8]  # a letter first, or it may be a number
            stale = bool(row["mark"]) and row["fingerprint"] not in ("", fingerprint)
            if not stale and row["fingerprint"] != fingerprint:
                row.update(answer=" ".join(answer.split())[:4000], fingerprint=fingerprint)
        if row is None:
            return Entry()
        comment = row["comment"]
        return Entry(
            self._mark(row), comment[1:] if as_text(comment[1:]) == comment else comment, stale
        )


class ReviewSheet(_Sheet):
    """review.csv: a row for each file in doubt, where the instructor says whose it is."""

    def __init__(self, path: Path, roster: Roster) -> None:
        super().__init__(path, "review", ["file", "cause", "mark_as"])
        self._decisions: dict[str, Student | None] = {}
        for line, row in zip(self.lines, self.rows, strict=True):
            if choice := row["mark_as"]:
                self._decisions[row["file"]] = student = roster.find(choice)
                if student is None and choice.casefold() != "ignore":
                    raise InputError(
                        f"{path}, line {line}: mark_as must be an id on the roster or the word "
                        f"ignore, got {choice!r}."
                    )

    def decisions(self, files: list[str]) -> dict[str, Student | None]:
        """Return the owner of each file that has been decided, or None for one to leave out."""
        keys = {name: as_text(name).strip() for name in files}
        return {name: self._decisions[key] for name, key in keys.items() if key in self._decisions}

    def update(self, doubts: Mapping[str, str]) -> None:
        """List these files, and keep every row on which the instructor has written."""
        causes = {as_text(name).strip(): cause for name, cause in doubts.items()}
        theirs = [name for name in self.header if name not in ("file", "cause", "format")]
        self.rows = [r for r in self.rows if r["file"] in causes or any(r[n] for n in theirs)]
        for row in self.rows:
            row["cause"] = causes.pop(row["file"], row["cause"])
        for name, cause in causes.items():
            self.add(file=name, cause=cause)
