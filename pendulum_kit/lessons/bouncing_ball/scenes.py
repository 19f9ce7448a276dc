"""Lesson 02's sliders, its diagram, and its scenes."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from pendulum_kit import BouncingBall, ElastoGap, Motion, Scene, Shape, Slider
from pendulum_kit.lessons.common.sliders import gravity

sliders = {
    "m": Slider(value=1, min=0.01, max=10, unit="kg", log=True),
    "radius": Slider(value=0.1, min=0.01, max=0.5, step=0.01, unit="m"),
    "g": gravity(9.8),
    "gap": Slider(value=0.9, min=0, max=5, step=0.01, unit="m"),
    "speed": Slider(value=0.7, min=0, max=10, step=0.1, unit="m/s"),
    "angle": Slider(value=0, min=-90, max=90, unit="°"),
    "c": Slider(value=1e4, min=1e3, max=1e9, unit="N/mⁿ", log=True),
    "d": Slider(value=20, min=0, max=1000, step=1, unit="N s/m"),
    "n": Slider(value=1, min=1, max=2, step=0.05),
}
opening_sliders = {name: sliders[name] for name in ("gap", "speed", "d")}
contact_sliders = {name: sliders[name] for name in ("c", "d", "n", "m")}
contact_sliders["speed"] = Slider(value=4.2, min=0.1, max=10, step=0.1, unit="m/s")
solver_sliders = {"c": Slider(value=1e8, min=1e3, max=1e9, unit="N/m", log=True)}
solver_sliders["tolerance"] = Slider(value=1e-3, min=1e-10, max=1e-3, log=True)


def opening(gap: float = 0.9, speed: float = 0.7, d: float = 20) -> Scene:
    run = BouncingBall(floor=ElastoGap(d=d)).simulate(height=0.1 + gap, duration=3)
    return animation(SimpleNamespace(radius=0.1, weight=9.8), run, speed * run.t)


def diagram() -> Scene:
    scene = Scene(
        description="On the left, a ball of radius r in flight, its centre at height y, feels only "
        "its weight. In the middle it overlaps the floor by the penetration p, and the floor "
        "pushes up with F. On the right, the floor is modelled as a spring c beside a damper d."
    )
    radius = 0.4
    scene.floor()
    for centre in ((0, 1.25), (1.8, 0.18)):
        scene.ball(centre, radius)
        scene.arrow(centre, (0, -0.75), color="purple", label="mg")
    scene.line((0, 1.25), (radius, 1.25), width=1.5)
    scene.text((radius, 1.25), "radius r", side="right")
    scene.line((-0.75, 1.25), (0, 1.25), color="grey", width=1, dashed=True)
    scene.arrow((-0.65, 0), (0, 1.25), color="ink", label="y")

    scene.arrow((1.8, 0.18), (0, 1.2), label="F")
    scene.line((1.8, -0.22), (2.5, -0.22), color="grey", width=1, dashed=True)
    scene.arrow((2.4, 0), (0, -0.22), color="ink")
    scene.text((2.47, -0.12), "p = r − y", side="right")

    x, top, base = 3.8, -0.22, -1.0
    scene.ball((x, top + radius), radius)
    for y in (top, base):
        scene.line((x - 0.45, y), (x + 0.45, y))
    scene.spring((x - 0.25, top), (x - 0.25, base), width=0.18)
    scene.text((x - 0.38, -0.6), "spring c", side="left")
    x += 0.25
    scene.line((x, top), (x, -0.62), width=2)
    scene.line((x - 0.06, -0.62), (x + 0.06, -0.62))
    scene.line((x - 0.1, -0.48), (x - 0.1, -0.78), (x + 0.1, -0.78), (x + 0.1, -0.48), width=2)
    scene.line((x, -0.78), (x, base), width=2)
    scene.text((x + 0.14, -0.6), "damper d", side="right")
    return scene


def figures(value: float) -> str:
    """Write a number to three significant figures, without an exponent."""
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def _warn_if_sunk(scene: Scene, run: Motion) -> None:
    # The lowest sample is within a few per cent of the greatest depth, which is slow to find.
    is_near = run.height.min() < 0.1 * run.penetration.max()
    if is_near and (sunk := run.peak(lambda state: -state.height).value) > 0:
        scene.note(
            f"The ball's centre sinks {figures(100 * sunk)} cm below the surface. "
            "The equations allow it: think of a trampoline, or increase c."
        )


def slow_motion(ball: Any, speed: float, power: Any = None) -> Scene:
    """Show a landing at ``speed`` (m/s) and t = 0. ``power`` is a formula for the lost power."""
    # The shortest run that holds the contact spares a stiff floor thousands of later bounces.
    for duration in (0.002, 0.05, 1):
        run = ball.simulate(height=ball.radius, velocity=-speed, duration=duration)
        if (end := run.contacts[0].duration) is not None:
            break
    # A plain ball's contact knows its peak, and a search for it would solve the contact again.
    peak = getattr(run.contacts[0], "peak_force", 0) or run.peak("force", end=end).value
    peak_time = run.t[run.force[run.t <= (end or duration)].argmax()]
    length = end or min(12 * run.t[run.penetration.argmax()], duration)
    margin = min(0.12 * length, speed / ball.g)  # the flight shown before and after the contact
    # A time just before and just after each end of the contact shows any jump in the force.
    marked = [*length * np.array([-1e-6, 0, 1e-6, 1 - 1e-6, 1 + 1e-6]), peak_time]
    t = np.unique(np.r_[marked, np.linspace(-margin, length + margin, 300)].clip(max=duration))
    shown, early = run.at(t.clip(min=0)), t.clip(max=0)  # Before the run, the ball falls freely.
    shown.t, shown.velocity = t, shown.velocity - ball.g * early
    shown.height -= speed * early + ball.g * early**2 / 2
    shown.force[t < 0] = shown.penetration[t < 0] = 0

    scene = contact_scene(shown, ball.radius, np.ptp(t) / 5)  # It plays for 5 s, however brief.
    floor, depth = ball.floor, 1000 * shown.penetration
    forces = {"F": shown.force, "spring alone": floor.evaluate(floor.law, shown.penetration, 0)}
    style: dict[str, Any] = {"unit": "N", "colors": ["red", "grey"], "dashed": ["spring alone"]}
    scene.plot("Force", forces, **style)
    loop = scene.plot("F against p", shown.force, x=depth, x_label="penetration p (mm)", **style)
    if power is not None:
        watts = floor.evaluate(power, shown.penetration, -shown.velocity)
        scene.plot("Lost power", watts, unit="W", colors=["ink"])

    ratio = f", {figures(peak / ball.weight)} times the weight" if ball.weight > 0 else ""
    hardest = f"F peaks at {figures(peak)} N{ratio}."
    if end is None:
        scene.note(f"The ball does not leave the floor. {hardest}")
    else:
        loop.path(depth, shown.force, color="grey", width=0.1, fill=True)
        lost = round(100 * (1 - (np.interp(end, run.t, run.velocity) / speed) ** 2))
        change = f"{'gains' if lost < 0 else 'loses'} {abs(lost)}% of the kinetic energy"
        lasts = f"The contact lasts {figures(1000 * end)} ms."
        scene.note(f"{lasts} {hardest} The ball {change} that it landed with.")
    _warn_if_sunk(scene, run)
    return scene


def contact_scene(run: Motion, radius: float, speed: float) -> Scene:
    """Show the ball in the floor at this playing speed, with the push on each."""
    text = "One contact in slow motion, with arrows for the push on the ball and on the floor."
    scene = Scene(t=run.t, speed=speed, description=text)
    scene.floor()
    scene.dot((0, 3 * radius), size=0)  # The frame leaves room above the ball.
    scene.ball((0, run.height), radius)
    scene.vector((0, run.height), (0, run.force), unit="N", label="on the ball")
    scene.vector((0, -run.penetration), (0, -run.force), unit="N", label="on the floor")
    scene.vector((-1.4 * radius, run.height), (0, run.velocity), color="green", label="v")
    scene.readout("p", 1000 * (radius - run.height), unit="mm")
    scene.readout("F", run.force.round(9), unit="N")
    return scene


def animation(ball: Any, run: Motion, x: np.ndarray) -> Scene:
    """Show the ball at ``x`` with the forces on it, beside its height and its energies."""
    scene = Scene(t=run.t, description="A ball bounces, with arrows for its weight and the push.")
    scene.floor()
    scene.trail((x, run.height), seconds=None, color="blue")
    scene.ball((x, run.height), ball.radius)
    scene.vector((x, run.height), (0, -ball.weight), color="purple", label="weight")
    scene.vector((x, run.height), (0, run.force), label="F")
    scene.plot("Height y", run.height, unit="m")
    add_energy_balance(scene, ball, run)
    return scene


def add_energy_balance(scene: Scene, ball: Any, run: Motion) -> None:
    """Plot each form of energy and their sum, and describe the first bounce."""
    energies = {"kinetic": run.kinetic, "gravity": run.gravitational, "spring": run.elastic}
    other = getattr(run, "other", 0)
    energies |= {"lost": run.dissipated} | ({"other forces": other} if np.any(other) else {})
    colors = [*["green", "purple", "red", "grey", "orange"][: len(energies)], "ink"]
    total = energies["sum"] = np.sum(list(energies.values()), axis=0)
    scene.plot("Vertical energy", energies, unit="J", colors=colors, dashed=["sum"])
    drift = abs(total[-1] - total[0])
    scene.note(f"{_first_bounce(ball, run)} The sum of the energies changes by {drift:.1g} J.")
    _warn_if_sunk(scene, run)


def animation_3d(ball: Any, run: Motion, x: np.ndarray) -> Scene:
    """Show the ball and the plane obliquely, beside the height and the floor's push."""
    scene = Scene(t=run.t, description="A ball bounces across a plane in 3D, above its shadow.")
    border = max(2.5 * ball.radius, 0.35 * run.height.max(), 0.1 * np.ptp(x))
    sizes = {"length": np.ptp(x) + 2 * border, "width": border / 8, "height": 3 * border}
    corner = (x.min() - border, -border / 16, 0)
    scene.add(Shape("box", **sizes, r=corner, color=(205, 195, 175), specular=0))
    label = "ball" if ball.radius < border / 10 else ""  # A long throw makes it hard to see.
    scene.ball((x, run.height, 0), ball.radius, label=label)
    scene.trail((x, run.height, 0), color="blue")
    scene.camera(azimuth=0.5, elevation=0.35)
    scene.plot("Height y", run.height, unit="m")
    forces = {"F": run.force, "weight": ball.weight}
    scene.plot("Force", forces, unit="N", colors=["red", "purple"], dashed=["weight"])
    scene.note(_first_bounce(ball, run))
    _warn_if_sunk(scene, run)
    return scene


def _first_bounce(ball: Any, run: Motion) -> str:
    if not run.contacts or run.contacts[0].duration is None:
        place = "its first contact" if run.contacts else "the air"
        return f"The ball is still in {place} when the run ends."
    first, *later = run.contacts
    lasts = f"The first contact lasts {figures(1000 * first.duration)} ms"
    if not later and run.velocity[-1] > 0:
        return f"{lasts}, and the ball is still rising when the run ends."
    end = later[0].start if later else None
    top = run.peak("height", start=first.start + first.duration, end=end)
    gap = max(top.value - ball.radius, 0)  # A ball that only just leaves may be below by rounding.
    return f"{lasts}, and throws the ball back to a gap of {figures(gap)} m."


def _pair(heights: dict[str, np.ndarray], t: np.ndarray, radius: float) -> Scene:
    """Show a blue ball and an orange one side by side, with a plot of their heights."""
    description = f"Two balls, labelled {' and '.join(heights)}, with plots that compare them."
    scene = Scene(t=t, description=description, x_limits=(-0.6, 0.6))
    scene.floor()
    for name, x, color in zip(heights, (-0.35, 0.25), ("blue", "orange"), strict=True):
        scene.ball((x, heights[name]), radius, color=color, label=name)
    scene.plot("Height y", heights, unit="m", dashed=list(heights)[1:])
    return scene


def beside_ideal(ball: Any, run: Motion, ideal: Motion) -> Scene:
    """Show a run beside an ideal one, and count the contacts of each."""
    t, runs = np.union1d(run.t, ideal.t), {"our law": run, "ideal": ideal}
    scene = _pair({name: np.interp(t, r.t, r.height) for name, r in runs.items()}, t, ball.radius)
    counts = {name: sum(t >= contact.start for contact in r.contacts) for name, r in runs.items()}
    scene.plot("Landings so far", counts, limits=(0, 30), dashed=["ideal"])
    return scene


def beside_solver(ball: BouncingBall, run: Motion, other: Any) -> Scene:
    """Show a careful run beside the dense output of another solver."""
    height, at_steps = np.split(other(np.append(run.t, other.ts))[0], [len(run.t)])
    scene = _pair({"careful": run.height, "solve_ivp": height}, run.t, ball.radius)
    scene.plot("Error in height", 1000 * (height - run.height), unit="mm", colors=["ink"])
    # In flight the error changes at a steady rate, so it is greatest in some contact.
    low = at_steps < 1.1 * ball.radius
    errors = np.append(height - run.height, at_steps[low] - run.at(other.ts[low]).height)
    scene.note(f"solve_ivp is wrong by up to {figures(1000 * np.abs(errors).max())} mm.")
    _warn_if_sunk(scene, run)
    return scene
