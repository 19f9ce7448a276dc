"""Name what is wrong with a whole model, and say in which equation.

If the true motion satisfies every equation but one, the others give the model's own forces. The
last then shows what each of its terms would have to be, and a simple answer names the slip.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from pendulum_kit.practice.compare.model import Model, bases
from pendulum_kit.practice.compare.numeric import Points
from pendulum_kit.practice.compare.roots import Solution, solve
from pendulum_kit.practice.compare.tree import Node, as_sympy, edits, variable
from pendulum_kit.practice.diagnose import repairs
from pendulum_kit.practice.diagnose.causes import COSTS, found, together
from pendulum_kit.practice.diagnose.products import Products, wrong_factor
from pendulum_kit.practice.feedback import Finding, listed, quote, quote_name, spelled

_NEEDED = variable("needed#")
_STEPS = 6  # Enough for linear equations, and for a tie that has changed a little.


class Account(NamedTuple):
    """Slips that would give a model, each with where to look. The cheapest is the likeliest."""

    cost: float
    slips: tuple[tuple[Finding, str], ...]


class Inquiry:
    """One wrong model, at `states` that hold the accelerations which it should give."""

    def __init__(self, model: Model, right: Model, states: Points, labels: Sequence[str]) -> None:
        self.model, self.right, self.states, self.labels = model, right, states, labels
        self._solutions: dict[tuple[int, ...], Points | None] = {}

    def explain(self, solution: Solution, mistakes: Sequence[tuple[Any, Finding]]) -> Finding:
        """Explain the model. Its own `solution` is given, and the motions of declared mistakes."""
        model = self.model
        if free := [name for name in model.accelerations if name in solution.free]:
            return self._too_few(free, solution.free)
        slip = _described(self._one_slip() or self._two_slips(mistakes))
        if solution.holds.mean() > 0.5 or np.isnan(solution.misses).any():
            return slip or self._symptom()
        unmet = zip(model.rows, (solution.misses > 100).any(axis=0), strict=True)
        clash = list(dict.fromkeys(self.labels[index] for (index, _), is_off in unmet if is_off))
        fact = found("contradiction", listed(clash)) if clash[1:] else found("never-holds", *clash)
        return (
            slip.with_opening(fact.message)._replace(cause=f"{fact.cause} + {slip.cause}")
            if slip
            else fact
        )

    def _too_few(self, accelerations: list[str], free: frozenset[str]) -> Finding:
        typed = frozenset().union(*(equation.names for equation in self.model.equations))
        own = sorted((free & typed) - {*accelerations})
        finding = found("too-few", listed([*map(quote_name, own or accelerations)]))
        if loose := sorted(bases(name for name in own if name.endswith("'"))):
            words = f"Which equation ties your coordinate {quote(loose[0])} to the given ones?"
        else:
            words = "Is there an equation for each body, in each direction and for its rotation?"
        return finding._replace(message=f"{finding.message} {words}")

    def _symptom(self) -> Finding:
        suspects = [self.labels[index] for (index,) in self._suspects(1)]
        where = f" Changing {listed(suspects, 'or')} alone could mend it." if suspects else ""
        theirs = bases(name for equation in self.model.equations for name in equation.names)
        absent = sorted(bases(self._wanted) - theirs - self.right.moving)
        finding = found("left-out", listed([*map(quote, absent)])) if absent else found("motion")
        return finding._replace(message=finding.message + where)

    @cached_property
    def _wanted(self) -> frozenset[str]:
        names = {name for equation in self.right.equations for name in equation.names}
        return frozenset(name for name in names if name.rstrip("'") not in self.right.own)

    def _one_slip(self) -> list[Account]:
        accounts = list(self._by_terms(1))
        limit = min((account.cost for account in accounts), default=99)
        for model, finding, changed in self._edits(limit):
            if (
                self._without(changed)
                and model.solved(self._few, held=True, steps=_STEPS).holds.all()
            ):
                accounts.append(
                    Account(COSTS[finding.cause] + 0.5, ((finding, self._place(changed)),))
                )
        return accounts

    def _two_slips(self, mistakes: Sequence[tuple[Any, Finding]]) -> list[Account]:
        if accounts := list(self._by_terms(2)):
            return accounts
        rivals = [
            (
                self.model,
                self.states.with_values(dict(zip(self.model.accelerations, motion, strict=True))),
                (why, ""),
                11,
            )
            for motion, why in mistakes
        ]
        rivals += [
            (model, self.states, (finding, self._place(changed)), COSTS[finding.cause])
            for model, finding, changed in self._edits(COSTS["sine-cosine"] + 1)
            if len(changed) == 1 or finding.cause != "sign"
        ]
        return [
            Account(cost + account.cost, (first, *account.slips))
            for model, states, first, cost in rivals[:24]
            for account in Inquiry(model, self.right, states, self.labels)._by_terms(1)
        ]

    def _edits(self, limit: float) -> Iterator[tuple[Model, Finding, tuple[int, ...]]]:
        """Yield the model with one slip undone that costs less than `limit`, and where."""
        old, seen = self.model.equations, set()
        for tree, finding in repairs.repairs(
            Node("list", *old), self._wanted | {*self.model.unknowns}
        ):
            changed = tuple(i for i, new in enumerate(tree.args) if new.key != old[i].key)
            if (
                changed
                and COSTS[finding.cause] < limit
                and finding.cause in ("sign", "sine-cosine", "factor")
                and tree.key not in seen
            ):
                seen.add(tree.key)
                yield self.model.with_equations(tree.args), finding, changed

    def _place(self, indices: Sequence[int]) -> str:
        return listed([self.labels[index] for index in indices])

    @cached_property
    def _start(self) -> Points:
        return self.model.kinematics(self.model.guessed(self.states)).points

    @cached_property
    def _few(self) -> Points:
        return self._start.only(np.s_[:6])

    def _without(self, indices: tuple[int, ...]) -> Points | None:
        """Return the model's own unknowns, if the true motion satisfies its other equations."""
        if indices not in self._solutions:
            rows = [row for index, row in self.model.rows if index not in indices]
            solution = self.model.solved(self._start, held=True, steps=_STEPS, rows=rows)
            self._solutions[indices] = solution.points if solution.holds.mean() > 0.9 else None
        return self._solutions[indices]

    def _suspects(self, count: int) -> list[tuple[int, ...]]:
        return list(filter(self._without, combinations(range(len(self.labels)), count)))

    def _by_terms(self, count: int) -> Iterator[Account]:
        """Yield the accounts with one faulty term in each of `count` equations."""
        for indices in self._suspects(count):
            points: Any = self._without(indices)
            products = Products(
                points,
                [*self.model.equations, *self.right.equations],
                self._wanted | {*self.model.unknowns},
            )
            each = [list(self._faulty_terms(index, products)) for index in indices]
            if count == 1:
                yield from each[0]
            elif all(each):
                best = [min(accounts, key=lambda account: account.cost) for accounts in each]
                yield Account(sum(a.cost for a in best), tuple(s for a in best for s in a.slips))

    def _faulty_terms(self, index: int, products: Products) -> Iterator[Account]:
        points, chain, label = products.points, self.model.chains[index], self.labels[index]
        row = next((row for row in chain if not solve([row], [], points).holds.all()), None)
        for tree, (term, is_sum) in edits(row, _blanks) if row else ():
            have = points.values(term)
            solution = solve([tree], ["needed#"], points.with_values({"needed#": have}), _STEPS)
            needed = solution.points.column("needed#")
            if not solution.holds.all():
                continue
            if is_sum and (missing := self._missing(products.of(needed - have), chain[0])):
                yield Account(missing[0], ((missing[1], label),))
            if term is not row:
                place = f"{quote(as_sympy(term, lambda n: sp.Symbol(spelled(n))))} in {label}"
                findings = wrong_factor(term, needed / have, products)
                # Mass times acceleration is seldom the term that does not belong.
                doubt = 3 * (not needed.any() and self.model.is_dynamic(term))
                if findings:
                    cost = sum(COSTS[finding.cause] for finding in findings) + doubt
                    yield Account(
                        cost, tuple((f, place if row is chain[0] else label) for f in findings)
                    )

    def _missing(self, product: Any, equation: Node) -> tuple[float, Finding] | None:
        """Describe a term that is needed, if it is a product of a few quantities."""
        if product is None or len(product.powers) > 6:
            return None
        names = frozenset().union(*(factor.names for factor in product.powers))
        # A term most likely belongs in the equation that has the same masses and lengths.
        doubt = 0.1 * len(
            {name for name in names if name not in (*equation.names, "g")} - self.model.moving
        )
        forces = sorted((names & self.model.own) - equation.names)
        if forces and len(product.powers) < 3 and np.isclose(abs(product.number), 1):
            return 22 + doubt, found("missing-force", quote(forces[0]))
        if self.model.is_dynamic(Node("list", *product.powers)):
            return 27.5 + doubt, found("missing-inertia")
        return 28 + doubt, found("missing-term", "A term is")


def _blanks(node: Node) -> Iterator[tuple[Node, tuple[Node, bool]]]:
    """Put an unknown in place of a sum, or of each of its terms."""
    if node.op == "Add":
        yield _NEEDED, (node, True)
        for term, rest in repairs.parts(node, "Add"):
            yield Node("Add", *rest, _NEEDED), (term, False)


def _described(accounts: list[Account]) -> Finding | None:
    """Report the cheapest account, with the places of any that are the same but for those."""
    if not accounts:
        return None
    best = min(accounts, key=lambda account: account.cost)
    rivals = [a.slips for a in accounts if a.cost == best.cost and len(a.slips) == len(best.slips)]
    findings = []
    for order, (finding, _) in enumerate(best.slips):
        places = dict.fromkeys(r[order][1] for r in rivals if r[order][0].cause == finding.cause)
        where = f" Look at {listed([*places][:3], 'or')}." if any(places) else ""
        findings.append(finding._replace(message=finding.message + where))
    return together(findings)
