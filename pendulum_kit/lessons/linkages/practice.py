"""Lesson 09's exercises and predictions."""

import sympy as sp
from sympy import cos, pi, sin, sqrt, tan

from pendulum_kit import Exercise, Mistake, Prediction

from . import ghosts, sliders

L1, L2, s, F, Q, b, m, g, k, u = sp.symbols("L1 L2 s F Q b m g k u", positive=True)
mu_s, mu_k = sp.symbols("mu_s mu_k", positive=True)
theta1, alpha, e = sp.symbols("theta1 alpha e", real=True)

halfway = Prediction(
    question="With the crank at 90°, how much of its stroke has the piston covered?",
    choices={
        "less": "The rod's angle does matter, but a sloping rod spans less of the slide.",
        "half": "That is true of the elbow, but the rod is no longer horizontal.",
        "more": "The sloping rod pulls the piston nearer to the crank.",
    },
    correct="more",
    result=r"""
        Halfway is $x = L_2$. At 90°, Pythagoras puts the piston at $\sqrt{L_2^2 - L_1^2}$, which
        is nearer to the crank. In the plot, the piston's curve is below the cosine.
        """,
)

raised = Exercise(
    title="A raised slide",
    expected=L1 * cos(theta1) + sqrt(L2**2 - (L1 * sin(theta1) - e) ** 2),
    ranges={L1: (0.1, 0.5), L2: (1, 2), e: (-0.4, 0.4)},
    units={L1: "m", L2: "m", e: "m"},
    mistakes=[
        Mistake(
            answer=L1 * cos(theta1) - sqrt(L2**2 - (L1 * sin(theta1) - e) ** 2),
            name="other way of closing",
            message="That closes the loop too, but with the piston to the left of the elbow.",
        ),
    ],
    hints=[
        "Draw a right-angled triangle with the rod as its hypotenuse, and one side on the slide.",
        r"Its vertical side is the elbow's height above the slide, $L_1 \sin\theta_1 - e$.",
    ],
    solution=r"""
        The elbow is at $x = L_1 \cos\theta_1$, and $L_1 \sin\theta_1 - e$ above the slide.
        Pythagoras' theorem gives the horizontal distance from the elbow to the piston.

        ```python
        x_raised = L1 * sp.cos(theta1) + sp.sqrt(L2**2 - (L1 * sp.sin(theta1) - e) ** 2)
        ```
        """,
    praise="The two strokes now take different times. A shaping machine uses that to cut slowly "
    "and return quickly.",
    picture=ghosts.raised,
)

ruler = Exercise(
    title="The instantaneous centre",
    expected=s * tan(theta1),
    units={s: "m", L1: "m", L2: "m"},
    mistakes=[
        Mistake(
            answer=s / cos(theta1),
            name="distance for height",
            message="That is how far $C$ is along the crank's line, from its bearing. How far is "
            "it above the slide?",
        ),
    ],
    hints=[
        "The piston moves along $x$, so $C$ is straight above or below it.",
        "The elbow moves at right angles to the crank, so $C$ is on the line of the crank.",
    ],
    solution=r"""
        The line of the crank, $y = x \tan\theta_1$, meets the vertical line $x = s$.

        ```python
        centre_height = s * sp.tan(theta1)
        ```
        """,
    praise="At 90° the two lines are parallel: for that instant the rod does not turn at all.",
    picture=ghosts.ruler,
    sliders=sliders.crank,
)

longest = Exercise(
    title="The longest crank",
    expected=0.45,
    tolerance=0.01,
    mistakes=[
        Mistake(
            answer=0.95,
            name="only the stretched pose tested",
            message="That crank can point away from the pivot. When it points *at* the pivot, can "
            "the coupler and the rocker span so short a distance?",
        ),
        Mistake(
            answer=0.7,
            name="shortest taken as enough",
            message="That crank is no longer than any other link, but being shortest is not "
            "enough. Add the longest link to it, and compare with the other two.",
        ),
        Mistake(
            answer=3.05,
            name="closing taken for turning",
            message="That is the longest crank with which the loop closes at all, in one pose.",
        ),
    ],
    hints=[
        "Which link is the longest? It need not be the ground.",
        "At the limit, crank + longest equals the sum of the other two.",
    ],
    solution=r"""
        The coupler is longest, so Grashof's condition is $L_1 + 1.3 \le 0.7 + 1.05$.

        ```python
        longest_crank = 0.7 + 1.05 - 1.3
        ```
        """,
    praise="At this limit all the links lie in line once in each revolution, so a designer would "
    "choose a slightly shorter crank.",
    picture=ghosts.longest,
)

light = Prediction(
    question="What does the engine do with a flywheel of 0.5 kg?",
    choices={
        "faster": "It does accelerate faster, but it slows down just as easily.",
        "same": "The steam could do as much work in a revolution, if the crank completed one.",
        "stop": "It starts quickly, and stalls at the first dead centre.",
    },
    correct="stop",
    result="""
        Near a dead centre the steam gives almost no torque, but the load still takes energy, which
        must come from the kinetic energy. A flywheel stores energy in the middle of each stroke,
        and returns it at the ends.
        """,
)

steady = Exercise(
    title="The engine's steady speed",
    expected=(2 * F * L1 / pi - Q) / b,
    units={F: "N", L1: "m", Q: "N*m", b: "N*m*s"},
    mistakes=[
        Mistake(
            answer=(F * L1 - Q) / b,
            name="velocity coefficient taken as constant",
            message="That is the speed if the torque is always $F L_1$, but it falls to zero at "
            "the dead centres. How much work is done in one revolution?",
        ),
    ],
    hints=[
        "Work is force times distance. How far does the piston travel in one revolution?",
        r"A steady torque $Q + b\omega$ takes $2\pi\,(Q + b\omega)$ of energy per revolution.",
    ],
    solution=r"""
        The steam pushes through two strokes of $2 L_1$, so $4 F L_1 = 2\pi\,(Q + b\omega)$.

        ```python
        steady_speed = (2 * F * L1 / sp.pi - Q) / b
        ```
        """,
    praise="For our engine that is 6.7 rad/s. $M$ is not in it: a flywheel supplies no energy.",
    picture=ghosts.steady,
)

resting = Prediction(
    question=r"Is the friction on the resting block less than, equal to or more than $\mu_s N$?",
    choices={
        "less": "Static friction is only as large as it needs to be.",
        "equal": "That is more than the 3.35 N that pulls downhill, so the block would go uphill.",
        "more": r"$\mu_s N$ is the most that static friction can give.",
    },
    correct="less",
    result=r"""
        The block does not accelerate, so friction just cancels $m g \sin\alpha = 3.35$ N. That
        reaches the limit, $\mu_s m g \cos\alpha$, only when $\tan\alpha = \mu_s$.
        """,
)

uphill = Exercise(
    title="Sliding uphill",
    expected=g * (sin(alpha) + mu_k * cos(alpha)),
    ranges={alpha: (0.05, 1.5)},
    units={m: "kg", g: "m/s^2"},
    mistakes=[
        Mistake(
            answer=g * (sin(alpha) - mu_k * cos(alpha)),
            name="friction always uphill",
            message="That is for a block that slides down. Friction opposes the *velocity*.",
        ),
        Mistake(
            answer=g * (sin(alpha) + mu_s * cos(alpha)),
            name="static for kinetic",
            message=r"That has $\mu_s$, which only sets the limit for a block that is stuck. This "
            "one is sliding.",
        ),
        Mistake(
            answer=g * (sin(alpha) + mu_k),
            name="normal force taken as weight",
            message="That would be right if $N$ were the whole weight. On a slope it is less: "
            "look at `newton_across`.",
        ),
    ],
    hints=[
        r"On the way up, $v$ is negative. What is the sign of $f$ while the block slides?",
        "Take $N$ from `newton_across`, and put $f$ into `newton_along`.",
    ],
    solution=r"""
        Friction points downhill, with $f = \mu_k m g \cos\alpha$, and the mass cancels.

        ```python
        uphill_acceleration = g * (sp.sin(alpha) + mu_k * sp.cos(alpha))
        ```
        """,
    praise="So a block that slides back takes longer to come down than it took to go up.",
    picture=ghosts.uphill,
)

creak = Exercise(
    title="Time spent stuck",
    expected=2 * (mu_s - mu_k) * m * g / (k * u),
    units={m: "kg", g: "m/s^2", k: "N/m", u: "m/s"},
    mistakes=[
        Mistake(
            answer=mu_s * m * g / (k * u),
            name="gripping at x = 0",
            message="That is the time until the first slip, which starts with the spring relaxed. "
            "Where does the block stick again after a slip?",
        ),
        Mistake(
            answer=2 * mu_s * m * g / (k * u),
            name="swing centred on x = 0",
            message="That is right for a swing centred on $x = 0$. But friction pushes forwards "
            "all through the slip, which shifts the centre.",
        ),
    ],
    hints=[
        r"While it slides, the block swings about the point where $k x = \mu_k m g$.",
        r"It slips at $k x = \mu_s m g$, with velocity $u$. A swing is symmetrical: where else is "
        "its velocity $u$?",
    ],
    solution=r"""
        The block slips $(\mu_s - \mu_k)\,m g / k$ beyond the middle of its swing, with velocity
        $u$. It next has that velocity as far on the other side, and sticks. The belt then carries
        it across twice that distance.

        ```python
        time_stuck = 2 * (mu_s - mu_k) * m * g / (k * u)
        ```
        """,
    praise=r"Oil makes $\mu_s - \mu_k$ smaller, and a greater speed $u$ shortens the time too.",
    picture=ghosts.time_stuck,
)
