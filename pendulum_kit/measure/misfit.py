"""The misfit between a system and a recording, as a function of everything that is unknown.

The unknowns are one vector: the parameters, and then the free part of each piece's start.
"""

import math
from collections.abc import Callable

import numpy as np

from pendulum_kit.mechanics.motion import Array, Motion
from pendulum_kit.mechanics.system import System

from .recording import Recording

_LARGEST_STEP = 0.1  # of an unknown's size, when it is varied to find a slope
_WORK_PER_SWING = 50_000  # evaluations; a trial that needs more has wild values
# Finite differences, as the weight of the change at each multiple of the step. The first that the
# system can be solved for is used, so a value at the edge of its range is varied to one side.
_SECOND_ORDER = [{-1: -0.5, 1: 0.5}, {1: 2.0, 2: -0.5}]
_FIRST_ORDER = [{1: 1.0}, {-1: -1.0}]


class Misfit:
    """Residuals and their slopes, over a `window` of seconds at the start of each piece.

    Each field's residuals are divided by its entry in `units`, so that fields can be added.
    """

    def __init__(
        self, system: System, recording: Recording, guess: dict[str, float], fixed: dict[str, float]
    ) -> None:
        self.system, self.recording, self._fixed = system, recording, fixed
        self.units, self.window, self.tolerance = recording.spread, math.inf, 1e-8
        self.on_solve: Callable[[], None] = lambda: None
        self._rates = dict(zip(system.state[::2], system.rates, strict=False))

        # An unknown has a piece (-1 for a parameter), a name, a guess and a usual size.
        unknowns = [(-1, n, v, abs(v) or 1.0) for n, v in guess.items() if n not in system.state]
        self._fewest = 2 * (len(unknowns) + len(system.state))  # samples in a window
        held = {name: value for name, value in (guess | fixed).items() if name not in system.state}
        self._starts = []
        for piece, first in enumerate(recording.firsts):
            known, hints = (fixed, guess | fixed) if piece == 0 else ({}, {})
            when, rough = recording.t[first], self._measured_start(first) | hints
            start = system.assemble(t=when, guess=rough, **held | known)
            self._starts.append(start)
            free = system.free_entries(when, start, known)
            unknowns += [(piece, name, start[name], self._usual_size(name)) for name in free]
        if not 0 < len(unknowns) < (count := np.isfinite(recording.values).sum()):
            raise ValueError(
                f"A fit needs something to find, and more measured values than that. There are "
                f"{len(unknowns)} unknowns, counting the start, and {count} measured values."
            )
        self._piece, self._name, self.guess, self.sizes = map(np.array, zip(*unknowns, strict=True))
        self.names = self._name[self._piece <= 0].tolist()  # those to be reported
        signed = [symbol.name for symbol in system.parameters if symbol.is_nonnegative]
        self.lower = np.where(np.isin(self._name, signed), 0, -np.inf)
        self._sensitivity = dict.fromkeys(self._name, 10.0)

    @property
    def used(self) -> np.ndarray:
        """Which of the recording's values count: those in the window that are no outliers."""
        inside = self.recording.within(self.window, self._fewest)
        return inside & np.isfinite(self.recording.values) & ~self.recording.outliers

    def values(self, unknowns: Array, piece: int = 0) -> dict[str, float]:
        """Return every parameter and the whole start of one piece, by name."""
        system, own = self.system, (self._piece == piece) | (self._piece < 0)
        values = {n: v for n, v in self._fixed.items() if piece == 0 or n not in system.state}
        values |= zip(self._name[own].tolist(), unknowns[own].tolist(), strict=True)
        if not system.constraints:
            return values
        when = self.recording.t[self.recording.firsts[piece]]
        return system.assemble(t=when, guess=self._starts[piece], **values)

    def differences(self, unknowns: Array) -> Array:
        """Return measured minus simulated, a row for each field, NaN outside the window."""
        recording = self.recording
        simulated = np.full(recording.values.shape, np.nan)
        inside = recording.within(self.window, self._fewest)
        for piece in range(len(recording.firsts)):
            rows = inside & (recording.piece == piece)
            values, measured_at = self.values(unknowns, piece), recording.t[rows]
            # The solver needs times that rise, and two of them even for a piece of one sample.
            times = np.unique(np.append(measured_at, max(measured_at[-1], measured_at[0] + 1e-6)))
            swings = 4 + (times[-1] - times[0]) / recording.swing
            work = swings * _WORK_PER_SWING / (25 if recording.is_slow else 1)
            run = self.system.solve(values, times, tolerance=self.tolerance, work_limit=work)
            places = np.searchsorted(times, measured_at)
            simulated[:, rows] = [_field(run, name)[places] for name in recording.names]
        self.on_solve()
        return recording.values - simulated

    def residuals(self, unknowns: Array) -> Array:
        """Return the residuals as one vector, which is NaN if the system cannot be solved."""
        try:
            return (self.differences(unknowns) / self.units[:, None])[self.used]
        except ValueError:
            return np.full(self.used.sum(), np.nan)

    def slopes(self, unknowns: Array, here: Array, *, careful: bool = False) -> tuple[Array, Array]:
        """Return the residuals' Jacobian, and the step of each unknown from which it was found.

        Each step is chosen to move the model well clear of the solver's error, and no further.
        A `careful` one is of the second order, and takes twice the work.
        """
        wanted = 3e-3 if careful else 3e-4  # of the measurements' spread
        sizes = np.maximum(self.sizes, np.abs(unknowns) * (self._piece < 0))
        fields, samples = self.used.nonzero()
        in_spreads = (self.units / self.recording.spread)[fields]
        changes, steps = np.zeros((len(here), len(unknowns))), np.zeros(len(unknowns))
        # No piece feels another's start, so one solve can vary the same entry of them all.
        for name in self._sensitivity:
            group = self._name == name
            for _ in range(3):
                share = wanted / max(self._sensitivity[name], wanted / _LARGEST_STEP)
                change = self._change(unknowns, share * sizes * group, here, careful)
                moved = math.sqrt(np.mean((change * in_spreads) ** 2))
                self._sensitivity[name] = moved / share
                if moved < 10 * wanted and (moved > wanted / 10 or share > 0.99 * _LARGEST_STEP):
                    break
            changes[:, group], steps[group] = change[:, None], share * sizes[group]
        changes *= (self.recording.piece[samples, None] == self._piece) | (self._piece < 0)
        return changes / steps, steps

    def _change(self, unknowns: Array, step: Array, here: Array, careful: bool) -> Array:
        for weights in _SECOND_ORDER + _FIRST_ORDER if careful else _FIRST_ORDER:
            changes = [self.residuals(unknowns + multiple * step) - here for multiple in weights]
            if np.isfinite(changes).all():
                return np.dot(list(weights.values()), changes)
        raise ValueError("the system cannot be solved close to the values that were reached")

    def _measured_start(self, first: int) -> dict[str, float]:
        """Read as much of a start as was measured off the recording. The rest is guessed as 0."""
        start = dict.fromkeys(self.system.state, 0.0)
        seen = {n: self.recording.value_and_slope(n, first) for n in self.recording.names}
        start |= {rate: seen[name][1] for name, rate in self._rates.items() if name in seen}
        return start | {name: value for name, (value, _) in seen.items() if name in start}

    def _usual_size(self, name: str) -> float:
        """Return roughly how much an entry of the state varies."""
        spreads = dict(zip(self.recording.names, self.recording.spread, strict=True))
        frequency = 2 * math.pi / self.recording.swing
        for coordinate, rate in self._rates.items():
            spreads.setdefault(coordinate, spreads.get(rate, frequency) / frequency)
            spreads.setdefault(rate, spreads[coordinate] * frequency)
        return spreads.get(name, abs(self._starts[0][name]) or 1.0)


def _field(run: Motion, name: str) -> Array:
    if name not in run.fields or name == "t":
        known = ", ".join(field for field in run.fields if field != "t")
        raise ValueError(f"The system has no field called {name!r} to fit. It has {known}.")
    if not np.isfinite(values := getattr(run, name)).all():
        raise ValueError(f"The system's {name} has no value at some of the measured times.")
    return values
