# %%
import numpy as np
import sympy as sp
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import linkages as lesson
from pendulum_kit.lessons.linkages import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.slider_crank_diagram())
# %%
t = sp.symbols("t")
L1, L2 = sp.symbols("L1 L2", positive=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)

elbow = L1 * sp.Matrix([sp.cos(theta1), sp.sin(theta1)])
along_rod = sp.Matrix([sp.cos(theta1 + theta2), sp.sin(theta1 + theta2)])
tip = elbow + L2 * along_rod
tip
# %%
closure = sp.Eq(tip[1], 0)
closure
# %%
rod_sine = sp.solve(closure, along_rod[1], simplify=False)[0]
rod_sine
# %%
bend = sp.asin(rod_sine) - theta1
piston = tip[0].subs(theta2, bend)
display(sp.Eq(theta2, bend), sp.Eq(sp.Symbol("x"), piston))
# %%
halfway_guess = ...
practice.halfway.commit(halfway_guess)
# %%
e = sp.symbols("e", real=True)
x_raised = ...
practice.raised.check(x_raised)
# %%
omega1, omega2 = theta1.diff(t), theta2.diff(t)
J = tip.jacobian([theta1, theta2])
velocity = J @ sp.Matrix([omega1, omega2])
velocity
# %%
bend_rate = -J[1, 0] / J[1, 1] * omega1
lever = sp.trigsimp(J.det()) / J[1, 1]
lever
# %%
def turned(vector):
    return sp.Matrix([-vector[1], vector[0]])


centre = elbow + turned(elbow.diff(t)) / (omega1 + omega2)
centre
# %%
on_slide = [(omega2, bend_rate), (theta2, bend)]
slider_crank = pk.Formulas(
    elbow=elbow,
    tip=tip.subs(on_slide),
    elbow_velocity=elbow.diff(t),
    velocity=velocity.subs(on_slide),
    centre=centre.subs(on_slide),
    lever=lever.subs(on_slide),
)
# %%
times = np.linspace(0, 2 * np.pi, 241)


def turn(theta1, L1, L2):
    if L2 <= L1:
        raise ValueError("For the crank to turn right round, the rod L₂ must be longer than L₁.")
    run = slider_crank(theta1=theta1 + times, theta1_dot=1, L1=L1, L2=L2)
    return lesson.slider_crank(times, run)


pk.explore(turn, lesson.sliders.crank)
# %%
practice.halfway.reveal(halfway_guess)
# %%
s = sp.symbols("s", positive=True)
centre_height = ...
practice.ruler.check(centre_height)
# %%
pk.show(lesson.four_bar_diagram())
# %%
L3, L4 = sp.symbols("L3 L4", positive=True)
pivot = sp.Matrix([L4, 0])
diagonal = pivot - elbow
d = sp.sqrt(sp.trigsimp(sp.expand(diagonal.dot(diagonal))))
psi = sp.atan2(diagonal[1], diagonal[0])
d
# %%
side = sp.symbols("side")
gamma = sp.acos((L2**2 + d**2 - L3**2) / (2 * L2 * d))
four_bar_bend = psi + side * gamma - theta1
gamma
# %%
row = (tip - pivot).T @ J
four_bar_rate = -row[0] / row[1] * omega1
# %%
along, out = sp.symbols("along out")
pen = elbow + along * (tip - elbow) + out * turned(tip - elbow)

on_rocker = [(omega2, four_bar_rate), (theta2, four_bar_bend)]
four_bar = pk.Formulas(
    elbow=elbow,
    pivot=pivot,
    d=d,
    tip=tip.subs(on_rocker),
    pen=pen.subs(on_rocker),
    pen_velocity=pen.diff(t).subs(on_rocker),
    centre=centre.subs(on_rocker),
)
# %%
def crank_limits(L1, L2, L3, L4):
    nearest = max(abs(L4 - L1), abs(L2 - L3))
    furthest = min(L4 + L1, L2 + L3)
    if nearest > furthest - 1e-9:
        raise ValueError("The loop cannot close: each link must be shorter than the rest together.")
    if nearest < 1e-9:
        raise ValueError("The elbow would land on the pivot, where d = 0. Change any one length.")
    cosines = (L1**2 + L4**2 - np.array([nearest, furthest]) ** 2) / (2 * L1 * L4)
    return np.arccos(np.clip(cosines, -1, 1))
# %%
def trace(theta1, along, out, **lengths):
    crank = lesson.drive(theta1, crank_limits(**lengths))  # theta1, theta1_dot and side in time
    return lesson.four_bar(four_bar(along=along, out=out, **crank, **lengths), theta1)


pk.explore(trace, lesson.sliders.four_bar)
# %%
longest_crank = ...
practice.longest.check(longest_crank)
# %%
pk.show(lesson.free_bodies())
# %%
M, R, m = sp.symbols("M R m", positive=True)
F, Q, b = sp.symbols("F Q b", nonnegative=True)

steam = -F * sp.sign(sp.sin(theta1))
load = -Q * sp.sign(omega1) - b * omega1
# %%
T, N, B_x, B_y = sp.symbols("T N B_x B_y")
on_piston = sp.Matrix([steam, N]) - T * along_rod
piston_law = m * tip.diff(t, 2) - on_piston
on_piston
# %%
inertia = M * R**2 / 2
bearing_law = sp.Matrix([B_x, B_y]) + T * along_rod
rod_torque = T * sp.trigsimp(along_rod.dot(turned(elbow)))
flywheel_law = sp.Eq(inertia * theta1.diff(t, 2), rod_torque + load)
display(bearing_law, flywheel_law)
# %%
piston_speed = velocity[0]
engine = pk.System(
    equations=[piston_law, bearing_law, flywheel_law],
    coordinates=[theta1, theta2],
    unknowns=[T, N, B_x, B_y],
    constraints=[closure],
    parameters=[M, R, m, L1, L2, F, Q, b],
    outputs={
        "steam": steam,
        "kinetic": inertia * omega1**2 / 2 + m * piston_speed**2 / 2,
    },
    integrals={"supplied": steam * piston_speed, "used": -load * omega1},
)
# %%
light_guess = ...
practice.light.commit(light_guess)
# %%
fixed = {"R": 0.3, "Q": 6, "b": 1}  # m, N m and N m s/rad


def run_engine(theta1, **settings):
    level = {"theta2": -theta1}
    start = engine.assemble(theta1=theta1, theta1_dot=0, guess=level, **fixed, **settings)
    return engine.simulate(duration=4, tolerance=1e-6, **start)


def show_engine(**settings):
    return lesson.engine(run_engine(**settings), **fixed, **settings)


pk.explore(show_engine, lesson.sliders.engine, live=False)
# %%
practice.light.reveal(light_guess)
# %%
steady_speed = ...
practice.steady.check(steady_speed)
# %%
pk.show(lesson.block_diagram())
# %%
x = sp.Function("x")(t)
v = x.diff(t)
f, alpha, u = sp.symbols("f alpha u")
g, k, mu_s, mu_k = sp.symbols("g k mu_s mu_k", nonnegative=True)

newton_along = sp.Eq(m * x.diff(t, 2), m * g * sp.sin(alpha) - k * x + f)
newton_across = sp.Eq(0, N - m * g * sp.cos(alpha))
display(newton_along, newton_across)
# %%
sliding_law = sp.Eq(f, -mu_k * N * sp.sign(v - u))
stuck_law = sp.Eq(v, u)
display(sliding_law, stuck_law)
# %%
slip = pk.Event(name="slip", when=sp.Abs(f) > mu_s * N, go_to="sliding")
grip = pk.Event(name="grip", when=sp.Eq(v, u), go_to="stuck")
# %%
shared = {
    "coordinates": [x],
    "unknowns": [N, f],
    "parameters": [m, g, k, alpha, u, mu_s, mu_k],
    "outputs": {
        "kinetic": m * v**2 / 2,
        "elastic": k * x**2 / 2,
        "gravitational": -m * g * x * sp.sin(alpha),
    },
    "integrals": {"supplied": f * u, "heat": -f * (v - u)},
}
newton = [newton_along, newton_across]
stuck = pk.System(equations=newton, constraints=[stuck_law], events=[slip], **shared)
sliding = pk.System(equations=[newton, sliding_law], events=[grip], **shared)
block = pk.Phases(stuck=stuck, sliding=sliding)
# %%
def run_block(mu_s, mu_k, k=0, alpha=0, u=0, **rest):
    if mu_k > mu_s:
        raise ValueError("Kinetic friction cannot exceed static friction: lower μk, or raise μs.")
    return block.simulate(mu_s=mu_s, mu_k=mu_k, k=k, alpha=alpha, u=u, x_dot=u, g=9.8, **rest)
# %%
resting_guess = ...
practice.resting.commit(resting_guess)
# %%
def slope(**settings):
    return lesson.slope(run_block(duration=2, **settings), **settings)


pk.explore(slope, lesson.sliders.slope)
# %%
practice.resting.reveal(resting_guess)
# %%
uphill_acceleration = ...
practice.uphill.check(uphill_acceleration)
# %%
def spring(**settings):
    return lesson.spring(run_block(duration=2, tolerance=1e-6, **settings), **settings)


pk.explore(spring, lesson.sliders.spring, live=False)
# %%
def belt(**settings):
    return lesson.belt(run_block(duration=5, tolerance=1e-6, **settings), **settings)


pk.explore(belt, lesson.sliders.belt, live=False)
# %%
time_stuck = ...
practice.creak.check(time_stuck)
# %%
run = run_engine(theta1=1, M=30, m=2, F=100, L1=0.2, L2=0.6)
by_geometry = pk.Formulas(bend=bend)(theta1=run.theta1, L1=0.2, L2=0.6).bend
missing = run.supplied - run.used - run.kinetic
print(f"Forces and geometry agree on θ2 to {abs(run.theta2 - by_geometry).max():.0e} rad")
print(f"Of {run.supplied[-1]:.0f} J from the steam, {abs(missing).max():.0e} J is unaccounted for")
# %%
decay = run_block(m=1, k=98, mu_s=0.25, mu_k=0.2, x=0.21, duration=100)
print(f"The block grips for the last time at {decay.events[-1].t:.4f} s")
print(f"After 100 s it is still at {decay.x[-1]:.6f} m")
