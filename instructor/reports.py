"""Write grades.csv, a page for each student, and the instructor's page."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import jinja2
import mistune
from markupsafe import Markup

from .assignment import Assignment
from .common import Limits, digest, write
from .results import Result
from .tables import write_table

_MARKDOWN = mistune.create_markdown(escape=True, plugins=["table"])


def write_reports(
    assignment: Assignment, results: list[Result], warnings: list[str], limits: Limits, out: Path
) -> None:
    """Write everything that is made afresh by each run."""
    questions = assignment.questions
    total_max = sum(question.points for question in questions)
    header = ["id", "name", "status", "auto_score", "auto_max", "note"]
    rows = [[*header, *(question.id for question in questions), "total", "total_max"]]
    for r in results:
        marks = [*(answer.mark for answer in r.answers), r.total, total_max]
        scores = map(_number, (r.auto_score, assignment.auto_max))
        note = " ".join(" ".join(r.notes).split())
        rows.append([r.student.id, r.student.name, r.status, *scores, note, *map(_number, marks)])
    write_table(out / "grades.csv", rows)

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(number=_number, page=_page_name, markdown=_markdown)
    pages.globals.update(assignment=assignment, total_max=total_max)

    def render(template: str, path: Path, **values: object) -> None:
        write(path, pages.get_template(template).render(**values).encode(errors="replace"))

    for r in results:
        render("feedback.html", out / "feedback" / _page_name(r.student.id), result=r)
    graded = [r for r in results if r.status == "graded"]
    render(
        "report.html",
        out / "report.html",
        results=results,
        graded=graded,
        counts=Counter(r.status for r in results),
        warnings=warnings,
        limits=limits,
        statistics=[_statistics(graded, index) for index in range(len(questions))],
        mistakes=_commonest_mistakes(graded),
    )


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


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


def _page_name(student_id: str) -> str:
    """Name a page for its student, in a way that every file system accepts."""
    safe = re.sub(r"[^\w@.-]|^\.", "_", student_id)[:60]
    if safe != student_id or re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", safe):
        safe = f"_{safe}-{digest(student_id)[:8]}"
    return f"{safe}.html"


def _markdown(source: str) -> Markup:
    """Format the instructor's own text. A student's is only ever shown as it was typed."""
    text = re.sub(r"(?m)^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*$", "", source)
    return Markup(_MARKDOWN(re.sub(r"(?m)^#+ .*$", "", text)))
