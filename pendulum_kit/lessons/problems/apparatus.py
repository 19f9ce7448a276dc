"""What a problem shows: one drawing serves as its diagram and as its animation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

import pendulum_kit as pk
from pendulum_kit.lessons.common.pendulum_drawing import along

from .symbols import alpha, r

_RANGES = {alpha: (0.05, 1.5), r: (0.1, 10)}  # A slope is acute, and a radius is positive.

number_exercise = partial(pk.Exercise, tolerance=0.01)  # Students may round to three figures.


@dataclass(frozen=True, kw_only=True)
class Apparatus:
    """The geometry of one problem, with no law of motion.

    `marks` draws it from formulas. `fixed` holds the values that have no slider, `pose` the values
    for the still diagram, and `plots` the curves under each (title, unit). A run ends at one of
    `stops`, whose name is then the note under the picture.
    """

    description: str
    marks: Callable[[pk.Scene], None]
    sliders: Mapping[str, pk.Slider]
    fixed: dict[str, float]
    pose: dict[str, float] = field(default_factory=dict)
    plots: Mapping[tuple[str, str], Mapping[str, Any]]
    stops: Mapping[str, Any] = field(default_factory=dict)
    speed: float = 1

    def diagram(self) -> pk.Scene:
        scene = pk.Scene(pk.Formulas()(**self.fixed | self.pose), description=self.description)
        self.marks(scene)
        return scene

    def picture(self, system: pk.System, **settings: float) -> pk.Scene:
        run = system.simulate(**self.fixed | settings)
        scene = pk.Scene(run, description=self.description, speed=self.speed)
        self.marks(scene)
        for (title, unit), curves in self.plots.items():
            scene.plot(title, curves, unit=unit)
        for event in run.events:
            scene.note(f"At {event.t:.3g} s, {event.name}.")
        return scene

    def exercise(self, equations: Sequence[Any], **text: Any) -> pk.Exercise:
        """Return the exercise that asks for these equations, in any form."""
        events = [pk.Event(name=name, when=when, stop=True) for name, when in self.stops.items()]
        return pk.Exercise(
            expected=lambda: pk.System(equations, events=events),
            ranges={q: ends for q, ends in _RANGES.items() if sp.Tuple(*equations).has(q)},
            picture=self.picture,
            sliders=self.sliders,
            **text,
        )


def apparatus(**fields: Any) -> Callable[[Callable[[pk.Scene], None]], Apparatus]:
    """Turn the function below it, which draws the marks, into an `Apparatus` with these fields."""
    return lambda marks: Apparatus(marks=marks, **fields)


def slider(value: float, low: float, high: float, unit: str = "", label: str = "") -> pk.Slider:
    return pk.Slider(value=value, min=low, max=high, unit=unit, label=label)


def circle(scene: pk.Scene, centre: Any, radius: Any, **style: Any) -> None:
    scene.ellipse(centre, (radius, 0), (0, radius), **style)


def wheel(scene: pk.Scene, centre: sp.Matrix, radius: Any, angle: Any) -> None:
    """Draw a disc with one spoke, which shows its angle anticlockwise from the vertical."""
    circle(scene, centre, radius, color="blue", fill=True)
    scene.line(centre, centre - radius * along(angle), color="blue", width=2)
    scene.dot(centre, size=3)


def coordinate(scene: pk.Scene, start: Any, shift: Any, label: str) -> None:
    """Mark a distance with an arrow, from the place where it is zero."""
    scene.dot(start, size=2)
    scene.arrow(start, shift, color="ink", label=label)


def free_body(
    forces: Mapping[str, Any], at: Mapping[str, Any] | None = None, **values: float
) -> pk.Scene:
    """Draw the direction of each force on one body, given as ``{"name": (x, y)}``.

    A force acts at the centre of mass, unless `at` gives its point ``(x, y)`` from that centre.
    The picture needs a number for each symbol: it takes 0.5 for any that `values` does not give.
    """
    at = at or {}
    if not isinstance(forces, Mapping) or not forces:
        raise ValueError('Give the forces as a dictionary, such as {"weight": (0, -m * g)}.')
    if strays := [name for name in at if name not in forces]:
        raise ValueError(f"at names {strays[0]!r}, which is not one of the forces.")
    columns = []
    for name, force in forces.items():
        pairs = (force, at.get(name, (0, 0)))
        if any(np.shape(pair) not in ((2,), (2, 1)) for pair in pairs):
            raise ValueError(f"The force {name!r} and its point each need two components, (x, y).")
        columns.append([*pairs[0], *pairs[1]])
    formulas = pk.Formulas(table=sp.Matrix(columns))
    unset = [name for name in formulas.names if name not in values]
    table = formulas(**dict.fromkeys(unset, 0.5) | values).table.reshape(-1, 4)

    scene = pk.Scene(description=f"A free-body diagram with the forces {', '.join(forces)}.")
    size = np.nanmax(np.hypot(table[:, 2], table[:, 3])) or 1
    scene.ball((0, 0), 0.12 * size, color="grey")
    for name, (*force, px, py) in zip(forces, table, strict=True):
        scene.line((0, 0), (px, py), color="grey", width=1, dashed=True)
        if (length := np.hypot(*force)) > 0:
            scene.arrow((px, py), force, scale=size / length, label=name)
        else:
            scene.note(f"The force {name} has no direction with these values.")
    in_degrees = ", which for an angle is 29°" if sp.Matrix(columns).has(sp.sin, sp.cos) else ""
    guessed = f" The drawing gives {', '.join(unset)} the value 0.5{in_degrees}."
    scene.note(f"The arrows show directions, not sizes.{guessed if unset else ''}")
    return scene
