"""Time a recorded pendulum as one would with a stopwatch, with no model of it."""

import numpy as np


def stopwatch(times: np.ndarray, angles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the period in seconds and the amplitude in radians of each whole swing.

    A swing runs from one rightward pass through the middle to the next. One that holds a gap
    of more than an eighth of its length is left out.
    """
    offset = angles - np.mean(angles)
    clear = np.flatnonzero(np.abs(offset) > np.std(offset) / 10)  # Noise is no pass.
    rising = np.flatnonzero(np.diff(np.sign(offset[clear])) > 0)
    before, after = clear[rising], clear[rising + 1]
    share = offset[before] / (offset[before] - offset[after])
    passes = times[before] + share * (times[after] - times[before])
    swings = [
        (period, np.ptp(offset[first:last]) / 2)
        for period, first, last in zip(np.diff(passes), before, after[1:] + 1, strict=False)
        if np.diff(times[first:last]).max() < period / 8
    ]
    if not swings:
        raise ValueError("These angles hold no whole swing. Look again at start and end.")
    periods, amplitudes = np.transpose(swings)
    return periods, amplitudes
