"""Find every place where a formula changes abruptly, so that the solver can stop there.

A switch is a surface `g = 0` with a mode: +1 or -1 for the side that the motion is on, or 0 on the
surface itself. Formulas are rewritten in the modes, which stay frozen while the solver steps. So it
sees a smooth law, and a step that clears a thin wall still shows that both faces were crossed.
"""

import math
from dataclasses import dataclass
from functools import reduce
from typing import Any

import sympy as sp

from .symbolic import Variables

_BELLS = (sp.exp, sp.cosh, sp.sech)
_RAMPS = (sp.tanh, sp.erf, sp.erfc)
_CORNERS = (sp.Rel, sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min)
_ABRUPT = (*_CORNERS, sp.DiracDelta, sp.atan2)
_COUNTING = (sp.floor, sp.ceiling, sp.Mod, sp.frac)
_GENTLE = 3  # A force that falls off no faster than this power of distance is felt from afar.


@dataclass
class Switch:
    surface: Any
    mode: Any
    blow: Any  # stands for DiracDelta(surface), and is 0 except at the instant of crossing
    acts: bool = False  # the equations depend on its mode
    has_own_law: bool = False  # they say what holds on the surface itself, by Eq or Ne
    strikes: bool = False  # they hold its blow
    is_pulse: bool = False  # it marks the middle of a smooth pulse, which a step must end on


class _floor(sp.Function):
    """A floor whose argument is kept away from whole numbers, so that it never jumps."""

    is_real = True

    def fdiff(self, argindex: int = 1) -> Any:
        return sp.S.Zero


class Switches(list[Switch]):
    """The switches of one system. Each comes after any that its surface depends on."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self._changing = {variables.t, *variables.state, *variables.solved}
        self._adding = True
        self.pacers: list[Any] = []  # formulas to integrate, only so that the steps resolve them

    def freeze(self, formula: Any) -> Any:
        """Rewrite a formula in the modes of its switches."""
        if not formula.has(*_ABRUPT, *_COUNTING):
            return formula
        return self._frozen(self._without_idle_blows(formula))

    def within(self, formula: Any) -> set[int]:
        """Return the switches in a frozen formula, and those in their surfaces."""
        symbols = formula.free_symbols
        for switch in reversed(self):
            if switch.mode in symbols:
                symbols = symbols | switch.surface.free_symbols
        return {index for index, switch in enumerate(self) if switch.mode in symbols}

    def close(self) -> None:
        """Add no more: from now on `freeze` leaves alone what is not a known switch."""
        self._adding = False
        for switch in self:
            waves = switch.surface.atoms(sp.sin, sp.cos)
            self.pacers += [wave for wave in sp.ordered(waves) if self._follows_state(wave)]
        self.pacers = list(dict.fromkeys(self.pacers))

    def mark_output(self, formula: Any) -> None:
        """Have the run sampled wherever an output could rise and fall between two frames."""
        formula = formula.replace(sp.DiracDelta, lambda *_: sp.S.Zero)
        edges = sum(self._degree(corner) for corner in formula.atoms(*_CORNERS))
        if edges > 1 or formula.has(*_BELLS, *_RAMPS):  # One edge alone hides nothing.
            self.mark_pulses(self.freeze(formula))

    def mark_walls(self, formulas: Any) -> None:
        """Make the steps shorten as they near a wall such as 1 / (x - 1)**12.

        Its force is not felt until too late, but the logarithm of its denominator is.
        """
        if (warning := self._log_of_denominators(formulas)) != 0:
            self.pacers.append(warning)

    def _log_of_denominators(self, formula: Any, power: Any = 1) -> Any:
        if isinstance(formula, sp.Piecewise):  # A denominator may have no value in other branches.
            cases = [(self._log_of_denominators(value), when) for value, when in formula.args]
            return sp.Piecewise(*cases, (0, True))
        if not (formula.is_Pow and self._follows_state(formula.base)):
            power = power if formula.is_Mul else 1
            return sp.Add(*{self._log_of_denominators(part, power) for part in formula.args})
        power *= _exponent(formula)
        if -power * self._degree(formula.base) > _GENTLE:
            return sp.log(abs(formula.base) + 1e-300)
        return self._log_of_denominators(formula.base, power)

    def _degree(self, formula: Any) -> Any:
        """Return the highest power of the state in a formula, taking sin(x) and the like as x."""
        if not formula.free_symbols & self._changing:
            return 0
        degrees = [self._degree(part) for part in formula.args]
        if formula.is_Pow:
            return degrees[0] * abs(_exponent(formula))
        return sum(degrees) if formula.is_Mul else max(degrees, default=1)

    def mark_pulses(self, formulas: Any) -> None:
        """Add a switch in the middle of each smooth pulse, whose tails give no warning of it."""
        ramps = set()
        powers = [power for power in formulas.atoms(sp.Pow) if power.base.is_Number]
        calls = formulas.atoms(*_BELLS, *_RAMPS)
        calls |= {sp.exp(power.exp * sp.log(power.base), evaluate=False) for power in powers}
        for call in sp.ordered(calls):
            if not self._follows_state(call):
                continue
            (inside,) = call.args
            slopes = [inside.diff(z) for z in sp.ordered(inside.free_symbols & self._changing)]
            turns = [slope for slope in slopes if self._follows_state(slope)]
            if isinstance(call, sp.exp) and turns:
                self._mark_pulse(turns, sp.tanh(call))
            elif isinstance(call, sp.cosh | sp.sech):
                self._mark_pulse([inside], sp.sech(inside))
            else:
                ramps.add(call)
        # One smooth step is seen from either side. Two may cancel, and so may one with itself.
        for call in sp.ordered(ramps):
            if len(ramps) == 1 and not _multiplies_itself(call, formulas):
                continue
            self._mark_pulse([call.args[0]], sp.sech(call.args[0]))

    def _mark_pulse(self, middles: list[Any], bell: Any) -> None:
        for middle in middles:
            self._switch(middle)[0].is_pulse = True
        self.pacers.append(bell)

    def _varies(self, formula: Any) -> bool:
        """Say whether a frozen formula can change at all before one of its own switches does."""
        steady = formula.xreplace({step: sp.Dummy() for step in formula.atoms(_floor)})
        return bool(steady.free_symbols & self._changing)

    def _follows_state(self, formula: Any) -> bool:
        held = formula.free_symbols
        return bool(held & self._changing) and not held & set(self._variables.solved)

    def _switch(self, surface: Any) -> tuple[Switch, int]:
        """Return the switch on this surface, and -1 if it is the other way round."""
        for switch in self:
            for way in (1, -1):
                if switch.surface == way * surface:
                    return switch, way
        if not self._adding:
            raise LookupError
        mode, blow = sp.symbols(f"_m{len(self)} _b{len(self)}", real=True)
        self.append(Switch(surface, mode, blow))
        return self[-1], 1

    def _mode(self, surface: Any, *, zeros_only: bool = False) -> Any:
        """Return the sign of a formula, with a switch for each factor and each denominator.

        Taken whole, it could change sign twice within a step with no warning, as at a pole.
        """
        above, below = surface.replace(sp.tan, lambda u: sp.sin(u) / sp.cos(u)).as_numer_denom()
        if not self._varies(below):
            above, below = surface, sp.S.One
        mode = self._sign_of_product(above)
        return mode if zeros_only else mode * self._sign_of_product(below)

    def _sign_of_product(self, product: Any) -> Any:
        factors = [factor for factor in sp.Mul.make_args(product) if self._varies(factor)]
        sign = sp.sign(product / sp.Mul(*factors))
        for factor in factors:
            surface, power = factor.args if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
            switch, way = self._switch(surface)
            sign *= (way * switch.mode) ** abs(power)
        return sign

    def _frozen(self, formula: Any) -> Any:
        if not formula.free_symbols & self._changing:
            return formula
        parts = [self._frozen(part) for part in formula.args]
        if isinstance(formula, _ABRUPT + _COUNTING) and any(map(self._varies, parts)):
            try:
                return self._in_modes(formula.func, parts)
            except LookupError:
                if isinstance(formula, sp.DiracDelta):
                    return sp.S.Zero
        return formula.func(*parts) if parts != list(formula.args) else formula

    def _in_modes(self, kind: Any, parts: list[Any]) -> Any:
        first = parts[0]
        if issubclass(kind, sp.Rel):
            return kind(self._mode(first - parts[1], zeros_only=kind in (sp.Eq, sp.Ne)), 0)
        if kind is sp.sign:
            return self._mode(first)
        if kind is sp.Abs:
            return self._mode(first) * first
        if kind is sp.Heaviside:
            mode = self._mode(first)
            return sp.Piecewise((1, mode > 0), (0, mode < 0), (parts[1], True))
        if kind is sp.DiracDelta:
            switch, _ = self._switch(first)
            switch.strikes |= self._adding
            return switch.blow
        if kind in (sp.Max, sp.Min):
            way = 1 if kind is sp.Max else -1
            return reduce(
                lambda a, b: sp.Piecewise((a, way * self._mode(a - b) > 0), (b, True)), parts
            )
        if kind is sp.atan2:  # Each half of the plane gets a formula that is smooth beyond it.
            mode = self._mode(first)
            half = mode * (sp.pi / 2 - sp.atan2(parts[1], mode * first))
            return sp.Piecewise((half, mode**2 > 0), (sp.atan2(*parts), True))
        if kind in (sp.Mod, sp.frac):
            period = parts[1] if kind is sp.Mod else 1
            # The factor is 1, except at the jump: there it tells a condition that this is zero.
            is_between = self._parity(first / period) ** 2
            return is_between * (first - period * self._whole_part(first / period))
        return self._whole_part(first) if kind is sp.floor else -self._whole_part(-first)

    def _parity(self, value: Any) -> Any:
        """Return a mode that is 1 while floor(value) is even, and -1 while it is odd."""
        return self._mode(sp.sin(math.pi * value, evaluate=False))

    def _whole_part(self, value: Any) -> Any:
        mode = self._parity(value)
        even, odd = 2 * _floor(value / 2 + 0.25), 2 * _floor(value / 2 - 0.25) + 1
        return sp.Piecewise((even, mode > 0), (odd, mode < 0), (_floor(value + 0.5), True))

    def _without_idle_blows(self, formula: Any) -> Any:
        """Drop each DiracDelta whose factor is zero where it strikes, as in x δ(x).

        Differentiating a corner leaves many of those. Only blows at a given time may remain.
        """
        variables, dropped = self._variables, sp.Dummy()
        for blow in [blow for blow in formula.atoms(sp.DiracDelta) if len(blow.args) > 1]:
            surface, order = blow.args
            factor = formula.xreplace({blow: dropped}).diff(dropped)
            if order > 1 or (along := self._vanishes_along(factor, surface)) is None:
                raise self._cannot_strike(blow)
            strength = -factor.diff(along) / surface.diff(along)  # since x δ'(x) = -δ(x)
            formula = formula.xreplace({blow: 0}) + strength * sp.DiracDelta(surface)
        for blow in formula.atoms(sp.DiracDelta):
            factor = formula.xreplace({blow: dropped}).diff(dropped)
            if self._vanishes_along(factor, blow.args[0]) is not None:
                formula = formula.xreplace({blow: 0})
            elif self._adding and (
                factor.has(dropped) or blow.has(*variables.state, *variables.solved)
            ):
                raise self._cannot_strike(blow)
        return formula

    def _vanishes_along(self, factor: Any, surface: Any) -> Any:
        """If `factor` is zero on the surface, return a variable that leads across it."""
        for variable in sp.ordered(surface.free_symbols & self._changing):
            slope = surface.diff(variable)
            if not slope.has(variable):
                root = -surface.xreplace({variable: sp.S.Zero}) / slope
                return variable if factor.subs(variable, root).expand() == 0 else None
        return None

    def _cannot_strike(self, blow: Any) -> ValueError:
        return ValueError(
            f"The equations hold {blow.xreplace(self._variables.originals)}, an infinite force "
            "whose effect they do not fix. Only a plain blow at a given time, DiracDelta(t - t0), "
            "can be followed. Describe any other jump with a pk.Event."
        )


def _exponent(power: Any) -> Any:
    """Return a power's exponent. One that is not a number is taken to be large."""
    if power.exp.is_number:
        return power.exp
    return -100 if power.exp.could_extract_minus_sign() else 100


def _multiplies_itself(call: Any, formulas: Any) -> bool:
    in_powers = (p.base.has(call) and abs(p.exp) != 1 for p in formulas.atoms(sp.Pow))
    in_products = (sum(f.has(call) for f in m.args) > 1 for m in formulas.atoms(sp.Mul))
    return any(in_powers) or any(in_products)
