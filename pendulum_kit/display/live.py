"""The kernel's end of a live player. The page's end is player/link.js."""

import traceback
from typing import Any
from uuid import uuid4

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from pendulum_kit.display import bundle
from pendulum_kit.display.memory import in_jupyterlab, on_rerun
from pendulum_kit.display.packing import pack_assets, pack_scene
from pendulum_kit.display.saved import saved_output
from pendulum_kit.display.trust import trust_in
from pendulum_kit.scene.scene import Scene

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class LivePlayer(anywidget.AnyWidget):
    _esm = "export default " + bundle.shared("widget.js", "liveWidget")
    _css = bundle.stylesheet()

    scene = traitlets.Bytes().tag(sync=True)
    assets = traitlets.Bytes().tag(sync=True)
    answers = traitlets.Int().tag(sync=True)  # How many solves have ended, well or badly.
    error = traitlets.Unicode().tag(sync=True)
    verdict = traitlets.Dict().tag(sync=True)  # The trust in a run, with that run's revision.
    pinned = traitlets.Dict(None, allow_none=True).tag(sync=True, echo_update=False)
    place = traitlets.Int().tag(sync=True)  # See memory.py.
    comm_id = traitlets.Unicode().tag(sync=True)
    slider_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)

    revision = 0
    _asset_keys: frozenset[str] = frozenset()

    def open(self) -> None:
        """Wait for `appear`, so that the page gets the widget and its first run in one message."""
        if self.comm_id:
            super().open()

    def publish(self, scene: Scene, **extras: Any) -> None:
        """Send a new run, and its meshes and pictures only if the page lacks any."""
        data = scene.encode() | extras | {"trust": trust_in(scene, solve=False)}
        packet, assets = pack_scene(data | {"revision": self.revision + 1}, self._asset_keys)
        self._shown, self._data, self.revision = scene, data, self.revision + 1
        if self.revision == 1 or not self._asset_keys.issuperset(assets):
            self.assets, self._asset_keys = pack_assets(assets), frozenset(assets)
        self.scene = packet

    def appear(self, sliders: list[Any]) -> None:
        """Show the player under its sliders, and after it the copy that the file keeps."""
        self.comm_id = self._model_id = uuid4().hex
        self.slider_ids = [each.model_id for each in sliders]
        self.open()
        panel = [ipywidgets.Box(sliders, _dom_classes=["pk-sliders"])] if sliders else []
        whole = ipywidgets.VBox([*panel, self], _dom_classes=["pk-explorer"])
        self.on_msg(self._on_request)
        on_rerun(lambda: close(whole, *panel, self))
        view = {"model_id": whole.model_id, "version_major": 2, "version_minor": 0}
        display({_WIDGET_VIEW: view, "text/plain": ""}, raw=True)
        # In JupyterLab the page adds the still picture and asks for the verdict, both later.
        display(self._copy(whole=not in_jupyterlab()), raw=True, display_id=self.comm_id)

    def _on_request(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        match request:  # The page asks once the sliders are at rest; a later run outdates these.
            case {"judge": self.revision}:
                self._judge()
            case {"save": self.revision} if self._copied != (self.revision, self.pinned):
                display(self._copy(whole=True), raw=True, display_id=self.comm_id, update=True)

    def _judge(self) -> None:
        if self.verdict.get("revision") != self.revision:
            try:
                trust = trust_in(self._shown)
            except (Exception, KeyboardInterrupt) as error:  # The run itself is good to look at.
                text = f"How long this run can be trusted is not known: {explain(error)}"
                trust = {"until": None, "known": False, "text": text}
            self._data["trust"] = trust
            self.verdict = {"revision": self.revision, "trust": trust}

    def _copy(self, whole: bool) -> dict[str, str]:
        if whole:
            self._judge()
        self._copied = whole and (self.revision, self.pinned)
        name = f"pk-saved-{self.comm_id}"
        return saved_output(self._data, name=name, pinned=self.pinned, still=whole)


def explain(error: BaseException) -> str:
    """Return an error as a sentence for the player to show."""
    if isinstance(error, KeyboardInterrupt):
        return "The calculation was interrupted"
    if isinstance(error, ValueError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {place.name}, line {place.lineno}: {error}"


def close(*widgets: Any) -> None:
    """Close widgets, and the layouts and styles that they own."""
    for widget in widgets:
        for part in (widget, widget.layout, getattr(widget, "style", widget)):
            part.close()
