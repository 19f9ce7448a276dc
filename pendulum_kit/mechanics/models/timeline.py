"""A ball's run as a chain of phases: flight and rest in closed form, and contact by the solver.

The state is (penetration, its rate, energy dissipated). In flight the penetration is negative.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..motion import Array, SolverError
from ..solve.limits import Limits, Trouble
from .contact import LONGEST_STRETCH, Pressing, Scale, Stretch

_LOWEST_BOUNCE = 1e-12  # m: ideal bounces lower than this are summed, not listed
_WORK_PER_BOUNCE = 20  # an ideal bounce takes about as long as this many evaluations
_DETAIL_PER_SECOND = 2000  # samples, beyond which only each contact's outline is kept


@dataclass(frozen=True, kw_only=True)
class Contact:
    """One spell on the floor. `duration` is None if it has not ended when the run does."""

    start: float  # s
    duration: float | None  # s
    max_penetration: float  # m
    peak_force: float  # N


class _Phase(NamedTuple):
    start: float
    state: list[float]
    fall: float = math.nan  # the constant acceleration: g in flight, and 0 at rest
    scale: Scale | None = None  # given in contact, where the solver is needed


class Timeline:
    """Builds a run from t = 0 to `end`. On `trouble`, `end` moves back to where it stopped."""

    def __init__(self, m: float, g: float, state: list[float], end: float, work: float) -> None:
        self.m, self.g, self.end = m, g, end
        self.contacts: list[Contact] = []
        self.trouble: Trouble | None = None
        self.resting_from = math.inf
        self._t, self._state, self._work_left = 0.0, state, work
        self._phases = [_Phase(0.0, state, g)]
        self._instants: list[float] = []  # times worth a sample, in flight or at rest
        self._outline: list[Array] = []  # blocks of samples in contact: time, then the state
        self._detail: list[Array] = []

    def bounce_ideally(self, e: float) -> None:
        """Run on a floor with restitution `e`."""
        m, g = self.m, self.g
        while self._fly():
            t, (_, speed, lost) = self._t, self._state
            self._work_left -= _WORK_PER_BOUNCE
            if self._work_left < 0:
                self.end, self.trouble = t, Trouble("work-limit")
                return
            if speed > 0:
                self.contacts.append(
                    Contact(start=t, duration=0.0, max_penetration=0.0, peak_force=math.inf)
                )
            self._state = [0.0, -e * speed, lost + m * speed**2 * (1 - e * e) / 2]
            if (e * speed) ** 2 < 2 * g * _LOWEST_BOUNCE:
                self._instants.append(t)
                self._rest([0.0, 0.0, lost + m * speed**2 / 2])
                # The bounces that remain are a geometric series.
                t += 2 * e * speed / (g * (1 - e)) if e < 1 else 0
                if t <= self.end:
                    self._instants.append(t)
                    self.contacts.append(
                        Contact(start=t, duration=None, max_penetration=0.0, peak_force=m * g)
                    )
                return

    def bounce_on(self, pressing: Pressing) -> None:
        """Run on a floor that gives way."""
        self._pressing = pressing
        while (self._state[0] > 0 or self._fly()) and self._press():
            pass

    def states_at(self, times: Array) -> Array:
        """Return the states at any rising times."""
        states, solved, owners = self._closed_form(times)
        pending = np.flatnonzero(solved)
        for group in np.split(pending, np.flatnonzero(np.diff(owners[pending])) + 1):
            if group.size:
                start, state, _, scale = self._phases[owners[group[0]]]
                assert scale is not None
                clock, places = np.unique(np.append(0, times[group] - start), return_inverse=True)
                found = self._pressing.solve(state, clock, scale)
                if found.trouble:
                    raise SolverError(
                        f"No value could be found after {start:g} s: {found.trouble.text}."
                    )
                states[:, group] = found.states[:, places[1:]]
        return states

    def samples(self) -> tuple[Array, Array]:
        """Return times and states that show the whole run, the briefest contact included."""
        frames = np.linspace(0, self.end, Limits(self.end or 1).frames + 1)
        times = np.append(frames, self._instants)
        times = times[times <= self.end]
        states, solved, _ = self._closed_form(times)
        blocks = [*self._outline, np.vstack([times, states])[:, ~solved]]
        room = _DETAIL_PER_SECOND * max(self.end, 5)
        for block in self._detail:
            room -= block.shape[1]
            if room > 0:
                blocks.append(block)
        table = np.hstack(blocks)
        times, order = np.unique(table[0].clip(max=self.end), return_index=True)
        return times, table[1:, order]

    def _closed_form(self, times: Array) -> tuple[Array, np.ndarray, np.ndarray]:
        """Return the states, a mask of those that need the solver instead, and their phases."""
        table = np.array([(phase.start, phase.fall, *phase.state) for phase in self._phases])
        owners = np.searchsorted(table[:, 0], times, side="right") - 1
        start, fall, penetration, rate, lost = table[owners].T
        t = times - start
        states = np.array([penetration + (rate + fall * t / 2) * t, rate + fall * t, lost])
        solved = np.isnan(fall)
        states[0, ~solved & (fall > 0) & (t > 0) & (states[0] > 0)] = 0  # rounding, at touchdown
        return states, solved, owners

    def _fly(self) -> bool:
        """Fly to the next touchdown, and say whether it comes within the run."""
        t, g, (penetration, rate, lost) = self._t, self.g, self._state
        self._phases.append(_Phase(t, self._state, g))
        self._instants.append(t)
        if g == 0 and rate <= 0:
            return False
        speed = math.sqrt(rate * rate - 2 * g * penetration)
        if rate < 0:
            self._instants.append(t - rate / g)  # the top of the bounce
        self._t += -2 * penetration / (speed + rate) if rate > 0 else (speed - rate) / g
        self._state = [0.0, speed, lost]
        self._instants.append(self._t * (1 - 1e-12))  # so that plots show any jump at touchdown
        return self._t < self.end

    def _rest(self, state: list[float]) -> None:
        # Never from t = 0 itself, where the state must be the one that was asked for.
        self.resting_from = max(self._t, math.ulp(0))
        self._phases.append(_Phase(self.resting_from, state, 0.0))

    def _press(self) -> bool:
        """Follow one contact, and say whether the ball leaves the floor again."""
        pressing, start = self._pressing, self._t
        deepest, peak, duration = self._state[0], pressing.force(*self._state[:2]), None
        scale = pressing.scale(self._state[1])
        span = scale.time
        while self._t < self.end and duration is None:
            if still := pressing.settled(self._state):
                self._outline.append(np.array([[self._t, *self._state]]).T)
                self._t = math.nextafter(self._t, math.inf)
                self._rest(still)
                deepest, peak = max(deepest, still[0]), max(peak, self.m * self.g)
                break
            t = self._t
            self._phases.append(_Phase(t, self._state, scale=scale))
            stretch = pressing.stretch(self._state, min(span, self.end - t), scale, self._work_left)
            self._work_left -= stretch.work
            peak_time, peak_state = pressing.peak(stretch.times, stretch.states, scale)
            peak = max(peak, pressing.force(*peak_state[:2].tolist()))
            deepest = max(deepest, float(stretch.states[0].max()))
            self._keep(stretch, scale, np.append(peak_time, peak_state))

            if stretch.lift_off:
                elapsed, self._state = stretch.lift_off
                self._t, duration = t + elapsed, t - start + elapsed
            elif stretch.trouble or span >= self.end - t:
                self.trouble = stretch.trouble
                self._t = self.end = t + stretch.times[-1] if stretch.trouble else self.end
            else:
                self._t, self._state = t + span, stretch.states[:, -1].tolist()
                # Take longer stretches, for as long as they can still show every wobble.
                if np.count_nonzero(np.diff(stretch.states[1] > 0)) < 6:
                    span = min(3 * span, LONGEST_STRETCH)
        self.contacts.append(
            Contact(start=start, duration=duration, max_penetration=deepest, peak_force=peak)
        )
        return duration is not None

    def _keep(self, stretch: Stretch, scale: Scale, peak: Array) -> None:
        """Keep the samples of a stretch that a plot needs."""
        table = np.vstack([stretch.times, stretch.states])
        last = len(stretch.times) - 1
        change = np.abs(np.diff(table[:3])).T @ [64, 5 / scale.depth, 5 / scale.speed]
        detail = np.flatnonzero(np.diff(np.floor(change.cumsum()), prepend=0)) + 1
        frames = np.flatnonzero(np.diff(np.floor(64 * stretch.times))) + 1
        outline = [0, min(1, last), last, stretch.states[0].argmax(), *frames]
        table[0] += self._t
        peak[0] += self._t
        self._outline.append(np.column_stack([table[:, outline], peak]))
        self._detail.append(table[:, detail])
