"""Name what is wrong with a formula.

A cause is named only once it has been shown: undoing that slip must give the right answer, or the
stated fact (about units, or what depends on what) must hold.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pendulum_kit.practice import causes, repairs, units
from pendulum_kit.practice.causes import found, listed
from pendulum_kit.practice.compare import constant_ratio, equal
from pendulum_kit.practice.domain import ORDINARY
from pendulum_kit.practice.equivalence import Formula, Judge
from pendulum_kit.practice.feedback import Finding, quote
from pendulum_kit.practice.numeric import Spot
from pendulum_kit.practice.tree import Node, number, substitute, variable

_LARGEST_TO_EDIT = 400


def diagnose(answer: Formula, judge: Judge, known_units: Mapping[str, Any]) -> Finding:
    """Explain an answer that `judge` has refused."""
    shape = judge.expected.shape
    if len(shape) == 2 and answer.shape == shape[::-1]:
        order = np.arange(len(answer.entries)).reshape(answer.shape).T.flat
        if judge.accepts_entries([answer.entries[index] for index in order]):
            return found("transposed")
    if answer.shape != shape:
        return found("shape", causes.describe_shape(shape), causes.describe_shape(answer.shape))
    if len(answer.entries) == 1:
        return _Case(answer.entries, judge, known_units).explain()
    if judge.shares_factor:
        whole = _Case(answer.entries, judge, known_units)
        return whole.repaired_throughout() or Finding(
            None, "This is not a multiple of the right answer."
        )

    off = [i for i, entry in enumerate(answer.entries) if not judge.accepts_entry(entry, i)]
    if len(answer.entries) == 2 and judge.accepts_entries(answer.entries[::-1]):
        return found("order")
    where = causes.describe_entries(off, shape)
    if len(off) > 1:
        whole = _Case(answer.entries, judge, known_units)
        if finding := whole.scaled():
            return finding
        if all(judge.accepts_entry(-answer.entries[index], index) for index in off):
            return Finding("sign", f"{found('sign', 'More than one entry').message} {where}")
        if finding := whole.repaired_throughout():
            return finding
    first = _Case([answer.entries[off[0]]], judge.of_entry(off[0]), known_units).explain()
    detail = first.message.replace("The whole answer", "The entry")
    detail = f"In {causes.describe_place(off[0], shape)}: {detail[0].lower()}{detail[1:]}"
    if len(off) == len(answer.entries):
        return Finding(first.cause, f"Every entry is off. {detail}", first.spoiler)
    if len(off) == 1:
        return Finding(first.cause or "entries", f"One entry is off. {detail}", first.spoiler)
    return Finding("entries", f"{found('entries', where).message} {detail}", first.spoiler)


class _Case:
    """One wrong answer beside the right one."""

    def __init__(self, got: Sequence[Node], judge: Judge, known_units: Mapping[str, Any]) -> None:
        self.judge, self.domain, self.units = judge, judge.domain, known_units
        self.answer, self.expected = Node("list", *got), Node("list", *judge.expected.entries)
        self.got, self.want = got[0], judge.expected.entries[0]
        self.backwards = judge.of_entry(0, instead=self.got)
        self.is_equation = judge.up_to_factor or judge.expected.is_equation
        self.lone_number = len(got) == 1 and not self.expected.names
        yours, right = (
            np.array([self.domain.points.values(entry)[:ORDINARY] for entry in tree.args])
            for tree in (self.answer, self.expected)
        )
        self.real = np.flatnonzero(np.isfinite(right).all(axis=0))
        self.yours, self.right = yours[:, self.real], right[:, self.real]
        self.agrees = (abs(self.yours - self.right) <= 1e-9 * abs(self.right)).all(axis=0)

    def explain(self) -> Finding:
        if self.is_equation and equal(self.got, number(0), self.domain):
            return found("trivial")
        if self.is_equation and self.want.names and self.judge.equation(0).is_multiple(self.got):
            return found("form" if self.judge.equation(0).matches(self.got) else "extra-factor")
        if len(self.real) and self.agrees.all():  # too fine a difference for the tests below
            return self.concrete_case() or found("close")
        return (
            self.scaled()
            or self.reweighted()
            or self.repaired_throughout()
            or self.repaired_in_one_term()
            or self.unbalanced()
            or self.region()
            or self.repaired_in_one_factor()
            or self.dependence()
            or self.concrete_case()
            or Finding(None, "This is not the same as the right answer.")
        )

    def scaled(self) -> Finding | None:
        if (degrees := self._first_to_fit(repairs.in_radians(self.answer))) or self.is_equation:
            return degrees
        tolerance = max(self.judge.tolerance, 1e-9)
        ratio = constant_ratio(self.yours, self.right, tolerance)
        undo = Node("rough", value=1 / (ratio or 1))
        if ratio and self.judge.accepts_entries([entry * undo for entry in self.answer.args]):
            return causes.from_ratio(ratio, lone_number=self.lone_number, tolerance=tolerance)
        one_over = len(self.answer.args) == 1 and self.got**-1
        return found("inverted") if one_over and self._fits(Node("list", one_over)) else None

    def reweighted(self) -> Finding | None:
        """See if the answer is made of the right terms, in the wrong amounts."""
        terms = repairs.multiplied_out(self.want)
        if self.lone_number or not 1 < len(terms) <= len(self.real) // 2:
            return None
        table = np.array([self.domain.points.values(term)[self.real] for term in terms]).T
        if not np.isfinite(table).all() or not np.isfinite(self.yours).all():
            return None
        sizes = abs(table).max(axis=0) + 1e-300
        fit, _, rank, _ = np.linalg.lstsq(table / sizes, self.yours[0], rcond=1e-10)
        if rank < len(terms) or not np.allclose(table / sizes @ fit, self.yours[0], 1e-7, 1e-9):
            return None
        weights = [Fraction(weight).limit_denominator(1000) for weight in fit / sizes]
        rebuilt = Node("Add", *(number(w) * term for w, term in zip(weights, terms, strict=True)))
        if not any(weights) or not equal(self.got, rebuilt, self.domain):
            return None
        if self.is_equation:
            usual = Counter(filter(None, weights)).most_common(1)[0][0]
            weights = [weight / usual for weight in weights]
        off = [weight for weight in weights if weight != 1]
        if not off or len(off) == len(weights):
            return None
        # Brackets can make one slip look like several, so the terms are not counted.
        if set(off) == {0}:
            return found("missing-term", "At least one term is")
        if set(off) == {-1}:
            return found("sign", "Part of the answer")
        if len(set(off)) == 1 and off[0] > 0:
            size = "large or too small" if self.is_equation else "large" if off[0] > 1 else "small"
            return found("factor", "Part of the answer", size)
        return None

    def repaired_throughout(self) -> Finding | None:
        return self._first_to_fit(repairs.throughout(self.answer, self.expected.names))

    def repaired_in_one_term(self) -> Finding | None:
        missing = found("missing-term", "A term is")
        shortened = ((new, missing) for new in repairs.without_a_term(self.expected))
        return self._first_to_fit(shortened, backwards=True) or self._first_to_fit(
            repairs.in_one_place(self.answer, self.expected.names)
        )

    def repaired_in_one_factor(self) -> Finding | None:
        stray = found("stray-factor")
        shortened = repairs.without_a_factor(self.answer)
        return (
            self._first_to_fit(repairs.with_another_power(self.answer))
            or self._first_to_fit(repairs.without_a_factor(self.expected), backwards=True)
            or self._first_to_fit(
                (new, stray) for new, why in shortened if why.cause == "missing-factor"
            )
        )

    def _first_to_fit(self, tries: repairs.Repairs, *, backwards: bool = False) -> Finding | None:
        """Find a changed answer that is right or, `backwards`, a changed truth that is theirs."""
        if self.answer.size + self.expected.size > _LARGEST_TO_EDIT:
            return None
        if backwards and not self.answer.names:
            return None
        judge = self.backwards if backwards else self.judge
        return next((why for new, why in tries if self._fits(new, judge)), None)

    def _fits(self, candidate: Node, judge: Judge | None = None) -> bool:
        """Judge a candidate, after a quick look at one point has failed to rule it out."""
        judge = judge or self.judge
        if judge.shares_factor:
            return judge.accepts_entries(candidate.args)
        if judge.up_to_factor:
            return all(judge.equation(i).matches(entry) for i, entry in enumerate(candidate.args))
        if not len(self.real):
            return False
        spot = self.domain.spot(self.real[self.agrees.argmin()])
        for entry, want in zip(candidate.args, judge.expected.entries, strict=True):
            one, other = (abs(spot(n)) if self.is_equation else spot(n) for n in (entry, want))
            if not math.isclose(one, other, rel_tol=2 * judge.tolerance + 1e-7, abs_tol=1e-12):
                return False
        return judge.accepts_entries(candidate.args)

    def unbalanced(self) -> Finding | None:
        if not self.units or not self.got.names or self.answer.size > _LARGEST_TO_EDIT:
            return None
        try:
            right = units.dimension(self.want, self.units)
        except (units.Unknown, units.Unbalanced):
            return None
        try:
            yours = units.dimension(self.got, self.units)
        except units.Unknown:
            return None
        except units.Unbalanced as how:
            return found("units", str(how))
        if self.is_equation or yours is None or right is None or units.same(yours, right):
            return None
        return found(
            "units", f"yours is {units.describe(yours)}, and it should be {units.describe(right)}"
        )

    def region(self) -> Finding | None:
        """See if the answer fails only for one sign of one variable."""
        if self.agrees.sum() < 10 or self.judge.up_to_factor:
            return None
        for name in sorted(self.expected.names):
            values = self.domain.column(name)[self.real]
            for side, word in ((values < 0, "negative"), (values > 0, "positive")):
                if (side == ~self.agrees).all():
                    return found("region", f"{quote(name)} is {word}")
        return None

    def dependence(self) -> Finding | None:
        def matters(tree: Node) -> set[str]:
            if self.judge.up_to_factor:
                return set(self.judge.of_entry(0, instead=tree).equation(0).decisive)
            points, changed = self.domain.points, set()
            for name in tree.names:
                again = substitute(tree, {name: variable(name + "#2")})
                (one, error), (other, more) = points.with_errors(tree), points.with_errors(again)
                if (abs(one - other) > 1e3 * (error + more)).sum() > 3:
                    changed.add(name)
            return changed

        for cause, tree, other in (
            ("stray-symbol", self.got, self.want),
            ("missing-symbol", self.want, self.got),
        ):
            if not tree.names <= other.names and (names := sorted(matters(tree) - other.names)):
                return found(cause, listed([quote(name) for name in names[:5]]))
        return None

    def concrete_case(self) -> Finding | None:
        if self.lone_number:
            if not len(self.real) or self.agrees.all():
                return None
            yours, right = self.yours[0, 0], self.right[0, 0]
            if not math.isfinite(yours):
                return Finding(None, "Your answer is not a finite real number.")
            spoiler = f"That is too {'high' if yours > right else 'low'}."
            return Finding(None, f"Your answer is {yours:.6g}.", spoiler)
        names = sorted(self.answer.names | self.expected.names)
        points = self.domain.points_for(self.got, self.want)
        (yours, error), (right, more) = points.with_errors(self.got), points.with_errors(self.want)
        off = np.flatnonzero(np.isfinite(right + more) & ~(abs(yours - right) <= error + more))
        # Prefer a case that is easy to picture: few negative values, and round numbers.
        negatives = sum((points.column(name)[off] < 0 for name in names), 99 * (off >= ORDINARY))
        for digits in (2, 6, 10):
            for index in off[np.argsort(negatives, kind="stable")][:12]:
                inputs = {n: float(f"{points.column(n)[index]:.{digits}g}") for n in names}
                bounds = map(self.domain.bounds, names)
                if all(
                    low <= value <= high
                    for value, (low, high) in zip(inputs.values(), bounds, strict=True)
                ) and (finding := self._case_at(inputs)):
                    return finding
        return None

    def _case_at(self, inputs: dict[str, float]) -> Finding | None:
        def values(**changed: float) -> tuple[float, float]:
            spot = Spot((inputs | changed).__getitem__)
            return spot(self.got), spot(self.want)

        def differ(yours: float, right: float) -> bool:
            return math.isfinite(right) and not math.isclose(yours, right, rel_tol=1e-9)

        if not self.is_equation:
            what = "your answer gives"
            return causes.concrete_case(inputs, *values(), what) if differ(*values()) else None
        # Solve both equations for an unknown in which both are linear: an acceleration, at best.
        for name in sorted(self.got.names & self.want.names, key=lambda n: (-n.count("'"), n)):
            at = np.array([values(**{name: value}) for value in (0.0, 1.0, 2.7)])
            slope = at[1] - at[0]
            if slope.all() and np.allclose(at[0] + 2.7 * slope, at[2], rtol=1e-9, atol=0):
                yours, right = -at[0] / slope
                if differ(yours, right):
                    given = {key: value for key, value in inputs.items() if key != name}
                    what = f"your equation gives {quote(name)} ="
                    return causes.concrete_case(given, yours, right, what)
        return None
