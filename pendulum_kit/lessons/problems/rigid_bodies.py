"""The exercises of problem set 3: rigid bodies in a plane."""

import math

import sympy as sp

from pendulum_kit import Mistake, Prediction

from . import rigid_scenes as scenes
from .apparatus import number_exercise
from .symbols import I_G, F, L, R, a, alpha, d, g, m, mu, t, theta, theta_ddot, x_ddot, x_dot

period = number_exercise(
    title="The period of small swings",
    expected=2 * math.pi * math.sqrt((0.1 + 1.2 * 0.4**2) / (1.2 * 9.8 * 0.4)),
    mistakes=[
        Mistake(
            answer=2 * math.pi * math.sqrt(0.4 / 9.8),
            name="point mass",
            message="That is the period with all the mass at G. The bar must also rotate about G.",
        ),
        Mistake(
            answer=2 * math.pi * math.sqrt(0.1 / (1.2 * 9.8 * 0.4)),
            name="inertia about the wrong point",
            message="That uses the moment of inertia about G. About O it is $I_G + m d^2$.",
        ),
    ],
    hints=[r"For small angles, your equation has the form $\ddot\theta = -\omega^2 \theta$."],
    solution=r"""
        $\omega^2 = m g d / (I_G + m d^2)$, and the period is $2 \pi / \omega$.

        ```python
        bar_period = 2 * np.pi * np.sqrt((0.1 + 1.2 * 0.4**2) / (1.2 * 9.8 * 0.4))
        ```
        """,
)

_torque = -m * g * d * sp.sin(theta)
compound = scenes.compound.exercise(
    [sp.Eq((I_G + m * d**2) * theta_ddot, _torque)],
    title="A compound pendulum",
    mistakes=[
        Mistake(
            answer=[sp.Eq(I_G * theta_ddot, _torque)],
            name="inertia about the wrong point",
            message="Your torque is about O, but your moment of inertia is about G. Use the same "
            "point for both. By the parallel-axis theorem, $I_O = I_G + m d^2$.",
        )
    ],
    hints=[
        "O is fixed, so you may take torques about it. The force of the pivot then has none.",
        r"The weight acts at a horizontal distance $d \sin\theta$ from O.",
    ],
    solution=r"""
        Take torques about the fixed point O, with the parallel-axis theorem.

        ```python
        equations = [sp.Eq((I_G + m * d**2) * theta.diff(t, 2), -m * g * d * sp.sin(theta))]
        ```
        """,
    praise=r"Change $d$. The period is shortest at $d = \sqrt{I_G / m}$ = 0.29 m.",
)

race = Prediction(
    question="A ring and a solid disc of the same mass and radius roll down a slope. Which wins?",
    choices={
        "ring": "Its mass is far from the axis, so more of its energy goes into rotation.",
        "disc": "Less of its energy goes into rotation.",
        "neither": "That would be true if they slid with no friction.",
    },
    correct="disc",
    result="The disc has $I_G = m R^2 / 2$, and the ring has $I_G = m R^2$.",
)

_downhill = m * g * sp.sin(alpha)
rolling = scenes.rolling.exercise(
    [sp.Eq((m + I_G / R**2) * x_ddot, _downhill)],
    title="Rolling without slipping",
    mistakes=[
        Mistake(
            answer=[sp.Eq(m * x_ddot, _downhill)],
            name="friction left out",
            message="That wheel slides, and does not rotate. Friction gives the torque to turn it.",
        ),
        Mistake(
            answer=[sp.Eq((m - I_G / R**2) * x_ddot, _downhill)],
            name="rotation in the wrong direction",
            message="Your rotation helps the motion instead of resisting it. Check that the torque "
            "of the friction and the rolling condition use the same positive direction.",
        ),
    ],
    hints=[
        r"The friction $f$ is unknown. It is not $\mu N$, because the wheel does not slip.",
        r"If the wheel turns clockwise by $\theta$, then $x = R \theta$. That is a third equation.",
    ],
    solution=r"""
        Let $f$ act up the slope, and let $\theta$ be clockwise.

        ```python
        equations = [
            sp.Eq(m * x.diff(t, 2), m * g * sp.sin(alpha) - f),
            sp.Eq(I_G * theta.diff(t, 2), f * R),
            sp.Eq(x, R * theta),
        ]
        ```
        """,
    praise="Set $I_G$ to 0.045 for a disc, press **Pin**, and then set 0.09 for a ring.",
)

rolling_speed = number_exercise(
    title="The speed at which the ball rolls",
    expected=2 * 5 / 7,
    mistakes=[
        Mistake(
            answer=2 * math.sqrt(5 / 7),
            name="energy conserved",
            message="That conserves the kinetic energy. Friction removes some during the slip.",
        )
    ],
    hints=["Friction has no torque about a point of the floor. Use angular momentum about one."],
    solution=r"""
        About a point of the floor, $m v_0 R = m v R + \tfrac25 m R^2 (v / R)$.

        ```python
        final_speed = 2 * 5 / 7
        ```
        """,
)


def _ball(slip: sp.Expr) -> list[sp.Eq]:
    friction = -mu * m * g * sp.sign(slip)
    return [sp.Eq(m * x_ddot, friction), sp.Eq(2 * m * R**2 / 5 * theta_ddot, -friction * R)]


bowling = scenes.bowling.exercise(
    _ball(x_dot - R * theta.diff(t)),
    title="Rolling with slipping",
    mistakes=[
        Mistake(
            answer=_ball(x_dot),
            name="friction against the velocity of the centre",
            message="Your friction opposes the velocity of the centre. It opposes the velocity of "
            "the point that touches the floor.",
        ),
        Mistake(
            answer=_ball(sp.S.One),
            name="friction that never reverses",
            message="That is right only while the ball slips forwards. Use `sp.sign` of the "
            "velocity of the lowest point.",
        ),
    ],
    hints=[
        r"The lowest point of the ball moves at $\dot x - R \dot\theta$.",
        "A force to the left, at the lowest point, gives a clockwise torque about the centre.",
    ],
    solution=r"""
        The ball does not accelerate vertically, so $N = m g$. Here $f$ is positive to the right.

        ```python
        friction = -mu * m * g * sp.sign(x.diff(t) - R * theta.diff(t))
        equations = [
            sp.Eq(m * x.diff(t, 2), friction),
            sp.Eq(2 * m * R**2 / 5 * theta.diff(t, 2), -friction * R),
        ]
        ```
        """,
    praise="The ball rolls once the two curves meet. With a spin of −60 rad/s, it comes back.",
)

pulled = Prediction(
    question="The string is pulled horizontally to the right. Which way does the yo-yo roll?",
    choices={
        "right": "It follows the pull, and winds the string up.",
        "left": "The string's torque about the centre is anticlockwise, but friction's is larger.",
    },
    correct="right",
    result="The line of the string passes above the point of contact, so its torque about that "
    "point is clockwise.",
)


def _yoyo(arm: sp.Expr) -> list[sp.Eq]:
    return [sp.Eq((I_G + m * R**2) * x_ddot, F * R * (R * sp.cos(alpha) - arm))]


yoyo = scenes.yoyo.exercise(
    _yoyo(a),
    title="A yo-yo on a table",
    mistakes=[
        Mistake(
            answer=_yoyo(a * sp.cos(alpha)),
            name="torque of one component only",
            message="The string is a tangent to the axle, so its distance from the centre is $a$ "
            "at every angle. Its whole force has that moment arm.",
        )
    ],
    hints=[
        "Write one equation for the horizontal motion, and one for the rotation about the centre.",
        "The string's torque about the centre is $F a$, anticlockwise. The friction is unknown.",
    ],
    solution=r"""
        Let the friction $f$ act to the left. The clockwise angular acceleration is $\ddot x / R$.

        ```python
        equations = [
            sp.Eq(m * x.diff(t, 2), F * sp.cos(alpha) - f),
            sp.Eq(I_G * x.diff(t, 2) / R, f * R - F * a),
        ]
        ```
        """,
    praise=r"Raise $\alpha$. The direction reverses at $\cos\alpha = a / R$, where the line of the "
    "string passes through the point of contact.",
)

leaves = number_exercise(
    title="Where the ladder leaves the wall",
    expected=2 * math.cos(math.radians(10)),
    tolerance=0.005,
    hints=[
        "The wall's push is the only horizontal force. It is zero when the horizontal velocity of "
        "G is greatest.",
        r"Energy gives $\dot\theta^2 = 3 g (\cos\theta_0 - \cos\theta) / L$.",
    ],
    solution=r"""
        The horizontal velocity of G is $\tfrac12 L \dot\theta \cos\theta$. Its square is
        proportional to $(\cos\theta_0 - \cos\theta) \cos^2\theta$, which is greatest at
        $\cos\theta = \tfrac23 \cos\theta_0$. The top is then at two thirds of its first height.

        ```python
        leaving_height = 2 / 3 * 3 * np.cos(np.radians(10))
        ```
        """,
)


def _ladder(inertia: sp.Expr) -> list[sp.Eq]:
    return [sp.Eq((inertia + m * L**2 / 4) * theta_ddot, m * g * L * sp.sin(theta) / 2)]


ladder = scenes.ladder.exercise(
    _ladder(m * L**2 / 12),
    title="A sliding ladder",
    mistakes=[
        Mistake(
            answer=_ladder(m * L**2 / 3),
            name="inertia about one end",
            message="That uses $m L^2 / 3$ for the rotation about G. It is the moment of inertia "
            "about one end; about G it is $m L^2 / 12$.",
        )
    ],
    hints=[
        r"G is at $\tfrac12 L (\sin\theta, \cos\theta)$.",
        "The wall and the floor each push perpendicular to their surface. Take torques about G.",
    ],
    solution=r"""
        Let the wall push with $P$ and the floor with $N$. As $\theta$ grows, the ladder turns
        anticlockwise. The three equations reduce to $\ddot\theta = 3 g \sin\theta / (2 L)$.

        ```python
        G = L / 2 * sp.Matrix([sp.sin(theta), sp.cos(theta)])
        equations = [
            sp.Eq(m * G.diff(t, 2), sp.Matrix([P, N - m * g])),
            sp.Eq(m * L**2 / 12 * theta.diff(t, 2), N * G[0] - P * G[1]),
        ]
        ```
        """,
    praise="G moves on a circle about the corner. The run ends when the wall would have to pull.",
)

pipe_period = number_exercise(
    title="The period in the pipe",
    expected=2 * math.pi * math.sqrt(1.5 * 0.4 / 9.8),
    mistakes=[
        Mistake(
            answer=2 * math.pi * math.sqrt(0.4 / 9.8),
            name="rotation left out",
            message="That is the period of a cylinder that slides with no friction.",
        )
    ],
    hints=[r"Find the equation of motion first, and then put $\sin\theta \approx \theta$."],
    solution=r"""
        $\omega^2 = 2 g / (3 (R - a))$.

        ```python
        small_period = 2 * np.pi * np.sqrt(3 * (0.5 - 0.1) / (2 * 9.8))
        ```
        """,
)


def _cylinder(spin: sp.Expr) -> list[sp.Eq]:
    """Return Lagrange's equation, if the cylinder turns `spin` times as fast as θ."""
    inertia = m * (R - a) ** 2 + m * a**2 / 2 * spin**2
    return [sp.Eq(inertia * theta_ddot, -m * g * (R - a) * sp.sin(theta))]


pipe = scenes.pipe.exercise(
    _cylinder((R - a) / a),
    title="A cylinder in a pipe",
    mistakes=[
        Mistake(
            answer=_cylinder(R / a),
            name="spin relative to the radius",
            message=r"Your cylinder turns at $R \dot\theta / a$. Its centre moves at "
            r"$(R - a) \dot\theta$, and rolling ties the spin to *that* speed.",
        )
    ],
    hints=["The angular speed of a rolling body is the speed of its centre divided by its radius."],
    solution=r"""
        Lagrange's method needs no forces, because friction does no work in rolling.

        ```python
        v = (R - a) * theta.diff(t)
        kinetic = m * v**2 / 2 + (m * a**2 / 2) * (v / a) ** 2 / 2
        lagrangian = kinetic + m * g * (R - a) * sp.cos(theta)
        equations = [sp.Eq(lagrangian.diff(theta.diff(t)).diff(t), lagrangian.diff(theta))]
        ```
        """,
    praise="It swings like a simple pendulum of length $3 (R - a) / 2$.",
)
