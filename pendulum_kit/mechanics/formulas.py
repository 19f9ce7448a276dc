"""Turn the formulas that a page derives into numbers."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from .equations.compiling import Compiled, as_symbols, compile_formulas


class Formulas:
    """Named SymPy expressions, columns and matrices, made into one numerical function.

    Call it with a number or an array for each symbol, by name; a function of time `x` and its
    rate are `x` and `x_dot`. The result has an attribute for each formula and each value given.
    Samples run along the last axis, and 1/0 is not an error.

    >>> x, k = sp.symbols("x k")
    >>> Formulas(force=-k * x)(k=2, x=[1, 3]).force
    array([-2., -6.])
    """

    def __init__(self, **formulas: Any) -> None:
        matrices = {name: sp.Matrix([formula]) for name, formula in formulas.items()}
        entries = as_symbols(sp.Tuple(*(entry for matrix in matrices.values() for entry in matrix)))
        self._shapes = {name: [n for n in m.shape if n > 1] for name, m in matrices.items()}
        self.names: tuple[str, ...] = tuple(sorted({s.name for s in entries.free_symbols}))
        self._entries = entries.xreplace({s: self._argument(s.name) for s in entries.free_symbols})
        self._for_floats: dict[tuple[str, ...], Compiled] = {}

    def __call__(self, **values: Any) -> SimpleNamespace:
        self._require(values)
        samples = np.broadcast_shapes(*map(np.shape, values.values()))
        with np.errstate(all="ignore"):
            entries = iter(self._for_arrays(*(np.asarray(values[n], float) for n in self.names)))
        results = {}
        for name, shape in self._shapes.items():
            rows = np.empty((int(np.prod(shape)), *samples))
            for row in range(len(rows)):
                value = next(entries)
                is_complex = np.iscomplexobj(value)
                rows[row] = np.where(value.imag, np.nan, value.real) if is_complex else value
            results[name] = rows.reshape((*shape, *samples))
        return SimpleNamespace(**values | results)

    def function(self, *names: str, **constants: float) -> Callable[..., list[float]]:
        """Return a quick function of one float for each of `names`, which lists every entry."""
        self._require([*names, *constants])
        order = (*constants, *names)
        if order not in self._for_floats:
            arguments = [self._argument(name) for name in order]
            self._for_floats[order] = compile_formulas(arguments, self._entries)
        return partial(self._for_floats[order], *constants.values())

    @cached_property
    def _for_arrays(self) -> Compiled:
        arguments = [self._argument(name) for name in self.names]
        return compile_formulas(arguments, self._entries, arrays=True)

    def _argument(self, name: str) -> Any:
        """Return a symbol that is safe as a Python name, which "lambda" is not."""
        return sp.Symbol(f"_v{name.encode().hex()}")

    def _require(self, given: Iterable[str]) -> None:
        if missing := [name for name in self.names if name not in given]:
            raise ValueError(
                f"No value was given for {', '.join(missing)}. Add one, as in {missing[0]}=1."
            )
