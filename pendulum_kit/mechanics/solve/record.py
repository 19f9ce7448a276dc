"""The samples of a joined run, and the motion that is made of them.

A column of the motion's states holds the number of its piece, and then that piece's own state,
padded with NaN.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..equations.model import Model
from ..motion import Array, Field, Motion, Occurrence, SolverError, Source
from . import accuracy, integrator
from .accuracy import MOST_SAMPLES, SAMPLES_PER_FRAME, Row, Tolerances
from .integrator import FRAME
from .regime import Regime

_JUST_BEFORE = 1 - 1e-12  # The state before a jump is sampled at this share of its time.


def field_names(models: Any) -> dict[str, Any]:
    moving = [
        n for m in models for n, row in zip(m.names, m.rows, strict=False) if row == Row.POSITION
    ]
    states = {name for model in models for name in model.names}
    others = [name for model in models for name in model.formulas if name not in states]
    return {"coordinates": tuple(dict.fromkeys(moving)), "outputs": tuple(dict.fromkeys(others))}


class _Piece(NamedTuple):
    """A part of a run under one regime."""

    phase: str
    regime: Regime
    tolerances: Tolerances
    totals: Mapping[str, float]  # the integrals that only other phases add to
    times: list[float]
    states: list[list[float]]

    def states_at(self, times: Array, states: Array, wanted: Array) -> Array:
        solver = partial(
            integrator.solve, self.regime.derivative, longest_step=self.regime.model.longest_step,
            **self.tolerances,
        )  # fmt: skip
        return integrator.resume(solver, times, states, wanted)


class Record:
    """Collects the pieces of a run as they are solved."""

    def __init__(self, models: Mapping[str, Model], duration: float) -> None:
        self.work = 0
        self.trouble: str | None = None
        self._models, self._duration = models, duration
        self._pieces: list[_Piece] = []
        self._events: list[tuple[str, int, int]] = []  # a name, and the pieces on either side
        self._height = 1 + max(model.size for model in models.values())

    def note(
        self,
        phase: str,
        regime: Regime,
        tolerances: Tolerances,
        totals: Mapping[str, float],
        t: float,
        y: list[float],
    ) -> int:
        """Begin a piece, and return its number."""
        self._pieces.append(_Piece(phase, regime, tolerances, totals, [t], [y]))
        return self.latest()

    def latest(self) -> int:
        return len(self._pieces) - 1

    def extend(self, times: list[float], states: list[list[float]]) -> None:
        self._pieces[-1].times.extend(times)
        self._pieces[-1].states.extend(states)

    def add_event(self, name: str, before: int, after: int) -> None:
        self._events.append((name, before, after))

    @property
    def has_events(self) -> bool:
        return bool(self._events)

    def amplitudes(self, names: list[str]) -> Array:
        """Return the largest size of each of these entries of the phases' states."""
        found = dict.fromkeys(names, 0.0)
        for phase, states in self._states_by_phase.items():
            sizes = np.abs(states).max(axis=0).tolist()
            for name, size in zip(self._models[phase].names, sizes, strict=False):
                found[name] = max(size, found[name])
        return np.array([*found.values()])

    def motion(self, trust: Callable[[], float] | None = None) -> Motion:
        times, states = self._samples
        fields: dict[str, Field] = {
            name: partial(self._field, name)
            for model in self._models.values()
            for name in model.formulas
        }

        def moment(number: int, place: int) -> Motion:
            piece = self._pieces[number]
            columns = self._columns(number, [piece.states[place]])
            return Motion(np.array(piece.times[place]), columns, source)

        def events() -> list[Occurrence]:
            return [
                Occurrence(name, self._pieces[after].times[0], moment(before, -1), moment(after, 0))
                for name, before, after in self._events
            ]

        phases = {name: partial(self._is_in, name) for name in self._models if name}

        def steps() -> list[float]:
            return [t for piece in self._pieces for t in piece.times[1:-1]]

        source = Source(
            fields=fields, states_at=self._states_at, end=times[-1], begin=times[0], events=events,
            phases=phases, trust=trust and cache(trust), steps=steps, work=self.work,
            evaluate=self._evaluate, **field_names(self._models.values()),
        )  # fmt: skip
        return Motion(times, states, source)

    def _evaluate(self, formula: Any, t: Array, states: Array, given: Any) -> Any:
        models = self._models.values()
        absent = frozenset(
            n for m in models for n in (*m.formulas, *(p.name for p in m.parameters))
        )
        kept, found, order = frozenset().union(*(m.numbers for m in models)), [], []
        owners = states[0, : 1 if given else None].astype(int)
        for piece, places in self._by_piece(self._first_alike[owners]):
            y = states[1 : 1 + piece.regime.model.size, places]
            form, rows = piece.regime.evaluate(formula, t[places], y, given, absent, kept)
            found.append(rows)
            order.append(places)
        return form, rows if given else np.hstack(found)[:, np.argsort(np.concatenate(order))]

    def agrees_until(self, other: "Record") -> float:
        """Return the time until which another solve of the same run shows the same positions."""
        times, states = self._samples
        end = other._samples[0][-1]
        # A value that jumps differs between two solves at the very instant of the jump.
        edges = np.flatnonzero(np.diff(states[0]))
        is_plain = ~np.isin(np.arange(len(times)), [0, *edges, *(edges + 1), len(times) - 1])
        wanted = is_plain & (times < end)
        names = {
            name
            for model in self._models.values()
            for name, row in zip(model.names, model.rows, strict=False)
            if row == Row.POSITION
        }
        if wanted.any():
            t, theirs = times[wanted], other._states_at(times[wanted])
            shown = np.array([self._field(name, t, states[:, wanted]) for name in names])
            checked = np.array([other._field(name, t, theirs) for name in names])
            if (agreed := accuracy.trusted_until(t, shown, checked)) < t[-1]:
                return agreed
        return float(times[-1] if end >= times[-1] * (1 - 1e-4) - 1e-6 else end)

    @cached_property
    def _states_by_phase(self) -> dict[str, Array]:
        found: dict[str, list[list[float]]] = {}
        for piece in self._pieces:
            found.setdefault(piece.phase, []).extend(piece.states)
        return {phase: np.array(states) for phase, states in found.items()}

    @cached_property
    def _first_alike(self) -> np.ndarray:
        """For each piece, the first whose fields have the same formulas: one call serves both."""
        first: dict[object, int] = {}
        laws = [
            (piece.phase, *piece.regime.modes, *piece.regime.holds, *piece.totals.items())
            for piece in self._pieces
        ]
        return np.array([first.setdefault(law, number) for number, law in enumerate(laws)])

    @cached_property
    def _samples(self) -> tuple[Array, Array]:
        """Thin each piece's steps, and join the pieces at strictly rising times."""
        allowed = {
            phase: accuracy.largest_steps(self._models[phase].rows, np.ptp(states, axis=0))
            for phase, states in self._states_by_phase.items()
        }
        times, columns = [], []
        for number, piece in enumerate(self._pieces):
            if len(piece.times) > 1:
                t, y = self._resampled(piece, allowed[piece.phase])
                t[-1] = max(t[-1] * _JUST_BEFORE, (t[-2] + t[-1]) / 2)
                times.append(t)
                columns.append(self._columns(number, y))
        end = self._pieces[-1].times[0]
        if times and self._pieces[-1].states[0] == self._pieces[int(columns[-1][0, 0])].states[-1]:
            times[-1][-1] = end  # Nothing jumped at the end, so one sample is enough.
        else:
            times.append(np.array([end]))
            columns.append(self._columns(self.latest(), self._pieces[-1].states))
        joined = np.concatenate(times)
        if self._duration - end < 1e-14 * self._duration:
            joined[-1] = self._duration
        distinct = np.append(np.diff(joined) > 0, True)
        return joined[distinct], np.hstack(columns)[:, distinct]

    def _resampled(self, piece: _Piece, allowed: Array) -> tuple[Array, Array]:
        """Keep the steps that a picture needs, and fill in those that are too long for one."""
        t, y = np.array(piece.times), np.array(piece.states)
        closest = max(FRAME / SAMPLES_PER_FRAME, self._duration / MOST_SAMPLES)
        closest = min(closest, (t[-1] - t[0]) / SAMPLES_PER_FRAME)
        widest, gaps = min(FRAME, self._duration / 60), np.diff(t)
        moves = np.maximum((np.abs(np.diff(y, axis=0)) / allowed).max(axis=1), gaps / widest)
        moves = np.minimum(moves, gaps / closest).tolist()
        keep, extra, travel = [0], [], 0.0
        for step, move in enumerate(moves):
            if travel and travel + move > 1:
                keep.append(step)
                travel = 0.0
            travel += move
            if move > 1.5:
                extra.append(np.linspace(t[step], t[step + 1], int(move) + 2)[1:-1])
        keep.append(len(moves))
        if not extra:
            return t[keep], y[keep]
        wanted = np.unique(np.concatenate([t[keep], *extra]))
        return wanted, piece.states_at(t, y.T, wanted).T

    def _columns(self, number: int, states: Array | list[list[float]]) -> Array:
        columns = np.full((self._height, len(states)), np.nan)
        columns[0] = number
        columns[1 : 1 + len(states[0])] = np.transpose(states)
        return columns

    def _by_piece(self, numbers: Array) -> Iterator[tuple[_Piece, np.ndarray]]:
        order = np.argsort(numbers, kind="stable")
        for places in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            if places.size:
                yield self._pieces[int(numbers[places[0]])], places

    def _states_at(self, wanted: Array) -> Array:
        times, states = self._samples
        result = states[:, np.searchsorted(times, wanted + 1e-14 * times[-1], side="right") - 1]
        for piece, places in self._by_piece(result[0]):
            own = slice(*np.searchsorted(states[0], result[0, places[0]] + np.array([0, 1])))
            rows = slice(1, 1 + piece.regime.model.size)
            # The last sample of a piece stands for the rounding-sized gap before the next.
            inside = wanted[places].clip(times[own][0], times[own][-1])
            try:
                found = piece.states_at(times[own], states[rows, own], inside)
            except SolverError:  # From a distant sample, a blow-up can come sooner than in the run.
                found = piece.states_at(np.array(piece.times), np.transpose(piece.states), inside)
            result[rows, places] = found
        return result

    def _field(self, name: str, t: Array, states: Array) -> Array:
        values = np.empty(len(t))
        for piece, places in self._by_piece(self._first_alike[states[0].astype(int)]):
            model = piece.regime.model
            stored = (*model.names, *model.integrals)
            if name in stored:
                values[places] = states[1 + stored.index(name), places]
            elif name in model.formulas:
                y = states[1 : 1 + model.size, places]
                values[places] = piece.regime.output(name, t[places], y)
            elif any(name in other.integrals for other in self._models.values()):
                values[places] = piece.totals.get(name, 0.0)
            else:
                values[places] = np.nan
        return values

    def _is_in(self, phase: str, _: Array, states: Array) -> Array:
        return np.array([piece.phase == phase for piece in self._pieces])[states[0].astype(int)]
