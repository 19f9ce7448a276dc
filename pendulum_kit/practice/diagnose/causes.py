"""The general diagnoses: each one's stable name, and what the student is told.

Each says what kind of slip was made and where to look, and leaves the repair to the student. Only
the answer is known, so each describes the answer, and never the steps that led to it.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.rounding import CLOSE
from pendulum_kit.practice.feedback import Finding, as_text, describe_inputs

_MESSAGES = {
    "sign": "{} has the wrong sign. Check each minus sign, and which way counts as positive.",
    "factor": "{} is too {} by a constant factor. Look for a number that was dropped, counted "
    "twice or not converted.",
    "degrees": "Degrees and radians are mixed up. Sines and cosines take radians; see which the "
    "question gives, and which it asks for.",
    "sine-cosine": "A sine stands where a cosine belongs, or the reverse. Picture the angle at "
    "zero: which parts should vanish there?",
    "swapped-symbols": "{} and {} are in each other's places. Check what each one stands for.",
    "wrong-symbol": "{} appears where another quantity belongs. Check what it stands for.",
    "missing-term": "{} missing. List everything that contributes, and find each in your answer.",
    "stray-term": "One term does not belong. For each term, name the thing that causes it.",
    "missing-factor": "A factor is missing. Go through your working one step at a time, and see "
    "what each step multiplies by.",
    "stray-factor": "A factor does not belong. For each one, name the step that it came from.",
    "small-angle": "An angle stands where its sine belongs. That holds only for small angles.",
    "form": "This is the right equation, but scaled or rearranged from the form that is asked for.",
    "wrong-function": "{} are mixed up. Try a case in which you know the answer.",
    "missing-case": "Different cases need different results, and one of them is not provided for.",
    "condition": "A condition is the wrong way round. Try one case on each side of it.",
    "trend": "As {} grows, your answer {}. Should it?",
    "one-term": "One term is wrong, and the rest is right. Derive each term again.",
    "turns": "That is the right direction, but whole turns away from the range that is asked for.",
    "power": "Something is raised to the wrong power. Check each square, root and division.",
    "brackets": "{}. Are brackets missing? Python reads {} as {}.",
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
    "close": CLOSE.message,
    "number": "This is a number, and the question asks for a formula. Use the symbols, in place "
    "of their values.",
    "too-few": "There are too few equations: they do not determine {}.",
    "contradiction": "No motion can satisfy all of {}: they contradict each other.",
    "never-holds": "In this system, {} does not always hold.",
    "missing-force": "The force {} is left out of one equation. A contact or a string acts on "
    "both of the bodies that it joins.",
    "missing-inertia": "A mass times its acceleration is left out, as if a body were at rest. "
    "A tension or a normal force balances a weight only if the body does not accelerate.",
    "direction": "One term has the right size, but its sign is right in only some cases. "
    "Does it reverse when it should?",
    "left-out": "The motion depends on {}, and your equations do not. Is a force or an "
    "inertia left out?",
    "motion": "These equations give other accelerations than the true ones.",
    "region": "This is right in some cases, but not when {}.",
}
# A slip costs little if it is common and specific. The cheapest account of an answer is given.
COSTS: dict[Any, int] = {
    **dict.fromkeys(("sign", "direction", "degrees", "turns", "transposed"), 20),
    **dict.fromkeys(("sine-cosine", "inverted"), 21),
    "order": 19,  # Roots such as ±r, in another order, also have the wrong sign.
    "brackets": 22,
    "wrong-symbol": 23,  # it claims less than a swap, where both give the answer
    **dict.fromkeys(("factor", "swapped-symbols", "small-angle", "wrong-function"), 24),
    **dict.fromkeys(("missing-term", "missing-case", "condition"), 25),
    "missing-symbol": 26,
    **{"stray-term": 27, "stray-symbol": 28, "power": 29, "missing-factor": 30, "stray-factor": 31},
    "one-term": 33,
}
_TWO_SLIPS = "This may be two slips at once. Read each note as if the other slip were mended."
DEGREE = math.pi / 180


def found(cause: str, *details: str) -> Finding:
    return Finding(cause, _MESSAGES[cause].format(*details))


def is_general(finding: Finding) -> bool:
    """Tell the kit's diagnoses from an exercise's own."""
    return all(cause in _MESSAGES for cause in str(finding.cause).split(" + "))


def together(findings: Sequence[Finding]) -> Finding:
    """Report one slip, or two. Other slips might give the same answer, so two are only offered."""
    first, last = findings[0], findings[-1]
    if first == last:
        return first._replace(message="In two places: " * (len(findings) > 1) + first.message)
    cause = " + ".join(dict.fromkeys(str(finding.cause) for finding in findings))
    return Finding(cause, f"{_TWO_SLIPS}\n\n1. {first.message}\n2. {last.message}")


def from_ratio(
    ratio: float, *, factors: Sequence[float] | None, tolerance: float
) -> Finding | None:
    """Explain an answer that is `ratio` times the right one: any ratio, or only `factors`."""

    def near(values: Iterable[float], within: float = tolerance) -> bool:
        return any(abs(ratio / v**power - 1) <= within for v in values for power in (1, -1))

    if near([-1]):
        return found("sign", "The whole answer")
    if near([DEGREE, DEGREE**2]):
        return found("degrees")
    if abs(ratio - 1) < max(2e-3, min(3 * tolerance, 0.05)):
        return found("close")
    if factors and not near([*factors, *np.negative(factors)], min(tolerance, 0.005)):
        return None
    return found("factor", "The whole answer", "large" if abs(ratio) > 1 else "small")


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
    more = f"; and {len(off) - 9} more" if len(off) > 9 else ""
    return f"Look at {places}{more}. (We count from 1 here.)"


def concrete_case(inputs: dict[str, Any], yours: Any, right: Any, what: str) -> Finding:
    """Give one case with both values, to three digits or as many as tell them apart."""
    size = np.nanmax(np.abs([*np.ravel(yours), *np.ravel(right), 0]))
    # What cos(pi/2) leaves behind is shown as 0.
    yours, right = (
        np.where(np.abs(value) < 1e-13 * size, 0.0, value)[()] for value in (yours, right)
    )
    digits = next((n for n in range(3, 17) if as_text(yours, n) != as_text(right, n)), 17)
    start = f"With {describe_inputs(inputs)}, {what}" if inputs else what[0].upper() + what[1:]
    return Finding(
        None, f"{start} {as_text(yours, digits)}.", f"The right value is {as_text(right, digits)}."
    )
