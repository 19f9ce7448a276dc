"""Decide whose each file is, and which students have exactly one file that can be trusted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pendulum_kit.coursework import _canonical

from ..common import digest
from .platforms import CANVAS, Sender, sender
from .review import SEVERAL, Decision
from .roster import Roster, Student
from .submissions import Submission

_COPY_NUMBER = re.compile(r" ?\(\d+\)|-\d(?=\.\w+$)")


@dataclass
class Case:
    """What one student handed in. `submission` is None unless it can be marked."""

    student: Student
    files: list[Submission] = field(default_factory=list)
    submission: Submission | None = None
    numbers_id: str = ""
    notes: list[str] = field(default_factory=list)
    late: str = ""  # in the platform's words
    borrowed: list[str] = field(default_factory=list)  # files whose names say someone else

    @property
    def fingerprint(self) -> str:
        """A short name for the work that is marked, or else for all that there is."""
        if self.submission:
            return self.submission.fingerprint
        return "f" + digest(sorted(file.fingerprint for file in self.files))[:10]


def identify(
    submissions: list[Submission],
    roster: Roster,
    assignment: str,
    mismatch: Callable[[Submission], str],
    decisions: Mapping[str, Decision],
) -> tuple[list[Case], dict[str, str]]:
    """Return a case for each student, and the cause for each file that is in doubt.

    `mismatch` says why a notebook is not this assignment. `decisions` are the instructor's.
    """
    names = _FileNames(roster, assignment)
    cases = {student: Case(student) for student in roster.students}
    typists: dict[str, set[Student]] = defaultdict(set)
    for file in submissions:
        if not roster.lists_ids and file.ids and file.name not in decisions:
            typists[_canonical(file.ids[-1])].update(names.owners(file.name))
    causes, doubts = {}, {}
    for file in submissions:
        named = names.owners(file.name)
        if decision := decisions.get(file.name):
            causes[file.name] = file.problem
            if decision.student:
                cases[decision.student].files.append(file)
                if set(named) - {decision.student}:
                    cases[decision.student].borrowed.append(file.name)
            for other in named:
                if other != decision.student:
                    cases[other].notes.append(f"Not marked from {file.name}, as review.csv says.")
            continue
        typed = [student for text in file.ids if (student := roster.find(text))]
        cause = file.problem or mismatch(file)
        # A file that cannot be marked anyway is no claim on the student whose id is inside it.
        owners = dict.fromkeys((named or typed) if cause else named + typed)
        causes[file.name] = cause = cause or _id_problem(file, named, roster, typists)
        for owner in owners:
            cases[owner].files.append(file)
        if not owners:
            doubts[file.name] = f"{cause}, and its name matches nobody on the roster"

    for case in cases.values():
        passed_over = _passed_over(case.files, decisions)
        files = [file for file in case.files if file not in passed_over]
        # A PDF, or a lesson sent along by mistake, is no rival to the notebook beside it.
        rivals = [
            file
            for file in files
            if file.name in decisions or (file.is_notebook and (file.problem or not mismatch(file)))
        ]
        case.notes += [f"{file.name} {causes[file.name]}." for file in files if causes[file.name]]
        case.notes += [f"Passed over {file.name}." for file in passed_over]
        versions = {tuple(cell.source for cell in file.cells) for file in rivals}
        listing = ", ".join(file.name for file in rivals)
        if len(versions) == 1 and not any(causes[file.name] for file in rivals):
            case.submission = rivals[0]
            case.numbers_id = _numbers_id(case.submission, case.student, roster)
            if len(rivals) > 1:
                case.notes.append(f"Several files with the same work, marked once: {listing}.")
            if any(file.name in decisions for file in rivals):
                case.notes.append(f"Marked from {listing}, as review.csv says.")
            elif _canonical(case.numbers_id) != _canonical(case.student.id):
                case.notes.append(f"Typed the id as {case.numbers_id!r}; marked on those numbers.")
        else:
            if len(rivals) > 1:
                case.notes.append(f"Several files from this student, or a shared id: {listing}.")
            for file in files:
                doubts.setdefault(file.name, causes[file.name] or SEVERAL)
        case.late = _lateness(case, roster)
    return list(cases.values()), doubts


def _passed_over(files: list[Submission], decisions: Mapping[str, Decision]) -> list[Submission]:
    """Choosing a file sets aside those that were listed with it, and none that came later."""

    def beats(one: Submission, other: Submission) -> bool:
        decision = decisions.get(one.name)
        return decision is not None and other.fingerprint in {*decision.rivals, one.fingerprint}

    return [file for file in files if any(beats(o, file) and not beats(file, o) for o in files)]


def _lateness(case: Case, roster: Roster) -> str:
    """Canvas says so in a file's name, and Moodle in the worksheet's Status column."""
    files = [case.submission] if case.submission else case.files
    if any((origin := sender(file.name)) and origin.late for file in files):
        return "late"
    status = roster.export.value(case.student, "status") if roster.export and files else ""
    late = re.search(r"\d[\w ]* late\b", status)
    return late[0] if late else ""


def _id_problem(
    file: Submission, named: list[Student], roster: Roster, typists: Mapping[str, set[Student]]
) -> str:
    if not file.ids:
        return "has a blank student_id"
    if len({roster.find(text) or _canonical(text) for text in file.ids}) > 1:
        return f"sets student_id to several ids: {', '.join(map(repr, file.ids[:4]))}"
    typed = roster.find(file.ids[-1])
    if typed is None and not roster.lists_ids and len(named) == 1:
        shared = len(typists[_canonical(file.ids[-1])]) > 1
        return f"has the id {file.ids[-1][:64]!r}, as does a classmate's file" if shared else ""
    if typed is None:
        return f"has the unknown id {file.ids[-1][:64]!r}, which is not on the roster"
    if others := [student.id for student in named if student != typed]:
        return f"has the id {typed.id!r}, at odds with the file's name, which says {others[0]!r}"
    return ""


def _numbers_id(file: Submission, student: Student, roster: Roster) -> str:
    """A mistyped id gave the numbers that the student worked with; a classmate's id earns none."""
    typed = file.ids[-1] if file.ids else ""
    return typed if roster.find(typed) in (student, None) else student.id


class _FileNames:
    """Finds students in a file's path: by id, or by the name that a platform puts in front."""

    def __init__(self, roster: Roster, assignment: str) -> None:
        self.roster, self.assignment = roster, assignment
        self.by_id: dict[tuple[str, ...], list[Student]] = defaultdict(list)
        self.by_name: dict[str, set[Student]] = defaultdict(set)
        for student in roster.students:
            self.by_id[tuple(_words(student.id))].append(student)
            words = _words(student.name)
            for turn in range(len(words)):  # the family name may come first or last
                self.by_name[_letters("".join(words[turn:] + words[:turn]))].add(student)
        self.longest = max(map(len, self.by_id))

    def owners(self, path: str) -> list[Student]:
        found: list[Student] = []
        if origin := sender(path):
            export = self.roster.export
            if (
                export
                and export.platform == origin.platform
                and origin.account in self.roster.accounts
            ):
                return [self.roster.accounts[origin.account]]
            found += self._guess(origin)
            path = origin.rest
        words = _words(_COPY_NUMBER.sub("", path.replace(self.assignment, "/")))
        start = 0
        while start < len(words):
            for length in range(self.longest, 0, -1):
                if len(match := self.by_id.get(tuple(words[start : start + length]), [])) == 1:
                    found += match
                    break
            else:  # an id run into a word, or one that has lost its zeros
                digits = re.findall(r"\d{4,}", words[start])
                found += filter(None, map(self.roster.find, digits))
            start += length
        return list(dict.fromkeys(found))

    def _guess(self, origin: Sender) -> list[Student]:
        """The platform's own numbers could equal somebody's id by chance, so names come first."""
        namesakes = self.by_name.get(_letters(origin.person), set()) if origin.person else set()
        if len(namesakes) == 1:
            return list(namesakes)
        may_be_id = origin.platform == CANVAS and not self.roster.accounts
        student = self.roster.find(origin.account) if may_be_id else None
        return [student] if student and student in (namesakes or {student}) else []


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _canonical(text))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
