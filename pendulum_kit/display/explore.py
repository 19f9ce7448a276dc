"""Sliders that re-solve a system: each move is one call in the kernel and one message back."""

import math
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import copy_context
from time import monotonic
from typing import TYPE_CHECKING, Any

import ipywidgets
import traitlets
from IPython.display import display

from pendulum_kit.display.live import LivePlayer, close, explain
from pendulum_kit.display.memory import in_jupyterlab, in_kernel, on_rerun, recall
from pendulum_kit.display.saved import saved_output
from pendulum_kit.display.slider import Slider, as_sliders, tidy
from pendulum_kit.display.trust import trust_in
from pendulum_kit.scene.results import as_scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Sliders = Mapping[str, Slider | tuple[float, ...] | ipywidgets.ValueWidget]

_PATIENCE = 0.15  # s


def explore(function: Callable[..., Any], sliders: Sliders, *, live: bool = True) -> "Explorer":
    """Show the scene that ``function`` returns, and call it again whenever a slider moves.

    Running the cell again keeps the sliders where they are, unless their defaults have changed.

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
    return Explorer(function, sliders, live)


def show(scene: Any) -> None:
    """Show one scene, or the plots of one run, in the player with no sliders."""
    scene = as_scene(scene, "show needs")
    data = scene.encode()
    if in_jupyterlab():  # A widget, only so that the page can draw the still picture.
        player = LivePlayer()
        player.publish(scene)
        player.appear([])
    elif in_kernel():
        display(saved_output({**data, "trust": trust_in(scene)}), raw=True)


def figure(scene: Any, *, time: float | None = None) -> "Figure":
    """Return a matplotlib figure of a scene, or of the plots of a run, at a time in seconds."""
    from pendulum_kit.display.still import draw

    data = as_scene(scene, "figure needs").encode()
    start, end = data["t"][[0, -1]]
    if time is not None and not start <= time <= end:
        raise ValueError(f"time must be within the run, {start:g} to {end:g} s, got {time}")
    return draw(data, start if time is None else time)


class Explorer:
    """What ``explore`` returns: ``scene`` is the one on show, ``sliders`` the widgets by name."""

    def __init__(self, function: Callable[..., Any], sliders: Any, live: bool) -> None:
        self._function = function
        self._given = as_sliders(sliders, function)
        self.sliders = {
            name: slider.widget(name, live) if isinstance(slider, Slider) else slider
            for name, slider in self._given.items()
        }
        self._defaults = self._values()
        self._setting = True  # While we move sliders ourselves, they must not start a solve.
        self._memory = memory = recall()
        self._player = LivePlayer(place=memory.place, pinned=memory.pinned)
        self._player.observe(lambda change: setattr(memory, "pinned", change.new), "pinned")
        self._player.on_msg(self._on_request)
        on_rerun(self._close)
        for widget in self.sliders.values():
            widget.observe(self._on_slider, "value")
        self._start()
        self._setting = False
        if in_kernel():
            self._player.appear(list(self.sliders.values()))

    @property
    def error(self) -> str:
        """What went wrong at the last move of a slider, or an empty string."""
        return self._player.error

    def _ipython_display_(self) -> None:
        """Show nothing more as a cell's last value: ``explore`` has shown it already."""

    def _values(self) -> dict[str, Any]:
        return {name: tidy(widget, widget.value) for name, widget in self.sliders.items()}

    def _set(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            self.sliders[name].value = value

    def _moved(self) -> dict[str, Any]:
        """Return the sliders that are not at their defaults, as a `Memory` holds them."""
        moved = {}
        for name, value in self._values().items():
            widget, default = self.sliders[name], self._defaults[name]
            if _is_plain(value) and _is_plain(default) and value != default:
                moved[name] = {"label": _label(name, widget), "default": default, "value": value}
        return moved

    def _start(self) -> None:
        """Solve with the settings of the cell's last run, where they still apply."""
        for name, widget in self.sliders.items():
            if isinstance(kept := self._memory.sliders.get(name), dict):
                with suppress(KeyError, traitlets.TraitError):  # Such as an option that has gone.
                    widget.value = kept["value"]
                if self._moved().get(name) != kept:  # Its default, label or range was edited.
                    widget.value = self._defaults[name]
        if not self._moved():
            return self._solve(self._moved())
        try:
            return self._solve(self._moved(), "Your earlier settings are back: Reset undoes them.")
        except (Exception, KeyboardInterrupt) as error:
            remark = f"Your earlier settings no longer work: {explain(error)}"
        self._set(self._defaults)
        return self._solve(self._memory.sliders, remark)  # They stay stored until a slider moves.

    def _solve(self, kept: dict[str, Any], remark: str = "") -> None:
        """Call the function, and show its scene."""
        began, arguments = monotonic(), self._values()
        for name, slider in self._given.items():
            if isinstance(slider, Slider):
                arguments[name] = slider.in_si(arguments[name])
        scene = as_scene(self._function(**arguments), "the function under the sliders must return")
        for names, _ in scene.handles:
            if unknown := set(names) - set(arguments):
                raise ValueError(f"a handle sets {unknown}, but the sliders are {list(arguments)}")
        settings = [_setting(name, widget) for name, widget in self.sliders.items()]
        listed = ", ".join(f"{each['label']} = {each['text']}" for each in settings)
        caption = listed and f"A saved run with {listed}. Run the notebook to use the sliders."
        extras = {"settings": settings, "caption": caption, "kept": kept, "remark": remark}
        self._player.publish(scene, **extras, solveSeconds=monotonic() - began)
        self.scene, self._memory.sliders = scene, kept

    def _on_slider(self, change: Any) -> None:
        if not self._setting and tidy(change.owner, change.new) != tidy(change.owner, change.old):
            self._update(dict)

    def _on_request(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        match request:
            case {"drag": drag}:
                self._update(lambda: self._dragged(**drag))
            case {"reset": True}:
                self._update(lambda: self._defaults)

    def _dragged(self, index: int, x: float, y: float) -> dict[str, float]:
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
        message = {"solving": self._player.answers + 1}
        busy = threading.Timer(_PATIENCE, copy_context().run, [self._player.send, message])
        busy.start()
        with self._player.hold_sync():
            try:
                self._setting = True
                self._set(changes())
                self._solve(self._moved())
                self._player.error = ""
            except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it in the log.
                self._player.error = explain(error)
            finally:
                busy.cancel()
                self._setting = False
                self._player.answers += 1

    def _close(self) -> None:
        self._player.on_msg(self._on_request, remove=True)
        for name, widget in self.sliders.items():
            widget.unobserve(self._on_slider, "value")
            if widget is not self._given[name]:
                close(widget)
        close(self._player)


def _is_plain(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, int | float) and math.isfinite(value))


def _label(name: str, widget: ipywidgets.ValueWidget) -> str:
    return getattr(widget, "description", "") or name


def _setting(name: str, widget: ipywidgets.ValueWidget) -> dict[str, Any]:
    """Return a control's label and its value, as text and, if it is one, as a number."""
    value = tidy(widget, widget.value)
    is_number = _is_plain(value) and not isinstance(value, str)
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return {
        "label": _label(name, widget),
        "text": str(getattr(widget, "label", None) or text),
        "number": float(value) if is_number else None,
    }
