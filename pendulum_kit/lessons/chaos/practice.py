"""Lesson 05's exercises and predictions."""

import numpy as np
import sympy as sp
from sympy import cos, sin

from pendulum_kit import Exercise, Mistake, Prediction
from pendulum_kit.lessons.chaos import ghosts
from pendulum_kit.lessons.chaos.ghosts import FAST, SLOW, A, Omega1, Omega2, k
from pendulum_kit.lessons.common.pendulum_formulas import L1, L2, UNITS, delta, g, t, theta1, theta2

m1, m2, m3 = sp.symbols("m1 m2 m3", positive=True)

_UNITS = {**UNITS, m3: "kg", k: "N m"}
_BIRD_HEIGHT = -L1 * cos(theta1) - L2 * cos(theta2) / 2

bird = Exercise(
    title="The bird's potential energy",
    expected=m3 * g * _BIRD_HEIGHT,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=-m3 * g * L2 * cos(theta2) / 2,
            name="rod 1 left out",
            message="That measures the height from bob 1, which itself goes up and down.",
        ),
        Mistake(
            answer=m3 * g * (_BIRD_HEIGHT + L1 + L2 / 2),
            name="zero at the bottom",
            message="That would give the right motion, but it is zero at the bird's lowest point. "
            "This lesson puts the zero at the height of the pivot.",
        ),
        Mistake(
            answer=m3 * g * (L1 * sin(theta1) + L2 * sin(theta2) / 2),
            name="sideways distance for height",
            message="That uses the bird's $x$. Its height is $y$, which is entry `[1]` of a "
            "position.",
        ),
    ],
    hints=[
        "Potential energy is mass times $g$ times height, and the pivot is at height zero.",
        "The bird's height is midway between those of the two bobs.",
    ],
    solution=r"""
        The bird is at the height $(y_1 + y_2)/2 = -L_1 \cos\theta_1 - \tfrac12 L_2 \cos\theta_2$.

        ```python
        bird_potential = m3 * g * (r1[1] + r2[1]) / 2
        ```
        """,
    praise="Add its kinetic energy too, and Lagrange's method does the rest, with no new forces.",
)

coil = Exercise(
    title="A spring between the rods",
    expected=k * (theta2 - theta1),
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=k * theta2,
            name="absolute angle for relative",
            message=r"$\theta_2$ is measured from the vertical, not from rod 1. With both rods at "
            "30° the spring is not bent, yet your term is not zero.",
        ),
        Mistake(
            answer=k * delta,
            name="spring that bends the joint further",
            message="With that sign the spring pushes the rods out of line. There is one minus "
            r"sign in $\mathcal{L} = E_k - E_p$, and one in Lagrange's equation.",
        ),
        Mistake(
            answer=-k * sin(delta),
            name="sine of the bend",
            message="The sines in gravity's terms come from the cosines in its energy. The "
            "spring's energy has no cosine, so its term has no sine.",
        ),
        Mistake(
            answer=k * delta**2 / 2,
            name="energy for its derivative",
            message="That is the spring's energy. What does Lagrange's equation do with it?",
        ),
    ],
    hints=[
        r"Both angles are from the vertical, so the bend is $\theta_2 - \theta_1$.",
        r"The spring's energy has no rates, so only $-\partial\mathcal{L}/\partial\theta_2$ "
        "changes.",
    ],
    solution=r"""
        $\mathcal{L}$ gains $-\tfrac12 k (\theta_2 - \theta_1)^2$, and the equation takes minus
        the derivative of that with respect to $\theta_2$. The first equation gains the opposite
        term, as Newton's third law demands.

        ```python
        spring_term = k * (theta2 - theta1)
        ```
        """,
    praise="Your pendulum keeps its energy, the spring's included, and you drew no forces.",
    picture=ghosts.spring_term,
)

line = Prediction(
    question="Released in a straight line at 5°, do the rods stay in line as they swing?",
    choices={
        "yes": "They would if the joint were stiff, but a free hinge does not hold them in line.",
        "no": "A free hinge cannot make the lower rod turn at the same rate as the upper.",
    },
    correct="no",
    result=r"""
        Only a mode keeps its shape, and neither mode has $\theta_2 = \theta_1$. A straight start
        is a mixture of the two, which swing at different frequencies, so the joint bends.
        """,
)

mixture = Exercise(
    title="A mixture of modes",
    expected=2 * A * (SLOW - FAST) / 3,
    units={A: "rad", Omega1: "1/s", Omega2: "1/s", t: "s"},
    mistakes=[
        Mistake(
            answer=A * (SLOW + 2 * FAST) / 3,
            name="wrong rod",
            message=r"That is $\theta_1$. In each mode, what multiple of it is $\theta_2$?",
        ),
        Mistake(
            answer=A * (2 * SLOW - FAST),
            name="whole amplitude in each mode",
            message="At $t = 0$ that is not zero. The two modes must share the start between them.",
        ),
        Mistake(
            answer=A * (2 * SLOW - FAST) / 2,
            name="equal shares",
            message="That mixes the two modes in equal shares. At $t = 0$, does it give "
            r"$\theta_2 = 0$?",
        ),
        Mistake(
            answer=2 * A * (sin(Omega1 * t) - sin(Omega2 * t)) / 3,
            name="sines for a start from rest",
            message="A sine starts at full speed. This pendulum starts from rest.",
        ),
    ],
    hints=[
        r"Write $\theta_1 = a \cos\Omega_1 t + b \cos\Omega_2 t$. Use the two shapes for "
        r"$\theta_2$.",
        r"At $t = 0$, $a + b = A$ and $2a - b = 0$.",
    ],
    solution=r"""
        Take $a$ of the shape $(1, 2)$ and $b$ of $(1, -1)$. The start needs $a + b = A$ and
        $2a - b = 0$, so $a = A/3$ and $b = 2A/3$.

        ```python
        theta2_mixed = 2 * A / 3 * (sp.cos(Omega1 * t) - sp.cos(Omega2 * t))
        ```
        """,
    praise="Your two cosines follow the full equations closely. The slight difference comes "
    "from taking the angles to be small.",
    picture=ghosts.mixture,
)

care = Prediction(
    question="With a start a thousand times more exact, for how long do the pendulums agree?",
    choices={
        "seconds": "With a start a thousand times as exact, they agree only about twice as long.",
        "minutes": "Even one minute would need a start that is right to about thirty digits.",
        "hours": "That would follow if the gap grew in proportion to time. Instead, it is "
        "multiplied by the same factor in every second.",
    },
    correct="seconds",
    result=r"""
        About 11 s. The gap doubles roughly every 0.6 s, and ten doublings undo a factor of a
        thousand. The equations fix the future exactly, but only from a start that is known
        exactly: **deterministic does not mean predictable**.
        """,
)

ahead = Exercise(
    title="How far ahead?",
    expected=lambda error, allowed, rate: np.log(allowed / error) / rate,
    ranges={"error": (1e-6, 1e-3), "allowed": (0.01, 0.5), "rate": (0.2, 5)},
    mistakes=[
        Mistake(
            answer=lambda error, allowed, rate: allowed / error / rate,
            name="growth in proportion to time",
            message="Then half the error would give twice the time. How do you undo an "
            "exponential?",
        ),
        Mistake(
            answer=lambda error, allowed, rate: np.log10(allowed / error) / rate,
            name="logarithm to base ten",
            message=r"The gap grows as $e^{\lambda t}$, not $10^{\lambda t}$.",
        ),
        Mistake(
            answer=lambda error, allowed, rate: np.log(allowed - error) / rate,
            name="difference for ratio",
            message="That subtracts the two gaps. An exponential multiplies the gap, so what "
            "matters is their ratio.",
        ),
        Mistake(
            answer=lambda error, allowed, rate: np.log(allowed / error) * rate,
            name="multiplied by the rate",
            message="That gives more time when the gap grows faster. Check the units.",
        ),
        Mistake(
            answer=lambda error, allowed, rate: np.log(error / allowed) / rate,
            name="ratio upside down",
            message="That time is negative. Which of the two gaps is the larger?",
        ),
        Mistake(
            answer=lambda error, allowed, rate: np.log(allowed / error / rate),
            name="rate inside the logarithm",
            message="That divides by the rate inside the logarithm. Take the logarithm first, and "
            "then divide.",
        ),
    ],
    hints=[
        r"The gap at time $t$ is `error` times $e^{\lambda t}$. Set that equal to `allowed`.",
        "Get the exponential alone on one side, then take the logarithm of both.",
    ],
    solution=r"""
        From $\delta_0 e^{\lambda t} = \delta$, the time is $t = \ln(\delta/\delta_0)/\lambda$.

        ```python
        def horizon(error, allowed, rate):
            return np.log(allowed / error) / rate
        ```
        """,
    praise="Try `horizon(1e-10, 0.1, 1.2)`: a start that is right to an atom's width lasts 17 s.",
)

steady = Prediction(
    question="A long run keeps its energy to a millionth of a joule. By what part of a radian do "
    "its angles go wrong?",
    choices={
        "millionth": "Very many paths have the same energy, so a steady energy cannot tell you "
        "which of them the run is on.",
        "thousandth": "The error does reach a thousandth of a radian, but it goes on growing.",
        "tenth": "Chaos multiplies each error in the path, whereas errors in the energy only add "
        "up.",
    },
    correct="tenth",
    result="""
        The blue run keeps its energy that well, yet the error in its path climbs just as the
        others do, only a few seconds later. Drifting energy proves a run wrong, but steady energy
        does not prove it right. For that, tighten the tolerance and see how long the path stays
        the same.
        """,
)

barrier = Exercise(
    title="The least energy for a flip",
    expected=lambda m1, m2, L1, L2, g: 2 * g * min((m1 + m2) * L1, m2 * L2),
    ranges={"m1": (0.1, 3), "m2": (0.1, 10), "L1": (0.1, 3), "L2": (0.1, 3), "g": (1.6, 25)},
    mistakes=[
        Mistake(
            answer=lambda m1, m2, L1, L2, g: 2 * g * m2 * L2,
            name="only rod 2 considered",
            message="That is the energy to turn rod 2 over. If rod 1 is very short, does it take "
            "less to turn that one over?",
        ),
        Mistake(
            answer=lambda m1, m2, L1, L2, g: 2 * g * (m1 + m2) * L1,
            name="only rod 1 considered",
            message="That is the energy to turn rod 1 over. A flip of rod 2 counts too, and may "
            "take less.",
        ),
        Mistake(
            answer=lambda m1, m2, L1, L2, g: 2 * g * max((m1 + m2) * L1, m2 * L2),
            name="dearer flip taken",
            message="That is the larger of the two energies. A flip needs only one rod to go over, "
            "so take the smaller one.",
        ),
        Mistake(
            answer=lambda m1, m2, L1, L2, g: 2 * g * min(m1 * L1, m2 * L2),
            name="bob 2 not lifted by rod 1",
            message="When rod 1 goes over the top, is bob 1 the only thing that rises?",
        ),
        Mistake(
            answer=lambda m1, m2, L1, L2, g: g * min((m1 + m2) * L1, m2 * L2),
            name="lifted only to the horizontal",
            message="That is half of the energy needed. How far does the end of a rod rise between "
            "hanging and standing upright?",
        ),
        Mistake(
            answer=lambda m1, m2, L1, L2, g: 2 * g * ((m1 + m2) * L1 + m2 * L2),
            name="both rods upright",
            message="That has both rods upright at once. One is enough, while the other hangs.",
        ),
        Mistake(
            answer=lambda m1, m2, L1, L2, g: -g * abs((m1 + m2) * L1 - m2 * L2),
            name="measured from the pivot",
            message="That is $E_p$ in the right pose. How far is it above $E_p$ when both hang?",
        ),
    ],
    hints=[
        "There are two poses to compare: one rod upright, while the other hangs.",
        "Turning rod 1 over lifts both bobs by $2 L_1$. Turning rod 2 over lifts only bob 2.",
    ],
    solution="""
        Turning rod 1 over takes $2 (m_1 + m_2) g L_1$, and rod 2 takes $2 m_2 g L_2$.

        ```python
        def flip_energy(m1, m2, L1, L2, g):
            return min(2 * (m1 + m2) * g * L1, 2 * m2 * g * L2)
        ```
        """,
    praise="For the map's pendulum that is 19.6 J, the energy of every start on the dashed curve.",
)

K_GRAVITY, K_SPRING = sp.diag((m1 + m2) * g * L1, m2 * g * L2), sp.Matrix([[k, -k], [-k, k]])

stiffer = Exercise(
    title="The modes with a spring",
    expected=K_GRAVITY + K_SPRING,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=K_GRAVITY + sp.diag(0, k),
            name="absolute angle for relative",
            message="That spring ties rod 2 to the vertical, not to rod 1.",
        ),
        Mistake(
            answer=K_GRAVITY + sp.diag(k, k),
            name="coupling left out",
            message="That gives each rod a spring of its own. Does turning rod 1 twist rod 2?",
        ),
        Mistake(
            answer=K_GRAVITY + sp.Matrix([[0, 0], [-k, k]]),
            name="no reaction on rod 1",
            message="The spring twists rod 2. What does its other end do?",
        ),
    ],
    hints=[
        "Row 2 gains the term of exercise 2. Row 1 gains its opposite.",
        r"In each row, column 1 multiplies $\theta_1$ and column 2 multiplies $\theta_2$.",
    ],
    solution=r"""
        The rows gain $k (\theta_1 - \theta_2)$ and $k (\theta_2 - \theta_1)$. The spring raises
        both frequencies, the fast one far more, because that mode bends the joint most. As $k$
        grows, the slow mode straightens into one rigid pendulum.

        ```python
        K_spring = sp.Matrix([[(m1 + m2) * g * L1 + k, -k], [-k, m2 * g * L2 + k]])
        ```
        """,
    praise="It is symmetric, as every stiffness that comes from a potential energy must be.",
    picture=ghosts.stiffness_matrix,
)
