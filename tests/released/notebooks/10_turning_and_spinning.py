# %%
import numpy as np
import sympy as sp
from sympy.physics.vector import init_vprinting

import pendulum_kit as pk
from pendulum_kit.lessons import spinning as lesson
from pendulum_kit.lessons.spinning import practice

init_vprinting(use_latex="mathjax")  # write a time derivative as a dot
# %%
pk.show(lesson.opening())
# %%
pk.show(lesson.frame_diagram())
# %%
t = sp.symbols("t")


def vector(name):
    first = sp.Function(name + "1")(t)
    second = sp.Function(name + "2")(t)
    third = sp.Function(name + "3")(t)
    return sp.Matrix([first, second, third])


phi = sp.Function("phi")(t)
R = sp.Matrix([[sp.cos(phi), -sp.sin(phi), 0], [sp.sin(phi), sp.cos(phi), 0], [0, 0, 1]])
in_room = R @ vector("u")
in_room
# %%
true_rate = R.T @ in_room.diff(t)
true_rate.expand().subs(sp.sin(phi) ** 2, 1 - sp.cos(phi) ** 2).expand()
# %%
def rate(u, omega):
    return u.diff(t) + omega.cross(u)
# %%
x, y, V, Omega = sp.symbols("x y V Omega")
ant_velocity = ...
practice.ant.check(ant_velocity)
# %%
pk.show(lesson.bead_diagram())
# %%
m, L = sp.symbols("m L", positive=True)
r = sp.Function("r")(t)
position, turning = sp.Matrix([r, 0, 0]), sp.Matrix([0, 0, Omega])

velocity = rate(position, turning)
acceleration = rate(velocity, turning)
velocity, acceleration
# %%
N = sp.symbols("N")
force = sp.Matrix([0, N, 0])
along = sp.Eq(m * acceleration[0], force[0])
across = sp.Eq(m * acceleration[1], force[1])
display(along, across)
# %%
centrifugal = -m * turning.cross(turning.cross(position))
coriolis = -2 * m * turning.cross(position.diff(t))
centrifugal, coriolis
# %%
leaving_guess = ...
practice.leaving.commit(leaving_guess)
# %%
bead = pk.System(
    equations=[along, across],
    coordinates=[r],
    unknowns=[N],
    parameters=[m, L, Omega],
    events=[pk.Event(name="end", when=r**2 > L**2, stop=True)],
    outputs={"centrifugal": centrifugal[0], "coriolis": coriolis[1]},
)
# %%
def slide(**settings):
    return lesson.two_views(bead.simulate(duration=5, **settings), settings)


pk.explore(slide, lesson.sliders.bead)
# %%
practice.leaving.reveal(leaving_guess)
# %%
motor_power = ...
practice.motor.check(motor_power)
# %%
k, L0 = sp.symbols("k L0", positive=True)
r_acceleration = ...
practice.spring.check(r_acceleration)
# %%
pk.show(lesson.book_diagram())
# %%
a, b, c = sp.symbols("a b c", positive=True)
x, y, z = sp.symbols("x y z")
q, omega = sp.Matrix([x, y, z]), vector("omega")
omega1, omega2, omega3 = omega  # a name for each entry

scrap = m / (a * b * c) * q.cross(rate(q, omega))
total = sp.integrate(scrap.expand(), (x, -a / 2, a / 2), (y, -b / 2, b / 2), (z, -c / 2, c / 2))
total = total.applyfunc(sp.factor)
total
# %%
I1, I2, I3 = sp.symbols("I1 I2 I3", positive=True)
solid = {I1: total[0] / omega1, I2: total[1] / omega2, I3: total[2] / omega3}
H_body = sp.Matrix([I1 * omega1, I2 * omega2, I3 * omega3])
H_body
# %%
H_rate = rate(H_body, omega)
sp.Eq(H_rate, sp.Matrix(sp.symbols("M1 M2 M3")))
# %%
bearing_moment = ...
practice.bearings.check(bearing_moment)
# %%
X, Y = vector("X"), vector("Y")
sp.Eq(rate(Y, omega), sp.Matrix([0, 0, 0]))
# %%
air_moment = sp.Matrix([0, 0, 0])
book = pk.System(
    equations=[H_rate.subs(solid) - air_moment, rate(X, omega), rate(Y, omega)],
    states=[omega, X, Y],
    parameters=[m, a, b, c],
    outputs={"I1": solid[I1], "I2": solid[I2], "I3": solid[I3]},
)
# %%
flip_guess = ...
practice.flip.commit(flip_guess)
# %%
def toss(lean, **settings):
    start = {"X1": np.cos(lean), "X2": -np.sin(lean), "Y1": np.sin(lean), "Y2": np.cos(lean)}
    return lesson.tossed_book(book.simulate(duration=6, **start, **settings), settings)


pk.explore(toss, lesson.sliders.book)
# %%
practice.flip.reveal(flip_guess)
# %%
nearly_steady = H_rate.subs(omega2, Omega)
wobble = sp.solve([nearly_steady[0], nearly_steady[2]], [omega1.diff(t), omega3.diff(t)])
differentiated = wobble[omega1.diff(t)].diff(t)
sp.Eq(omega1.diff(t, 2), sp.factor(differentiated.subs(wobble)))
# %%
pk.show(lesson.top_diagram())
# %%
g, rho = sp.symbols("g rho", positive=True)
e, H, up = vector("e"), vector("H"), sp.Matrix([0, 1, 0])
moment = (L * e).cross(-m * g * up)
H_equation = sp.Eq(H.diff(t), moment)
H_equation
# %%
e_equation = sp.Eq(I1 * e.diff(t), H.cross(e))
e_equation
# %%
disc = {I3: m * rho**2 / 2, I1: m * rho**2 / 4 + m * L**2}
tilt = sp.atan2(sp.sqrt(e[0] ** 2 + e[2] ** 2), e[1])
top = pk.System(
    equations=[H_equation, e_equation.subs(disc)],
    states=[e, H],
    parameters=[m, g, L, rho],
    outputs={"tilt": tilt, "M1": moment[0], "M2": moment[1], "M3": moment[2]},
    integrals={"turned": H.dot(e) / disc[I3]},
)
# %%
theta, s, p = sp.symbols("theta s p")
e0 = sp.Matrix([sp.sin(theta), sp.cos(theta), 0])
H0 = I3 * s * e0 + I1 * p * (up - up.dot(e0) * e0)
e0, H0
# %%
faster_guess = ...
practice.faster.commit(faster_guess)
# %%
starting = pk.Formulas(e1=e0[0], e2=e0[1], H1=H0[0].subs(disc), H2=H0[1].subs(disc))


def launch(m, L, rho, theta, s, p):
    start = starting(m=m, L=L, rho=rho, theta=theta, s=s, p=p)
    state = {"e1": start.e1, "e2": start.e2, "H1": start.H1, "H2": start.H2}
    return top.simulate(duration=4, m=m, g=9.8, L=L, rho=rho, **state)


def spin(**settings):
    return lesson.spinning_top(launch(**settings), settings)


pk.explore(spin, lesson.sliders.top)
# %%
practice.faster.reveal(faster_guess)
# %%
precession_rate = ...
practice.precession.check(precession_rate)
# %%
unbalanced = rate(H0, p * up) - (L * e0).cross(-m * g * up)
sp.Eq(sp.factor(unbalanced[2]), 0)
# %%
least_spin = ...
practice.sleeping.check(least_spin)
# %%
slid = bead.simulate(m=0.2, L=1, Omega=1.5, r=0.2, duration=5)
by_hand = 0.2 * np.cosh(1.5 * slid.t[-1])
print(f"At {slid.t[-1]:.3f} s, r is {slid.r[-1]:.7f} m, and the formula gives {by_hand:.7f} m")
# %%
def vertical_H(run):
    H1, H2, H3 = run.I1 * run.omega1, run.I2 * run.omega2, run.I3 * run.omega3
    return H1 * run.Y1 + H2 * run.Y2 + H3 * run.Y3


size = {"m": 0.5, "a": 0.24, "b": 0.16, "c": 0.04}
flight = book.simulate(omega1=0.1, omega2=6, omega3=0.1, X1=1, Y2=1, duration=6, **size)
before, after = vertical_H(flight.at(0)), vertical_H(flight.at(6))
print(f"It starts at {before:.8f} kg m²/s, and ends at {after:.8f} kg m²/s")
# %%
body_moment = sp.Matrix([0, 0, L]).cross(-m * g * Y)
euler_top = pk.System(
    equations=[H_rate.subs(I2, I1).subs(disc) - body_moment, rate(Y, omega)],
    states=[omega, Y],
    parameters=[m, g, L, rho],
)
wheel = {"m": 2, "L": 0.15, "rho": 0.2}
ours = launch(theta=1, s=40, p=0, **wheel)
other = euler_top.simulate(Y1=np.sin(1), Y3=np.cos(1), omega3=40, g=9.8, duration=4, **wheel)
print(f"After 4 s, the tilts are {ours.at(4).tilt:.6f} and {np.arccos(other.at(4).Y3):.6f} rad")
