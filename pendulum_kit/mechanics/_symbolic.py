"""The algebra behind `System`: solve for the accelerations, and turn formulas into functions."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef


class Variables:
    """Plain symbols that stand in for time, the parameters, and the coordinates' derivatives."""

    def __init__(self, coordinates: Sequence[Any], parameters: Sequence[Any]) -> None:
        self.coordinates = coordinates
        self.time = coordinates[0].args[0]
        self.t = sp.Symbol("_t", real=True)
        self.state = sp.symbols(f"_y:{2 * len(coordinates)}", real=True)
        self.accelerations = sp.symbols(f"_a:{len(coordinates)}", real=True)
        self.parameters = [sp.Symbol(f"_p{i}", real=True) for i in range(len(parameters))]

        self.originals = dict(zip(self.parameters, parameters, strict=True))
        self.originals[self.t] = self.time
        # By name, so that Symbol("m") is not taken for a stranger to Symbol("m", positive=True).
        self._named = {symbol.name: plain for plain, symbol in self.originals.items()}
        self._moving = {}
        for i, coordinate in enumerate(coordinates):
            self._moving[coordinate] = self.state[2 * i]
            self._moving[coordinate.diff(self.time)] = self.state[2 * i + 1]
            self._moving[coordinate.diff(self.time, 2)] = self.accelerations[i]

    def plain(self, formula: Any, where: str) -> Any:
        """Rewrite a user's formula in the plain symbols; `where` names it in messages."""
        try:
            formula = sp.sympify(formula, strict=True)
        except sp.SympifyError:
            formula = repr(formula)
        if not isinstance(formula, sp.Expr) or formula.is_Matrix:
            raise ValueError(f"{where} must be a single SymPy expression, got {formula}")
        if formula.has(sp.Integral) or formula.atoms(sp.Derivative) - self._moving.keys():
            # SymPy differentiates Abs(x) as if x were complex, but all here is real.
            real = formula.replace(sp.re, lambda z: z).replace(sp.im, lambda _: sp.S.Zero)
            formula = real.doit()

        strays = {str(f) for f in formula.atoms(AppliedUndef) - self._moving.keys()}
        strays |= {str(s) for s in formula.free_symbols} - self._named.keys()
        if strays:
            raise ValueError(
                f"{where} has a stray symbol: {', '.join(sorted(strays))}. List a constant under "
                "parameters, and a function of time under coordinates, or substitute for it."
            )
        for derivative in formula.atoms(sp.Derivative) - self._moving.keys():
            raise ValueError(
                f"{where} holds {derivative}, but only first and second derivatives of the "
                "coordinates are allowed. Work it out by hand, or add a coordinate."
            )
        named = {symbol: self._named[str(symbol)] for symbol in formula.free_symbols}
        return formula.xreplace(self._moving | named)

    def function(
        self, formulas: Iterable[Any], module: Any = "math", state: Sequence[Any] = ()
    ) -> Callable[..., Any]:
        """Return `f(parameters, t, state)`, which gives a list of the formulas' values."""
        arguments = [self.parameters, self.t, state or self.state]
        modules = [module, {"numpy": np}]  # SymPy 1.13 prints Max and Min with this prefix.
        return sp.lambdify(arguments, list(formulas), modules, cse=_shared, docstring_limit=0)


def _shared(formulas: list[Any]) -> tuple[list[Any], list[Any]]:
    """Name repeated terms, but lift none out of a Piecewise: its branch may be undefined."""
    branching = sp.Tuple(*formulas).atoms(sp.Piecewise)
    names = {piece: sp.Symbol(f"_w{i}") for i, piece in enumerate(sp.ordered(branching))}
    masked = sp.Tuple(*formulas).xreplace(names)
    terms, reduced = sp.cse(list(masked), sp.numbered_symbols("_x"), order="none")
    used = masked.free_symbols
    return [(name, piece) for piece, name in names.items() if name in used] + terms, reduced


def split(residuals: Sequence[Any], variables: Variables) -> tuple[Any, Any]:
    """Write the equations as `mass * accelerations = forcing`, and return those two matrices."""
    unknowns = variables.accelerations
    mass = sp.Matrix([[residual.diff(a) for a in unknowns] for residual in residuals])
    for row, residual in enumerate(residuals):
        conditions = residual.atoms(sp.core.relational.Relational)
        if sp.Tuple(*mass.row(row), *conditions).has(*unknowns):
            raise ValueError(
                f"Equation {row + 1} is not linear in the accelerations. Each may be multiplied "
                "by other terms, but not squared, multiplied by another, or put inside a function."
            )
    for column, coordinate in enumerate(variables.coordinates):
        if all(entry == 0 for entry in mass.col(column)):
            raise ValueError(
                f"No equation holds the acceleration of {coordinate.name}. "
                f"Write it as {coordinate.name}.diff({variables.time}, 2)."
            )
    return mass, -sp.Matrix(residuals).xreplace(dict.fromkeys(unknowns, sp.S.Zero))


def solve_linear(mass: Any, forcing: Any) -> list[Any]:
    """Solve `mass * x = forcing`, with no simplifying."""
    if mass.is_diagonal():
        return [force / mass[i, i] for i, force in enumerate(forcing)]
    if mass.rows > 4:
        return list(mass.LUsolve(forcing))
    # Cramer's rule divides only by the determinant. Elimination divides by pivots as well, and
    # one such as cos(theta) can be zero in a pose where nothing is wrong.
    names = mass.applyfunc(lambda entry: entry if entry == 0 else sp.Dummy())
    entries = dict(zip(names, mass, strict=True))
    determinant = names.det(method="laplace").xreplace(entries)
    return [top / determinant for top in names.adjugate("laplace").xreplace(entries) * forcing]


def is_singular(entries: Sequence[float]) -> bool:
    """Say whether the square matrix with these entries has no inverse, whatever its units."""
    matrix = np.array(entries, dtype=float).reshape(round(len(entries) ** 0.5), -1)
    for axis in (1, 0):
        matrix /= np.abs(matrix).max(axis=axis, keepdims=True).clip(min=1e-300)
    return bool(np.isfinite(matrix).all() and abs(np.linalg.svd(matrix)[1][-1]) < 1e-14)


def is_always_singular(mass: Callable[..., Any], variables: Variables) -> bool:
    """Try the mass matrix at a few arbitrary values, which is far quicker than simplifying."""
    random = np.random.default_rng(0)
    verdicts = []
    for _ in range(8):
        parameters = random.uniform(0.5, 2, len(variables.parameters)).tolist()
        t, *state = random.uniform(0.1, 1, 1 + len(variables.state)).tolist()
        try:
            verdicts.append(is_singular(mass(parameters, t, state)))
        except (ArithmeticError, ValueError, TypeError, NameError):
            continue
    return bool(verdicts) and all(verdicts)
