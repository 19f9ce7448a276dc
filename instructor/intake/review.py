"""review.csv: a row for each file in doubt, where the instructor says whose it is.

A decision holds for the content that the instructor saw, which `fingerprint` names. `rivals` names
the student's other files at that time, so that one which arrives later is asked about.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..common import InputError
from .platforms import sender
from .roster import Roster, Student
from .sheets import Sheet
from .submissions import Submission

SEVERAL = "is one of several files from this student, or with a shared id"
_REPLACED = "replaced"  # in place of the fingerprint of a file that is gone


@dataclass(frozen=True)
class Decision:
    """Whose a file is, or None to leave it out, and the files to which it was preferred."""

    student: Student | None
    rivals: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Doubt:
    """Why a file needs a decision, and the other files of the students concerned."""

    cause: str
    rivals: list[Submission]


class ReviewSheet(Sheet):
    """The instructor's decisions about these files."""

    def __init__(self, path: Path, roster: Roster, files: list[Submission]) -> None:
        super().__init__(path, "review", ["file", "cause", "mark_as"], ["fingerprint", "rivals"])
        self.roster, self.files = roster, {file.name.strip(): file for file in files}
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
        listed = {other["file"] for other in self.rows if other["mark_as"]}
        alike = [
            file
            for name, file in self.files.items()
            if name not in listed and file.cells and file.fingerprint == row["fingerprint"]
            if _account(name) == _account(row["file"]) != ""
        ]
        return alike[0] if len(alike) == 1 else None

    def tie(self, doubts_given: Callable[[Mapping[str, Decision]], Mapping[str, Doubt]]) -> None:
        """Tie to its content each decision that names only a file: version 1's, or a typed row.

        `doubts_given` says which files are in doubt under some decisions.
        """
        loose = [r for r in self.rows if not r["fingerprint"] and r["file"] in self.files]
        if not any(row["mark_as"] for row in loose):
            return
        doubts = doubts_given({})
        for row in loose:
            file = self.files[row["file"]]
            row["fingerprint"] = file.fingerprint
            doubt = doubts.get(file.name)
            same_cause = doubt is not None and row["cause"] in (doubt.cause, SEVERAL)
            if row["mark_as"].casefold() == "ignore" and row["cause"] and not same_cause:
                row["fingerprint"] = _REPLACED
                self.notices.append(
                    f"{file.name} is not ignored: the file of that name in review.csv "
                    f"{row['cause']}, and this one differs."
                )
        doubts = doubts_given(self.decisions())
        listed = {row["file"] for row in self.rows}
        for row in loose:
            if self.roster.find(row["mark_as"]) and (doubt := doubts.get(row["file"])):
                row["rivals"] = _fingerprints(doubt.rivals)
                self.notices += [
                    f"{rival.name} is passed over, because review.csv chooses {row['file']}. If it "
                    "came later and should be marked, delete that row."
                    for rival in doubt.rivals
                    if rival.name not in listed
                ]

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
            row["rivals"] = _fingerprints(doubt.rivals)


def _fingerprints(files: list[Submission]) -> str:
    return " ".join(sorted({file.fingerprint for file in files}))


def _account(name: str) -> str:
    return origin.account if (origin := sender(name)) else ""
