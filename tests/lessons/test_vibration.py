import re

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.linalg import expm
from scipy.optimize import brentq, minimize_scalar
from scipy.special import ellipk

from pendulum_kit.lessons import vibration
from pendulum_kit.lessons.vibration import sliders
from pendulum_kit.lessons.vibration.diagrams import BLOCK as UNFORCED
from pendulum_kit.lessons.vibration.diagrams import OSCILLATOR
from pendulum_kit.lessons.vibration.scenes import evaluate
from tests.lessons.editing import edited
from tests.lessons.reading import curves, notes, positions, scene_of
from tests.lessons.running import lesson, read

EXPERIMENTS = ["opening", "release", "drive", "pick", "car", "hammer", "absorber", "pendulum"]
BLOCK = {"m": 2, "k": 200, "c": 1.6}
some_settings = settings(max_examples=6, deadline=None, derandomize=True)


def shown(experiment, **chosen):
    return scene_of(lesson("08").explorers[EXPERIMENTS.index(experiment)], **chosen)


def displacement(scene, name="Displacement", plot="Displacement"):
    """Return a plot's times, and one of its curves in metres."""
    return scene.plots[plot].x, scene.plots[plot].series[name] / 100


def figures(scene):
    return [float(figure) for figure in re.findall(r"\d+\.?\d*", notes(scene))]


def exactly(times, m, k, c, start=(0, 0), cos=0, sin=0, omega=0):
    """Solve m x'' + c x' + k x = cos * cos(ωt) + sin * sin(ωt) by a matrix exponential."""
    matrix = np.array(
        [[0, 1, 0, 0], [-k / m, -c / m, cos / m, sin / m], [0, 0, 0, -omega], [0, 0, omega, 0]]
    )
    return (expm(matrix * np.reshape(times, (-1, 1, 1))) @ [*start, 1, 0])[:, 0]


def test_the_opening_block_that_is_driven_at_its_natural_frequency_moves_most():
    for m, resonant in [(2, "10 rad/s"), (8, "5 rad/s")]:
        heights = {name: curve.max() for name, curve in curves(shown("opening", m=m)).items()}
        assert heights.pop(resonant) > 4 * max(heights.values())


@some_settings
@given(positions(sliders.release))
def test_any_release_follows_the_exact_decay_and_is_named_truly(chosen):
    m, k, c, *start = (chosen[name] for name in "mkcxv")
    scene = shown("release", m=m, k=k, c=c, x=start[0], x_dot=start[1])
    t, x = scene.plots["Displacement"].x, curves(scene)["Displacement"]
    assert x[::9] == pytest.approx(exactly(t[::9], m, k, c, start), abs=1e-6)
    assert scene.readouts["ζ"][0] == pytest.approx(c / np.sqrt(4 * k * m))
    named = notes(vibration.decay(OSCILLATOR.simulate(duration=1, **UNFORCED | chosen)))
    assert ("overdamped" in named) == (c**2 > 4 * k * m * (1 + 1e-8))


def test_critical_damping_is_nearest_to_rest_after_a_second():
    left = [abs(np.interp(1, *displacement(shown("release", c=c)))) for c in (1.6, 40, 100)]
    assert left[1] < min(left[0], left[2]) / 100


def test_the_pages_drawing_follows_its_edits():
    added = 'scene.vector((-0.14, x), (0, -c * v), unit="N", color="green")'
    assert added in str(read("08").cells)
    edits = {
        "scene.box((0, x)": "scene.box((1, x)",
        "    return scene": f"    {added}; return scene",
    }
    page = edited("08", edits, until="pk.explore(release")
    before, after = (
        scene.encode()["marks"] for scene in (shown("release"), page.explorers[-1].scene)
    )
    assert after[4]["points"][0][0] - before[4]["points"][0][0] == pytest.approx(1)
    assert [mark["color"] for mark in after if mark["kind"] == "arrow"] == ["red", "green"]


def test_printed_checks_agree():
    printed = lesson("08").printed
    assert "ζ = 0.0400" in printed
    assert float(re.search(r"at most ([\d.]+)%", printed)[1]) < 0.01
    work, found = re.findall(r"([\d.]+) J", printed)
    assert work == found


def test_record_has_the_peaks_that_the_exercise_uses_five_cycles_apart():
    _, x = displacement(vibration.record(), "Footbridge", "Footbridge")
    peaks = x[1:-1][(x[1:-1] > x[:-2]) & (x[1:-1] > x[2:])]
    assert (x[0], peaks[4]) == pytest.approx((0.04, 0.0156), abs=1e-4)


@some_settings
@given(positions(sliders.drive))
def test_any_driven_run_is_exact_and_its_transient_is_a_free_decay(chosen):
    scene = shown("drive", **chosen)
    m, k, c, omega, F = (chosen[name] for name in ("m", "k", "c", "omega", "F"))
    t, x = displacement(scene, "x")
    assert x[::19] == pytest.approx(exactly(t[::19], m, k, c, cos=F, omega=omega), abs=1e-5)
    if "no steady state" not in notes(scene):
        phasor = F / (k - m * omega**2 + 1j * c * omega)
        free = exactly(t[::19], m, k, c, (-phasor.real, omega * phasor.imag))
        assert curves(scene)["transient"][::19] / 100 == pytest.approx(free, abs=1e-5)
        assert figures(scene)[0] == pytest.approx(100 * abs(phasor), abs=0.0051)


def test_undamped_block_beats_and_at_resonance_grows_without_end():
    t, x = displacement(shown("drive", c=0, omega=9), "x")
    assert abs(x[abs(t - 2 * np.pi) < 0.15]).max() < 0.1 * abs(x).max()
    scene = shown("drive", c=0, omega=10)
    t, x = displacement(scene, "x")
    assert x == pytest.approx(t * np.sin(10 * t) / 20, abs=1e-6)
    assert "no steady state" in notes(scene)


def test_sweep_lies_on_the_closed_forms():
    names = lesson("08").names
    r = names["frequencies"] / 10
    assert names["heights"] == pytest.approx(0.01 / np.hypot(1 - r**2, 0.08 * r), rel=1e-4)
    assert names["lags"] == pytest.approx(np.arctan2(0.08 * r, 1 - r**2), abs=0.005)
    assert max(names["heights"]) == pytest.approx(0.125, rel=1e-3)
    assert round(np.degrees(names["lags"][-1])) == 177


def test_peak_of_the_pages_formula_is_where_the_exercise_says():
    amplitude, values = lesson("08").names["amplitude"], {**BLOCK, "c": 16, "F": 1}
    top = minimize_scalar(lambda omega: -evaluate(amplitude, values, omega=omega), bounds=(2, 20))
    assert top.x / 10 == pytest.approx(np.sqrt(1 - 2 * 0.4**2), rel=1e-5)


@some_settings
@given(positions(sliders.car))
def test_any_ride_is_exact_and_says_when_the_wheel_would_leave_the_road(chosen):
    scene, (m, k, c) = shown("car", **chosen), (chosen[name] for name in "mkc")
    omega = 2 * np.pi * chosen["V"] / chosen["wavelength"]
    t, x = displacement(scene, "body x", "Height")
    road = {"cos": 0.05 * c * omega, "sin": 0.05 * k, "omega": omega}
    assert x[::9] == pytest.approx(exactly(t[::9], m, k, c, **road), abs=1e-6)
    ratio = abs((k + 1j * c * omega) / (k - m * omega**2 + 1j * c * omega))
    assert figures(scene)[0] == pytest.approx(ratio, abs=0.0051)
    falling = -np.gradient(np.gradient(x, t), t)[2:-2].min()
    if not 8 < falling < 11:
        assert ("leave the road" in notes(scene)) == (falling > 9.8)


@pytest.mark.parametrize("c", [200, 1200, 5000])
def test_transmissibility_is_one_at_root_two_whatever_the_damper(c):
    formula, car = lesson("08").names["transmissibility"], {"m": 300, "k": 19_200, "c": c}
    assert brentq(lambda w: evaluate(formula, car, omega=w) - 1, 8, 30) == pytest.approx(8 * 2**0.5)


def test_firmer_damper_helps_at_resonance_and_hurts_at_speed():
    slow, fast = ([figures(shown("car", V=V, c=c))[0] for c in (1200, 3000)] for V in (8, 25))
    assert slow[1] < slow[0] and fast[1] > fast[0]


@some_settings
@given(positions(sliders.hammer))
def test_any_two_impulses_add_up_and_the_note_gives_their_reach(chosen):
    scene, second = shown("hammer", **chosen), 0.5 + chosen["delay"]
    block = [chosen[name] for name in "mkc"]

    def both(times):
        start = (0, -chosen["J"] / chosen["m"])
        return sum(exactly(np.maximum(times - at, 0), *block, start) for at in (0.5, second))

    t, x = displacement(scene)
    assert x[::9] == pytest.approx(both(t[::9]), abs=1e-6)
    reach = 100 * abs(both(second + (3 - second) * np.linspace(0, 1, 600) ** 2)).max()
    assert figures(scene)[0] == pytest.approx(reach, rel=0.005, abs=0.006)


def test_the_note_on_a_slow_block_speaks_only_of_the_run():
    scene = shown("hammer", m=10, k=20, c=0, delay=1.5)
    _, x = displacement(scene)
    assert "to the end of the run" in notes(scene)
    assert figures(scene)[0] == pytest.approx(100 * abs(x[scene.t >= 2]).max(), abs=0.01)


def test_second_impulse_stops_the_block_after_half_a_period_and_doubles_it_after_one():
    reaches = [figures(shown("hammer", c=0, delay=delay))[0] for delay in (0.31, 0.63)]
    assert reaches == pytest.approx([0, 10], abs=0.25)


@some_settings
@given(positions(sliders.absorber))
def test_any_absorber_has_the_amplitude_of_the_two_by_two_system(chosen):
    m2, k2, omega = chosen["m2"], chosen["k2"], chosen["omega"]
    stiffness = [[200 + k2 - 2 * omega**2 + 1.6j * omega, -k2], [-k2, k2 - m2 * omega**2]]
    expected = 100 * abs(np.linalg.solve(stiffness, [2, 0])[0])
    assert figures(shown("absorber", **chosen))[0] == pytest.approx(expected, abs=0.0051)


@pytest.mark.parametrize(("m2", "k2"), [(0.4, 20), (2, 60), (0.5, 120)])
def test_the_curve_with_an_absorber_reaches_the_top_of_its_narrow_peaks(m2, k2):
    omega = np.linspace(2, 20, 400_000)
    stiffness = 200 - 2 * omega**2 + 1.6j * omega - k2 * m2 * omega**2 / (k2 - m2 * omega**2)
    curve = shown("absorber", m2=m2, k2=k2).plots["Block's amplitude"].series["with absorber"]
    assert curve.max() == pytest.approx(np.abs(200 / stiffness).max(), rel=0.01)


def test_tuned_absorber_stills_the_block_and_moves_against_the_force():
    run = lesson("08").names["pair"].simulate(**BLOCK, F=2, omega=10, m2=0.4, k2=40, duration=80)
    late = run.at(np.linspace(79, 80, 30))
    assert abs(late.x).max() < 1e-6
    assert late.x2 == pytest.approx(-0.05 * np.cos(10 * late.t), abs=1e-5)
    assert figures(shown("absorber", k2=40)) == [0, 12.5]


def test_pendulums_peak_overhangs_towards_its_own_free_frequency():
    paces, rest, high = map(np.array, lesson("08").names["dots"])
    assert np.count_nonzero(high > 2 * rest) >= 3
    assert high.max() > np.pi / 2
    free = np.sqrt(9.8) * np.pi / 2 / ellipk(np.sin(high.max() / 2) ** 2)
    assert paces[high.argmax()] == pytest.approx(free, rel=0.05) and free < 2.6
    assert figures(shown("pendulum"))[1] < 30 < 100 < figures(shown("pendulum", theta=-120))[1]


def test_gentle_drive_is_linear_and_a_violent_one_tumbles():
    gentle = shown("pendulum", M=0.2, omega=3.1)
    linear = np.interp(3.1, gentle.plots["Amplitude"].x, curves(gentle)["linear"])
    assert figures(gentle)[1] == pytest.approx(linear, abs=0.7) and "hidden" in notes(gentle)
    assert "over the top" in notes(shown("pendulum", M=6, omega=2))


@some_settings
@given(positions(sliders.pendulum))
def test_any_pendulums_note_is_true_of_its_plot(chosen):
    scene = shown("pendulum", **chosen)
    t, angle = scene.plots["Angle"].x, curves(scene)["Angle"]
    late = abs(angle[t >= t[-1] - 5] - 360 * round(angle[-1] / 360)).max()
    if "over the top" in notes(scene):
        assert late > 179
    else:
        assert figures(scene)[1] == pytest.approx(late, abs=1)


def test_stiffening_the_mount_changes_every_block_and_both_checks_notice():
    edit = {"-k * stretch": "-k * stretch - 5000 * stretch**3"}
    page = edited("08", edit, until="pk.explore(absorb")
    assert page.names["frequencies"][np.argmax(page.names["heights"])] > 10.4
    for experiment, explorer in zip(EXPERIMENTS[1:-1], page.explorers, strict=True):
        ours, theirs = shown(experiment), explorer.scene
        if experiment == "pick":
            assert ours.readouts["x"][-1] != pytest.approx(theirs.readouts["x"][-1], rel=1e-5)
        else:
            last = [next(iter(curves(scene).values()))[-1] for scene in (ours, theirs)]
            assert last[0] != pytest.approx(last[1], rel=1e-5), experiment
    assert float(re.search(r"at most ([\d.]+)%", page.printed)[1]) > 20
    work, found = re.findall(r"([\d.]+) J", page.printed)
    assert float(work) - float(found) > 0.03
