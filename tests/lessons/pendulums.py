"""What the tests of the pendulum lessons share: an independent solution, and random settings."""

import numpy as np
from scipy.integrate import solve_ivp


def by_momenta(theta1, theta2, duration, values, events=None):
    """Solve Hamilton's equations, which share no code with the lessons or the kit."""
    m1, m2, L1, L2, g = (values[name] for name in ("m1", "m2", "L1", "L2", "g"))
    a, c = (m1 + m2) * L1**2, m2 * L2**2

    def slope(t, state):
        q1, q2, p1, p2 = state
        b = m2 * L1 * L2 * np.cos(q1 - q2)
        w1, w2 = (c * p1 - b * p2) / (a * c - b * b), (a * p2 - b * p1) / (a * c - b * b)
        twist = m2 * L1 * L2 * w1 * w2 * np.sin(q1 - q2)
        return w1, w2, -twist - (m1 + m2) * g * L1 * np.sin(q1), twist - m2 * g * L2 * np.sin(q2)

    options = {"rtol": 1e-13, "atol": 1e-13, "dense_output": not events, "events": events}
    return solve_ivp(slope, (0, duration), [theta1, theta2, 0, 0], "DOP853", **options)


def random_bodies(random):
    """Return masses and lengths from the sliders' ranges."""
    m1, m2 = 10 ** random.uniform(-1, 1, 2)
    L1, L2 = random.uniform(0.1, 3, 2)
    return {"m1": m1, "m2": m2, "L1": L1, "L2": L2}


def trust_of(scene):
    """Return the time that the player marks on this scene's timeline."""
    return scene.trusted_until()
