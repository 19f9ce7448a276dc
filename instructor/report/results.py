"""One student's marks: those from the tests, joined with the instructor's own."""

from dataclasses import dataclass, field
from typing import Any

from ..assignment import Assignment, Question
from ..intake.identity import Case
from ..intake.roster import Student
from ..intake.sheets import LATE, MISSING, TOTAL, Entry, MarksSheet
from ..intake.work import NEVER_HAD, Reading, Work

_SETTLE = "Enter its mark in marks.csv."
_STALE = "has changed since you marked it. Check the mark, then clear its fingerprint in marks.csv."


@dataclass
class Answer:
    """How one question went. `mark` is None until somebody has given one."""

    question: Question
    work: Work = field(default_factory=Work)
    mark: float | None = None
    faults: list[dict[str, Any]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    comment: str = ""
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
    for question in assignment.questions:
        answer = Answer(question, reading.work[question.id] if reading else Work())
        if run and not answer.work.doubt and _fails_after_a_doubt(question, outcome.answers, run):
            answer.work = Work(doubt="it may have failed only for want of an earlier answer")
        outcome.answers.append(answer)
        if not question.written:
            entry = sheet.override(case.student, question.id, case.fingerprint)
        elif reading:
            entry = sheet.written(case.student, question.id, answer.work)
        else:
            entry = sheet.unread(case.student, question.id, case.fingerprint)
        notes = _give_mark(answer, entry, run)
        outcome.notes += [f"{question.id}: {note}" for note in notes]
    outcome.check = any(answer.doubted for answer in outcome.answers)
    if run is None:
        if any(answer.mark is None for answer in outcome.answers):  # unless all marked by hand
            outcome.status, outcome.check = "needs_review" if case.files else "missing", False
            for answer in outcome.answers:
                answer.mark = None
        if not case.files:
            outcome.notes.append("No file was found.")
    else:
        outcome.own_numbers, outcome.values = run["own_numbers"], run["results"]
        if outcome.auto_score == 0 and assignment.auto_max:
            _explain_zero(outcome)
    _apply_rules(outcome, case, sheet)
    return outcome


def _fails_after_a_doubt(question: Question, earlier: list[Answer], run: dict[str, Any]) -> bool:
    if question.written or not any(a.work.doubt and not a.question.written for a in earlier):
        return False
    return any(e["question"] == question.id and e["kind"] == "student" for e in run["errors"])


def _give_mark(answer: Answer, entry: Entry, run: dict[str, Any] | None) -> list[str]:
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
        answer.mark, answer.doubted = entry.mark, entry.stale
        return (
            [f"the {'answer' if question.written else 'file'} {_STALE}"] if entry.stale else notes
        )
    if run and work.doubt and (answer.mark is None or answer.mark < question.points):
        answer.doubted = True
        answer.faults = [fault for fault in answer.faults if fault["cause"] != "unanswered"]
        if work.doubt == NEVER_HAD:
            answer.faults, answer.errors, notes = [], [], []
        return [*notes, f"{work.doubt}. {_SETTLE}"]
    if run and question.written:
        if work.text or work.code or work.elsewhere or question.task:
            return ["awaits your mark in marks.csv."]
        answer.mark = 0
        return ["no written answer."]
    return notes


def _take_from_run(answer: Answer, run: dict[str, Any]) -> list[str]:
    name = answer.question.id
    answer.mark, answer.faults = run["marks"][name]["mark"], run["marks"][name]["faults"]
    errors = [error for error in run["errors"] if error["question"] == name]
    stopped = [fault["message"] for fault in answer.faults if fault["cause"] == "stopped"]
    if answer.faults:
        answer.errors = [e["text"] for e in errors if e["kind"] == "student" or e["stopped"]][:5]
        # What a stopped cell would have worked out may be needed by any later question.
        so_far = list(run["marks"])[: list(run["marks"]).index(name) + 1]
        earlier = [e for e in run["errors"] if e["stopped"] and e["question"] in so_far]
        broke = answer.errors or any(fault["broke"] for fault in answer.faults)
        answer.doubted = bool(stopped or (earlier and broke))
    if answer.errors:
        unrun = {"message": "Your notebook did not get as far as a value for this."}
        answer.faults = [f | unrun if f["cause"] == "unanswered" else f for f in answer.faults]
    texts = dict.fromkeys([*(e["text"] for e in errors if e["stopped"]), *answer.errors, *stopped])
    notes = [f"{text.rstrip('.')}." for text in texts]
    if answer.doubted:
        notes.append(f"marks were lost after a cell was stopped. {_SETTLE}")
    return notes


def _explain_zero(outcome: Result) -> None:
    answers = [answer for answer in outcome.answers if not answer.question.written]
    causes = {fault["cause"] for answer in answers for fault in answer.faults}
    untried = causes == {"unanswered"} and not any(a.errors or a.doubted for a in answers)
    outcome.notes.insert(0, "No question was attempted." if untried else "No test passed.")
    seen = any(note.endswith("mark taken from marks.csv.") for note in outcome.notes)
    if any(answer.errors for answer in answers) and not seen:
        outcome.check = True
        outcome.notes.append("Enter a mark for any tested question in marks.csv, even 0.")


def _apply_rules(outcome: Result, case: Case, sheet: MarksSheet) -> None:
    """Apply the entries that stand for a student's whole work."""
    student = case.student
    overall = sheet.override(student, TOTAL, case.fingerprint)
    if overall.mark is not None:
        outcome.overall, outcome.check = overall, overall.stale
        outcome.status = "graded" if case.files else outcome.status
        outcome.notes = [*case.notes, "Total taken from marks.csv."]
        if overall.stale:
            outcome.notes.append(f"total: the file {_STALE}")
    elif outcome.status == "missing" and (rule := sheet.rule(student, MISSING)).mark is not None:
        outcome.overall = rule
        outcome.notes.append(f"Given {rule.mark:g} as missing, by marks.csv.")
    else:
        outcome.overall = Entry(comment=overall.comment)
        if case.files and sheet.has_own_rule(student, MISSING):
            outcome.notes.append("A file has arrived, so the row for missing work is not used.")
    if case.late:
        outcome.notes.append(f"Handed in {case.late}.")
    if case.late or sheet.has_own_rule(student, LATE):
        outcome.penalty = sheet.rule(student, LATE)
        if outcome.penalty.mark:
            outcome.notes.append(f"Late penalty: {outcome.penalty.mark:g} taken off the total.")
