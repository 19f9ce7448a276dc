"""Decide whose each file is, and which students have exactly one file that can be trusted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pendulum_kit.coursework import _canonical

from .roster import Roster, Student
from .submissions import Submission

# Canvas: lastfirst_[LATE_]user_upload_name.ipynb. Moodle: First Last_participant_assignsub.../name.
_CANVAS = re.compile(r"(?:^|/)([^\W\d_][^\d_/]*)_(?:(?:LATE|late)_)?(\d+)_\d+_(.+)")
_MOODLE = re.compile(r"(?:^|/)([^/]+)_()\d+_assignsubmission_(.*)")
_COPY_NUMBER = re.compile(r" ?\(\d+\)|-\d(?=\.\w+$)")


@dataclass
class Case:
    """What one student handed in. `submission` is None unless it can be marked."""

    student: Student
    files: list[str] = field(default_factory=list)
    submission: Submission | None = None
    numbers_id: str = ""
    notes: list[str] = field(default_factory=list)


def identify(
    submissions: list[Submission],
    roster: Roster,
    assignment: str,
    mismatch: Callable[[Submission], str],
    decisions: Mapping[str, Student | None],
) -> tuple[list[Case], dict[str, str]]:
    """Return a case for each student, and the cause for each file that is in doubt.

    `mismatch` says why a notebook is not this assignment. `decisions` are the instructor's: whose
    a file is, or None to leave it out.
    """
    names = _FileNames(roster, assignment)
    listed: dict[Student, list[tuple[Submission, str]]] = defaultdict(list)
    doubts = {}
    for file in submissions:
        if file.name in decisions:
            if owner := decisions[file.name]:
                listed[owner].append((file, file.problem))
            continue
        named = names.owners(file.name)
        typed = [student for text in file.ids if (student := roster.find(text))]
        cause = file.problem or mismatch(file)
        # A file that cannot be marked anyway is no claim on the student whose id is inside it.
        owners = dict.fromkeys((named or typed) if cause else named + typed)
        cause = cause or _id_problem(file, named, roster)
        for owner in owners:
            listed[owner].append((file, cause))
        if not owners:
            doubts[file.name] = f"{cause}, and its name matches nobody on the roster"

    cases = []
    for student in roster.students:
        files = listed[student]
        case = Case(student, [file.name for file, _ in files])
        chosen = [entry for entry in files if entry[0].name in decisions]
        # A PDF, or a lesson sent along by mistake, is no rival to the notebook beside it.
        rivals = chosen or [
            (file, cause)
            for file, cause in files
            if file.is_notebook and (file.problem or not mismatch(file))
        ]
        case.notes = [f"{file.name} {cause}." for file, cause in chosen or files if cause]
        versions = {tuple(cell.source for cell in file.cells) for file, _ in rivals}
        listing = ", ".join(file.name for file, _ in rivals)
        if len(versions) == 1 and not any(cause for _, cause in rivals):
            case.submission = rivals[0][0]
            case.numbers_id = _numbers_id(case.submission, student, roster)
            if len(rivals) > 1:
                case.notes.append(f"Several files with the same work, marked once: {listing}.")
            if chosen:
                case.notes.append(f"Marked from {listing}, as review.csv says.")
            elif _canonical(case.numbers_id) != _canonical(student.id):
                case.notes.append(f"Typed the id as {case.numbers_id!r}; marked on those numbers.")
        else:
            shared = "is one of several files from this student, or with a shared id"
            if len(rivals) > 1:
                case.notes.append(f"Several files from this student, or a shared id: {listing}.")
            for file, cause in files:
                doubts.setdefault(file.name, cause or shared)
        cases.append(case)
    return cases, doubts


def _id_problem(file: Submission, named: list[Student], roster: Roster) -> str:
    if not file.ids:
        return "has a blank student_id"
    if len({roster.find(text) or _canonical(text) for text in file.ids}) > 1:
        return f"sets student_id to several ids: {', '.join(map(repr, file.ids[:4]))}"
    typed = roster.find(file.ids[-1])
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
        if platform := _MOODLE.search(path) or _CANVAS.search(path):
            person, user, rest = platform.groups()
            namesakes = self.by_name.get(_letters(person), set())
            # The platform's own numbers could equal somebody's id by chance, so names come first.
            if len(namesakes) == 1:
                found += namesakes
            elif (student := self.roster.find(user)) and student in (namesakes or {student}):
                found.append(student)
            path = f"{path[: platform.start()]}/{person}/{rest}"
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


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _canonical(text))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
