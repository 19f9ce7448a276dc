"""One set of equations, compiled.

Every compiled function is `f(settings, t, y)` and returns a list. `y` is the state, then the
integrals, then the step limiter if there is one. `settings` is the parameters, the constraints'
rate of recovery, and then each switch's side, each one's sign and each one's extra.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from ..event import Event
from . import linear
from .compiling import NO_VALUE, Compiled, compile_formulas
from .constraints import Constraints, in_accelerations
from .features import degree, features
from .forms import Form, not_in_run
from .switches import CORNERS, Switches
from .symbolic import Variables

_RECOVERY = sp.Symbol("_recovery", real=True)


class Kind:
    """What an entry of the solver's vector holds. NumPy is slow to compare arrays with an Enum."""

    POSITION = 0
    STATE = 1  # of the first order
    RATE = 2
    INTEGRAL = 3


class Model:
    """Equations, constraints, events and fields, all in the plain symbols of `variables`.

    An equation that holds no acceleration and no unknown force is a constraint.
    """

    def __init__(
        self,
        variables: Variables,
        names: Sequence[str],
        equations: Sequence[Any],
        events: Sequence[Event],
        outputs: Mapping[str, Any],
        integrals: Mapping[str, Any],
    ) -> None:
        self.variables, self.names, self.events = variables, tuple(names), list(events)
        self.stored = (*names, *integrals)  # the names of the entries of y
        self.parameters = [variables.originals[p] for p in variables.parameters]
        self.numbers = frozenset(abs(float(n)) for n in sp.Tuple(*equations).atoms(sp.Float))
        self.compiled = lru_cache(maxsize=256)(self._compile)
        self.reading = lru_cache(maxsize=64)(self._reading)
        self.chain, self.normal = cache(self._chain), cache(self._normal)
        self._equations, self._written = equations, dict(outputs)
        outputs = {name: variables.plain(f, f"The output {name!r}") for name, f in outputs.items()}
        integrands = [variables.plain(f, f"The integral {name!r}") for name, f in integrals.items()]
        whens = [variables.plain(e.when, f"The event {e.name!r}", condition=True) for e in events]
        self.uses_time = sp.Tuple(*equations, *integrands, *whens).has(variables.t)

        self.switches = switches = Switches(variables)
        frozen = []
        for row, equation in enumerate(equations):
            frozen.append(switches.freeze(equation))
            if any(switch.g.has(*variables.highest) for switch in switches):
                raise linear.not_linear(row)
        self.integrands = sp.Tuple(*map(switches.freeze, integrands))
        self.conditions = [switches.freeze(when) for when in whens]
        laws, closed = sp.Tuple(*frozen), sp.Tuple(*self.conditions).atoms(sp.Eq, sp.Le, sp.Ge)
        for switch in switches:
            switch.acts = laws.has(switch.side, switch.sign)
            switch.has_own_case = sp.Tuple(*laws.atoms(sp.Eq, sp.Ne)).has(switch.side)
            switch.is_touchable = sp.Tuple(*closed).has(switch.side)
        limiter = self._find_features(integrands, whens, list(outputs.values()))
        self.outputs = {name: switches.freeze(formula) for name, formula in outputs.items()}
        self.surfaces = sp.Tuple(*(switch.g for switch in switches))
        in_forces = self.surfaces.has(*variables.solved)
        acting = [symbol for s in switches if s.acts for symbol in (s.side, s.sign)]
        self.is_nested = in_forces or self.surfaces.has(*acting)  # One switch can move another.

        can_hold = bool(acting) or any(event.then for event in events)
        limiters, self.may_pulse = [limiter] * (limiter != 0 or can_hold), limiter.has(sp.log)
        self.right_side = sp.Tuple(*variables.rates, *self.integrands, *limiters)
        self.size, pairs = len(self.right_side), len(variables.state) - len(variables.highest)
        self.y = [*variables.state, *sp.symbols(f"_i:{self.size - len(names)}")]
        kinds = [Kind.POSITION, Kind.RATE] * pairs + [Kind.STATE] * (len(names) - 2 * pairs)
        self.kinds = np.array(kinds + [Kind.INTEGRAL] * len(integrals))
        self.fields = dict(zip(self.stored, self.y, strict=False)) | self.outputs
        self.watched = [i for i in range(len(names)) if in_forces or self.surfaces.has(self.y[i])]

        first_order = variables.rates[2 * pairs :]
        self.explicit = linear.explicit_rates(frozen, variables.solved, first_order)
        if not laws.has(*variables.solved):
            self._require_every_column(sp.zeros(1, len(variables.solved)))
        rows, chains = in_accelerations(frozen, variables, self.explicit, _RECOVERY)
        mass, forcing = linear.split(rows, variables.solved)
        self.is_constrained = bool(chains)
        self._steps: dict[Any, Any] = {}
        self.mass = self.compiled(tuple(mass))
        self._require_every_column(mass)
        self._require_independence()
        self._steps = linear.as_steps(mass, forcing, variables.solved, variables.positive)
        self._cases = sp.Tuple(*frozen, *self._steps.values()).atoms(sp.Piecewise)
        self.derivative, self._surfaces = map(self.compiled, (self.right_side, self.surfaces))
        self.truths = self.compiled(tuple(sp.Piecewise((1, c), (0, True)) for c in self.conditions))
        is_rate = [r in variables.solved and r not in self.explicit for r in variables.rates]
        self.constraints = Constraints(chains, variables.state, is_rate, self.compiled)

    def constants(self, values: Mapping[str, float], duration: float = 10) -> list[float]:
        """Return the first settings. A quick recovery would make a long run stiff."""
        return [*(values[symbol.name] for symbol in self.parameters), min(10, 1200 / duration)]

    def settings(self, constants: list[float], t: float, y: list[float]) -> list[float]:
        """Return the settings with which the formulas are as if nothing were frozen."""
        count = len(self.switches)
        settings = [*constants[: len(self.parameters) + 1], *[0.0] * (3 * count)]
        for _ in range(2 * count):
            found, before = self.surface_values(settings, t, y), settings[-3 * count :]
            sides = [float((g > 0) - (g < 0)) for g in found]
            extras = [
                extra + round(g) if switch.is_counter and math.isfinite(g) else extra
                for switch, g, extra in zip(self.switches, found, settings[-count:], strict=True)
            ]
            settings[-3 * count :] = [*sides, *sides, *extras]
            if settings[-3 * count :] == before:
                break
        return settings

    def surface_values(self, settings: Any, t: float, y: list[float], *variant: Any) -> list[float]:
        """Return each switch's g, or NaN for one in a case that has no value here."""
        try:
            function = self.compiled(self.surfaces, *variant) if variant else self._surfaces
            return function(settings, t, y)
        except NO_VALUE:
            return self.values(self.surfaces, settings, t, y, *variant)

    def values(self, formulas: Any, settings: Any, t: float, y: Any, *variant: Any) -> list[float]:
        """Evaluate formulas one by one. One that has no value gives NaN."""
        values = [math.nan] * len(formulas)
        for index, formula in enumerate(formulas):
            with suppress(*NO_VALUE):
                (values[index],) = self.compiled((formula,), *variant)(settings, t, y)
        return values

    def thresholds(self, settings: list[float]) -> Iterator[tuple[int, int, float, float]]:
        """Yield each switch that compares one entry to a constant, the row, |g(0)| and |slope|."""
        places, lines = self._thresholds
        values = map(abs, lines(settings, 0.0, [0.0] * self.size))
        return ((*place, next(values), next(values)) for place in places)

    @cached_property
    def _thresholds(self) -> tuple[list[tuple[int, int]], Compiled]:
        found, signs = {}, {switch.sign: sp.S.One for switch in self.switches}
        for index, g in enumerate(self.surfaces.xreplace(signs)):
            for row, z in enumerate(self.variables.state):
                is_alone = g.free_symbols - {*self.variables.parameters} == {z}
                if is_alone and g.is_polynomial(z) and not g.diff(z).has(z):
                    found[index, row] = g.xreplace({z: sp.S.Zero}), g.diff(z)
        return list(found), self.compiled(sum(found.values(), ()))

    def right_side_as_written(self) -> list[Any]:
        """Return the rate of each entry of the state, as one formula with nothing frozen."""
        solved = self.variables.solved
        explicit = linear.explicit_rates(self._equations, solved, [*self.explicit])
        rows, _ = in_accelerations(self._equations, self.variables, explicit, 0)
        found = dict(zip(solved, linear.as_formulas(*linear.split(rows, solved)), strict=True))
        return [rate.xreplace(found) for rate in self.variables.rates]

    def _compile(
        self,
        formulas: Sequence[Any],
        blended: frozenset[int] = frozenset(),
        with_rates: bool = False,
        arrays: bool = False,
        more: tuple[Any, ...] = (),
    ) -> Compiled:
        """Compile formulas. `with_rates` takes dy/dt after y, and then come any `more` symbols.

        For the `blended` switches, each Piecewise of the equations mixes its cases on either side.
        """
        switches, variables, swaps = self.switches, self.variables, {}
        for piecewise in self._cases if blended else ():
            swaps[piecewise] = piecewise
            for switch in (switches[i] for i in blended if piecewise.has(switches[i].side)):
                sides = ({switch.side: sp.S(way), switch.sign: sp.S(way)} for way in (1, -1))
                above, below = map(swaps[piecewise].xreplace, sides)
                if above != below:  # Otherwise it is a coefficient, as in static friction.
                    swaps[piecewise] = ((1 + switch.sign) * above + (1 - switch.sign) * below) / 2
        steps = {name: formula.xreplace(swaps) for name, formula in self._steps.items()}
        rates = sp.symbols(f"_d:{self.size * with_rates}", real=True)
        pairs = zip(variables.rates, rates, strict=False)
        given = {rate: argument for rate, argument in pairs if rate in variables.highest}
        formulas = sp.Tuple(*formulas).xreplace(swaps).xreplace(given)
        settings = [*variables.parameters, _RECOVERY]
        settings += [getattr(s, part) for part in ("side", "sign", "extra") for s in switches]
        arguments = [settings, variables.t, [*self.y, *rates, *more]]
        return compile_formulas(arguments, formulas, steps, arrays=arrays)

    def _reading(self, form: Form, elsewhere: frozenset[str]) -> Any:
        """Return a user's formulas, frozen. One with a name that is only `elsewhere` is NaN."""
        variables = self.variables
        written = [*variables.written_state, *self.y[len(self.names) :]]
        named = dict(zip(self.stored, written, strict=False))
        named |= {name: sp.sympify(formula) for name, formula in self._written.items()}
        parts = (form.entries.free_symbols | form.entries.atoms(AppliedUndef)) - {*form.symbols}
        parts = {p for p in parts if not variables.knows(p) and all(a.is_Symbol for a in p.args)}
        if missing := {part.name for part in parts} - named.keys() - elsewhere:
            raise not_in_run(missing, [*(p.name for p in self.parameters), *named])
        absent = [part for part in parts if part.name not in named]
        own = {part: named.get(part.name, part) for part in parts}
        entries = (sp.nan if entry.has(*absent) else entry.xreplace(own) for entry in form.entries)
        return sp.Tuple(*(self.switches.freeze(variables.plain(f, "The formula")) for f in entries))

    def _chain(self, index: int) -> Any:
        """Compile a switch's g and its derivatives, up to the first that holds an acceleration.

        There is none for a g that holds a force or a Python function.
        """
        variables, chain = self.variables, [self.switches[index].g]
        if chain[0].has(*variables.solved) or any(map(_is_python, chain[0].atoms(sp.Function))):
            return None
        chain.append(variables.rate_of(chain[0]))
        if not (speed := chain[1].xreplace(self.explicit)).has(*variables.solved):
            with suppress(ValueError):  # The speed may hold a Python function.
                chain.append(variables.rate_of(speed))
        return self.compiled(tuple(chain), frozenset(), True)

    def _normal(self, index: int, order: int) -> Compiled:
        """Compile the gradient of a switch's g; or for order 2, of dg/dt while g stays the same."""
        g, rates = self.switches[index].g, self.variables.rates
        target = g if order == 1 else self.variables.rate_of(g).xreplace(self.explicit)
        # A state whose rate is 0 is a memory, such as a heater's setting, and cannot be pushed.
        moving = [z for z, rate in zip(self.y, rates, strict=False) if self.explicit.get(rate) != 0]
        moving = [z for z in moving if order == 1 or not g.has(z)]
        return self.compiled(tuple(target.diff(z) if z in moving else 0 for z in self.y))

    def _find_features(self, integrands: list[Any], whens: list[Any], outputs: list[Any]) -> Any:
        """Close the switches, note what the samples must resolve, and return the step limiter."""
        variables, switches, t = self.variables, self.switches, self.variables.t
        changing = {t, *variables.state, *variables.solved}
        for output in outputs:  # One with two edges can rise and fall between samples.
            if sum(degree(corner, changing) for corner in output.atoms(*CORNERS)) > 1:
                switches.freeze(output.replace(sp.DiracDelta, lambda *_: sp.S.Zero))
        switches.is_open = False

        def found(formulas: Sequence[Any], seen: Any = frozenset()) -> list[Any]:
            return [*features(sp.Tuple(*formulas), changing, seen)]

        # The solver's own control of errors follows a wave in the state that drives the state.
        in_laws = found(self._equations, changing - {t}) + found(integrands)
        laws = sp.Tuple(*self._equations, *integrands)
        given = [f for f in (laws + sp.Tuple(*whens)).atoms(sp.Function) if hasattr(f, "spacing")]
        self.spacing = min([math.inf, *(f.spacing for f in given if f.args == (t,))])
        # A Python function of the state in a mere condition is a distance, with no hidden corners.
        self.is_opaque = any(math.isnan(f.spacing) and (laws.has(f) or f.has(t)) for f in given)
        self.python_calls = tuple(map(switches.freeze, sp.ordered(filter(_is_python, given))))
        self.forcing = tuple(f for f in self.python_calls if f.free_symbols & changing == {t})
        self.phases = tuple(sp.ordered({feature.phase for feature in in_laws + found(outputs)}))
        limiters = sp.ordered({sp.S(feature.limiter) for feature in in_laws + found(whens)})
        return sp.Add(*map(switches.freeze, limiters))

    def _require_every_column(self, mass: Any) -> None:
        for column, symbol in enumerate(self.variables.solved):
            if all(entry == 0 for entry in mass.col(column)):
                written = self.variables.originals[symbol]
                if symbol in self.variables.unknowns:
                    raise ValueError(f"No equation holds the unknown {written.name}.")
                name = written.expr.name
                if written.derivative_count == 1:
                    raise ValueError(f"No equation holds the rate of {name}, which is a state.")
                raise ValueError(
                    f"No equation holds the acceleration of {name}. If its equation is of the "
                    f"first order, list {name} under states, not under coordinates."
                )

    def _require_independence(self) -> None:
        """Try the mass matrix at a few arbitrary values, which is far quicker than simplifying."""
        random, verdicts = np.random.default_rng(0), []
        for t, *y in random.uniform(0.1, 1, (8, 1 + self.size)).tolist():
            settings = random.uniform(0.5, 2, len(self.parameters) + 1).tolist()
            settings += random.choice([-1.0, 1.0], len(self.switches)).tolist() * 3
            with suppress(*NO_VALUE):
                verdicts.append(linear.is_singular(self.mass(settings, t, y)))
        if verdicts and all(verdicts):
            raise ValueError(
                "The equations are not independent: their mass matrix is singular, so they do "
                "not fix every acceleration. Look for one that repeats or combines the others."
            )


def _is_python(call: Any) -> bool:
    """Say whether this is a call of a given Python function. A table has a finite spacing."""
    return not math.isfinite(getattr(call, "spacing", 0))
