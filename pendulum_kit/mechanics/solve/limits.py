"""How long, how carefully and how hard to solve, and why a run may have to stop."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from pendulum_kit import checks

from ..equations.symbolic import OutsideTable
from ..motion import Motion, SolverError

WORK_LIMIT = 3_000_000  # evaluations of the equations in one run
MOST_SAMPLES = 250_000
MOST_NUMBERS = 4_000_000  # in the samples of one solve
_MOST_BYTES = 2e9
_WORK_ON_TRIAL = 100_000  # Ample for a lesson's model, and reached in about a second.
_stops: ContextVar[list[SolverError] | None] = ContextVar("stops", default=None)


@contextmanager
def trial() -> Iterator[list[SolverError]]:
    """Run a student's model, which may well blow up, for as long as it lasts. List the errors."""
    token = _stops.set(stops := list[SolverError]())
    try:
        yield stops
    finally:
        _stops.reset(token)


class Trouble(Exception):
    """A run cannot go on. `reason` is that of the `SolverError`, and `text` is for the user."""

    def __init__(self, reason: str, text: str = "") -> None:
        self.reason, self.text = reason, text or _TEXTS[reason]


_TEXTS = {
    "work-limit": "it reached the limit of work",
    "blow-up": "the motion blew up. Check the signs of the forces",
    "stalled": "the solver gave up, as its steps had become too small. Look for a division by "
    "almost zero, a wrong sign, or a jump in a Python function, which sp.sign or a Piecewise "
    "must replace. Friction along v / speed has no direction at rest: stop at when=speed < 1e-6",
    "singular": "the constraints coincide in this pose, as those of a parallelogram do when it "
    "lies flat, so the equations do not fix the forces or say which way the motion goes on",
}


class Limits(NamedTuple):
    end: float
    tolerance: float = 1e-10
    work: float = WORK_LIMIT
    start: float = 0.0  # A fit keeps its recording's clock.
    times: Any = None  # the only times that are wanted, if not the whole motion
    huge: float = 1e30  # Rates beyond this have blown up.
    caution: float = 1.0  # the longest step, as a share of the usual one

    @classmethod
    def checked(cls, duration: float, tolerance: float, work_limit: float) -> "Limits":
        end = checks.positive("duration", duration, "time in seconds")
        tolerance = checks.between(1e-14, 0.1, "tolerance", tolerance)
        work = checks.at_least(1, "work_limit", work_limit)
        return cls(end, tolerance, work if _stops.get() is None else min(work, _WORK_ON_TRIAL))

    @property
    def span(self) -> float:
        return self.end - self.start

    @property
    def frames(self) -> int:
        """Into how many equal frames the run is cut: 60 a second, but fewer after two minutes."""
        return max(math.ceil(min(60 * self.span, max(7200 * 120 / self.span, 600)) - 1e-9), 60)

    @property
    def frame(self) -> float:
        """The widest gap between two samples, which is also the solver's longest step."""
        return self.span / self.frames

    def report(self, trouble: Trouble | None, end: float, partial: Any, advice: str = "") -> None:
        """Raise the error, if any, for a run that got as far as `end`. On trial, only list it."""
        if not trouble:
            return
        text = trouble.text
        if trouble.reason == "work-limit":
            text += advice or (
                f", {self.work:,.0f} evaluations of the equations. Shorten the duration, "
                "choose values that give a slower motion, or raise work_limit"
            )
        message = f"The run stopped at t = {end:.4g} s of {self.end:g} s: {text}."
        error = SolverError(message, partial if end > self.start else None, trouble.reason)
        if (stops := _stops.get()) is None or not isinstance(error.partial, Motion):
            raise error
        stops.append(error)


def as_trouble(error: Exception) -> Trouble:
    """Return a trouble as it is, or put the error from evaluating a formula into plain words."""
    if isinstance(error, Trouble):
        return error
    why = f"a function fails with {error!r}"
    if isinstance(error, OutsideTable):
        why = str(error)
    elif isinstance(error, ZeroDivisionError):
        why = "they divide by zero. Multiply each equation through by its denominator"
    elif isinstance(error, OverflowError):
        why = "a number is too large. Check the signs of the forces"
    elif "NoneType" in str(error):
        why = "no case of a Piecewise applies, or a Python function returns nothing"
    elif "math domain" in str(error) or str(error).startswith("expected a"):
        why = "they take the root or logarithm of a negative number, or asin or acos beyond 1. "
        why += "If a quantity h runs out there, write sp.Max(h, 0), or stop the run with an event"
    return Trouble("no-value", f"the equations have no real value there, as {why}")


def require_room(runs: int, samples: float, size: int) -> None:
    """Refuse runs with so many samples each that they would not fit in memory."""
    if (needed := 8 * runs * samples * (size + 2)) > _MOST_BYTES:
        raise ValueError(
            f"These {runs:,} runs would take {needed / 1e9:.1f} GB of memory, and the limit is "
            f"{_MOST_BYTES / 1e9:g} GB. Make fewer runs in one call, or shorten the duration."
        )
