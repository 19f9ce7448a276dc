"""Time a recorded pendulum swing by swing, as with a stopwatch. No equation is solved here."""

import warnings

import numpy as np
import scipy

FEWEST_SWINGS = 4
CAMERA = "A camera that does not face the plane of the swing has that effect."
_USUAL_SCALE_ERROR = 0.075  # of a video's angles, taken when the periods cannot check them


def passes(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the time, amplitude and middle value of each upward pass through the middle.

    Each comes from a decaying sine fitted over one period, so noise and brief gaps do no harm.
    Only the longest run of regular passes is returned, which leaves out any handling.
    """
    low, high = np.percentile(values, [10, 90])
    offset = values - (low + high) / 2
    clear = np.flatnonzero(np.abs(offset) > (high - low) / 10)  # Noise is no pass.
    rising = np.flatnonzero(np.diff(np.sign(offset[clear])) > 0)
    moments = (times[clear[rising]] + times[clear[rising + 1]]) / 2
    for _ in range(2):  # The second round is centred on the passes that the first found.
        if len(moments) < 2:
            return np.empty((3, 0))
        periods = [np.median(np.diff(moments[max(i - 3, 0) : i + 4])) for i in range(len(moments))]
        found = [_one_pass(times, values, *each) for each in zip(moments, periods, strict=True)]
        moments, *columns, misfits, counts = np.transpose(found)
    is_seen = counts > max(0.75 * np.median(counts), 5)
    is_irregular = is_seen & (misfits > np.clip(3 * np.median(misfits), 0.1, 0.35))
    runs, is_good = np.cumsum(is_irregular), is_seen & ~is_irregular
    return np.array([moments, *columns])[:, is_good & (runs == np.bincount(runs, is_good).argmax())]


def _one_pass(times: np.ndarray, values: np.ndarray, time: float, period: float) -> list[float]:
    """Return a pass's time, amplitude and middle, how badly a sine fits, and to how many values."""
    near = np.abs(times - time) < period / 2
    phase = 2 * np.pi * (times[near] - time) / period
    if len(phase) <= 5:
        return [time, 0, 0, 0, 0]
    # After the sine and the middle come the decay, and the distortion of a wide swing.
    terms = [np.sin(phase), np.cos(phase), phase**0, phase * np.sin(phase), np.sin(3 * phase)]
    basis = np.transpose([*terms, np.cos(2 * phase)][: len(phase) // 2])
    sine, cosine, middle, *_ = best = np.linalg.lstsq(basis, values[near], rcond=None)[0]
    size, delay = np.hypot(sine, cosine), -np.arctan2(cosine, sine) * period / (2 * np.pi)
    return [time + delay, size, middle, np.std(values[near] - basis @ best) / size, len(phase)]


def stopwatch(times: np.ndarray, angles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the period in seconds and the amplitude in radians of each whole swing."""
    periods, amplitudes = swings(times, angles)
    if not periods.size:
        raise ValueError("These angles hold no whole swing that is free of gaps and handling.")
    if (scale := angle_scale(periods, amplitudes)[0]) != 1:
        warnings.warn(
            f"The periods belong to swings {scale:.2f} times as wide as these, so g will be wrong. "
            f"Check that these are angles, in radians. {CAMERA}",
            stacklevel=2,
        )
    return periods, amplitudes


def swings(times: np.ndarray, angles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the periods and amplitudes between passes, except where a gap hides a pass."""
    moments, sizes, _ = passes(times, angles)
    periods, sizes = np.diff(moments), (sizes[1:] + sizes[:-1]) / 2
    is_one = periods < 1.5 * periods.min(initial=np.inf)
    # A pendulum's swing is not quite a sine, and its peak is lower by this factor.
    return periods[is_one], (sizes / (1 + np.minimum(sizes, np.pi) ** 2 / 192))[is_one]


def angle_scale(periods: np.ndarray, amplitudes: np.ndarray) -> tuple[float, float]:
    """Return the factor that corrects the angles, and the relative error that is left in k.

    A wider swing takes longer, so the way that the period shortens as the swing dies down tells
    the true amplitudes. The factor is exactly 1 unless it clearly matters.
    """
    if amplitudes.max() > np.pi:
        raise ValueError(
            f"These angles swing by {amplitudes.max():.3g} each way, so they are not in radians."
        )
    scale, change, error, spare = 1.0, 0.0, np.inf, len(periods) - 2
    for _ in range(4 if spare > 1 else 0):
        stretch, slope = _stretch(scale * amplitudes)
        (change, _), covariance = np.polyfit(slope, np.log(periods) - stretch, 1, cov=True)
        error = np.sqrt(covariance[0, 0]) * (1 + 3 / spare)  # A few swings hide their scatter.
        is_clear, effect = abs(change) > 3 * error, 2 * slope.mean()
        if scale == 1 and not is_clear:
            break
        # In a narrow swing, the least disturbance of the period would pass for a large change.
        if scale == 1 and abs(change) * effect < (0.002 if abs(change) < 0.25 else 0.01):
            return 1.0, float(effect * np.hypot(error, change))
        scale *= np.sqrt(np.clip(1 + 2 * change, 0.1, 10))
        if not 0.5 < scale < min(2, 3 / amplitudes.max()):
            raise ValueError(
                "The periods do not change with the amplitude as a pendulum's do, so these are "
                f"not its angles in radians. Check what the columns hold. {CAMERA}"
            )
    # A slanted view also distorts the angles in ways that one factor cannot correct.
    error = np.hypot(error, change + np.log(scale) / 4)
    error = min(error, _USUAL_SCALE_ERROR) if scale == 1 else error
    return float(scale), float(2 * error * _stretch(scale * amplitudes)[1].mean())


def _stretch(amplitudes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the logarithm of the period, up to a constant, and its slope against log amplitude."""
    here, wider = (
        np.log(scipy.special.ellipk(np.sin(a / 2) ** 2)) for a in (amplitudes, 1.001 * amplitudes)
    )
    return here, (wider - here) / 0.001
