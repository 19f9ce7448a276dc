"""Lesson 02's ball: the page's equations of motion and its contact law, solved together."""

from collections.abc import Callable
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from pendulum_kit import BouncingBall, Event, Formulas, Motion, SolverError, System

_WORK_LIMIT = 100_000  # evaluations, which take a few seconds
_t = sp.Symbol("t")
_x, _y, _gap = (sp.Function(name)(_t) for name in ("x", "y", "gap"))
_F, _pdot, _m, _g, _radius = sp.symbols("F pdot m g radius", real=True)
_p = sp.Symbol("p", positive=True)
_c, _d = sp.symbols("c d", positive=True)
_LAW = _c * _p + sp.Min(sp.Max(_d * _pdot, -_c * _p), _c * _p)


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

    Besides m, g and F, the equations may hold any constants that are given by name.
    """

    def __init__(
        self,
        equations: Any,
        *,
        floor: Floor,
        m: float = 1,
        radius: float = 0.1,
        g: float = 9.8,
        **constants: float,
    ) -> None:
        self.floor, self.m, self.radius, self.g = floor, m, radius, g
        self._values = floor.constants | constants | {"m": m, "radius": radius, "g": g}
        self._forces = _forces(tuple(equations))
        self.weight = float(_compiled(self._forces.weight)(**self._values).value)

    def simulate(
        self, *, height: float = 1, velocity: float = 0, forward: float = 0, duration: float = 5
    ) -> Any:
        """Release the ball at this `height` (m), with an upward and a `forward` velocity (m/s).

        The run has the fields and `contacts` of a `pk.BouncingBall`'s, with `x`, `forward`,
        `acceleration`, and `other`: the energy that further vertical forces took. It evaluates
        formulas in the page's symbols.
        """
        start = {"velocity": velocity, "duration": duration}
        if self._forces.sideways == 0 and self._forces.other == 0 and self.weight > 0:
            # The flight is a parabola, which this ball follows exactly and far more quickly.
            plain = BouncingBall(
                m=self.m, radius=self.radius, g=self.weight / self.m, floor=self.floor
            )
            run = _plainly(plain.simulate, height=height, **start)
            run.x, run.forward, run.other = forward * run.t, forward, 0
            run.acceleration = (run.force - self.weight) / self.m
        else:
            system, names = _system(self._forces, self.floor.law)
            start |= {name: value for name, value in self._values.items() if name in names}
            start |= {"gap": height - self.radius, "forward": forward, "work_limit": _WORK_LIMIT}
            run = _plainly(system.simulate, **start)
            lands, leaves = ([e.t for e in run.events if e.name == n] for n in ("lands", "leaves"))
            run.contacts = [
                SimpleNamespace(start=begin, duration=None if end is None else end - begin)
                for begin, end in zip(lands, [*leaves, None], strict=False)
            ]
        values = self._values | {"t": run.t, "x": run.x, "x_dot": run.forward, "y": run.height}
        values |= {"y_dot": run.velocity, "y_ddot": run.acceleration, "F": run.force}
        values |= {"p": run.penetration, "pdot": -run.velocity}
        run.evaluate = _compiled(self._forces.weight)(**values).evaluate
        return run


def example_ball(d: float) -> Ball:
    """Return the ball that the page derives, on a floor with this damping."""
    equations = [sp.Eq(_m * _x.diff(_t, 2), 0), sp.Eq(_m * _y.diff(_t, 2), _F - _m * _g)]
    return Ball(equations, floor=Floor(_LAW, c=1e4, d=d))


def _plainly(simulate: Callable[..., Motion], **values: float) -> Any:
    """Simulate, and if that is too much work, give advice that the page's sliders can follow."""
    try:
        return simulate(**values)
    except SolverError as error:
        if error.partial is None or error.reason not in ("work-limit", "switching"):
            raise
        raise SolverError(
            f"The run stopped at {error.partial.t[-1]:.3g} s, because the ball bounces or "
            "vibrates too often to follow. Try a smaller c, a larger d or a larger gap.",
            error.partial,
            error.reason,
        ) from None


class _Forces(NamedTuple):
    """The forces in the page's equations. Upwards they add up to F - weight + other."""

    sideways: Any
    weight: Any
    other: Any


def _in_our_symbols(formula: Any) -> Any:
    """Swap the page's symbols for ours, by name. Our p is positive: a law's flight drops out."""
    ours = {"t": _t, "p": _p}
    symbols = formula.free_symbols
    return formula.xreplace({s: ours.get(s.name, sp.Symbol(s.name, real=True)) for s in symbols})


def _force(equation: Any, coordinate: Any) -> Any:
    """Return m times the acceleration that an equation gives, however it is arranged."""
    residual, acceleration = _in_our_symbols(equation.lhs - equation.rhs), coordinate.diff(_t, 2)
    if (inertia := residual.diff(acceleration)) == 0:
        raise ValueError(
            f"The equation for {coordinate.name} must hold {coordinate.name}.diff(t, 2)."
        )
    return -_m / inertia * residual.subs(acceleration, 0)


@lru_cache(maxsize=16)
def _forces(equations: tuple[Any, ...]) -> _Forces:
    if len(equations) != 2 or not all(isinstance(each, sp.Eq) for each in equations):
        raise ValueError("A ball needs two equations made with sp.Eq: one for x, and one for y.")
    sideways, upwards = _force(equations[0], _x), _force(equations[1], _y)
    # The weight is what acts on a still ball in the air, less any steady lift beside it.
    steady = upwards.subs({_F: 0, _x: 0, _y: _radius}).doit().subs(_t, 0).expand()
    weight = -(steady.as_independent(_m, _g, as_Add=True)[1] or steady)
    return _Forces(sideways, weight, sp.expand(upwards - _F + weight))


@lru_cache(maxsize=16)
def _system(forces: _Forces, law: Any) -> tuple[System, list[str]]:
    """Return the system of a ball under these forces, and the names of its parameters."""
    # The coordinate is the gap under the ball, since a height would lose the digits of a contact
    # that is a millionth as deep. The penetration is minus the gap.
    velocity, law = _gap.diff(_t), _in_our_symbols(law)
    push, spring = (
        sp.Piecewise((law.subs(_pdot, rate).subs(_p, -_gap), _gap < 0), (0, True))
        for rate in (-velocity, 0)
    )
    sideways, weight, other = (f.subs(_y, _gap + _radius).doit().subs(_F, push) for f in forces)
    equations = [_m * _x.diff(_t, 2) - sideways, _m * velocity.diff(_t) - (push - weight + other)]
    symbols = sp.Tuple(*equations, _radius).free_symbols - {_t}
    system = System(
        equations=equations,
        coordinates=[_x, _gap],
        rates=["forward", "velocity"],
        parameters=sorted(symbols, key=str),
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
    return system, [symbol.name for symbol in symbols]
