"""The apparatus of problem set 2."""

import sympy as sp

from pendulum_kit import Scene
from pendulum_kit.lessons.common.pendulum_drawing import mark_angle, towards

from .apparatus import apparatus, circle, coordinate, slider
from .apparatus import free_body as free_body
from .symbols import M, alpha, d, m, m1, m2, q, r, s, t, theta, theta_dot, x, x1, x2, x_dot, y

_v1, _v2, _block_velocity = (each.diff(t) for each in (x1, x2, x + s * sp.cos(alpha)))


@apparatus(
    description="A trolley with a spring on its front runs into a second trolley.",
    sliders={"m2": slider(3, 0.5, 10, "kg"), "k": slider(50, 30, 1000, "N/m")},
    fixed={"m1": 2, "d": 0.6, "x1": 1, "x2": 2.5, "x1_dot": 2, "duration": 1.6},
    plots={
        ("Velocity", "m/s"): {"v₁": _v1, "v₂": _v2},
        ("Total momentum", "kg m/s"): {"p": m1 * _v1 + m2 * _v2},
    },
    speed=0.5,
)
def buffer(scene: Scene) -> None:
    scene.floor()
    scene.spring((x1, 0.25), (sp.Min(x1 + d, x2), 0.25), width=0.2)
    for centre, color, name in ((x1 - 0.4, "blue", "m₁"), (x2 + 0.4, "orange", "m₂")):
        scene.box((centre, 0.25), 0.8, 0.5, color=color)
        scene.text((centre, 0.25), name)
    coordinate(scene, (0, 0.7), (x1, 0), "x₁")
    coordinate(scene, (0, 1), (x2, 0), "x₂")


@apparatus(
    description="Sand falls vertically into an open wagon, which a force pulls along.",
    sliders={"F": slider(50, 1, 500, "N"), "q": slider(100, 10, 150, "kg/s")},
    fixed={"M": 500, "x_dot": 2, "duration": 10},
    pose={"x": 5, "t": 4, "q": 100},
    plots={
        ("Velocity", "m/s"): {"v": x_dot},
        ("Momentum", "kg m/s"): {"p": (M + q * t) * x_dot},
    },
)
def sand(scene: Scene) -> None:
    scene.floor()
    scene.box((x, 0.75), 6, 1.5, color="blue")
    scene.box((x, q * t / 2000), 6, q * t / 1000, color="orange")
    scene.text((x, 1.1), "M + q t")
    scene.arrow((x, 3.5), (0, -1.8), color="orange")
    scene.text((x, 3.5), "sand", side="above", color="orange")
    scene.arrow((x + 3, 0.75), (2, 0), label="F")
    coordinate(scene, (0, -0.8), (x, 0), "x")


@apparatus(
    description="A block slides down a wedge that is free to slide on the floor.",
    sliders={"M": slider(3, 0.2, 10, "kg"), "alpha": slider(30, 15, 60, "°")},
    fixed={"m": 1, "g": 9.8, "duration": 2},
    pose={"x": 0.6, "s": 0.7, "alpha": 0.52},
    plots={
        ("Horizontal momentum", "kg m/s"): {"wedge": M * x_dot, "block": m * _block_velocity},
    },
    stops={"the block has slid 1.8 m, and the run ends": abs(s) > 1.8},
    speed=0.3,
)
def wedge(scene: Scene) -> None:
    down, out = towards(-alpha), towards(sp.pi / 2 - alpha)
    top = sp.Matrix([x, 2 * sp.sin(alpha)])
    block = top + s * down + 0.12 * out
    scene.floor()
    scene.line((x, 0), top, top + 2 * down, color="blue", width=2, fill=True)
    scene.text((x + 0.3, 0.2), "M")
    scene.angle(top + 2 * down, sp.pi - alpha, sp.pi, radius=0.45, label="α")
    scene.box(block, 0.3, 0.24, angle=-alpha, color="orange")
    scene.text(block, "m")
    coordinate(scene, top + 0.4 * out, s * down, "s")
    coordinate(scene, (0, -0.2), (x, 0), "x")


@apparatus(
    description="A rocket rises vertically, and its exhaust leaves downwards.",
    sliders={"q": slider(6, 4, 9, "kg/s"), "u": slider(500, 300, 800, "m/s")},
    fixed={"M": 100, "g": 9.8, "duration": 10},
    pose={"y": 300},
    plots={("Velocity", "m/s"): {"v": y.diff(t)}, ("Acceleration", "m/s²"): {"a": y.diff(t, 2)}},
)
def rocket(scene: Scene) -> None:
    scene.floor()
    body = [(-40, 0), (-25, 40), (-25, 160), (0, 220), (25, 160), (25, 40), (40, 0)]
    scene.line(*((across, y + up) for across, up in body), color="blue", width=2, fill=True)
    scene.text((45, y + 120), "M − q t", side="right")
    scene.arrow((0, y), (0, -150), color="orange", label="u")
    coordinate(scene, (-150, 0), (0, y), "y")


@apparatus(
    description="A chain runs from a loose heap on a table, down through a hole.",
    sliders={"x": slider(0.1, 0.02, 1, "m", "x(0)")},
    fixed={"q": 0.5, "g": 9.8, "duration": 2},
    pose={"x": 0.8},
    plots={("Acceleration", "m/s²"): {"chain": x.diff(t, 2), "g": 9.8, "g/3": 9.8 / 3}},
    stops={"all 2 m of the chain have left the table": x > 2},
    speed=0.3,
)
def chain(scene: Scene) -> None:
    scene.line((-1, 0), (-0.05, 0), color="grey", width=5)
    scene.line((0.05, 0), (1, 0), color="grey", width=5)
    heap = sp.sqrt(2.1 - sp.Min(x, 2)) / 5
    scene.line((-heap, 0.03), (0, heap), (heap, 0.03), color="blue", width=2, fill=True)
    scene.line((0, 0), (0, -x), color="blue", width=4, dashed=True)
    coordinate(scene, (0.3, 0), (0, -x), "x")


@apparatus(
    description="A satellite leaves a low orbit of the Earth, towards a high circular one.",
    sliders={"theta_dot": slider(1.3e-3, 1.08e-3, 1.45e-3, "rad/s", "θ rate")},
    fixed={"GM": 3.986e14, "m": 1000, "r": 7e6, "duration": 40_000},
    pose={"r": 3e7, "theta": 0.9},
    plots={("Radius", "km"): {"r": r / 1000}, ("r dθ/dt", "km/s"): {"v": r * theta_dot / 1000}},
    stops={"the satellite hits the Earth": r < 6.371e6},
    speed=4000,
)
def orbit(scene: Scene) -> None:
    satellite = r * towards(theta)
    circle(scene, (0, 0), 6.371e6, color="blue", fill=True)
    circle(scene, (0, 0), 4.2e7, dashed=True)
    mark_angle(scene, (0, 0), 0, sp.Mod(theta, 2 * sp.pi), 1.2e7, label="θ")
    scene.line((0, 0), satellite, color="grey", width=1, label="r")
    scene.trail(satellite, seconds=None)
    scene.dot(satellite, color="orange", size=5, label="m")
