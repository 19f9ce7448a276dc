"""Lesson 01's exercises and predictions."""

from functools import cache
from typing import Any

import sympy as sp
from sympy import cos, sin

from pendulum_kit.lessons.common.trial import add_trial
from pendulum_kit.lessons.double_pendulum import (
    EXAMPLE,
    START,
    draw_pendulum,
    trial_scene,
)
from pendulum_kit.mechanics.motion import Motion
from pendulum_kit.mechanics.pendulum import DoublePendulum
from pendulum_kit.mechanics.system import System
from pendulum_kit.practice.exercise import Exercise, Mistake
from pendulum_kit.practice.prediction import Prediction
from pendulum_kit.scene.scene import Scene

t, T1, T2, w1, w2 = sp.symbols("t T1 T2 w1 w2")
m1, m2, L1, L2, g, b = sp.symbols("m1 m2 L1 L2 g b", positive=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
omega1, omega2, delta = theta1.diff(t), theta2.diff(t), theta1 - theta2
alpha1, alpha2 = omega1.diff(t), omega2.diff(t)

_UNITS = {m1: "kg", m2: "kg", L1: "m", L2: "m", g: "m/s^2", theta1: "rad", theta2: "rad"}
_FORCE_ACROSS = -T2 * sin(delta) - m1 * g * sin(theta1)
_PULL2 = m2 * (
    L1 * (alpha1 * sin(delta) + omega1**2 * cos(delta)) + L2 * omega2**2 + g * cos(theta2)
)
_PULL1 = m1 * (L1 * omega1**2 + g * cos(theta1)) + _PULL2 * cos(delta)
_VX2 = L1 * omega1 * cos(theta1) + L2 * omega2 * cos(theta2)
_VY2 = L1 * omega1 * sin(theta1) + L2 * omega2 * sin(theta2)
_SPEED2_SQUARED = (
    (L1 * omega1) ** 2 + (L2 * omega2) ** 2 + 2 * L1 * L2 * omega1 * omega2 * cos(delta)
)
_ENERGY = (
    m1 * (L1 * omega1) ** 2 / 2
    + m2 * _SPEED2_SQUARED / 2
    - g * ((m1 + m2) * L1 * cos(theta1) + m2 * L2 * cos(theta2))
)


def _system(force_across: Any = _FORCE_ACROSS, drag: float = 0, **fields: Any) -> System:
    """Return the pendulum as Newton's law across each rod, with any air drag on bob 2."""
    along2 = -L1 * omega1 * sin(delta)  # Bob 2's velocity along and across its rod.
    across2 = L1 * omega1 * cos(delta) + L2 * omega2
    tensions = {T1: _PULL1, T2: _PULL2 - drag * along2}
    return System(
        equations=[
            m1 * L1 * alpha1 - sp.sympify(force_across).subs(tensions),
            L1 * (alpha1 * cos(delta) - omega1**2 * sin(delta))
            + L2 * alpha2
            + g * sin(theta2)
            + drag * across2 / m2,
        ],
        coordinates=[theta1, theta2],
        parameters=[m1, m2, L1, L2, g],
        **fields,
    )


@cache
def _example() -> Motion:
    return DoublePendulum(**EXAMPLE).simulate(**START, duration=10)


def _fly_ghost(answer: Any) -> Scene:
    x = L1 * sin(theta1) + L2 * sin(theta2) / 2
    y = -L1 * cos(theta1) - L2 * cos(theta2) / 2
    outputs = {"x": x, "y": y, "vx": x.diff(t), "vy": y.diff(t), "yours": answer}
    motion = _system(outputs=outputs).simulate(duration=6, **EXAMPLE, **START)
    scene = Scene(t=motion.t, speed=0.5, description="The fly's true velocity arrow, and yours.")
    yours = Scene(t=motion.t)
    draw_pendulum(scene, motion, EXAMPLE)
    scene.path(motion.x, motion.y, width=1)
    for drawing, vx in [(scene, motion.vx), (yours, motion.yours)]:
        drawing.arrow((motion.x, motion.y), (vx, motion.vy), scale=0.3, color="green", label="v")
        drawing.plot("Horizontal velocity", vx, unit="m/s", colors=["green"])
    scene.dot((motion.x, motion.y))
    scene.ghost(yours, label="yours")
    return scene


fly = Exercise(
    title="The fly's velocity",
    expected=L1 * cos(theta1) * omega1 + L2 * cos(theta2) * omega2 / 2,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=L1 * cos(theta1) + L2 * cos(theta2) / 2,
            name="chain rule forgotten",
            message="The angles depend on time. What does the chain rule add to each term?",
        ),
        Mistake(
            answer=L2 * cos(theta2) * omega2 / 2,
            name="motion of bob 1 left out",
            message="That is the fly's velocity as seen from bob 1, which is moving too.",
        ),
        Mistake(
            answer=(L1 * cos(theta1) * omega1 + L2 * cos(theta2) * omega2) / 2,
            name="both rods halved",
            message="That is half of bob 2's velocity. Is there only half of rod 1 above the fly?",
        ),
        Mistake(
            answer=L1 * cos(theta1) * omega1 + L2 * cos(theta2) * omega2,
            name="whole rod used",
            message="That is bob 2's velocity. The fly is only halfway along the rod.",
        ),
        Mistake(
            answer=L1 * sin(theta1) + L2 * sin(theta2) / 2,
            name="position for velocity",
            message="That is where the fly is. How fast is that changing?",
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
    ghost=_fly_ghost,
)

bottom = Prediction(
    question="At the lowest point of bob 2's path, how does $T_2$ compare with $m_2 g$?",
    choices={
        "less": "Then the net force would point down, and the path could not curve up again.",
        "equal": "That holds for a bob that hangs still. One that swings through is accelerating.",
        "more": "The rod has two jobs: it holds the bob up, and it bends its path.",
    },
    correct="more",
    result=r"""
        At the lowest point the path curves upwards, so $a_{y2} > 0$. Our equation `bob2_y` says
        $T_2 \cos\theta_2 = m_2 (g + a_{y2})$, which is more than the weight.
        """,
)


def _across_ghost(answer: Any) -> Scene:
    system = _system(answer, outputs={"energy": _ENERGY})
    scene = trial_scene(_example())
    return add_trial(scene, system, trial_scene, duration=10, **EXAMPLE, **START)


across = Exercise(
    title="The force across rod 1",
    expected=_FORCE_ACROSS,
    units={**_UNITS, T1: "N", T2: "N"},
    mistakes=[
        Mistake(
            answer=-m1 * g * sin(theta1),
            name="rod 2's pull left off bob 1",
            message="That would do for a simple pendulum. What else is attached to bob 1?",
        ),
        Mistake(
            answer=-(m1 + m2) * g * sin(theta1),
            name="tension taken as weight",
            message="Bob 2's weight acts on bob 2. Bob 1 feels only the rod between them.",
        ),
        Mistake(
            answer=T2 * sin(theta2) - m1 * g * sin(theta1),
            name="angle from the vertical used between the rods",
            message="$T_2$ lies along rod 2. What angle does it make with *rod 1*?",
        ),
        Mistake(
            answer=T2 * cos(delta) - m1 * g * sin(theta1),
            name="part along the rod for the part across",
            message="With the rods in line, can rod 2 pull bob 1 *across* rod 1? Yours does.",
        ),
        Mistake(
            answer=T2 * sin(delta) - m1 * g * sin(theta1),
            name="rod 2 pulls the wrong way",
            message=r"When $\theta_2 > \theta_1$, which way does rod 2 tug bob 1?",
        ),
        Mistake(
            answer=-T2 * sin(delta) + m1 * g * sin(theta1),
            name="weight does not restore",
            message=r"Does the weight drive $\theta_1$ away from zero, or back towards it?",
        ),
    ],
    hints=[
        "Of the three forces on bob 1, one lies along rod 1, and so has no part across it.",
        r"Rod 2 makes an angle $\theta_2 - \theta_1$ with the line of rod 1.",
    ],
    solution=r"""
        $T_1$ has no part across its own rod. The weight gives $-m_1 g \sin\theta_1$, and rod 2
        pulls at an angle $\theta_2 - \theta_1$ to the line of rod 1.

        ```python
        force_across = T2 * sp.sin(theta2 - theta1) - m1 * g * sp.sin(theta1)
        ```
        """,
    praise="Your pendulum hides exactly behind the real one, and keeps its energy.",
    ghost=_across_ghost,
)

_START_VECTOR = [-sp.pi / 9, 1.5, sp.pi / 3, 0]


def _start_ghost(answer: Any) -> Scene:
    def named(vector: Any) -> dict[str, float]:
        names = ["theta2", "theta2_dot", "theta1", "theta1_dot"]
        return {**EXAMPLE, "duration": 5, **dict(zip(names, map(float, vector), strict=True))}

    system = _system()
    scene = trial_scene(system.simulate(**named(_START_VECTOR)))
    return add_trial(scene, system, trial_scene, **named(answer))


start = Exercise(
    title="A start vector",
    angle=["radians", None, "radians", None],
    expected=sp.Matrix(_START_VECTOR),
    tolerance=0.01,
    mistakes=[
        Mistake(
            answer=sp.Matrix([sp.pi / 3, 0, -sp.pi / 9, 1.5]),
            name="our order for theirs",
            message="That is the order of *our* state. Which rod comes first in theirs?",
        ),
        Mistake(
            answer=sp.Matrix([-20, 1.5, 60, 0]),
            name="degrees for radians",
            message="The order is right, but the program would read those angles as radians.",
        ),
        Mistake(
            answer=sp.Matrix([60, 0, -20, 1.5]),
            name="our order, in degrees",
            message="Two things: which rod comes first in their state, and in what unit?",
        ),
        Mistake(
            answer=sp.Matrix([-sp.pi / 9, -1.5, sp.pi / 3, 0]),
            name="anticlockwise taken as negative",
            message="Look at the first diagram: which way does an angle grow?",
        ),
    ],
    hints=[
        r"Write $\theta_2, \omega_2, \theta_1, \omega_1$ in a row, and the values under them.",
        r"180° is $\pi$ radians.",
    ],
    solution=r"""
        Rod 2 comes first, each angle is followed by its rate, and the angles are in radians.

        ```python
        start_vector = sp.Matrix([-sp.pi / 9, 1.5, sp.pi / 3, 0])
        ```
        """,
    ghost=_start_ghost,
)

greatest = Exercise(
    title="The greatest tension",
    expected=lambda: _example().T1.max(),
    tolerance=0.01,
    mistakes=[
        Mistake(
            answer=(EXAMPLE["m1"] + EXAMPLE["m2"]) * EXAMPLE["g"],
            name="tension taken as weight",
            message="That is the weight of both bobs. The rod pulls harder when they swing.",
        ),
        Mistake(
            answer=lambda: _example().T2.max(),
            name="wrong rod",
            message="That is the greatest tension in rod 2.",
        ),
        Mistake(
            answer=lambda: _example().at(2.5).T1,
            name="one instant for the whole run",
            message="That is the tension at 2.5 s. Look through the whole run.",
        ),
    ],
    hints=[
        "`motion.T1` is the array of rod 1's tensions.",
        "Put it in the brackets of `np.max()`.",
    ],
    solution="""
        The samples are close enough together for their largest to be well within 1%.

        ```python
        greatest_tension = np.max(motion.T1)
        ```
        """,
    praise="A rod built only for the weight of the bobs, 29.4 N, would have snapped.",
)

vertical = Exercise(
    title="Tension with both rods vertical",
    expected=(m1 + m2) * (g + L1 * w1**2) + m2 * L2 * w2**2,
    units={**_UNITS, w1: "1/s", w2: "1/s"},
    mistakes=[
        Mistake(
            answer=(m1 + m2) * g,
            name="tension taken as weight",
            message="That holds the bobs up. What bends their paths?",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2),
            name="rod 2's pull left off bob 1",
            message="That would do if bob 1 hung alone. What pulls down on it?",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2) + m2 * (g + L2 * w2**2),
            name="motion of bob 1 left out",
            message="Bob 2 circles bob 1, but bob 1 is itself accelerating upwards.",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2) + m2 * (g + (L1 + L2) * w2**2),
            name="bob 2 taken to circle the pivot",
            message="Bob 2 circles the pivot only if the rods turn as one. Here they need not.",
        ),
        Mistake(
            answer=m1 * (g + L1 * w1**2) + m2 * g,
            name="rod 2's tension taken as weight",
            message="Rod 2 pulls with $m_2 g$ only while bob 2 has no vertical acceleration.",
        ),
    ],
    hints=[
        "Put both angles to zero in `ay1` and `ay2`. Only the centripetal terms survive.",
        "Add the two vertical equations of step 2, so that $T_2$ cancels.",
    ],
    solution=r"""
        With both angles zero, $a_{y1} = L_1 w_1^2$ and $a_{y2} = L_1 w_1^2 + L_2 w_2^2$. The sum
        of the vertical equations is $T_1 = m_1 (g + a_{y1}) + m_2 (g + a_{y2})$.

        ```python
        T1_at_bottom = m1 * (g + L1 * w1**2) + m2 * (g + L1 * w1**2 + L2 * w2**2)
        ```
        """,
    praise="It is the weight plus terms that cannot be negative, whichever way the rods turn.",
)

high = Prediction(
    question="Released from rest with both rods at 150°, what does rod 2 do to bob 2?",
    choices={
        "pull": "A string can only pull, but a rod must also keep its ends from coming closer.",
        "push": "Bob 2 is above bob 1, and leans on the rod.",
        "nothing": "Then bob 2 would fall freely, and the rod would have to get shorter.",
    },
    correct="push",
    result=r"""
        At rest and in line, our formula gives $T_2 = m_2 g \cos\theta_2$. That is negative above
        the horizontal, and a negative tension is a push. A string would go slack.
        """,
)


def _drag_ghost(answer: Any) -> Scene:
    strength = 0.3  # N s/m
    system = _system(
        drag=strength, outputs={"energy": _ENERGY}, integrals={"change": answer.subs(b, strength)}
    )
    motion = system.simulate(duration=10, **EXAMPLE, **START)
    scene, yours = trial_scene(motion), Scene(t=motion.t)
    yours.plot("Energy", motion.energy[0] + motion.change, unit="J", colors=["ink"])
    scene.ghost(yours, label="your dE/dt, integrated")
    return scene


drag = Exercise(
    title="Energy lost to drag",
    expected=-b * _SPEED2_SQUARED,
    units={**_UNITS, b: "kg/s"},
    mistakes=[
        Mistake(
            answer=b * _SPEED2_SQUARED,
            name="drag that adds energy",
            message="That is never negative. Can drag give the pendulum energy?",
        ),
        Mistake(
            answer=-b * (L2 * omega2) ** 2,
            name="motion of bob 1 left out",
            message="You used bob 2's speed relative to bob 1. The air does not move with bob 1.",
        ),
        Mistake(
            answer=-b * sp.sqrt(_SPEED2_SQUARED),
            name="force for power",
            message="That is the size of the force. How fast does a force do work?",
        ),
        Mistake(
            answer=-b * (_VX2 + _VY2) ** 2,
            name="components added as numbers",
            message="The two components are at right angles. Is their sum the speed?",
        ),
    ],
    hints=[
        "Gravity is counted in $E$ already, and the rods do no net work. Only the drag is left.",
        r"A force does work at the rate $\mathbf{F} \cdot \mathbf{v}$. Use `vx2` and `vy2`.",
    ],
    solution=r"""
        The drag's power is $-b\,\mathbf{v}_2 \cdot \mathbf{v}_2$, so the energy falls fastest
        where bob 2 moves fastest. More drag is not always quicker: with a very large $b$, bob 2
        creeps down as if through honey.

        ```python
        energy_rate = -b * (vx2**2 + vy2**2)
        ```
        """,
    praise="Your rate, added up over time, follows the energy of a pendulum with that drag.",
    ghost=_drag_ghost,
)
