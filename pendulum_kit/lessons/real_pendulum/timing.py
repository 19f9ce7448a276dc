"""Time a recorded pendulum swing by swing, as with a stopwatch. No equation is solved here."""

import warnings

import numpy as np
import scipy

FEWEST_SWINGS = 4
CAMERA = "A camera that does not face the plane of the swing has that effect."
_USUAL_SCALE_ERROR = 0.1  # of a video's angles, taken when the periods cannot check them


def passes(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the time, amplitude and middle value of each upward pass through the middle.

    Each comes from a decaying sine fitted over one period, so noise and brief gaps do no harm.
    Only the longest run of regular passes is returned, which leaves out any handling.
    """
    travel = np.abs(np.gradient(values)) + 1e-12  # As a weight, it ignores a bob that is held.
    offset = values - np.average(values, weights=travel)
    clear = np.flatnonzero(offset**2 > np.average(offset**2, weights=travel) / 25)  # above noise
    rising = np.flatnonzero(np.diff(np.sign(offset[clear])) > 0)
    moments = (times[clear[rising]] + times[clear[rising + 1]]) / 2
    for _ in range(2):  # The second round is centred on the passes that the first found.
        if len(moments) < 2:
            return np.empty((3, 0))
        periods = [np.median(np.diff(moments[max(i - 3, 0) : i + 4])) for i in range(len(moments))]
        found = [_one_pass(times, values, *each) for each in zip(moments, periods, strict=True)]
        moments, sizes, middles, misfits = np.transpose(found)
    is_seen = misfits >= 0
    limit = np.clip(3 * np.median(misfits[is_seen]), 0.1, 0.35) if is_seen.any() else 0
    runs, is_good = np.cumsum(misfits > limit), is_seen & (misfits <= limit)
    is_kept = is_good & (runs == np.bincount(runs, is_good).argmax())
    return np.array([moments, sizes, middles])[:, is_kept]


def _one_pass(times: np.ndarray, values: np.ndarray, time: float, period: float) -> list[float]:
    """Return a pass's time, amplitude and middle, and how badly a sine fits: -1 if it is unseen."""
    near = np.abs(times - time) < period / 2
    phase = 2 * np.pi * (times[near] - time) / period
    is_inside = times[0] + 0.4 * period < time < times[-1] - 0.4 * period
    if len(phase) < 6 or not is_inside or np.diff(phase, append=phase[0] + 2 * np.pi).max() > 2.5:
        return [time, 0, 0, -1]
    # After the sine and the middle come the decay, and the distortion of a wide swing.
    terms = [np.sin(phase), np.cos(phase), phase**0, phase * np.sin(phase), np.sin(3 * phase)]
    basis = np.transpose([*terms, np.cos(2 * phase)][: len(phase) // 2])
    sine, cosine, middle, *_ = best = np.linalg.lstsq(basis, values[near], rcond=None)[0]
    size, delay = np.hypot(sine, cosine), -np.arctan2(cosine, sine) * period / (2 * np.pi)
    return [time + delay, size, middle, np.std(values[near] - basis @ best) / size]


def stopwatch(times: np.ndarray, angles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the period in seconds and the amplitude in radians of each whole swing."""
    periods, amplitudes = swings(times, angles)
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
    if len(moments) < 2:
        raise ValueError("These angles hold no whole swing that is free of gaps and handling.")
    periods, sizes = np.diff(moments), (sizes[1:] + sizes[:-1]) / 2
    is_one = periods < 1.5 * periods.min()
    # A pendulum's swing is not quite a sine, and its peak is lower by this factor.
    return periods[is_one], (sizes / (1 + np.minimum(sizes, np.pi) ** 2 / 192))[is_one]


def angle_scale(periods: np.ndarray, amplitudes: np.ndarray) -> tuple[float, float]:
    """Return the factor that corrects the angles, and the relative error that is left in k.

    A wider swing takes longer, so the way that the period shortens as the swing dies down tells
    the true amplitudes. The factor is exactly 1 unless it clearly matters.
    """
    if (widest := amplitudes.max()) > np.pi:
        raise ValueError(f"These angles swing by {widest:.3g} each way, and are not in radians.")
    change, error, effect = _scale_change(periods, amplitudes)
    if abs(change) < 3 * error:  # The change may be chance, so blend it with the usual error.
        weight = 1 / (1 + (error / _USUAL_SCALE_ERROR) ** 2)
        return 1, effect * np.hypot(weight * change, _USUAL_SCALE_ERROR * np.sqrt(1 - weight))
    # In a narrow swing, the least disturbance of the period would pass for a large change.
    if abs(change) < 0.03 or abs(change) * effect < (0.002 if abs(change) < 0.25 else 0.01):
        return 1, effect * np.hypot(change, error)
    scale = 1.0
    for _ in range(3):
        scale *= np.sqrt(max(1 + 2 * change, 0.1))  # The period grows with the amplitude squared.
        if not 0.5 < scale < min(2, 3 / widest):
            raise ValueError(
                "The periods do not change with the amplitude as a pendulum's do, so these are "
                f"not its angles in radians. Check what the columns hold. {CAMERA}"
            )
        change, error, effect = _scale_change(periods, scale * amplitudes)
    # A slanted view also distorts the angles in ways that one factor cannot correct.
    return scale, effect * np.hypot(error, np.log(scale) / 4)


def _scale_change(periods: np.ndarray, amplitudes: np.ndarray) -> tuple[float, float, float]:
    """Return the relative change of scale that fits best, its error, and its effect on k."""
    m = np.sin(amplitudes / 2) ** 2
    K, E = scipy.special.ellipk(m), scipy.special.ellipe(m)  # The period is in proportion to K.
    slope = amplitudes * (E / K - 1 + m) / np.sin(amplitudes)  # of log(K) against log(amplitude)
    if len(periods) < FEWEST_SWINGS:
        return 0, np.inf, 2 * slope.mean()
    (change, _), covariance = np.polyfit(slope, np.log(periods / K), 1, cov=True)
    widening = 1 + 3 / (len(periods) - 2)  # A few swings may hide their scatter.
    return change, widening * np.sqrt(covariance[0, 0]), 2 * slope.mean()


def between_frames(wanted: np.ndarray, times: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Interpolate measured angles, but leave the longer gaps as gaps."""
    after = np.searchsorted(times, wanted).clip(1, len(times) - 1)
    is_gap = times[after] - times[after - 1] > 3.5 * np.median(np.diff(times))
    return np.where(is_gap, np.nan, np.interp(wanted, times, angles, right=np.nan))
