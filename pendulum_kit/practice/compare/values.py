"""Are two trees the same function?

Floats at many points find any ordinary difference. Many digits at a few points then find one that
is merely tiny, and settle the points where floats overflowed or left the real numbers.
"""

import math
from typing import Any

import numpy as np
import sympy as sp

from .domain import COUNT, Domain
from .numeric import Points, PrecisePoint, TooLarge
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

    nodes = walk(answer, expected)
    rounded = tolerance > 0 or any(node.op == "rough" for node in nodes)
    agrees = np.flatnonzero(decided & ~differs)
    unsure = np.flatnonzero(real & ~decided) if real.sum() > 3 else np.arange(16)
    again = [*np.flatnonzero(differs)[:24], *unsure[:24], *([] if rounded else agrees[:1])]
    if not rounded and points is not domain.points:
        again += [index for index in agrees if index >= COUNT][::3][:8]
    if not answer.names and not expected.names:
        again = again[:1]
    digits = _digits_needed(nodes)
    verdicts = []
    for index in again:
        allowed = (tolerance + 1e-12, slack[index] if decided[index] else 0.0) if rounded else None
        verdicts.append(_agree_precisely(answer, expected, points, index, digits, allowed))
        if verdicts[-1] is False:
            return False
    return bool(len(agrees)) or any(verdicts)


def _digits_needed(nodes: list[Node]) -> int:
    bits = [
        max(abs(node.value.numerator), node.value.denominator).bit_length()
        for node in nodes
        if node.op == "num"
    ]
    return 60 * min(1 + max(bits, default=0) // 100 * 2, 20)


def _agree_precisely(
    answer: Node,
    expected: Node,
    points: Points,
    index: int,
    digits: int,
    allowed: tuple[float, float] | None,
) -> bool | None:
    """Compare at one point, within a relative and an absolute allowance. None: cannot tell."""
    gaps = []
    for precision in (digits, 2 * digits):
        point = PrecisePoint(lambda name: points.column(name)[index], precision)
        try:
            want, got = point.value(expected), point.value(answer)
        except TooLarge:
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
