"""Decide by mathematics, not by form, whether two SymPy answers are the same."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import linear_sum_assignment

from .domain import Bounds, Domain, read_ranges
from .equation import implies
from .numeric import constant
from .options import Options, turned_tree
from .roots import slope
from .tree import ZERO, Node, Translator, Unreadable, substitute, variable
from .values import equal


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
        got = read(answer)
        with np.errstate(all="ignore"):
            domain = Domain(got.parts.symbols | want.parts.symbols, bounds)
            return Judge(want, domain, Options(up_to_factor=up_to_factor)).accepts(got)
    except (Unreadable, RecursionError):
        return False


@dataclass
class Formula:
    """An answer as trees, one for each entry. An equation's tree is left side minus right."""

    original: Any
    shape: tuple[int, ...] = ()  # () alone, (n,) for a list, (rows, columns) for a matrix
    entries: list[Node] = field(default_factory=list)
    is_equation: bool = False
    is_set: bool = False  # whose entries may come in any order
    parts: Translator = field(default_factory=Translator)

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(entry.names for entry in self.entries))


def read(thing: Any) -> Formula:
    """Turn an answer into trees, or raise `Unreadable`. Text is never parsed or run."""
    if is_vector(thing):
        thing = _components(thing)
    elif isinstance(thing, sp.NDimArray):
        thing = thing.tolist()
    is_set = isinstance(thing, set | frozenset | sp.FiniteSet)
    thing = sorted(thing, key=sp.default_sort_key) if is_set else thing
    formula = Formula(thing, is_set=is_set)
    if isinstance(thing, sp.MatrixExpr) and not isinstance(thing, sp.MatrixBase):
        thing = thing.as_explicit()
    if isinstance(thing, sp.Eq) and thing.lhs.is_Matrix:
        thing, formula.is_equation = sp.Matrix(thing.lhs - thing.rhs), True
    if isinstance(thing, sp.MatrixBase):
        formula.shape, items = thing.shape, thing.flat()
    elif isinstance(thing, list | tuple | sp.Tuple | np.ndarray):
        array = np.array(thing, dtype=object)
        formula.shape, items = array.shape, list(array.flat)
    else:
        items = [thing]
    for item in items:
        if isinstance(item, sp.Eq):
            formula.is_equation = True
            left, right = (formula.parts(_expression(side)) for side in item.args)
            formula.entries.append(left if item.rhs == 0 else left - right)
        else:
            formula.entries.append(formula.parts(_expression(item)))
    return formula


@np.errstate(all="ignore")
def read_expected(thing: Any, ranges: Mapping[str, Bounds], role: str = "expected") -> Formula:
    """Read an author's formula, or raise `ValueError` if answers cannot be compared with it."""
    try:
        formula = read(thing)
    except Unreadable as error:
        raise ValueError(f"{role} must be a formula or a number: {error}") from None
    for part in formula.parts.opaque:
        if part.startswith(("Sum(", "Integral(", "Product(")):
            raise ValueError(f"{role} holds {part}, which cannot be evaluated: give its value")
    Domain(formula.parts.symbols, ranges).require_every_branch(*formula.entries)
    return formula


def is_vector(thing: Any) -> bool:
    """Recognise a vector of `sympy.physics.mechanics`, which is too slow to import for this."""
    return type(thing).__name__ == "Vector" and hasattr(thing, "to_matrix")


def _components(vector: Any) -> Any:
    """Return a vector as a column, in the first-made of the frames that it is tied to."""
    frames = [frame for _, frame in vector.args]
    for frame in frames:  # grows as it goes; SymPy has no public list of a frame's neighbours
        frames += [other for other in getattr(frame, "_dcm_dict", ()) if other not in frames]
    if not frames:
        return sp.zeros(3, 1)
    try:
        return vector.to_matrix(min(frames, key=lambda frame: frame.index))
    except ValueError:
        raise Unreadable(
            "wrong-type", "This vector mixes frames that have not been oriented to each other."
        ) from None


def _expression(item: Any) -> Any:
    if isinstance(item, sp.Poly):
        return item.as_expr()
    if not isinstance(item, sp.Basic | str | bool):
        with suppress(sp.SympifyError):
            item = sp.sympify(item.item() if isinstance(item, np.generic) else item, strict=True)
    if isinstance(item, sp.Expr) and not item.is_Matrix and not isinstance(item, sp.Lambda):
        return item
    raise Unreadable("wrong-type", f"A {type(item).__name__} cannot be read as mathematics.")


@dataclass
class Judge:
    """Says whether trees match one formula, on one domain."""

    expected: Formula
    domain: Domain
    options: Options

    @property
    def shares_factor(self) -> bool:
        """The entries of a matrix share one factor, but those of a list are separate equations."""
        is_matrix = len(self.expected.shape) == 2 and not self.expected.is_equation
        return self.options.up_to_factor and is_matrix

    def accepts(self, answer: Formula) -> bool:
        any_number = self.options.up_to_factor and not self.shares_factor and answer.entries
        fits = answer.shape == self.expected.shape or any_number
        return bool(fits) and self.accepts_entries(self.in_order(answer).entries)

    def accepts_entries(self, entries: Sequence[Node]) -> bool:
        wanted = self.expected.entries
        if len(entries) == len(wanted) and all(map(self.accepts_entry, entries, count())):
            return True
        if self.shares_factor:  # Vectors are multiples if the same vectors are normal to both.
            entries, wanted = ([_times_any_vector(trees)] for trees in (entries, wanted))
        ways = (entries, wanted), (wanted, entries)
        return self.options.up_to_factor and all(implies(a, b, self.domain) for a, b in ways)

    def accepts_entry(self, entry: Node, index: int) -> bool:
        """Compare one entry as it stands, with no factor."""
        want, options = self.expected.entries[index], self.options
        forms = [entry, -entry] if self.expected.is_equation else [entry]
        if options.angle and not options.has_angle_range:
            forms += [turned_tree(entry, want, options.angles(len(self.expected.entries))[index])]
        if any(equal(form, want, self.domain, options.tolerance) for form in forms):
            return True
        # A float such as cos(pi / 2) stands for 0 if it is lost beside the largest entry.
        pair = {node.op: abs(node.value) for node in (entry, want) if node.op in ("num", "rough")}
        largest = np.nanmax([0, *(abs(constant(each)) for each in self.expected.entries)])
        return pair.get("num") == 0 and pair.get("rough", np.inf) < 1e-14 * (largest or 1)

    def in_order(self, answer: Formula) -> Formula:
        """For a set, put each entry of the answer opposite the right one that is nearest."""
        if not self.expected.is_set or answer.shape != self.expected.shape:
            return answer
        got, want = (
            np.array([self.domain.points.values(entry) for entry in formula.entries])
            for formula in (answer, self.expected)
        )
        gaps = np.nan_to_num(abs(want[:, None] - got) / (abs(want[:, None]) + abs(got)))
        _, order = linear_sum_assignment(np.sqrt(gaps).sum(axis=-1))
        return replace(answer, entries=[answer.entries[index] for index in order])

    def unknown(self, index: int) -> str:
        """Name the variable for which an equation is best solved: an acceleration, at best."""
        tree, bounds = self.expected.entries[index], self.domain.bounds

        def merit(name: str) -> tuple[Any, ...]:
            return name not in slope(tree, name).names, name.count("'"), -bounds(name)[0], name

        is_equation = self.expected.is_equation or (
            self.options.up_to_factor and not self.shares_factor
        )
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
                solved[index] = substitute(step, {name: ZERO}) if linear else step
        return Node("list", *solved)


def _times_any_vector(entries: Sequence[Node]) -> Node:
    return Node("Add", *(variable(f"weight {i}") * entry for i, entry in enumerate(entries)))
