"""Name what is wrong with an answer.

A cause is named only once it has been shown: making those slips must give the student's answer, or
the stated fact (about units, or what depends on what) must hold.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..compare.equivalence import Judge
from ..compare.reading import Formula
from ..compare.tree import ZERO, Node, walk
from ..compare.values import agree, equal, implies
from ..feedback import Finding, listed, quote_name
from . import causes, units
from .causes import found
from .search import Question, Search


def misstated(answer: Formula, judge: Judge) -> Finding | None:
    """Recognise a number given for a formula, or an equation that is the right one disguised."""
    yours, right, domain = answer.entries, judge.expected.entries, judge.domain
    if not (judge.options.up_to_factor or judge.expected.is_equation):
        is_numeric = not answer.names and any(entry.value not in (0, 1, -1) for entry in yours)
        return found("number") if is_numeric and judge.expected.names else None
    if answer.shape:
        return None
    if equal(yours[0], ZERO, domain):
        return found("trivial")
    ways = implies(yours, right, domain) + implies(right, yours, domain)
    return found("form" if ways == 2 else "extra-factor") if ways else None


def diagnose(answer: Node, question: Question, example: Callable[[], Finding]) -> Finding:
    """Explain a wrong answer of the right shape. `example` gives a case in which it fails."""
    if not question.points.count:
        return example()
    agrees = agree(question.values(answer), question.right, max(question.options.tolerance, 1e-9))
    if agrees.all():  # too fine a difference for the search
        return example() if any(node.op == "if" for node in walk(answer)) else found("close")
    off = np.flatnonzero(~agrees.all(axis=1)).tolist()
    where = [causes.describe_entries(off, question.shape)] if len(off) < len(agrees) else []
    pairs = [(answer.args[index], question.expected.args[index]) for index in off]
    unbalanced = units.fault(pairs, question.options.units)
    if slips := Search(answer, question).best():
        where += [example()] if slips[0].cause in ("missing-case", "direction") else []
        finding = causes.together(slips)
        is_general = all(slip.cause in causes.COSTS for slip in slips)
        return finding.followed_by(*(fact.message for fact in (*unbalanced, *where) if is_general))
    facts = [*unbalanced, *_dependence(answer, question), *_region(agrees, question), *where]
    first, *rest = *facts, (case := example())
    return first.followed_by(*(fact.message for fact in rest))._replace(spoiler=case.spoiler)


def _region(agrees: Any, question: Question) -> list[Finding]:
    """See if the answer fails only, and nearly always, for one sign of one variable."""
    failed = ~agrees.all(axis=0)
    for name in sorted(question.names) if (~failed).sum() >= 10 else ():
        for sign, word in ((0, "zero"), (-1, "negative"), (1, "positive")):
            side = np.sign(question.points.column(name)) == sign
            if side[failed].all() and failed[side].mean() > 0.9 and not side.all():
                return [found("region", f"{quote_name(name)} is {word}")]
    return []


def _dependence(answer: Node, question: Question) -> list[Finding]:
    """See if either answer changes with a variable that the other does not hold."""
    facts, points, right = [], question.points, question.expected

    def matters(name: str, tree: Node) -> bool:
        moved = points.with_values({name: 0.9 * points.column(name)})
        return not all(agree(moved.values(e), points.values(e), 1e-7).all() for e in tree.args)

    for cause, tree, other in (("stray-symbol", answer, right), ("missing-symbol", right, answer)):
        if names := [name for name in sorted(tree.names - other.names) if matters(name, tree)]:
            facts.append(found(cause, listed([*map(quote_name, names[:5])])))
    return facts
