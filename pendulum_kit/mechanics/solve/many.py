"""Many runs in one call: their values, their progress, and their equations side by side."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..equations.compiling import Array
from . import accuracy
from .integrator import MOST_NUMBERS, Solution, solve_in_frames
from .limits import Limits, Trouble
from .mode import Mode
from .record import Layout, Record, Segment
from .run import may_be_singular

Progress = Callable[[int, int], object]

_MOST_RUNS = 10_000
_MOST_BYTES = 2e9
_FEW = 16  # Below this many runs, plain floats are quicker than arrays.


def group_size(size: int, limits: Limits) -> int:
    """Return how many smooth runs with a state of this size are solved together."""
    return min(max(MOST_NUMBERS // (8 * size * limits.frames), 1), 100)


def together(
    layout: Layout,
    starts: Sequence[tuple[Mapping[str, float], list[float]]],
    limits: Limits,
    sizes: Array,
) -> list[Record]:
    """Solve a smooth model for each set of parameters and start, with the same steps and times."""
    (model,), count = layout.models.values(), len(starts)
    modes = [Mode(model, model.constants(values, limits.span), {}) for values, _ in starts]
    huge = max(accuracy.huge_rate(model, values, limits, start) for values, start in starts)
    problems = [
        accuracy.problem(model, limits, own, huge)._replace(derivative=mode.derivative)
        for own, mode in zip(sizes, modes, strict=True)
    ]
    size, law = model.size, model.derivative
    spans = [(mode.settings, slice(i * size, (i + 1) * size)) for i, mode in enumerate(modes)]
    columns = list(np.transpose([mode.settings for mode in modes]))

    def derivative(t: float, y: list[float]) -> list[float]:
        if count < _FEW:
            return [rate for settings, span in spans for rate in law(settings, t, y[span])]
        rates, states = np.empty((count, size)), np.reshape(y, (count, size)).T
        for row, rate in enumerate(
            model.compiled(model.right_side, frozenset(), False, True)(columns, t, states)
        ):
            rates[:, row] = rate
        return rates.ravel().tolist()

    atol = np.concatenate([problem.atol for problem in problems])
    stacked = problems[0]._replace(derivative=derivative, atol=atol, band=size - 1)
    with np.errstate(all="ignore"):
        times, states, work, trouble = solve_in_frames(
            stacked, np.ravel([y for _, y in starts]), limits
        )
    each = list(zip(modes, problems, states.reshape(count, size, -1), strict=True))
    if model.is_constrained and any(
        may_be_singular(m, Solution(times, y, 0, None)) for m, _, y in each
    ):
        trouble = Trouble("stalled")
    return [
        Record(layout, [Segment("", m, p, times, y)], limits, (), work, trouble) for m, p, y in each
    ]


def one_by_one(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return each run's values, given some that are lists and some that are shared."""
    lists = {name: value for name, value in values.items() if np.ndim(value)}
    lengths = {name: len(value) for name, value in lists.items()}
    if len(set(lengths.values())) != 1:
        got = ", ".join(f"{count} for {name}" for name, count in lengths.items()) or "no list"
        raise ValueError(f"Give a list for one value, or lists of the same length; got {got}.")
    if (count := max(lengths.values())) > _MOST_RUNS:
        raise ValueError(f"One call makes at most {_MOST_RUNS:,} runs, got {count:,}.")
    rows = zip(*lists.values(), strict=True)
    return [{**values, **dict(zip(lists, row, strict=True))} for row in rows]


def require_room(runs: int, samples: float, size: int) -> None:
    """Refuse runs with so many samples each that they would not fit in memory."""
    if (needed := 8 * runs * samples * (size + 2)) > _MOST_BYTES:
        raise ValueError(
            f"These {runs:,} runs would take {needed / 1e9:.1f} GB of memory, and the limit is "
            f"{_MOST_BYTES / 1e9:g} GB. Make fewer runs in one call, or shorten the duration."
        )


class PrintedProgress:
    """Keeps one line up to date, from the moment that a call has lasted a second."""

    def __init__(self) -> None:
        self._due, self._shown = time.monotonic() + 1, False

    def __call__(self, done: int, total: int) -> None:
        if self._shown if done == total else time.monotonic() > self._due:
            self._due, self._shown = time.monotonic() + 0.2, True
            print(f"\r{done} of {total} runs done", end="\n" * (done == total), flush=True)
