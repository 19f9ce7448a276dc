# %%
import numpy as np
import sympy as sp

import pendulum_kit as pk
from pendulum_kit.lessons import steering as lesson
from pendulum_kit.lessons.steering import practice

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
J = tip.jacobian([theta1, theta2])
J
# %%
X, Y = sp.symbols("X Y", real=True)
distance_squared = sp.Eq(X**2 + Y**2, sp.trigsimp(sp.expand(tip.dot(tip))))
distance_squared
# %%
cosine = sp.solve(distance_squared, sp.cos(theta2))[0]
sp.Eq(sp.cos(theta2), cosine)
# %%
ahead, aside = tip.subs(theta1, 0)
lead = sp.atan2(aside, ahead)
shoulder = sp.atan2(Y, X) - lead
sp.Eq(theta1, shoulder)
# %%
elbow_formula = pk.Formulas(cosine=cosine)


def cosine_at(X, Y, L1, L2):
    return elbow_formula(X=X, Y=Y, L1=L1, L2=L2).cosine


print(cosine_at(1.6, 0, 1, 0.6))
# %%
def bends(c):
    if abs(c) > 1 + 1e-12:
        return []  # out of reach
    elif c > 1 - 1e-12:
        return [0.0]  # straight
    elif c < -1 + 1e-12:
        return [np.pi]  # folded
    else:
        return [np.arccos(c), -np.arccos(c)]
# %%
shoulder_formula = pk.Formulas(theta1=shoulder)


def shoulder_at(X, Y, L1, L2, theta2):
    return shoulder_formula(X=X, Y=Y, L1=L1, L2=L2, theta2=theta2).theta1


def poses(X, Y, L1, L2):
    c = cosine_at(X, Y, L1, L2)
    return [(shoulder_at(X, Y, L1, L2, bend), bend) for bend in bends(c)]
# %%
arm = pk.Formulas(elbow=elbow, tip=tip)


def reach(X, Y, L1, L2):
    found = [arm(theta1=a, theta2=b, L1=L1, L2=L2) for a, b in poses(X, Y, L1, L2)]
    return lesson.reaching(X, Y, L1, L2, found)


pk.explore(reach, lesson.target_sliders)
# %%
ring_area = ...
practice.ring.check(ring_area)
# %%
def other_pose(theta1, theta2, L1, L2):
    return ...


practice.mirror.check(other_pose)
# %%
determinant = sp.trigsimp(J.det())
J_inverse = J.adjugate() / determinant
J_inverse
# %%
t, size = sp.symbols("t size", real=True)
phase = 2 * sp.pi * t / 4
curves = {
    "line": size * sp.Matrix([t / 4, 0]),
    "circle": size / 2 * sp.Matrix([-sp.cos(phase), sp.sin(phase)]),
    "yours": size / 2 * sp.Matrix([-sp.cos(phase), sp.sin(2 * phase) / 2]),
}
curves["circle"].subs(size, 1).diff(t)
# %%
vx, vy = sp.symbols("vx vy", real=True)
wanted = sp.Matrix([vx, vy])
exact = lesson.Controller(rates=J_inverse @ wanted, elbow=elbow, tip=tip)


def draw(curve, **settings):
    return lesson.drawing(exact.follow(curves[curve], **settings))


pk.explore(draw, lesson.curve_sliders(curves))
# %%
edge_guess = ...
practice.edge.commit(edge_guess)
# %%
start = {"theta1": np.radians(50), "theta2": np.radians(-120), "L1": 1, "L2": 0.8}
stretch = exact.follow(curves["line"], size=0.88, **start)
pk.show(lesson.drawing(stretch, draggable=False))
# %%
practice.edge.reveal(edge_guess)
# %%
jacobian = pk.Formulas(J=J)
for degrees in [90, 30, 10, 1]:
    pose = jacobian(theta1=0, theta2=np.radians(degrees), L1=1, L2=0.8)
    sigma1, sigma2 = np.linalg.svd(pose.J, compute_uv=False)
    print(f"θ2 = {degrees:2}°:  σ1 = {sigma1:.3f} m,  σ2 = {sigma2:.3f} m")
# %%
r, v = sp.symbols("r v", positive=True)
elbow_rate = ...
practice.outwards.check(elbow_rate)
# %%
damping = sp.symbols("damping", positive=True)
A = sp.trigsimp(sp.expand(J.T @ J)) + damping**2 * sp.eye(2)
A.subs(damping, sp.Symbol("lambda"))
# %%
sp.collect(sp.expand(A.det()), damping, sp.trigsimp).subs(damping, sp.Symbol("lambda"))
# %%
tamed = lesson.Controller(rates=A.LUsolve(J.T @ wanted), elbow=elbow, tip=tip)


def compare(curve, **settings):
    path = curves[curve]
    return lesson.comparison(tamed.follow(path, **settings), exact.follow(path, **settings))


pk.explore(compare, lesson.damping_sliders(curves))
# %%
choices = [0.01, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3]
runs = [tamed.follow(curves["line"], size=0.88, damping=each, **start) for each in choices]
pk.show(lesson.price(runs))
# %%
highest_rate = ...
practice.ceiling.check(highest_rate)
# %%
m1, m2, g = sp.symbols("m1 m2 g", nonnegative=True)
Px, Py = sp.symbols("P_x P_y", real=True)
V = m1 * g * elbow[1] + m2 * g * tip[1]
holding = sp.Matrix([V.diff(theta1), V.diff(theta2)])
torques = holding - J.T @ sp.Matrix([Px, Py])
torques.subs(g, 0)  # the push's share
# %%
strong_guess = ...
practice.strong.commit(strong_guess)
# %%
tau1, tau2 = sp.symbols("tau1 tau2", real=True)
bearable = J_inverse.T @ (holding - sp.Matrix([tau1, tau2]))
statics = pk.Formulas(elbow=elbow, tip=tip, J=J, torques=torques, bearable=bearable)
times = np.linspace(0, 6, 181)
east, north = np.cos(2 * np.pi * times / 6), np.sin(2 * np.pi * times / 6)  # a unit circle


def resist(push, limit=30, **pose):
    circles = {"P_x": push * east, "P_y": push * north, "tau1": limit * east, "tau2": limit * north}
    return lesson.pushing(times, statics(g=9.8, **circles, **pose), limit)


pk.explore(resist, lesson.push_sliders)
# %%
practice.strong.reveal(strong_guess)
# %%
peg_force = ...
practice.wall.check(peg_force)
# %%
end = stretch.goal[:, -1]  # the last point of the line
print("Steered:", np.round([stretch.theta1[-1], stretch.theta2[-1]], 6))
print("Step 1: ", np.round(poses(end[0], end[1], 1, 0.8)[1], 6))
print("The kit:", np.round(pk.TwoLinkArm(L1=1, L2=0.8).inverse_kinematics(end[0], end[1])[1], 6))
# %%
k = sp.symbols("k", positive=True)
command = ...
practice.feedback.check(command)
# %%
asked = wanted
steered = lesson.Controller(rates=A.LUsolve(J.T @ asked), elbow=elbow, tip=tip)


def steer(curve, **settings):
    path = curves[curve]
    return lesson.comparison(steered.follow(path, **settings), exact.follow(path, **settings))


pk.explore(steer, lesson.damping_sliders(curves))
