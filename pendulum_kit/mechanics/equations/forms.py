"""Formulas that are evaluated after a run, perhaps at every move of a slider.

A student who writes `L * sp.sin(theta)` with a slider's number for L makes a new formula at each
move. Its decimal numbers are therefore taken out, so that only a new form has to be compiled.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from .compiling import Array, Compiled, as_symbols, compile_formulas

_numbers = cache(lambda count: sp.symbols(f"_number:{count}", real=True))


class Form(NamedTuple):
    """The entries of a formula, a column or a matrix, with a symbol for each of its `numbers`."""

    entries: Any
    numbers: tuple[float, ...]
    shape: tuple[int, ...]

    @property
    def symbols(self) -> tuple[Any, ...]:
        return _numbers(len(self.numbers))

    @property
    def blank(self) -> "Form":
        """The same for all formulas that differ only in their numbers."""
        return Form(self.entries, (0.0,) * len(self.numbers), ())

    def shaped(self, rows: Array) -> Any:
        """Arrange a row of values for each entry. A matrix has its samples first."""
        values = rows.reshape((*self.shape, *rows.shape[1:]))
        return np.moveaxis(values, (0, 1), (-2, -1)) if len(self.shape) == 2 else values[()]


def form_of(formula: Any, kept: frozenset[float] = frozenset()) -> Form:
    """Return a formula's form. Numbers of the sizes that are `kept` stay in it."""
    try:
        is_many = np.iterable(formula) or isinstance(formula, sp.MatrixBase | sp.MatrixExpr)
        if is_many and not isinstance(formula, str):
            is_fixed = isinstance(formula, sp.ImmutableMatrix)
            return _form_of(formula if is_fixed else sp.ImmutableMatrix(formula), kept)
        return _form_of(sp.sympify(formula, strict=True), kept)
    except (TypeError, ValueError):
        raise ValueError(
            f"evaluate takes a SymPy formula, or a column or a matrix of them, got {formula!r}"
        ) from None


def stacked(values: Sequence[Any], samples: tuple[int, ...]) -> Array:
    """Give each of a compiled function's values a row. One that is not real is NaN."""
    rows = np.empty((len(values), *samples))
    for row, value in enumerate(values):
        is_complex = np.iscomplexobj(value)
        rows[row] = np.where(value.imag, np.nan, value.real) if is_complex else value
    return rows


def by_name(form: Form, known: Mapping[str, Any], samples: tuple[int, ...]) -> Array:
    """Evaluate a form, given the value of each name, or a `partial` that computes it if needed."""
    names, function = _compiled_by_name(form.blank)
    if missing := [name for name in names if name not in known]:
        raise not_in_run(missing, known)
    with np.errstate(all="ignore"):
        values = (known[n]() if isinstance(known[n], partial) else known[n] for n in names)
        return stacked(function(*form.numbers, *(np.asarray(v, float) for v in values)), samples)


def not_in_run(missing: Iterable[str], known: Iterable[str]) -> ValueError:
    return ValueError(
        f"The formula holds {', '.join(sorted(missing))}, which this run does not have. It has "
        f"{', '.join(known)}. Substitute a number for it, or list it under parameters."
    )


@lru_cache(maxsize=256)
def _form_of(formula: Any, kept: frozenset[float]) -> Form:
    numbers: list[float] = []

    def outline(part: Any) -> Any:
        """Return a tree of plain tuples, which is far quicker to build than a formula."""
        if part.is_Float and abs(number := float(part)) not in kept:
            numbers.append(number)
            return len(numbers) - 1
        is_rate = part.is_Derivative and part.expr.args == part.variables[:1]
        if not part.args or is_rate or isinstance(part, AppliedUndef):
            return part
        return (part.func, *map(outline, part.args))

    if not formula.is_Matrix:
        return Form(_rebuilt((sp.Tuple, outline(formula))), tuple(numbers), ())
    entries = _rebuilt((sp.Tuple, *map(outline, formula.flat())))
    return Form(entries, tuple(numbers), formula.shape[: 1 if formula.cols == 1 else 2])


@lru_cache(maxsize=256)
def _rebuilt(outline: Any) -> Any:
    def build(part: Any) -> Any:
        if isinstance(part, tuple):
            return part[0](*map(build, part[1:]))
        return _numbers(part + 1)[part] if isinstance(part, int) else part

    return build(outline)


@lru_cache(maxsize=256)
def _compiled_by_name(form: Form) -> tuple[list[str], Compiled]:
    entries = as_symbols(form.entries)
    names = sorted({symbol.name for symbol in entries.free_symbols - {*form.symbols}})
    return names, compiled_in((*(s.name for s in form.symbols), *names), entries, arrays=True)


@lru_cache(maxsize=256)
def compiled_in(names: tuple[str, ...], entries: Any, arrays: bool = False) -> Compiled:
    """Return a function of the symbols with these names, which may be as odd as "lambda"."""
    safe = {name: sp.Symbol(f"_v{index}") for index, name in enumerate(names)}
    entries = entries.xreplace({symbol: safe[symbol.name] for symbol in entries.free_symbols})
    return compile_formulas([*safe.values()], entries, arrays=arrays)
