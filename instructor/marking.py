"""For hidden tests: give marks part by part, each with a diagnosis that holds no answer.

End a test cell with `score(part, part, ...)`. The result is a number, so nbgrader reads it as
partial credit too.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import sympy as sp

from pendulum_kit.coursework import is_blank
from pendulum_kit.practice.exercise import Exercise, Mistake

__all__ = ["formula", "holds", "number", "score"]

# These come from a package, a file, a network or a keyboard that the student had and we lack.
UNAVAILABLE = (ImportError, OSError, EOFError)
_UNANSWERED = ("unanswered", "Not answered.")


class Score(float):
    """Marks earned, and in `faults` what became of the rest."""

    faults: list[dict[str, Any]]

    def __new__(cls, earned: float, faults: list[dict[str, Any]]) -> "Score":
        self = super().__new__(cls, earned)
        self.faults = faults
        return self


def score(*parts: Score) -> Score:
    """Add up the parts of a question."""
    return Score(round(sum(parts), 9), [fault for part in parts for fault in part.faults])


def formula(
    points: float,
    label: str,
    answer: Any,
    expected: Any,
    *,
    mistakes: Mapping[str, Any] | None = None,
    follows: Callable[[], Any] | None = None,
    constants: Mapping[sp.Symbol, float] | None = None,
    **options: Any,
) -> Score:
    """Mark a SymPy answer, a function or a whole model, with the options of `pk.Exercise`.

    `mistakes` maps a diagnosis to the wrong answer that earns it. `follows` works the answer out
    from the student's earlier ones: matching that instead earns half marks. `constants` are
    symbols whose value, as the question gives it, may be written in their place.
    """
    numeric = isinstance(answer, sp.Basic) and answer.has(sp.Float)

    def plain(value: Any) -> Any:
        return value.subs(constants) if constants and numeric else value

    answer, expected = plain(answer), plain(expected)
    known = [
        Mistake(answer=plain(slip), name=why, message=why) for why, slip in (mistakes or {}).items()
    ]
    feedback = Exercise(expected=expected, mistakes=known, **options).check(answer)
    if feedback:
        return Score(points, [])
    if feedback.status == "untouched":
        return lost(points, *_UNANSWERED, label=label)
    with suppress(Exception):  # the earlier answers may be anything
        carried = plain(follows()) if follows else sp.S.Zero
        if carried.free_symbols and Exercise(expected=carried, **options).check(answer):
            return _followed_through(points, label)
    if feedback.cause is None:  # its message is then one case, which says little without the answer
        message = "This is not equivalent to the right answer, and matches no common slip."
        return lost(points, "other", message, label=label)
    judged = feedback.cause not in ("error", "endless", "unevaluated")
    return lost(points, feedback.cause, feedback.spoiler_free, label=label, judged=judged)


def number(
    points: float,
    label: str,
    answer: Any,
    expected: float,
    *,
    within: float = 0.005,
    absolute: float = 0.0,
    mistakes: Mapping[str, float] | None = None,
    follows: Callable[[], Any] | None = None,
    hint: str = "",
) -> Score:
    """Mark a number, to the fraction `within` or to the amount `absolute`, whichever is more.

    `mistakes` and `follows` are as for a formula.
    """
    if is_blank(answer):
        return lost(points, *_UNANSWERED, label=label)
    try:
        value = float(answer.item() if hasattr(answer, "item") else answer)
    except (TypeError, ValueError, OverflowError):
        message = "This should be one real number, with no symbols or unit left in it."
        return lost(points, "not a number", message, label=label)
    if math.isclose(value, expected, rel_tol=within, abs_tol=absolute):
        return Score(points, [])
    with suppress(Exception):
        if follows and value and math.isclose(value, follows(), rel_tol=within):
            return _followed_through(points, label)
    slips = {
        **(mistakes or {}),
        "The size is right, but the sign is not.": -expected,
        "This has degrees where radians are meant, or the other way round.": min(
            (math.degrees(expected), math.radians(expected)), key=lambda slip: abs(slip - value)
        ),
    }
    for message, slip in slips.items():
        if math.isclose(value, slip, rel_tol=within):
            return lost(points, message, message, label=label)
    if not expected and not absolute:  # No fraction of zero allows for rounding.
        message = "This test has no tolerance (`absolute`), so it cannot judge this value."
        return lost(points, "no tolerance", message, label=label, judged=False)
    message = f"This is not the value for your own numbers. {hint}".strip()
    return lost(points, "wrong value", message, label=label)


def holds(points: float, label: str, test: Callable[[], object], message: str) -> Score:
    """Give marks if `test()` is true, and otherwise tell the student `message`."""
    try:
        return Score(points, []) if test() else lost(points, message, message, label=label)
    except MemoryError:
        raise
    except Exception as error:
        return crashed(points, error, label=label)


def _followed_through(points: float, label: str) -> Score:
    message = "Your method is right, and carries a mistake from an earlier answer: half marks."
    return Score(points / 2, lost(points / 2, "followed through", message, label=label).faults)


def lost(points: float, cause: str, message: str, *, label: str = "", **flags: bool) -> Score:
    """Return no marks. If the test `broke`, it may be at fault. If not `judged`, a person looks."""
    fault = {"label": label, "lost": points, "cause": cause, "message": message}
    return Score(0, [fault | {"broke": False, "judged": True} | flags])


def crashed(points: float, error: BaseException, *, label: str = "") -> Score:
    """Return no marks, naming only the kind of error: its text may hold the expected value."""
    kind = type(error).__name__
    message = f"Testing this answer raised {kind}. Is it complete, and named as the question asks?"
    if isinstance(error, AssertionError):
        message = "This answer did not pass every test."
    judged = not isinstance(error, UNAVAILABLE)
    return lost(points, kind, message, label=label, broke=True, judged=judged)
