"""Lesson 12's exercises and predictions. The picture of the design also opens the lesson."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from pendulum_kit import Event, Exercise, Mistake, Motion, Prediction, Scene, Slider, System

t, F, J, k1, k2, k3, k4 = sp.symbols("t F J k1 k2 k3 k4")
M, m, L, g = sp.symbols("M m L g", positive=True)
x, theta = sp.Function("x")(t), sp.Function("theta")(t)

_VALUES = {"M": 1, "m": 0.3, "L": 0.6, "g": 9.8, "theta": math.radians(10)}
_GAINS = (5, 6, 40, 8)
_TIP = (x + L * sp.sin(theta), L * sp.cos(theta))
_LAW = k1 * x + k2 * x.diff(t) + k3 * theta + k4 * theta.diff(t)
_FALLS = Event(name="falls", when=sp.cos(theta) < 0, stop=True)
_CART = sp.Eq(M * x.diff(t, 2) + m * _TIP[0].diff(t, 2), F)
_ROD = sp.Eq(L * theta.diff(t, 2) + x.diff(t, 2) * sp.cos(theta), g * sp.sin(theta))
_PUSHED = _CART.subs(F, _LAW + J * sp.DiracDelta(t - 3))
_CONTROLLED = System([_PUSHED, _ROD], events=[_FALLS], outputs={"force": _LAW})

sliders = {
    "M": Slider(value=1, min=0.5, max=3, unit="kg"),
    "m": Slider(value=0.3, min=0.05, max=1, unit="kg"),
    "L": Slider(value=0.6, min=0.2, max=1.2, unit="m"),
    "theta": Slider(value=15, min=-60, max=60, unit="°"),
    "J": Slider(value=1, min=-5, max=5, unit="N s", label="push at 3 s"),
}


def _draw(run: Motion) -> Scene:
    scene = Scene(run, description="A cart moves along a track, with a rod standing on it.")
    scene.floor(-0.1)
    scene.box((x, 0), 0.4, 0.2, color="blue")
    scene.line((x, 0), _TIP, color="grey")
    scene.mass(_TIP, m, color="orange")
    scene.plot("Angle", {"θ": sp.deg(theta)}, unit="°")
    scene.plot("Position", {"x": x}, unit="m")
    scene.notes += _falls(run)
    return scene


def _falls(run: Motion) -> list[str]:
    return [f"The rod falls at {event.t:.2f} s." for event in run.events if event.name == "falls"]


def _run(gains: Sequence[float], duration: float, **settings: float) -> Motion:
    named = dict(zip(("k1", "k2", "k3", "k4"), map(float, gains), strict=True))
    values = {"J": 0, **_VALUES, **named, **settings}
    return _CONTROLLED.simulate(duration=duration, tolerance=1e-6, **values)


def balance(gains: Sequence[float] = _GAINS, **settings: float) -> Scene:
    """Draw the cart under feedback. Any value that is not given is that of the design exercise."""
    scene = _draw(_run(gains, 6, **settings))
    scene.plot("Force of the motor", {"F": _LAW}, unit="N")
    return scene


model = Exercise(
    title="The cart-pole",
    expected=lambda: System([_CART, _ROD], events=[_FALLS]),
    mistakes=[
        Mistake(
            answer=[sp.Eq((M + m) * x.diff(t, 2), F), _ROD],
            name="rod moving with the cart",
            message="Your cart accelerates as if the mass $m$ were fixed to it. That mass also "
            "moves round the pivot, so its acceleration differs from the cart's.",
        ),
        Mistake(
            answer=[sp.Eq(M * x.diff(t, 2), F), _ROD],
            name="rod's force on the cart left out",
            message="Your cart feels only $F$. The rod pulls on both of its ends.",
        ),
    ],
    hints=[
        "The mass $m$ has the acceleration `tip.diff(t, 2)`. Its weight and the rod act on it.",
        r"The rod pulls the cart with $T (\sin\theta, \cos\theta)$, and $m$ with the opposite.",
    ],
    solution=r"""
        The mass gives two equations and the cart one, for $\ddot x$, $\ddot\theta$ and $T$. The rod
        mostly pushes, so $T$ is mostly negative.

        ```python
        pull = T * sp.Matrix([sp.sin(theta), sp.cos(theta)])
        my_equations = [
            sp.Eq(m * tip.diff(t, 2), sp.Matrix([0, -m * g]) - pull),
            sp.Eq(M * x.diff(t, 2), F + pull[0]),
        ]
        ```
        """,
    picture=lambda system, **settings: _draw(system.simulate(duration=2, **_VALUES | settings)),
    sliders={"F": Slider(value=1, min=-5, max=5, unit="N"), "m": sliders["m"]},
)

length = Prediction(
    question="Which rod is easier to balance on your hand?",
    choices={
        "long": "It falls more slowly, so you have more time.",
        "short": "It is lighter, but it falls more quickly.",
        "same": "The angular acceleration of a fall is proportional to $g / L$.",
    },
    correct="long",
    result="A person takes about 0.2 s to react. That is enough for the broom, but not the pencil.",
)

_RATE = math.sqrt(1.3 * 9.8 / 0.6)
fall = Exercise(
    title="The time to fall",
    expected=math.acosh(100) / _RATE,
    tolerance=0.02,
    mistakes=[
        Mistake(
            answer=math.log(100) / _RATE,
            name="one exponential only",
            message=r"That is the time for $e^{\lambda t}$ to reach 100. From rest, the angle "
            r"follows $\cosh \lambda t$, which is only about half as large.",
        ),
        Mistake(
            answer=math.acosh(100) / math.sqrt(9.8 / 0.6),
            name="fixed pivot",
            message="That is the time with a fixed pivot. This cart moves, so $M$ and $m$ matter.",
        ),
    ],
    hints=[r"Solve $\cosh \lambda t = 100$, with the positive pole as $\lambda$."],
    solution=r"""
        $\lambda = 4.61$ per second, and the angle must grow by a factor of 100.

        ```python
        fall_time = np.arccosh(100) / np.sqrt((1 + 0.3) * 9.8 / (1 * 0.6))
        ```
        """,
)

least = Exercise(
    title="The least gain on the angle",
    expected=(M + m) * g,
    units={M: "kg", m: "kg", g: "m/s^2"},
    hints=[r"The last rows say that $M L \ddot\theta = (M + m) g \theta - F$."],
    solution=r"""
        With $F = k_3 \theta$, the angle obeys $M L \ddot\theta = ((M + m) g - k_3)\,\theta$. It
        oscillates, and does not grow, if the bracket is negative.

        ```python
        k3_least = (M + m) * g
        ```
        """,
    praise="That is 12.7 N/rad for our cart. Check it with the slider.",
)


def _missed_goals(gains: Sequence[float]) -> Iterator[str]:
    run = _run(gains, 30)
    if falls := _falls(run):
        yield from falls
        return
    if (angle := run.peak(lambda at: abs(np.degrees(at.theta)), start=2)).value > 1:
        yield f"At {angle.t:.2f} s the rod leans by {angle.value:.3g}°. The goal is 1° at most."
    if (place := run.peak(lambda at: abs(at.x), start=2)).value > 0.05:
        yield f"At {place.t:.2f} s the cart is {place.value:.3g} m away. The goal is 5 cm at most."
    if (force := run.peak(lambda at: abs(at.force)).value) > 8:
        yield f"The force reaches {force:.3g} N. The goal is 8 N at most."


design = Exercise(
    title="A quick controller with a small motor",
    expected=list(_GAINS),
    goals=_missed_goals,
    hints=[
        r"The first push is $k_3 \times 0.175$ rad, so the limit on the force limits $k_3$.",
        "The slowest poles set the time to settle. To move them left, raise $k_1$ and $k_2$.",
    ],
    solution=r"""
        With $k_3 = 40$, the first push is 7.0 N. These gains put all four poles at a real part of
        about $-1.8$ per second. Many other choices work too.

        ```python
        my_gains = [5, 6, 40, 8]
        ```
        """,
    praise="These gains meet both goals.",
    picture=balance,
)

limit = Prediction(
    question="From which angles can a motor of 5 N recover?",
    choices={
        "any": "The torque of the weight grows with the angle, but the motor's force cannot.",
        "small": "Beyond some angle, the weight turns the rod faster than the cart can correct.",
    },
    correct="small",
    result="Once the force is at its limit, the feedback has no effect.",
)

steepest = Exercise(
    title="The greatest angle for 5 N",
    expected=math.degrees(math.atan(5 / (1.3 * 9.8))),
    tolerance=0.01,
    mistakes=[
        Mistake(
            answer=math.degrees(math.atan(5 / 9.8)),
            name="force on the cart alone",
            message="That accelerates only the cart. At a steady angle, $F$ moves both masses.",
        )
    ],
    hints=[r"Put $\dot\theta = \ddot\theta = 0$ into both equations, and eliminate $\ddot x$."],
    solution=r"""
        The equations become $(M + m) \ddot x = F$ and $\ddot x = g \tan\theta$.

        ```python
        greatest_angle = np.degrees(np.arctan(5 / ((1 + 0.3) * 9.8)))
        ```
        """,
    praise="Our gains fail a little sooner, because they also try to return the cart to $x = 0$.",
)
