"""Sliders with units. Angles are degrees on the slider and radians in the code."""

import inspect
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from ipywidgets import FloatLogSlider, FloatSlider, ValueWidget
from traitlets import CFloat

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# ipywidgets 7, which Colab has, needs a step; it leaves a value between steps alone.
_STEPLESS = FloatSlider.step.allow_none
_GREEK = {unicodedata.name(c).split()[-1].lower(): c for c in "αβγδεζηθκλμνξρστφχψω"}
_GREEK |= {name.title(): letter.upper() for name, letter in _GREEK.items()}
_DEGREES = re.compile(r"°\s*($|/|per\b|[·*]?\s*s\b)")  # An angle or its rate, but not °C.


class _LinearSlider(FloatSlider):
    # By default the kernel sends each value back to the page, which delays the player's answer.
    value = CFloat(0).tag(sync=True, echo_update=False)


class _LogSlider(FloatLogSlider):
    value = CFloat(1).tag(sync=True, echo_update=False)


@dataclass(frozen=True, kw_only=True)
class Slider:
    """One number that a reader can drag or type.

    ``value``, ``min``, ``max`` and ``step`` are in ``unit``. If that is ``°`` or ``°/s``, the
    function under the slider receives radians. A ``log`` slider suits a range of several decades,
    and has no steps. The label defaults to the argument's name: ``theta1`` shows as θ₁.
    """

    value: float = 1.0
    min: float = 0.0
    max: float = 10.0
    step: float | None = None
    unit: str = ""
    label: str = ""
    log: bool = False

    def __post_init__(self) -> None:
        for name in ("value", "min", "max"):
            number = getattr(self, name)
            if not isinstance(number, Real) or not math.isfinite(number):
                raise ValueError(f"a slider's {name} must be a finite number, got {number!r}")
        if not (self.min <= self.value <= self.max and self.min < self.max):
            raise ValueError(
                "a slider needs min < max with its value between them, "
                f"got min={self.min}, value={self.value}, max={self.max}"
            )
        if self.log and self.min <= 0:
            raise ValueError(f"a log slider's min must be positive, got {self.min}")
        if self.step is not None and (self.log or not self._lands_on_value(self.step)):
            raise ValueError(
                f"a slider's step must be positive and lead from min={self.min} to "
                f"value={self.value}, and a log slider takes none; got step={self.step}"
            )

    def _lands_on_value(self, step: float) -> bool:
        return 0 < step < math.inf and abs(math.remainder(self.value - self.min, step)) < step / 1e6

    def widget(self, name: str, continuous: bool) -> ValueWidget:
        """Return a new control for the argument ``name``; `explore` calls this."""
        stem = name.rstrip("0123456789")
        label = self.label or _GREEK.get(stem, stem) + name[len(stem) :].translate(_SUBSCRIPTS)
        common = {
            "value": self.value,
            "description": f"{label} ({self.unit})" if self.unit else label,
            "continuous_update": continuous,
        }
        # The browser moves any value to the nearest step, even the first: 2 kg would become 1.995.
        if self.log:
            low, high = math.log10(self.min), math.log10(self.max)
            digits = ".3g" if self.min >= 1e-3 else ".1e"
            step = None if _STEPLESS else (high - low) / 200
            return _LogSlider(min=low, max=high, step=step, readout_format=digits, **common)
        coarse = _round_step(self.max - self.min)
        step = self.step or next(filter(self._lands_on_value, (coarse, coarse / 10)), None)
        step = step or (None if _STEPLESS else coarse / 10)
        mantissa, exponent = f"{step or coarse / 10:.9e}".split("e")
        decimals = len(mantissa.rstrip("0")) - 2 - int(exponent)  # Those that show one step.
        size = math.floor(math.log10(max(-self.min, self.max)))
        digits = f".{max(decimals, 0)}f" if -4 < size < 6 else f".{decimals + size}e"
        return _LinearSlider(min=self.min, max=self.max, step=step, readout_format=digits, **common)

    def in_si(self, shown: float) -> float:
        """Return the value that the function receives; `explore` calls this."""
        return math.radians(shown) if _DEGREES.match(self.unit) else shown


def as_sliders(given: Any, function: Callable[..., Any]) -> dict[str, Slider | ValueWidget]:
    """Make a slider of each ``(min, max)`` or ``(min, max, step)``.

    It starts at the function's own default for that argument, or else at the middle step.
    """
    usage = 'sliders must look like {"L": (0.1, 3)} or {"L": pk.Slider(value=1, min=0.1, max=3)}'
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise ValueError(f"{usage}, with each name in quotation marks")
    sliders, arguments = dict(given), inspect.signature(function).parameters
    for name, ends in given.items():
        if isinstance(ends, Slider | ValueWidget):
            continue
        is_range = isinstance(ends, tuple | list) and len(ends) in (2, 3)
        if not is_range or not all(isinstance(end, Real) and math.isfinite(end) for end in ends):
            raise ValueError(f"{usage}, but {name} has {ends!r:.80}")
        low, high, step = [*map(float, ends), 0][:3]
        value = getattr(arguments.get(name), "default", None)
        if not isinstance(value, Real):
            stride = step or _round_step(abs(high - low) or 1)
            value = float(f"{low + stride * round((high - low) / stride / 2):.12g}")
        sliders[name] = Slider(value=float(value), min=low, max=high, step=step or None)
    return sliders


def tidy(widget: ValueWidget, value: Any) -> Any:
    """Undo the browser's rounding, which returns 9.8 as 9.799999999999999 and 0 as 2e-16."""
    if isinstance(widget, FloatSlider) and abs(value) < 1e-14 * (widget.max - widget.min):
        return 0.0
    return float(f"{value:.12g}") if isinstance(value, float) else value


def _round_step(span: float) -> float:
    """Return the power of ten that divides a range into 100 to 1000 steps."""
    return 10.0 ** math.floor(math.log10(span / 100))
