"""Grade a whole model, and turn a student's equations into a `System` that can be drawn."""

from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit.mechanics.equations.linear import split
from pendulum_kit.mechanics.system import System
from pendulum_kit.practice.compare import reading
from pendulum_kit.practice.compare.domain import Domain
from pendulum_kit.practice.compare.model import Model, bases, has_motion, true_states
from pendulum_kit.practice.compare.tree import Node, Unreadable, as_sympy
from pendulum_kit.practice.diagnose import equations
from pendulum_kit.practice.diagnose.samples import agree
from pendulum_kit.practice.feedback import Finding
from pendulum_kit.practice.grading import Mistakes, Options, Verdict


class ModelGrader:
    """Grades equations by the accelerations that they give."""

    def __init__(self, system: System, mistakes: Mistakes, options: Options) -> None:
        self.system, self.options = system, options
        self.want, _ = reading.read_model(system)
        self.symbols = {**options.declared, **self.want.parts.symbols}
        self.model = Model.of_system(system, self.want.entries, self.want.parts.symbols)
        self.given = bases([*self.want.names, *options.ranges]) - self.model.own
        with np.errstate(all="ignore"):
            domain = Domain(self.symbols, options.ranges)
            domain.require_every_branch(*self.want.entries)
            self.states = true_states(self.model, self.model, domain)
        try:
            self.mistakes = [(self._read(answer)[0], why) for answer, why in mistakes]
        except Unreadable as error:
            raise ValueError(f"a mistake's answer must be a model: {error.args[1]}") from None

    def right(self) -> System:
        return self.system

    def _read(self, answer: Any) -> tuple[Model, Any, list[str]]:
        got, labels = reading.read_model(answer, self.options.definitions)
        reading.require_evaluable(got, self.want)
        return self.model.rival(got.entries, got.parts.symbols, self.given), got, labels

    def grade(self, answer: Any) -> Verdict:
        model, got, labels = self._read(answer)
        domain = Domain(got.parts.symbols | self.symbols, self.options.ranges)
        states, typeset = true_states(self.model, model, domain), partial(reading.typeset, got)

        def motion(each: Model) -> Any:
            return each.motion(each.solved(each.guessed(states), held=False).points)

        solution = model.solved(model.guessed(states), held=False)
        is_determined = solution.free.isdisjoint(model.accelerations)
        if is_determined and has_motion(model, states):
            return Verdict(None, self.right, typeset)
        finding: Finding | None = self.options.rounded(
            Node("list", *model.equations),
            lambda tree: motion(model.with_equations(tree.args)),
            model.motion(states),
            lambda tree: is_determined and has_motion(model.with_equations(tree.args), states),
        )
        is_sound = is_determined and solution.holds.mean() > 0.5
        mistaken = [(motion(each), why) for each, why in self.mistakes]
        for theirs, why in mistaken if is_sound else ():
            if not finding and agree(model.motion(solution.points), theirs, 1e-7).all():
                finding = why
        inquiry = equations.Inquiry(model, self.model, states, labels)
        finding = finding or inquiry.explain(solution, mistaken)
        return Verdict(finding, partial(self._as_system, model) if is_sound else None, typeset)

    def _as_system(self, model: Model) -> System:
        """Return the model in the exercise's coordinates, with its events and outputs."""
        system, time = self.system, [*self.system.coordinates, *self.system.states][0].args[0]
        own = {name: sp.Symbol(f"own{i}", real=True) for i, name in enumerate(model.unknowns)}

        def symbol(name: str) -> Any:
            # Any other parameter is taken to cancel, as a mass often does.
            base = time if name == "t" else self.symbols.get(name.rstrip("'"), sp.S.One)
            return own.get(name) or base.diff(time, name.count("'"))

        rows = [as_sympy(row, symbol) for _, row in model.rows if model.is_dynamic(row)]
        ties = [as_sympy(row, symbol) for _, row in model.rows if not model.is_dynamic(row)]
        # Positions and rates need not enter linearly, so each is replaced by its formula.
        while found := [
            (tie, *left) for tie in ties if len(left := tie.free_symbols & {*own.values()}) == 1
        ]:
            tie, unknown = found[0]
            value = {unknown: (sp.solve(tie, unknown, simplify=False) or [0])[-1]}
            rows, ties = ([r.xreplace(value) for r in each if r != tie] for each in (rows, ties))
        forces = [*own.values(), *system.unknowns]
        solved = [*map(symbol, model.accelerations), *forces]
        # The exercise's own forces follow from its equations, and any that stay free are zero.
        rows = _independent([*rows, *ties, *self.want.original, *forces], solved)
        extras = (
            "coordinates",
            "states",
            "parameters",
            "rates",
            "events",
            "outputs",
            "integrals",
            "functions",
        )
        return System(rows, unknowns=forces, **{name: getattr(system, name) for name in extras})


def _independent(rows: list[Any], solved: list[Any]) -> list[Any]:
    """Return each equation that says something of `solved` that the earlier ones do not."""
    rows = [row.lhs - row.rhs if isinstance(row, sp.Eq) else row for row in rows]
    plain = {unknown: sp.Dummy(real=True) for unknown in solved}
    slopes, _ = split([row.xreplace(plain) for row in rows], [*plain.values()])
    trees = reading.read(slopes)
    points = Domain(trees.parts.symbols, dict.fromkeys(trees.names, (0.4, 1))).points
    matrix = np.nan_to_num([points.values(tree)[0] for tree in trees.entries]).reshape(trees.shape)
    ranks = [np.linalg.matrix_rank(matrix[: count + 1]) for count in range(len(rows))]
    return [row for row, gain in zip(rows, np.diff(ranks, prepend=0), strict=True) if gain]
