"""Many runs in one call: their values, their progress, and their equations side by side."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ..equations.model import Model
from .integrator import Derivative
from .smooth import Smooth

Progress = Callable[[int, int], object]

MOST_RUNS = 10_000
LARGEST_GROUP = 100  # runs in one solve
_FEW = 16  # Below this many, plain floats are quicker than arrays.


def side_by_side(model: Model, settings: list[list[float]]) -> Smooth:
    """Return the equations of one copy of a smooth model for each list of parameters."""
    count, size = len(settings), model.size
    spans = [(own, slice(i * size, (i + 1) * size)) for i, own in enumerate(settings)]
    columns = list(np.transpose(settings))

    def in_turn(t: float, y: list[float]) -> list[float]:
        return [rate for own, span in spans for rate in model.derivative(own, t, y[span])]

    def at_once(t: float, y: list[float]) -> list[float]:
        rates, states = np.empty((count, size)), np.reshape(y, (count, size)).T
        for row, rate in enumerate(model.derivative_of_many(columns, t, states)):
            rates[:, row] = rate
        return rates.ravel().tolist()

    derivative: Derivative = in_turn if count < _FEW else at_once
    if count < _FEW and all(own == settings[0] for own in settings):
        derivative = partial(model.derivative_of_copies(count), settings[0])
    return Smooth(derivative, np.tile(model.rows, count), model.longest_step, size - 1)


def one_by_one(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return each run's values, given some that are lists and some that are shared."""
    lists = {name: value for name, value in values.items() if np.ndim(value)}
    lengths = {name: len(value) for name, value in lists.items()}
    if len(set(lengths.values())) != 1:
        got = ", ".join(f"{count} for {name}" for name, count in lengths.items()) or "no list"
        raise ValueError(f"Give a list for one value, or lists of the same length; got {got}.")
    if (count := max(lengths.values())) > MOST_RUNS:
        raise ValueError(f"One call makes at most {MOST_RUNS:,} runs, got {count:,}.")
    return [
        {**values, **dict(zip(lists, row, strict=True))}
        for row in zip(*lists.values(), strict=True)
    ]


class PrintedProgress:
    """Keeps one line up to date, from the moment that a call has lasted a second."""

    def __init__(self) -> None:
        self._due, self._shown = time.monotonic() + 1, False

    def __call__(self, done: int, total: int) -> None:
        if self._shown if done == total else time.monotonic() > self._due:
            self._due, self._shown = time.monotonic() + 0.2, True
            print(f"\r{done} of {total} runs done", end="\n" * (done == total), flush=True)
