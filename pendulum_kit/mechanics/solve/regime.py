"""The smooth law that holds between one switch and the next.

Sometimes the laws on both sides of a surface push the motion back onto it, as dry friction does at
zero speed. The motion is then held on the surface by the blend of the two that keeps it there
(Filippov's rule). A body whose bounces have died away is held likewise, by a steady push in the
direction of its last blow.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..equations import forms
from ..equations.compiling import NO_VALUE, Compiled, on_arrays
from ..equations.constraints import damped
from ..equations.model import Model, Reading
from ..equations.transition import row_of
from ..motion import Array
from .push import Push


class Hold(NamedTuple):
    """The motion stays on the surface of a switch."""

    switch: int
    order: int  # 1 if the blend changes dg/dt, and 2 if it changes only d²g/dt²
    event: int | None = None  # for a body at rest: the event that made it bounce
    push: Push | None = None  # and the direction of its blows


class Blend(NamedTuple):
    """The rates that keep every hold, each hold's weight, and each one's direction."""

    rates: list[float]
    weights: list[float]
    directions: list[list[float]]


class Regime:
    """A model with its parameters, its modes and its holds. A blended switch has mode -1 here."""

    def __init__(
        self,
        model: Model,
        parameters: list[float],
        modes: Sequence[float],
        holds: Sequence[Hold] = (),
    ) -> None:
        self.model, self.parameters = model, parameters
        self.modes, self.holds = list(modes), list(holds)
        self.settings = self._settings_with({})
        self._other_sides = [self._settings_with({hold.switch: 1.0}) for hold in holds]
        self.surfaces: Callable[[float, list[float]], list[float]] = (
            self._held_surfaces
            if holds and model.surfaces_in_forces
            else partial(model.surfaces, self.settings)
        )

    def changed(self, switch: int, mode: float, hold: Hold | None = None) -> "Regime":
        """Return the regime with one switch in another mode, and free unless `hold` is given."""
        modes = [mode if index == switch else old for index, old in enumerate(self.modes)]
        holds = [old for old in self.holds if old.switch != switch] + [hold] * (hold is not None)
        return Regime(self.model, self.parameters, modes, [h for h in holds if h])

    def derivative(self, t: float, y: list[float]) -> list[float]:
        try:
            if self.holds:
                return self._held_rates(t, y)
            rates = self.model.derivative(self.settings, t, y)
            sum(rates)  # A Piecewise with no case gives None, which must count as no value.
            return rates
        except NO_VALUE:  # Just beyond a switch the frozen law may have no value, as with p**1.5.
            modes = self.model.sides(self.parameters, t, y)
            return self.model.derivative(self.model.settings(self.parameters, modes), t, y)

    def approach(
        self, switch: int, t: float, y: list[float], rates: Sequence[float]
    ) -> list[float]:
        """Return a switch's g, and as many of its derivatives as these rates fix."""
        return self.model.approach(switch)(self.settings, t, [*y, *rates])

    def blend(self, t: float, y: list[float]) -> Blend:
        free = self.model.derivative(self.settings, t, y)

        def drifts(rates: list[float]) -> list[float]:
            return [damped(self.approach(h.switch, t, y, rates)[: h.order + 1]) for h in self.holds]

        unheld, directions, effects = drifts(free), [], []
        for hold, other_side in zip(self.holds, self._other_sides, strict=True):
            if hold.push:
                directions.append(hold.push(self.settings, t, y))
            else:
                directions.append(_plus(self.model.derivative(other_side, t, y), -1, free))
            effects.append(_plus(drifts(_plus(free, 1, directions[-1])), -1, unheld))
        if len(effects) == 1 and effects[0][0]:
            weights = [-unheld[0] / effects[0][0]]
        else:
            weights = (-np.linalg.lstsq(np.transpose(effects), unheld, rcond=1e-10)[0]).tolist()
        rates, sizes = free, [0.0] * len(free)
        for weight, direction in zip(weights, directions, strict=True):
            rates = _plus(rates, weight, direction)
            sizes = _plus(sizes, abs(weight), [*map(abs, direction)])
        # What sticks must not creep by rounding.
        pairs = zip(rates, sizes, strict=True)
        rates = [rate if abs(rate) > 1e-13 * size else 0.0 for rate, size in pairs]
        return Blend(rates, weights, directions)

    def at_rest(self, t: float, y: list[float]) -> list[float]:
        """Return the state, moved along the holds' directions until it keeps every hold."""
        rates, _, directions = map(np.array, self.blend(t, y))

        def chains(rates: Array) -> Array:
            pairs = ((self.approach(h.switch, t, y, rates.tolist()), h.order) for h in self.holds)
            return np.array([chain[order - 1 : order + 1] for chain, order in pairs]).T

        left_over, without = chains(rates)
        effects = np.transpose([chains(rates + way)[1] - without for way in directions])
        spare = np.linalg.lstsq(effects, left_over, rcond=1e-10)[0] @ directions
        moved = y - spare
        moved[np.abs(moved) < 1e-9 * np.abs(spare)] = 0
        return moved.tolist()

    def output(self, name: str, t: Array, y: Array) -> Array:
        """Return a field at many times, with a column of `y` for each."""
        return self.read(*self.model.field(name), t, y)[0]

    def read(self, function: Compiled, switches: set[int], t: Array, y: Array) -> Array:

        def under(settings: list[float], columns: slice = slice(None)) -> Array:
            values = on_arrays(function, settings, t[columns], y[:, columns])
            return forms.stacked(values, t[columns].shape)

        if self.holds:
            samples = zip(t.tolist(), y.T.tolist(), strict=True)
            shares = [self._shares(*sample, self.blend(*sample)) for sample in samples]
            values = self._read(under, switches, np.stack(shares, axis=-1))
        else:
            values = under(self.settings)
        for column in (
            np.flatnonzero(
                (np.isnan(values) & ~np.isnan(values).all(axis=1, keepdims=True)).any(axis=0)
            )
            if self.modes
            else []
        ):
            modes = self.model.sides(self.parameters, float(t[column]), y[:, column].tolist())
            if modes != self.modes:  # A sample may lie a rounding error beyond its switch.
                settings = self.model.settings(self.parameters, modes)
                values[:, column] = under(settings, slice(column, column + 1))[:, 0]
        return values

    def evaluate(
        self,
        formula: Any,
        t: Array,
        y: Array,
        given: Mapping[Any, Array],
        absent: Any = frozenset(),
        kept: Any = None,
    ) -> tuple[forms.Form, Array]:
        model = self.model
        form = forms.form_of(formula, model.numbers if kept is None else kept)
        function, switches = model.reading(form.blank, absent)
        function = partial(function, form.numbers)
        if not given:
            return form, self.read(function, switches, t, y)
        count = len(next(iter(given.values())))
        t, y = np.full(count, t[0]), np.repeat(y[:, :1], count, axis=1)
        for key, values in given.items():
            y[row_of(key, model, "evaluate")] = values
        modes = np.transpose([model.sides(self.parameters, t[0], z) for z in y.T.tolist()])
        settings = model.settings(self.parameters, list(modes))
        return form, forms.stacked(on_arrays(function, settings, t, y), t.shape)

    def _held_rates(self, t: float, y: list[float]) -> list[float]:
        blend = self.blend(t, y)
        # What is held gives the solver no reason to resolve the forces on it, but this does.
        rates = [*blend.rates[:-1], math.hypot(*blend.weights)]
        return self._reread(rates, self.model.integrands_in_forces, t, y, blend)

    def _held_surfaces(self, t: float, y: list[float]) -> list[float]:
        surfaces = self.model.surfaces(self.settings, t, y)
        return self._reread(surfaces, self.model.surfaces_in_forces, t, y, self.blend(t, y))

    def _reread(
        self,
        values: list[float],
        readings: Mapping[int, Reading],
        t: float,
        y: list[float],
        blend: Blend,
    ) -> list[float]:
        """Work out again those of the values that hold an acceleration or an unknown force."""
        shares = self._shares(t, y, blend) if readings else []
        for row, (function, switches) in readings.items():
            with suppress(*NO_VALUE):
                under = partial(_first, function, t, y)
                values[row] = float(self._read(under, switches, np.array(shares)))
        return values

    def _shares(self, t: float, y: list[float], blend: Blend) -> list[list[float]]:
        """Return each hold's weight, followed by what it adds to everything that is solved for."""
        model, shares = self.model, []
        own = model.solved(self.settings, t, y)
        for hold, other_side, weight, direction in zip(
            self.holds, self._other_sides, blend.weights, blend.directions, strict=True
        ):
            if hold.push:
                added = [direction[row] for row in model.highest_rows]
                added += [0.0] * len(model.variables.unknowns)
            else:
                added = _plus(model.solved(other_side, t, y), -1, own)
            shares.append([weight, *(weight * part for part in added)])
        return shares

    def _read(self, under: Callable[[list[Any]], Any], switches: set[int], shares: Array) -> Any:
        """Evaluate a formula while the motion is held.

        One with a held mode in it, as friction has, is blended like the laws. Any other is given
        the accelerations and forces that result, since its own blend is wrong unless it is linear.
        """
        shifts, blended = np.zeros_like(shares[0, 1:]), 0.0
        for hold, other_side, share in zip(self.holds, self._other_sides, shares, strict=True):
            if hold.push or hold.switch not in switches:
                shifts += share[1:]
            else:
                blended += share[0] * (under(other_side) - under(self.settings))
        return under([*self.settings[: -len(shifts)], *shifts]) + blended

    def _settings_with(self, changes: Mapping[int, float]) -> list[float]:
        resting = {hold.switch: 0.0 for hold in self.holds if hold.push}  # so that y <= 0 is true
        modes = dict(enumerate(self.modes)) | resting | dict(changes)
        return self.model.settings(self.parameters, list(modes.values()))


def _first(function: Compiled, t: float, y: list[float], settings: list[float]) -> float:
    return function(settings, t, y)[0]


def _plus(first: Sequence[float], weight: float, second: Sequence[float]) -> list[float]:
    return [a + weight * b for a, b in zip(first, second, strict=True)]


def parameter_list(model: Model, values: Mapping[str, float]) -> list[float]:
    return [values[symbol.name] for symbol in model.parameters]
