"""The apparatus of problem set 3."""

import sympy as sp

from pendulum_kit import Scene
from pendulum_kit.lessons.common.pendulum_drawing import DOWN, along, draw_rod, mark_angle, towards

from .apparatus import apparatus, circle, coordinate, slider, wheel
from .apparatus import free_body as free_body
from .symbols import L, R, a, alpha, d, t, theta, theta_dot, x, x_dot

_ANGLE = {("Angle", "°"): {"θ": sp.deg(theta)}}
_VELOCITY = {("Velocity", "m/s"): {"dx/dt": x_dot}}


@apparatus(
    description="A bar swings about a pivot O, at a distance d from its centre of mass G.",
    sliders={"d": slider(0.4, 0.02, 0.5, "m"), "theta": slider(30, 0, 170, "°")},
    fixed={"m": 1.2, "I_G": 0.1, "g": 9.8, "duration": 8},
    pose={"d": 0.35, "theta": 0.6},
    plots=_ANGLE,
)
def compound(scene: Scene) -> None:
    centre = d * along(theta)
    scene.box(centre, 0.08, 1, angle=theta, color="blue")
    mark_angle(scene, (0, 0), DOWN, theta, 0.55, label="θ")
    scene.line((0, 0), centre, width=1, label="d")
    scene.dot((0, 0), label="O")
    scene.dot(centre, color="orange", label="G")


@apparatus(
    description="A wheel rolls down a slope without slipping.",
    sliders={"I_G": slider(0.045, 0.005, 0.09, "kg m²"), "alpha": slider(20, 5, 40, "°")},
    fixed={"m": 1, "R": 0.3, "g": 9.8, "duration": 5},
    pose={"x": 1.2, "alpha": 0.35},
    plots=_VELOCITY,
    stops={"the wheel has rolled 3 m": abs(x) > 3},
    speed=0.5,
)
def rolling(scene: Scene) -> None:
    down, out = towards(-alpha), towards(sp.pi / 2 - alpha)
    foot = 3.5 * down
    scene.line((0, 0), foot, (0, foot[1]), color="grey", width=1, fill=True)
    scene.angle(foot, sp.pi - alpha, sp.pi, radius=0.8, label="α")
    wheel(scene, x * down + R * out, R, -x / R)
    coordinate(scene, 2.6 * R * out, x * down, "x")


@apparatus(
    description="A ball slides and spins along a rough floor.",
    sliders={
        "mu": slider(0.2, 0.1, 0.6),
        "x_dot": slider(2, 0, 2, "m/s", "v(0)"),
        "theta_dot": slider(0, -60, 20, "rad/s", "spin(0)"),
    },
    fixed={"m": 7, "R": 0.11, "g": 9.8, "duration": 1.5},
    pose={"x": 0.7, "theta": 0.9},
    plots={("Velocity", "m/s"): {"dx/dt": x_dot, "R dθ/dt": R * theta_dot}},
    speed=0.3,
)
def bowling(scene: Scene) -> None:
    centre = sp.Matrix([x, R])
    scene.floor()
    wheel(scene, centre, R, -theta)
    top = sp.pi / 2
    scene.angle(centre, top - sp.Mod(theta, 2 * sp.pi), top, radius=0.16, label="θ")
    coordinate(scene, (0, -0.25), (x, 0), "x")


@apparatus(
    description="A yo-yo stands on a table. Its string leaves from under the axle.",
    sliders={"alpha": slider(20, 0, 90, "°"), "a": slider(0.025, 0.005, 0.045, "m")},
    fixed={"m": 0.1, "I_G": 1.25e-4, "R": 0.05, "F": 0.03, "duration": 2},
    pose={"x": 0.15, "alpha": 0.5, "a": 0.025},
    plots=_VELOCITY,
)
def yoyo(scene: Scene) -> None:
    centre = sp.Matrix([x, R])
    string = centre + a * along(alpha)
    scene.floor()
    wheel(scene, centre, R, -x / R)
    circle(scene, centre, a, color="orange", fill=True)
    scene.arrow(string, 2.5 * R * towards(alpha), label="F")
    mark_angle(scene, string, 0, alpha, 0.08, label="α")
    coordinate(scene, (0, -0.03), (x, 0), "x")


@apparatus(
    description="A ladder slides with its top on a smooth wall and its foot on a smooth floor.",
    sliders={"theta": slider(10, 1, 60, "°")},
    fixed={"m": 10, "L": 3, "g": 9.8, "duration": 4},
    pose={"theta": 0.5},
    plots=_ANGLE | {("Horizontal velocity of G", "m/s"): {"v": L * sp.cos(theta) * theta_dot / 2}},
    # The wall's push is the only horizontal force, so it is zero when this acceleration is.
    stops={"the ladder leaves the wall": (L * sp.sin(theta)).diff(t, 2) < 0},
    speed=0.5,
)
def ladder(scene: Scene) -> None:
    top, foot = sp.Matrix([0, L * sp.cos(theta)]), sp.Matrix([L * sp.sin(theta), 0])
    scene.floor()
    scene.box((-0.1, 1.6), 0.2, 3.2)
    scene.trail((top + foot) / 2, seconds=None)
    scene.line(top, foot, color="blue", width=5)
    scene.dot((top + foot) / 2, color="orange", label="G")
    scene.angle(top, -sp.pi / 2, theta - sp.pi / 2, radius=0.8, label="θ")


@apparatus(
    description="A solid cylinder rolls inside a fixed pipe.",
    sliders={"a": slider(0.1, 0.03, 0.3, "m"), "theta": slider(30, 0, 60, "°")},
    fixed={"m": 2, "R": 0.5, "g": 9.8, "duration": 8},
    pose={"a": 0.1, "theta": 0.6},
    plots=_ANGLE,
)
def pipe(scene: Scene) -> None:
    scene.angle((0, 0), sp.pi, 2 * sp.pi, radius=0.5, color="grey")
    scene.line((0, 0), R * along(-1), color="grey", width=1, label="R")
    centre = draw_rod(scene, (0, 0), R - a, theta, ("", "θ"), width=1, radius=0.15)
    wheel(scene, sp.Matrix(centre), a, -(R - a) * theta / a)
