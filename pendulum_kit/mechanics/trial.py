"""Run a student's own model, which may well blow up, for as long as it lasts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from pendulum_kit.mechanics.motion import SolverError

_WORK_LIMIT = 100_000  # Ample for a lesson's model, and reached in about a second.
_stops: ContextVar[list[SolverError] | None] = ContextVar("stops", default=None)
Simulate = TypeVar("Simulate", bound=Callable[..., Any])


@contextmanager
def trial() -> Iterator[list[SolverError]]:
    """Make a run that cannot be finished return its `partial`, and list the error."""
    stops: list[SolverError] = []
    token = _stops.set(stops)
    try:
        yield stops
    finally:
        _stops.reset(token)


def may_be_on_trial(simulate: Simulate) -> Simulate:
    """Let a `simulate` method take part in a `trial`."""

    @wraps(simulate)
    def run(*arguments: Any, **values: Any) -> Any:
        if (stops := _stops.get()) is None:
            return simulate(*arguments, **values)
        try:
            return simulate(*arguments, **{"work_limit": _WORK_LIMIT, **values})
        except SolverError as error:
            if error.partial is None:
                raise
            stops.append(error)
            return error.partial

    return cast(Simulate, run)
