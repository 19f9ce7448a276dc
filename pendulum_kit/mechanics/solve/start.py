"""Check where a run begins: the equations must have an answer there, and only one."""

import math
from collections.abc import Mapping
from copy import copy
from functools import partial

import numpy as np

from ..equations import linear
from ..equations.compiling import NO_VALUE
from ..equations.model import Model
from ..motion import SolverError
from .limits import Trouble, as_trouble

_SINGULAR = (
    "the equations do not fix every acceleration. Their mass matrix is singular: look for a mass "
    "or length that is zero, or a pose in which constraints coincide"
)


class Start:
    """The parameters, the solver's first vector `y`, and its `rates`."""

    def __init__(
        self, model: Model, parameters: Mapping[str, float], t: float, y: list[float]
    ) -> None:
        self.parameters, self.y, self._calls = parameters, y, model.python_calls
        arguments = model.settings(model.constants(parameters), t, y), t, y
        self._ask = partial(model.values, self._calls, *arguments)
        self._answers = self._ask()
        try:
            if linear.is_singular(model.mass(*arguments)):
                raise Trouble("singular", _SINGULAR)
            self.rates = [float(rate) for rate in model.derivative(*arguments)]
            if not all(map(math.isfinite, self.rates)):
                raise OverflowError
        except (Trouble, *NO_VALUE) as error:
            where = ", ".join(f"{name} = {x:g}" for name, x in zip(model.names, y, strict=False))
            why = as_trouble(error)
            raise SolverError(f"At t = {t:g}, {where}, {why.text}.", None, why.reason) from None
        self.require_the_same_answers()

    def nudged(self) -> "Start":
        """Change the last digits, which finds out a balance that depends on them."""
        other = copy(self)
        other.y = [value * (1 + 3e-14 * math.cos(i * i)) for i, value in enumerate(self.y)]
        return other

    def require_the_same_answers(self) -> None:
        """Refuse a memory or noise. The solver asks at trial states, and out of order."""
        for call, old, new in zip(self._calls, self._answers, self._ask(), strict=True):
            if not np.isclose(old, new, 1e-9, 0, equal_nan=True):
                raise ValueError(
                    f"The Python function {call.written} gave {old:.6g} and then {new:.6g} for the "
                    "same inputs, so it has a memory or noise, which cannot be solved. Make a "
                    "memory a state of the system. For a sampled controller, set a state whose "
                    "rate is 0 in an event on sp.Eq(sp.Mod(t, period), 0). Give noise as a table."
                )
