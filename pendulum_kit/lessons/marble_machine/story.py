"""Put a run of the marble machine into words: what happened, and where it went wrong."""

from typing import Any

import numpy as np

from pendulum_kit import Motion
from pendulum_kit.lessons.marble_machine.rail import FOOT, RADIUS
from pendulum_kit.lessons.marble_machine.run import Run
from pendulum_kit.lessons.marble_machine.stages import Custom, Pendulum, Plate


def timeline(run: Run) -> str:
    """Return the hand-overs, one to a line."""
    return "\n".join(f"{event.t:.3f} s  {event.text}" for event in run.events)


def verdict(run: Run) -> str:
    """Say whether the bell rang, and where the run first went wrong."""
    sentences, end = [_on_the_rail(run)], run.motion.t[-1]
    if ring := run.rang:
        sentences.append(f"Ding! At {ring.t:.2f} s {ring.text}.")
        if skipped := [stage.name for stage in run.stages if run.first(stage) is None]:
            sentences.append(f"But nothing touched the {' or the '.join(skipped)}.")
    elif not sentences[0] and not run.trouble:
        sentences.append(
            _first_miss(run) if run.stages else "The marble holds the rail all the way."
        )
    if run.laws.leaves != type(run.laws).leaves:
        pull = run.motion.peak(lambda motion: -motion.N).value
        sentences.append(f"Your rail pulls on it with up to {pull:.2g} N." * (pull > 1e-6))
    if run.trouble:
        sentences.append(f"The run was stopped at {end:.2f} s: {run.trouble}.")
    return " ".join(filter(None, sentences))


def balance(run: Run) -> str:
    """Say how well the ledger closes."""
    start = run.frames.total[0]
    for share, words in [(1e-6, "a millionth"), (1e-4, "0.01%")]:
        if np.abs(run.frames.total - start).max() < share * start:
            return f"The ledger accounts for all {start:.3g} J, to within {words}."
    error = run.motion.peak(lambda motion: abs(run.read(motion).total - start)).value
    return f"The ledger is out by {error:.2g} J: some force does work that it does not record."


def _cm(metres: float) -> str:
    return f"{100 * abs(metres):.1f} cm" if abs(metres) >= 5e-4 else "a hair"


def _on_the_rail(run: Run) -> str:
    """Say what kept the marble from rolling to the end of the rail, if anything did."""
    if not run.motion.events:
        return "" if run.trouble else "The marble is still on the rail after 5 s."
    kind, t, there, _ = run.motion.events[0]
    if kind == "stall":
        side = "above" if there.y >= FOOT[1] else "below"
        height = f"{_cm(there.y - FOOT[1])} {side} the foot of the ramp"
        return f"Too slow: the marble stalls {height}, and rolls back."
    if kind == "fall":
        if run.rail.curvature(there.s + 1e-9) < 0:
            return f"Too fast: at {t:.2f} s, the marble takes off from a hump."
        if np.cos(there.phi) > 1e-6:
            return f"At {t:.2f} s, your rule takes the marble off the rail."
        place = f"{np.degrees(there.phi) % 360:.0f}° round the loop"
        if abs(there.N) < 1e-6:
            return f"Too slow: {place}, N reaches zero and the marble falls off."
        return f"Too slow: {place}, the marble falls off."
    if kind == "launch" or not run.events:
        return ""
    return f"At {t:.2f} s, while it is still on the rail, {run.events[0].text}."


def _first_miss(run: Run) -> str:
    """Describe the miss at the first stage that nothing touched."""
    for before, stage in zip([None, *run.stages], run.stages, strict=False):
        if run.first(stage) is not None:
            continue
        if isinstance(stage, Custom):
            return f"The {stage.name} never acts on the marble."
        if isinstance(stage, Pendulum) and isinstance(before, Pendulum):
            return _bob_misses(run, before, stage)
        subject = "The marble"
        if isinstance(before, Plate) and _clips(run, before):
            subject = f"The marble clips the end of the {before.name}, and"
        return f"{subject} {_marble_misses(run, stage)}."
    return "Every stage plays its part, but there is no bell to ring."


def _clips(run: Run, plate: Plate) -> bool:
    name = f"push {run.stages.index(plate)}"
    there = next(event.before for event in run.motion.events if event.name == name)
    return bool(abs((plate.offset(there.x, there.y) * np.exp(-1j * plate.tilt)).real) > 1e-3)


def _marble_misses(run: Run, stage: Plate | Pendulum) -> str:
    def overlap(motion: Motion) -> Any:
        if isinstance(stage, Plate):
            return stage.penetration(motion.x, motion.y)
        return RADIUS + stage.radius - np.hypot(motion.x - stage.x, motion.y - stage.y)

    ahead, above = run.motion.x - stage.x, run.motion.y - stage.y
    passes = np.flatnonzero(ahead[:-1] * ahead[1:] <= 0)
    if passes.size:
        miss = "passes over" if above[passes[abs(above[passes]).argmin()]] > 0 else "passes under"
    else:
        miss = "falls short of" if ahead[0] < 0 else "never comes back to"
    return f"{miss} the {stage.name}, missing it by {_cm(run.motion.peak(overlap).value)}"


def _bob_misses(run: Run, bob: Pendulum, target: Pendulum) -> str:
    def place(motion: Motion) -> Any:
        return bob.place(getattr(motion, f"theta_{run.stages.index(bob)}"))

    rise = run.motion.peak(lambda motion: place(motion).imag).value - bob.y
    nearest = -run.motion.peak(lambda motion: -abs(place(motion) - target.place(0))).value
    gap = nearest - bob.radius - target.radius
    return f"The {bob.name} rises {_cm(rise)}, and misses the {target.name} by {_cm(gap)}."
