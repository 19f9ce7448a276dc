"""Lesson 10's exercises and predictions."""

import sympy as sp

from pendulum_kit import Exercise, Mistake, Prediction
from pendulum_kit.lessons.spinning import ghosts
from pendulum_kit.lessons.spinning.ghosts import (
    I1,
    I2,
    I3,
    L0,
    L,
    Omega,
    V,
    g,
    k,
    m,
    omega,
    r,
    rho,
    s,
    t,
    x,
    y,
)  # fmt: skip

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
            message="That is what someone riding on the turntable sees. It carries the ant too.",
        ),
        Mistake(
            answer=sp.Matrix([-Omega * y, Omega * x, 0]),
            name="walking left out",
            message="That would be right for an ant that stood still on the turntable.",
        ),
        Mistake(
            answer=sp.Matrix([V + Omega * y, -Omega * x, 0]),
            name="cross product reversed",
            message=r"The order matters, and $\boldsymbol\omega$ comes first. Which way does an "
            "anticlockwise turn carry a point on the $x'$ axis?",
        ),
        Mistake(
            answer=sp.Matrix([V, Omega * V, 0]),
            name="velocity crossed in place of position",
            message="You are differentiating the position, "
            r"so cross $\boldsymbol\omega$ with that.",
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
    ghost=ghosts.ant,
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
            answer=m * Omega**2 * r * r.diff(t),
            name="half of the power",
            message="The bead gains speed both along the rod and across it. "
            "Use the real force $N$, with its factor of 2, and not the centrifugal force.",
        ),
        Mistake(
            answer=2 * m * Omega * r * r.diff(t),
            name="moment for power",
            message="That is the motor's moment, $rN$. How fast does a moment do work?",
        ),
        Mistake(
            answer=2 * m * Omega * r.diff(t) ** 2,
            name="speed along the rod used",
            message="$N$ acts across the rod, so it works on the velocity across the rod.",
        ),
        Mistake(
            answer=sp.S.Zero,
            name="a smooth rod taken to do no work",
            message="A smooth rod does no work if it stands still. "
            "This one moves the way it pushes.",
        ),
    ],
    hints=[
        r"A force does work at the rate $\mathbf{F} \cdot \mathbf{v}$, "
        r"with the room's $\mathbf{v}$.",
        r"The only force is $N$, across the rod. In that direction the bead moves at $\Omega r$.",
    ],
    solution=r"""
        The rod pushes with $N = 2 m \Omega \dot r$ on a bead that moves that way at $\Omega r$.

        ```python
        motor_power = 2 * m * Omega**2 * r * r.diff(t)
        ```
        """,
    praise="Your power, added up over time, accounts for all the kinetic energy that is gained.",
    ghost=ghosts.motor,
)

spring = Exercise(
    title="A bead on a spring",
    expected=ghosts.SPRING,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=-k * (r - L0) / m,
            name="turning left out",
            message="That is for a rod at rest. "
            r"The acceleration along this one is not just $\ddot r$.",
        ),
        Mistake(
            answer=-(Omega**2) * r - k * (r - L0) / m,
            name="centripetal term on the wrong side",
            message=r"The acceleration is $\ddot r - \Omega^2 r$. What happens to that minus sign "
            "when you move the term across?",
        ),
        Mistake(
            answer=Omega**2 * r - k * r / m,
            name="natural length left out",
            message="The spring pulls in proportion to its stretch, not its whole length.",
        ),
        Mistake(
            answer=Omega**2 * r - k * (r - L0),
            name="force for acceleration",
            message="The spring's term is a force. What turns a force into an acceleration?",
        ),
    ],
    hints=[
        "The acceleration is the same formula as before. Only the force along the rod is new.",
        r"Solve $m (\ddot r - \Omega^2 r) = -k (r - L_0)$ for $\ddot r$.",
    ],
    solution=r"""
        Along the rod, $m (\ddot r - \Omega^2 r) = -k (r - L_0)$. The turning acts like a spring
        of negative stiffness, which wins if $\Omega^2 > k/m$.

        ```python
        r_acceleration = Omega**2 * r - k * (r - L0) / m
        ```
        """,
    praise="The bead oscillates, more slowly than it would on a rod at rest.",
    ghost=ghosts.spring,
)

bearings = Exercise(
    title="A book on a slanting axle",
    expected=ghosts.BEARINGS,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=sp.S.Zero,
            name="steady turning taken to need no moment",
            message=r"$\boldsymbol\omega$ is constant, but $\mathbf{H}$ is not parallel to it, "
            "and is carried round with the book. Changing its direction takes a moment.",
        ),
        Mistake(
            answer=(I1 - I2) * omega[0] * omega[1],
            name="moment on the bearings",
            message="That is the book's moment on the bearings, the opposite of theirs on it. "
            r"Check the order in $\boldsymbol\omega \times \mathbf{H}$.",
        ),
        Mistake(
            answer=(I2 + I1) * omega[0] * omega[1],
            name="cross product's terms added",
            message="Each entry of a cross product is the *difference* of two products.",
        ),
        *(
            Mistake(
                answer=difference * omega[0] * omega[1],
                name="moment of inertia from another row",
                message="$I_3$ belongs in the products of Euler's other two equations. Which "
                "row holds $M_3$?",
            )
            for difference in (I3 - I2, I2 - I3, I1 - I3, I3 - I1)
        ),
    ],
    hints=[
        r"Every $\dot\omega$ is zero, "
        r"which leaves $\mathbf{M} = \boldsymbol\omega \times \mathbf{H}$.",
        r"The third entry of that cross product is $\omega_1 H_2 - \omega_2 H_1$.",
    ],
    solution=r"""
        With $\dot\omega_3 = 0$, the third of Euler's equations leaves
        $M_3 = (I_2 - I_1)\,\omega_1 \omega_2$.

        ```python
        bearing_moment = (I2 - I1) * omega1 * omega2
        ```
        """,
    praise="This moment turns with the body and shakes the bearings, which is why wheels are "
    "balanced.",
    ghost=ghosts.bearings,
)

flip = Prediction(
    question="About which of its axes will the book not spin steadily?",
    choices={
        "x": "That axis has the least moment of inertia, and a small wobble about it stays small.",
        "y": "That axis has the middle moment of inertia.",
        "z": "That axis has the greatest moment of inertia, "
        "and the book spins like a thrown plate.",
    },
    correct="y",
    result="Spun about $y'$, the book turns over again and again, with no moment acting on it.",
)

faster = Prediction(
    question="With twice the spin, how does the axle go round the vertical?",
    choices={
        r"faster": r"More spin makes $\mathbf{H}$ longer, "
        "but the moment that turns it is no larger.",
        "same": r"The moment is the same, but it has a longer $\mathbf{H}$ to turn.",
        "slower": r"The same moment takes longer to turn a longer $\mathbf{H}$.",
    },
    correct="slower",
    result="It goes round about half as fast, and its nods are about a quarter as deep.",
)

precession = Exercise(
    title="Steady precession",
    expected=ghosts.PRECESSION,
    units=_UNITS,
    ranges={s: (5, 80)},
    definitions={I3: m * rho**2 / 2, I1: m * rho**2 / 4 + m * L**2},
    mistakes=[
        Mistake(
            answer=g * L / (rho**2 * s),
            name="hoop for disc",
            message=r"Our wheel is not a hoop but a disc, with $I_3 = \tfrac12 m \rho^2$.",
        ),
        Mistake(
            answer=g * L / ((rho**2 / 4 + L**2) * s),
            name="wrong moment of inertia",
            message="The spin is about the axle. Which moment of inertia belongs to that axis?",
        ),
        Mistake(
            answer=rho**2 * s / (2 * g * L),
            name="ratio upside down",
            message="That says that more spin gives faster precession. What did the sliders show?",
        ),
    ],
    hints=[
        r"The level part of $\mathbf{H}$ has length $I_3 s$, and goes round at the rate $p$. "
        "How fast does its tip move?",
        "The tip moves at $p I_3 s$, which must equal the moment $m g L$. Put in the disc's $I_3$.",
    ],
    solution=r"""
        The vertical part of $\mathbf{H}$ is constant. The level part, $I_3 s$, turns at the rate
        $p$, so it changes at the rate $p I_3 s$. That equals the moment $m g L$, and so
        $p = m g L / (I_3 s)$. With $I_3 = \tfrac12 m \rho^2$, the mass cancels.

        ```python
        precession_rate = 2 * g * L / (rho**2 * s)
        ```
        """,
    praise="Launched at your rate, the axle stays level and does not nod at all.",
    ghost=ghosts.precession,
)

sleeping = Exercise(
    title="The least spin that stays up",
    expected=ghosts.LEAST_SPIN,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=sp.sqrt(I1 * m * g * L) / I3,
            name="the discriminant's 4 left out",
            message="The discriminant of $A p^2 + B p + C$ is $B^2 - 4AC$. Have you kept the 4?",
        ),
        Mistake(
            answer=4 * I1 * m * g * L / I3**2,
            name="square root left out",
            message="That is $s^2$. One step remains.",
        ),
        Mistake(
            answer=2 * sp.sqrt(I3 * m * g * L) / I1,
            name="moments of inertia swapped",
            message="In the quadratic, which moment of inertia multiplies the spin?",
        ),
        Mistake(
            answer=2 * sp.sqrt(I1 * m * g * L / I3),
            name="only the spin squared",
            message="In $B^2 - 4AC$ the whole of $B$ is squared, and it holds $I_3$ too.",
        ),
    ],
    hints=[
        r"Upright, $\cos\theta = 1$, and the quadratic is $I_1 p^2 - I_3 s\,p + m g L = 0$.",
        "$A p^2 + B p + C = 0$ has real roots as long as $B^2 - 4AC$ is not negative.",
    ],
    solution=r"""
        The roots of $I_1 p^2 - I_3 s\,p + m g L = 0$ are real if $(I_3 s)^2 \ge 4 I_1 m g L$.

        ```python
        least_spin = 2 * sp.sqrt(I1 * m * g * L) / I3
        ```
        """,
    praise="For our wheel that is 21.9 rad/s. Right on the limit, "
    "a top leans a little and recovers.",
    ghost=ghosts.least_spin,
)
