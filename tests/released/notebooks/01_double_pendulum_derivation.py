# %%
import numpy as np
import sympy as sp
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import double_pendulum as lesson
from pendulum_kit.lessons.double_pendulum import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.diagram())
# %%
t = sp.symbols("t")
m1, m2, L1, L2 = sp.symbols("m1 m2 L1 L2", positive=True)
g = sp.symbols("g", nonnegative=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
# %%
x1, y1 = L1 * sp.sin(theta1), -L1 * sp.cos(theta1)
x2, y2 = x1 + L2 * sp.sin(theta2), y1 - L2 * sp.cos(theta2)
sp.Matrix([x1, y1]), sp.Matrix([x2, y2])
# %%
vx1, vy1 = x1.diff(t), y1.diff(t)
vx2, vy2 = x2.diff(t), y2.diff(t)
sp.Matrix([vx1, vy1]), sp.Matrix([vx2, vy2])
# %%
ax1, ay1 = vx1.diff(t), vy1.diff(t)
ax2, ay2 = vx2.diff(t), vy2.diff(t)
display(sp.Matrix([ax1, ay1]), sp.Matrix([ax2, ay2]))
# %%
vx_fly = ...
practice.fly.check(vx_fly)
# %%
pk.show(lesson.free_bodies())
# %%
T1, T2 = sp.symbols("T1 T2")
bob1_x = sp.Eq(m1 * ax1, -T1 * sp.sin(theta1) + T2 * sp.sin(theta2))
bob1_y = sp.Eq(m1 * ay1, T1 * sp.cos(theta1) - T2 * sp.cos(theta2) - m1 * g)
display(bob1_x, bob1_y)
# %%
bob2_x = sp.Eq(m2 * ax2, -T2 * sp.sin(theta2))
bob2_y = sp.Eq(m2 * ay2, T2 * sp.cos(theta2) - m2 * g)
display(bob2_x, bob2_y)
# %%
bottom_guess = ...
practice.bottom.commit(bottom_guess)
# %%
force_across = ...
practice.across.check(force_across)
# %%
def tidy(formula):
    return sp.trigsimp(sp.expand(formula))


solved = sp.solve([bob1_x, bob1_y], [T1, T2], simplify=False)
tensions = {T1: tidy(solved[T1]), T2: tidy(solved[T2])}
display(sp.Eq(T1, tensions[T1]), sp.Eq(T2, tensions[T2]))
# %%
bob2 = sp.Matrix([bob2_x.lhs - bob2_x.rhs, bob2_y.lhs - bob2_y.rhs])
remaining = bob2.subs(tensions)
remaining
# %%
pk.show(lesson.directions())
# %%
multiplied = sp.expand(remaining * sp.sin(theta1 - theta2))
multiplied.subs(theta2, theta1).applyfunc(sp.factor)  # factorise each row
# %%
across2 = sp.Matrix([sp.cos(theta2), sp.sin(theta2)])
equation_across = sp.Eq(tidy(bob2.dot(across2)), 0)
equation_across
# %%
along2 = sp.Matrix([sp.sin(theta2), -sp.cos(theta2)])
bob2_along = tidy(bob2.dot(along2))
bob2_along
# %%
cleared = sp.expand(bob2_along.subs(tensions) * sp.sin(theta1 - theta2))
equation_along = sp.Eq(sp.collect(cleared, [m1, m2 * sp.sin(theta1 - theta2)]), 0)
equation_along
# %%
bob1 = sp.Matrix([bob1_x.lhs - bob1_x.rhs, bob1_y.lhs - bob1_y.rhs])
along1 = sp.Matrix([sp.sin(theta1), -sp.cos(theta1)])
pull2 = sp.solve(bob2_along, T2, simplify=False)[0]
pull1 = sp.solve(tidy(bob1.dot(along1)), T1, simplify=False)[0]
display(sp.Eq(T2, pull2), sp.Eq(T1, pull1))
# %%
kinetic = m1 * (vx1**2 + vy1**2) / 2 + m2 * (vx2**2 + vy2**2) / 2
potential = m1 * g * y1 + m2 * g * y2

system = pk.System(
    equations=[equation_across, equation_along],
    coordinates=[theta1, theta2],
    rates=["omega1", "omega2"],
    parameters=[m1, m2, L1, L2, g],
    outputs={"T1": pull1.subs(T2, pull2), "T2": pull2, "energy": kinetic + potential},
)
system.state
# %%
values = {"m1": 2, "m2": 1, "L1": 1, "L2": 1.5, "g": 9.8}  # kg, m and m/s²
system.derivative([np.pi / 6, 0, np.pi / 4, 0], **values)
# %%
motion = system.simulate(theta1=np.pi / 6, theta2=np.pi / 4, duration=10, **values)
pk.show(lesson.state_plot(motion))
# %%
start_vector = ...
practice.start.check(start_vector)
# %%
later = motion.at(2.5)
print(f"At 2.5 s: θ1 = {np.degrees(later.theta1):.1f}°, θ2 = {np.degrees(later.theta2):.1f}°")
print(f"The rods pull with {later.T1:.1f} N and {later.T2:.1f} N")
# %%
def swing(**settings):
    run = system.simulate(duration=10, **settings)
    return lesson.animation(run, settings)


pk.explore(swing, lesson.sliders)
# %%
practice.bottom.reveal(bottom_guess)
# %%
greatest_tension = ...
practice.greatest.check(greatest_tension)
# %%
w1, w2 = sp.symbols("w1 w2")
T1_at_bottom = ...
practice.vertical.check(T1_at_bottom)
# %%
high_guess = ...
practice.high.commit(high_guess)
# %%
high = system.simulate(theta1=np.radians(150), theta2=np.radians(150), duration=1, **values)
print(f"T2 starts at {high.T2[0]:.2f} N")
# %%
practice.high.reveal(high_guess)
# %%
def energy_error(run):
    return abs(run.energy - motion.energy[0])


drift = motion.peak(energy_error).value
print(f"The energy drifts by at most {drift:.0e} J")
# %%
other = pk.DoublePendulum(**values).simulate(theta1=np.pi / 6, theta2=np.pi / 4, duration=10)
difference = abs(other.at(10).theta2 - motion.at(10).theta2)
print(f"After 10 s, θ2 differs from the kit's by {difference:.0e} rad")
# %%
b = sp.symbols("b", positive=True)
energy_rate = ...
practice.drag.check(energy_rate)
# %%
b = sp.symbols("b", positive=True)
extra_x, extra_y = -b * vx2, -b * vy2  # the extra force on bob 2: yours to change

my_bob2_x = sp.Eq(bob2_x.lhs, bob2_x.rhs + extra_x)
my_bob2_y = sp.Eq(bob2_y.lhs, bob2_y.rhs + extra_y)
my_system = pk.System(
    equations=[bob1_x, bob1_y, my_bob2_x, my_bob2_y],
    coordinates=[theta1, theta2],
    unknowns=[T1, T2],
    parameters=[m1, m2, L1, L2, g, b],
    outputs={"energy": kinetic + potential},
)
# %%
def my_swing(**settings):
    run = my_system.simulate(duration=10, **values, **settings)
    return lesson.animation(run, values)


pk.explore(my_swing, lesson.drag_sliders)
