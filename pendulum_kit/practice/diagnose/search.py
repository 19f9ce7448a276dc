"""Search for the one or two slips that turn the right answer into a student's.

Slips are made in the right answer and undone in the student's, until the two sides meet. Each kind
has a cost, which is low if it is common and specific, and the cheapest explanation wins.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit.practice.compare import rounding
from pendulum_kit.practice.compare.tree import Node, walk
from pendulum_kit.practice.compare.values import constant_ratio
from pendulum_kit.practice.diagnose import causes, merge, repairs
from pendulum_kit.practice.diagnose.causes import COSTS, found
from pendulum_kit.practice.diagnose.question import Question
from pendulum_kit.practice.diagnose.samples import agree, checksums
from pendulum_kit.practice.feedback import Finding

# Two declared mistakes cost more than one plain slip, and less than one vague one.
_DECLARED, _BOTH_DECLARED = 11, 26
_REPEATED, _FORCED = 32, 36  # for two of them that combine less surely
CHEAPEST_PAIR = _DECLARED + COSTS["sign"]
# Any number is a multiple of any other. Alone, or beside a slip, only these factors are evidence.
_CONVERSIONS = (2, 4, 10, 100, 1000, 1e6, 2 * math.pi)
_FAMILIAR = (*_CONVERSIONS, math.sqrt(2), math.pi)
_LARGEST_TO_EDIT = 400
_MOST_SECOND_SLIPS = 2500
_WHOLE_SIGN = found("sign", "The whole answer")


class Variant(NamedTuple):
    """An answer, and the slips that were made or undone to reach it."""

    tree: Node
    findings: tuple[Finding, ...] = ()
    cost: int = 0

    def then(self, changes: repairs.Changes) -> Iterator["Variant"]:
        for tree, finding in changes:
            yield Variant(tree, (*self.findings, finding), self.cost + COSTS[finding.cause or ""])


class Search:
    """The search for one wrong answer."""

    def __init__(self, answer: Node, question: Question) -> None:
        self.question, self.samples = question, question.samples
        self.answer, self.right = Variant(answer), Variant(question.expected)
        self.yours = self.samples.values(answer)
        untraced = any(node.op == "table" for node in answer.args)
        self.theirs = question.expected.names if untraced else answer.names
        rounded = any(not rounding.is_short(value, 2) for value in rounding.decimals(answer))
        self.tolerance = 1e-7 if not rounded else 3e-3 if question.is_lone_number else 5e-3
        self.declared = [Variant(tree, (why,), _DECLARED) for tree, why in question.mistakes]
        self.slipped = [*self.declared, *self._slips(self.right)]
        self.repaired = list(self._repairs())

    def one_slip(self) -> Variant | None:
        """Explain the answer by one slip or, if that is cheaper, by two declared mistakes."""
        explanations = chain(
            self._meetings(self.slipped, [self.answer]),
            self._meetings([self.right], self.repaired),
            self._meetings(list(self._declared_pairs()), [self.answer]),
            self._scaled([self.right]),
            self._meetings(self._lone_slips(), [self.answer]),
            (fit for fit in self._reweighted() if len(fit.findings) == 1),
        )
        return min(explanations, key=lambda variant: variant.cost, default=None)

    def two_slips(self) -> Variant | None:
        explanations = chain(
            self._reweighted(),
            self._meetings(self.slipped, self.repaired),
            self._scaled(v for v in self.slipped if v.cost <= COSTS["missing-symbol"]),
        )
        telling = list(filter(self._is_telling, explanations))
        best = min(telling, key=lambda v: (v.cost, self._may_cancel(v)), default=None)
        limit = best.cost if best else 99
        # Whatever `repairs` cannot put back has had the fewest chances, so it goes first.
        firsts = sorted(self.slipped, key=lambda v: (v.cost > _DECLARED, not _is_omission(v)))
        twice = (
            second
            for first in firsts
            if first.cost + COSTS["sign"] < limit
            for second in self._slips(first)
        )
        cheaper = [v for v in islice(twice, _MOST_SECOND_SLIPS) if v.cost < limit]
        better = filter(self._is_telling, self._meetings(cheaper, [self.answer]))
        best = min(better, key=lambda variant: variant.cost, default=best)
        if best and best.findings[-1] == _WHOLE_SIGN and self._may_cancel(best):
            # Reversing the whole puts right again the part that the mistake reversed.
            return best._replace(findings=(found("sign", "Part of the answer"),))
        return best and self._with_rivals(best, telling)

    def _with_rivals(self, best: Variant, others: Iterable[Variant]) -> Variant:
        """Own up if another declared mistake would do as well, beside the same second slip."""
        first, last = best.findings[0], best.findings[-1]
        rivals = {
            str(other.findings[0].cause)
            for other in others
            if other.cost == best.cost and other.findings[-1].cause == last.cause
            if not causes.is_general(other.findings[0]) and not self._may_cancel(other)
        } - {first.cause}
        if not rivals or causes.is_general(first):
            return best
        doubt = f" (Or the slip may be this one, which fits as well: {min(rivals)}.)"
        return best._replace(findings=(first._replace(message=first.message + doubt), last))

    def one_part_differs(self) -> bool:
        """Tell whether the two answers are the same once a term is dropped from each."""
        shorter = [v for v in self.slipped if v.findings[0].cause == "missing-term"]
        trimmed = [v for v in self.repaired if v.findings[0].cause == "stray-term"]
        return any(self._meetings(shorter, trimmed))

    def _is_telling(self, pair: Variant) -> bool:
        """Refuse a pair that would fit almost anything, by throwing part of the answer away."""
        kinds = [str(finding.cause) for finding in pair.findings]
        costs = [COSTS.get(kind, _DECLARED) for kind in kinds]
        if "stray-symbol" in kinds and _DECLARED in costs:
            return pair.tree.size > 0.8 * self.right.tree.size
        if any(kind.startswith("stray") for kind in kinds):
            cancels = not all(self.samples.matters(name, pair.tree) for name in pair.tree.names)
            return ("sign" in kinds or "sine-cosine" in kinds) and not cancels
        if _DECLARED in costs:  # a very short formula is one step from any other
            if "wrong-symbol" in kinds:
                return pair.tree.size > 2
            return max(costs) < COSTS["power"] or pair.tree.size > 6
        if {"wrong-symbol", "swapped-symbols"} & set(kinds):
            return max(costs) <= COSTS["factor"] and pair.findings[0] != pair.findings[-1]
        # The first is one slip, 9.8 for g. The second is met by squaring both answers.
        return set(kinds) not in ({"missing-symbol", "factor"}, {"power"})

    def _may_cancel(self, pair: Variant) -> bool:
        """Tell whether a declared mistake is of the same kind as the slip that follows it."""
        declared = [v for v in self.declared if v.findings[0] == pair.findings[0]]
        kind = pair.findings[-1].cause
        alike = [v for v in self.slipped if v.findings[0].cause == kind]
        return any(self._meetings(declared, alike))

    def _lone_slips(self) -> list[Variant]:
        tree = self.right.tree
        changes = repairs.lone_slips(tree, self.theirs)
        return list(self.right.then(changes)) if self._can_edit(tree) else []

    def _keeps_symbols(self, repaired: Variant) -> bool:
        """Refuse a repair that only silences a part, as in ``max(-a, b)`` or ``m1 - m1``."""
        if not repaired.findings:
            return True
        renames = repaired.findings[0].cause == "wrong-symbol"
        if renames and self._has_cancelling_terms(repaired):
            return False
        if not renames and not any(node.op in ("Max", "Min", "if") for node in walk(repaired.tree)):
            return True
        answer, matters = self.answer.tree, self.samples.matters
        if self._idle_conditions(repaired.tree) > self._idle_conditions(answer):
            return False
        names = answer.names & repaired.tree.names
        return all(matters(name, repaired.tree) for name in names if matters(name, answer))

    def _idle_conditions(self, tree: Node) -> int:
        """Count the conditions that come out the same at every point."""
        tests = (Node("list", node.args[0]) for node in walk(tree) if node.op == "if")
        return sum(not np.ptp(self.samples.raw(test)) for test in tests)

    def _has_cancelling_terms(self, variant: Variant) -> bool:
        sums = (Node("list", *node.args) for node in walk(variant.tree) if node.op == "Add")
        pairs = (pair for terms in sums for pair in combinations(self.samples.raw(terms), 2))
        return any(one.any() and np.allclose(one, -other, atol=0) for one, other in pairs)

    def _can_edit(self, tree: Node) -> bool:
        named = self.theirs and self.right.tree.names
        return bool(named) and tree.size + self.answer.tree.size <= _LARGEST_TO_EDIT

    def _slips(self, start: Variant) -> Iterator[Variant]:
        yield from start.then(repairs.rearrangements(start.tree, self.question.shape))
        if self._can_edit(start.tree):
            yield from start.then(repairs.slips(start.tree, self.theirs))

    def _repairs(self) -> Iterator[Variant]:
        answer, question = self.answer, self.question
        yield from answer.then(repairs.rearrangements(answer.tree, question.shape))
        yield from answer.then(question.other_units(answer.tree))
        if answer.tree.size <= _LARGEST_TO_EDIT:
            yield from answer.then(repairs.conversions(answer.tree))
        if answer.tree.names and self._can_edit(self.right.tree):
            yield from answer.then(repairs.repairs(answer.tree, self.right.tree.names))

    def _declared_pairs(self) -> Iterator[Variant]:
        """Yield the answers that two declared mistakes give together."""
        right = self.right.tree
        rough = self.question.is_lone_number and self.question.tolerance > 0.01
        no_symbols = right.names and not self.theirs
        if rough or no_symbols or right.size > _LARGEST_TO_EDIT:  # a number would match by chance
            return
        declared = self.declared[:12]
        for one in declared:
            others = [
                other for other in declared if other.findings[0].cause != one.findings[0].cause
            ]
            for cost, make_in in self._ways_to_repeat(one.tree):
                for other in others:
                    yield Variant(make_in(other.tree), self._in_order(one, other), cost)
        for one, other in combinations(declared, 2):
            if one.findings[0].cause != other.findings[0].cause:
                both = one.findings + other.findings
                yield Variant(merge.merged(right, one.tree, other.tree), both, _BOTH_DECLARED)
                yield from (
                    Variant(t, both, _FORCED) for t in merge.forced(right, one.tree, other.tree)
                )

    def _in_order(self, *pair: Variant) -> tuple[Finding, ...]:
        return tuple(variant.findings[0] for variant in self.declared if variant in pair)

    def _ways_to_repeat(self, mistaken: Node) -> Iterator[tuple[int, Callable[[Node], Node]]]:
        """Yield changes that turn the right answer into `mistaken`, to make in any other."""
        right, shape, values = self.right.tree, self.question.shape, self.samples.values(mistaken)

        def rearranged(index: int, tree: Node) -> Node:
            return next(islice(repairs.rearrangements(tree, shape), index, None))[0]

        def scaled(tree: Node) -> Node:
            return Node("list", *(entry * Node("rough", value=ratio) for entry in tree.args))

        moved = [self.samples.values(tree) for tree, _ in repairs.rearrangements(right, shape)]
        for index in np.flatnonzero(agree(np.array(moved), values, 1e-7).all(axis=(1, 2)))[:1]:
            yield _BOTH_DECLARED, partial(rearranged, index)
        ratio = constant_ratio(self.samples.raw(mistaken), self.samples.raw(right))
        if ratio and not self.question.is_lone_number:
            yield _BOTH_DECLARED, scaled
        replaced = partial(merge.repeated, right, mistaken)
        if agree(self.samples.values(replaced(right)), values, 1e-7).all():
            yield _REPEATED, replaced

    def _meetings(
        self, slipped: Sequence[Variant], repaired: Sequence[Variant]
    ) -> Iterator[Variant]:
        """Yield an explanation for each pair, one from either side, that has the same values."""
        if not slipped or not repaired:
            return
        ours, theirs = ([self.samples.values(v.tree) for v in side] for side in (slipped, repaired))
        (our_sums, _), (their_sums, sizes) = checksums(ours), checksums(theirs)
        near = abs(our_sums[:, None] - their_sums) <= 4 * self.tolerance * sizes
        # Zero, or no value at all, is reached in too many ways to tell anything.
        for i, j in np.argwhere(near & (sizes > 1e-9 * np.median(sizes)))[:200]:
            if agree(ours[i], theirs[j], self.tolerance).all() and self._keeps_symbols(repaired[j]):
                one, other = slipped[i], repaired[j]
                yield Variant(one.tree, one.findings + other.findings, one.cost + other.cost)

    def _scaled(self, starts: Iterable[Variant]) -> Iterator[Variant]:
        """Yield the variants of which the answer is a constant multiple."""
        question = self.question
        yours = self.samples.raw(self.answer.tree)
        factors = _CONVERSIONS if question.is_lone_number else None
        for start in () if question.is_equation else starts:
            if start.findings and not question.varies:
                return
            tolerance = max(self.tolerance, 0 if start.findings else question.tolerance)
            ratio = constant_ratio(yours, self.samples.raw(start.tree), tolerance)
            finding = ratio and causes.from_ratio(
                ratio, factors=_FAMILIAR if start.findings else factors, tolerance=tolerance
            )
            if not ratio or not finding or (start.findings and finding.cause == "close"):
                continue
            findings = (*start.findings, finding)
            if finding.cause == "factor" and ratio < 0:
                findings += (_WHOLE_SIGN,)
            if len(findings) < 3:
                added = findings[len(start.findings) :]
                cost = start.cost + sum(COSTS.get(each.cause or "", 0) for each in added)
                yield Variant(start.tree, findings, cost)

    def _reweighted(self) -> Iterator[Variant]:
        """See if the answer is made of the right terms, in the wrong amounts."""
        weights = self._weights()
        if self.question.is_equation and any(weights):
            usual = Counter(filter(None, weights)).most_common(1)[0][0]
            weights = [weight / usual for weight in weights]
        off, findings = set(weights) - {1}, []
        # Brackets can make one slip look like several, so the terms are not counted.
        if 0 in off:
            findings.append(found("missing-term", "At least one term is"))
        if any(weight < 0 for weight in off):
            findings.append(found("sign", "Part of the answer"))
        for scale in {abs(weight) for weight in off} - {0, 1}:
            size = "large" if scale > 1 else "small"
            size = "large or too small" if self.question.is_equation else size
            findings.append(found("factor", "Part of the answer", size))
        if 0 < len(findings) < 3 and len(set(weights)) > 1:
            cost = sum(COSTS[finding.cause or ""] for finding in findings)
            if sum(weight != 1 for weight in weights) > 1:
                cost += _DECLARED + 1  # for several terms, a declared mistake and a slip say more
            yield Variant(self.right.tree, tuple(findings), cost)

    def _weights(self) -> list[Fraction]:
        """Return how much of each right term the answer holds, if it holds nothing else."""
        (right, *more), yours = self.right.tree.args, self.samples.raw(self.answer.tree)[0]
        terms = repairs.multiplied_out(right)
        if more or not right.names or not 1 < len(terms) <= len(yours) // 2:
            return []
        table: Any = self.samples.raw(Node("list", *terms)).T
        if not np.isfinite(table).all() or not np.isfinite(yours).all():
            return []
        sizes = abs(table).max(axis=0) + 1e-300
        fit, _, rank, _ = np.linalg.lstsq(table / sizes, yours, rcond=1e-10)
        weights = [Fraction(weight).limit_denominator(100) for weight in fit / sizes]
        fits = agree(table @ np.array(weights, dtype=float), yours, 1e-7).all()
        return weights if fits and rank == len(terms) else []


def _is_omission(variant: Variant) -> bool:
    return str(variant.findings[0].cause).startswith("missing")
