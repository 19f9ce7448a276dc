"""A video's frames, one at a time and as a player shows them.

Pixels are counted from the top left one, with x to the right and y down.
"""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pendulum_kit import checks

from .tables import existing_file

_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg plays a text file as if it were a film.
_TEN_BITS = "yuv420p10le"  # What phones record in high dynamic range.


class Frame:
    """One picture, at `t` seconds from the start of its video."""

    def __init__(self, decoded: Any, t: float, display: np.ndarray) -> None:
        self.t, self._decoded, self._display = t, decoded, display
        self.width, self.height = (abs(display.T) @ (decoded.width, decoded.height)).tolist()

    def picture(self) -> np.ndarray:
        """Return the pixels as rows, columns and red, green, blue."""
        return self._upright(self._decoded.to_ndarray(format="rgb24"))

    def _upright(self, stored: np.ndarray) -> np.ndarray:
        rightwards, downwards = self._display.sum(axis=0)
        return (stored if self._display[0, 0] else stored.swapaxes(0, 1))[::downwards, ::rightwards]

    def colours(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        """Return the brightness and two colour differences on a grid of pixels, from 0 to 255.

        This reads the decoder's own planes, as converting a whole frame takes longer than
        decoding it. Colour is stored once for each square of four pixels.
        """
        if self._decoded.format.name not in ("yuv420p", "yuvj420p", _TEN_BITS):
            self._decoded = self._decoded.reformat(format="yuv420p")
        kind, scale = (np.uint16, 4) if self._decoded.format.name == _TEN_BITS else (np.uint8, 1)
        colours = []
        for plane, side in zip(self._decoded.planes, (1, 2, 2), strict=True):
            stored = np.frombuffer(plane, kind).reshape(plane.height, -1)[:, : plane.width]
            colours.append(self._upright(stored)[ys[:, None] // side, xs // side])
        return np.divide(colours, scale, dtype=np.float32)


class Video:
    """A video file. Reading its first frame sets `duration` in seconds and `frame_count`.

    Those are 0 if the file does not say. `damaged` is set if the frames end early because the rest
    of the file cannot be decoded.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = existing_file(path)
        self.duration, self.frame_count, self.damaged = 0.0, 0, False

    def frames(self, first: int = 0) -> Generator[Frame, None, None]:
        """Yield the frames from number `first`, counting from 0."""
        import av  # Large and slow to load, and most lessons never need it.

        if not checks.at_least(0, "frame", first, "whole number").is_integer():
            raise ValueError(f"frame must be a whole number, counted from 0, got {first}")
        count = 0
        try:
            # An absolute path, so that FFmpeg cannot take the name for a network address.
            with _open(av.open, str(self.path.resolve())) as container:
                self.duration = (container.duration or 0) / av.time_base
                for count, frame in enumerate(self._decode(container), start=1):
                    if count > first:
                        yield frame
        except av.FFmpegError:
            self.damaged = True
        if not count:
            raise ValueError(
                f"{self.path} is not a video, or only part of it was uploaded. "
                "For a table of numbers, use pk.read_measurement."
            )
        if count <= first:
            raise ValueError(
                f"{self.path} has {count} readable frames, counted from 0, so no frame {first:g}."
            )

    def _decode(self, container: Any) -> Iterator[Frame]:
        stream, display = container.streams.best("video"), None
        if stream is None or stream.codec_context is None or stream.name in _TEXT_CODECS:
            return
        self.frame_count, origin = stream.frames, float((stream.start_time or 0) * stream.time_base)
        stretch = float(stream.sample_aspect_ratio or 1)  # A pixel's width over its height.
        for decoded in container.decode(stream):
            if decoded.time is None:
                raise ValueError(f"The frames of {self.path} have no times. Save it as MP4.")
            display = _display_matrix(decoded) if display is None else display
            if stretch != 1:
                decoded = decoded.reformat(width=2 * round(decoded.width * stretch / 2))
            yield Frame(decoded, decoded.time - origin, display)


def _display_matrix(decoded: Any) -> np.ndarray:
    """Return the matrix by which a stored (x, y) is turned or mirrored for showing.

    A phone stores each picture as its sensor saw it, with this matrix beside it.
    """
    stored = decoded.side_data.get("DISPLAYMATRIX")
    matrix = np.eye(2) if stored is None else np.frombuffer(stored, np.int32).reshape(3, 3)[:2, :2]
    nearest = np.eye(2) if abs(matrix[0, 0]) >= abs(matrix[0, 1]) else np.eye(2)[::-1]
    return (np.sign(matrix) * nearest).astype(int)


def _open(open_file: Callable[..., Any], name: str) -> Any:
    """Open a video whose title may not be UTF-8. Only PyAV before 19 needs, and takes, the hint."""
    try:
        return open_file(name)
    except UnicodeDecodeError:
        return open_file(name, metadata_errors="ignore")
