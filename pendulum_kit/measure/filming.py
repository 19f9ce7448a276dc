"""Tracking as a student meets it: a frame to click on, and the track drawn."""

import warnings
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from pendulum_kit.display.explore import explore, show
from pendulum_kit.display.slider import Slider
from pendulum_kit.scene.scene import Scene

from .progress import in_notebook, progress
from .tracking import Bob, Track
from .video import Video

_LATEST_START = 600  # frames; reaching one means decoding all those before it
_picks: dict[tuple[object, ...], tuple[int, int, int]] = {}  # by the file and the starting point


def track(path: str | Path, *, x: float, y: float, frame: int = 0) -> Track:
    """Follow a bob or ball through a video, and show its track over the first frame.

    Parameters
    ----------
    path
        A video from a fixed camera, in which the bob has one plain colour of its own.
    x, y
        A pixel in the bob, from the top left. `pk.pick_point` finds it with a click.
    frame
        The frame in which the bob is there, counted from 0. Tracking starts from it.

    Returns
    -------
    The columns `t` in seconds and `x` and `y` in pixels, with y down. Where the bob was lost they
    are NaN, and `lost` lists those stretches of time.
    """
    video = Video(path)
    with progress("Following the bob") as advance, closing(video.frames(frame)) as frames:
        first = next(frames)
        picture, bob = first.picture(), Bob(first, x, y)
        rows = [(first.t, *bob.centre)]
        for later in frames:
            rows.append((later.t, *bob.find(later)))
            advance(later.t / video.duration if video.duration else 0)
    if len(rows) == 1:
        raise ValueError(f"{path} has nothing after frame {frame}, so there is nothing to follow.")
    data = Track(np.array(rows), picture, video.damaged, bob.radius)
    if in_notebook():
        show(_track_scene(data))
    elif not data.is_complete:
        warnings.warn(data.summary, stacklevel=2)
    return data


def pick_point(
    path: str | Path, *, x: float | None = None, y: float | None = None, frame: int = 0
) -> "PickedPoint":
    """Show a frame of a video, with a ring that jumps to a click.

    The result's `x`, `y` and `frame` follow the ring, ready for `pk.track`. The arguments say
    where the ring starts: in the middle, unless they are given and inside the picture. When the
    same call is made again, the ring starts where it was left.
    """
    video, point = Video(path), PickedPoint()
    call = video.path.resolve(), video.path.stat().st_size, x, y, frame
    x, y, frame = _picks.get(call, (x, y, frame))
    picture = lru_cache(maxsize=1)(lambda number: next(video.frames(number)).picture())

    def draw(x: float, y: float, frame: float) -> Scene:
        point.x, point.y, point.frame = _picks[call] = round(x), round(y), round(frame)
        scene = Scene(description="A frame of the video, with a ring to put on the bob.")
        scene.image(picture(point.frame))
        scene.handle((x, y), ("x", "y"))
        scene.note(f"Click on the middle of the bob. The ring is at {point!r}.")
        return scene

    sliders = {}
    for name, value, size in zip("xy", (x, y), picture(frame).shape[1::-1], strict=True):
        start = round(value) if value is not None and 0 <= value <= size - 1 else size // 2
        sliders[name] = Slider(value=start, min=0, max=size - 1, step=1, unit="px", label=name)
    last = max(min((video.frame_count or np.inf) - 1, _LATEST_START), frame, 1)
    sliders["frame"] = Slider(value=frame, min=0, max=last, step=1)
    point.sliders = explore(draw, sliders, live=False).sliders
    return point


class PickedPoint(SimpleNamespace):
    """Where the ring is now: `x` and `y` in pixels, and the number of the `frame`."""

    def __repr__(self) -> str:
        return f"x={self.x}, y={self.y}, frame={self.frame}"


def _track_scene(data: Track) -> Scene:
    scene = Scene(description="The first frame, with a dot wherever the bob was found.")
    scene.image(data.picture)
    x, y = data["x"], data["y"]
    scene.markers(x, y, color="blue", size=1.5)
    before_gap = np.isnan(np.append(x[1:], 0))
    scene.markers(x[before_gap], y[before_gap], color="orange", size=4)
    for name, values in (("x", x), ("y, downwards", y)):
        scene.plot(name, values, x=data.t, x_label="t (s)", unit="px", colors=["blue"])
    scene.note(data.summary + (" Orange marks where it was last seen." if data.lost else ""))
    return scene
