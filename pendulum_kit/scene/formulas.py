"""SymPy formulas in place of numbers.

A call that is given formulas waits in a queue, with all the calls after it. When the scene is first
read, its run evaluates every formula in one step, and the calls are made with the numbers.
"""

import sys
from collections.abc import Callable, Mapping
from functools import lru_cache, partial, wraps
from types import TracebackType
from typing import Any, ParamSpec

import numpy as np
import sympy as sp

_Arguments = ParamSpec("_Arguments")
_Formulas = tuple[sp.Expr, ...]


def substituted(value: Any, replace: Callable[[sp.Expr], Any]) -> Any:
    """Copy nested lists, dictionaries and matrices, putting ``replace(f)`` for each formula f."""
    if value is None or isinstance(value, (float, int, str)):  # The commonest cases, for speed.
        return value
    if isinstance(value, sp.MatrixBase):
        value = value.flat() if 1 in value.shape else value.tolist()
    elif isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if isinstance(value, tuple | list):
        return tuple(substituted(part, replace) for part in value)
    if isinstance(value, Mapping):
        return {name: substituted(part, replace) for name, part in value.items()}
    if isinstance(value, sp.Expr):
        is_constant = value.is_number and value.is_extended_real
        return float(value) if is_constant else replace(value)
    return value


def formulas_in(value: Any) -> tuple[Any, _Formulas]:
    """Return a copy of ``value``, and the formulas that it holds."""
    found: dict[sp.Expr, sp.Expr] = {}
    return substituted(value, lambda formula: found.setdefault(formula, formula)), tuple(found)


@lru_cache(maxsize=64)  # A slider draws the same formulas at every move.
def column(formulas: _Formulas) -> sp.ImmutableMatrix:
    return sp.ImmutableMatrix(formulas)


class Queue:
    """The calls on one scene and its plots that wait for the values of their formulas."""

    def __init__(self, run: Any) -> None:
        self.run = run
        self._calls: list[tuple[Callable[..., None], Any, _Formulas, TracebackType]] = []

    def add(self, method: Callable[..., None], *arguments: Any) -> None:
        """Make a call now if it can be made, and otherwise keep it."""
        copy, formulas = formulas_in(arguments) if self.run is not None else (None, ())
        if not formulas and not self._calls:
            return method(*arguments[0], **arguments[1])
        caller = sys._getframe()
        while caller.f_back and caller.f_globals.get("__package__") == __package__:
            caller = caller.f_back
        line = TracebackType(None, caller, caller.f_lasti, caller.f_lineno)
        self._calls.append((method, copy, formulas, line))

    def finish(self) -> None:
        """Make the calls that wait. An error points to the line that asked for the faulty one."""
        calls, self._calls = self._calls, []
        try:
            values = self._values(tuple(dict.fromkeys(f for call in calls for f in call[2])))
        except ValueError:  # Each call then evaluates its own, which finds the one at fault.
            values = {}
        for done, (method, arguments, formulas, line) in enumerate(calls, 1):
            try:
                named, keyed = substituted(arguments, (values or self._values(formulas)).get)
                method(*named, **keyed)
            except (TypeError, ValueError) as error:
                self._calls = calls[done:]
                raise error.with_traceback(line) from None

    def _values(self, formulas: _Formulas) -> dict[sp.Expr, Any]:
        """Return an array for each formula, or one number if it never changes."""
        if not formulas:
            return {}
        rows = np.reshape(self.run.evaluate(column(formulas)), (len(formulas), -1))
        constant = (rows == rows[:, :1]).all(axis=1)
        return {f: row[0] if c else row for f, row, c in zip(formulas, rows, constant, strict=True)}


def takes_formulas(method: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
    """Let a method of a drawing, written for numbers, take formulas in any argument."""

    @wraps(method)
    def queued(self: Any, *named: Any, **keyed: Any) -> None:
        self._queue.add(partial(method, self), named, keyed)

    return queued  # type: ignore[return-value]
