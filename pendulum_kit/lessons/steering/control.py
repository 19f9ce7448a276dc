"""Steer the arm's tip along a curve: a law for the joint rates, solved as a first-order system."""

from contextlib import suppress
from functools import cached_property, lru_cache, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Event, Formulas, Motion, SolverError, System

RUNAWAY = 1000.0  # rad/s. At this joint speed a run is stopped.
_NO_ERROR = 1e-6  # m. A smaller tracking error is only the solver's own.
_TIMES = np.linspace(0, 4, 321)


class Controller:
    """A column of the two joint `rates`, and the `elbow` and `tip` of the arm that obeys it.

    The rates are formulas in `theta1` and `theta2`, the goal's position `X` and `Y`, its velocity
    `vx` and `vy`, and any constants.
    """

    def __init__(self, *, rates: Any, elbow: Any, tip: Any) -> None:
        self._rates, self._tip = _column(rates, "rates"), _column(tip, "tip")
        self._arm = Formulas(elbow=elbow, tip=tip)

    def follow(
        self, curve: Any, *, theta1: float, theta2: float, **constants: float
    ) -> SimpleNamespace:
        """Follow `curve`, a column of formulas in `t`, shifted so that it starts at the tip.

        The result holds `t`, both angles, `rates`, `elbow`, `tip`, `goal`, `error`, the whole
        `path`, the constants, and the true maxima `peak_speed` (rad/s) and `worst_error` (m).
        `ran_away` says that runaway rates stopped the run early.
        """
        model = _model(self._rates, self._tip, _column(curve, "A curve"))
        plan = model.curve(t=_TIMES, **constants)
        path = plan.goal
        if (undefined := ~np.isfinite([*path, *plan.velocity]).all(axis=0)).any():
            raise ValueError(
                f"The curve or its velocity has no value at t = {_TIMES[undefined][0]:g} s. "
                "Look for a division by zero, or the root of a negative number."
            )
        start = {"theta1": theta1, "theta2": theta2}
        shift = self._arm(**start, **constants).tip - path[:, 0]
        values = constants | {"shift_x": shift[0], "shift_y": shift[1]}

        # At a singular start the rates may be 0/0, which shows only a moment later.
        first_rates = model.law(t=np.array([0, 1e-6]), **start, **values).rates
        speed, error = np.hypot(*first_rates).max(), 0.0
        samples, ran_away = np.array([[0.0], [theta1], [theta2]]), True
        if speed < RUNAWAY and (solved := model.solve(start, values)):
            motion, fastest = solved
            speed, error, ran_away = fastest.value, motion.error.max(), bool(motion.events)
            if error > _NO_ERROR:
                error = motion.peak("error").value
            # The peak may be far narrower than the gap between samples, so it gets its own.
            both = [[run.t, run.theta1, run.theta2] for run in (motion, motion.at([fastest.t]))]
            samples = np.unique(np.hstack(both), axis=1)

        poses = dict(zip(("t", "theta1", "theta2"), samples, strict=True))
        run, steering = self._arm(**poses, **constants), model.law(**poses, **values)
        run.rates, run.goal, run.path = steering.rates, steering.goal, path + shift[:, None]
        run.error = np.hypot(*(run.goal - run.tip))
        run.peak_speed, run.worst_error, run.ran_away = speed, error, ran_away
        return run


def _column(formulas: Any, name: str) -> Any:
    """Return a column of two formulas, whose symbols are told apart by name alone."""
    column = sp.ImmutableMatrix(formulas)
    if column.shape != (2, 1):
        raise ValueError(f"{name} must be a column of two formulas, as in sp.Matrix([a, b])")
    return _with_real_symbols(column)


@lru_cache(maxsize=32)
def _with_real_symbols(column: Any) -> Any:
    return column.xreplace({s: sp.Symbol(s.name, real=True) for s in column.free_symbols})


class _Model:
    """A law for the joint rates along one curve, whose shift is given with the constants."""

    def __init__(self, rates: Any, tip: Any, curve: Any) -> None:
        t, theta1, theta2, *shift = sp.symbols("t theta1 theta2 shift_x shift_y", real=True)
        goal = curve + sp.ImmutableMatrix(shift)
        wanted = zip(sp.symbols("X Y vx vy", real=True), [*goal, *goal.diff(t)], strict=True)
        rates, miss = rates.xreplace(dict(wanted)), goal - tip
        self.curve = Formulas(goal=curve, velocity=curve.diff(t))
        self.law = Formulas(rates=rates, goal=goal)

        angles = {angle: sp.Function(angle.name)(t) for angle in (theta1, theta2)}
        self._parameters = sorted((rates.free_symbols | miss.free_symbols) - {t, *angles}, key=str)
        self._speed, error = (sp.sqrt(each.dot(each)).xreplace(angles) for each in (rates, miss))
        self._system = partial(
            System,
            equations=sp.Matrix(list(angles.values())).diff(t) - rates.xreplace(angles),
            states=list(angles.values()),
            parameters=self._parameters,
            outputs={"speed": self._speed, "error": error},
        )
        self._free = self._system()

    @cached_property
    def _guarded(self) -> System:
        return self._system(events=[Event(name="runaway", when=self._speed > RUNAWAY, stop=True)])

    def solve(self, start: dict[str, float], values: dict[str, float]) -> tuple[Motion, Any] | None:
        """Return the run, stopped if it runs away, and its peak speed; None if it cannot start."""
        given = {symbol.name: values[symbol.name] for symbol in self._parameters}
        given |= {"duration": _TIMES[-1], "tolerance": 1e-9, **start}
        # Watching for the event triples the work, so only a run that needs it pays.
        with suppress(SolverError):
            motion = self._free.simulate(work_limit=2000, **given)
            if (fastest := motion.peak("speed")).value < RUNAWAY:
                return motion, fastest
        try:
            motion = self._guarded.simulate(work_limit=40_000, **given)
        except SolverError as error:
            if error.partial is None:
                return None
            raise ValueError(
                "The curve could not be followed: it changes too abruptly, or its velocity has no "
                "value somewhere. Try a smoother one."
            ) from None
        return motion, motion.peak("speed")


_model = lru_cache(maxsize=32)(_Model)
