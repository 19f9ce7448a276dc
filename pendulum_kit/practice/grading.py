"""Grade a formula, a design or a function: compare it and, if it is wrong, diagnose it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from pendulum_kit.mechanics.motion import SolverError
from pendulum_kit.practice.compare import reading, rounding
from pendulum_kit.practice.compare.angles import Angles
from pendulum_kit.practice.compare.domain import Bounds, Domain
from pendulum_kit.practice.compare.equivalence import Formula, Judge, read, read_expected
from pendulum_kit.practice.compare.functions import Reference
from pendulum_kit.practice.compare.guard import silence
from pendulum_kit.practice.compare.tree import Node, Unreadable
from pendulum_kit.practice.diagnose import causes, examples
from pendulum_kit.practice.diagnose.causes import found
from pendulum_kit.practice.diagnose.diagnosis import diagnose, misstated
from pendulum_kit.practice.diagnose.question import Question
from pendulum_kit.practice.diagnose.samples import Samples, samples_for
from pendulum_kit.practice.feedback import Finding

_ONLY_NEAR = "Your number is near one that a common slip gives. If that is no coincidence:"


@dataclass(frozen=True, kw_only=True)
class Options:
    """What an exercise says about how its answers are judged."""

    ranges: Mapping[str, Bounds]
    units: Mapping[str, Any]
    declared: Mapping[str, Any]  # the symbols that those two name
    definitions: Mapping[str, Any]
    cases: Sequence[Any] | None
    up_to_factor: bool
    tolerance: float
    angles: Angles
    free_angles: Angles  # those for which whole turns make no difference

    def rounded(self, *arguments: Any) -> Finding | None:
        """Call `rounding.explain`, unless a fine tolerance asks for more than three digits."""
        finding = rounding.explain(*arguments)
        return rounding.CLOSE if finding and 1e-9 < self.tolerance < 0.005 else finding


class Verdict(NamedTuple):
    """What is wrong, if anything, and how to get the answer for a picture and as mathematics."""

    finding: Finding | None
    drawn: Callable[[], Any] | None = None
    typeset: Callable[[], str] = str


Mistakes = Sequence[tuple[Any, Finding]]


class FormulaGrader:
    """Grades expressions, equations, matrices and numbers."""

    def __init__(self, expected: Any, mistakes: Mistakes, options: Options) -> None:
        self.options, self.want = options, read_expected(expected, options.ranges)
        options.angles.each(len(self.want.entries))
        self.mistakes = [(self._read_mistake(answer), why) for answer, why in mistakes]
        self.symbols = {n: s for m, _ in self.mistakes for n, s in m.parts.symbols.items()}
        self.symbols |= {**options.declared, **self.want.parts.symbols}

    def _read_mistake(self, answer: Any) -> Formula:
        with suppress(Unreadable):
            return reading.read_like(answer, self.want, up_to_factor=True)
        return read_expected(answer, self.options.ranges, "a mistake's answer")

    def right(self) -> Any:
        """Return the right answer, in the form in which a student's reaches the picture."""
        return reading.in_symbols(self.want, self.symbols)

    def grade(self, answer: Any) -> Verdict:
        want, options = self.want, self.options
        if (answer is sp.true or answer is sp.false) and (want.is_equation or options.up_to_factor):
            # SymPy has already decided the student's equation.
            return Verdict(found("trivial" if answer else "impossible"))
        read_like = partial(reading.read_like, want=want, up_to_factor=options.up_to_factor)
        typed = read_like(answer)
        got = read_like(reading.written_out(answer, options.definitions))
        domain = Domain(got.parts.symbols | self.symbols, options.ranges)
        # A number reached by another route differs in its last digits.
        tolerance = options.tolerance or (0.0 if want.names else 1e-9)
        judge = Judge(want, domain, options.up_to_factor, tolerance, options.free_angles)
        finding = None if judge.accepts(got) else self._explain(judge.in_order(got), judge)
        drawable = got.shape == want.shape and reading.is_tame(got)
        drawn = partial(reading.in_symbols, got, self.symbols) if drawable else None
        return Verdict(finding, drawn, partial(reading.typeset, typed))

    def _explain(self, answer: Formula, judge: Judge) -> Finding:
        reading.require_evaluable(answer, self.want)
        shape, tree = self.want.shape, Node("list", *answer.entries)
        for mistaken, finding in self.mistakes:
            angles = judge.angles if mistaken.shape == shape else Angles()
            alike = replace(judge, expected=mistaken, angles=angles)
            if alike.accepts(answer):
                strict = replace(alike, tolerance=min(judge.tolerance, 2e-3))
                sure = mistaken.names or strict.accepts(answer)
                return finding if sure else finding.with_opening(_ONLY_NEAR)
        if answer.shape != shape:
            if len(shape) == 2 and answer.shape == shape[::-1]:
                order = np.arange(len(answer.entries)).reshape(answer.shape).T.flat
                if judge.accepts_entries([answer.entries[index] for index in order]):
                    return found("transposed")
            return found("shape", *map(causes.describe_shape, (shape, answer.shape)))
        declared = [(Node("list", *m.entries), why) for m, why in self.mistakes if m.shape == shape]
        question = replace(
            self._question(judge, tree), mistakes=declared, angles=self.options.angles
        )
        samples, loose = question.samples, replace(judge, tolerance=max(judge.tolerance, 1e-9))
        return (
            self.options.rounded(
                tree, samples.values, samples.right, lambda exact: loose.accepts_entries(exact.args)
            )
            or misstated(answer, judge)
            or diagnose(tree, question, partial(examples.for_formula, tree, judge))
        )

    def _question(self, judge: Judge, answer: Node) -> Question:
        return Question(
            samples=samples_for(judge, answer),
            shape=judge.expected.shape,
            varies=bool(judge.expected.names),
            tolerance=judge.tolerance,
            angles=judge.angles,
            is_equation=judge.up_to_factor or judge.expected.is_equation,
            units=self.options.units,
            of_entry=None
            if judge.shares_factor
            else lambda i: self._question(judge.of_entry(i), answer),
        )


class DesignGrader:
    """Grades numbers by whether they meet some goals."""

    def __init__(self, expected: Any, goals: Callable[[Any], Iterable[str]]) -> None:
        self.want, self.goals = read(expected), goals

    def right(self) -> Any:
        return reading.as_numbers(self.want)

    def grade(self, answer: Any) -> Verdict:
        got = reading.read_like(answer, self.want, up_to_factor=False)
        if got.shape != self.want.shape:
            return Verdict(
                found("shape", *map(causes.describe_shape, (self.want.shape, got.shape)))
            )
        design = reading.as_numbers(got)
        try:
            missed = " ".join(self.goals(design))
        except SolverError:
            missed = "With this design the motion runs away, and the solver cannot follow it."
        return Verdict(Finding("goal", missed) if missed else None, lambda: design)


class FunctionGrader:
    """Grades a Python function by its results."""

    def __init__(self, expected: Any, mistakes: Mistakes, options: Options) -> None:
        if not all(reading.is_function(answer) for answer, _ in mistakes):
            raise ValueError("a mistake's answer must be a function when expected is one")
        self.expected, self.mistakes, self.options = expected, mistakes, options
        with silence():
            self.reference = Reference(
                expected, options.ranges, options.cases, options.tolerance, options.free_angles
            )
        options.angles.each(self.reference.results[0].size)

    def right(self) -> Any:
        return self.expected

    @silence()
    def grade(self, answer: Any) -> Verdict:
        if not reading.is_function(answer):
            raise Unreadable(
                "wrong-type",
                "This exercise asks for a function. Pass its name, with no brackets after it.",
            )
        results = self.reference.run(answer)
        off = self.reference.failures(results)
        finding = self._explain(answer, results, off) if off else None
        return Verdict(finding, partial(self.reference.adapt, answer))

    def _explain(self, answer: Any, results: Sequence[Any], off: Sequence[int]) -> Finding:
        """Explain a function whose `results` fail at the inputs numbered `off`."""
        reference = self.reference
        for theirs, finding in self._mistaken:
            if not reference.failures(results, theirs):
                return finding
        for index in off:
            got, want = results[index], reference.results[index]
            if got.squeeze().shape != want.squeeze().shape:
                if not reference.failures([result.T for result in results]):
                    return found("transposed")
                words = found("shape", *map(causes.describe_shape, (want.shape, got.shape))).message
                return Finding("shape", f"{words[:-1]} {reference.given(reference.inputs[index])}.")
        example = partial(examples.for_function, answer, reference, off)
        if (tree := reference.table(results)) is None:
            return example()
        right = reference.table(reference.results)
        question = Question(
            samples=Samples(right, reference.points, reference.angles),
            shape=reference.results[0].shape,
            varies=len(results) > 1,
            tolerance=self.options.tolerance,
            angles=self.options.angles,
            mistakes=[(m, why) for theirs, why in self._mistaken if (m := reference.table(theirs))],
        )
        return self.options.rounded(
            answer,
            lambda fitted: question.samples.values(reference.table(reference.run(fitted))),
            question.samples.right,
            lambda fitted: not reference.failures(reference.run(fitted)),
        ) or diagnose(tree, question, example)

    @cached_property
    def _mistaken(self) -> Mistakes:
        """The results of each declared mistake."""
        return [(self.reference.attempt(answer), why) for answer, why in self.mistakes]
