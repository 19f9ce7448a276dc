"""Steer the arm's tip along a curve: a law for the joint rates, solved as a first-order system."""

from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Event, Formulas, SolverError, System

RUNAWAY = 1000.0  # rad/s. At this joint speed a run is stopped.
_TIMES = np.linspace(0, 4, 1000)  # These miss the round times at which curves have corners.
_STEPS = (sp.sign, sp.Heaviside, sp.floor, sp.ceiling)  # Each is constant between its jumps.

t, theta1, theta2, X, Y, vx, vy = sp.symbols("t theta1 theta2 X Y vx vy", real=True)


class Controller:
    """A column of the two joint `rates`, and the `elbow` and `tip` of the arm that obeys it.

    The rates are formulas in `theta1` and `theta2`, the goal's position `X` and `Y`, its velocity
    `vx` and `vy`, and any constants.
    """

    def __init__(self, *, rates: Any, elbow: Any, tip: Any) -> None:
        self._arm = _column(rates, "rates"), _column(elbow, "elbow"), _column(tip, "tip")

    def follow(self, curve: Any, *, theta1: float, theta2: float, **constants: float) -> Any:
        """Follow `curve`, a column of formulas in `t`, shifted so that it starts at the tip.

        The result can be given to `pk.Scene`. It holds `t`, both angles, `rates`, `elbow`, `tip`,
        `goal`, `error`, the whole `path`, the constants, and the true maxima `peak_speed` (rad/s)
        and `worst_error` (m). `ran_away` says that the rates grew without limit and ended the run.
        """
        plan, law, system = _model(*self._arm, _column(curve, "A curve"))
        start = {"theta1": theta1, "theta2": theta2}
        path = _checked_path(plan(t=_TIMES, **constants))
        shift = law(t=0, shift_x=0, shift_y=0, **start, **constants).tip - path[:, 0]
        values = constants | {"shift_x": shift[0], "shift_y": shift[1]}
        # At a singular start the rates may be 0/0, which shows only a moment later.
        speed = np.hypot(*law(t=np.array([0, 1e-6]), **start, **values).rates).max()
        samples, error, ran_away = np.array([[0.0], [theta1], [theta2]]), 0.0, True
        if speed < RUNAWAY:
            given = {symbol.name: values[symbol.name] for symbol in system.parameters} | start
            try:
                motion = system.simulate(duration=4, tolerance=1e-9, work_limit=40_000, **given)
            except SolverError:
                raise ValueError("The curve turns too abruptly. Try a smoother one.") from None
            when, speed = motion.peak("speed")
            error = motion.peak("error").value if motion.error.max() > 1e-6 else 0.0
            # The peak may be far narrower than the gap between samples, so it gets its own.
            shown, ran_away = motion.at(np.union1d(motion.t, when)), bool(motion.events)
            samples = np.array([shown.t, shown.theta1, shown.theta2])
        run = law(t=samples[0], theta1=samples[1], theta2=samples[2], **values)
        run.path = path + shift[:, None]
        run.error = np.hypot(*(run.goal - run.tip)).round(6)  # Under 1 µm is the solver's error.
        run.peak_speed, run.worst_error, run.ran_away = speed, error, ran_away
        return run


def _column(formulas: Any, name: str) -> Any:
    """Return a column of two formulas, whose symbols are told apart by name alone."""
    parts = list(formulas) if np.iterable(formulas) else []
    if len(parts) != 2 or not all(isinstance(p, sp.Expr | Real) for p in parts):
        raise ValueError(f"{name} must be a column of two formulas, as in sp.Matrix([a, b]).")
    column = sp.ImmutableMatrix(parts)
    return column.xreplace({s: sp.Symbol(s.name, real=True) for s in column.free_symbols})


def _velocity(curve: Any) -> Any:
    """Differentiate a curve between its corners."""
    curve = curve.replace(sp.frac, lambda a: a - sp.floor(a))
    curve = curve.replace(sp.Mod, lambda a, b: a - b * sp.floor(a / b))
    constants = {step: sp.Dummy(real=True) for step in curve.atoms(*_STEPS)}
    return curve.xreplace(constants).diff(t).xreplace({c: step for step, c in constants.items()})


def _checked_path(plan: Any) -> np.ndarray:
    """Return the points of a curve that a pen could draw, or say why it could not."""
    if (undefined := ~np.isfinite([*plan.goal, *plan.velocity]).all(axis=0)).any():
        raise ValueError(
            f"The curve or its velocity has no value at t = {_TIMES[undefined][0]:.2g} s. "
            "Look for a division by zero, or the root of a negative number."
        )
    speed, step = np.hypot(*plan.velocity), np.hypot(*np.diff(plan.goal))
    if (jumps := step > 2 * (speed[1:] + speed[:-1]) * _TIMES[1] + 1e-4).any():
        raise ValueError(
            f"The curve jumps by {step[jumps][0]:.2g} m at t = {_TIMES[:-1][jumps][0]:.1f} s, and "
            "a pen cannot jump. Join the pieces. A corner is allowed, as in sp.Abs(t - 2)."
        )
    return plan.goal


@lru_cache(maxsize=32)
def _model(rates: Any, elbow: Any, tip: Any, curve: Any) -> tuple[Formulas, Formulas, System]:
    """Return a curve's formulas, those of an arm that follows it, and that arm's equations."""
    if curve.has(theta1, theta2, sp.I, sp.core.function.AppliedUndef):
        raise ValueError("A curve must be real formulas in t and constants, such as size.")
    goal, velocity = curve + sp.Matrix(sp.symbols("shift_x shift_y", real=True)), _velocity(curve)
    rates = rates.xreplace(dict(zip((X, Y, vx, vy), [*goal, *velocity], strict=True)))
    angles = {angle: sp.Function(angle.name)(t) for angle in (theta1, theta2)}
    omega = sp.Matrix(list(angles.values())).diff(t)
    speed, error = (sp.sqrt(each.dot(each)) for each in (omega, (goal - tip).xreplace(angles)))
    system = System(
        omega - rates.xreplace(angles),
        outputs={"speed": speed, "error": error},
        events=[Event(name="runaway", when=speed > RUNAWAY, stop=True)],
    )
    law = Formulas(rates=rates, goal=goal, elbow=elbow, tip=tip)
    return Formulas(goal=curve, velocity=velocity), law, system
