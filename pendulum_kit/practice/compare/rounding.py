"""Recognise a right answer whose constants have been rounded, as in 0.667 for 2/3.

The answer is a tree or a Python function. Its decimals are fitted, to find what they stand for.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from types import FunctionType
from typing import Any

import numpy as np

from ..feedback import Finding, listed, quote
from .tree import Node, replace, walk

ROUNDED = "right, but rounded"  # the cause of a finding that counts as right
CLOSE = Finding(
    "close", "This is close, but not close enough. If you have rounded, keep more digits."
)
_THREE_DIGITS = 0.005  # the largest relative error that rounding to three digits can make
_MOST_CONSTANTS = 24


def decimals(answer: Any) -> list[float]:
    """List the numbers that were written with a decimal point."""
    if isinstance(answer, Node):
        typed = [*_decimal_leaves(answer).values()]
    else:
        code = answer.__code__ if isinstance(answer, FunctionType) else None
        typed = [*code.co_consts, *map(answer.__globals__.get, code.co_names)] if code else []
    return list(dict.fromkeys(value for value in typed if isinstance(value, float) and value))


def _decimal_leaves(tree: Node) -> dict[Node, float]:
    leaves = (node for node in walk(tree) if not node.args)
    return {leaf: float(leaf.value) for leaf in leaves if getattr(leaf.source, "is_Float", False)}


def is_short(value: float, digits: int) -> bool:
    return math.isclose(float(f"{value:.{digits}g}"), value, rel_tol=1e-9)


def explain(
    answer: Any, values: Any, right: Any, is_right: Callable[[Any], bool], tolerance: float
) -> Finding | None:
    """See if the answer is right but for its decimals. ``values(answer)`` should be `right`."""
    every = decimals(answer)
    long = [value for value in every if not is_short(value, 2)]
    typed = [value for value in long if is_short(value, 6)]
    for constants in dict.fromkeys(map(tuple, (typed, long, every))):
        exact = _fit(np.array(constants), lambda new: values(_rebuilt(answer, new)), right)
        if not (exact and is_right(_rebuilt(answer, exact))):
            continue
        more_digits_asked = 1e-9 < tolerance < _THREE_DIGITS
        if all(map(_is_fair, exact, exact.values())) and not more_digits_asked:
            words = listed([*dict.fromkeys(map(_stands_for, exact, exact.values()))][:3])
            return Finding(ROUNDED, f"You have rounded, which is fine here: {words}.")
        # Any number is near some other, but only a short one can be a rounding of it.
        if all(float(f"{e:.2g}") == d or abs(e / d - 1) < _THREE_DIGITS for d, e in exact.items()):
            return CLOSE
    return None


def _is_fair(typed: float, exact: float) -> bool:
    # SymPy works out 3 * 1.41 and 1 / 1.41 before anyone sees them, so digits cannot be compared.
    is_near = abs(typed / exact - 1) < _THREE_DIGITS
    if is_short(exact, 3):  # 9.8 needs no rounding, so 9.81 is another number; but 1 / 0.333 is 3.
        return is_near and not is_short(typed, 6)
    return float(f"{exact:.3g}") == typed if is_short(typed, 2) else is_near


def _fit(typed: Any, values: Callable[[dict[float, float]], Any], right: Any) -> dict[float, float]:
    """Find, by the Gauss-Newton method, constants within 5% of `typed` that give `right`."""
    usable = np.isfinite(right)
    if not (0 < len(typed) <= _MOST_CONSTANTS and usable.any()):
        return {}
    sizes = abs(right[usable]) + np.median(abs(right[usable])) + 1e-300

    def misses(scales: Any) -> Any:
        new = dict(zip(typed.tolist(), (typed * scales).tolist(), strict=True))
        return (values(new) - right)[usable] / sizes

    scales = np.ones(len(typed))
    for _ in range(5):
        here = misses(scales)
        slopes = np.array([misses(scales + step) - here for step in 1e-7 * np.eye(len(typed))])
        if not np.isfinite(slopes).all():
            return {}
        scales -= np.linalg.lstsq(slopes.T / 1e-7, here, rcond=1e-6)[0]
        if abs(scales - 1).max() > 0.05:
            return {}
    fitted = zip(typed.tolist(), scales.tolist(), strict=True)
    return {value: value * scale for value, scale in fitted if abs(scale - 1) > 1e-9}


def _rebuilt(answer: Any, new: Mapping[float, float]) -> Any:
    """Return the answer with other values for its decimals."""

    def changed(value: Any) -> Any:
        return new.get(value, value) if isinstance(value, float) else value

    if isinstance(answer, Node):
        old = _decimal_leaves(answer).items()
        return replace(answer, {n: Node("rough", value=new[was]) for n, was in old if was in new})
    code = answer.__code__.replace(co_consts=tuple(map(changed, answer.__code__.co_consts)))
    names = {name: changed(value) for name, value in answer.__globals__.items()}
    return FunctionType(code, names, None, answer.__defaults__, answer.__closure__)


def _stands_for(typed: float, exact: float) -> str:
    """Name the exact value as a fraction, or with pi or a square root, if it is one of those."""
    start, size = f"{quote(f'{abs(typed):.6g}')} stands for", abs(exact)
    for form, rational in (("{}{}", size), ("{}*pi{}", size / math.pi), ("sqrt({}{})", size**2)):
        top, bottom = Fraction(rational).limit_denominator(360).as_integer_ratio()
        if math.isclose(top / bottom, rational, rel_tol=1e-10):
            closed = form.format(top, f"/{bottom}" * (bottom > 1)).removeprefix("1*")
            return f"{start} {quote(closed)}"
    return f"{start} {quote(f'{size:.8g}…')}"
