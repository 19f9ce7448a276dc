"""What a diagnosis needs to know of an exercise, whether it asks for formulas or a function."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pendulum_kit.practice.compare.angles import Angles
from pendulum_kit.practice.compare.tree import Node
from pendulum_kit.practice.diagnose.causes import found
from pendulum_kit.practice.diagnose.repairs import DEGREE
from pendulum_kit.practice.diagnose.samples import Samples
from pendulum_kit.practice.feedback import Finding


@dataclass(frozen=True, kw_only=True)
class Question:
    """The right answer and the declared mistakes, each as a ``list`` node of entries."""

    samples: Samples
    shape: tuple[int, ...]
    varies: bool  # false if the answer is only numbers
    tolerance: float
    angles: Angles
    is_equation: bool = False
    mistakes: Sequence[tuple[Node, Finding]] = ()
    units: Mapping[str, Any] = field(default_factory=dict)
    of_entry: Callable[[int], "Question"] | None = None

    @property
    def expected(self) -> Node:
        return self.samples.expected

    @property
    def is_lone_number(self) -> bool:
        return not self.varies and len(self.expected.args) == 1

    def other_units(self, answer: Node) -> Iterator[tuple[Node, Finding]]:
        """Yield `answer` with its own angles in the unit and the range that are asked for."""
        units = self.angles.each(len(answer.args))
        for asked, given, scale in (
            ("radians", "degrees", DEGREE),
            ("degrees", "radians", DEGREE**-1),
        ):
            if asked in units or not (any(units) or self.varies):
                entries = [
                    entry * scale if unit == asked or not any(units) else entry
                    for entry, unit in zip(answer.args, units, strict=True)
                ]
                subject = "This" if any(units) else "If this is an angle, it"
                message = f"{subject} is in {given}, and the question asks for {asked}."
                yield Node("list", *entries), Finding("degrees", message)
        if self.angles != self.samples.angles:
            turned = self.angles.nearest_trees(answer.args, self.expected.args)
            yield Node("list", *turned), found("turns")
