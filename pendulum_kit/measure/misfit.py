"""The misfit between a system and a recording, as a function of everything that is unknown.

The unknowns are one vector: the parameters, and then the free part of each piece's start.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np

from pendulum_kit.mechanics.motion import Array, Motion
from pendulum_kit.mechanics.system import System

from .recording import Recording

_LARGEST_STEP = 0.1  # of an unknown's size, when it is nudged to find a slope
_WORK_PER_SWING = 50_000  # evaluations; a trial that needs more has wild values
SLOW_SWING = 60  # s; the times of a swing that takes longer may well be in milliseconds


class Misfit:
    """Residuals and their slopes, over a window at the start of each piece.

    Each field's residuals are divided by its entry in `units`, so that fields can be added.
    """

    def __init__(
        self,
        system: System,
        recording: Recording,
        guess: Mapping[str, float],
        fixed: Mapping[str, float],
        piece: float,
    ) -> None:
        self._system, self._recording, self._fixed = system, recording, dict(fixed)
        self.pieces = recording.pieces(piece, fewest=3 * len(system.state))
        self.parameters = [name for name in guess if name not in system.state]
        self._rates = dict(zip(system.state[::2], system.rates, strict=False))
        self.units = recording.spread
        self.window, self.tolerance = math.inf, 1e-8
        self.on_solve: Callable[[], None] = lambda: None
        self._fewest = 2 * (len(self.parameters) + len(system.state))

        given = {**guess, **fixed}
        held = {name: value for name, value in given.items() if name not in system.state}
        signed = {symbol.name for symbol in system.parameters if symbol.is_nonnegative}
        self._starts, self._keys = [], [(-1, name) for name in self.parameters]
        unknowns = [
            (guess[name], abs(guess[name]) or 1.0, 0 if name in signed else -np.inf)
            for name in self.parameters
        ]
        for index, rows in enumerate(self.pieces):
            when, start = recording.t[rows.start], self._measured_start(rows.start)
            known, hints = (fixed, given) if index == 0 else ({}, {})
            start = system.assemble_at(when, {**held, **known}, start | hints)
            self._starts.append(start)
            for name in system.free_entries(when, start, known):
                self._keys.append((index, name))
                unknowns.append((start[name], self._usual_size(name), -np.inf))
        self.guess, self.sizes, self.lower = np.reshape(unknowns, (-1, 3)).T
        self.names = [name for index, name in self._keys if index <= 0]  # those to be reported

        # No piece feels another's start, so one solve can nudge the same entry of them all.
        names = np.array([name for _, name in self._keys])
        self._groups = [np.flatnonzero(names == name) for name in dict.fromkeys(names)]
        self._sensitivity = np.full(len(self._groups), 10.0)

    def values(self, unknowns: Array, piece: int = 0) -> dict[str, float]:
        """Return every parameter and the whole start of one piece, by name."""
        system, pairs = self._system, zip(self._keys, unknowns.tolist(), strict=True)
        values = {n: v for n, v in self._fixed.items() if piece == 0 or n not in system.state}
        values |= {name: value for (index, name), value in pairs if index in (-1, piece)}
        if not system.constraints:
            return values
        when = self._recording.t[self.pieces[piece].start]
        return system.assemble_at(when, values, self._starts[piece])

    def differences(self, unknowns: Array) -> Array:
        """Return measured minus simulated, a row for each field, NaN outside the window."""
        recording = self._recording
        simulated = np.full(recording.values.shape, np.nan)
        per_swing = _WORK_PER_SWING / (
            25 if recording.oscillates * recording.swing > SLOW_SWING else 1
        )
        for index, rows in enumerate(self._windows()):
            values, measured_at = self.values(unknowns, index), recording.t[rows]
            # The solver needs times that rise, and two of them even for a piece of one sample.
            times = np.unique(np.append(measured_at, max(measured_at[-1], measured_at[0] + 1e-6)))
            work = per_swing * (4 + (times[-1] - times[0]) / recording.swing)
            run = self._system.solve(values, times, tolerance=self.tolerance, work_limit=work)
            places = np.searchsorted(times, measured_at)
            simulated[:, rows] = [_field(run, name)[places] for name in recording.names]
        self.on_solve()
        return recording.values - simulated

    def residuals(self, unknowns: Array) -> Array:
        """Return the residuals as one vector, which is NaN if the system cannot be solved."""
        used = self._used()
        try:
            return (self.differences(unknowns) / self.units[:, None])[used]
        except ValueError:
            return np.full(used.sum(), np.nan)

    def slopes(self, unknowns: Array, here: Array, *, careful: bool = False) -> tuple[Array, Array]:
        """Return the residuals' Jacobian, and the step of each unknown from which it was found.

        Each step is chosen to move the model well clear of the solver's error, and no further.
        A `careful` one is of the second order, and takes twice the work.
        """
        wanted = 3e-3 if careful else 3e-4  # of the measurements' spread
        sizes, count = self.sizes.copy(), len(self.parameters)
        sizes[:count] = np.maximum(sizes[:count], np.abs(unknowns[:count]))
        fields, samples = self._used().nonzero()
        piece_of_row = np.searchsorted([piece.stop for piece in self.pieces], samples, side="right")
        in_spreads = (self.units / self._recording.spread)[fields]
        jacobian, steps = np.zeros((len(here), len(unknowns))), np.zeros(len(unknowns))
        for index, group in enumerate(self._groups):
            for _ in range(3):
                share = wanted / max(self._sensitivity[index], wanted / _LARGEST_STEP)
                step = np.zeros(len(unknowns))
                step[group] = steps[group] = share * sizes[group]
                change = self._change(unknowns, step, here, careful)
                moved = math.sqrt(np.mean((change * in_spreads) ** 2))
                self._sensitivity[index] = moved / share
                if moved < 10 * wanted and (moved > wanted / 10 or share > 0.99 * _LARGEST_STEP):
                    break
            for column in group:
                piece = self._keys[column][0]
                jacobian[:, column] = (
                    change / step[column] * ((piece_of_row == piece) | (piece < 0))
                )
        return jacobian, steps

    def _change(self, unknowns: Array, step: Array, here: Array, careful: bool) -> Array:
        """Return how the residuals change over a step, from whichever side can be solved."""
        ahead = self.residuals(unknowns + step) - here
        can_go_ahead = np.isfinite(ahead).all()
        if can_go_ahead and not careful:
            return ahead
        behind = here - self.residuals(unknowns - step)
        if np.isfinite(behind).all():
            return (ahead + behind) / 2 if can_go_ahead else behind
        if not can_go_ahead:
            raise ValueError("the system cannot be solved close to the values that were reached")
        further = self.residuals(unknowns + 2 * step) - here
        return 2 * ahead - further / 2 if np.isfinite(further).all() else ahead

    def _windows(self) -> list[slice]:
        t, windows = self._recording.t, []
        for piece in self.pieces:
            end = int(np.searchsorted(t, t[piece.start] + self.window, side="right"))
            windows.append(
                slice(piece.start, min(max(end, piece.start + self._fewest), piece.stop))
            )
        return windows

    def _used(self) -> np.ndarray:
        used = np.zeros(self._recording.values.shape, bool)
        for rows in self._windows():
            used[:, rows] = np.isfinite(self._recording.values[:, rows])
        return used & ~self._recording.outliers

    def _measured_start(self, first: int) -> dict[str, float]:
        """Read as much of a start as was measured off the recording. The rest is guessed as 0."""
        start = dict.fromkeys(self._system.state, 0.0)
        seen = {n: self._recording.value_and_slope(n, first) for n in self._recording.names}
        start |= {rate: seen[name][1] for name, rate in self._rates.items() if name in seen}
        return start | {name: value for name, (value, _) in seen.items() if name in start}

    def _usual_size(self, name: str) -> float:
        """Return roughly how much an entry of the state varies."""
        recording = self._recording
        spreads = dict(zip(recording.names, recording.spread, strict=True))
        frequency = 2 * math.pi / recording.swing
        for coordinate, rate in self._rates.items():
            spreads.setdefault(coordinate, spreads.get(rate, frequency) / frequency)
            spreads.setdefault(rate, spreads[coordinate] * frequency)
        return spreads.get(name, abs(self._starts[0][name]) or 1.0)


def _field(run: Motion, name: str) -> Array:
    if name not in run.fields or name == "t":
        known = ", ".join(field for field in run.fields if field != "t")
        raise ValueError(f"The system has no field called {name!r} to fit. It has {known}.")
    values = getattr(run, name)
    if not np.isfinite(values).all():
        raise ValueError(f"The system's {name} has no value at some of the measured times.")
    return values
