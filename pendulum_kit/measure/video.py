"""A video's frames, one at a time and as a player shows them.

Pixels are counted from the top left one, with x to the right and y down.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pendulum_kit import checks

_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg plays a text file as if it were a film.
_PLANAR = {
    "yuv420p": np.uint8,
    "yuvj420p": np.uint8,
    "yuv420p10le": np.uint16,  # What phones record in high dynamic range.
}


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

    def colours(self, xs: range, ys: range) -> np.ndarray:
        """Return the brightness and two colour differences at some pixels, from 0 to 255.

        This reads the decoder's own planes, as converting a whole frame takes longer than
        decoding it. The ranges must start at even pixels, and step by 1 or an even number.
        """
        frame = self._decoded
        if frame.format.name not in _PLANAR:
            frame = self._decoded = frame.reformat(format="yuv420p")
        kind = _PLANAR[frame.format.name]
        colours = np.empty((3, len(ys), len(xs)), np.float32)
        for index, plane in enumerate(frame.planes):
            stored = np.frombuffer(plane, kind).reshape(plane.height, -1)[:, : plane.width]
            upright = self._upright(stored)
            if index == 0:
                colours[0] = upright[ys.start : ys.stop : ys.step, xs.start : xs.stop : xs.step]
                continue
            # Colour is stored once for each square of four pixels.
            step = max(xs.step // 2, 1)
            part = upright[ys.start // 2 :: step, xs.start // 2 :: step][: len(ys), : len(xs)]
            if xs.step == 1:
                part = part.repeat(2, axis=0).repeat(2, axis=1)[: len(ys), : len(xs)]
            colours[index] = part
        return colours / 4 if kind is np.uint16 else colours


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


class Video:
    """An open video file. Use it in a `with` block, and loop over `frames()` once.

    `duration` in seconds and `frame_count` are 0 if the file does not say. `damaged` is set if the
    frames end early because the rest of the file cannot be decoded.
    """

    def __init__(self, path: str | Path) -> None:
        import av  # Large and slow to load, and most lessons never need it.

        if not isinstance(path, str | Path):
            raise ValueError(
                f'path must be a file\'s name in quotes, like "swing.mp4", got {path!r}'
            )
        self.path = Path(path).expanduser()
        self.damaged = False
        self._errors = av.FFmpegError
        no_video = (
            f"{path} is not a video, or only part of it was uploaded. "
            "For a table of numbers, use pk.read_measurement."
        )
        try:
            # An absolute path, so that FFmpeg cannot take the name for a network address.
            self._container = _open(av.open, str(self.path.resolve()))
        except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
            raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
        except av.FFmpegError:
            raise ValueError(no_video) from None
        stream = self._container.streams.best("video")
        if stream is None or stream.codec_context is None or stream.name in _TEXT_CODECS:
            self._container.close()
            raise ValueError(no_video)
        self._stream: Any = stream
        self.frame_count: int = self._stream.frames
        self.duration = (self._container.duration or 0) / av.time_base

    def __enter__(self) -> "Video":
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def frames(self, first: int = 0) -> Iterator[Frame]:
        """Yield the frames from number `first`, counting from 0."""
        if not checks.at_least(0, "frame", first, "whole number").is_integer():
            raise ValueError(f"frame must be a whole number, counted from 0, got {first}")
        origin = float((self._stream.start_time or 0) * self._stream.time_base)
        stretch = float(self._stream.sample_aspect_ratio or 1)  # A pixel's width over its height.
        count = 0
        try:
            for count, decoded in enumerate(self._container.decode(self._stream), start=1):
                if decoded.time is None:
                    raise ValueError(f"The frames of {self.path} have no times. Save it as MP4.")
                if count == 1:
                    display = _display_matrix(decoded)
                if count > first:
                    if stretch != 1:
                        decoded = decoded.reformat(width=2 * round(decoded.width * stretch / 2))
                    yield Frame(decoded, decoded.time - origin, display)
        except self._errors:
            self.damaged = True
        if count <= first:
            raise ValueError(
                f"{self.path} has {count} readable frames, counted from 0, so no frame {first:g}."
            )
