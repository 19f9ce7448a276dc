"""Decide by mathematics, not by form, whether two SymPy answers are the same."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit.practice.compare.angles import Angles
from pendulum_kit.practice.compare.domain import Domain, read_ranges
from pendulum_kit.practice.compare.equation import Equation
from pendulum_kit.practice.compare.tree import Node, Translator, Unreadable, variable
from pendulum_kit.practice.compare.values import equal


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
        SymPy expressions, equations or matrices, numbers, or lists of those. Symbols are matched by
        name. An answer that is none of these, such as a string, is not equivalent.
    ranges
        ``{symbol: (low, high)}``. Without a range, a symbol takes every real value that its
        assumptions in `expected` allow. Points where `expected` is not real are left out.
    up_to_factor
        Read both as equations (an expression equals zero), and accept any scaling or rearrangement
        that keeps the solutions. Matrices may then differ by one common factor.
    """
    bounds = read_ranges(ranges)
    try:
        want = read(expected)
    except Unreadable as error:
        raise ValueError(
            f"expected must be a SymPy expression, equation or matrix, or a number: {error.args[1]}"
        ) from None
    try:
        got = read(answer)
        with np.errstate(all="ignore"):
            domain = Domain(got.parts.symbols | want.parts.symbols, bounds)
            return Judge(want, domain, up_to_factor=up_to_factor).accepts(got)
    except (Unreadable, RecursionError):
        return False


@dataclass
class Formula:
    """An answer as trees, one for each entry. An equation's tree is left side minus right."""

    original: Any
    shape: tuple[int, ...] = ()  # () alone, (n,) for a list, (rows, columns) for a matrix
    entries: list[Node] = field(default_factory=list)
    is_equation: bool = False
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
    formula = Formula(thing)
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
    up_to_factor: bool = False
    tolerance: float = 0.0
    angles: Angles = field(default_factory=Angles)

    def __post_init__(self) -> None:
        # The entries of a matrix share one factor; those of a list are separate equations.
        is_matrix = len(self.expected.shape) == 2 and not self.expected.is_equation
        self.shares_factor = self.up_to_factor and is_matrix
        self._equations: dict[int, Equation] = {}

    def accepts(self, answer: Formula) -> bool:
        return answer.shape == self.expected.shape and self.accepts_entries(answer.entries)

    def accepts_entries(self, entries: Sequence[Node]) -> bool:
        if not self.shares_factor:
            return all(self.accepts_entry(entry, index) for index, entry in enumerate(entries))
        weights = [variable(f"weight {index}") for index in range(len(entries))]

        def blend(trees: Sequence[Node]) -> Node:
            return Node("Add", *(w * tree for w, tree in zip(weights, trees, strict=True)))

        if -1 not in self._equations:
            names = frozenset(weight.value for weight in weights)
            self._equations[-1] = Equation(blend(self.expected.entries), self.domain, names)
        return self._equations[-1].matches(blend(entries))

    def accepts_entry(self, entry: Node, index: int) -> bool:
        want = self.expected.entries[index]
        if equal(entry, want, self.domain, self.tolerance):
            return True
        if unit := self.angles.each(len(self.expected.entries))[index]:
            (turned,) = Angles(unit).nearest_trees([entry], [want])
            return equal(turned, want, self.domain, self.tolerance)
        if self.expected.is_equation and equal(-entry, want, self.domain, self.tolerance):
            return True
        if not self.up_to_factor:
            return False
        equation = self.equation(index)
        return equation.matches(entry) or equation.crosses_zero_with(entry)

    def of_entry(self, index: int) -> "Judge":
        """Return a judge of one entry alone."""
        formula = Formula(None, (), [self.expected.entries[index]], self.expected.is_equation)
        angles = Angles(self.angles.each(len(self.expected.entries))[index])
        return replace(self, expected=formula, angles=angles)

    def equation(self, index: int) -> Equation:
        if index not in self._equations:
            self._equations[index] = Equation(self.expected.entries[index], self.domain)
        return self._equations[index]
