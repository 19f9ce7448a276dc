"""What an event does to the state, within one phase or on the way to another."""

from typing import Any

import sympy as sp

from .model import Model


class Transition:
    """An event's `then`: a formula under `source` for each entry of the state under `target`."""

    def __init__(self, number: int, source: Model, target: Model) -> None:
        self.number, self.source, self.target = number, source, target
        self.event = event = source.events[number]
        self.is_jump = bool(event.then) and not (event.go_to or event.stop)
        where, variables, switches = f"The event {event.name!r}", source.variables, source.switches
        # The switches in its condition, and its faces: those in positions, and any within them.
        self.switches = switches.within(source.conditions[number])
        nested = {*self.switches, *switches.within(*(switches[i].g for i in self.switches))}
        self.faces = {i for i in nested if not switches[i].g.has(*variables.rates)}

        given = {
            row_of(key, target, where): switches.freeze(variables.plain(value, where))
            for key, value in event.then.items()
        }
        known, formulas = source.fields, []
        for row, name in enumerate(target.names):
            is_rate = target.variables.state[row] in target.variables.rates
            position = known.get(target.names[row - 1]) if is_rate else None
            if row in given or name in known:
                formulas.append(given[row] if row in given else known[name])
            elif position is not None and not position.has(*variables.solved):
                formulas.append(variables.rate_of(position))
            else:
                raise ValueError(
                    f"{where} goes to a phase that needs {name}. Give it a value under then, "
                    f"or give this phase an output called {name}."
                )
        self.formulas = tuple(formulas)
        self._thawed = sp.Tuple(*formulas)
        for switch in reversed(switches) if self.is_jump else ():
            if switch.g.has(*variables.rates) and not switch.is_counter:
                sides = dict.fromkeys([switch.side, switch.sign], sp.sign(switch.g))
                self._thawed = self._thawed.xreplace(sides)

    def tried(self, settings: list[float], t: float, y: list[float]) -> list[float]:
        """Return the solver's vector after a jump at any speed, which e * Abs(v) must follow."""
        return self.source.compiled(self._thawed)(settings, t, y) + y[len(self.source.names) :]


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
