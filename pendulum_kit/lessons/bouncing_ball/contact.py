"""Lesson 02's close-up: a formula made into a floor, and one contact in slow motion."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import BouncingBall, Motion, Scene

_PLAYING_TIME = 5  # s on the screen, however brief the contact


@lru_cache(maxsize=32)
def _compile(formula: Any, constants: tuple[str, ...]) -> Callable[..., float]:
    names = ("p", "pdot", *constants)
    symbols = {symbol.name: symbol for symbol in formula.free_symbols}
    if missing := sorted(set(symbols) - set(names)):
        raise ValueError(
            f"The formula holds {', '.join(missing)}, with no value. Write it in p, pdot and "
            f"constants, and give each constant to lesson.Floor, as in {missing[0]}=1."
        )
    arguments = [symbols.get(name, sp.Symbol(name)) for name in names]
    return sp.lambdify(arguments, formula, "math", cse=True)


class Floor:
    """A floor that pushes with ``law``: a formula in p, pdot and the constants given by name."""

    def __init__(self, law: Any, **constants: float) -> None:
        self._names, self._values = tuple(constants), tuple(map(float, constants.values()))
        self._law = _compile(sp.sympify(law, strict=True), self._names)

    def force(self, penetration: float, rate: float) -> float:
        """Return the push in newtons, which is zero unless the ball overlaps the floor."""
        return self._law(penetration, rate, *self._values) if penetration > 0 else 0.0

    def evaluate(self, formula: Any, run: Motion) -> np.ndarray:
        """Return another formula in the same symbols at each sample of a run; zero in flight."""
        function = _compile(sp.sympify(formula, strict=True), self._names)
        samples = zip(run.penetration.tolist(), run.velocity.tolist(), strict=True)
        return np.array([function(p, -v, *self._values) if p > 0 else 0.0 for p, v in samples])


def figures(value: float) -> str:
    """Write a number to three significant figures, without an exponent."""
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def warn_if_sunk(scene: Scene, run: Motion) -> None:
    if run.height.min() < 0:
        scene.note(
            f"The ball's centre sinks {figures(-100 * run.height.min())} cm below the surface. "
            "The equations allow it: think of a trampoline, or raise c."
        )


def slow_motion(ball: BouncingBall, speed: float, power: Any = None) -> Scene:
    """Show the contact that begins at ``speed`` (m/s), with t = 0 at touchdown.

    ``power`` is a formula for the lost power, to be plotted; it needs a ball on a `Floor`.
    """
    # The shortest run that holds the contact spares a stiff floor thousands of later bounces.
    for duration in (0.002, 0.05, 1):
        probe = ball.simulate(height=ball.radius, velocity=-speed, duration=duration)
        contact = probe.contacts[0]
        if contact.duration is not None:
            break
    length = contact.duration or min(12 * probe.t[probe.penetration.argmax()], duration)
    margin = min(0.12 * length, speed / ball.g)
    whole = ball.simulate(
        height=ball.radius + (speed - ball.g * margin / 2) * margin,
        velocity=ball.g * margin - speed,
        duration=length + 2 * margin,
    )
    # Enough samples to show the corners where a clip begins and ends.
    run = whole.at(np.union1d(whole.t, np.linspace(0, whole.t[-1], 300)))
    scene = Scene(
        t=run.t - margin,
        speed=run.t[-1] / _PLAYING_TIME,
        description="One contact in slow motion, with arrows for the forces on the ball and on "
        "the floor, beside the floor's force against time and against the penetration.",
        x_limits=(-2 * ball.radius, 2 * ball.radius),
        y_limits=(
            min(run.height.min() - 1.2 * ball.radius, -2 * ball.radius),
            max(run.height.max() + ball.radius, 2.8 * ball.radius),
        ),
    )
    draw_contact(scene, ball, run)
    forces, depth = {"F": run.force}, 1000 * run.penetration
    if isinstance(ball.floor, Floor):
        forces["spring alone"] = [ball.floor.force(p, 0.0) for p in run.penetration.tolist()]
    style: dict[str, Any] = {"unit": "N", "colors": ["red", "grey"], "dashed": ["spring alone"]}
    scene.plot("Force", forces, **style)
    loop = scene.plot("F against p", run.force, x=depth, x_label="penetration p (mm)", **style)
    if contact.duration is not None:
        loop.path(depth, run.force, color="grey", width=0.1, fill=True)
    if power is not None and isinstance(ball.floor, Floor):
        scene.plot("Lost power", ball.floor.evaluate(power, run), unit="W", colors=["ink"])

    peak = (
        f"F peaks at {figures(contact.peak_force)} N, "
        f"{figures(contact.peak_force / (ball.m * ball.g))} times the weight"
    )
    if contact.duration is None:
        scene.note(f"The ball never leaves the floor. {peak}.")
    else:
        lost = np.interp(contact.duration, probe.t, probe.dissipated) / (ball.m * speed**2 / 2)
        scene.note(
            f"The contact lasts {figures(1000 * contact.duration)} ms. {peak}. "
            f"The ball loses {round(100 * lost)}% of the kinetic energy that it landed with."
        )
    warn_if_sunk(scene, run)
    return scene


def draw_contact(scene: Scene, ball: BouncingBall, run: Motion) -> None:
    """Draw the ball in the floor, with the push on each."""
    radius, weight = ball.radius, ball.m * ball.g
    scale = 1.7 * radius / max(np.abs(run.force).max(), weight)
    push = np.where(run.penetration > 0, run.force, np.nan)
    scene.floor()
    scene.ball((0, run.height), radius)
    scene.arrow((0, run.height), (0, push), scale=scale, label="on the ball")
    scene.arrow((0, -run.penetration), (0, -push), scale=scale, label="on the floor")
    moving = (0, run.velocity / np.abs(run.velocity).max())
    scene.arrow((-1.4 * radius, run.height), moving, scale=radius, color="green", label="v")
    scene.readout("p", 1000 * (radius - run.height), unit="mm")
    scene.readout("F", run.force, unit="N")
