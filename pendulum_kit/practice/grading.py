"""Grade a formula, a design or a function: compare it and, if it is wrong, diagnose it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from pendulum_kit.mechanics.motion import SolverError

from .compare import rounding
from .compare.domain import ORDINARY, Domain
from .compare.equivalence import Judge, read_expected
from .compare.functions import Reference
from .compare.guard import silence
from .compare.options import Options
from .compare.reading import Formula, is_function, read_like
from .compare.tree import Node, Unreadable, variable
from .diagnose import examples, repairs
from .diagnose.causes import found, wrong_shape
from .diagnose.diagnosis import diagnose, misstated
from .diagnose.search import Question
from .feedback import Finding

Mistakes = Sequence[tuple[Any, Finding]]
_ONLY_NEAR = "Your number is near one that a common slip gives. If that is no coincidence:"


class Verdict(NamedTuple):
    """What is wrong, if anything, and how to get the answer for a picture and as mathematics."""

    finding: Finding | None
    drawn: Callable[[], Any] | None = None
    typeset: Callable[[], str] = str


class FormulaGrader:
    """Grades expressions, equations, matrices and numbers."""

    def __init__(self, expected: Any, mistakes: Mistakes, options: Options) -> None:
        self.options, self.want = options, read_expected(expected, options.ranges)
        options.angles(len(self.want.entries))
        self.mistakes = [(self._read_mistake(answer), why) for answer, why in mistakes]
        self.symbols = {n: s for each, _ in self.mistakes for n, s in each.symbols.items()}
        self.symbols |= {**options.declared, **self.want.symbols}
        self.right = partial(self._pictured, self.want)

    def _read_mistake(self, answer: Any) -> Formula:
        with suppress(Unreadable):
            return read_like(answer, self.want, up_to_factor=True)
        return read_expected(answer, self.options.ranges, "a mistake's answer")

    def _pictured(self, answer: Formula) -> Any:
        """Return an answer in the form and the symbols of the right one."""
        return answer.renamed(self.symbols).whole(self.want.is_matrix)

    def grade(self, answer: Any) -> Verdict:
        want, options = self.want, self.options
        if (answer is sp.true or answer is sp.false) and (want.is_equation or options.up_to_factor):
            return Verdict(found("trivial" if answer else "impossible"))  # SymPy has decided it.
        typed = read_like(answer, want, up_to_factor=options.up_to_factor)
        got = typed.renamed(options.definitions)
        # A number reached by another route differs in its last digits.
        options = replace(options, tolerance=options.tolerance or (0.0 if want.names else 1e-9))
        judge = Judge(want, Domain(got.symbols | self.symbols, options.ranges), options)
        finding = None if judge.accepts(got) else self._explain(judge.in_order(got), judge)
        can_draw = got.shape == want.shape and got.is_tame()
        return Verdict(finding, partial(self._pictured, got) if can_draw else None, typed.typeset)

    def _explain(self, answer: Formula, judge: Judge) -> Finding:
        answer.require_evaluable(self.want)
        shape, domain, options = self.want.shape, judge.domain, judge.options
        for mistaken, finding in self.mistakes:
            alike = options if mistaken.shape == shape else replace(options, angle=None)
            if Judge(mistaken, domain, alike).accepts(answer):
                strict = replace(alike, tolerance=min(options.tolerance, 2e-3))
                if mistaken.names or Judge(mistaken, domain, strict).accepts(answer):
                    return finding
                return Finding(finding.cause, f"{_ONLY_NEAR} {finding.message}")
        if answer.shape != shape:
            is_transposed = judge.accepts(Formula(answer.items.T))
            return found("transposed") if is_transposed else wrong_shape(shape, answer.shape)
        tree, right = judge.explicit(answer.entries), judge.explicit(self.want.entries)
        known = [(judge.explicit(m.entries), why) for m, why in self.mistakes if m.shape == shape]
        points = domain.points_for(right, tree, count=ORDINARY)
        question = Question(right, known, points, right.names, shape, self.options)
        loose = Judge(self.want, domain, replace(options, tolerance=max(options.tolerance, 1e-9)))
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
        self.want, self.goals = Formula(expected), goals
        self.right = self.want.as_numbers

    def grade(self, answer: Any) -> Verdict:
        got = read_like(answer, self.want, up_to_factor=False)
        if got.shape != self.want.shape:
            return Verdict(wrong_shape(self.want.shape, got.shape))
        try:
            missed = " ".join(self.goals(got.as_numbers()))
        except SolverError:
            missed = "With this design the motion runs away, and the solver cannot follow it."
        return Verdict(Finding("goal", missed) if missed else None, got.as_numbers)


class FunctionGrader:
    """Grades a Python function by its results."""

    @silence()
    def __init__(self, expected: Any, mistakes: Mistakes, options: Options) -> None:
        if not all(is_function(answer) for answer, _ in mistakes):
            raise ValueError("a mistake's answer must be a function when expected is one")
        self.reference, self.mistakes = Reference(expected, options), mistakes
        options.angles(self.reference.results[0].size)
        self.right = lambda: expected

    @silence()
    def grade(self, answer: Any) -> Verdict:
        if not is_function(answer):
            words = "This exercise asks for a function. Pass its name, with no brackets after it."
            raise Unreadable("wrong-type", words)
        results = self.reference.run(answer)
        off = [index for index, same in enumerate(self.reference.matches(results)) if not same]
        finding = self._explain(answer, results, off) if off else None
        return Verdict(finding, partial(self.reference.adapt, answer))

    def _explain(self, answer: Any, results: Sequence[Any], off: Sequence[int]) -> Finding:
        """Explain a function whose `results` fail at the inputs numbered `off`."""
        reference = self.reference
        mistaken = [(reference.attempt(mistake), why) for mistake, why in self.mistakes]
        for theirs, finding in mistaken:
            if all(reference.matches(results, theirs)):
                return finding
        for index in off:
            got, want = results[index], reference.results[index]
            if got.squeeze().shape != want.squeeze().shape:
                if all(reference.matches([result.T for result in results])):
                    return found("transposed")
                words = wrong_shape(want.shape, got.shape).message
                return Finding("shape", f"{words[:-1]} {reference.given(reference.inputs[index])}.")
        example = partial(examples.for_function, answer, reference, off)
        if (tree := reference.table(results)) is None:
            return example()
        right, shape = reference.table(reference.results), reference.results[0].shape
        # The right function may also be made to take its inputs wrongly.
        for misread, why in repairs.misreadings(Node("list", *map(variable, reference.bounds))):
            inputs = reference.points.rows(misread.args).T.tolist()
            mistaken.append((reference.attempt(reference.expected, inputs), why))
        known = [(table, why) for each, why in mistaken if (table := reference.table(each))]
        first = reference.named(reference.inputs[0])
        names = frozenset(name for name in first if not np.ndim(first[name]))
        question = Question(right, known, reference.points, names, shape, reference.options)
        return rounding.explain(
            answer,
            lambda fitted: question.values(reference.table(reference.run(fitted))),
            question.right,
            lambda fitted: all(reference.matches(reference.run(fitted))),
            reference.options.tolerance,
        ) or diagnose(tree, question, example)
