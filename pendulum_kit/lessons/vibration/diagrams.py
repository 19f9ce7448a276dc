"""Lesson 08's opening and its diagrams."""

import numpy as np
import sympy as sp

from pendulum_kit import Scene, System

from .drawing import CM, DEPTH, draw_absorber, draw_block, draw_force, travel

BLOCK = {"m": 2.0, "k": 200.0, "c": 1.6, "F": 0.0, "Y": 0.0, "omega": 0.0}  # with no forcing
RECORD_ZETA = 0.03
RECORD = BLOCK | {"c": 40 * RECORD_ZETA, "x": 0.04, "duration": 4.0}  # c = 40 is critical damping

# The block for the opening and the exercises: a force F drives it, and its support is shaken by Y.
t, m, k, c, F, Y, omega = sp.symbols("t m k c F Y omega")
x, y = sp.Function("x")(t), Y * sp.sin(omega * t)
_FORCE = F * sp.cos(omega * t) - k * (x - y) - c * (x - y).diff(t)
_OUTPUTS = {"y": y, "omega_n": sp.sqrt(k / m), "zeta": c / (2 * sp.sqrt(k * m))}
OSCILLATOR = System([sp.Eq(m * x.diff(t, 2), _FORCE)], rates=["v"], outputs=_OUTPUTS)


def opening(**block: float) -> Scene:
    frequencies = [5, 10, 15]
    values: dict = BLOCK | block | {"F": 2, "omega": frequencies}
    runs = OSCILLATOR.simulate_many(progress=None, duration=12, tolerance=1e-6, **values)
    scene = Scene(
        t=runs[0].t,
        description="Equal forces drive three identical blocks on springs, at three frequencies. "
        "With light damping, one that is driven at its natural frequency moves much further.",
    )
    size = travel(*(run.x for run in runs))
    for place, (omega, run) in enumerate(zip(frequencies, runs, strict=True)):
        across = 5 * size * place
        draw_block(scene, run.x, size, across=across)
        draw_force(scene, run.x, np.cos(omega * run.t), size, across=across)
        scene.text((across, -(DEPTH + 0.2) * size), f"{omega} rad/s", side="below")
    heights = {f"{omega} rad/s": CM * run.x for omega, run in zip(frequencies, runs, strict=True)}
    scene.plot("Displacement", heights, unit="cm", colors=["orange", "blue", "green"])
    return scene


def _mark_height(scene: Scene, rest: float, rise: float, name: str) -> None:
    scene.line((-3.2, rest), (-1.5, rest), color="grey", width=1, dashed=True)
    scene.arrow((-2.4, rest), (0, rise), color="ink", label=name)


def _draw_named_block(scene: Scene, x: float, support: float = 0) -> None:
    draw_block(scene, x, 1, support=support)
    _mark_height(scene, 0, x, "x")
    scene.text((0, x), "m")
    scene.text((-1.2, -1.8), "spring k", side="left")
    scene.text((1.2, -2.6), "damper c", side="right")


def diagram() -> Scene:
    scene = Scene(
        description="A block of mass m stands on a spring k and a damper c, a height x above "
        "equilibrium. In its free-body diagram, the spring and the damper both pull it down "
        "when it is above equilibrium and rising."
    )
    _draw_named_block(scene, 0.9)
    scene.text((-3.3, 0), "equilibrium", side="left", color="grey")
    scene.box((8, 0.3), 2.6, 1.2, color="blue")
    scene.text((8, 0.3), "m")
    scene.arrow((10, -0.2), (0, 1.2), color="green", label="v")
    scene.arrow((7.3, -0.3), (0, -2), label="k x")
    scene.arrow((8.7, -0.3), (0, -1.2), label="c v")
    scene.text((8, -3.6), "Above equilibrium, and rising", side="below")
    return scene


def force_triangle() -> Scene:
    scene = Scene(
        description="A right-angled triangle. Its base is (k − m ω²) X, its height is c ω X, and "
        "its hypotenuse is F, at the angle φ to the base."
    )
    scene.line((0, 0), (4, 0), (4, 2), color="grey")
    scene.line((3.75, 0), (3.75, 0.25), (4, 0.25), color="grey", width=1)
    scene.line((0, 0), (4, 2), color="red", label="F")
    scene.angle((0, 0), 0, np.arctan2(2, 4), radius=1, label="φ")
    scene.text((2, -0.1), "(k − mω²) X: spring minus inertia", side="below")
    scene.text((4.1, 1), "cωX: damper", side="right")
    return scene


def road_diagram() -> Scene:
    scene = Scene(
        description="A car's body stands on its suspension, on a wheel, on a road with waves of "
        "amplitude Y and length λ. The road has lifted the wheel by y, and the body is up by x."
    )
    level, along = -DEPTH - 1.4, np.linspace(-6, 12, 120)
    scene.path(along, level + np.cos(np.pi * (along + 1) / 5), color="ink", width=3)
    scene.line((-6, level), (12, level), color="grey", width=1, dashed=True)
    scene.line((-1, level - 1.4), (9, level - 1.4), width=1)
    scene.text((4, level - 1.5), "λ, from crest to crest", side="below")
    scene.arrow((9, level), (0, 1), color="ink", label="Y")
    scene.ball((0, level + 1.5), 0.7, color="grey")
    _draw_named_block(scene, 0.6, support=0.8)
    _mark_height(scene, -DEPTH, 0.8, "y")
    scene.arrow((2, 0.6), (2, 0), color="green", label="V")
    return scene


def absorber_diagram() -> Scene:
    scene = Scene(
        description="The driven block m carries a small block m2 on a spring k2. Their heights "
        "above equilibrium are x and x2."
    )
    _draw_named_block(scene, 0.5)
    draw_absorber(scene, 0.5, 1, 1)
    _mark_height(scene, 3.6, 1, "x₂")
    scene.arrow((1.7, 0.5), (0, 1.2), label="F cos ωt")
    scene.text((0.7, 4.6), "m₂", side="right")
    scene.text((0.4, 3.1), "k₂", side="right")
    return scene


def record() -> Scene:
    """Plot a simulated decay, with the heights of its first and sixth peaks."""
    run = OSCILLATOR.simulate(**RECORD)
    scene = Scene(description="A decaying vibration. The first peak is 4.00 cm, the sixth 1.56 cm.")
    axes = {"x": run.t, "x_label": "t (s)", "x_limits": (-0.2, 4), "limits": (-5, 5)}
    plot = scene.plot("Footbridge", CM * run.x, unit="cm", **axes)
    for peak in (run.peak("x"), run.peak("x", start=3)):
        plot.dot((peak.t, CM * peak.value))
        plot.text((peak.t, CM * peak.value + 0.1), f"{CM * peak.value:.2f} cm", side="above")
    return scene
