"""Read what a user hands to `System`, and say plainly what is wrong with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from pendulum_kit import checks

from .symbolic import Variables

RESERVED_INPUTS = ("t", "state", "duration", "tolerance", "work_limit", "self")
RESERVED_FIELDS = ("t", "at")


def listed(items: Any) -> list[Any]:
    """Accept one item, a matrix, or lists of those, where a list is expected."""
    if isinstance(items, Mapping):  # as KanesMethod.kindiffdict gives
        return [sp.Eq(left, right, evaluate=False) for left, right in items.items()]
    if isinstance(items, sp.MatrixBase):
        return list(items)
    if np.iterable(items) and not isinstance(items, str):
        return [item for part in items for item in listed(part)]
    return [items]


def named(kind: str, formulas: Any, example: str = '{"height": y}') -> Mapping[Any, Any]:
    if formulas is not None and not isinstance(formulas, Mapping):
        raise ValueError(f"{kind} must give each a name, as in {example}, got {formulas}")
    return formulas or {}


def check_symbols(
    coordinates: list[Any], states: list[Any], unknowns: list[Any], parameters: list[Any]
) -> None:
    moving = [*coordinates, *states]
    for index, q in enumerate(moving or ["none"]):
        is_function = isinstance(q, AppliedUndef) and len(q.args) == 1 and q.args[0].is_Symbol
        if not is_function or q.args != moving[0].args:
            kind = "states" if states and index >= len(coordinates) else "coordinates"
            raise ValueError(
                f'{kind} must be functions of the same time, like sp.Function("x")(t), got {q}'
            )
    for force in unknowns:
        if not isinstance(force, sp.Symbol | AppliedUndef):
            raise ValueError(f'unknowns must be symbols, like sp.Symbol("T"), got {force!r}')
    for p in parameters:
        if not isinstance(p, sp.Symbol) or p.name == moving[0].args[0].name:
            raise ValueError(
                f'parameters must be symbols other than time, like sp.Symbol("m"), got {p!r}. '
                "Their values go to simulate."
            )


def state_names(
    coordinates: list[Any], states: list[Any], rates: Sequence[str] | None
) -> tuple[str, ...]:
    names = [q.name for q in coordinates]
    rates = [f"{name}_dot" for name in names] if rates is None else listed(rates)
    if len(rates) != len(names):
        raise ValueError(f"rates must hold one name for each of {', '.join(names)}, got {rates}")
    pairs = zip(names, rates, strict=True)
    return (*(name for pair in pairs for name in pair), *(state.name for state in states))


def check_names(names: list[str], reserved: Sequence[str]) -> None:
    for name in names:
        if not isinstance(name, str):
            raise ValueError(f'A name must be text in quotes, as in "{name}".')
        if name in reserved or name.startswith("_"):
            raise ValueError(f"The name {name!r} is reserved by the kit. Choose another.")
        if names.count(name) > 1:
            raise ValueError(f"The name {name!r} is used twice. Give each quantity its own.")


def residuals(kind: str, equations: Any, variables: Variables) -> list[Any]:
    """Return each equation or constraint as an expression that equals zero."""
    formulas = []
    for equation in listed(equations):
        if isinstance(equation, bool | sp.logic.boolalg.BooleanAtom):
            raise ValueError(
                f"An equation is just {equation}. Write sp.Eq(left, right), not left == right, "
                "and check that its two sides differ."
            )
        if isinstance(equation, sp.Eq):
            left, right = (side.doit() if side.is_Matrix else side for side in equation.args)
            equation = left - right
        formulas += listed(equation)
    return [variables.plain(formula, f"{kind} {i}") for i, formula in enumerate(formulas, 1)]


def check_count(equations: int, constraints: int, moving: list[Any], unknowns: list[Any]) -> None:
    needed = len(moving) + len(unknowns)
    if equations + constraints != needed:
        given = f"{equations}, with {constraints} constraints" if constraints else equations
        forces = ", ".join(force.name for force in unknowns) or "none"
        raise ValueError(
            f"Too {'few' if equations + constraints < needed else 'many'} equations ({given}). "
            f"Give one for each coordinate or state ({', '.join(q.name for q in moving)}), and "
            f"one more, or a constraint, for each force under unknowns ({forces})."
        )


def parameter_values(
    symbols: Sequence[Any], given: Mapping[str, Any], also: Sequence[str]
) -> dict[str, float]:
    """Return a checked number for each parameter. Only the names in `also` may be left over."""
    names = list(dict.fromkeys(symbol.name for symbol in symbols))
    if unknown := [name for name in given if name not in names and name not in also]:
        raise ValueError(
            f"This system has no value called {', '.join(unknown)}. "
            f"It takes {', '.join([*names, *also]) or 'no parameters'}."
        )
    if missing := [name for name in names if name not in given]:
        raise ValueError(
            f"No value was given for {', '.join(missing)}. Add one, as in {missing[0]}=1."
        )
    return {symbol.name: _parameter_value(symbol, given[symbol.name]) for symbol in symbols}


def _parameter_value(symbol: Any, value: Any) -> float:
    if symbol.is_positive:
        return checks.positive(symbol.name, value)
    if symbol.is_nonnegative:
        return checks.at_least(0, symbol.name, value)
    return checks.number(symbol.name, value)
