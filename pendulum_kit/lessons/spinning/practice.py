"""Lesson 10's exercises and predictions."""

import sympy as sp

from pendulum_kit import Exercise, Mistake, Prediction

from . import ghosts, sliders
from .ghosts import I1, I2, I3, L0, L, Omega, V, g, k, m, omega, r, rho, s, t, x, y

_UNITS = {
    **dict.fromkeys([x, y, r, L, L0, rho], "m"),
    **dict.fromkeys([Omega, s, *omega], "1/s"),
    **dict.fromkeys([I1, I2, I3], "kg*m^2"),
    **{m: "kg", g: "m/s^2", V: "m/s", k: "N/m"},
}

ant = Exercise(
    title="The ant's velocity",
    expected=sp.Matrix([V - Omega * y, Omega * x, 0]),
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=sp.Matrix([V, 0, 0]),
            name="turning left out",
            message="That is the velocity seen from the turntable, which also carries the ant.",
        ),
    ],
    hints=[
        "Apply the rule to the position. Seen from the turntable, it changes at $(V, 0, 0)$.",
        r"Add $(0, 0, \Omega) \times (x, y, 0)$.",
    ],
    solution=r"""
        The ant's own walk is $(V, 0, 0)$, and the turntable adds
        $(0, 0, \Omega) \times (x, y, 0) = (-\Omega y, \Omega x, 0)$.

        ```python
        ant_velocity = [V - Omega * y, Omega * x, 0]
        ```
        """,
    praise="Your arrow stays tangent to the path that the ant takes through the room.",
    picture=ghosts.ant,
)

leaving = Prediction(
    question="Seen from the room, which way is the bead moving as it reaches the end of the rod?",
    choices={
        "along": "That is how it looks from the rod. In the room, the rod's end is moving too.",
        "across": "That is how a stone leaves a sling, but this bead is also sliding outwards.",
        "between": "It slides outwards, and the rod carries it sideways as well.",
    },
    correct="between",
    result=r"""
        The velocity is $(\dot r, \Omega r, 0)$. A bead that starts at rest on the rod, near the
        pivot, ends with these two parts almost equal. So it leaves at about 45° to the rod.
        """,
)

motor = Exercise(
    title="The motor's power",
    expected=2 * m * Omega**2 * r * r.diff(t),
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=sp.S.Zero,
            name="a smooth rod taken to do no work",
            message="That is true of a rod at rest. This one moves in the direction of its force.",
        ),
    ],
    hints=[
        r"The power is $\mathbf{F} \cdot \mathbf{v}$, with $\mathbf{v}$ seen from the room.",
        r"The only force is $N$, across the rod. In that direction the bead moves at $\Omega r$.",
    ],
    solution=r"""
        The rod pushes with $N = 2 m \Omega \dot r$ on a bead that moves that way at $\Omega r$.

        ```python
        motor_power = 2 * m * Omega**2 * r * r.diff(t)
        ```
        """,
    praise="The integral of your power over time equals the kinetic energy that is gained.",
    picture=ghosts.motor,
)

spring = Exercise(
    title="A bead on a spring",
    expected=Omega**2 * r - k * (r - L0) / m,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=-(Omega**2) * r - k * (r - L0) / m,
            name="centripetal term on the wrong side",
            message=r"With that sign, rotation pulls the bead in. The acceleration is $\ddot r - "
            r"\Omega^2 r$: what sign has its last term on the other side of the equation?",
        ),
    ],
    hints=[
        "The acceleration is the same formula as before. Only the force along the rod is new.",
        r"Solve $m (\ddot r - \Omega^2 r) = -k (r - L_0)$ for $\ddot r$.",
    ],
    solution=r"""
        Along the rod, $m (\ddot r - \Omega^2 r) = -k (r - L_0)$. The rotation acts like a spring
        of negative stiffness, and the bead escapes if $\Omega^2 > k/m$.

        ```python
        r_acceleration = Omega**2 * r - k * (r - L0) / m
        ```
        """,
    praise="The bead oscillates, more slowly than it would on a rod at rest.",
    picture=ghosts.spring,
)

bearings = Exercise(
    title="A book on a tilted axle",
    expected=(I2 - I1) * omega[0] * omega[1],
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=sp.S.Zero,
            name="steady turning taken to need no moment",
            message=r"That would be right if $\mathbf{H}$ were constant. But it is not parallel to "
            r"$\boldsymbol\omega$, so it rotates with the book.",
        ),
    ],
    hints=[
        r"Every $\dot\omega$ is zero, so $\mathbf{M} = \boldsymbol\omega \times \mathbf{H}$.",
        r"The third entry of that cross product is $\omega_1 H_2 - \omega_2 H_1$.",
    ],
    solution=r"""
        With $\dot\omega_3 = 0$, the third of Euler's equations leaves
        $M_3 = (I_2 - I_1)\,\omega_1 \omega_2$.

        ```python
        bearing_moment = (I2 - I1) * omega1 * omega2
        ```
        """,
    praise="This moment rotates with the body and shakes the bearings, which is why wheels are "
    "balanced.",
    picture=ghosts.bearings,
    sliders={edge: sliders.book[edge] for edge in "abc"},
)

flip = Prediction(
    question="About which of its axes will the book not spin steadily?",
    choices={
        "x": "That axis has the least moment of inertia, and a small wobble about it stays small.",
        "y": "That axis has the intermediate moment of inertia.",
        "z": "That axis has the greatest moment of inertia, so the book spins like a thrown plate.",
    },
    correct="y",
    result="Spun about $y'$, the book turns over again and again, with no moment acting on it.",
)

faster = Prediction(
    question="With twice the spin, how does the axle go round the vertical?",
    choices={
        "faster": r"More spin makes $\mathbf{H}$ longer, but the moment on it is no larger.",
        "same": r"The moment is the same, but it has a longer $\mathbf{H}$ to turn.",
        "slower": r"The same moment takes longer to turn a longer $\mathbf{H}$.",
    },
    correct="slower",
    result="It goes round about half as fast, and its nutation is about a quarter as large.",
)

precession = Exercise(
    title="Steady precession",
    expected=2 * g * L / (rho**2 * s),
    units=_UNITS,
    ranges={s: (5, 80)},
    definitions=ghosts.DISC,
    mistakes=[
        Mistake(
            answer=g * L / ((rho**2 / 4 + L**2) * s),
            name="wrong moment of inertia",
            message="That is $m g L / (I_1 s)$. Which moment of inertia belongs to the spin about "
            "the axle?",
        ),
    ],
    hints=[
        r"The horizontal part of $\mathbf{H}$ has length $I_3 s$, and goes round at the rate $p$. "
        "How fast does its tip move?",
        "The tip moves at $p I_3 s$, which must equal the moment $m g L$. Put in the disc's $I_3$.",
    ],
    solution=r"""
        The vertical part of $\mathbf{H}$ is constant. The horizontal part, $I_3 s$, rotates at the
        rate $p$, so it changes at the rate $p I_3 s$. That equals the moment $m g L$, and so
        $p = m g L / (I_3 s)$. With $I_3 = \tfrac12 m \rho^2$, the mass cancels.

        ```python
        precession_rate = 2 * g * L / (rho**2 * s)
        ```
        """,
    praise="Started at your rate, the axle stays horizontal, with no nutation.",
    picture=ghosts.precession,
)

sleeping = Exercise(
    title="The least spin of a sleeping top",
    expected=2 * sp.sqrt(I1 * m * g * L) / I3,
    units=_UNITS,
    hints=[
        r"Upright, $\cos\theta = 1$, and the quadratic is $I_1 p^2 - I_3 s\,p + m g L = 0$.",
        "$A p^2 + B p + C = 0$ has real roots if $B^2 - 4AC$ is not negative.",
    ],
    solution=r"""
        The roots of $I_1 p^2 - I_3 s\,p + m g L = 0$ are real if $(I_3 s)^2 \ge 4 I_1 m g L$.

        ```python
        least_spin = 2 * sp.sqrt(I1 * m * g * L) / I3
        ```
        """,
    praise="For our wheel that is 21.9 rad/s. At this limit, a top leans a little and recovers.",
    picture=ghosts.least_spin,
)
