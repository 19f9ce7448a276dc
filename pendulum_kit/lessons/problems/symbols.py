"""The symbols of all three sets. A student's symbols match these by name."""

import sympy as sp

t = sp.Symbol("t")
m, m1, m2, M, I_G, g, GM = sp.symbols("m m1 m2 M I_G g GM", positive=True)
a, d, L, R, c, k, mu, q, u, F = sp.symbols("a d L R c k mu q u F", positive=True)
alpha, Omega = sp.symbols("alpha Omega", nonnegative=True)
x, y, x1, x2, s, r, theta = (sp.Function(name)(t) for name in "x y x1 x2 s r theta".split())  # noqa: SIM905
x_dot, y_dot, r_dot, theta_dot = (each.diff(t) for each in (x, y, r, theta))
x_ddot, y_ddot, s_ddot, r_ddot, theta_ddot = (each.diff(t, 2) for each in (x, y, s, r, theta))
