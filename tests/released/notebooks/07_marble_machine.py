# %%
import numpy as np
import sympy as sp
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import marble_machine as lesson
from pendulum_kit.lessons.marble_machine import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.diagram())
# %%
pk.show(lesson.free_body())
# %%
t, kappa, N, f = sp.symbols("t kappa N f")
m, g, r, k = sp.symbols("m g r k", positive=True)
v, phi = sp.Function("v")(t), sp.Function("phi")(t)

tangent = sp.Matrix([sp.cos(phi), sp.sin(phi)])
normal = sp.Matrix([-sp.sin(phi), sp.cos(phi)])
acceleration = (v * tangent).diff(t).subs(phi.diff(t), kappa * v)
acceleration
# %%
force = sp.Matrix([0, -m * g]) + N * normal - f * tangent
along = sp.Eq(sp.trigsimp(m * acceleration.dot(tangent)), sp.trigsimp(force.dot(tangent)))
across = sp.Eq(sp.trigsimp(m * acceleration.dot(normal)), sp.trigsimp(force.dot(normal)))
display(along, across)
# %%
sliding = sp.solve(along.subs(f, 0), v.diff(t))[0]
sp.Eq(v.diff(t), sliding)
# %%
spin = sp.Eq(k * m * r**2 * (v / r).diff(t), f * r)
solved = sp.solve([along, spin], [v.diff(t), f])
rolling = solved[v.diff(t)]
display(spin, sp.Eq(v.diff(t), rolling), sp.Eq(f, solved[f]))
# %%
D, alpha = sp.symbols("D alpha", positive=True)
race_time = ...
practice.race.check(race_time)
# %%
top_guess = ...
practice.top.commit(top_guess)
# %%
normal_force = sp.solve(across, N)[0]
sp.Eq(N, normal_force)
# %%
leaves = N < 0
leaves
# %%
h, R, y = sp.symbols("h R y", positive=True)
speed_squared = 2 * g * (h - y) / (1 + k)
at_top = normal_force.subs({v**2: speed_squared.subs(y, 2 * R), phi: sp.pi, kappa: 1 / R})
least_height = sp.solve(at_top, h)[0]
sp.Eq(h, least_height)
# %%
falls = pk.Event(when=leaves.subs(N, normal_force).subs(kappa, 1 / R), stop=True)
equations = [sp.Eq(v.diff(t), rolling), sp.Eq(phi.diff(t), v / R)]
in_loop = pk.System(equations=equations, states=[v, phi], parameters=[m, g, k, R], events=[falls])
lap = in_loop.simulate(m=0.1, g=9.8, k=0.4, R=0.15, v=np.sqrt(2 * 9.8 * 0.35 / 1.4))
print(f"The last angle on the rail is {np.degrees(lap.phi[-1]):.0f}°.")
# %%
rail_laws = lesson.Laws(rolling=rolling, normal=normal_force, leaves=leaves)


def loop(R):
    return [lesson.straight(0.2), lesson.arc(R, 2 * np.pi), lesson.straight(0.2)]


def loop_the_loop(h, alpha, R, m1, k):
    rail = lesson.Rail(h=h, alpha=alpha, pieces=loop(R))
    return lesson.loop_animation(lesson.Run(rail_laws, rail, m=m1, k=k))


pk.explore(loop_the_loop, lesson.loop_sliders)
# %%
practice.top.reveal(top_guess)
# %%
N_around = ...
practice.around.check(N_around)
# %%
weight = sp.Matrix([0, -m * g])
flight = weight / m
flight
# %%
def reach(v, beta, drop, g):
    return ...


practice.flight.check(reach)
# %%
p, pdot = sp.symbols("p pdot", real=True)
c, d, n = sp.symbols("c d n", positive=True)
S = c * p**n
push = S + sp.Min(sp.Max(d * pdot, -S), S)
stored = sp.integrate(S, p)
display(sp.Eq(sp.Symbol("F"), push), sp.Eq(sp.Symbol("U"), stored))
# %%
kick_guess = ...
practice.kick.commit(kick_guess)
# %%
u1, u2, J = sp.symbols("u1 u2 J")
m1, m2, e = sp.symbols("m1 m2 e", positive=True)
v1, v2 = u1 - J / m1, u2 + J / m2
parting = sp.Eq(v2 - v1, e * (u1 - u2))
impulse = sp.factor(sp.solve(parting, J)[0])
display(parting, sp.Eq(J, impulse))
# %%
head_on = {m1: 0.1, m2: 0.05, u1: 1, u2: 0, e: 0.9}
sp.Matrix([v1, v2]).subs(J, impulse).subs(head_on).evalf(3)
# %%
practice.kick.reveal(kick_guess)
# %%
before, after = m1 * u1**2 / 2 + m2 * u2**2 / 2, m1 * v1**2 / 2 + m2 * v2**2 / 2
loss = sp.factor((before - after).subs(J, impulse))
sp.Eq(sp.Symbol("E_lost"), loss)
# %%
pk.show(lesson.oblique_blow())
# %%
bob_rise = ...
practice.swing.check(bob_rise)
# %%
laws = lesson.Laws(
    rolling=rolling,
    sliding=sliding,
    normal=normal_force,
    leaves=leaves,
    flight=flight,
    push=push,
    stored=stored,
    impulse=impulse,
    loss=loss,
)
# %%
def machine(h, alpha, R, m1, k, beta, m2, L, x_plate, extra=(), laws=laws):
    jump = [lesson.arc(0.15, beta), lesson.straight(0.04)]
    rail = lesson.Rail(h=h, alpha=alpha, pieces=loop(R) + jump)
    plate = lesson.Plate(x=x_plate, y=0.07, c=1e6, d=8, n=1.5)
    pendulum = lesson.Pendulum(x=2.15, y=0.41, L=L, m=m2, e=0.9)
    bell = lesson.Bell.beside(pendulum, rise=0.08)
    return lesson.Run(laws, rail, [*extra, plate, pendulum, bell], m=m1, k=k)
# %%
run = machine(**lesson.defaults)
print(lesson.timeline(run))
# %%
def play(**settings):
    return lesson.animation(machine(**settings))


pk.explore(play, lesson.sliders)
# %%
hollow_height = ...
practice.hollow.check(hollow_height)
# %%
print(f"On the ramp: {run.v[200] / run.t[200]:.6f} m/s²")
print(f"5/7 g sin α: {5 / 7 * 9.8 * np.sin(np.radians(50)):.6f} m/s²")
for radii in [2.699, 2.701]:
    rail = lesson.Rail(h=radii * 0.15, alpha=1, pieces=loop(0.15))
    print(f"From {radii} R:", lesson.verdict(lesson.Run(rail_laws, rail, k=2 / 5)))
# %%
for restitution in [0.9, 1.0]:
    bob = lesson.Pendulum(x=0.62, y=0.25, m=0.2, e=restitution)
    trial = lesson.Run(laws, lesson.Rail(h=0.3, alpha=1), [bob], m=0.1)
    i = trial.first(bob)
    momentum = trial.m * trial.vx + bob.m * trial.speed[bob]
    kinetic = trial.ledger["kinetic"]
    print(f"e = {restitution}: momentum {momentum[i]:.6f} → {momentum[i + 1]:.6f} kg m/s")
    print(f"         kinetic energy {kinetic[i]:.6f} → {kinetic[i + 1]:.6f} J")
# %%
from dataclasses import replace

vx, vy = sp.symbols("vx vy")
drag = 0.02 * sp.Matrix([vx, vy])
my_laws = replace(laws, leaves=N < 0, flight=flight)


def play_my_laws(**settings):
    return lesson.animation(machine(**settings, laws=my_laws))


pk.explore(play_my_laws, lesson.sliders)
# %%
def wind(x, y, vx, vy):
    return ...


practice.fan.check(wind)
# %%
upright = {"length_direction": (0, 1, 0), "width_direction": (1, 0, 0), "color": "orchid"}
blades = pk.Shape("gearwheel", length=0.03, width=0.3, teeth=6, r=(1.35, 0, 0), **upright)


def play_mine(**settings):
    mine = [lesson.Custom(name="fan", force=wind, shapes=[blades])]
    return lesson.animation(machine(**settings, extra=mine))


# pk.explore(play_mine, lesson.sliders)
