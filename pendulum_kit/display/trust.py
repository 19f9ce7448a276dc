"""What the player says of how long a run can be trusted."""

import math
from decimal import ROUND_FLOOR, Context
from typing import TypedDict

from pendulum_kit.scene.scene import Scene


class Trust(TypedDict):
    until: float | None  # s: where to mark the timeline, if anywhere
    known: bool
    text: str


def trust_in(scene: Scene, *, solve: bool = True) -> Trust | None:
    """Return the verdict on a run. Without ``solve``, say only what needs no second solve."""
    given = scene.trusted_until
    if given is None:
        return None
    if callable(given) and not solve:
        return {"until": None, "known": False, "text": "Checking how long this run can be trusted…"}
    until = float(given() if callable(given) else given)
    if math.isnan(until):
        raise ValueError("trusted_until must give a time in seconds, got nan")
    if until >= scene.t[-1]:
        return {"until": None, "known": True, "text": "This run can be trusted to its end."}
    # Three digits, and never more than was found.
    until = max(float(Context(3, ROUND_FLOOR).create_decimal(repr(until))), float(scene.t[0]))
    text = (
        f"Trust this run only until t = {until:g} s. After that (the striped part), "
        "a difference as small as the solver's error is enough to change the motion."
    )
    return {"until": until, "known": True, "text": text}
