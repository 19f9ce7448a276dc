"""The exercises of problem set 2: momentum and orbits."""

import sympy as sp

from pendulum_kit import Mistake, Prediction

from . import momentum_scenes as scenes
from .apparatus import number_exercise

from .symbols import (  # isort: skip
    GM, F, M, alpha, d, g, k, m, m1, m2, q, r, r_ddot, r_dot, s_ddot, t, theta_ddot, theta_dot, u,
    x, x1, x2, x_ddot, x_dot, y_ddot, y_dot,
)  # fmt: skip

compression = number_exercise(
    title="The greatest compression",
    expected=2 * (2 * 3 / (2 + 3) / 50) ** 0.5,
    mistakes=[
        Mistake(
            answer=2 * (2 / 50) ** 0.5,
            name="all the kinetic energy stored",
            message="That puts all the kinetic energy into the spring. But the total momentum is "
            "not zero, so the trolleys are still moving.",
        )
    ],
    hints=[
        "The spring is shortest when the two trolleys have the same velocity.",
        "Find that velocity from momentum. The kinetic energy that is missing is in the spring.",
    ],
    solution=r"""
        The common velocity is $2 \times 2 / 5 = 0.8$ m/s. The kinetic energy has fallen from 4 J to
        1.6 J, so $\tfrac12 k \delta^2 = 2.4$ J.

        ```python
        greatest_compression = np.sqrt(2 * 2.4 / 50)
        ```
        """,
)


def _trolleys(push: sp.Expr) -> list[sp.Eq]:
    return [sp.Eq(m1 * x1.diff(t, 2), -push), sp.Eq(m2 * x2.diff(t, 2), push)]


buffer = scenes.buffer.exercise(
    _trolleys(k * sp.Max(0, d - (x2 - x1))),
    title="An impact through a spring",
    mistakes=[
        Mistake(
            answer=_trolleys(k * (d - (x2 - x1))),
            name="spring that pulls",
            message="That spring is fixed to both trolleys. This one only touches trolley 2, so "
            "its force is zero when the gap is more than $d$. Use `sp.Max(0, ...)`.",
        )
    ],
    hints=[
        "The gap between the trolleys is $x_2 - x_1$. The compression is $d$ minus that gap.",
        "By Newton's third law, the two pushes are equal and opposite.",
    ],
    solution="""
        Adding the two equations shows that the total momentum is constant.

        ```python
        push = k * sp.Max(0, d - (x2 - x1))
        equations = [sp.Eq(m1 * x1.diff(t, 2), -push), sp.Eq(m2 * x2.diff(t, 2), push)]
        ```
        """,
    praise="Change $k$. The impact becomes shorter, but the final velocities stay the same.",
)

coasting = Prediction(
    question="With no force $F$ and no friction, what does the wagon do as it fills with sand?",
    choices={
        "slower": "Its momentum is shared with more and more mass.",
        "same": "Each grain must be accelerated forwards, and it pushes back on the wagon.",
        "faster": "The sand brings only vertical momentum, which the rails remove.",
    },
    correct="slower",
    result=r"The horizontal momentum $(M + q t)\,\dot x$ is constant.",
)

sand = scenes.sand.exercise(
    [sp.Eq((M + q * t) * x_ddot + q * x_dot, F)],
    title="A wagon that fills with sand",
    mistakes=[
        Mistake(
            answer=[sp.Eq((M + q * t) * x_ddot, F)],
            name="new sand needs no force",
            message="That would be right if the sand arrived with the velocity of the wagon. It "
            "arrives with none, and a force is needed to accelerate it.",
        )
    ],
    hints=[
        "The sand brings no horizontal momentum, so only $F$ changes the momentum of the whole.",
        "Write that momentum, and let SymPy differentiate it with `.diff(t)`.",
    ],
    solution=r"""
        The product rule gives $(M + q t) \ddot x + q \dot x = F$.

        ```python
        momentum = (M + q * t) * x.diff(t)
        equations = [sp.Eq(momentum.diff(t), F)]
        ```
        """,
    praise=r"Find the force that keeps the velocity at 2 m/s, and compare it with $q \dot x$.",
)

recoil = number_exercise(
    title="How far the wedge moves",
    expected=-1.8 * 3**0.5 / 2 / 4,
    mistakes=[
        Mistake(
            answer=-1.8 * 3**0.5 / 2 / 3,
            name="distance on the wedge taken as distance over the floor",
            message=r"The block moves $s \cos\alpha$ relative to the wedge. Relative to the floor "
            r"it moves $x + s \cos\alpha$.",
        )
    ],
    hints=["No outside force is horizontal, so the centre of mass does not move horizontally."],
    solution=r"""
        $M x + m (x + s \cos\alpha) = 0$.

        ```python
        wedge_shift = -1 * 1.8 * np.cos(np.radians(30)) / (3 + 1)
        ```
        """,
)

_fixed_slope = sp.Eq(s_ddot, g * sp.sin(alpha))
_momentum = sp.Eq((M + m) * x_ddot + m * s_ddot * sp.cos(alpha), 0)
wedge = scenes.wedge.exercise(
    [_momentum, sp.Eq(s_ddot + x_ddot * sp.cos(alpha), g * sp.sin(alpha))],
    title="A block on a free wedge",
    mistakes=[
        Mistake(
            answer=[_momentum, _fixed_slope],
            name="acceleration of the wedge left out",
            message="Your block slides as it would on a fixed slope. Newton's law needs its "
            "acceleration relative to the floor, which includes that of the wedge.",
        ),
        Mistake(
            answer=[sp.Eq(M * x_ddot, -m * g * sp.cos(alpha) * sp.sin(alpha)), _fixed_slope],
            name="normal force of a fixed slope",
            message=r"You have $N = m g \cos\alpha$, as on a fixed slope. This wedge moves away "
            "from the block, so leave $N$ unknown.",
        ),
    ],
    hints=[
        r"The block is at $(x + s \cos\alpha,\ -s \sin\alpha)$, plus a constant. Differentiate it.",
        r"The wedge pushes the block with $N (\sin\alpha, \cos\alpha)$, and the block pushes back.",
    ],
    solution=r"""
        The block gives two equations. The wedge gives one more, horizontally.

        ```python
        block = sp.Matrix([x + s * sp.cos(alpha), -s * sp.sin(alpha)])
        push = N * sp.Matrix([sp.sin(alpha), sp.cos(alpha)])
        equations = [
            sp.Eq(m * block.diff(t, 2), push + sp.Matrix([0, -m * g])),
            sp.Eq(M * x.diff(t, 2), -push[0]),
        ]
        ```
        """,
    praise="The two momenta are always equal and opposite. Try a very light wedge.",
)

_gain = 500 * float(sp.log(100 / 40))
burnout = number_exercise(
    title="The speed after 10 s",
    expected=_gain - 98,
    mistakes=[
        Mistake(
            answer=_gain,
            name="gravity left out",
            message="That is the speed in empty space. Gravity removes $g t$ from it.",
        ),
        Mistake(
            answer=500 * 6 / 100 * 10 - 98,
            name="constant mass",
            message="That keeps the mass at 100 kg. The acceleration grows as the fuel is used.",
        ),
    ],
    hints=[r"Integrate the acceleration, $q u / (M - q t) - g$, from 0 to 10 s."],
    solution=r"""
        $v = u \ln\dfrac{M}{M - q t} - g t$. Its first term is the **rocket equation**.

        ```python
        final_speed = 500 * np.log(100 / 40) - 9.8 * 10
        ```
        """,
)

_mass = M - q * t
rocket = scenes.rocket.exercise(
    [sp.Eq(_mass * y_ddot, q * u - _mass * g)],
    title="A rocket",
    mistakes=[
        Mistake(
            answer=[sp.Eq((_mass * y_dot).diff(t), q * u - _mass * g)],
            name="momentum of the exhaust left out",
            message=r"Your equation has an extra $q \dot y$, from the product rule. The exhaust "
            r"has the velocity $\dot y - u$, not $-u$, so it carries that momentum away.",
        ),
        Mistake(
            answer=[sp.Eq(_mass * y_ddot, q * u - M * g)],
            name="weight of the full rocket",
            message="Your weight stays at $M g$. It falls as the fuel is used.",
        ),
    ],
    hints=[
        r"In each second a mass $q$ leaves, with the velocity $\dot y - u$ relative to the ground.",
        "The weight equals the rate of change of the momentum of the rocket *and* its exhaust.",
    ],
    solution=r"""
        Add the rates at which the rocket and the exhaust gain momentum. The terms in $q \dot y$
        cancel, which leaves the **thrust** $q u$.

        ```python
        mass, v = M - q * t, y.diff(t)
        equations = [sp.Eq((mass * v).diff(t) + q * (v - u), -mass * g)]
        ```
        """,
    praise="The thrust is constant, but the acceleration grows, because the mass falls.",
)

limit = Prediction(
    question="When a long piece of chain has fallen, what is its acceleration?",
    choices={
        "g": "Part of the weight is needed to accelerate each new link from rest.",
        "less": "It tends to $g/3$.",
        "more": "The heap can only pull the falling part upwards.",
    },
    correct="less",
    result="Each link is started by an inelastic impact, so mechanical energy is not conserved.",
)

chain = scenes.chain.exercise(
    [sp.Eq(q * x * x_ddot + q * x_dot**2, q * x * g)],
    title="A falling chain",
    mistakes=[
        Mistake(
            answer=[sp.Eq(x_ddot, g)],
            name="new links need no force",
            message="That is free fall. As with the sand, the new mass arrives with no momentum.",
        ),
        Mistake(
            answer=[sp.Eq(x * x_ddot + x_dot**2 / 2, x * g)],
            name="energy conserved",
            message="That equation conserves energy, as Lagrange's method does. Here each link is "
            "started by an inelastic impact, which loses energy. Use momentum.",
        ),
    ],
    hints=["The moving part has the mass $q x$. The only outside force on it is its weight."],
    solution=r"""
        As in problem 2, the new mass brings no momentum. So $x \ddot x + \dot x^2 = g x$.

        ```python
        momentum = q * x * x.diff(t)
        equations = [sp.Eq(momentum.diff(t), q * x * g)]
        ```
        """,
    praise="Start with a shorter piece. The acceleration falls to $g/3$ almost at once.",
)

_circular = (3.986e14 / 7e6) ** 0.5
_perigee = _circular * (2 * 42 / (7 + 42)) ** 0.5
burn = number_exercise(
    title="The first burn",
    expected=_perigee - _circular,
    mistakes=[
        Mistake(
            answer=_perigee,
            name="whole speed for the increase",
            message="That is the speed after the burn. Subtract the speed of the circular orbit.",
        )
    ],
    hints=[
        "At both ends of the ellipse the velocity is perpendicular to the radius, so angular "
        "momentum gives $r_1 v_1 = r_2 v_2$.",
        "The energy for each kilogram, $v^2/2 - GM/r$, is also the same at both ends.",
    ],
    solution=r"""
        The circular speed is $\sqrt{GM/r_1}$. Energy and angular momentum give a speed after the
        burn that is $\sqrt{2 r_2 / (r_1 + r_2)}$ times as large.

        ```python
        extra_speed = np.sqrt(3.986e14 / 7e6) * (np.sqrt(2 * 42 / (7 + 42)) - 1)
        ```
        """,
)

_radial = sp.Eq(m * (r_ddot - r * theta_dot**2), -GM * m / r**2)
orbit = scenes.orbit.exercise(
    [_radial, sp.Eq(r * theta_ddot + 2 * r_dot * theta_dot, 0)],
    title="A transfer orbit",
    mistakes=[
        Mistake(
            answer=[_radial, sp.Eq(theta_ddot, 0)],
            name="Coriolis term left out",
            message=r"Your satellite keeps a constant $\dot\theta$. With no force across the "
            r"radius, it is the angular momentum $m r^2 \dot\theta$ that is constant.",
        )
    ],
    hints=["Gravity is $G M m / r^2$, towards the centre. Use polar coordinates."],
    solution=r"""
        Gravity has no torque about the centre of the Earth, so the angular momentum is constant.

        ```python
        equations = [
            sp.Eq(m * (r.diff(t, 2) - r * theta.diff(t) ** 2), -GM * m / r**2),
            sp.Eq((m * r**2 * theta.diff(t)).diff(t), 0),
        ]
        ```
        """,
    praise="Divide your speed after the burn by 7000 km, and set that rate. Does the ellipse touch "
    "the dashed circle?",
)
