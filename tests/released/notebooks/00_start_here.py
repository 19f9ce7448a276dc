# %%
import pendulum_kit as pk  # If this fails, close JupyterLab and run: python start.py
from pendulum_kit.lessons import start_here as lesson

pk.explore(lesson.opening, lesson.sliders)
# %%
from pendulum_kit.lessons.start_here import practice
# %%
guess = ...
practice.heavier.commit(guess)
# %%
practice.heavier.reveal(guess)
# %%
pk.show(lesson.diagram())
# %%
import sympy as sp
from sympy.physics.vector import init_vprinting

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot

t = sp.symbols("t")
m, L, g = sp.symbols("m L g", positive=True)
theta = sp.Function("theta")(t)

x, y = L * sp.sin(theta), -L * sp.cos(theta)
sp.Matrix([x, y])
# %%
speed_squared = x.diff(t) ** 2 + y.diff(t) ** 2
speed_squared
# %%
energy = m * sp.trigsimp(speed_squared) / 2 + m * g * (y + L)  # measured from the lowest point
energy, energy.subs({m: 2, L: 1, g: 9.8})
# %%
acceleration = ...
practice.swing.check(acceleration)
# %%
practice.swing.hint()
# %%
import numpy as np


def period(length, gravity):
    return 2 * np.pi * np.sqrt(length / gravity)


print(period(0.5, 9.8), period(2, 9.8))
# %%
def side(angle):
    if angle < 0:
        return "left"
    return "right"


print(side(-0.3), side(0.7))
# %%
def pull(k, stretch):
    return ...


practice.cord.check(pull)
# %%
solutions = sp.solve(sp.Eq(energy.diff(t), 0), theta.diff(t, 2))
equation = sp.Eq(theta.diff(t, 2), solutions[0])
equation
# %%
system = pk.System(
    equations=[equation], coordinates=[theta], parameters=[m, L, g], outputs={"energy": energy}
)
# %%
def swing(**settings):
    motion = system.simulate(g=9.8, duration=10, **settings)
    return lesson.animation(motion, settings)


pk.explore(swing, lesson.sliders)
# %%
one_period = period(1, 9.8)
small = system.simulate(m=1, L=1, g=9.8, theta=0.01, duration=3)
print(f"After {one_period:.3f} s, the angle is {small.at(one_period).theta:.6f} rad")
