"""The bridge from SymPy equations of motion to a first-order system and its solution.

The state holds each coordinate followed by its rate, in the order the coordinates were given.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from pendulum_kit import checks

from . import _solver, _symbolic
from .motion import Array, Motion, SolverError, state_fields

_RESERVED_INPUTS = ("t", "state", "duration", "tolerance", "work_limit", "self")
_RESERVED_FIELDS = ("t", "at")


class System:
    """Equations of motion, solved for their accelerations and ready to simulate.

    Parameters
    ----------
    equations
        One for each coordinate, linear in the accelerations: `sp.Eq`, or an expression equal to 0.
    coordinates
        Functions of time, such as `sp.Function("theta")(t)`.
    parameters
        The symbols whose values are given to `simulate`.
    rates
        Names for the coordinates' rates. The rate of `x` is `x_dot` unless named here.
    outputs
        Further fields of the motion by name, as expressions. They may hold accelerations.
    integrals
        Like outputs, but integrated over time from 0: give a power to get an energy.
    """

    def __init__(
        self,
        *,
        equations: Any = (),
        coordinates: Any = (),
        parameters: Any = (),
        rates: Sequence[str] | None = None,
        outputs: Mapping[str, Any] | None = None,
        integrals: Mapping[str, Any] | None = None,
    ) -> None:
        coordinates, self._parameters = _listed(coordinates), _listed(parameters)
        _check_symbols(coordinates, self._parameters)
        outputs, integrals = _named("outputs", outputs), _named("integrals", integrals)
        self.state = _state_names(coordinates, rates)
        self._integrals = tuple(integrals)
        _check_names([*self.state, *(p.name for p in self._parameters)], _RESERVED_INPUTS)
        _check_names([*self.state, *outputs, *integrals], _RESERVED_FIELDS)

        self._variables = variables = _symbolic.Variables(coordinates, self._parameters)
        mass, forcing = _symbolic.split(_residuals(equations, variables), variables)
        self._mass = variables.function(mass)
        if _symbolic.is_always_singular(self._mass, variables):
            raise ValueError(
                "The equations are not independent: their mass matrix is singular, so they do "
                "not fix every acceleration. Look for one that repeats or combines the others."
            )
        accelerations = _symbolic.solve_linear(mass, forcing)
        solved = dict(zip(variables.accelerations, accelerations, strict=True))

        def explicit(kind: str, formulas: Mapping[str, Any]) -> dict[str, Any]:
            return {
                name: variables.plain(formula, f"The {kind} {name!r}").xreplace(solved)
                for name, formula in formulas.items()
            }

        pairs = zip(variables.state[1::2], accelerations, strict=True)
        self._right_side = [entry for pair in pairs for entry in pair]
        integrands = explicit("integral", integrals).values()
        self._derivative = variables.function([*self._right_side, *integrands])
        self._outputs = explicit("output", outputs)
        self._compiled: dict[str, Callable[..., Any]] = {}

    @cached_property
    def first_order(self) -> Any:
        """The equation that is integrated: d/dt of the state equals a function of the state."""
        variables = self._variables
        column = [sp.Function(name)(variables.time) for name in self.state]
        column[::2] = variables.coordinates
        originals = variables.originals | dict(zip(variables.state, column, strict=True))
        return sp.Eq(
            sp.Derivative(sp.ImmutableMatrix(column), variables.time, evaluate=False),
            sp.ImmutableMatrix(self._right_side).xreplace(originals),
            evaluate=False,
        )

    def derivative(self, state: Iterable[float], t: float = 0, **parameters: float) -> list[float]:
        """Return the rate of change of each entry of `state`: what the solver asks at each step."""
        entries = _listed(state)
        if len(entries) != len(self.state):
            raise ValueError(
                f"state must hold {len(self.state)} numbers ({', '.join(self.state)}), got {state}"
            )
        numbers = [checks.number(*pair) for pair in zip(self.state, entries, strict=True)]
        values = self._parameter_values(parameters, also=())
        return self._checked_derivative(values, checks.number("t", t), numbers)[: len(numbers)]

    def simulate(
        self,
        *,
        duration: float = 10,
        tolerance: float = 1e-10,
        work_limit: float = _solver.WORK_LIMIT,
        **values: float,
    ) -> Motion:
        """Solve from t = 0 for `duration` seconds, and return the motion.

        Give every parameter by name, and any starting coordinate or rate that is not 0.
        `tolerance` is the error allowed in one step. A run that blows up, stalls, or evaluates
        the equations more than `work_limit` times raises `SolverError`.
        """
        parameters = self._parameter_values(values, also=self.state)
        start = [checks.number(name, values.get(name, 0)) for name in self.state]
        self._checked_derivative(parameters, 0.0, start)
        size, function = len(start), self._derivative

        def with_integrals(t: float, state: list[float]) -> list[float]:
            return function(parameters, t, state[:size])

        fields = state_fields(self.state + self._integrals)
        fields |= {name: partial(self._output, name, parameters) for name in self._outputs}
        return _solver.run(
            with_integrals if self._integrals else partial(function, parameters),
            start + [0.0] * len(self._integrals),
            fields,
            coordinates=size // 2,
            duration=duration,
            tolerance=tolerance,
            work_limit=work_limit,
        )

    def __repr__(self) -> str:
        parameters = ", ".join(p.name for p in self._parameters) or "none"
        return f"<System with state {', '.join(self.state)}; parameters {parameters}>"

    def _output(self, name: str, parameters: list[float], t: Array, states: Array) -> Any:
        if name not in self._compiled:
            self._compiled[name] = self._variables.function([self._outputs[name]], np)
        function, states = self._compiled[name], states[: len(self.state)]
        try:
            return function(np.array(parameters), t, states)[0]
        except TypeError:  # NumPy lacks a few functions, such as erf, that take single numbers.
            return [function(parameters, *sample)[0] for sample in zip(t, states.T, strict=True)]

    def _parameter_values(self, given: Mapping[str, Any], also: Sequence[str]) -> list[float]:
        names = [p.name for p in self._parameters]
        if unknown := [name for name in given if name not in names and name not in also]:
            raise ValueError(
                f"This system has no value called {', '.join(unknown)}. "
                f"It takes {', '.join([*names, *also]) or 'no parameters'}."
            )
        if missing := [name for name in names if name not in given]:
            raise ValueError(
                f"No value was given for {', '.join(missing)}. Add one, as in {missing[0]}=1."
            )
        return [_parameter_value(symbol, given[symbol.name]) for symbol in self._parameters]

    def _checked_derivative(self, values: list[float], t: float, state: list[float]) -> list[float]:
        """Evaluate the equations once, and explain a state in which they have no answer."""
        try:
            if not _symbolic.is_singular(self._mass(values, t, state)):
                rates = [float(rate) for rate in self._derivative(values, t, state)]
                if all(map(math.isfinite, rates)):
                    return rates
                raise OverflowError("the result is not finite")
            cause = (
                "do not fix every acceleration",
                "Their mass matrix is singular: look for a mass or length that is zero",
            )
        except ZeroDivisionError:
            cause = (
                "divide by zero",
                "Multiply each equation through by its denominator, or start from other values",
            )
        except (ArithmeticError, ValueError, TypeError) as error:
            cause = (
                f"have no real value ({error})",
                "Look for a root or logarithm of a negative number, or a case a Piecewise omits",
            )
        except NameError as error:
            raise ValueError(
                f"The equations use {error.name}, which cannot be evaluated as a number. "
                "Write it with elementary functions or Piecewise."
            ) from None
        where = ", ".join(f"{name} = {x:g}" for name, x in zip(self.state, state, strict=True))
        raise SolverError(f"The equations {cause[0]} at t = {t:g}, {where}. {cause[1]}.")


def _listed(items: Any) -> list[Any]:
    """Accept one item where a list of them is expected."""
    return list(items) if np.iterable(items) and not isinstance(items, str) else [items]


def _named(kind: str, formulas: Any) -> Mapping[str, Any]:
    if formulas is not None and not isinstance(formulas, Mapping):
        raise ValueError(f'{kind} must give each a name, as in {{"height": y}}, got {formulas}')
    return formulas or {}


def _check_symbols(coordinates: list[Any], parameters: list[Any]) -> None:
    for q in coordinates or ["none"]:
        is_function = isinstance(q, AppliedUndef) and len(q.args) == 1 and q.args[0].is_Symbol
        if not is_function or q.args != coordinates[0].args:
            raise ValueError(
                f'coordinates must be functions of the same time, like sp.Function("x")(t), got {q}'
            )
    for p in parameters:
        if not isinstance(p, sp.Symbol) or p.name == coordinates[0].args[0].name:
            raise ValueError(
                f'parameters must be symbols other than time, like sp.Symbol("m"), got {p!r}. '
                "Their values go to simulate."
            )


def _state_names(coordinates: list[Any], rates: Sequence[str] | None) -> tuple[str, ...]:
    names = [q.name for q in coordinates]
    rates = [f"{name}_dot" for name in names] if rates is None else _listed(rates)
    if len(rates) != len(names):
        raise ValueError(f"rates must hold one name for each of {', '.join(names)}, got {rates}")
    return tuple(name for pair in zip(names, rates, strict=True) for name in pair)


def _check_names(names: list[str], reserved: Sequence[str]) -> None:
    for name in names:
        if not isinstance(name, str):
            raise ValueError(f'A name must be text in quotes, as in "{name}".')
        if name in reserved or name.startswith("_"):
            raise ValueError(f"The name {name!r} is reserved by the kit. Choose another.")
        if names.count(name) > 1:
            raise ValueError(f"The name {name!r} is used twice. Give each quantity its own.")


def _residuals(equations: Any, variables: _symbolic.Variables) -> list[Any]:
    """Return each equation as an expression that equals zero."""
    formulas = []
    for equation in _listed(equations):
        if isinstance(equation, bool | sp.logic.boolalg.BooleanAtom):
            raise ValueError(
                f"An equation is just {equation}. Write sp.Eq(left, right), not left == right, "
                "and check that its two sides differ."
            )
        formulas += _listed(
            equation.lhs - equation.rhs if isinstance(equation, sp.Eq) else equation
        )
    names = [q.name for q in variables.coordinates]
    if len(formulas) != len(names):
        raise ValueError(
            f"Too {'few' if len(formulas) < len(names) else 'many'} equations ({len(formulas)}). "
            f"Give one for each coordinate ({', '.join(names)}), with unknown forces eliminated."
        )
    return [variables.plain(formula, f"Equation {i}") for i, formula in enumerate(formulas, 1)]


def _parameter_value(symbol: Any, value: Any) -> float:
    if symbol.is_positive:
        return checks.positive(symbol.name, value)
    if symbol.is_nonnegative:
        return checks.at_least(0, symbol.name, value)
    return checks.number(symbol.name, value)
