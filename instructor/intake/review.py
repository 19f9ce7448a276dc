"""review.csv: a row for each file in doubt, where the instructor says whose it is.

A decision holds for the content that the instructor saw, which `fingerprint` names. `rivals` names
the student's other files at that time, so that one which arrives later is asked about.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..common import InputError
from .platforms import sender
from .roster import Roster, Student
from .sheets import Sheet
from .submissions import Submission

SEVERAL = "is one of several files from this student, or with a shared id"


@dataclass(frozen=True)
class Decision:
    """Whose a file is, or None to leave it out, and the files to which it was preferred."""

    student: Student | None
    rivals: frozenset[str] = frozenset()


@dataclass
class Doubt:
    """Why a file needs a decision, and the other files of the students concerned."""

    cause: str
    rivals: list[Submission] = field(default_factory=list)

    @property
    def fingerprints(self) -> str:
        """The entry for the column `rivals`."""
        return " ".join(sorted({file.fingerprint for file in self.rivals}))


class ReviewSheet(Sheet):
    """The instructor's decisions about these files."""

    def __init__(self, path: Path, roster: Roster, files: list[Submission]) -> None:
        super().__init__(path, "review", roster, "file cause mark_as", "fingerprint rivals")
        self.files = {file.name.strip(): file for file in files}
        self.notices: list[str] = []
        for line, row in zip(self.lines, self.rows, strict=True):
            choice = row["mark_as"]
            if choice.casefold() not in ("", "ignore") and not roster.find(choice):
                raise InputError(
                    f"{path}, line {line}: mark_as must be an id on the roster or the word "
                    f"ignore, got {choice!r}."
                )

    def decisions(self) -> dict[str, Decision]:
        """Return what has been decided about each file, by its name."""
        return {
            file.name: Decision(self.roster.find(row["mark_as"]), frozenset(row["rivals"].split()))
            for row in self.rows
            if row["mark_as"] and (file := self._file(row))
        }

    def _file(self, row: dict[str, str]) -> Submission | None:
        """Find a row's content under its name, or under the new one that a platform gave it."""
        if file := self.files.get(row["file"]):
            return file if file.fingerprint == row["fingerprint"].casefold() else None
        old = sender(row["file"])
        listed = {other["file"] for other in self.rows if other["mark_as"]}
        alike = [
            file
            for name, file in self.files.items()
            if name not in listed and file.cells and file.fingerprint == row["fingerprint"]
            if (new := sender(name)) and old and new.account == old.account != ""
        ]
        return alike[0] if len(alike) == 1 else None

    def update(self, doubts: Mapping[str, Doubt]) -> None:
        """List these files, and keep every row on which the instructor has written."""
        ours = ("file", "cause", "fingerprint", "rivals", "format")
        pending = {name.strip(): doubt for name, doubt in doubts.items()}
        self.rows = [
            row
            for row in self.rows
            if row["file"] in pending or any(row[name] for name in row if name not in ours)
        ]
        for row in self.rows:
            if row["mark_as"] and (file := self._file(row)):
                pending.pop(file.name.strip(), None)
        undecided = {row["file"]: row for row in self.rows if not row["mark_as"]}
        for name, doubt in pending.items():
            row = undecided.get(name) or self.add(file=name)
            row["cause"], row["fingerprint"] = doubt.cause, self.files[name].fingerprint
            row["rivals"] = doubt.fingerprints
