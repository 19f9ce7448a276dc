"""Lesson 01's exercises and predictions."""

from functools import cache

import sympy as sp
from sympy import cos, sin

from pendulum_kit import DoublePendulum, Exercise, Mistake, Prediction
from pendulum_kit.lessons.common import pendulum_formulas as model
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE
from pendulum_kit.lessons.common.pendulum_formulas import L1, L2, delta, g, m1, m2, theta1, theta2
from pendulum_kit.lessons.double_pendulum import ghosts
from pendulum_kit.lessons.double_pendulum.ghosts import T1, T2, b

w1, w2 = sp.symbols("w1 w2")
omega1, omega2, UNITS = model.omega1, model.omega2, model.UNITS
_VX2, _VY2 = model.BOB2.diff(model.t)
example = cache(DoublePendulum().simulate)  # Its defaults are the run of step 4.

fly = Exercise(
    title="The fly's velocity",
    expected=L1 * cos(theta1) * omega1 + L2 * cos(theta2) * omega2 / 2,
    units=UNITS,
    mistakes=[
        Mistake(
            answer=L1 * cos(theta1) + L2 * cos(theta2) / 2,
            name="chain rule forgotten",
            message="That has no rates in it. The angles depend on time, so what does the chain "
            "rule multiply each term by?",
        ),
        Mistake(
            answer=L2 * cos(theta2) * omega2 / 2,
            name="motion of bob 1 left out",
            message="That is the fly's velocity as seen from bob 1, which is moving too.",
        ),
        Mistake(
            answer=(L1 * cos(theta1) * omega1 + L2 * cos(theta2) * omega2) / 2,
            name="both rods halved",
            message="That is half of bob 2's velocity, so it halves both rods. The whole of rod 1 "
            "lies between the pivot and the fly.",
        ),
        Mistake(
            answer=L1 * sin(theta1) + L2 * sin(theta2) / 2,
            name="position for velocity",
            message="That is the fly's position. Differentiate it with respect to time.",
        ),
    ],
    hints=[
        "Write the fly's $x$ first: go down all of rod 1, then along half of rod 2.",
        r"The derivative of $\sin\theta$ with respect to time is $\dot\theta \cos\theta$.",
    ],
    solution=r"""
        The fly is at $x = L_1 \sin\theta_1 + \tfrac12 L_2 \sin\theta_2$. By the chain rule:

        ```python
        vx_fly = L1 * sp.cos(theta1) * theta1.diff(t) + L2 / 2 * sp.cos(theta2) * theta2.diff(t)
        ```
        """,
    praise="Your arrow stays tangent to the fly's path, as a velocity must.",
    picture=ghosts.fly,
)

bottom = Prediction(
    question="At the lowest point of bob 2's path, how does $T_2$ compare with $m_2 g$?",
    choices={
        "less": "Then the net force would point down, and the path could not curve up again.",
        "equal": "That holds for a bob that hangs still. One that swings through is accelerating.",
        "more": "The rod must support the bob's weight, and also make its path curve.",
    },
    correct="more",
    result=r"""
        At the lowest point the path curves upwards, so $a_{y2} > 0$. Our equation `bob2_y` says
        $T_2 \cos\theta_2 = m_2 (g + a_{y2})$, which is more than the weight.
        """,
)

across = Exercise(
    title="The force across rod 1",
    expected=-T2 * sin(delta) - m1 * g * sin(theta1),
    units={**UNITS, T1: "N", T2: "N"},
    mistakes=[
        Mistake(
            answer=-m1 * g * sin(theta1),
            name="rod 2's pull left off bob 1",
            message="That is right for a simple pendulum. What else is attached to bob 1?",
        ),
        Mistake(
            answer=-(m1 + m2) * g * sin(theta1),
            name="tension taken as weight",
            message="That has the weights of both bobs in it, and no $T_2$. Bob 2's weight acts on "
            "bob 2, and bob 1 feels only the rod between them.",
        ),
        Mistake(
            answer=T2 * sin(theta2) - m1 * g * sin(theta1),
            name="angle from the vertical used between the rods",
            message="With the rods in line, that still has $T_2$ pulling across rod 1. What angle "
            "does rod 2 make with *rod 1*?",
        ),
        Mistake(
            answer=-T2 * sin(delta) + m1 * g * sin(theta1),
            name="weight does not restore",
            message=r"Does the weight drive $\theta_1$ away from zero, or back towards it?",
        ),
        Mistake(
            answer=-T2 * sin(delta) - (m1 + m2) * g * sin(theta1),
            name="bob 2's weight put on bob 1",
            message="Bob 2's weight acts on bob 2. Its effect on bob 1 is already in $T_2$.",
        ),
    ],
    hints=[
        "Of the three forces on bob 1, one lies along rod 1, with no component across it.",
        r"Rod 2 makes an angle $\theta_2 - \theta_1$ with the line of rod 1.",
    ],
    solution=r"""
        $T_1$ has no component across rod 1. The weight gives $-m_1 g \sin\theta_1$, and rod 2
        pulls at an angle $\theta_2 - \theta_1$ to the line of rod 1.

        ```python
        force_across = T2 * sp.sin(theta2 - theta1) - m1 * g * sp.sin(theta1)
        ```
        """,
    praise="Your pendulum moves exactly as the real one does, and keeps its energy.",
    picture=ghosts.force_across,
)

start = Exercise(
    title="A start vector",
    angle=["radians", None, "radians", None],
    expected=sp.Matrix([-sp.pi / 9, 1.5, sp.pi / 3, 0]),
    tolerance=0.01,
    mistakes=[
        Mistake(
            answer=sp.Matrix([sp.pi / 3, 0, -sp.pi / 9, 1.5]),
            name="our order for theirs",
            message="That is the order of *our* state. Which rod comes first in the state of the "
            "MathWorks program?",
        ),
        Mistake(
            answer=sp.Matrix([60, 0, -20, 1.5]),
            name="our order, in degrees",
            message="There are two errors. The MathWorks program puts rod 2 first, and it reads "
            "angles as radians.",
        ),
    ],
    hints=[
        r"Write $\theta_2, \omega_2, \theta_1, \omega_1$ in a row, and the values under them.",
        r"180° is $\pi$ radians.",
    ],
    solution=r"""
        Rod 2 comes first, each angle is followed by its rate, and the angles are in radians.

        ```python
        start_vector = [-sp.pi / 9, 1.5, sp.pi / 3, 0]
        ```
        """,
    picture=ghosts.start_vector,
)

greatest = Exercise(
    title="The greatest tension",
    expected=lambda: example().peak("T1").value,
    tolerance=0.01,
    mistakes=[
        Mistake(
            answer=(EXAMPLE["m1"] + EXAMPLE["m2"]) * EXAMPLE["g"],
            name="tension taken as weight",
            message="That is the weight of both bobs. The rod pulls harder when they swing.",
        ),
        Mistake(
            answer=lambda: example().peak("T2").value,
            name="wrong rod",
            message="That is the greatest tension in rod 2.",
        ),
        Mistake(
            answer=lambda: example().peak("T1").t,
            name="time of the peak for its value",
            message="That is the time at which the tension is greatest. Use `.value`, not `.t`.",
        ),
        Mistake(
            answer=lambda: example().at(2.5).T1,
            name="one instant for the whole run",
            message="That is the tension at 2.5 s. Look through the whole run.",
        ),
        Mistake(
            answer=lambda: example().peak("theta2").value,
            name="example copied",
            message="That is the largest angle of rod 2. Put the name of rod 1's tension between "
            "the quotation marks.",
        ),
        Mistake(
            answer=lambda: example().peak("theta1").value,
            name="angle for tension",
            message="That is the largest angle of rod 1. What did we call its tension in "
            "`outputs`?",
        ),
        Mistake(
            answer=lambda: list(example().peak("T1")),
            name="whole peak for its value",
            message="That peak holds both a time and a tension. Add `.value` to get the tension.",
        ),
    ],
    hints=[
        'The run\'s name for the tension in rod 1 is `"T1"`.',
        "`peak` gives both a time and a value. Add `.value` to get the tension.",
    ],
    solution="""
        `peak` searches between the run's samples too, so it finds the true maximum.

        ```python
        greatest_tension = motion.peak("T1").value
        ```
        """,
    praise="A rod built only for the weight of the bobs, 29.4 N, would have broken.",
)

vertical = Exercise(
    title="Tension with both rods vertical",
    expected=(m1 + m2) * (g + L1 * w1**2) + m2 * L2 * w2**2,
    units={**UNITS, w1: "1/s", w2: "1/s"},
    mistakes=[
        Mistake(
            answer=(m1 + m2) * g,
            name="tension taken as weight",
            message="That is enough to hold the bobs up while they hang still. Here they move on "
            "curved paths, which needs a centripetal force as well.",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2),
            name="rod 2's pull left off bob 1",
            message="That would be right if bob 1 hung alone. Besides its weight, what pulls it "
            "down?",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2) + m2 * (g + L2 * w2**2),
            name="motion of bob 1 left out",
            message="That would be right if bob 2 circled a fixed point. It circles bob 1, which "
            "is itself accelerating upwards.",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2) + m2 * (g + (L1 + L2) * w2**2),
            name="bob 2 taken to circle the pivot",
            message="Bob 2 circles the pivot only if both rods turn at the same rate. Here it "
            "circles bob 1, which itself circles the pivot.",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2) + m2 * g,
            name="rod 2's tension taken as weight",
            message="Rod 2 pulls with $m_2 g$ only while bob 2 has no vertical acceleration.",
        ),
    ],
    hints=[
        "Set both angles to zero in `ay1` and `ay2`. Only the centripetal terms remain.",
        "Add the two vertical equations of step 2, so that $T_2$ cancels.",
    ],
    solution=r"""
        With both angles zero, $a_{y1} = L_1 w_1^2$ and $a_{y2} = L_1 w_1^2 + L_2 w_2^2$. The sum
        of the vertical equations is $T_1 = m_1 (g + a_{y1}) + m_2 (g + a_{y2})$.

        ```python
        T1_at_bottom = m1 * (g + L1 * w1**2) + m2 * (g + L1 * w1**2 + L2 * w2**2)
        ```
        """,
    praise="The tension is the weight plus terms that cannot be negative, so it is never less "
    "than the weight, whichever way the rods turn.",
)

high = Prediction(
    question="Released from rest with both rods at 150°, what does rod 2 do to bob 2?",
    choices={
        "pull": "A string can only pull, but a rod must also keep its ends from coming closer.",
        "push": "Bob 2 is above bob 1, and presses on the rod.",
        "nothing": "Then bob 2 would fall freely, and the rod would have to get shorter.",
    },
    correct="push",
    result=r"""
        At rest and in line, our formula gives $T_2 = m_2 g \cos\theta_2$. That is negative above
        the horizontal, and a negative tension is a push. A string would go slack.
        """,
)

drag = Exercise(
    title="Energy lost to drag",
    expected=-b * model.SPEED2_SQUARED,
    units={**UNITS, b: "kg/s"},
    mistakes=[
        Mistake(
            answer=-b * (L2 * omega2) ** 2,
            name="motion of bob 1 left out",
            message="That uses bob 2's speed relative to bob 1, but the air does not move with bob "
            "1.",
        ),
        Mistake(
            answer=-b * sp.sqrt(model.SPEED2_SQUARED),
            name="force for power",
            message="That is a force, not a power. How fast does a force do work?",
        ),
        Mistake(
            answer=-b * (_VX2 + _VY2) ** 2,
            name="components added as numbers",
            message="The two components of the velocity are at right angles, so their sum is not "
            "the speed. Use Pythagoras.",
        ),
        *(
            Mistake(
                answer=-b * component**2,
                name="one component left out",
                message="That counts only one component of bob 2's velocity. Drag resists both "
                "its horizontal and its vertical motion.",
            )
            for component in (_VX2, _VY2)
        ),
        Mistake(
            answer=-b * _VX2**2 + _VY2**2,
            name="brackets left out",
            message="Your `-b` multiplies only the horizontal part. Put brackets around the sum.",
        ),
    ],
    hints=[
        "Gravity is counted in $E$ already, and the rods do no net work. Only the drag is left.",
        r"A force does work at the rate $\mathbf{F} \cdot \mathbf{v}$. Use `vx2` and `vy2`.",
    ],
    solution=r"""
        The drag's power is $-b\,\mathbf{v}_2 \cdot \mathbf{v}_2$, so the energy falls fastest
        where bob 2 moves fastest. More drag does not always remove energy sooner: with a very
        large $b$, bob 2 moves down very slowly.

        ```python
        energy_rate = -b * (vx2**2 + vy2**2)
        ```
        """,
    praise="The integral of your rate is the change in energy of a pendulum with that drag.",
    picture=ghosts.energy_rate,
)
