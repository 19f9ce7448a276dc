"""Mark a class: read, identify, rebuild, run, report."""

import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .assignment import Assignment
from .common import ROOT, InputError, Limits, digest, write
from .identity import Case, identify
from .rebuild import Rebuilder
from .reports import write_reports
from .results import Result, result
from .roster import Roster
from .runner import RunFailed, Runner
from .sheets import MarksSheet, ReviewSheet
from .submissions import read_submissions


class Marker:
    """Runs the jobs of one assignment, and keeps each result in `cache` for next time."""

    def __init__(self, assignment: Assignment, limits: Limits, cache: Path | None = None) -> None:
        self.assignment, self.cache = assignment, cache
        self.rebuilder = Rebuilder(assignment)
        self.runner = Runner(limits)
        inputs = [*ROOT.glob("instructor/*.py"), *ROOT.glob("pendulum_kit/**/*.py")]
        inputs += [path for path in assignment.files.rglob("*") if path.is_file()]
        self._conditions = [
            [digest(path.read_bytes()) for path in sorted(inputs)],
            [version(package) for package in ("numpy", "scipy", "sympy")],
            [float(limits.seconds), float(limits.memory_mb)],
        ]

    def run(self, job: dict[str, Any]) -> dict[str, Any]:
        """Return the marks for a job, from the cache if nothing that bears on them has changed."""
        path = self.cache and self.cache / f"{digest([self._conditions, job])[:32]}.json"
        if path:
            with suppress(OSError, ValueError):
                return dict(json.loads(path.read_bytes()))
        run = self.runner.run(job, self.assignment.files)
        # A missing package is something that the instructor may put right before the next run.
        if path and not any(error["type"] == "ModuleNotFoundError" for error in run["errors"]):
            write(path, json.dumps(run).encode())
        return run

    def prove(self, student_id: str) -> None:
        """Require full marks of the instructor's own solutions: without that, no zero is fair."""
        run = self.run(self.rebuilder.model(student_id))
        troubles = [error["text"] for error in run["errors"]] + [
            f"{q.id} earns {run['marks'][q.id]['mark']:g} of {q.points:g}"
            for q in self.assignment.questions
            if not q.written and run["marks"][q.id]["mark"] < q.points - 1e-9
        ]
        if troubles:
            raise RunFailed(
                f"the solutions of {self.assignment.name} fail their own tests for the id "
                f"{student_id!r}, here and within these limits ({'; '.join(troubles)})"
            )

    def mark(self, job: dict[str, Any], student_id: str) -> dict[str, Any]:
        """Run a student's job. If a test or given cell broke, see that it is not our fault."""
        run = self.run(job)
        broke = [fault["broke"] for mark in run["marks"].values() for fault in mark["faults"]]
        if any(broke) or any(error["kind"] == "given" for error in run["errors"]):
            self.prove(student_id)
        return run


def grade(
    assignment: Assignment,
    source: Path,
    roster: Roster,
    out: Path,
    *,
    limits: Limits,
    jobs: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[list[Result], list[str]]:
    """Mark every submission and write the reports. Return the results, and any warnings."""
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"--out {out} is inside the submissions, which are never changed.")
    files = read_submissions(source, file_mb=limits.file_mb, zip_mb=limits.zip_mb)
    _claim_folder(out, assignment.name)
    MarksSheet(out / "marks.csv", assignment, roster)  # so that a slip in it is reported at once
    decisions = ReviewSheet(out / "review.csv", roster).decisions([file.name for file in files])
    marker = Marker(assignment, limits, out / ".cache")
    rebuilder = marker.rebuilder
    cases, doubts = identify(files, roster, assignment.name, rebuilder.mismatch, decisions)
    rebuilt = {}
    for case in cases:
        if file := case.submission:
            if file.name not in decisions and (cause := rebuilder.doubt(file)):
                doubts[file.name] = cause
                case.notes.append(f"{file.name} {cause}.")
            else:
                rebuilt[case.student] = rebuilder.rebuild(file.cells, case.numbers_id)

    def mark(case: Case) -> dict[str, Any] | None:
        try:
            return marker.mark(rebuilt[case.student].job, case.numbers_id)
        except RunFailed as error:
            case.notes.append(f"The notebook could not be marked: {error}.")
            return None

    runs = {}
    with ThreadPoolExecutor(jobs or _cores()) as pool:
        try:
            proof = pool.submit(marker.prove, "model")
            tasks = {pool.submit(mark, c): c.student for c in cases if c.student in rebuilt}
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

    # The sheets are read afresh: the instructor may have been typing in them meanwhile.
    marks = MarksSheet(out / "marks.csv", assignment, roster)
    review = ReviewSheet(out / "review.csv", roster)
    results = [
        result(assignment, c, rebuilt.get(c.student), runs.get(c.student), marks) for c in cases
    ]
    owned = {name for case in cases for name in case.files}
    strays = [f"{name} {cause}." for name, cause in doubts.items() if name not in owned]
    for outcome in results:
        if strays and outcome.status == "missing":
            outcome.notes.append("It may be one of the files in review.csv that match nobody.")
    review.update(doubts)
    marks.save()
    review.save()
    checks = [f"{r.student.id} is graded, but: {' '.join(r.notes)}" for r in results if r.check]
    warnings = strays + marks.unused + checks
    write_reports(assignment, results, warnings, limits, out)
    return results, warnings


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
