# %%
import numpy as np
import sympy as sp
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import chaos as lesson
from pendulum_kit.lessons.chaos import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.diagram())
# %%
t = sp.symbols("t")
m1, m2, L1, L2, g = sp.symbols("m1 m2 L1 L2 g", positive=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)

along1 = sp.Matrix([sp.sin(theta1), -sp.cos(theta1)])
along2 = sp.Matrix([sp.sin(theta2), -sp.cos(theta2)])
r1, r2 = L1 * along1, L1 * along1 + L2 * along2
r1, r2
# %%
v1, v2 = r1.diff(t), r2.diff(t)
speed1_squared = sp.trigsimp(v1.dot(v1))
speed2_squared = sp.trigsimp(sp.expand(v2.dot(v2)))
kinetic = m1 * speed1_squared / 2 + m2 * speed2_squared / 2
kinetic
# %%
potential = m1 * g * r1[1] + m2 * g * r2[1]
potential
# %%
m3 = sp.symbols("m3", positive=True)
bird_potential = ...
practice.bird.check(bird_potential)
# %%
lagrangian = kinetic - potential
display(sp.expand(lagrangian.diff(theta2.diff(t))), lagrangian.diff(theta2))
# %%
def lagrange(angle):
    momentum = lagrangian.diff(angle.diff(t))
    return sp.expand(momentum.diff(t) - lagrangian.diff(angle))


equations = sp.Matrix([lagrange(theta1), lagrange(theta2)])
equations
# %%
k = sp.symbols("k", positive=True)
spring_term = ...
practice.coil.check(spring_term)
# %%
T1, T2 = sp.symbols("T1 T2")
gravity = sp.Matrix([0, -g])
bob1 = m1 * v1.diff(t) - (m1 * gravity - T1 * along1 + T2 * along2)
bob2 = m2 * v2.diff(t) - (m2 * gravity - T2 * along2)
display(bob1, bob2)
# %%
across1, across2 = along1.diff(theta1), along2.diff(theta2)  # each turned by 90°
newton = sp.Matrix([L1 * (bob1 + bob2).dot(across1), L2 * bob2.dot(across2)])
difference = sp.expand(sp.expand_trig(newton - equations))  # opens up sin(a - b) and cos(a - b)
difference
# %%
leftover = difference
for angle in (theta1, theta2):
    leftover = sp.expand(leftover.subs(sp.sin(angle) ** 2, 1 - sp.cos(angle) ** 2))
leftover
# %%
energy = kinetic + potential
system = pk.System(
    equations=equations,
    coordinates=[theta1, theta2],
    rates=["omega1", "omega2"],
    parameters=[m1, m2, L1, L2, g],
    outputs={"energy": energy},
)
values = {"m1": 2, "m2": 1, "L1": 1, "L2": 1.5, "g": 9.8}  # as in lesson 1
# %%
line_guess = ...
practice.line.commit(line_guess)
# %%
q = sp.Matrix([theta1, theta2])
hanging = {theta1: 0, theta2: 0}
M = equations.jacobian(q.diff(t, 2)).subs(hanging).doit()
K = equations.jacobian(q).subs(hanging).doit()
M, K
# %%
Omega = sp.symbols("Omega", positive=True)
matrix = K - Omega**2 * M
determinant = sp.collect(sp.expand(matrix.det()), Omega)
sp.Eq(determinant, 0)
# %%
a, b, c = determinant.coeff(Omega, 4), determinant.coeff(Omega, 2), determinant.coeff(Omega, 0)
slow = sp.sqrt((-b - sp.sqrt(b**2 - 4 * a * c)) / (2 * a))
fast = sp.sqrt((-b + sp.sqrt(b**2 - 4 * a * c)) / (2 * a))
# %%
ratio = -matrix[0, 0] / matrix[0, 1]
ratio
# %%
modes = pk.Formulas(
    slow=slow, fast=fast, slow_ratio=ratio.subs(Omega, slow), fast_ratio=ratio.subs(Omega, fast)
)
ours = modes(**values)
print(f"Slow mode: Ω = {ours.slow:.4f} rad/s, with θ2/θ1 = {ours.slow_ratio:.2f}")
print(f"Fast mode: Ω = {ours.fast:.4f} rad/s, with θ2/θ1 = {ours.fast_ratio:.2f}")
# %%
practice.line.reveal(line_guess)
# %%
def start_in_shape(ratio, amplitude, bodies):
    angle1 = amplitude / max(1, abs(ratio))
    return system.simulate(theta1=angle1, theta2=ratio * angle1, duration=6, g=9.8, **bodies)
# %%
def in_each_mode(amplitude, **bodies):  # bodies collects the two masses and the two lengths
    theory = modes(g=9.8, **bodies)
    slow_run = start_in_shape(theory.slow_ratio, amplitude, bodies)
    fast_run = start_in_shape(theory.fast_ratio, amplitude, bodies)
    return lesson.modes([(slow_run, theory.slow), (fast_run, theory.fast)], bodies)


pk.explore(in_each_mode, lesson.mode_sliders)
# %%
A, Omega1, Omega2 = sp.symbols("A Omega1 Omega2", positive=True)
theta2_mixed = ...
practice.mixture.check(theta2_mixed)
# %%
care_guess = ...
practice.care.commit(care_guess)
# %%
def separation(one, other):
    return np.sqrt((one.theta1 - other.theta1) ** 2 + (one.theta2 - other.theta2) ** 2)
# %%
def twin_gap(angle1, angle2, times):
    one = system.simulate(theta1=angle1, theta2=angle2, duration=15, **values)
    twin = system.simulate(theta1=angle1, theta2=angle2 + 1e-6, duration=15, **values)
    return separation(one.at(times), twin.at(times))


high = np.radians(130)
times = np.linspace(0, 15, 901)
gentle_gap = twin_gap(np.pi / 6, np.pi / 4, times)
wild_gap = twin_gap(high, high, times)
# %%
def parting_time(times, gap):
    for time, size in zip(times, gap, strict=True):  # strict: the arrays must be equally long
        if size > 0.1:
            return time
    return times[-1]


print(f"From the gentle start, they stay together for {parting_time(times, gentle_gap):.1f} s")
print(f"From the high start, they stay together for {parting_time(times, wild_gap):.1f} s")
# %%
def growth_rate(times, gap):
    early = times <= parting_time(times, gap)
    line = np.polyfit(times[early], np.log(gap[early]), 1)
    return line[0]  # the slope
# %%
print(f"From the gentle start, λ = {growth_rate(times, gentle_gap):.2f} per second")
print(f"From the high start, λ = {growth_rate(times, wild_gap):.2f} per second")
gaps = {"gentle start": gentle_gap, "high start": wild_gap}
pk.show(lesson.separations(times, gaps, growth_rate))
# %%
practice.care.reveal(care_guess)
# %%
def fan(theta1, theta2, nudge, **settings):
    spread = theta2 + np.linspace(0, nudge, 12)
    runs = lesson.release(system, theta1=theta1, theta2=spread, g=9.8, **settings)
    gap = separation(runs[0], runs[-1])  # the first run and the last
    return lesson.fan(runs, gap, growth_rate(runs[0].t, gap), settings)


pk.explore(fan, lesson.fan_sliders, live=False)  # solves when you let go of a slider
# %%
def horizon(error, allowed, rate):
    return ...


practice.ahead.check(horizon)
# %%
steady_guess = ...
practice.steady.commit(steady_guess)
# %%
def solve_with(tolerance):
    return system.simulate(theta1=high, theta2=high, duration=24, tolerance=tolerance, **values)


def energy_error(run):
    return abs(run.energy - best.energy[0])


frames = np.linspace(0, 24, 1441)  # sixty times a second
best = solve_with(1e-12).at(frames)
# %%
runs = {}
for tolerance in [1e-4, 1e-6, 1e-8, 1e-10]:
    run = solve_with(tolerance)
    runs[tolerance] = run.at(frames)
    good = parting_time(frames, separation(runs[tolerance], best))
    drift = run.peak(energy_error).value
    print(f"Tolerance {tolerance:.0e}: good for {good:.1f} s; energy drifts by {drift:.0e} J")
# %%
pk.show(lesson.trust(best, runs, separation, values))
# %%
practice.steady.reveal(steady_guess)
# %%
other = pk.DoublePendulum(**values).simulate(theta1=high, theta2=high, duration=5, tolerance=1e-12)
print(f"After 5 s, the two differ by {separation(other.at(5), best.at(5)):.0e} rad")
# %%
sp.expand(potential.subs({m1: 1, m2: 1, L1: 1, L2: 1}))
# %%
flips = lesson.FlipMap(system, energy, size=100, duration=10, m1=1, m2=1, L1=1, L2=1, g=9.8)
# %%
flips.compute()
# %%
def pick(theta1, theta2):
    motion = system.simulate(theta1=theta1, theta2=theta2, duration=flips.duration, **flips.values)
    return lesson.flip_map(flips, motion)


pk.explore(pick, flips.sliders)
# %%
def flip_energy(m1, m2, L1, L2, g):
    return ...


practice.barrier.check(flip_energy)
# %%
K_spring = ...
practice.stiffer.check(K_spring)
# %%
k = sp.symbols("k", positive=True)
extra_energy = k * (theta2 - theta1) ** 2 / 2  # yours to change

my_system = pk.System(
    equations=equations + sp.Matrix([extra_energy.diff(theta1), extra_energy.diff(theta2)]),
    coordinates=[theta1, theta2],
    parameters=[m1, m2, L1, L2, g, k],
    outputs={"energy": energy + extra_energy},
)
# %%
def my_swing(**settings):
    run = my_system.simulate(duration=10, **values, **settings)
    return lesson.animation(run, values)


pk.explore(my_swing, lesson.spring_sliders)
