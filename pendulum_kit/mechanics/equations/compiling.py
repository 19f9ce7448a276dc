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
_LARGEST_EXPONENT = 340  # even the square of e to this power is a float

# A step may solve a linear system by numbers: `solution(*matrix, *right)`, then `entry(it, i)`.
solution, entry, _power = sp.symbols("_solution _entry _power", cls=sp.Function)
_max, _min = sp.symbols("_max _min", cls=sp.Function, real=True)
_PORTABLE = {
    sp.sech: lambda u: 1 / sp.cosh(u),
    sp.csch: lambda u: 1 / sp.sinh(u),
    sp.coth: lambda u: 1 / sp.tanh(u),
    # As SymPy 1.13 prints these two, they cannot mix arrays and numbers.
    sp.Max: lambda *values: reduce(_max, values),
    sp.Min: lambda *values: reduce(_min, values),
}
_CAPPED = {
    sp.exp: lambda u: sp.exp(_min(u, _LARGEST_EXPONENT)),
    sp.cosh: lambda u: sp.cosh(_min(abs(u), _LARGEST_EXPONENT)),
}


def compile_formulas(
    arguments: Sequence[Any],
    formulas: Iterable[Any],
    steps: Steps | None = None,
    arrays: bool = False,
) -> Compiled:
    """Return a function of `arguments`, symbols or lists, that lists the formulas' values.

    For plain floats, a formula with no real value raises. For `arrays`, it gives NaN. In a model,
    which has `steps`, exp and cosh do not overflow far from a narrow pulse, where it is just zero.
    """
    formulas = sp.Tuple(*formulas)
    needed = _needed(formulas, steps or {})
    lines = rewritten(sp.Tuple(*needed.values(), *formulas), _PORTABLE)
    lines = lines if steps is None else rewritten(lines, _CAPPED)
    names: dict[str, Any] = {"_entry": lambda values, index: values[index]}
    if arrays:
        names |= {"_max": np.maximum, "_min": np.minimum, "_solution": _solutions}
        names |= {name: getattr(special, name) for name in ("erf", "erfc", "gamma", "factorial")}
        names["lgamma"] = special.gammaln
        for join in (np.logical_and, np.logical_or):  # Their `reduce` needs equal shapes.
            names[join.__name__] = SimpleNamespace(reduce=partial(reduce, join))
    else:  # Python's ** would answer the root of a negative with a complex number.
        lines = lines.replace(_is_root, lambda power: _power(*power.args))
        names |= {"_power": math.pow, "_solution": _solution}
        names |= {"_max": lambda a, b: b if b > a else a, "_min": lambda a, b: b if b < a else a}
    kinds = {call.func.__name__: call.func for call in lines.atoms(sp.Function)}
    for name, kind in kinds.items():
        if hasattr(kind, "numerical"):
            names[name] = np.vectorize(kind.numerical, [float]) if arrays else kind.numerical

    shared, reduced = _name_repeats(lines)
    results = reduced[len(needed) :]
    # The first steps unpack the arguments: `lambdify` would take longer over that than the rest.
    signature = [f"_argument{place}" for place in range(len(arguments))]
    targets = [getattr(a, "name", None) or f"[{', '.join(s.name for s in a)}]" for a in arguments]
    program = [*zip(map(sp.Symbol, targets), map(sp.Symbol, signature), strict=True)]
    program += _needed(results, shared | dict(zip(needed, reduced, strict=False))).items()
    function = sp.lambdify(
        signature, results, [names, np if arrays else "math"],
        cse=lambda _: (program, results), docstring_limit=0,
    )  # fmt: skip
    for name in (kinds.keys() & function.__code__.co_names) - function.__globals__.keys():
        raise ValueError(
            f"The formulas use {name}, which cannot be evaluated as a number. "
            "Write it with elementary functions or Piecewise."
        )
    return function


def as_symbols(formula: Any) -> Any:
    """Put the symbols x, x_dot and x_ddot for a function of time x and its derivatives."""
    formula = formula.replace(sp.Derivative, lambda *parts: sp.diff(*parts))
    names = {call: sp.Symbol(call.name) for call in formula.atoms(AppliedUndef)}
    past = [f for f in names if len(f.args) == 1 and not f.args[0].is_Symbol]
    for call in [*(f for f in past if not f.args[0].has(AppliedUndef)), *formula.atoms(sp.Subs)]:
        raise ValueError(f"The formula holds {call}, but only present values can be used.")
    for rate in formula.atoms(sp.Derivative):
        if rate.expr in names:
            names[rate] = sp.Symbol(f"{rate.expr.name}_{'d' * rate.derivative_count}ot")
    return formula.xreplace(names)


def rewritten(lines: Any, rules: Mapping[Any, Any]) -> Any:
    """Replace each call of a function in `rules` by what its rule makes of the arguments."""
    return lines.replace(lambda part: part.func in rules, lambda part: rules[part.func](*part.args))


def _is_root(formula: Any) -> bool:
    return formula.is_Pow and not formula.exp.is_Integer and abs(formula.exp) != sp.S.Half


def _name_repeats(lines: Any) -> tuple[dict[Any, Any], list[Any]]:
    """Name repeated terms, but lift none out of a Piecewise: its branch may be undefined."""
    branching = sp.ordered(lines.atoms(sp.Piecewise))
    names = {piece: sp.Symbol(f"_w{i}") for i, piece in enumerate(branching)}
    terms, reduced = sp.cse(list(lines.xreplace(names)), sp.numbered_symbols("_x"), order="none")
    return {name: piece for piece, name in names.items()} | dict(terms), reduced


def _needed(formulas: Iterable[Any], steps: Steps) -> dict[Any, Any]:
    """Return the steps that the formulas depend on, each after those that it uses."""
    found: dict[Any, Any] = {}

    def visit(formula: Any) -> None:
        for symbol in sorted(formula.free_symbols & steps.keys(), key=lambda symbol: symbol.name):
            if symbol not in found:
                visit(steps[symbol])
                found[symbol] = steps[symbol]

    visit(sp.Tuple(*formulas))
    return found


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
