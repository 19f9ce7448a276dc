"""Check a Python function by trying it beside the right one, at many inputs and at the edges."""

import copy
import dis
import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, product
from typing import Any

import numpy as np

from .. import errors
from ..feedback import describe_inputs, listed, quote
from .domain import EVERYWHERE, ORDINARY, Bounds, sample
from .guard import Endless, counted
from .numeric import Points, constant
from .options import Options
from .reading import UNTOUCHED, has_placeholder
from .tree import Node, Unreadable, name_of

Function = Callable[..., Any]
Inputs = tuple[Any, ...]


class Reference:
    """The right function's results. Use it inside `guard.silence`."""

    def __init__(self, expected: Function, options: Options) -> None:
        self.expected, self.options = expected, options
        self.names, self.bounds, tries = _inputs(expected, options)
        kept, largest = [], 0.0
        home, adapted = getattr(expected, "__code__", None), self.adapt(expected)
        for inputs, is_edge in tries:
            # Inputs outside the right function's own domain are left out.
            with suppress(ArithmeticError, ValueError):
                call = partial(adapted, *copy.deepcopy(inputs))
                result, used = counted(call, 10**8, also=home.co_filename if home else "")
                size = abs(result := _numbers(result)).max(initial=0)
                # At a pole, as with 1 / sin(pi), two right functions need not agree.
                if size <= (1e6 * largest + 1e3 if is_edge else math.inf):
                    largest = largest if is_edge else max(largest, size)
                    kept.append((inputs, result, is_edge, used))
        if not kept:
            raise ValueError("expected returned no numbers at any input: give ranges or cases")
        self.inputs, self.results, edges, steps = zip(*kept, strict=True)
        columns = dict(zip(self.names, zip(*self.inputs, strict=False), strict=False))
        self.points = Points(lambda name: np.array(columns[name]), len(self.inputs))
        self._steps = 300_000 + 20 * max(steps)
        sizes = [abs(r[np.isfinite(r)]).max(initial=0) for r in self.results]
        typical = float(np.median([size for size in sizes if size] or [0]))
        # Rounding is magnified at an edge, as in acos(1 - 1e-16).
        self._relative = np.maximum(options.tolerance, np.where(edges, 1e-6, 1e-9))
        self._absolute = np.where(edges, 1e-7 * typical, 1e-12 * np.maximum(sizes, typical))

    def adapt(self, function: Function) -> Function:
        """Pass the inputs by name if `function` has all our names, and otherwise in order."""
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError):
            return function
        in_order = [name for name, p in signature.parameters.items() if p.kind != p.KEYWORD_ONLY]
        if in_order[: len(self.names)] != self.names:
            with suppress(TypeError):
                if signature.bind(**dict.fromkeys(self.names)).arguments.keys() == {*self.names}:
                    return lambda *inputs, **more: function(**self.named(inputs), **more)
        with suppress(TypeError):
            signature.bind(*self.names)
            return function
        wanted = quote(f"({', '.join(self.names)})")
        raise Unreadable("arguments", f"The function should take {wanted}.")

    def named(self, inputs: Inputs) -> dict[str, Any]:
        return dict(zip(self.names, inputs, strict=False))

    def given(self, inputs: Inputs) -> str:
        return f"with {describe_inputs(self.named(inputs))}"

    def run(self, function: Function) -> list[Any]:
        """Return a student's results, or raise `Unreadable`."""
        results, adapted = [], self.adapt(function)
        for inputs in self.inputs:
            try:
                result = self._call(adapted, inputs)
                if has_placeholder(result) or (result is None and _is_blank(function)):
                    raise Unreadable(*UNTOUCHED)
                results.append(None if result is None else _numbers(result))
            except BaseException as error:
                raise self._explain(function, error, inputs) from None
        if nothing := [self.inputs[i] for i, result in enumerate(results) if result is None]:
            when = f" {self.given(nothing[0])}" if len(nothing) < len(results) else ""
            raise Unreadable(
                "no-return",
                f"Your function returns nothing{when}. Every way through it must end in "
                f"{quote('return')}; printing a value does not return it.",
            )
        return results

    def _call(self, function: Function, inputs: Inputs) -> Any:
        fresh = (value if type(value) is float else copy.deepcopy(value) for value in inputs)
        return counted(partial(function, *fresh), self._steps)[0]

    def _explain(self, function: Function, error: BaseException, inputs: Inputs) -> Exception:
        """Turn what a student's function raised into what the student is told."""
        if error.args == UNTOUCHED or "ellipsis" in str(error).lower():
            return Unreadable(*UNTOUCHED)
        if isinstance(error, Endless):
            words = f"Your function did not finish {self.given(inputs)}. Does every loop end?"
            return Unreadable("endless", words)
        page = inspect.getclosurevars(function).globals if inspect.isfunction(function) else {}
        held = {name: getattr(value, "free_symbols", None) for name, value in page.items()}
        if symbols := sorted(quote(n) for n in held if isinstance(held[n], set) and held[n]):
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
        own = errors.own_lines(error.__traceback__)
        where = f" The line was {quote(own[-1].line)}." if own else ""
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

    def matches(self, results: Sequence[Any], wanted: Sequence[Any] = ()) -> Iterator[bool]:
        """Tell, input by input, whether `results` are the right ones, or else those `wanted`."""
        return map(self.agree, results, wanted or self.results, self._relative, self._absolute)

    def agree(self, got: Any, want: Any, relative: float, absolute: float) -> bool:
        if got.squeeze().shape != want.squeeze().shape:
            return False
        if self.options.angle:
            trees = ([Node("rough", value=value) for value in side.flat] for side in (got, want))
            got = [*map(constant, self.options.turned(*trees))]
        # Both may be NaN, as a mistake may leave the real numbers.
        return np.allclose(np.ravel(got), want.ravel(), relative, absolute, equal_nan=True)

    def table(self, results: Sequence[Any]) -> Any:
        """Return results as a tree that can be diagnosed, or None if their sizes differ."""
        if any(result.size != self.results[0].size for result in (*results, *self.results)):
            return None
        rows = np.array([result.ravel() for result in results]).T
        return Node("list", *(Node("table", value=row) for row in rows))


def _inputs(function: Function, options: Options) -> tuple[list[str], dict[str, Bounds], list[Any]]:
    """Return the arguments' names and bounds, and the inputs to try, each marked if at an edge."""
    parameters = inspect.signature(function).parameters
    if options.cases is not None:
        cases = [case if isinstance(case, tuple) else (case,) for case in options.cases]
        return [*parameters][: len(cases[0])], {}, [(case, False) for case in cases]
    ranges = {name: options.ranges.get(name_of(name) or name) for name in parameters}
    names = [name for name, p in parameters.items() if p.default is p.empty or ranges[name]]
    bounds, columns, edges = {name: ranges[name] or EVERYWHERE for name in names}, [], []
    for name, (low, high) in bounds.items():
        values = sample(name, low, high)[: None if math.isfinite(high - low) else ORDINARY].tolist()
        # Three digits keep a quoted case short, and true as quoted.
        columns.append([r if low <= (r := float(f"{v:.3g}")) <= high else v for v in values])
        special = {low, high, 0.0, math.pi / 2, -math.pi / 2, math.pi}
        edges.append(sorted(v for v in special if low <= v <= high and math.isfinite(v)))
    rows = [*islice(zip(*map(cycle, columns), strict=False), max(map(len, columns)))]
    # One argument at a time takes each of its edges, and then all take theirs together.
    at_edges = [
        (*row[:place], value, *row[place + 1 :])
        for place, values in enumerate(edges)
        for row, value in product(rows[3 * place : 3 * place + 3], values)
    ]
    for pick in (min, max, partial(min, key=abs)):
        at_edges.append(tuple(pick(e or [v]) for e, v in zip(edges, rows[0], strict=True)))
    return names, bounds, [*((row, False) for row in rows), *((row, True) for row in at_edges)]


def _numbers(result: Any) -> Any:
    """Turn a result into an array of floats. What is not real becomes NaN."""
    if isinstance(result, float | int):
        return np.array(float(result))
    with suppress(TypeError, ValueError):
        result = result.tolist() if getattr(result, "is_Matrix", False) else result
        if np.asarray(result).dtype.kind in "biufcO":
            values = np.array(result, dtype=complex)
            return np.where(abs(values.imag) <= 1e-12 * abs(values), values.real, np.nan)
    if getattr(result, "free_symbols", None):
        what = "a formula that still holds symbols. Work only with the function's own arguments"
    else:
        what = f"a {quote(type(result).__name__)} that cannot be read as numbers"
    raise Unreadable("wrong-type", f"Your function returns {what}.")


def _is_blank(function: Function) -> bool:
    """Tell whether the body is only ``...`` or ``pass``, with or without a docstring."""
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
    steps = dis.get_instructions(function) if inspect.isfunction(function) else None
    return steps is not None and all(step.opname in idle for step in steps)
