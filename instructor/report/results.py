"""One student's marks: those from the tests, joined with the instructor's own."""

from dataclasses import dataclass, field
from typing import Any

from ..assignment import Assignment, Question
from ..intake.identity import Case
from ..intake.roster import Roster, Student
from ..intake.sheets import Entry, MarksSheet
from ..intake.work import NEVER_HAD, Reading, Work

_STALE = (
    "has changed since you marked it, or other files came with it. Check the mark, then clear "
    "its fingerprint in marks.csv."
)


@dataclass
class Answer:
    """How one question went. `mark` is None until somebody has given one."""

    question: Question
    work: Work = field(default_factory=Work)
    mark: float | None = None
    faults: list[dict[str, Any]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    comment: str = ""
    by_hand: bool = False  # the mark is from marks.csv
    overridden: bool = False  # the instructor's mark stands in place of the test's
    doubted: bool = False  # the instructor has yet to say whether the mark stands


@dataclass
class Result:
    """One row of grades.csv, with all that the pages show."""

    student: Student
    status: str
    files: list[str]
    notes: list[str]
    answers: list[Answer] = field(default_factory=list)
    other_text: str = ""
    unread_text: str = ""  # what the instructor has yet to look at, besides the files
    unrun: list[dict[str, Any]] = field(default_factory=list)  # and the cells that failed
    unread_files: list[str] = field(default_factory=list)  # sent beside the notebook
    check: bool = False  # it has marks, but they are not uploaded until the notes are dealt with
    late: str = ""
    penalty: Entry = field(default_factory=Entry)
    overall: Entry = field(default_factory=Entry)  # a total that the instructor entered
    own_numbers: dict[str, str] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)  # of the answers that are numbers

    @property
    def auto_score(self) -> float | None:
        """The marks for the questions that have tests."""
        return self._sum([answer for answer in self.answers if not answer.question.written])

    @property
    def total(self) -> float | None:
        """All the marks less any late penalty, once there is one for every question."""
        total = self._sum(self.answers) if self.overall.mark is None else self.overall.mark
        return None if total is None else max(total - (self.penalty.mark or 0), 0)

    @property
    def final(self) -> float | None:
        """The total, if nothing about it awaits the instructor."""
        return None if self.check else self.total

    def _sum(self, answers: list[Answer]) -> float | None:
        marks = [answer.mark for answer in answers if answer.mark is not None]
        return sum(marks) if self.status == "graded" and len(marks) == len(answers) else None


def result(
    assignment: Assignment,
    case: Case,
    reading: Reading | None,
    run: dict[str, Any] | None,
    sheet: MarksSheet,
) -> Result:
    """Join a run, if there was one to trust, with what is in the marks sheet."""
    names = [file.name for file in case.files]
    outcome = Result(case.student, "graded", names, list(case.notes), late=case.late)
    outcome.other_text = reading.other_text if reading else ""
    outcome.unread_files = [file.name for file in case.unread]
    also = f"[Also sent: {', '.join(outcome.unread_files)[:300]}]" if case.unread else ""
    for question in assignment.questions:
        answer = Answer(question, reading.work[question.id] if reading else Work())
        outcome.answers.append(answer)
        fingerprint = case.fingerprint
        if question.written and reading:
            sheet.show(case.student, question.id, f"{also} {answer.work.text} {answer.work.code}")
            fingerprint = answer.work.fingerprint + case.unread_fingerprint
        elif question.written and sheet.was_read(case.student, question.id):
            fingerprint = ""  # The mark stays tied to the answer that was read.
        entry = sheet.entry(case.student, question.id, fingerprint)
        notes = _give_mark(answer, entry, run, outcome.unread_files)
        outcome.notes += [f"{question.id}: {note}" for note in notes]
    if run and reading:
        _hold_for_a_look(outcome, case, reading, run, sheet)
    outcome.check |= any(answer.doubted for answer in outcome.answers)
    if run is None:
        if any(answer.mark is None for answer in outcome.answers):  # unless all marked by hand
            outcome.status, outcome.check = "needs_review" if case.files else "missing", False
            for answer in outcome.answers:
                answer.mark = None
        if not case.files:
            outcome.notes.append("No file was found.")
    else:
        outcome.own_numbers, outcome.values = run["own_numbers"], run["results"]
        skipped = [error["text"].rstrip(".") for error in run["errors"] if error["skipped"]]
        outcome.notes += [f"A statement was skipped: {text}." for text in dict.fromkeys(skipped)]
        if outcome.auto_score == 0 and assignment.auto_max:
            _explain_zero(outcome)
    _apply_rules(outcome, case, sheet)
    return outcome


def doubt_absence(outcome: Result, roster: Roster, sheet: MarksSheet, *, strays: bool) -> None:
    """Keep the class's mark for missing work from somebody who may have handed in."""
    student = outcome.student
    if roster.export and roster.export.value(student, "status").startswith("Submitted"):
        outcome.notes.append("Moodle's worksheet says that they submitted. Is the zip up to date?")
    elif strays:
        outcome.notes.append("It may be one of the files in review.csv that match nobody.")
    else:
        return
    own = {(student, "total"), (student, sheet.missing)} & sheet.marks.keys()
    outcome.check |= outcome.total is not None and not own


def _hold_for_a_look(
    outcome: Result, case: Case, reading: Reading, run: dict[str, Any], sheet: MarksSheet
) -> None:
    """If marks were lost, and anything that was sent was not run or read, a person must look."""
    tested = [a for a in outcome.answers if not a.question.written and not a.by_hand]
    lost = [a for a in tested if (a.mark or 0) < a.question.points - 1e-9]
    failed = [e for e in run["errors"] if e["kind"] == "student" or e["stopped"]]
    unseen = [
        *(f"they also sent {name}" for name in outcome.unread_files),
        *["there is text or a comment that no test read"] * bool(reading.unread),
        *["a cell did not run to its end"] * bool(failed),
        *(f"{a.question.id} was not judged" for a in lost for f in a.faults if not f["judged"]),
        *(f"{a.question.id}: {a.work.doubt}" for a in lost if a.work.doubt),
    ]
    checked = sheet.entry(case.student, sheet.checked, case.fingerprint)
    if checked.mark is not None and not checked.stale:
        outcome.notes.append("Checked by you, as marks.csv says.")
        return
    settle = f"enter yes as the mark for {sheet.checked!r} in marks.csv"
    if checked.stale:
        settle = f"clear the fingerprint of their row {sheet.checked!r} in marks.csv"
    if case.draft:
        outcome.check = True
        outcome.notes.append(f"Moodle's status is {case.draft!r}. To accept this work, {settle}.")
    if lost and unseen:
        outcome.unread_text = reading.unread
        outcome.unrun = failed
        outcome.notes.append(
            f"Marks were lost in {', '.join(a.question.id for a in lost)}, and some work was not "
            f"run or read: {'; '.join(unseen)}. Look at it. Then enter those marks, or {settle}."
        )
        for answer in lost:
            answer.doubted = True


def _give_mark(
    answer: Answer, entry: Entry, run: dict[str, Any] | None, unread_files: list[str]
) -> list[str]:
    """Fill in an answer's mark and feedback, and return the notes about it."""
    question, work = answer.question, answer.work
    notes = _take_from_run(answer, run) if run and not question.written else []
    answer.comment = entry.comment
    if entry.mark is not None:
        if not question.written:
            notes = ["mark taken from marks.csv."]
            # What the test said of the answer would contradict the instructor's mark.
            if entry.mark != answer.mark or work.doubt:
                answer.overridden, answer.faults, answer.errors = True, [], []
        answer.mark, answer.by_hand, answer.doubted = entry.mark, True, entry.stale
        what = "answer" if question.written else "file"
        return [f"the {what} {_STALE}"] if entry.stale else notes
    if not run or not question.written:
        return notes
    if not (work.text or work.code) and (work.doubt or unread_files):
        answer.doubted = True
        doubt = work.doubt or f"it is blank, but may be in {', '.join(unread_files)}"
        return [f"{doubt}. Enter its mark in marks.csv."]
    if work.text or work.code or work.elsewhere or question.task:
        return ["awaits your mark in marks.csv."]
    answer.mark = 0
    return ["no written answer."]


def _take_from_run(answer: Answer, run: dict[str, Any]) -> list[str]:
    name = answer.question.id
    answer.mark, answer.faults = run["marks"][name]["mark"], run["marks"][name]["faults"]
    errors = [error for error in run["errors"] if error["question"] == name]
    if answer.work.doubt == NEVER_HAD:
        answer.faults, errors = [], []
    if answer.faults:
        answer.errors = [e["text"] for e in errors if e["kind"] == "student" or e["stopped"]][:5]
    if answer.errors or answer.work.doubt:
        unrun = {"message": "Your notebook did not get as far as a value for this."}
        answer.faults = [f | unrun if f["cause"] == "unanswered" else f for f in answer.faults]
    unjudged = [fault["message"] for fault in answer.faults if not fault["judged"]]
    texts = dict.fromkeys([*(e["text"] for e in errors if e["stopped"]), *answer.errors, *unjudged])
    return [f"{text.rstrip('.')}." for text in texts]


def _explain_zero(outcome: Result) -> None:
    answers = [answer for answer in outcome.answers if not answer.question.written]
    causes = {fault["cause"] for answer in answers for fault in answer.faults}
    untried = causes == {"unanswered"} and not any(a.errors or a.doubted for a in answers)
    outcome.notes.insert(0, "No question was attempted." if untried else "No test passed.")


def _apply_rules(outcome: Result, case: Case, sheet: MarksSheet) -> None:
    """Apply the entries that stand for a student's whole work."""
    student = case.student
    overall = sheet.entry(student, "total", case.fingerprint)
    if overall.mark is not None:
        outcome.overall, outcome.check = overall, overall.stale
        outcome.status = "graded" if case.files else outcome.status
        outcome.notes = [*case.notes, "Total taken from marks.csv."]
        if overall.stale:
            outcome.notes.append(f"total: the file {_STALE}")
    elif (
        outcome.status == "missing"
        and (rule := sheet.rule(student, sheet.missing)).mark is not None
    ):
        outcome.overall = rule
        outcome.notes.append(f"Given {rule.mark:g} as missing, by marks.csv.")
    else:
        outcome.overall = Entry(comment=overall.comment)
        if case.files and (student, sheet.missing) in sheet.marks:
            outcome.notes.append("A file has arrived, so the row for missing work is not used.")
    if case.late:
        outcome.notes.append(f"Handed in {case.late}.")
    if case.late or (student, sheet.late) in sheet.marks:
        outcome.penalty = sheet.rule(student, sheet.late)
        if outcome.penalty.mark:
            outcome.notes.append(f"Late penalty: {outcome.penalty.mark:g} taken off the total.")
