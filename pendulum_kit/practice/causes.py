"""The general diagnoses: each one's stable name, and what the student is told.

Each says what kind of slip was made and where to look, and leaves the repair to the student.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pendulum_kit.practice.feedback import Finding, quote

_MESSAGES = {
    "sign": "{} has the wrong sign. Which direction is positive, and which way does this point?",
    "factor": "{} is too {} by a constant factor. Look for a number that was dropped, counted "
    "twice or not converted.",
    "degrees": "Degrees and radians are mixed up. In formulas and in code, angles are in radians.",
    "sine-cosine": "A sine and a cosine are mixed up. Picture the angle at zero: which parts "
    "should vanish there?",
    "swapped-symbols": "{} and {} have changed places. Check what each one stands for.",
    "wrong-symbol": "{} appears where another quantity belongs. Check what it stands for.",
    "missing-term": "{} missing. List everything that contributes, and find each in your answer.",
    "stray-term": "One term does not belong. For each term, name the thing that causes it.",
    "missing-factor": "A factor is missing. Go through your working one step at a time, and see "
    "what each step multiplies by.",
    "stray-factor": "A factor does not belong. For each one, name the step that it came from.",
    "small-angle": "An angle stands where its sine belongs. That holds only for small angles.",
    "form": "This is the right equation, but scaled or rearranged from the form that is asked for.",
    "power": "Something is raised to the wrong power. Check each square, root and division.",
    "inverted": "The answer is upside down. Should it grow or shrink as each quantity grows?",
    "units": "The units do not balance: {}.",
    "missing-symbol": "The answer should depend on {}, and yours does not.",
    "stray-symbol": "Your answer depends on {}, and it should not.",
    "extra-factor": "This differs from the right equation by a factor that can be zero, so the "
    "two do not have the same solutions.",
    "trivial": "This says only that 0 = 0, which is true of any motion.",
    "impossible": "This equation can never hold, given which quantities are positive. Check its "
    "signs, and that the unknown has not cancelled.",
    "transposed": "Rows and columns have changed places. What does each row stand for, and each "
    "column?",
    "order": "The values are right but in another order. Check which is asked for first.",
    "shape": "The answer should be {}, and yours is {}.",
    "entries": "{} The rest is right.",
    "close": "This is very close, but not equal. Keep more digits, or the exact form.",
    "region": "This is right in some cases, but not when {}.",
}
DEGREE = math.pi / 180


def found(cause: str, *details: str) -> Finding:
    return Finding(cause, _MESSAGES[cause].format(*details))


def from_ratio(ratio: float, *, lone_number: bool, tolerance: float) -> Finding | None:
    """Explain an answer that is `ratio` times the right one."""

    def near(values: Iterable[float], within: float = tolerance) -> bool:
        return any(abs(ratio / v**power - 1) <= within for v in values for power in (1, -1))

    if near([-1]):
        return found("sign", "The whole answer")
    if near([DEGREE, DEGREE**2]):
        return found("degrees")
    if abs(ratio - 1) < max(2e-3, min(3 * tolerance, 0.05)):
        return found("close")
    # Any number is some multiple of any other, so only a telling factor, closely met, counts.
    if lone_number and not near([2, 4, 10, 100, 1000, 1e6, 2 * math.pi], min(tolerance, 0.005)):
        return None
    finding = found("factor", "The whole answer", "large" if abs(ratio) > 1 else "small")
    return finding._replace(message=finding.message + " Its sign is wrong too." * (ratio < 0))


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def describe_shape(shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return f"a list of {shape[0]}" if shape else "a single value"
    return f"a {' × '.join(map(str, shape))} matrix"


def describe_place(index: int, shape: tuple[int, ...]) -> str:
    if len(shape) == 2 and 1 not in shape:
        return f"row {index // shape[1] + 1}, column {index % shape[1] + 1}"
    return f"entry {index + 1}"


def describe_entries(off: Sequence[int], shape: tuple[int, ...]) -> str:
    places = "; ".join(describe_place(index, shape) for index in off[:9])
    return f"Look at {places}{f'; and {len(off) - 9} more' * (len(off) > 9)}."


def describe_inputs(inputs: dict[str, Any]) -> str:
    return listed([quote(f"{name} = {_text(value, 10)}") for name, value in inputs.items()])


def concrete_case(inputs: dict[str, Any], yours: Any, right: Any, what: str) -> Finding:
    """Give one case with both values, to enough digits that they differ."""
    digits = next((n for n in range(4, 17) if _text(yours, n) != _text(right, n)), 17)
    start = f"With {describe_inputs(inputs)}, {what}" if inputs else what[0].upper() + what[1:]
    return Finding(
        None, f"{start} {_text(yours, digits)}.", f"The right value is {_text(right, digits)}."
    )


def _text(value: Any, digits: int) -> str:
    if isinstance(value, list | tuple) or np.ndim(value):
        parts = [_text(part, digits) for part in value[:9]] + ["…"] * (len(value) > 9)
        return f"({', '.join(parts)})"
    if not isinstance(value, float | np.floating):
        return str(value)
    return "no real value" if math.isnan(value) else f"{value + 0.0:.{digits}g}"
