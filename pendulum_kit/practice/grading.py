"""Grade a formula, a design or a function: compare it and, if it is wrong, diagnose it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from pendulum_kit.mechanics.motion import SolverError

from .compare import reading, rounding
from .compare.domain import ORDINARY, Domain
from .compare.equivalence import Formula, Judge, read, read_expected
from .compare.functions import Reference
from .compare.guard import silence
from .compare.numeric import Points
from .compare.options import Options
from .compare.tree import Node, Unreadable, variable
from .diagnose import causes, examples, repairs
from .diagnose.causes import found
from .diagnose.diagnosis import diagnose, misstated
from .diagnose.search import Question
from .feedback import Finding

_ONLY_NEAR = "Your number is near one that a common slip gives. If that is no coincidence:"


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
        options.angles(len(self.want.entries))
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
        judge = Judge(want, domain, replace(options, tolerance=tolerance))
        finding = None if judge.accepts(got) else self._explain(judge.in_order(got), judge)
        drawable = got.shape == want.shape and reading.is_tame(got)
        drawn = partial(reading.in_symbols, got, self.symbols) if drawable else None
        return Verdict(finding, drawn, partial(reading.typeset, typed))

    def _explain(self, answer: Formula, judge: Judge) -> Finding:
        reading.require_evaluable(answer, self.want)
        shape, options = self.want.shape, judge.options
        for mistaken, finding in self.mistakes:
            alike = options if mistaken.shape == shape else replace(options, angle=None)
            if Judge(mistaken, judge.domain, alike).accepts(answer):
                strict = replace(alike, tolerance=min(options.tolerance, 2e-3))
                if mistaken.names or Judge(mistaken, judge.domain, strict).accepts(answer):
                    return finding
                return Finding(finding.cause, f"{_ONLY_NEAR} {finding.message}")
        if answer.shape != shape:
            if len(shape) == 2 and answer.shape == shape[::-1]:
                order = np.arange(len(answer.entries)).reshape(answer.shape).T.flat
                if judge.accepts_entries([answer.entries[index] for index in order]):
                    return found("transposed")
            return causes.wrong_shape(shape, answer.shape)
        tree, right = judge.explicit(answer.entries), judge.explicit(self.want.entries)
        mistakes = [
            (judge.explicit(m.entries), why) for m, why in self.mistakes if m.shape == shape
        ]
        points = judge.domain.points_for(right, tree, count=ORDINARY)
        question = Question(right, mistakes, points, right.names, shape, self.options)
        loose = replace(judge, options=replace(options, tolerance=max(options.tolerance, 1e-9)))
        rounded = rounding.explain(
            Node("list", *answer.entries),
            lambda fitted: question.values(judge.explicit(fitted.args)),
            question.right,
            lambda fitted: loose.accepts_entries(fitted.args),
            options.tolerance,
        )
        example = partial(examples.for_formula, tree, right, judge)
        return rounded or misstated(answer, judge) or diagnose(tree, question, example)


class DesignGrader:
    """Grades numbers by whether they meet some goals."""

    def __init__(self, expected: Any, goals: Callable[[Any], Iterable[str]]) -> None:
        self.want, self.goals = read(expected), goals

    def right(self) -> Any:
        return reading.as_numbers(self.want)

    def grade(self, answer: Any) -> Verdict:
        got = reading.read_like(answer, self.want, up_to_factor=False)
        if got.shape != self.want.shape:
            return Verdict(causes.wrong_shape(self.want.shape, got.shape))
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
            self.reference = Reference(expected, options)
        options.angles(self.reference.results[0].size)
        self.points = Points(self.reference.column, len(self.reference.inputs))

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
                words = causes.wrong_shape(want.shape, got.shape).message
                return Finding("shape", f"{words[:-1]} {reference.given(reference.inputs[index])}.")
        example = partial(examples.for_function, answer, reference, off)
        if (tree := reference.table(results)) is None:
            return example()
        right, shape = reference.table(reference.results), reference.results[0].shape
        tables = [(reference.table(each), why) for each, why in (*self._mistaken, *self._misread)]
        mistakes = [(table, why) for table, why in tables if table]
        inputs = zip(reference.names, reference.inputs[0], strict=False)
        names = frozenset(name for name, value in inputs if not np.ndim(value))
        question = Question(right, mistakes, self.points, names, shape, self.options)
        return rounding.explain(
            answer,
            lambda fitted: question.values(reference.table(reference.run(fitted))),
            question.right,
            lambda fitted: not reference.failures(reference.run(fitted)),
            self.options.tolerance,
        ) or diagnose(tree, question, example)

    @cached_property
    def _mistaken(self) -> Mistakes:
        """The results of each declared mistake."""
        return [(self.reference.attempt(answer), why) for answer, why in self.mistakes]

    @cached_property
    def _misread(self) -> Mistakes:
        """The results of the right function when it takes its inputs wrongly."""
        reference, misread = self.reference, []
        inputs = Node("list", *map(variable, reference.names))
        for tree, why in repairs.misreadings(inputs) if reference.bounds else ():
            rows = np.transpose([self.points.values(entry) for entry in tree.args]).tolist()
            misread.append((reference.attempt(self.expected, rows), why))
        return misread
