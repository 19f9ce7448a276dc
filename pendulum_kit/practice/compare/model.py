"""A whole model: equations that give the accelerations, with any unknowns of their writer's own.

A model is right if the true accelerations satisfy it at every state, and no others do.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from .domain import Domain, sample
from .numeric import Points
from .reading import Formula
from .roots import Solution, slope, solve
from .tree import Node, name_of, number, replace, variable

Names = frozenset[str]


def bases(names: Iterable[str]) -> Names:
    """Name the quantities of which these may be the derivatives."""
    return frozenset(name.rstrip("'") for name in names)


@lru_cache(maxsize=1024)
def rate(node: Node, moving: Names) -> Node:
    """Return the derivative with respect to time."""
    names = sorted(name for name in node.names if name.rstrip("'") in moving)
    return Node("Add", slope(node, "t"), *(slope(node, n) * variable(n + "'") for n in names))


class Model:
    """Trees that equal zero, and the part that each name plays in them."""

    def __init__(
        self, equations: Iterable[Node], accelerations: list[str], moving: Names, own: Names
    ) -> None:
        self.equations = tuple(equations)
        self.accelerations = accelerations  # of the given coordinates, and the rates of states
        self.moving = moving  # the quantities that change with time
        self.own = own  # the forces and further coordinates that the equations must determine
        self.names = Node("list", *self.equations).names
        self.forces = own - bases(name for name in self.names if name.endswith("'"))
        self.chains = self._chains()
        # Every equation and derivative, with the index of the equation that it comes from
        self.rows = {row: index for index, chain in enumerate(self.chains) for row in chain}
        names = sorted(Node("list", *self.rows).names)
        self.unknowns = [n for n in names if n.rstrip("'") in own or n[:-1] in accelerations]

    def rival(self, formula: Formula, given: Collection[str]) -> "Model":
        """Describe other equations for the same motion, which may hold names that are not `given`.

        A new name is an unknown if it is a function of time, is a whole term of an equation, or
        multiplies no other unknown. Any other is a parameter, such as a mass that cancels.
        """
        equations, names, functions = formula.entries, formula.names, _functions(formula)
        new = bases(names) - {*given, "t"}
        alone = {term.args[1].value for equation in equations for term in _terms(equation)}
        own = new & (functions | alone)
        linear = {*self.accelerations, *(name for name in names if name.endswith("''"))}
        coordinates = bases(name for name in names if name.endswith("'"))
        for name in sorted(new - coordinates, key=lambda name: (name not in own, name)):
            if not any(slope(tree, name).names & {name, *linear} for tree in equations):
                linear.add(name)
        own |= new & linear
        # The length of a string, as in x + y = length, occurs only beside positions.
        ties = [e for e in equations if e.names == bases(e.names) and e.names & new & coordinates]
        varying = functions.union(*(e.names for e in equations if e not in ties))
        moving = (self.moving - self.own) | (own & varying)
        if not any(len(chain) == 3 for chain in self.chains):
            # Where the exercise ties only the rates, positions may be tied with any offset.
            ties = [e for e in equations if e.names & moving and e.names <= bases(names) - own]
            equations = [rate(e, moving) if e in ties else e for e in equations]
        return Model((Node("Add", *_terms(e)) for e in equations), self.accelerations, moving, own)

    def _chains(self) -> list[list[Node]]:
        """List each equation and, if it ties coordinates, its derivatives up to an acceleration."""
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

    def is_dynamic(self, row: Node) -> bool:
        return any(name.endswith("''") or name in self.accelerations for name in row.names)

    def is_nonlinear(self, names: Collection[str]) -> bool:
        return any(name in slope(row, name).names for row in self.rows for name in names)

    def rewritten(self, equations: Node) -> "Model":
        """Return the model with this list of equations, in which each name plays the same part."""
        return Model(equations.args, self.accelerations, self.moving, self.own)

    def with_terms(self, new: Mapping[Node, Node]) -> "Model":
        return self.rewritten(replace(Node("list", *self.equations), new))

    def guessed(self, states: Points, sign: int = 1) -> Points:
        """Add first guesses. Their sign picks the root of a tie such as x² + y² = L²."""
        guesses = {n: sign * np.resize(sample(n, 0.4, 1), states.count) for n in self.unknowns}
        return states.with_values(guesses)

    def kinematics(self, start: Points, steps: int = 60, without: Any = ()) -> Solution:
        """Solve the equations that hold no acceleration. They need not be linear."""
        rows = [r for r, index in self.rows.items() if not (index in without or self.is_dynamic(r))]
        return solve(rows, self.unknowns, start, steps)

    def solved(
        self, start: Points, steps: int = 60, without: Any = (), held: bool = False
    ) -> Solution:
        """Find the unknowns, and the accelerations unless they are `held` at those of `start`."""
        first = self.kinematics(start, steps, without)
        rows = [row for row, index in self.rows.items() if index not in without]
        rest = [*sorted(first.free), *(() if held else self.accelerations)]
        return solve(rows, rest, first.points, steps)

    def motion(self, points: Points) -> Any:
        """Return a row of values for each acceleration."""
        return np.array([points.column(name) for name in self.accelerations])


def of_system(system: Any, formula: Formula) -> Model:
    """Describe the exercise's own `System`, which says what its unknowns are."""
    accelerations = [f"{name_of(q)}''" for q in system.coordinates]
    accelerations += [f"{name_of(state)}'" for state in system.states]
    own = frozenset(str(name_of(force)) for force in system.unknowns)
    return Model(formula.entries, accelerations, _functions(formula) | own, own)


def true_states(right: Model, other: Model, domain: Domain) -> Points:
    """Return states that meet the exercise's constraints, with their true accelerations."""
    states = domain.points_for(*right.equations, *other.equations, count=64)
    ties = [r for r in right.rows if not (right.is_dynamic(r) or bases(r.names) & right.own)]
    tied = sorted({name for row in ties for name in row.names if bases([name]) <= right.moving})
    states = solve(ties, tied, states).points
    solution = right.solved(right.guessed(states))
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
        return solve([*model.rows], model.unknowns, points, steps=1).holds

    first = holds(1)
    return bool(first.all() or (model.is_nonlinear(model.own) and (first | holds(-1)).all()))


def has_second_motion(model: Model, states: Points) -> bool:
    """Tell whether other accelerations satisfy the model too, as they do a squared equation."""
    own = [name for name in model.unknowns if name.endswith("''")]
    if not model.is_nonlinear([*model.accelerations, *own]):
        return False
    reverse = {name: -states.column(name) for name in model.accelerations}
    other = model.solved(model.guessed(states).with_values(reverse))
    same = np.isclose(model.motion(other.points), model.motion(states), atol=0).all(axis=0)
    return bool((other.holds & ~same).mean() > 0.25)


def _functions(formula: Formula) -> Names:
    return bases(name for name, symbol in formula.symbols.items() if not symbol.is_Symbol)


def _terms(node: Node, sign: int = 1) -> list[Node]:
    """List the terms of both sides of an equation, each as its sign times the rest."""
    if node.op == "Add":
        return [term for arg in node.args for term in _terms(arg, sign)]
    is_negated = node.op == "Mul" and len(node.args) == 2 and node.args[0].value == -1
    return _terms(node.args[1], -sign) if is_negated else [number(sign) * node]
