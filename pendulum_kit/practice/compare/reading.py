"""Read an answer as trees, in the form that was asked for. Text is never parsed or run."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from pendulum_kit.mechanics.equations.inputs import listed
from pendulum_kit.mechanics.system import System

from ..errors import CARET
from ..feedback import Finding, quote
from .numeric import constant
from .tree import Node, Translator, Unreadable, name_of, walk

UNTOUCHED = Finding(None, f"Replace {quote('...')} with your answer and run the cell again.")
_equation = partial(sp.Eq, evaluate=False)
_SETS = (set, frozenset, sp.FiniteSet)


class Formula:
    """An answer as trees, one for each entry. An equation's tree is left side minus right."""

    def __init__(self, thing: Any) -> None:
        self.items, translate = _as_array(thing), Translator()
        self.shape = self.items.shape  # () alone, (n,) for a list, (rows, columns) for a matrix
        self.entries = [_tree(item, translate) for item in self.items.flat]
        self.names = Node("list", *self.entries).names
        self.symbols, self.opaque = translate.symbols, translate.opaque
        self.is_equation = any(isinstance(item, sp.Eq) for item in self.items.flat)
        self.is_set = isinstance(thing, _SETS)  # Its entries may come in any order.
        self.is_matrix = len(self.shape) == 2 and not isinstance(thing, list | tuple | np.ndarray)

    def renamed(self, new: Mapping[Any, Any]) -> "Formula":
        """Return the answer with ``new[name]`` in place of each symbol that has such a name."""

        def rename(item: Any) -> Any:
            if isinstance(item, sp.Eq):
                return _equation(*map(rename, item.args))
            old = (item := _expression(item)).atoms(sp.Symbol, AppliedUndef, sp.Derivative)
            return item.xreplace({part: new[n] for part in old if (n := name_of(part)) in new})

        return Formula(np.frompyfunc(rename, 1, 1)(self.items)) if new else self

    def whole(self, as_matrix: bool) -> Any:
        """Return the entries as one value, as lists, as a matrix or as an equation of matrices."""
        if as_matrix and all(isinstance(item, sp.Eq) for item in self.items.flat):
            sides = zip(*(item.args for item in self.items.flat), strict=True)
            return _equation(*(sp.Matrix(*self.shape, side) for side in sides))
        return sp.Matrix(self.items) if as_matrix else self.items.tolist()

    def as_numbers(self) -> Any:
        """Return a design as a float, or as a list of them."""
        if not np.isfinite(values := [*map(constant, self.entries)]).all():
            raise Unreadable("wrong-type", "This exercise asks for real numbers, with no symbols.")
        return np.reshape(values, self.shape).tolist()

    def require_evaluable(self, want: "Formula") -> None:
        """Refuse to call an answer wrong when part of it could not be evaluated."""
        if parts := [part for part in self.opaque if part not in want.names]:
            words = "cannot be evaluated here. Work it out, in the exercise's symbols."
            raise Unreadable("unevaluated", f"{quote(parts[0])} {words}")

    def is_tame(self) -> bool:
        """Tell whether SymPy can safely rebuild or print this: it would work out 9**9**9."""
        powers = [node.args[-1] for node in walk(*self.entries) if node.op in ("Pow", "gamma")]
        return not self.opaque and all(p.names or abs(constant(p)) < 1000 for p in powers)

    def typeset(self) -> str:
        """Show the answer as mathematics, if it is short and its names are safe for MathJax."""
        symbols = sp.Tuple(*self.items.flat).atoms(sp.Symbol, AppliedUndef)
        is_safe = all(re.fullmatch(r"[^\W_]+(_[^\W_]+)*", symbol.name) for symbol in symbols)
        is_short = sum(entry.size for entry in self.entries) <= 200
        with suppress(Exception):
            if self.names and is_safe and is_short and self.is_tame():
                from sympy.physics.vector.printing import vlatex  # dots for time derivatives

                words = [symbol for symbol in symbols if re.fullmatch("[a-z]{4,}", vlatex(symbol))]
                upright = {word: rf"\operatorname{{{word}}}" for word in words}
                latex = vlatex(self.whole(len(self.shape) == 2), symbol_names=upright)
                return f"Your answer: $\\displaystyle {latex}$" if len(latex) < 1500 else ""
        return ""


def read_like(answer: Any, want: Formula, *, up_to_factor: bool) -> Formula:
    """Read `answer` as the same kind of thing as `want`, or raise `Unreadable` to say why not."""
    if isinstance(answer, dict) and len(answer) == 1 and not want.shape:  # as solvers return it
        answer = [*answer.values()]
    items = _as_array(answer)
    if not want.shape and items.shape and items.size == 1:
        return read_like(items.item(), want, up_to_factor=up_to_factor)
    if isinstance(answer, dict) or (isinstance(answer, set) and not want.is_set):
        raise Unreadable("wrong-type", "This is a collection. Pick out the value asked for.")
    if _is_vector(answer):
        items = items[: 2 if len(want.entries) == 2 and items[2, 0] == 0 else 3, 0]
    elif want.is_set:
        items = np.atleast_1d(items)
    same_length = items.squeeze().shape == want.items.squeeze().shape
    if same_length and {items.ndim, len(want.shape)} == {1, 2}:  # A list is a row or a column.
        items = items.reshape(want.shape)
    got = Formula(np.frompyfunc(lambda item: _as_asked(item, want, up_to_factor), 1, 1)(items))
    got.is_set = want.is_set
    return got


def _as_asked(item: Any, want: Formula, up_to_factor: bool) -> Any:
    """Read ``T = value`` as the value, or a value as ``T = value``, as the question has it."""
    if want.is_equation and not want.shape and not isinstance(item, sp.Eq):
        subject, item = want.items.item().lhs, _expression(item)
        is_value = name_of(subject) not in {None, *Formula(item).names}
        return _equation(subject, item) if is_value else _equation(item, 0)
    if want.is_equation or not isinstance(item, sp.Eq):
        return item
    for subject, value in [item.args] if up_to_factor else [item.args, item.args[::-1]]:
        if name_of(subject) not in {None, *want.names}:
            return value
    if up_to_factor or want.shape or item.rhs == 0:
        return item.lhs - item.rhs
    raise Unreadable("wrong-type", "This exercise asks for an expression, not an equation.")


def read_model(answer: Any, definitions: Mapping[str, Any] = {}) -> tuple[Formula, list[str]]:
    """Read a `System` or some equations. Return their components, and what to call each."""
    given = [*answer.equations, *answer.constraints] if isinstance(answer, System) else answer
    components = {}
    for number, item in enumerate(listed(given), 1):
        if item is sp.false:
            words = f"Equation {number} can never hold, given which quantities are positive."
            raise Unreadable("impossible", words)
        rows = [] if item is sp.true else _as_array(item).ravel()
        for place, row in enumerate(rows, 1):
            components[f"equation {number}" + f" (component {place})" * (len(rows) > 1)] = row
    got = Formula([*components.values()]).renamed(definitions)
    if not got.names:
        raise Unreadable("wrong-type", "Give a list of equations, each `sp.Eq(left, right)`.")
    return got, [*components]


def is_function(thing: Any) -> bool:
    return callable(thing) and (isinstance(thing, sp.Lambda) or not isinstance(thing, sp.Basic))


def has_placeholder(thing: Any, depth: int = 3) -> bool:
    """Tell whether this is ``...``, or is a list or matrix that holds ``...`` or None."""
    thing = thing.tolist() if isinstance(thing, np.ndarray | sp.MatrixBase) else thing
    if isinstance(thing, list | tuple) and depth:
        return any(item is None or has_placeholder(item, depth - 1) for item in thing)
    return thing is ...


def _as_array(thing: Any) -> Any:
    """Return the entries of any container, or a single value, as an array of objects."""
    if isinstance(thing, sp.Eq) and thing.lhs.is_Matrix:
        return np.frompyfunc(_equation, 2, 1)(*(_as_array(side.doit()) for side in thing.args))
    if _is_vector(thing):
        thing = _components(thing)
    elif isinstance(thing, _SETS):
        thing = sorted(thing, key=sp.default_sort_key)
    elif isinstance(thing, sp.MatrixBase | sp.NDimArray | np.ndarray):
        thing = thing.tolist()
    elif isinstance(thing, Collection) and not isinstance(thing, str | bytes | dict):
        # In a list, a small matrix stands for a row or for one entry.
        thing = [np.squeeze(m).tolist() if isinstance(m, sp.MatrixBase) else m for m in thing]
    return np.array(thing, dtype=object)


def _is_vector(thing: Any) -> bool:
    """Recognise a vector of `sympy.physics.mechanics`, which is too slow to import for this."""
    return type(thing).__name__ == "Vector" and hasattr(thing, "to_matrix")


def _components(vector: Any) -> Any:
    """Return a vector as a column, in the first-made of the frames that it is tied to."""
    frames = [frame for _, frame in vector.args]
    for frame in frames:  # grows as it goes; SymPy has no public list of a frame's neighbours
        frames += [other for other in getattr(frame, "_dcm_dict", ()) if other not in frames]
    try:
        return vector.to_matrix(min(frames, key=lambda f: f.index)) if frames else sp.zeros(3, 1)
    except ValueError:
        words = "This vector mixes frames that have not been oriented to each other."
        raise Unreadable("wrong-type", words) from None


def _tree(item: Any, translate: Translator) -> Node:
    if not isinstance(item, sp.Eq):
        return translate(_expression(item))
    left, right = (translate(_expression(side)) for side in item.args)
    return left if item.rhs == 0 else left - right


def _expression(item: Any) -> Any:
    """Return one entry as a SymPy expression, or say what it is instead."""
    if isinstance(item, str):
        words = f"{quote(item)} is text. Write it without the quotation marks."
        raise Unreadable("string", f"{words} {CARET.message}" if "^" in item else words)
    if isinstance(item, sp.Xor):
        raise Unreadable(CARET.cause, CARET.message)
    if isinstance(item, bool | np.bool_) or item is sp.true or item is sp.false:
        raise Unreadable(
            "true-or-false",
            f"This came out as {quote(item)}. Python's {quote('==')} only compares; an "
            f"equation is {quote('sp.Eq(left, right)')}, with an unknown that does not cancel.",
        )
    if is_function(item):
        raise Unreadable("wrong-type", "This is a function. Give a formula or a value instead.")
    with suppress(sp.SympifyError):
        item = sp.sympify(item.item() if isinstance(item, np.generic) else item, strict=True)
    if isinstance(item, sp.Expr | sp.Poly) and not item.is_Matrix:
        return item.as_expr()
    raise Unreadable("wrong-type", f"A {type(item).__name__} cannot be read as mathematics.")
