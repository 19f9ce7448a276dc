"""Running equations, once or many times: what `System` and `Phases` have in common."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np

from pendulum_kit import checks

from .equations import inputs
from .equations.model import Model
from .equations.soundness import checked_derivative
from .equations.transition import Transition
from .motion import Array, Motion, SolverError, Source, state_fields
from .solve import joined, many, smooth
from .solve.integrator import FRAME, OUT_OF_WORK, STALLED, WORK_LIMIT, Limits
from .solve.record import field_names
from .solve.regime import Regime, parameter_list
from .solve.smooth import Case, Smooth
from .trial import may_be_on_trial


class Simulation:
    """Equations in one phase or several. A run begins in the first."""

    def __init__(self, models: Mapping[str, Model]) -> None:
        self._models = models
        self._first = first = next(iter(models.values()))
        self.parameters = tuple(dict.fromkeys(p for m in models.values() for p in m.parameters))
        self._is_smooth = len(models) == 1 and not (first.switches or first.events)
        self.state = first.names

    @may_be_on_trial
    def simulate(
        self,
        *,
        duration: float = 10,
        tolerance: float = 1e-10,
        work_limit: float = WORK_LIMIT,
        **values: float,
    ) -> Motion:
        """Solve from t = 0 for `duration` seconds, and return the motion.

        Give every parameter by name, and any starting coordinate, rate or state that is not 0.
        `tolerance` is the error allowed in one step. A run that blows up, stalls, or evaluates
        the equations more than `work_limit` times raises `SolverError`.
        """
        return self._run(values, Limits.checked(duration, tolerance, work_limit))

    def simulate_many(
        self,
        *,
        duration: float = 10,
        tolerance: float = 1e-10,
        work_limit: float = WORK_LIMIT,
        progress: many.Progress | None = None,
        **values: Any,
    ) -> list[Motion]:
        """Return a run for each entry of the values that are lists; the other values are shared.

        `progress(done, total)` is called as runs finish; by default a slow call prints its count.
        If it is interrupted or fails, the exception's `partial` lists the runs that there are.
        """
        cases, limits = many.one_by_one(values), Limits.checked(duration, tolerance, work_limit)
        report = progress or many.PrintedProgress()
        runs: list[Motion] = []
        try:
            for group in self._groups(cases, limits):
                runs += group
                report(len(runs), len(cases))
        except KeyboardInterrupt:
            stop = KeyboardInterrupt(f"Stopped after {len(runs)} of {len(cases)} runs.")
            vars(stop)["partial"] = runs
            raise stop from None
        except SolverError as error:
            unfinished = error.partial if isinstance(error.partial, list) else [error.partial]
            error.partial = runs + [run for run in unfinished if run is not None]
            raise
        return runs

    def assemble(
        self, *, guess: Mapping[str, float] | None = None, **values: float
    ) -> dict[str, float]:
        """Return these values, with the rest of a start that meets every constraint.

        Give the parameters, and the coordinates and rates to hold. `guess` is where the search for
        the others begins, and so chooses between a linkage's ways of closing.
        """
        return self.assemble_at(0.0, values, inputs.named("guess", guess, '{"phi": 1}'))

    def assemble_at(
        self, t: float, values: Mapping[str, float], guess: Mapping[str, float]
    ) -> dict[str, float]:
        """Do as `assemble` does, at another time than 0."""
        model = self._first
        parameters = inputs.parameter_values(self.parameters, {**guess, **values}, self.state)
        numbers = parameter_list(model, parameters)
        start = self._padded({**guess, **values})
        free = [row for row, name in enumerate(self.state) if name not in values]
        try:
            start = model.constraints.assemble(
                lambda y: model.settings(numbers, model.sides(numbers, t, y)), start, free, t
            )
        except ValueError as error:
            held = ", ".join(f"{name} = {value:g}" for name, value in values.items())
            raise ValueError(
                f"The mechanism cannot be assembled with {held}. At best it breaks {error}."
            ) from None
        return parameters | dict(zip(self.state, start, strict=False))

    def free_entries(
        self, t: float, values: Mapping[str, float], held: Collection[str]
    ) -> list[str]:
        """Name the entries of an assembled start that can be chosen freely, besides the `held`."""
        model, start = self._first, self._padded(values)
        numbers = parameter_list(model, values)
        settings = model.settings(numbers, model.sides(numbers, t, start))
        rows = [row for row, name in enumerate(self.state) if name not in held]
        dependent = model.constraints.dependent(settings, t, start, rows)
        return [self.state[row] for row in rows if row not in dependent]

    def _run(self, values: Mapping[str, float], limits: Limits) -> Motion:
        parameters, start = self._start(values, limits.start_time)
        step_by_step = partial(joined.run, self._phases, parameters, start, limits)
        if not self._is_smooth:
            return step_by_step()
        case = self._case(parameters, start)
        (run,), trouble = smooth.run_together([case], case.equations, self._tightened(limits))
        if not trouble:
            return step_by_step() if self._needs_watching(run, parameters) else run
        if trouble not in (OUT_OF_WORK, STALLED):
            try:  # It may be only a step that overshot a wall, which the stepper takes again.
                return step_by_step()
            except SolverError as error:
                if isinstance(error.partial, Motion) and error.partial.t[-1] > run.t[-1] + FRAME:
                    raise
        raise limits.error(trouble, run.t[-1], run)

    def _needs_watching(self, run: Motion, values: Mapping[str, float]) -> bool:
        """Say whether a smooth run nears a singular pose, and must be solved again step by step."""
        model = self._first
        settings = parameter_list(model, values)
        return model.is_constrained and model.constraints.may_coincide(settings, run.t, run._states)

    def solve(
        self,
        values: Mapping[str, float],
        times: Array,
        *,
        tolerance: float = 1e-10,
        work_limit: float = WORK_LIMIT,
        whole: bool = False,
    ) -> Motion:
        """Return a run from the first of these rising times, at just those, as a fit needs.

        One that an event stops is read where it stopped, at all the times that come after.
        A `whole` run covers the same span, with the samples that `simulate` would choose.
        """
        limits = Limits(float(times[-1]), tolerance, work_limit, float(times[0]))
        if whole:
            return self._run(values, limits)
        if not self._is_smooth:
            run = self._run(values, limits)
            return run.at(times.clip(max=run.t[-1]))
        parameters, start = self._start(values, limits.start_time)
        return smooth.run_at(self._case(parameters, start), times, self._tightened(limits))

    @cached_property
    def _phases(self) -> dict[str, joined.Phase]:
        phases = {}
        for name, model in self._models.items():
            for event in model.events:
                if event.go_to is not None and event.go_to not in self._models:
                    raise ValueError(
                        f"The event {event.name!r} goes to {event.go_to!r}, but there is no such "
                        f"phase. Join the systems, as in pk.Phases(first=..., {event.go_to}=...)."
                    )
            targets = [self._models[event.go_to or name] for event in model.events]
            pairs = zip(model.events, targets, strict=True)
            phases[name] = joined.Phase(model, [Transition(e, model, to) for e, to in pairs])
        return phases

    def _padded(self, values: Mapping[str, Any]) -> list[float]:
        start = [checks.number(name, values.get(name, 0)) for name in self.state]
        return start + [0.0] * (self._first.size - len(start))

    def _start(
        self, values: Mapping[str, Any], t: float = 0.0
    ) -> tuple[dict[str, float], list[float]]:
        """Return the parameters and the solver's first vector, checked to be a possible start."""
        model = self._first
        parameters = inputs.parameter_values(self.parameters, values, self.state)
        numbers, start = parameter_list(model, parameters), self._padded(values)
        if model.is_constrained:
            settings = model.settings(numbers, model.sides(numbers, t, start))
            try:
                start = model.constraints.nearest(settings, t, start)
            except ValueError as error:
                raise ValueError(
                    f"The start breaks {error}. Choose values that meet it, or let "
                    "system.assemble(...) find them."
                ) from None
        checked_derivative(model, numbers, t, start)
        return parameters, start

    def _tightened(self, limits: Limits) -> Limits:
        return limits._replace(tolerance=self._first.tolerance(limits.tolerance))

    def _case(self, parameters: Mapping[str, float], start: list[float]) -> Case:
        model = self._first
        regime = Regime(model, parameter_list(model, parameters), [])
        fields = state_fields([*model.names, *model.integrals])
        fields |= {
            name: partial(regime.output, name) for name in model.formulas if name not in fields
        }
        equations = Smooth(
            partial(model.derivative, regime.settings), model.rows, model.longest_step
        )
        return Case(
            equations,
            start,
            partial(Source, fields=fields, evaluate=regime.evaluate, **field_names([model])),
        )

    def _groups(self, cases: list[dict[str, Any]], limits: Limits) -> Iterator[list[Motion]]:
        """Solve smooth runs side by side, and any others, or a group in trouble, one at a time."""
        size = smooth.most_together(self._first.size, limits.duration) if self._is_smooth else 1
        size = max(1, min(size, many.LARGEST_GROUP))
        for first in range(0, len(cases), size):
            group = cases[first : first + size]
            if len(group) > 1:
                runs, trouble = self._together([self._start(values) for values in group], limits)
                if trouble == OUT_OF_WORK:
                    raise limits.error(trouble, runs[0].t[-1], runs)
                if not trouble and not any(map(self._needs_watching, runs, group)):
                    yield runs
                    continue
            for number, values in enumerate(group, first + 1):
                try:
                    run = self._run(values, limits)
                except SolverError as error:
                    raise SolverError(
                        f"Run {number} of {len(cases)} failed. {error}", error.partial, error.reason
                    ) from None
                yield [run]

    def _together(
        self, starts: list[tuple[dict[str, float], list[float]]], limits: Limits
    ) -> tuple[list[Motion], str | None]:
        cases = [self._case(*start) for start in starts]
        settings = [parameter_list(self._first, parameters) for parameters, _ in starts]
        stacked = many.side_by_side(self._first, settings)
        with np.errstate(all="ignore"):
            return smooth.run_together(cases, stacked, self._tightened(limits))
