"""A scene: everything that one player shows of one run."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import checks
from pendulum_kit.scene.bounds import Range, reach
from pendulum_kit.scene.colors import PALETTE, checked_color
from pendulum_kit.scene.drawing import MASS_UNIT, Drawing, Handle, Point, is_spatial, numbers
from pendulum_kit.scene.formulas import Queue, takes_formulas
from pendulum_kit.scene.picture import checked_pixels, compressed
from pendulum_kit.scene.plot import Plot
from pendulum_kit.scene.shape import Shape
from pendulum_kit.scene.shape_motion import sample_times, side_by_side
from pendulum_kit.scene.sizing import Sizes, usual_lengths
from pendulum_kit.scene.space import add_to_space


class Scene(Drawing):
    """Marks in 2D, shapes in 3D and plots, all on one clock.

    Give it a ``run``, and every mark, plot and shape takes formulas in that system's symbols. Or
    give it only times ``t`` in seconds, or neither for a still picture.

    ``description`` is for a reader who cannot see the picture. ``speed`` below 1 is slow motion.
    The limits, in metres, are the part of the plane to show. ``trusted_until`` replaces the run's
    own time after which it may be wrong; a function there is called only once the sliders rest.
    """

    _has_3d_view = True

    def __init__(
        self,
        run: Any = None,
        *,
        t: ArrayLike | None = None,
        description: str = "",
        speed: float = 1,
        x_limits: Range | None = None,
        y_limits: Range | None = None,
        trusted_until: float | Callable[[], float] | None = None,
    ) -> None:
        if run is not None:
            if not hasattr(run, "evaluate") or t is not None:
                raise ValueError(
                    "Scene takes either a run, as in pk.Scene(system.simulate(...)), or times, "
                    f"as in pk.Scene(t=times); got {run!r:.80}" + " and t" * (t is not None)
                )
            t = np.atleast_1d(getattr(run, "t", 0))
            if trusted_until is None and "trusted_until" in dir(run):  # Reading it is slow.
                trusted_until = partial(getattr, run, "trusted_until")
        if trusted_until is not None and not callable(trusted_until):
            trusted_until = checks.between(0, np.inf, "trusted_until", trusted_until)
        t = sample_times([0] if t is None else t)
        super().__init__(t, Queue(run), [], x_limits=x_limits, y_limits=y_limits)
        speed = checks.positive("speed", speed, "number (1 is real time)")
        self._data: dict[str, Any] = {"t": t, "description": str(description), "speed": speed}
        self._data |= {"palette": PALETTE, "camera": {}, "readouts": [], "curves": []}
        self.trusted_until = trusted_until
        self._plots: list[Plot] = []
        self.notes: list[str] = []  # The sentences under the picture.
        self._ghosts: list[tuple[Scene, str]] = []
        self._shapes: list[Shape] = []

    @property
    def plots(self) -> dict[str, Plot]:
        """The graphs by title, each with its ``x`` and its ``series``."""
        return {plot._data["title"]: plot for plot in self._plots}

    @property
    def readouts(self) -> dict[str, np.ndarray]:
        """The readouts by name, each with a value for every time."""
        self._queue.finish()
        return {row["name"]: np.full(len(self.t), row["value"]) for row in self._data["readouts"]}

    @property
    def handles(self) -> list[Handle]:
        """For each handle, on the plots too: the sliders that it sets, and its ``convert``."""
        self._queue.finish()
        return list(self._handles)

    def plot(
        self,
        title: str,
        series: Mapping[str, ArrayLike] | ArrayLike,
        *,
        unit: str = "",
        x: ArrayLike | None = None,
        x_label: str = "",
        log: bool | str = False,
        limits: Range | None = None,
        x_limits: Range | None = None,
        colors: Sequence[str] = (),
        dashed: Sequence[str] = (),
    ) -> Plot:
        """Add a graph of one curve, or of ``{name: curve}``, against time or against ``x``.

        ``log`` names the logarithmic axes: "x", "y" or "xy". ``dashed`` lists the curves to dash.
        ``unit`` is a label, and converts nothing.
        """
        if log not in (False, True, None, "x", "y", "xy"):
            raise ValueError(f'log must be "x", "y" or "xy", got {log!r}')
        names = {"title": str(title), "unit": str(unit), "xLabel": str(x_label)}
        scales = {"log": log in (True, "y", "xy"), "logX": log in ("x", "xy")}
        axes = {**names, **scales, "timed": x is None and not x_label}
        curves = series if isinstance(series, Mapping) else {title: series}
        formulas = [x, next(iter(curves.values()), None)]
        plot = Plot(self, axes, formulas, x_limits=x_limits, limits=limits)
        plot._add_series(curves, x, colors, dashed)
        self._plots.append(plot)
        return plot

    @takes_formulas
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
        self._limits = (self._limits[0] or x, self._limits[1] or y)
        self._y_down = True

    @takes_formulas
    def mass(self, at: Point, m: ArrayLike, *, color: str = "", label: str = "") -> None:
        """Draw a ball whose volume shows its mass in kilograms. Each has the next colour."""
        if np.any((mass := self._track("m", m)) < 0):
            raise ValueError(f"a mass must not be negative, got {np.nanmin(mass):g}")
        earlier = sum("radius" in mark and "unit" in mark for mark in self._marks)
        color = color or list(PALETTE)[earlier % 5]
        self._disc("mass", at, np.cbrt(mass), color, label, unit=MASS_UNIT)

    @takes_formulas
    def vector(
        self, start: Point, vector: Point, *, unit: str = "", color: str = "red", label: str = ""
    ) -> None:
        """Draw an arrow to a scale that suits the picture. Vectors of one unit share a scale."""
        tail, parts = self._points("a vector or its start", start, vector)
        self._add("arrow", color, at=tail, shift=parts, unit=unit)
        self._label(label, tail, parts, color, unit=unit)

    @takes_formulas
    def readout(self, name: str, value: ArrayLike, *, unit: str = "") -> None:
        """Show the present value of a quantity under the timer."""
        track = self._track(name, value)
        self._data["readouts"].append({"name": str(name), "value": track, "unit": str(unit)})

    def note(self, text: str) -> None:
        """Add a sentence under the picture, such as a result or a warning about this run."""
        self.notes.append(str(text))

    def ghost(self, other: "Scene", *, label: str = "ghost") -> None:
        """Draw another scene faintly with this one; its plots go onto ours of the same title."""
        if not isinstance(other, Scene) or other is self:
            raise ValueError(f"a ghost must be another Scene, got {other!r:.80}")
        self._ghosts.append((other, str(label)))

    def add(self, *shapes: Shape) -> None:
        """Put shapes into the 3D view."""
        for shape in shapes:
            if not isinstance(shape, Shape):
                raise ValueError(f"add takes pk.Shape objects, as in add(a, b); got {shape!r:.80}")
            if shape.formulas and self._queue.run is None:
                raise ValueError("a shape with formulas needs a run's scene, as in pk.Scene(run)")
            self._add_shape(shape, shape.formulas)

    @takes_formulas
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
        points = side_by_side(*parts, *[self.t] * trail)[:, :3]
        style = {"color": checked_color(color), "width": width, "dashed": dashed, "trail": trail}
        self._data["curves"].append({"points": points, **style})

    @takes_formulas
    def camera(
        self,
        *,
        azimuth: float | None = None,
        elevation: float | None = None,
        zoom: float | None = None,
        grid: float | None = None,
    ) -> None:
        """Set where the 3D view starts (radians), and the height of its ground grid (metres)."""
        given = {"azimuth": azimuth, "elevation": elevation, "grid": grid}
        camera = {name: checks.number(name, x) for name, x in given.items() if x is not None}
        camera["zoom"] = 1 if zoom is None else checks.positive("zoom", zoom)
        self._data["camera"] = camera

    def encode(self) -> dict[str, Any]:
        """Return the scene as plain data, in the form that the player's types.js describes."""
        usual: dict[str, float] = {}
        for scene in [self, *(ghost for ghost, _ in self._ghosts)]:
            scene._queue.finish()
            usual = usual_lengths(scene._marks, scene.t) | usual
        sizes = Sizes(self._marks, self._shapes, self.t[0], self._limits, usual)
        ghosts = [ghost._layer(sizes) | {"label": label} for ghost, label in self._ghosts]
        return self._layer(sizes) | {"ghosts": ghosts}

    def _layer(self, sizes: Sizes) -> dict[str, Any]:
        """Encode the scene without its ghosts."""
        flat = [mark for mark in self._marks if not is_spatial(mark)]
        framed = [sizes.applied(mark, self.t, for_frame=True) for mark in flat]
        kind = f"An animation of {self.t[-1] - self.t[0]:.3g} s" if self.t[1:].size else "A picture"
        contents = f", with plots of {', '.join(self.plots)}" if self._plots else ""
        data = self._data | {
            "description": self._data["description"] or f"{kind}{contents}.",
            "marks": [sizes.applied(mark, self.t) for mark in flat],
            "bounds": [self._limits[axis] or reach(framed, axis) or (-1, 1) for axis in (0, 1)],
            "yDown": self._y_down,
            "plots": [plot.encode() for plot in self._plots],
            "notes": list(self.notes),
            "shapes": [shape.encode(self.t) for shape in self._shapes],
            "curves": list(self._data["curves"]),
            "arrows": [],
        }
        add_to_space(data, list(filter(is_spatial, self._marks)), self.t, sizes)
        return data

    @takes_formulas
    def _add_shape(self, shape: Shape, values: dict[str, Any]) -> None:
        self._shapes.append(shape.evaluated(values, self.t) if values else shape)
