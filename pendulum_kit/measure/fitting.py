"""Fit a system's parameters and starting state to measurements, by least squares.

A swing that is a little too fast is soon out of phase, and from there no small change brings it
closer. So the fit begins on the first swing, and each longer window starts from the last result.
"""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import least_squares

from pendulum_kit import checks
from pendulum_kit.mechanics.motion import Array, SolverError
from pendulum_kit.mechanics.system import System

from .misfit import Misfit
from .progress import progress
from .recording import Recording
from .result import Fit, PoorFit, judge, require_agreement


def fit(
    system: System,
    *,
    t: ArrayLike,
    measured: Mapping[str, ArrayLike],
    guess: Mapping[str, float] | None = None,
    fixed: Mapping[str, float] | None = None,
    piece: float | None = None,
    grow: bool = True,
) -> Fit:
    """Find the values with which a system's motion comes closest to what was measured.

    Parameters
    ----------
    t, measured
        The times in seconds, and the values of any fields of the motion by name. NaN is a gap.
    guess
        A rough value for each parameter to be found. The state at the first time is found too,
        and needs a guess only if the measurements do not show it.
    fixed
        The other parameters, and any part of the start that is known.
    piece
        For a chaotic motion: start afresh, from a fitted state, after each this many seconds.
    grow
        False fits the whole recording at once, with no growing window.

    Raises
    ------
    ValueError
        If no values are found with which the system follows the measurements.

    Examples
    --------
    >>> result = pk.fit(system, t=data.t, measured={"theta": angles},
    ...                 guess={"g": 9, "b": 0.1}, fixed={"m": 1, "L": 0.5})  # doctest: +SKIP
    >>> result.values["g"], result.errors["g"], result.rms  # doctest: +SKIP
    """
    guess, fixed = _checked_values(system, guess or {}, fixed or {}, piece is not None)
    seconds = math.inf if piece is None else checks.positive("piece", piece, "time in seconds")
    recording = Recording(t, measured, seconds, fewest_in_piece=3 * len(system.state))
    misfit = Misfit(system, recording, guess, fixed)
    longest = (recording.t - recording.t[recording.firsts[recording.piece]]).max()
    first = min(recording.swing, longest / 4) if grow else longest
    # A second attempt, should one be needed, begins with less and grows more gently.
    for window, growth in [(first, 4), (first / 3, 1.7)] if grow else [(first, 4)]:
        count = math.ceil(math.log(longest / window, growth) - 1e-9)
        windows = np.geomspace(window, longest, count + 1)[:-1]
        try:
            with progress("Fitting") as advance:
                misfit.on_solve = lambda: advance(min(misfit.window / longest, 0.9) ** 0.5)
                return judge(misfit, _search(misfit, [*windows, math.inf]))
        except PoorFit as error:
            trouble = error
    advice = _likely_cause(recording) if grow else "Let the window grow, or guess closer."
    raise ValueError(f"The fit failed: {trouble}. {advice}")


def _likely_cause(recording: Recording) -> str:
    if recording.is_slow:
        return (
            f"One measured swing takes about {recording.swing:.0f} s. If the times are in "
            "milliseconds, divide them by 1000."
        )
    offsets = np.abs(recording.middle) / recording.spread * recording.oscillates
    name, middle = recording.names[offsets.argmax()], recording.middle[offsets.argmax()]
    if offsets.max() > 1.5:
        return (
            f"The measured {name} swings about {middle:.3g}. Does the model's? Measure both "
            "from the same zero: an angle from the x axis is not an angle from hanging."
        )
    return (
        f"The measured {recording.names[0]} varies by about {recording.spread[0]:.2g}. Check the "
        "units (radians and not degrees, metres, seconds), trim off any handling at either end, "
        "and try a closer guess. For a chaotic motion, give piece=1."
    )


def _checked_values(
    system: System, guess: Mapping[str, float], fixed: Mapping[str, float], in_pieces: bool
) -> tuple[dict[str, float], dict[str, float]]:
    if not isinstance(system, System):
        raise ValueError(f"fit needs a pk.System, got {system!r:.60}")
    if not (isinstance(guess, Mapping) and isinstance(fixed, Mapping)):
        raise ValueError('guess and fixed must name each value, as in {"g": 9.8}.')
    guess, fixed = (
        {str(name): checks.number(str(name), value) for name, value in values.items()}
        for values in (guess, fixed)
    )
    parameters = [symbol.name for symbol in system.parameters]
    known = [*parameters, *system.state]
    if both := ", ".join(name for name in guess if name in fixed):
        raise ValueError(f"{both} cannot be in both guess and fixed. Choose one.")
    if strays := ", ".join(name for name in guess | fixed if name not in known):
        raise ValueError(f"This system has no value called {strays}. It takes {', '.join(known)}.")
    if missing := ", ".join(name for name in parameters if name not in guess | fixed):
        raise ValueError(f"Put {missing} in guess to fit it, or in fixed if it is known.")
    if in_pieces and (held := [name for name in fixed if name in system.state]):
        raise ValueError(f"Each piece has a start of its own, so {held[0]} cannot be fixed.")
    return guess, fixed


def _search(misfit: Misfit, windows: list[float]) -> Array:
    recording = misfit.recording
    misfit.window, misfit.units, unknowns = windows[0], recording.spread, misfit.guess
    try:
        misfit.differences(unknowns)  # Let the system say what is wrong with the guess itself.
    except SolverError as error:
        if error.reason != "work-limit":
            raise
        raise PoorFit("with this guess, the model moves far faster than the measurements") from None
    for misfit.window in windows:
        unknowns = _minimise(misfit, unknowns)
        # A model that has lost the first swings will not find the later ones.
        if misfit.window > 2 * windows[0]:
            require_agreement(recording, misfit.differences(unknowns), leeway=1.5)
    for _ in range(3):  # Leaving out one outlier may reveal another.
        differences = misfit.differences(unknowns)
        must_repeat = recording.review_outliers(differences)
        # Each field counts by how closely it was measured.
        scatter = np.sqrt(np.mean(differences**2, axis=1, where=misfit.used))
        shares = np.maximum(scatter, 1e-6 * recording.spread) / misfit.units
        if shares.max() > 1.5 * shares.min():
            misfit.units = misfit.units * shares / shares.min()
        elif not must_repeat:
            break
        unknowns = _minimise(misfit, unknowns)
    return unknowns


def _minimise(misfit: Misfit, start: Array) -> Array:
    """Search one window, in units of each unknown's size."""
    sizes, is_last = misfit.sizes, misfit.window == math.inf
    misfit.tolerance = 1e-8 if is_last else 1e-7
    # A weak spring holds still whatever this window says nothing about.
    stiffness = (1e-4 if is_last else 0.03) * sizes / np.maximum(sizes, np.abs(start))

    @lru_cache(maxsize=1)
    def residuals(*scaled: float) -> Array:
        return misfit.residuals(np.array(scaled) * sizes)

    origin, jacobian = start, np.zeros(len(start))
    at_origin = np.full_like(residuals(*start / sizes), np.nan)

    def slopes(scaled: Array) -> Array:
        nonlocal origin, at_origin, jacobian
        here, unknowns = residuals(*scaled), scaled * sizes
        # Slopes are costly, so they are kept for as long as they predict the residuals well.
        surprise = here - at_origin - jacobian @ (unknowns - origin)
        if not np.linalg.norm(surprise) < 0.1 * np.linalg.norm(here):
            origin, at_origin, jacobian = unknowns, here, misfit.slopes(unknowns, here)[0]
        return np.vstack([jacobian * sizes, np.diag(stiffness)])

    try:
        found = least_squares(
            lambda scaled: np.append(residuals(*scaled), stiffness * (scaled - start / sizes)),
            start / sizes,
            slopes,
            bounds=(misfit.lower, np.inf),
            x_scale="jac",
            ftol=0.1 / len(at_origin) if is_last else 0.01,  # The noise would hide a smaller gain.
            xtol=1e-8 if is_last else 1e-5,
            gtol=None,
            max_nfev=60,
        )
    except ValueError as error:
        raise PoorFit("the system could not be solved with the values that were reached") from error
    return found.x * sizes
