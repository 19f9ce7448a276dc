"""A ball that moves up and down over a floor.

The floor's surface is at height 0, up is positive, and heights are of the ball's centre.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from pendulum_kit import checks

from ..equations.forms import Form, by_name, form_of
from ..motion import Array, Field, Motion, Source
from ..solve.limits import Limits
from .contact import ContactSolver
from .floors import ElastoGap, Floor, Restitution
from .timeline import Contact, Timeline

_ADVICE = (
    ", because the ball bounces or vibrates too often. "
    "Try a softer floor, more damping, a larger gap or a shorter duration"
)


class Bounce(Motion):
    """A ball's motion, with the list of its `contacts` with the floor."""

    contacts: list[Contact]


@dataclass(frozen=True, kw_only=True)
class BouncingBall:
    """A ball over a `floor`: `Restitution`, or any object with `force(penetration, rate)`."""

    m: float = 1.0  # kg
    radius: float = 0.1  # m
    floor: Floor | Restitution = field(default_factory=ElastoGap)
    g: float = 9.8  # m/s²

    def __post_init__(self) -> None:
        checks.store(self, "m", checks.positive, "mass in kilograms")
        checks.store(self, "radius", checks.positive, "length in metres")
        checks.store(self, "g", checks.not_negative, "acceleration in m/s²")
        if not isinstance(self.floor, Restitution):
            try:
                push = self.floor.force(penetration=1e-6, rate=0.0)
            except (AttributeError, TypeError) as error:
                raise ValueError(
                    "floor must be ElastoGap(), Restitution(), or an object with a method "
                    f"force(penetration, rate), got {self.floor!r} ({error})"
                ) from error
            checks.number("The floor's force", push, "number of newtons")

    def simulate(
        self,
        *,
        height: float = 1,
        velocity: float = 0,
        duration: float = 5,
        work_limit: float = 400_000,
    ) -> Bounce:
        """Release the ball at this `height` (m) and upward `velocity` (m/s).

        The result has `t`, `height`, `velocity`, `penetration`, `force` and `contacts`, and the
        energies in joules: `energy` is `kinetic + gravitational + elastic`, and `dissipated` is
        what the floor has taken. More than `work_limit` evaluations raise `SolverError`.
        """
        height = checks.number("height", height, "height in metres")
        velocity = checks.number("velocity", velocity, "velocity in m/s")
        limits = Limits.checked(duration, 1e-10, work_limit)

        floor, m, g = self.floor, self.m, self.g
        solver = None if isinstance(floor, Restitution) else ContactSolver(floor, m, g)
        deepest = solver.rest if solver else 0.0
        if self.radius - height > deepest + 1e-12:
            raise ValueError(
                f"height is {height:g} m, which starts the ball deeper in the floor than it would "
                f"rest. Heights are of its centre: give at least {self.radius - deepest:.12g} m."
            )
        start = [min(self.radius - height, deepest), -velocity, 0.0]
        timeline = Timeline(m, g, start, limits.end, limits.work)
        if solver:
            timeline.bounce_on(solver)
        elif isinstance(floor, Restitution):
            timeline.bounce_ideally(floor.e)

        bounce = Bounce(*timeline.samples(), self._source(timeline, solver))
        bounce.contacts = timeline.contacts
        limits.report(timeline.trouble, timeline.end, bounce, _ADVICE)
        return bounce

    def _source(self, timeline: Timeline, solver: ContactSolver | None) -> Source:
        def force(t: Array, states: Array) -> Array:
            push = solver.forces(states) if solver else 0.0
            return np.where(t >= timeline.resting_from, self.m * self.g, push)

        energies: dict[str, Field] = {
            "kinetic": lambda _, states: self.m * states[1] ** 2 / 2,
            "gravitational": lambda _, states: self.m * self.g * (self.radius - states[0]),
            "elastic": lambda _, states: solver.elastic(states[0]) if solver else 0.0,
        }
        fields: dict[str, Field] = {
            "height": lambda _, states: self.radius - states[0],
            "velocity": lambda _, states: 0.0 - states[1],
            "penetration": lambda _, states: states[0].clip(min=0),
            "force": force,
            **energies,
            "energy": lambda t, states: sum(np.asarray(f(t, states)) for f in energies.values()),
            "dissipated": lambda _, states: states[2],
        }
        constants = {"m": self.m, "radius": self.radius, "g": self.g}
        constants |= vars(self.floor) if isinstance(self.floor, ElastoGap | Restitution) else {}
        known: dict[str, Field] = {"t": lambda t, _: t, **fields, "height_dot": fields["velocity"]}
        known["height_ddot"] = lambda t, states: force(t, states) / self.m - self.g

        def evaluate(formula: Any, t: Array, states: Array, given: Any) -> tuple[Form, Array]:
            if given:
                raise ValueError("A BouncingBall's run can be evaluated only at its own times.")
            values = constants | {name: partial(f, t, states) for name, f in known.items()}
            return (form := form_of(formula)), by_name(form, values, t.shape)

        return Source(
            fields=fields, states_at=timeline.states_at, end=timeline.end, evaluate=evaluate,
            coordinates=("height",), outputs=("force", "energy"),
        )  # fmt: skip
