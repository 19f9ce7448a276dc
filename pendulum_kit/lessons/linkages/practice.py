"""Lesson 09's exercises and predictions."""

from typing import Any

import sympy as sp
from sympy import cos, pi, sin, sqrt, tan

from pendulum_kit import Exercise, Mistake, Prediction
from pendulum_kit.lessons.linkages import ghosts

L1, L2, s, F, Q, b, m, g, k, u = sp.symbols("L1 L2 s F Q b m g k u", positive=True)
mu_s, mu_k = sp.symbols("mu_s mu_k", positive=True)
theta1, alpha, e = sp.symbols("theta1 alpha e", real=True)

_STEADY = (2 * F * L1 / pi - Q) / b
_UPHILL = g * (sin(alpha) + mu_k * cos(alpha))
_CREAK = 2 * (mu_s - mu_k) * m * g / (k * u)


def _slip(answer: Any, name: str, message: str) -> Mistake:
    return Mistake(answer=answer, name=name, message=message)


halfway = Prediction(
    question="With the crank upright, how much of its stroke has the piston covered?",
    choices={
        "less": "The rod's slant does matter, but a slanting rod reaches less far along the slide.",
        "half": "That is true of the elbow, but the rod between them is no longer level.",
        "more": "The slanting rod draws the piston further in.",
    },
    correct="more",
    result=r"""
        Halfway is $x = L_2$. At 90°, Pythagoras puts the piston at $\sqrt{L_2^2 - L_1^2}$, which
        is nearer to the crank. In the plot, it dips below the dashed cosine.
        """,
)

raised = Exercise(
    title="A raised slide",
    expected=L1 * cos(theta1) + sqrt(L2**2 - (L1 * sin(theta1) - e) ** 2),
    ranges={L1: (0.1, 0.5), L2: (1, 2), e: (-0.4, 0.4)},
    units={L1: "m", L2: "m", e: "m"},
    mistakes=[
        _slip(
            L1 * cos(theta1) + sqrt(L2**2 - (L1 * sin(theta1) + e) ** 2),
            "slide lowered",
            "Raising the slide brings it *nearer* to an elbow that is above it.",
        ),
        _slip(
            L1 * cos(theta1) + sqrt(L2**2 - (L1 * sin(theta1)) ** 2),
            "slide not raised",
            "That is the piston of step 1. How far is the elbow above the raised slide?",
        ),
        _slip(
            sqrt(L2**2 - (L1 * sin(theta1) - e) ** 2),
            "measured from the elbow",
            "That is how far the piston is to the right of the elbow. Where is the elbow?",
        ),
        _slip(
            L1 * cos(theta1) + sqrt(L2**2 + (L1 * sin(theta1) - e) ** 2),
            "rod not the hypotenuse",
            "The rod is the longest side of its right-angled triangle.",
        ),
        _slip(
            L1 * cos(theta1) - sqrt(L2**2 - (L1 * sin(theta1) - e) ** 2),
            "other way of closing",
            "That closes the loop too, but with the piston to the left of the elbow.",
        ),
        _slip(
            L1 * cos(theta1) + sqrt(L2**2 - (L1 * sin(theta1)) ** 2 - e**2),
            "difference squared term by term",
            "Find the elbow's height above the slide first, and then square the whole of it.",
        ),
    ],
    hints=[
        "Draw a right-angled triangle with the rod as its hypotenuse, and one side on the slide.",
        r"Its upright side is the elbow's height above the slide, $L_1 \sin\theta_1 - e$.",
    ],
    solution=r"""
        The elbow is at $x = L_1 \cos\theta_1$, and $L_1 \sin\theta_1 - e$ above the slide.
        Pythagoras gives the rest of the way.

        ```python
        x_raised = L1 * sp.cos(theta1) + sp.sqrt(L2**2 - (L1 * sp.sin(theta1) - e) ** 2)
        ```
        """,
    praise="The two strokes now take different times. A shaping machine uses that to cut slowly "
    "and return quickly.",
    ghost=ghosts.raised,
)

ruler = Exercise(
    title="The instantaneous centre",
    expected=s * tan(theta1),
    units={s: "m", L1: "m", L2: "m"},
    mistakes=[
        _slip(
            s * sin(theta1),
            "base taken as the hypotenuse",
            "$C$ is straight above the piston, so $s$ is the base of the triangle.",
        ),
        _slip(
            s / tan(theta1),
            "tangent upside down",
            r"At $\theta_1 = 0$ the piston is at rest, so it is $C$ itself. Yours is at infinity.",
        ),
        _slip(
            -s / tan(theta1),
            "line along the velocity",
            "That slope is the one of the elbow's velocity. $C$ lies at right angles to it.",
        ),
        _slip(
            s / cos(theta1),
            "distance for height",
            "That is how far $C$ is from the crank's pivot. How far is it above the slide?",
        ),
    ],
    hints=[
        "The piston moves along $x$, so $C$ is straight above or below it.",
        "The elbow moves at right angles to the crank, so $C$ is on the line of the crank.",
    ],
    solution=r"""
        The line of the crank, $y = x \tan\theta_1$, meets the upright line $x = s$.

        ```python
        centre_height = s * sp.tan(theta1)
        ```
        """,
    praise="At 90° the two lines are parallel: for that instant the rod does not turn at all.",
    ghost=ghosts.ruler,
)

longest = Exercise(
    title="The longest crank",
    expected=ghosts.LONGEST,
    tolerance=0.01,
    mistakes=[
        _slip(
            0.95,
            "only the stretched pose tested",
            "That crank can point away from the pivot. When it points *at* the pivot, can the "
            "coupler and the rocker fold up tightly enough?",
        ),
        _slip(
            0.7,
            "shortest taken as enough",
            "Being the shortest link is not enough. Add the longest to it, and compare.",
        ),
        _slip(
            3.05,
            "closing taken for turning",
            "That is the longest crank with which the loop closes at all, in one pose.",
        ),
    ],
    hints=[
        "Which link is the longest? It need not be the ground.",
        "At the limit, crank + longest equals the sum of the other two.",
    ],
    solution=r"""
        The coupler is longest, so Grashof's rule asks for $L_1 + 1.3 \le 0.7 + 1.05$.

        ```python
        longest_crank = 0.7 + 1.05 - 1.3
        ```
        """,
    praise="At this very limit the links all fall into line once a turn, so a designer would "
    "choose a little less.",
    ghost=ghosts.longest,
)

light = Prediction(
    question="What does the engine do with a flywheel of 0.5 kg?",
    choices={
        "faster": "It does set off faster, but it slows down just as easily.",
        "same": "The steam could do as much work in a turn, if the crank ever finished one.",
        "stop": "It sets off briskly, and stalls at the first dead centre.",
    },
    correct="stop",
    result="""
        Near a dead centre the steam gives almost no torque, but the load goes on taking energy.
        Only kinetic energy can pay for that stretch. A flywheel stores it in the middle of each
        stroke, and gives it back at the ends.
        """,
)

steady = Exercise(
    title="The engine's steady speed",
    expected=_STEADY,
    units={F: "N", L1: "m", Q: "N*m", b: "N*m*s"},
    mistakes=[
        _slip(
            (F * L1 - Q) / b,
            "lever taken as constant",
            "The lever's size is $L_1$ with the crank upright, but it falls to zero at the dead "
            "centres. Use the work done in a turn.",
        ),
        _slip(
            (F * L1 / pi - Q) / b,
            "half of the piston's travel",
            "A stroke is $2 L_1$ long, and the steam pushes on both strokes of a turn.",
        ),
        _slip(2 * F * L1 / pi / b, "rubbing left out", "The load has a steady part too, $Q$."),
    ],
    hints=[
        "Work is force times distance. How far does the piston travel in one turn?",
        r"A steady torque $Q + b\omega$ takes $2\pi\,(Q + b\omega)$ of energy in a turn.",
    ],
    solution=r"""
        The steam pushes through two strokes of $2 L_1$, so $4 F L_1 = 2\pi\,(Q + b\omega)$.

        ```python
        steady_speed = (2 * F * L1 / sp.pi - Q) / b
        ```
        """,
    praise="For our engine that is 6.7 rad/s. $M$ is not in it: a flywheel supplies no energy.",
    ghost=lambda answer: ghosts.steady(answer, _STEADY),
)

resting = Prediction(
    question=r"Is the friction on the resting block less than, equal to or more than $\mu_s N$?",
    choices={
        "less": "Static friction is only as large as it needs to be.",
        "equal": "Then it would beat the 3.35 N that pulls the block down, and drag it uphill.",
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
    expected=_UPHILL,
    ranges={alpha: (0.05, 1.5)},
    units={m: "kg", g: "m/s^2"},
    mistakes=[
        _slip(
            g * (sin(alpha) - mu_k * cos(alpha)),
            "friction always uphill",
            "That is for a block that slides down. Friction opposes the *velocity*.",
        ),
        _slip(
            g * (sin(alpha) + mu_s * cos(alpha)),
            "static for kinetic",
            r"The block is sliding, and $\mu_s$ only sets the limit for one that is stuck.",
        ),
        _slip(
            g * (sin(alpha) + mu_k),
            "normal force taken as weight",
            "On a slope, $N$ is less than the weight. Look at `newton_across`.",
        ),
        _slip(m * _UPHILL, "force for acceleration", "That is the force. Divide by the mass."),
        _slip(
            -_UPHILL,
            "uphill taken as positive",
            "$x$ is measured downhill, the way both forces point.",
        ),
    ],
    hints=[
        r"Going up, $v$ is negative. What is the sign of $f$ in `sliding_law`?",
        "Take $N$ from `newton_across`, and put $f$ into `newton_along`.",
    ],
    solution=r"""
        Friction points downhill, with $f = \mu_k m g \cos\alpha$, and the mass cancels.

        ```python
        uphill_acceleration = g * (sp.sin(alpha) + mu_k * sp.cos(alpha))
        ```
        """,
    praise="So a block that slides back takes longer to come down than it took to go up.",
    ghost=lambda answer: ghosts.uphill(answer, _UPHILL),
)

creak = Exercise(
    title="Time spent stuck",
    expected=_CREAK,
    units={m: "kg", g: "m/s^2", k: "N/m", u: "m/s"},
    mistakes=[
        _slip(
            mu_s * m * g / (k * u),
            "gripping at x = 0",
            "That is the first stick, which starts with the spring relaxed. Where does the belt "
            "catch the block after a slip?",
        ),
        _slip(
            _CREAK / 2,
            "gripping at the middle of the swing",
            r"At $k x = \mu_k m g$ the block is moving backwards fastest. It swings on past there.",
        ),
        _slip(
            2 * mu_s * m * g / (k * u),
            "swing centred on x = 0",
            "Sliding friction pushes forwards all through the slip, which shifts the middle of "
            "the swing.",
        ),
        _slip(_CREAK * u, "distance for time", "That is how far the belt carries the block."),
    ],
    hints=[
        r"While it slides, the block swings about the point where $k x = \mu_k m g$.",
        r"It slips at $k x = \mu_s m g$, with velocity $u$. A swing is symmetrical: where else is "
        "its velocity $u$?",
    ],
    solution=r"""
        The block slips $(\mu_s - \mu_k)\,m g / k$ beyond the middle of its swing, with velocity
        $u$. It next has that velocity as far on the other side, and grips. The belt then carries
        it across twice that distance.

        ```python
        time_stuck = 2 * (mu_s - mu_k) * m * g / (k * u)
        ```
        """,
    praise=r"Oil narrows the gap between $\mu_s$ and $\mu_k$, and speed shortens each stick.",
    ghost=lambda answer: ghosts.creak(answer, _CREAK),
)
