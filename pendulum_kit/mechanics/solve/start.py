"""Refuse a start at which the equations have no answer, or no single one."""

import math
from contextlib import suppress

import numpy as np

from ..equations import linear
from ..equations.compiling import NO_VALUE
from ..equations.model import Model
from ..motion import SolverError
from .limits import Trouble, as_trouble


def checked_derivative(
    model: Model, settings: list[float], t: float, y: list[float]
) -> list[float]:
    """Evaluate the equations once, and explain a state in which they have no answer."""
    try:
        if linear.is_singular(model.mass(settings, t, y)):
            raise Trouble(
                "singular",
                "the equations do not fix every acceleration. Their mass matrix is singular: look "
                "for a mass or length that is zero"
                + ", or a pose in which the constraints lock or coincide"
                * model.is_constrained,
            )
        rates = [float(rate) for rate in model.derivative(settings, t, y)]
        if not all(map(math.isfinite, rates)):
            raise OverflowError
    except (Trouble, *NO_VALUE) as error:
        where = ", ".join(f"{name} = {x:g}" for name, x in zip(model.names, y, strict=False))
        trouble = as_trouble(error)
        raise SolverError(f"At t = {t:g}, {where}, {trouble.text}.", None, trouble.reason) from None
    return rates


class Answers:
    """What a model's Python functions answer at one state, which must never change.

    The solver asks at trial states, out of order, and so cannot serve a memory or noise.
    """

    def __init__(self, model: Model, settings: list[float], t: float, y: list[float]) -> None:
        self._model, self._arguments = model, (settings, t, y)
        self._first = self._ask()
        self.require_the_same()

    def require_the_same(self) -> None:
        for call, old, new in zip(self._model.python_calls, self._first, self._ask(), strict=False):
            if not np.isclose(old, new, 1e-9, 0, equal_nan=True):
                raise ValueError(
                    f"The Python function {call.written} gave {old:.6g} and then {new:.6g} for the "
                    "same inputs, so it has a memory or noise, which cannot be solved. Make "
                    "a memory a state of the system. For a sampled controller, set a state whose "
                    "rate is 0 in an event on sp.Eq(sp.Mod(t, period), 0). Give noise as a table."
                )

    def _ask(self) -> list[float]:
        with suppress(*NO_VALUE):
            if self._model.python_calls:
                return self._model.compiled(self._model.python_calls)(*self._arguments)
        return []
