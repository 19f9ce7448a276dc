"""An exercise: the right answer, the likely mistakes, hints and a worked solution."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from pendulum_kit.mechanics.system import System

from .compare.domain import read_ranges
from .compare.equivalence import read_expected
from .compare.guard import silence
from .compare.options import Options
from .compare.reading import UNTOUCHED, Formula, has_placeholder, is_function
from .compare.rounding import ROUNDED
from .compare.tree import Unreadable, name_of
from .diagnose.units import read_units
from .feedback import Feedback, Finding, Note, quote
from .grading import DesignGrader, FormulaGrader, FunctionGrader
from .models import ModelGrader
from .picture import Picture, comparison

_STUCK = "*Still stuck? Change* `.hint()` *to* `.solution()`."


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """A wrong `answer` that students often give, its stable `name`, and what to tell them.

    `answer` takes the same forms as an exercise's `expected`, and is matched in the same way.
    """

    answer: Any
    name: str
    message: str


class Exercise:
    """A question whose answer can be checked. All text is Markdown, with ``$maths$``.

    Parameters
    ----------
    expected
        A SymPy expression, equation or matrix, a number, a list or set of those, a Python function,
        or a `System`. ``lambda: ...`` with no arguments puts off its making until the first check.
    units
        ``{symbol: "kg m/s^2"}``, so that units that do not balance can be pointed out.
    ranges
        ``{symbol or argument name: (low, high)}``, where answers are compared.
    cases
        For a function: tuples of arguments to try, in place of the generated ones.
    up_to_factor
        Accept any equations that have the same solutions.
    tolerance
        The relative error allowed, for numbers that students round.
    angle
        ``"radians"`` or ``"degrees"`` if the answer is an angle, so that whole turns make no
        difference. For a list, one of those or None for each entry.
    angle_range
        ``(low, high)``, if the question asks for the angle in that range.
    definitions
        ``{symbol: formula}``, for symbols that an answer may use as shorthand.
    mistakes
        Particular diagnoses, tried in order before the general ones.
    hints, solution
        Shown on request, by `hint` and `solution`.
    praise
        What a right answer is told.
    goals
        For a design, which has many right answers: a function that yields a sentence for each goal
        that an answer misses. `expected` is then one design that meets them all.
    picture
        Draws one answer, given in the form and symbols of `expected`, and returns the scene. The
        student's answer is shown as a ghost beside the right one.
    sliders
        As for `explore`. Their values reach `picture` as keyword arguments.
    ghost
        In place of `picture`: takes the student's answer, and draws the whole comparison.
    """

    def __init__(
        self,
        *,
        expected: Any,
        title: str = "",
        units: Mapping[Any, str] | None = None,
        ranges: Mapping[Any, tuple[float, float]] | None = None,
        cases: Sequence[Any] | None = None,
        up_to_factor: bool = False,
        tolerance: float = 0.0,
        angle: str | Sequence[str | None] | None = None,
        angle_range: tuple[float, float] | None = None,
        definitions: Mapping[Any, Any] | None = None,
        mistakes: Sequence[Mistake] = (),
        hints: Sequence[str] = (),
        solution: str = "",
        praise: str = "Well done.",
        goals: Callable[[Any], Iterable[str]] | None = None,
        picture: Picture | None = None,
        sliders: Mapping[str, Any] | None = None,
        ghost: Callable[[Any], Any] | None = None,
    ) -> None:
        if expected is None or expected is ... or isinstance(expected, str | bool):
            raise ValueError(f"expected must be a formula, number or function, got {expected!r}")
        if not 0 <= tolerance < 1:
            raise ValueError(f"tolerance must be relative, from 0 to below 1, got {tolerance}")
        if cases is not None and not len(cases):
            raise ValueError("cases must hold at least one tuple of arguments, or be left out")
        if angle_range is not None and (angle is None or not angle_range[0] < angle_range[1]):
            raise ValueError(f"angle_range must be (low, high), and needs angle, got {angle_range}")
        if (picture and ghost) or (sliders and not picture):
            raise ValueError("give picture, with sliders if it takes any, or ghost, but not both")
        self.title, self.mistakes = title, tuple(mistakes)
        self.hints = (hints,) if isinstance(hints, str) else tuple(hints)
        self.worked_solution = inspect.cleandoc(solution)
        self._expected, self._goals, self._praise = expected, goals, inspect.cleandoc(praise)
        self._picture, self._sliders, self._ghost = picture, sliders, ghost
        self._hints_shown = 0
        declared = [key for key in (*(units or ()), *(ranges or ())) if not isinstance(key, str)]
        self._options = Options(
            ranges=read_ranges(ranges),
            units=read_units(units) if units else {},
            declared=Formula(declared).symbols,
            definitions={name_of(key) or "": new for key, new in (definitions or {}).items()},
            cases=cases,
            up_to_factor=up_to_factor,
            tolerance=tolerance,
            angle=angle,
            has_angle_range=angle_range is not None,
        )
        if not (callable(expected) or isinstance(expected, System)):
            read_expected(expected, self._options.ranges)  # to tell its author of a fault at once

    def __repr__(self) -> str:
        return f"Exercise {self.title!r}: use .check(answer), .hint() or .solution()"

    @cached_property
    def expected(self) -> Any:
        """The right answer."""
        return _now(self._expected)

    def check(self, answer: Any = ...) -> Feedback:
        """Judge `answer`. The result shows itself as a cell's last expression."""
        if answer is None or has_placeholder(answer):
            return Feedback("untouched", self.title, UNTOUCHED)
        grader = self._grader  # A fault in the exercise is its author's to see, so it is raised.
        try:
            with np.errstate(all="ignore"):
                finding, drawn, typeset = grader.grade(answer)
        except Unreadable as error:
            status = "untouched" if error.args == UNTOUCHED else "unreadable"
            return Feedback(status, self.title, Finding(*error.args))
        except Exception as error:
            words = f"This answer could not be worked out ({quote(type(error).__name__)})."
            return Feedback("unreadable", self.title, Finding("error", words))
        show = drawn and partial(self._show, cache(drawn))
        if finding and finding.cause != ROUNDED:
            return Feedback("wrong", self.title, finding, typeset, show)
        praise = f"{self._praise} {finding.message if finding else ''}".strip()
        return Feedback("right", self.title, Finding(None, praise), typeset, show)

    def hint(self) -> Note:
        """Give one more hint each time, below the earlier ones."""
        self._hints_shown = shown = min(self._hints_shown + 1, len(self.hints))
        if not shown:
            return Note("There are no hints for this one", _STUCK if self.worked_solution else "")
        steps = [f"**{n}.** {inspect.cleandoc(self.hints[n - 1])}" for n in range(1, shown + 1)]
        if shown < len(self.hints) or self.worked_solution:
            steps.append("*Run this again for the next hint.*" if self.hints[shown:] else _STUCK)
        return Note(f"Hint {shown} of {len(self.hints)}", "\n\n".join(steps))

    def solution(self) -> Note:
        """Give the worked solution: folded away while there are hints still unread."""
        heading = ": ".join(filter(None, ["Worked solution", self.title]))
        if not self.worked_solution:
            return Note(heading, "This exercise has no worked solution.")
        if self._hints_shown < len(self.hints):
            nudge = "A hint may be all you need: try `.hint()` first."
            return Note(heading, nudge, fold=("Show the solution anyway", self.worked_solution))
        return Note(heading, self.worked_solution)

    @cached_property
    def _grader(self) -> Any:
        if self._goals:
            return DesignGrader(self.expected, self._goals)
        mistakes = [
            (_now(each.answer), Finding(each.name, inspect.cleandoc(each.message)))
            for each in self.mistakes
        ]
        if isinstance(self.expected, System):
            return ModelGrader(self.expected, mistakes, self._options)
        kind = FunctionGrader if is_function(self.expected) else FormulaGrader
        return kind(self.expected, mistakes, self._options)

    def _show(self, answer: Callable[[], Any]) -> None:
        from pendulum_kit.display.explore import explore, show

        @silence()
        def draw(**values: Any) -> Any:
            if self._picture:
                return comparison(self._picture, self._grader.right(), answer, **values)
            return self._ghost(answer()) if self._ghost else None

        if self._sliders:
            explore(draw, self._sliders)
        elif (scene := draw()) is not None:
            show(scene)


def _now(thing: Any) -> Any:
    """Call a function of no arguments, which stands for a value that is slow to make."""
    is_put_off = inspect.isfunction(thing) and not inspect.signature(thing).parameters
    return thing() if is_put_off else thing
