"""The segments of a solved run, and everything that is read from them.

A column of a record's states holds the number of its segment, and then a value for each name in
the layout. A name that a phase lacks is NaN there, but an integral keeps its value.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..equations import forms
from ..equations.compiling import Array
from ..equations.model import Kind, Model
from ..equations.transition import row_of
from ..motion import Motion, Occurrence, Source
from .integrator import Problem, solve
from .limits import Limits, Trouble
from .mode import Mode

_JUST_BEFORE = 1 - 1e-12  # The state before a jump is kept at this share of its time.
_LONGEST_RESUME = 64  # knots


class Layout:
    """The names in all the phases of a system, and each phase's rows among them."""

    def __init__(self, models: Mapping[str, Model]) -> None:
        self.models, each = models, models.values()
        kinds = {n: k for m in reversed([*each]) for n, k in zip(m.stored, m.kinds, strict=False)}
        self.names = list(dict.fromkeys(name for model in each for name in model.stored))
        self.kinds = np.array([kinds[name] for name in self.names])
        self.rows = {key: np.array([*map(self.names.index, m.stored)]) for key, m in models.items()}
        self.coordinates = tuple(name for name in self.names if kinds[name] <= Kind.STATE)
        self.fields = tuple(dict.fromkeys(n for m in each for n in (*m.stored, *m.outputs)))
        self.outputs = tuple(n for n in self.fields if kinds.get(n, Kind.INTEGRAL) == Kind.INTEGRAL)
        self.symbols = frozenset([*self.fields, *(p.name for m in each for p in m.parameters)])
        self.numbers = frozenset().union(*(model.numbers for model in each))


class Segment(NamedTuple):
    """A part of a run in one mode. One with a single time is a state beside an event."""

    phase: str
    mode: Mode
    problem: Problem
    times: Any
    states: Array


class Record:
    """A run's knots, the times at which its state is known, from which any other is solved."""

    def __init__(
        self, layout: Layout, segments: Sequence[Segment], limits: Limits,
        events: Sequence[tuple[str, int, int]] = (), work: int = 0, trouble: Trouble | None = None,
    ) -> None:  # fmt: skip
        self.layout, self.limits, self.work, self.trouble = layout, limits, work, trouble
        self._events, self._inputs_of = events, (np.empty(0), list[Any]())
        lengths = np.array([len(segment.times) for segment in segments])
        times, ends = np.concatenate([s.times for s in segments]), lengths.cumsum() - 1
        states = np.full((1 + len(layout.names), len(times)), np.nan)
        states[0] = owners = np.repeat(np.arange(len(segments)), lengths)
        for phase, rows in layout.rows.items():
            if blocks := [s.states[: len(rows)] for s in segments if s.phase == phase]:
                places = np.flatnonzero(np.array([s.phase == phase for s in segments])[owners])
                states[np.ix_(1 + rows, places) if len(layout.rows) > 1 else slice(1, None)] = (
                    np.hstack(blocks)
                )
        for row in 1 + np.flatnonzero(layout.kinds == Kind.INTEGRAL):
            latest = np.maximum.accumulate(np.arange(len(times)) * ~np.isnan(states[row]))
            states[row] = np.nan_to_num(states[row, latest])
        self._ends = times[ends], states[:, ends]
        self.segments = [
            s._replace(times=s.times[:1], states=s.states[:, :1].copy()) for s in segments
        ]

        is_kept, solved = lengths[owners] > 1, ends[lengths > 1]
        if solved.size and np.array_equal(states[1:, solved[-1]], states[1:, -1], equal_nan=True):
            solved = solved[:-1]  # Nothing jumped at the end, so one knot is enough.
        else:
            is_kept[-1] = True
        times[solved] = np.maximum(
            times[solved] * _JUST_BEFORE, (times[solved - 1] + times[solved]) / 2
        )
        times, states = times[is_kept], states[:, is_kept]
        times[-1] = limits.end if times[-1] > limits.end * (1 - 2e-14) else times[-1]
        is_distinct = np.append(np.diff(times) > 0, True)
        self.times, self.states = (
            (times, states) if is_distinct.all() else (times[is_distinct], states[:, is_distinct])
        )

    def motion(
        self, samples: Any = slice(None), trust: Callable[[], float] | None = None
    ) -> Motion:
        """Return the run as the user sees it, at these knots."""
        layout = self.layout

        def events() -> list[Occurrence]:
            times, states = self._ends
            moments = [
                [Motion(np.array(times[n]), states[:, [n]], source) for n in pair]
                for _, *pair in self._events
            ]
            return [
                Occurrence(e[0], float(times[e[2]]), *pair)
                for e, pair in zip(self._events, moments, strict=True)
            ]

        source = Source(
            fields={name: partial(self._field, name) for name in layout.fields},
            phases={name: partial(self._is_in, name) for name in layout.models if name},
            states_at=self.states_at, begin=self.times[0], end=self.times[-1], work=self.work,
            coordinates=layout.coordinates, outputs=layout.outputs, evaluate=self._evaluate,
            events=cache(events), trust=trust and cache(trust),
        )  # fmt: skip
        return Motion(self.times[samples], self.states[:, samples], source)

    def states_at(self, wanted: Array, reach: int = _LONGEST_RESUME) -> Array:
        """Return the states at the rising `wanted` times, solved from the knots before them."""
        slack = 1e-14 * wanted  # odeint refuses to start on an interval as short as rounding.
        before = (np.searchsorted(self.times, wanted + slack, side="right") - 1).clip(min=0)
        result = self.states[:, before]
        pending = np.flatnonzero(wanted - self.times[before] > slack)
        # Starting afresh costs as much as solving past a few knots, so neighbours share a start.
        origins = before[pending]
        apart = (
            (np.diff(origins) > 12)
            | (np.diff(origins // reach) > 0)
            | (np.diff(result[0, pending]) > 0)
        )
        for group in np.split(pending, np.flatnonzero(apart) + 1) if pending.size else ():
            origin = before[group[0]]
            segment = self.segments[int(self.states[0, origin])]
            rows = 1 + self.layout.rows[segment.phase]
            start = self._vector(segment.phase, self.states[:, [origin]])[:, 0]
            found = solve(segment.problem, start, np.append(self.times[origin], wanted[group]), 1e6)
            if not found.trouble:
                result[rows[:, None], group] = found.states[: len(rows), 1:]
            elif reach > 1:  # From a distant knot, a blow-up can come sooner than in the run.
                result[:, group] = self.states_at(wanted[group], 1)
        return result

    def positions(self, times: Array) -> Array:
        states = self.states_at(times)
        return np.array([self._field(name, times, states) for name in self.layout.coordinates])

    def features(self, part: str) -> Iterator[tuple[Any, Array]]:
        """Yield the places of each phase's knots, and its model's `phases` or `forcing` there."""
        for phase, model in self.layout.models.items():
            if (formulas := getattr(model, part)) and (
                is_in := self._is_in(phase, self.times, self.states)
            ).any():
                places = slice(None) if is_in.all() else is_in
                t, states = self.times[places], self.states[:, places]
                function = model.compiled(formulas, frozenset(), False, True)
                settings = self._settings(phase, states)
                yield (
                    places,
                    forms.stacked(function(settings, t, self._vector(phase, states)), t.shape),
                )

    def _vector(self, phase: str, states: Array) -> Array:
        """Return a phase's own vector at each column. The step limiter's value does not matter."""
        rows, size = 1 + self.layout.rows[phase], self.layout.models[phase].size
        return states[np.append(rows, [0] * (size - len(rows))).astype(int)]

    def _settings(self, phase: str, states: Array) -> list[Any]:
        numbers, places = (
            np.unique(states[0], return_inverse=True)
            if self.layout.models[phase].switches
            else (states[0, :1], [0])
        )
        table = np.array([self.segments[int(number)].mode.settings for number in numbers]).T
        varies = (table != table[:, :1]).any(axis=1)
        return [
            row[places] if is_varied else row[0]
            for row, is_varied in zip(table, varies, strict=True)
        ]

    @cached_property
    def _laws(self) -> tuple[list[Any], np.ndarray]:
        """The different ways in which formulas are compiled, and which one each segment has."""
        laws = [(segment.phase, segment.mode.variant) for segment in self.segments]
        different = list(dict.fromkeys(laws))
        return different, np.array([*map(different.index, laws)])

    def _inputs(self, t: Array, states: Array) -> list[Any]:
        """Group the columns by their law, each with its places and its arguments."""
        if states is not (memo := self._inputs_of)[0]:
            different, numbers = self._laws
            groups, laws = [], numbers[states[0].astype(int)]
            for number, (phase, variant) in enumerate(different):
                if (places := np.flatnonzero(laws == number)).size:
                    own = states[:, places]
                    settings, y = self._settings(phase, own), self._vector(phase, own)
                    if variant:
                        modes = [self.segments[int(number)].mode for number in own[0]]
                        found = list(map(Mode.inputs, modes, t[places].tolist(), y.T.tolist()))
                        settings, y = (
                            np.transpose([inputs[part] for inputs in found]) for part in (0, 2)
                        )
                    groups.append(
                        (
                            self.layout.models[phase],
                            variant or (frozenset(), False),
                            places,
                            settings,
                            y,
                        )
                    )
            self._inputs_of = memo = states, groups
        return memo[1]

    def _read(
        self, formulas_of: Callable[[Model], Any], t: Array, states: Array, form: forms.Form
    ) -> Array:
        """Evaluate each phase's formulas, which are NaN where `formulas_of` gives none."""
        rows, symbols = np.full((len(form.entries), len(t)), np.nan), form.symbols
        for model, variant, places, settings, y in self._inputs(t, states):
            if (formulas := formulas_of(model)) is None:
                continue
            function = model.compiled(formulas, *variant, True, symbols)
            found = forms.stacked(function(settings, t[places], [*y, *form.numbers]), places.shape)
            if model.switches and (gaps := np.isnan(found).any(axis=0)).any():
                # At a segment's end, the state may lie a rounding error beyond a switch.
                owners = states[0, places].astype(int)
                edges = self._ends[0][owners], self._ends[0][(owners - 1).clip(min=0)]
                gaps &= np.isclose(edges, t[places], 1e-9, 0).any(axis=0)
                for place in places[gaps]:
                    column = np.searchsorted(places, place)
                    own = model.settings(
                        self.segments[int(states[0, place])].mode.settings,
                        t[place].item(),
                        y[: model.size, column].tolist(),
                    )
                    found[:, column] = forms.stacked(
                        function(np.array(own), t[place], [*y[:, column], *form.numbers]), ()
                    )
            rows[:, places] = found
        return rows

    def _field(self, name: str, t: Array, states: Array) -> Array:
        layout = self.layout
        if not any(name in model.outputs for model in layout.models.values()):
            return states[1 + layout.names.index(name)]

        def formula(model: Model) -> tuple[Any] | None:
            known = dict(zip(model.stored, model.y, strict=False)) | model.outputs
            return (known[name],) if name in known else None

        with np.errstate(all="ignore"):
            return self._read(formula, t, states, forms.Form((name,), (), ()))[0]

    def _evaluate(
        self, formula: Any, t: Array, states: Array, given: Mapping[Any, Array]
    ) -> tuple[forms.Form, Array]:
        form = forms.form_of(formula, self.layout.numbers)
        reading = partial(_reading, form.blank, self.layout.symbols)
        if not given:
            return form, self._read(reading, t, states, form)
        phase, mode, *_ = self.segments[int(states[0, 0])]
        y = self._vector(phase, states[:, [0] * len(next(iter(given.values())))])
        for key, values in given.items():
            y[row_of(key, mode.model, "evaluate")] = values
        settings = np.transpose(
            [mode.model.settings(mode.settings, float(t[0]), z) for z in y.T.tolist()]
        )
        function = mode.model.compiled(reading(mode.model), frozenset(), False, True, form.symbols)
        return form, forms.stacked(function(settings, t[0], [*y, *form.numbers]), y.shape[1:])

    def _is_in(self, phase: str, _: Array, states: Array) -> Array:
        return np.array([segment.phase == phase for segment in self.segments])[
            states[0].astype(int)
        ]


def _reading(form: forms.Form, symbols: frozenset[str], model: Model) -> Any:
    return model.reading(form, symbols)
