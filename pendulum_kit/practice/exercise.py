"""An exercise: the right answer, the likely mistakes, hints and a worked solution."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit.mechanics.motion import SolverError
from pendulum_kit.practice import slips
from pendulum_kit.practice.compare import reading
from pendulum_kit.practice.compare.angles import Angles
from pendulum_kit.practice.compare.domain import Domain, read_ranges
from pendulum_kit.practice.compare.equivalence import Formula, Judge, read
from pendulum_kit.practice.compare.functions import Reference, Untouched
from pendulum_kit.practice.compare.guard import Endless, silence
from pendulum_kit.practice.compare.tree import Unreadable, name_of
from pendulum_kit.practice.diagnose import grading
from pendulum_kit.practice.diagnose.causes import found
from pendulum_kit.practice.diagnose.units import read_units
from pendulum_kit.practice.feedback import Feedback, Finding, Note, quote, spell_derivatives
from pendulum_kit.practice.picture import Picture, comparison

_UNTOUCHED = Finding(None, f"Replace {quote('...')} with your answer and run the cell again.")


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
        A SymPy expression, equation or matrix, a number, a list of those, or a Python function.
        ``lambda: ...`` with no arguments puts off working out any of these until the first check.
    units
        ``{symbol: "kg m/s^2"}``, so that units that do not balance can be pointed out.
    ranges
        ``{symbol or argument name: (low, high)}``, where answers are compared.
    cases
        For a function: tuples of arguments to try, in place of the generated ones.
    up_to_factor
        Accept an equation however it is scaled or rearranged.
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
        self._goals, self._picture, self._sliders = goals, picture, sliders
        self._angles = Angles(angle)
        # Within a range, no two answers are a whole turn apart.
        self._free_angles = Angles() if angle_range else self._angles
        self._definitions = {name_of(key) or "": new for key, new in (definitions or {}).items()}
        self.title, self.mistakes = title, tuple(mistakes)
        self.hints = (hints,) if isinstance(hints, str) else tuple(hints)
        self.worked_solution = inspect.cleandoc(solution)
        self._expected, self._cases, self._praise, self._ghost = expected, cases, praise, ghost
        self._up_to_factor, self._tolerance = up_to_factor, tolerance
        self._units, self._ranges = read_units(units) if units else {}, read_ranges(ranges)
        self._declared = [
            key for key in (*(units or ()), *(ranges or ())) if not isinstance(key, str)
        ]
        self._hints_shown = 0
        slips.explain_in_notebook()

    def __repr__(self) -> str:
        return f"Exercise {self.title!r}: use .check(answer), .hint() or .solution()"

    @cached_property
    def expected(self) -> Any:
        """The right answer."""
        return _now(self._expected)

    def check(self, answer: Any = ...) -> Feedback:
        """Judge `answer`. The result shows itself as a cell's last expression."""
        if reading.is_untouched(answer):
            return Feedback("untouched", self.title, _UNTOUCHED)
        # A fault in the exercise itself is the instructor's to see, so it is raised from here.
        is_function = reading.is_function(self.expected)
        _ = self._mistaken
        self._angles.each(
            self._reference.results[0].size if is_function else len(self._formula.entries)
        )
        try:
            with silence() if is_function else np.errstate(all="ignore"):
                return self._check_function(answer) if is_function else self._check_formula(answer)
        except Untouched:
            return Feedback("untouched", self.title, _UNTOUCHED)
        except Unreadable as error:
            finding = Finding(*error.args)
        except Endless:
            finding = Finding("endless", "This answer takes too long to work out.")
        except Exception as error:
            what = quote(type(error).__name__)
            finding = Finding("error", f"This answer could not be worked out ({what}).")
        return Feedback("unreadable", self.title, finding)

    def hint(self) -> Note:
        """Give one more hint each time, below the earlier ones."""
        self._hints_shown = shown = min(self._hints_shown + 1, len(self.hints))
        steps = [
            f"**{n}.** {inspect.cleandoc(text)}" for n, text in enumerate(self.hints[:shown], 1)
        ]
        if shown < len(self.hints):
            steps.append("*Run this again for the next hint.*")
        elif self.worked_solution:
            steps.append("*Still stuck? Change* `.hint()` *to* `.solution()`.")
        heading = (
            f"Hint {shown} of {len(self.hints)}" if shown else "There are no hints for this one"
        )
        return Note(heading, "\n\n".join(steps))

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
    def _formula(self) -> Formula:
        return _read_own(self.expected, "expected")

    @cached_property
    def _symbols(self) -> dict[str, Any]:
        formulas = [*self._mistaken, read(self._declared), self._formula]
        return {name: symbol for each in formulas for name, symbol in each.parts.symbols.items()}

    @cached_property
    def _reference(self) -> Reference:
        options = self._ranges, self._cases, self._tolerance, self._free_angles
        with silence():
            return Reference(self.expected, *options)

    @cached_property
    def _mistaken(self) -> list[Any]:
        answers = [_now(mistake.answer) for mistake in self.mistakes]
        if reading.is_function(self.expected):
            if not all(map(reading.is_function, answers)):
                raise ValueError("a mistake's answer must be a function when expected is one")
            return answers
        return [_read_own(answer, "a mistake's answer", self._formula) for answer in answers]

    def _check_formula(self, answer: Any) -> Feedback:
        want = self._formula
        if (answer is sp.true or answer is sp.false) and (want.is_equation or self._up_to_factor):
            # SymPy has already decided the student's equation.
            return self._verdict(found("trivial" if answer else "impossible"), None)
        got = as_typed = reading.read_like(answer, want, up_to_factor=self._up_to_factor)
        if self._definitions:
            answer = reading.written_out(answer, self._definitions)
            got = reading.read_like(answer, want, up_to_factor=self._up_to_factor)
        own = self._symbols
        domain = Domain(got.parts.symbols | own, self._ranges)
        # A number reached by another route differs in its last digits.
        tolerance = self._tolerance or (0.0 if want.names else 1e-9)

        judge = Judge(want, domain, self._up_to_factor, tolerance, self._free_angles)
        finding = None
        if self._goals and got.shape == want.shape:
            finding = self._missed_goals(reading.as_numbers(got))
        elif not judge.accepts(got):
            reading.require_evaluable(got, want)
            mistakes = list(zip(self._mistaken, self._findings, strict=True))
            finding = grading.explain_formula(got, judge, mistakes, self._angles, self._units)
            finding = spell_derivatives(finding)
        drawable = got.shape == want.shape and reading.is_tame(got)
        drawn = reading.as_numbers if self._goals else partial(reading.in_symbols, own=own)
        return self._verdict(
            finding, partial(drawn, got) if drawable else None, lambda: reading.typeset(as_typed)
        )

    def _missed_goals(self, design: Any) -> Finding | None:
        try:
            missed = list(self._goals(design)) if self._goals else []
        except SolverError:
            missed = ["With this design the motion runs away, and the solver cannot follow it."]
        return Finding("goal", " ".join(missed)) if missed else None

    def _check_function(self, answer: Any) -> Feedback:
        if not reading.is_function(answer):
            raise Unreadable(
                "wrong-type",
                "This exercise asks for a function. Pass its name, with no brackets after it.",
            )
        reference, finding = self._reference, None
        function = reference.adapt(answer)
        results = reference.run(function)
        if off := reference.failures(results):
            finding = self._function_grader.explain(answer, results, off)
        return self._verdict(finding, lambda: function)

    @cached_property
    def _function_grader(self) -> grading.FunctionGrader:
        mistakes = list(zip(self._mistaken, self._findings, strict=True))
        options = self._angles, self._tolerance
        return grading.FunctionGrader(self.expected, self._reference, mistakes, *options)

    @cached_property
    def _findings(self) -> list[Finding]:
        return [Finding(each.name, inspect.cleandoc(each.message)) for each in self.mistakes]

    def _verdict(
        self,
        finding: Finding | None,
        answer: Callable[[], Any] | None,
        typeset: Callable[[], str] = str,
    ) -> Feedback:
        praise = inspect.cleandoc(self._praise)
        if finding and finding.cause == grading.ROUNDED:
            praise = f"{praise} {finding.message}"
            finding = None
        return Feedback(
            "wrong" if finding else "right",
            self.title,
            finding or Finding(None, praise),
            typeset,
            partial(self._draw, cache(answer)) if answer else None,
            self._sliders,
        )

    def _draw(self, answer: Callable[[], Any], /, **values: Any) -> Any:
        if self._picture:
            return comparison(self._picture, self._right, answer, **values)
        return self._ghost(answer()) if self._ghost else None

    @cached_property
    def _right(self) -> Any:
        """The right answer, in the form in which a student's reaches the picture."""
        if reading.is_function(self.expected):
            return self.expected
        if self._goals:
            return reading.as_numbers(self._formula)
        return reading.in_symbols(self._formula, self._symbols)


def _now(thing: Any) -> Any:
    """Call a function of no arguments, which stands for a value that is slow to make."""
    if inspect.isfunction(thing) and not inspect.signature(thing).parameters:
        return thing()
    return thing


def _read_own(thing: Any, role: str, like: Formula | None = None) -> Formula:
    try:
        if like is not None:
            with suppress(Unreadable):
                return reading.read_like(thing, like, up_to_factor=True)
        return read(thing)
    except Unreadable as error:
        raise ValueError(f"{role} must be a formula or a number: {error.args[1]}") from None
