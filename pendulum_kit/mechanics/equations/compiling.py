"""Turn SymPy formulas into Python functions. This is the one place that calls `lambdify`."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from scipy import special
from scipy.linalg.lapack import dgesv
from sympy.core.function import AppliedUndef

Array = NDArray[np.float64]
Steps = Mapping[Any, Any]  # named intermediate results: a symbol, and its formula
Compiled = Callable[..., list[Any]]
NO_VALUE = (ArithmeticError, ValueError, TypeError)  # what a formula raises outside its domain
_LARGEST_EXPONENT = 340.0  # even the square of e to this power is a float

# A step may solve a linear system by numbers: `solution(*matrix, *right)`, then `entry(it, i)`.
solution, entry = sp.Function("_solution"), sp.Function("_entry")


def compile_formulas(
    arguments: Sequence[Any],
    formulas: Iterable[Any],
    *,
    steps: Steps | None = None,
    arrays: bool = False,
    capped: bool = False,
) -> Compiled:
    """Return a function of `arguments` that gives a list of the formulas' values.

    For plain floats, a formula with no real value raises. For `arrays`, it gives NaN.
    `capped` keeps exp and cosh from overflowing far from a narrow pulse, where it is just zero.
    """
    formulas = [sp.sympify(formula) for formula in formulas]
    steps = dict(_needed(formulas, steps or {}))
    lines = sp.Tuple(*steps.values(), *formulas)
    names: dict[str, Any] = {
        "_Max": np.maximum if arrays else max,
        "_Min": np.minimum if arrays else min,
        "_solution": _solutions if arrays else _solution,
        "_entry": lambda values, index: values[index],
        "_power": math.pow,
        "_capped": partial(np.minimum if arrays else min, _LARGEST_EXPONENT),
    }
    if arrays:  # NumPy lacks these.
        names |= {"erf": special.erf, "erfc": special.erfc, "gamma": special.gamma}
        names |= {"lgamma": special.gammaln, "factorial": special.factorial}
        for name in (
            "logical_and",
            "logical_or",
        ):  # Its own `reduce` cannot mix arrays and numbers.
            names[name] = SimpleNamespace(reduce=partial(reduce, getattr(np, name)))
    for call in lines.atoms(sp.Function):
        if hasattr(call, "numerical"):
            function = call.numerical
            names[call.func.__name__] = np.vectorize(function, [float]) if arrays else function
    for reciprocal, of in ((sp.sech, sp.cosh), (sp.csch, sp.sinh), (sp.coth, sp.tanh)):
        lines = lines.replace(reciprocal, lambda u, of=of: 1 / of(u))
    for kind in (sp.Max, sp.Min):  # As SymPy 1.13 prints them, they cannot mix arrays and numbers.
        pair = sp.Function(f"_{kind.__name__}", real=True)
        lines = lines.replace(kind, lambda *values, pair=pair: reduce(pair, values))
    if capped:
        lines = lines.replace(sp.exp, lambda u: sp.exp(sp.Function("_capped")(u)))
        lines = lines.replace(sp.cosh, lambda u: sp.cosh(sp.Function("_capped")(abs(u))))
    if not arrays:  # Python's ** would answer the root of a negative with a complex number.
        lines = lines.replace(_is_root, lambda power: sp.Function("_power")(*power.args))

    shared, reduced = _name_repeats(lines)
    shared |= dict(zip(steps, reduced, strict=False))
    results = reduced[len(steps) :]
    signature, unpacking = _as_names(arguments)
    program = unpacking + _needed(results, shared), results
    modules = [names, np if arrays else "math"]
    function = sp.lambdify(signature, results, modules, cse=lambda _: program, docstring_limit=0)
    for name in {type(call).__name__ for call in lines.atoms(sp.Function)} - {
        *function.__globals__
    }:
        if name in function.__code__.co_names:
            raise ValueError(
                f"The formulas use {name}, which cannot be evaluated as a number. "
                "Write it with elementary functions or Piecewise."
            )
    return function


def as_symbols(formula: Any) -> Any:
    """Put the symbols x, x_dot and x_ddot for a function of time x and its derivatives."""
    formula = formula.replace(sp.Derivative, lambda *parts: sp.diff(*parts))
    names = {call: sp.Symbol(call.name) for call in formula.atoms(AppliedUndef)}
    for call in names:
        if len(call.args) == 1 and not (call.args[0].is_Symbol or call.args[0].has(AppliedUndef)):
            raise ValueError(f"The formula holds {call}, but only present values can be used.")
    for rate in formula.atoms(sp.Derivative):
        if rate.expr in names:
            names[rate] = sp.Symbol(f"{rate.expr.name}_{'d' * rate.derivative_count}ot")
    return formula.xreplace(names)


def _as_names(arguments: Sequence[Any]) -> tuple[list[str], list[tuple[Any, Any]]]:
    """Return a name for each argument, and the steps that unpack those which are lists.

    Given symbols or lists, `lambdify` spends longer on sorting them than on the formulas.
    """
    names, unpacking = [], []
    for place, argument in enumerate(arguments):
        if not isinstance(argument, sp.Symbol):
            entries = sp.Symbol(f"[{', '.join(entry.name for entry in argument)}]")
            argument = sp.Symbol(f"_list{place}")
            unpacking.append((entries, argument))
        names.append(argument.name)
    return names, unpacking


def _is_root(formula: Any) -> bool:
    return formula.is_Pow and not formula.exp.is_Integer and abs(formula.exp) != sp.S.Half


def _name_repeats(lines: Any) -> tuple[dict[Any, Any], list[Any]]:
    """Name repeated terms, but lift none out of a Piecewise: its branch may be undefined."""
    branching = sp.ordered(lines.atoms(sp.Piecewise))
    names = {piece: sp.Symbol(f"_w{i}") for i, piece in enumerate(branching)}
    terms, reduced = sp.cse(list(lines.xreplace(names)), sp.numbered_symbols("_x"), order="none")
    return {name: piece for piece, name in names.items()} | dict(terms), reduced


def _needed(formulas: Sequence[Any], steps: Steps) -> list[tuple[Any, Any]]:
    """Return the steps that the formulas depend on, each after those that it uses."""
    found: dict[Any, Any] = {}

    def visit(formula: Any) -> None:
        for symbol in sorted(formula.free_symbols & steps.keys(), key=str):
            if symbol not in found:
                visit(steps[symbol])
                found[symbol] = steps[symbol]

    for formula in formulas:
        visit(formula)
    return list(found.items())


def _solution(*entries: float) -> list[float]:
    size = math.isqrt(len(entries))
    table = np.array(entries, dtype=float).reshape(-1, size)
    *_, values, singular = dgesv(table[:size], table[size])
    if singular:
        raise ZeroDivisionError
    return values.tolist()


def _solutions(*entries: Any) -> Any:
    size = math.isqrt(len(entries))
    table = np.stack(np.broadcast_arrays(*entries), axis=-1).astype(float)
    table = table.reshape(*table.shape[:-1], -1, size)
    matrices = table[..., :size, :]
    matrices[np.linalg.slogdet(matrices).sign == 0] = np.nan
    return np.moveaxis(np.linalg.solve(matrices, table[..., size, :, None])[..., 0], -1, 0)
