"""A ball that moves up and down over a floor.

The floor's surface is at height 0, up is positive, and heights are of the ball's centre.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pendulum_kit import checks

from ..equations.forms import Form, by_name, form_of
from ..motion import Array, Field, Motion, Source
from ..solve.limits import Limits
from ..trial import may_be_on_trial
from .contact import Pressing
from .floors import ElastoGap, Floor, Restitution
from .timeline import Contact, Timeline


class Bounce(Motion):
    """A ball's motion, with the list of its `contacts` with the floor."""

    def __init__(
        self, timeline: Timeline, fields: Mapping[str, Field], constants: Mapping[str, float]
    ) -> None:
        def acceleration(t: Array, states: Array) -> Array:
            return np.asarray(fields["force"](t, states)) / timeline.m - timeline.g

        known = {"t": lambda t, _: t, **fields}
        known |= {"height_dot": fields["velocity"], "height_ddot": acceleration}

        def evaluate(formula: Any, t: Array, states: Array, given: Any) -> tuple[Form, Array]:
            if given:
                raise ValueError("A BouncingBall's run can be evaluated only at its own times.")
            form = form_of(formula)
            return form, by_name(
                form, [*constants, *known],
                lambda name: known[name](t, states) if name in known else constants[name], t.shape,
            )  # fmt: skip

        source = Source(
            fields=fields, states_at=timeline.states_at, end=timeline.end, evaluate=evaluate,
            coordinates=("height",), outputs=("force", "energy"),
        )  # fmt: skip
        super().__init__(*timeline.samples(), source)
        self.contacts: list[Contact] = timeline.contacts


@dataclass(frozen=True, kw_only=True)
class BouncingBall:
    """A ball over a `floor`: `Restitution`, or any object with `force(penetration, rate)`."""

    m: float = 1.0  # kg
    radius: float = 0.1  # m
    floor: Floor | Restitution = field(default_factory=ElastoGap)
    g: float = 9.8  # m/s²

    def __post_init__(self) -> None:
        checks.store(
            self,
            m=checks.positive("m", self.m, "mass in kilograms"),
            radius=checks.positive("radius", self.radius, "length in metres"),
            g=checks.at_least(0, "g", self.g, "acceleration in m/s²"),
        )
        if not isinstance(self.floor, Restitution):
            try:
                push = self.floor.force(penetration=1e-6, rate=0.0)
            except (AttributeError, TypeError) as error:
                raise ValueError(
                    "floor must be ElastoGap(), Restitution(), or an object with a method "
                    f"force(penetration, rate), got {self.floor!r} ({error})"
                ) from error
            checks.number("The floor's force", push, "number of newtons")

    @may_be_on_trial
    def simulate(
        self,
        *,
        height: float = 1,
        velocity: float = 0,
        duration: float = 5,
        work_limit: float = 400_000,
    ) -> Bounce:
        """Release the ball at this `height` (m) and upward `velocity` (m/s).

        The result has `t`, `height`, `velocity`, `penetration`, `force` and `contacts`, and a
        ledger in joules: `energy` is `kinetic + gravitational + elastic`, and `dissipated` is
        what the floor has taken. More than `work_limit` evaluations raise `SolverError`.
        """
        height = checks.number("height", height, "height in metres")
        velocity = checks.number("velocity", velocity, "velocity in m/s")
        limits = Limits.checked(duration, 1e-10, work_limit)

        floor = self.floor
        pressing = None if isinstance(floor, Restitution) else Pressing(floor, self.m, self.g)
        deepest = pressing.rest if pressing else 0.0
        if self.radius - height > deepest + 1e-12:
            raise ValueError(
                f"height is {height:g} m, which starts the ball deeper in the floor than it would "
                f"rest. Heights are of its centre: give at least {self.radius - deepest:.12g} m."
            )
        start = [min(self.radius - height, deepest), -velocity, 0.0]
        timeline = Timeline(self.m, self.g, start, limits.end, limits.work)
        if pressing:
            timeline.bounce_on(pressing)
        elif isinstance(floor, Restitution):
            timeline.bounce_ideally(floor.e)

        trouble, constants = timeline.trouble, {"m": self.m, "radius": self.radius, "g": self.g}
        constants |= vars(floor) if isinstance(floor, ElastoGap | Restitution) else {}
        bounce = Bounce(timeline, self._fields(timeline, pressing), constants)
        if trouble is None:
            return bounce
        advice = (
            ", because the ball bounces or shivers too often. "
            "Try a softer floor, more damping, a larger gap or a shorter duration"
        )
        raise limits.error(trouble, timeline.end, bounce, advice)

    def _fields(self, timeline: Timeline, pressing: Pressing | None) -> dict[str, Field]:
        weight = self.m * self.g

        def force(t: Array, states: Array) -> Array:
            push = pressing.forces(states) if pressing else 0.0
            return np.where(t >= timeline.resting_from, weight, push)

        ledger: dict[str, Field] = {
            "kinetic": lambda _, states: self.m * states[1] ** 2 / 2,
            "gravitational": lambda _, states: weight * (self.radius - states[0]),
            "elastic": lambda _, states: pressing.elastic(states[0]) if pressing else 0.0,
        }
        return {
            "height": lambda _, states: self.radius - states[0],
            "velocity": lambda _, states: 0.0 - states[1],
            "penetration": lambda _, states: states[0].clip(min=0),
            "force": force,
            **ledger,
            "energy": lambda t, states: sum(np.asarray(f(t, states)) for f in ledger.values()),
            "dissipated": lambda _, states: states[2],
        }
