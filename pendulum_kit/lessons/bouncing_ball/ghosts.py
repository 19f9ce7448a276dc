"""The pictures of lesson 02's exercises. Each draws one answer."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from pendulum_kit import BouncingBall, ElastoGap, Formulas, Restitution, Scene
from pendulum_kit.lessons.bouncing_ball.scenes import contact_scene, figures

RADIUS, GAP = 0.1, 0.9
_LANDING = {"height": RADIUS + 0.02, "velocity": -4}


def _value(answer: Any, **values: Any) -> Any:
    if not np.isfinite(value := Formulas(value=answer)(m=1, g=9.8, h=GAP, **values).value).any():
        raise ValueError("it has no real value for this ball")
    return value


def _marked(run: Any, line: float, label: str, speed: float, note: str) -> Scene:
    """Show a ball and its height, with a labelled horizontal line, and any floor that it meets."""
    scene = Scene(run, description=f"A ball, and a line that marks the {label}.", speed=speed)
    if hasattr(run, "contacts"):
        scene.floor()
    scene.ball((0, run.height), RADIUS)
    scene.line((-0.25, line), (0.25, line), color="grey", width=1.5, dashed=True)
    scene.text((0.25, line), label, side="right")
    scene.plot("Height y", run.height, unit="m")
    scene.note(note)
    return scene


def catch(force: Any) -> Scene:
    t, acceleration = np.linspace(0, 1 / 3, 80), _value(force, u=3, D=0.5) - 9.8
    run = Formulas()(t=t, height=RADIUS + 0.5 - 3 * t + acceleration * t**2 / 2)
    scene = _marked(run, 0, "place to stop", 0.1, "Here m = 1 kg, u = 3 m/s and D = 0.5 m.")
    scene.plot("Velocity", acceleration * t - 3, unit="m/s", colors=["green"])
    return scene


def deepest(depth: Any) -> Scene:
    run = BouncingBall(floor=ElastoGap(c=200, d=0)).simulate(height=RADIUS + GAP, duration=1.1)
    note = f"Here c = 200 N/m, as soft as a trampoline, m = 1 kg and h = {GAP} m."
    return _marked(run, -_value(depth, c=200), "greatest depth", 0.3, note)


def stored(energy: Any) -> Scene:
    run = BouncingBall(floor=ElastoGap(c=2e4, d=0, n=1.5)).simulate(**_LANDING, duration=0.058)
    spring = np.where(run.penetration > 0, _value(energy, c=2e4, n=1.5, p=run.penetration), 0)
    scene = contact_scene(run, RADIUS, speed=0.015)
    energies = {"spring": spring, "sum": spring + run.kinetic + run.gravitational}
    scene.plot("Energy", energies, unit="J", colors=["red", "ink"])
    scene.note("Here n = 1.5 and d = 0, so the sum of all the energies should stay constant.")
    return scene


def half(damping: Any) -> Scene:
    if not 0 <= _value(damping) <= 1000:
        raise ValueError("it is outside the slider's range, 0 to 1000 N s/m")
    run = BouncingBall(floor=ElastoGap(d=damping)).simulate(height=RADIUS + GAP, duration=1.1)
    note = "After the first bounce, the bottom of the ball should just reach the line."
    return _marked(run, GAP / 2, "half of the gap", 0.5, note)


def stop(formula: Any) -> Scene:
    run = BouncingBall(floor=Restitution(e=0.75)).simulate(height=RADIUS + GAP, duration=4)
    time = float(_value(formula, e=0.75))
    note = f"If e = 0.75 and h = {GAP} m, the bouncing ends at {figures(time)} s."
    scene = _marked(run, GAP, "starting gap", 1, note)
    scene.plots["Height y"].markers(time, RADIUS, size=5, label="end of the bouncing")
    return scene


def rival(law: Any) -> Scene:
    def force(penetration: float, rate: float) -> float:
        return complex(law(penetration, rate, 1e4, 0.5)).real

    ball = BouncingBall(floor=SimpleNamespace(force=force))
    run = ball.simulate(**_LANDING, duration=0.048, work_limit=9999)
    scene = contact_scene(run, RADIUS, speed=0.01)
    scene.plot("Force", run.force, unit="N", colors=["red"])
    # A free bounce never leaves fast enough to be pulled, so the law itself is plotted too.
    rates, depths = np.linspace(-5, 5, 101), {"p = 1 cm": 0.01, "p = −1 cm": -0.01}
    curves = {name: [force(at, rate) for rate in rates.tolist()] for name, at in depths.items()}
    scene.plot("The law", curves, unit="N", x=rates, x_label="rate of penetration (m/s)")
    scene.note("Here c = 10000 N/m and k = 0.5 s/m.")
    return scene
