"""The result of a run, and the error for a run that could not be finished."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from pendulum_kit import checks

from .equations.compiling import Array
from .equations.forms import Form
from .peak import Peak, find_peak

# A field is computed from the times and the states, which hold one row for each variable.
Field = Callable[[Array, Array], ArrayLike]
_TIME = "time in seconds"


@dataclass(frozen=True, kw_only=True)
class Source:
    """What a run is read from, at whatever times."""

    fields: Mapping[str, Field]
    states_at: Callable[[Array], Array]
    end: float
    begin: float = 0.0
    coordinates: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    # From a formula, the times, the states and any other states to use: its form and its rows.
    evaluate: Callable[[Any, Array, Array, Mapping[Any, Any]], tuple[Form, Array]]
    events: Callable[[], list["Occurrence"]] = list
    phases: Mapping[str, Field] = field(default_factory=dict)
    trust: Callable[[], float] | None = None
    work: int = 0


class Occurrence(NamedTuple):
    """One firing of an event, with the fields on either side of it."""

    name: str
    t: float
    before: "Motion"
    after: "Motion"

    def __repr__(self) -> str:
        return f"<{self.name} at {self.t:.6g} s>"


class Motion:
    """A run, as returned by `simulate`: the times `t` in seconds, and an array for each field.

    The samples are closer together where the motion is fast. Use `at` for times of your own.
    `fields` names them all, `coordinates` the coordinates and states, and `outputs` the unknowns,
    outputs and integrals. `evaluations` is the solver's work, as `work_limit` counts it.
    """

    def __init__(self, times: Array, states: Array, source: Source) -> None:
        self._times, self._states, self._source = times, states, source
        self._fields: dict[str, Field] = {"t": lambda t, _: t, **source.fields}
        self.fields, self.evaluations = tuple(source.fields), source.work
        self.coordinates, self.outputs = source.coordinates, source.outputs
        for name in self._fields.keys() & {*vars(self), *vars(Motion)}:
            self.__getattr__(name)  # A user's own field comes first.

    @cached_property
    def events(self) -> list[Occurrence]:
        """Each event that fired: its `name`, its time `t`, and the fields `before` and `after`."""
        return self._source.events()

    @cached_property
    def trusted_until(self) -> float:
        """The time in seconds until which angles are right to 0.05 rad. It costs a second solve."""
        return self._source.trust() if self._source.trust else float(self._source.end)

    def evaluate(self, formula: Any, states: Mapping[Any, ArrayLike] | None = None) -> Any:
        """Return a formula in the system's symbols, accelerations included, at each of `t`.

        A column gives the shape (rows, times), and a matrix (times, rows, columns). With `states`,
        such as `{x: places, x.diff(t): speeds}`, those stand in for the times, and everything
        else is as at the first time.
        """
        shape = np.broadcast_shapes(*map(np.shape, states.values() if states else [self._times]))
        given = {key: np.broadcast_to(row, shape).ravel() for key, row in (states or {}).items()}
        with np.errstate(all="ignore"):
            form, rows = self._source.evaluate(formula, self._times.ravel(), self._states, given)
        return form.shaped(rows.reshape(len(rows), *shape))

    def during(self, phase: str) -> NDArray[np.bool_]:
        """Say, for each time, whether the run is in this phase."""
        if phase not in self._source.phases:
            known = ", ".join(self._source.phases) or "none"
            raise ValueError(f"This run has no phase called {phase!r}. It has {known}.")
        inside = self._source.phases[phase](self._times.ravel(), self._states)
        return np.reshape(inside, self._times.shape)[()]

    def peak(self, field: Any, *, start: float = 0, end: float | None = None) -> Peak:
        """Return the time `t` and the `value` of a field's true maximum, between the samples too.

        `field` is a name, a formula, or a function of the motion such as `lambda run: abs(run.x)`.
        """
        start = checks.number("start", start, _TIME) or self._source.begin
        end = self._source.end if end is None else checks.at_least(start, "end", end, _TIME)

        def read(motion: Motion) -> Array:
            if isinstance(field, sp.Expr):
                return motion.evaluate(field)
            values = getattr(motion, field) if isinstance(field, str) else field(motion)
            return np.broadcast_to(np.asarray(values, dtype=float), motion._times.shape)

        known = np.unique(self._times)
        times = np.array([start, *known[(known > start) & (known < end)], end])
        return find_peak(
            times, read(self.at(times)), lambda t: read(self.at(t.ravel())).reshape(t.shape)
        )

    def at(self, times: ArrayLike) -> "Motion":
        """Return the same fields at other times within the run, as accurately as the run itself.

        One time gives numbers; an array of times, in any order, gives arrays of its shape.
        """
        try:
            wanted = np.array(times, dtype=float)
        except (TypeError, ValueError):
            raise ValueError(f"times must be numbers in seconds, got {times!r}") from None
        begin, end = self._source.begin, self._source.end
        outside = ~((wanted >= begin - 1e-12 * end) & (wanted <= end + 1e-12 * end))
        if outside.any():
            raise ValueError(
                f"The time {wanted[outside][0]:.12g} s is outside the run, which covers "
                f"{begin:.12g} to {end:.12g} s. Choose a time in it, or simulate a longer duration."
            )
        ordered, places = np.unique(wanted.ravel().clip(begin, end), return_inverse=True)
        states = self._source.states_at(ordered)[:, places] if wanted.size else self._states[:, :0]
        return Motion(wanted, states, self._source)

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
    """A run that could not be finished.

    `partial` is the motion until then, or None; from `simulate_many`, it is a list. `reason` is
    "work-limit", "blow-up", "stalled", "no-value", "singular", "constraint", "switching" or
    "start": docs/models.md says what each means.
    """

    def __init__(self, message: str, partial: Any = None, reason: str = "stalled") -> None:
        super().__init__(message)
        self.partial, self.reason = partial, reason
