"""Checks on the numbers that users hand to the models."""

import math
from typing import Any


def number(name: str, value: Any, kind: str = "number") -> float:
    """Return `value` as a finite float, or say what `name` should have been."""
    result = _as_float(value)
    if not math.isfinite(result):
        raise ValueError(f"{name} must be a finite {kind}, got {_shown(value)}")
    return result


def positive(name: str, value: Any, kind: str = "number") -> float:
    """Return `value` as a finite float above zero."""
    result = _as_float(value)
    if not 0 < result < math.inf:
        raise ValueError(f"{name} must be a positive {kind}, got {_shown(value)}")
    return result


def at_least(low: float, name: str, value: Any, kind: str = "number") -> float:
    """Return `value` as a finite float that is no less than `low`."""
    result = _as_float(value)
    if not low <= result < math.inf:
        raise ValueError(f"{name} must be a finite {kind}, {low:g} or more, got {_shown(value)}")
    return result


def between(low: float, high: float, name: str, value: Any) -> float:
    """Return `value` as a float from `low` to `high`."""
    result = _as_float(value)
    if not low <= result <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, got {_shown(value)}")
    return result


def store(model: object, **values: float) -> None:
    """Keep checked values on a frozen model, so that SymPy and NumPy numbers become floats."""
    for name, value in values.items():
        object.__setattr__(model, name, value)


def _as_float(value: Any) -> float:
    if isinstance(value, str | bytes | complex) or getattr(value, "ndim", 0) > 0:
        return math.nan
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _shown(value: Any) -> str:
    return f"the text {value!r}" if isinstance(value, str) else str(value)
