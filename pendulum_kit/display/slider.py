"""Sliders with units. Angles are degrees on the slider and radians in the code."""

import math
from dataclasses import dataclass
from numbers import Real

from ipywidgets import FloatLogSlider, FloatSlider, ValueWidget

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# ipywidgets 7, which Colab has, needs a step; it leaves a value between steps alone.
_STEPLESS = FloatSlider.step.allow_none
_GREEK = {"theta": "θ", "omega": "ω", "alpha": "α", "beta": "β", "gamma": "γ", "phi": "φ"}


@dataclass(frozen=True, kw_only=True)
class Slider:
    """One number that a reader can drag or type.

    ``value``, ``min``, ``max`` and ``step`` are in ``unit``. If that starts with ``°``, the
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

    def _widget(self, name: str, continuous: bool) -> ValueWidget:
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
            return FloatLogSlider(min=low, max=high, step=step, readout_format=digits, **common)
        coarse = 10 ** math.floor(math.log10((self.max - self.min) / 100))
        step = self.step or next(filter(self._lands_on_value, (coarse, coarse / 10)), None)
        step = step or (None if _STEPLESS else coarse / 10)
        decimals = f"{step or coarse / 10:.10f}".rstrip("0").partition(".")[2]
        digits = f".{len(decimals)}f"
        return FloatSlider(min=self.min, max=self.max, step=step, readout_format=digits, **common)

    def _in_si(self, shown: float) -> float:
        return math.radians(shown) if self.unit.startswith("°") else shown
