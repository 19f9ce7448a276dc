"""Write grades.csv, a page for each student, and the instructor's page."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import jinja2
import nbformat

from ..assignment import Assignment
from ..common import digest, write
from ..intake.tables import write_table
from . import typeset
from .results import Result


class Pages:
    """The pages of one assignment. Every value is escaped unless a filter of ours made it."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters.update(number=number, page=page_name, markdown=typeset.markdown)
        self._templates.globals.update(assignment=assignment, show=typeset.typeset)

    def render(self, template: str, **values: object) -> bytes:
        """Return a page."""
        return self._templates.get_template(template).render(**values).encode(errors="replace")

    def feedback(self, result: Result) -> bytes:
        """Return a student's feedback as a web page."""
        return self.render("feedback.html", result=result)

    def notebook(self, result: Result) -> bytes:
        """Return the same as a notebook of one cell."""
        body = self.render("marks.html", result=result, show=typeset.for_jupyter).decode()
        # On one line it is a single block of HTML, within which nothing is read as Markdown.
        cell = nbformat.v4.new_markdown_cell(
            f"<div>{' '.join(body.splitlines())}</div>", id="marks"
        )
        kernel = self.assignment.notebook.metadata.kernelspec
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
        return str(nbformat.writes(notebook)).encode()


def number(value: float | None) -> str:
    """Write a mark, or nothing where there is none yet."""
    return "" if value is None else f"{round(value, 2):g}"


def page_name(student_id: str) -> str:
    """Name a page for its student, in a way that every file system accepts."""
    safe = re.sub(r"[^\w@.-]|^\.", "_", student_id)[:60]
    if safe != student_id or re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", safe):
        safe = f"_{safe}-{digest(student_id)[:8]}"
    return f"{safe}.html"


def write_reports(pages: Pages, results: list[Result], out: Path, **shown: object) -> None:
    """Write all that each run makes afresh, except the uploads. `shown` goes into the report."""
    assignment = pages.assignment
    questions = assignment.questions
    header = ["id", "name", "status", "auto_score", "auto_max", "note"]
    rows = [[*header, *(question.id for question in questions), "total", "total_max"]]
    for r in results:
        marks = [*(answer.mark for answer in r.answers), r.total, assignment.total_max]
        scores = map(number, (r.auto_score, assignment.auto_max))
        note = " ".join(" ".join(r.notes).split())
        rows.append([r.student.id, r.student.name, r.status, *scores, note, *map(number, marks)])
    write_table(out / "grades.csv", rows)

    for r in results:
        write(out / "feedback" / page_name(r.student.id), pages.feedback(r))
    graded = [r for r in results if r.status == "graded"]
    report = pages.render(
        "report.html",
        results=results,
        counts=Counter(r.status for r in results),
        statistics=[_statistics(graded, index) for index in range(len(questions))],
        mistakes=_commonest_mistakes(graded),
        identical=[_identical(results, index) for index in range(len(questions))],
        answer_names=_answer_names(assignment),
        **shown,
    )
    write(out / "report.html", report)


def _answer_names(assignment: Assignment) -> list[list[str]]:
    """Return the names that each question asks for, in the order of the page."""
    names: list[list[str]] = []
    start = 0
    for question in assignment.questions:
        slots = [slot for slot in assignment.slots[start : question.slot] if slot.role == "answer"]
        names.append([name for slot in slots for name in sorted(slot.asked, key=slot.source.find)])
        start = question.slot
    return names


def _identical(results: list[Result], index: int) -> list[list[str]]:
    """Group the students who wrote the same words, whatever their numbers and punctuation."""
    groups = defaultdict(list)
    for r in results:
        answer = r.answers[index]
        text = f"{answer.work.text} {answer.work.code}".casefold()
        if answer.question.written and (words := re.findall(r"[^\W\d_]+", text)):
            groups[" ".join(words)].append(r.student.id)
    return [ids for ids in groups.values() if len(ids) > 1]


def _statistics(graded: list[Result], index: int) -> dict[str, Any]:
    answers = [r.answers[index] for r in graded]
    marks = [(a.mark, a.question.points) for a in answers if a.mark is not None]
    full = sum(mark >= points - 1e-9 for mark, points in marks)
    none = sum(mark == 0 < points for mark, points in marks)
    return {
        "mean": fmean(mark for mark, _ in marks) if marks else None,
        "full": full,
        "part": len(marks) - full - none,
        "none": none,
        "unmarked": len(answers) - len(marks),
    }


def _commonest_mistakes(graded: list[Result]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for r in graded:
        for answer in r.answers:
            for fault in answer.faults:
                if fault["cause"] not in ("unanswered", "followed through"):
                    key = (answer.question.title, fault["label"], fault["cause"])
                    groups[key].append((r.student.id, fault["message"]))
    return [
        {"question": title, "label": label, "message": who[0][1], "ids": [id_ for id_, _ in who]}
        for (title, label, _), who in sorted(groups.items(), key=lambda item: -len(item[1]))[:15]
    ]
