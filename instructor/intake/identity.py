"""Decide whose each file is, and which students have exactly one file that can be trusted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from pendulum_kit.coursework import canonical_id

from ..common import InputError, digest
from .platforms import CANVAS, MOODLE, Sender, sender
from .rebuild import Rebuilder
from .review import SEVERAL, Decision, Doubt
from .roster import Roster, Student
from .submissions import Submission

_GROUP = "does not bear its sender's name, and looks like a group submission"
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
    draft: str = ""  # the platform's status, if that does not say that they submitted
    unread: list[Submission] = field(default_factory=list)  # came beside the one that is marked
    borrowed: list[str] = field(default_factory=list)  # files whose names say someone else

    @property
    def unread_fingerprint(self) -> str:
        """What the unread files add to the fingerprint of a mark."""
        return "+" + digest(sorted({f.content for f in self.unread}))[:6] if self.unread else ""

    @property
    def fingerprint(self) -> str:
        """A short name for all their work that is not passed over."""
        if self.submission:
            return self.submission.fingerprint + self.unread_fingerprint
        return "f" + digest(sorted(file.fingerprint for file in self.files))[:10]


def identify(
    submissions: list[Submission],
    roster: Roster,
    rebuilder: Rebuilder,
    decisions: Mapping[str, Decision],
) -> tuple[list[Case], dict[str, Doubt]]:
    """Return each student's case, and each file that cannot be marked without a decision."""
    _refuse_groups(submissions, roster)
    names, mismatch = _FileNames(roster, rebuilder.assignment.name), rebuilder.mismatch
    cases = {student: Case(student) for student in roster.students}
    typists: dict[str, set[Student]] = defaultdict(set)
    for file in submissions:
        if not roster.lists_ids and file.ids and file.name not in decisions:
            typists[canonical_id(file.ids[-1])].update(names.owners(file.name))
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
        cause = file.problem or mismatch(file) or _account_problem(file.name, roster)
        # A file that cannot be marked anyway is no claim on the student whose id is inside it.
        owners = dict.fromkeys((named or typed) if cause else named + typed)
        cause = cause or _id_problem(file, named, roster, typists)
        causes[file.name] = cause or rebuilder.doubt(file)
        for owner in owners:
            cases[owner].files.append(file)
        if not owners:
            doubts[file.name] = Doubt(f"{cause}, and its name matches nobody on the roster")
    for file in submissions:  # A PDF has no id in it, but the notebook that it came with has.
        if file.name in doubts and file.bundle and (file.problem or mismatch(file)):
            found = [c for c in cases.values() if any(f.bundle == file.bundle for f in c.files)]
            if len(found) == 1:
                found[0].files.append(file)
                del doubts[file.name]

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
        listing = ", ".join(file.name for file in rivals)
        if len({file.content for file in rivals}) == 1 and not any(
            causes[file.name] for file in rivals
        ):
            case.submission = marked = rivals[0]
            case.unread = [file for file in files if file.content != marked.content]
            # A mistyped id gave the numbers that they worked with. A classmate's id earns none.
            own = marked.ids[-1] if marked.ids else ""
            case.numbers_id = own if roster.find(own) in (case.student, None) else case.student.id
            if len(rivals) > 1:
                case.notes.append(f"Several files with the same work, marked once: {listing}.")
            if any(file.name in decisions for file in rivals):
                case.notes.append(f"Marked from {listing}, as review.csv says.")
            elif canonical_id(case.numbers_id) != canonical_id(case.student.id):
                case.notes.append(f"Typed the id as {case.numbers_id!r}; marked on those numbers.")
        else:
            if len(rivals) > 1:
                case.notes.append(f"Several files from this student, or a shared id: {listing}.")
            for file in files:
                doubt = doubts.setdefault(file.name, Doubt(causes[file.name] or SEVERAL))
                doubt.rivals += [other for other in case.files if other is not file]
        _read_status(case, roster)
    return list(cases.values()), doubts


def _passed_over(files: list[Submission], decisions: Mapping[str, Decision]) -> list[Submission]:
    """Choosing a file sets aside the notebooks listed with it, and none that came later."""
    files = [file for file in files if file.is_notebook or file.name in decisions]

    def beats(one: Submission, other: Submission) -> bool:
        decision = decisions.get(one.name)
        return decision is not None and other.fingerprint in {*decision.rivals, one.fingerprint}

    return [file for file in files if any(beats(o, file) and not beats(file, o) for o in files)]


def _read_status(case: Case, roster: Roster) -> None:
    """Canvas says that a file is late in its name, and Moodle in the worksheet's Status column."""
    files = [case.submission, *case.unread] if case.submission else case.files
    origins = [origin for file in files if (origin := sender(file.name))]
    status = roster.export.value(case.student, "status") if roster.export and files else ""
    late = re.search(r"\d[\w ]* late\b", status)
    case.late = "late" if any(origin.late for origin in origins) else late[0] if late else ""
    # Moodle's download includes drafts, and the files of an attempt that was reopened.
    if any(origin.platform == MOODLE for origin in origins) and not status.startswith("Submitted"):
        case.draft = status


def _account_problem(name: str, roster: Roster) -> str:
    """Say why a platform's file is not from a student in that platform's export, if it is not."""
    origin, export = sender(name), roster.export
    if not (origin and export and origin.platform == export.platform and origin.account):
        return ""
    # Canvas's team_2_103_9002_work.ipynb is from the user 103, in a group called team_2.
    student = roster.accounts.get(origin.account) or roster.accounts.get(origin.attachment)
    person, words = _letters(origin.person), _words(student.name if student else "")
    is_theirs = person in ("", "participant") or any(_letters(word) in person for word in words)
    if origin.person in roster.groups or (words and not is_theirs):
        return _GROUP
    return "" if origin.account in roster.accounts else "was sent by somebody not in the export"


def _refuse_groups(files: list[Submission], roster: Roster) -> None:
    """One odd name goes to review, but if half are odd, the work was handed in by groups."""
    names = [file.name for file in files if sender(file.name)]
    odd = [name for name in names if _account_problem(name, roster) == _GROUP]
    if odd and 2 * len(odd) >= len(names):
        raise InputError(
            f"Nobody was marked, because {odd[0]} {_GROUP}. Each student has their own numbers, "
            "so turn group submission off, and have each student hand in. If these are not "
            "groups, export the roster again, so that its names are those in the zip."
        )


def _id_problem(
    file: Submission, named: list[Student], roster: Roster, typists: Mapping[str, set[Student]]
) -> str:
    if not file.ids:
        return "has a blank student_id"
    if len({roster.find(text) or canonical_id(text) for text in file.ids}) > 1:
        return f"sets student_id to several ids: {', '.join(map(repr, file.ids[:4]))}"
    typed = roster.find(file.ids[-1])
    if typed is None and not roster.lists_ids and len(named) == 1:
        shared = len(typists[canonical_id(file.ids[-1])]) > 1
        return f"has the id {file.ids[-1][:64]!r}, as does a classmate's file" if shared else ""
    if typed is None:
        return f"has the unknown id {file.ids[-1][:64]!r}, which is not on the roster"
    if others := [student.id for student in named if student != typed]:
        return f"has the id {typed.id!r}, at odds with the file's name, which says {others[0]!r}"
    return ""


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
            if _account_problem(path, self.roster):
                return []
            if export and export.platform == origin.platform and origin.account:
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
    return re.findall(r"[^\W_]+", canonical_id(text))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
