"""A whole model: equations that give the accelerations, with any unknowns of their writer's own.

A model is right if the true accelerations satisfy it at every state, and no others do.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import sympy as sp

from .domain import Domain, sample
from .numeric import Points
from .roots import Solution, slope, solve
from .tree import Node, name_of, number, variable
from .tree import replace as replace_parts


def bases(names: Iterable[str]) -> frozenset[str]:
    """Name the quantities of which these may be the derivatives."""
    return frozenset(name.rstrip("'") for name in names)


@lru_cache(maxsize=1024)
def rate(node: Node, moving: frozenset[str]) -> Node:
    """Return the derivative with respect to time."""
    names = sorted(name for name in node.names if name.rstrip("'") in moving)
    return Node("Add", slope(node, "t"), *(slope(node, n) * variable(n + "'") for n in names))


@dataclass(frozen=True)
class Model:
    """Trees that equal zero, and the part that each name plays in them."""

    equations: tuple[Node, ...]
    accelerations: tuple[str, ...]  # of the exercise's coordinates, and the rates of its states
    moving: frozenset[str]  # the quantities that change with time
    own: frozenset[str]  # the forces and further coordinates that the equations must determine

    @classmethod
    def of_system(
        cls, system: Any, equations: Sequence[Node], symbols: Mapping[str, Any]
    ) -> "Model":
        """Describe the exercise's own `System`, which says what its unknowns are."""
        accelerations = [f"{name_of(q)}''" for q in system.coordinates]
        accelerations += [f"{name_of(state)}'" for state in system.states]
        own = frozenset(str(name_of(force)) for force in system.unknowns)
        return cls(tuple(equations), tuple(accelerations), _functions(symbols) | own, own)

    def rival(
        self, equations: Sequence[Node], symbols: Mapping[str, Any], given: Collection[str]
    ) -> "Model":
        """Describe other equations for the same motion, which may hold names that are not `given`.

        A new name is an unknown if it is a function of time, is a whole term of an equation, or
        multiplies no other unknown. Any other is a parameter, such as a mass that cancels.
        """
        names = frozenset().union(*(equation.names for equation in equations))
        new = bases(names) - {*given, "t"}
        alone = {term.args[1].value for equation in equations for term in _terms(equation)}
        own = new & (_functions(symbols) | alone)
        linear = {*self.accelerations, *(name for name in names if name.endswith("''"))}
        coordinates = bases(name for name in names if name.endswith("'"))
        for name in sorted(new - coordinates, key=lambda name: (name not in own, name)):
            if not any(slope(tree, name).names & {name, *linear} for tree in equations):
                linear.add(name)
        own |= new & linear
        # The length of a string, as in x + y = length, occurs only beside positions.
        ties = [e for e in equations if e.names == bases(e.names) and e.names & new & coordinates]
        varying = _functions(symbols).union(*(e.names for e in equations if e not in ties))
        moving = (self.moving - self.own) | (own & varying)
        if not any(len(chain) == 3 for chain in self.chains):
            # Where the exercise ties only the rates, positions may be tied with any offset.
            given_ties = [
                e for e in equations if e.names & moving and e.names <= bases(names) - own
            ]
            equations = [rate(e, moving) if e in given_ties else e for e in equations]
        return Model(
            tuple(Node("Add", *_terms(e)) for e in equations), self.accelerations, moving, own
        )

    @cached_property
    def chains(self) -> list[list[Node]]:
        """Each equation and, if it ties coordinates, its derivatives up to an acceleration."""
        chains = [[equation] for equation in self.equations]
        for _ in range(len(chains) + 2):  # A tie may bring in the derivatives that another needs.
            names = (name for chain in chains for name in chain[-1].names)
            coordinates = bases(name for name in names if name.endswith("'")) & self.own
            for chain in chains:
                own = bases(chain[0].names) & self.own
                is_tie = own & coordinates or not own
                if is_tie and len(chain) < 3 and not self.is_dynamic(chain[-1]):
                    chain.append(rate(chain[-1], self.moving))
        return chains

    @cached_property
    def rows(self) -> list[tuple[int, Node]]:
        """All of those, each with the index of its equation."""
        return [(index, row) for index, chain in enumerate(self.chains) for row in chain]

    @cached_property
    def unknowns(self) -> list[str]:
        """The model's own quantities, and their derivatives."""
        names = {name for _, row in self.rows for name in row.names}
        return sorted(n for n in names if n.rstrip("'") in self.own or n[:-1] in self.accelerations)

    def is_dynamic(self, row: Node) -> bool:
        return any(name.endswith("''") or name in self.accelerations for name in row.names)

    def is_nonlinear(self, names: Collection[str]) -> bool:
        return any(name in slope(row, name).names for _, row in self.rows for name in names)

    @property
    def names(self) -> frozenset[str]:
        return Node("list", *self.equations).names

    @cached_property
    def forces(self) -> frozenset[str]:
        return self.own - bases(name for name in self.names if name.endswith("'"))

    def with_terms(self, new: Mapping[Node, Node]) -> "Model":
        return replace(self, equations=tuple(replace_parts(e, new) for e in self.equations))

    def guessed(self, states: Points, sign: int = 1) -> Points:
        """Add first guesses. Their sign picks the root of a tie such as x² + y² = L²."""
        guesses = {n: sign * np.resize(sample(n, 0.4, 1), states.count) for n in self.unknowns}
        return states.with_values(guesses)

    def kinematics(self, start: Points, steps: int = 60, rows: Any = None) -> Solution:
        """Solve the equations that hold no acceleration. They need not be linear."""
        rows = [row for _, row in self.rows] if rows is None else rows
        return solve([row for row in rows if not self.is_dynamic(row)], self.unknowns, start, steps)

    def solved(self, start: Points, *, held: bool, steps: int = 60, rows: Any = None) -> Solution:
        """Find the unknowns, and the accelerations unless they are `held` at those of `start`."""
        rows = [row for _, row in self.rows] if rows is None else rows
        first = self.kinematics(start, steps, rows)
        rest = [*sorted(first.free), *(() if held else self.accelerations)]
        return solve(rows, rest, first.points, steps)

    def motion(self, points: Points) -> Any:
        """Return a row of values for each acceleration."""
        return np.array([points.column(name) for name in self.accelerations])


def true_states(right: Model, other: Model, domain: Domain) -> Points:
    """Return states that meet the exercise's constraints, with their true accelerations."""
    states = domain.points_for(*right.equations, *other.equations, count=64)
    ties = [
        row for _, row in right.rows if not (right.is_dynamic(row) or bases(row.names) & right.own)
    ]
    tied = sorted({name for row in ties for name in row.names if bases([name]) <= right.moving})
    states = solve(ties, tied, states).points
    solution = right.solved(right.guessed(states), held=False)
    states = solution.points.only(solution.holds & domain.contains(states, tied))
    if states.count < 8:
        raise ValueError("expected has almost no states within its ranges: give other ranges")
    # A tie such as x = L sin(phi) has no solution at some states, which are then left out.
    reached = other.kinematics(other.guessed(states)).holds
    return states.only(reached) if reached.mean() > 0.25 else states


def has_motion(model: Model, states: Points) -> bool:
    """Tell whether the accelerations at `states` satisfy the model."""

    def holds(sign: int) -> Any:
        points = model.solved(model.guessed(states, sign), held=True).points
        # With every unknown free again, rounding in a force reaches each equation that uses it.
        return solve([row for _, row in model.rows], model.unknowns, points, steps=1).holds

    return bool(
        (first := holds(1)).all() or (model.is_nonlinear(model.own) and (first | holds(-1)).all())
    )


def has_second_motion(model: Model, states: Points) -> bool:
    """Tell whether other accelerations satisfy the model too, as they do a squared equation."""
    if not model.is_nonlinear(
        [*model.accelerations, *(n for n in model.unknowns if n.endswith("''"))]
    ):
        return False
    reverse = {name: -states.column(name) for name in model.accelerations}
    other = model.solved(model.guessed(states).with_values(reverse), held=False)
    same = np.isclose(model.motion(other.points), model.motion(states), atol=0).all(axis=0)
    return bool((other.holds & ~same).mean() > 0.25)


def _functions(symbols: Mapping[str, Any]) -> frozenset[str]:
    return bases(name for name, symbol in symbols.items() if not isinstance(symbol, sp.Symbol))


def _terms(node: Node, sign: int = 1) -> list[Node]:
    """List the terms of both sides of an equation, each as its sign times the rest."""
    if node.op == "Add":
        return [term for arg in node.args for term in _terms(arg, sign)]
    is_negated = node.op == "Mul" and len(node.args) == 2 and node.args[0].value == -1
    return _terms(node.args[1], -sign) if is_negated else [number(sign) * node]
