"""Mark a class: read, identify, rebuild, run, report."""

import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from .assignment import Assignment
from .common import InputError, Limits, write
from .intake.identity import Case, identify
from .intake.rebuild import Rebuilder
from .intake.review import Decision, Doubt, ReviewSheet
from .intake.roster import Roster, Student
from .intake.sheets import MarksSheet
from .intake.submissions import Submission, read_submissions
from .intake.work import Reader
from .report.pages import Pages
from .report.reports import write_reports
from .report.results import Result, result
from .report.upload import canvas_column, write_upload
from .run.marker import Marker
from .run.runner import RunFailed


def grade(
    assignment: Assignment,
    source: Path,
    roster: Roster,
    out: Path,
    *,
    limits: Limits,
    jobs: int | None = None,
    column: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    announce: Callable[[str], None] = lambda sentence: None,
) -> tuple[list[Result], list[str]]:
    """Mark every submission and write the reports. Return the results, and any warnings.

    `column` names the assignment in Canvas's gradebook. `announce` is told of each file to upload.
    """
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"--out {out} is inside the submissions, which are never changed.")
    gradebook_column = canvas_column(roster, assignment, column)
    files = read_submissions(source, file_mb=limits.file_mb, zip_mb=limits.zip_mb)
    _claim_folder(out, assignment.name)
    MarksSheet(out / "marks.csv", assignment, roster)  # so that a slip in it is reported at once
    marker = Marker(assignment, limits, out / ".cache")
    rebuilder = marker.rebuilder

    def read_review() -> ReviewSheet:
        sheet = ReviewSheet(out / "review.csv", roster, files)
        sheet.tie(lambda decisions: _sort_out(files, roster, rebuilder, decisions)[1])
        return sheet

    cases, doubts = _sort_out(files, roster, rebuilder, read_review().decisions())
    reader = Reader(rebuilder, files)
    readings, work = {}, []
    for case in cases:
        if file := case.submission:
            rebuilt = rebuilder.rebuild(file.cells, case.numbers_id)
            readings[case.student] = reader.read(rebuilt.cells, file.wording)
            work.append((case, rebuilt.job))
    runs = _run_all(marker, work, jobs or _cores(), progress)

    # The sheets are read afresh: the instructor may have been typing in them meanwhile.
    marks, review = MarksSheet(out / "marks.csv", assignment, roster), read_review()
    results = [
        result(assignment, c, readings.get(c.student), runs.get(c.student), marks) for c in cases
    ]
    owned = {file.name for case in cases for file in case.files}
    strays = [f"{name} {doubt.cause}." for name, doubt in doubts.items() if name not in owned]
    for outcome in results:
        if outcome.status == "missing" and (cause := _may_have_sent(outcome, roster, strays)):
            outcome.notes.append(cause)
            # The mark for all missing work is not given to someone who may have handed in.
            outcome.check |= outcome.total is not None and not marks.gives_total(outcome.student)
    review.update(doubts)
    marks.save()
    review.save()
    pages = Pages(assignment)
    upload = write_upload(out, roster, gradebook_column, cases, results, pages)
    warnings = strays + review.notices + marks.unused + upload.warnings
    write_reports(pages, results, out, warnings=warnings, uploads=upload.summary, limits=limits)
    for sentence in upload.summary:
        announce(sentence)
    checks = [f"{r.student.id} is {r.status}, but: {' '.join(r.notes)}" for r in results if r.check]
    return results, warnings + checks


def _sort_out(
    files: list[Submission], roster: Roster, rebuilder: Rebuilder, decisions: Mapping[str, Decision]
) -> tuple[list[Case], dict[str, Doubt]]:
    """Return each student's case, and each file that cannot be marked without a decision."""
    name = rebuilder.assignment.name
    cases, causes = identify(files, roster, name, rebuilder.mismatch, decisions)
    for case in cases:
        file = case.submission
        if file and file.name not in decisions and (cause := rebuilder.doubt(file)):
            causes[file.name] = cause
            case.notes.append(f"{file.name} {cause}.")
            case.submission = None
    doubts = {name: Doubt(cause, []) for name, cause in causes.items()}
    for case in cases:
        for file in case.files:
            if file.name in doubts:
                doubts[file.name].rivals.extend(other for other in case.files if other is not file)
    return cases, doubts


def _run_all(
    marker: Marker,
    work: list[tuple[Case, dict[str, Any]]],
    at_once: int,
    progress: Callable[[int, int], None],
) -> dict[Student, dict[str, Any] | None]:
    def mark(case: Case, job: dict[str, Any]) -> dict[str, Any] | None:
        try:
            return marker.mark(job, case.numbers_id)
        except RunFailed as error:
            case.notes.append(f"The notebook could not be marked: {error}.")
            return None

    runs = {}
    with ThreadPoolExecutor(at_once) as pool:
        try:
            proof = pool.submit(marker.prove, "model")
            tasks = {pool.submit(mark, case, job): case.student for case, job in work}
            progress(0, len(tasks))
            proof.result()
            for task in as_completed(tasks):
                runs[tasks[task]] = task.result()
                progress(len(runs), len(tasks))
        except RunFailed as error:
            raise InputError(f"Nobody was marked, because {error}.") from error
        finally:
            marker.runner.cancelled.set()
            pool.shutdown(cancel_futures=True)
    return runs


def _may_have_sent(outcome: Result, roster: Roster, strays: list[str]) -> str:
    status = roster.export.value(outcome.student, "status") if roster.export else ""
    if status.startswith("Submitted"):
        return "Moodle's worksheet says that they submitted. Is the zip up to date?"
    return "It may be one of the files in review.csv that match nobody." if strays else ""


def _claim_folder(out: Path, name: str) -> None:
    """Keep one assignment's results from replacing another's, or somebody's own files."""
    label = out / ".assignment"
    if out.is_file():
        raise InputError(f"--out {out} is a file; it must be a folder.")
    if label.exists():
        if (other := label.read_text(encoding="utf-8").strip()) != name:
            raise InputError(f"{out} holds the marks for {other}. Give {name} its own --out.")
    elif not (out / "marks.csv").exists():
        for path in (out / "grades.csv", out / "report.html", out / "feedback"):
            if path.exists():
                raise InputError(f"{path} was not written by this command. Choose another --out.")
    write(label, f"{name}\n".encode())


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
