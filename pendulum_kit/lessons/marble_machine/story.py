"""Put a run of the marble machine into words: what happened, and where it went wrong."""

import numpy as np

from pendulum_kit.lessons.marble_machine.rail import FOOT
from pendulum_kit.lessons.marble_machine.run import Run
from pendulum_kit.lessons.marble_machine.stages import RADIUS, Pendulum, Plate


def timeline(run: Run) -> str:
    """Return the hand-overs, one to a line."""
    return "\n".join(f"{run.t[event.sample]:.3f} s  {event.text}" for event in run.events)


def verdict(run: Run) -> str:
    """Say whether the bell rang, and where the run first went wrong."""
    sentences = [_rail_fault(run)]
    if ring := run.rang:
        sentences.append(f"Ding! At {run.t[ring.sample]:.2f} s {ring.text}.")
        if skipped := [stage.name for stage in run.stages if run.first(stage) is None]:
            sentences.append(f"But nothing touched the {' or the '.join(skipped)}.")
    elif not sentences[0] and not run.trouble:
        sentences.append(_stage_fault(run) or "The marble holds the rail all the way.")
    if run.trouble:
        sentences.append(f"The run was stopped at {run.t[-1]:.2f} s: {run.trouble}.")
    return " ".join(filter(None, sentences))


def balance(run: Run) -> str:
    """Say how well the ledger closes."""
    error = np.abs(run.total - run.total[0]).max()
    if error < 1e-6 * run.total[0]:
        return f"The ledger accounts for all {run.total[0]:.3g} J, to within a millionth."
    return f"The ledger is out by {error:.2g} J: some force does work that it does not record."


def _cm(metres: float) -> str:
    return f"{100 * abs(metres):.1f} cm" if abs(metres) >= 5e-4 else "a hair"


def _rail_fault(run: Run) -> str:
    leaving = next((event for event in run.events if event.kind in ("fall", "launch")), None)
    end = leaving.sample if leaving else len(run.t) - 1
    if (back := np.flatnonzero(run.v[: end + 1] < 0)).size:
        height = _cm(run.y[back[0]] - FOOT[1])
        return f"Too slow: the marble stalls {height} above the foot of the ramp, and rolls back."
    if leaving is None:
        return "" if run.trouble else f"The marble is still on the rail after {run.t[-1]:.0f} s."
    if leaving.kind == "launch":
        return ""
    if run.rail.curvature(run.s[end]) <= 0:
        return (
            f"Too fast: at {run.t[end]:.2f} s, N reaches zero on a hump and the marble takes off."
        )
    angle = np.degrees(run.rail.slope(run.s[end])) % 360
    return f"Too slow: {angle:.0f}° round the loop, N reaches zero and the marble falls off."


def _clipped(run: Run, plate: Plate) -> bool:
    deepest = plate.penetration(run.x, run.y).argmax()
    offset = plate.offset(run.x[deepest], run.y[deepest])
    return bool(abs((offset * np.exp(-1j * plate.tilt)).real) > 1e-3)


def _stage_fault(run: Run) -> str:
    """Describe the miss at the first stage that nothing touched."""
    for index, stage in enumerate(run.stages):
        if run.first(stage) is not None:
            continue
        before = run.stages[index - 1] if index else None
        subject = "The marble"
        if isinstance(before, Plate) and _clipped(run, before):
            subject = f"The marble clips the end of the {before.name}, and"
        if isinstance(stage, Plate):
            gaps = -stage.penetration(run.x, run.y)
            miss = "falls short of" if run.x[gaps.argmin()] < stage.x else "overshoots"
            return f"{subject} {miss} the {stage.name}, missing it by {_cm(gaps.min())}."
        if not isinstance(stage, Pendulum):
            return f"The {stage.name} never acts on the marble."
        centre = stage.place(0)
        if isinstance(before, Pendulum):
            path = before.place(run.angle[before])
            gap = abs(path - centre).min() - before.radius - stage.radius
            rise = _cm(path.imag.max() - before.y)
            return f"The {before.name} rises {rise}, and misses the {stage.name} by {_cm(gap)}."
        offsets = run.x + 1j * run.y - centre
        nearest = offsets[abs(offsets).argmin()]
        miss = "passes over" if nearest.imag > 0 else "passes under"
        if run.x.max() < stage.x:
            miss = "falls short of"
        gap = abs(nearest) - RADIUS - stage.radius
        return f"{subject} {miss} the {stage.name}, missing it by {_cm(gap)}."
    return "Every stage plays its part, but there is no bell to ring." if run.stages else ""
