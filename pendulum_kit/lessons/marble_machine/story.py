"""Put a run of the marble machine into words: what happened, and why the bell did not ring."""

import numpy as np

from .rail import FOOT, RADIUS
from .run import Run
from .stages import Bell, Custom, Pendulum, Plate


def timeline(run: Run) -> str:
    """Return the events, one to a line."""
    return "\n".join(f"{event.t:.3f} s  {event.text}" for event in run.events)


def verdict(run: Run) -> str:
    """Say whether the bell rang, what was missed, and why the run ends where it does."""
    sentences, end = [_on_the_rail(run)], run.motion.t[-1]
    untouched = " or the ".join(run.names[s] for s in run.stages if s not in run.touched)
    if ring := run.rang:
        sentences.append(f"Ding! At {ring.t:.2f} s {ring.text}.")
        sentences.append(untouched and f"But nothing has touched the {untouched}.")
    elif run.is_settled and not run.trouble and (run.touched or "slow" not in sentences[0]):
        sentences += _misses(run) or [untouched and f"Nothing has touched the {untouched}."]
    if not any(sentences) and run.is_settled and not run.trouble:
        whole = "Every stage plays its part, but there is no bell to ring."
        sentences.append(whole if run.stages else "The marble stays on the rail all the way.")
    if run.laws.leaves != type(run.laws).leaves:
        pull = run.motion.peak(lambda motion: -motion.N).value
        sentences.append(f"Your rail pulls on it with up to {pull:.2g} N." * (pull > 1e-6))
    ending = run.unfinished and f"The animation ends at {end:.2f} s, while {run.unfinished}."
    sentences.append(run.trouble or ending)
    return " ".join(filter(None, sentences))


def balance(run: Run) -> str:
    """Say how well the energy balance holds."""
    start = run.frames.total[0]
    error = np.abs(run.frames.total - start).max()
    for share, words in [(1e-6, "a millionth"), (1e-4, "0.01%")]:
        if error < share * start:
            return f"The total energy stays at {start:.3g} J, to within {words}."
    return f"The total energy changes by {error:.2g} J: some force does work that is not counted."


def _cm(metres: float) -> str:
    return f"{100 * abs(metres):.1f} cm" if abs(metres) >= 5e-4 else "less than 0.5 mm"


def _on_the_rail(run: Run) -> str:
    """Say what kept the marble from rolling to the end of the rail, if anything did."""
    kind, t, there, _ = run.motion.events[0] if run.motion.events else ("launch", 0, run.motion, 0)
    if kind == "stall":
        side = "above" if there.y >= FOOT[1] else "below"
        height = f"{_cm(there.y - FOOT[1])} {side} the foot of the ramp"
        return f"Too slow: the marble stops {height}, and rolls back."
    if kind == "fall":
        if run.rail.curvature(there.s + 1e-9) < 0:
            return f"Too fast: at {t:.2f} s, the marble takes off from a hump."
        if np.cos(there.phi) > 1e-6:
            return f"At {t:.2f} s, your rule takes the marble off the rail."
        cause = "N reaches zero and " if abs(there.N) < 1e-6 else ""
        place = f"{np.degrees(there.phi) % 360:.0f}° round the loop"
        return f"Too slow: {place}, {cause}the marble falls off."
    if kind == "launch" or not run.events:
        return ""
    return f"At {run.events[0].t:.2f} s, while it is still on the rail, {run.events[0].text}."


def _misses(run: Run) -> list[str]:
    """Describe the nearest miss of a bob that could have passed the motion on to a bell."""
    resting = [bob for bob in run.bobs.values() if bob not in run.touched]
    targets = [bob for bob in resting if isinstance(bob, Bell)] or resting
    for target in targets:  # The list grows as we go back along the chain.
        targets += [bob for bob in resting if bob not in targets and bob.can_reach(target)]
    moving = [bob for bob in run.bobs.values() if bob in run.touched]
    misses = [_marble_misses(run, target) for target in targets]
    misses += [_bob_misses(run, a, b) for a in moving for b in targets if a.can_reach(b)]
    # A marble that hit nothing at all went wrong earlier, at a plate.
    plates = [] if moving or run.touched & {*run.plates.values()} else run.plates.values()
    groups = [_marble_misses(run, plate) for plate in plates], misses
    unused = [s for s in run.stages if isinstance(s, Custom) and s not in run.touched]
    idle = [f"The {run.names[stage]} never acts on the marble." for stage in unused]
    return idle + [min(group)[1] for group in groups if group]


def _marble_misses(run: Run, stage: Plate | Pendulum) -> tuple[float, str]:
    frames, u = run.frames, np.linspace(0, 1, 20)[:, None]
    place, velocity, dt = frames.x + 1j * frames.y, frames.vx + 1j * frames.vy, np.diff(frames.t)
    # Between two samples the marble follows a parabola, or nearly.
    bend = np.diff(place) - velocity[:-1] * dt
    path = (place[:-1] + u * velocity[:-1] * dt + u**2 * bend).T.ravel()
    offset = path - complex(stage.x, stage.y)
    if isinstance(stage, Plate):
        gap = -stage.penetration(path).max()
    else:
        gap = abs(offset).min() - RADIUS - stage.radius
    if (heights := offset.imag[1:][np.diff(offset.real > 0)]).size:
        miss = "passes over" if min(heights, key=abs) > 0 else "passes under"
    else:
        miss = "falls short of" if offset[0].real < 0 else "never comes back to"
    return gap, f"The marble {_clip(run)}{miss} the {run.names[stage]}, missing it by {_cm(gap)}."


def _clip(run: Run) -> str:
    """Mention it if the marble met the rounded end of a plate, which deflects it."""
    for event in run.events:
        if isinstance(plate := event.stage, Plate):
            offset = plate.offset(complex(event.state.x, event.state.y))
            if abs((offset / np.exp(1j * plate.tilt)).real) > 1e-3:
                return f"hits the end of the {run.names[plate]}, and "
    return ""


def _bob_misses(run: Run, bob: Pendulum, target: Pendulum) -> tuple[float, str]:
    angle, amplitude = run.frames.angle[bob], run.amplitude[bob]
    arc = bob.place(np.linspace(min(angle.min(), -amplitude), max(angle.max(), amplitude), 2000))
    gap = abs(arc - target.place(0)).min() - bob.radius - target.radius
    rises = f"The {run.names[bob]} rises {_cm(arc.imag.max() - bob.y)}"
    return gap, f"{rises}, and misses the {run.names[target]} by {_cm(gap)}."
