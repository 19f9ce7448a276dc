"""Steer the arm's tip along a curve, by integrating a law for the joint rates."""

import math
from collections.abc import Callable
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, SolverError
from pendulum_kit.mechanics import _smooth, _solver
from pendulum_kit.mechanics.motion import state_fields

DURATION = 4.0  # s
RUNAWAY = 1000.0  # rad/s. At this rate a run is stopped.
_WORK_LIMIT = 40_000
_VARIABLES = ("t", "theta1", "theta2", "X", "Y", "vx", "vy")


class Controller:
    """A column of the two joint `rates`, and the `elbow` and `tip` of the arm that obeys it.

    The rates are formulas in `theta1` and `theta2`, the goal's position `X` and `Y`, its velocity
    `vx` and `vy`, and any constants.
    """

    def __init__(self, *, rates: Any, elbow: Any, tip: Any) -> None:
        self._arm = Formulas(elbow=elbow, tip=tip)
        self._rates = _Column(rates, "rates")

    def follow(
        self, curve: Any, *, theta1: float, theta2: float, **constants: float
    ) -> SimpleNamespace:
        """Follow `curve`, a column of formulas in `t`, shifted so that it starts at the tip.

        The result holds `t`, both angles, `rates`, `elbow`, `tip`, `goal`, `error`, the whole
        `path`, and the constants. `ran_away` says that runaway rates stopped the run early.
        """
        place, pace = _compiled(sp.ImmutableMatrix(curve))
        start = self._arm(theta1=theta1, theta2=theta2, **constants).tip
        plan = np.linspace(0, DURATION, 161)
        path = place.formulas(t=plan, **constants).column
        if not np.isfinite(path).all():
            when = plan[~np.isfinite(path).all(axis=0)][0]
            raise ValueError(
                f"The curve has no value at t = {when:g} s. "
                "Look for a division by zero, or the root of a negative number."
            )
        shift = start - path[:, 0]
        dx, dy = shift.tolist()
        now, ran_away = dict(constants), False
        # Tried once out here, where the message about a stray symbol can reach the student.
        self._rates.formulas(**dict.fromkeys(_VARIABLES, 0.0) | constants)

        def derivative(t: float, angles: list[float]) -> list[float]:
            nonlocal ran_away
            now["t"], (now["theta1"], now["theta2"]) = t, angles
            (x, y), (now["vx"], now["vy"]) = place.at(now), pace.at(now)
            now["X"], now["Y"] = x + dx, y + dy
            try:
                rates = self._rates.at(now)
            except ZeroDivisionError:
                rates = [math.inf]
            if math.hypot(*rates) > RUNAWAY:
                ran_away = True
                raise OverflowError
            return rates

        try:
            equations = _smooth.Smooth(derivative, np.zeros(2))
            case = _smooth.Case(equations, [theta1, theta2], state_fields(["theta1", "theta2"]))
            motion: Any = _smooth.run(case, _solver.Limits(DURATION, 1e-9, _WORK_LIMIT))
        except SolverError as error:
            if not ran_away:
                raise ValueError(
                    "The curve could not be followed: it changes too abruptly, or its velocity "
                    "has no value somewhere. Try a smoother one."
                ) from None
            motion = error.partial or SimpleNamespace(t=[0.0], theta1=[theta1], theta2=[theta2])
        samples = {name: np.array(getattr(motion, name)) for name in ("t", "theta1", "theta2")}
        run = self._arm(**samples, **constants)
        run.goal = place.formulas(t=run.t, **constants).column + shift[:, None]
        (X, Y), (vx, vy) = run.goal, pace.formulas(t=run.t, **constants).column
        run.rates = self._rates.formulas(X=X, Y=Y, vx=vx, vy=vy, **samples, **constants).column
        run.error = np.hypot(*(run.goal - run.tip))
        run.path, run.ran_away = path + shift[:, None], ran_away
        return run


class _Column:
    """Two formulas, for arrays (`formulas`) and, much faster, for single numbers (`at`)."""

    def __init__(self, column: Any, name: str) -> None:
        column = sp.Matrix(column)
        if column.shape != (2, 1):
            raise ValueError(f"{name} must be a column of two formulas, as in sp.Matrix([a, b])")
        symbols = sorted(column.free_symbols, key=str)
        self.formulas = Formulas(column=column)
        self._names = [symbol.name for symbol in symbols]
        self._function: Callable[..., list[float]] = sp.lambdify(
            symbols, list(column), "math", cse=not column.has(sp.Piecewise), docstring_limit=0
        )

    def at(self, values: dict[str, float]) -> list[float]:
        return self._function(*[values[name] for name in self._names])


@lru_cache(maxsize=16)
def _compiled(curve: Any) -> tuple[_Column, _Column]:
    """Return a curve and its velocity."""
    time = next((s for s in curve.free_symbols if s.name == "t"), sp.Symbol("t"))
    return _Column(curve, "A curve"), _Column(curve.diff(time), "A curve")
