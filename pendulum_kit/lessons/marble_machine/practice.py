"""Lesson 07's exercises and predictions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from sympy import cos, sin, sqrt

from pendulum_kit import Exercise, Mistake, Prediction
from pendulum_kit.lessons.marble_machine import defaults, ghosts
from pendulum_kit.lessons.marble_machine.ghosts import R, e, g, h, k, m, m1, m2, phi, u1

D, alpha = sp.symbols("D alpha", positive=True)

race = Exercise(
    title="A race down a ramp",
    expected=sqrt(2 * D * (1 + k) / (g * sin(alpha))),
    units={D: "m", g: "m/s^2", alpha: "rad", k: "rad"},
    ranges={alpha: (0.1, 1.4), k: (0.1, 1)},
    mistakes=[
        Mistake(
            answer=sqrt(2 * D / (g * sin(alpha))),
            name="rolling taken as sliding",
            message="That is a sliding point's time. A rolling ball must also gain spin.",
        ),
    ],
    hints=[
        r"Downhill, $\phi = -\alpha$. The acceleration $a$ is then constant and positive.",
        r"From rest, $D = \tfrac12 a t^2$.",
    ],
    solution=r"""
        The acceleration is $a = g \sin\alpha / (1 + k)$, and $D = \tfrac12 a t^2$.

        ```python
        race_time = sp.sqrt(2 * D * (1 + k) / (g * sp.sin(alpha)))
        ```
        """,
    praise="Neither mass nor radius appears: any solid ball is faster than any hollow one.",
)

top = Prediction(
    question="At the top of the loop, at high speed, which way does the rail push?",
    choices={
        "up": "The rail is above the marble there, and it can only push.",
        "down": "The rail's push and the weight both point at the centre of the loop.",
        "forwards": "The marble needs no force to keep moving, only to change its velocity.",
    },
    correct="down",
    result=r"""
        At the top, $N = m v^2 / R - m g$, towards the centre. Nothing holds the marble up: it *is*
        falling, and the rail makes it fall faster than gravity alone would.
        """,
)


def _push(height: Any, inertia: Any = 1 + k) -> Any:
    return m * g * (cos(phi) + 2 * (h - height) / (inertia * R))


_HEIGHT = R * (1 - cos(phi))

around = Exercise(
    title="The normal force round the loop",
    expected=_push(_HEIGHT),
    units={m: "kg", g: "m/s^2", h: "m", R: "m", phi: "rad", k: "rad"},
    ranges={h: (0.45, 0.8), R: (0.06, 0.15), k: (0.1, 0.7)},
    mistakes=[
        Mistake(
            answer=_push(2 * R),
            name="speed at the top used throughout",
            message="That gives the marble its speed at the top all the way round. Is it as slow "
            "as that lower down?",
        ),
        Mistake(
            answer=_push(R * sin(phi)),
            name="height taken as R sin phi",
            message=r"That puts the marble at the height $R \sin\phi$. At the top, where "
            r"$\phi = \pi$, its height should be $2R$.",
        ),
        Mistake(
            answer=_push(0),
            name="speed taken as constant",
            message="That gives the marble its speed at the bottom all the way round. Does it keep "
            "that speed as it climbs?",
        ),
        Mistake(
            answer=_push(_HEIGHT, inertia=1),
            name="rolling taken as sliding",
            message="That is right for a sliding point. Some of this marble's energy is in spin.",
        ),
        Mistake(
            answer=_push(_HEIGHT) - m * g * cos(phi),
            name="weight left out",
            message="That is the *net* force inwards, which is $N$ and part of the weight.",
        ),
    ],
    hints=[
        r"Start from `normal_force`, with $\kappa = 1/R$. You need $v^2$ at the angle $\phi$.",
        r"The marble is $R \cos\phi$ below the loop's centre. How far is that above the bottom?",
    ],
    solution=r"""
        The height is $y = R (1 - \cos\phi)$. Put the $v^2$ there into
        $N = m (g \cos\phi + v^2 / R)$.

        ```python
        N_around = m * g * sp.cos(phi) + m * speed_squared.subs(y, R * (1 - sp.cos(phi))) / R
        ```
        """,
    praise="$N$ is least at the top, so a marble that gets past the top gets all the way round.",
    picture=ghosts.loop_push,
)


def _reach(v: float, beta: float, drop: float, g: float, root: float = 1) -> float:
    up = v * np.sin(beta)
    return v * np.cos(beta) * (up + root * np.sqrt(up**2 + 2 * g * drop)) / g


flight = Exercise(
    title="Where the plate goes",
    expected=lambda v, beta, drop, g: _reach(v, beta, drop, g),
    ranges={"v": (0.5, 4), "beta": (0, 1.3), "drop": (0.05, 1), "g": (1.6, 25)},
    mistakes=[
        Mistake(
            answer=lambda v, beta, drop, g: _reach(v, beta, 0, g),
            name="level ground assumed",
            message="At that distance the marble is only back at the height of its launch.",
        ),
        Mistake(
            answer=lambda v, beta, drop, g: v * np.cos(beta) * np.sqrt(2 * drop / g),
            name="upward velocity left out",
            message="That is how far the marble would go in the time of a fall from rest. This "
            "marble starts upwards.",
        ),
        Mistake(
            answer=lambda v, beta, drop, g: _reach(v, beta, -drop, g),
            name="drop taken as a rise",
            message="That is for a point *above* the launch. Check the sign of `drop`: the final "
            "height is negative.",
        ),
        Mistake(
            answer=lambda v, beta, drop, g: (
                _reach(v, beta, 0, g) + v * np.cos(beta) * np.sqrt(2 * drop / g)
            ),
            name="last part timed from rest",
            message="That would be right if the marble fell the last part, `drop`, from rest. But "
            "it is already falling by then.",
        ),
        Mistake(
            answer=lambda v, beta, drop, g: _reach(v, beta, drop, g, root=-1),
            name="wrong root",
            message="The quadratic has two roots, and yours is *before* the launch.",
        ),
        Mistake(
            answer=lambda v, beta, drop, g: _reach(v, beta, drop, g) / np.cos(beta),
            name="whole speed taken as horizontal",
            message="That is the time of flight times the whole speed. How much of the speed is "
            "horizontal?",
        ),
        Mistake(
            answer=lambda v, beta, drop, g: _reach(v, beta, drop, g) / (v * np.cos(beta)),
            name="time for distance",
            message="That is the time of flight. How far across does the marble go in that time?",
        ),
    ],
    hints=[
        r"Find the time first: $v \sin\beta \; t - \tfrac12 g t^2 = -\text{drop}$.",
        "Take the later root, and multiply it by the horizontal velocity.",
    ],
    solution="""
        The vertical motion gives a quadratic for the time. The horizontal motion is uniform.

        ```python
        def reach(v, beta, drop, g):
            up = v * np.sin(beta)
            time = (up + np.sqrt(up**2 + 2 * g * drop)) / g
            return v * np.cos(beta) * time
        ```
        """,
    praise="Your plate is exactly under the marble.",
    picture=ghosts.landing,
)

kick = Prediction(
    question="A marble at 1 m/s hits a bob of half its mass. How fast does the bob then move?",
    choices={
        "slower": "Energy is lost, but a lighter body needs less of it for the same speed.",
        "same": "With these masses, that needs a collision that loses more, with $e = 0.5$.",
        "faster": "A light body can leave faster than the heavy one arrived.",
    },
    correct="faster",
    result="""
        The marble continues at 0.37 m/s, and the bob must separate from it at 0.9 m/s.
        That makes 1.27 m/s, and yet the two together have less kinetic energy than before.
        """,
)


def _rise(bounce: Any) -> Any:
    return (bounce * m1 * u1 / (m1 + m2)) ** 2 / (2 * g)


swing = Exercise(
    title="How high the bob swings",
    expected=_rise(1 + e),
    units={m1: "kg", m2: "kg", u1: "m/s", g: "m/s^2", e: "rad"},
    ranges={e: (0.1, 0.95), u1: (0.2, 4)},
    mistakes=[
        Mistake(
            answer=m1 * u1**2 / (2 * m2 * g),
            name="all the energy handed over",
            message="That gives the bob all of the marble's kinetic energy. Must the marble stop?",
        ),
        Mistake(
            answer=(m1 * u1 / m2) ** 2 / (2 * g),
            name="all the momentum handed over",
            message="That gives the bob all of the marble's momentum. Must the marble stop?",
        ),
        Mistake(
            answer=u1**2 / (2 * g),
            name="marble's speed handed over",
            message="That gives the bob the marble's speed. What speed does $J$ give it?",
        ),
        Mistake(
            answer=_rise(1),
            name="bodies stick together",
            message="That is for bodies that stick together, with $e = 0$.",
        ),
        Mistake(
            answer=_rise(2),
            name="collision taken as elastic",
            message="That is for a collision that loses nothing, with $e = 1$.",
        ),
        Mistake(
            answer=m1 * u1**2 * (m1 + e**2 * m2) / (2 * g * m2 * (m1 + m2)),
            name="marble's remaining energy left out",
            message="That gives the bob all the energy that is not lost. Does the marble keep "
            "none?",
        ),
    ],
    hints=[
        "Use the impulse to find the bob's speed just after the collision.",
        "As the bob swings up, all of its kinetic energy turns into $m_2 g$ times the rise.",
    ],
    solution=r"""
        The impulse, with $u_2 = 0$, gives the bob a speed $v_2 = J / m_2$. As it swings, its
        kinetic energy turns into potential energy, so it rises by $v_2^2 / 2g$.

        ```python
        bob_rise = ((1 + e) * m1 * u1 / (m1 + m2)) ** 2 / (2 * g)
        ```
        """,
    praise="The height does not depend on the pendulum's length.",
    picture=ghosts.bob_swing,
)

_SLOWER = (1 + 2 / 3) / (1 + 2 / 5)  # how much more drop a hollow ball needs for the same speed
_LIP = 0.15 * (1 - np.cos(defaults["beta"])) + 0.04 * np.sin(defaults["beta"])  # the rail's end
_DROP = defaults["h"] - _LIP

hollow = Exercise(
    title="A hollow marble",
    expected=_LIP + _DROP * _SLOWER,
    tolerance=0.01,
    mistakes=[
        Mistake(
            answer=defaults["h"],
            name="spin left out",
            message="That is the solid marble's height. A hollow one puts more energy into spin.",
        ),
        Mistake(
            answer=defaults["h"] * _SLOWER,
            name="drop measured to the foot",
            message="From that height, the two marbles have the same speed at the foot of the "
            "ramp. They must have the same speed at the end of the rail.",
        ),
        Mistake(
            answer=_LIP + _DROP / _SLOWER,
            name="ratio upside down",
            message="Should the ball that is harder to spin start lower, or higher?",
        ),
        Mistake(
            answer=_LIP + _DROP * (2 / 3) / (2 / 5),
            name="energy of spin alone",
            message="That makes the drop grow in proportion to $k$, but the kinetic energy is "
            "proportional to $1 + k$.",
        ),
        Mistake(
            answer=_DROP * _SLOWER,
            name="drop given for the height",
            message="That is the drop to the end of the rail. From where is $h$ measured?",
        ),
        Mistake(
            answer=defaults["h"] / _SLOWER,
            name="ratio upside down, and drop measured to the foot",
            message="Should the ball that is harder to spin start lower, or higher? Then match "
            "the speeds at the end of the rail, not at the foot of the ramp.",
        ),
    ],
    hints=[
        "The flight depends only on the speed at the end of the rail. Use `speed_squared` there.",
        r"Keep $(h - 0.097) / (1 + k)$ as it was.",
    ],
    solution=r"""
        Both must leave at the same speed, so the drop to the end of the rail grows in proportion
        to $1 + k$. That gives 0.577 m.

        ```python
        hollow_height = 0.097 + (0.5 - 0.097) * (1 + 2 / 3) / (1 + 2 / 5)
        ```
        """,
    praise="Now try it on the sliders, with $k$ at 0.67 and $h$ at the nearest step.",
    picture=ghosts.hollow_marble,
)


def _wind(formula: Callable[[float, float], Any], everywhere: bool = False) -> Callable[..., Any]:
    return lambda x, y, vx, vy: formula(vx, vy) if everywhere or 1.2 < x < 1.5 else (0, 0)


def _drag(vx: float, vy: float) -> tuple[float, float]:
    return -0.05 * vx, 0.05 * (10 - vy)


fan = Exercise(
    title="A fan",
    expected=_wind(_drag),
    cases=[
        (x, y, vx, vy)
        for x in (1.3, 0.4, 1.19, 1.21, 1.49, 1.51, 2.2)
        for y, vx, vy in [(0.5, 1.4, 0.9), (0.1, -0.7, -2.3), (0.8, 0.0, 0.0)]
    ],
    mistakes=[
        Mistake(
            answer=_wind(_drag, everywhere=True),
            name="fan acts everywhere",
            message="Your force acts in the whole room. Use `if` to keep it above the fan.",
        ),
        Mistake(
            answer=_wind(lambda vx, vy: (0, 0.5)),
            name="marble's velocity left out",
            message="That is the force on a marble at rest. Subtract the marble's velocity.",
        ),
        Mistake(
            answer=_wind(lambda vx, vy: (0, 0.05 * (10 - vy))),
            name="sideways drag left out",
            message="The marble also moves *across* the stream, so the drag has an $x$ part.",
        ),
        Mistake(
            answer=_wind(lambda vx, vy: (0.05 * vx, 0.05 * (vy - 10))),
            name="relative velocity reversed",
            message="Your fan pulls a marble at rest downwards. Which velocity comes first?",
        ),
        Mistake(
            answer=_wind(lambda vx, vy: (0.05 * (10 - vx), 0.05 * (10 - vy))),
            name="air's speed in both directions",
            message="The air moves straight up. What is the $x$ part of its velocity?",
        ),
        Mistake(
            answer=_wind(lambda vx, vy: (0.05 * vx, 0.05 * (10 - vy))),
            name="sideways drag reversed",
            message="Your $x$ part speeds the marble up, but the air has no velocity that way.",
        ),
    ],
    hints=[
        r"The air's velocity is $(0, 10)$ and the marble's is `(vx, vy)`. Subtract each part.",
        "Begin with `if 1.2 < x < 1.5:`, and return `0, 0` otherwise.",
    ],
    solution="""
        The machine adds the weight by itself, so return only the air's force.

        ```python
        def wind(x, y, vx, vy):
            if 1.2 < x < 1.5:
                return 0.05 * (0 - vx), 0.05 * (10 - vy)
            return 0, 0
        ```
        """,
    praise="Your fan carries the marble to the bell from a height that was too low without it.",
    picture=ghosts.blown,
)
