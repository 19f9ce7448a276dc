"""What a user may hand over to be shown: a scene, a run, or a matplotlib figure."""

import sys
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from pendulum_kit.scene.scene import Scene

_FIGURE_PIXELS = 900  # along the longer side


def as_scene(result: Any, demand: str = "the function must return") -> Scene:
    """Return a scene as it is, a run as plots of its coordinates and outputs, a figure as an image.

    ``demand`` begins the message for anything else.
    """
    if isinstance(result, Scene):
        return result
    if hasattr(result, "evaluate") and hasattr(result, "coordinates"):
        scene = Scene(result)
        for name in (*result.coordinates, *result.outputs):
            scene.plot(name, getattr(result, name))
        return scene
    figure = getattr(result, "figure", None)  # Axes have one, and a figure is its own.
    if hasattr(figure, "savefig"):
        return _picture_of(figure)
    hint = ": is `return scene` missing?" if result is None else ""
    raise ValueError(f"{demand} a pk.Scene, a run or a matplotlib figure, got {result!r:.80}{hint}")


def _picture_of(figure: Any) -> Scene:
    file = BytesIO()
    dpi = _FIGURE_PIXELS / max(figure.get_size_inches())
    figure.savefig(file, format="tiff", dpi=dpi, bbox_inches="tight")  # TIFF is not compressed.
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)  # Otherwise Jupyter shows it again, and every move keeps one more.
    titles = ", ".join(filter(None, (axes.get_title() for axes in figure.axes)))
    scene = Scene(description=f"A figure: {titles}." if titles else "A figure.")
    scene.image(np.asarray(Image.open(file)))
    return scene
