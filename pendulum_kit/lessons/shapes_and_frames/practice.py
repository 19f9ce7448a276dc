"""Lesson 04's exercises and predictions."""

import numpy as np
import sympy as sp
from scipy.spatial.transform import Rotation
from sympy import cos

from pendulum_kit import Exercise, Mistake, Prediction, Slider
from pendulum_kit.lessons.shapes_and_frames import ghosts
from pendulum_kit.lessons.shapes_and_frames.example import I1, L1, b, g, m1, t, theta1, theta2

psi, alpha = sp.symbols("psi alpha")
omega1, omega2 = theta1.diff(t), theta2.diff(t)

baton = Exercise(
    title="Centring a baton",
    expected=[0, -0.4, 0],
    mistakes=[
        Mistake(
            answer=[-0.4, 0, 0],
            name="shape's axes for the body's",
            message="That shifts the baton along $x'$. `r_shape` is in the *body's* axes: along "
            "which of those does this baton lie?",
        ),
        Mistake(
            answer=[0, 0.4, 0],
            name="centre for start",
            message="That is where the baton's centre is with no `r_shape`. Which shift brings the "
            "centre from there back to the origin?",
        ),
        Mistake(
            answer=[0, 0, 0],
            name="shape taken as centred",
            message="That leaves one end at the origin. A shape starts at the middle of an end, "
            "not at its centre.",
        ),
        Mistake(
            answer=[0, -0.8, 0],
            name="whole length used",
            message="That brings the far end to the origin, not the centre.",
        ),
    ],
    hints=[
        "`r_shape` leads from the body's origin to the end at which the baton starts.",
        "From there, going 0.4 m along `length_direction` must bring you back to the origin.",
    ],
    solution="""
        The baton runs along $y'$, so it must start half its length down that axis.

        ```python
        baton_r_shape = (0, -0.4, 0)
        ```
        """,
    praise="Your baton spins about its centre, as a thrown one does.",
    picture=ghosts.baton,
)

corner = Exercise(
    title="A corner of a box",
    expected=[1.5, 0.15, 2],
    tolerance=0.001,
    mistakes=[
        Mistake(
            answer=[0.5, 0.15, 2],
            name="position left out, or width reversed",
            message=r"Your $x$ is 1 m too small. Did you leave out `r`, or reverse $\mathbf{e}_y$?",
        ),
        Mistake(
            answer=[3, 0.5, 0.15],
            name="directions ignored",
            message="That takes the box to lie along the world's $x$. Which way does it lie?",
        ),
        *(
            Mistake(
                answer=answer,
                name="direction not made a unit vector",
                message="That is where the corner would be if a direction's size stretched the "
                "box. Divide each direction by its size.",
            )
            for answer in ([1.5, 0.15, 4], [1.5, 0.15, 4.5], [1.5, 0.3, 4.5], [3, 0.3, 4])
        ),
        *(
            Mistake(
                answer=[x, -0.15, 2],
                name="cross product reversed",
                message=r"Your $y$ has the wrong sign, as it would with $\mathbf{e}_z$ reversed. "
                "The order in a cross product matters.",
            )
            for x in (1.5, 0.5)
        ),
        *(
            Mistake(
                answer=[1 + part, 0.15, 2 + part],
                name="width direction taken as the width's axis",
                message="That has the width running along `width_direction`, which is not at right "
                r"angles to the length. Find $\mathbf{e}_z$ first.",
            )
            for part in (0.5, 0.5 / 2**0.5)
        ),
        Mistake(
            answer=[1.15, 0.5, 2],
            name="width and height swapped",
            message="That has the width and the height in each other's directions. Which of the "
            r"unit vectors is $\mathbf{e}_y$, and which $\mathbf{e}_z$?",
        ),
    ],
    hints=[
        r"Find three unit vectors, in the order $\mathbf{e}_x$, $\mathbf{e}_z$, $\mathbf{e}_y$.",
        r"$\mathbf{e}_x = (0, 0, 1)$, and $(0, 0, 1) \times (1, 0, 1) = (0, 1, 0)$.",
    ],
    solution=r"""
        $\mathbf{e}_x = (0, 0, 1)$, $\mathbf{e}_z = (0, 1, 0)$ and $\mathbf{e}_y = (1, 0, 0)$. The
        corner is at $\mathbf{r} + 2\,\mathbf{e}_x + 0.5\,\mathbf{e}_y + 0.15\,\mathbf{e}_z$.

        ```python
        corner = (1.5, 0.15, 2)
        ```
        """,
    praise="Your ball sits on the corner.",
    picture=ghosts.corner,
)

_POSES = [
    (np.array(p, float), np.array(r, float), Rotation.from_rotvec(turn).as_matrix())
    for p, r, turn in [
        ((3, 1, -2), (1, 2, 4), (0.4, 1.1, -0.7)),
        ((-2, 5, 1), (3, -1, 2), (-2.0, 0.3, 0.9)),
        ((1, 0, 0), (0, 0, 0), (0, 0, np.pi / 2)),
        ((4, -3, 2), (1, 1, 5), (0, 0, 0)),
        ((2, 2, 7), (2, 2, 7), (0, np.pi, 0)),
    ]
]

beacon = Exercise(
    title="The beacon, as the pilot sees it",
    expected=lambda p, r, R: R.T @ (p - r),
    cases=_POSES,
    mistakes=[
        Mistake(
            answer=lambda p, r, R: r + R @ p,
            name="body to world",
            message="That turns coordinates in the body into coordinates in the world. We need the "
            "opposite: solve the same equation for the body's coordinates.",
        ),
        Mistake(
            answer=lambda p, r, R: R @ (p - r),
            name="rotation not undone",
            message="$R$ takes the body's axes to the world's. Which matrix undoes that?",
        ),
        Mistake(
            answer=lambda p, r, R: R.T @ p - r,
            name="undone in the wrong order",
            message="`r` is in the world's axes, but that subtracts it after leaving those axes.",
        ),
        Mistake(
            answer=lambda p, r, R: R @ p - r,
            name="rotation not undone, and in the wrong order",
            message="That turns by $R$ and then subtracts `r`. Which matrix undoes $R$, and in "
            "whose axes is `r`?",
        ),
        Mistake(
            answer=lambda p, r, R: R.T @ (r - p),
            name="from the beacon to the pilot",
            message="That vector points from the beacon to the pilot.",
        ),
        Mistake(
            answer=lambda p, r, R: R.T * (p - r),
            name="star for a matrix product",
            message="Between NumPy arrays, `*` multiplies entry by entry. A matrix product is `@`.",
        ),
    ],
    hints=[
        r"Solve $\mathbf{p} = \mathbf{r} + R\,\mathbf{p}'$ for $\mathbf{p}'$.",
        "Subtract $\\mathbf{r}$ first. Which matrix, in step 2, undoes the turn?",
    ],
    solution=r"""
        $\mathbf{p} - \mathbf{r} = R\,\mathbf{p}'$, and a rotation's inverse is its transpose. Each
        entry of the result is the dot product of $\mathbf{p} - \mathbf{r}$ with one body axis.

        ```python
        def in_body(p, r, R):
            return R.T @ (p - r)
        ```
        """,
    praise="However the aeroplane moves, your point stays on the beacon.",
    picture=ghosts.beacon,
)

order = Prediction(
    question="After 90° about $y$ and then 90° about $x$, which way does the nose point?",
    choices={
        "same": "Shifts give the same result in any order, but turns about different axes do not.",
        "up": "The first turn takes the nose off the $x$ axis, so the turn about $x$ then moves "
        "it.",
        "down": "The order does matter. But a positive turn about $x$ takes $+z$ downwards, so a "
        "nose that points along $-z$ goes up.",
    },
    correct="up",
    result=r"""
        The turn about $y$ takes the nose to $-z$, and the turn about $x$ lifts it to $+y$.
        Rotations do not **commute**: $R_x R_y \ne R_y R_x$.
        """,
)

_TURN, _RAISE, _ROLL = sp.rot_ccw_axis2(psi), sp.rot_ccw_axis3(alpha), sp.rot_ccw_axis1(alpha)

climb = Exercise(
    title="Turn, then climb",
    expected=_TURN * _RAISE,
    mistakes=[
        Mistake(
            answer=_RAISE * _TURN,
            name="world's axis for the body's",
            message="That makes the second turn about the *world's* $z$ axis. After the first "
            "turn, the wings no longer lie along that axis.",
        ),
        Mistake(
            answer=_TURN + _RAISE,
            name="rotations added",
            message="That is the sum of the two matrices, which with both angles zero would double "
            "the aeroplane's size. How are two turns combined in step 4?",
        ),
        Mistake(
            answer=_TURN * _ROLL,
            name="roll for climb",
            message="That rolls the aeroplane about its nose. Along which axis do the wings lie?",
        ),
    ],
    hints=[
        "Could you reach the same orientation with two turns about *world* axes?",
        "Before any turn, the wings lie along the world's $z$. Try raising the nose then.",
    ],
    solution=r"""
        Raising the nose first, while $z'$ is still $z$, and then turning about $y$ gives the same
        orientation. In general, a further turn about a *body* axis multiplies **on the right**.

        ```python
        R_climb = Ry(psi) @ Rz(alpha)
        ```
        """,
    praise="The wings stay level. A turn about a body's own axis multiplies on the right.",
    picture=ghosts.climb,
)

_WEIGHT_MOMENT = -m1 * g * L1 / 2 * cos(theta1)
_ABOUT_PIN = I1 + m1 * L1**2 / 4

single = Exercise(
    title="One bar alone",
    expected=_WEIGHT_MOMENT / _ABOUT_PIN,
    units={m1: "kg", L1: "m", I1: "kg m^2", g: "m/s^2", theta1: "rad"},
    mistakes=[
        Mistake(
            answer=_WEIGHT_MOMENT / I1,
            name="pin's force taken as weight",
            message="That would be right if the pin carried only the weight. But the centre "
            "accelerates, and $I_1$ is about the centre, not the pin.",
        ),
        Mistake(
            answer=-2 * g / L1 * cos(theta1),
            name="bar taken as a point at its centre",
            message="That is a point mass halfway along. The bar must also turn about its centre.",
        ),
        Mistake(
            answer=-3 * g / (2 * L1) * cos(theta1),
            name="bar taken as thin",
            message="That is right for a bar with no width. Keep `I1`, so that it holds for ours.",
        ),
    ],
    hints=[
        r"With no bar 2, $\mathbf{F}_2 = 0$. Find $\mathbf{F}_1$ from Newton's law, and put it "
        "into Euler's.",
        r"Only the part of $\mathbf{F}_1$ across the bar has a moment. In that direction, the "
        r"centre accelerates at $\tfrac12 L_1 \ddot\theta_1$.",
    ],
    solution=r"""
        Call the pin's force across the bar $F$. In that direction, Newton's law is
        $\tfrac12 m_1 L_1 \ddot\theta_1 = F - m_1 g \cos\theta_1$. Euler's is
        $I_1 \ddot\theta_1 = -\tfrac12 L_1 F$. Eliminating $F$ leaves
        $(I_1 + m_1 L_1^2/4)\,\ddot\theta_1 = -\tfrac12 m_1 g L_1 \cos\theta_1$.

        ```python
        bar_acceleration = -m1 * g * L1 / 2 * sp.cos(theta1) / (I1 + m1 * L1**2 / 4)
        ```
        """,
    praise="$I_1 + m_1 (L_1/2)^2$ is the moment of inertia about the pin (parallel-axis theorem).",
    picture=ghosts.single,
)

release = Prediction(
    question="Just after the horizontal bars are released, which way does pin 2 push bar 2?",
    choices={
        "up": "A pin at rest does hold up what hangs from it, but this pin is itself falling.",
        "down": "The far end of bar 1 falls faster than in free fall, and pulls bar 2 down.",
        "neither": "Then bar 2 would fall at $g$, and pin 2 would have to fall at just that rate.",
    },
    correct="down",
    result=r"""
        Alone, bar 1's far end would start to fall at nearly $1.5\,g$, while bar 2 alone would fall
        at $g$. So the pin pulls bar 2 *down*, here with 7% of its weight. A pin's force, like a
        tension, has the value that is needed to keep the parts together.
        """,
)

damper = Exercise(
    title="A damper between the bars",
    expected=[b * omega2, -b * omega2],
    units={b: "N m s", theta1: "rad", theta2: "rad"},
    mistakes=[
        Mistake(
            answer=[0, -b * omega2],
            name="reaction left off bar 1",
            message="Your damper acts on bar 2 alone. What does it push against?",
        ),
        Mistake(
            answer=[-b * omega2, -b * omega2],
            name="reaction not reversed",
            message="Your two moments turn the same way. Newton's third law holds for moments too.",
        ),
        Mistake(
            answer=[b * (omega2 - omega1), -b * (omega2 - omega1)],
            name="relative angle taken as absolute",
            message=r"That is for lesson 1's angles. Here $\theta_2$ is *already* measured "
            "from bar 1.",
        ),
        *(
            Mistake(
                answer=[reaction, -b * (omega1 + omega2)],
                name="absolute rate for relative",
                message="Let the two bars turn together, as one. Should this damper then act?",
            )
            for reaction in (0, b * (omega1 + omega2), -b * omega1)
        ),
        Mistake(
            answer=[-b * omega1, -b * omega2],
            name="each bar damped by its own angle",
            message="Those two moments are not equal and opposite, yet one damper makes both. How "
            "fast does bar 2 turn relative to bar 1?",
        ),
    ],
    hints=[
        "The damper feels only how fast the angle *between* the bars is changing.",
        r"It acts on bar 2 as the first damper does on bar 1. Write $\dot\theta_2$ as "
        "`theta2.diff(t)`, and remember Newton's third law.",
    ],
    solution=r"""
        The bars' relative rate is $\dot\theta_2$. The damper slows bar 2, and acts on
        bar 1 with an equal and opposite moment. It takes a power $b\,\dot\theta_2^2$, which
        must be added to the power lost. A large $b$ locks the joint, and the bars swing as one.

        ```python
        damper_moments = (b * theta2.diff(t), -b * theta2.diff(t))
        ```
        """,
    praise="The two moments are equal and opposite, and together they can only take energy away.",
    picture=ghosts.damper,
    sliders={"b": Slider(value=0.2, min=0.01, max=100, unit="N m s/rad", log=True)},
)
