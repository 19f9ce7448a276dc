"""An answer's values at many points, in a form that is equal whenever two answers are the same."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.angles import Angles
from pendulum_kit.practice.compare.equivalence import Judge
from pendulum_kit.practice.compare.numeric import Points
from pendulum_kit.practice.compare.tree import Node, number, substitute, variable


class Samples:
    """The points at which `expected` is real. Every answer here is a ``list`` node of entries."""

    def __init__(self, expected: Node, points: Points, angles: Angles) -> None:
        self.expected, self.angles = expected, angles
        self.points = Points(points.column, points.count)
        self._real = slice(None)
        real = np.isfinite(self.raw(expected)).all(axis=0)
        self._real = slice(None) if real.all() else real
        self._targets = self.raw(expected)
        self.right = self.values(expected)

    def column(self, name: str) -> Any:
        return self.points.column(name)[self._real]

    def raw(self, answer: Node) -> Any:
        """Return a row of values for each entry."""
        return np.array([self.points.values(entry) for entry in answer.args])[:, self._real]

    def values(self, answer: Node) -> Any:
        return self.angles.nearest_values(self.raw(answer), self._targets)

    def matters(self, name: str, answer: Node) -> bool:
        """Tell whether `answer` truly depends on a variable that it holds."""
        moved = substitute(answer, {name: variable(name) * number(Fraction(9, 10))})
        return not agree(self.values(moved), self.values(answer), 1e-7).all()


class EquationSamples(Samples):
    """Values from which whatever may scale an equation has been divided out."""

    def __init__(self, judge: Judge, points: Points) -> None:
        def redrawn(entry: Node) -> Points:
            """Change a variable by which no one would scale: an acceleration, at best."""
            bounds = judge.domain.bounds
            name = max(entry.names, key=lambda n: (n.count("'"), -bounds(n)[0], n), default="")
            return points.with_values({name: np.roll(points.column(name), 1)})

        self._judge, entries = judge, judge.expected.entries
        separate = judge.up_to_factor and not judge.shares_factor
        self._again = list(map(redrawn, entries)) if separate else []
        super().__init__(Node("list", *entries), points, Angles())

    def values(self, answer: Node) -> Any:
        raw = self.raw(answer)
        if self._judge.shares_factor:
            return raw / raw[abs(self._targets).sum(axis=1).argmax()]
        if not self._again:  # only the two sides may change places
            return raw * np.sign(raw[:, :1])
        again = [at.values(entry) for at, entry in zip(self._again, answer.args, strict=True)]
        return np.array(again)[:, self._real] / raw - 1


def samples_for(judge: Judge, answer: Node) -> Samples:
    """Return the samples that treat as the same whatever `judge` does."""
    expected = Node("list", *judge.expected.entries)
    points = judge.domain.ordinary_points(expected, answer)
    if judge.up_to_factor or judge.expected.is_equation:
        return EquationSamples(judge, points)
    return Samples(expected, points, judge.angles)


def agree(one: Any, other: Any, tolerance: float) -> Any:
    """Compare values one by one. A value near a zero crossing is held to its row's usual size."""
    sizes = np.where(np.isfinite(other), abs(other), 0)
    usual = np.median(sizes, axis=-1, keepdims=True)
    allowed = tolerance * np.maximum(sizes, usual) + 1e-12 * usual.max()
    return (abs(one - other) <= allowed) | ~(np.isfinite(one) | np.isfinite(other))


def checksums(tables: Sequence[Any]) -> tuple[Any, Any]:
    """Reduce each table to one number and its size, so that most mismatches cost one comparison."""
    flat = np.array(tables).reshape(len(tables), -1)
    flat = np.where(np.isfinite(flat), flat, 0) * np.linspace(1, 2, flat.shape[1])
    return flat.sum(axis=1), abs(flat).sum(axis=1)
