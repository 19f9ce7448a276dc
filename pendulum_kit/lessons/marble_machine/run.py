"""One run of the marble machine: its motion, its hand-overs and its ledger of energy."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

import pendulum_kit as pk
from pendulum_kit import checks
from pendulum_kit.lessons.marble_machine.contact import nearest
from pendulum_kit.lessons.marble_machine.laws import Laws
from pendulum_kit.lessons.marble_machine.phases import Layout, machine
from pendulum_kit.lessons.marble_machine.rail import RADIUS, Rail
from pendulum_kit.lessons.marble_machine.stages import (
    THICKNESS,
    Bell,
    Custom,
    Pendulum,
    Plate,
    Stage,
    force_number,
)

_LIMITS = {"duration": 5, "tolerance": 1e-7, "work_limit": 60_000}
_GRAZE = 1e-4  # m, by which a bob may brush a fixed part
_HAND_OVERS = {
    "launch": "the marble flies off the end of the rail",
    "fall": "the marble loses the rail",
    "land": "the marble lands on the rail",
    "push": "the marble meets the {stage}",
    "strike": "the {by} strikes the {stage}",
    "sand": "the marble stops in the sand",
}
_STOPS = {
    "crash": "the marble hits the {obstacle}",
    "blocked": "the {stage} hits the {obstacle}",
    "jam": "the {by} jams against the {stage}",
    "soft": "the marble sinks up to its middle in the {stage}",
}


class HandOver(NamedTuple):
    """`sample` is the last entry of the run's arrays before it, and the next is just after it."""

    t: float
    kind: str
    text: str
    stage: Stage | None = None
    by: Stage | None = None  # what struck the stage, if not the marble
    sample: int = 0


class Run:
    """One run of a machine, in SI units.

    `events` lists the hand-overs, `trouble` says why a run was cut short, and `motion` is what the
    solver returned. The arrays have an entry every millisecond, and on each side of a hand-over:
    `t`, `x`, `y`, `vx`, `vy`, `turn` (clockwise) and `normal` describe the marble, and so do `s`
    and `v`, which are NaN off the rail. `angle[pendulum]` and `speed[pendulum]` describe a bob.
    `ledger` holds each kind of energy, and `total` their sum.
    """

    def __init__(
        self, laws: Laws, rail: Rail, stages: Sequence[Stage] = (), *,
        m: float = 0.1, k: float = 0.4, g: float = 9.8,
    ) -> None:  # fmt: skip
        if not all(isinstance(stage, Stage) for stage in stages):
            raise ValueError("stages must be a list of Plate, Pendulum, Bell and Custom stages")
        self.laws, self.rail, self.stages = laws, rail, list(dict.fromkeys(stages))
        self.m, self.k = checks.positive("m", m, "mass in kg"), checks.between(0, 1, "k", k)
        self.g = checks.positive("g", g, "acceleration in m/s²")
        self.plates, self.bobs, self._customs = map(self._numbered, (Plate, Pendulum, Custom))
        x, y = rail.point(rail.release)
        self._refuse_overlaps(complex(x, y))
        self._limits = {j: self._free_swing(bob) for j, bob in self.bobs.items()}

        values = self._parameters()
        start = {"s": rail.release, "phi": rail.slope(rail.release), "x": x, "y": y}
        self.trouble = ""
        try:
            phases = machine(laws, self._layout(tuple(values)))
            self.motion: pk.Motion = phases.simulate(**values, **start, **_LIMITS)
        except pk.SolverError as error:
            if error.partial is None:
                raise
            self.motion, self.trouble = error.partial, str(error).partition(": ")[2].rstrip(".")
            if "limit of work" in self.trouble:
                self.trouble = "the marble or a pendulum is rattling too fast to follow"
        self._read_events()

    @property
    def rang(self) -> HandOver | None:
        """The first strike on a bell, if there was one."""
        return next((e for e in self.events if Bell in (type(e.stage), type(e.by))), None)

    def first(self, stage: Stage) -> int | None:
        """Return the last sample before anything touched a stage, or None if nothing did."""
        return next((e.sample for e in self.events if stage in (e.stage, e.by)), None)

    def read(self, motion: pk.Motion) -> SimpleNamespace:
        """Return the arrays that the class describes, at the times of `motion`."""
        fields = {name: getattr(motion, name) for name in ("t", "s", "v", "x", "y", "vx", "vy")}
        angle = {bob: getattr(motion, f"theta_{j}") for j, bob in self.bobs.items()}
        speed = {bob: bob.L * getattr(motion, f"omega_{j}") for j, bob in self.bobs.items()}
        ledger = {
            "kinetic": self.m * (motion.vx**2 + motion.vy**2) / 2,
            "spin": self.k * self.m * (RADIUS * motion.spin) ** 2 / 2,
            "gravity": self.m * self.g * motion.y,
            "elastic": 0 * motion.t,
            "lost": motion.lost,
        }
        for bob in angle:
            ledger["kinetic"] += bob.m * speed[bob] ** 2 / 2
            ledger["gravity"] += bob.m * self.g * bob.L * (1 - np.cos(angle[bob]))
        for plate in self.plates.values():
            p = np.maximum(plate.penetration(motion.x, motion.y), 0)
            law = _stored(self.laws)(p=p, pdot=0, c=plate.c, d=plate.d, n=plate.n)
            ledger["elastic"] += law.energy
        return SimpleNamespace(
            **fields, turn=motion.turn, normal=np.nan_to_num(motion.N), angle=angle, speed=speed,
            ledger=ledger, total=sum(ledger.values()),
        )  # fmt: skip

    @cached_property
    def frames(self) -> SimpleNamespace:
        """The same arrays at the solver's own samples, which are enough for a picture."""
        return self.read(self.motion)

    @cached_property
    def _arrays(self) -> SimpleNamespace:
        return self.read(self.motion.at(self._times))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "_times" not in vars(self):
            raise AttributeError(name)
        return getattr(self._arrays, name)

    def _numbered(self, kind: type) -> dict[int, Any]:
        return {j: stage for j, stage in enumerate(self.stages) if isinstance(stage, kind)}

    @cached_property
    def _fixed_parts(self) -> list[tuple[str, Any, float]]:
        """The name of the rail and of each plate, points along it, and half its thickness."""
        plates = [(plate.name, plate.midline(), THICKNESS / 2) for plate in self.plates.values()]
        return [("rail", self.rail.surface(self.rail.every_2_mm), 0), *plates]

    def _refuse_overlaps(self, start: complex) -> None:
        balls = [(bob.name, bob.place(0), bob.radius) for bob in self.bobs.values()]
        balls.append(("marble", start, RADIUS))
        for (a, here, size), (b, there, other) in combinations(balls, 2):
            if abs(here - there) < size + other - 1e-12:
                raise ValueError(f"The {a} and the {b} overlap at the start. Move them apart.")
        for a, here, size in balls if self.stages else []:
            for b, there, other in self._fixed_parts[a == "marble" :]:
                if abs(here - there).min() < size + other - _GRAZE:
                    raise ValueError(f"The {a} and the {b} overlap at the start. Move them apart.")

    def _free_swing(self, bob: Pendulum) -> list[tuple[float, str]]:
        """Return how far a bob can swing backwards and forwards, and what is then in its way."""
        limits = [(-1e3, ""), (1e3, "")]
        for name, points, reach in self._fixed_parts:
            if (angles := bob.angles_of_contact(points, reach - _GRAZE) % (2 * np.pi)).size:
                back, ahead = (angles.max() - 2 * np.pi, name), (angles.min(), name)
                limits = [max(limits[0], back), min(limits[1], ahead)]
        return limits

    def _parameters(self) -> dict[str, Any]:
        rail = self.rail
        values = {f"rail_{i}": number for i, number in enumerate(rail.numbers)}
        for i, kappa in enumerate([0, rail.pieces[1].kappa, *rail.numbers[3::2]]):
            values[f"kappa_{i}"] = kappa
            values[f"end_{i}"] = rail.joints[i + 1] if i + 1 < len(rail.pieces) else 2 * rail.length
        for j, stage in (self.plates | self.bobs).items():
            values |= {f"{name}_{j}": x for name, x in vars(stage).items() if name != "name"}
        values |= {f"force_{j}": force_number(stage.force) for j, stage in self._customs.items()}
        for j, limits in self._limits.items():
            values[f"least_{j}"], values[f"most_{j}"] = (angle for angle, _ in limits)
        # Once the marble is in the sand, a bob has time to swing back, and then right forwards.
        periods = [2 * np.pi * np.sqrt(bob.L / self.g) for bob in self.bobs.values()]
        values["wait"] = 0.75 * max(periods) if periods else 0.1
        return values | {"m": self.m, "k": self.k, "g": self.g, "length": rail.length}

    def _layout(self, parameters: tuple[str, ...]) -> Layout:
        x, y = self.rail.point(np.arange(0, self.rail.length + 2 * RADIUS, 0.01))  # and its tip
        near = [j for j, plate in self.plates.items() if plate.penetration(x, y).max() > -0.01]
        near += [j for j, b in self.bobs.items() if b.angles_of_contact(x + 1j * y, 0.04).size]
        numbers = tuple(self.plates), tuple(self.bobs), tuple(self._customs), tuple(near)
        return Layout(*numbers, parameters)

    def _read_events(self) -> None:
        motion, events = self.motion, []
        for name, t, _, after in motion.events:
            kind, *numbers = name.split()
            stage, by, *_ = [*(self.stages[int(j)] for j in numbers), None, None]
            names = {"stage": stage and stage.name, "by": by.name if by else "marble"}
            if kind == "crash":
                names["obstacle"] = nearest(after.x, after.y, after.s_left, *self.rail.numbers).part
            if kind == "blocked":
                is_ahead = getattr(after, f"theta_{numbers[0]}") > 0
                names["obstacle"] = self._limits[int(numbers[0])][int(is_ahead)][1]
            if kind in _STOPS:
                self.trouble = _STOPS[kind].format(**names) + ", and the model has no law for that"
            elif kind in _HAND_OVERS:
                events.append(HandOver(t, kind, _HAND_OVERS[kind].format(**names), stage, by))
        for j, stage in self._customs.items():
            if (felt := np.flatnonzero(getattr(motion, f"felt_{j}") > 0)).size:
                close = motion.at(np.linspace(motion.t[felt[0] - 1], motion.t[felt[0]], 50))
                t = close.t[np.argmax(getattr(close, f"felt_{j}") > 0)]
                events.append(HandOver(t, "push", f"the marble meets the {stage.name}", stage))
        events.sort(key=lambda event: event.t)
        instants, end = np.array([event.t for event in events]), motion.t[-1]
        before = instants * (1 - 1e-11)
        self._times = np.unique(np.concatenate([np.arange(0, end, 1e-3), before, instants, [end]]))
        samples = np.searchsorted(self._times, before).tolist()
        self.events = [e._replace(sample=i) for e, i in zip(events, samples, strict=True)]


@cache
def _stored(laws: Laws) -> pk.Formulas:
    return pk.Formulas(energy=laws.apply("stored"))
