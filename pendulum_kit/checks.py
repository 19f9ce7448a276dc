"""Checks on the numbers that users hand to the models."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any


def such_that(is_allowed: Callable[[float], bool], name: str, value: Any, meaning: str) -> float:
    """Return `value` as a float that is allowed, or say that `name` must be `meaning`."""
    try:
        is_real = not isinstance(value, str | bytes | complex) and getattr(value, "ndim", 0) == 0
        if is_real and is_allowed(result := float(value)):
            return result
    except (TypeError, ValueError, OverflowError):
        pass
    shown = f"the text {value!r}" if isinstance(value, str) else str(value)
    raise ValueError(f"{name} must be {meaning}, got {shown}")


def number(name: str, value: Any, kind: str = "number") -> float:
    """Return `value` as a finite float."""
    return such_that(math.isfinite, name, value, f"a finite {kind}")


def positive(name: str, value: Any, kind: str = "number") -> float:
    """Return `value` as a finite float above zero."""
    return such_that(lambda x: 0 < x < math.inf, name, value, f"a positive {kind}")


def at_least(low: float, name: str, value: Any, kind: str = "number") -> float:
    """Return `value` as a finite float that is no less than `low`."""
    meaning = f"a finite {kind}, {low:g} or more"
    return such_that(lambda x: low <= x < math.inf, name, value, meaning)


def between(low: float, high: float, name: str, value: Any) -> float:
    """Return `value` as a float from `low` to `high`."""
    return such_that(lambda x: low <= x <= high, name, value, f"a number from {low:g} to {high:g}")


not_negative = partial(at_least, 0)


def store(model: object, names: str, check: Callable[..., float], *kind: str) -> None:
    """Check these fields of a frozen model, and keep them as floats even if they were SymPy's."""
    for name in names.split():
        object.__setattr__(model, name, check(name, getattr(model, name), *kind))
