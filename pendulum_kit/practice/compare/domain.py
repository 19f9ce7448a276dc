"""Where answers are compared: points seeded by each variable's name, so every run agrees."""

import math
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.numeric import Points, SinglePoint
from pendulum_kit.practice.compare.tree import Node, name_of, walk

COUNT = 160
ORDINARY = 96  # the first points have everyday sizes, and the rest span many decades

Bounds = tuple[float, float]
EVERYWHERE = (-math.inf, math.inf)


def read_ranges(ranges: Mapping[Any, Any] | None) -> dict[str, Bounds]:
    """Key `ranges` by name, and check them."""
    read = {}
    for key, pair in (ranges or {}).items():
        name = name_of(key)
        try:
            low, high = map(float, pair)
        except (TypeError, ValueError):
            low = high = math.nan
        if name is None or not low <= high:
            raise ValueError(
                f"ranges must map a symbol or its name to (low, high), got {key!r}: {pair!r}"
            )
        read[name] = (low, high)
    return read


@lru_cache(maxsize=1024)
def sample(name: str, low: float, high: float, whole: bool = False) -> Any:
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
        if math.isfinite(low) or math.isfinite(high):
            values = low + size if math.isfinite(low) else high - size
        else:
            values = sign * size
    if whole:
        values = np.clip(np.sign(values) * np.ceil(abs(values) % 30), np.ceil(low), np.floor(high))
    values.flags.writeable = False
    return values


class Domain:
    """The points for one comparison. ``x#2`` is a second, independent draw of ``x``."""

    def __init__(self, symbols: Mapping[str, Any], ranges: Mapping[str, Bounds]) -> None:
        self.symbols, self.ranges = symbols, ranges
        self._columns: dict[str, Any] = {}
        self._single_points: dict[tuple[int, frozenset[str]], SinglePoint] = {}
        self.points = Points(self.column, COUNT, noisy=True)

    def bounds(self, name: str) -> Bounds:
        name = name.partition("#")[0]
        if name in self.ranges:
            return self.ranges[name]
        symbol = self.symbols.get(name)
        if symbol is None or name.endswith("'"):
            return EVERYWHERE
        if symbol.is_nonnegative:
            return (0.0, math.inf)
        return (-math.inf, 0.0) if symbol.is_nonpositive else EVERYWHERE

    def is_whole(self, name: str) -> bool:
        symbol = self.symbols.get(name.partition("#")[0])
        return bool(symbol is not None and symbol.is_Symbol and symbol.is_integer)

    def column(self, name: str) -> Any:
        if name not in self._columns:
            values = sample(name, *self.bounds(name), self.is_whole(name))
            if self.is_whole(name) and (symbol := self.symbols.get(name.partition("#")[0])):
                values = 2 * values if symbol.is_even else values
                values = 2 * values - np.sign(values) if symbol.is_odd else values
            self._columns[name] = values
        return self._columns[name]

    def point(self, index: int, redrawn: frozenset[str] = frozenset()) -> SinglePoint:
        """Return the point numbered `index`, with some variables drawn again."""
        if (index, redrawn) not in self._single_points:
            self._single_points[index, redrawn] = SinglePoint(
                lambda name: self.column(name + "#2" if name in redrawn else name)[index]
            )
        return self._single_points[index, redrawn]

    def points_for(self, *trees: Node, crossings: int = 4) -> Points:
        """Return the points, with more just either side of wherever a formula changes branch."""
        switches = [switch for node in walk(*trees) for switch in _switches(node)]
        names = sorted(frozenset().union(*(tree.names for tree in trees)))
        if not switches or not names:
            return self.points
        table = np.array([self.column(name) for name in names])
        whole = np.array([self.is_whole(name) for name in names])

        def at(table: Any, noisy: bool = False) -> Points:
            columns = dict(zip(names, table.reshape(len(names), -1), strict=True))
            return Points(columns.__getitem__, table[0].size, noisy=noisy)

        for switch in switches[:24]:
            values = at(table).values(switch)
            below, above = np.flatnonzero(values < 0), np.flatnonzero(values > 0)
            if not len(below) or not len(above):
                continue
            pairs = np.arange(crossings)
            start, end = table[:, below[pairs % len(below)]], table[:, above[pairs % len(above)]]
            for _ in range(5):
                line = np.linspace(start, end, 33, axis=-1)
                line[whole] = line[whole].round()
                crossed = at(line).values(switch).reshape(len(pairs), -1) > 0
                first = np.maximum(crossed.argmax(axis=1), 1)
                start, end = line[:, pairs, first - 1], line[:, pairs, first]
            # A step back from the boundary itself, where < and <= may fairly differ.
            step = np.where(whole[:, None], 0, end - start)
            for side in (start - step, end + step):
                low, high = np.array([self.bounds(name) for name in names]).T[:, :, None]
                inside = ((low <= side) & (side <= high)).all(axis=0)
                table = np.hstack([table, side[:, inside]])
        return at(table, noisy=True)


def _switches(node: Node) -> Iterator[Node]:
    """Yield the quantities whose sign picks this node's branch."""
    if node.op in ("positive", "Abs", "sign"):
        yield node.args[0]
    elif node.op in ("Max", "Min"):
        yield from (one - other for one, other in combinations(node.args[:6], 2))
