"""Grade a whole model, and turn a student's equations into a `System` that can be drawn."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit.mechanics.equations.linear import split
from pendulum_kit.mechanics.system import System

from .compare import rounding
from .compare.domain import Domain
from .compare.model import Model, bases, has_motion, has_second_motion, of_system, true_states
from .compare.options import Options
from .compare.reading import Formula, read_model
from .compare.tree import Node, as_sympy
from .diagnose.causes import found
from .diagnose.equations import Inquiry
from .feedback import plain
from .grading import Mistakes, Verdict

_KEPT = ("coordinates", "states", "parameters", "rates", "events", "outputs", "integrals")


class ModelGrader:
    """Grades equations by the accelerations that they give."""

    @np.errstate(all="ignore")
    def __init__(self, system: System, mistakes: Mistakes, options: Options) -> None:
        self.system, self.options, self.right = system, options, lambda: system
        self.want, _ = read_model(system)
        if any(map(_has_case_at_rest, sp.Tuple(*self.want.items).atoms(sp.Piecewise))):
            raise ValueError(
                "expected has a case for one exact value, such as a body at rest, and models "
                "cannot be compared there. Ask for the motion on each side, with sp.sign"
            )
        self.symbols = {**options.declared, **self.want.symbols}
        Domain(self.symbols, options.ranges).require_every_branch(*self.want.entries)
        self.model = of_system(system, self.want)
        self.given = bases([*self.want.names, *options.ranges]) - self.model.own
        self.mistakes = [
            (self.model.rival(read_model(answer, options.definitions)[0], self.given), why)
            for answer, why in mistakes
        ]

    def inquiry(self, got: Formula, labels: Sequence[str]) -> Inquiry:
        got.require_evaluable(self.want)
        model = self.model.rival(got, self.given)
        domain = Domain(got.symbols | self.symbols, self.options.ranges)
        return Inquiry(model, self.model, true_states(self.model, model, domain), labels)

    def grade(self, answer: Any) -> Verdict:
        got, labels = read_model(answer, self.options.definitions)
        inquiry = self.inquiry(got, labels)
        model, states, fault = inquiry.model, inquiry.states, inquiry.unsound()
        if fault and fault.cause == "too-few":
            return Verdict(fault, None, got.typeset)
        finding = None
        if not (is_right := has_motion(model, states)):
            finding = rounding.explain(
                Node("list", *model.equations),
                lambda fitted: model.motion(inquiry.solved(model.rewritten(fitted)).points),
                model.motion(states),
                lambda fitted: has_motion(model.rewritten(fitted), states),
                self.options.tolerance,
            )
        if is_right or (finding and finding.cause == rounding.ROUNDED):
            if has_second_motion(model, states):
                return Verdict(found("two-motions"), None, got.typeset)
            return Verdict(finding, self.right, got.typeset)
        finding = finding or inquiry.slips(self.mistakes, is_sound=not fault)
        if fault:
            finding = fault.followed_by(finding.message) if finding else fault
            return Verdict(finding, None, got.typeset)
        return Verdict(finding or inquiry.symptom(), partial(self.as_system, model), got.typeset)

    def as_system(self, model: Model) -> System:
        """Return the model in the exercise's coordinates, with its events and outputs."""
        system, time = self.system, self.system.time
        own = {name: sp.Symbol(f"own{i}", real=True) for i, name in enumerate(model.unknowns)}

        def symbol(name: str) -> Any:
            # Any other parameter is taken to cancel, as a mass often does.
            base = time if name == "t" else self.symbols.get(name.rstrip("'"), sp.S.One)
            return own.get(name) or base.diff(time, name.count("'"))

        rows = [as_sympy(row, symbol) for row in model.rows if model.is_dynamic(row)]
        ties = [as_sympy(row, symbol) for row in model.rows if not model.is_dynamic(row)]
        # Positions and rates need not enter linearly, so each is replaced by its formula.
        while ready := [tie for tie in ties if len(tie.free_symbols & {*own.values()}) == 1]:
            tie, (unknown,) = ready[0], ready[0].free_symbols & {*own.values()}
            value = {unknown: (sp.solve(tie, unknown, simplify=False) or [0])[-1]}
            rows, ties = ([r.xreplace(value) for r in each if r != tie] for each in (rows, ties))
        forces = [*own.values(), *system.unknowns]
        solved = [*map(symbol, model.accelerations), *forces]
        # The exercise's own forces follow from its equations, and any that stay free are zero.
        rows = _independent([*rows, *ties, *self.want.items, *forces], solved)
        kept = {name: getattr(system, name) for name in _KEPT}
        return System(rows, unknowns=forces, functions=system.functions, **kept)


@np.errstate(all="ignore")
def as_system(answer: Any, coordinates: Sequence[Any], parameters: Sequence[Any]) -> System:
    """Return any model in these coordinates alone, or raise `ValueError` to say why it has none."""
    stand_in = System([q.diff(*q.args, 2) - sum(parameters) for q in coordinates])
    grader = ModelGrader(stand_in, [], Options())
    inquiry = grader.inquiry(*read_model(answer))
    if fault := inquiry.unsound():
        raise ValueError(plain(fault.message))
    return grader.as_system(inquiry.model)


def _has_case_at_rest(cases: sp.Piecewise) -> bool:
    """Recognise a case for ``v == 0``, or one that is left over between ``v > 0`` and ``v < 0``."""
    strict = {r.gts - r.lts for r in cases.atoms(sp.StrictGreaterThan, sp.StrictLessThan)}
    return cases.has(sp.Eq, sp.Ne) or (len(cases.args) > 2 and any(-e in strict for e in strict))


def _independent(rows: list[Any], solved: list[Any]) -> list[Any]:
    """Return each equation that says something of `solved` that the earlier ones do not."""
    dummies = {unknown: sp.Dummy(real=True) for unknown in solved}
    slopes, _ = split([row.xreplace(dummies) for row in rows], [*dummies.values()])
    trees = Formula(slopes)
    points = Domain(trees.symbols, dict.fromkeys(trees.names, (0.4, 1))).points
    matrix = np.nan_to_num(points.rows(trees.entries)[:, 0]).reshape(trees.shape)
    ranks = [np.linalg.matrix_rank(matrix[: count + 1]) for count in range(len(rows))]
    return [row for row, gain in zip(rows, np.diff(ranks, prepend=0), strict=True) if gain]
