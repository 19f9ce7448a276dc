"""A ball's run as a chain of phases: flight and rest in closed form, and contact by the solver.

The state is (penetration, its rate, energy dissipated). In flight the penetration is negative.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..motion import Array, SolverError
from ..solve.limits import Limits, Trouble
from .contact import ContactSolver, State

_LOWEST_BOUNCE = 1e-12  # m: ideal bounces lower than this are summed, not listed
_WORK_PER_BOUNCE = 20  # an ideal bounce takes about as long as this many evaluations
_DETAIL_PER_SECOND = 2000  # samples, beyond which only each contact's outline is kept
_LONGEST_PHASE = 0.5  # s: a longer contact is solved in several phases


@dataclass(frozen=True, kw_only=True)
class Contact:
    """One period on the floor. `duration` is None if it has not ended when the run does."""

    start: float  # s
    duration: float | None  # s
    max_penetration: float = 0.0  # m
    peak_force: float  # N


class Timeline:
    """Builds a run from t = 0 to `end`. On `trouble`, `end` moves back to where it stopped."""

    def __init__(self, m: float, g: float, state: State, end: float, work: float) -> None:
        self.m, self.g, self.end = m, g, end
        self.contacts: list[Contact] = []
        self.trouble: Trouble | None = None
        self.resting_from = math.inf
        self._t, self._state, self._work_left = 0.0, state, work
        # Each phase is its start, its constant acceleration (NaN in contact) and its first state.
        self._phases = [[0.0, g, *state]]
        self._sizes: dict[int, State] = {}  # for the phases in contact, by their index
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
                self.contacts.append(Contact(start=t, duration=0.0, peak_force=math.inf))
            self._state = [0.0, -e * speed, lost + m * speed**2 * (1 - e * e) / 2]
            if (e * speed) ** 2 < 2 * g * _LOWEST_BOUNCE:
                self._rest([0.0, 0.0, lost + m * speed**2 / 2])
                # The bounces that remain are a geometric series.
                last = t + (2 * e * speed / (g * (1 - e)) if e < 1 else 0)
                self._instants += [t, last]
                if last <= self.end:
                    self.contacts.append(Contact(start=last, duration=None, peak_force=m * g))
                return

    def bounce_on(self, solver: ContactSolver) -> None:
        """Run on a floor that gives way."""
        self._solver = solver
        while (self._state[0] > 0 or self._fly()) and self._touch():
            pass

    def states_at(self, times: Array) -> Array:
        """Return the states at any rising times."""
        states, owners = self._closed_form(times)
        for owner in np.unique(owners[np.isnan(states[0])]):
            start, _, *state = self._phases[owner]
            group = slice(*np.searchsorted(owners, [owner, owner + 1]))
            clock, places = np.unique(np.append(0, times[group] - start), return_inverse=True)
            _, found, _, trouble, _ = self._solver.solve(state, clock, self._sizes[owner])
            if trouble:
                raise SolverError(f"No value could be found after {start:g} s: {trouble.text}.")
            states[:, group] = found[:, places[1:]]
        return states

    def samples(self) -> tuple[Array, Array]:
        """Return times and states that show the whole run, the briefest contact included."""
        times = np.r_[np.linspace(0, self.end, Limits(self.end or 1).frames + 1), self._instants]
        states, _ = self._closed_form(times)
        known = np.vstack([times, states])[:, (times <= self.end) & ~np.isnan(states[0])]
        counts = np.cumsum([block.shape[1] for block in self._detail])
        fitting = np.searchsorted(counts, _DETAIL_PER_SECOND * max(self.end, 5))
        table = np.hstack([*self._outline, known, *self._detail[:fitting]])
        times, order = np.unique(table[0].clip(max=self.end), return_index=True)
        return times, table[1:, order]

    def _closed_form(self, times: Array) -> tuple[Array, np.ndarray]:
        """Return the states, which are NaN in contact, and the index of each time's phase."""
        table = np.array(self._phases)
        owners = np.searchsorted(table[:, 0], times, side="right") - 1
        start, fall, penetration, rate, lost = table[owners].T
        t = times - start
        states = np.array([penetration + (rate + fall * t / 2) * t, rate + fall * t, lost])
        states[0, (fall > 0) & (t > 0) & (states[0] > 0)] = 0  # rounding, at touchdown
        return states, owners

    def _fly(self) -> bool:
        """Fly to the next touchdown, and say whether it comes within the run."""
        t, g, (penetration, rate, lost) = self._t, self.g, self._state
        self._phases.append([t, g, *self._state])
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

    def _rest(self, state: State) -> None:
        # Never from t = 0 itself, where the state must be the one that was asked for.
        self.resting_from = max(self._t, math.ulp(0))
        self._phases.append([self.resting_from, 0.0, *state])

    def _touch(self) -> bool:
        """Follow one contact, and say whether the ball leaves the floor again."""
        solver, start = self._solver, self._t
        deepest, peak, duration = self._state[0], solver.force(*self._state[:2]), None
        sizes = solver.sizes(self._state[1])
        # A little longer than an undamped spring would take to throw the ball back.
        span = 1.15 * math.pi * sizes[0] / sizes[1]
        while (t := self._t) < self.end and duration is None:
            if still := solver.settled(self._state):
                self._outline.append(np.array([[t, *self._state]]).T)
                self._t = math.nextafter(t, math.inf)
                self._rest(still)
                deepest, peak = max(deepest, still[0]), max(peak, self.m * self.g)
                break
            self._sizes[len(self._phases)] = sizes
            self._phases.append([t, math.nan, *self._state])
            span = min(span, _LONGEST_PHASE, self.end - t)
            found = solver.follow(self._state, span, sizes, self._work_left)
            times, states, work, trouble, _ = found
            hardest = solver.peak(times, states, sizes)
            peak = max(peak, solver.force(*hardest[1:3]))
            deepest = max(deepest, float(states[0].max()))
            self._keep(np.vstack([times, states]), hardest, sizes)

            elapsed, self._state = float(times[-1]), states[:, -1].tolist()
            self._t, self._work_left = t + elapsed, self._work_left - work
            if trouble:
                self.end, self.trouble = self._t, trouble
            elif self._state[0] == 0:
                duration = t - start + elapsed
            elif span == self.end - t:
                break
            elif np.count_nonzero(np.diff(states[1] > 0)) < 6:
                span *= 3  # A longer phase still has enough samples for each oscillation.
        self.contacts.append(
            Contact(start=start, duration=duration, max_penetration=deepest, peak_force=peak)
        )
        return duration is not None

    def _keep(self, table: Array, peak: State, sizes: State) -> None:
        """Keep the samples that a plot needs, from a phase that began at the present time."""
        # The detail has a sample each time that the phase has moved on by one of these steps.
        steps = [1 / 64, sizes[0] / 5, sizes[1] / 5]
        travel = (np.reciprocal(steps) @ np.abs(np.diff(table[:3]))).clip(max=1).cumsum()
        detail = travel.searchsorted(np.arange(1, travel.max(initial=0))) + 1
        frames = table[0].searchsorted(np.arange(0, table[0, -1], steps[0]))
        ends = [0, min(1, len(travel)), len(travel) - 1, -1]  # which show any jump in the force
        table[0] += self._t
        outline = table[:, [*ends, table[1].argmax(), *frames]]
        self._outline += [outline, np.array([[self._t + peak[0], *peak[1:]]]).T]
        self._detail.append(table[:, detail])
