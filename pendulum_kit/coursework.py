"""What an assignment needs on the student's side: their own numbers, and checks that never mark."""

import hashlib
import unicodedata
from collections import namedtuple
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from pendulum_kit.practice.feedback import plain
from pendulum_kit.practice.models import as_system

_NOT_AN_EQUATION = "Write an equation as sp.Eq(left, right): == only compares its two sides."


def own_numbers(
    student_id: str, assignment: str, /, *, version: int = 1, **ranges: tuple[float, float, float]
) -> Any:
    """Draw a student's own value for each ``name=(lowest, highest, step)``, as a named tuple.

    The values are the same on every computer, and adding a name leaves the others alone. Capitals
    and surrounding spaces in `student_id` make no difference, and a blank id gets practice numbers.
    `assignment` is any label, so that a student's numbers differ from one assignment to the next.

    `version` is the recipe. Version 1 takes the SHA-256 of the version, label, name and id, one to
    a line, modulo the number of possible values. It will never change.
    """
    if version != 1:
        raise ValueError(f"own numbers of version {version!r} need a newer Pendulum Kit")
    if not isinstance(student_id, str):
        raise ValueError(f'put your id in quotes, as in student_id = "{student_id}"')
    if not (who := canonical_id(student_id)):
        print("These are practice numbers. Type your id above and run both cells again.")
    values = []
    for name, limits in ranges.items():
        key = hashlib.sha256(f"{version}\n{assignment}\n{name}\n{who}".encode()).digest()
        with localcontext(Context(prec=28)):  # decimals, so that 0.1 + 2 * 0.1 prints as 0.3
            lowest, highest, step = (Decimal(str(limit)) for limit in limits)
            if not (step > 0 and highest >= lowest):
                raise ValueError(f"{name} needs (lowest, highest, step > 0), got {limits}")
            count = int((highest - lowest) / step) + 1
            values.append(float(lowest + step * (int.from_bytes(key, "big") % count)))
    numbers: Any = namedtuple("Numbers", list(ranges))  # type: ignore[misc]
    return numbers(*values)


def ready(*answers: object) -> bool:
    """Say whether all these answers have been given, with a reminder if one is still ``...``."""
    if is_waiting := is_blank(answers):
        print("Waiting for your answer: replace each ... above, then run this cell again.")
    return not is_waiting


def check(*answers: object, that: Mapping[str, Callable[[], object]]) -> None:
    """Print whether each statement holds for these answers. Nothing here raises or gives marks.

    `that` maps a sentence to a function of no arguments that says whether it is true.
    """
    if not ready(*answers):
        return
    for statement, holds in that.items():
        try:
            print("✓ Yes:" if holds() else "✗ Not yet:", statement)
        except Exception as error:
            print(f"✗ Could not check: {statement}\n    {_explain(error)}")


def system(equations: Any, coordinates: list[Any], parameters: list[Any]) -> Any:
    """Return a student's model as a `System` in these coordinates and parameters alone.

    While there is no model, or it gives no single motion, the result is ``...``.
    """
    if is_blank(equations):
        return ...
    try:
        return as_system(equations, coordinates, parameters)
    except Exception as error:  # An answer may be anything, and the notebook must run on.
        print("✗ These equations cannot be used yet.", plain(str((error.args or [""])[-1])))
        return ...


def at(answer: Any, values: Mapping[Any, Any]) -> Any:
    """Return the value of a formula, of an equation's left side less its right, or of several.

    `values` gives a number for each symbol and a formula for each function of time, matched by
    name. The result is the limit there, so a form that divides by a value of zero still has one.
    """
    if isinstance(answer, list | tuple | np.ndarray | sp.MatrixBase):
        rows = answer.tolist() if hasattr(answer, "tolist") else answer
        return np.array([at(row, values) for row in rows])
    if isinstance(answer, bool):
        raise ValueError(_NOT_AN_EQUATION)
    formula = _by_name(answer.lhs - answer.rhs if isinstance(answer, sp.Eq) else answer)
    named = {key.name: _by_name(value) for key, value in values.items()}
    motions = {f: named[f.name] for f in formula.atoms(AppliedUndef) if f.name in named}
    formula = formula.subs(motions).doit()
    if left := {each.name for each in formula.atoms(sp.Symbol, AppliedUndef)} - named.keys():
        raise ValueError(f"This answer should not have {', '.join(sorted(left))} in it.")
    symbols = sorted(formula.free_symbols, key=str)
    beside = {s: named[s.name].evalf(80) + sp.Rational(n, 10**30) for n, s in enumerate(symbols, 1)}
    value = complex(formula.xreplace(beside))
    return value if value.imag else value.real


def _by_name(formula: Any) -> Any:
    """Make symbols of the same name the same, whatever they were assumed to be."""
    formula = sp.sympify(formula)
    return formula.xreplace({s: sp.Symbol(s.name, real=True) for s in formula.free_symbols})


def close(value: Any, target: Any, *, within: float = 1e-3) -> bool:
    """Say whether numbers, or lists of them, agree to the fraction `within` of the largest.

    A target of zero has no fraction, and allows 1e-9 for rounding.
    """
    value, target = (np.array(side, dtype=float).ravel() for side in (value, target))
    allowed = within * np.abs(target).max(initial=0) or 1e-9
    return value.shape == target.shape and bool(np.all(np.abs(value - target) <= allowed))


def _explain(error: Exception) -> str:
    """Say in plain words when a check has met an answer of the wrong kind."""
    if isinstance(error, AttributeError):
        if isinstance(error.obj, bool):
            return _NOT_AN_EQUATION
        if isinstance(error.obj, int | float | str):
            return f"This needs a formula in the question's symbols, but found {error.obj!r:.60}."
        if error.name in ("lhs", "rhs"):
            return "This needs an equation, written as sp.Eq(left, right)."
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def is_blank(answer: object) -> bool:
    """Say whether an answer, or any entry of it, is still ``...`` or None."""
    if isinstance(answer, list | tuple):
        return any(map(is_blank, answer))
    return answer is ... or answer is None


def canonical_id(student_id: str) -> str:
    """Spell an id one way, without the invisible characters that come with pasting."""
    visible = student_id.translate(dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff")))
    return unicodedata.normalize("NFKC", visible).strip().casefold()
