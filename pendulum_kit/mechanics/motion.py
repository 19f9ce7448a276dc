"""The result of a run, and the error for a run that could not be finished."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
# A field is computed from the times and the states, which hold one row for each variable.
Field = Callable[[Array, Array], ArrayLike]


class Motion:
    """A run, as returned by `simulate`: the times `t` in seconds, and an array for each field.

    The samples are closer together where the motion is fast. Use `at` for times of your own.
    """

    def __init__(
        self,
        times: Array,
        states: Array,
        fields: Mapping[str, Field],
        states_at: Callable[[Array], Array],
        end: float,
    ) -> None:
        self._times = times
        self._states = states
        self._fields: dict[str, Field] = {"t": lambda t, _: t, **fields}
        self._states_at = states_at
        self._end = end

    def at(self, times: ArrayLike) -> "Motion":
        """Return the same fields at other times within the run, as accurately as the run itself.

        One time gives numbers; an array of times, in any order, gives arrays of its shape.
        """
        try:
            wanted = np.array(times, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(f"times must be numbers in seconds, got {times!r}") from None
        rounding = 1e-12 * self._end
        outside = ~((wanted >= -rounding) & (wanted <= self._end + rounding))
        if outside.any():
            raise ValueError(
                f"The time {wanted[outside][0]:.12g} s is outside the run, which covers 0 to "
                f"{self._end:.12g} s. Choose a time in that range, or simulate a longer duration."
            )
        states = np.empty((len(self._states), 0))
        if wanted.size:
            ordered, places = np.unique(wanted.ravel().clip(0, self._end), return_inverse=True)
            states = self._states_at(ordered)[:, places]
        return Motion(wanted, states, self._fields, self._states_at, self._end)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._fields:
            raise AttributeError(f"This motion has no {name!r}. It has {', '.join(self._fields)}.")
        with np.errstate(all="ignore"):  # A Piecewise also evaluates the branches it discards.
            computed = self._fields[name](self._times.ravel(), self._states)
        # A copy, so that `motion.theta *= 180 / pi` cannot spoil the other fields.
        values = np.array(np.broadcast_to(computed, self._times.size), dtype=float)
        self.__dict__[name] = values.reshape(self._times.shape) if self._times.ndim else values[0]
        return self.__dict__[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._fields})

    def __repr__(self) -> str:
        count = self._times.size
        when = f"t = {self._times.item():g} s" if count == 1 else f"{count} times"
        return f"<{type(self).__name__} at {when}: {', '.join(self._fields)}>"


class SolverError(ValueError):
    """A run that could not be finished. `partial` is the motion until then, or None."""

    def __init__(self, message: str, partial: Motion | None = None) -> None:
        super().__init__(message)
        self.partial = partial


def state_fields(names: Sequence[str]) -> dict[str, Field]:
    """Return fields that read the rows of the states, in the order of `names`."""

    def row(index: int) -> Field:
        return lambda _, states: states[index]

    return {name: row(index) for index, name in enumerate(names)}
