"""Do two trees, each set equal to zero, have the same solutions?"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.domain import COUNT, EVERYWHERE, ORDINARY, Domain
from pendulum_kit.practice.compare.numeric import Points
from pendulum_kit.practice.compare.tree import Node, number, substitute, variable, walk
from pendulum_kit.practice.compare.values import equal


class Equation:
    """The equation ``residual = 0``, to be recognised however it is scaled or rearranged.

    Two equations are the same if their ratio is free of an unknown that they can be solved for,
    and neither has a root that the other lacks. A parameter is taken not to be zero.

    A plain symbol with no range or sign is a parameter, whatever its name, unless it is the one
    being solved for. Nothing else tells a mass from an acceleration in ``F - M*a``. But some
    equations do show that their plain symbols are unknowns: see `_plain_unknowns`.
    """

    def __init__(
        self, residual: Node, domain: Domain, unknowns: frozenset[str] | None = None
    ) -> None:
        self.residual, self.domain = residual, domain
        angles = (node.names for node in walk(residual) if node.op in ("sin", "cos", "tan"))
        self._may_be_zero = self._plain_unknowns().union(*angles)
        self._real = np.flatnonzero(np.isfinite(self._at().values(residual)[:ORDINARY]))[:2]
        self.decisive = solvable = self._decisive(self._column)
        if not solvable:  # as in ``a + g``, where some plain symbol has to be negative
            self.decisive = self._decisive(domain.column)
            solvable = list(self._not_mere_scales()) or self.decisive
        singles = [frozenset([name]) for name in solvable]
        self._groups = [unknowns] if unknowns else [residual.names, *singles]

    def matches(self, other: Node) -> bool:
        """Tell whether ``other = 0`` is this equation."""
        group = self._free_of(other)
        if group is None:
            return False
        zero = [equal(tree, number(0), self.domain) for tree in (self.residual, other)]
        return all(zero) if any(zero) else self._same_roots(other, group)

    def crosses_zero_with(self, other: Node) -> bool:
        """Recognise a rearrangement that is no multiple, such as a root taken of both sides."""
        own, domain = self.residual, self.domain
        if not self.decisive or any(self._may_be_free_of(other, group) for group in self._groups):
            return False

        def signs_agree(points: Points) -> bool:
            (mine, error), (theirs, more) = points.with_errors(own), points.with_errors(other)
            telling = (abs(mine) > error) & ~(abs(theirs) <= more)
            product = np.sign(mine[telling]) * np.sign(theirs[telling])
            return bool(telling.sum() > 8 and abs(product.sum()) == len(product))

        return (
            signs_agree(domain.points)
            and signs_agree(domain.points_for(Node("sign", own), other, crossings=48))
            and self._same_roots(other, frozenset())
        )

    def is_multiple(self, other: Node) -> bool:
        """Tell whether `other` is this residual times something, which may vanish."""
        return self._free_of(other) is not None

    def _free_of(self, other: Node) -> frozenset[str] | None:
        """Find unknowns on which the ratio of the two residuals does not depend."""
        own, domain = self.residual, self.domain
        for group in self._groups:
            if self._may_be_free_of(other, group):
                again = {name: variable(name + "#2") for name in group}
                if equal(other * substitute(own, again), substitute(other, again) * own, domain):
                    return group
        return None

    def _may_be_free_of(self, other: Node, group: frozenset[str]) -> bool:
        for index in self._real:
            here, there = self.domain.point(index), self.domain.point(index, group)
            one, two = here(other) * there(self.residual), there(other) * here(self.residual)
            if abs(one - two) > 1e-6 * max(abs(one), abs(two)) > 1e-18:
                return False
        return True

    def _plain_unknowns(self) -> frozenset[str]:
        """Return the plain symbols, if nothing else can be the unknown and they are not parameters.

        A mere sum such as ``y - x`` has no parameters. And an author who gave a sign or a range to
        half of the symbols or more is taken to have given one to every parameter.
        """
        names = self.residual.names
        plain = frozenset(filter(self._is_plain, names))
        if not all(map(self._is_symbol, names)):  # a function of time is the unknown
            return frozenset()
        return plain if _is_linear(self.residual) or 2 * len(plain) <= len(names) else frozenset()

    def _is_symbol(self, name: str) -> bool:
        return getattr(self.domain.symbols.get(name), "is_Symbol", False)

    def _is_plain(self, name: str) -> bool:
        return self._is_symbol(name) and self.domain.bounds(name) == EVERYWHERE

    def _is_parameter(self, name: str) -> bool:
        """Tell an undeclared mass or length, which may be taken as positive, from an unknown."""
        return self._is_plain(name) and name not in self._may_be_zero

    def _column(self, name: str) -> Any:
        values = self.domain.column(name)
        return abs(values) if self._is_parameter(name.partition("#")[0]) else values

    def _at(self, redrawn: str = "", column: Callable[[str], Any] | None = None) -> Points:
        column = column or self._column
        return Points(lambda name: column(name + "#2" * (name == redrawn)), COUNT)

    def _decisive(self, column: Callable[[str], Any]) -> list[str]:
        """List the variables that can, on their own, carry the residual through zero."""
        before = self._at(column=column).values(self.residual)
        return [
            name
            for name in sorted(self.residual.names)
            if (before * self._at(name, column).values(self.residual) < 0).sum() > 1
        ]

    def _not_mere_scales(self) -> Iterator[str]:
        """Yield the variables that do more than scale the residual."""
        for name in sorted(self.residual.names):
            change = (self._at(name).values(self.residual) / self._at().values(self.residual))[:8]
            own, again = self._column(name), self._column(name + "#2")
            power = np.log(abs(change)) / np.log(abs(again / own))[:8]
            if np.ptp(power) > 1e-6:
                yield name

    def _same_roots(self, other: Node, unknowns: frozenset[str]) -> bool:
        """Follow each variable in turn, looking for a factor that vanishes on one side only."""
        own = self.residual
        mine, theirs = (self._at().values(tree)[:ORDINARY] for tree in (own, other))
        if ((mine == 0) != (theirs == 0))[np.isfinite(mine)].sum() > 2:
            return False
        for name in sorted((own.names | other.names) - unknowns):
            if self.domain.is_whole(name):
                continue
            grid = self._grid(name)
            for index in self._real:
                sizes = self._along(name, grid, index, other)
                for side in (0, 1):
                    ratio = sizes[side] / sizes[1 - side]
                    left, middle, right = ratio[:-2], ratio[1:-1], ratio[2:]
                    low, high = np.minimum(left, right), np.maximum(left, right)
                    dips = np.flatnonzero((middle <= low) & (middle < 0.9 * high) & (low > 0))
                    dips = dips[np.argsort(abs(grid[dips]), kind="stable")[:8]]
                    ends = np.array([grid[dips], grid[dips + 2]])
                    if len(dips) and self._vanishes(name, ends, index, other, side):
                        return False
        return True

    def _grid(self, name: str) -> Any:
        low, high = (0.0, math.inf) if self._is_parameter(name) else self.domain.bounds(name)
        if math.isfinite(high - low):
            return np.linspace(low, high, 202)[1:-1]
        outward = np.concatenate([np.linspace(0.013, 10, 100), np.geomspace(11, 1e4, 30)])
        if (low, high) == EVERYWHERE:
            return np.concatenate([-1.01 * outward[::-1], outward])
        return low + outward if math.isfinite(low) else high - outward[::-1]

    def _along(self, name: str, line: Any, index: int, other: Node) -> Any:
        """Return the sizes of both residuals as one variable follows `line`."""
        points = Points(
            lambda key: line.ravel() if key == name else self._column(key)[index], line.size
        )
        sizes = [points.values(self.residual), points.values(other)]
        return np.abs(sizes).reshape(2, *line.shape)

    def _vanishes(self, name: str, ends: Any, index: int, other: Node, side: int) -> bool:
        """Close in on each dip of the ratio, and see if one side reaches zero alone."""
        each, rims = np.arange(ends.shape[1]), []
        for _ in range(6):
            line = np.linspace(ends[0], ends[1], 64)
            sizes = self._along(name, line, index, other)
            rims.append(np.maximum(sizes[:, 0], sizes[:, -1]))
            best = np.nan_to_num(sizes[side] / sizes[1 - side], nan=np.inf).argmin(axis=0)
            ends = line[np.clip([best - 1, best + 1], 0, 63), each]
        overall, lately = (sizes[:, best, each] / rims[stage] for stage in (0, 3))
        # A deep valley levels out. A root keeps falling, until it is lost in rounding.
        falls = (lately[side] < 0.02) | (overall[side] < 1e-12)
        return bool((falls & (overall[side] < 1e-4 * np.minimum(overall[1 - side], 1))).any())


def _is_linear(tree: Node) -> bool:
    """Tell whether a tree only adds variables, and multiplies them by numbers."""
    varying = [arg for arg in tree.args if arg.names]
    is_multiple = tree.op == "Mul" and len(varying) == 1
    return (tree.op == "Add" or is_multiple or not varying) and all(map(_is_linear, varying))
