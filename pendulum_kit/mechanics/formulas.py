"""Turn the formulas that a page derives into numbers."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from .equations import forms, inputs
from .equations.compiling import as_symbols


class Values(SimpleNamespace):
    """What `Formulas` gives: an attribute for each formula, and for each value that was given."""

    __slots__ = ("_formulas", "_given", "_samples")

    def __init__(self, formulas: "Formulas", given: Any, results: Any, samples: Any) -> None:
        super().__init__(**{**given, **results})
        self._formulas, self._given, self._samples = formulas, given, samples

    def evaluate(self, formula: Any, states: Mapping[Any, Any] | None = None) -> Any:
        """Return another formula in the same symbols at the same samples, as a run does."""
        if states:
            first = {name: np.ravel(value)[0] for name, value in self._given.items()}
            given = {str(as_symbols(sp.sympify(key))): value for key, value in states.items()}
            if strays := given.keys() - first.keys():
                raise forms.not_in_run(strays, first)
            return self._formulas(**first | given).evaluate(formula)
        form = forms.form_of(formula)
        return form.shaped(forms.by_name(form, vars(self), self._samples))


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
        self._form = forms.Form(entries, (), ())

    def __call__(self, **values: Any) -> Values:
        inputs.require_values(self.names, values)
        samples, results = np.broadcast_shapes(*map(np.shape, values.values())), {}
        rows = forms.by_name(self._form, values, samples)
        for name, shape in self._shapes.items():
            own, rows = rows[: math.prod(shape)], rows[math.prod(shape) :]
            results[name] = own.reshape((*shape, *samples))
        return Values(self, values, results, samples)

    def function(self, *names: str, **constants: float) -> Callable[..., list[float]]:
        """Return a quick function of one float for each of `names`, which lists every entry."""
        inputs.require_values(self.names, [*names, *constants])
        function = forms.compiled_in((*constants, *names), self._form.entries)
        return partial(function, *constants.values())
