"""Sliders that re-solve a system: each move is one call in the kernel and one message back."""

import math
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextvars import copy_context
from time import monotonic
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets
import traitlets
from IPython import get_ipython
from IPython.display import display

from pendulum_kit.display import bundle
from pendulum_kit.display.packing import pack_assets, pack_scene
from pendulum_kit.display.saved import saved_output
from pendulum_kit.display.slider import Slider, as_sliders, tidy
from pendulum_kit.display.trust import Trust, final_trust, trust_so_far
from pendulum_kit.scene.results import as_scene
from pendulum_kit.scene.scene import Scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Sliders = Mapping[str, Slider | tuple[float, ...] | ipywidgets.ValueWidget]

_PATIENCE = 0.15  # s
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def explore(function: Callable[..., Any], sliders: Sliders, *, live: bool = True) -> "Explorer":
    """Show the scene that ``function`` returns, and call it again whenever a slider moves.

    Parameters
    ----------
    function
        Takes each slider's value as the keyword argument of the same name. Returns a Scene, a
        run or a matplotlib figure.
    sliders
        ``{name: (min, max)}``, or a ``pk.Slider`` for more choices, or any ipywidgets control.
    live
        False waits until a slider is let go, which suits a slow model.
    """
    explorer = Explorer(function, sliders, live)
    if _in_kernel():
        explorer._display()
    return explorer


def show(scene: Any) -> None:
    """Show one scene, or the plots of one run, in the player with no sliders."""
    scene = as_scene(scene, "show needs")
    data = scene.encode()
    if _in_kernel():
        display(saved_output({**data, "trust": final_trust(scene)}), raw=True)


def figure(scene: Any, *, time: float | None = None) -> "Figure":
    """Return a matplotlib figure of a scene, or of the plots of a run, at a time in seconds."""
    from pendulum_kit.display.still import draw

    data = as_scene(scene, "figure needs").encode()
    start, end = data["t"][[0, -1]]
    if time is not None and not start <= time <= end:
        raise ValueError(f"time must be within the run, {start:g} to {end:g} s, got {time}")
    return draw(data, start if time is None else time)


class _Player(anywidget.AnyWidget):
    _esm = bundle.script("widget.js")
    _css = bundle.stylesheet()

    scene = traitlets.Bytes().tag(sync=True)
    assets = traitlets.Bytes().tag(sync=True)
    answers = traitlets.Int().tag(sync=True)  # How many solves have ended, well or badly.
    error = traitlets.Unicode().tag(sync=True)
    verdict = traitlets.Dict().tag(sync=True)  # The trust in a run, with that run's revision.
    comm_id = traitlets.Unicode().tag(sync=True)
    slider_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    saved_name = traitlets.Unicode().tag(sync=True)
    saved_revision = traitlets.Int().tag(sync=True)


class Explorer:
    """What ``explore`` returns: ``scene`` is the one on show, ``sliders`` the widgets by name."""

    def __init__(self, function: Callable[..., Any], sliders: Any, live: bool) -> None:
        self._function = function
        self._given = sliders = as_sliders(sliders, function)
        self._start = {name: slider.value for name, slider in sliders.items()}
        # Solved before any widget exists, so that a mistake leaves only its own traceback.
        self.scene = self._solve(self._start)
        self.sliders = {
            name: slider.widget(name, live) if isinstance(slider, Slider) else slider
            for name, slider in sliders.items()
        }
        self._settings = self._read_settings()  # Those of `scene`, whatever the sliders do next.
        self._setting = False
        self._revision = 0
        self._assets: set[str] = set()
        self._boxes: list[ipywidgets.Box] = []
        self._player = _Player()
        self._player.on_msg(self._on_request)
        for widget in self.sliders.values():
            widget.observe(self._on_slider, "value")

    def _ipython_display_(self) -> None:
        """Show nothing more as a cell's last value: ``explore`` has shown it already."""

    def _solve(self, shown: dict[str, Any]) -> Scene:
        arguments = {
            name: slider.in_si(shown[name]) if isinstance(slider, Slider) else shown[name]
            for name, slider in self._given.items()
        }
        scene = as_scene(self._function(**arguments), "the function under the sliders must return")
        for names, _ in scene.handles:
            if unknown := set(names) - set(shown):
                raise ValueError(f"a handle sets {unknown}, but the sliders are {list(shown)}")
        return scene

    def _read_settings(self) -> list[dict[str, Any]]:
        return [_setting(name, widget) for name, widget in self.sliders.items()]

    def _send(self, scene: Scene, solve_seconds: float = 0.0) -> None:
        settings = self._read_settings()
        extras = {"settings": settings, "trust": trust_so_far(scene), "solveSeconds": solve_seconds}
        packet, assets = pack_scene({**scene.encode(), **extras, "revision": self._revision + 1})
        self.scene, self._settings = scene, settings
        self._revision += 1
        if not self._assets.issuperset(assets):
            self._player.assets = pack_assets(assets)
            self._assets = set(assets)
        self._player.scene = packet

    def _display(self) -> None:
        _close_on_rerun(self)
        with self._player.hold_sync():
            self._player.saved_name = f"pk-saved-{self._player.model_id}"
            self._player.saved_revision = 1
            self._player.comm_id = self._player.model_id
            self._player.slider_ids = [widget.model_id for widget in self.sliders.values()]
            self._send(self.scene)
        panel = ipywidgets.Box(list(self.sliders.values()), _dom_classes=["pk-sliders"])
        whole = ipywidgets.VBox([panel, self._player], _dom_classes=["pk-explorer"])
        self._boxes = [whole, panel]
        view = {"model_id": whole.model_id, "version_major": 2, "version_minor": 0}
        display({_WIDGET_VIEW: view, "text/plain": ""}, raw=True)
        display(self._saved_output(), raw=True, display_id=self._player.saved_name)

    def _judge(self) -> Trust | None:
        """Work out how long the run on show can be trusted, once, and tell the player."""
        if self._player.verdict.get("revision") != self._revision:
            try:
                trust = final_trust(self.scene)
            except (Exception, KeyboardInterrupt) as error:  # The run itself is good to look at.
                text = f"How long this run can be trusted is not known: {_explain(error)}"
                trust = {"until": None, "text": text}
            self._player.verdict = {"revision": self._revision, "trust": trust}
        return self._player.verdict["trust"]

    def _saved_output(self) -> dict[str, str]:
        """Return the run on show as the output that the notebook's file keeps."""
        data = {**self.scene.encode(), "settings": self._settings, "trust": self._judge()}
        settings = ", ".join(f"{each['label']} = {each['text']}" for each in self._settings)
        caption = f"A saved run with {settings}. Run the notebook to use the sliders."
        names = f"{self._player.saved_name} pk-run-{self._revision}"
        return saved_output(data, name=names, caption=caption)

    def _on_slider(self, change: Any) -> None:
        if not self._setting and tidy(change.owner, change.new) != tidy(change.owner, change.old):
            self._update(dict)

    def _on_request(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        match request:
            case {"drag": drag}:
                self._update(lambda: self._dragged(**drag))
            case {"reset": True}:
                self._update(lambda: self._start)
            # The player asks for these once the sliders are at rest; a later run outdates them.
            case {"judge": self._revision}:
                self._judge()
            case {"save": self._revision} if self._player.saved_revision != self._revision:
                name = self._player.saved_name
                display(self._saved_output(), raw=True, display_id=name, update=True)
                self._player.saved_revision = self._revision
            case {"copy": self._revision}:  # A reloaded page drops that update, and asks for this.
                self._player.send({"copy": self._saved_output()})

    def _dragged(self, plot: int | None, index: int, x: float, y: float) -> dict[str, float]:
        names, convert = self.scene.handles[index]
        moved = {}
        for name, value in zip(names, convert(x, y) if convert else (x, y), strict=True):
            low, step = self.sliders[name].min, self.sliders[name].step
            moved[name] = low + round((value - low) / step) * step if step else float(value)
        return moved

    def _update(self, changes: Callable[[], dict[str, Any]]) -> None:
        """Move any number of sliders, solve once, and send the new scene or what went wrong."""
        # Every message costs the browser a frame, so only a slow solve says that it is busy.
        # ipykernel 7.0 cannot send from a thread that lacks this one's context.
        busy = threading.Timer(_PATIENCE, copy_context().run, [self._player.send, "busy"])
        busy.start()
        with self._player.hold_sync():
            try:
                self._setting = True
                for name, value in changes().items():
                    self.sliders[name].value = value
                began = monotonic()
                scene = self._solve({name: tidy(w, w.value) for name, w in self.sliders.items()})
                self._send(scene, monotonic() - began)
                self._player.error = ""
            except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it in the log.
                self._player.error = _explain(error)
            finally:
                busy.cancel()
                busy.join()
                self._setting = False
                self._player.answers += 1

    def _close(self) -> None:
        self._player.on_msg(self._on_request, remove=True)
        ours = [self._player, *self._boxes]
        for name, widget in self.sliders.items():
            widget.unobserve(self._on_slider, "value")
            if widget is not self._given[name]:
                ours += [widget, widget.style]
        for widget in ours:
            widget.close()
            if isinstance(widget, ipywidgets.DOMWidget):
                widget.layout.close()


def _in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def _setting(name: str, widget: ipywidgets.ValueWidget) -> dict[str, Any]:
    """Return a control's label and its value, as text and, if it is one, as a number."""
    value = tidy(widget, widget.value)
    is_number = isinstance(value, int | float) and math.isfinite(value)
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return {
        "label": getattr(widget, "description", "") or name,
        "text": str(getattr(widget, "label", None) or text),
        "number": float(value) if is_number else None,
    }


def _explain(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "The calculation was interrupted"
    if isinstance(error, ValueError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {place.name}, line {place.lineno}: {error}"


# Widgets live until they are closed, so each cell's are closed when it is run again or deleted.
_by_cell: defaultdict[str, list[Explorer]] = defaultdict(list)


def _cell_metadata() -> dict[str, Any]:
    return get_ipython().kernel.get_parent().get("metadata", {})


def _close_on_rerun(explorer: Explorer) -> None:
    if cell := _cell_metadata().get("cellId"):
        _by_cell[cell].append(explorer)
        get_ipython().events.register("pre_run_cell", _close_stale)


def _close_stale(_info: object) -> None:
    metadata = _cell_metadata()
    for cell in [metadata.get("cellId", ""), *metadata.get("deletedCells", [])]:
        for explorer in _by_cell.pop(cell, []):
            explorer._close()
