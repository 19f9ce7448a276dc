"""Read what a user hands to `System`, and say plainly what is wrong with it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from pendulum_kit import checks

from .symbolic import checked

RESERVED_INPUTS = ("t", "state", "duration", "tolerance", "work_limit", "self")
RESERVED_FIELDS = ("t", "at")
_MOST_RUNS = 10_000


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


def roles(
    laws: list[Any], given: Sequence[list[Any]], functions: Mapping[Any, Any]
) -> tuple[list[Any], list[Any], list[Any]]:
    """Add to the `given` coordinates, states and unknowns each other function of time.

    Its highest derivative says which it is: the second, the first, or none.
    """
    orders: dict[Any, int] = {}
    taken = [item for items in given for item in items]
    for law in laws:
        law = law.replace(sp.Derivative, lambda *parts: sp.diff(*parts))
        calls = [f for f in law.atoms(AppliedUndef) if f.func not in functions]
        rates = [(d.expr, d.derivative_count) for d in law.atoms(sp.Derivative) if d.expr in calls]
        # An equation is usually about its highest derivative, so that one is listed first.
        found = [*rates, *((call, 0) for call in calls)]
        for call, order in sorted(found, key=lambda pair: (-pair[1], pair[0].name)):
            if order > orders.get(call, -1) and len(call.args) == 1 and call.args[0].is_Symbol:
                orders.pop(call, None)
                orders[call] = order
    coordinates, states, unknowns = (
        [*own, *(f for f, n in orders.items() if min(n, 2) == order and f not in taken)]
        for own, order in zip(given, (2, 1, 0), strict=True)
    )
    if not coordinates and not states:
        raise ValueError(
            "No equation holds a rate or an acceleration. Make each coordinate a function of "
            'time, as in x = sp.Function("x")(t), and write its acceleration as x.diff(t, 2).'
        )
    return coordinates, states, unknowns


def other_symbols(formulas: list[Any], known: list[Any], moving: list[Any]) -> list[Any]:
    """Return the symbols that are not `known`, one for each name, in the order of their names."""
    used = {s for formula in formulas for s in getattr(formula, "free_symbols", ())}
    by_name = {s.name: s for s in sorted(used, key=lambda s: (s.name, bool(s.is_nonnegative)))}
    for name in by_name.keys() & {q.name for q in moving}:
        raise ValueError(
            f"{name} is a function of time in one place and a plain symbol in another. Run the "
            f'cell with {name} = sp.Function("{name}")(t) again, and then the cells that use it.'
        )
    return [s for name, s in by_name.items() if name not in {symbol.name for symbol in known}]


def check_symbols(
    coordinates: list[Any], states: list[Any], unknowns: list[Any], parameters: list[Any]
) -> None:
    moving = [*coordinates, *states]
    for index, q in enumerate(moving):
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


def residuals(kind: str, equations: Any) -> list[Any]:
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
    return [checked(formula, f"{kind} {i}") for i, formula in enumerate(formulas, 1)]


def check_count(count: int, moving: list[Any], unknowns: list[Any], parameters: list[Any]) -> None:
    needed = [quantity.name for quantity in (*moving, *unknowns)]
    if count == len(needed):
        return
    message = (
        f"Too {'few' if count < len(needed) else 'many'} equations and constraints ({count}). "
        f"Give one for each coordinate, state and unknown force ({', '.join(needed)})."
    )
    hint = (
        f" If one of {', '.join(p.name for p in parameters)} is a force to be found, "
        "list it under unknowns, as in pk.System(equations, unknowns=[T])."
    )
    raise ValueError(message + hint if count > len(needed) and parameters else message)


def parameter_values(
    symbols: Sequence[Any], given: Mapping[str, Any], also: Sequence[str]
) -> dict[str, float]:
    """Return a checked number for each parameter. Only the names in `also` may be left over."""
    names = list(dict.fromkeys(symbol.name for symbol in symbols))
    if unknown := [name for name in given if name not in names and name not in also]:
        raise ValueError(
            f"This system has no value called {', '.join(unknown)}. "
            f"It takes {', '.join([*names, *also]) or 'no parameters'}. To use a constant that is "
            f"not in the equations, add it, as in pk.System(equations, parameters=[{unknown[0]}])."
        )
    require_values(names, given)
    for symbol in symbols:
        if symbol.is_positive:
            checks.positive(symbol.name, given[symbol.name])
        elif symbol.is_nonnegative:
            checks.at_least(0, symbol.name, given[symbol.name])
    return {name: checks.number(name, given[name]) for name in names}


def require_values(names: Sequence[str], given: Collection[str]) -> None:
    if missing := [name for name in names if name not in given]:
        raise ValueError(
            f"No value was given for {', '.join(missing)}. Add one, as in {missing[0]}=1."
        )


def one_by_one(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return each run's values, given some that are lists and some that are shared."""
    lists = {name: value for name, value in values.items() if np.ndim(value)}
    lengths = {name: len(value) for name, value in lists.items()}
    if len(set(lengths.values())) != 1:
        got = ", ".join(f"{count} for {name}" for name, count in lengths.items()) or "no list"
        raise ValueError(f"Give parameters or starting values as lists of one length; got {got}.")
    if (count := max(lengths.values())) > _MOST_RUNS:
        raise ValueError(f"One call makes at most {_MOST_RUNS:,} runs, got {count:,}.")
    rows = zip(*lists.values(), strict=True)
    return [{**values, **dict(zip(lists, row, strict=True))} for row in rows]
