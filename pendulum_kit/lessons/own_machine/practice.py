"""Lesson 13's exercises and prediction. The picture of the model also opens the lesson."""

import math

import sympy as sp

from pendulum_kit import Exercise, Mistake, Prediction, Scene, Slider, System

t = sp.Symbol("t")
m, k, L, g = sp.symbols("m k L g", positive=True)
r, theta = sp.Function("r")(t), sp.Function("theta")(t)

_BOB = (r * sp.sin(theta), -r * sp.cos(theta))
_OUTWARDS = m * (r.diff(t, 2) - r * theta.diff(t) ** 2)
_ALONG = sp.Eq(_OUTWARDS, m * g * sp.cos(theta) - k * (r - L))
_ACROSS = sp.Eq(r * theta.diff(t, 2) + 2 * r.diff(t) * theta.diff(t), -g * sp.sin(theta))
_SYSTEM = System([_ALONG, _ACROSS])

sliders = {
    "k": Slider(value=30, min=15, max=60, unit="N/m"),
    "m": Slider(value=1, min=0.5, max=2, unit="kg"),
    "pull": Slider(value=0.3, min=0, max=0.4, unit="m"),
}


def swing(system: System = _SYSTEM, *, k: float, m: float, pull: float) -> Scene:
    """Draw the mass, released 1° to one side and `pull` metres below its resting place."""
    start = {"r": 1 + m * 9.8 / k + pull, "theta": math.radians(1)}
    run = system.simulate(m=m, k=k, L=1, g=9.8, duration=20, **start)
    scene = Scene(run, description="A mass bounces on a spring, and may begin to swing.")
    scene.trail(_BOB)
    scene.spring((0, 0), _BOB)
    scene.mass(_BOB, m)
    scene.plot("Length", {"r": r}, unit="m")
    scene.plot("Angle", {"θ": sp.deg(theta)}, unit="°")
    return scene


model = Exercise(
    title="The swinging spring",
    expected=_SYSTEM,
    mistakes=[
        Mistake(
            answer=[_ALONG, sp.Eq(r * theta.diff(t, 2), _ACROSS.rhs)],
            name="Coriolis term left out",
            message=r"The acceleration across the spring has a second term, $2 \dot r \dot\theta$.",
        ),
        Mistake(
            answer=[sp.Eq(_OUTWARDS, m * g * sp.cos(theta) - k * r), _ACROSS],
            name="length taken as extension",
            message="Your spring pulls with $k r$. Its extension is only $r - L$.",
        ),
    ],
    hints=["The acceleration is `bob.diff(t, 2)`. The spring pulls along `-outwards`."],
    solution="""
        Two forces act on the mass. One vector equation gives the two equations that we need.

        ```python
        force = sp.Matrix([0, -m * g]) - k * (r - L) * outwards
        my_equations = [sp.Eq(m * bob.diff(t, 2), force)]
        ```
        """,
    picture=swing,
    sliders=sliders,
)

ratio = Prediction(
    question="For the largest swing, how high is the frequency of the bounce, against the swing's?",
    choices={
        "same": "A bounce at that frequency would help one half of a swing and oppose the other.",
        "twice": "The bounce then acts in the same way on each half of a swing.",
        "half": "A bounce at that frequency would help one whole swing and oppose the next.",
    },
    correct="twice",
    result="A child on a swing does the same, by standing up twice in each period. This is called "
    "**parametric resonance**.",
)

resonant = Exercise(
    title="The stiffness for resonance",
    expected=3 * m * g / L,
    units={m: "kg", g: "m/s^2", L: "m"},
    mistakes=[
        Mistake(
            answer=4 * m * g / L,
            name="natural length for the hanging length",
            message="That takes the pendulum's length as $L$. The weight stretches the spring.",
        )
    ],
    hints=[r"At rest, $\ell = L + m g / k$. Solve $k / m = 4 g / \ell$ for $k$."],
    solution=r"""
        $k \ell = 4 m g$ and $k \ell = k L + m g$, so $k L = 3 m g$.

        ```python
        k_resonant = 3 * m * g / L
        ```
        """,
    praise="That is 29.4 N/m for our spring.",
)
