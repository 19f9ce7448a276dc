"""Evaluate a tree: at many points in floats, or at one point to many digits."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from scipy import special

from .guard import Endless
from .tree import Node

# Each step is repeated with four small random errors. How far the results spread shows how much
# rounding can matter at that point, however the formula is arranged.
_NOISE = np.random.default_rng(0).uniform(-1, 1, (997, 5, 1))
_NOISE = np.sign(_NOISE) * (0.5 + abs(_NOISE) / 2) * (np.arange(5) > 0)[:, None]
_STEP_NOISE, _FLOAT_NOISE = 1 + 4e-15 * _NOISE, 1 + 4e-14 * _NOISE

# Each operation is the function of that name in NumPy or in mpmath, unless it is listed here.
_SHARED: dict[str, Any] = {
    "Add": lambda *terms: reduce(operator.add, terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
    "Abs": abs,
}
_FLOATS: dict[str, Any] = _SHARED | {
    "Pow": lambda base, exponent: np.asarray(base) ** exponent,
    "Max": lambda *values: reduce(np.maximum, values),
    "Min": lambda *values: reduce(np.minimum, values),
    "if": lambda test, yes, no: np.where(test > 0.5, yes, no),
    "positive": lambda x: np.heaviside(x, 0.0),
    **{"Mod": np.mod, "ceiling": np.ceil, "re": np.real, "im": np.imag},
    **{"gamma": special.gamma, "erf": special.erf, "elliptic_k": special.ellipk},
    **{op: getattr(np, "arc" + op[1:]) for op in ("asin", "acos", "atan", "atan2")},
    **{op: getattr(np, "arc" + op[1:]) for op in ("asinh", "acosh", "atanh")},
}
_DIGITS: dict[str, Any] = _SHARED | {"Max": max, "Min": min, "positive": lambda x: int(x > 0)}
_IN_MPMATH = {"Pow": "power", "Mod": "fmod", "ceiling": "ceil", "elliptic_k": "ellipk"}


def _float(number: Any) -> float:
    try:
        return float(number)
    except (OverflowError, TypeError) as error:  # It is too large, or it is not real.
        return math.inf if isinstance(error, OverflowError) else math.nan


class Points:
    """Values of trees at many points. What is undefined or not real is NaN."""

    def __init__(self, column: Callable[[str], Any], count: int, noisy: bool = False) -> None:
        self.column, self.count, self._noisy = column, count, noisy
        self._known: dict[Node, Any] = {}

    def with_values(self, new: Mapping[str, Any]) -> "Points":
        """Return the same points, with new values for some variables."""
        old = self.column
        points = Points(lambda name: new[name] if name in new else old(name), self.count, True)
        if self._noisy:
            points._known = {n: row for n, row in self._known.items() if n.names.isdisjoint(new)}
        return points

    def only(self, chosen: Any) -> "Points":
        """Return the points that an array of indices, or of booleans, picks out."""
        column, picked = self.column, np.arange(self.count)[chosen]
        return Points(cache(lambda name: column(name)[picked]), len(picked), True)

    def values(self, node: Node) -> Any:
        value = self._evaluate(node)
        return (value[0] if np.ndim(value) == 2 else value) + np.zeros(self.count)

    def rows(self, nodes: Iterable[Node]) -> Any:
        return np.array([*map(self.values, nodes)])

    def with_errors(self, *nodes: Node) -> tuple[Any, Any]:
        """Return a row of values for each tree, and a generous bound on their rounding errors."""
        rows = np.zeros((len(nodes), 5, self.count))
        for row, node in zip(rows, nodes, strict=True):
            row += self._evaluate(node)
        values = rows[:, 0]
        return values, 10 * abs(rows - values[:, None]).max(axis=1) + 2e-14 * abs(values)

    def _evaluate(self, node: Node) -> Any:
        if node in self._known:
            return self._known[node]
        if node.op == "var":
            return self.column(node.value)
        if node.op in ("num", "table"):  # These are exact, so they get no noise.
            return _float(node.value) if node.op == "num" else node.value
        if node.args:
            first, *rest = map(self._evaluate, node.args)
            if self._noisy and node.op == "Add":  # so that x + y = 0 need not hold exactly
                first = first * _STEP_NOISE[-1 - len(self._known) % len(_STEP_NOISE)]
            value = (_FLOATS.get(node.op) or getattr(np, node.op))(first, *rest)
        else:
            value = _float(node.value)
        if self._noisy:
            noise = _FLOAT_NOISE if node.op == "rough" else _STEP_NOISE
            value = value * noise[len(self._known) % len(noise)]
        self._known[node] = value
        return value


def precise(tree: Node, point: Points, digits: int) -> Any:
    """Return the value at a single point, which may be complex. A huge one raises `Endless`."""
    mp = _context(digits)

    @cache
    def value(node: Node) -> Any:
        if node.op == "num":
            return mp.mpf(node.value.numerator) / node.value.denominator
        if node.op == "const":
            return {sp.I: mp.j, sp.nan: mp.nan}.get(node.value) or mp.mpf(node.value.n(digits + 5))
        if not node.args:
            return mp.mpf(float(point.column(node.value)[0] if node.op == "var" else node.value))
        try:
            if node.op == "if":
                return value(node.args[1 if value(node.args[0]) > 0.5 else 2])
            op, args = node.op, [*map(value, node.args)]
            if any(arg != arg for arg in args):
                return math.nan
            grows = op in ("Pow", "exp", "sinh", "cosh", "tanh", "gamma", "erf")
            is_huge = any(arg and abs(mp.mag(arg)) > 5000 for arg in args)
            if op not in _SHARED and (is_huge or abs(args[-1] if grows else args[-1].imag) > 1e12):
                raise Endless
            return (_DIGITS.get(op) or getattr(mp, _IN_MPMATH.get(op, op)))(*args)
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    return value(tree)


@cache
def _context(digits: int) -> Any:
    context = mpmath.mp.clone()  # leaves the student's own mpmath settings alone
    context.dps = digits
    return context


def constant(node: Node) -> float:
    """Return the value of a tree, or NaN if it holds a variable."""
    return float(Points(lambda name: math.nan, 1).values(node)[0])
