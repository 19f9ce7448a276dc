"""Search for the one or two slips that turn the right answer into a student's.

Slips are made in the right answer and undone in the student's, until the two sides meet. Each kind
has a cost, which is low if it is common and specific, and the cheapest account wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..compare import rounding
from ..compare.numeric import Points
from ..compare.options import Options
from ..compare.tree import Node, walk
from ..compare.values import agree
from ..feedback import Finding
from . import causes, repairs, terms
from .causes import DECLARED, cost

# Two slips may change different terms, factors, terms under a root, or terms of a divisor.
_COMBINED = (
    lambda right, one, other: one + other - right,
    lambda right, one, other: one * other / right,
    lambda right, one, other: np.sqrt(one**2 + other**2 - right**2),
    lambda right, one, other: 1 / (1 / one + 1 / other - 1 / right),
)
_LARGEST_TO_EDIT = 400


@dataclass
class Question:
    """The right answer and the declared mistakes, each as a ``list`` node of entries."""

    expected: Node
    mistakes: Sequence[tuple[Node, Finding]]
    points: Points
    names: frozenset[str]  # of the variables; none if the answer is only numbers
    shape: tuple[int, ...]
    options: Options

    def __post_init__(self) -> None:
        rows = self.points.rows(self.expected.args)
        real = self.points.only(is_real := np.isfinite(rows).all(axis=0))
        self.points, self.right = Points(real.column, real.count), rows[:, is_real]

    def values(self, answer: Node) -> Any:
        """Return a row for each entry, of its values wherever the right answer is real."""
        return self.points.rows(self.options.turned(answer.args, self.expected.args))


class Variant(NamedTuple):
    """An answer, its values, and the slips that were made or undone to reach it."""

    tree: Node
    values: Any
    findings: tuple[Finding, ...] = ()


class Search:
    """The search for one wrong answer. An account of it is a tuple of findings."""

    def __init__(self, answer: Node, question: Question) -> None:
        self.question, right = question, question.expected
        self.answer = Variant(answer, question.values(answer))
        self.right = Variant(right, question.right)
        rounded = any(not rounding.is_short(value, 2) for value in rounding.decimals(answer))
        self.tolerance = 1e-7 if not rounded else 5e-3 if question.names else 3e-3
        names = sorted(question.names | answer.names)
        self.factors = terms.factors_in([*answer.args, *right.args], names)
        slips = repairs.rearrangements(right, question.shape)
        converted = repairs.conversions(answer, right, question.options)
        undone = chain(repairs.rearrangements(answer, question.shape), converted)
        if answer.names and right.names and answer.size + right.size <= _LARGEST_TO_EDIT:
            slips = chain(slips, repairs.slips(right, answer.names))
            undone = chain(undone, repairs.repairs(answer, right.names))
        self.declared, self.slipped, self.repaired = (
            [Variant(tree, question.values(tree), (why,)) for tree, why in changes]
            for changes in (question.mistakes, slips, undone)
        )

    def best(self) -> tuple[Finding, ...] | None:
        """Return the cheapest account."""
        accounts = [
            *self._meetings([*self.declared, *self.slipped], [self.answer]),
            *self._meetings([self.right], self.repaired),
            *self._by_terms(self.right),
            *self._combinations(self.declared, self.declared),
        ]
        if min(map(cost, accounts), default=99) > DECLARED + causes.COSTS["sign"]:
            accounts += self._pairs()
        best = min(accounts, key=cost, default=None)
        if best and best[0].cause == "sign" and (causes.found("order"),) in accounts:
            return (causes.found("order").followed_by("Or else their signs are wrong."),)
        return best

    def _pairs(self) -> list[tuple[Finding, ...]]:
        plain = [variant for variant in self.slipped if cost(variant.findings) <= 25]
        firsts = [*self.declared, *plain]
        quick = [*self._combinations(firsts, self.slipped), *self._meetings(firsts, self.repaired)]
        pairs = [*filter(self._is_telling, quick)]
        for first in (*self.declared, *sorted(plain, key=lambda v: cost(v.findings))[:24]):
            if cost(first.findings) + causes.COSTS["sign"] < min(map(cost, pairs), default=99):
                pairs += filter(self._is_telling, self._by_terms(first))
        return pairs

    def _meetings(self, ours: list[Variant], theirs: list[Variant]) -> Iterator[Any]:
        """Yield an account for each pair, one from either side, that has the same values."""
        for one, other in self._near(ours, theirs, lambda one, other: (one, other)):
            # Zero, or no value at all, is reached in too many ways to tell anything.
            size = np.nanmax(abs(np.nan_to_num(other.values)))
            if size > 1e-9 * abs(self.right.values).max() or other is self.answer:
                yield one.findings + other.findings

    def _combinations(self, ones: list[Variant], others: list[Variant]) -> Iterator[Any]:
        """Yield the pairs of slips that give the answer, and leave each other's parts alone."""
        is_rough = self.question.options.tolerance > 0.01 or self.right.tree.names
        if is_rough and not self.answer.tree.names:
            return  # A rough number would match by chance.

        def both(combine: Any, one: Any, other: Any) -> tuple[Any, Any]:
            right, yours = (v.values[:, : one.shape[-1]] for v in (self.right, self.answer))
            either = np.where(other == right, one, combine(right, one, other))
            return np.where(one == right, other, either), yours

        pairs: list[tuple[Variant, Variant]] = []
        for combine in _COMBINED[: 4 if self.question.names else 2]:
            near = self._near(ones, others, partial(both, combine))
            pairs += near if combine is _COMBINED[1] else filter(self._are_apart, near)
        # If one slip undoes a part of the other, the two change more than they need to.
        pairs.sort(key=lambda pair: sum(len(_keys(v.tree) - _keys(self.right.tree)) for v in pair))
        for one, other in pairs:
            if one.findings != other.findings or cost(one.findings) > DECLARED:
                yield one.findings + other.findings

    def _are_apart(self, pair: tuple[Variant, Variant]) -> bool:
        """Refuse two changes to the same term, or to the whole, which could give any multiple."""
        rows = np.nan_to_num([self.right.values, *(v.values - self.right.values for v in pair)])
        rows = rows.reshape(3, -1) / np.linalg.norm(rows.reshape(3, -1), axis=1, keepdims=True)
        return not self.question.names or (abs(np.triu(rows @ rows.T, 1)) < 0.999999).all()

    def _near(self, ones: list[Variant], others: list[Variant], sides: Any) -> Iterator[Any]:
        """Yield the pairs for whose values ``sides`` gives two tables that agree."""
        if ones and others:
            first, second = (np.array([v.values[:, :3] for v in side]) for side in (ones, others))
            got, want = sides(first[:, None], second)
            limit = 10 * self.tolerance * abs(want) + 1e-9 * abs(self.right.values[:, :3]).max()
            for i, j in np.argwhere(~(abs(got - want) > limit).any(axis=(2, 3)))[:200]:
                got, want = sides(ones[i].values, others[j].values)
                if agree(got, want, self.tolerance).all():
                    yield ones[i], others[j]

    def _by_terms(self, start: Variant) -> Iterator[tuple[Finding, ...]]:
        """Yield the account in which one term of each wrong entry differs from that of `start`."""
        answer, question = self.answer, self.question
        tolerance = max(self.tolerance, 0 if start.findings else question.options.tolerance)
        off = np.flatnonzero(~agree(answer.values, start.values, tolerance).all(axis=1))
        if not question.names:
            ratios = (answer.values / start.values)[off, 0]
            if len(off) and np.allclose(ratios, ratios[0], rtol=tolerance):
                findings = causes.of_a_number(ratios[0], tolerance)
                if findings and not (start.findings and findings[0].cause != "sign"):
                    yield (*start.findings, *findings)
            return
        each = [min(self._faults(start, index), key=cost, default=()) for index in off[:9]]
        if each and all(each):
            slips = {finding.cause: finding for findings in each for finding in findings}
            if len(slips) < 3 and "one-term" not in slips:
                yield (*start.findings, *slips.values())

    def _faults(self, start: Variant, index: int) -> list[tuple[Finding, ...]]:
        points, ours = self.question.points, start.tree.args[index]
        yours = self.answer.values[index]
        faults = [*terms.faults(ours, yours, points, self.factors, is_right=True)]
        if start.findings:  # A second slip may not rewrite the part that the first one changed.
            sound = {ours.key, *_keys(self.right.tree)}
            faults = [each for each in faults if each.term.key in sound and len(each.factors) < 2]
        else:
            theirs = self.answer.tree.args[index]
            faults += terms.faults(theirs, start.values[index], points, self.factors)
        # Any difference is a term that is missing or stray, so that is the last account to give.
        plain = [f.findings for f in faults if not f.is_gap and cost(f.findings) < 50]
        return plain or [fault.findings for fault in faults if not fault.repeats]

    def _is_telling(self, pair: tuple[Finding, ...]) -> bool:
        """Refuse a pair that would fit almost anything, by throwing part of the answer away."""
        kinds = {finding.cause for finding in pair}
        if len(pair) > 2 or kinds & {"stray-term", "stray-symbol"} or kinds <= {"power", "root"}:
            return False
        renames = kinds & {"wrong-symbol", "stray-factor", "power"}
        return not renames or (cost(pair) <= 46 and self.answer.tree.size > 3)


def _keys(tree: Node) -> set[int]:
    return {node.key for node in walk(tree)}
