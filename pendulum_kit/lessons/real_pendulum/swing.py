"""From a recording of any kind to the angles of one free swing, and a check of the g they give."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from .columns import KINDS, Data, choose_columns
from .timing import CAMERA, FEWEST_SWINGS, angle_scale, between_frames, passes, swings

_MOST_SWINGS = 50  # More would only make the fits slow.


class Swing(NamedTuple):
    """The `angles` in radians from hanging, at times `t` in seconds from a turning point.

    `measured` is what to fit: the angles, or a gyroscope's rates. `angle_error` is the relative
    error in k that comes from the scale of the angles.
    """

    t: np.ndarray
    angles: np.ndarray
    measured: dict[str, np.ndarray]
    angle_error: float

    def angle_at(self, times: np.ndarray) -> np.ndarray:
        """Return the angles at other times, with NaN in the gaps and after the end."""
        return between_frames(times, self.t, self.angles)

    def until(self, time: float) -> "Swing":
        """Return the part before a time."""
        rows = self.t < time
        measured = {name: values[rows] for name, values in self.measured.items()}
        return Swing(self.t[rows], self.angles[rows], measured, self.angle_error)


def free_swing(
    data: Data,
    angles_on_circle: Callable[[np.ndarray, np.ndarray], np.ndarray],
    *,
    columns: Sequence[str | int] = (),
    kind: str = "",
) -> Swing:
    """Find the free swing in a recording, and print what was done.

    `columns` and `kind` say what to use, where the headings do not. Positions are given to
    `angles_on_circle(x, y)` with y upwards.
    """
    columns = [columns] if isinstance(columns, str) else columns
    kind, columns = (kind, columns) if kind or columns else choose_columns(data)
    counts = [2] if kind == "position" else [1, 2, 3] if kind.endswith("/s") else [1]
    if kind not in KINDS or len(columns) not in counts:
        raise ValueError(f"Give both columns and kind, which is one of {KINDS}.")
    print(f"Took {' and '.join(map(repr, columns))} as {KINDS[kind]}.")
    in_order = np.unique(data.t, return_index=True)[1]
    rows = np.array([data.t, *(data[column] for column in columns)])[:, in_order]
    rows = rows[:, np.isfinite(rows).all(axis=0)]
    times, values = _trimmed(rows[0], rows[1:] * (np.pi / 180 if "deg" in kind else 1), kind)

    if kind == "position":
        x, y = values[::-1] if np.std(values[1]) > 1.5 * np.std(values[0]) else values
        # The ends of a swing are higher than its middle, which tells which way is up.
        angles = angles_on_circle(x, y * np.copysign(1, np.polyfit(x - x.mean(), y, 2)[0]))
    elif kind.endswith("/s"):
        rates = _about_the_axis(values)
        rates -= passes(times, rates)[2].mean()  # A gyroscope at rest does not read exactly 0.
        angles = scipy.interpolate.CubicSpline(times, rates).antiderivative()(times)
    else:
        angles = values[0]
    moments, _, middles = passes(times, angles)
    # No camera is quite level, and an angle that is summed from rates drifts.
    angles = angles - (np.interp(times, moments, middles) if "/s" in kind else middles.mean())
    periods, amplitudes = swings(times, angles)
    scale, error = angle_scale(periods, amplitudes)
    # With part of each swing hidden, a slanted view can pass the check. k varies as A²/8.
    steps = np.diff(times)
    hidden = steps[(steps > 2.5 * np.median(steps)) & (steps < periods[0])].sum() / steps.sum()
    error = np.hypot(error, 0.15 * hidden * np.mean(amplitudes**2) / 4)
    if scale != 1:
        print(
            f"Warning: the periods belong to swings {scale:.2f} times as wide as the measured ones."
            f" {CAMERA} The angles are now corrected, and the error of g allows for what remains."
        )
    first = np.argmax(np.abs(angles[times < times[0] + periods[0] / 2]))
    print(f"Kept the free swing, from {times[first]:.1f} to {times[-1]:.1f} s.")
    name, measured = ("theta_dot", rates) if "/s" in kind else ("theta", angles)
    times, angles, measured = times[first:], scale * angles[first:], scale * measured[first:]
    return Swing(times - times[0], angles, {name: measured}, error)


def _trimmed(times: np.ndarray, values: np.ndarray, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """Leave out mistracked frames, and the handling before and after the swing."""
    moments = np.empty(0)
    if len(times) > 5 * FEWEST_SWINGS:
        jumps = np.linalg.norm(values - scipy.ndimage.median_filter(values, (1, 5)), axis=0)
        is_sound = jumps <= 3 * np.percentile(np.linalg.norm(np.diff(values), axis=0), 90)
        if not is_sound.all():
            print(f"Left out {(~is_sound).sum()} rows that jump away from their neighbours.")
        times, values = times[is_sound], values[:, is_sound]
        values = np.unwrap(values) if kind in ("rad", "deg") else values
        widest = np.ptp(np.percentile(values, [25, 75], axis=1), axis=0).argmax()
        moments = passes(times, values[widest])[0][: _MOST_SWINGS + 1]
    if len(moments) <= FEWEST_SWINGS + 1:
        raise ValueError(
            f"These {len(times)} measurements show too few regular swings in a row. Look at their "
            "plot: it should show ten free swings or more, with the bob seen for most of each."
        )
    if (period := np.median(np.diff(moments))) > 60:
        raise ValueError(
            f"One swing takes {period:.0f} in the times of this file, so they are not in seconds. "
            'For milliseconds, read it with pk.read_measurement(file, time_unit="ms").'
        )
    rows = (moments[0] <= times) & (times <= moments[-1] + 0.45 * period)
    return times[rows], values[:, rows]


def _about_the_axis(rates: np.ndarray) -> np.ndarray:
    """Return the rate about the axis of the swing, which need not be one of the phone's own."""
    _, sizes, axes = np.linalg.svd(rates.T, full_matrices=False)
    if np.linalg.norm(sizes[1:]) > sizes[0] / 4:
        raise ValueError(
            "The phone twisted or wobbled as it swung, so it has no one axis. Hang it from two "
            "threads, and record again."
        )
    return axes[0] @ rates


def check_g(g: float, error: float) -> None:
    """Say so if no place on Earth has this g, and stop if it is far from them all."""
    miss = abs(g - np.clip(g, 9.76, 9.84))
    if not miss < 1:
        raise ValueError(
            f"This gives g = {g:.3g} m/s², which is far from any on Earth. The likely causes are a "
            "wrong length (it must be your own, in metres) and a video in slow motion, whose times "
            "are those of its playback."
        )
    if miss > 2 * error:
        print(
            "Warning: g on Earth is from 9.76 to 9.84 m/s², so something is outside this error "
            "bar. Check the length, from the pivot to the bob's centre. A light bob gives a low g."
        )
