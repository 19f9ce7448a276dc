"""Lesson 02's close-up: one contact in slow motion."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from pendulum_kit import Motion, Scene
from pendulum_kit.lessons.bouncing_ball.model import Ball

_PLAYING_TIME = 5  # s on the screen, however brief the contact
_MARGIN = 0.12  # the flight shown before and after a contact, as a share of its length


def figures(value: float) -> str:
    """Write a number to three significant figures, without an exponent."""
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def warn_if_sunk(scene: Scene, run: Motion) -> None:
    # The lowest sample is within a few per cent of the greatest depth, which is slow to find.
    if run.height.min() < 0.1 * run.penetration.max():
        sunk = run.peak(lambda state: -state.height).value
        if sunk > 0:
            scene.note(
                f"The ball's centre sinks {figures(100 * sunk)} cm below the surface. "
                "The equations allow it: think of a trampoline, or increase c."
            )


def slow_motion(ball: Ball, speed: float, power: Any = None) -> Scene:
    """Show the contact that begins at ``speed`` (m/s), with t = 0 at touchdown.

    ``power`` is a formula for the lost power, to be plotted.
    """
    # The shortest run that holds the contact spares a stiff floor thousands of later bounces.
    for duration in (0.002, 0.05, 1):
        run = ball.simulate(height=ball.radius, velocity=-speed, duration=duration)
        end = run.contacts[0].duration
        if end is not None:
            break
    peak = run.peak("force", end=end or duration)
    length = end or min(12 * run.t[run.penetration.argmax()], duration)
    shown = _close_up(ball, run, length, peak.t)
    scene = Scene(
        t=shown.t,
        speed=np.ptp(shown.t) / _PLAYING_TIME,
        description="One contact in slow motion, with arrows for the forces on the ball and on "
        "the floor, beside the floor's force against time and against the penetration.",
    )
    draw_contact(scene, ball.radius, shown)
    floor, depth = ball.floor, 1000 * shown.penetration
    forces = {"F": shown.force, "spring alone": floor.evaluate(floor.law, shown.penetration, 0)}
    style: dict[str, Any] = {"unit": "N", "colors": ["red", "grey"], "dashed": ["spring alone"]}
    scene.plot("Force", forces, **style)
    loop = scene.plot("F against p", shown.force, x=depth, x_label="penetration p (mm)", **style)
    if power is not None:
        watts = floor.evaluate(power, shown.penetration, -shown.velocity)
        scene.plot("Lost power", watts, unit="W", colors=["ink"])

    weight = ball.weight
    in_weights = f", {figures(peak.value / weight)} times the weight" if weight > 0 else ""
    hardest = f"F peaks at {figures(peak.value)} N{in_weights}."
    if end is None:
        scene.note(f"The ball does not leave the floor. {hardest}")
    else:
        loop.path(depth, shown.force, color="grey", width=0.1, fill=True)
        lost = round(100 * (1 - (np.interp(end, run.t, run.velocity) / speed) ** 2))
        scene.note(
            f"The contact lasts {figures(1000 * end)} ms. {hardest} The ball "
            f"{'gains' if lost < 0 else 'loses'} {abs(lost)}% of the kinetic energy that it "
            "landed with."
        )
    warn_if_sunk(scene, run)
    return scene


def _close_up(ball: Ball, run: Motion, length: float, peak: float) -> Any:
    """Sample a run's first contact finely enough to show its corners, after a moment of falling."""
    speed = -run.velocity[0]
    margin = min(_MARGIN * length, speed / ball.g)
    times = np.linspace(0, min(length + margin, run.t[-1]), 270)
    # The instants on either side of each end of the contact show any jump in the force.
    # A law that jumps at the surface has its value only just inside.
    times[0] = 1e-6 * length
    after = run.at(
        np.union1d(times, [peak, (1 - 1e-6) * length, min((1 + 1e-6) * length, times[-1])])
    )
    t = np.linspace(-margin, -1e-6 * margin, 10)
    height, velocity = ball.radius - speed * t - ball.g * t**2 / 2, -speed - ball.g * t
    before = {"t": t, "height": height, "velocity": velocity, "penetration": 0 * t, "force": 0 * t}
    return SimpleNamespace(
        **{name: np.append(values, getattr(after, name)) for name, values in before.items()}
    )


def draw_contact(scene: Scene, radius: float, run: Any) -> None:
    """Draw the ball in the floor, with the push on each."""
    scene.floor()
    scene.dot((0, 3 * radius), size=0)  # The frame leaves room above the ball.
    scene.ball((0, run.height), radius)
    scene.vector((0, run.height), (0, run.force), unit="N", label="on the ball")
    scene.vector((0, -run.penetration), (0, -run.force), unit="N", label="on the floor")
    scene.vector((-1.4 * radius, run.height), (0, run.velocity), color="green", label="v")
    scene.readout("p", 1000 * (radius - run.height), unit="mm")
    scene.readout("F", run.force, unit="N")
