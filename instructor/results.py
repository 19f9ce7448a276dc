"""One student's marks: those from the tests, joined with the instructor's own."""

from dataclasses import dataclass, field
from typing import Any

from .assignment import Assignment, Question
from .identity import Case
from .rebuild import Rebuilt
from .roster import Student
from .sheets import MarksSheet


@dataclass
class Answer:
    """How one question went. `mark` is None until somebody has given one."""

    question: Question
    mark: float | None = None
    faults: list[dict[str, Any]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    text: str = ""
    comment: str = ""
    stopped: bool = False  # marks were lost, and a cell had to be stopped


@dataclass
class Result:
    """One row of grades.csv, with all that the pages show."""

    student: Student
    status: str
    files: list[str]
    notes: list[str]
    answers: list[Answer] = field(default_factory=list)
    other_text: str = ""
    check: bool = False  # graded, but the instructor should read the notes before uploading

    @property
    def auto_score(self) -> float | None:
        """The marks for the questions that have tests."""
        return self._sum([answer for answer in self.answers if not answer.question.written])

    @property
    def total(self) -> float | None:
        """All the marks, once there is one for every question."""
        return self._sum(self.answers)

    def _sum(self, answers: list[Answer]) -> float | None:
        marks = [answer.mark for answer in answers if answer.mark is not None]
        return sum(marks) if self.status == "graded" and len(marks) == len(answers) else None


def result(
    assignment: Assignment,
    case: Case,
    rebuilt: Rebuilt | None,
    run: dict[str, Any] | None,
    sheet: MarksSheet,
) -> Result:
    """Join a run, if there was one to trust, with what is in the marks sheet."""
    outcome = Result(case.student, "graded", case.files, list(case.notes))
    outcome.other_text = rebuilt.other_text if rebuilt else ""
    for question in assignment.questions:
        answer = Answer(question)
        outcome.answers.append(answer)
        if rebuilt and question.written:
            answer.text = rebuilt.written[question.id]
        entry = sheet.entry(
            case.student, question.id, answer.text if rebuilt and question.written else None
        )
        if run and not question.written:
            _take_from_run(answer, run, outcome.notes)
        answer.comment = entry.comment
        if entry.mark is not None:
            answer.mark = entry.mark
            if entry.stale:
                outcome.check = True
                outcome.notes.append(
                    f"{question.id}: the answer has changed since you marked it. Check the mark, "
                    "then clear its fingerprint in marks.csv."
                )
            elif not question.written:
                outcome.notes.append(f"{question.id}: mark taken from marks.csv.")
        elif answer.stopped:
            outcome.check = True
        elif run and question.written:
            if answer.text or outcome.other_text:
                outcome.notes.append(f"{question.id}: awaits your mark in marks.csv.")
            else:
                answer.mark = 0
                outcome.notes.append(f"{question.id}: no written answer.")
    if run is None:
        if any(answer.mark is None for answer in outcome.answers):  # unless all marked by hand
            outcome.status = "needs_review" if case.files else "missing"
            for answer in outcome.answers:
                answer.mark = None
        if not case.files:
            outcome.notes.append("No file was found.")
    elif outcome.auto_score == 0 and assignment.auto_max:
        causes = {fault["cause"] for answer in outcome.answers for fault in answer.faults}
        untried = causes == {"unanswered"} and not any(a.errors for a in outcome.answers)
        why = "No question was attempted." if untried else "No test passed."
        outcome.notes.insert(0, why)
        outcome.check |= any(answer.errors for answer in outcome.answers)
    return outcome


def _take_from_run(answer: Answer, run: dict[str, Any], notes: list[str]) -> None:
    name = answer.question.id
    answer.mark, answer.faults = run["marks"][name]["mark"], run["marks"][name]["faults"]
    errors = [error for error in run["errors"] if error["question"] == name]
    stopped = [fault["message"] for fault in answer.faults if fault["cause"] == "stopped"]
    if answer.faults:
        answer.errors = [e["text"] for e in errors if e["kind"] == "student" or e["stopped"]][:5]
        answer.stopped = bool(stopped) or any(error["stopped"] for error in errors)
    if answer.errors:
        unrun = {"message": "Your notebook did not get as far as a value for this."}
        answer.faults = [f | unrun if f["cause"] == "unanswered" else f for f in answer.faults]
    for text in dict.fromkeys(
        [*(e["text"] for e in errors if e["stopped"]), *answer.errors, *stopped]
    ):
        notes.append(f"{name}: {text.rstrip('.')}.")
