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
from ..equations.forms import Form
from ..equations.model import Kind, Model
from ..equations.transition import Transition, row_of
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
        self.fields = tuple(dict.fromkeys(n for m in each for n in m.fields))
        self.outputs = tuple(n for n in self.fields if kinds.get(n, Kind.INTEGRAL) == Kind.INTEGRAL)
        self.symbols = frozenset([*self.fields, *(p.name for m in each for p in m.parameters)])
        self.is_smooth = len(models) == 1 and not any(m.switches or m.events for m in each)
        self.numbers = frozenset().union(*(model.numbers for model in each))

    @cached_property
    def transitions(self) -> dict[str, list[Transition]]:
        """What each event of each phase does."""
        for event in (event for model in self.models.values() for event in model.events):
            if event.go_to is not None and event.go_to not in self.models:
                raise ValueError(
                    f"The event {event.name!r} goes to {event.go_to!r}, but there is no such "
                    f"phase. Join the systems, as in pk.Phases(first=..., {event.go_to}=...)."
                )
        return {
            name: [Transition(n, m, self.models[e.go_to or name]) for n, e in enumerate(m.events)]
            for name, m in self.models.items()
        }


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
        self._phases = np.array([segment.phase for segment in segments])
        integrals = 1 + np.flatnonzero(layout.kinds == Kind.INTEGRAL)
        for segment, first, last in zip(segments, ends + 1 - lengths, ends + 1, strict=True):
            rows = layout.rows[segment.phase]
            states[integrals, first:last] = states[integrals, first - 1, None] if first else 0
            states[1 + rows, first:last] = segment.states[: len(rows)]
        self._ends = times[ends], states[:, ends]
        self.segments = [Segment(*s[:3], [s.times[0]], s.states[:, :1].copy()) for s in segments]

        is_kept, solved = lengths[owners] > 1, ends[lengths > 1]
        if solved.size and np.array_equal(states[1:, solved[-1]], states[1:, -1], equal_nan=True):
            solved = solved[:-1]  # Nothing jumped at the end, so one knot is enough.
        else:
            is_kept[-1] = True
        midway = (times[solved - 1] + times[solved]) / 2
        times[solved] = np.maximum(times[solved] * _JUST_BEFORE, midway)
        kept = np.flatnonzero(is_kept)
        kept = kept[np.diff(times[kept], append=np.inf) > 0]
        self.times, self.states = times[kept], states.take(kept, axis=1)
        if self.times[-1] > limits.end * (1 - 2e-14):
            self.times[-1] = limits.end

    def motion(self, samples: Any = slice(None), trust: Any = None) -> Motion:
        """Return the run as the user sees it, at these knots."""
        layout, (times, states) = self.layout, self._ends
        shown = self.times[samples], self.states[:, samples]
        if layout.is_smooth:  # Its other knots are no better to start from, and take memory.
            self.times, self.states = shown

        def occurrence(name: str, *segments: int) -> Occurrence:
            before, after = (Motion(np.array(times[n]), states[:, [n]], source) for n in segments)
            return Occurrence(name, float(times[segments[1]]), before, after)

        source = Source(
            fields={name: partial(self._field, name) for name in layout.fields},
            phases={name: partial(self._is_in, name) for name in layout.models if name},
            states_at=self.states_at, begin=self.times[0], end=self.times[-1], work=self.work,
            coordinates=layout.coordinates, outputs=layout.outputs, evaluate=self._evaluate,
            events=lambda: [occurrence(*e) for e in self._events], trust=trust and cache(trust),
        )  # fmt: skip
        return Motion(*shown, source)

    def states_at(self, wanted: Array, reach: int = _LONGEST_RESUME) -> Array:
        """Return the states at the rising `wanted` times, solved from the knots before them."""
        slack = 1e-14 * wanted  # odeint refuses to start on an interval as short as rounding.
        before = (np.searchsorted(self.times, wanted + slack, side="right") - 1).clip(min=0)
        result = self.states[:, before]
        pending = np.flatnonzero(wanted - self.times[before] > slack)
        # Starting afresh costs as much as solving past a few knots, so neighbours share a start.
        origins = before[pending]
        apart = (np.diff(origins) > 12) | (np.diff(origins // reach + result[0, pending]) > 0)
        for group in np.split(pending, np.flatnonzero(apart) + 1) if pending.size else ():
            origin = before[group[0]]
            segment = self.segments[int(self.states[0, origin])]
            rows = 1 + self.layout.rows[segment.phase]
            start = self._vector(segment.phase, self.states[:, [origin]])[:, 0]
            times = np.append(self.times[origin], wanted[group])
            found = solve(segment.problem, start, times, self.work + 5000)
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
            formulas, is_in = getattr(model, part), self._is_in(phase, self.times, self.states)
            if formulas and is_in.any():
                places = slice(None) if is_in.all() else is_in
                t, states = self.times[places], self.states[:, places]
                inputs = self._settings(states), t, self._vector(phase, states)
                yield places, forms.stacked(model.compiled(formulas, arrays=True)(*inputs), t.shape)

    def _vector(self, phase: str, states: Array) -> Array:
        """Return a phase's own vector at each column. The step limiter's value does not matter."""
        rows, size = 1 + self.layout.rows[phase], self.layout.models[phase].size
        return states[np.append(rows, [0] * (size - len(rows))).astype(int)]

    def _settings(self, states: Array) -> Any:
        """Return each setting for columns of one phase: a number, or an array if it varies."""
        numbers = np.flatnonzero(np.bincount(owners := states[0].astype(int)))
        table = np.array([self.segments[number].mode.settings for number in numbers]).T
        varies, places = (table != table[:, :1]).any(axis=1).tolist(), numbers.searchsorted(owners)
        return [row[places if own else 0] for row, own in zip(table, varies, strict=True)]

    def _inputs(self, t: Array, states: Array) -> Iterator[tuple[Any, ...]]:
        """Group the columns by how formulas are compiled for them, each with its arguments."""
        laws = [(segment.phase, segment.mode.variant) for segment in self.segments]
        for phase, variant in dict.fromkeys(laws):
            is_in = np.array([law == (phase, variant) for law in laws])[states[0].astype(int)]
            if (places := np.flatnonzero(is_in)).size:
                own = states.take(places, axis=1)
                settings, y = self._settings(own), self._vector(phase, own)
                if variant:
                    modes = [self.segments[int(number)].mode for number in own[0]]
                    found = map(Mode.inputs, modes, t[places].tolist(), y.T.tolist())
                    settings, _, y = map(np.transpose, zip(*found, strict=True))
                yield self.layout.models[phase], variant, places, settings, y

    def _read(self, pick: Callable[[Model], Any], t: Array, states: Array, form: Form) -> Array:
        """Evaluate the formulas that `pick` gives for each phase."""
        if states is not (memo := self._inputs_of)[0]:  # Holds are slow to balance at each time.
            self._inputs_of = memo = states, [*self._inputs(t, states)]
        rows = np.empty((len(form.entries), len(t)))
        for model, variant, places, settings, y in memo[1]:
            function = model.compiled(pick(model), *variant, arrays=True, more=form.symbols)
            found = forms.stacked(function(settings, t[places], [*y, *form.numbers]), places.shape)
            if model.switches and (gaps := np.isnan(found).any(axis=0)).any():
                # At either end of a segment, the state may lie a rounding error beyond a switch.
                owners = states[0, places].astype(int)
                ends = self._ends[0][[owners, owners - 1]]
                for at in np.flatnonzero(gaps & np.isclose(ends, t[places], 1e-9, 0).any(axis=0)):
                    frozen, now = self.segments[owners[at]].mode.settings, float(t[places[at]])
                    own = np.array(model.settings(frozen, now, y[: model.size, at].tolist()))
                    found[:, at] = forms.stacked(function(own, now, [*y[:, at], *form.numbers]), ())
            rows[:, places] = found
        return rows

    def _field(self, name: str, t: Array, states: Array) -> Array:
        if not any(name in model.outputs for model in self.layout.models.values()):
            return states[1 + self.layout.names.index(name)]
        form = Form((name,), (), ())
        with np.errstate(all="ignore"):
            return self._read(lambda model: (model.fields.get(name, np.nan),), t, states, form)[0]

    def _evaluate(self, formula: Any, t: Array, states: Array, given: Any) -> tuple[Form, Array]:
        form, symbols = forms.form_of(formula, self.layout.numbers), self.layout.symbols
        if not given:
            return form, self._read(lambda m: m.reading(form.blank, symbols), t, states, form)
        phase, mode, *_ = self.segments[int(states[0, 0])]
        model, count = mode.model, len(next(iter(given.values())))
        y = self._vector(phase, states[:, [0] * count])
        for key, values in given.items():
            y[row_of(key, model, "evaluate")] = values
        formulas, each = model.reading(form.blank, symbols), [mode.settings]
        if any(s.acts or formulas.has(s.side, s.sign, s.extra) for s in model.switches):
            each = [model.settings(mode.settings, float(t[0]), state) for state in y.T.tolist()]
        function = model.compiled(formulas, arrays=True, more=form.symbols)
        found = function(np.transpose(each), t[0], [*y, *form.numbers])
        return form, forms.stacked(found, y.shape[1:])

    def _is_in(self, phase: str, _: Array, states: Array) -> np.ndarray:
        return (self._phases == phase)[states[0].astype(int)]
