"""Something that happens during a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Event:
    """What to do each time a condition becomes true. With no action, it is only recorded.

    Parameters
    ----------
    name
        What the run's `events` call it.
    when
        An inequality, `sp.Eq(a, b)` for a crossing either way, or several joined by & and |.
    then
        New values for coordinates, rates or states, as formulas in the values just before.
    stop
        End the run here.
    go_to
        Go on under the equations of this phase: see `Phases`.

    Examples
    --------
    >>> Event(name="bounce", when=y < 0, then={y.diff(t): -e * y.diff(t)})  # doctest: +SKIP
    """

    name: str = "event"
    when: Any
    then: Mapping[Any, Any] = field(default_factory=dict)
    stop: bool = False
    go_to: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise ValueError(f'An event\'s name must be text in quotes, as in "{self.name}".')
        if not isinstance(self.then, Mapping):
            raise ValueError(
                f"then must say what changes to what, as in {{x.diff(t): 0}}, got {self.then}"
            )
        if self.go_to is not None and (self.stop or not isinstance(self.go_to, str)):
            raise ValueError(
                f"go_to must name a phase, in an event that does not stop, got {self.go_to}"
            )
