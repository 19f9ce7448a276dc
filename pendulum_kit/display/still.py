"""Draw a scene's marks, 3D view and plots at one instant, with matplotlib."""

import warnings
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.image import imread
from matplotlib.patches import Circle, Patch
from matplotlib.scale import LogScale
from matplotlib.text import Annotation
from matplotlib.transforms import Affine2D

from pendulum_kit.display.still_space import flatten, tracks_at
from pendulum_kit.scene.bounds import Mark
from pendulum_kit.scene.colors import PALETTE

_POINTS_PER_PIXEL = 0.75
_SPACE_PIXELS_PER_INCH = 135  # Finer than the picture that is shown, so that edges are smooth.
_LABEL_POINTS = 10
# Matplotlib's own font has no Chinese, Japanese or Korean. These come with the usual systems.
_MORE_FONTS = {"Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic"}


class _Still(Figure):
    """A figure that shows itself in a notebook, whether or not pyplot has been imported."""

    def draw(self, renderer: Any) -> None:
        with warnings.catch_warnings():  # A letter that no font has is a box, and no red warning.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        stream = BytesIO()
        self.savefig(stream, format="png", dpi=90)
        return stream.getvalue()


def draw(data: dict[str, Any], time: float) -> _Still:
    """Return the figure for an encoded scene."""
    fonts = [*rcParams["font.family"], *sorted(_MORE_FONTS.intersection(get_font_names()))]
    with rc_context({"font.family": fonts, "text.parse_math": False}):
        return _draw(data, time)


def _draw(data: dict[str, Any], time: float) -> _Still:
    plots, layers = data["plots"], [*data["ghosts"], data]
    solid = bool(data["shapes"] or data["curves"] or data["arrows"])
    columns = bool(data["marks"]) + solid + bool(plots)
    figure = _Still(figsize=(6 if solid and columns == 1 else 9, max(4, len(plots))))
    # Fixed margins, because a layout engine doubles the cost of every run of a lesson.
    margins = {"left": 0.08, "right": 0.98, "top": 0.92, "bottom": 0.12}
    grid = figure.add_gridspec(len(plots) or 1, columns or 1, hspace=0.6, wspace=0.22, **margins)
    if data["marks"]:
        axes = figure.add_subplot(grid[:, 0])
        _frame_stage(axes, data, time)
        for layer in layers:
            _draw_marks(axes, layer["marks"], layer["t"], time, ghost=layer is not data)
        axes.set_aspect("equal")
    for row, plot in enumerate(plots):
        axes = figure.add_subplot(grid[row, -1])
        for layer in layers:
            for twin in layer["plots"]:
                if twin is plot or (layer is not data and twin["title"] == plot["title"]):
                    _draw_series(axes, twin, ghost=layer is not data)
                    shown = [m for m in twin["marks"] if twin is plot or m["kind"] == "markers"]
                    _draw_marks(axes, shown, layer["t"], time, ghost=layer is not data)
        if plot["timed"] and time > data["t"][0]:
            axes.axvline(time, color=_shade("grey"), linewidth=0.8)
        _frame_plot(axes, plot, below=plots[row + 1 :])
    if solid:
        cell = grid[:, int(bool(data["marks"]))].get_position(figure)
        left = cell.x0 if data["marks"] else 0
        _draw_space(figure.add_axes((left, 0, cell.x1 - left, 1)), data, time)
    for axes in figure.axes:
        axes.tick_params(labelsize=8)
        _separate_labels(axes)
    return figure


def _draw_space(axes: Axes, data: dict[str, Any], time: float) -> None:
    inches = np.divide(axes.bbox.size, axes.figure.dpi)
    columns, rows = (int(side * _SPACE_PIXELS_PER_INCH) for side in inches)
    pixels, marks = flatten(data, time, rows, columns)
    axes.imshow(pixels, extent=(0, columns, rows, 0), zorder=-1, interpolation="bilinear")
    axes.set(xlim=(0, columns), ylim=(rows, 0))
    axes.set_axis_off()
    _draw_marks(axes, marks, data["t"], time, ghost=False)
    if len(data["t"]) > 1:
        axes.text(0.02, 0.95, f"t = {time:.4g} s", transform=axes.transAxes)


def _shade(color: str) -> str:
    return PALETTE[color][0] if color in PALETTE else color


def _frame_stage(axes: Axes, data: dict[str, Any], time: float) -> None:
    (left, right), (bottom, top) = data["bounds"]
    margin = 0 if data["yDown"] else 0.08 * max(right - left, top - bottom) or 1
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - margin, top + margin))
    axes.yaxis.set_inverted(data["yDown"])
    if len(data["t"]) == 1:
        axes.set_axis_off()
        return
    unit = "pixels" if data["yDown"] else "m"
    axes.set(xlabel=f"x ({unit})", ylabel=f"y ({unit})")
    axes.set_title(f"t = {time:.4g} s", fontsize=10, loc="left", y=1)


def _frame_plot(axes: Axes, plot: dict[str, Any], below: list[dict[str, Any]]) -> None:
    title = f"{plot['title']} ({plot['unit']})" if plot["unit"] else plot["title"]
    axes.set_title(title, fontsize=9, loc="left", y=1, pad=4)
    axes.set_xlabel(plot["xLabel"] or "Time (s)", fontsize=9)
    axes.locator_params(nbins=5, steps=[1, 2, 2.5, 5, 10])
    if below and all(each["timed"] and not each["fixed"][0] for each in (plot, below[0])):
        axes.xaxis.set_visible(False)  # The next plot's times serve for both.
    for axis, name, log in [(axes.xaxis, "xscale", "logX"), (axes.yaxis, "yscale", "log")]:
        if plot[log]:
            axes.set(**{name: LogScale(axis, nonpositive="mask")})
            axes.minorticks_off()
        # Whole labels such as 2e-09, since a factor above the axis would cover the title.
        axis.set_major_formatter("{x:.10g}")
    for name, fixed, (low, high) in zip("xy", plot["fixed"], plot["bounds"], strict=True):
        # A ghost that runs away may widen an axis only by the size of the plot's own range.
        shown, size = getattr(axes, f"get_{name}lim")(), 0 if fixed else (high - low) or np.inf
        limits = (low, high) if fixed else (max(shown[0], low - size), min(shown[1], high + size))
        if limits[1] - limits[0] < 1e-5 * abs(high):  # A constant, as in the player.
            limits = (low - abs(high) / 10, high + abs(high) / 10)
        axes.set(**{f"{name}lim": limits})
    entries = [Patch(color=entry["color"], label=entry["name"]) for entry in plot["key"]]
    if len(plot["series"]) > 1 or entries or any(mark.get("label") for mark in plot["marks"]):
        handles = [*axes.get_legend_handles_labels()[0], *entries]
        axes.legend(handles=handles, fontsize=7, ncols=4, loc="upper right")


def _draw_series(axes: Axes, plot: dict[str, Any], ghost: bool) -> None:
    for series in plot["series"]:
        line = "--" if ghost or series["dashed"] else "-"
        style: dict[str, Any] = {"alpha": 0.45} if ghost else {"label": series["name"]}
        axes.plot(plot["x"], series["y"], line, color=_shade(series["color"]), lw=1.2, **style)


def _draw_marks(axes: Axes, marks: list[Mark], t: np.ndarray, time: float, ghost: bool) -> None:
    now = partial(tracks_at, t, time)
    for order, mark in enumerate(marks):
        style: dict[str, Any] = {"color": _shade(mark["color"]), "zorder": order}
        style["alpha"] = 0.45 if ghost else 1
        match mark["kind"]:
            case "line":
                _outline(axes, now(mark["points"]).T, mark, style)
            case "spring":
                start, end = now(mark["points"]) @ (1, 1j)
                shares, sides = np.transpose(mark["bends"])
                aside = 1j * now(mark["radius"]) * (end - start) / (abs(end - start) or 1)
                bends = start + shares * (end - start) + sides * aside
                _outline(axes, (bends.real, bends.imag), mark, style)
            case "path":
                _outline(axes, (mark["x"], mark["y"]), mark, style)
            case "markers":
                across, up = (error if np.any(error) else None for error in mark["errors"])
                style |= {"ms": 2 * _POINTS_PER_PIXEL * mark["pixels"], "elinewidth": 0.8}
                style["label"] = None if ghost else mark["label"]
                axes.errorbar(mark["x"], mark["y"], up, across, "o", **style)
            case "arc":
                first, last = now(mark["span"])
                s = np.linspace(first, last, 60)[:, None]
                points = now(mark["at"]) + now(mark["a"]) * np.cos(s) + now(mark["b"]) * np.sin(s)
                _outline(axes, points.T, mark, style)
            case "trail":
                past = (t <= time) & (t >= time - (mark["seconds"] or np.inf))
                x, y = (np.broadcast_to(track, t.shape)[past] for track in mark["at"])
                axes.plot(x, y, linewidth=1, **style)
            case "disc":
                axes.add_artist(Circle(now(mark["at"]), now(mark["radius"]), **style))
                axes.plot(*now(mark["at"]), "o", ms=2 * _POINTS_PER_PIXEL * mark["pixels"], **style)
            case "arrow":
                tail, shift = now(mark["at"]), now(mark["shift"])
                share = _share_inside(axes, tail, shift)
                style["linestyle"] = "-" if share == 1 else ":"
                head = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, "linewidth": 1.6, **style}
                axes.annotate("", tail + share * shift, tail, arrowprops=head, zorder=order)
            case "text" if not ghost:
                _write(axes, mark["text"], now(mark["at"]), now(mark["shift"]), style["color"])
            case "floor":
                axes.axhline(mark["y"], **style)
            case "image":
                _draw_image(axes, mark, order)


def _draw_image(axes: Axes, mark: Mark, order: int) -> None:
    arrays = mark["image"].arrays
    place: dict[str, Any] = {"extent": (*mark["x"], *mark["y"]), "aspect": "auto", "zorder": order}
    if "rgba" in arrays:
        axes.imshow(arrays["rgba"], **place)
    else:  # A photograph's first row is at the least y.
        photograph = imread(BytesIO(arrays["jpeg"].tobytes()), format="jpeg")
        # Matplotlib takes 65 bytes to draw each pixel, which is 135 MB for a phone's frame.
        step = 1 + max(photograph.shape) // 700
        photograph = photograph[step // 2 :: step, step // 2 :: step]
        axes.imshow(photograph, origin="lower", cmap="gray", vmin=0, vmax=255, **place)


def _outline(axes: Axes, points: Any, mark: Mark, style: dict[str, Any]) -> None:
    x, y = points
    if mark.get("fill"):
        axes.fill(x, y, **{**style, "alpha": 0.2 * style["alpha"]})
        x, y = np.append(x, x[:1]), np.append(y, y[:1])
    width = _POINTS_PER_PIXEL * mark.get("width", 1.5)
    axes.plot(x, y, "--" if mark.get("dashed") else "-", linewidth=width, **style)


def _write(axes: Axes, text: str, at: np.ndarray, shift: np.ndarray, color: str) -> None:
    """Write a label just beyond ``at + shift``. Its offset in points is that of its centre."""
    way = shift / (np.hypot(*shift) or 1) * [1, -1 if axes.yaxis_inverted() else 1]
    offset = 4 * way + np.clip(1.5 * way, -1, 1) * _half_size(text)
    style: dict[str, Any] = {"ha": "center", "va": "center", "size": _LABEL_POINTS, "zorder": 1000}
    end = at + _share_inside(axes, at, shift) * shift
    axes.annotate(text, end, tuple(offset), textcoords="offset points", color=color, **style)


def _share_inside(axes: Axes, at: np.ndarray, shift: np.ndarray) -> float:
    """Return how much of a vector fits in a picture's frame. A plot is framed afterwards."""
    if axes.get_autoscale_on():
        return 1
    with np.errstate(all="ignore"):
        share = ((np.transpose([axes.get_xlim(), axes.get_ylim()]) - at) / shift).max(axis=0).min()
    return 0.999 * share if 0 < share < 1 else 1


def _half_size(text: str) -> np.ndarray:
    """Estimate half of a label's width and height in points; measuring it is slow."""
    return _LABEL_POINTS * np.array([0.3 * len(text), 0.55])


def _separate_labels(axes: Axes) -> None:
    """Move each label up or down, by as little as clears the balls and the earlier labels."""
    axes.apply_aspect()
    to_points = (axes.transData + Affine2D().scale(72 / axes.figure.dpi)).transform
    balls = [to_points([c.center, np.add(c.center, c.radius)]) for c in axes.findobj(Circle)]
    taken = [(centre, 0.7 * abs(corner - centre)) for centre, corner in balls]
    for label in (text for text in axes.texts if isinstance(text, Annotation) and text.get_text()):
        centre, half = to_points(label.xy) + label.xyann, _half_size(label.get_text())
        for step in np.outer(sorted(range(-8, 9), key=abs), (0, half[1])):
            if not any((abs(centre + step - at) < half + reach).all() for at, reach in taken):
                label.xyann = tuple(label.xyann + step)
                break
        taken.append((to_points(label.xy) + label.xyann, half))
