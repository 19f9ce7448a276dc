"""Decide by mathematics, not by form, whether two SymPy answers are the same."""

from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from .domain import Bounds, Domain, read_ranges
from .numeric import constant
from .options import Options
from .reading import Formula
from .roots import slope
from .tree import ZERO, Node, Unreadable, replace, variable
from .values import equal, implies


@np.errstate(all="ignore")
def equivalent(
    answer: Any,
    expected: Any,
    ranges: Mapping[Any, tuple[float, float]] | None = None,
    up_to_factor: bool = False,
) -> bool:
    """Tell whether `answer` is mathematically the same as `expected`.

    Parameters
    ----------
    answer, expected
        SymPy expressions, equations or matrices, numbers, or lists or sets of those. Symbols are
        matched by name. An answer that is none of these, such as a string, is not equivalent.
    ranges
        ``{symbol: (low, high)}``. Without a range, a symbol takes every real value that its
        assumptions in `expected` allow. Points where `expected` is not real are left out.
    up_to_factor
        Read both as equations (an expression equals zero), and accept any that have the same
        solutions. Matrices may then differ by one common factor.
    """
    bounds = read_ranges(ranges)
    want = read_expected(expected, bounds)
    try:
        got = Formula(answer)
        domain = Domain(got.symbols | want.symbols, bounds)
        return Judge(want, domain, Options(up_to_factor=up_to_factor)).accepts(got)
    except (Unreadable, RecursionError):
        return False


@np.errstate(all="ignore")
def read_expected(thing: Any, ranges: Mapping[str, Bounds], role: str = "expected") -> Formula:
    """Read an author's formula, or raise `ValueError` if answers cannot be compared with it."""
    try:
        formula = Formula(thing)
    except Unreadable as error:
        raise ValueError(f"{role} must be a formula or a number: {error}") from None
    for part in formula.opaque:
        if part.startswith(("Sum(", "Integral(", "Product(")):
            raise ValueError(f"{role} holds {part}, which cannot be evaluated: give its value")
    Domain(formula.symbols, ranges).require_every_branch(*formula.entries)
    return formula


class Judge:
    """Says whether trees match one formula, on one domain."""

    def __init__(self, expected: Formula, domain: Domain, options: Options) -> None:
        self.expected, self.domain, self.options = expected, domain, options
        # The entries of a matrix share one factor, but those of a list are separate equations.
        is_matrix = len(expected.shape) == 2 and not expected.is_equation
        self.shares_factor = options.up_to_factor and is_matrix

    def accepts(self, answer: Formula) -> bool:
        any_number = self.options.up_to_factor and not self.shares_factor and answer.entries
        fits = answer.shape == self.expected.shape or any_number
        return bool(fits) and self.accepts_entries(self.in_order(answer).entries)

    def accepts_entries(self, entries: Sequence[Node]) -> bool:
        wanted = self.expected.entries
        if len(entries) == len(wanted):
            turned = self.options.turned(entries, wanted)
            if all(map(self._same, entries, turned, wanted)):
                return True
        if self.shares_factor:  # Vectors are multiples if the same vectors are normal to both.
            normal = [variable(f"weight {index}") for index in range(len(wanted))]
            entries, wanted = ([Node("Add", *map(mul, normal, each))] for each in (entries, wanted))
        ways = (entries, wanted), (wanted, entries)
        return self.options.up_to_factor and all(implies(a, b, self.domain) for a, b in ways)

    def _same(self, entry: Node, turned: Node, want: Node) -> bool:
        """Compare one entry with no factor: as it stands, and when `turned` by whole turns."""
        forms = dict.fromkeys([entry, turned, -entry if self.expected.is_equation else entry])
        if any(equal(form, want, self.domain, self.options.tolerance) for form in forms):
            return True
        # A float such as cos(pi / 2) stands for 0 if it is lost beside the largest entry.
        pair = {node.op: abs(node.value) for node in (entry, want) if node.op in ("num", "rough")}
        largest = np.nanmax([0, *(abs(constant(each)) for each in self.expected.entries)])
        return pair.get("num") == 0 and pair.get("rough", np.inf) < 1e-14 * (largest or 1)

    def in_order(self, answer: Formula) -> Formula:
        """For a set, put each entry of the answer opposite the right one that is nearest."""
        if not self.expected.is_set or answer.shape != self.expected.shape:
            return answer
        got, want = (self.domain.points.rows(each.entries) for each in (answer, self.expected))
        gaps = np.nan_to_num(abs(want[:, None] - got) / (abs(want[:, None]) + abs(got)))
        _, order = linear_sum_assignment(np.sqrt(gaps).sum(axis=-1))
        return Formula(answer.items[order])

    def unknown(self, index: int) -> str:
        """Name the variable for which an equation is best solved: an acceleration, at best."""
        tree, bounds = self.expected.entries[index], self.domain.bounds

        def merit(name: str) -> tuple[Any, ...]:
            return name not in slope(tree, name).names, name.count("'"), -bounds(name)[0], name

        is_equation = self.expected.is_equation or self.options.up_to_factor
        return max(tree.names, key=merit, default="") if is_equation else ""

    def explicit(self, entries: Sequence[Node]) -> Node:
        """Return entries in a form whose values are the same however they were scaled."""
        if self.shares_factor:
            pivot = int(np.argmax([tree.value != 0 for tree in self.expected.entries]))
            return Node("list", *(entry * entries[pivot] ** -1 for entry in entries))
        solved = list(entries)
        for index, entry in enumerate(entries):
            if name := self.unknown(index):  # One step of Newton's method solves a linear equation.
                linear = name not in slope(self.expected.entries[index], name).names
                step = -entry * slope(entry, name) ** -1
                solved[index] = replace(step, {name: ZERO}) if linear else step
        return Node("list", *solved)
