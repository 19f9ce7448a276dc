"""A scene: everything that one player shows of one run."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit.scene.bounds import Range, checked_range, extremes, finite_range
from pendulum_kit.scene.colors import PALETTE, checked_color
from pendulum_kit.scene.drawing import Drawing, Point, Track, numbers
from pendulum_kit.scene.picture import checked_pixels, compressed
from pendulum_kit.scene.plot import Plot

if TYPE_CHECKING:
    from pendulum_kit.scene.shape import Shape


class Scene(Drawing):
    """Marks in 2D, shapes in 3D and plots, all on one clock.

    Parameters
    ----------
    t
        The times of the samples in seconds, in rising order. Leave it out for a still picture.
    description
        What a reader who cannot see the picture should be told.
    speed
        Simulated seconds for each real second; below 1 is slow motion.
    x_limits, y_limits
        The part of the plane to show, in metres. By default everything fits.
    trusted_until
        The time in seconds after which the run may be wrong, for the player to mark. Give a
        function, ``lambda: run.trusted_until``, and it is called only once the slider is at rest.
    """

    def __init__(
        self,
        *,
        t: ArrayLike | None = None,
        description: str = "",
        speed: float = 1,
        x_limits: Range | None = None,
        y_limits: Range | None = None,
        trusted_until: float | Callable[[], float] | None = None,
    ) -> None:
        times = np.zeros(1) if t is None else numbers("t", t)
        if times.ndim != 1 or not times.size or not np.isfinite(times).all():
            raise ValueError("t must be a list of finite times in seconds, such as motion.t")
        if (np.diff(times) < 0).any():
            raise ValueError("t must be in rising order: sort the times first")
        if not 0 < speed < np.inf:
            raise ValueError(f"speed must be positive (1 is real time), got {speed}")
        super().__init__(len(times))
        self.t = times
        self._description = str(description)
        self._speed = float(speed)
        self._limits = [checked_range("x_limits", x_limits), checked_range("y_limits", y_limits)]
        self.trusted_until = _checked_trust(trusted_until)
        self._plots: list[Plot] = []
        self._readouts: list[dict[str, Any]] = []
        self._notes: list[str] = []
        self._ghosts: list[tuple[Scene, str]] = []
        self._shapes: list[Shape] = []
        self._curves: list[dict[str, Any]] = []
        self._arrows: list[dict[str, Any]] = []
        self._camera: dict[str, float] = {}

    @property
    def notes(self) -> list[str]:
        """The sentences under the picture."""
        return list(self._notes)

    @property
    def plots(self) -> dict[str, Plot]:
        """The graphs by title, each with its ``x`` and its ``series``."""
        return {plot._axes["title"]: plot for plot in self._plots}

    @property
    def readouts(self) -> dict[str, np.ndarray]:
        """The readouts by name, each with a value for every time."""
        return {each["name"]: np.full(self._samples, each["value"]) for each in self._readouts}

    def plot(
        self,
        title: str,
        series: Mapping[str, ArrayLike] | ArrayLike,
        *,
        unit: str = "",
        x: ArrayLike | None = None,
        x_label: str = "",
        log: bool = False,
        limits: Range | None = None,
        x_limits: Range | None = None,
        colors: Sequence[str] = (),
        dashed: Sequence[str] = (),
    ) -> Plot:
        """Add a graph of one array, or of ``{name: array}``, against time or against ``x``.

        ``log`` makes the vertical axis logarithmic; ``dashed`` lists the curves to dash.
        """
        across = self.t if x is None else numbers("x", x)
        if across.ndim != 1:
            raise ValueError(f"x must be a list of numbers, got shape {across.shape}")
        if log and limits is not None and limits[0] <= 0:
            raise ValueError(f"limits must be positive on a log axis, got {limits}")
        axes = {"title": str(title), "unit": str(unit), "xLabel": str(x_label), "log": bool(log)}
        plot = Plot(
            self.t, across, {**axes, "timed": x is None and not x_label}, [x_limits, limits]
        )
        plot._add_series(series if isinstance(series, Mapping) else {title: series}, colors, dashed)
        self._plots.append(plot)
        return plot

    def image(self, pixels: ArrayLike) -> None:
        """Begin the scene with a picture, such as a video frame: ``pixels[row, column]``.

        The marks that follow are in its pixels, x to the right and y down from the top left one.
        A click anywhere on it brings the nearest handle there.
        """
        if self._marks:
            raise ValueError("a scene takes one image, which must come before its other marks")
        array = checked_pixels(pixels)
        rows, columns = array.shape[:2]
        x, y = (-0.5, columns - 0.5), (-0.5, rows - 0.5)
        image = compressed(array.tobytes(), array.shape)
        self._add("image", "ink", image=image, rows=rows, columns=columns, x=x, y=y)
        self._limits = [self._limits[0] or x, self._limits[1] or y]
        self._y_down = True

    def arrow(
        self, start: Point, vector: Point, *, scale: float = 1, color: str = "red", label: str = ""
    ) -> None:
        """Draw a vector from ``start``, ``scale`` metres long for each of its units.

        Pairs ``(x, y)`` go in the 2D picture, and triples ``(x, y, z)`` in the 3D view.
        """
        tail, shift = self._triple("an arrow's start", start), self._triple("its vector", vector)
        if tail and shift:
            style = {"color": checked_color(color), "label": str(label)}
            self._arrows.append({"at": tail, "shift": [scale * part for part in shift], **style})
        elif tail or shift:
            raise ValueError("an arrow's start and vector must both be (x, y), or both (x, y, z)")
        else:
            super().arrow(start, vector, scale=scale, color=color, label=label)

    def readout(self, name: str, value: ArrayLike, *, unit: str = "") -> None:
        """Show the present value of a quantity under the timer."""
        track = self._track(name, value)
        self._readouts.append({"name": str(name), "value": track, "unit": str(unit)})

    def note(self, text: str) -> None:
        """Add a sentence under the picture, such as a result or a warning about this run."""
        self._notes.append(str(text))

    def ghost(self, other: "Scene", *, label: str = "ghost") -> None:
        """Draw another scene faintly with this one; its plots go onto ours of the same title."""
        if not isinstance(other, Scene) or other is self:
            raise ValueError(f"a ghost must be another Scene, got {other!r:.80}")
        self._ghosts.append((other, str(label)))

    def add(self, *shapes: "Shape") -> None:
        """Put shapes into the 3D view."""
        for shape in shapes:
            if not hasattr(shape, "vertices"):
                raise ValueError(f"add takes pk.Shape objects, as in add(a, b); got {shape!r:.80}")
        self._shapes.extend(shapes)

    def curve(
        self,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike = 0,
        *,
        color: str = "grey",
        width: float = 1.5,
        dashed: bool = False,
        trail: bool = False,
    ) -> None:
        """Draw a line in the 3D view; a ``trail`` has a point for each time and grows with it."""
        read = self._track if trail else numbers
        parts = [read(name, part) for name, part in zip("xyz", (x, y, z), strict=True)]
        points = np.column_stack(np.broadcast_arrays(*parts, *[self.t] * trail)[:3])
        style = {"color": checked_color(color), "width": width, "dashed": dashed, "trail": trail}
        self._curves.append({"points": points, **style})

    def camera(
        self,
        *,
        azimuth: float | None = None,
        elevation: float | None = None,
        zoom: float | None = None,
        grid: float | None = None,
    ) -> None:
        """Set where the 3D view starts (radians), and the height of its ground grid (metres)."""
        given = {"azimuth": azimuth, "elevation": elevation, "zoom": zoom, "grid": grid}
        chosen = {name: float(value) for name, value in given.items() if value is not None}
        for name, value in chosen.items():
            if not np.isfinite(value) or (name == "zoom" and value <= 0):
                raise ValueError(f"{name} must be finite, and a zoom positive, got {value}")
        self._camera = chosen

    def _triple(self, name: str, point: Point) -> list[Track] | None:
        """Return the tracks of (x, y, z), or of an array with such a row for each time."""
        if isinstance(point, np.ndarray) and point.shape == (self._samples, 3):
            point = point.T
        if not hasattr(point, "__len__") or len(point) != 3:
            return None
        return [self._track(name, part) for part in point]

    def encode(self, ghosts: bool = True) -> dict[str, Any]:
        """Return the scene as plain data, in the form that player/types.js describes."""
        bounds = [
            self._limits[axis] or finite_range(extremes(self._marks, axis)) or (-1, 1)
            for axis in (0, 1)
        ]
        return {
            "t": self.t,
            "description": self._description or self._describe(),
            "speed": self._speed,
            "palette": PALETTE,
            "marks": self._marks,
            "bounds": bounds,
            "yDown": self._y_down,
            "plots": [plot.encode() for plot in self._plots],
            "readouts": self._readouts,
            "notes": self._notes,
            "shapes": [shape.encode(self.t) for shape in self._shapes],
            "curves": self._curves,
            "arrows": self._arrows,
            "camera": self._camera,
            "ghosts": [
                {**ghost.encode(ghosts=False), "label": label}
                for ghost, label in (self._ghosts if ghosts else [])
            ],
        }

    def _describe(self) -> str:
        kind = f"An animation of {np.ptp(self.t):.3g} s" if len(self.t) > 1 else "A picture"
        titles = ", ".join(plot._axes["title"] for plot in self._plots)
        return f"{kind}, with plots of {titles}." if titles else f"{kind}."


def _checked_trust(time: Any) -> float | Callable[[], float] | None:
    if time is None or callable(time):
        return time
    if isinstance(time, bool) or not isinstance(time, Real) or np.isnan(float(time)):
        raise ValueError(
            "trusted_until must be a time in seconds, or a function that returns one, "
            f"such as lambda: run.trusted_until; got {time!r:.80}"
        )
    return float(time)
