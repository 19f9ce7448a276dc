"""Run the marble machine: solve until something happens, hand over, and solve on.

The marble is on the rail, in the air or in the sand, and the pendulums swing all the while. Nothing
here knows the order of the stages: whatever the marble meets first is what happens next.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit import checks
from pendulum_kit.lessons.marble_machine.laws import Laws
from pendulum_kit.lessons.marble_machine.rail import Rail
from pendulum_kit.lessons.marble_machine.stages import RADIUS, Bell, Pendulum, Plate, Stage
from pendulum_kit.mechanics import _solver
from pendulum_kit.mechanics.motion import Array

# The state's rows. Each pendulum adds two more: its angle, and its bob's speed along its arc.
S, V, X, Y, VX, VY, TURN, SPIN, LOST = range(9)
_STEP = 1e-3  # s between looks for a hand-over
_LONGEST = 5.0  # s
_AFTERMATH = 1.0  # s for which pendulums swing on once the marble is in the sand
_MOST_EVENTS = 150
_WORK_LIMIT = 150_000  # evaluations of the equations
_SLOWEST_STRIKE = 1e-3  # m/s; without a least speed, bodies that lean together collide endlessly
_SLACK = 1e-9  # m, so that rounding cannot land a marble as it takes off

Watch = tuple[np.ndarray, Callable[[], None]]  # at which samples a hand-over is due, and its action


class Event(NamedTuple):
    """A hand-over. `sample` is the last one before it; the next is at the same time, after it."""

    sample: int
    kind: str
    text: str
    stage: Stage | None = None
    by: Pendulum | None = None  # what struck the stage, if not the marble


class Run:
    """One run of a machine, in SI units.

    `t`, `x`, `y`, `vx`, `vy`, `turn` (clockwise) and `normal` describe the marble, and so do `s`
    and `v`, which are NaN off the rail. `angle[pendulum]` and `speed[pendulum]` describe a bob.
    `ledger` holds each kind of energy, and `total` their sum. `events` lists the hand-overs.
    """

    def __init__(
        self,
        laws: Laws,
        rail: Rail,
        stages: Sequence[Stage] = (),
        *,
        m: float = 0.1,
        k: float = 0.4,
        g: float = 9.8,
    ) -> None:
        if not all(isinstance(stage, Stage) for stage in stages):
            raise ValueError("stages must be a list of Plate, Pendulum, Bell and Custom stages")
        self.rail, self.stages = rail, list(dict.fromkeys(stages))
        self.m, self.k = checks.positive("m", m, "mass in kg"), checks.between(0, 1, "k", k)
        self.g = checks.positive("g", g, "acceleration in m/s²")
        self.events: list[Event] = []
        self.trouble = ""
        self._laws = laws
        self._pushers = [stage for stage in self.stages if not isinstance(stage, Pendulum)]
        pendulums = [stage for stage in self.stages if isinstance(stage, Pendulum)]
        self._rows = {pendulum: LOST + 1 + 2 * i for i, pendulum in enumerate(pendulums)}
        self._where, self._end, self._work = "rail", _LONGEST, 0
        self._state = np.zeros(LOST + 1 + 2 * len(pendulums))
        self._state[S] = rail.release
        self._landings: list[int] = []
        self._times: list[Array] = []
        self._states: list[Array] = []
        self._keep(np.zeros(1), self._completed(self._state[:, None]))
        while self._now < self._end - 1e-6 and not self.trouble:
            self._advance()
        self._draw_up()

    @property
    def rang(self) -> Event | None:
        """The first strike on a bell, if there was one."""
        return next((e for e in self.events if Bell in (type(e.stage), type(e.by))), None)

    def first(self, stage: Stage) -> int | None:
        """Return the last sample before anything touched a stage, or None if nothing did."""
        return next((e.sample for e in self.events if stage in (e.stage, e.by)), None)

    def _rates(self, _t: float, state: list[float]) -> list[float]:
        laws, m, g = self._laws, self.m, self.g
        rates = [0.0] * len(state)
        if self._where == "rail":
            s, v = state[S], state[V]
            a = laws.rolling(self.rail.slope(s), self.rail.curvature(s), v, m, self.k, g)
            rates[S], rates[V], rates[TURN] = v, a, v / RADIUS
        elif self._where == "air":
            rates[X], rates[Y], rates[VY], rates[TURN] = state[VX], state[VY], -g, state[SPIN]
            for stage in self._pushers:
                fx, fy, power = stage.act(laws, *state[X : VY + 1])
                rates[VX] += fx / m
                rates[VY] += fy / m
                rates[LOST] += power
        for bob, row in self._rows.items():
            theta, u = state[row : row + 2]
            rates[row : row + 2] = u / bob.L, laws.sliding(theta, 1 / bob.L, u, bob.m, 0, g)
        return rates

    def _advance(self) -> None:
        """Solve on a little way, or as far as the next hand-over, and carry that out."""
        span = min(0.25, self._end - self._now)
        times = self._now + np.linspace(0, span, round(span / _STEP) + 2)
        start = self._state
        # Each pass looks a hundred times more closely at the interval in which something happened.
        for closer in range(4):
            states = self._solve(start, times)
            due = [(int(at.argmax()), act) for at, act in self._watches(states) if at.any()]
            last, act = min(due, key=lambda pair: pair[0], default=(states.shape[1] - 1, None))
            if act is None or last == 0 or closer == 3 or self.trouble:
                break
            if closer == 0:
                self._keep(times[1:last], states[:, 1:last])
            start, times = states[:, last - 1], np.linspace(times[last - 1], times[last], 101)
        new = slice(last if closer else 1, last + 1)
        self._keep(times[new], states[:, new])
        if act is not None:
            act()
            self._keep(np.array([self._now]), self._completed(self._state[:, None]))
            if len(self.events) >= _MOST_EVENTS:
                self.trouble = f"it was still rattling after {_MOST_EVENTS} hand-overs"

    def _solve(self, start: Array, times: Array) -> Array:
        states, work, trouble = _solver.solve(
            self._rates,
            start,
            times - times[0],
            rtol=1e-11,
            atol=1e-11,
            work_limit=max(_WORK_LIMIT - self._work, 1),
            # A longer step could jump clean over a stage.
            longest_step=2 * _STEP if self._where == "air" else _solver.FRAME,
        )
        self._work += work
        self.trouble = trouble or ""
        return self._completed(states)

    def _completed(self, states: Array) -> Array:
        """On the rail, fill in all that follows from s and v."""
        if self._where == "rail":
            phi, v = self.rail.slope(states[S]), states[V]
            states[X], states[Y] = self.rail.point(states[S])
            states[VX], states[VY], states[SPIN] = v * np.cos(phi), v * np.sin(phi), v / RADIUS
        return states

    def _keep(self, times: Array, states: Array) -> None:
        if times.size:
            self._now, self._state = float(times[-1]), states[:, -1].copy()
            self._times.append(times)
            self._states.append(states.copy())
            if self._where != "rail":
                self._states[-1][[S, V]] = np.nan

    def _log(self, kind: str, text: str, *stages: Any) -> None:
        self.events.append(Event(sum(map(len, self._times)) - 1, kind, text, *stages))

    def _watches(self, states: Array) -> Iterator[Watch]:
        bodies: list[Pendulum | None] = [*self._rows]
        if self._where == "rail":
            s, v = states[S], states[V]
            off_end = ((s > self.rail.length) & (v > 0)) | ((s < 0) & (v < 0))
            yield off_end, partial(self._take_off, "launch", "flies off the end of the rail")
            yield self._normal(s, v) < 0, partial(self._take_off, "fall", "loses the rail")
        elif self._where == "air":
            bodies.insert(0, None)
            yield states[Y] < RADIUS, self._sink
            for i in self._landings:
                along, height = self.rail.locate(i, states[X], states[Y])
                over, under = (along >= 0) & (along <= self.rail.pieces[i].length), height < -_SLACK
                crosses = ~under[:-1] & under[1:] & (over[:-1] | over[1:])
                yield np.append(False, crosses), partial(self._land, i)
        for a, b in combinations(bodies, 2):
            (here, va, ra), (there, vb, rb) = self._body(a, states), self._body(b, states)
            apart = abs(there - here)
            closing = ((va - vb) * np.conj(there - here)).real > _SLOWEST_STRIKE * apart
            yield (apart < ra + rb) & closing, partial(self._strike, a, b)

    def _normal(self, s: Array, v: Array) -> Array:
        phi, kappa = self.rail.slope(s), self.rail.curvature(s)
        return self._laws.normal(phi, kappa, v, self.m, self.k, self.g) + 0 * s

    def _body(self, bob: Pendulum | None, state: Array) -> tuple[Any, Any, float]:
        """Return the place and velocity, as x + iy, and the radius of a bob or of the marble."""
        if bob is None:
            return state[X] + 1j * state[Y], state[VX] + 1j * state[VY], RADIUS
        theta, u = state[self._rows[bob] :][:2]
        return bob.place(theta), u * np.exp(1j * theta), bob.radius

    def _take_off(self, kind: str, text: str) -> None:
        self._log(kind, f"the marble {text}")
        self._where, self._landings = "air", self.rail.landings(self._state[S])

    def _land(self, i: int) -> None:
        """Land without a bounce, and roll: angular momentum about the contact point is kept."""
        self._log("land", "the marble lands on the rail")
        state, k = self._state, self.k
        state[S] = self.rail.joints[i] + self.rail.locate(i, state[X], state[Y])[0]
        velocity = complex(state[VX], state[VY]) * np.exp(-1j * self.rail.slope(state[S]))
        slip = velocity.real - RADIUS * state[SPIN]
        state[V] = velocity.real - k / (1 + k) * slip
        state[LOST] += self.m / 2 * (velocity.imag**2 + k / (1 + k) * slip**2)
        self._where = "rail"

    def _sink(self) -> None:
        self._log("sand", "the marble stops in the sand")
        self._state[LOST] += sum(self._motion_energy(self._state))
        self._state[[VX, VY, SPIN]] = 0
        self._where, self._end = "sand", self._now + (_AFTERMATH if self._rows else 0.1)

    def _strike(self, a: Pendulum | None, b: Any) -> None:
        self._log("strike", f"the {a.name if a else 'marble'} strikes the {b.name}", b, a)
        state = self._state
        (here, va, _), (there, vb, _) = self._body(a, state), self._body(b, state)
        line = (there - here) / abs(there - here)
        # A bob gives way only along its arc, so to a blow at an angle it feels like m / cos².
        cosine = {p: (np.exp(1j * state[self._rows[p]]) / line).real for p in (a, b) if p}
        masses = [p.m / max(cosine[p] ** 2, 1e-18) if p else self.m for p in (a, b)]
        collision = (*masses, (va / line).real, (vb / line).real, b.e)
        impulse = self._laws.impulse(*collision)
        state[LOST] += self._laws.loss(*collision)
        for bob, kick in [(a, -impulse), (b, impulse)]:
            if bob:
                state[self._rows[bob] + 1] += kick * cosine[bob] / bob.m
            else:
                state[[VX, VY]] += kick / self.m * np.array([line.real, line.imag])

    def _motion_energy(self, state: Array) -> tuple[Any, Any]:
        moving = self.m * (state[VX] ** 2 + state[VY] ** 2) / 2
        return moving, self.k * self.m * (RADIUS * state[SPIN]) ** 2 / 2

    def _draw_up(self) -> None:
        """Join the samples, and work out the ledger from them."""
        self.t, states = np.concatenate(self._times), np.hstack(self._states)
        self.s, self.v, self.x, self.y, self.vx, self.vy, self.turn = states[: TURN + 1]
        self.normal = np.nan_to_num(self._normal(self.s, self.v))
        self.angle = {bob: states[row] for bob, row in self._rows.items()}
        self.speed = {bob: states[row + 1] for bob, row in self._rows.items()}
        kinetic, spin = self._motion_energy(states)
        height, elastic = self.m * self.g * self.y, np.zeros_like(self.t)
        for bob in self._rows:
            kinetic += bob.m * self.speed[bob] ** 2 / 2
            height += bob.m * self.g * bob.L * (1 - np.cos(self.angle[bob]))
        flying = np.flatnonzero(np.isnan(self.s) & (self.y >= RADIUS))
        for stage in self._pushers:
            if isinstance(stage, Plate):
                elastic += stage.stored(self._laws, self.x, self.y)
                pushed = iter(np.flatnonzero(stage.penetration(self.x, self.y) > 0))
            else:
                pushed = (i for i in flying if any(stage.act(None, *states[X : VY + 1, i])))
            if (i := next(pushed, None)) is not None:
                self.events.append(
                    Event(int(i) - 1, "push", f"the marble meets the {stage.name}", stage)
                )
        self.events.sort(key=lambda event: event.sample)
        self.ledger = {
            "kinetic": kinetic,
            "spin": spin,
            "gravity": height,
            "elastic": elastic,
            "lost": states[LOST],
        }
        self.total: Array = np.sum([*self.ledger.values()], axis=0)
