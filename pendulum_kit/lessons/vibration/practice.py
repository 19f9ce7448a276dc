"""Lesson 08's exercises and predictions."""

from sympy import log, pi, sqrt, symbols

from pendulum_kit import Exercise, Mistake, Prediction
from pendulum_kit.lessons.vibration import ghosts
from pendulum_kit.lessons.vibration.diagrams import RECORD_ZETA

m, k, m2, k2, F, J = symbols("m k m2 k2 F J", positive=True)
omega, zeta, wavelength = symbols("omega zeta wavelength", positive=True)

_UNITS = {m: "kg", m2: "kg", k: "N/m", F: "N", J: "N*s", omega: "1/s", wavelength: "m"}
_FALL = float(log(4 / 1.56))  # between the two marked peaks of the record
_TURN = float(2 * pi)

heavy = Prediction(
    question="Which damper has the block nearest to its resting place after 1 s?",
    choices={
        "light": "It gets there first, but it arrives at speed and swings straight through.",
        "medium": "That one is critical: just enough to stop the block from overshooting.",
        "heavy": "A damper resists every motion, including the motion back to rest.",
    },
    correct="medium",
    result=r"""
        Beyond $\zeta = 1$, more damping is slower. One root $s$ moves towards zero, and the block
        creeps home as if through honey. Door closers and meter needles are built near $\zeta = 1$.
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
        Mistake(
            answer=4 * sqrt(k * m),
            name="damping doubled with stiffness",
            message=r"That is twice one spring's critical damping. But in $\zeta$, the stiffness "
            "stands under a square root.",
        ),
        Mistake(
            answer=sqrt(2 * k * m),
            name="half of critical",
            message=r"That gives $\zeta = \tfrac12$ on the two springs. What is their stiffness "
            r"together, and where is the 2 in the definition of $\zeta$?",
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
    ghost=ghosts.critical,
)

decrement = Exercise(
    title="The footbridge's damping",
    expected=RECORD_ZETA,
    tolerance=0.02,
    mistakes=[
        Mistake(
            answer=_FALL / _TURN,
            name="cycles not counted",
            message=r"That would be $\zeta$ if the whole fall took just one cycle. How many cycles "
            "lie between the dots?",
        ),
        Mistake(
            answer=_FALL / 6 / _TURN,
            name="peaks counted for cycles",
            message=r"That would be $\zeta$ if the fall took six cycles. There are six peaks, "
            "counting both dots: how many cycles lie between them?",
        ),
        Mistake(
            answer=_FALL / 5,
            name="decrement for damping ratio",
            message=r"That is the value of $\delta$. One more step gives $\zeta$.",
        ),
        Mistake(
            answer=RECORD_ZETA / float(log(10)),
            name="logarithm to base 10",
            message="That is what a logarithm to base 10 gives. The decay is a power of $e$, so "
            "it needs the natural logarithm, `np.log`.",
        ),
        Mistake(
            answer=_FALL,
            name="logarithm of the whole fall",
            message=r"That is the logarithm of the whole fall. Share it among the cycles to get "
            r"$\delta$, and one more step gives $\zeta$.",
        ),
        Mistake(
            answer=_FALL / 6,
            name="decrement given, and peaks counted for cycles",
            message=r"That would be $\delta$ for a fall over six cycles. Six peaks have fewer than "
            r"six cycles between them, and the question asks for $\zeta$.",
        ),
        Mistake(
            answer=_FALL / 6 / _TURN / float(log(10)),
            name="logarithm to base 10, and peaks counted for cycles",
            message="That is what six cycles and a logarithm to base 10 give. It needs the "
            "natural logarithm, `np.log`, and six peaks have fewer than six cycles between them.",
        ),
        Mistake(
            answer=_FALL / _TURN / float(log(10)),
            name="logarithm to base 10, and cycles not counted",
            message="That is what one cycle and a logarithm to base 10 give. It needs the natural "
            "logarithm, `np.log`, shared among all the cycles between the dots.",
        ),
    ],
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
    ghost=ghosts.decrement,
)

fast = Prediction(
    question="Driven at twice its natural frequency, where is the block when the force is "
    "greatest upwards?",
    choices={
        "top": "That is so for a slow force, which the spring has time to balance.",
        "middle": "That is so at the natural frequency, where the force keeps time with velocity.",
        "bottom": "Force sets the acceleration, which is greatest upwards at the bottom.",
    },
    correct="bottom",
    result=r"""
        The lag is 177°. At this pace the force is spent mostly on turning the mass round, and it
        has to push up hardest just as the block is lowest.
        """,
)

summit = Exercise(
    title="The summit of the curve",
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
            message="That is the $r$ at which the block rings when left alone. The summit is at a "
            "lower one still.",
        ),
        Mistake(
            answer=1 - 2 * zeta**2,
            name="square root left out",
            message="That is the value of $r^2$ at the summit.",
        ),
        Mistake(
            answer=1 / (2 * zeta * sqrt(1 - zeta**2)),
            name="height for position",
            message="That is the summit's height, as a multiple of $F/k$. At which $r$ is it?",
        ),
        Mistake(
            answer=sqrt(1 + 2 * zeta**2),
            name="chain rule's minus sign lost",
            message="That puts the summit above $r = 1$, where both terms under the root are "
            "growing. What is the derivative of $(1 - r^2)^2$?",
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
    praise="For our block that is 0.998, which is why light damping lets us say that r = 1.",
    ghost=ghosts.summit,
)

smooth = Exercise(
    title="Fast enough to be smooth",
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
            message=r"That is $2\pi$ times too fast. Each bump is a whole cycle, so $\omega$ is "
            r"$2\pi$ times the number of bumps in a second.",
        ),
        Mistake(
            answer=sqrt(2 * k / m),
            name="frequency for speed",
            message=r"That is the right $\omega$, in rad/s. At what speed does the road give it?",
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
    praise="To isolate a thing from a shaking floor, mount it so softly that r is far above √2.",
    ghost=ghosts.smooth,
)

blow = Exercise(
    title="One blow",
    expected=J / sqrt(k * m),
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=J / k,
            name="impulse taken as a force",
            message="That would be the spring's squeeze under a steady force $J$. But $J$ is a "
            "force times a time: what does it give the block?",
        ),
        Mistake(
            answer=J / m,
            name="speed for distance",
            message="That is the speed just after the blow. How far does it carry the block?",
        ),
        Mistake(
            answer=J * sqrt(m / k),
            name="impulse taken as a speed",
            message="That would be the distance if the block set off at the speed $J$. But $J$ is "
            "its momentum.",
        ),
        Mistake(
            answer=J**2 / (k * m),
            name="square root left out",
            message="That is the *square* of the distance.",
        ),
    ],
    hints=[
        "Just after the blow the block has not moved yet, but its momentum is $J$.",
        "At the furthest point, all of that kinetic energy is in the spring.",
    ],
    solution=r"""
        The block sets off at $v = J/m$, and $\tfrac12 m v^2 = \tfrac12 k X^2$.

        ```python
        furthest = J / sp.sqrt(k * m)
        ```
        """,
    ghost=ghosts.blow,
)

stroke = Exercise(
    title="Room for the absorber",
    expected=F / (m2 * omega**2),
    definitions={k2: m2 * omega**2},
    units=_UNITS,
    mistakes=[
        Mistake(
            answer=F / k,
            name="main spring used",
            message="That is how far $F$ would stretch the large block's spring, but that block "
            "is still. Which spring balances the force?",
        ),
        Mistake(
            answer=-F / (m2 * omega**2),
            name="amplitude given a sign",
            message="That is negative. The absorber does move against the force, but an amplitude "
            "is a distance.",
        ),
        Mistake(
            answer=2 * F / (m2 * omega**2),
            name="whole travel for amplitude",
            message="That is from top to bottom. The amplitude is measured from the middle.",
        ),
    ],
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
    praise="A lighter absorber works just as well, but needs more room.",
    ghost=ghosts.stroke,
)

lean = Prediction(
    question="Driven hard, where does a pendulum have its largest swings?",
    choices={
        "lower": "A wide swing takes longer, so it keeps time with a slower push.",
        "same": "That would need a period that does not depend on the size of the swing.",
        "higher": "That happens to a spring that stiffens as it stretches. Is sin θ more than θ?",
    },
    correct="lower",
    result=r"""
        Since $\sin\theta < \theta$, gravity is a spring that softens. The wider the swing, the
        lower its natural frequency, so the top of the peak is carried to the left.
        """,
)
