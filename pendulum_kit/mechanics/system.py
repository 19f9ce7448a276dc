"""The bridge from SymPy equations of motion to a first-order system and its solution.

The state holds each coordinate followed by its rate, and then the first-order states.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import sympy as sp

from pendulum_kit import checks

from .equations import inputs
from .equations.model import Model
from .equations.soundness import checked_derivative
from .equations.symbolic import Variables
from .event import Event
from .simulation import Simulation


class System(Simulation):
    """Equations of motion, solved for their accelerations and unknown forces, ready to simulate.

    Parameters
    ----------
    equations
        One for each coordinate and each state: `sp.Eq`, or an expression equal to 0. They must be
        linear in the accelerations, the states' rates and the unknowns.
    coordinates
        Functions of time whose equations are of the second order, such as `sp.Function("x")(t)`.
    states
        Functions of time whose equations are of the first order.
    unknowns
        Forces to be found, such as tensions. Each becomes a field of the motion.
    constraints
        One for each unknown: an equation in the positions, or one that is linear in the rates.
    events
        A list of `Event`.
    parameters
        The symbols whose values are given to `simulate`.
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
    >>> spring = System(equations=[sp.Eq(x.diff(t, 2), -k * x)], coordinates=[x], parameters=[k])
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
        if any(law.has(*variables.solved) for law in laws):
            for row in reversed(
                [i for i, law in enumerate(laws) if not law.has(*variables.solved)]
            ):
                ties.insert(0, laws.pop(row))
                constraints.insert(0, equations.pop(row))

        self.time = variables.time
        self.equations, self.constraints = tuple(equations), tuple(constraints)
        self.coordinates, self.states, self.unknowns = map(tuple, (coordinates, states, unknowns))
        self.rates, self.events = names[1 : 2 * len(coordinates) : 2], tuple(events)
        self.outputs, self.integrals, self.functions = map(dict, (outputs, integrals, functions))

        def plain(kind: str, formulas: Mapping[str, Any]) -> dict[str, Any]:
            return {n: variables.plain(f, f"The {kind} {n!r}") for n, f in formulas.items()}

        fields = dict(zip(forces, variables.unknowns, strict=True)) | plain("output", outputs)
        model = Model(variables, names, laws, ties, events, fields, plain("integral", integrals))
        model.written_outputs = {name: sp.sympify(f) for name, f in outputs.items()}
        super().__init__({"": model})
        if not any(event.go_to for event in events):
            _ = self._phases  # so that a faulty event is refused here, and not at the first run

    @cached_property
    def first_order(self) -> Any:
        """The equation that is integrated: d/dt of the state equals a function of the state."""
        model = self._first
        variables = model.variables
        column = list(variables.written_state)
        for row in model.rate_rows:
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
        values = list(inputs.parameter_values(self.parameters, parameters, ()).values())
        return checked_derivative(self._first, values, checks.number("t", t), y)[: len(entries)]

    def __repr__(self) -> str:
        parameters = ", ".join(p.name for p in self.parameters) or "none"
        return f"<System with state {', '.join(self.state)}; parameters {parameters}>"


class Phases(Simulation):
    """Systems that hand over to each other, by events with `go_to`. A run begins in the first.

    The next phase's state comes from the event's `then`, or else from the state or the output of
    the same name. A field that a phase lacks is NaN there, except that an integral keeps its value.

    Examples
    --------
    >>> Phases(taut=on_the_string, slack=in_flight).simulate(theta_dot=6)  # doctest: +SKIP
    """

    def __init__(self, **phases: System) -> None:
        if not phases or not all(isinstance(system, System) for system in phases.values()):
            raise ValueError(
                "Give each phase a name and a System, as in Phases(a=first, b=second)."
            )
        vars(self).update(vars(next(iter(phases.values()))))
        vars(self).pop("_phases", None)
        super().__init__({name: system._first for name, system in phases.items()})
        _ = self._phases

    def __repr__(self) -> str:
        return f"<Phases {', '.join(self._models)}, starting from {', '.join(self.state)}>"
