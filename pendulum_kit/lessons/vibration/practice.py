"""Lesson 08's exercises and predictions."""

from collections.abc import Iterator
from itertools import combinations

from sympy import log, pi, prod, sqrt, symbols

from pendulum_kit import Exercise, Mistake, Prediction

from . import ghosts, sliders
from .diagrams import RECORD_ZETA

m, k, m2, k2, F, J = symbols("m k m2 k2 F J", positive=True)
omega, zeta, wavelength = symbols("omega zeta wavelength", positive=True)

_UNITS = {m: "kg", m2: "kg", k: "N/m", F: "N", J: "N*s", omega: "1/s", wavelength: "m"}

heavy = Prediction(
    question="With which damper is the block nearest to equilibrium after 1 s?",
    choices={
        "light": "The block reaches equilibrium first, but it passes through and oscillates.",
        "medium": "That is critical damping: the least at which the block does not oscillate.",
        "heavy": "A damper resists every motion, including the motion back to equilibrium.",
    },
    correct="medium",
    result=r"""
        Above $\zeta = 1$, more damping makes the return slower, because one root $s$ moves towards
        zero. Door closers and the needles of meters are designed to have $\zeta$ near 1.
        """,
)

critical = Exercise(
    title="Critical damping on two springs",
    expected=2 * sqrt(2 * k * m),
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=2 * sqrt(k * m),
            name="one spring only",
            message="That is critical damping for one spring. How stiff is the pair?",
        ),
    ],
    hints=[
        "Raise the block by $x$. What force do the two springs give together?",
        r"Put the pair's stiffness in place of $k$ in $\zeta$, and set $\zeta = 1$.",
    ],
    solution=r"""
        The forces add, so the pair has stiffness $2k$, and $\zeta = c / (2\sqrt{2km}) = 1$.

        ```python
        c_critical = 2 * sp.sqrt(2 * k * m)
        ```
        """,
    praise=r"Twice the stiffness needs only $\sqrt2$ times the damping.",
    picture=ghosts.critical,
    sliders={name: slider for name, slider in sliders.release.items() if name != "c"},
)


def _decrement_mistakes() -> Iterator[Mistake]:
    """Yield the result of each of four slips, and of each pair of them that can occur together."""
    slips = {
        "cycles not counted": (5, "The fall takes several cycles. How many lie between the dots?"),
        "peaks counted for cycles": (5 / 6, "You counted peaks. Count the cycles between them."),
        "decrement for damping ratio": (2 * pi, r"You have stopped at $\delta$. Now find $\zeta$."),
        "logarithm to base 10": (1 / log(10), "Use the natural logarithm, `np.log`, not base 10."),
    }
    singles, pairs = combinations(slips, 1), combinations(slips, 2)
    for names in [*singles, *list(pairs)[1:]]:  # The first two slips exclude each other.
        factors, messages = zip(*(slips[name] for name in names), strict=True)
        answer = float(RECORD_ZETA * prod(factors))
        yield Mistake(answer=answer, name=", and ".join(names), message=" ".join(messages))


decrement = Exercise(
    title="The footbridge's damping",
    expected=RECORD_ZETA,
    tolerance=0.02,
    mistakes=list(_decrement_mistakes()),
    hints=[
        r"Each cycle divides the height by $e^\delta$, so $n$ cycles divide it by $e^{n\delta}$.",
        r"Count the cycles between the dots. Find $\delta$ with `np.log`, and from it $\zeta$.",
    ],
    solution=r"""
        Five cycles lie between the dots, so $5\delta = \ln(4.00/1.56)$. That gives $\zeta = 0.030$.

        ```python
        bridge_delta = np.log(4.00 / 1.56) / 5
        bridge_zeta = bridge_delta / np.sqrt(4 * np.pi**2 + bridge_delta**2)
        ```
        """,
    praise="You needed neither the bridge's mass nor its stiffness.",
    picture=ghosts.decrement,
)

fast = Prediction(
    question="Driven at twice its natural frequency, where is the block when the force is "
    "greatest upwards?",
    choices={
        "top": "That is true at a low frequency, where the spring balances the force.",
        "middle": "That is true at resonance, where the force is in phase with the velocity.",
        "bottom": "Force sets the acceleration, which is greatest upwards at the bottom.",
    },
    correct="bottom",
    result=r"""
        The phase lag is 177°. At this frequency most of the force accelerates the mass, and the
        upward acceleration is greatest when the block is lowest.
        """,
)

summit = Exercise(
    title="The peak of the curve",
    expected=sqrt(1 - 2 * zeta**2),
    ranges={zeta: (0.01, 0.7)},
    mistakes=[
        Mistake(
            answer=1,
            name="peak at the natural frequency",
            message=r"That makes $(1 - r^2)^2$ zero, but $(2\zeta r)^2$ grows with $r$. Their "
            "*sum* is least at a smaller $r$.",
        ),
        Mistake(
            answer=sqrt(1 - zeta**2),
            name="frequency of the free decay",
            message="That is the $r$ at which the block oscillates with no force. The peak is at "
            "an even lower $r$.",
        ),
        Mistake(
            answer=1 / (2 * zeta * sqrt(1 - zeta**2)),
            name="height for position",
            message="That is the peak's height, as a multiple of $F/k$. At which $r$ is it?",
        ),
    ],
    hints=[
        "$X$ is greatest where the sum under its square root is least.",
        r"Write $u = r^2$, and set the derivative of $(1 - u)^2 + 4\zeta^2 u$ to zero.",
    ],
    solution=r"""
        With $u = r^2$, the sum under the root has the slope $-2(1 - u) + 4\zeta^2$, which is zero
        at $u = 1 - 2\zeta^2$. For $\zeta > 0.707$ there is no peak at all.

        ```python
        r_peak = sp.sqrt(1 - 2 * zeta**2)
        ```
        """,
    praise="For our block that is 0.998. With light damping, the peak is very near r = 1.",
    picture=ghosts.peak,
)

smooth = Exercise(
    title="The speed for a smooth ride",
    expected=wavelength * sqrt(2 * k / m) / (2 * pi),
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=wavelength * sqrt(k / m) / (2 * pi),
            name="speed of resonance",
            message="That is $r = 1$, close to the *worst* speed. Where does the curve come back "
            "down to 1?",
        ),
        Mistake(
            answer=wavelength * sqrt(2 * k / m),
            name="rad/s taken as cycles a second",
            message=r"That is $2\pi$ times too fast. Each wave is a whole cycle, so $\omega$ is "
            r"$2\pi$ times the number of waves in a second.",
        ),
    ],
    hints=[
        "The transmissibility is 1 when its two square roots are equal. The damper's term cancels.",
        r"Solve $(k - m\omega^2)^2 = k^2$ for $\omega > 0$, and use $\omega = 2\pi V/\lambda$.",
    ],
    solution=r"""
        The ratio is 1 when $(k - m\omega^2)^2 = k^2$, so $m\omega^2 = 2k$. That is $r = \sqrt2$,
        whatever the damper.

        ```python
        V_smooth = wavelength / (2 * sp.pi) * sp.sqrt(2 * k / m)
        ```
        """,
    praise="To isolate a machine from vibration, use springs so soft that r is far above √2.",
    picture=ghosts.smooth,
)

blow = Exercise(
    title="One impulse",
    expected=J / sqrt(k * m),
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=J / k,
            name="impulse taken as a force",
            message="That would be the spring's compression under a steady force $J$. But $J$ is a "
            "force times a time: what does it give the block?",
        ),
        Mistake(
            answer=J / m,
            name="speed for distance",
            message="That is the speed just after the impulse. How far does the block then move?",
        ),
    ],
    hints=[
        "Just after the impulse, the block has not moved yet, but its momentum is $J$.",
        "At the furthest point, all of that kinetic energy is in the spring.",
    ],
    solution=r"""
        The block starts at $v = J/m$, and $\tfrac12 m v^2 = \tfrac12 k X^2$.

        ```python
        furthest = J / sp.sqrt(k * m)
        ```
        """,
    picture=ghosts.impulse,
)

stroke = Exercise(
    title="The absorber's amplitude",
    expected=F / (m2 * omega**2),
    definitions={k2: m2 * omega**2},
    units=_UNITS,
    hints=[
        "Put $x = 0$ into the large block's equation. Which two forces are left?",
        r"They must cancel at every instant, and the tuning says that $k_2 = m_2\omega^2$.",
    ],
    solution=r"""
        With $x = 0$, the block's equation is $0 = F\cos\omega t + k_2 x_2$. So the absorber moves
        against the force, with the amplitude $F/k_2$.

        ```python
        absorber_amplitude = F / (m2 * omega**2)
        ```
        """,
    praise="A lighter absorber works just as well, but moves further.",
    picture=ghosts.absorber,
)

lean = Prediction(
    question="With a large torque, at which frequency does a pendulum swing furthest?",
    choices={
        "lower": "A wide swing takes longer, so it resonates at a lower frequency.",
        "same": "That would need a period that does not depend on the size of the swing.",
        "higher": "That happens to a spring that stiffens as it stretches. Is sin θ more than θ?",
    },
    correct="lower",
    result=r"""
        Since $\sin\theta < \theta$, gravity acts as a *softening* spring. The wider the swing, the
        lower its natural frequency, so the peak bends to the left.
        """,
)
