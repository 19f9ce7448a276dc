# %%
import numpy as np
import sympy as sp

import pendulum_kit as pk
from pendulum_kit.lessons import jacobian as lesson
from pendulum_kit.lessons.jacobian import practice

sp.init_printing(use_latex="mathjax")
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.diagram())
# %%
theta1, theta2 = sp.symbols("theta1 theta2", real=True)
L1, L2 = sp.symbols("L1 L2", positive=True)

elbow = L1 * sp.Matrix([sp.cos(theta1), sp.sin(theta1)])
tip = elbow + L2 * sp.Matrix([sp.cos(theta1 + theta2), sp.sin(theta1 + theta2)])
tip
# %%
elbow_degrees = ...
practice.bend.check(elbow_degrees)
# %%
opposite_guess = ...
practice.opposite.commit(opposite_guess)
# %%
pk.show(lesson.opposite_turns())
# %%
practice.opposite.reveal(opposite_guess)
# %%
u, v = sp.symbols("u v")
area, perimeter = u * v, 2 * u + 2 * v
sp.Matrix([[area.diff(u), area.diff(v)], [perimeter.diff(u), perimeter.diff(v)]])
# %%
r, phi = sp.symbols("r phi", real=True)
J_telescope = ...
practice.telescope.check(J_telescope)
# %%
x, y = tip  # the column's two entries
dx_dtheta1 = x.diff(theta1)
dx_dtheta1
# %%
dx_dtheta2 = x.diff(theta2)
dx_dtheta2
# %%
dy_dtheta1 = y.diff(theta1)
dy_dtheta1
# %%
dy_dtheta2 = y.diff(theta2)
dy_dtheta2
# %%
J = sp.Matrix([[dx_dtheta1, dx_dtheta2], [dy_dtheta1, dy_dtheta2]])
J
# %%
J - tip.jacobian([theta1, theta2])
# %%
arm = pk.Formulas(elbow=elbow, tip=tip, J=J)
lengths = {"L1": 1, "L2": 0.8}

arm(theta1=0.5, theta2=1.2, **lengths).J
# %%
def tip_at(theta1, theta2):
    return arm(theta1=theta1, theta2=theta2, **lengths).tip


def J_at(theta1, theta2):
    return arm(theta1=theta1, theta2=theta2, **lengths).J
# %%
for nudge in [0.1, 0.01, 0.001]:
    column1 = (tip_at(0.5 + nudge, 1.2) - tip_at(0.5, 1.2)) / nudge
    column2 = (tip_at(0.5, 1.2 + nudge) - tip_at(0.5, 1.2)) / nudge
    error = np.abs(np.column_stack([column1, column2]) - J_at(0.5, 1.2)).max()
    print(f"A nudge of {nudge} rad gives J to within {error:.5f} m")
# %%
omega1, omega2 = sp.symbols("omega1 omega2", real=True)
velocity = J @ sp.Matrix([omega1, omega2])
velocity
# %%
pk.show(lesson.columns(arm(theta1=0.2, theta2=1.4, **lengths)))
# %%
steady_guess = ...
practice.steady.commit(steady_guess)
# %%
times = np.linspace(0, 12, 481)
moving = pk.Formulas(elbow=elbow, tip=tip, J=J, velocity=velocity)


def turn(theta1, theta2, omega1, omega2):
    angles = {"theta1": theta1 + omega1 * times, "theta2": theta2 + omega2 * times}
    run = moving(omega1=omega1, omega2=omega2, **angles, **lengths)
    return lesson.arrows(times, run)


pk.explore(turn, lesson.joint_sliders)
# %%
practice.steady.reveal(steady_guess)
# %%
def belt_velocity(phi1, phi2, rate1, rate2):
    return ...


practice.belt.check(belt_velocity)
# %%
straight_guess = ...
practice.straight.commit(straight_guess)
# %%
J.subs({theta1: 0, theta2: 0})
# %%
practice.straight.reveal(straight_guess)
# %%
determinant = sp.trigsimp(J.det())
determinant
# %%
posed = pk.Formulas(elbow=elbow, tip=tip, J=J, velocity=velocity, determinant=determinant)


def every_direction(**pose):
    phase = 2 * np.pi * times / 6  # once round the circle every 6 s
    return lesson.ellipse(times, posed(omega1=np.cos(phase), omega2=np.sin(phase), **pose))


pk.explore(every_direction, lesson.pose_sliders)
# %%
top_speed = ...
practice.fastest.check(top_speed)
# %%
m1, m2, g = sp.symbols("m1 m2 g", nonnegative=True)
J_elbow = elbow.jacobian([theta1, theta2])
holding = J_elbow.T @ sp.Matrix([0, m1 * g]) + J.T @ sp.Matrix([0, m2 * g])
holding
# %%
loaded = pk.Formulas(
    elbow=elbow, tip=tip, J=J, velocity=velocity, determinant=determinant, holding=holding
)


def carry(theta1, theta2, omega1, omega2, **sizes):
    angles = {"theta1": theta1 + omega1 * times, "theta2": theta2 + omega2 * times}
    run = loaded(omega1=omega1, omega2=omega2, g=9.8, **angles, **sizes)
    return lesson.animation(times, run)


pk.explore(carry, lesson.sliders)
# %%
M = sp.symbols("M", positive=True)
bar_torques = ...
practice.bar.check(bar_torques)
# %%
V = m1 * g * elbow[1] + m2 * g * tip[1]  # Python counts from 0, so [1] is y
sp.expand(holding - sp.Matrix([V.diff(theta1), V.diff(theta2)]))
# %%
values = {"L1": 1, "L2": 0.8, "m1": 2, "m2": 1, "g": 9.8}
ours = loaded(theta1=0.5, theta2=1.2, omega1=0, omega2=0, **values)
other = pk.TwoLinkArm(**values)
print("J agrees:", np.allclose(ours.J, other.jacobian(0.5, 1.2)))
print("The torques agree:", np.allclose(ours.holding, other.holding_torques(0.5, 1.2)))
# %%
L3, theta3 = sp.symbols("L3 theta3", real=True)
J_wrist = ...
practice.wrist.check(J_wrist)
