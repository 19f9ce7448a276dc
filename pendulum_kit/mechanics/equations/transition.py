"""What an event does to the state, within one phase or on the way to another."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import sympy as sp

from ..event import Event
from .compiling import Compiled
from .model import Model


class Transition:
    """An event's `then`, compiled: from the state under `source` to the state under `target`."""

    def __init__(self, event: Event, source: Model, target: Model) -> None:
        self.source, self.target = source, target
        where, variables = f"The event {event.name!r}", source.variables
        given = {
            row_of(key, target, where): source.switches.freeze(variables.plain(value, where))
            for key, value in event.then.items()
        }
        formulas = []
        for row, name in enumerate(target.names):
            if row in given:
                formulas.append(given[row])
            elif name in source.formulas:
                formulas.append(source.switches.freeze(source.formulas[name]))
            elif row in target.rate_rows and _is_position(
                position := source.formulas.get(target.names[row - 1]), source
            ):
                formulas.append(variables.rate_of(source.switches.freeze(position)))
            else:
                raise ValueError(
                    f"{where} goes to a phase that needs {name}. Give it a value under then, "
                    f"or give this phase an output called {name}."
                )
        self._formulas = formulas

    @cached_property
    def _function(self) -> Compiled:
        return self.source.compile(self._formulas)

    def __call__(
        self, settings: list[float], t: float, y: list[float], totals: Mapping[str, float]
    ) -> list[float]:
        """Return the new state. `totals` holds the integrals that only other phases add to."""
        source, target = self.source, self.target
        state = [float(value) for value in self._function(settings, t, y)]
        if target is source:
            return state + y[len(state) :]
        totals = {**totals, **integrals(source, y)}
        state += [totals.get(name, 0.0) for name in target.integrals]
        return state + [0.0] * (target.size - len(state))


def integrals(model: Model, y: list[float]) -> dict[str, float]:
    return dict(zip(model.integrals, y[len(model.names) :], strict=False))


def _is_position(formula: Any, model: Model) -> bool:
    return formula is not None and not formula.has(*model.variables.solved)


def row_of(key: Any, model: Model, where: str) -> int:
    """Return the place in the state of a coordinate, rate or state, given as itself or by name."""
    for row, name in enumerate(model.names):
        if str(key) in (name, str(model.variables.written_state[row])):
            return row
    hint = " A constant that an event changes must be a state, whose rate is 0."
    raise ValueError(
        f"{where} sets {key}, but only {', '.join(model.names)} can be set."
        + hint * isinstance(key, sp.Symbol)
    )
