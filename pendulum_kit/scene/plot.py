"""A graph beside the animation, on the same clock."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit.scene.asset import Asset
from pendulum_kit.scene.bounds import Range, checked_range, extremes, finite_range
from pendulum_kit.scene.colors import PALETTE, checked_color
from pendulum_kit.scene.drawing import Drawing, numbers


class Plot(Drawing):
    """Curves on a pair of axes. Made by ``Scene.plot``; marks go on it in the axes' units."""

    def __init__(
        self, t: np.ndarray, x: np.ndarray, axes: dict[str, Any], limits: Sequence[Range | None]
    ) -> None:
        super().__init__(len(t))
        self._x = x
        self._axes = axes
        self._limits = list(map(checked_range, ("x_limits", "limits"), limits))
        self._series: list[dict[str, Any]] = []
        self._key: list[dict[str, str]] = []

    @property
    def x(self) -> np.ndarray:
        """The curves' values along the horizontal axis: the times, unless ``x`` was given."""
        return self._x.copy()

    @property
    def series(self) -> dict[str, np.ndarray]:
        """The curves by name."""
        return {series["name"]: series["y"].copy() for series in self._series}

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

    def _add_series(
        self, series: Mapping[str, ArrayLike], colors: Sequence[str], dashed: Sequence[str]
    ) -> None:
        for (name, values), color in zip(series.items(), cycle(colors or list(PALETTE))):
            y = numbers(str(name), values)
            if y.shape not in ((), self._x.shape):
                raise ValueError(f"{name} has shape {y.shape}, but needs {len(self._x)} values")
            style = {"color": checked_color(color), "dashed": name in dashed}
            self._series.append(
                {"name": str(name), "y": np.broadcast_to(y, self._x.shape), **style}
            )

    def encode(self) -> dict[str, Any]:
        curves = [series["y"] for series in self._series]
        heights = [*curves, *extremes(self._marks, 1)]
        if self._axes["log"]:
            heights = [np.where(y > 0, y, np.nan) for y in heights]
        x = self._limits[0] or finite_range(
            [self._x if curves or self._axes["timed"] else np.empty(0), *extremes(self._marks, 0)]
        )
        y = self._limits[1] or finite_range(heights)
        return {
            **self._axes,
            "x": self._x,
            "series": self._series,
            "key": self._key,
            "marks": self._marks,
            "bounds": [x or (0, 1), y or (0.1, 1)],
            "fixed": [limits is not None for limits in self._limits],
        }
