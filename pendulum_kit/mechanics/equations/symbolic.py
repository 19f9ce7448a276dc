"""Rewrite a user's formulas in plain symbols, which are quick to differentiate and to compile."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from itertools import count
from typing import Any

import numpy as np
import scipy  # which loads its slow interpolate only if a table is given
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from .compiling import rewritten

_FUNCTION_NUMBERS = count()
_PAST = (
    "Only values at the present time can be used. For a delay, let an event on "
    "sp.Eq(sp.Mod(t, period), 0) store the value in a state whose rate is 0."
)
_STRANGER = (
    "No equation says how it changes. Add one, substitute a formula for it, or give it as in "
    "functions={%s: a Python function or a table}."
)


class Variables:
    """Plain symbols for time, the parameters, the state, and what the equations are solved for.

    `state` holds each coordinate followed by its rate, and then the first-order states. `rates`
    holds the derivative of each. `solved` is the accelerations, the first-order states' rates and
    the unknown forces.
    """

    def __init__(
        self,
        coordinates: Sequence[Any],
        states: Sequence[Any],
        unknowns: Sequence[Any],
        parameters: Sequence[Any],
        functions: Mapping[Any, Any],
    ) -> None:
        self.time = time = [*coordinates, *states][0].args[0]
        self.t = sp.Symbol("_t", real=True)
        self.parameters = sp.symbols(f"_p:{len(parameters)}", real=True)
        self.written_state = [*(z for q in coordinates for z in (q, q.diff(time))), *states]
        self.state = [*sp.symbols(f"_y:{len(self.written_state)}", real=True)]
        self.unknowns = sp.symbols(f"_u:{len(unknowns)}", real=True)

        self._plain = dict(zip(self.written_state, self.state, strict=True))
        for index, written in enumerate(self.written_state):
            self._plain.setdefault(written.diff(time), sp.Symbol(f"_a{index}", real=True))
        self.rates = [self._plain[written.diff(time)] for written in self.written_state]
        self.highest = [rate for rate in self.rates if rate not in self.state]
        self.solved = [*self.highest, *self.unknowns]
        self._plain |= dict(zip(unknowns, self.unknowns, strict=True))
        self._plain |= dict(zip(parameters, self.parameters, strict=True)) | {time: self.t}
        self.originals = {plain: written for written, plain in self._plain.items()}
        self.positive = {self._plain[p] for p in parameters if p.is_positive}
        # By name, so that Symbol("m") is not taken for a stranger to Symbol("m", positive=True).
        self._named = {key.name: plain for key, plain in self._plain.items() if key.is_Symbol}
        self._rules = {name: _given_function(name, body) for name, body in functions.items()} | {
            sp.SingularityFunction: lambda *a: sp.SingularityFunction(*a).rewrite(sp.Heaviside)
        }

    def plain(self, formula: Any, where: str, *, condition: bool = False) -> Any:
        """Rewrite a user's formula in the plain symbols; `where` names it in messages."""
        formula = rewritten(checked(formula, where, condition), self._rules)
        for call in formula.atoms(AppliedUndef) - self._plain.keys():
            is_own = any(call.func == known.func for known in self._plain)
            raise ValueError(f"{where} holds {call}. {_PAST if is_own else _STRANGER % call.func}")
        named = {s: self._named.get(str(s), s) for s in formula.free_symbols}
        is_unevaluated = formula.has(sp.Integral, sp.Sum, sp.Subs)
        if is_unevaluated or formula.atoms(sp.Derivative) - self._plain.keys():
            formula = self._worked_out(formula)
        for rate in formula.atoms(sp.Subs):
            raise ValueError(f"{where} holds {rate.expr} at the time {rate.point[0]}. {_PAST}")
        for integral in formula.atoms(sp.Integral):
            raise ValueError(
                f"{where} holds {integral}, which cannot be worked out before the run. For an "
                "integral over time, add a state z with the equation sp.Eq(z.diff(t), integrand)."
            )
        for derivative in formula.atoms(sp.Derivative) - self._plain.keys():
            raise ValueError(
                f"{where} holds {derivative}, but only first and second derivatives of the "
                "coordinates, and first derivatives of the states, can be solved for."
            )
        # For a real v, SymPy would make (v / Abs(v))**2 into 1, which is wrong for a stuck body.
        for power in formula.atoms(sp.Pow):
            if power.base.func is sp.Abs and power.exp.is_Integer and power.exp < -1:
                (u,), n = power.base.args, power.exp
                formula = formula.xreplace({power: u**n * sp.sign(u) ** -n})
        return formula.xreplace(self._plain | named).replace(lambda f: f.is_Mul, _rejoined)

    def knows(self, part: Any) -> bool:
        """Say whether a symbol or a function is one of the system's own."""
        is_given = part.func in self._rules
        return is_given or part in self._plain or (part.is_Symbol and part.name in self._named)

    def rate_of(self, formula: Any) -> Any:
        """Return the derivative with respect to time of a formula in the state."""
        pairs = zip([self.t, *self.state], [1, *self.rates], strict=True)
        return sp.Add(*(formula.diff(y) * rate for y, rate in pairs if formula.has(y)))

    def _worked_out(self, formula: Any) -> Any:
        """Carry out derivatives, as of real quantities: SymPy takes Abs(x) to be complex."""
        time = sp.Dummy(real=True)
        real = {self.time: time}
        real |= {f: sp.Function(f.name, real=True)(time) for f in formula.atoms(AppliedUndef)}
        real |= {s: sp.Dummy(real=True) for s in formula.free_symbols - {self.time}}
        formula = formula.replace(sp.re, lambda z: z).replace(sp.im, lambda _: sp.S.Zero)
        formula = formula.xreplace(real).replace(sp.Derivative, _derivative_with_jumps).doit()
        return formula.xreplace({new: old for old, new in real.items()})


def checked(formula: Any, where: str, condition: bool = False) -> Any:
    try:
        formula = sp.sympify(formula, strict=True)
    except sp.SympifyError:
        formula = repr(formula)
    if condition and (not isinstance(formula, Boolean) or formula.is_Atom):
        raise ValueError(
            f"{where} must be a condition that can change, such as y < 0, sp.Eq(v, 0) or "
            f"(y < 0) & (x > 1), got {formula}"
        )
    if not condition and (not isinstance(formula, sp.Expr) or formula.is_Matrix):
        raise ValueError(f"{where} must be a single SymPy expression, got {formula}")
    if formula.has(sp.I):
        raise ValueError(
            f"{where} holds the imaginary unit, sp.I. For a moment of inertia make a symbol, "
            'as in I = sp.Symbol("I"); otherwise look for the root of a negative number.'
        )
    return formula


def _rejoined(product: Any) -> Any:
    """SymPy makes exp(2000.0 - 1000 t) into e²⁰⁰⁰ exp(-1000 t), and neither part fits a float."""
    number, factors = product.as_coeff_mul(rational=False)
    call = next((factor for factor in factors if isinstance(factor, sp.exp)), None)
    if call is None or not number.is_Float or 1e-100 < abs(number) < 1e100:
        return product
    joined = sp.exp(call.args[0] + sp.Rational(sp.log(abs(number))))
    return sp.sign(number) * joined * sp.Mul(*(f for f in factors if f is not call))


def _derivative_with_jumps(formula: Any, *variables: Any) -> Any:
    """SymPy differentiates a Piecewise branch by branch, and so loses the blow at a corner."""

    def indicator(condition: Any) -> Any:
        if isinstance(condition, sp.And):
            return sp.Mul(*map(indicator, condition.args))
        if isinstance(condition, sp.Or):
            return 1 - sp.Mul(*(1 - indicator(part) for part in condition.args))
        if hasattr(condition, "gts"):
            return sp.Heaviside(condition.gts - condition.lts)
        return sp.Piecewise((1, condition), (0, True))

    def in_steps(*pieces: Any) -> Any:
        total, unclaimed = 0, 1
        for value, condition in pieces:
            total += unclaimed * indicator(condition) * value
            unclaimed *= 1 - indicator(condition)
        return total

    return sp.Derivative(formula.replace(sp.Piecewise, in_steps), *variables)


def _given_function(name: Any, body: Any) -> Any:
    """Return a SymPy function that stands for a Python function, or for a measured table."""
    if not isinstance(name, sp.FunctionClass):
        raise ValueError(
            f'functions must look like {{F: body}}, with F = sp.Function("F"), got {name} for F'
        )
    if callable(body):
        return _function_class(name, body, math.inf if getattr(body, "is_watched", 0) else math.nan)
    try:
        inputs, values = np.array(body, dtype=float)
        known = np.isfinite(values)
        curve = scipy.interpolate.PchipInterpolator(inputs[known], values[known], extrapolate=False)
    except (TypeError, ValueError, IndexError):
        raise ValueError(
            f"{name} must be a Python function, or a table (inputs, values): two lists of numbers "
            "of the same length, with the inputs rising"
        ) from None
    # The usual rows set the solver's longest step. Crowded ones are counted in the step limiter.
    is_crowded = (gaps := np.diff(curve.x)) < gaps.mean() / 4
    counted = partial(np.interp, xp=curve.x, fp=np.append(0.0, is_crowded.cumsum()))
    crowded = _function_class(name, counted, math.inf) if is_crowded.any() else lambda _: 0
    return _function_class(name, curve, float(gaps[~is_crowded].min()), crowded)


class OutsideTable(ValueError):
    """A measured function was asked for a value that was not measured."""


def _look_up(name: Any, inputs: list[float], cubics: list[list[float]], x: float) -> float:
    """Evaluate a table at one input, in a tenth of the time that SciPy takes."""
    low, high = inputs[0], inputs[-1]
    if not low - 1e-9 * (high - low) <= x <= high + 1e-9 * (high - low):
        raise OutsideTable(f"the table for {name} covers only {low:g} to {high:g}")
    row = bisect(inputs, x, 1, len(cubics)) - 1
    return reduce(lambda total, term: total * (x - inputs[row]) + term, cubics[row])


def _function_class(name: Any, body: Any, spacing: float, crowded: Any = None) -> Any:
    """`spacing` is that of a table's rows. It is NaN for a Python function, or inf if watched."""
    is_table = math.isfinite(spacing)

    def fdiff(call: Any, argindex: int = 1) -> Any:
        if not is_table:
            raise ValueError(
                f"The rate of change of {name} is needed, but a Python function cannot be "
                "differentiated. Give it as a formula or as a table."
            )
        if len(body.c) < 3:
            raise ValueError(f"The table for {name} can be differentiated at most twice.")
        return _function_class(name, body.derivative(), spacing, crowded)(*call.args)

    pieces = (body.x.tolist(), body.c.T.tolist()) if is_table else ()
    numerical = partial(_look_up, name, *pieces) if is_table else lambda *x: float(body(*x))
    members = {"numerical": staticmethod(numerical), "spacing": spacing, "fdiff": fdiff}
    members |= {
        "is_real": True,
        "is_number": False,
        "written": name,
        "crowded": staticmethod(crowded),
    }
    return type(f"_given{next(_FUNCTION_NUMBERS)}", (sp.Function,), members)
