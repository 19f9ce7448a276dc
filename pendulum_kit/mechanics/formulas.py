"""Turn the formulas that the arm's lessons derive into numbers that can be drawn."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp


class Formulas:
    """Named SymPy expressions, columns and matrices, made into one numerical function.

    Call it with a number or an array for each symbol, by name. The result has an attribute for
    each formula and each value given. Samples run along the last axis, and 1/0 is not an error.
    """

    def __init__(self, **formulas: Any) -> None:
        matrices = {name: sp.Matrix([formula]) for name, formula in formulas.items()}
        entries = sp.Tuple(*(entry for matrix in matrices.values() for entry in matrix))
        self._shapes = {name: [n for n in m.shape if n > 1] for name, m in matrices.items()}
        self._symbols = sorted(entries.free_symbols, key=str)
        self._function = sp.lambdify(self._symbols, list(entries), "numpy", docstring_limit=0)

    def __call__(self, **values: Any) -> SimpleNamespace:
        names = [symbol.name for symbol in self._symbols]
        if missing := [name for name in names if name not in values]:
            raise ValueError(
                f"No value was given for {', '.join(missing)}. Add one, as in {missing[0]}=1."
            )
        samples = np.broadcast_shapes(*map(np.shape, values.values()))
        with np.errstate(all="ignore"):
            entries = iter(self._function(*(np.asarray(values[name], float) for name in names)))
        results = {}
        for name, shape in self._shapes.items():
            rows = [np.broadcast_to(next(entries), samples) for _ in range(int(np.prod(shape)))]
            results[name] = np.array(rows, float).reshape((*shape, *samples))
        return SimpleNamespace(**values | results)
