"""The bridge from SymPy equations of motion to a first-order system and its solution.

The state holds each coordinate followed by its rate, and then the first-order states.
"""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import checks

from .equations import inputs
from .equations.model import Kind, Model
from .equations.symbolic import Variables
from .event import Event
from .motion import Array, Motion, SolverError
from .solve import accuracy, sampling, smooth
from .solve.limits import MOST_NUMBERS, WORK_LIMIT, Limits, require_room
from .solve.record import Layout
from .solve.start import Start


class System:
    """Equations of motion, solved for their accelerations and unknown forces, ready to simulate.

    Whatever is not listed is read from the equations. A function of time is a coordinate if its
    second derivative occurs, a state if only its first does, and otherwise an unknown force. Every
    other symbol is a parameter. The system keeps each argument as an attribute, completed.

    Parameters
    ----------
    equations
        One for each coordinate, state and unknown: `sp.Eq`, or an expression equal to 0. They must
        be linear in the accelerations, the states' rates and the unknowns.
    coordinates, states
        Functions of time, such as `sp.Function("x")(t)`, in the order that the state is to have.
    unknowns
        Plain symbols that are forces to be found, such as tensions. Each becomes a field.
    constraints
        Equations in the positions, or linear in the rates. They may also stand among the others.
    events
        A list of `Event`.
    parameters
        Symbols whose values are given to `simulate`. List one that is not in the equations.
    rates
        Names for the coordinates' rates. The rate of `x` is `x_dot` unless named here.
    outputs
        Further fields of the motion by name, as expressions. They may hold accelerations.
    integrals
        Like outputs, but integrated over time from 0: give a power to get an energy.
    functions
        For each `sp.Function` that is a given force: a Python function, or `(inputs, values)`.

    Examples
    --------
    >>> t, k = sp.symbols("t k")
    >>> x = sp.Function("x")(t)
    >>> spring = System([sp.Eq(x.diff(t, 2), -k * x)])
    >>> print(spring.simulate(k=1, x=1).at(1).x.round(4))
    0.5403
    """

    def __init__(
        self,
        equations: Any = (),
        *,
        coordinates: Any = (),
        states: Any = (),
        unknowns: Any = (),
        constraints: Any = (),
        events: Event | Sequence[Event] = (),
        parameters: Any = (),
        rates: Sequence[str] | None = None,
        outputs: Mapping[str, Any] | None = None,
        integrals: Mapping[str, Any] | None = None,
        functions: Mapping[Any, Any] | None = None,
    ) -> None:
        events, parameters = inputs.listed(events), inputs.listed(parameters)
        if strays := [event for event in events if not isinstance(event, Event)]:
            raise ValueError(f"events must be like pk.Event(when=y < 0, ...), got {strays[0]}")
        outputs, integrals = inputs.named("outputs", outputs), inputs.named("integrals", integrals)
        functions = inputs.named("functions", functions, "{F: (times, values)}")
        equations = inputs.residuals("Equation", equations)
        constraints = inputs.residuals("Constraint", constraints)

        listed = [inputs.listed(items) for items in (coordinates, states, unknowns)]
        coordinates, states, unknowns = inputs.roles([*equations, *constraints], listed, functions)
        inputs.check_symbols(coordinates, states, unknowns, parameters)
        moving = [*coordinates, *states]
        used = [*equations, *constraints, *outputs.values(), *integrals.values()]
        used += [part for event in events for part in (event.when, *event.then.values())]
        parameters += inputs.other_symbols(used, [*moving[0].args, *parameters, *unknowns], moving)
        names, forces = inputs.state_names(coordinates, states, rates), [f.name for f in unknowns]
        inputs.check_names([*names, *forces, *(p.name for p in parameters)], inputs.RESERVED_INPUTS)
        inputs.check_names([*names, *forces, *outputs, *integrals], inputs.RESERVED_FIELDS)

        variables = Variables(coordinates, states, unknowns, parameters, functions)
        laws = [variables.plain(f, f"Equation {i}") for i, f in enumerate(equations, 1)]
        ties = [variables.plain(f, f"Constraint {i}") for i, f in enumerate(constraints, 1)]
        inputs.check_count(len(laws) + len(ties), moving, unknowns, parameters)
        for number in (n for n, tie in enumerate(ties, 1) if tie.has(*variables.solved)):
            raise ValueError(
                f"Constraint {number} holds a force or acceleration: it belongs under equations."
            )
        outputs_and_forces = dict(zip(forces, unknowns, strict=True)) | dict(outputs)
        model = Model(variables, names, laws + ties, events, outputs_and_forces, integrals)

        are_laws = [law.has(*variables.solved) for law in laws]
        constraints[:0] = [f for f, is_law in zip(equations, are_laws, strict=True) if not is_law]
        equations = [f for f, is_law in zip(equations, are_laws, strict=True) if is_law]
        self.time = variables.time
        self.equations, self.constraints = tuple(equations), tuple(constraints)
        self.coordinates, self.states, self.unknowns = map(tuple, (coordinates, states, unknowns))
        self.rates, self.events = names[1 : 2 * len(coordinates) : 2], tuple(events)
        self.outputs, self.integrals, self.functions = map(dict, (outputs, integrals, functions))
        self._join({"": model}, is_complete=not any(event.go_to for event in events))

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
        return self._run([values], Limits.checked(duration, tolerance, work_limit))[0]

    def simulate_many(
        self,
        *,
        duration: float = 10,
        tolerance: float = 1e-10,
        work_limit: float = WORK_LIMIT,
        progress: Callable[[int, int], object] | None = None,
        **values: Any,
    ) -> list[Motion]:
        """Return a run for each entry of the values that are lists; the other values are shared.

        `progress(done, total)` is called as runs finish; by default a slow call prints its count.
        If it is interrupted or fails, the exception's `partial` lists the runs that there are.
        """
        cases, limits = inputs.one_by_one(values), Limits.checked(duration, tolerance, work_limit)
        report, size = progress or _PrintedProgress(), len(self._layout.names)
        require_room(len(cases), limits.frames, size)
        runs: list[Motion] = []
        fitting = MOST_NUMBERS // (8 * self._model.size * limits.frames)  # runs in one solve
        together = min(max(fitting, 1), 100) if self._layout.is_smooth else 1
        alone_until = 0  # The runs of a group that is in trouble are solved one at a time.
        while (done := len(runs)) < len(cases):
            group = cases[done : done + (together if done >= alone_until else 1)]
            try:
                runs += self._run(group, limits)
                require_room(len(cases), len(runs[0].t), size)
                report(len(runs), len(cases))
            except KeyboardInterrupt:
                stop = KeyboardInterrupt(f"Stopped after {len(runs)} of {len(cases)} runs.")
                vars(stop)["partial"] = runs
                raise stop from None
            except SolverError as error:
                alone_until = done + len(group)
                if len(group) == 1:
                    error.args = (f"Run {done + 1} of {len(cases)} failed. {error}",)
                if len(group) == 1 or error.reason == "work-limit":
                    error.partial = runs + inputs.listed(error.partial or [])
                    raise
        return runs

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
        (run,) = self._run([values], limits if whole else limits._replace(times=times))
        return run if whole else run.at(times.clip(max=run.t[-1]))

    def assemble(
        self, *, guess: Mapping[str, float] | None = None, t: float = 0, **values: float
    ) -> dict[str, float]:
        """Return these values, with the rest of a start at time `t` that meets every constraint.

        Give the parameters, and the coordinates and rates to hold. `guess` is where the search for
        the others begins, and so chooses between a linkage's ways of closing.
        """
        model, given = self._model, {**inputs.named("guess", guess, '{"phi": 1}'), **values}
        parameters = inputs.parameter_values(self.parameters, given, self.state)
        settings = partial(model.settings, model.constants(parameters), t)
        free = [row for row, name in enumerate(self.state) if name not in values]
        try:
            start = model.constraints.assemble(settings, t, self._padded(given), free)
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
        model, start = self._model, self._padded(values)
        settings = model.settings(model.constants(values), t, start)
        rows = [row for row, name in enumerate(self.state) if name not in held]
        return [self.state[row] for row in model.constraints.free(settings, t, start, rows)]

    @cached_property
    def first_order(self) -> Any:
        """The equation that is integrated: d/dt of the state equals a function of the state."""
        model = self._model
        variables = model.variables
        column = list(variables.written_state)
        for row in range(1, 2 * len(self.rates), 2):
            column[row] = sp.Function(self.state[row])(variables.time)
        originals = variables.originals | dict(zip(variables.state, column, strict=True))
        right = sp.ImmutableMatrix(model.right_side_as_written()).xreplace(originals)
        right = right.replace(lambda f: hasattr(f, "written"), lambda f: f.written(*f.args))
        left = sp.Derivative(sp.ImmutableMatrix(column), variables.time, evaluate=False)
        return sp.Eq(left, right, evaluate=False)

    def derivative(self, state: Iterable[float], t: float = 0, **parameters: float) -> list[float]:
        """Return the rate of change of each entry of `state`: what the solver asks at each step."""
        entries = inputs.listed(state)
        if len(entries) != len(self.state):
            raise ValueError(
                f"state must hold {len(self.state)} numbers ({', '.join(self.state)}), got {state}"
            )
        y = self._padded(dict(zip(self.state, entries, strict=True)))
        values = inputs.parameter_values(self.parameters, parameters, ())
        return Start(self._model, values, checks.number("t", t), y).rates[: len(entries)]

    def __repr__(self) -> str:
        parameters = ", ".join(p.name for p in self.parameters) or "none"
        return f"<System with state {', '.join(self.state)}; parameters {parameters}>"

    def _join(self, models: Mapping[str, Model], *, is_complete: bool = True) -> None:
        """Take these phases. Faulty events are refused now, unless they wait for other phases."""
        self._layout, self._model = Layout(models), next(iter(models.values()))
        self.state = self._model.names
        self.parameters = tuple(dict.fromkeys(p for m in models.values() for p in m.parameters))
        if is_complete:
            _ = self._layout.transitions

    def _padded(self, values: Mapping[str, Any]) -> list[float]:
        start = [checks.number(name, values.get(name, 0)) for name in self.state]
        return start + [0.0] * (self._model.size - len(start))

    def _start(self, values: Mapping[str, Any], t: float) -> Start:
        model, start = self._model, self._padded(values)
        parameters = inputs.parameter_values(self.parameters, values, self.state)
        settings = model.settings(model.constants(parameters), t, start)
        try:
            start = model.constraints.nearest(settings, t, start)
        except ValueError as error:
            raise ValueError(
                f"The start breaks {error}. Choose values that meet it, or let "
                "system.assemble(...) find them."
            ) from None
        return Start(model, parameters, t, start)

    def _run(self, cases: Sequence[Mapping[str, float]], limits: Limits) -> list[Motion]:
        """Make one run, or several smooth ones side by side."""
        layout, starts = self._layout, [self._start(values, limits.start) for values in cases]
        _ = layout.transitions
        limits = limits._replace(huge=1e30 * max(1, 1 / limits.span, *map(abs, starts[0].rates)))

        usual = np.where(layout.kinds == Kind.RATE, min(1, 1000 / limits.span), 1.0)
        solve = partial(smooth.solve, layout, starts)
        records, sizes = accuracy.to_scale(solve, limits, np.tile(usual, (len(starts), 1)))
        starts[0].require_the_same_answers()
        samples = sampling.choose(records, sizes) if limits.times is None else slice(None)
        runs = []
        for record, start, own in zip(records, starts, sizes, strict=True):
            again = partial(smooth.solve, layout, [start.nudged()], sizes=own[None])
            trust = partial(accuracy.trusted_until, record, again)
            runs.append(record.motion(samples, trust))
        limits.report(records[0].trouble, records[0].times[-1], runs if len(runs) > 1 else runs[0])
        return runs


class Phases(System):
    """Systems that hand over to each other, by events with `go_to`. A run begins in the first.

    The next phase's state comes from the event's `then`, or else from the state or the output of
    the same name. A field that a phase lacks is NaN there, except that an integral keeps its value.

    Examples
    --------
    >>> Phases(taut=on_the_string, slack=in_flight).simulate(theta_dot=6)  # doctest: +SKIP
    """

    def __init__(self, **phases: System) -> None:
        if not phases or not all(type(system) is System for system in phases.values()):
            raise ValueError(
                "Give each phase a name and a System, as in Phases(a=first, b=second)."
            )
        vars(self).update(vars(next(iter(phases.values()))))
        self._join({name: system._model for name, system in phases.items()})

    def __repr__(self) -> str:
        return f"<Phases {', '.join(self._layout.models)}, starting from {', '.join(self.state)}>"


class _PrintedProgress:
    """Keeps one line up to date, from the moment that a call has lasted a second."""

    def __init__(self) -> None:
        self._due, self._shown = time.monotonic() + 1, False

    def __call__(self, done: int, total: int) -> None:
        if self._shown if done == total else time.monotonic() > self._due:
            self._due, self._shown = time.monotonic() + 0.2, True
            print(f"\r{done} of {total} runs done", end="\n" * (done == total), flush=True)
