"""Keep a state on its constraints: check a start, and assemble a linkage."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from scipy.linalg import qr
from scipy.optimize import least_squares

from .compiling import NO_VALUE, Array, Compiled
from .symbolic import Variables

_ROUNDING = 1e-6  # a start this near, as a share of its size, is moved onto the constraint


def damped(derivatives: Sequence[Any], recovery: Any) -> Any:
    """Given g and its derivatives, return what must be zero for g to return to zero and stay.

    This is Baumgarte's method. `recovery` is the rate, in 1/s, at which a drift dies away.
    """
    if len(derivatives) == 2:
        return derivatives[1] + recovery * derivatives[0]
    return derivatives[2] + 2 * recovery * derivatives[1] + recovery**2 * derivatives[0]


def differentiated(
    constraints: Sequence[Any], variables: Variables, explicit: dict[Any, Any]
) -> list[list[Any]]:
    """Return each constraint with its derivatives, up to the first that holds an acceleration."""
    chains = []
    for number, constraint in enumerate(constraints, 1):
        chain = [constraint.xreplace(explicit)]
        while len(chain) < 3 and not chain[-1].has(*variables.solved):
            chain.append(variables.rate_of(chain[-1]).xreplace(explicit))
        if not chain[-1].has(*variables.solved):
            raise ValueError(
                f"Constraint {number} must tie positions, or their rates, that the forces can "
                "change."
            )
        chains.append(chain)
    return chains


class Constraints:
    """The constraints as numbers, at two levels: on the positions, and then on the rates."""

    def __init__(
        self,
        chains: list[list[Any]],
        variables: Variables,
        explicit: dict[Any, Any],
        compile_: Callable[..., Compiled],
    ) -> None:
        is_rate = [rate in variables.solved and rate not in explicit for rate in variables.rates]
        self._chains, self._state, self._compile = chains, variables.state, compile_
        self._is_rate = np.array(is_rate)

    @cached_property
    def _levels(self) -> list[tuple[list[int], np.ndarray, Compiled]]:
        """For each level: its constraints, the entries that it moves, and its values and slopes."""
        levels = []
        for depth, moves in ((3, ~self._is_rate), (2, self._is_rate)):
            numbers = [n for n, chain in enumerate(self._chains) if len(chain) >= depth]
            if numbers:
                rows = sp.Matrix([self._chains[n][-depth] for n in numbers])
                table = rows.row_join(rows.jacobian(self._state))
                levels.append((numbers, moves, self._compile(tuple(table))))
        return levels

    @cached_property
    def _gradients(self) -> Compiled:
        rates = [y for y, is_rate in zip(self._state, self._is_rate, strict=True) if is_rate]
        on_rates = sp.Matrix([chain[-2] for chain in self._chains])
        return self._compile(tuple(on_rates.jacobian(rates)), arrays=True)

    def independence(self, settings: list[float], t: Array, states: Array) -> Array:
        """Return the volume that the gradients span at each time: 0 where constraints coincide."""
        with np.errstate(all="ignore"):
            entries = np.broadcast_arrays(t, *self._gradients(np.array(settings), t, states))[1:]
        gradients = np.transpose(entries).reshape(len(t), len(self._chains), -1)
        return np.sqrt(np.abs(np.linalg.det(gradients @ gradients.swapaxes(1, 2))))

    def may_coincide(self, settings: list[float], t: Array, states: Array) -> bool:
        """Say whether the constraints could have coincided between two of these samples."""
        if not self._chains:
            return False
        volume = self.independence(settings, t, states)
        return bool((np.minimum(volume[:-1], volume[1:]) < 2 * np.abs(np.diff(volume))).any())

    def nearest(
        self, settings: list[float], t: float, state: list[float], drift: float = 0.0
    ) -> list[float]:
        """Remove rounding from a state. One that truly breaks a constraint raises ValueError.

        `drift` is how far a solver may have let each entry stray, as a share of its size or of 1.
        """
        if not self._chains:
            return state
        values = np.array(state)
        own = values[: len(self._state)]
        for numbers, moves, function in self._levels:
            table = np.reshape(function(settings, t, values.tolist()), (len(numbers), -1))
            residuals, slopes = table[:, 0], table[:, 1:]
            allowed = np.abs(slopes) @ ((_ROUNDING + drift) * np.abs(own) + drift)
            allowed += 1e-9 * np.abs(slopes).sum(axis=1) * np.abs(own).max() + 1e-300
            worst = int(np.argmax(np.abs(residuals) / allowed))
            if not abs(residuals[worst]) <= allowed[worst]:
                is_derived = moves is self._is_rate and len(self._chains[numbers[worst]]) == 3
                raise ValueError(
                    f"constraint {numbers[worst] + 1}: its left side minus its right "
                    f"{'is changing at' if is_derived else 'is'} {residuals[worst]:.4g}"
                    f"{' per second' if is_derived else ''}, where it must be 0"
                )
            own[moves] -= np.linalg.lstsq(slopes[:, moves], residuals, rcond=None)[0]
        return values.tolist()

    def allowed_part(
        self, settings: list[float], t: float, state: list[float], change: list[float]
    ) -> list[float]:
        """Return as much of a change in the rates as keeps to the constraints."""
        if not self._levels:
            return change
        numbers, moves, function = self._levels[-1]
        slopes = np.reshape(function(settings, t, state), (len(numbers), -1))[:, 1:][:, moves]
        allowed, rows = np.array(change), np.flatnonzero(moves)
        allowed[rows] -= np.linalg.lstsq(slopes, slopes @ allowed[rows], rcond=None)[0]
        return allowed.tolist()

    def dependent(
        self, settings: list[float], t: float, state: list[float], among: Collection[int]
    ) -> list[int]:
        """Choose `among` the entries of a state those that the constraints settle most firmly."""
        chosen: list[int] = []
        for numbers, moves, function in self._levels:
            slopes = np.reshape(function(settings, t, state), (len(numbers), -1))[:, 1:]
            if columns := [column for column in among if moves[column]]:
                order = qr(slopes[:, columns], pivoting=True)[2]
                chosen += [columns[place] for place in order[: len(numbers)]]
        return chosen

    def assemble(
        self,
        settings: Callable[[list[float]], list[float]],
        state: list[float],
        free: Collection[int],
        t: float,
    ) -> list[float]:
        """Move the `free` entries of a state until every constraint holds, or raise ValueError."""
        values = np.array(state)
        is_free = np.isin(np.arange(len(self._state)), list(free))
        for numbers, moves, function in self._levels:
            columns = np.flatnonzero(moves & is_free)

            def table(
                x: Array, n: int = len(numbers), f: Compiled = function, at: Any = columns
            ) -> Array:
                values[at] = x
                return np.reshape(f(settings(values.tolist()), t, values.tolist()), (n, -1))

            if columns.size:
                values[columns] = _closest_fit(table, values[columns], columns)
        return self.nearest(settings(values.tolist()), t, values.tolist())


def _closest_fit(table: Callable[[Array], Array], guess: Array, columns: Any) -> Array:
    """Search from the guess, and then from ever further around it, until the residuals vanish."""
    random, best, least = np.random.default_rng(0), guess, np.inf
    for spread in (0, 0.01, 0.1, 0.3, 1, 1, 1, 2, 2, 3):
        try:
            found = least_squares(
                lambda x: table(x)[:, 0],
                guess + spread * random.standard_normal(len(guess)),
                lambda x: table(x)[:, 1 + columns],
                method="dogbox", xtol=1e-15, ftol=1e-12, gtol=None, max_nfev=60,
            )  # fmt: skip
        except NO_VALUE:
            continue
        if found.cost < least:
            best, least = found.x, found.cost
        if np.abs(found.fun).max() <= 1e-12 * np.abs(found.jac).max():
            break
    return best
