"""Lesson 06's exercises and predictions."""

import math

import sympy as sp
from sympy import Matrix, pi, sin

from pendulum_kit import Exercise, Mistake, Prediction, Slider
from pendulum_kit.lessons.steering import ghosts
from pendulum_kit.lessons.steering.control import X, Y, theta1, theta2, vx, vy
from pendulum_kit.lessons.steering.ghosts import L1, L2, k, tip, v

damping = sp.Symbol("damping", positive=True)
tau1, tau2 = sp.symbols("tau1 tau2", real=True)
_UNITS = {L1: "m", L2: "m", theta1: "rad", theta2: "rad"}

ring = Exercise(
    title="The area within reach",
    expected=4 * pi * L1 * L2,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=pi * (L1 + L2) ** 2,
            name="hole left in",
            message="That is the area of the whole disc. But the tip cannot reach every point near "
            "the shoulder: the ring has a hole.",
        ),
        Mistake(
            answer=pi * ((L1 + L2) ** 2 - L1**2),
            name="inner edge at the elbow",
            message="Your ring's inner radius is $L_1$, but the tip can come nearer to the "
            "shoulder than the elbow is. How near, with the arm fully folded?",
        ),
        Mistake(
            answer=pi * (2 * L2) ** 2,
            name="radii subtracted before squaring",
            message="That is the area of a disc of radius $2 L_2$. Subtract the inner disc's area "
            "from the outer one's.",
        ),
        Mistake(
            answer=pi * (L1**2 - L2**2),
            name="links taken for the radii",
            message="That is a ring with its edges at $L_1$ and $L_2$. How far does the straight "
            "arm reach, and how far the folded one?",
        ),
    ],
    hints=[
        "Find the tip's distance from the shoulder with the arm straight, and with it folded.",
        "Subtract the small disc's area from the large one's.",
    ],
    solution=r"""
        The radii are $L_1 + L_2$ and $|L_1 - L_2|$, so the area is $4\pi L_1 L_2$.

        ```python
        ring_area = sp.pi * (L1 + L2) ** 2 - sp.pi * (L1 - L2) ** 2
        ```
        """,
    praise=r"That is $4\pi L_1 L_2$. For a given total length, equal links reach the most.",
)


def _lead(theta2: float, L1: float, L2: float) -> float:
    return math.atan2(L2 * math.sin(theta2), L1 + L2 * math.cos(theta2))


mirror = Exercise(
    title="The other elbow",
    angle="radians",
    expected=lambda theta1, theta2, L1, L2: (theta1 + 2 * _lead(theta2, L1, L2), -theta2),
    # No angle here comes near ±π, where one pose has two names.
    cases=[
        (first, bend, *lengths)
        for first in (0.3, -0.4, 0.0)
        for bend in (0.9, -1.2, 0.4)
        for lengths in ((1.0, 0.8), (0.5, 1.3))
    ],
    mistakes=[
        Mistake(
            answer=lambda theta1, theta2, L1, L2: (theta1, -theta2),
            name="shoulder left alone",
            message="Bending the elbow the other way moves the tip. The shoulder must turn too.",
        ),
        Mistake(
            answer=lambda theta1, theta2, L1, L2: (-theta1, -theta2),
            name="mirrored in the x axis",
            message="That reflects the arm in the $x$ axis, which moves the tip. In which line can "
            "you reflect it, so that the tip stays where it is?",
        ),
        Mistake(
            answer=lambda theta1, theta2, L1, L2: (theta1 + theta2, -theta2),
            name="links taken as equal",
            message="That works only for equal links, when the lead is half of the elbow's angle.",
        ),
        Mistake(
            answer=lambda theta1, theta2, L1, L2: (theta1 + _lead(theta2, L1, L2), -theta2),
            name="lead added once",
            message="Your link 1 points straight at the tip. It must turn by the same angle "
            "again, to end on the other side of that line.",
        ),
        Mistake(
            answer=lambda theta1, theta2, L1, L2: (theta1 - 2 * _lead(theta2, L1, L2), -theta2),
            name="shoulder turned the wrong way",
            message="Link 1 must cross the line from shoulder to tip. Yours turns away from it.",
        ),
        Mistake(
            answer=lambda theta1, theta2, L1, L2: (
                theta1 + math.pi - 2 * _lead(theta2, L1, L2),
                -theta2,
            ),
            name="inputs of arctan2 swapped",
            message="That is the pose that swapping the inputs of `np.arctan2` would give. It "
            "takes $y$ first, and then $x$.",
        ),
    ],
    hints=[
        "The two poses are mirror images in the line from the shoulder to the tip.",
        "Link 1 is behind that line by the lead. In the other pose it is as far ahead.",
    ],
    solution="""
        The elbow's angle changes sign, and link 1 turns by twice the lead: once to reach the line
        from the shoulder to the tip, and once more to pass it.

        ```python
        def other_pose(theta1, theta2, L1, L2):
            lead = np.arctan2(L2 * np.sin(theta2), L1 + L2 * np.cos(theta2))
            return theta1 + 2 * lead, -theta2
        ```
        """,
    praise="The two tips stay together. Between these poses, an arm must pass a singular one.",
    picture=ghosts.mirror,
)

edge = Prediction(
    question="The pen moves steadily outwards, almost to the edge. What does the elbow do?",
    choices={
        "slows": "The elbow is nearly straight, so each degree now hardly moves the pen.",
        "steady": "That would need a constant $J$, and $J$ changes with the pose.",
        "speeds up": "As the arm straightens, each degree moves the pen less, so the elbow must "
        "turn faster to keep the pen's speed.",
    },
    correct="speeds up",
    result=r"""
        The pen stays at 0.22 m/s, but the elbow goes from 17°/s to over 200°/s. $J^{-1}$ divides
        by $\sin\theta_2$, which approaches zero.
        """,
)

_DISTANCE = sp.sqrt(L1**2 + L2**2 + 2 * L1 * L2 * sp.cos(theta2))
_ELBOW_RATE = -_DISTANCE * v / (L1 * L2 * sin(theta2))

outwards = Exercise(
    title="The elbow's rate",
    expected=_ELBOW_RATE,
    definitions={"r": _DISTANCE},
    units={**_UNITS, v: "m/s"},
    mistakes=[
        Mistake(
            answer=-v / (L2 * sin(theta2)),
            name="speed taken along link 1",
            message="That gives the tip a speed $v$ along link 1. It should have that speed along "
            "the line from the shoulder to the tip.",
        ),
        Mistake(
            answer=-_DISTANCE * v / (L1 * L2 * abs(sin(theta2))),
            name="one elbow only",
            message=r"That holds for a positive $\theta_2$. Which way must a negative one turn?",
        ),
        Mistake(
            answer=v / L2,
            name="speed taken across link 2",
            message="That moves the tip at speed $v$ at right angles to link 2. Only part of that "
            "velocity points away from the shoulder.",
        ),
    ],
    hints=[
        r"Step 1 links $r^2$ to $\theta_2$ alone. Differentiate both sides with respect to time.",
        r"The left side becomes $2 r \dot r$, and $\dot r = v$.",
    ],
    solution=r"""
        Differentiating $r^2 = L_1^2 + L_2^2 + 2 L_1 L_2 \cos\theta_2$ gives
        $2 r v = -2 L_1 L_2\,\omega_2 \sin\theta_2$.

        ```python
        elbow_rate = -r * v / (L1 * L2 * sp.sin(theta2))
        ```
        """,
    praise=r"Your denominator is $\det J$, although you found it without any matrix.",
    picture=ghosts.outwards,
)

ceiling = Exercise(
    title="The highest rate",
    expected=v / (2 * damping),
    units={v: "m/s", damping: "m"},
    mistakes=[
        Mistake(
            answer=damping,
            name="place of the peak for its height",
            message=r"That is the $\sigma$ at which the rate peaks. How high is the peak?",
        ),
        Mistake(
            answer=v / damping,
            name="half the denominator dropped",
            message=r"At the peak, $\sigma^2$ and $\lambda^2$ both count in the denominator.",
        ),
        Mistake(
            answer=0,
            name="singular pose taken as worst",
            message="That is the rate *at* the singular pose. The peak comes before it.",
        ),
        Mistake(
            answer=1 / (2 * damping),
            name="speed left out",
            message="That is the highest rate for a pen that moves at 1 m/s. Where is `v`?",
        ),
    ],
    hints=[
        r"Differentiate the rate with respect to $\sigma$, and set the result to zero.",
        r"The peak is at $\sigma = \lambda$. Put that back in.",
    ],
    solution=r"""
        The slope has a factor $\lambda^2 - \sigma^2$, so the peak is at $\sigma = \lambda$.

        ```python
        highest_rate = v / (2 * damping)
        ```
        """,
    praise=r"So if you know your motors' top speed, you can choose a $\lambda$ that keeps them "
    "below it in every pose.",
)

strong = Prediction(
    question="In the direction in which the tip moves fastest, how well does it resist a push?",
    choices={
        "best": "The long moment arm that makes the tip fast also gives a push more torque.",
        "worst": "As in a bicycle's highest gear, more speed comes with less force.",
        "same": "Then the force ellipse would be a circle. Look at its shape.",
    },
    correct="worst",
    result="""
        The force ellipse is short where the velocity ellipse is long. You straighten your arms to
        push a car, because the push then passes through your joints and needs little torque.
        """,
)

_FORCE = Matrix([-tau2 / L2, (tau1 - tau2) / L1])
_J, _TORQUES = Matrix([[-L2, -L2], [L1, 0]]), Matrix([tau1, tau2])

wall = Exercise(
    title="Pressing on a peg",
    expected=_FORCE,
    units={**_UNITS, tau1: "N m", tau2: "N m"},
    mistakes=[
        Mistake(
            answer=-_FORCE,
            name="force on the tip for force by the tip",
            message="That is the peg's push on the tip. What does the tip do to the peg?",
        ),
        Mistake(
            answer=_J * _TORQUES,
            name="torques treated as rates",
            message="That is $J$ times the torques, as if they were rates. For the same torque, "
            "should a longer link give *more* force?",
        ),
        Mistake(
            answer=_J.T * _TORQUES,
            name="inverse forgotten",
            message="That is $J^T$ times the torques. But $J^T$ takes a force to torques, and we "
            "need to go the other way.",
        ),
        Mistake(
            answer=Matrix([tau2 / L1, -tau1 / L2 - tau2 / L1]),
            name="transpose forgotten",
            message="That is $J^{-1}$ times the torques. Which matrix links force and torque?",
        ),
        Mistake(
            answer=Matrix([-tau2 / L2, tau1 / L1]),
            name="each motor given one direction",
            message="Your $y$ part has no `tau2`. The horizontal force acts above the shoulder, so "
            "it loads that motor too.",
        ),
    ],
    hints=[
        r"The force that the tip exerts obeys $\boldsymbol\tau = J^T\mathbf{F}$.",
        r"In this pose $\tau_2 = -L_2 F_x$. Write $\tau_1$ likewise, and solve the pair.",
    ],
    solution=r"""
        Here $\tau_1 = -L_2 F_x + L_1 F_y$ and $\tau_2 = -L_2 F_x$.

        ```python
        peg_force = sp.Matrix([-tau2 / L2, (tau1 - tau2) / L1])
        ```
        """,
    praise="A robot can feel a force in this way, from its motors' currents alone.",
    picture=ghosts.wall,
)

_WANTED, _ERROR = Matrix([vx, vy]), Matrix([X, Y]) - tip

feedback = Exercise(
    title="Steering with feedback",
    expected=_WANTED + k * _ERROR,
    units={**_UNITS, X: "m", Y: "m", vx: "m/s", vy: "m/s", k: "1/s"},
    mistakes=[
        Mistake(
            answer=k * _ERROR,
            name="goal's velocity left out",
            message="Your pen moves only once it has fallen behind. The goal is moving too.",
        ),
        Mistake(
            answer=-k * _ERROR,
            name="error's rate for the pen's velocity",
            message="That is how the *error* should change. What must the pen do to cause that?",
        ),
        Mistake(
            answer=_WANTED + k * Matrix([X, Y]),
            name="goal for error",
            message="Your correction is there even when the pen is on its goal. Where is `tip`?",
        ),
    ],
    hints=[
        r"$\dot{\mathbf{e}}$ is the goal's velocity, `wanted`, minus the pen's.",
        r"Set that equal to $-k\,\mathbf{e}$, and solve for the pen's velocity.",
    ],
    solution=r"""
        The pen must move with the goal, and also towards it. A larger $k$ leaves less error, but
        asks for more speed, so the joint rates rise again. No $k$ takes the pen outside the ring.

        ```python
        command = wanted + k * (sp.Matrix([X, Y]) - tip)
        ```
        """,
    praise="This is feedback. Damping still makes the pen lag, but errors no longer accumulate.",
    picture=ghosts.feedback,
    sliders={"k": Slider(value=5, min=0, max=50, step=1, unit="1/s")},
)
