"""The machine's equations, and the events at which they change.

The marble is on the rail, in the air or in the sand, and the pendulums swing in each of these
phases. Nothing here knows the order of the stages: whatever is met first is what happens next.
Places, velocities and forces are complex numbers, x + iy.

A state holds the entries of `FIELDS`, and then each bob's angle and its speed along its arc.
Methods that take `states` take a column for each time.
"""

import cmath
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit import checks

from .laws import Laws
from .parts import GRAZE, Parts
from .rail import RADIUS, Rail
from .stages import REACH, Custom, Pendulum, Plate, Stage

FIELDS = ("x", "y", "vx", "vy", "spin", "turn", "lost", "s", "v", "normal", "elastic")
X, Y, VX, VY, SPIN, TURN, LOST, S, V, NORMAL, ELASTIC = range(len(FIELDS))
_SLOW = 0.02  # m/s. A lasting contact is followed as a series of bounces at about this speed.
_CREEP = 1e-5  # m/s. Below this speed a law is interpolated, so that dry friction can hold a body.


class Event(NamedTuple):
    """Something that can happen, `when` a function of the states is true."""

    kind: str
    when: Callable[[np.ndarray], Any]
    stage: Any = None
    by: Pendulum | None = None  # what strikes the stage, if not the marble


class Machine(Parts):
    """A machine under its laws, in its present `phase`."""

    def __init__(
        self, laws: Laws, rail: Rail, stages: Sequence[Stage], m: float, k: float, g: float
    ) -> None:
        super().__init__(rail, stages)
        self.m, self.k = checks.positive("m", m, "mass in kg"), checks.between(0, 1, "k", k)
        self.laws, self.g = laws, checks.positive("g", g, "acceleration in m/s²")
        self.rows = {bob: len(FIELDS) + 2 * j for j, bob in enumerate(self.bobs)}
        needed = ["rolling", "flight", *["push", "stored"] * bool(self.plates)]
        needed += ["sliding", "impulse", "loss"] * bool(self.bobs)
        self._law = {name: laws.function(name) for name in needed}
        self.phase, self.pressed, self.touched = "rail", list[Plate](), set[Stage]()
        self.swinging: dict[Pendulum, int] = {}  # the bobs that have been struck, and their rows
        self.obstacle = ""  # what was hit, if that stops the run
        self.way = 1  # +1 while the marble rolls forwards, and -1 while it rolls back

    def rates(self, state: list[float]) -> list[float]:
        """Return the rate of change of one state. `complete` fills in what follows from it."""
        m, k, g, law = self.m, self.k, self.g, self._law
        rates, force = [0.0] * len(state), 0j
        if self.phase == "rail":
            s, v = state[S], state[V]
            phi, kappa = self.rail.shape_at(s)
            if self.pressed:
                tangent = cmath.rect(1, phi)
                force, rates[LOST], _ = self._plates(complex(self.rail.point(s)), v * tangent)
                force /= tangent
            rates[V] = _along(law["rolling"], phi, kappa, v, m, k, g) + force.real / (m * (1 + k))
            rates[S], rates[TURN] = v, v / RADIUS
        elif self.phase == "air":
            x, y, vx, vy, spin = state[:TURN]
            if self.pressed:
                force, rates[LOST], _ = self._plates(complex(x, y), complex(vx, vy))
            for stage in self.customs:
                fx, fy = stage.push(x, y, vx, vy)
                force, rates[LOST] = force + complex(fx, fy), rates[LOST] - fx * vx - fy * vy
            ax, ay = law["flight"](x, y, vx, vy, m, g)
            rates[:LOST] = vx, vy, ax + force.real / m, ay + force.imag / m, 0.0, spin
        for bob, row in self.swinging.items():
            angle, speed = state[row], state[row + 1]
            rates[row] = speed / bob.L
            rates[row + 1] = _along(law["sliding"], angle, 1 / bob.L, speed, bob.m, 0, g)
        return rates

    def complete(self, states: np.ndarray) -> np.ndarray:
        """Fill in the marble's place and velocity on the rail, its N, and the plates' energy."""
        on_rail, force, states[NORMAL : ELASTIC + 1] = self.phase == "rail", 0j, 0
        if on_rail:
            s, v = states[S], states[V]
            place, tangent = self.rail.point(s), np.exp(1j * self.rail.slope(s))
            states[:TURN] = place.real, place.imag, v * tangent.real, v * tangent.imag, v / RADIUS
        if self.pressed:
            places, velocities = (column.tolist() for column in self._body(None, states))
            force, _, energy = np.transpose(list(map(self._plates, places, velocities)))
            states[ELASTIC] = energy.real
        if on_rail:
            states[NORMAL] = self._along_rail("normal", states) - (force / tangent).imag
        return states

    def events_ahead(self) -> Iterator[Event]:
        """Yield all that can happen next. Of two at one instant, the first listed happens."""
        for bob, row in self.swinging.items():
            (least, _), (most, _) = self.limits[bob]
            yield Event("blocked", partial(_is_outside, row, least, most), bob)
        pairs: list[Any] = [(None, bob) for bob in self.bobs] * (self.phase != "sand")
        pairs += [pair for pair in combinations(self.bobs, 2) if self.swinging.keys() & pair]
        for by, bob in pairs:
            yield Event("strike", partial(self._collide, by, bob), bob, by)
        for plate in self.plates * (self.phase != "sand"):
            kind, depth = ("soft", RADIUS) if plate in self.pressed else ("push", 0)
            yield Event(kind, partial(_is_deeper, plate, depth), plate)
        if self.phase == "rail":
            end = self.rail.length  # Beyond it, a slow marble rolls over the rail's tip.
            yield Event("launch", lambda z: (z[S] < 0) | ((z[S] > end) & (z[NORMAL] < 0)))
            yield Event("fall", lambda z: (z[S] <= end) & (self._along_rail("leaves", z) > 0))
            yield Event("stall", lambda z: z[V] * self.way < -_CREEP)
        elif self.phase == "air":
            yield Event("sand", lambda z: z[Y] < RADIUS)
            yield Event("land", lambda z: self.rail.is_hit(z[X] + 1j * z[Y], z[S, 0]))
            for stage in (stage for stage in self.customs if stage not in self.touched):
                yield Event("act", partial(_is_acting, stage), stage)

    def carry_out(self, event: Event, state: np.ndarray) -> str:
        """Change the phase and this state as an event does, and return its final kind."""
        match event.kind:
            case "launch" | "fall":
                self.phase = "air"
            case "stall":
                self.way *= -1
            case "push":
                self.pressed.append(event.stage)
            case "sand":
                rolling = self.k * (RADIUS * state[SPIN]) ** 2
                state[LOST] += self.m * (state[VX] ** 2 + state[VY] ** 2 + rolling) / 2
                self.phase, self.pressed, state[VX:TURN] = "sand", [], 0
            case "land":
                return self._land(state)
            case "strike":
                return self._strike(event.by, event.stage, state)
        return event.kind

    def _along_rail(self, law: str, states: np.ndarray) -> Any:
        shape = {"phi": self.rail.slope(states[S]), "kappa": self.rail.curvature(states[S])}
        values = {"v": states[V], "N": states[NORMAL], "m": self.m, "k": self.k, "g": self.g}
        return self.laws.formulas(law)(**shape, **values).value

    def _plates(self, place: complex, velocity: complex) -> tuple[complex, float, float]:
        """Return the plates' force, the power that they dissipate, and their energy."""
        force, power, energy = 0j, 0.0, 0.0
        for plate in self.pressed:
            if (p := REACH - abs(offset := plate.offset(place))) > 0:
                normal = offset / abs(offset)
                pdot = -(velocity / normal).real
                (push,) = self._law["push"](p, pdot, plate.c, plate.d, plate.n)
                stored, spring = self._law["stored"](p, pdot, plate.c, plate.d, plate.n)
                force += push * normal
                power, energy = power + (push - spring) * pdot, energy + stored
        return force, power, energy

    def _body(self, bob: Pendulum | None, states: np.ndarray) -> tuple[Any, Any]:
        """Return the place and the velocity of a bob, or for None, of the marble."""
        if bob is None:
            return states[X] + 1j * states[Y], states[VX] + 1j * states[VY]
        if bob not in self.swinging:
            return complex(bob.x, bob.y), 0j
        angle, speed = states[self.rows[bob] : self.rows[bob] + 2]
        return bob.place(angle), speed * np.exp(1j * angle)

    def _collide(self, by: Pendulum | None, bob: Pendulum, states: np.ndarray) -> Any:
        """Say when two bodies overlap and are closing. A slow one may sink in a little first."""
        (here, velocity), (there, other) = self._body(by, states), self._body(bob, states)
        depth = (by.radius if by else RADIUS) + bob.radius - abs(there - here)
        if not (touching := depth > 0).any():
            return touching
        closing = ((velocity - other) / (there - here)).real * abs(there - here)
        return touching & (closing > _SLOW / 20 * (1 - depth / GRAZE))

    def _strike(self, by: Pendulum | None, bob: Pendulum, state: np.ndarray) -> str:
        (here, velocity), (there, other) = self._body(by, state), self._body(bob, state)
        line = (there - here) / abs(there - here)
        u1, u2 = (velocity / line).real, (other / line).real
        if u1 <= u2:
            return "jam"
        # Struck at an angle γ to its arc, a bob acts as a mass m / cos² γ.
        cosines = {b: (line * np.exp(-1j * state[self.rows[b]])).real for b in (by, bob) if b}
        m1, m2 = (b.m / max(cosines[b] ** 2, 1e-18) if b else self.m for b in (by, bob))
        is_repeat = {by, bob} <= {None, *self.swinging}
        collision = m1, m2, u1, u2, max(bob.e, is_repeat * min(1, _SLOW / (u1 - u2)))
        (J,), (loss,) = (self._law[name](*collision) for name in ("impulse", "loss"))
        state[LOST] += loss
        for body, gain in [(by, -J), (bob, J)]:
            if body:
                self.swinging[body] = self.rows[body]
                state[self.rows[body] + 1] += gain * cosines[body] / body.m
            else:
                velocity += gain * line / self.m
                self.phase, state[VX], state[VY] = "air", velocity.real, velocity.imag
        return "contact" if is_repeat and u1 - u2 < 2 * _SLOW else "strike"

    def _land(self, state: np.ndarray) -> str:
        """A flying marble lands on top of the rail. To hit it anywhere else stops the run."""
        place, velocity = self._body(None, state)
        self.obstacle, s = self.rail.nearest(place, state[S])
        if self.obstacle != "top":
            return "crash"
        # It grips without a bounce, and so keeps its angular momentum about the point of contact.
        relative = velocity * np.exp(-1j * self.rail.slope(s))
        slip, share = relative.real - RADIUS * state[SPIN], self.k / (1 + self.k)
        drop = (place - self.rail.point(s)).imag
        state[LOST] += self.m * (relative.imag**2 + share * slip**2) / 2 + self.m * self.g * drop
        self.phase, state[S], state[V] = "rail", s, relative.real - share * slip
        self.way = -1 if state[V] < 0 else 1
        return "land"


def _along(law: Callable[..., Any], phi: float, kappa: float, v: float, *body: float) -> float:
    """Return the acceleration along a path."""
    if abs(v) > _CREEP:
        return law(phi, kappa, v, *body)[0]
    (back,), (forth,) = law(phi, kappa, -_CREEP, *body), law(phi, kappa, _CREEP, *body)
    return (back + forth + (forth - back) * v / _CREEP) / 2


def _is_outside(row: int, least: float, most: float, states: np.ndarray) -> Any:
    return (states[row] < least) | (states[row] > most)


def _is_deeper(plate: Plate, depth: float, states: np.ndarray) -> Any:
    return plate.penetration(states[X] + 1j * states[Y]) > depth


def _is_acting(stage: Custom, states: np.ndarray) -> Any:
    return np.array([any(stage.push(*state)) for state in states[:SPIN].T.tolist()])
