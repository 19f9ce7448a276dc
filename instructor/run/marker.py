"""Mark the jobs of one assignment, and check that a fault is the student's and not ours."""

import json
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..assignment import Assignment
from ..common import ROOT, Limits, digest, write
from ..data import data_of
from ..intake.rebuild import Rebuilder
from .runner import RunFailed, Runner


class Marker:
    """Runs the jobs of one assignment, and keeps each result in `cache` for next time."""

    def __init__(self, assignment: Assignment, limits: Limits, cache: Path | None = None) -> None:
        self.assignment, self.cache = assignment, cache
        self.rebuilder = Rebuilder(assignment)
        self.runner = Runner(limits)
        inputs = [*ROOT.glob("instructor/**/*.py"), *ROOT.glob("pendulum_kit/**/*.py")]
        self.data = data_of(assignment)
        self._conditions = [
            [digest(path.read_bytes()) for path in sorted(inputs)],
            {name: digest(path.read_bytes()) for name, path in self.data.items()},
            [version(package) for package in ("numpy", "scipy", "sympy")],
            [float(limits.seconds), float(limits.memory_mb), limits.confined],
        ]

    def run(self, job: dict[str, Any]) -> dict[str, Any]:
        """Return the marks for a job, from the cache if nothing that bears on them has changed."""
        path = self.cache and self.cache / f"{digest([self._conditions, job])[:32]}.json"
        if path:
            with suppress(OSError, ValueError):
                return dict(json.loads(path.read_bytes()))
        run = self.runner.run(job, self.data)
        # A missing package is something that the instructor may put right before the next run.
        lacking = any(error["type"] == "ModuleNotFoundError" for error in run["errors"])
        if path and run["repeatable"] and not lacking:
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
