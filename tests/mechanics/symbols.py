"""What the engine's tests write their equations in."""

import sympy as sp

import pendulum_kit as pk

t, m, g, L, e, k, T = sp.symbols("t m g L e k T")
x, y, theta, phi = (sp.Function(name)(t) for name in ("x", "y", "theta", "phi"))
v, a, vy, ay = x.diff(t), x.diff(t, 2), y.diff(t), y.diff(t, 2)


def single(acceleration, **more):
    return pk.System(equations=[sp.Eq(a, acceleration)], coordinates=[x], **more)
