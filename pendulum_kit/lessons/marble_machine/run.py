"""One run of the marble machine: its motion, its events and its energy balance.

`pk.Phases` could solve this machine, but too slowly for a slider, because it tests every event
after each step. Here `odeint` solves many milliseconds in one call, and NumPy tests them together.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import odeint

from .laws import Laws
from .machine import FIELDS, NORMAL, Event, Machine, S, X, Y
from .rail import RADIUS, Rail
from .stages import Bell, Stage

_LONGEST = 8  # s
_WORK_LIMIT = 100_000  # evaluations of the equations, where an event counts as 50
_ERRORS = {"x": 1e-9, "y": 1e-9, "s": 1e-9, "v": 1e-9, "turn": 1e-4}  # in a step; others, 1e-8
_SHARES = np.linspace(0, 1, 65)  # of the time in which an event is sought
_TOO_RAPID = "a body bounces, or a force switches, too rapidly to follow"
_TEXTS = {
    "launch": "the marble flies off the end of the rail",
    "fall": "the marble loses contact with the rail",
    "land": "the marble lands on the rail",
    "push": "the marble meets the {stage}",
    "act": "the {stage} acts",
    "strike": "the {by} strikes the {stage}",
    "sand": "the marble stops in the sand",
}
_STOPS = {
    "crash": "the marble hits the {obstacle}",
    "blocked": "the {stage} hits the {obstacle}",
    "jam": "the {by} stays pressed against the {stage}",
    "soft": "the marble sinks up to its middle in the {stage}",
}


class Happening(NamedTuple):
    """One event of a run."""

    t: float
    kind: str
    text: str
    stage: Stage | None = None
    by: Stage | None = None  # what struck the stage, if not the marble


class Run(Machine):
    """One run of a machine, in SI units.

    `events` lists what happened. `trouble` says why the model could not go on, and `unfinished`
    what could still happen at the end. The arrays have an entry every millisecond, on each side of
    an event, and more in a bounce: `t`, `x`, `y`, `vx`, `vy`, `turn` (clockwise) and `normal`
    describe the marble, and so do `s` and `v`, which are NaN off the rail. `angle[pendulum]` and
    `speed[pendulum]` describe a bob. `ledger` holds each kind of energy, and `total` their sum.
    """

    def __init__(
        self, laws: Laws, rail: Rail, stages: Sequence[Stage] = (), *,
        m: float = 0.1, k: float = 0.4, g: float = 9.8,
    ) -> None:  # fmt: skip
        super().__init__(laws, rail, stages, m, k, g)
        self.events: list[Happening] = []
        self.stalls: list[float] = []  # when the marble reversed, since it last came onto the rail
        self.trouble, self._now, self._work, self._samples = "", 0.0, 0, list[Any]()
        self._state = np.zeros(len(FIELDS) + 2 * len(self.bobs))
        self._state[S] = rail.release
        self._errors = [_ERRORS.get(name, 1e-8) for name in FIELDS] + [1e-8] * 2 * len(self.bobs)
        # A force that depends on the place could act entirely between two long steps.
        is_local = self.customs or {"x", "y"} & {*laws.formulas("flight").names}
        self._longest_step = 1e-3 if is_local else 1e-2
        # Once the marble is in the sand, a bob has time to swing back, and then fully forwards.
        # The run is made longer only while a bob that hangs at rest could still be struck.
        period = 2 * np.pi * np.sqrt(max([0.005, *(bob.L for bob in self.bobs)]) / self.g)
        for wait in (0.75 * period, 3 * period, _LONGEST):
            self._solve(wait)
            self._look_ahead()
            if self.is_settled:
                break
        self._read()

    def first(self, stage: Stage) -> int | None:
        """Return the last entry of the arrays before anything touched a stage, or else None."""
        return next((self.before(e) for e in self.events if stage in (e.stage, e.by)), None)

    def before(self, event: Happening) -> int:
        """Return the entry of the arrays just before an event. The next is just after it."""
        return max(int(np.searchsorted(self.t, event.t)) - 1, 0)

    def _solve(self, wait: float) -> None:
        """Go on until `wait` seconds after the marble has stopped in the sand."""
        while not self.trouble and not self._is_trapped():
            end = min([_LONGEST, *(e.t + wait for e in self.events if e.kind == "sand")])
            if self._now > end - 1e-9:
                return
            is_bounce = self.pressed and self._now < self.events[-1].t + 0.005
            step, count = (1e-4, 50) if is_bounce else (1e-3, 10 if self.pressed else 600)
            later = step * (np.floor(self._now / step + 1e-5) + 1 + np.arange(count))
            self._advance(np.unique(np.append(self._now, later.clip(max=end))))

    def _is_trapped(self) -> bool:
        """A marble that reverses three times has covered all of the rail that its energy allows."""
        return len(self.stalls) > 2

    def _advance(self, times: np.ndarray) -> None:
        """Solve through these times, or to the first event among them, and carry that out."""
        times, states, failure = self._follow(times, self._state)
        last, events = _first(list(self.events_ahead()), states)
        t, state = times[last], states[:, last]
        if events:  # Solve the last interval in finer steps, then twice more divide a step.
            span, fine = times[last - 1 : last + 1], states[:, last - 1]
            span, fine, _ = self._follow(np.interp(_SHARES, (0, 1), span), fine)
            fine[:, -1] = state
            for is_last in (False, False, True):
                index, events = _first(events, fine)
                (t, after), state = span[index - 1 : index + 1], fine[:, index - 1]
                if not is_last:
                    span, change = t + (after - t) * _SHARES, fine[:, index] - state
                    fine = self.complete(state[:, None] + np.outer(change, _SHARES))
        self._keep(times[:last], states[:, :last])
        self._now, self._state = float(t), state.copy()
        self.pressed = [p for p in self.pressed if p.penetration(complex(*state[[X, Y]])) > -1e-6]
        if events:
            self._keep([t * (1 - 1e-11)], state[:, None])
            self._note(events[0], self.carry_out(events[0], self._state))
        if (failure and not events) or self._work > _WORK_LIMIT:
            self.trouble = f"The run stopped at {t:.2f} s: {failure or _TOO_RAPID}."

    def _follow(self, times: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray, str]:
        """Return the times that can be reached, the states there, and why the rest cannot."""
        failure, tried, begin, work_limit = "", 0.0, times[0], self._work + _WORK_LIMIT / 4

        def rates(state: np.ndarray, t: float) -> list[float]:
            nonlocal tried
            tried, self._work = t, self._work + 1
            if self._work > work_limit and not failure:
                raise RuntimeError(_TOO_RAPID)
            if not abs(sum(found := self.rates(state.tolist()))) < 1e12:
                raise RuntimeError("the motion blew up. Check the signs of the forces")
            return found

        while len(times) > 1:
            try:
                limits = {"hmax": self._longest_step, "mxstep": _WORK_LIMIT, "tcrit": times[-1:]}
                states = odeint(rates, start, times, rtol=1e-8, atol=self._errors, **limits)
                return times, self.complete(states.T), failure
            except RuntimeError as error:
                failure = failure or str(error)
            except (ArithmeticError, TypeError, ValueError) as error:
                failure = failure or f"a force has no value there ({error})"
            # The samples are lost, so solve again and stop short. An event may come first.
            times = times[: np.searchsorted(times[:-1], tried)]
        return np.full(2, begin), self.complete(np.column_stack([start, start])), failure

    def _keep(self, times: Any, states: np.ndarray) -> None:
        self._samples.append(block := np.vstack([states, times]))
        if self.phase != "rail":
            block[S:NORMAL] = np.nan

    def _note(self, event: Event, kind: str) -> None:
        """Record an event that has just been carried out."""
        stage, by, self._work = event.stage, event.by, self._work + 50
        names = {"stage": self.names.get(stage), "by": self.names[by] if by else "marble"}
        if kind == "blocked":
            self.obstacle = self.limits[stage][int(self._state[self.rows[stage]] > 0)][1]
        if kind in _STOPS:
            cause = _STOPS[kind].format(**names, obstacle=self.obstacle)
            self.trouble = f"The run was stopped at {self._now:.2f} s: {cause}"
            self.trouble += ", and the model has no law for that."
        elif kind in _TEXTS:
            self.events.append(Happening(self._now, kind, _TEXTS[kind].format(**names), stage, by))
            self.touched |= {each for each in (stage, by) if each}
        self.stalls = [] if kind == "land" else self.stalls + [self._now] * (kind == "stall")

    def _look_ahead(self) -> None:
        """Find how far each bob will swing, and whether anything can still collide."""
        self.amplitude, arcs, possible = {}, {}, []
        for bob, row in self.rows.items():
            lowest = np.cos(self._state[row]) - self._state[row + 1] ** 2 / (2 * self.g * bob.L)
            self.amplitude[bob] = size = np.arccos(max(lowest, -1))
            arcs[bob] = bob.place(np.linspace(-size, size, 150))
            possible += [(bob, name) for limit, name in self.limits[bob] if size > abs(limit)]
        moving = self.swinging
        for a, b in combinations(arcs, 2):
            gap = abs(np.subtract.outer(arcs[a], arcs[b])).min() - a.radius - b.radius
            if gap < 0 and (a in moving or b in moving):
                possible.append((a, self.names[b]) if a in moving else (b, self.names[a]))
        marble_is_done = self.phase == "sand"
        if self._is_trapped():  # unless a bob can swing into it
            path = self.rail.point(self.rail.every_2_mm)
            marble_is_done = not any(bob.angles_of_contact(path, 0.04).size for bob in moving)
        at_risk = any(a.can_reach(b) for a in moving for b in arcs if b not in moving)
        self.is_settled = marble_is_done and not (possible and at_risk)  # No new stage can be hit.
        hits = [f"the {self.names[bob]} can still hit the {other}" for bob, other in possible]
        self.unfinished = next(iter(hits), "") if marble_is_done else "the marble is still moving"

    def _read(self) -> None:
        """Make the arrays that the class describes."""
        self._keep([self._now], self.complete(self._state[:, None]))
        table = np.hstack(self._samples)
        latest = np.maximum.accumulate(table[-1])  # Of several at one instant, keep the last.
        table = table[:, np.diff(latest, append=np.inf) > 0]
        self.x, self.y, self.vx, self.vy, spin, self.turn, lost, self.s, self.v = table[:NORMAL]
        self.normal, elastic, self.t = table[NORMAL], table[NORMAL + 1], table[-1]
        self.angle = {bob: table[row] for bob, row in self.rows.items()}
        self.speed = {bob: table[row + 1] for bob, row in self.rows.items()}
        self.ledger = {
            "kinetic": self.m * (self.vx**2 + self.vy**2) / 2,
            "spin": self.k * self.m * (RADIUS * spin) ** 2 / 2,
            "gravity": self.m * self.g * self.y,
            "elastic": elastic,
            "lost": lost,
        }
        for bob, angle in self.angle.items():
            self.ledger["kinetic"] += bob.m * self.speed[bob] ** 2 / 2
            self.ledger["gravity"] += bob.m * self.g * bob.L * (1 - np.cos(angle))
        self.total: Any = sum(self.ledger.values())
        self.rang = next((e for e in self.events if Bell in (type(e.stage), type(e.by))), None)


def _first(events: list[Event], states: np.ndarray) -> tuple[int, list[Event]]:
    """Return the first column after the start in which any event is due, and those events."""
    due = np.array([event.when(states[:, 1:]) for event in events], bool)
    if not due.any():
        return states.shape[1] - 1, []
    column = int(due.any(axis=0).argmax())
    return column + 1, [event for event, row in zip(events, due, strict=True) if row[column]]
