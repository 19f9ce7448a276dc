"""Mark a class: read, identify, rebuild, run, report."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from . import versions
from .assignment import Assignment
from .common import InputError, Limits, write
from .intake.identity import Case, identify
from .intake.rebuild import Job
from .intake.review import ReviewSheet
from .intake.roster import Roster, Student
from .intake.sheets import MarksSheet
from .intake.submissions import read_submissions
from .intake.work import Reader
from .report.reports import Pages, write_reports
from .report.results import Result, doubt_absence, result
from .report.upload import canvas_column, write_upload
from .run.confine import require_confinement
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
) -> tuple[list[Result], list[str], list[str]]:
    """Mark every submission and write the reports. `column` is its name in Canvas's gradebook.

    Return the results, all that the instructor must review, and a sentence on each file to upload.
    """
    if limits.confined:
        require_confinement()
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"--out {out} is inside the submissions, which are never changed.")
    gradebook_column = canvas_column(roster, assignment, column)
    files = read_submissions(source, file_mb=limits.file_mb, zip_mb=limits.zip_mb)
    _claim_folder(out, assignment.name)
    MarksSheet(out / "marks.csv", assignment, roster)  # so that a slip in it is reported at once
    marker = Marker(assignment, limits, out / ".cache")
    rebuilder = marker.rebuilder
    files = versions.upgrade_copies(files, rebuilder)

    def read_review() -> ReviewSheet:
        sheet = ReviewSheet(out / "review.csv", roster, files)
        versions.upgrade_review(sheet, files, rebuilder)
        return sheet

    cases, doubts = identify(files, roster, rebuilder, read_review().decisions())
    reader = Reader(rebuilder)
    readings, work = {}, []
    for case in cases:
        if file := case.submission:
            job, placed = rebuilder.rebuild(file.cells, case.numbers_id)
            readings[case.student] = reader.read(placed, file.wording)
            work.append((case, job))
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    runs = _run_all(marker, work, jobs or cores, progress)

    # The sheets are read afresh: the instructor may have been typing in them meanwhile.
    marks, review = MarksSheet(out / "marks.csv", assignment, roster), read_review()
    versions.upgrade_marks(marks, readings, reader)
    results = [
        result(assignment, c, readings.get(c.student), runs.get(c.student), marks) for c in cases
    ]
    owned = {file.name for case in cases for file in case.files}
    strays = [f"{name} {doubt.cause}." for name, doubt in doubts.items() if name not in owned]
    for outcome in results:
        if outcome.status == "missing":
            doubt_absence(outcome, roster, marks, strays=bool(strays))
    review.update(doubts)
    marks.save()
    review.save()
    pages = Pages(assignment)
    upload = write_upload(out, roster, gradebook_column, cases, results, pages)
    warnings = strays + review.notices + marks.unused + upload.warnings
    write_reports(pages, results, out, warnings=warnings, uploads=upload.summary, limits=limits)
    checks = [f"{r.student.id} is {r.status}, but: {' '.join(r.notes)}" for r in results if r.check]
    return results, warnings + checks, upload.summary


def _run_all(
    marker: Marker, work: list[tuple[Case, Job]], at_once: int, progress: Callable[[int, int], None]
) -> dict[Student, dict[str, Any] | None]:
    def mark(case: Case, job: Job) -> dict[str, Any] | None:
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
