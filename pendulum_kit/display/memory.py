"""What a cell remembers between its runs: its players' settings, and the widgets to close.

The kernel remembers until it restarts. JupyterLab also keeps the settings in the cell's metadata
(see player/jupyterlab/widget.js), and sends that to the kernel whenever the cell is run.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from IPython import get_ipython


@dataclass
class Memory:
    """The reader's work on one player. A notebook's file stores this, so its form is fixed."""

    place: int = 0  # Among the players of its cell that have sliders.
    # Each slider that was moved, by name: {"label": ..., "default": ..., "value": ...}.
    sliders: dict[str, Any] = field(default_factory=dict)
    pinned: dict[str, Any] | None = None  # A StoredRun of player/types.js.


_memories: dict[tuple[str, int], Memory] = {}
_players_so_far: defaultdict[str, int] = defaultdict(int)
_closers: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def in_jupyterlab() -> bool:
    """Say whether JupyterLab or Notebook 7 is running this cell: only they send this key."""
    return "recordTiming" in _request()


def recall() -> Memory:
    """Return the memory of the next player of the cell that is running."""
    if not (cell := _request().get("cellId")):
        return Memory()
    place = _players_so_far[cell]
    _players_so_far[cell] += 1
    memory = Memory(place)
    with suppress(KeyError, TypeError, ValueError):  # Nothing is stored, or it was edited by hand.
        stored = _request()["pendulum_kit"]["players"][str(place)]
        memory.sliders = dict(stored["sliders"])
        memory.pinned = dict(stored["pinned"])
    return _memories.setdefault((cell, place), memory)


def on_rerun(close: Callable[[], None]) -> None:
    """Call ``close`` when this cell is run again or deleted: widgets live until they are closed."""
    if cell := _request().get("cellId"):
        _closers[cell].append(close)
        get_ipython().events.register("pre_run_cell", _close_stale)


def _request() -> dict[str, Any]:
    return get_ipython().kernel.get_parent().get("metadata", {}) if in_kernel() else {}


def _close_stale(_info: object) -> None:
    for cell in [_request().get("cellId", ""), *_request().get("deletedCells", [])]:
        _players_so_far.pop(cell, None)
        for close in _closers.pop(cell, []):
            close()
