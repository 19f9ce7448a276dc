"""One set of equations, compiled.

Every compiled function is `f(settings, t, y)` and returns a list. `y` is the state, then the
integrals, then the pacers. `settings` is the parameters, each switch's mode, each switch's blow,
and how much the holds add to each acceleration and unknown force.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from ..event import Event
from ..solve.accuracy import Row
from ..solve.integrator import FRAME
from . import forms, linear
from .compiling import NO_VALUE, Compiled, compile_formulas
from .constraints import Constraints, damped, differentiated
from .forms import Form
from .soundness import require_every_column, require_independence
from .switches import Switches
from .symbolic import Variables

_UNSEEN_DETAIL = 1e-3  # s: the longest step beside a Python function, whose corners are hidden


class Reading(NamedTuple):
    """A formula that feels the holds, and the switches whose modes it has in it."""

    function: Compiled
    switches: set[int]


class Model:
    """Equations, constraints, events and fields, all in the plain symbols of `variables`."""

    def __init__(
        self,
        variables: Variables,
        names: Sequence[str],
        equations: Sequence[Any],
        constraints: Sequence[Any],
        events: Sequence[Event],
        outputs: Mapping[str, Any],
        integrals: Mapping[str, Any],
    ) -> None:
        self.variables, self.names, self.events = variables, tuple(names), list(events)
        self.integrals = tuple(integrals)
        self.parameters = [variables.originals[p] for p in variables.parameters]
        self.rate_rows = [variables.state.index(r) for r in variables.rates if r in variables.state]
        self.highest_rows = [variables.rates.index(rate) for rate in variables.highest]
        self._written = equations, constraints
        self.numbers = frozenset(abs(float(n)) for n in sp.Tuple(*equations).atoms(sp.Float))

        self.switches = switches = Switches(variables)
        equations = [self._frozen_equation(row, formula) for row, formula in enumerate(equations)]
        constraints = [switches.freeze(formula) for formula in constraints]
        integrands = [switches.freeze(formula) for formula in integrals.values()]
        laws = sp.Tuple(*equations, *constraints, *integrands)
        for switch in switches:
            switch.acts = laws.has(switch.mode)
            switch.has_own_law = any(test.has(switch.mode) for test in laws.atoms(sp.Eq, sp.Ne))
        switches.mark_pulses(laws)
        switches.mark_walls(laws)
        self.conditions = [
            switches.freeze(variables.plain(e.when, f"The event {e.name!r}", condition=True))
            for e in events
        ]
        switches.mark_pulses(sp.Tuple(*(switch.surface for switch in switches)))
        self.longest_step = self._pace_given_functions(laws, sp.Tuple(*outputs.values()))
        for formula in outputs.values():
            switches.mark_output(formula)
        switches.close()
        if any(s.acts for s in switches) or any(e.then and not e.go_to for e in events):
            switches.pacers.append(sp.S.Zero)  # The last row is for the weights of any holds.

        self._explicit = self._explicit_rates(equations) if constraints or switches else {}
        chains = differentiated(constraints, variables, self._explicit)
        mass, forcing = linear.split([*equations, *map(damped, chains)], variables.solved)
        require_every_column(self, mass)
        self._steps: dict[Any, Any] = {}
        self._shifts = sp.symbols(f"_e:{len(variables.solved)}", real=True) if switches else ()
        self._y = [*variables.state, *sp.symbols(f"_i:{len(integrands) + len(switches.pacers)}")]
        self.size = len(self._y)
        self.rows = np.full(self.size, Row.PACER)
        self.rows[: len(names) + len(integrals)] = Row.INTEGRAL
        self.rows[: len(names)] = Row.POSITION
        self.rows[self.rate_rows] = Row.RATE
        self.mass = self.compile(mass)
        require_independence(self)
        self._steps = linear.as_steps(mass, forcing, variables.solved, variables.positive)

        self._right_side = [*variables.rates, *integrands, *switches.pacers]
        self.derivative = self.compile(self._right_side)
        self.constraints = Constraints(chains, variables, self._explicit, self.compile)
        self.is_constrained = bool(constraints)
        self.formulas = dict(zip([*names, *integrals], self._y, strict=False)) | dict(outputs)
        self.written_outputs: Mapping[str, Any] = {}
        self._fields: dict[str, Reading] = {}
        self.reading = lru_cache(maxsize=64)(self._reading_of)
        self._approaches: dict[int, Compiled] = {}
        self._normals: dict[tuple[int, int], Compiled] = {}
        self._copies: dict[int, Compiled] = {}

    def compile(
        self,
        formulas: Iterable[Any],
        *,
        arrays: bool = False,
        more: Sequence[Any] = (),
        numbers: Any = None,
    ) -> Compiled:
        switches, variables = self.switches, self.variables
        modes, blows = [s.mode for s in switches], [s.blow for s in switches]
        settings = [*variables.parameters, *modes, *blows, *self._shifts]
        arguments = [settings, variables.t, [*self._y, *more]]
        arguments = arguments if numbers is None else [numbers, *arguments]
        return compile_formulas(arguments, formulas, steps=self._steps, arrays=arrays, capped=True)

    def settings(
        self, parameters: Sequence[float], modes: Sequence[float] = (), *, blow: int | None = None
    ) -> list[float]:
        blows = [float(index == blow) for index in range(len(modes))]
        return [*parameters, *modes, *blows, *[0.0] * len(self._shifts)]

    def tolerance(self, asked: float) -> float:
        """Return the tolerance to solve with: errors that break a constraint add up."""
        return asked / 10 if self.is_constrained else asked

    def field(self, name: str) -> Reading:
        """Return an output, compiled for arrays."""
        if name not in self._fields:
            formula = self.switches.freeze(self.formulas[name])
            self._fields[name] = self._reading(formula, arrays=True)
        return self._fields[name]

    @cached_property
    def surfaces_in_forces(self) -> dict[int, Reading]:
        return self._those_in_forces([switch.surface for switch in self.switches])

    @cached_property
    def integrands_in_forces(self) -> dict[int, Reading]:
        first = len(self.names)
        return self._those_in_forces(self._right_side[first : first + len(self.integrals)], first)

    @cached_property
    def solved(self) -> Compiled:
        """The accelerations and the unknown forces."""
        return self.compile(self.variables.solved)

    @cached_property
    def derivative_of_many(self) -> Compiled:
        return self.compile(self._right_side, arrays=True)

    def derivative_of_copies(self, count: int) -> Compiled:
        """Write smooth equations out `count` times in one function, for runs with equal parameters.

        The copies share the terms that hold only parameters, and the cost of a call.
        """
        if count not in self._copies:
            own = set(self._y)  # and then every step that depends on the state
            while more := {s for s, f in self._steps.items() if s not in own and f.has(*own)}:
                own |= more
            steps: dict[Any, Any] = {}
            states, rates = [], []
            for copy in range(count):
                renamed = {symbol: sp.Symbol(f"{symbol.name}_{copy}") for symbol in own}
                steps |= {s.xreplace(renamed): f.xreplace(renamed) for s, f in self._steps.items()}
                states += [renamed[symbol] for symbol in self._y]
                rates += [rate.xreplace(renamed) for rate in self._right_side]
            arguments = [self.variables.parameters, self.variables.t, states]
            self._copies[count] = compile_formulas(arguments, rates, steps=steps, capped=True)
        return self._copies[count]

    @cached_property
    def truths(self) -> Compiled:
        """Whether each event's condition holds, which depends on the settings alone."""
        return self.compile([sp.Piecewise((1, when), (0, True)) for when in self.conditions])

    def surfaces(self, settings: list[float], t: float, y: list[float]) -> list[float]:
        """Return each switch's `g`, or NaN for one in a branch that has no value here."""
        try:
            return self._all_surfaces(settings, t, y)
        except NO_VALUE:
            values = [math.nan] * len(self.switches)
            for index, surface in enumerate(self._each_surface):
                with suppress(*NO_VALUE):
                    (values[index],) = surface(settings, t, y)
            return values

    def approach(self, index: int) -> Compiled:
        """Return `f(settings, t, y + dy/dt)`, which gives a switch's g and its derivatives.

        There is one derivative for a surface in rates, two for one in positions, and none for one
        in forces.
        """
        if index not in self._approaches:
            variables, chain = self.variables, [self.switches[index].surface]
            if not chain[0].has(*variables.solved):
                chain.append(variables.rate_of(chain[0]))
                speed = chain[1].xreplace(self._explicit)
                if not speed.has(*variables.solved):
                    chain.append(variables.rate_of(speed))
            given = sp.symbols(f"_d:{self.size}", real=True)
            rates = {
                r: d for r, d in zip(variables.rates, given, strict=False) if r in variables.highest
            }
            if len(chain) > 1:
                chain = [formula.xreplace(rates) for formula in chain]
            self._approaches[index] = self.compile(chain, more=given)
        return self._approaches[index]

    def normal(self, index: int, order: int) -> Compiled:
        """Return the gradient of a switch's g; or for order 2, of dg/dt while g stays the same."""
        if (index, order) not in self._normals:
            g = self.switches[index].surface
            if order == 1:
                slopes = [g.diff(z) for z in self._y]
            else:
                speed = self.variables.rate_of(g).xreplace(self._explicit)
                slopes = [0 if g.has(z) else speed.diff(z) for z in self._y]
            self._normals[index, order] = self.compile(slopes)
        return self._normals[index, order]

    def sides(self, parameters: list[float], t: float, y: list[float]) -> list[float]:
        """Return the modes that the formulas would have if nothing were frozen."""
        modes = [0.0] * len(self.switches)
        for _ in range(len(modes)):
            surfaces = self.surfaces(self.settings(parameters, modes), t, y)
            before, modes = modes, [float((g > 0) - (g < 0)) for g in surfaces]
            if modes == before:
                break
        return modes

    def right_side_as_written(self) -> list[Any]:
        """Return the rate of each entry of the state, as one formula with nothing frozen."""
        variables, (equations, constraints) = self.variables, self._written
        explicit = self._explicit_rates(equations) if constraints else {}
        chains = differentiated(constraints, variables, explicit)
        mass, forcing = linear.split([*equations, *(c[-1] for c in chains)], variables.solved)
        solved = dict(zip(variables.solved, linear.as_formulas(mass, forcing), strict=True))
        return [rate.xreplace(solved) for rate in variables.rates]

    @cached_property
    def _all_surfaces(self) -> Compiled:
        return self.compile([switch.surface for switch in self.switches])

    @cached_property
    def _each_surface(self) -> list[Compiled]:
        return [self.compile([switch.surface]) for switch in self.switches]

    def _reading_of(self, form: Form, absent: frozenset[str]) -> Reading:
        """Compile a user's formulas. Names of outputs count, and those `absent` are NaN."""
        variables, entries = self.variables, form.entries
        stored = dict(zip(self.integrals, self._y[len(self.names) :], strict=False))
        named = dict(zip(self.names, variables.written_state, strict=True)) | stored
        named |= {variables.originals[u].name: variables.originals[u] for u in variables.unknowns}
        named |= {**dict.fromkeys(absent, sp.Symbol("_absent")), **named, **self.written_outputs}
        parts = entries.free_symbols | entries.atoms(sp.core.function.AppliedUndef)
        parts = {p for p in parts - set(form.symbols) if not variables.knows(p)}
        if missing := {p.name for p in parts} - named.keys():
            raise forms.not_in_run(missing, [*(p.name for p in self.parameters), *self.formulas])
        blank = [
            entry.has(*(p for p in parts if named[p.name] == sp.Symbol("_absent")))
            for entry in entries
        ]
        entries = entries.xreplace({p: named[p.name] for p in parts})
        formulas = [
            sp.nan if is_blank else self.switches.freeze(variables.plain(entry, "The formula"))
            for entry, is_blank in zip(entries, blank, strict=True)
        ]
        pairs = zip(variables.solved, self._shifts, strict=False)
        shifted = sp.Tuple(*formulas).xreplace({symbol: symbol + shift for symbol, shift in pairs})
        modes = {index for index, switch in enumerate(self.switches) if shifted.has(switch.mode)}
        return Reading(self.compile(shifted, arrays=True, numbers=form.symbols), modes)

    def _those_in_forces(self, formulas: Sequence[Any], first: int = 0) -> dict[int, Reading]:
        numbered = enumerate(formulas, first)
        return {row: self._reading(f) for row, f in numbered if f.has(*self.variables.solved)}

    def _reading(self, formula: Any, *, arrays: bool = False) -> Reading:
        pairs = zip(self.variables.solved, self._shifts, strict=False)
        shifted = formula.xreplace({symbol: symbol + shift for symbol, shift in pairs})
        modes = {index for index, switch in enumerate(self.switches) if formula.has(switch.mode)}
        return Reading(self.compile([shifted], arrays=arrays), modes)

    def _frozen_equation(self, row: int, formula: Any) -> Any:
        frozen = self.switches.freeze(formula)
        if any(switch.surface.has(*self.variables.highest) for switch in self.switches):
            raise linear.not_linear(row)
        return frozen

    def _explicit_rates(self, equations: Sequence[Any]) -> dict[Any, Any]:
        variables = self.variables
        first_order = variables.rates[2 * len(self.rate_rows) :]
        return linear.explicit_rates(equations, variables.solved, first_order)

    def _pace_given_functions(self, laws: Any, outputs: Any) -> float:
        """Make sure that no step passes over a row of a table, and return the longest step."""
        longest = FRAME
        surfaces = sp.Tuple(*(switch.surface for switch in self.switches))
        tables = {f for f in outputs.atoms(sp.Function) if getattr(f, "spacing", 0) > 0}
        for call in sp.ordered((laws + surfaces).atoms(sp.Function) | tables):
            if math.isnan(spacing := getattr(call, "spacing", math.inf)):
                # A function of the state in a mere condition is a distance, and the search for a
                # crossing follows that between the steps.
                if laws.has(call) or call.has(self.variables.t):
                    longest = min(longest, _UNSEEN_DETAIL)
            elif call.args == (self.variables.t,):
                longest = min(longest, spacing)
            elif spacing < math.inf:
                self.switches.pacers.append(sp.sin(call.args[0] / spacing))
        return longest
