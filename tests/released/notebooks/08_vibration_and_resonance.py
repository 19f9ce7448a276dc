# %%
import numpy as np
import sympy as sp
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import vibration as lesson
from pendulum_kit.lessons.vibration import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.diagram())
# %%
t = sp.symbols("t")
m, k = sp.symbols("m k", positive=True)
c = sp.symbols("c", nonnegative=True)
x = sp.Function("x")(t)


def mount(stretch):
    return -k * stretch - c * stretch.diff(t)


free = sp.Eq(m * x.diff(t, 2), mount(x))
free
# %%
damper_guess = ...
practice.heavy.commit(damper_guess)
# %%
s = sp.symbols("s")
free.subs(x, sp.exp(s * t)).doit().subs(t, 0)
# %%
free_system = pk.System(
    equations=[free],
    coordinates=[x],
    rates=["v"],
    parameters=[m, k, c],
    outputs={"omega_n": sp.sqrt(k / m), "zeta": c / (2 * sp.sqrt(k * m))},
)


def release(**settings):
    return lesson.decay(free_system.simulate(duration=4, **settings))


pk.explore(release, lesson.sliders.release)
# %%
practice.heavy.reveal(damper_guess)
# %%
c_critical = ...
practice.critical.check(c_critical)
# %%
block = {"m": 2, "k": 200, "c": 1.6}  # kg, N/m and N s/m
decay = free_system.simulate(x=0.1, duration=2, **block)
delta = np.log(0.1 / decay.peak("x", start=0.3).value)
print(f"δ = {delta:.4f}, so ζ = {delta / np.sqrt(4 * np.pi**2 + delta**2):.4f}")
# %%
pk.show(lesson.record())
# %%
bridge_zeta = ...
practice.decrement.check(bridge_zeta)
# %%
F, omega = sp.symbols("F omega", positive=True)
push = F * sp.cos(omega * t)
driven = sp.Eq(m * x.diff(t, 2), mount(x) + push)
driven
# %%
fast_guess = ...
practice.fast.commit(fast_guess)
# %%
X, phi = sp.symbols("X phi")
trial = driven.subs(x, X * sp.cos(omega * t - phi)).doit()
trial
# %%
at_top = trial.subs(t, phi / omega)
at_middle = trial.subs(t, (phi + sp.pi / 2) / omega)
display(at_top, at_middle)
# %%
pk.show(lesson.force_triangle())
# %%
amplitude = F / sp.sqrt((k - m * omega**2) ** 2 + (c * omega) ** 2)
lag = sp.atan2(c * omega, k - m * omega**2)
display(sp.Eq(X, amplitude), sp.Eq(phi, lag))
# %%
system = pk.System(
    equations=[driven], coordinates=[x], parameters=[m, k, c, F, omega], outputs={"push": push}
)


def drive(**settings):
    run = system.simulate(duration=10, tolerance=1e-7, **settings)
    return lesson.forced(run, settings, amplitude, lag)


pk.explore(drive, lesson.sliders.drive)
# %%
practice.fast.reveal(fast_guess)
# %%
frequencies = np.linspace(2, 20, 73)
runs = system.simulate_many(omega=frequencies, F=2, duration=30, **block)
# %%
heights, times = [], []
for run in runs:
    top = run.peak("x", start=25)
    heights.append(top.value)
    times.append(top.t)
lags = (frequencies * times) % (2 * np.pi)
# %%
def pick(omega):
    settings = {"omega": omega, "F": 2, **block}
    run = system.simulate(duration=10, tolerance=1e-7, **settings)
    return lesson.resonance(run, settings, [amplitude, lag], [frequencies, heights, lags])


pk.explore(pick, lesson.sliders.frequency)
# %%
zeta = sp.symbols("zeta", positive=True)
r_peak = ...
practice.summit.check(r_peak)
# %%
pk.show(lesson.road_diagram())
# %%
Y, V, wavelength = sp.symbols("Y V wavelength", positive=True)
road_omega = 2 * sp.pi * V / wavelength
y = Y * sp.sin(road_omega * t)
car = sp.Eq(m * x.diff(t, 2), mount(x - y))
car.subs(wavelength, sp.Symbol("lambda"))  # only to show the wavelength as λ
# %%
transmissibility = amplitude.subs(F, sp.sqrt(k**2 + (c * omega) ** 2))
transmissibility
# %%
road_push = m * 9.8 + mount(x - y)
car_system = pk.System(
    equations=[car],
    coordinates=[x],
    parameters=[m, k, c, Y, V, wavelength],
    outputs={"y": y, "road_push": road_push},
)
against_speed = transmissibility.subs(omega, road_omega)


def travel(**settings):
    settings["Y"] = 0.05  # m
    run = car_system.simulate(duration=5, tolerance=1e-7, **settings)
    return lesson.ride(run, settings, y, against_speed)


pk.explore(travel, lesson.sliders.car)
# %%
V_smooth = ...
practice.smooth.check(V_smooth)
# %%
J, delay = sp.symbols("J delay", positive=True)
blows = -J * sp.DiracDelta(t - 0.5) - J * sp.DiracDelta(t - 0.5 - delay)
struck = sp.Eq(m * x.diff(t, 2), mount(x) + blows)
struck
# %%
struck_system = pk.System(
    equations=[struck], coordinates=[x], rates=["v"], parameters=[m, k, c, J, delay]
)


def strike(**settings):
    run = struck_system.simulate(duration=3, tolerance=1e-7, **settings)
    return lesson.hammered(run, [0.5, 0.5 + settings["delay"]])


pk.explore(strike, lesson.sliders.hammer)
# %%
furthest = ...
practice.blow.check(furthest)
# %%
pk.show(lesson.absorber_diagram())
# %%
m2, k2 = sp.symbols("m2 k2", positive=True)
x2 = sp.Function("x2")(t)
pull = k2 * (x2 - x)
machine = sp.Eq(m * x.diff(t, 2), mount(x) + push + pull)
absorber = sp.Eq(m2 * x2.diff(t, 2), -pull)
display(machine, absorber)
# %%
apparent_mass = m2 * k2 / (k2 - m2 * omega**2)
with_absorber = amplitude.subs(m, m + apparent_mass)
sp.Eq(X, with_absorber)
# %%
pair = pk.System(
    equations=[machine, absorber], coordinates=[x, x2], parameters=[m, k, c, F, omega, m2, k2]
)


def absorb(**chosen):
    settings = {"F": 2, **block, **chosen}
    run = pair.simulate(duration=10, tolerance=1e-7, **settings)
    return lesson.absorbed(run, settings, amplitude, with_absorber)


pk.explore(absorb, lesson.sliders.absorber)
# %%
absorber_amplitude = ...
practice.stroke.check(absorber_amplitude)
# %%
L, g, b, M = sp.symbols("L g b M", positive=True)
theta = sp.Function("theta")(t)
torque = -m * g * L * sp.sin(theta) - b * theta.diff(t) + M * sp.cos(omega * t)
swinging = sp.Eq(m * L**2 * theta.diff(t, 2), torque)
swinging
# %%
linear = amplitude.subs({m: m * L**2, k: m * g * L, c: b, F: M}, simultaneous=True)
linear
# %%
lean_guess = ...
practice.lean.commit(lean_guess)
# %%
pendulum = pk.System(equations=[swinging], coordinates=[theta], parameters=[m, L, g, b, M, omega])
hard = {"m": 1, "L": 1, "g": 9.8, "b": 0.3, "M": 1.5}
sweep = np.linspace(1.5, 4.5, 41)


def swings_from(start):
    swings = []
    for run in pendulum.simulate_many(omega=sweep, theta=start, duration=80, **hard):
        swings.append(run.peak("theta", start=75).value)
    return swings


dots = [sweep, swings_from(0), swings_from(np.radians(-120))]
# %%
def swing(**chosen):
    settings = {**hard, **chosen}
    run = pendulum.simulate(duration=30, **settings)
    return lesson.leaning(run, settings, linear, hard, dots)


pk.explore(swing, lesson.sliders.pendulum)
# %%
practice.lean.reveal(lean_guess)
# %%
formula = pk.Formulas(X=amplitude)
expected = formula(omega=frequencies, F=2, **block).X
print(f"The runs differ from the formula by at most {max(abs(heights / expected - 1)):.3%}")
# %%
v = x.diff(t)
ledger = pk.System(
    equations=[driven],
    coordinates=[x],
    parameters=[m, k, c, F, omega],
    outputs={"stored": m * v**2 / 2 + k * x**2 / 2},
    integrals={"work": push * v, "heat": c * v**2},
)
end = ledger.simulate(omega=10, F=2, duration=6, **block).at(6)
print(f"Work done: {end.work:.5f} J. Stored plus heat: {end.stored + end.heat:.5f} J.")
