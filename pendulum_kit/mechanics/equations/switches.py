"""Find every place where a formula changes abruptly, so that the solver can stop there.

A switch has a zero-crossing function `g`. Formulas are rewritten in its `side`, which is +1 or -1,
or 0 on the surface g = 0, and which stays frozen while the solver steps. So the solver sees a
smooth law, and a step that clears a thin wall still shows that both faces were crossed.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import sympy as sp

from .symbolic import Variables

CORNERS = (sp.Rel, sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min)
COUNTING = (sp.floor, sp.ceiling, sp.Mod, sp.frac)
_ABRUPT = (*CORNERS, *COUNTING, sp.DiracDelta, sp.atan2)


@dataclass
class Switch:
    g: Any
    side: Any
    sign: Any  # stands for sign(g): the side, or in a sliding mode anything from -1 to 1
    extra: Any  # the whole number that a counter's g is measured from; or DiracDelta(g)
    is_counter: bool = False  # It comes from floor or Mod, and is crossed at each whole number.
    is_clock: bool = False  # Its g depends on time alone.
    is_impulse: bool = False
    is_touchable: bool = False  # An event's condition can hold on the surface itself.
    has_own_case: bool = False  # The equations have a case for the surface itself, by Eq or Ne.
    acts: bool = False  # The equations depend on it.


class Switches(list[Switch]):
    """The switches of one system. Each comes after any that its g depends on."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self._changing = {variables.t, *variables.state, *variables.solved}
        self.is_open = True  # Once it is closed, `freeze` leaves alone what is not a known switch.

    def freeze(self, formula: Any) -> Any:
        """Rewrite a formula in the sides and signs of its switches."""
        is_abrupt = formula.has(*_ABRUPT)
        return self._frozen(self._without_idle_impulses(formula)) if is_abrupt else formula

    def within(self, *formulas: Any) -> list[int]:
        """Return the switches in frozen formulas, apart from clocks."""
        used = sp.Tuple(*formulas).free_symbols
        return [i for i, s in enumerate(self) if {s.side, s.sign} & used and not s.is_clock]

    def _varies(self, formula: Any) -> bool:
        return bool(formula.free_symbols & self._changing)

    def _switch(self, g: Any, *, is_counter: bool = False) -> tuple[Switch, int]:
        """Return the switch with this g, and -1 if it is the other way round."""
        for switch in self:
            for way in (1,) if is_counter else (1, -1):
                if switch.g + switch.extra * int(is_counter) == way * g:
                    return switch, way
        if not self.is_open:
            raise LookupError
        side, sign, extra = sp.symbols([f"_{letter}{len(self)}" for letter in "mnk"], real=True)
        clocks = {self._variables.t, *(x for s in self if s.is_clock for x in (s.side, s.sign))}
        is_clock = g.free_symbols & self._changing <= clocks
        self.append(Switch(g - extra * int(is_counter), side, sign, extra, is_counter, is_clock))
        self._changing |= {side, sign}
        return self[-1], 1

    def _sign(self, g: Any, kind: str = "side", *, zeros_only: bool = False) -> Any:
        """Return the sign of a formula, with a switch for each factor and each denominator.

        Taken whole, it could change sign twice within a step with no warning, as at a pole.
        """
        above, below = g.replace(sp.tan, lambda u: sp.sin(u) / sp.cos(u)).as_numer_denom()
        if not self._varies(below):
            above, below = g, sp.S.One
        product = sp.Mul.make_args(above) + sp.Mul.make_args(below) * (not zeros_only)
        sign = sp.sign(sp.Mul(*(factor for factor in product if not self._varies(factor))))
        for factor in filter(self._varies, product):
            base, power = factor.args if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
            if any(base == switch.side for switch in self):
                sign *= factor
            else:
                switch, way = self._switch(base)
                sign *= way * getattr(switch, kind) if power % 2 else switch.side**2
        return sign

    def _frozen(self, formula: Any) -> Any:
        if not self._varies(formula) or formula.is_Atom:
            return formula
        parts = [self._frozen(part) for part in formula.args]
        if isinstance(formula, _ABRUPT) and any(map(self._varies, parts)):
            try:
                return self._in_sides(formula.func, parts)
            except LookupError:
                if isinstance(formula, sp.DiracDelta):
                    return sp.S.Zero
        if parts == list(formula.args):
            return formula
        # So that v / Abs(v) is sign(v), which has a value at v = 0.
        return formula.func(*parts).xreplace({1 / switch.sign: switch.sign for switch in self})

    def _in_sides(self, kind: Any, parts: list[Any]) -> Any:
        first = parts[0]
        if issubclass(kind, sp.Rel):
            return kind(self._sign(first - parts[1], zeros_only=kind in (sp.Eq, sp.Ne)), 0)
        if kind in (sp.sign, sp.Abs):
            return self._sign(first, "sign") * (first if kind is sp.Abs else 1)
        if kind is sp.Heaviside:
            side = self._sign(first)
            return sp.Piecewise((1, side > 0), (0, side < 0), (parts[1], True))
        if kind is sp.DiracDelta:
            switch, _ = self._switch(first)
            switch.is_impulse |= self.is_open
            return switch.extra
        if kind in (sp.Max, sp.Min):
            way = 1 if kind is sp.Max else -1
            return reduce(
                lambda a, b: sp.Piecewise((a, way * self._sign(a - b) > 0), (b, True)), parts
            )
        if kind is sp.atan2:  # Each half of the plane gets a formula that is smooth beyond it.
            side = self._sign(first)
            half = side * (sp.pi / 2 - sp.atan2(parts[1], side * first))
            return sp.Piecewise((half, side**2 > 0), (sp.atan2(*parts), True))
        period = {sp.Mod: parts[-1], sp.ceiling: -1}.get(kind, 1)
        switch, _ = self._switch(first / period, is_counter=True)
        whole = sp.Piecewise((switch.extra - 1, switch.side < 0), (switch.extra, True))
        if kind in (sp.floor, sp.ceiling):
            return period * whole
        # The factor is 1, except at the jump: there it tells a condition that this is zero.
        return switch.side**2 * (first - period * whole)

    def _without_idle_impulses(self, formula: Any) -> Any:
        """Drop each DiracDelta whose factor is zero where it acts, as in x δ(x).

        Differentiating a corner leaves many of those. Only impulses at a given time may remain.
        """
        variables, dropped = self._variables, sp.Dummy()
        for delta in [delta for delta in formula.atoms(sp.DiracDelta) if len(delta.args) > 1]:
            surface, order = delta.args
            factor = formula.xreplace({delta: dropped}).diff(dropped)
            if order > 1 or (along := self._vanishes_along(factor, surface)) is None:
                raise self._refusal(delta)
            strength = -factor.diff(along) / surface.diff(along)  # since x δ'(x) = -δ(x)
            formula = formula.xreplace({delta: 0}) + strength * sp.DiracDelta(surface)
        for delta in formula.atoms(sp.DiracDelta):
            factor = formula.xreplace({delta: dropped}).diff(dropped)
            if self._vanishes_along(factor, delta.args[0]) is not None:
                formula = formula.xreplace({delta: 0})
            elif self.is_open and (
                factor.has(dropped) or delta.has(*variables.state, *variables.solved, *COUNTING)
            ):
                raise self._refusal(delta)
        return formula

    def _vanishes_along(self, factor: Any, surface: Any) -> Any:
        """If `factor` is zero on the surface, return a variable that leads across it."""
        for variable in sp.ordered(surface.free_symbols & self._changing):
            slope = surface.diff(variable)
            if not slope.has(variable):
                root = -surface.xreplace({variable: sp.S.Zero}) / slope
                return variable if factor.subs(variable, root).expand() == 0 else None
        return None

    def _refusal(self, delta: Any) -> ValueError:
        return ValueError(
            f"The equations hold {delta.xreplace(self._variables.originals)}, an infinite force "
            "whose effect they do not fix. Only an impulse at a given time, DiracDelta(t - t0), "
            "can be followed. Describe any other jump with a pk.Event."
        )
