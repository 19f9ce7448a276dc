"""Where answers are compared: points seeded by each variable's name, so every run agrees."""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp

from .numeric import Points, constant
from .roots import solve
from .tree import Node, name_of, number, variable, walk

COUNT = 160
ORDINARY = 96  # the first points have everyday sizes, and the rest span many decades

Bounds = tuple[float, float]
EVERYWHERE = (-math.inf, math.inf)


def read_ranges(ranges: Mapping[Any, Any] | None) -> dict[str, Bounds]:
    """Key `ranges` by name, and check them."""
    read = {}
    for key, pair in (ranges or {}).items():
        try:
            low, high = map(float, pair)
        except (TypeError, ValueError):
            low = high = math.nan
        if not (name := name_of(key)) or not low <= high:
            raise ValueError(f"ranges must map a symbol or name to (low, high), got {key}: {pair}")
        read[name] = (low, high)
    return read


@lru_cache(maxsize=1024)
def sample(name: str, low: float, high: float) -> Any:
    """Return `COUNT` values between the bounds, which may be infinite."""
    random = np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
    share, sign = random.uniform(0.002, 0.998, COUNT), random.choice([-1.0, 1.0], COUNT)
    place = np.arange(COUNT)
    if math.isfinite(high - low):
        values = low + (high - low) * share
        if low > 0:
            values = np.where(place < ORDINARY // 2, values, low * (high / low) ** share)
        else:
            nearest_zero = min(0.0, high)
            close = nearest_zero + (values - nearest_zero) * 10 ** random.uniform(-5, 0, COUNT)
            values = np.where(place < ORDINARY, values, close)
    else:
        size = np.where(place % 2, 7 * share, 0.3 + 2.5 * share)
        size = np.where(place < ORDINARY, size, 10 ** (share * 5 - 2))
        size = np.where(place < COUNT - 32, size, 10 ** (share * 18 - 9))
        values = low + size if low > -math.inf else high - size if high < math.inf else sign * size
    values.flags.writeable = False
    return values


class Domain:
    """The values that each variable may take, and the points for one comparison."""

    def __init__(self, symbols: Mapping[str, Any], ranges: Mapping[str, Bounds]) -> None:
        self.symbols, self.ranges = symbols, ranges
        self.points = Points(cache(self._column), COUNT, noisy=True)

    def bounds(self, name: str) -> Bounds:
        if name in self.ranges or name not in self.symbols or name.endswith("'"):
            return self.ranges.get(name, EVERYWHERE)
        if self.symbols[name].is_nonnegative:
            return (0.0, math.inf)
        return (-math.inf, 0.0) if self.symbols[name].is_nonpositive else EVERYWHERE

    def is_whole(self, name: str) -> bool:
        return isinstance(symbol := self.symbols.get(name), sp.Symbol) and bool(symbol.is_integer)

    def _column(self, name: str) -> Any:
        low, high = self.bounds(name)
        values = sample(name, low, high)
        if not self.is_whole(name):
            return values
        values = np.clip(np.sign(values) * np.ceil(abs(values) % 30), np.ceil(low), np.floor(high))
        is_odd = self.symbols[name].is_odd
        return values if is_odd is None else 2 * values - is_odd * np.sign(values)

    def contains(self, points: Points, names: Iterable[str]) -> Any:
        """Tell, for each point, whether these variables are strictly within their bounds."""
        inside = np.ones(points.count, dtype=bool)
        for name in names:
            (low, high), values = self.bounds(name), points.column(name)
            inside &= ((low < values) & (values < high)) | (low == high)
        return inside

    def points_for(self, *trees: Node, count: int = COUNT) -> Points:
        """Return `count` points, and more on both sides of wherever a formula changes branch."""
        points = self.points if count == COUNT else self.points.only(np.s_[:count])
        found = (each for node in walk(*trees) for each in (*_switches(node), *_bumps(node)))
        switches = {switch.key: switch for switch in found}
        for switch in [*switches.values()][:24]:
            points = self._across(switch, points)
        return points

    def _across(self, switch: Node, points: Points) -> Points:
        """Add points at which `switch` is a little above zero, and a little below."""
        # The latest points are starts too, so that a branch within a branch is reached.
        start = points.only(np.r_[:24, -24:0])
        gaps = np.resize([1e-1, -1e-1, 1e-3, -1e-3, 1e-5, -1e-5, 1e-7, -1e-7], start.count)
        gaps = np.random.default_rng(points.count).permutation(gaps) * abs(start.values(switch))
        names, start = sorted(switch.names), start.with_values({"gap#": gaps})
        ends = solve([switch - variable("gap#")], names, start, steps=12).points
        ends = ends.with_values({n: ends.column(n).round() for n in names if self.is_whole(n)})
        ends = ends.only(self.contains(ends, names))
        column = cache(lambda name: np.append(points.column(name), ends.column(name)))
        return Points(column, points.count + ends.count, noisy=True)

    def require_every_branch(self, *trees: Node) -> None:
        """Refuse a right answer with a branch that may exist, but that no point reaches."""
        points = self.points_for(*trees)
        for node in walk(*trees):
            tests = [node.args[0] - number(2) ** -1] if node.op == "if" else []
            for switch in (*_switches(node), *(test for test in tests if test.names)):
                values = points.values(switch)
                if not ((values < 0).any() and (values > 0).any()) and self._may_cross(switch):
                    raise ValueError(
                        f"expected has a branch that could not be reached, in {node.source}. "
                        "Give ranges that lie around it, or leave it out"
                    )

    def _may_cross(self, switch: Node) -> bool:
        """Tell, by interval arithmetic, whether a quantity might take both signs."""

        def span(node: Node) -> Any:
            if not node.names:
                return sp.Float(constant(node))
            if node.op == "var":
                return sp.AccumBounds(*self.bounds(node.value))
            if node.op == "positive":
                return int(bool(span(node.args[0]) >= 0))  # raises TypeError if it is undecided
            return getattr(sp, node.op)(*map(span, node.args))

        try:
            return not (span(switch) >= 0 or span(switch) <= 0)
        except (AttributeError, TypeError, ValueError):
            return True


def _switches(node: Node) -> Iterator[Node]:
    """Yield the quantities whose sign picks this node's branch."""
    if node.op in ("positive", "Abs", "sign"):
        yield node.args[0]
    elif node.op in ("Max", "Min"):
        yield from (one - other for one, other in combinations(node.args[:6], 2))


def _bumps(node: Node) -> Iterator[Node]:
    """Yield a quantity that changes sign inside a smooth bump or step, which may be narrow."""
    if node.op in ("cosh", "tanh", "erf"):
        yield node.args[0]
    elif node.op == "exp" and any(n.op == "Pow" and n.args[1].value == 2 for n in walk(node)):
        yield node.args[0] - number(-1)
