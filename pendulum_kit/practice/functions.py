"""Check a Python function by trying it beside the right one, at many inputs and at the edges."""

import copy
import dis
import inspect
import math
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, product
from types import FunctionType
from typing import Any

import numpy as np

from pendulum_kit.practice import causes, slips
from pendulum_kit.practice.angles import Angles
from pendulum_kit.practice.causes import DEGREE, found
from pendulum_kit.practice.compare import constant_ratio
from pendulum_kit.practice.domain import EVERYWHERE, ORDINARY, Bounds, sample
from pendulum_kit.practice.feedback import Finding, quote
from pendulum_kit.practice.guard import Budget, Endless, is_library
from pendulum_kit.practice.tree import Unreadable, name_of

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


class Trials:
    """The right function's results. Use it inside `guard.quietly`."""

    def __init__(
        self,
        expected: Function,
        ranges: Mapping[str, Bounds],
        cases: Sequence[Inputs] | None,
        tolerance: float,
        angles: Angles,
    ) -> None:
        self.angles = angles
        parameters = inspect.signature(expected).parameters.values()
        self.names = [
            p.name for p in parameters if p.default is p.empty or name_of(p.name) in ranges
        ]
        if cases is None:
            bounds = [ranges.get(name_of(name) or name, EVERYWHERE) for name in self.names]
            tries = list(_inputs(self.names, bounds))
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
            except (ArithmeticError, ValueError, Unreadable):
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
        self.tolerance = max(tolerance, 1e-9)

    def adapt(self, function: Function) -> Function:
        """Pass the inputs by name if `function` has all our names, and otherwise in order."""
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError):
            return function
        kinds = {name: p.kind for name, p in signature.parameters.items()}
        in_order = list(kinds)[: len(self.names)] == self.names
        by_name = all(kinds.get(name, 0) in (1, 3) for name in self.names)  # keyword allowed
        try:
            if by_name and not (in_order and 3 not in kinds.values()):
                signature.bind(**dict.fromkeys(self.names))
                return lambda *a, **more: function(**dict(zip(self.names, a, strict=False)), **more)
            signature.bind(*self.names)
        except TypeError:
            wanted = quote(f"({', '.join(self.names)})")
            raise Unreadable("arguments", f"The function should take {wanted}.") from None
        return function

    def run(self, function: Function) -> list[Any]:
        """Return a student's results, or raise `Unreadable` or `Untouched`."""
        results, nothing = [], []
        for inputs in self.inputs:
            try:
                result = self._call(function, inputs)
                if has_placeholder(result):
                    raise Untouched
                if result is None:
                    nothing.append(inputs)
                else:
                    results.append(_numbers(result))
            except (Untouched, Unreadable):
                raise
            except Endless:
                raise Unreadable(
                    "endless",
                    f"Your function did not finish {self._given(inputs)}. Does every loop end?",
                ) from None
            except BaseException as error:
                raise self._explain(error, inputs) from None
        if nothing and not results and _is_blank(function):
            raise Untouched
        if nothing:
            when = f" {self._given(nothing[0])}" if results else ""
            raise Unreadable(
                "no-return",
                f"Your function returns nothing{when}. Every way through it must end in "
                f"{quote('return')}; printing a value does not return it.",
            )
        return results

    def _call(self, function: Function, inputs: Inputs) -> Any:
        fresh = (value if type(value) is float else copy.deepcopy(value) for value in inputs)
        return Budget(self._steps).call(function, *fresh)

    def _given(self, inputs: Inputs) -> str:
        return f"with {causes.describe_inputs(dict(zip(self.names, inputs, strict=False)))}"

    def _explain(self, error: BaseException, inputs: Inputs) -> Exception:
        if "ellipsis" in str(error).lower():
            return Untouched()
        if slip := slips.recognise(error):
            return Unreadable(slip.cause, slip.message)
        if isinstance(error, RecursionError):
            return Unreadable("endless", "Your function keeps calling itself, and never finishes.")
        steps = traceback.extract_tb(error.__traceback__)
        lines = [step.line for step in steps if step.line and not is_library(step.filename)]
        where = f" The line was {quote(lines[-1])}." if lines else ""
        what = quote(f"{type(error).__name__}: {error}")
        return Unreadable("error", f"Your function stopped {self._given(inputs)}: {what}.{where}")

    def agrees(self, index: int, got: Any, want: Any = None) -> Any:
        """Compare one result with the right one, or with `want`, entry by entry."""
        want = self.results[index] if want is None else want
        if got.shape != want.shape:
            if got.squeeze().shape != want.squeeze().shape:
                return np.array(False)
            got = got.reshape(want.shape)
        got = self.angles.nearest_values(got.ravel(), want.ravel()).reshape(want.shape)
        relative, absolute = self._allowed[index]
        limit = relative * abs(want) + absolute
        both_nan = np.isnan(got) & np.isnan(want)  # A mistake may leave the real numbers.
        return (got == want) | both_nan | ((abs(got - want) <= limit) & (limit < math.inf))

    def failures(self, results: Sequence[Any]) -> list[int]:
        return [index for index, got in enumerate(results) if not self.agrees(index, got).all()]

    def gives(self, function: Function, results: Sequence[Any], first: int = 0) -> bool:
        """Tell whether `function` gives `results`, starting at the input most likely to say no."""
        try:
            return all(
                self.agrees(i, _numbers(self._call(function, self.inputs[i])), results[i]).all()
                for i in (first, *range(len(results)))
            )
        except (Exception, Endless, SystemExit):
            return False

    def diagnose(self, answer: Function, results: Sequence[Any], off: Sequence[int]) -> Finding:
        """Explain a function whose results fail at the inputs numbered `off`."""
        first = off[0]
        got, want = results[first], self.results[first]

        def mended(change: Callable[[Any], Any]) -> bool:
            return all(
                self.agrees(i, change(results[i])).all() for i in (first, *range(len(results)))
            )

        if want.ndim == 2 and mended(np.transpose):
            return found("transposed")
        inputs = dict(zip(self.names, self.inputs[first], strict=False))
        if got.squeeze().shape != want.squeeze().shape:
            shapes = found("shape", *map(causes.describe_shape, (want.shape, got.shape)))
            return shapes._replace(
                message=f"{shapes.message[:-1]} {self._given(self.inputs[first])}."
            )
        ratio = constant_ratio(got.reshape(want.shape), want, self.tolerance)
        if ratio and mended(lambda result: result / ratio):
            lone = len(results) < 2
            if finding := causes.from_ratio(ratio, lone_number=lone, tolerance=self.tolerance):
                return finding
        for function, finding in self._repairs(answer):
            if self.gives(function, self.results, first):
                return finding
        if want.size == 2 and mended(lambda result: result.ravel()[::-1]):
            return found("order")
        case = causes.concrete_case(inputs, got[()], want[()], "your function gives")
        if finding := self._entries(results) or self._region(off):
            return Finding(finding.cause, f"{finding.message} {case.message}", case.spoiler)
        return case

    def _repairs(self, answer: Function) -> Iterator[tuple[Function, Finding]]:
        call, count = self.adapt(answer), len(self.names)

        def changed(new: Callable[[int, Inputs], Any]) -> Function:
            return lambda *inputs: call(*(new(index, inputs) for index in range(count)))

        def scaled(group: Sequence[int], scale: float) -> Function:
            return changed(lambda i, inputs: inputs[i] * scale if i in group else inputs[i])

        def swapped(pair: dict[int, int]) -> Function:
            return changed(lambda i, inputs: inputs[pair.get(i, i)])

        for size, scale in product((1, 2), (DEGREE, 1 / DEGREE)):
            yield from (
                (scaled(g, scale), found("degrees")) for g in combinations(range(count), size)
            )
        if isinstance(answer, FunctionType) and {"sin", "cos"} & set(answer.__code__.co_names):
            names = [{"sin": "cos", "cos": "sin"}.get(n, n) for n in answer.__code__.co_names]
            code = answer.__code__.replace(co_names=tuple(names))
            twin = FunctionType(
                code, answer.__globals__, None, answer.__defaults__, answer.__closure__
            )
            twin.__kwdefaults__ = answer.__kwdefaults__
            yield self.adapt(twin), found("sine-cosine")
        for one, other in combinations(range(count), 2):
            names = [quote(self.names[one]), quote(self.names[other])]
            yield swapped({one: other, other: one}), found("swapped-symbols", *names)

    def _region(self, off: Sequence[int]) -> Finding | None:
        """See if the failures are exactly the cases with one sign of one input."""
        if len(off) == len(self.inputs) or len(self.inputs) < 20:
            return None
        failed = np.isin(np.arange(len(self.inputs)), off)
        for name, column in zip(self.names, zip(*self.inputs, strict=True), strict=False):
            if all(isinstance(value, int | float) for value in column):
                for sign, word in ((0, "zero"), (-1, "negative"), (1, "positive")):
                    side = np.sign(column) == sign
                    if side[failed].all() and failed[side].mean() > 0.9 and side.mean() < 0.7:
                        return found("region", f"{quote(name)} is {word}")
        return None

    def _entries(self, results: Sequence[Any]) -> Finding | None:
        verdicts = [self.agrees(index, got) for index, got in enumerate(results)]
        shape = self.results[0].shape
        if not shape or any(verdict.shape != shape for verdict in verdicts):
            return None
        right = np.all(verdicts, axis=0)
        where = causes.describe_entries(np.flatnonzero(~right).tolist(), shape)
        negated = [self.agrees(index, -got) for index, got in enumerate(results)]
        if (right | np.all(negated, axis=0)).all():
            return Finding("sign", f"{found('sign', 'Part of the result').message} {where}")
        return found("entries", where) if right.any() else None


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


def _is_blank(function: Function) -> bool:
    """Tell whether the body is only ``...`` or ``pass``, with or without a docstring."""
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
    return isinstance(function, FunctionType) and all(
        step.opname in idle for step in dis.get_instructions(function)
    )
