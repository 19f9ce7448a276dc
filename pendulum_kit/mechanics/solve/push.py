"""The direction of the steady push that takes over from an event's blows, once they are spent."""

import math
from collections.abc import Callable
from itertools import compress
from operator import mul

from ..equations.model import Model

Jump = Callable[[list[float], float, list[float]], list[float]]  # of settings, time and state

_PROBE = 1e-4  # of the state's size. With less, rounding makes the push too rough on a curve.


class Push:
    """How `jump` answers a small speed into a surface, for each unit of that speed.

    For a hold of order 1, the depth takes the place of the speed. `outside` is the sign of the
    surface's g on the side that the motion stays on.
    """

    def __init__(self, model: Model, switch: int, order: int, outside: float, jump: Jump) -> None:
        self._allowed_part, self._normal = (
            model.constraints.allowed_part,
            model.normal(switch, order),
        )
        self._outside, self._jump = outside, jump

    def __call__(self, settings: list[float], t: float, y: list[float]) -> list[float]:
        outwards = self._outwards(settings, t, y)
        allowed = self._allowed_part(settings, t, y, outwards)
        gain = sum(map(mul, outwards, allowed))
        inwards = [-part / gain for part in allowed]
        probe = _PROBE * math.hypot(1, *compress(y, inwards)) / math.hypot(*inwards)
        hits = ([a + n * probe * b for a, b in zip(y, inwards, strict=True)] for n in range(3))
        answers = [self._jump(settings, t, hit) for hit in hits]
        # The slope of a parabola through the three answers, less the speed that was put in.
        return [
            (4 * (once - still) - (twice - still)) / (2 * probe) - part
            for part, still, once, twice in zip(inwards, *answers, strict=True)
        ]

    def repels(self, settings: list[float], t: float, y: list[float]) -> bool:
        """Say whether the event takes away all of such a speed, as a floor does."""
        try:
            return sum(map(mul, self._outwards(settings, t, y), self(settings, t, y))) > 0.999
        except ZeroDivisionError:  # Nothing can move across the surface.
            return False

    def _outwards(self, settings: list[float], t: float, y: list[float]) -> list[float]:
        return [self._outside * slope for slope in self._normal(settings, t, y)]
