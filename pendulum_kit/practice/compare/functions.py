"""Check a Python function by trying it beside the right one, at many inputs and at the edges."""

import copy
import dis
import inspect
import math
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from types import FunctionType
from typing import Any

import numpy as np

from .. import errors
from ..feedback import describe_inputs, listed, quote
from .domain import EVERYWHERE, ORDINARY, Bounds, sample
from .guard import Budget, Endless, is_library
from .options import Options
from .tree import Node, Unreadable, name_of

Function = Callable[..., Any]
Inputs = tuple[Any, ...]


class Untouched(Exception):
    """The function still returns its placeholder."""


def has_placeholder(thing: Any, depth: int = 3) -> bool:
    if isinstance(thing, np.ndarray) and thing.dtype == object:
        thing = thing.tolist()
    if isinstance(thing, list | tuple) and depth:
        return any(item is None or has_placeholder(item, depth - 1) for item in thing)
    return thing is ...


class Reference:
    """The right function's results. Use it inside `guard.silence`."""

    def __init__(self, expected: Function, options: Options) -> None:
        self.expected, self.options = expected, options
        ranges, cases, tolerance = options.ranges, options.cases, options.tolerance
        parameters = inspect.signature(expected).parameters.values()
        self.names = [
            p.name for p in parameters if p.default is p.empty or name_of(p.name) in ranges
        ]
        self.bounds: dict[str, Bounds] = {}
        if cases is None:
            self.bounds = {n: ranges.get(name_of(n) or n, EVERYWHERE) for n in self.names}
            tries = list(_inputs(self.names, list(self.bounds.values())))
        else:
            tries = [(case if isinstance(case, tuple) else (case,), False) for case in cases]
            self.names = [p.name for p in parameters][: len(tries[0][0])]
        self.inputs: list[Inputs] = []
        self.results: list[Any] = []
        edges, steps, largest = [], 0, 0.0
        home = expected.__code__.co_filename if isinstance(expected, FunctionType) else ""
        counter, reference = Budget(10**8, also=home), self.adapt(expected)
        for inputs, edge in tries:
            try:
                result = _numbers(counter.call(reference, *copy.deepcopy(inputs)))
            except (ArithmeticError, ValueError):
                continue  # outside the right function's own domain
            # At a pole, as with 1 / sin(pi), two right functions need not agree.
            pole = edge and not abs(result).max(initial=0) <= 1e6 * largest + 1e3
            if not np.isnan(result).any() and not pole:
                largest = largest if edge else max(largest, abs(result).max(initial=0))
                self.inputs.append(inputs)
                self.results.append(result)
                edges.append(edge)
                steps = max(steps, counter.used)
        if not self.inputs:
            raise ValueError("expected returned no numbers at any input: give ranges or cases")
        self._steps = 300_000 + 20 * steps
        sizes = [abs(r[np.isfinite(r)]).max(initial=0) for r in self.results]
        typical = float(np.median([size for size in sizes if size] or [0]))
        # Rounding is magnified at an edge, as in acos(1 - 1e-16).
        self._allowed = [
            (max(tolerance, 1e-6), 1e-7 * typical)
            if edge
            else (max(tolerance, 1e-9), 1e-12 * max(size, typical))
            for edge, size in zip(edges, sizes, strict=True)
        ]

    def adapt(self, function: Function) -> Function:
        """Pass the inputs by name if `function` has all our names, and otherwise in order."""
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError):
            return function
        kinds = {name: p.kind for name, p in signature.parameters.items()}
        keyword_only = inspect.Parameter.KEYWORD_ONLY
        nameable = (inspect.Parameter.POSITIONAL_OR_KEYWORD, keyword_only)
        in_order = list(kinds)[: len(self.names)] == self.names
        by_name = all(kinds.get(name) in nameable for name in self.names)
        try:
            if by_name and not (in_order and keyword_only not in kinds.values()):
                signature.bind(**dict.fromkeys(self.names))
                return lambda *a, **more: function(**dict(zip(self.names, a, strict=False)), **more)
            signature.bind(*self.names)
        except TypeError:
            wanted = quote(f"({', '.join(self.names)})")
            raise Unreadable("arguments", f"The function should take {wanted}.") from None
        return function

    def run(self, function: Function) -> list[Any]:
        """Return a student's results, or raise `Unreadable` or `Untouched`."""
        results, nothing, typed, function = [], [], function, self.adapt(function)
        for inputs in self.inputs:
            try:
                result = self._call(function, inputs)
                if has_placeholder(result):
                    raise Untouched
                if result is None:
                    nothing.append(inputs)
                else:
                    results.append(_numbers(result))
            except BaseException as error:
                raise self._explain(typed, error, inputs) from None
        if nothing and not results and _is_blank(typed):
            raise Untouched
        if nothing:
            when = f" {self.given(nothing[0])}" if results else ""
            raise Unreadable(
                "no-return",
                f"Your function returns nothing{when}. Every way through it must end in "
                f"{quote('return')}; printing a value does not return it.",
            )
        return results

    def _call(self, function: Function, inputs: Inputs) -> Any:
        fresh = (value if type(value) is float else copy.deepcopy(value) for value in inputs)
        return Budget(self._steps).call(function, *fresh)

    def given(self, inputs: Inputs) -> str:
        return f"with {describe_inputs(dict(zip(self.names, inputs, strict=False)))}"

    def _explain(self, function: Function, error: BaseException, inputs: Inputs) -> Exception:
        if isinstance(error, Untouched) or "ellipsis" in str(error).lower():
            return Untouched()
        if isinstance(error, Endless):
            words = f"Your function did not finish {self.given(inputs)}. Does every loop end?"
            return Unreadable("endless", words)
        if symbols := _symbols_used(function):
            return Unreadable(
                "symbols",
                f"Your function uses {listed(symbols)} from the page, made of SymPy symbols. It is "
                f"given numbers, so use only its own arguments: {quote(', '.join(self.names))}.",
            )
        if isinstance(error, Unreadable):
            return error
        if slip := errors.recognise(error):
            return Unreadable(slip.cause, slip.message)
        if isinstance(error, RecursionError):
            return Unreadable("endless", "Your function keeps calling itself, and never finishes.")
        steps = traceback.extract_tb(error.__traceback__)
        lines = [step.line for step in steps if step.line and not is_library(step.filename)]
        where = f" The line was {quote(lines[-1])}." if lines else ""
        what = quote(f"{type(error).__name__}: {error}")
        return Unreadable("error", f"Your function stopped {self.given(inputs)}: {what}.{where}")

    def attempt(self, function: Function, rows: Sequence[Inputs] | None = None) -> list[Any]:
        """Return a function's results, with NaN wherever it fails."""
        function, results = self.adapt(function), []
        for inputs in rows or self.inputs:
            try:
                results.append(_numbers(self._call(function, inputs)))
            except (Exception, Endless, SystemExit):
                results.append(np.array(np.nan))
        return results

    def failures(self, results: Sequence[Any], wanted: Sequence[Any] | None = None) -> list[int]:
        """List the inputs at which `results` differ from the right ones, or from those `wanted`."""
        rows = zip(results, wanted or self.results, self._allowed, strict=True)
        return [
            i for i, (got, want, limits) in enumerate(rows) if not self.agree(got, want, *limits)
        ]

    def agree(self, got: Any, want: Any, relative: float, absolute: float) -> bool:
        if got.squeeze().shape != want.squeeze().shape:
            return False
        got, want = self.options.turned(got.ravel(), want.ravel()), want.ravel()
        # Both may be NaN, as a mistake may leave the real numbers.
        return np.allclose(got, want, rtol=relative, atol=absolute, equal_nan=True)

    def table(self, results: Sequence[Any]) -> Any:
        """Return results as a tree that can be diagnosed, or None if their sizes differ."""
        if any(result.size != self.results[0].size for result in (*results, *self.results)):
            return None
        rows = np.array([result.ravel() for result in results]).T
        return Node("list", *(Node("table", value=row) for row in rows))

    def column(self, name: str) -> Any:
        """Return one argument's value at every input."""
        return np.array([row[self.names.index(name)] for row in self.inputs])


def _inputs(names: Sequence[str], bounds: Sequence[Bounds]) -> Iterator[tuple[Inputs, bool]]:
    """Yield inputs, and whether each is at an edge. No two inputs share their random values."""
    columns, edges = [], []
    for name, (low, high) in zip(names, bounds, strict=True):
        finite = math.isfinite(high - low)
        values = sample(name, low, high)[: None if finite else ORDINARY]
        # Three digits keep a quoted case short, and true as quoted.
        rounded = [float(f"{value:.3g}") for value in values]
        columns.append(
            [r if low <= r <= high else float(v) for r, v in zip(rounded, values, strict=True)]
        )
        special = {low, high, 0.0, math.pi / 2, -math.pi / 2, math.pi}
        edges.append(sorted(v for v in special if low <= v <= high and math.isfinite(v)))

    def row(index: int) -> list[float]:
        return [column[index % len(column)] for column in columns]

    yield from ((tuple(row(index)), False) for index in range(max(map(len, columns))))
    for place, values in enumerate(edges):
        for index, value in product(range(3), values):
            inputs = row(index + 3 * place)
            inputs[place] = value
            yield tuple(inputs), True
    for pick in (min, max, lambda values: min(values, key=abs)):
        yield tuple(pick(e) if e else c[0] for e, c in zip(edges, columns, strict=True)), True


def _numbers(result: Any) -> Any:
    """Turn a result into an array of floats. What is not real becomes NaN."""
    if isinstance(result, float | int):
        return np.array(float(result))
    try:
        result = result.tolist() if getattr(result, "is_Matrix", False) else result
        if np.asarray(result).dtype.kind in "biufcO":
            values = np.array(result, dtype=complex)
            return np.where(abs(values.imag) <= 1e-12 * abs(values), values.real, np.nan)
    except (TypeError, ValueError):
        pass
    if getattr(result, "free_symbols", None):
        what = "a formula that still holds symbols. Work only with the function's own arguments"
    else:
        what = f"a {quote(type(result).__name__)} that cannot be read as numbers"
    raise Unreadable("wrong-type", f"Your function returns {what}.")


def _symbols_used(function: Function) -> list[str]:
    """Name the notebook's variables that a function reads, and that hold SymPy symbols."""
    read = inspect.getclosurevars(function).globals if isinstance(function, FunctionType) else {}
    return sorted(
        quote(n)
        for n, value in read.items()
        if isinstance(getattr(value, "free_symbols", None), set) and value.free_symbols
    )


def _is_blank(function: Function) -> bool:
    """Tell whether the body is only ``...`` or ``pass``, with or without a docstring."""
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
    return isinstance(function, FunctionType) and all(
        step.opname in idle for step in dis.get_instructions(function)
    )
