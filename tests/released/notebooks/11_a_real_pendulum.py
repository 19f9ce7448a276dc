# %%
import numpy as np
import sympy as sp
from scipy.optimize import least_squares
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import real_pendulum as lesson
from pendulum_kit.lessons.real_pendulum import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.set_up())
# %%
file = lesson.practice_video()
# %%
filmed = lesson.is_video(file)
if filmed:
    bob = pk.pick_point(file, **lesson.PRACTICE_BOB)
else:  # these lines run when those under "if" do not
    data = pk.read_measurement(file)
# %%
if filmed:
    data = pk.track(file, x=bob.x, y=bob.y, frame=bob.frame)
else:
    pk.show(lesson.first_column(data))
data
# %%
start, end = 1.2, 60
keep = (data.t > start) & (data.t < end) & np.isfinite(data[1])
# %%
def off_circle(pivot, x, y):
    x0, y0 = pivot
    distances = np.sqrt((x - x0) ** 2 + (y - y0) ** 2)
    return distances - np.mean(distances)
# %%
def angles_on_circle(x, y):
    width = max(x) - min(x)
    above = [np.mean(x), max(y) + width]
    x0, y0 = least_squares(off_circle, above, args=(x, y)).x
    pk.show(lesson.circle(x, y, x0, y0))
    return np.arctan2(x - x0, y0 - y)
# %%
if filmed:
    angles = angles_on_circle(data["x"][keep], -data["y"][keep])  # a video's y points down
elif "x" in data.columns:  # elif is "else if"
    angles = angles_on_circle(data["x"][keep], data["y"][keep])
else:
    angles = data[1][keep]  # for a table in degrees, put this inside np.radians()
# %%
first = np.argmax(np.abs(angles))
times, angles = data.t[keep][first:], angles[first:]
times = times - times[0]
pk.show(lesson.measured_angles(times, angles))
# %%
R, d = sp.symbols("R d", positive=True)
angle_error = ...
practice.pixel.check(angle_error)
# %%
pk.show(lesson.free_body())
# %%
t = sp.symbols("t")
m, L, g = sp.symbols("m L g", positive=True)
b = sp.symbols("b", nonnegative=True)
theta = sp.Function("theta")(t)
v = L * theta.diff(t)
newton = sp.Eq(m * v.diff(t), -m * g * sp.sin(theta) - b * v)
newton
# %%
mass_guess = ...
practice.mass.commit(mass_guess)
# %%
by_hand = pk.System(equations=[newton], coordinates=[theta], parameters=[m, L, g, b])


def swing(**settings):
    run = by_hand.simulate(g=9.81, duration=10, **settings)
    return lesson.comparison(run, times, angles, settings["m"])


pk.explore(swing, lesson.sliders)
# %%
practice.mass.reveal(mass_guess)
# %%
k = sp.symbols("k", positive=True)
beta, gamma, phi = sp.symbols("beta gamma phi", nonnegative=True)
tilt = sp.symbols("tilt", real=True)
omega = theta.diff(t)


def pendulum(friction, strengths):
    equation = sp.Eq(omega.diff(t), -k * sp.sin(theta - tilt) - friction)
    return pk.System(equations=[equation], coordinates=[theta], parameters=[k, tilt, *strengths])


viscous = pendulum(beta * omega, [beta])
# %%
periods, amplitudes = lesson.stopwatch(times, angles)
guess = {"k": (2 * np.pi / np.median(periods)) ** 2, "tilt": 0}
result = pk.fit(viscous, t=times, measured={"theta": angles}, guess=guess | {"beta": 0.05})
result
# %%
pk.show(lesson.comparison(result.motion, times, angles))
# %%
ks = np.linspace(0.6, 1.4, 61) * result.values["k"]
varied = result.values | {"k": ks}
runs = viscous.simulate_many(**varied, duration=times[-1], tolerance=1e-6)
pk.show(lesson.valleys(ks, runs, times, angles))
# %%
def k_from(poor, grow):
    known = {"beta": result.values["beta"], "tilt": result.values["tilt"]}
    try:
        found = pk.fit(
            viscous, t=times, measured={"theta": angles}, guess={"k": poor}, fixed=known, grow=grow
        )
        return round(found.values["k"], 2)
    except ValueError:
        return "failed"


for factor in [0.6, 1.3, 1.5]:
    poor = factor * result.values["k"]
    print(f"From k = {poor:4.1f}: growing {k_from(poor, True)}, all at once {k_from(poor, False)}")
# %%
k1, k2 = sp.symbols("k1 k2", positive=True)
opposite_after = ...
practice.step.check(opposite_after)
# %%
c, u = sp.symbols("c", positive=True), sp.symbols("u", real=True)
drag_force = ...
practice.drag.check(drag_force)
# %%
speed = sp.sqrt(omega**2 + 0.05**2)
quadratic, dry = gamma * omega * speed, phi * omega / speed
laws = {
    "viscous": (beta * omega, [beta]),
    "quadratic": (quadratic, [gamma]),
    "dry": (dry, [phi]),
    "quadratic and dry": (quadratic + dry, [gamma, phi]),
}
# %%
cut = 2 / 3 * times[-1]
seen = times < cut
fits, misses = {}, {}
for name in laws:
    friction, strengths = laws[name]
    system = pendulum(friction, strengths)
    rough = guess | dict.fromkeys(strengths, 0.03)
    fits[name] = pk.fit(system, t=times[seen], measured={"theta": angles[seen]}, guess=rough)
    run = system.simulate(**fits[name].values, duration=times[-1])
    misses[name] = angles - run.at(times).theta
pk.show(lesson.residuals(times, misses, cut))
# %%
tape_guess = ...
practice.tape.commit(tape_guess)
# %%
length, length_error = 0.600, 0.003  # m
best = fits["quadratic and dry"]

g_found = best.values["k"] * length
from_fit, from_tape = best.errors["k"] / best.values["k"], length_error / length
g_error = g_found * np.sqrt(from_fit**2 + from_tape**2)
print(f"g = {g_found:.3f} ± {g_error:.3f} m/s²")
print(f"The fit contributes {100 * from_fit:.3f}%, and the tape {100 * from_tape:.3f}%")
# %%
practice.tape.reveal(tape_guess)
# %%
P, dL, dP = sp.symbols("P dL dP", positive=True)
relative_error = ...
practice.stopwatch.check(relative_error)
# %%
r = sp.symbols("r", positive=True)
k_ball = ...
practice.ball.check(k_ball)
# %%
stretch = 1 + amplitudes**2 / 16 + 11 * amplitudes**4 / 3072
k_timed = np.mean((2 * np.pi * stretch / periods) ** 2)
print(f"k is {k_timed:.2f} by the stopwatch, and {best.values['k']:.2f} by the fit")
# %%
p, q = sp.symbols("p q", positive=True)
b1, b2 = sp.symbols("b1 b2", nonnegative=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
w1, w2 = theta1.diff(t), theta2.diff(t)
kinetic = w1**2 / 2 + q * w2**2 / 2 + p * w1 * w2 * sp.cos(theta1 - theta2)
lagrangian = kinetic + k1 * sp.cos(theta1) + k2 * sp.cos(theta2)

upper = sp.Eq(lagrangian.diff(w1).diff(t) - lagrangian.diff(theta1), -b1 * w1 + b2 * (w2 - w1))
lower = sp.Eq(lagrangian.diff(w2).diff(t) - lagrangian.diff(theta2), -b2 * (w2 - w1))
bars = pk.System(
    equations=[upper, lower], coordinates=[theta1, theta2], parameters=[p, q, k1, k2, b1, b2]
)
# %%
double = pk.read_measurement(lesson.practice_double())


def fit_between(start, end, **options):
    rows = (double.t >= start) & (double.t < end)
    both = {"theta1": double[1][rows], "theta2": double[2][rows]}
    return pk.fit(bars, t=double.t[rows], measured=both, **options)


uniform = {"p": 0.375, "q": 0.25, "k1": 55, "k2": 18, "b1": 0.01, "b2": 0.01}
ratios = fit_between(0, 8, guess=uniform, piece=1)
ratios
# %%
state = fit_between(8, 9, fixed=ratios.parameters)
later = double.t >= 8
clock = double.t[later] - double.t[later][0]
forecast = bars.simulate(**state.values, duration=clock[-1])
pk.show(lesson.double_comparison(forecast, clock, double[1][later], double[2][later]))
# %% Named in the text of the page
lesson.practice_table
