"""One run of the marble machine: its motion, its events and its energy balance."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

import pendulum_kit as pk

from .laws import Laws
from .parts import Parts
from .phases import Layout, machine
from .rail import RADIUS, Rail
from .stages import Bell, Custom, Pendulum, Stage

# This tolerance keeps the total energy to within about 3e-7 of its value.
_LIMITS = {"duration": 8, "tolerance": 3e-7, "work_limit": 60_000}
_EVENTS = {
    "launch": "the marble flies off the end of the rail",
    "fall": "the marble loses contact with the rail",
    "land": "the marble lands on the rail",
    "push": "the marble meets the {stage}",
    "act": "the {stage} acts",
    "strike": "the {by} strikes the {stage}",
    "sand": "the marble stops in the sand",
}
_STOP = "The run was stopped at {:.2f} s: {}, and the model has no law for that."
_STOPS = {
    "crash": "the marble hits the {obstacle}",
    "blocked": "the {stage} hits the {obstacle}",
    "jam": "the {by} stays pressed against the {stage}",
    "soft": "the marble sinks up to its middle in the {stage}",
}
_SOLVER_STOPS = {
    "work-limit": "a body bounces very rapidly",
    **dict.fromkeys(["start", "switching"], "two bodies stay pressed together"),
}


class Happening(NamedTuple):
    """One event of a run."""

    t: float
    kind: str
    text: str
    state: pk.Motion  # just before it
    stage: Stage | None
    by: Stage | None  # what struck the stage, if not the marble


class Run(Parts):
    """One run of a machine, in SI units.

    `events` lists what happened. `trouble` says why the model could not go on, and `unfinished`
    what could still happen at the end. The arrays have an entry every millisecond, and on each side
    of an event: `t`, `x`, `y`, `vx`, `vy`, `turn` (clockwise) and `normal` describe the marble, and
    so do `s` and `v`, which are NaN off the rail. `angle[pendulum]` and `speed[pendulum]` describe
    a bob. `ledger` holds each kind of energy, and `total` their sum.
    """

    def __init__(
        self, laws: Laws, rail: Rail, stages: Sequence[Stage] = (), *,
        m: float = 0.1, k: float = 0.4, g: float = 9.8,
    ) -> None:  # fmt: skip
        super().__init__(laws, rail, stages, m, k, g)
        # Once the marble is in the sand, a bob has time to swing back, and then fully forwards.
        # The run is made longer only while a bob that hangs at rest could still be struck.
        period = 2 * np.pi * np.sqrt(max([0.005, *(bob.L for bob in self.bobs.values())]) / self.g)
        for wait in (0.75 * period, 3 * period, _LIMITS["duration"]):
            self._solve(wait)
            if self.trouble or self.is_settled or self._ending != "end":
                break

    def first(self, stage: Stage) -> int | None:
        """Return the last entry of the arrays before anything touched a stage, or else None."""
        return next((self.before(e) for e in self.events if stage in (e.stage, e.by)), None)

    def before(self, event: Happening) -> int:
        """Return the entry of the arrays just before an event. The next is just after it."""
        return int(np.searchsorted(self.t, event.t)) - 1

    def read(self, motion: pk.Motion) -> SimpleNamespace:
        """Return the arrays that the class describes, except `normal`, at the times of `motion`."""
        fields = {name: getattr(motion, name) for name in ("t", "s", "v", "x", "y", "turn")}
        rolling = motion.v * [np.cos(motion.phi), np.sin(motion.phi), 0 * motion.t + 1 / RADIUS]
        # Each of these is NaN in the other's phase, and both are in the sand.
        vx, vy, spin = np.nansum([rolling, [motion.vx, motion.vy, motion.spin]], axis=0)
        angle = {bob: getattr(motion, f"theta_{j}") for j, bob in self.bobs.items()}
        speed = {bob: bob.L * getattr(motion, f"omega_{j}") for j, bob in self.bobs.items()}
        ledger = {
            "kinetic": self.m * (vx**2 + vy**2) / 2,
            "spin": self.k * self.m * (RADIUS * spin) ** 2 / 2,
            "gravity": self.m * self.g * motion.y,
            "elastic": 0 * motion.t,
            "lost": motion.lost,
        }
        for bob in angle:
            ledger["kinetic"] += bob.m * speed[bob] ** 2 / 2
            ledger["gravity"] += bob.m * self.g * bob.L * (1 - np.cos(angle[bob]))
        for plate in self.plates.values():
            p = plate.penetration(motion.x + 1j * motion.y)
            for i in np.flatnonzero(p > 0):
                ledger["elastic"][i] += self.contact(p[i], 0, plate.c, plate.d, plate.n)[2]
        fields |= {"vx": vx, "vy": vy, "angle": angle, "speed": speed}
        return SimpleNamespace(**fields, ledger=ledger, total=sum(ledger.values()))

    @cached_property
    def _arrays(self) -> SimpleNamespace:
        instants, end = np.array([event.t for event in self.events]), self.motion.t[-1]
        times = np.unique([*np.arange(0, end, 1e-3), *instants * (1 - 1e-11), *instants, end])
        motion = self.motion.at(times)
        return SimpleNamespace(**vars(self.read(motion)), normal=np.nan_to_num(motion.N))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "unfinished" not in vars(self):
            raise AttributeError(name)
        return getattr(self._arrays, name)

    def _solve(self, wait: float) -> None:
        rail, values = self.rail, {"parts": self.number, "m": self.m, "k": self.k, "g": self.g}
        values |= {"wait": wait, "length": rail.length}
        for i in range(max(len(rail.pieces), 7)):  # Spare pieces let rails share their equations.
            is_last = i >= len(rail.pieces) - 1
            values[f"kappa_{i}"] = rail.pieces[-1 if is_last else i].kappa
            values[f"end_{i}"] = 2 * rail.length if is_last else rail.joints[i + 1]
        for j, bob in self.bobs.items():
            values |= {f"{name}_{j}": x for name, x in vars(bob).items() if name != "name"}
            values[f"least_{j}"], values[f"most_{j}"] = (angle for angle, _ in self.limits[bob])
        customs = tuple(j for j, stage in enumerate(self.stages) if isinstance(stage, Custom))
        layout = Layout((*self.plates,), (*self.bobs,), customs, self.beside_rail, (*values,))
        s, phases, self.trouble = rail.release, machine(self.laws, layout), ""
        start = {"s": s, "phi": rail.slope(s), "x": rail.point(s).real, "y": rail.point(s).imag}
        try:
            self.motion: pk.Motion = phases.simulate(**values, **start, **_LIMITS)
        except pk.SolverError as error:
            if error.partial is None:
                raise
            self.motion, self.trouble = error.partial, str(error)
            if error.reason in _SOLVER_STOPS:
                self.trouble = _STOP.format(error.partial.t[-1], _SOLVER_STOPS[error.reason])
        self.frames = self.read(self.motion)  # the solver's own samples, enough for a picture
        self._read_events()
        self._look_ahead()

    def _read_events(self) -> None:
        self.events: list[Happening] = []
        self._ending = ""
        for name, t, state, _ in self.motion.events:
            kind, *numbers = name.split()
            stage, by, *_ = [*(self.stages[int(j)] for j in numbers), None, None]
            names = {"stage": stage and self.names[stage], "by": self.names[by] if by else "marble"}
            if kind == "crash":
                names["obstacle"] = self.rail.nearest(complex(state.x, state.y), state.s_left).part
            if kind == "blocked" and isinstance(stage, Pendulum):
                is_ahead = getattr(state, f"theta_{numbers[0]}") > 0
                names["obstacle"] = self.limits[stage][int(is_ahead)][1]
            if kind in _STOPS:
                self.trouble = _STOP.format(t, _STOPS[kind].format(**names))
            elif text := _EVENTS.get(kind):
                self.events.append(Happening(t, kind, text.format(**names), state, stage, by))
            self._ending = kind
        self.touched = {stage for e in self.events for stage in (e.stage, e.by) if stage}
        self.rang = next((e for e in self.events if Bell in (type(e.stage), type(e.by))), None)

    def _look_ahead(self) -> None:
        """Find how far each bob will swing, and whether anything can still collide."""
        self.amplitude, arcs, possible = {}, {}, []
        for bob, angle in self.frames.angle.items():
            lowest = np.cos(angle[-1]) - self.frames.speed[bob][-1] ** 2 / (2 * self.g * bob.L)
            self.amplitude[bob] = size = np.arccos(max(lowest, -1))
            arcs[bob] = bob.place(np.linspace(-size, size, 150))
            possible += [(bob, name) for limit, name in self.limits[bob] if size > abs(limit)]
        moving = [bob for bob in arcs if bob in self.touched]
        for a, b in combinations(arcs, 2):
            gap = abs(np.subtract.outer(arcs[a], arcs[b])).min() - a.radius - b.radius
            if gap < 0 and (a in moving or b in moving):
                possible.append((a, self.names[b]) if a in moving else (b, self.names[a]))
        near_rail = any(self.stages[j] in moving for j in self.beside_rail)
        marble_is_done = self.motion.during("sand")[-1] or (
            self._ending == "trapped" and not near_rail
        )
        at_risk = any(a.can_reach(b) for a in moving for b in arcs if b not in moving)
        self.is_settled = marble_is_done and not (possible and at_risk)  # No new stage can be hit.
        hits = [f"the {self.names[bob]} can still hit the {other}" for bob, other in possible]
        self.unfinished = next(iter(hits), "") if marble_is_done else "the marble is still moving"
