"""A graph beside the animation, on the same clock."""

from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from pendulum_kit.scene.asset import Asset
from pendulum_kit.scene.bounds import Mark, Range, checked_range, reach
from pendulum_kit.scene.colors import PALETTE, checked_color
from pendulum_kit.scene.drawing import Drawing, numbers
from pendulum_kit.scene.formulas import column, takes_formulas

_FIELD_GRID = (17, 9)  # arrows across and up
_FIELD_ASPECT = 2  # of a typical plot, for which the arrows' lengths and heads are shaped
# Six even steps through the viridis colour map, from light to dark, as red, green, blue and alpha.
_HEAT = np.frombuffer(bytes.fromhex("dfe318ff 79d151ff 2fb37bff 20908cff 2e6b8eff 404387ff"), "u1")


class Plot(Drawing):
    """Curves on a pair of axes. Made by ``Scene.plot``; marks go on it in the axes' units."""

    def __init__(self, scene: Drawing, axes: dict[str, Any], formulas: Any, **limits: Any) -> None:
        super().__init__(scene.t, scene._queue, scene._handles, **limits)
        self._data = {**axes, "x": scene.t, "series": [], "key": []}  # See player/types.js.
        self._formulas = formulas  # The x and the first curve, as they were given.
        self._field: tuple[Any, ...] = ()

    @property
    def x(self) -> np.ndarray:
        """The curves' values along the horizontal axis: the times, unless ``x`` was given."""
        self._queue.finish()
        return self._data["x"].copy()

    @property
    def series(self) -> dict[str, np.ndarray]:
        """The curves by name."""
        self._queue.finish()
        return {series["name"]: series["y"].copy() for series in self._data["series"]}

    @takes_formulas
    def heatmap(self, values: ArrayLike, *, x: Range, y: Range, levels: Sequence[float]) -> None:
        """Colour a grid by the band of ``levels`` that each value is in; others are left blank.

        ``values[row, column]`` runs from the lower left corner of the rectangle ``x`` by ``y``.
        """
        grid = numbers("values", values)
        bands = list(pairwise(levels))
        if grid.ndim != 2 or not bands or any(low >= high for low, high in bands):
            raise ValueError("a heat map needs a 2D array of values and two or more rising levels")
        places = np.linspace(0, 5, len(bands))
        shades = np.array([np.interp(places, range(6), _HEAT[i::4]) for i in range(4)], "u1").T
        pixels = shades[np.digitize(grid, levels[1:-1], right=True)]
        pixels[~((grid >= levels[0]) & (grid <= levels[-1]))] = 0
        extent = {"x": checked_range("x", x), "y": checked_range("y", y)}
        rows, columns = grid.shape
        image = Asset(rgba=pixels[::-1])
        self._add("image", "ink", image=image, rows=rows, columns=columns, **extent)
        self._data["key"] = [
            {"name": f"{low:g}–{high:g}", "color": "#" + bytes(shade[:3]).hex()}
            for (low, high), shade in zip(bands, shades, strict=True)
        ]

    def field(self, x_rate: Any, y_rate: Any, *, color: str = "grey") -> None:
        """Cover a phase portrait with arrows that show which way the state moves at each point.

        The plot's ``x`` and first curve must be two states of the run, or multiples of them, such
        as ``sp.deg(theta)``. The two formulas are their rates. Other states are as at the start.
        """
        if self._queue.run is None or not all(isinstance(f, sp.Expr) for f in self._formulas):
            raise ValueError(
                "field needs pk.Scene(run), and a plot of one state against another, as in "
                'scene.plot("Phase portrait", theta.diff(t), x=theta)'
            )
        self._field = (column((x_rate, y_rate)), checked_color(color))

    @takes_formulas
    def _add_series(self, series: Any, x: Any, colors: Sequence[str], dashed: Any) -> None:
        for ends, log in zip(self._limits, (self._data["logX"], self._data["log"]), strict=True):
            if log and ends and ends[0] <= 0:
                raise ValueError(f"limits must be positive on a log axis, got {ends}")
        x = self.t if x is None else numbers("x", x if np.ndim(x) else [x] * len(self.t))
        if x.ndim != 1:
            raise ValueError(f"x must be a list of numbers, got shape {x.shape}")
        self._data["x"] = x
        advice = "needs {} values. Give several curves by name, as in {{'a': ..., 'b': ...}}"
        for (name, values), color in zip(series.items(), cycle(colors or list(PALETTE))):
            y = numbers(str(name), values, len(x), advice)
            style = {"color": checked_color(color), "dashed": name in dashed}
            self._data["series"].append({"name": str(name), "y": np.full(len(x), y), **style})

    def encode(self) -> dict[str, Any]:
        """Return the plot as plain data; `Scene` calls this."""
        data, bounds = self._data, []
        curves = [series["y"] for series in data["series"]]
        tracks = [data["x"]] * bool(curves or data["timed"]), curves
        for axis, log in enumerate((data["logX"], data["log"])):
            ends = self._limits[axis] or reach(self._marks, axis, *tracks[axis], log=log)
            bounds.append(ends or (0.1 if log else 0, 1))
        marks = [self._arrows(bounds), *self._marks] if self._field else self._marks
        return data | {"marks": marks, "bounds": bounds, "fixed": [*map(bool, self._limits)]}

    def _arrows(self, bounds: list[Range]) -> Mark:
        """Return the field as one path. The arrows are equally long, and NaN separates them."""
        rates, color = self._field
        low, span = np.array([(a, b - a or abs(a) or 1) for a, b in bounds]).T[:, :, None]
        cells = np.array(_FIELD_GRID)[:, None]
        centres = low + span * (np.indices(_FIELD_GRID).reshape(2, -1) + 0.5) / cells
        states = {}
        for formula, values in zip(self._formulas, centres, strict=True):
            factor, state = formula.evalf().as_coeff_Mul() if formula.is_Mul else (1, formula)
            states[state] = values / float(factor)
        # As complex numbers on the screen, where a product turns a line to make a barb.
        pixel = span / [[_FIELD_ASPECT], [1]]
        with np.errstate(all="ignore"):
            way = [1, 1j] @ (self._queue.run.evaluate(rates, states) / pixel)
            half = 0.36 / _FIELD_GRID[1] * way / abs(way)
        outline = np.outer(half, [-1, 1, 0.3 + 0.35j, 1, 0.3 - 0.35j, np.nan])
        x, y = centres[:, :, None] + pixel[:, :, None] * [outline.real, outline.imag]
        return {"kind": "path", "x": x.ravel(), "y": y.ravel(), "color": color, "width": 0.8}
