"""The picture of one answer to each of lesson 08's exercises."""

import numpy as np
import sympy as sp

from pendulum_kit import Scene

from .diagrams import BLOCK, OSCILLATOR, RECORD
from .drawing import CM, block_scene, draw_absorber, draw_block, draw_force
from .scenes import decay, evaluate


def _block(note: str, size: float, **values: float) -> Scene:
    run = OSCILLATOR.simulate(**BLOCK | values)
    scene = block_scene(run, "A block moves on a spring and a damper.", size, 0.5, run.y)
    scene.plot("Displacement", CM * run.x, unit="cm")
    scene.note(note)
    return scene


def critical(c: sp.Expr, **values: float) -> Scene:
    values |= {"c": evaluate(c, values), "k": 2 * values["k"]}
    scene = decay(OSCILLATOR.simulate(duration=2, **BLOCK | values))
    scene.note("The two springs are drawn as one.")
    return scene


def decrement(zeta: sp.Expr) -> Scene:
    note = "The record, and a decay with your damping ratio."
    return _block(note, 0.08, **RECORD | {"c": 40 * float(zeta)})


def peak(r: sp.Expr) -> Scene:
    ratio = evaluate(r, {"zeta": 0.4})
    note = "With ζ = 0.4, the block is driven at the peak and at your r."
    scene = _block(note, 0.085, c=16, F=12, omega=10 * ratio, duration=4)
    ratios = np.append(np.linspace(0, 1.5, 151), ratio)
    heights = 6 / np.hypot(1 - ratios**2, 0.8 * ratios)
    plot = scene.plot("Amplitude", heights[:-1], unit="cm", x=ratios[:-1], x_label="r")
    plot.markers([ratio], heights[-1:], color="orange")
    return scene


def smooth(speed: sp.Expr) -> Scene:
    car = {"m": 300, "k": 19_200, "c": 1200, "Y": 0.05, "duration": 5}
    note = "At the right speed, the body's steady amplitude equals the road's, 5 cm."
    return _block(note, 0.1, omega=2 * np.pi * evaluate(speed, car, wavelength=6) / 6, **car)


def impulse(amplitude: sp.Expr) -> Scene:
    note = "An impulse of 2 N s on our block, undamped, and a vibration with your amplitude."
    return _block(note, 0.1, c=0, v=-10 * evaluate(amplitude, BLOCK, J=2), duration=2)


def absorber(amplitude: sp.Expr) -> Scene:
    t = np.linspace(0, 2, 241)
    x2 = -evaluate(amplitude, BLOCK, m2=0.4, F=2, omega=10) * np.cos(10 * t)
    scene = Scene(t=t, speed=0.3, description="The absorber moves, and the block is still.")
    draw_block(scene, 0, 0.05)
    draw_absorber(scene, 0, x2, 0.05)
    draw_force(scene, 0, np.cos(10 * t), 0.05)
    scene.plot("Total force on the block", 2 * np.cos(10 * t) + 40 * x2, unit="N", limits=(-4, 4))
    scene.note("The block can stay still only if the total force on it is zero.")
    return scene
