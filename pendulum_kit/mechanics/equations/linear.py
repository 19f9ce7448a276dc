"""Solve equations that are linear in the accelerations and the unknown forces.

Nothing is simplified, and nothing is divided by that might be zero while the equations are sound.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import sympy as sp
from sympy.utilities.iterables import connected_components

from .compiling import entry, solution

_LARGEST_BY_FORMULA = 4


def split(residuals: Sequence[Any], solved: Sequence[Any]) -> tuple[Any, Any]:
    """Write the equations as `mass * solved = forcing`, and return those two matrices."""
    rows = [[row.diff(z) if row.has(z) else 0 for z in solved] for row in residuals]
    mass = sp.Matrix(rows)
    for row, residual in enumerate(residuals):
        if sp.Tuple(*mass.row(row), *residual.atoms(sp.Rel)).has(*solved):
            raise not_linear(row)
    return mass, -sp.Matrix(residuals).xreplace(dict.fromkeys(solved, sp.S.Zero))


def not_linear(row: int) -> ValueError:
    return ValueError(
        f"Equation {row + 1} is not linear in the accelerations and unknown forces. Each may be "
        "multiplied by other terms, but not squared, multiplied by another, or put in a function."
    )


def as_formulas(mass: Any, forcing: Any) -> list[Any]:
    """Solve `mass * x = forcing`, for a small system or to be read."""
    if mass.is_diagonal():
        return [force / mass[i, i] for i, force in enumerate(forcing)]
    if mass.rows > _LARGEST_BY_FORMULA:
        return list(mass.LUsolve(forcing))
    # Cramer's rule divides only by the determinant. Elimination divides by pivots as well, and
    # one such as cos(theta) can be zero in a pose where nothing is wrong.
    names = mass.applyfunc(lambda entry: entry if entry == 0 else sp.Dummy())
    entries = dict(zip(names, mass, strict=True))
    determinant = names.det(method="laplace").xreplace(entries)
    return [top / determinant for top in names.adjugate("laplace").xreplace(entries) * forcing]


def as_steps(
    mass: Any, forcing: Any, solved: Sequence[Any], positive: Collection[Any]
) -> dict[Any, Any]:
    """Solve `mass * solved = forcing` in named steps, so that the formulas do not swell.

    Elimination goes on while there is a pivot that cannot vanish, such as a mass or the 1 beside
    a joint force. What is left is solved by formula if it is small, and otherwise by numbers.
    """
    steps: dict[Any, Any] = {}

    def never_zero(value: Any) -> bool:
        factors = (factor.as_base_exp()[0] for factor in sp.Mul.make_args(value))
        return all(factor.is_Number or factor in positive for factor in factors)

    def named(value: Any) -> Any:
        if value.is_Atom or never_zero(value):
            return value
        name = sp.Symbol(f"_s{len(steps)}")
        steps[name] = value
        return name

    right = sp.S.One  # Each row maps a symbol to its coefficient, and this key to the forcing.
    rows = [
        {z: named(value) for z, value in zip(solved, row, strict=True) if value != 0}
        | {right: named(force)}
        for row, force in zip(mass.tolist(), forcing, strict=True)
    ]
    left = list(solved)
    while True:
        users = {z: sum(z in row for row in rows) for z in left}
        pivots = [
            ((len(row) - 2) * (users[z] - 1), index, left.index(z))
            for index, row in enumerate(rows)
            for z in row.keys() - {right}
            if never_zero(row[z]) or len(row) == 2 or users[z] == 1
        ]
        if not pivots:
            break
        _, index, column = min(pivots)
        row, z = rows.pop(index), left.pop(column)
        pivot = row.pop(z)
        steps[z] = (row[right] - sum(row[key] * key for key in row if key != right)) / pivot
        for other in rows:
            if z in other:
                factor = named(other.pop(z) / pivot)
                for key, value in row.items():
                    other[key] = named(other.get(key, 0) - factor * value)
                    if key != right and other[key] == 0:
                        del other[key]

    core = sp.Matrix([[row.get(z, 0) for z in left] for row in rows])
    forces = sp.Matrix([row[right] for row in rows])
    if len(left) > _LARGEST_BY_FORMULA:
        together = named(solution(*core, *forces))
        steps |= {z: entry(together, index) for index, z in enumerate(left)}
    elif left:
        steps |= dict(zip(left, as_formulas(core, forces), strict=True))
    return steps


def explicit_rates(residuals: Sequence[Any], solved: Sequence[Any], of: Sequence[Any]) -> dict:
    """Return those rates `of` first-order states that a few equations fix by themselves.

    Kane's kinematic equations are of this kind: they say which states are positions.
    """
    rows = [(row, row.free_symbols & set(solved)) for row in residuals]
    rows = [(row, held) for row, held in rows if held and held <= set(of)]
    links = [(a, b) for _, held in rows for a in held for b in held]
    rates: dict[Any, Any] = {}
    for group in connected_components((list(of), links)):
        equations = [row for row, held in rows if held <= set(group)]
        if len(equations) == len(group) <= _LARGEST_BY_FORMULA:
            rates |= dict(zip(group, as_formulas(*split(equations, group)), strict=True))
    return rates


def is_singular(entries: Sequence[float]) -> bool:
    """Say whether the square matrix with these entries has no inverse, whatever its units."""
    matrix = np.array(entries, dtype=float).reshape(round(len(entries) ** 0.5), -1)
    for axis in (1, 0):
        matrix /= np.abs(matrix).max(axis=axis, keepdims=True).clip(min=1e-300)
    return bool(np.isfinite(matrix).all() and abs(np.linalg.svd(matrix)[1][-1]) < 1e-14)
