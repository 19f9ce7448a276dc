"""A graph beside the animation, on the same clock."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from pendulum_kit.scene.asset import Asset
from pendulum_kit.scene.bounds import Range, checked_range, extremes, finite_range
from pendulum_kit.scene.colors import PALETTE, checked_color
from pendulum_kit.scene.drawing import Drawing, Handle, Mark, numbers
from pendulum_kit.scene.formulas import Queue, column, takes_formulas

_FIELD_GRID = (17, 9)  # arrows across and up
_FIELD_ASPECT = 2  # of a typical plot, for which the arrows' lengths and heads are shaped


class Plot(Drawing):
    """Curves on a pair of axes. Made by ``Scene.plot``; marks go on it in the axes' units."""

    def __init__(
        self, t: np.ndarray, queue: Queue, handles: list[Handle], axes: dict[str, Any]
    ) -> None:
        super().__init__(len(t), queue, handles)
        self._x = t
        self._axes = axes
        self._limits: list[Range | None] = [None, None]
        self._formulas: Sequence[Any] = ()  # The x and the curves, as they were given.
        self._field: tuple[Any, ...] = ()
        self._series: list[dict[str, Any]] = []
        self._key: list[dict[str, str]] = []

    @property
    def x(self) -> np.ndarray:
        """The curves' values along the horizontal axis: the times, unless ``x`` was given."""
        self._queue.finish()
        return self._x.copy()

    @property
    def series(self) -> dict[str, np.ndarray]:
        """The curves by name."""
        self._queue.finish()
        return {series["name"]: series["y"].copy() for series in self._series}

    @takes_formulas
    def heatmap(self, values: ArrayLike, *, x: Range, y: Range, levels: Sequence[float]) -> None:
        """Colour a grid by the band of ``levels`` that each value is in; others are left blank.

        ``values[row, column]`` runs from the lower left corner of the rectangle ``x`` by ``y``.
        """
        from matplotlib import colormaps
        from matplotlib.colors import to_hex

        grid = numbers("values", values)
        bands = list(pairwise(levels))
        if grid.ndim != 2 or not bands or any(low >= high for low, high in bands):
            raise ValueError("a heat map needs a 2D array of values and two or more rising levels")
        shades = colormaps["viridis"](np.linspace(0.95, 0.2, len(bands)), bytes=True)
        pixels = shades[np.digitize(grid, levels[1:-1], right=True)]
        pixels[~((grid >= levels[0]) & (grid <= levels[-1]))] = 0
        extent = {"x": checked_range("x", x), "y": checked_range("y", y)}
        rows, columns = grid.shape
        image = Asset(rgba=pixels[::-1])
        self._add("image", "ink", image=image, rows=rows, columns=columns, **extent)
        self._key = [
            {"name": f"{low:g}–{high:g}", "color": to_hex(shade / 255)}
            for (low, high), shade in zip(bands, shades, strict=True)
        ]

    def field(self, x_rate: Any, y_rate: Any, *, color: str = "grey") -> None:
        """Cover a phase portrait with arrows that show which way the state moves at each point.

        The plot's ``x`` and first curve must be two states of the run, or multiples of them, such
        as ``sp.deg(theta)``. The two formulas are their rates. Other states are as at the start.
        """
        if self._queue.run is None or not all(isinstance(f, sp.Expr) for f in self._formulas[:2]):
            raise ValueError(
                "field needs pk.Scene(run), and a plot of one state against another, as in "
                'scene.plot("Phase portrait", theta.diff(t), x=theta)'
            )
        self._field = (column((x_rate, y_rate)), checked_color(color))

    @takes_formulas
    def _add_series(
        self,
        series: Mapping[str, ArrayLike],
        x: ArrayLike | None,
        limits: Sequence[Range | None],
        colors: Sequence[str],
        dashed: Sequence[str],
    ) -> None:
        self._limits = list(map(checked_range, ("x_limits", "limits"), limits))
        for ends, log in zip(self._limits, (self._axes["logX"], self._axes["log"]), strict=True):
            if log and ends and ends[0] <= 0:
                raise ValueError(f"limits must be positive on a log axis, got {ends}")
        if x is not None:
            self._x = numbers("x", x) if np.ndim(x) else np.full(self._samples, numbers("x", x))
        if self._x.ndim != 1:
            raise ValueError(f"x must be a list of numbers, got shape {self._x.shape}")
        for (name, values), color in zip(series.items(), cycle(colors or list(PALETTE))):
            y = numbers(str(name), values)
            if y.shape not in ((), self._x.shape):
                raise ValueError(
                    f"{name} has shape {y.shape}, but needs {len(self._x)} values. "
                    'Give several curves by name, as in {"first": ..., "second": ...}'
                )
            style = {"color": checked_color(color), "dashed": name in dashed}
            self._series.append(
                {"name": str(name), "y": np.broadcast_to(y, self._x.shape), **style}
            )

    def encode(self) -> dict[str, Any]:
        """Return the plot as plain data; `Scene` calls this."""
        curves = [series["y"] for series in self._series]
        tracks = [self._x] * bool(curves or self._axes["timed"]), curves
        bounds = []
        for axis, log in enumerate((self._axes["logX"], self._axes["log"])):
            values = [*tracks[axis], *extremes(self._marks, axis)]
            values = [np.where(v > 0, v, np.nan) for v in values] if log else values
            bounds.append(self._limits[axis] or finite_range(values) or (0.1 if log else 0, 1))
        return {
            **self._axes,
            "x": self._x,
            "series": self._series,
            "key": self._key,
            "marks": [self._arrows(bounds), *self._marks] if self._field else self._marks,
            "bounds": bounds,
            "fixed": [limits is not None for limits in self._limits],
        }

    def _arrows(self, bounds: list[Range]) -> Mark:
        """Return the field as one path. The arrows are equally long, and NaN separates them."""
        rates, color = self._field
        low, span = np.array([(a, b - a or abs(a) or 1) for a, b in bounds]).T[:, :, None]
        cells = np.array(_FIELD_GRID)[:, None]
        centres = low + span * (np.indices(_FIELD_GRID).reshape(2, -1) + 0.5) / cells
        states = {}
        for formula, values in zip(self._formulas[:2], centres, strict=True):
            factor, state = formula.evalf().as_coeff_Mul() if formula.is_Mul else (1, formula)
            states[state] = values / float(factor)
        # As complex numbers on the screen, where a product turns a line to make a barb.
        pixel = span / [[_FIELD_ASPECT], [1]]
        with np.errstate(all="ignore"):
            way = [1, 1j] @ (self._queue.run.evaluate(rates, states) / pixel)
            half = 0.36 / _FIELD_GRID[1] * way / abs(way)
        outline = np.outer(half, [-1, 1, 0.3 + 0.35j, 1, 0.3 - 0.35j, np.nan])
        x, y = centres[:, :, None] + pixel[:, :, None] * [outline.real, outline.imag]
        style = {"color": color, "width": 0.8, "dashed": False, "fill": False}
        return {"kind": "path", "x": x.ravel(), "y": y.ravel(), **style}
