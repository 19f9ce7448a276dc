"""Measure a run of the marble machine by brute force, sharing no geometry with its solver."""

import re

import numpy as np
from scipy.spatial import KDTree

from pendulum_kit.lessons.marble_machine import Bell, Plate
from pendulum_kit.lessons.marble_machine.shapes import Solids, depth

RADIUS, HALF_PLATE = 0.03, 0.006


def distances(points, others):
    tree = KDTree(np.column_stack([others.real, others.imag]))
    return tree.query(np.column_stack([points.real, points.imag]))[0]


def plate_line(plate):
    along = np.linspace(-0.5, 0.5, 1000) * plate.length
    return plate.x + 1j * plate.y + along * np.exp(1j * plate.tilt)


def gaps(run):
    """Return the least gap in metres between each pair of things that could meet."""
    s = np.linspace(0, run.rail.length, 3000)
    y = run.rail.point(s).imag
    rail = run.rail.point(s) + RADIUS * np.exp(1j * (run.rail.slope(s) - np.pi / 2))
    # A loop steps aside at its foot, to let the marble in and out, whether it rolls or hops.
    marble = run.x + 1j * run.y
    is_foot, is_flying = np.zeros(len(s), bool), np.isnan(run.s)
    is_hopping = is_flying & (abs(run.y - 0.25) < RADIUS + 1e-6)
    in_loop = np.zeros(len(s), bool)
    for piece, start in zip(run.rail.pieces, run.rail.joints, strict=False):
        if piece.is_loop:
            on_loop = (s > start) & (s < start + piece.length)
            is_foot |= on_loop & (y < y[on_loop].min() + 2 * RADIUS)
            in_loop |= on_loop
    balls = {"marble": (marble, RADIUS)}
    balls |= {bob: (bob.place(angle), bob.radius) for bob, angle in run.angle.items()}
    found = {("marble", "sand"): run.y.min() - RADIUS}
    for ball, (path, radius) in balls.items():
        free = path[is_flying & ~is_hopping] if ball == "marble" else path
        found[ball, "rail"] = distances(free, rail[~is_foot]).min(initial=1) - radius
        for plate in (stage for stage in run.stages if isinstance(stage, Plate)):
            found[ball, plate] = distances(path, plate_line(plate)).min() - radius - HALF_PLATE
        for other, (other_path, other_radius) in balls.items():
            if other is not ball:
                found[ball, other] = abs(path - other_path).min() - radius - other_radius
    # A hop must clear the rest of the rail in the plane, and the loop in the drawing's depth.
    hops, z = marble[is_hopping], np.interp(run.t, run.frames.t, Solids(run).path[2])[is_hopping]
    loop = KDTree(np.column_stack([rail.real, rail.imag, depth(run.rail, s)])[in_loop])
    clear = [distances(hops, rail[~in_loop]), loop.query(np.c_[hops.real, hops.imag, z])[0]]
    found["marble", "rail"] = np.min(np.array(clear) - RADIUS, initial=found["marble", "rail"])
    return found


def assert_nothing_passes_through_anything(run):
    for (ball, other), gap in gaps(run).items():
        dent = 0.015 if ball == "marble" and isinstance(other, Plate) else 2e-4
        assert gap > -dent, (ball, other, gap)
    fastest = np.hypot(run.vx, run.vy).max() + 0.02
    assert (np.hypot(np.diff(run.x), np.diff(run.y)) <= fastest * np.diff(run.t) + 1e-5).all()


def assert_note_is_true(run, note):
    """Check each statement of a note against the motion."""
    stages, least = {name: stage for stage, name in run.names.items()}, gaps(run)
    assert len(stages) == len(run.stages)
    moved = {bob for bob, angle in run.angle.items() if abs(angle).max() > 1e-9}
    dented = {s for s in run.stages if isinstance(s, Plate) and least["marble", s] < -2e-5}
    assert ("Ding!" in note) == any(isinstance(bob, Bell) for bob in moved)
    for names in re.findall(r"othing has touched the (.+?)\.", note):
        assert not {stages[name] for name in names.split(" or the ")} & (moved | dented)
    for way, name, gap in re.findall(rf"(of|over|under) the ([\w ]+), missing it by {CM}", note):
        stage = stages[name]
        assert stage not in moved and abs(100 * least["marble", stage] - centimetres(gap)) < 0.07
        heights = run.y[np.flatnonzero(np.diff(run.x > stage.x))] - stage.y
        assert {"of": not heights.size, "over": any(heights > 0), "under": any(heights < 0)}[way]
    for miss in re.findall(rf"The ([\w ]+) rises {CM}, and misses the ([\w ]+) by {CM}", note):
        bob, target = stages[miss[0]], stages[miss[2]]
        assert abs(100 * np.ptp(bob.place(run.angle[bob]).imag) - centimetres(miss[1])) < 0.07
        assert abs(100 * least[bob, target] - centimetres(miss[3])) < 0.07
    if stall := re.search(rf"stops {CM} above", note):
        assert abs(100 * (run.y[0] - 0.25) - centimetres(stall[1])) < 0.07
    if fall := re.search(r"(\d+)° round the loop", note):
        last = np.isnan(run.s).argmax() - 1
        assert abs(np.degrees(run.rail.slope(run.s[last])) - int(fall[1])) < 0.51
        assert abs(run.normal[last]) < 1e-5
    if "the marble hits the" in note:
        assert least["marble", "rail"] < 1e-4


CM = r"([\d.]+ cm|less than 0.5 mm)"


def centimetres(words):
    return 0 if words.startswith("less") else float(words.split()[0])
