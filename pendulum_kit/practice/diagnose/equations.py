"""Name what is wrong with a whole model, and say in which equation.

If the true motion satisfies every equation but one, the others give the model's own forces. The
last then shows what each of its terms would have to be.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import sympy as sp

from ..compare.model import Model, bases
from ..compare.numeric import Points
from ..compare.roots import Solution, solve
from ..compare.tree import Node, as_sympy, variable
from ..feedback import Finding, listed, quote, quote_name, spelled
from . import repairs, terms
from .causes import cost, found, together

_STEPS = 6  # Enough for linear equations, and for a tie that has changed a little.


class Slip(NamedTuple):
    """A finding, and where to look. `doubt` adds to its cost."""

    finding: Finding
    label: str = ""
    term: Node | None = None
    doubt: float = 0


Account = tuple[Slip, ...]


def unsound(model: Model, solution: Solution, labels: Sequence[str]) -> Finding | None:
    """Say why a model's `solution` gives no motion at all, if it does not."""
    if free := [name for name in model.accelerations if name in solution.free]:
        tied = bases(name for chain in model.chains if chain[1:] for name in chain[0].names)
        own = sorted(n for n in solution.free & model.names if bases([n]) <= model.own - tied)
        finding = found("too-few", listed([*map(quote_name, own or free)]))
        if loose := sorted(bases(name for name in own if name.endswith("'"))):
            return finding.followed_by(
                f"Which one ties {quote(loose[0])} to the given coordinates?"
            )
        return finding.followed_by(
            "Has each body one for each direction, and one for its rotation?"
        )
    if solution.holds.mean() > 0.5 or np.isnan(solution.misses).any():
        return None
    indices, rows = zip(*model.rows, strict=True)
    # Least squares shares the error among just those equations that contradict each other.
    misses = solve(rows, [*model.unknowns, *model.accelerations], solution.points, 2).misses
    clash = [labels[i] for i in dict.fromkeys(np.compress((misses > 100).any(axis=0), indices))]
    return found("contradiction", listed(clash)) if clash[1:] else found("never-holds", *clash)


class Inquiry:
    """One wrong model, at `states` that hold the accelerations which it should give."""

    def __init__(self, model: Model, right: Model, states: Points, labels: Sequence[str]) -> None:
        self.model, self.right, self.states, self.labels = model, right, states, labels
        self.given = frozenset(name for name in right.names if not bases([name]) <= right.own)
        self._without = cache(self._solve_without)

    def slips(self, mistakes: Sequence[tuple[Points, Finding]]) -> Finding | None:
        """Name one slip or two. Each of the declared `mistakes` comes with the motion it gives."""
        accounts = list(self._by_terms(1))
        limit, few = min(map(_cost, accounts), default=99), self._start.only(np.s_[:4])
        for model, slip in self._edits(limit):
            solution = model.solved(few, held=False, steps=_STEPS)
            same = np.allclose(model.motion(solution.points), model.motion(few), rtol=1e-6, atol=0)
            if same and solution.holds.all() and solution.free.isdisjoint(model.accelerations):
                accounts.append((slip,))
        return _described(accounts or list(self._by_terms(2)) or list(self._pairs(mistakes)))

    def symptom(self) -> Finding:
        """State what can be shown to be wrong, when the slips behind it are not known."""
        absent = sorted(bases(self.given) - bases(self.model.names) - self.right.moving)
        finding = found("left-out", listed([*map(quote, absent)])) if absent else found("motion")
        suspects = [label for index, label in enumerate(self.labels) if self._without((index,))]
        return finding.followed_by(f"Look at {listed(suspects, 'or')}.") if suspects else finding

    def _pairs(self, mistakes: Sequence[tuple[Points, Finding]]) -> Iterator[Account]:
        firsts = [(self.model, states, Slip(why)) for states, why in mistakes]
        for index, equation in enumerate(self.model.equations):
            for term in equation.args[1:]:
                model = self.model.with_terms({term: -term})
                firsts.append(
                    (model, self.states, Slip(found("sign", "One term"), self.labels[index], term))
                )
        firsts += [(model, self.states, slip) for model, slip in self._edits(21)]
        for model, states, first in firsts[:24]:
            for account in Inquiry(model, self.right, states, self.labels)._by_terms(1):
                if len(account) == 1 and _cost(account) < 30:
                    yield first, *account

    def _edits(self, limit: float) -> Iterator[tuple[Model, Slip]]:
        """Undo a slip that was made throughout some equations, or in every term with one force."""
        old, seen = self.model.equations, set()
        ties, laws = (
            [t for e in old if self.model.is_dynamic(e) == kind for t in e.args] for kind in (0, 1)
        )
        groups = [*(equation.args for equation in old), ties, laws, ties + laws]
        groups += [[term for term in laws if name in term.names] for name in sorted(self.model.own)]
        for group in groups:
            fixed = frozenset(n for n in self.model.names if n.endswith("'") or n in self.model.own)
            for tree, finding in repairs.throughout(Node("list", *group), fixed):
                new = {a: b for a, b in zip(group, tree.args, strict=True) if a.key != b.key}
                changed = tuple(i for i, equation in enumerate(old) if new.keys() & equation.args)
                key = frozenset((term, after.key) for term, after in new.items())
                if (
                    new
                    and key not in seen
                    and cost([finding]) <= limit > 20
                    and self._without(changed)
                ):
                    seen.add(key)
                    label = listed([self.labels[index] for index in changed])
                    yield self.model.with_terms(new), Slip(finding, label)

    @cached_property
    def _start(self) -> Points:
        return self.model.kinematics(self.model.guessed(self.states)).points

    def _solve_without(self, indices: tuple[int, ...]) -> Points | None:
        """Return the model's own unknowns, if the true motion satisfies its other equations."""
        rows = [row for index, row in self.model.rows if index not in indices]
        solution = self.model.solved(self._start, held=True, steps=_STEPS, rows=rows)
        return solution.points if solution.holds.mean() > 0.9 else None

    def _by_terms(self, count: int) -> Iterator[Account]:
        """Yield the accounts with one faulty term in each of `count` equations."""
        model, trees = self.model, [*self.model.equations, *self.right.equations]
        names = sorted(
            {*model.names, *model.unknowns, *self.given},
            key=lambda n: (n.count("'"), n in model.own, n),
        )
        still = [name for name in names if not (name.endswith("''") or name in model.forces)]
        factors = [*terms.factors_in(trees, still), *(variable(n) for n in names if n not in still)]
        for indices in combinations(range(len(self.labels)), count):
            if points := self._without(indices):
                each = [list(self._faults(index, points, factors)) for index in indices]
                if count == 1:
                    yield from each[0]
                elif all(each) and all(_cost(min(found, key=_cost)) < 32 for found in each):
                    yield tuple(min(found, key=_cost)[0] for found in each)

    def _faults(self, index: int, points: Points, factors: list[Node]) -> Iterator[Account]:
        model, label, equation = self.model, self.labels[index], self.model.equations[index]
        row = next((r for r in model.chains[index] if not solve([r], [], points).holds.all()), None)
        if len(equation.args) == 1:  # A lone term always equals minus what is missing.
            factors = [
                f for f in factors if not (model.is_dynamic(f) and f.names <= equation.names)
            ]
        for fault in terms.faults(row, np.zeros(points.count), points, factors) if row else ():
            cause, used = fault.findings[0].cause, Node("list", *fault.factors)
            forces = sorted((used.names & model.forces) - equation.names)
            divisors = Node("list", *(f for f, power in fault.factors.items() if power < 0))
            # Dividing by an unknown would mend any equation, and a tie holds only geometry.
            if model.is_dynamic(divisors) or divisors.names & {*forces}:
                continue
            if row is not equation and (forces or "g" in used.names):
                continue
            if not fault.is_gap:
                # Mass times acceleration is seldom the term that does not belong.
                doubt = 3.0 * (cause == "stray-term" and model.is_dynamic(fault.term))
                shown = fault.term if row is equation and len(row.args) > 2 else None
                is_sound = bases(fault.term.names) & model.moving or not model.is_dynamic(used)
                if fault.term is not row and is_sound:
                    yield tuple(Slip(finding, label, shown, doubt) for finding in fault.findings)
                continue
            # A term most likely belongs in the equation that has the same masses and lengths.
            doubt = 0.1 * len(used.names - equation.names - model.moving - {"g"})
            doubt += 3 * any(used.names <= term.names for term in equation.args)
            if forces and len(used.args) < 4 and not divisors.args:
                yield (Slip(found("missing-force", quote(forces[0])), label, None, doubt),)
            elif not fault.repeats and model.is_dynamic(used) and row is equation:
                # The mass that is left out may be there only as a weight, in place of a tension.
                masses = (
                    bases(factor.value for factor in used.args if factor.op == "var") - model.moving
                )
                terms_of = [t for t in equation.args if masses & t.names] if masses else []
                weighs = terms_of and all("g" in term.names for term in terms_of)
                at_rest = weighs or not model.is_dynamic(equation)
                finding = found("at-rest" if at_rest else "missing-inertia")
                yield (Slip(finding, label, None, doubt + 0.3 * (not at_rest)),)
            elif not fault.repeats:
                yield (Slip(fault.findings[0], label, None, 1.9 + doubt),)


def _cost(account: Account) -> float:
    return sum(cost([slip.finding]) + slip.doubt for slip in account)


def _described(accounts: list[Account]) -> Finding | None:
    """Report the cheapest account, with the places of any that differ from it only in those."""
    if not accounts:
        return None
    best, findings = min(accounts, key=_cost), []
    rivals = [a for a in accounts if _cost(a) == _cost(best) and len(a) == len(best)]
    for order, slip in enumerate(best):
        places: dict[str, str] = {}
        for other in (
            rival[order] for rival in rivals if rival[order].finding.cause == slip.finding.cause
        ):
            term = other.term and quote(
                str(as_sympy(other.term, lambda n: sp.Symbol(spelled(n)))).lstrip("-")
            )
            places.setdefault(other.label, f"{term} in {other.label}" if term else other.label)
        where = [f"Look at {', or at '.join(places.values())}."] if slip.label else []
        findings.append(slip.finding.followed_by(*where))
    return together(findings)
