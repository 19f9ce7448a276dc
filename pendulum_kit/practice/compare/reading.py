"""Take what a student passed to ``check`` and bring it into the form that was asked for."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit.mechanics.equations.inputs import listed
from pendulum_kit.mechanics.system import System

from ..errors import CARET
from ..feedback import quote
from .equivalence import Formula, is_vector, read
from .functions import has_placeholder
from .numeric import constant
from .tree import Unreadable, name_of, walk

_CONTAINERS = (list, tuple, set, dict, sp.Tuple, sp.FiniteSet, sp.MatrixBase)


def is_function(thing: Any) -> bool:
    return callable(thing) and (isinstance(thing, sp.Lambda) or not isinstance(thing, sp.Basic))


def is_untouched(answer: Any) -> bool:
    return answer is None or has_placeholder(
        answer.tolist() if isinstance(answer, sp.MatrixBase) else answer
    )


def read_like(answer: Any, want: Formula, *, up_to_factor: bool) -> Formula:
    """Read `answer` as the same kind of thing as `want`, or raise `Unreadable` to say why not."""
    expected = want.original
    if is_vector(answer):
        answer = read(answer).original
        answer = answer[:2, :] if len(want.entries) == 2 and answer[2] == 0 else answer
        answer = list(answer)
    elif want.is_set and not isinstance(answer, sp.MatrixBase | dict):
        answer = list(answer) if np.iterable(answer) and not isinstance(answer, str) else [answer]
    elif isinstance(answer, np.ndarray | sp.NDimArray):
        answer = answer.tolist()
    if not want.shape and isinstance(answer, _CONTAINERS) and len(answer) == 1:
        (alone,) = answer.values() if isinstance(answer, dict) else answer  # as solvers return it
        return read_like(alone, want, up_to_factor=up_to_factor)
    _refuse_other_kinds(answer, want)
    if isinstance(answer, list | tuple):
        answer = [_unwrapped(item, want) for item in answer]
    if isinstance(answer, sp.Eq) and not want.is_equation:
        answer = _from_equation(answer, want, up_to_factor)
    elif isinstance(expected, sp.Eq) and not want.shape and not isinstance(answer, sp.Eq):
        got, subject = read(answer), name_of(expected.lhs)
        if not got.shape:
            sides = (expected.lhs, answer) if subject and subject not in got.names else (answer, 0)
            answer = sp.Eq(*sides, evaluate=False)
    got = read(answer)
    got.is_set = want.is_set
    vectors = all(len(f.shape) == 1 or (len(f.shape) == 2 and 1 in f.shape) for f in (got, want))
    if vectors and len(got.entries) == len(want.entries) and len(got.shape) != len(want.shape):
        got.shape = want.shape
        got.original = list(np.array(answer, dtype=object).flat)
    if got.shape == want.shape and isinstance(expected, sp.MatrixBase) and not got.is_equation:
        got.original = sp.Matrix(*want.shape, list(np.array(got.original, dtype=object).flat))
    return got


def read_model(answer: Any, definitions: Mapping[str, Any] = {}) -> tuple[Formula, list[str]]:
    """Read a `System` or some equations. Return their components, and what to call each."""
    if isinstance(answer, System):
        answer = [*answer.equations, *answer.constraints]
    components = {}
    for number, item in enumerate(listed(answer), 1):
        if item is sp.false:
            words = f"Equation {number} can never hold, given which quantities are positive."
            raise Unreadable("impossible", words)
        if item is not sp.true:
            _refuse_other_kinds(item, Formula(None))
            item = written_out(read(item).original, definitions)
            rows = listed(item)
            if isinstance(item, sp.Eq) and item.lhs.is_Matrix:
                rows = [*map(partial(sp.Eq, evaluate=False), item.lhs.doit(), item.rhs.doit())]
            for place, row in enumerate(rows, 1):
                component = f" (component {place})" * (len(rows) > 1)
                components[f"equation {number}{component}"] = row
    got = read([*components.values()])
    if not got.names:
        raise Unreadable("wrong-type", "Give a list of equations, each `sp.Eq(left, right)`.")
    return got, [*components]


def _unwrapped(item: Any, want: Formula) -> Any:
    """Read one item of a list: a matrix as a row or an entry, and ``name = value`` as its value."""
    if isinstance(item, sp.MatrixBase) and 1 in item.shape:
        return item[0] if len(item) == 1 else list(item)
    if isinstance(item, sp.Eq) and not want.is_equation:
        return item.rhs if name_of(item.lhs) not in {None, *want.names} else item
    return item


def written_out(answer: Any, definitions: Mapping[str, Any]) -> Any:
    """Replace each symbol that is named in `definitions`."""
    if isinstance(answer, list | tuple):
        return [written_out(item, definitions) for item in answer]
    if not (definitions and isinstance(answer, sp.Basic | sp.MatrixBase)):
        return answer
    symbols = [symbol for symbol in answer.free_symbols if name_of(symbol) in definitions]
    return answer.xreplace({symbol: definitions[name_of(symbol) or ""] for symbol in symbols})


def _from_equation(answer: Any, want: Formula, up_to_factor: bool) -> Any:
    if up_to_factor and name_of(answer.lhs) in {None, *want.names}:
        return answer.lhs - answer.rhs
    for subject, value in (answer.args, answer.args[::-1]):
        if name_of(subject) not in {None, *want.names}:
            return value  # "T = ..." where only the value of T was asked for
    if answer.rhs == 0:
        return answer.lhs
    raise Unreadable("wrong-type", "This exercise asks for an expression, not an equation.")


def _refuse_other_kinds(answer: Any, want: Formula) -> None:
    listed = isinstance(answer, list | tuple)
    for item in answer if listed else [answer]:
        if isinstance(item, str):
            power = f" {CARET.message}" if "^" in item else ""
            raise Unreadable(
                "string", f"{quote(item)} is text. Write it without the quotation marks.{power}"
            )
        if isinstance(item, sp.Xor):
            raise Unreadable(CARET.cause, CARET.message)
        if isinstance(item, bool | np.bool_) or item is sp.true or item is sp.false:
            raise Unreadable(
                "true-or-false",
                f"This came out as {quote(item)}. Python's {quote('==')} only compares; an "
                f"equation is {quote('sp.Eq(left, right)')}, with an unknown that does not cancel.",
            )
    if is_function(answer):
        asked = "a formula" if want.names else "a value"
        raise Unreadable("wrong-type", f"This is a function, and the exercise asks for {asked}.")
    if isinstance(answer, dict | set):
        raise Unreadable(
            "wrong-type", "This is a collection. Pick out the value that is asked for."
        )


def require_evaluable(got: Formula, want: Formula) -> None:
    """Refuse to call an answer wrong when part of it could not be evaluated."""
    for part in got.parts.opaque:
        if part not in want.names:
            raise Unreadable(
                "unevaluated",
                f"{quote(part)} cannot be evaluated here. Work it out, in the exercise's symbols.",
            )


def is_tame(got: Formula) -> bool:
    """Tell whether SymPy can safely rebuild or print this: it would work out 9**9**9 in full."""
    return not got.parts.opaque and all(
        abs(constant(node.args[-1])) < 1000
        for node in walk(*got.entries)
        if node.op in ("Pow", "gamma") and not node.args[-1].names
    )


def in_symbols(got: Formula, own: Mapping[str, Any]) -> Any:
    """Return the answer with the exercise's symbols in place of the student's namesakes."""
    new = {symbol: own.get(name_of(symbol) or "", symbol) for symbol in got.parts.every_symbol}
    new = {old: symbol for old, symbol in new.items() if old != symbol}

    def replace(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [replace(part) for part in item]
        if isinstance(item, sp.Eq):
            return sp.Eq(replace(item.lhs), replace(item.rhs), evaluate=False)
        if not isinstance(item, sp.Basic | sp.MatrixBase):
            return sp.sympify(item) if own and not isinstance(item, np.ndarray) else item
        return item.xreplace(new)

    return replace(got.original)


def as_numbers(got: Formula) -> Any:
    """Return a design as a float, or as a list of them."""
    values = [constant(entry) for entry in got.entries]
    if not np.isfinite(values).all():
        raise Unreadable("wrong-type", "This exercise asks for real numbers, with no symbols.")
    return np.reshape(values, got.shape).tolist()


def typeset(got: Formula) -> str:
    """Show the answer as mathematics, if it is short and its names are safe to hand to MathJax."""
    names = [str(getattr(symbol, "name", "x")) for symbol in got.parts.every_symbol]
    if (
        not got.names
        or not is_tame(got)
        or sum(entry.size for entry in got.entries) > 200
        or not all(re.fullmatch(r"[^\W_]+(_[^\W_]+)*", name) for name in names)
    ):
        return ""
    try:
        from sympy.physics.vector.printing import vlatex  # dots for time derivatives

        words = [s for s in got.parts.every_symbol if re.fullmatch("[a-z]{4,}", vlatex(s))]
        latex = vlatex(got.original, symbol_names={s: rf"\operatorname{{{s}}}" for s in words})
    except Exception:
        return ""
    return f"Your answer: $\\displaystyle {latex}$" if len(latex) < 1500 else ""
