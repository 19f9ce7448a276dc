"""Runs in one call, one or many: their values, their progress, and their equations together."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..equations.compiling import Array
from ..equations.forms import stacked
from . import accuracy
from .integrator import solve_in_frames
from .limits import Limits, Trouble
from .mode import Mode
from .record import Layout, Record, Segment
from .run import Run
from .start import Start

Progress = Callable[[int, int], object]

_MOST_RUNS = 10_000
_MOST_BYTES = 2e9
_FEW = 16  # Below this many runs, plain floats are quicker than arrays.


def solve(layout: Layout, starts: Sequence[Start], limits: Limits, sizes: Array) -> list[Record]:
    """Solve smooth runs by odeint, and step by step a single run that odeint cannot finish."""
    quick = _together(layout, starts, limits, sizes) if layout.is_smooth else []
    if quick and (len(quick) > 1 or getattr(quick[0].trouble, "reason", "") in ("", "work-limit")):
        return quick
    stepped = Run(layout, starts[0].parameters, limits).record(starts[0].y, sizes[0])
    # The last steps before a blow-up are far from the truth, so whole frames are better.
    if quick and stepped.trouble and stepped.trouble.reason != "singular":
        quick[0].trouble, end = stepped.trouble, quick[0].times[-1]
        if end > limits.start and abs(stepped.times[-1] - end) < 2 * limits.frame:
            return quick
    return [stepped]


def _together(
    layout: Layout, starts: Sequence[Start], limits: Limits, sizes: Array
) -> list[Record]:
    """Solve a smooth model for each of several starts, with the same steps and times."""
    (model,), count = layout.models.values(), len(starts)
    modes = [Mode(model, model.constants(start.parameters, limits.span)) for start in starts]
    problems = list(map(accuracy.problem, modes, [limits] * count, sizes))
    size, law = model.size, model.compiled(model.right_side, arrays=count >= _FEW)
    spans = [(mode.settings, slice(i * size, (i + 1) * size)) for i, mode in enumerate(modes)]
    columns = list(np.transpose([mode.settings for mode in modes]))

    def one_after_another(t: float, y: list[float]) -> list[float]:
        rates = []
        for settings, span in spans:
            rates += law(settings, t, y[span])
        return rates

    def all_at_once(t: float, y: list[float]) -> list[float]:
        return stacked(law(columns, t, np.reshape(y, (count, size)).T), (count,)).T.ravel().tolist()

    derivative, whole = one_after_another if count < _FEW else all_at_once, problems[0]
    if count > 1:
        rtol, atol, is_position = np.hstack([(p.rtol, p.atol, p.is_position) for p in problems])
        whole = whole._replace(derivative=derivative, rtol=rtol, atol=atol)
        whole = whole._replace(is_position=is_position, band=size - 1)
    with np.errstate(all="ignore"):
        times, states, work, trouble, _ = solve_in_frames(whole, [s.y for s in starts], limits)
    each = list(zip(modes, problems, states.reshape(count, size, -1), strict=True))
    if any(model.constraints.may_coincide(mode.settings, times, y) for mode, _, y in each):
        trouble = Trouble("singular")
    segments = (Segment("", mode, problem, times, y) for mode, problem, y in each)
    return [Record(layout, [segment], limits, (), work, trouble) for segment in segments]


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
