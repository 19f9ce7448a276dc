"""Keep a state on its constraints: check a start, and assemble a linkage."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from scipy.linalg import qr
from scipy.optimize import least_squares

from .compiling import NO_VALUE, Array, Compiled
from .forms import stacked
from .symbolic import Variables

_ROUNDING = 1e-6  # a start this near, as a share of its size, is moved onto the constraint
_FIT = {"method": "dogbox", "xtol": 1e-15, "ftol": 1e-12, "gtol": None, "max_nfev": 60}


def damped(derivatives: Sequence[Any], recovery: Any) -> Any:
    """Given g and its derivatives, return what must be zero for g to return to zero and stay.

    This is Baumgarte's method. `recovery` is the rate, in 1/s, at which a drift dies away.
    """
    if len(derivatives) == 2:
        return derivatives[1] + recovery * derivatives[0]
    return derivatives[2] + 2 * recovery * derivatives[1] + recovery**2 * derivatives[0]


def in_accelerations(
    equations: Sequence[Any], variables: Variables, explicit: dict[Any, Any], recovery: Any
) -> tuple[list[Any], list[list[Any]]]:
    """Return the equations, with each constraint differentiated until it holds an acceleration.

    Return also each constraint's chain: itself, and those derivatives.
    """
    rows, chains = list(equations), list[list[Any]]()
    for row in (row for row, f in enumerate(equations) if not f.has(*variables.solved)):
        chain = [equations[row]]
        while len(chain) < 3 and not chain[-1].has(*variables.solved):
            chain.append(variables.rate_of(chain[-1]).xreplace(explicit))
        if not chain[-1].has(*variables.solved):
            raise ValueError(
                f"Constraint {len(chains) + 1} must tie positions, or their rates, that the forces "
                "can change."
            )
        rows[row], chains = damped(chain, recovery), [*chains, chain]
    return rows, chains


class Level(NamedTuple):
    """The constraints on the positions, or those on the rates."""

    numbers: list[int]
    moves: np.ndarray  # which entries of the state are changed to meet them
    own_slopes: tuple[Any, ...]  # the formulas for the slopes along those entries
    function: Compiled

    def at(self, settings: list[float], t: float, state: Any) -> tuple[Array, Array]:
        """Return each constraint's residual, and its slope along each entry of the state."""
        values = self.function(settings, t, np.asarray(state).tolist())
        table = np.array(values, float).reshape(len(self.numbers), -1)
        return table[:, 0], table[:, 1:]


class Constraints:
    """The constraints as numbers, at two levels: on the positions, and then on the rates."""

    def __init__(
        self, chains: list[list[Any]], state: list[Any], is_rate: Any, compile_: Callable[..., Any]
    ) -> None:
        self._chains, self._state, self._is_rate, self._compile = chains, state, is_rate, compile_

    @cached_property
    def _levels(self) -> list[Level]:
        levels = []
        for depth, moves in ((3, np.logical_not(self._is_rate)), (2, np.array(self._is_rate))):
            if numbers := [n for n, chain in enumerate(self._chains) if len(chain) >= depth]:
                rows = sp.Matrix([self._chains[n][-depth] for n in numbers])
                slopes = rows.jacobian(self._state)
                function = self._compile(tuple(rows.row_join(slopes)))
                levels.append(Level(numbers, moves, tuple(slopes[:, moves.tolist()]), function))
        return levels

    def independence(self, settings: list[float], t: Array, states: Array) -> Array:
        """Return the volume that the gradients span at each time: 0 where constraints coincide."""
        slopes = self._compile(self._levels[-1].own_slopes, arrays=True)
        with np.errstate(all="ignore"):
            entries = stacked(slopes(np.array(settings), t, states), t.shape)
        gradients = entries.T.reshape(len(t), len(self._chains), -1)
        return np.sqrt(np.abs(np.linalg.det(gradients @ gradients.swapaxes(1, 2))))

    def may_coincide(self, settings: list[float], t: Array, states: Array) -> bool:
        """Say whether the constraints could have coincided between two of these samples."""
        volume = self.independence(settings, t, states) if self._chains else np.ones(1)
        return bool((np.minimum(volume[:-1], volume[1:]) < 2 * np.abs(np.diff(volume))).any())

    def nearest(
        self, settings: list[float], t: float, state: list[float], drift: float = 0.0
    ) -> list[float]:
        """Remove rounding from a state. One that truly breaks a constraint raises ValueError.

        `drift` is how far a solver may have let each entry stray, as a share of its size or of 1.
        """
        values = np.array(state)
        own = values[: len(self._state)]
        for level in self._levels:
            residuals, slopes = level.at(settings, t, values)
            allowed = np.abs(slopes) @ ((_ROUNDING + drift) * np.abs(own) + drift)
            allowed += 1e-9 * np.abs(slopes).sum(axis=1) * np.abs(own).max() + 1e-300
            worst = int(np.argmax(np.abs(residuals) / allowed))
            if not abs(residuals[worst]) <= allowed[worst]:
                number, size = level.numbers[worst], f"{residuals[worst]:.4g}"
                is_derived = level is self._levels[-1] and len(self._chains[number]) == 3
                raise ValueError(
                    f"constraint {number + 1}: its left side minus its right is "
                    f"{f'changing at {size} per second' if is_derived else size}, "
                    "where it must be 0"
                )
            own[level.moves] -= np.linalg.lstsq(slopes[:, level.moves], residuals, rcond=None)[0]
        return values.tolist()

    def allowed_part(
        self, settings: list[float], t: float, state: list[float], change: list[float]
    ) -> list[float]:
        """Return as much of a change in the rates as keeps to the constraints."""
        if not self._levels:
            return change
        allowed, rows = np.array(change), np.flatnonzero(self._levels[-1].moves)
        slopes = self._levels[-1].at(settings, t, state)[1][:, rows]
        allowed[rows] -= np.linalg.lstsq(slopes, slopes @ allowed[rows], rcond=None)[0]
        return allowed.tolist()

    def free(self, settings: Any, t: float, state: list[float], among: list[int]) -> list[int]:
        """Return these entries of a state, less those that the constraints settle most firmly."""
        for level in self._levels:
            if columns := [column for column in among if level.moves[column]]:
                order = qr(level.at(settings, t, state)[1][:, columns], pivoting=True)[2]
                settled = np.take(columns, order[: len(level.numbers)])
                among = [column for column in among if column not in settled]
        return among

    def assemble(
        self, settings: Callable[..., Any], t: float, state: list[float], free: Collection[int]
    ) -> list[float]:
        """Move the `free` entries of a state until every constraint holds, or raise ValueError."""
        values = np.array(state)

        def tried(level: Level, columns: list[int], x: Array) -> tuple[Array, Array]:
            values[columns] = x
            residuals, slopes = level.at(settings(values.tolist()), t, values)
            return residuals, slopes[:, columns]

        for level in self._levels:
            if columns := [column for column in free if level.moves[column]]:
                values[columns] = _closest_fit(partial(tried, level, columns), values[columns])
        return self.nearest(settings(values.tolist()), t, values.tolist())


def _closest_fit(tried: Callable[[Array], tuple[Array, Array]], guess: Array) -> Array:
    """Search from the guess, and then from ever further around it, until the residuals vanish."""
    random, fits = np.random.default_rng(0), []
    for spread in (0, 0.01, 0.1, 0.3, 1, 1, 1, 2, 2, 3):
        start = guess + spread * random.standard_normal(len(guess))
        with suppress(*NO_VALUE):
            fits.append(least_squares(lambda x: tried(x)[0], start, lambda x: tried(x)[1], **_FIT))
            if np.abs(fits[-1].fun).max() <= 1e-12 * np.abs(fits[-1].jac).max():
                break
    return min(fits, key=lambda fit: fit.cost).x if fits else guess
