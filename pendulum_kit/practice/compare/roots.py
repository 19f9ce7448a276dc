"""Differentiate trees, and solve them at many points at once by Newton's method.

There may be more equations than unknowns, or fewer. Each step is then one of least squares.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from .numeric import Points
from .tree import ONE, ZERO, Node, Translator, replace

_times = partial(np.einsum, "pij,pj->pi")  # a matrix times a vector, at each point
_finite = partial(np.nan_to_num, posinf=0.0, neginf=0.0)


@lru_cache(maxsize=4096)
def slope(node: Node, name: str) -> Node:
    """Return the partial derivative. A jump counts as flat."""
    if name not in node.names or node.op in ("positive", "sign", "floor", "ceiling"):
        return ZERO
    if node.op == "var":
        return ONE
    if node.op == "if":
        return Node("if", node.args[0], *(slope(branch, name) for branch in node.args[1:]))
    if node.op == "Pow" and node.args[1].op == "num":
        base, power = node.args
        return Node("Mul", power, base ** (power.value - 1), slope(base, name))
    places = {f"a{index}": arg for index, arg in enumerate(node.args)}
    terms = []
    for index, arg in enumerate(node.args):
        if name in arg.names:
            outer = replace(_outer_slope(node.op, len(places), index), places)
            terms.append(slope(arg, name) if node.op == "Add" else outer * slope(arg, name))
    return Node("Add", *terms) if len(terms) > 1 else terms[0]


@cache
def _outer_slope(op: str, count: int, index: int) -> Node:
    args, translate = sp.symbols(f"a:{count}", real=True), Translator()
    tree = translate(getattr(sp, op)(*args).diff(args[index]))
    return ONE if translate.opaque else tree  # A rough slope only slows Newton's method.


class Solution(NamedTuple):
    """Where Newton's method ended."""

    points: Points
    misses: Any  # each equation's residual at each point, as a multiple of its rounding error
    holds: Any  # whether all the equations are met, at each point
    free: frozenset[str]  # the unknowns that the equations do not determine


def solve(
    rows: Sequence[Node], unknowns: Sequence[str], start: Points, steps: int = 60, movable: Any = 1
) -> Solution:
    """Make each row zero. `movable` says, for each point, which unknowns may change."""
    count, points = start.count, start
    values = np.reshape([start.column(name) for name in unknowns], (len(unknowns), count)).T
    occurs = np.array([name in row.names for row in rows for name in unknowns], dtype=bool)
    trees, before = [slope(r, name) for r in rows for name in unknowns if name in r.names], None
    for _ in range(steps):
        points = points.with_values(dict(zip(unknowns, values.T, strict=True)))
        residuals, errors = map(np.transpose, points.with_errors(*rows))
        found, noise = points.with_errors(*trees)
        slopes = np.zeros((count, len(rows), len(unknowns)))
        slopes.reshape(count, len(occurs))[:, occurs] = np.where(abs(found) > noise, found, 0).T
        errors = 1e3 * _finite(errors) + 1e-11 * _times(abs(slopes), abs(values))
        slopes *= np.atleast_2d(movable)[:, None]
        if before is None or not np.array_equal(slopes, before):
            (inverse, is_free), before = _inverse(slopes), slopes
        # Rounding in one equation reaches the others, through the unknowns that they share.
        allowed = errors + _times(abs(slopes), _times(abs(inverse), errors))
        step = _times(inverse, _finite(residuals))
        if not (abs(_times(slopes, step)) > allowed).any():
            break
        values = np.where(abs(values - step) > 1e-12 * abs(step), values - step, 0.0)
    shares = zip(unknowns, is_free.sum(axis=0), strict=True)
    free = frozenset(name for name, share in shares if share > count / 4)
    misses = abs(residuals) / (allowed + 1e-300)
    return Solution(points, misses, (misses <= 100).all(axis=1), free)


def _inverse(slopes: Any) -> tuple[Any, Any]:
    """Return pseudo-inverses that do not depend on units, and the unknowns that they leave free."""
    rows = abs(slopes).max(axis=2, keepdims=True, initial=1e-150)
    columns = abs(slopes / rows).max(axis=1, keepdims=True, initial=1e-150)
    if slopes.shape[1] == 1:  # One equation is best solved straight down its gradient.
        columns = np.where(columns > 1e-150, 1, columns)
    scaled = slopes / rows / columns
    inverse = np.linalg.pinv(scaled, rcond=1e-10)
    is_free = np.einsum("pji,pij->pj", inverse, scaled) < 1 - 1e-6
    inverse *= (columns > 1e-150).swapaxes(1, 2) * (rows > 1e-150).swapaxes(1, 2)
    return inverse / columns.swapaxes(1, 2) / rows.swapaxes(1, 2), is_free
