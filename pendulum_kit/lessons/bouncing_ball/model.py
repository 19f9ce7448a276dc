"""Lesson 02's ball: the page's equations of motion and its contact law, solved together."""

from functools import lru_cache
from itertools import zip_longest
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import BouncingBall, Event, Formulas, SolverError, System

_WORK_LIMIT = 100_000  # evaluations, which take a few seconds
_t, _p = sp.Symbol("t"), sp.Symbol("p", positive=True)
_x, _y, _gap = (sp.Function(name)(_t) for name in ("x", "y", "gap"))
_F, _pdot, _m, _g, _radius = sp.symbols("F pdot m g radius", real=True)


@lru_cache(maxsize=32)
def _compiled(formula: Any) -> Formulas:
    return Formulas(value=_in_our_symbols(formula))


class Floor:
    """A floor that pushes with `law`: a formula in p, pdot and the constants given by name."""

    def __init__(self, law: Any, **constants: float) -> None:
        self.law = sp.sympify(law, strict=True)
        self.constants = {name: float(value) for name, value in constants.items()}
        self._push = _compiled(self.law).function("p", "pdot", **self.constants)

    def force(self, penetration: float, rate: float) -> float:
        """Return the push in newtons, which is zero unless the ball overlaps the floor."""
        return self._push(penetration, rate)[0] if penetration > 0 else 0.0

    def evaluate(self, formula: Any, p: np.ndarray, pdot: np.ndarray | float) -> np.ndarray:
        """Return any formula in the law's symbols at many penetrations, and zero in flight."""
        formulas = _compiled(sp.sympify(formula, strict=True))
        return np.where(p > 0, formulas(p=p, pdot=pdot, **self.constants).value, 0)


class Ball:
    """A ball that obeys `equations`: Newton's law for x(t) and for y(t), with the floor's push F.

    `values` are m (1 kg unless given), radius (0.1 m), g (9.8 m/s²) and any other constants.
    """

    def __init__(self, equations: Any, *, floor: Floor, **values: float) -> None:
        self._values = floor.constants | {"m": 1, "radius": 0.1, "g": 9.8} | values
        self.m, self.radius, self.g = (self._values[name] for name in ("m", "radius", "g"))
        self.floor, self._forces = floor, _forces(*equations)
        self.weight = float(_compiled(self._forces[0])(**self._values).value)

    def simulate(
        self, *, height: float = 1, velocity: float = 0, forward: float = 0, duration: float = 5
    ) -> Any:
        """Release the ball at this `height` (m), with an upward and a `forward` velocity (m/s).

        The run has the fields and `contacts` of a `pk.BouncingBall`'s, with `x`, `forward`,
        `acceleration`, and `other`: the energy that further vertical forces took. It evaluates
        formulas in the page's symbols.
        """
        try:
            run = self._solve(height, forward, velocity=velocity, duration=duration)
        except SolverError as error:  # The usual advice names settings that have no slider.
            if error.partial is not None and error.reason in ("work-limit", "switching"):
                error.args = (
                    f"The run stopped at {error.partial.t[-1]:.3g} s, because the ball bounces or "
                    "vibrates too often to follow. Try a smaller c, a larger d or a larger gap.",
                )
            raise
        values = self._values | {"t": run.t, "x": run.x, "x_dot": run.forward, "y": run.height}
        values |= {"y_dot": run.velocity, "y_ddot": run.acceleration, "F": run.force}
        run.evaluate = Formulas()(**values, p=run.penetration, pdot=-run.velocity).evaluate
        return run

    def _solve(self, height: float, forward: float, **start: float) -> Any:
        if self.weight > 0 and self._forces[1:] == (0, 0):
            # The flight is a parabola, which this ball follows exactly and far more quickly.
            g = self.weight / self.m
            plain = BouncingBall(m=self.m, radius=self.radius, g=g, floor=self.floor)
            run: Any = plain.simulate(height=height, **start)
            run.x, run.forward, run.other = forward * run.t, forward, 0
            run.acceleration = run.force / self.m - g
            return run
        start |= {"gap": height - self.radius, "forward": forward, "work_limit": _WORK_LIMIT}
        run = _system(self._forces, self.floor.law, *self._values).simulate(**start, **self._values)
        lands, leaves = ([e.t for e in run.events if e.name == n] for n in ("lands", "leaves"))
        spans = zip_longest(lands, np.subtract(leaves, lands[: len(leaves)]))
        run.contacts = [SimpleNamespace(start=t, duration=span) for t, span in spans]
        return run


def _in_our_symbols(formula: Any) -> Any:
    """Swap in our symbols of the same names. Our p is positive, so cases for p ≤ 0 drop out."""
    ours = {"t": _t, "p": _p}
    symbols = formula.free_symbols
    return formula.xreplace({s: ours.get(s.name, sp.Symbol(s.name, real=True)) for s in symbols})


@lru_cache(maxsize=16)
def _forces(*equations: Any) -> tuple[Any, Any, Any]:
    """Return the weight, the sideways force, and the upward force other than F and the weight."""
    if len(equations) != 2 or not all(isinstance(each, sp.Eq) for each in equations):
        raise ValueError("A ball needs two equations made with sp.Eq: one for x, and one for y.")
    totals = []  # m times each acceleration, however its equation is arranged
    for equation, q in zip(equations, (_x, _y), strict=True):
        residual = _in_our_symbols(equation.lhs - equation.rhs)
        if (inertia := residual.diff(q.diff(_t, 2))) == 0:
            raise ValueError(f"The equation for {q.name} must hold {q.name}.diff(t, 2).")
        totals.append(-_m / inertia * residual.subs(q.diff(_t, 2), 0))
    # The weight is the force on a still ball in the air. A lift with no m or g in it is left out.
    steady = totals[1].subs({_F: 0, _x: 0, _y: _radius}).doit().subs(_t, 0).expand()
    weight = -(steady.as_independent(_m, _g, as_Add=True)[1] or steady)
    return weight, totals[0], sp.expand(totals[1] - _F + weight)


@lru_cache(maxsize=16)
def _system(forces: tuple[Any, ...], law: Any, *parameters: str) -> System:
    # The coordinate is the gap under the ball, since a height would lose the digits of a contact
    # that is a millionth as deep. The penetration is minus the gap.
    velocity, law = _gap.diff(_t), _in_our_symbols(law)
    push = sp.Piecewise((law.subs({_pdot: -velocity, _p: -_gap}), _gap < 0), (0, True))
    spring = push.subs(velocity, 0)
    weight, sideways, other = (f.subs(_y, _gap + _radius).doit().subs(_F, push) for f in forces)
    return System(
        [_m * _x.diff(_t, 2) - sideways, _m * velocity.diff(_t) - (push - weight + other)],
        coordinates=[_x, _gap],
        rates=["forward", "velocity"],
        parameters=sp.symbols(parameters, real=True),
        events=[Event(name="lands", when=_gap < 0), Event(name="leaves", when=_gap >= 0)],
        outputs={
            "height": _gap + _radius,
            "acceleration": velocity.diff(_t),
            "penetration": sp.Max(-_gap, 0),
            "force": push,
            "kinetic": _m * velocity**2 / 2,
            "gravitational": weight * (_gap + _radius),
        },
        integrals={
            "elastic": -spring * velocity,
            "dissipated": (spring - push) * velocity,
            "other": -other * velocity,
        },
    )
