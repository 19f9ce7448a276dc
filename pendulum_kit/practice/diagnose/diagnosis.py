"""Name what is wrong with an answer.

A cause is named only once it has been shown: making those slips must give the student's answer, or
the stated fact (about units, or what depends on what) must hold.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from pendulum_kit.practice.compare.equation import implies
from pendulum_kit.practice.compare.equivalence import Formula, Judge
from pendulum_kit.practice.compare.tree import (
    ZERO,
    Node,
    argument_of,
    number,
    substitute,
    variable,
    walk,
)
from pendulum_kit.practice.compare.values import equal
from pendulum_kit.practice.diagnose import causes, units
from pendulum_kit.practice.diagnose.causes import found
from pendulum_kit.practice.diagnose.question import Question
from pendulum_kit.practice.diagnose.samples import agree
from pendulum_kit.practice.diagnose.search import CHEAPEST_PAIR, Search
from pendulum_kit.practice.feedback import Finding, listed, quote_name

_STEP = number(Fraction(1, 1000))
_VAGUE = (
    "power",
    "missing-factor",
    "stray-factor",
    "missing-case",
    "stray-symbol",
    "missing-symbol",
)


def diagnose(answer: Node, question: Question, example: Callable[[], Finding]) -> Finding:
    """Explain a wrong answer of the right shape. `example` gives a case in which it fails."""
    if not question.samples.right.size:
        return example()
    diagnosis = _Diagnosis(answer, question)
    if diagnosis.agrees.all():  # too fine a difference for the search
        return example() if any(n.op == "if" for n in walk(answer)) else found("close")
    if finding := diagnosis.slips():
        return diagnosis.located(finding)
    finding, case = diagnosis.symptom(), example()
    if finding is None or question.is_lone_number:
        return finding or case
    return Finding(finding.cause, f"{finding.message} {case.message}", case.spoiler)


def misstated(answer: Formula, judge: Judge) -> Finding | None:
    """Recognise a number given for a formula, or an equation that is the right one disguised."""
    yours, right, domain = answer.entries, judge.expected.entries, judge.domain
    if not (judge.up_to_factor or judge.expected.is_equation):
        is_numeric = not answer.names and any(entry.value not in (0, 1, -1) for entry in yours)
        return found("number") if is_numeric and judge.expected.names else None
    if answer.shape:
        return None
    if equal(yours[0], ZERO, domain):
        return found("trivial")
    ways = implies(yours, right, domain) + implies(right, yours, domain)
    return found("form" if ways == 2 else "extra-factor") if ways else None


class _Diagnosis:
    """One wrong answer beside the right one."""

    def __init__(self, answer: Node, question: Question) -> None:
        self.answer, self.question, self.samples = answer, question, question.samples
        self.search = Search(answer, question)
        tolerance = max(question.tolerance, 1e-9)
        self.agrees = agree(self.search.yours, self.samples.right, tolerance)
        self.off = np.flatnonzero(~self.agrees.all(axis=1)).tolist()

    def slips(self, *, pairs: bool = True) -> Finding | None:
        """Name the slips that give this answer, with any fault of units that they lead to."""
        best = self.search.one_slip()
        if pairs and (best is None or best.cost > CHEAPEST_PAIR):
            rival = self.search.two_slips()
            best = rival if rival and (best is None or rival.cost < best.cost) else best
        if best is None:
            return None
        finding = causes.together(best.findings)
        if not np.isfinite(self.search.yours).any() and finding.cause != "sign":
            return None  # dropping whatever has no value would seem to mend it
        if finding.cause in (*_VAGUE, "swapped-symbols") and (region := self._region()):
            return region
        if finding.cause in _VAGUE and (fact := self._unbalanced()):
            return Finding(fact.cause, f"{fact.message} {finding.message}")
        if len(best.findings) > 1 and causes.is_general(finding) and (fact := self._unbalanced()):
            return finding._replace(message=f"{finding.message}\n\n{fact.message}")
        return finding

    def located(self, finding: Finding) -> Finding:
        """Say where to look, unless every entry is off or the finding is the exercise's own."""
        if len(self.off) == len(self.answer.args) or not causes.is_general(finding):
            return finding
        where = causes.describe_entries(self.off, self.question.shape)
        gap = "\n\n" if "\n" in finding.message else " "
        return finding._replace(message=finding.message + gap + where)

    def symptom(self) -> Finding | None:
        """State what can be shown to be wrong, when the slips behind it are not known."""
        several = len(self.answer.args) > 1
        if several and len(self.off) < len(self.answer.args):
            return self._some_entries()
        facts = [fact for fact in (self._dependence(), self._unbalanced()) if fact]
        if facts:
            return Finding(facts[-1].cause, " ".join(fact.message for fact in facts))
        if several:
            return self._region() or self._first_entry()
        one_term = found("one-term") if self.search.one_part_differs() else None
        return self._region() or one_term or self._trend()

    def _some_entries(self) -> Finding:
        where = found("entries", causes.describe_entries(self.off, self.question.shape))
        if (detail := self._first_entry()) is None:
            return where
        cause = detail.cause if len(self.off) == 1 else where.cause
        return Finding(cause, f"{where.message} {detail.message}")

    def _first_entry(self) -> Finding | None:
        """Explain the first wrong entry for which that can be done."""
        question = self.question
        if len(self.off) > 4:  # So many have a cause in common, which no one of them shows.
            return None
        for index in self.off[:3]:
            if question.of_entry and question.varies and self.answer.args[index].names:
                entry = _Diagnosis(Node("list", self.answer.args[index]), question.of_entry(index))
                if finding := entry.slips(pairs=False) or entry.symptom():
                    words = finding.message.replace("The whole answer", "The entry")
                    place = causes.describe_place(index, question.shape)
                    return Finding(finding.cause, f"In {place}: {words[0].lower()}{words[1:]}")
        return None

    def _trend(self) -> Finding | None:
        """See if the answer always has the wrong sign, or always changes the wrong way."""
        yours, right = self.search.yours, self.samples.right
        if self.question.is_equation or not self.question.varies:
            return None
        if (yours * right < 0).all():
            return Finding(
                "sign", "Your answer always has the wrong sign, and its size is off too."
            )
        for name in sorted(self.answer.names & self.question.expected.names):
            larger = {name: Node("Add", variable(name), Node("Abs", variable(name)) * _STEP)}
            change, true_change = (
                self.samples.values(substitute(tree, larger)) - before
                for tree, before in ((self.answer, yours), (self.question.expected, right))
            )
            for sign, word in ((1, "rises"), (-1, "falls")):
                if (sign * change > 0).all() and (sign * true_change < 0).all():
                    return found("trend", quote_name(name), word)
        return None

    def _unbalanced(self) -> Finding | None:
        known, question = self.question.units, self.question
        for index in self.off if known else ():
            got, want = self.answer.args[index], question.expected.args[index]
            try:
                right = units.dimension(want, known)
            except (units.Unknown, units.Unbalanced):
                continue
            try:
                yours = units.dimension(got, known) if got.names else None
            except units.Unknown:
                continue
            except units.Unbalanced as how:
                return found("units", str(how))
            comparable = not (question.is_equation or yours is None or right is None)
            if comparable and not units.same(yours, right):
                words = (
                    f"yours is {units.describe(yours)}, and it should be {units.describe(right)}"
                )
                return found("units", words)
        return None

    def _region(self) -> Finding | None:
        """See if the answer fails only, and nearly always, for one sign of one variable."""
        failed = ~self.agrees.all(axis=0)
        if self.question.is_equation or (~failed).sum() < 10:
            return None
        for name in sorted(self.question.expected.names | self.answer.names):
            for sign, word in ((0, "zero"), (-1, "negative"), (1, "positive")):
                side = np.sign(self.samples.column(name)) == sign
                if side[failed].all() and failed[side].mean() > 0.9:
                    return found("region", f"{quote_name(name)} is {word}")
        return None

    def _dependence(self) -> Finding | None:
        matters = self.samples.matters
        answer, expected, facts = self.answer, self.question.expected, []
        untraced = any(node.op == "table" for node in walk(answer, expected))
        if untraced or not np.isfinite(self.search.yours).all():
            return None
        for cause, tree, other in (
            ("stray-symbol", answer, expected),
            ("missing-symbol", expected, answer),
        ):
            absent = [n for n in tree.names if argument_of(n) not in map(argument_of, other.names)]
            if names := sorted({argument_of(name) for name in absent if matters(name, tree)}):
                facts.append(found(cause, listed([quote_name(name) for name in names[:5]])))
        return Finding(facts[0].cause, " ".join(f.message for f in facts)) if facts else None
