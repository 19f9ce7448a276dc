"""Solve until something happens, hand over, and solve on: a run with switches or events."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from operator import mul
from typing import NamedTuple

import numpy as np
import sympy as sp

from ..equations.compiling import NO_VALUE
from ..equations.model import Model
from ..equations.transition import Transition, integrals
from ..motion import Array, Motion, SolverError
from . import accuracy
from .accuracy import Row, Tolerances
from .instant import ONE_EVENT_A_WALL, Instant, Stuck
from .integrator import OUT_OF_WORK, Limits, no_value
from .record import Record
from .regime import Regime, parameter_list
from .stepper import Stepper, Stretch

_WORK_PER_RESTART = 200  # a restart takes about as long as this many evaluations
_MOST_AT_ONCE = 1000  # changes at one instant. A body that jams in a narrow wedge makes hundreds.
_CHATTER = 1000  # stretches
_DRIFT = 100  # tolerances by which a constraint may have been left, between two events
_SINGULAR = 1e-4  # of the constraints' greatest independence so far
_HOLD_SLACK = 1e-10  # of a hold's weight


class Phase(NamedTuple):
    """A model, and for each of its events the transition that it makes."""

    model: Model
    transitions: Sequence[Transition]


def run(
    phases: Mapping[str, Phase], values: Mapping[str, float], start: list[float], limits: Limits
) -> Motion:
    """Make one run, which begins in the first of the phases."""
    names = list(dict.fromkeys(name for phase in phases.values() for name in phase.model.names))

    def solve(limits: Limits, sizes: Array, start: list[float] = start) -> Record:
        by_name = dict(zip(names, sizes.tolist(), strict=True))
        return _Journey(phases, values, limits, by_name).record_from(start)

    def amplitudes(record: Record) -> Array:
        # Solved at its own size, a body that rests a rounding error too low would miss its floor.
        found = record.amplitudes(names)
        return found * (found.max() > accuracy.ROUNDING or not record.has_events)

    record, sizes = accuracy.at_own_size(solve, amplitudes, limits, np.ones(len(names)))

    def trust() -> float:
        careful = accuracy.for_checking(limits, record.work)
        return record.agrees_until(solve(careful, sizes, accuracy.nudged(np.array(start)).tolist()))

    motion = record.motion(trust)
    if record.trouble:
        raise limits.error(record.trouble, motion.t[-1], motion)
    return motion


def _until_singular(stretch: Stretch, regime: Regime) -> Stretch:
    """Cut a stretch short if the solver's errors, not the equations, have chosen its way on."""
    times, states = np.array(stretch.times), np.transpose(stretch.states)
    volume = regime.model.constraints.independence(regime.settings, times, states)
    if not (is_singular := volume < _SINGULAR * np.fmax.accumulate(volume)).any():
        return stretch
    end = is_singular.argmax()
    trouble = (
        "the constraints coincide in this pose, as those of a parallelogram do when it lies flat, "
        "so the equations do not fix the forces or say which way the motion goes on"
    )
    return Stretch(stretch.times[:end], stretch.states[:end], None, stretch.work, trouble)


def _is_chattering(ends: Sequence[float], duration: float) -> bool:
    """Say whether the last stretches were very short, and not shrinking towards an end."""
    if len(ends) < _CHATTER:
        return False
    first, middle, last = ends[0], ends[_CHATTER // 2], ends[-1]
    return last - first < 1e-3 * min(duration, 10) and last - middle > 0.9 * (middle - first)


class _Journey:
    """The loop over a run's stretches, and the events between them."""

    def __init__(
        self,
        phases: Mapping[str, Phase],
        values: Mapping[str, float],
        limits: Limits,
        sizes: Mapping[str, float],
    ) -> None:
        self._phases, self._values, self._limits, self._sizes = phases, values, limits, sizes
        self._record = Record(
            {name: phase.model for name, phase in phases.items()}, limits.duration
        )
        self._totals: dict[str, float] = {}
        self._truths: list[bool] = []
        self._walls: set[tuple[str, int]] = set()  # the events that have turned the motion back
        self._stopped = False
        self._just_left: set[str] = set()  # the phases that were left at this instant

    def record_from(self, start: list[float]) -> Record:
        record, limits = self._record, self._limits
        try:
            self._enter(next(iter(self._phases)), limits.start_time, start)
            self._note()
            self._fire(self._begin(at_start=True))
            at_once, ends = 0, deque[float](maxlen=_CHATTER)
            while not self._stopped:
                stretch = self._follow()
                at_once = at_once + 1 if stretch.times[-1] - stretch.times[0] < 1e-13 else 0
                record.trouble = stretch.trouble
                if stretch.trouble or stretch.crossed is None:
                    break
                if record.work >= limits.work:
                    raise Stuck(OUT_OF_WORK)
                if at_once > _MOST_AT_ONCE:
                    raise Stuck("the equations keep switching, with no time passing in between")
                ends.append(stretch.times[-1])
                if _is_chattering(ends, limits.duration):
                    raise Stuck(
                        "the equations keep switching to and fro while the motion has all but "
                        "stopped. End the run there with an event, as in "
                        "pk.Event(when=energy < 1e-9, stop=True)"
                    )
                self._cross(stretch.crossed)
        except Stuck as trouble:
            record.trouble = str(trouble)
        except SolverError:
            raise
        except NO_VALUE as error:
            record.trouble = no_value(error)
        self._note()
        return record

    def _tolerances(self, model: Model) -> Tolerances:
        sizes = np.ones(model.size)
        sizes[: len(model.names)] = [self._sizes[name] for name in model.names]
        # A contact can be far shallower than the motion is large, and each restart adds its error.
        sizes[model.rows <= Row.RATE] /= 100
        return accuracy.tolerances(model.rows, model.tolerance(self._limits.tolerance), sizes)

    def _enter(self, name: str, t: float, y: list[float]) -> None:
        self._name, model = name, self._phases[name].model
        parameters = parameter_list(model, self._values)
        regime = Regime(model, parameters, model.sides(parameters, t, y))
        self._options = self._tolerances(model)
        self._now = Instant(regime, t, y, self._options)

    def _begin(self, *, at_start: bool = False) -> list[int]:
        """Find which way a phase sets off, and return the events that fire at once."""
        now = self._now
        model, level = now.regime.model, now.on_surfaces()
        now.jump(now.y)
        for switch in level if at_start else []:
            if model.switches[switch].strikes:
                now.jump(now.strike(switch))
        self._truths = now.truths({switch: -now.regime.modes[switch] for switch in level})
        due, touching = self._newly_true(), now.truths(dict.fromkeys(level, 0.0))
        for index, event in enumerate(model.events):
            if event.go_to and model.conditions[index].has(sp.Eq):
                # A block that has just slipped still has no speed, but must not stick again.
                holds = touching[index] and event.go_to not in self._just_left
            else:
                holds = self._truths[index] and bool(event.stop or event.go_to)
            if holds and index not in due:  # No phase runs on under a condition that ends it.
                due.append(index)
        return sorted(due)

    def _note(self) -> int:
        now = self._now
        return self._record.note(self._name, now.regime, self._options, self._totals, now.t, now.y)

    def _follow(self) -> Stretch:
        now, record = self._now, self._record
        regime, model = now.regime, now.regime.model
        held = [hold.switch for hold in regime.holds]
        modes = [math.nan if index in held else mode for index, mode in enumerate(regime.modes)]
        sides = [mode or 1.0 for mode in modes]
        level = [index for index, mode in enumerate(modes) if mode == 0]  # lying on the surface

        def margins(t: float, y: list[float]) -> list[float]:
            found = list(map(mul, sides, regime.surfaces(t, y)))
            for index in level:
                found[index] = -abs(found[index])
            if held:
                for hold, weight in zip(regime.holds, regime.blend(t, y).weights, strict=True):
                    found += [weight, math.nan if hold.push else 1 - weight]
            return found

        errors = [*now.errors, *[_HOLD_SLACK] * (2 * len(held))]
        starts = margins(now.t, now.y)
        floors = [min(0.0, start) - error for start, error in zip(starts, errors, strict=True)]
        pulses = [index for index, switch in enumerate(model.switches) if switch.is_pulse]
        options = {**self._options, "max_step": model.longest_step}
        self._note()
        stretch = Stepper(regime.derivative, margins, floors, pulses, options).follow(
            now.t, now.y, self._limits.duration, self._limits.work - record.work
        )
        if model.is_constrained:
            stretch = _until_singular(stretch, regime)
        record.extend(stretch.times[1:], stretch.states[1:])
        record.work += stretch.work + _WORK_PER_RESTART
        if stretch.times[-1] > now.t * (1 + 1e-13):
            self._just_left = set()
        self._now = Instant(regime, stretch.times[-1], stretch.states[-1], self._options)
        return stretch

    def _cross(self, margin: int) -> None:
        now = self._now
        regime, model = now.regime, now.regime.model
        before, passing = regime.modes, []
        if margin >= len(before):
            index, is_full = divmod(margin - len(before), 2)
            hold = regime.holds[index]
            now.release(hold, 1.0 if is_full else before[hold.switch])
        elif before[margin]:
            passing = now.truths({margin: 0.0})
            now.cross(margin, -before[margin])
        else:  # Having lain on a surface, the motion counts as coming from its other side.
            side = math.copysign(1, regime.surfaces(now.t, now.y)[margin])
            self._truths = now.truths({margin: -side})
            now.cross(margin, side)
        for switch in now.on_surfaces():
            if model.switches[switch].strikes and now.regime.modes[switch] != before[switch]:
                now.jump(now.strike(switch))
        if model.is_constrained:
            now.y = self._on_constraints(now.regime, now.y, "a switch there")
        touched = [i for i, truth in enumerate(passing) if truth and not self._truths[i]]
        self._fire(sorted({*touched, *self._newly_true()}))

    def _newly_true(self) -> list[int]:
        before, self._truths = self._truths, self._now.truths()
        return [index for index, truth in enumerate(self._truths) if truth and not before[index]]

    def _fire(self, due: list[int]) -> None:
        """Carry out events in the order that they were listed, and any that they set off."""
        for _ in range(_MOST_AT_ONCE):
            if not due:
                return
            index, now = due.pop(0), self._now
            model, transitions = self._phases[self._name]
            event, before = model.events[index], self._record.latest()
            jump = partial(transitions[index], totals=self._totals)
            cause = f"the event {event.name!r}"
            if event.go_to:
                self._just_left.add(self._name)
                y = jump(now.regime.settings, now.t, now.y)
                self._totals = self._totals | integrals(model, now.y)
                self._enter(event.go_to, now.t, y)
                self._now.y = self._on_constraints(self._now.regime, y, cause)
                due = self._begin()
            elif event.then:
                is_cornered = now.touch(index) > 1
                headings, y = now.regime.modes, jump(now.regime.settings, now.t, now.y)
                now.jump(self._on_constraints(now.regime, y, cause))
                now.rest_if_spent(index, jump, headings)
                if not now.truths()[index]:
                    self._walls.add((self._name, index))
                elif (self._name, index) in self._walls and is_cornered:
                    self._truths[index] = False  # One wall of a corner has thrown it at the other.
                due += self._newly_true()
            self._record.add_event(event.name, before, self._note())
            self._stopped |= event.stop
            if event.stop:
                due = [other for other in due if not (model.events[other].go_to)]
        raise Stuck(
            "events keep setting each other off, with no time passing in between. "
            + ONE_EVENT_A_WALL
        )

    def _on_constraints(self, regime: Regime, y: list[float], cause: str) -> list[float]:
        try:
            drift = _DRIFT * self._limits.tolerance * min(1.0, max(self._sizes.values()))
            return regime.model.constraints.nearest(regime.settings, self._now.t, y, drift)
        except ValueError as error:
            raise Stuck(
                f"{cause} leaves a state that breaks {error}. "
                "An event's then must give the positions and rates after the jolt"
            ) from None
