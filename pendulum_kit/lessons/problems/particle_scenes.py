"""The apparatus of problem set 1."""

import sympy as sp

from pendulum_kit import Scene
from pendulum_kit.lessons.common.pendulum_drawing import along, draw_rod, mark_angle, towards

from .apparatus import apparatus, circle, coordinate, slider
from .apparatus import free_body as free_body
from .symbols import R, alpha, r, theta, theta_dot, x, x_dot, y, y_dot

_TRAVEL = {("Distance", "m"): {"x": x}, ("Velocity", "m/s"): {"dx/dt": x_dot}}
_END_OF_STRING = {"a block has moved 1 m, and the run ends": abs(x) > 1}


@apparatus(
    description="Two blocks hang from the ends of a string that passes over a pulley.",
    sliders={"m1": slider(3, 0.5, 5, "kg"), "m2": slider(2, 0.5, 5, "kg")},
    fixed={"g": 9.8, "duration": 4},
    pose={"x": 0.5},
    plots=_TRAVEL,
    stops=_END_OF_STRING,
    speed=0.5,
)
def atwood(scene: Scene) -> None:
    circle(scene, (0, 0), 0.3, fill=True)
    scene.dot((0, 0))
    for side, height, color, name in ((-1, -1.6 - x, "blue", "m₁"), (1, -1.6 + x, "orange", "m₂")):
        scene.line((0.3 * side, 0), (0.3 * side, height + 0.15), color="grey", width=2)
        scene.box((0.3 * side, height), 0.3, 0.3, color=color)
        scene.text((0.3 * side, height), name)
    coordinate(scene, (-0.7, -1.6), (0, -x), "x")


@apparatus(
    description="A string runs from a block on a rough slope, over a pulley, to a hanging block.",
    sliders={
        "m2": slider(2.5, 0.1, 5, "kg"),
        "alpha": slider(30, 10, 60, "°"),
        "mu": slider(0.2, 0.05, 1),
    },
    fixed={"m1": 3, "g": 9.8, "duration": 4},
    pose={"x": 0.4, "alpha": 0.52},
    plots=_TRAVEL,
    stops=_END_OF_STRING,
    speed=0.5,
)
def slope(scene: Scene) -> None:
    up, out, top = towards(alpha), towards(alpha + sp.pi / 2), sp.Matrix([0, 0])
    foot, block, pulley = -3 * up, (x - 1.5) * up + 0.15 * out, 0.15 * up
    rim, weight = pulley + sp.Matrix([0.15, 0]), pulley + sp.Matrix([0.15, -1.4 - x])
    scene.line(foot, top, (0, foot[1]), color="grey", width=1, fill=True)
    scene.angle(foot, 0, alpha, radius=0.5, label="α")
    circle(scene, pulley, 0.15, fill=True)
    scene.line(block + 0.2 * up, pulley + 0.15 * out, color="grey", width=2)
    scene.line(rim, weight + sp.Matrix([0, 0.14]), color="grey", width=2)
    scene.box(block, 0.4, 0.3, angle=alpha, color="blue")
    scene.box(weight, 0.28, 0.28, color="orange")
    scene.text(block, "m₁")
    scene.text(weight, "m₂")
    coordinate(scene, -1.5 * up + 0.5 * out, x * up, "x")


@apparatus(
    description="A ball flies through the air above level ground.",
    sliders={
        "x_dot": slider(15, 0, 30, "m/s", "vx(0)"),
        "y_dot": slider(15, 1, 30, "m/s", "vy(0)"),
        "c": slider(0.002, 0.0005, 0.02, "kg/m"),
    },
    fixed={"m": 0.06, "g": 9.8, "y": 1, "duration": 8},
    pose={"x": 5, "y": 3, "x_dot": 12, "y_dot": 6},
    plots={("Velocity", "m/s"): {"vx": x_dot, "vy": y_dot}},
    stops={"the ball lands": y < 0},
)
def drag(scene: Scene) -> None:
    scene.floor()
    coordinate(scene, (0, 0), (3, 0), "x")
    coordinate(scene, (0, 0), (0, 3), "y")
    scene.trail((x, y), seconds=None)
    scene.dot((x, y), color="blue", size=6)
    scene.text((x, y), "m", side="above", color="blue")
    scene.arrow((x, y), (x_dot, y_dot), scale=0.15, color="green", label="v")


@apparatus(
    description="A string runs from a puck on a table, through a hole, to a hanging weight.",
    sliders={"m2": slider(0.5, 0.2, 2, "kg"), "theta_dot": slider(1.5, 0.5, 4, "rad/s", "θ rate")},
    fixed={"m1": 1, "g": 9.8, "r": 0.8, "duration": 8},
    pose={"theta": 0.8},
    plots={("Radius", "m"): {"r": r}, ("Angular velocity", "rad/s"): {"dθ/dt": theta_dot}},
    stops={"the puck or the weight comes close to the hole": (r < 0.02) | (r > 1.8)},
)
def hole(scene: Scene) -> None:
    puck, weight = r * towards(theta), (1.7, r - 1)
    scene.text((0, 1.1), "from above", side="above", color="grey")
    mark_angle(scene, (0, 0), 0, sp.Mod(theta, 2 * sp.pi), 0.2, label="θ")
    scene.trail(puck, seconds=None, color="blue")
    scene.line((0, 0), puck, color="grey", width=2, label="r")
    scene.dot((0, 0))
    scene.ball(puck, 0.06, label="m₁")
    scene.text((1.7, 1.1), "under the table", side="above", color="grey")
    scene.line((1.35, 1), (2.05, 1), color="grey", width=5)
    scene.line((1.7, 1), weight, color="grey", width=2)
    scene.ball(weight, 0.08, color="orange", label="m₂")


@apparatus(
    description="A bead on a hoop, seen from a frame that rotates with the hoop.",
    sliders={"Omega": slider(6, 0.5, 10, "rad/s"), "theta": slider(10, -170, 170, "°")},
    fixed={"m": 0.01, "R": 0.5, "g": 9.8, "duration": 8},
    pose={"theta": 0.8},
    plots={("Angle", "°"): {"θ": sp.deg(theta)}},
)
def hoop(scene: Scene) -> None:
    circle(scene, (0, 0), R)
    scene.line((0, -1.2 * R), (0, R), color="grey", width=1, dashed=True)
    scene.arrow((0, R), (0, 0.3 * R), color="green", label="Ω")
    bead = draw_rod(scene, (0, 0), R, theta, ("R", "θ"), width=1, radius=0.18)
    scene.ball(bead, 0.04, label="m")


@apparatus(
    description="A string passes over two pegs. One of its two weights swings.",
    sliders={"m1": slider(1, 0.8, 3, "kg"), "theta": slider(20, 0, 90, "°")},
    fixed={"m2": 1, "g": 9.8, "r": 1, "duration": 10},
    pose={"theta": 0.7},
    plots={("Length", "m"): {"r": r}, ("Angle", "°"): {"θ": sp.deg(theta)}},
    stops={"a weight comes close to its peg, and the run ends": (r < 0.1) | (r > 2.3)},
)
def swinging(scene: Scene) -> None:
    bob, weight = r * along(theta), (-1.5, r - 2.5)
    scene.trail(bob, seconds=None)
    scene.line(weight, (-1.5, 0), (0, 0), color="grey", width=2)
    draw_rod(scene, (0, 0), r, theta, ("r", "θ"), width=2, radius=0.4)
    scene.dot((-1.5, 0))
    scene.dot((0, 0))
    scene.ball(weight, 0.1, label="m₁")
    scene.ball(bob, 0.08, color="orange", label="m₂")
