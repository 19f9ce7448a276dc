"""Name what is wrong with a whole model, and say in which equation.

If the true motion satisfies every equation but one, the others give the model's own forces. The
last then shows what each of its terms would have to be.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, compress, product
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from ..compare.model import Model, bases, has_motion
from ..compare.numeric import Points
from ..compare.roots import solve
from ..compare.tree import Node, as_sympy, variable
from ..compare.values import agree
from ..feedback import Finding, listed, quote, quote_name, spelled
from . import repairs, terms
from .causes import COSTS, cost, found, together

_STEPS = 6  # Enough for linear equations, and for a tie that has changed a little.
_SAME_KIND: dict[Any, str] = {"at-rest": "missing-inertia"}
_TIE = "Which one ties {} to the given coordinates?"
_COUNT = "Has each body one for each direction, and one for its rotation?"


class Slip(NamedTuple):
    """A finding, and where to look. `doubt` adds to its cost."""

    finding: Finding
    label: str = ""
    term: Node | None = None
    doubt: float = 0


Account = tuple[Slip, ...]
Edit = tuple[dict[Node, Node], Slip]  # new terms in place of old, and the slip that this undoes


class Inquiry:
    """A student's model, at `states` that hold the accelerations which it should give."""

    def __init__(self, model: Model, right: Model, states: Points, labels: Sequence[str]) -> None:
        self.model, self.right, self.states, self.labels = model, right, states, labels
        self.given = frozenset(name for name in right.names if not bases([name]) <= right.own)
        self.absent = sorted(bases(self.given) - bases(model.names) - right.moving)
        self.solved = cache(lambda each: each.solved(each.guessed(states)))
        self._without = cache(self._solve_without)

    def unsound(self) -> Finding | None:
        """Say why the model gives no motion at all, if it does not."""
        model, solution = self.model, self.solved(self.model)
        if free := [name for name in model.accelerations if name in solution.free]:
            tied = bases(name for chain in model.chains if chain[1:] for name in chain[0].names)
            own = sorted(n for n in solution.free & model.names if bases([n]) <= model.own - tied)
            loose = sorted(bases(name for name in own if name.endswith("'")))
            advice = _TIE.format(quote(loose[0])) if loose else _COUNT
            return found("too-few", listed([*map(quote_name, own or free)])).followed_by(advice)
        if solution.holds.mean() > 0.5 or np.isnan(solution.misses).any():
            return None
        # Least squares shares the error among just those equations that contradict each other.
        shared = solve([*model.rows], [*model.unknowns, *model.accelerations], solution.points, 2)
        indices = np.compress((shared.misses > 100).any(axis=0), [*model.rows.values()])
        clash = [self.labels[index] for index in dict.fromkeys(indices)]
        return found("contradiction", listed(clash)) if clash[1:] else found("never-holds", *clash)

    def slips(self, mistakes: Sequence[tuple[Model, Finding]], is_sound: bool) -> Finding | None:
        """Name one of the declared `mistakes`, or else one slip or two."""
        model, firsts = self.model, []
        for mistake, why in mistakes:
            ours, theirs = self.solved(model).points, self.solved(mistake).points
            if is_sound and agree(model.motion(ours), model.motion(theirs), 1e-7).all():
                return why
            firsts.append((model, theirs, Slip(why)))
        accounts = list(self._by_terms(1))
        if edits := list(self._edits(min(map(_cost, accounts), default=99))):
            accounts += self._mending(edits)
        for name in () if accounts else self.absent:  # as when every weight lacks its g
            as_one = self.states.with_values({name: np.ones(self.states.count)})
            if has_motion(model, self.right.solved(as_one).points):
                return found("missing-symbol", quote(name))
        accounts = accounts or list(self._by_terms(2)) or list(self._pairs(firsts))
        return _described(accounts) if accounts else None

    def symptom(self) -> Finding:
        """State what can be shown to be wrong, when the slips behind it are not known."""
        absent = [*map(quote, self.absent)]
        finding = found("left-out", listed(absent)) if absent else found("motion")
        suspects = [label for index, label in enumerate(self.labels) if self._without((index,))]
        return finding.followed_by(f"Look at {listed(suspects, 'or')}.") if suspects else finding

    def _pairs(self, firsts: list[tuple[Model, Points, Slip]]) -> Iterator[Account]:
        """Yield a slip in one term, after one of `firsts` or after a wrong sign or function."""
        edits: list[Edit] = [
            ({term: -term}, Slip(found("sign", "One term"), label, term))
            for label, equation in zip(self.labels, self.model.equations, strict=True)
            for term in equation.args[1:]
        ]
        edits += self._edits(21)
        firsts += [(self.model.with_terms(new), self.states, slip) for new, slip in edits]
        for model, states, first in firsts[:24]:
            for account in Inquiry(model, self.right, states, self.labels)._by_terms(1):
                if len(account) == 1 and _cost(account) < 30:
                    yield first, *account

    def _edits(self, limit: float) -> Iterator[Edit]:
        """Undo a slip that was made throughout some equations, or in every term with one force."""
        old, seen = self.model.equations, set()
        laws = [term for each in old if self.model.is_dynamic(each) for term in each.args]
        ties = [term for each in old for term in each.args if term not in laws]
        groups = [*(equation.args for equation in old), ties, laws, ties + laws]
        groups += [[term for term in laws if name in term.names] for name in sorted(self.model.own)]
        for group in groups:
            fixed = frozenset(n for n in self.model.names if n.endswith("'") or n in self.model.own)
            for tree, finding in repairs.throughout(Node("list", *group), fixed):
                new = {a: b for a, b in zip(group, tree.args, strict=True) if a.key != b.key}
                changed = tuple(i for i, equation in enumerate(old) if new.keys() & equation.args)
                key = frozenset((term, after.key) for term, after in new.items())
                is_cheap = cost([finding]) <= limit > COSTS["sign"]
                if new and key not in seen and is_cheap and self._without(changed):
                    seen.add(key)
                    yield new, Slip(finding, listed([self.labels[index] for index in changed]))

    def _mending(self, edits: list[Edit]) -> list[Account]:
        """Find the edits that give the true motion. One solve tries each, at its own 4 points."""
        model, owner = self.model, np.arange(4 * len(edits)) // 4
        switched: dict[Node, Node] = {}
        for term, key in dict.fromkeys((term, new[term].key) for new, _ in edits for term in new):
            users = [i for i, (new, _) in enumerate(edits) if new.get(term, term).key == key]
            is_user = Node("table", value=np.isin(owner, users))
            switched[term] = Node("if", is_user, edits[users[0]][0][term], switched.get(term, term))
        points = self._start.only(np.tile(np.arange(4), len(edits)))
        # From a false start, an acceleration that an edit leaves free stays false.
        start = points.with_values({a: 1.5 * points.column(a) for a in model.accelerations})
        solution = model.with_terms(switched).solved(start, _STEPS)
        same = np.isclose(model.motion(solution.points), model.motion(points), rtol=1e-6, atol=0)
        mends = (same.all(axis=0) & solution.holds).reshape(-1, 4).all(axis=1)
        return [(slip,) for _, slip in compress(edits, mends)]

    @cached_property
    def _start(self) -> Points:
        return self.model.kinematics(self.model.guessed(self.states)).points

    def _solve_without(self, indices: tuple[int, ...]) -> Points | None:
        """Return the model's own unknowns, if the true motion satisfies its other equations."""
        solution = self.model.solved(self._start, _STEPS, without=indices, held=True)
        return solution.points if solution.holds.mean() > 0.9 else None

    def _by_terms(self, count: int) -> Iterator[Account]:
        """Yield the accounts with one faulty term in each of `count` equations."""
        model, trees = self.model, [*self.model.equations, *self.right.equations]
        names = sorted({*model.names, *model.unknowns, *self.given})
        names.sort(key=lambda name: (name.count("'"), name in model.own))
        still = [name for name in names if not (name.endswith("''") or name in model.forces)]
        factors = [*terms.factors_in(trees, still), *(variable(n) for n in names if n not in still)]
        for indices in combinations(range(len(self.labels)), count):
            if points := self._without(indices):
                for parts in product(*(self._faults(i, points, factors) for i in indices)):
                    if count == 1 or max(map(_cost, parts)) < 32:
                        yield sum(parts, ())

    def _faults(self, index: int, points: Points, factors: list[Node]) -> Iterator[Account]:
        model, label, equation = self.model, self.labels[index], self.model.equations[index]
        row = next((r for r in model.chains[index] if not solve([r], [], points).holds.all()), None)
        if len(equation.args) == 1:  # A lone term always equals minus what is missing.
            factors = [f for f in factors if f.names - equation.names or not model.is_dynamic(f)]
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
                finding = self._lacking_inertia(equation, used)
                yield (Slip(finding, label, None, doubt + 0.3 * (finding.cause != "at-rest")),)
            elif not fault.repeats:
                yield (Slip(fault.findings[0], label, None, 1.9 + doubt),)

    def _lacking_inertia(self, equation: Node, factors: Node) -> Finding:
        """Describe an equation that lacks a product of `factors`, one of them an acceleration."""
        model = self.model
        masses = bases(factor.value for factor in factors.args if factor.op == "var") - model.moving
        held = [term.names for term in equation.args if masses & term.names]
        # The mass may be there only as a constant weight, which stands in place of a tension.
        weighs = held and all("g" in names and not names & self.right.moving for names in held)
        if weighs or not model.is_dynamic(equation):
            return found("at-rest")
        # An equation with no force at all may as well lack a force that equals this product.
        return found("missing-inertia" if equation.args[1:] else "missing-term")


def _cost(account: Account) -> float:
    """Count each kind of slip once, as one that is made twice is likelier than two kinds."""
    kinds = {_SAME_KIND.get(s.finding.cause, s.finding.cause): s.finding for s in account}
    return cost(kinds.values()) + sum(slip.doubt for slip in account)


def _described(accounts: list[Account]) -> Finding:
    """Report the cheapest account, with the places of any that differ from it only in those."""
    best, findings = min(accounts, key=_cost), []
    rivals = [a for a in accounts if _cost(a) == _cost(best) and len(a) == len(best)]
    for order, slip in enumerate(best):
        places: dict[str, str] = {}
        for other in (rival[order] for rival in rivals):
            if other.finding.cause == slip.finding.cause:
                term = other.term and str(as_sympy(other.term, lambda n: sp.Symbol(spelled(n))))
                place = f"{quote(term.lstrip('-'))} in {other.label}" if term else other.label
                places.setdefault(other.label, place)
        where = [f"Look at {', or at '.join(places.values())}."] if slip.label else []
        findings.append(slip.finding.followed_by(*where))
    return together(findings)
