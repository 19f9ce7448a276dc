"""Lesson 03's exercises and predictions."""

import math

import sympy as sp
from sympy import Matrix, cos, sin

from pendulum_kit import Exercise, Mistake, Prediction
from pendulum_kit.lessons.jacobian import scenes

theta1, theta2, theta3, phi = sp.symbols("theta1 theta2 theta3 phi", real=True)
L1, L2, L3, M, g, r = sp.symbols("L1 L2 L3 M g r", positive=True)
_UNITS = {L1: "m", L2: "m", theta1: "rad", theta2: "rad"}

bend = Exercise(
    title="The elbow's angle",
    expected=-95,
    angle="degrees",
    angle_range=(-180, 180),
    mistakes=[
        Mistake(
            answer=-25,
            name="absolute angle for relative",
            message="That is link 2's angle from the $x$ axis. From which line is the elbow's "
            "angle measured?",
        ),
        Mistake(
            answer=-45,
            name="below taken as above",
            message="That would leave link 2 pointing 25° *above* the horizontal.",
        ),
        Mistake(
            answer=45,
            name="angles added",
            message="That is 70° + (−25°). The elbow's angle is the turn *from* link 1's direction "
            "*to* link 2's.",
        ),
        Mistake(
            answer=85,
            name="inside angle used",
            message="That is the angle inside the elbow. A straight arm's bend is 0°, not 180°.",
        ),
        Mistake(
            answer=-85,
            name="inside angle, taken clockwise",
            message="The sign is right, but 85° is the angle inside the elbow. A straight arm's "
            "bend is 0°, not 180°.",
        ),
    ],
    hints=[
        "Sketch it, and continue the line of link 1 past the elbow.",
        r"Link 2 points at $\theta_1 + \theta_2$ from the $x$ axis, and that must be −25°.",
    ],
    solution=r"""
        Link 2's direction is $\theta_1 + \theta_2 = -25°$, and $\theta_1 = 70°$.

        ```python
        elbow_degrees = -25 - 70
        ```
        """,
    praise="The elbow turns link 2 clockwise through 70° to the horizontal, and 25° more.",
    picture=scenes.bend,
)

opposite = Prediction(
    question="The shoulder turns anticlockwise, and the elbow clockwise at the same rate. Which "
    "way does link 2 turn?",
    choices={
        "clockwise": "Seen from link 1 it does turn clockwise, but link 1 is turning the other "
        "way.",
        "anticlockwise": "It would if the elbow were locked. Here the elbow undoes that turn.",
        "neither": "The elbow's rotation exactly cancels the shoulder's.",
    },
    correct="neither",
    result=r"""
        Link 2 points along $\theta_1 + \theta_2$, which does not change. This is how you lift a
        cup without spilling it.
        """,
)

telescope = Exercise(
    title="A telescopic arm",
    expected=Matrix([[cos(phi), -r * sin(phi)], [sin(phi), r * cos(phi)]]),
    units={r: "m", phi: "rad"},
    mistakes=[
        Mistake(
            answer=Matrix([[sin(phi), r * cos(phi)], [-cos(phi), r * sin(phi)]]),
            name="angle from the vertical",
            message=r"That would be right with $\phi$ measured from the downward vertical, as for "
            r"a pendulum. Where is this arm's tip when $\phi = 0$?",
        ),
    ],
    hints=[
        r"The tip is at $x = r\cos\phi$, $y = r\sin\phi$.",
        r"The top row is $\partial x/\partial r$, and then $\partial x/\partial\phi$.",
    ],
    solution=r"""
        Differentiate $x = r\cos\phi$ and $y = r\sin\phi$. The first column points along the arm,
        and the second across it.

        ```python
        J_telescope = sp.Matrix([[sp.cos(phi), -r * sp.sin(phi)], [sp.sin(phi), r * sp.cos(phi)]])
        ```
        """,
    praise="Your matrix, times the two rates, gives an arrow that stays tangent to the spiral.",
    picture=scenes.telescope,
)

steady = Prediction(
    question="Both joints turn at steady rates. Is the tip's speed constant, or changing?",
    choices={
        "constant": "It would be if $J$ were a constant matrix. Look at the plot of its entries.",
        "changing": "The rates are steady, but the matrix that multiplies them is not.",
    },
    correct="changing",
    result="""
        $J$ changes with the pose. At the sliders' starting values, the tip's speed varies from
        0.73 m/s, when the arm is folded, to 1.78 m/s, when it is straight.
        """,
)


def _belt(phi1: float, phi2: float, rate1: float, rate2: float) -> tuple[float, float]:
    return (
        -math.sin(phi1) * rate1 - 0.8 * math.sin(phi2) * rate2,
        math.cos(phi1) * rate1 + 0.8 * math.cos(phi2) * rate2,
    )


belt = Exercise(
    title="A belt-driven arm",
    expected=_belt,
    mistakes=[
        Mistake(
            answer=lambda phi1, phi2, rate1, rate2: _belt(phi1, phi1 + phi2, rate1, rate1 + rate2),
            name="relative angle for absolute",
            message="That is the velocity of this lesson's arm, whose second angle is measured "
            "from link 1. On the belt-driven arm, motor 1 does not turn link 2.",
        ),
        Mistake(
            answer=lambda phi1, phi2, rate1, rate2: _belt(phi1, phi2, rate1, rate1 + rate2),
            name="relative rate for absolute",
            message="The angles are right, but `rate2` is already the whole of link 2's rate.",
        ),
        Mistake(
            answer=lambda phi1, phi2, rate1, rate2: _belt(phi1, phi1 + phi2, rate1, rate2),
            name="angles added",
            message="The rates are right, but `phi2` is already measured from the $x$ axis.",
        ),
        Mistake(
            answer=lambda phi1, phi2, rate1, rate2: _belt(phi1, phi2, 1, 1),
            name="chain rule forgotten",
            message="Your tip would move even with both motors stopped. Where are the rates?",
        ),
        Mistake(
            answer=lambda phi1, phi2, rate1, rate2: _belt(phi1, phi2, rate1, rate2 / 0.8),
            name="length left out",
            message="That would be right if both links were 1 m long.",
        ),
    ],
    hints=[
        r"Start again from the position: now $x = L_1\cos\phi_1 + L_2\cos\phi_2$.",
        r"Each angle appears in one term only. $v_x$ starts with $-L_1\sin\phi_1$ times `rate1`.",
    ],
    solution="""
        Differentiate the tip's position with respect to time. Each angle appears in one term only.

        ```python
        def belt_velocity(phi1, phi2, rate1, rate2):
            vx = -1.0 * np.sin(phi1) * rate1 - 0.8 * np.sin(phi2) * rate2
            vy = 1.0 * np.cos(phi1) * rate1 + 0.8 * np.cos(phi2) * rate2
            return vx, vy
        ```
        """,
    praise="The links are the same but the Jacobian is not, because the inputs are different.",
    picture=scenes.belt,
)

straight = Prediction(
    question="The arm is straight, along $+x$. Which velocity can its tip *not* have in this pose?",
    choices={
        "upwards": "The tip can do that: either joint alone moves it straight up.",
        "inwards": "Both columns of $J$ are vertical, and so is every sum of them.",
        "neither": "Two motors usually give two directions, but here both give the same one.",
    },
    correct="inwards",
    result=r"""
        The top row of $J$ is zero, so $v_x = 0$ whatever the rates. The tip can come inwards
        *later*, once the elbow has bent, but it cannot have an inward velocity in this pose.
        """,
)

fastest = Exercise(
    title="The fastest tip",
    expected=sp.sqrt((L1 + L2) ** 2 + L2**2),
    mistakes=[
        Mistake(
            answer=L1 + L2,
            name="shoulder alone",
            message="That is the speed if only the shoulder turns. It is greater if both turn.",
        ),
        Mistake(
            answer=L1 + 2 * L2,
            name="both rates at 1",
            message="That is the speed with both rates at 1 rad/s, but then "
            r"$\omega_1^2 + \omega_2^2 = 2$.",
        ),
        Mistake(
            answer=(L1 + 2 * L2) / sp.sqrt(2),
            name="equal shares",
            message="That is the speed with equal rates. Which joint is further from the tip?",
        ),
        Mistake(
            answer=sp.sqrt(L1**2 + L2**2),
            name="shoulder's lever too short",
            message="That would be right if the tip were $L_1$ from the shoulder. How far from "
            "the shoulder is it?",
        ),
        Mistake(
            answer=sp.sqrt(L1**2 + 2 * L2**2),
            name="cross term lost",
            message="A term is missing under the root. The first column's length is a sum, and "
            "$(a + b)^2$ has three terms.",
        ),
    ],
    hints=[
        r"Both columns point the same way. Write the speed as $a\,\omega_1 + b\,\omega_2$.",
        "That is the dot product of $(a, b)$ with a unit vector. When is it largest?",
    ],
    solution=r"""
        The speed is $(L_1 + L_2)\,\omega_1 + L_2\,\omega_2$. A dot product with a unit vector is
        largest when the two are parallel, and then it equals the other vector's length.

        ```python
        top_speed = sp.sqrt((L1 + L2) ** 2 + L2**2)
        ```
        """,
    praise="For our arm that is 1.97 m/s. Set θ₂ to 0 above, and find it on the speed plot.",
)

_ARM1, _ARM2 = L1 * cos(theta1), L2 * cos(theta1 + theta2)

bar = Exercise(
    title="Holding up a heavy link",
    expected=M * g * Matrix([_ARM1 + _ARM2 / 2, _ARM2 / 2]),
    units={**_UNITS, M: "kg", g: "m/s^2"},
    mistakes=[
        Mistake(
            answer=M * g * Matrix([_ARM1 + _ARM2, _ARM2]),
            name="mass put at the tip",
            message="That holds a mass at the tip. Where does a uniform bar's weight act?",
        ),
        Mistake(
            answer=M * g * Matrix([_ARM1 + _ARM2, _ARM2]) / 2,
            name="both links halved",
            message="The elbow's torque is right. The shoulder's counts only half of link 1 in its "
            "moment arm, but all of link 1 lies between the shoulder and the bar.",
        ),
        Mistake(
            answer=-M * g * Matrix([_ARM1 + _ARM2 / 2, _ARM2 / 2]),
            name="gravity's torque for the motors'",
            message="That is what gravity does to the joints. The motors must cancel it.",
        ),
        Mistake(
            answer=M * g * Matrix([_ARM1, _ARM2 / 2]),
            name="shoulder's lever too short",
            message="The shoulder's moment arm reaches past the elbow, to where the weight acts.",
        ),
        Mistake(
            answer=M * g * Matrix([_ARM1 + L2 * cos(theta2) / 2, L2 * cos(theta2) / 2]),
            name="absolute angle for relative",
            message=r"$\theta_2$ is measured from link 1. Use the bar's angle from the $x$ axis.",
        ),
        Mistake(
            answer=M * g * Matrix([-L2 * sin(theta1 + theta2), _ARM2]) / 2,
            name="transpose forgotten",
            message="That is the Jacobian of the bar's centre times a force. A Jacobian turns "
            "rates into a velocity. Which matrix turns a force into torques?",
        ),
    ],
    hints=[
        "The weight acts at the bar's centre, which is at `(elbow + tip) / 2`.",
        "That point has a Jacobian of its own. Use its transpose on an upward force $Mg$.",
    ],
    solution="""
        Every point of the arm has its own Jacobian. Take the one for the bar's centre.

        ```python
        J_centre = ((elbow + tip) / 2).jacobian([theta1, theta2])
        bar_torques = J_centre.T @ sp.Matrix([0, M * g])
        ```
        """,
    praise="With your torques on its motors, the arm is released and stays exactly where it is.",
    picture=scenes.bar,
)


def _three_links(second: sp.Expr, third: sp.Expr) -> Matrix:
    """Return the Jacobian of an arm whose outer links point in these directions."""
    hand = Matrix([L1 * f(theta1) + L2 * f(second) + L3 * f(third) for f in (cos, sin)])
    return hand.jacobian([theta1, theta2, theta3])


wrist = Exercise(
    title="An arm with a wrist",
    expected=lambda: _three_links(theta1 + theta2, theta1 + theta2 + theta3),
    units={**_UNITS, L3: "m", theta3: "rad"},
    mistakes=[
        Mistake(
            answer=lambda: _three_links(theta1 + theta2, theta3),
            name="absolute angle for relative",
            message=r"Your link 3 ignores the other joints. $\theta_3$ is measured from link 2.",
        ),
        Mistake(
            answer=lambda: _three_links(theta1 + theta2, theta2 + theta3),
            name="shoulder left out of link 3",
            message="When the shoulder turns, link 3 must turn with it. Does yours?",
        ),
        Mistake(
            answer=lambda: _three_links(theta1 + theta2, theta1 + theta3),
            name="elbow left out of link 3",
            message="When the elbow turns, link 3 must turn with it. Does yours?",
        ),
        Mistake(
            answer=lambda: _three_links(theta1 + theta2, 0)[:, :2].row_join(
                _three_links(theta1 + theta2, theta1 + theta2 + theta3)[:, 2]
            ),
            name="old columns kept",
            message="Column 3 is right. But columns 1 and 2 are still those of the two-link arm, "
            "and the first two joints now move link 3 as well.",
        ),
    ],
    hints=[
        r"Link 3 points at $\theta_1 + \theta_2 + \theta_3$ from the $x$ axis. Add it to `tip`.",
        "Two outputs and three inputs make two rows and three columns.",
    ],
    solution="""
        Three arrows in a plane can always be made to cancel, so the joints can move while the tip
        stays still. The arm is singular only when all three links lie along one line.

        ```python
        slope = theta1 + theta2 + theta3
        hand = tip + L3 * sp.Matrix([sp.cos(slope), sp.sin(slope)])
        J_wrist = hand.jacobian([theta1, theta2, theta3])
        ```
        """,
    praise="Put a fingertip on the desk and move your elbow: your own arm has extra joints too.",
    picture=scenes.wrist,
)
