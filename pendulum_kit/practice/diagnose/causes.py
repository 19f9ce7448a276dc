"""The general diagnoses: each one's stable name, and what the student is told.

Each says what kind of slip was made and where to look, and leaves the repair to the student. Only
the answer is known, so each describes the answer, and never the steps that led to it.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..compare.rounding import CLOSE
from ..feedback import Finding

_MESSAGES = {
    "sign": "{} has the wrong sign. Check each minus sign, and which way counts as positive.",
    "factor": "{} is too {} by a constant factor. Look for a number that was dropped, counted "
    "twice or not converted.",
    "pi": "{} is too {} by a factor that holds π. A full turn, or one cycle, is 2π radians.",
    "degrees": "Degrees and radians are mixed up. Sines and cosines take radians; see which the "
    "question gives, and which it asks for.",
    "sine-cosine": "A sine stands where a cosine belongs, or the reverse. Picture the angle at "
    "zero: which parts should vanish there?",
    "swapped-symbols": "{} and {} are in each other's places. Check what each one stands for.",
    "wrong-symbol": "{} appears where another quantity belongs. Check what it stands for.",
    "missing-term": "A term is missing. List everything that contributes, and find each of those "
    "in your answer.",
    "stray-term": "One term does not belong. For each term, name the thing that causes it.",
    "term": "This differs from the right result by a single term. Is a term missing or extra, or "
    "does one have the wrong size?",
    "missing-factor": "A factor is missing, or its power is too low. Go through your working, and "
    "see what each step multiplies or divides by.",
    "stray-factor": "A factor does not belong, or its power is too high. Name the step that each "
    "factor came from.",
    "small-angle": "An angle stands where its sine belongs. That holds only for small angles.",
    "form": "This is the right equation, but scaled or rearranged from the form that is asked for.",
    "wrong-function": "{} are mixed up. Try a case in which you know the answer.",
    "missing-case": "Different cases need different results, and one of them is not provided for.",
    "condition": "A condition is the wrong way round. Try one case on each side of it.",
    "one-term": "One term is wrong, and the rest is right. Derive each term again.",
    "turns": "That is the right direction, but whole turns away from the range that is asked for.",
    "power": "Something is raised to the wrong power. Check each square, root and division.",
    "root": "A square root is missing, or is there when it should not be.",
    "brackets": "{0}. Are brackets missing? Python reads `a {1} b {2} c` as `(a {1} b) {2} c`.",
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
    "order": "The values may be right but in another order. Check which is asked for first.",
    "shape": "The answer should be {}, and yours is {}.",
    "entries": "Look at {}. (We count from 1 here.)",
    "close": CLOSE.message,
    "number": "This is a number, and the question asks for a formula. Use the symbols, in place "
    "of their values.",
    "too-few": "There are too few equations: they do not determine {}.",
    "contradiction": "No motion can satisfy all of {}: they contradict each other.",
    "two-motions": "These equations allow a second acceleration besides the true one. Squaring an "
    "equation, or taking only the size of each side, loses its signs.",
    "never-holds": "In this system, {} does not always hold.",
    "missing-force": "A term in {} is left out of one equation. List every force on that body: a "
    "contact or a string acts on both of the bodies that it joins.",
    "missing-inertia": "A term that holds an acceleration is missing. Is a mass or a moment of "
    "inertia left out, or a part of a body's acceleration?",
    "at-rest": "Forces are balanced as if a body were at rest. A tension or a normal force equals "
    "a weight only if the body does not accelerate.",
    "direction": "One term has the right size, but its sign is right in only some cases. "
    "Does it reverse when it should?",
    "left-out": "The motion depends on {}, and your equations do not. Is a force or an "
    "inertia left out?",
    "motion": "These equations give other accelerations than the true ones.",
    "region": "This is right in some cases, but not when {}.",
}
# A slip costs little if it is common and specific. The cheapest account of an answer is given.
DECLARED = 13  # Two declared mistakes cost more than one plain slip, and less than one vague one.
COSTS: dict[Any, float] = {
    **dict.fromkeys(("sign", "direction", "degrees", "turns", "transposed", "close"), 20),
    **dict.fromkeys(("sine-cosine", "inverted"), 21),
    **dict.fromkeys(("order", "brackets", "missing-force"), 22),
    "wrong-symbol": 23,  # It claims less than a swap, where both give the answer.
    **dict.fromkeys(("factor", "pi", "swapped-symbols", "small-angle", "wrong-function"), 24),
    **dict.fromkeys(("missing-inertia", "at-rest", "missing-case", "condition"), 25),
    **{"missing-term": 23.5, "missing-factor": 25.5, "root": 26.5},
    **{"missing-symbol": 27, "stray-term": 27, "stray-symbol": 28, "term": 28},
    **{"power": 30, "stray-factor": 29, "one-term": 50},
}
_TWO_SLIPS = "This may be two slips at once. Read each note as if the other slip were mended."


def found(cause: str, *details: str) -> Finding:
    return Finding(cause, _MESSAGES[cause].format(*details))


def cost(findings: Iterable[Finding]) -> float:
    return sum(COSTS.get(finding.cause, DECLARED) for finding in findings)


def together(findings: Sequence[Finding]) -> Finding:
    """Report one slip, or two. Other slips might give the same answer, so two are only offered."""
    first, last = findings[0], findings[-1]
    if first == last:
        return first._replace(message="In two places: " * (len(findings) > 1) + first.message)
    cause = " + ".join(dict.fromkeys(str(finding.cause) for finding in findings))
    return Finding(cause, f"{_TWO_SLIPS}\n\n1. {first.message}\n2. {last.message}")


def from_ratio(ratio: float, is_whole: bool, tolerance: float = 1e-5) -> list[Finding]:
    """Explain an answer, or a term, that is `ratio` times the right one."""
    subject, size = "The whole answer" if is_whole else "One term", abs(ratio)
    sign = [found("sign", subject)] if ratio < 0 else []
    if _is_near(size, [1], tolerance):
        return sign
    if _is_near(size, [math.pi / 180, (math.pi / 180) ** 2], 0.005):
        return [found("degrees"), *sign]
    if _is_near(size, [1], max(2e-3, min(3 * tolerance, 0.05))):
        return [found("close"), *sign]
    has_pi = _is_near(size, np.outer([math.pi, math.pi**2], [1 / 4, 1 / 2, 1, 2, 4]).flat, 1e-3)
    return [found("pi" if has_pi else "factor", subject, "large" if size > 1 else "small"), *sign]


def of_a_number(ratio: float, tolerance: float) -> list[Finding]:
    """Do the same for a number. That is a multiple of any other, so few factors are evidence."""
    findings = from_ratio(ratio, True, tolerance) if 0 < abs(ratio) < math.inf else []
    familiar = _is_near(abs(ratio), (2, 4, 10, 100, 1000, 1e6), min(tolerance, 0.005))
    return findings if familiar or "factor" not in [finding.cause for finding in findings] else []


def _is_near(size: float, values: Iterable[float], within: float) -> bool:
    return any(abs(size / value**power - 1) <= within for value in values for power in (1, -1))


def wrong_shape(*shapes: tuple[int, ...]) -> Finding:
    """Compare the shape of the right answer with that of the student's."""
    words = ("a single value", "a list of {}", "a {} matrix")
    described = (words[min(len(s), 2)].format(" × ".join(map(str, s))) for s in shapes)
    return found("shape", *described)


def describe_place(index: int, shape: tuple[int, ...]) -> str:
    if len(shape) == 2 and 1 not in shape:
        return f"row {index // shape[1] + 1}, column {index % shape[1] + 1}"
    return f"entry {index + 1}"


def describe_entries(off: Sequence[int], shape: tuple[int, ...]) -> Finding:
    places = "; ".join(describe_place(index, shape) for index in off[:9])
    return found("entries", places + f"; and {len(off) - 9} more" * (len(off) > 9))
