# %%
import numpy as np
import sympy as sp
from scipy.integrate import solve_ivp
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import bouncing_ball as lesson
from pendulum_kit.lessons.bouncing_ball import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.diagram())
# %%
t, F, y0, alpha = sp.symbols("t F y0 alpha")
m, g, v0 = sp.symbols("m g v0", positive=True)
x, y = sp.Function("x")(t), sp.Function("y")(t)

sideways = sp.Eq(m * x.diff(t, 2), 0)
newton = sp.Eq(m * y.diff(t, 2), F - m * g)
display(sideways, newton)
# %%
def position(force, start, start_velocity):
    velocity = start_velocity + sp.integrate(force / m, (t, 0, t))
    return start + sp.integrate(velocity, (t, 0, t))
# %%
x_flight = position(sideways.rhs, 0, v0 * sp.cos(alpha))
y_flight = position(newton.rhs.subs(F, 0), y0, v0 * sp.sin(alpha))
sp.Matrix([x_flight, y_flight])
# %%
A, omega = sp.symbols("A omega", positive=True)
shaken = newton.subs(y, y0 + A * sp.sin(omega * t)).doit()
sp.Eq(F, sp.solve(shaken, F)[0])
# %%
u, D = sp.symbols("u D", positive=True)
catching_force = ...
practice.catch.check(catching_force)
# %%
harder_guess = ...
practice.harder.commit(harder_guess)
# %%
p, pdot = sp.symbols("p pdot", real=True)
c, d, n = sp.symbols("c d n", positive=True)
spring = c * p
sp.Eq(F, spring)
# %%
springy = lesson.Ball([sideways, newton], m=1, radius=0.1, floor=lesson.Floor(spring, c=1e4))
pk.show(lesson.slow_motion(springy, speed=4.2))
# %%
practice.harder.reveal(harder_guess)
# %%
h = sp.symbols("h", positive=True)
greatest_depth = ...
practice.deepest.check(greatest_depth)
# %%
spring_and_damper = c * p + d * pdot
sp.Eq(F, spring_and_damper)
# %%
sticky = lesson.Ball([sideways, newton], floor=lesson.Floor(spring_and_damper, c=1e4, d=50))
pk.show(lesson.slow_motion(sticky, speed=4.2))
# %%
def clip(value, low, high):
    return sp.Min(sp.Max(value, low), high)


S = c * p**n
damper = clip(d * pdot, -S, S)
law = sp.Piecewise((S + damper, p > 0), (0, True))
sp.Eq(F, law)
# %%
lost_power = damper * pdot
sp.Eq(sp.Symbol("P"), lost_power)
# %%
def one_contact(c, d, n, m, speed):
    ball = lesson.Ball([sideways, newton], m=m, floor=lesson.Floor(law, c=c, d=d, n=n))
    return lesson.slow_motion(ball, speed, power=lost_power)


pk.explore(one_contact, lesson.contact_sliders)
# %%
stored_energy = ...
practice.stored.check(stored_energy)
# %%
top_guess = ...
practice.top.commit(top_guess)
# %%
def throw(equations, law, m, radius, g, gap, speed, angle, c, d, n):
    ball = lesson.Ball(equations, m=m, radius=radius, g=g, floor=lesson.Floor(law, c=c, d=d, n=n))
    up, forward = speed * np.sin(angle), speed * np.cos(angle)
    return ball, ball.simulate(height=radius + gap, velocity=up, forward=forward, duration=3)
# %%
def side_view(**settings):
    ball, run = throw([sideways, newton], law, **settings)
    return lesson.animation(ball, run, run.x)


pk.explore(side_view, lesson.sliders)
# %%
practice.top.reveal(top_guess)
# %%
half_damping = ...
practice.half.check(half_damping)
# %%
def oblique_view(**settings):
    ball, run = throw([sideways, newton], law, **settings)
    return lesson.animation_3d(ball, run, run.x)


pk.explore(oblique_view, lesson.sliders)
# %%
ball = lesson.Ball([sideways, newton], floor=lesson.Floor(law, c=1e4, d=20, n=1))
drop = ball.simulate(height=1, duration=4)
first = drop.contacts[0]
ratio = -drop.at(first.start + first.duration).velocity / drop.at(first.start).velocity
print(f"e = {ratio:.3f}")
# %%
forever_guess = ...
practice.forever.commit(forever_guess)
# %%
ideal = pk.BouncingBall(floor=pk.Restitution(e=ratio)).simulate(height=1, duration=4)
pk.show(lesson.beside_ideal(ball, drop, ideal))
# %%
practice.forever.reveal(forever_guess)
# %%
e = sp.symbols("e", positive=True)
stopping_time = ...
practice.stop.check(stopping_time)
# %%
def two_solvers(c, tolerance):
    ball = pk.BouncingBall(floor=lesson.Floor(law, c=c, d=0, n=1))
    careful = ball.simulate(height=1, duration=4)

    def rates(t, state):
        y, v = state
        push = ball.floor.force(penetration=ball.radius - y, rate=-v)
        return [v, push / ball.m - ball.g]

    accuracy = {"rtol": tolerance, "atol": tolerance / 1000}  # relative and absolute
    plain = solve_ivp(rates, t_span=(0, 4), y0=[1, 0], dense_output=True, **accuracy)
    return lesson.beside_solver(ball, careful, plain.sol)


pk.explore(two_solvers, lesson.solver_sliders)
# %%
push = law.subs({p: 0.1 - y, pdot: -y.diff(t)})
direct = pk.System(
    equations=[sideways, newton.subs(F, push)], coordinates=[x, y], parameters=[m, g, c, d, n]
).simulate(m=1, g=9.8, c=1e4, d=20, n=1, y=1, duration=2)
print(f"Height at 2 s: Ball {drop.at(2).height:.7f} m, System {direct.at(2).y:.7f} m")
# %%
undamped = springy.simulate(height=1, duration=4)
exact = (np.pi + 2 * np.arctan(9.8 / (4.2 * 100))) / 100
print(f"The contact lasts {undamped.contacts[0].duration:.7f} s, and should last {exact:.7f} s")
# %%
s = sp.Function("s")(t)
right_wall = law.subs({p: s - 0.5, pdot: s.diff(t)})
left_wall = law.subs({p: -s - 0.5, pdot: -s.diff(t)})
rattle = pk.System(
    equations=[sp.Eq(m * s.diff(t, 2), left_wall - right_wall)],
    coordinates=[s],
    parameters=[m, c, d, n],
).simulate(m=1, c=10, d=1.5, n=1, s=2, duration=5)
# %%
published = {0.5: 0.78573, 1: -0.90595, 2: -0.29562, 3: 0.93893, 4: -0.15037, 5: -0.70789}
print("t (s)  yours (m)  Modelica (m)")
for time, theirs in published.items():
    print(f"{time:5.1f} {rattle.at(time).s:10.5f} {theirs:13.5f}")
# %%
def hunt_crossley(p, pdot, c, k):
    return ...


practice.rival.check(hunt_crossley)
# %%
my_sideways = sp.Eq(m * x.diff(t, 2), 0)
my_newton = sp.Eq(m * y.diff(t, 2), F - m * g)
my_law = law


def my_view(**settings):
    ball, run = throw([my_sideways, my_newton], my_law, **settings)
    return lesson.animation(ball, run, run.x)


pk.explore(my_view, lesson.sliders)
