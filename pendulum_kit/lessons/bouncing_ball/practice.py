"""Lesson 02's exercises and predictions."""

from collections.abc import Callable
from functools import cache

import numpy as np
import sympy as sp
from scipy.optimize import brentq

from pendulum_kit import BouncingBall, ElastoGap, Exercise, Mistake, Prediction
from pendulum_kit.lessons.bouncing_ball import ghosts
from pendulum_kit.lessons.bouncing_ball.ghosts import GAP, RADIUS

m, g, c, n, h, u, D, e = sp.symbols("m g c n h u D e", positive=True)
p = sp.symbols("p", real=True)

catch = Exercise(
    title="A catch",
    expected=m * g + m * u**2 / (2 * D),
    units={m: "kg", g: "m/s^2", u: "m/s", D: "m"},
    mistakes=[
        Mistake(
            answer=m * u**2 / (2 * D),
            name="weight left out",
            message="That is the *net* force on the ball. What else acts on it besides your hand?",
        ),
        Mistake(
            answer=m * g,
            name="contact force taken as weight",
            message="That only cancels the weight, so the ball would go on falling at the same "
            "speed.",
        ),
        Mistake(
            answer=m * g - m * u**2 / (2 * D),
            name="acceleration taken along the motion",
            message="That is less than the weight, so the ball would speed up. Which way must it "
            "accelerate?",
        ),
    ],
    hints=[
        "Start from the motion. What steady acceleration removes a speed $u$ in a distance $D$?",
        r"Use $u^2 = 2 a D$, then substitute that $a$ for $\ddot y$ in `newton`.",
    ],
    solution=r"""
        The acceleration is $u^2 / 2D$, upwards, and the hand must carry the weight as well.

        ```python
        catching_force = m * g + m * u**2 / (2 * D)
        ```
        """,
    praise="The shorter the distance, the greater the force. A hard floor stops a ball within a "
    "few millimetres, so its push is very large.",
    picture=ghosts.catch,
)

harder = Prediction(
    question="While the ball is being pushed back up, which pushes harder on the other?",
    choices={
        "floor": "The floor is bigger and the ball does go up, but that is because the push on the "
        "ball exceeds the ball's *weight*. The push on the floor acts on another body.",
        "ball": "The ball is the one that moves, but no body can push harder than it is pushed "
        "back.",
        "neither": "The compressed material acts like a spring, which pushes equally at both ends.",
    },
    correct="neither",
    result="""
        The two arrows are equal and opposite at every instant: Newton's third law. Only the
        effects differ, since the floor has the mass of the whole Earth.
        """,
)

_SAG = m * g / c

deepest = Exercise(
    title="The deepest point",
    expected=_SAG + sp.sqrt(_SAG**2 + 2 * _SAG * h),
    units={m: "kg", g: "m/s^2", h: "m", c: "N/m"},
    mistakes=[
        Mistake(
            answer=_SAG,
            name="contact force taken as weight",
            message="At that depth the spring exactly balances the weight. The ball is at its "
            "*fastest* there, and goes deeper.",
        ),
        Mistake(
            answer=sp.sqrt(2 * _SAG * h),
            name="fall during the contact left out",
            message="That is nearly right for a stiff floor. But the ball goes on falling after it "
            "touches, so gravity does more work than $mgh$.",
        ),
        Mistake(
            answer=_SAG + sp.sqrt(2 * _SAG * h),
            name="resting depth added on",
            message="That is the resting depth plus the depth for a stiff floor, but the two do "
            "not simply add. Solve one energy balance, and keep every term.",
        ),
        Mistake(
            answer=_SAG - sp.sqrt(_SAG**2 + 2 * _SAG * h),
            name="wrong root",
            message="That root of the quadratic is negative. Is the ball in the floor there?",
        ),
        Mistake(
            answer=(_SAG + sp.sqrt(_SAG**2 + 4 * _SAG * h)) / 2,
            name="peak force taken as the mean",
            message="That would be right if the spring held the energy $c p^2$. Its force grows "
            "from zero, so how much work does it take to compress it?",
        ),
    ],
    hints=[
        "The ball is at rest at the start and at its deepest point. Compare the energies.",
        r"It has fallen $h + p$, and the spring holds $\tfrac12 c p^2$. Solve for $p$.",
    ],
    solution=r"""
        The energy balance $m g (h + p) = \tfrac12 c p^2$ is a quadratic. Take its positive root.

        ```python
        greatest_depth = (m * g + sp.sqrt((m * g)**2 + 2 * c * m * g * h)) / c
        ```
        """,
    praise="Even with $h = 0$, the ball reaches twice the depth at which it would rest.",
    picture=ghosts.deepest,
)

stored = Exercise(
    title="The energy in the floor",
    expected=c * p ** (n + 1) / (n + 1),
    ranges={p: (0.01, 2), n: (1, 2)},
    mistakes=[
        Mistake(
            answer=c * p**2 / 2,
            name="linear spring assumed",
            message="That holds only for $n = 1$. It is the integral of $c\\,p$: what is the "
            "integral of this spring's force?",
        ),
        Mistake(
            answer=c * p ** (n + 1) / 2,
            name="area taken as a triangle",
            message="That is half of the final force times the distance, which is the area of a "
            "triangle. This graph is curved unless $n = 1$.",
        ),
        Mistake(
            answer=c * p ** (n + 1),
            name="peak force taken as the mean",
            message="That is the final force times the distance. The force was smaller on the way.",
        ),
        Mistake(
            answer=n * c * p ** (n - 1),
            name="differentiated for integrated",
            message="That is the slope of the graph of force against penetration. The work done is "
            "the area under that graph.",
        ),
        Mistake(
            answer=c * p**n,
            name="force for energy",
            message="That is the force. How much work is done against it?",
        ),
        Mistake(
            answer=c * p ** (n + 1) / n,
            name="divided by the old power",
            message="Differentiate your answer. Do you get $S$ back?",
        ),
        Mistake(
            answer=c * p ** (n - 1) / (n - 1),
            name="power lowered",
            message="Differentiating lowers a power by one. What does integrating do?",
        ),
    ],
    hints=["It is the work done against $S$.", r"Integrate $c\,p^n$ from 0 to $p$."],
    solution=r"""
        The work is the area under the graph of $S$. For $n = 1$ it is the usual $\tfrac12 c p^2$.

        ```python
        stored_energy = c * p**(n + 1) / (n + 1)
        ```
        """,
    praise="With your formula, the energy of an undamped ball stays constant through the contact.",
    picture=ghosts.stored,
)

top = Prediction(
    question="At the very top of a bounce, what is the ball's acceleration?",
    choices={
        "up": "The floor's push gave the ball an upward velocity, but the push itself ended when "
        "the ball left the floor.",
        "zero": "The *velocity* is zero. With no acceleration, the ball would stay there.",
        "down": "The velocity is passing through zero, and changing as fast as ever.",
    },
    correct="down",
    result=r"""
        In flight $F = 0$, so `newton` gives $\ddot y = -g$: on the way up, at the top and on the
        way down. The readout `a` changes only in a contact.
        """,
)


@cache
def _damping_for(rebound: float) -> float:
    """Return the d at which the default ball, dropped, comes back to a gap of `rebound` metres."""

    def excess(d: float) -> float:
        run = BouncingBall(floor=ElastoGap(d=d)).simulate(height=RADIUS + GAP, duration=0.9)
        return run.height[run.t > run.contacts[0].start].max() - RADIUS - rebound

    return brentq(excess, 10, 100, xtol=0.01)


half = Exercise(
    title="Choosing the damping",
    expected=lambda: _damping_for(GAP / 2),
    tolerance=0.05,
    mistakes=[
        Mistake(
            answer=lambda: _damping_for((RADIUS + GAP) / 2 - RADIUS),
            name="height of the centre for the gap",
            message="That halves the height of the *centre*. The gap is under the ball.",
        ),
        Mistake(
            answer=lambda: _damping_for((RADIUS + GAP) / 2),
            name="starting height for the starting gap",
            message="That gives a gap of about 0.5 m. How big is the gap at the start?",
        ),
        Mistake(
            answer=lambda: _damping_for(GAP / 4),
            name="speed halved for height",
            message="That halves the ball's *speed*. How does the height depend on the speed?",
        ),
        Mistake(
            answer=50,
            name="damping of step 2 reused",
            message="The damping that we tried in step 2 leaves much less than half of the gap.",
        ),
    ],
    hints=[
        "The gap starts at 0.9 m, and the note under the picture gives it after the first bounce.",
        "Click the number beside the slider to type a value. Try between 20 and 30.",
    ],
    solution="""
        The default, 20 N s/m, returns the ball to a gap of 0.507 m. We want 0.45 m, so it takes a
        little more.

        ```python
        half_damping = 25
        ```
        """,
    praise="That is how $d$ is found for a real ball and floor: drop it, and match the bounce.",
    picture=ghosts.half,
)

forever = Prediction(
    question="An ideal ball keeps the same fraction of its speed at every bounce. Does it stop?",
    choices={
        "yes": "Infinitely many bounces can take a finite time.",
        "no": "It has no *last* bounce. But each bounce takes less time than the one before.",
    },
    correct="yes",
    result="""
        Each flight lasts $e$ times as long as the one before, and such a series has a finite sum.
        The times of the landings approach a limit, and after that time the ball is at rest.
        """,
)

_FALL = sp.sqrt(2 * h / g)

stop = Exercise(
    title="When the bouncing ends",
    expected=_FALL * (1 + e) / (1 - e),
    units={h: "m", g: "m/s^2", e: "rad"},
    ranges={e: (0.05, 0.95), g: (1.6, 25)},
    mistakes=[
        Mistake(
            answer=_FALL / (1 - e),
            name="way up left out",
            message="That is only the time spent falling. After each bounce the ball must also "
            "rise.",
        ),
        Mistake(
            answer=2 * _FALL / (1 - e),
            name="first fall counted twice",
            message="That is too long by the time of the first fall. Later flights go up and come "
            "down. Does the first?",
        ),
        Mistake(
            answer=2 * e * _FALL / (1 - e),
            name="first fall left out",
            message="That is the time from the first landing. The clock starts at the release.",
        ),
        Mistake(
            answer=_FALL * (1 + e**2) / (1 - e**2),
            name="ratio of heights used for times",
            message="That would be right if each flight lasted $e^2$ times as long as the one "
            "before, but $e^2$ is the ratio of the *heights*. A flight's time is proportional to "
            "its launch speed.",
        ),
        Mistake(
            answer=_FALL * (1 + 2 / (1 - e)),
            name="first rebound at full speed",
            message="Your first rebound goes all the way back up. At what speed does it start?",
        ),
    ],
    hints=[
        r"The first fall takes $t_0 = \sqrt{2h/g}$. The next flight, up and down, takes $2 e t_0$.",
        r"$e + e^2 + e^3 + \dots = e / (1 - e)$.",
    ],
    solution=r"""
        With $t_0 = \sqrt{2h/g}$, the total is $t_0 + 2 t_0 (e + e^2 + \dots)$.

        ```python
        stopping_time = sp.sqrt(2 * h / g) * (1 + e) / (1 - e)
        ```
        """,
    praise="For our drop that is 3.005 s, where the count of landings grows without limit.",
    picture=ghosts.stop,
)


def _hunt_crossley(p: float, pdot: float, c: float, k: float) -> float:
    return max(c * p * (1 + k * pdot), 0.0) if p > 0 else 0.0


def _in_contact(law: Callable[..., float]) -> Callable[..., float]:
    """Return a function that applies `law` to the spring's force and to k ṗ, and is 0 in flight."""
    return lambda p, pdot, c, k: law(c * p, k * pdot) if p > 0 else 0.0


rival = Exercise(
    title="Another contact law",
    expected=_hunt_crossley,
    ranges={"p": (-0.02, 0.05), "pdot": (-5, 5), "c": (1e3, 1e6), "k": (0.01, 1)},
    mistakes=[
        Mistake(
            answer=_in_contact(lambda spring, x: spring * (1 + x)),
            name="a damper that pulls",
            message="When the ball leaves quickly, your force turns negative. Can a floor pull?",
        ),
        Mistake(
            answer=lambda p, pdot, c, k: max(c * p * (1 + k * pdot), 0),
            name="force without contact",
            message="When $p$ and the bracket are both negative, your force is positive. But a "
            "negative $p$ means that the ball is in the air.",
        ),
        Mistake(
            answer=lambda p, pdot, c, k: c * p * (1 + k * pdot),
            name="formula used everywhere",
            message="That is the formula alone. What should happen in flight, when $p < 0$, and "
            "when the bracket is negative?",
        ),
        Mistake(
            answer=_in_contact(lambda spring, x: abs(spring * (1 + x))),
            name="pull turned into a push",
            message="Where the formula would pull, yours pushes. The force should be zero there.",
        ),
        Mistake(
            answer=lambda p, pdot, c, k: _hunt_crossley(p, pdot, c, k) if pdot >= 0 else 0.0,
            name="no push on the way out",
            message=r"Yours is 0 whenever $\dot p < 0$. What then pushes the ball back up?",
        ),
        Mistake(
            answer=_in_contact(lambda spring, x: spring * max(1 - x, 0)),
            name="damper that adds energy",
            message=r"$\dot p$ is positive on the way in. Should the push be weaker then?",
        ),
        Mistake(
            answer=_in_contact(lambda spring, x: spring * (1 + np.clip(x, -1, 1))),
            name="clipped on the way in",
            message="Your force is clipped on the way in. This law needs no clip, because its "
            "factor $p$ already makes it start from zero.",
        ),
    ],
    hints=[
        "Start with the flight: write `if p <= 0:` and, indented on the next line, `return 0`.",
        "After that, return the formula or 0, whichever is larger. `max(a, b)` does that.",
    ],
    solution=r"""
        The damping is multiplied by $p$, so it cannot jump at touchdown. With $n = 1$, our law
        loses nearly the same share of the energy at 4 m/s as at 8 m/s. This one loses a larger
        share in a faster impact, as most real balls do.

        ```python
        def hunt_crossley(p, pdot, c, k):
            if p <= 0:
                return 0
            return max(c * p * (1 + k * pdot), 0)
        ```
        """,
    praise="Your force starts from zero, ends at zero, and never pulls.",
    picture=ghosts.rival,
)
