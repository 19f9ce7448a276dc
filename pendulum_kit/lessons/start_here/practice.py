"""Lesson 00's exercises and prediction, which show how all the others work."""

import sympy as sp

from pendulum_kit import Exercise, Mistake, Prediction
from pendulum_kit.lessons.start_here.scenes import G, L, animation, g, m, pendulum, theta

_START = {"m": 1.0, "L": 0.5, "theta": 0.9}
_UNITS = {m: "kg", L: "m", g: "m/s^2", theta: "rad"}

heavier = Prediction(
    question="With a bob ten times as heavy, how does the pendulum swing?",
    choices={
        "faster": "Gravity does pull ten times as hard, but it has ten times the mass to move.",
        "same": "The extra weight and the extra inertia cancel exactly.",
        "slower": "The bob is ten times as hard to speed up, but gravity pulls ten times as hard.",
    },
    correct="same",
    result="The mass changes the energy, but not the motion. You will see it cancel below.",
)

swing = Exercise(
    title="The angular acceleration",
    expected=-g * sp.sin(theta) / L,
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=g * sp.sin(theta) / L,
            name="weight does not restore",
            message="That drives the bob *away* from the bottom. Which way does its weight act?",
        ),
        Mistake(
            answer=-g * sp.sin(theta),
            name="acceleration for angular acceleration",
            message="That is the bob's acceleration along its arc, in m/s². The question asks for "
            "the acceleration of the angle, in rad/s². How are arc and angle related?",
        ),
        Mistake(
            answer=-g * theta / L,
            name="small angles assumed",
            message="That is accurate only for small angles. Your pendulum swings too fast.",
        ),
    ],
    hints=[
        r"The bob has moved $L\theta$ along its arc, so its acceleration there is $L\ddot\theta$.",
        r"The force along the arc is in the diagram. It acts to make $\theta$ smaller.",
    ],
    solution=r"""
        Along the arc, $m L \ddot\theta = -m g \sin\theta$. Divide by $m L$.

        ```python
        acceleration = -g / L * sp.sin(theta)
        ```
        """,
    praise="Your pendulum moves exactly as the real one does. Now try a wrong sign, and watch.",
    picture=lambda answer: animation(pendulum(answer).simulate(g=G, **_START), _START),
)

cord = Exercise(
    title="The pull of an elastic cord",
    expected=lambda k, stretch: k * max(stretch, 0),
    ranges={"k": (1, 100), "stretch": (-0.5, 0.5)},
    mistakes=[
        Mistake(
            answer=lambda k, stretch: k * stretch,
            name="cord that pushes",
            message="That is right for a taut cord, but it makes a slack cord push. Use `if` to "
            "return 0 when `stretch` is negative.",
        ),
        Mistake(
            answer=lambda k, stretch: k * abs(stretch),
            name="slack cord that pulls",
            message="That makes a slack cord pull as hard as a taut one. A slack cord does "
            "nothing.",
        ),
        Mistake(
            answer=lambda k, stretch: k * min(stretch, 0),
            name="test the wrong way round",
            message="Your cord acts only while it is slack. Is `stretch` positive or negative when "
            "the cord is taut?",
        ),
    ],
    hints=[
        "There are two cases, so follow the pattern of `side`: an `if` with one `return` under it, "
        "and then another `return`.",
        "Begin with `if stretch > 0:`. Indent the line below it by four more spaces.",
    ],
    solution="""
        The first `return` is reached only when the cord is taut. Otherwise Python goes on to the
        second.

        ```python
        def pull(k, stretch):
            if stretch > 0:
                return k * stretch
            return 0
        ```
        """,
    praise="The floor of lesson 2 obeys a law of this kind: it can push, but it cannot pull.",
)
