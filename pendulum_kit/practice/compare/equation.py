"""Do two lists of trees, each set equal to zero, have the same solutions?

Solutions of each are found, and put into the other. Every symbol may take any value that its
assumptions and its range allow, zero included.
"""

from collections.abc import Sequence

import numpy as np

from .domain import Domain
from .numeric import Points
from .roots import solve
from .tree import Node, walk


def implies(one: Sequence[Node], other: Sequence[Node], domain: Domain) -> bool:
    """Tell whether every solution of `one` solves `other`, wherever that has a value."""
    names = sorted(frozenset().union(*(row.names for row in (*one, *other))))
    roots = _roots(one, names, domain.points_for(*one, *other), domain)
    for node in walk(*one, *other):
        if node.op in ("exp", "sin", "cos", "tan"):  # Far out, floats make false roots of these.
            roots = roots.only(abs(roots.values(node.args[0])) < 200)
    inside = domain.contains(roots, names)
    # Assumptions may leave an equation with no solution, as in T + m g = 0. They are then dropped.
    roots = roots.only(inside) if inside.any() else roots
    has_value = np.isfinite([roots.values(row) for row in other]).all(axis=0)
    holds = (solve(other, names, roots, steps=1, movable=0).misses < 1000).all(axis=1)
    return bool(has_value.sum() > roots.count / 2 and holds[has_value].all())


def _roots(rows: Sequence[Node], names: list[str], start: Points, domain: Domain) -> Points:
    """Solve for a different choice of variables at each point, so as to reach every factor."""
    random, count = np.random.default_rng(0), start.count
    zeroed = random.integers(3 * len(names) + 1, size=count)
    zeros = {
        name: np.where(zeroed == index, 0.0, start.column(name))
        for index, name in enumerate(names)
        if domain.bounds(name)[0] < 0 < domain.bounds(name)[1]
    }
    movable = random.random((count, len(names))).argsort(axis=1) < len(rows)
    movable &= np.array([not domain.is_whole(name) for name in names], dtype=bool)
    solution = solve(rows, names, start.with_values(zeros), steps=30, movable=movable)
    return solution.points.only((solution.misses <= 1).all(axis=1))
