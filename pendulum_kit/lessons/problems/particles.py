"""The exercises of problem set 1: particles."""

import sympy as sp

from pendulum_kit import Mistake, Prediction

from . import particle_scenes as scenes
from .apparatus import number_exercise

from .symbols import (  # isort: skip
    Omega, R, alpha, c, g, m, m1, m2, mu, r, r_ddot, r_dot, theta, theta_ddot, theta_dot, x_ddot,
    x_dot, y_ddot, y_dot,
)  # fmt: skip

tension = Prediction(
    question="While the heavier block falls, how does the tension compare with the two weights?",
    choices={
        "less": "The lighter block accelerates upwards, so the tension is more than its weight.",
        "between": "It is enough to lift the lighter block, but not to hold the heavier one.",
        "more": "The heavier block accelerates downwards, so the tension is less than its weight.",
    },
    correct="between",
    result="A string's tension equals a weight only if that weight does not accelerate.",
)

atwood = scenes.atwood.exercise(
    [sp.Eq((m1 + m2) * x_ddot, (m1 - m2) * g)],
    title="Atwood's machine",
    mistakes=[
        Mistake(
            answer=[sp.Eq(m1 * x_ddot, (m1 - m2) * g)],
            name="tension taken as a weight",
            message="Block 1 moves as if the tension were $m_2 g$. But block 2 accelerates too, so "
            "the forces on it do not balance.",
        ),
        Mistake(
            answer=[sp.Eq(x_ddot, g)],
            name="blocks moving the same way",
            message="Your blocks fall freely. When block 1 moves down by $x$, block 2 moves *up*.",
        ),
    ],
    hints=[
        "Write one equation for each block. Take the direction in which it moves as positive.",
        r"Block 1 has the acceleration $\ddot x$ downwards, and block 2 has $\ddot x$ upwards.",
    ],
    solution=r"""
        Take downwards as positive for block 1, and upwards for block 2. Adding the two equations
        removes $T$, and gives $(m_1 + m_2) \ddot x = (m_1 - m_2) g$.

        ```python
        equations = [
            sp.Eq(m1 * x.diff(t, 2), m1 * g - T),
            sp.Eq(m2 * x.diff(t, 2), T - m2 * g),
        ]
        ```
        """,
    praise="Make the masses almost equal. Atwood used this slow fall to measure $g$.",
)

least_mass = number_exercise(
    title="The least mass that pulls the block up",
    expected=3 * (0.5 + 0.2 * 3**0.5 / 2),
    mistakes=[
        Mistake(
            answer=3 * (0.5 - 0.2 * 3**0.5 / 2),
            name="friction up the slope",
            message="That mass only stops the block from sliding down. If the block is about to "
            "move up, friction acts down the slope.",
        ),
        Mistake(
            answer=3 * (0.5 + 0.2),
            name="normal force taken as the weight",
            message=r"That has a friction of $\mu m_1 g$. On a slope, $N$ is less than the weight.",
        ),
    ],
    hints=["Nothing accelerates yet, so the tension is $m_2 g$, and friction is at its limit."],
    solution=r"""
        Along the slope, $m_2 g = m_1 g \sin\alpha + \mu m_1 g \cos\alpha$.

        ```python
        m2_least = 3 * (np.sin(np.radians(30)) + 0.2 * np.cos(np.radians(30)))
        ```
        """,
)

_pull = (m2 - m1 * sp.sin(alpha)) * g
_friction = mu * m1 * g * sp.cos(alpha)
slope = scenes.slope.exercise(
    [sp.Eq((m1 + m2) * x_ddot, _pull - _friction * sp.sign(x_dot))],
    title="A rough slope and a pulley",
    mistakes=[
        Mistake(
            answer=[sp.Eq((m1 + m2) * x_ddot, _pull - _friction)],
            name="friction that never reverses",
            message="That is right while block 1 slides up. Friction must reverse when it slides "
            "down: multiply it by `sp.sign(x.diff(t))`.",
        ),
        Mistake(
            answer=[sp.Eq((m1 + m2) * x_ddot, _pull - mu * m1 * g * sp.sign(x_dot))],
            name="normal force taken as the weight",
            message="Your normal force equals the weight of block 1. Resolve the weight "
            "perpendicular to the slope.",
        ),
    ],
    hints=[
        "Block 1 gives two equations: along the slope, and perpendicular to it. Block 2 gives one.",
        r"Perpendicular to the slope there is no acceleration: $0 = N - m_1 g \cos\alpha$.",
    ],
    solution=r"""
        Three equations determine the three unknowns $\ddot x$, $N$ and $T$.

        ```python
        friction = -mu * N * sp.sign(x.diff(t))
        equations = [
            sp.Eq(m1 * x.diff(t, 2), T - m1 * g * sp.sin(alpha) + friction),
            sp.Eq(0, N - m1 * g * sp.cos(alpha)),
            sp.Eq(m2 * x.diff(t, 2), m2 * g - T),
        ]
        ```
        """,
    praise="Reduce $m_2$ slowly. For a whole range of masses, friction holds the blocks still.",
)

terminal = number_exercise(
    title="The terminal speed",
    expected=(0.06 * 9.8 / 0.002) ** 0.5,
    mistakes=[
        Mistake(
            answer=0.06 * 9.8 / 0.002,
            name="drag proportional to speed",
            message="That is $m g / c$, which is the *square* of a speed here.",
        )
    ],
    hints=["At the terminal speed the acceleration is zero, so the drag equals the weight."],
    solution=r"""
        $c v^2 = m g$, so $v = \sqrt{m g / c}$.

        ```python
        terminal_speed = np.sqrt(0.06 * 9.8 / 0.002)
        ```
        """,
)


def _flight(drag_x: sp.Expr, drag_y: sp.Expr) -> list[sp.Eq]:
    return [sp.Eq(m * x_ddot, -c * drag_x), sp.Eq(m * y_ddot, -m * g - c * drag_y)]


_speed = sp.sqrt(x_dot**2 + y_dot**2)
drag = scenes.drag.exercise(
    _flight(_speed * x_dot, _speed * y_dot),
    title="A ball with air resistance",
    mistakes=[
        Mistake(
            answer=_flight(*components),
            name=name,
            message="You found the drag along each axis from the velocity along that axis alone. "
            "The size of the drag depends on the whole speed. Find it first, and then resolve it.",
        )
        for name, components in {
            "each component squared": (x_dot**2, y_dot**2),
            "each component with its own speed": (abs(x_dot) * x_dot, abs(y_dot) * y_dot),
        }.items()
    ],
    hints=[
        r"The unit vector along the motion is $\mathbf v / v$, with $v^2 = \dot x^2 + \dot y^2$.",
        r"The drag is $c v^2$ times $-\mathbf v / v$, which is $-c v \mathbf v$.",
    ],
    solution=r"""
        The drag is $-c v \mathbf v$. One vector equation holds both components.

        ```python
        velocity = sp.Matrix([x, y]).diff(t)
        speed = sp.sqrt(velocity.dot(velocity))
        weight = sp.Matrix([0, -m * g])
        equations = [sp.Eq(m * velocity.diff(t), weight - c * speed * velocity)]
        ```
        """,
    praise="The path is not a parabola: the ball comes down more steeply than it went up.",
)

circular = number_exercise(
    title="The circular motion",
    expected=(0.5 * 9.8 / 0.8) ** 0.5,
    mistakes=[
        Mistake(
            answer=(0.5 * 9.8 * 0.8) ** 0.5,
            name="speed for angular velocity",
            message="That is the speed of the puck in m/s. The question asks for rad/s.",
        )
    ],
    hints=[r"The weight stays still, so the tension is $m_2 g$. It provides $m_1 r \dot\theta^2$."],
    solution=r"""
        $m_1 r \dot\theta^2 = m_2 g$.

        ```python
        circular_rate = np.sqrt(0.5 * 9.8 / (1 * 0.8))
        ```
        """,
)

_radial = sp.Eq((m1 + m2) * r_ddot, m1 * r * theta_dot**2 - m2 * g)
_transverse = sp.Eq(r * theta_ddot + 2 * r_dot * theta_dot, 0)
hole = scenes.hole.exercise(
    [_radial, _transverse],
    title="A puck on a string",
    mistakes=[
        Mistake(
            answer=[_radial, sp.Eq(theta_ddot, 0)],
            name="Coriolis term left out",
            message=r"Your puck keeps a constant $\dot\theta$. The acceleration across the radius "
            r"has a second term, $2 \dot r \dot\theta$.",
        ),
        Mistake(
            answer=[sp.Eq(m1 * r_ddot, _radial.rhs), _transverse],
            name="tension taken as a weight",
            message="Your puck moves as if the tension were $m_2 g$. The weight accelerates too.",
        ),
    ],
    hints=[
        r"In polar coordinates the acceleration is $\ddot r - r \dot\theta^2$ outwards, and "
        r"$r \ddot\theta + 2 \dot r \dot\theta$ across the radius.",
        r"When $r$ grows, the weight rises by the same distance. Its acceleration is $\ddot r$ up.",
    ],
    solution=r"""
        The tension is the only horizontal force on the puck, and it acts along the radius.

        ```python
        outwards = r.diff(t, 2) - r * theta.diff(t) ** 2
        across = r * theta.diff(t, 2) + 2 * r.diff(t) * theta.diff(t)
        equations = [
            sp.Eq(m1 * outwards, -T),
            sp.Eq(m1 * across, 0),
            sp.Eq(m2 * r.diff(t, 2), T - m2 * g),
        ]
        ```
        """,
    praise=r"The angular momentum $m_1 r^2 \dot\theta$ is constant, so the puck never reaches the "
    "hole. Set the rate that you found above, and the path becomes a circle.",
)

steady = number_exercise(
    title="The angle at which the bead stays",
    expected=float(sp.deg(sp.acos(9.8 / (6**2 * 0.5)))),
    hints=[r"The bead moves on a horizontal circle of radius $R \sin\theta$."],
    solution=r"""
        Vertically, $N \cos\theta = m g$. Horizontally, $N \sin\theta = m \Omega^2 R \sin\theta$.
        So $\cos\theta = g / (\Omega^2 R)$.

        ```python
        steady_angle = np.degrees(np.arccos(9.8 / (6**2 * 0.5)))
        ```
        """,
)


def _bead(radius: sp.Expr) -> list[sp.Eq]:
    along = m * Omega**2 * radius * sp.cos(theta) - m * g * sp.sin(theta)
    return [sp.Eq(m * R * theta_ddot, along)]


hoop = scenes.hoop.exercise(
    _bead(R * sp.sin(theta)),
    title="A bead on a rotating hoop",
    mistakes=[
        Mistake(
            answer=_bead(R),
            name="radius of the hoop for distance from the axis",
            message=r"Your centripetal acceleration is $\Omega^2 R$. The bead goes round the axis "
            "on a smaller circle than the hoop.",
        )
    ],
    hints=[
        "The hoop is smooth, so its push has no component along the wire. Resolve along the wire.",
        r"The rotation adds an acceleration $\Omega^2 R \sin\theta$, towards the axis.",
    ],
    solution=r"""
        Along the wire, the acceleration is $R \ddot\theta$, plus a component of the centripetal
        acceleration. The weight is the only force with a component in that direction.

        ```python
        along = R * theta.diff(t, 2) - Omega**2 * R * sp.sin(theta) * sp.cos(theta)
        equations = [sp.Eq(m * along, -m * g * sp.sin(theta))]
        ```
        """,
    praise=r"Reduce $\Omega$ below $\sqrt{g/R}$ = 4.4 rad/s, and the bottom becomes stable.",
)

descends = Prediction(
    question="The masses are equal, and one is released to swing. Which one moves down in the end?",
    choices={
        "swinging": "Its tension is, on average, more than its weight.",
        "other": "At the ends of the swing the tension is low, but it is high at the bottom.",
        "neither": "The weights balance only while neither swings.",
    },
    correct="swinging",
    result="At the bottom of a swing the string also provides the centripetal force. That gain is "
    "larger than the loss at the ends, so the other weight is lifted.",
)

_along = m2 * r * theta_dot**2 + m2 * g * sp.cos(theta) - m1 * g
_across = sp.Eq(_transverse.lhs, -g * sp.sin(theta))
swinging = scenes.swinging.exercise(
    [sp.Eq((m1 + m2) * r_ddot, _along), _across],
    title="The swinging Atwood's machine",
    mistakes=[
        Mistake(
            answer=[sp.Eq((m1 + m2) * r_ddot, _along), sp.Eq(r * theta_ddot, _across.rhs)],
            name="Coriolis term left out",
            message="Your angle obeys the equation of a pendulum of fixed length. A changing "
            r"length adds $2 \dot r \dot\theta$ to the acceleration.",
        )
    ],
    hints=["Combine problem 1 with the polar coordinates of problem 4, and add the weight of m₂."],
    solution=r"""
        Resolve the forces on $m_2$ along the string and across it. When $r$ grows, $m_1$ rises.

        ```python
        outwards = r.diff(t, 2) - r * theta.diff(t) ** 2
        across = r * theta.diff(t, 2) + 2 * r.diff(t) * theta.diff(t)
        equations = [
            sp.Eq(m2 * outwards, m2 * g * sp.cos(theta) - T),
            sp.Eq(m2 * across, -m2 * g * sp.sin(theta)),
            sp.Eq(m1 * r.diff(t, 2), T - m1 * g),
        ]
        ```
        """,
    praise="Set θ to 90° and $m_1$ to 2 kg. A swinging weight can lift one of twice its mass.",
)
