"""Decide whether a fit worked, and how well it pins down each value."""

import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import compress

import numpy as np
from scipy.optimize import lsq_linear

from pendulum_kit.mechanics.motion import Array, Motion

from .misfit import Misfit
from .recording import Recording

# These three are shares of the measurements' own spread.
_MOST_UNEXPLAINED = 0.35  # in a pattern that the model fails to follow
_NO_BETTER_THAN_THE_MEAN = 0.95
_NO_EFFECT = 1e-6  # A change in the model as small as this could be the solver's error.


class PoorFit(Exception):
    """The search ended at values that must not be reported."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Fit:
    """What `fit` found, in the units of the system and of the measurements.

    Attributes
    ----------
    values
        Every parameter and the starting state, by name. `parameters` has the parameters alone.
    errors
        The standard error of each value that was fitted. It is infinite for the `undetermined`.
    residuals
        Measured minus fitted for each field, at the times given, with NaN at the gaps.
    rms
        The root mean square of the residuals, apart from any outliers that a note names.
    notes
        Sentences on whatever limits the result.
    """

    values: dict[str, float]
    parameters: dict[str, float]
    errors: dict[str, float]
    undetermined: list[str]
    residuals: dict[str, Array]
    rms: float
    notes: list[str]
    _run: Callable[[], Motion] = field(compare=False)

    @cached_property
    def motion(self) -> Motion:
        """One unbroken run with the fitted values, from the first measured time to the last."""
        return self._run()

    def __repr__(self) -> str:
        width = max(map(len, self.errors))
        lines = [f"{n:>{width}} = {_rounded(self.values[n], e)}" for n, e in self.errors.items()]
        return "\n".join([*lines, f"RMS residual {self.rms:.3g}", *self.notes])


def judge(misfit: Misfit, unknowns: Array) -> Fit:
    """Return the result of a search, or raise `PoorFit`."""
    system, recording, misfit.tolerance = misfit.system, misfit.recording, 1e-10
    differences = misfit.differences(unknowns)
    correlation = require_agreement(recording, differences)
    residuals = (differences / misfit.units[:, None])[misfit.used]
    jacobian, steps = misfit.slopes(unknowns, residuals, careful=True)

    # Scaled by the steps, every column carries the same error from the solver.
    changes = jacobian * steps / math.sqrt(len(residuals))
    _, strengths, directions = np.linalg.svd(changes, full_matrices=False)
    seen = strengths > _NO_EFFECT
    _require_minimum(changes, residuals, (misfit.lower - unknowns) / steps)
    # Residuals that follow each other closely are worth fewer independent measurements.
    widening = math.sqrt((1 + correlation) / (1 - correlation))
    scatter = widening * math.sqrt(np.mean(residuals**2) / (len(residuals) - seen.sum()))
    roots = scatter * steps[:, None] * directions[seen].T / strengths[seen]
    unseen = np.linalg.norm(directions[~seen], axis=0) > 0.02

    names, errors = misfit.names, np.where(unseen, np.inf, np.linalg.norm(roots, axis=1))
    undetermined = list(compress(names, unseen))
    idle = list(compress(names, np.linalg.norm(changes, axis=0) < _NO_EFFECT))
    notes = list(_recording_notes(recording))
    if undetermined:
        notes.insert(0, _undetermined_note(undetermined, idle))
        warnings.warn(notes[0], stacklevel=3)
    if widening > 1.5:
        notes.append(
            "The residuals have a pattern, so the model or the measurements miss something. "
            f"The errors are widened {widening:.1f} times for it, and may still be too small."
        )
    notes += [
        f"{name} cannot be told from 0, below which it may not go."
        for name, value, error, lower in zip(names, unknowns, errors, misfit.lower, strict=False)
        if value - lower < error < np.inf
    ]

    values = misfit.values(unknowns)
    in_given_order = np.full((len(differences), len(recording.given_times)), np.nan)
    in_given_order[:, recording.kept] = differences
    return Fit(
        values=values,
        parameters={name: value for name, value in values.items() if name not in system.state},
        errors=dict(zip(names, errors.tolist(), strict=False)),
        undetermined=undetermined,
        residuals=dict(zip(recording.names, in_given_order, strict=True)),
        rms=math.sqrt(np.mean(differences[misfit.used] ** 2)),
        notes=notes,
        _run=partial(system.solve, dict(values), recording.t, whole=True),
    )


def require_agreement(recording: Recording, differences: Array, leeway: float = 1) -> float:
    """Refuse a model that is out of phase, and return how far one residual predicts the next."""
    correlation, shares, unexplained = 0.0, {}, []
    for index, name in enumerate(recording.names):
        used = np.isfinite(differences[index]) & ~recording.outliers[index]
        if len(row := differences[index, used]) < 3:
            continue
        spread = max(recording.spread[index], recording.values[index, used].std())
        share = shares[name] = math.sqrt(np.mean(row**2)) / spread
        if share < 10 * _NO_EFFECT:
            continue
        # A swing that was sampled four times a period shows only between every other sample.
        next_one, next_but_one = (row[lag:] @ row[:-lag] / (row @ row) for lag in (1, 2))
        pattern, chance = max(abs(next_one), abs(next_but_one)), min(3 / math.sqrt(len(row)), 0.6)
        if pattern > chance and share * math.sqrt(pattern) > leeway * _MOST_UNEXPLAINED:
            unexplained.append(name)
        correlation = max(correlation, next_one if next_one > chance else 0)
    if unexplained or min(shares.values(), default=0) > leeway * _NO_BETTER_THAN_THE_MEAN:
        name = next(iter(unexplained or shares))
        raise PoorFit(f"the best motion found misses {name} by {shares[name]:.0%} of its spread")
    return correlation


def _recording_notes(recording: Recording) -> Iterator[str]:
    t = recording.t
    if (far := t[recording.outliers.any(axis=0)]).size:
        yield (
            f"Outliers, which lie far from the fit, were left out at {len(far)} of the times: "
            f"{', '.join(f'{time:g}' for time in far[:5])}{' and others' * (len(far) > 5)}."
        )
    if gaps := [row for row in recording.firsts[1:] if t[row] - t[row - 1] > recording.swing]:
        yield (
            f"The swings cannot be counted across the gap before t = {t[gaps[0]]:g}, so the motion "
            "after each such gap has a start of its own. That widens the errors."
        )


def _require_minimum(changes: Array, residuals: Array, lowest: Array) -> None:
    """Refuse a search that stopped where one more step would still gain a good deal."""
    if (rms := math.sqrt(np.mean(residuals**2))) < 100 * _NO_EFFECT:
        return
    # A weak spring holds whatever has no effect. The target has length 1, so its cost is 1/2.
    matrix = np.vstack([changes, _NO_EFFECT * np.eye(len(lowest))]) / rms
    target = -np.pad(residuals, (0, len(lowest))) / np.linalg.norm(residuals)
    gain = 1 - 2 * lsq_linear(matrix, target, bounds=(lowest, np.inf), method="bvls").cost
    if gain > max(0.02, 4 / len(residuals)):
        raise PoorFit("the search did not settle on a best set of values")


def _undetermined_note(undetermined: list[str], idle: list[str]) -> str:
    reasons = [f"{' and '.join(idle)} made no difference to the motion"] if idle else []
    if tangled := [name for name in undetermined if name not in idle]:
        verdict = "cannot tell {} apart" if len(tangled) > 1 else "do not settle {}"
        reasons.append("the measurements " + verdict.format(" and ".join(tangled)))
    return (
        f"Not every value was found: {', and '.join(reasons)}. "
        "Measure one of them in another way, and move it from guess to fixed."
    )


def _rounded(value: float, error: float) -> str:
    """Give the error to two figures, and the value to the same decimal place."""
    if not 1e-7 <= error < 100:
        return "not determined" if error == math.inf else f"{value:.8g} ± {error:.1e}"
    places = 1 - math.floor(math.log10(error))
    return f"{value:.{places}f} ± {error:.{places}f}"
