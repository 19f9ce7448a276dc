"""What lesson 08's answers look like in motion, each beside the right one."""

from collections.abc import Mapping

import numpy as np
import sympy as sp

from pendulum_kit import Motion, Scene
from pendulum_kit.lessons.common.trial import add_trial
from pendulum_kit.lessons.vibration.diagrams import BLOCK, RECORD, oscillator
from pendulum_kit.lessons.vibration.drawing import CM, draw_absorber, draw_block, draw_force, travel
from pendulum_kit.lessons.vibration.scenes import evaluate


def _compare(note: str, right: Mapping[str, float], speed: float = 0.5, **yours: float) -> Scene:
    """Show the block with the `right` values, and a ghost for which some of them are `yours`."""
    values = {**BLOCK, **right}
    run = oscillator().simulate(**values)
    size = travel(run.x, run.x - run.y)

    def draw(motion: Motion) -> Scene:
        scene = Scene(t=motion.t, speed=speed, description="The right motion, and yours.")
        draw_block(scene, motion.x, size, support=motion.y)
        scene.plot("Displacement", CM * motion.x, unit="cm")
        return scene

    scene = draw(run)
    scene.note(note)
    return add_trial(scene, oscillator(), draw, **values | yours)


def critical(answer: sp.Expr) -> Scene:
    right = {"k": 400, "c": 2 * np.sqrt(800), "x": 0.1, "duration": 1}
    note = "A 2 kg block is let go on two springs of 200 N/m, which are drawn as one."
    return _compare(note, right, 0.25, c=evaluate(answer, BLOCK))


def decrement(answer: sp.Expr) -> Scene:
    note = "The record, and a decay with your damping ratio."
    return _compare(note, RECORD, c=40 * float(answer))


def summit(answer: sp.Expr) -> Scene:
    right = {"c": 16, "F": 12, "omega": 10 * np.sqrt(1 - 2 * 0.4**2), "duration": 4}
    r = evaluate(answer, {"zeta": 0.4})
    scene = _compare("With ζ = 0.4, driven at the summit and at your r.", right, omega=10 * r)
    ratios = np.append(np.linspace(0, 1.5, 151), r)
    heights = 6 / np.hypot(1 - ratios**2, 0.8 * ratios)
    plot = scene.plot("Amplitude", heights[:-1], unit="cm", x=ratios[:-1], x_label="r")
    plot.markers(r, heights[-1], color="orange", size=4, label="yours")
    return scene


def smooth(answer: sp.Expr) -> Scene:
    right = {"m": 300, "k": 19_200, "c": 1200, "Y": 0.05, "omega": 8 * np.sqrt(2), "duration": 5}
    speed = evaluate(answer, right, wavelength=6)
    note = "At the right speed, the body settles to the road's own 5 cm."
    return _compare(note, right, omega=2 * np.pi * speed / 6)


def blow(answer: sp.Expr) -> Scene:
    note = "A blow of 2 N s on our block, undamped, and a vibration with your amplitude."
    return _compare(note, {"c": 0, "v": -1, "duration": 2}, v=-10 * evaluate(answer, BLOCK, J=2))


def stroke(answer: sp.Expr) -> Scene:
    t = np.linspace(0, 2, 241)
    wave = np.cos(10 * t)

    def draw(amplitude: float) -> Scene:
        scene = Scene(t=t, speed=0.3, description="The absorber moves, and the block is still.")
        draw_block(scene, 0, 0.05)
        draw_absorber(scene, 0, -amplitude * wave, 0.05)
        draw_force(scene, 0, wave, 0.05)
        scene.plot("Total force on the block", (2 - 40 * amplitude) * wave, unit="N")
        return scene

    scene = draw(0.05)
    scene.ghost(draw(evaluate(answer, BLOCK, m2=0.4, F=2, omega=10)), label="yours")
    scene.note("The block can stay still only if the total force on it is zero.")
    return scene
