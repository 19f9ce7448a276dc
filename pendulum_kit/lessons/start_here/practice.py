"""Lesson 00's exercises and prediction, which show how all the others work."""

from typing import Any

import sympy as sp

from pendulum_kit.lessons.common.trial import add_trial
from pendulum_kit.lessons.start_here import G, L, animation, g, m, opening, pendulum, theta
from pendulum_kit.practice.exercise import Exercise, Mistake
from pendulum_kit.practice.prediction import Prediction
from pendulum_kit.scene.scene import Scene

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


def _swing_ghost(answer: Any) -> Scene:
    return add_trial(
        opening(**_START), pendulum(answer), lambda run: animation(run, _START), g=G, **_START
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
            message="That is the bob's acceleration along its arc, in m/s². We want the angle's.",
        ),
        Mistake(
            answer=-g * theta / L,
            name="small angles assumed",
            message="That is close for small angles only. Watch it run ahead of the real pendulum.",
        ),
    ],
    hints=[
        r"The bob has gone $L\theta$ along its arc, so its acceleration there is $L\ddot\theta$.",
        r"The force along the arc is in the diagram. It acts to make $\theta$ smaller.",
    ],
    solution=r"""
        Along the arc, $m L \ddot\theta = -m g \sin\theta$. Divide by $m L$.

        ```python
        acceleration = -g / L * sp.sin(theta)
        ```
        """,
    praise="Your pendulum hides exactly behind the real one. Now try a wrong sign, and watch.",
    ghost=_swing_ghost,
)
