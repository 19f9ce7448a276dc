"""Lesson 09: its derivations, its numbers, and what it asks students to try."""

import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import pendulum_kit as pk
from pendulum_kit.lessons import linkages
from tests.lessons.editing import edited
from tests.lessons.reading import curves, notes, positions, scene_of
from tests.lessons.running import Lesson, lesson, read

OPENING, CRANK, FOUR_BAR, ENGINE, SLOPE, SPRING, BELT = range(7)
ENGINE_VALUES = {"theta1": np.pi / 3, "M": 30, "m": 2, "F": 100, "L1": 0.2, "L2": 0.6}


def shown(player, **values):
    return scene_of(lesson("09").explorers[player], **values)


def page(name):
    return lesson("09").names[name]


def seeded(count):
    return settings(max_examples=count, derandomize=True, deadline=None)


def blocks(sliders):
    """Return slider settings in which the kinetic coefficient is no larger than the static."""

    def in_order(values):
        kinetic, static = sorted(round(values[name], 2) for name in ("mu_k", "mu_s"))
        return values | {"mu_k": kinetic, "mu_s": static}

    return positions(sliders).map(in_order)


def test_the_checks_on_the_page_come_out_as_the_prose_says():
    printed = lesson("09").printed
    errors = [float(number) for number in re.findall(r"\de-\d+", printed)]
    assert len(errors) == 2 and max(errors) < 1e-5
    places, speeds = np.array(re.findall(r"x = (\S+) m and v = (\S+) m/s", printed), float).T
    assert places == approx(-0.01, abs=2e-6) and speeds[0] < -1e-3 and list(speeds[1:]) == [0, 0]


def test_part_b_runs_without_part_a():
    cells = [cell.source for cell in read("09").cells if cell.cell_type == "code"]
    alone = Lesson("09", cells=cells[:2] + cells[cells.index("pk.show(lesson.block_diagram())") :])
    assert notes(alone.explorers[-1].scene) == notes(shown(BELT))


def test_the_pages_drawing_follows_its_edits():
    added = "scene.trail((elbow + P) / 2, seconds=None)"
    assert added in str(read("09").cells)
    edits = {"scene.box(P,": "scene.box(2 * P,", "    return scene": f"    {added}; return scene"}
    changed = edited("09", edits, until="pk.explore(turn")
    _, box, *_, trail = changed.explorers[-1].scene.encode()["marks"]
    assert box["points"][0][0][0] == approx(1.2 - 0.05)
    x, y = trail["at"]
    assert (x[::-1], y[::-1]) == (approx(x), approx(-y))
    assert abs(x[y.argmax()] - (x.min() + x.max()) / 2) > 0.02


def test_the_sliders_run_what_the_cells_derived():
    edits = {
        "sp.Eq(tip[1], 0)": "sp.Eq(tip[1], 0.1)",
        "sp.Matrix([L4, 0])": "sp.Matrix([L4, 0.1])",
        "-mu_k * N": "-mu_k / 2 * N",
        "m * g * sp.sin(alpha) - k": "2 * m * g * sp.sin(alpha) - k",
    }
    changed = [None, "piston", "rocker", "N", "|f|", "x", "x"]
    for player, explorer in enumerate(Lesson("09", edits).explorers[1:], 1):
        before, after = (curves(s)[changed[player]] for s in (shown(player), explorer.scene))
        assert abs(after.mean() - before.mean()) > 1e-3 or np.ptp(after) > 1.01 * np.ptp(before)


@seeded(15)
@given(positions(linkages.sliders.crank))
def test_the_piston_follows_its_closed_form_or_the_rod_is_called_too_short(values):
    r, rod = (round(values[name], 2) for name in ("L1", "L2"))
    if rod <= r:
        with pytest.raises(ValueError, match="must be longer"):
            shown(CRANK, crank=r, rod=rod)
        return
    scene, angle = shown(CRANK, crank=r, rod=rod), page("times")
    across = np.sqrt(rod**2 - (r * np.sin(angle)) ** 2)
    assert_allclose(curves(scene)["piston"], r * np.cos(angle) + across, atol=1e-6)
    K = curves(scene)["Velocity coefficient K"]
    assert_allclose(K, -r * np.sin(angle) * (1 + r * np.cos(angle) / across), atol=1e-6)


def test_the_rods_centre_is_where_the_cranks_line_passes_the_piston():
    angle = np.linspace(0, 6, 13)
    run = page("slider_crank")(theta1=angle, theta1_dot=2, L1=0.2, L2=0.5)
    x = run.evaluate(page("P")[0])
    assert_allclose(run.evaluate(page("C")), [x, x * np.tan(angle)], atol=1e-12)


@seeded(60)
@given(st.tuples(*[st.integers(4, 40)] * 4), st.integers(-180, 180))
@example((8, 20, 8, 20), 180)
@example((8, 20, 20, 8), 60)
@example((9, 26, 14, 21), 0)
@example((8, 22, 16, 34), 150)
def test_a_four_bar_stays_closed_and_obeys_grashof_or_gets_a_message(steps, start):
    lengths = {f"L{n}": 0.05 * step for n, step in enumerate(steps, 1)}
    if 2 * max(steps) >= sum(steps) or steps == steps[::-1]:
        with pytest.raises(ValueError, match=r"cannot close|land on the pivot"):
            shown(FOUR_BAR, **lengths)
        return
    crank = linkages.drive(np.radians(start), page("crank_limits")(**lengths))
    run = page("four_bar")(along=0.5, out=0.4, **crank, **lengths)
    assert_allclose(np.hypot(*(run.tip - run.pivot)), lengths["L3"], rtol=1e-6)
    spare = sum(steps) - 2 * (min(steps) + max(steps))
    turns = spare >= 0 and min(steps) in (steps[0], steps[3])
    scene = shown(FOUR_BAR, theta1=start, **lengths)
    text, diagonal = notes(scene), abs(steps[3] - steps[0] * np.exp(1j * np.radians(start)))
    can_start = abs(steps[1] - steps[2]) - 1e-9 <= diagonal <= steps[1] + steps[2] + 1e-9
    assert (curves(scene)["crank"][0] == approx(start, abs=0.06)) == can_start
    assert ("cannot reach" in text) != can_start
    assert ("makes full revolutions" in text) == turns
    assert ("is met" in text, "is not met" in text) == (spare > 0, spare < 0)


@pytest.mark.parametrize("ground", [1, 1.7])
def test_the_pens_arrow_is_its_velocity_and_circles_the_centre(ground):
    lengths = {"L1": 0.4, "L2": 1.1, "L3": 0.8, "L4": ground}
    crank = linkages.drive(1, page("crank_limits")(**lengths))
    run = page("four_bar")(along=0.5, out=0.4, **crank, **lengths)
    slope = np.gradient(run.pen, 2 * np.pi / 240, axis=1, edge_order=2)
    assert_allclose(run.pen_velocity, slope, atol=2e-3)
    assert_allclose(((run.pen - run.centre) * run.pen_velocity).sum(axis=0), 0, atol=1e-7)


@seeded(8)
@given(positions(linkages.sliders.engine))
def test_the_engine_stays_closed_balances_its_energy_and_stops_only_if_held(values):
    values |= {"theta1": np.radians(values["theta1"])}
    run, L1, L2 = page("run_engine")(**values), values["L1"], values["L2"]
    assert_allclose(run.theta1 + run.theta2, -np.arcsin(L1 * np.sin(run.theta1) / L2), atol=1e-6)
    assert_allclose(run.used + run.kinetic, run.supplied, atol=1e-4, rtol=1e-6)
    assert_allclose(np.hypot(run.B_x, run.B_y), abs(run.T), atol=1e-6)
    is_turning = "still turning" in notes(linkages.engine(run, R=0.3, **values))
    assert is_turning == (run.theta1_dot[-1] > 1e-9)
    assert is_turning or abs(run.T[-1] * L1 * np.sin(run.theta2[-1])) <= 6


def test_the_engine_agrees_with_a_derivation_by_energy():
    sp, t, angle, rate = (page(name) for name in ("sp", "t", "theta1", "omega1"))
    K = (sp.cos(angle) / 5 + sp.sqrt(0.36 - sp.sin(angle) ** 2 / 25)).diff(angle)
    inertia = 1.35 + 2 * K**2
    law = inertia * rate.diff(t) + inertia.diff(angle) * rate**2 / 2 - 100 * abs(K) + 6 + rate
    other = pk.System(equations=[law], coordinates=[angle]).simulate(theta1=np.pi / 3, duration=4)
    assert page("run_engine")(**ENGINE_VALUES).theta1[-1] == approx(other.theta1[-1], abs=1e-5)


def test_a_flywheel_carries_the_crank_through_and_smooths_it_without_speeding_it_up():
    assert "stalls at 0.25 s" in notes(shown(ENGINE, M=0.5))
    stuck = shown(ENGINE, theta1=5, F=150)
    assert "cannot start" in notes(stuck) and curves(stuck)["T"] == approx(-150, rel=0.01)
    runs = [page("run_engine")(**ENGINE_VALUES | {"M": M}) for M in (10, 30)]
    light, heavy = (run.at(np.linspace(3, 4, 200)).theta1_dot for run in runs)
    assert np.ptp(light) > 2 * np.ptp(heavy)
    assert [light.mean(), heavy.mean()] == approx([40 / np.pi - 6] * 2, rel=0.1)
    assert light.mean() == approx(heavy.mean(), rel=0.1)


def test_a_short_rod_raises_the_side_force_most():
    long, short = (curves(shown(ENGINE, L2=L2)) for L2 in (0.6, 0.35))
    assert np.ptp(short["N"]) / np.ptp(long["N"]) > 1.5 > np.ptp(short["T"]) / np.ptp(long["T"])


@seeded(15)
@given(blocks(linkages.sliders.slope))
@example({"alpha": 45, "mu_s": 1, "mu_k": 0.3, "m": 1})
def test_a_block_on_a_slope_never_moves_or_slides_as_the_closed_form_says(values):
    alpha = np.radians(values["alpha"])
    run = page("run_block")(duration=2, **values | {"alpha": alpha})
    holds = np.tan(alpha) <= values["mu_s"]
    acceleration = 0 if holds else 9.8 * (np.sin(alpha) - values["mu_k"] * np.cos(alpha))
    assert run.x[-1] == approx(2 * acceleration, rel=1e-7, abs=0)
    assert ("does not move" in notes(shown(SLOPE, **values))) == holds


def test_the_slopes_numbers_are_as_the_prose_says():
    assert curves(shown(SLOPE))["μs N"] == approx(4.6, abs=0.01)
    for alpha, force in [(20, "3.35 N"), (26, "4.30 N"), (27, "2.62 N")]:
        assert force in notes(shown(SLOPE, alpha=alpha))
    with pytest.raises(ValueError, match="cannot exceed"):
        shown(SLOPE, mu_k=0.6)


@seeded(15)
@given(blocks(linkages.sliders.spring))
def test_each_half_swing_loses_the_same_distance_until_the_block_is_held(values):
    sag, half = values["m"] * 9.8 / values["k"], np.pi * np.sqrt(values["m"] / values["k"])
    x, time = values["x"], 0
    while abs(x) > values["mu_s"] * sag + 1e-9 and time + half < 2:
        x, time = 2 * np.sign(x) * values["mu_k"] * sag - x, time + half
    run = page("run_block")(duration=2, **values)
    assert run.at(time).x == approx(x, abs=1e-7)
    assert_allclose(run.kinetic + run.elastic + run.heat, run.elastic[0], atol=1e-6)
    if abs(x) < values["mu_s"] * sag - 1e-9:
        assert run.x[-1] == approx(x, abs=1e-7)
        assert f"from {time:.2f} s on" in notes(shown(SPRING, **values))


@pytest.mark.parametrize(("start", "end"), [(0.21, "-0.0100"), (0.2, "0.0000"), (0.19, "0.0100")])
def test_where_the_spring_stops_depends_on_where_it_started(start, end):
    assert f"x = {end} m" in notes(shown(SPRING, x=start))


def test_equal_coefficients_give_a_steady_friction_once_the_block_has_slipped():
    plot = shown(BELT, mu_k=0.5).plots["Friction"]
    assert plot.series["|f|"][plot.x > 1.23] == approx(4.9, abs=1e-3)


@seeded(12)
@given(blocks(linkages.sliders.belt))
@example({"u": 0.2, "k": 20, "mu_s": 0.5, "mu_k": 0.3, "m": 1})
@example({"u": 0.2, "k": 20, "mu_s": 0.5, "mu_k": 0.5, "m": 1})
def test_the_belt_sticks_for_the_time_of_exercise_6_and_its_energy_balances(values):
    run = page("run_block")(duration=5, **values)
    gained = run.kinetic - run.kinetic[0] + run.elastic
    assert_allclose(gained + run.heat, run.supplied, atol=1e-6, rtol=1e-6)
    assert (abs(run.f) <= values["mu_s"] * run.N + 1e-6).all()
    gap = (values["mu_s"] - values["mu_k"]) * values["m"] * 9.8 / values["k"]
    stuck = abs(run.x_dot - values["u"]) < 1e-9
    changes = np.flatnonzero(np.diff(stuck))  # a slip, then a stick, then a slip, and so on
    sticks = run.t[changes[2::2]] - run.t[changes[1:-1:2] + 1]
    assert_allclose(sticks, 2 * gap / values["u"], atol=1e-4)
    assert "stuck for" in notes(linkages.belt(run, **values))
