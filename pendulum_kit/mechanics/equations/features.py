"""What the solver's steps and a run's samples must resolve, besides the state.

A formula can do something brief only where one of its functions does: where the argument of exp,
tanh and the like passes through small values, where a denominator is small, or where a wave or a
table moves on. One rule covers them all: follow each function's argument. On a logarithmic scale,
an argument gives warning of a narrow pulse from far away, which the pulse's own tails do not.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy as sp

from .switches import CORNERS, COUNTING

_WAVES = (sp.sin, sp.cos, sp.tan)
_NOT_SMOOTH = (*CORNERS, sp.DiracDelta, sp.atan2, sp.asin, sp.acos, sp.log)
_GENTLE = 3  # A force that falls off no faster than this power of distance is felt from afar.


class Feature(NamedTuple):
    limiter: Any  # integrated beside the state, only so that the solver's steps resolve it
    phase: Any  # changes by about 1 from one sample to the next, at most


def features(formula: Any, changing: set[Any], seen: set[Any], power: Any = 1) -> Iterator[Feature]:
    """Yield the features of `formula**power`. Waves in the symbols `seen` need no step limiter."""
    if not formula.free_symbols & changing:
        return
    if isinstance(formula, sp.Piecewise):  # An argument may have no value in the other cases.
        earlier: list[Any] = []
        for value, when in formula.args:
            yield from features(when, changing, seen)
            for limiter, phase in features(value, changing, seen):
                yield Feature(sp.Piecewise(*earlier, (limiter, when), (0, True)), phase)
            earlier.append((0, when))
        return
    power = power * _exponent(formula) if formula.is_Pow else power if formula.is_Mul else 1
    for part in formula.args:
        yield from features(part, changing, seen, power)
    inside = formula.args[0] if formula.args else formula
    if formula.is_Pow and formula.exp.free_symbols & changing:
        yield _on_log_scale(formula.exp * sp.log(abs(inside)))
    elif formula.is_Pow and formula.exp.could_extract_minus_sign() and not inside.has(sp.Abs):
        size = sp.log(inside**2 + 1e-300)
        yield Feature(size if -power * degree(inside, changing) > _GENTLE else 0, 2 * size)
    elif isinstance(formula, _WAVES):
        yield Feature(0 if inside.free_symbols & changing <= seen else sp.sin(inside), 4 * inside)
    elif isinstance(formula, COUNTING):
        yield Feature(0, 8 * inside / (formula.args[1] if isinstance(formula, sp.Mod) else 1))
    elif hasattr(formula, "spacing"):  # A table of time limits the step by its spacing.
        if math.isfinite(formula.spacing):
            row = inside / formula.spacing + (crowded := formula.crowded(inside))
            yield Feature(crowded if str(inside) == "_t" else sp.sin(row), 8 * row)
    elif isinstance(formula, sp.Function) and not isinstance(formula, _NOT_SMOOTH):
        yield _on_log_scale(inside)


def _on_log_scale(argument: Any) -> Feature:
    return Feature(sp.log(1 + argument**2), 16 * sp.asinh(argument))


def degree(formula: Any, changing: set[Any]) -> Any:
    """Return the highest power of the state in a formula, taking sin(x) and the like as x."""
    degrees = [degree(part, changing) for part in formula.args]
    if formula.is_Pow:
        return degrees[0] * abs(_exponent(formula))
    return sum(degrees) if formula.is_Mul else max(degrees, default=int(formula in changing))


def _exponent(power: Any) -> Any:
    """Return a power's exponent. One that is not a number is taken to be large."""
    return power.exp if power.exp.is_number else -99 if power.exp.could_extract_minus_sign() else 99
