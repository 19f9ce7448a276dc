import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from scipy.optimize import brentq
from scipy.signal import find_peaks

from pendulum_kit.lessons.spinning import scenes, sliders
from tests.lessons.editing import edited
from tests.lessons.reading import curves, notes, positions, scene_of
from tests.lessons.running import lesson, read

WHEEL, BOOK = sliders.WHEEL, sliders.BOOK
OPENING, BEAD, TOSS, TOP = range(4)
seeded = settings(max_examples=12, derandomize=True, deadline=None)


@pytest.fixture(scope="module")
def page():
    return lesson("10")


def number_after(words, scene):
    return float(re.search(rf"{words} (-?[\d.]*\d)", notes(scene))[1])


def flips(scene, rate):
    return np.count_nonzero(np.diff(np.sign(curves(scene)[rate])))


@seeded
@given(shown=positions(sliders.bead))
def test_bead_follows_the_closed_form_at_any_setting(page, shown):
    scene = scene_of(page.explorers[BEAD], **shown)
    run = page.names["bead"].simulate(duration=5, **shown)
    Omega, r0, v0 = shown["Omega"], shown["r"], shown["r_dot"]
    sinh_over_Omega = np.sinh(Omega * run.t) / Omega if Omega else run.t
    r = r0 * np.cosh(Omega * run.t) + v0 * sinh_over_Omega
    r_dot = r0 * Omega * np.sinh(Omega * run.t) + v0 * np.cosh(Omega * run.t)
    assert scene.readouts["r"] == pytest.approx(r, abs=1e-5)
    assert scene.readouts["N"] == pytest.approx(2 * shown["m"] * Omega * r_dot, abs=1e-3)
    assert run.coriolis == pytest.approx(-run.N)
    assert ("reaches an end" in notes(scene)) == (abs(r[-1]) > shown["L"] - 1e-5)


def test_bead_leaves_at_about_45_degrees_unless_thrown_to_stop_at_the_pivot(page):
    assert "1.47 m/s along the rod and 1.50 m/s across" in notes(scene_of(page.explorers[BEAD]))
    ends = [scene_of(page.explorers[BEAD], r_dot=v).readouts["r"][-1] for v in (-0.29, -0.31, -0.3)]
    assert ends == pytest.approx([1, -1, 0], abs=1e-3)


@seeded
@given(shown=positions(sliders.book))
@example(shown={**BOOK, "omega1": 0, "omega2": 0, "omega3": 0})
def test_book_keeps_its_energy_and_its_angular_momentum_in_the_room(page, shown):
    scene = scene_of(page.explorers[TOSS], **{name: shown[name] for name in page.names["sliders"]})
    squares = np.array([shown[edge] for edge in "abc"]) ** 2
    moments = 0.5 * (squares.sum() - squares) / 12
    start = np.array([shown[f"omega{axis}"] for axis in "123"])
    H = moments * start
    drawn = curves(scene)
    for name, part in zip(["Hx", "Hy", "Hz"], H, strict=True):
        assert drawn[name] == pytest.approx(part, abs=1e-6 * np.linalg.norm(H) + 1e-15)
    omega = np.column_stack([drawn[name] for name in ("ω₁", "ω₂", "ω₃")])
    assert omega**2 @ moments == pytest.approx(start**2 @ moments, rel=1e-6)
    assert [scene.readouts[name][0] for name in ("I₁", "I₂", "I₃")] == pytest.approx(moments)


def test_the_opening_top_falls_without_spin_and_precesses_with_it(page):
    for spin, lowest in [(0, -0.35), (40, 0.13), (-40, 0.13)]:
        trail = scene_of(page.explorers[OPENING], s=spin).encode()["curves"][-1]["points"]
        assert trail[:, 1].min() == pytest.approx(lowest, abs=0.01)


def test_eulers_equations_flip_at_the_reference_times(page):
    names = page.names
    moments = {names["I1"]: 1, names["I2"]: 2, names["I3"]: 3}
    body = names["pk"].System(equations=names["H_rate"].subs(moments), states=names["omega"])
    run = body.simulate(omega1=0.01, omega2=5)
    times = [brentq(lambda t: run.at(t).omega2, *span) for span in [(0, 5), (5, 10)]]
    assert times == pytest.approx([2.63303, 7.89908], abs=1e-5)


def test_book_flips_only_about_its_middle_axis(page):
    book = page.explorers[TOSS]
    assert flips(scene_of(book), "ω₂") == 2
    assert flips(scene_of(book, omega1=6, omega2=0.1), "ω₁") == 0
    assert flips(scene_of(book, omega3=6, omega2=0.1), "ω₃") == 0
    for edge in [{"a": 0.1}, {"b": 0.3}, {"c": 0.2}]:
        assert flips(scene_of(book, **edge), "ω₂") == 0


@seeded
@given(shown=positions(sliders.top))
@example(shown={**WHEEL, "theta": 0, "s": 0, "p": 5})
@example(shown={**WHEEL, "theta": 180, "s": 80, "p": -5})
@example(shown={**WHEEL, "theta": 1, "s": 0, "p": 0})
def test_top_keeps_its_three_constants_at_any_tilt(page, shown):
    scene = scene_of(page.explorers[TOP], **shown)
    theta, m, L, s, p = np.radians(shown["theta"]), *(shown[name] for name in "mLsp")
    run = page.names["launch"](**shown | {"theta": theta})
    I3 = m * shown["rho"] ** 2 / 2
    I1, weight = I3 / 2 + m * L**2, m * 9.8 * L
    e, H = run.evaluate(page.names["e"]).T, run.evaluate(page.names["H"]).T
    size = np.abs(H).max() + np.sqrt(I1 * weight)
    assert np.linalg.norm(e, axis=1) == pytest.approx(1, abs=1e-6)
    assert (H * e).sum(axis=1) == pytest.approx(I3 * s, abs=1e-6 * size)
    vertical = I3 * s * np.cos(theta) + I1 * p * np.sin(theta) ** 2
    assert pytest.approx(vertical, abs=1e-6 * size) == run.H2
    energy = (np.cross(H, e) ** 2).sum(axis=1) / (2 * I1) + weight * run.e2
    start = I1 * (p * np.sin(theta)) ** 2 / 2 + weight * np.cos(theta)
    assert energy == pytest.approx(start, abs=1e-6 * size**2 / I1)
    if shown["theta"] in (0, 180):
        assert "exactly vertical" in notes(scene)
    else:
        assert number_after("greatest tilt is", scene) >= curves(scene)["Tilt"].max() - 0.051


@pytest.mark.parametrize("shown", [{"s": 0}, {"s": 0, "L": 0.05, "rho": 0.05}, {"s": 1}])
def test_every_swing_past_the_bottom_is_plotted_to_its_sharp_point(page, shown):
    scene = scene_of(page.explorers[TOP], **shown)
    tilt = curves(scene)["Tilt"]
    points, _ = find_peaks(tilt)
    assert len(points) >= 6
    assert tilt[points] == pytest.approx(number_after("greatest tilt is", scene), abs=0.1)


def test_twice_the_spin_halves_the_precession_and_quarters_the_nod(page):
    slow, fast = (scene_of(page.explorers[TOP], s=s) for s in (40, 80))
    assert number_after("average of", fast) == pytest.approx(2 * 9.8 * 0.15 / 0.04 / 80, rel=0.03)
    ratio = number_after("average of", fast) / number_after("average of", slow)
    assert ratio == pytest.approx(0.5, abs=0.03)
    nods = [number_after("greatest tilt is", scene) - 60 for scene in (slow, fast)]
    assert nods[1] / nods[0] == pytest.approx(0.25, abs=0.03)


def test_level_top_launched_at_the_exercises_rate_does_not_nod(page):
    run = page.names["launch"](theta=np.pi / 2, s=40, p=2 * 9.8 * 0.15 / (0.04 * 40), **WHEEL)
    assert run.tilt == pytest.approx(np.pi / 2, abs=1e-7)


def test_top_sleeps_only_above_21_9_rad_per_second(page):
    def greatest_tilt(s):
        return number_after("greatest tilt is", scene_of(page.explorers[TOP], theta=1, s=s))

    assert 2 * np.sqrt(0.065 * 2 * 9.8 * 0.15) / 0.04 == pytest.approx(21.9, abs=0.05)
    assert greatest_tilt(25) < 2.5 and greatest_tilt(20) > 45


def test_wheel_is_drawn_turning_at_its_spin(page):
    ours = page.names["ours"]
    turns = scenes.wheel_orientation(ours.evaluate(page.names["e"]).T, ours.turned)
    spin = (turns[:-1].inv() * turns[1:]).as_rotvec()[:, 0] / np.diff(ours.t)
    assert spin == pytest.approx(40, rel=0.01)


def test_each_check_on_the_page_prints_a_pair_that_agrees(page):
    pairs = [re.findall(r"\d\.\d{6,}", line) for line in page.printed.splitlines()]
    assert len(pairs) == 3 and all(first == second for first, second in pairs)


def test_editing_a_force_a_moment_or_the_drawing_changes_the_picture(page):
    edits = {
        "sp.Matrix([0, N, 0])": "sp.Matrix([-0.5 * r.diff(t), N, 0])",
        "air_moment = sp.Matrix([0, 0, 0])": "air_moment = -0.001 * omega",
        "moment = (L * e).cross(-m * g * up)": "moment = (L * e).cross(m * g * up)",
    }
    added = 'scene.vector((0, 0, 0), R_book @ omega, color="green")'
    assert added in " ".join(cell.source for cell in read("10").cells)
    edits |= {"    return scene": f"    {added}; return scene", "R=R_book": "R=R_book, r=(1, 0, 0)"}
    changed = edited("10", edits, until="pk.explore(spin")
    bead, book, top = (explorer.scene for explorer in changed.explorers)
    drawn = book.encode()
    assert [arrow["color"] for arrow in drawn["arrows"]] == ["orange", "ink", "green"]
    assert np.ravel(drawn["shapes"][0]["position"])[:3] == pytest.approx([1, 0, 0])
    assert number_after("an end at", bead) > 2
    assert curves(book)["Hy"][-1] < curves(book)["Hy"][0] / 2
    assert number_after("average of", top) < -1
