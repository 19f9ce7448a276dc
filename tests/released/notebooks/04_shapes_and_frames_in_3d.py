# %%
import numpy as np
import sympy as sp
from sympy.physics.vector import init_vprinting
from sympy.simplify.fu import TR8

import pendulum_kit as pk
from pendulum_kit.lessons import shapes_and_frames as lesson
from pendulum_kit.lessons.shapes_and_frames import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
shapes = [
    pk.Shape("box", width=0.5, height=0.7, r=(0, 0.5, -2), label="box"),
    pk.Shape("sphere", length=0.9, r=(2, 0.5, -2), label="sphere"),
    pk.Shape("cylinder", width=0.6, stripe=True, r=(4, 0.5, -2), label="cylinder"),
    pk.Shape("cone", width=0.8, tip_ratio=0.2, r=(6, 0.5, -2), label="cone"),
    pk.Shape("pipe", width=0.7, inner_ratio=0.7, r=(1, 0.5, 1), label="pipe"),
    pk.Shape("beam", length=1.2, width=0.5, height=0.2, r=(3, 0.5, 1), label="beam"),
    pk.Shape("gearwheel", length=0.2, width=1, teeth=12, r=(5.4, 0.5, 1), label="gearwheel"),
    pk.Shape("spring", width=0.6, turns=5, r=(7, 0.5, 1), label="spring"),
]
pk.show(lesson.gallery(shapes))
# %%
def watch(shapes, description, t=None):
    scene = pk.Scene(t=t, description=description)
    scene.add(*shapes)
    pk.show(scene)


balls = [
    pk.Shape("sphere", r=(0, 0.5, -1), color=(200, 40, 40), specular=0, label="specular 0"),
    pk.Shape("sphere", r=(1.5, 0.5, -1), color=(200, 40, 40), specular=1, label="specular 1"),
    pk.Shape("sphere", r=(3, 0.5, -1), color="gold", specular=0.5, label="specular 0.5"),
]
watch(balls, "A matt red ball, a glossy red ball and a gold ball.")
# %%
pk.show(lesson.frames())
# %%
def Rx(a):
    return sp.Matrix([[1, 0, 0], [0, sp.cos(a), -sp.sin(a)], [0, sp.sin(a), sp.cos(a)]])


def Ry(a):
    return sp.Matrix([[sp.cos(a), 0, sp.sin(a)], [0, 1, 0], [-sp.sin(a), 0, sp.cos(a)]])


def Rz(a):
    return sp.Matrix([[sp.cos(a), -sp.sin(a), 0], [sp.sin(a), sp.cos(a), 0], [0, 0, 1]])


theta = sp.symbols("theta")
Rx(theta), Ry(theta), Rz(theta)
# %%
sp.trigsimp(Rz(theta).T @ Rz(theta))
# %%
plank = {"length": 2, "width": 1, "height": 0.3, "width_direction": (0, 0, 1)}
look = {"color": "lightblue", "axes": True}
resting = pk.Shape("box", **plank, **look)
watch([resting], "A flat box at rest.")
# %%
times = np.linspace(0, 4, 121)
moving = pk.Shape("box", **plank, **look, t=times, r=(times, 0, 0))
watch([moving], "The box slides along x at 1 m/s.", times)
# %%
about_x, about_y, about_z = lesson.numerical(Rx), lesson.numerical(Ry), lesson.numerical(Rz)

turning = pk.Shape("box", **plank, **look, t=times, R=about_x(np.pi * times))
watch([turning], "The box turns about x, half a turn each second.", times)
# %%
def place(r_x, r_y, shape_x, shape_y):
    frame = {"t": times, "r": (r_x, r_y, 0), "R": about_z(np.pi / 2 * times)}
    r_shape = (shape_x, shape_y, 0)
    box = pk.Shape("box", length=1, width=0.4, r_shape=r_shape, axes=True, **frame)
    return lesson.placement(box, r_shape, frame)


pk.explore(place, lesson.place_sliders)
# %%
def aim(length_y, width_x, width_y):
    along, across = (1, length_y, 0), (width_x, width_y, 1)
    box = pk.Shape(
        "box", length=2, width=1, height=0.3, length_direction=along, width_direction=across
    )
    return lesson.directions(box, along, across)


pk.explore(aim, lesson.direction_sliders)
# %%
baton_r_shape = ...
practice.baton.check(baton_r_shape)
# %%
corner = ...
practice.corner.check(corner)
# %%
def aeroplane(color, **frame):
    wing = {"length_direction": (0, 0, 1), "width_direction": (1, 0, 0), "color": color}
    fin = {"length_direction": (0, 1, 0), "width_direction": (1, 0, 0), "color": color}
    return [
        pk.Shape("cylinder", length=1.6, r_shape=(-1, 0, 0), color=color, axes=True, **frame),
        pk.Shape("cone", length=0.4, r_shape=(0.6, 0, 0), color="silver", **frame),
        pk.Shape("beam", length=2, width=0.4, height=0.05, r_shape=(0, 0, -1), **wing, **frame),
        pk.Shape("box", length=0.55, width=0.3, height=0.04, r_shape=(-0.85, 0, 0), **fin, **frame),
    ]


heading = np.pi / 2 * times
circuit = (1.5 * np.sin(heading), 1, 1.5 * np.cos(heading))
flying = aeroplane("dodgerblue", t=times, r=circuit, R=about_y(heading))
watch(flying, "An aeroplane of four shapes flies in a circle.", times)
# %%
def in_body(p, r, R):
    return ...


practice.beacon.check(in_body)
# %%
order_guess = ...
practice.order.commit(order_guess)
# %%
first, second = np.interp(times, [0.3, 1.5], [0, 1]), np.interp(times, [1.8, 3], [0, 1])


def both_orders(a, b):
    x_then_y = about_y(b * second) @ about_x(a * first)
    y_then_x = about_x(a * second) @ about_y(b * first)
    blue = aeroplane("dodgerblue", t=times, r=(-1.7, 1.2, 0), R=x_then_y)
    orange = aeroplane("orange", t=times, r=(1.7, 1.2, 0), R=y_then_x)
    return lesson.two_orders(times, blue + orange, x_then_y, y_then_x)


pk.explore(both_orders, lesson.order_sliders)
# %%
practice.order.reveal(order_guess)
# %%
quarter = sp.pi / 2
Ry(quarter) @ Rx(quarter), Rx(quarter) @ Ry(quarter)
# %%
psi, alpha = sp.symbols("psi alpha")
R_climb = ...
practice.climb.check(R_climb)
# %%
path = lesson.bracket_file()
bracket = pk.Shape.from_dxf(path, width_direction=(0, 0, -1), color="seagreen")
watch([bracket], "A bracket: an upright plate with a round hole, on a flat foot.")
# %%
pk.show(lesson.diagram())
# %%
t = sp.symbols("t")
m1, m2, L1, L2, I1, I2, w = sp.symbols("m1 m2 L1 L2 I1 I2 w", positive=True)
g, d = sp.symbols("g d", nonnegative=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)

h1 = Rz(theta1) @ sp.Matrix([L1 / 2, 0, 0])
h2 = Rz(theta1 + theta2) @ sp.Matrix([L2 / 2, 0, 0])
centre1, centre2 = h1, 2 * h1 + h2
centre1, centre2
# %%
pk.show(lesson.free_bodies())
# %%
gravity = sp.Matrix([0, -g, 0])
F2 = m2 * (centre2.diff(t, 2) - gravity)
F1 = m1 * (centre1.diff(t, 2) - gravity) + F2
display(F2, F1 - F2)
# %%
m, L, x, y = sp.symbols("m L x y")
total = sp.integrate(x**2 + y**2, (x, -L / 2, L / 2), (y, -w / 2, w / 2))
inertia = sp.factor(m / (L * w) * total)
inertia
# %%
bar_acceleration = ...
practice.single.check(bar_acceleration)
# %%
spin1, spin2 = theta1.diff(t), (theta1 + theta2).diff(t)
moment1 = (-h1).cross(F1)[2] + h1.cross(-F2)[2] - d * spin1
moment2 = (-h2).cross(F2)[2]
euler = sp.Matrix([I1 * spin1.diff(t) - moment1, I2 * spin2.diff(t) - moment2])
euler = euler.expand().applyfunc(TR8).expand()
# %%
accelerations = sp.Matrix([theta1, theta2]).diff(t, 2)
A = euler.jacobian(accelerations)
A
# %%
rest = (euler - A @ accelerations).expand()
f = sp.Matrix([sp.collect(row, [g, d, sp.sin(theta2)], sp.factor) for row in rest])
f
# %%
release_guess = ...
practice.release.commit(release_guess)
# %%
v1, v2 = centre1.diff(t), centre2.diff(t)
kinetic = (m1 * v1.dot(v1) + I1 * spin1**2 + m2 * v2.dot(v2) + I2 * spin2**2) / 2
potential = m1 * g * centre1[1] + m2 * g * centre2[1]
solid = {I1: inertia.subs({m: m1, L: L1}), I2: inertia.subs({m: m2, L: L2})}
equations = A.subs(solid) @ accelerations + f
# %%
def pendulum(equations, lost_power):
    return pk.System(
        equations=equations,
        coordinates=[theta1, theta2],
        parameters=[m1, m2, L1, L2, w, d, g],
        outputs={"F2y": F2[1], "energy": kinetic.subs(solid) + potential},
        integrals={"lost": lost_power},
    )


system = pendulum(equations, lost_power=d * spin1**2)
values = {"m1": 13.86, "m2": 13.86, "L1": 0.5, "L2": 0.5, "d": 0.1, "g": 9.80665}
motion = system.simulate(duration=3, w=0.06, **values)
print(f"Pin 2's upward force on bar 2 starts at {motion.F2y[0]:.1f} N")
# %%
practice.release.reveal(release_guess)
# %%
def bars(run, L1, L2):
    R1 = about_z(run.theta1)
    R2 = R1 @ about_z(run.theta2)
    pin2 = R1 @ (L1, 0, 0)
    bar = {"width": 0.06, "t": run.t}
    bar1 = pk.Shape("box", length=L1, R=R1, **bar)
    bar2 = pk.Shape("box", length=L2, r=pin2, R=R2, r_shape=(0, 0, 0.06), color="orange", **bar)
    return [bracket, bar1, bar2]


def swing(**settings):
    run = system.simulate(duration=5, w=0.06, g=9.80665, tolerance=1e-8, **settings)
    return lesson.animation(run, bars(run, settings["L1"], settings["L2"]), settings)


pk.explore(swing, lesson.sliders)
# %%
print("t (s)    our θ1  Modelica's     our θ2  Modelica's")
for time, angle1, angle2 in lesson.MODELICA:
    ours = motion.at(time)
    print(f"{time:4.1f} {ours.theta1:10.5f} {angle1:11.5f} {ours.theta2:10.5f} {angle2:11.5f}")

fall = motion.energy[0] - motion.energy[-1]
print(f"The bars' energy fell by {fall:.6f} J, and the damper took {motion.lost[-1]:.6f} J")
# %%
thin = system.simulate(duration=3, w=0.001, **values)
print(f"At 3 s, θ2 is {thin.theta2[-1]:.2f} rad for thin bars, not {motion.theta2[-1]:.2f} rad")
# %%
b = sp.symbols("b", positive=True)
damper_moments = ...
practice.damper.check(damper_moments)
# %%
added = sp.Matrix([0, 0])  # further moments on bar 1 and on bar 2
my_power = d * spin1**2
strength = {b: 0.2}

my_system = pendulum((equations - added).subs(strength), lost_power=my_power.subs(strength))
mine = my_system.simulate(duration=5, w=0.06, **values)
pk.show(lesson.animation(mine, bars(mine, L1=0.5, L2=0.5), values))
