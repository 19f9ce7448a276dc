"""Draw a student's answer as a ghost, beside the right one."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pendulum_kit.mechanics.solve.limits import trial
from pendulum_kit.scene.bounds import reach
from pendulum_kit.scene.results import as_scene
from pendulum_kit.scene.scene import Scene

Picture = Callable[..., Any]  # It returns a scene, or a run.
_ENDS = "Your motion ends at {:.3g} s, because the solver could not follow it any further."


def comparison(picture: Picture, right: Any, answer: Callable[[], Any], /, **values: Any) -> Scene:
    """Return the picture of `right`, with that of ``answer()`` as its ghost."""
    scene = as_scene(picture(right, **values), "picture must return")
    try:
        with trial() as stops, np.errstate(all="ignore"):
            yours = as_scene(picture(answer(), **values))
            drawn = yours.encode()
    except Exception as error:  # The student's answer may be anything.
        # The kit's own errors, and an author's, are ValueErrors that hold a sentence.
        reason = f": {error}" if isinstance(error, ValueError) else " with these values"
        scene.note(f"Your answer cannot be drawn{reason.rstrip('.')}.")
        return scene
    # A note that only the right answer earns could give that answer away.
    theirs = " ".join(note for note in yours.notes if note not in scene.notes)
    scene.notes[:] = [note for note in scene.notes if note in yours.notes]
    warnings = [_ENDS.format(stop.partial.t[-1]) for stop in stops[:1]]
    warnings = warnings or [*_warnings(scene.encode(), drawn)]
    for note in [f"With your answer: {theirs}"] * bool(theirs) + warnings:
        scene.note(note)
    scene.ghost(yours, label="yours")
    return scene


def _warnings(right: dict[str, Any], yours: dict[str, Any]) -> Iterator[str]:
    """Explain why part of a ghost may not be seen."""
    if _has_gaps(yours) and not _has_gaps(right):
        yield "Your answer is not drawn where it has no real value."
    # The player widens its frame for a ghost, but only by the picture's own size on each side.
    size = max(high - low for low, high in right["bounds"])
    for axis, bounds in enumerate(right["bounds"]):
        own = [*bounds, *(reach(right["marks"], axis) or ())]
        ends = reach(yours["marks"], axis)
        if ends and (ends[0] < min(own) - size or ends[1] > max(own) + size):
            yield "Your answer is far from the right one, so part of it may be outside the picture."
            return


def _has_gaps(data: Any) -> bool:
    if isinstance(data, dict) and data.get("kind") == "text":
        return False  # The label of an arrow with no length is hidden in that way.
    if isinstance(data, dict | list | tuple):
        return any(map(_has_gaps, data.values() if isinstance(data, dict) else data))
    return isinstance(data, float | np.ndarray) and bool(np.isnan(data).any())
