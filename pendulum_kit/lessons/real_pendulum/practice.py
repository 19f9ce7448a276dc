"""Lesson 11's exercises and predictions."""

import sympy as sp

from pendulum_kit import Exercise, Mistake, Prediction, Scene

from .recordings import omega, pendulum, theta

R, d, k1, k2, c, g, L, r, P, dL, dP = sp.symbols("R d k1 k2 c g L r P dL dP", positive=True)
u = sp.Symbol("u", real=True)

pixel = Exercise(
    title="From pixels to degrees",
    expected=180 * d / (sp.pi * R),
    mistakes=[
        Mistake(
            answer=d / R,
            name="radians for degrees",
            message="That is the error in radians. The question asks for degrees.",
        ),
        Mistake(
            answer=180 * sp.atan(d / R) / sp.pi,
            name="tangent for arc",
            message="Nearly right: that is for an error along a straight line. Here $d$ is an arc.",
        ),
    ],
    hints=[
        "An angle in radians is the length of its arc divided by the radius.",
        r"$\pi$ radians make 180°. Write $\pi$ as `sp.pi`.",
    ],
    solution=r"""
        An arc $d$ on a circle of radius $R$ is an angle of $d/R$ radians.

        ```python
        angle_error = d / R * 180 / sp.pi
        ```
        """,
    praise="Half a pixel on a radius of 270 is 0.1°. A larger image reduces that error.",
)

mass = Prediction(
    question="What happens to the motion if $m$ and $b$ are both doubled?",
    choices={
        "faster": "The weight doubles, but so does the mass that it has to move.",
        "slower": "The inertia doubles, but so does every force.",
        "nothing": "Every term of the equation doubles, so it is the same equation.",
    },
    correct="nothing",
    result="""
        The motion depends only on the ratio $b/m$. No video, however good, can tell you the
        mass: for that you must weigh the bob.
        """,
)

step = Exercise(
    title="Out of phase",
    expected=sp.pi / (sp.sqrt(k1) - sp.sqrt(k2)),
    ranges={k1: (17, 30), k2: (5, 16)},
    units={k1: "1/s^2", k2: "1/s^2"},
    mistakes=[
        Mistake(
            answer=2 * sp.pi / (sp.sqrt(k1) - sp.sqrt(k2)),
            name="a whole cycle for half",
            message="By then one has gained a whole cycle, and they are back in phase.",
        ),
        Mistake(
            answer=sp.pi / (k1 - k2),
            name="square of the frequency used",
            message=r"$k$ is in 1/s². How fast does the phase of $\cos(\sqrt{k}\,t)$ grow?",
        ),
        Mistake(
            answer=sp.pi / sp.sqrt(k1 - k2),
            name="root of the difference",
            message="That has the root of a difference, which is not the difference of the roots. "
            "Find each pendulum's phase first, and only then subtract.",
        ),
        Mistake(
            answer=sp.pi / sp.sqrt(k2) - sp.pi / sp.sqrt(k1),
            name="lead in one half swing",
            message="That is the time gained in one half swing. The gain adds up over many.",
        ),
    ],
    hints=[
        r"The phases are $\sqrt{k_1}\,t$ and $\sqrt{k_2}\,t$.",
        r"Two cosines are opposite when their phases differ by $\pi$.",
    ],
    solution=r"""
        The difference in phase grows at $\sqrt{k_1} - \sqrt{k_2}$ radians a second, and must
        reach $\pi$.

        ```python
        opposite_after = sp.pi / (sp.sqrt(k1) - sp.sqrt(k2))
        ```
        """,
    praise="With $k = 16$ s⁻², a guess that is 30% too high is out of phase after 5.6 s.",
)


def _swing_with(force: sp.Expr) -> Scene:
    """Swing a bob of 1 kg on a string of 1 m."""
    run = pendulum(9.8, -sp.sympify(force).subs({c: 0.15, u: omega})).simulate(theta=1, duration=10)
    scene = Scene(run, description="A pendulum with quadratic drag, and one with your force.")
    bob = sp.sin(theta), -sp.cos(theta)
    scene.line((0, 0), bob, color="grey", width=2)
    scene.ball(bob, 0.07, color="blue")
    scene.plot("Angle", sp.deg(theta), unit="°", colors=["blue"])
    return scene


drag = Exercise(
    title="Quadratic drag",
    expected=-c * u * abs(u),
    units={c: "kg/m", u: "m/s"},
    mistakes=[
        Mistake(
            answer=-c * u**2,
            name="drag that always points one way",
            message="Try a negative $u$. Your force then makes the bob go faster.",
        ),
        Mistake(
            answer=c * u**2,
            name="size without direction",
            message="That is its size. It must point against $u$, whichever way that is.",
        ),
        Mistake(
            answer=-c * u,
            name="viscous for quadratic",
            message="At twice the speed, the drag must be four times as large. Is yours?",
        ),
        Mistake(
            answer=-c * u**3,
            name="cube to keep the sign",
            message="At twice the speed yours is eight times as large, and it should be four.",
        ),
    ],
    hints=[
        "Check your answer at $u = 2$ and at $u = -2$. The forces must be opposite.",
        "$u$ carries the sign, and `abs(u)` has the same size but no sign.",
    ],
    solution="""
        The product $u |u|$ has the size of $u^2$ and the sign of $u$.

        ```python
        drag_force = -c * u * abs(u)
        ```
        """,
    praise="It removes much energy from wide swings, and little from narrow ones.",
    picture=_swing_with,
)

tape = Prediction(
    question="In the practice recording, which adds more to the uncertainty of $g$?",
    choices={
        "video": "One frame is imprecise, but hundreds of them time the swings very closely.",
        "tape": "Three millimetres in 600 is 0.5%, and the fit finds $k$ far better than that.",
        "equal": "Compare the percentages that the cell printed.",
    },
    correct="tape",
    result="""
        For a better $g$, a better camera is of no use. Use a longer string, so that the same few
        millimetres are a smaller share of it.
        """,
)

stopwatch = Exercise(
    title="The uncertainty from a stopwatch",
    expected=sp.sqrt((dL / L) ** 2 + (2 * dP / P) ** 2),
    units={L: "m", dL: "m", P: "s", dP: "s"},
    mistakes=[
        Mistake(
            answer=sp.sqrt((dL / L) ** 2 + (dP / P) ** 2),
            name="power of the period forgotten",
            message="$g$ is proportional to $1/P^2$. If $P$ is 1% too long, how does $g$ change?",
        ),
        Mistake(
            answer=sp.sqrt((dL / L) ** 2 + 2 * (dP / P) ** 2),
            name="one error counted as two independent ones",
            message="The period's part is too small. Its relative error counts double, and that 2 "
            "belongs inside the square.",
        ),
        Mistake(
            answer=dL / L + 2 * dP / P,
            name="errors added directly",
            message="That is the worst case. Independent errors partly cancel: see above.",
        ),
    ],
    hints=[
        r"For a small $\epsilon$, $(1 + \epsilon)^{-2} \approx 1 - 2\epsilon$.",
        "Find the fraction by which each error alone changes $g$. Square, add, and take the root.",
    ],
    solution=r"""
        The length changes $g$ by the fraction $dL/L$. The period is squared, so it changes $g$ by
        $2\,dP/P$.

        ```python
        relative_error = sp.sqrt((dL / L) ** 2 + (2 * dP / P) ** 2)
        ```
        """,
    praise="Time 20 swings in place of one, and $dP$ is 20 times smaller.",
)

ball = Exercise(
    title="A bob that is not a point",
    expected=g * L / (L**2 + 2 * r**2 / 5),
    units={g: "m/s^2", L: "m", r: "m"},
    mistakes=[
        Mistake(
            answer=g / L,
            name="ball taken as a point",
            message="That is for $r = 0$. The ball also turns about its own centre as it swings.",
        ),
        Mistake(
            answer=g * L / (2 * r**2 / 5),
            name="inertia about the centre",
            message="That inertia is about the ball's centre, but the ball turns about the pivot.",
        ),
        Mistake(
            answer=g / (L + r),
            name="radius added to the length",
            message="That is $k$ for a point mass at the far side of the ball. Start from torque = "
            r"$I \ddot\theta$.",
        ),
    ],
    hints=[
        r"The weight's torque about the pivot is $-m g L \sin\theta$.",
        r"Set it equal to $I \ddot\theta$, and compare with $\ddot\theta = -k \sin\theta$.",
    ],
    solution=r"""
        From $I \ddot\theta = -m g L \sin\theta$, $k = m g L / I$, and the mass cancels.

        ```python
        k_ball = g * L / (L**2 + 2 * r**2 / 5)
        ```
        """,
    praise="With $r$ = 2 cm and $L$ = 60 cm, $kL$ is only 0.04% below $g$.",
)
