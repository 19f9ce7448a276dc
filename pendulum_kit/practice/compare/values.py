"""Do two trees have the same values, or two lists of equations the same solutions?

Floats at many points find any ordinary difference. Many digits at a few points then find one that
is merely tiny, and settle the points where floats overflowed or left the real numbers.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp

from .domain import COUNT, Domain
from .guard import Endless
from .numeric import Points, precise
from .roots import solve
from .tree import Node, walk


def equal(answer: Node, expected: Node, domain: Domain, tolerance: float = 0.0) -> bool:
    """Compare two trees wherever `expected` is real, to a relative `tolerance`."""
    if answer is expected or (answer.source is not None and answer.source == expected.source):
        return answer.source is not sp.nan
    points = domain.points_for(answer, expected)
    (got, want), errors = points.with_errors(answer, expected)
    real = np.isfinite(want)
    gap, slack = abs(got - want), errors.sum(axis=0) + tolerance * abs(want)
    decided = np.isfinite(gap + slack)
    differs = decided & (gap > slack)
    if differs.sum() > COUNT // 4:
        return False

    rounded = tolerance > 0 or any(node.op == "rough" for node in walk(answer, expected))
    agrees = np.flatnonzero(decided & ~differs)
    unsure = np.flatnonzero(real & ~decided) if real.sum() > 3 else np.arange(16)
    again = [*np.flatnonzero(differs)[:24], *unsure[:24], *([] if rounded else agrees[:1])]
    if not rounded and points is not domain.points:
        again += [index for index in agrees if index >= COUNT][::3][:8]
    verdicts = []
    for index in again if answer.names or expected.names else again[:1]:
        allowed = (tolerance + 1e-12, slack[index] if decided[index] else 0.0) if rounded else None
        verdicts.append(_agree_precisely(answer, expected, points.only([index]), allowed))
        if verdicts[-1] is False:
            return False
    return bool(len(agrees)) or any(verdicts)


def _agree_precisely(answer: Node, expected: Node, point: Points, allowed: Any) -> bool | None:
    """Compare at one point, within a relative and an absolute allowance. None: cannot tell."""
    ratios = [node.value.as_integer_ratio() for node in walk(answer, expected) if node.op == "num"]
    bits = max((part.bit_length() for ratio in ratios for part in ratio), default=0)
    digits, gaps = 60 * min(1 + bits // 100 * 2, 20), []
    for precision in (digits, 2 * digits):
        try:
            want, got = precise(expected, point, precision), precise(answer, point, precision)
        except Endless:
            return None
        if not abs(want) < math.inf:
            return None
        if not abs(got) < math.inf:
            return False
        gaps.append(abs(got - want))
        if allowed and gaps[-1] <= allowed[0] * abs(want) + float(allowed[1]):
            return True
        if not gaps[-1] or (want and gaps[-1] / abs(want) * 10 ** (precision - 8) <= 1):
            return True
    # Rounding shrinks as digits are added. A true difference stays as it was.
    return bool(gaps[1] < gaps[0] / 1e6)


def agree(one: Any, other: Any, tolerance: float) -> Any:
    """Compare values one by one. A value near a zero crossing is held to its row's usual size."""
    sizes = np.where(np.isfinite(other), abs(other), 0)
    usual = np.median(sizes, axis=-1, keepdims=True)
    allowed = tolerance * np.maximum(sizes, usual) + 1e-12 * usual.max()
    return (abs(one - other) <= allowed) | ~(np.isfinite(one) | np.isfinite(other))


def implies(one: Sequence[Node], other: Sequence[Node], domain: Domain) -> bool:
    """Tell whether every root of all the trees in `one` is a root of those in `other`.

    Every symbol may take any value that its assumptions and its range allow, zero included.
    """
    names, start = sorted(Node("list", *one, *other).names), domain.points_for(*one, *other)
    # A different choice of variables is solved for at each point, so as to reach every factor.
    random = np.random.default_rng(0)
    zeroed = random.integers(3 * len(names) + 1, size=start.count)
    for index, name in enumerate(names):
        if domain.bounds(name)[0] < 0 < domain.bounds(name)[1]:
            start = start.with_values({name: np.where(zeroed == index, 0.0, start.column(name))})
    movable = random.random((start.count, len(names))).argsort(axis=1) < len(one)
    movable &= np.array([not domain.is_whole(name) for name in names], dtype=bool)
    solution = solve(one, names, start, steps=30, movable=movable)
    roots = solution.points.only((solution.misses <= 1).all(axis=1))
    for node in walk(*one, *other):
        if node.op in ("exp", "sin", "cos", "tan"):  # Far out, floats make false roots of these.
            roots = roots.only(abs(roots.values(node.args[0])) < 200)
    inside = domain.contains(roots, names)
    # Assumptions may leave an equation with no solution, as in T + m g = 0. They are then dropped.
    roots = roots.only(inside) if inside.any() else roots
    has_value = np.isfinite([roots.values(row) for row in other]).all(axis=0)
    holds = (solve(other, names, roots, steps=1, movable=0).misses < 1000).all(axis=1)
    return bool(has_value.sum() > roots.count / 2 and holds[has_value].all())
