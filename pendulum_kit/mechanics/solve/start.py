"""Check where a run begins: the equations must have an answer there, and only one."""

import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from ..equations import linear
from ..equations.compiling import NO_VALUE
from ..equations.model import Model
from ..motion import SolverError
from .limits import Trouble, as_trouble


class Start:
    """The parameters, the solver's first vector `y`, and its `rates`."""

    def __init__(
        self, model: Model, parameters: Mapping[str, float], t: float, y: list[float]
    ) -> None:
        self.parameters, self.y, self._model = parameters, y, model
        self._arguments = model.settings(model.constants(parameters), t, y), t, y
        self._answers = self._ask_python_functions()
        try:
            if linear.is_singular(model.mass(*self._arguments)):
                raise Trouble(
                    "singular",
                    "the equations do not fix every acceleration. Their mass matrix is singular: "
                    "look for a mass or length that is zero"
                    + ", or a pose in which the constraints coincide"
                    * model.is_constrained,
                )
            self.rates = [float(rate) for rate in model.derivative(*self._arguments)]
            if not all(map(math.isfinite, self.rates)):
                raise OverflowError
        except (Trouble, *NO_VALUE) as error:
            where = ", ".join(f"{name} = {x:g}" for name, x in zip(model.names, y, strict=False))
            why = as_trouble(error)
            raise SolverError(f"At t = {t:g}, {where}, {why.text}.", None, why.reason) from None
        self.require_the_same_answers()

    def require_the_same_answers(self) -> None:
        """Refuse a memory or noise. The solver asks at trial states, and out of order."""
        calls, answers = self._model.python_calls, self._ask_python_functions()
        for call, old, new in zip(calls, self._answers, answers, strict=False):
            if not np.isclose(old, new, 1e-9, 0, equal_nan=True):
                raise ValueError(
                    f"The Python function {call.written} gave {old:.6g} and then {new:.6g} for the "
                    "same inputs, so it has a memory or noise, which cannot be solved. Make a "
                    "memory a state of the system. For a sampled controller, set a state whose "
                    "rate is 0 in an event on sp.Eq(sp.Mod(t, period), 0). Give noise as a table."
                )

    def _ask_python_functions(self) -> list[float]:
        with suppress(*NO_VALUE):
            if self._model.python_calls:
                return self._model.compiled(self._model.python_calls)(*self._arguments)
        return []
