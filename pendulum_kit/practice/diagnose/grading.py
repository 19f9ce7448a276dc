"""Decide what to say of an answer that is not exactly right: a formula, or a function."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.angles import Angles
from pendulum_kit.practice.compare.equivalence import Formula, Judge
from pendulum_kit.practice.compare.functions import Function, Reference
from pendulum_kit.practice.compare.tree import Node, number
from pendulum_kit.practice.compare.values import equal
from pendulum_kit.practice.diagnose import causes, examples, rounding
from pendulum_kit.practice.diagnose.causes import found
from pendulum_kit.practice.diagnose.diagnosis import diagnose
from pendulum_kit.practice.diagnose.question import Question
from pendulum_kit.practice.diagnose.samples import Samples, samples_for
from pendulum_kit.practice.feedback import Finding

ROUNDED = "right, but rounded"  # the cause of a finding that counts as right
_ONLY_NEAR = "Your number is near one that a common slip gives. If that is no coincidence:"


def explain_formula(
    answer: Formula,
    judge: Judge,
    mistakes: Sequence[tuple[Formula, Finding]],
    angles: Angles,
    units: Mapping[str, Any],
) -> Finding:
    """Explain an answer that `judge` has refused."""
    shape, tree = judge.expected.shape, Node("list", *answer.entries)
    for mistaken, finding in mistakes:
        same_shape = mistaken.shape == shape
        alike = replace(judge, expected=mistaken, angles=judge.angles if same_shape else Angles())
        if not alike.accepts(answer):
            continue
        if mistaken.names or replace(alike, tolerance=min(judge.tolerance, 2e-3)).accepts(answer):
            return finding
        return finding._replace(message=f"{_ONLY_NEAR} {finding.message}")
    if answer.shape != shape:
        wrong_shape = found("shape", *map(causes.describe_shape, (shape, answer.shape)))
        if len(shape) != 2 or answer.shape != shape[::-1]:
            return wrong_shape
        order = np.arange(len(answer.entries)).reshape(answer.shape).T.flat
        turned = Formula(None, shape, [answer.entries[index] for index in order])
        if judge.accepts(turned):
            return found("transposed")
        rest = explain_formula(turned, judge, mistakes, angles, units)
        if rest.cause == ROUNDED:
            return found("transposed")
        single = rest.cause and " + " not in rest.cause and not rest.spoiler
        return causes.together([found("transposed"), rest]) if single else wrong_shape

    declared = [(Node("list", *m.entries), why) for m, why in mistakes if m.shape == shape]
    question = replace(_question(judge, units), mistakes=declared, angles=angles)
    loose = replace(judge, tolerance=max(judge.tolerance, 1e-9))
    return (
        _rounded(tree, question, lambda exact: loose.accepts_entries(exact.args))
        or (_misstated(answer.entries[0], judge) if question.is_equation and not shape else None)
        or diagnose(tree, question, partial(examples.for_formula, tree, judge))
    )


def _question(judge: Judge, units: Mapping[str, Any]) -> Question:
    return Question(
        samples=samples_for(judge),
        shape=judge.expected.shape,
        varies=bool(judge.expected.names),
        tolerance=judge.tolerance,
        angles=judge.angles,
        is_equation=judge.up_to_factor or judge.expected.is_equation,
        units=units,
        of_entry=None if judge.shares_factor else lambda i: _question(judge.of_entry(i), units),
    )


def _misstated(residual: Node, judge: Judge) -> Finding | None:
    """Recognise an equation that says nothing, or that is a multiple of the right one."""
    if equal(residual, number(0), judge.domain):
        return found("trivial")
    if judge.expected.names and judge.equation(0).is_multiple(residual):
        return found("form" if judge.equation(0).matches(residual) else "extra-factor")
    return None


def _rounded(answer: Node, question: Question, is_right: Callable[[Node], bool]) -> Finding | None:
    """Recognise an answer that is right but for its decimals."""
    if not np.isfinite(question.samples.right).any():
        return None
    exact = rounding.exact_constants(answer, question.samples)
    if not exact or not is_right(rounding.unrounded(answer, exact)):
        return None
    more_digits_asked = 1e-9 < question.tolerance < 0.005
    if rounding.is_fair(exact) and not more_digits_asked:
        return Finding(ROUNDED, rounding.remark(exact))
    # Any number is near some other, but only a short one can be a rounding of it.
    rough = all(float(f"{value:.2g}") == float(node.value) for node, value in exact.items())
    slight = all(abs(value / float(node.value) - 1) < 0.005 for node, value in exact.items())
    return found("close") if rough or slight else None


@dataclass
class FunctionGrader:
    """Explains wrong answers to one exercise. Use it inside `guard.silence`."""

    expected: Function
    reference: Reference
    mistakes: Sequence[tuple[Function, Finding]]
    angles: Angles
    tolerance: float

    def explain(self, answer: Function, results: Sequence[Any], off: Sequence[int]) -> Finding:
        """Explain a function whose `results` fail at the inputs numbered `off`."""
        reference = self.reference
        for mistaken, finding in self.mistakes:
            if reference.gives(reference.adapt(mistaken), results, off[0]):
                return finding
        for index in off:
            got, want = results[index], reference.results[index]
            if got.squeeze().shape != want.squeeze().shape:
                if not reference.failures([result.T for result in results]):
                    return found("transposed")
                cause, words, _ = found(
                    "shape", *map(causes.describe_shape, (want.shape, got.shape))
                )
                return Finding(cause, f"{words[:-1]} {reference.given(reference.inputs[index])}.")
        example = partial(reference.example, reference.adapt(answer), off=off)
        if self._question is None:
            return example(Node("list"))
        tree, question = reference.tree(answer, results), self._question

        def is_right(exact: Node) -> bool:
            values = np.array([question.samples.points.values(entry) for entry in exact.args])
            return not reference.failures([row.reshape(reference.shape) for row in values.T])

        return _rounded(tree, question, is_right) or diagnose(
            tree, question, partial(example, question.expected)
        )

    @cached_property
    def _question(self) -> Question | None:
        """Describe the exercise, unless its results change in size from case to case."""
        reference = self.reference
        if (right := reference.own_tree(self.expected)) is None:
            return None
        column, count = cache(reference.column), len(reference.inputs)

        def about(tree: Node, shape: tuple[int, ...], angles: Angles) -> Question:
            samples = Samples(tree, column, count, angles)
            return Question(
                samples=samples,
                shape=shape,
                varies=count > 1,
                tolerance=self.tolerance,
                angles=angles,
            )

        def of_entry(index: int) -> Question:
            unit = reference.angles.each(len(right.args))[index]
            return about(Node("list", right.args[index]), (), Angles(unit))

        trees = [(reference.own_tree(mistaken), why) for mistaken, why in self.mistakes]
        return replace(
            about(right, reference.shape, reference.angles),
            mistakes=[(tree, why) for tree, why in trees if tree],
            angles=self.angles,
            of_entry=of_entry,
        )
