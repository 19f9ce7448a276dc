"""Lesson 11's numbers and claims, on its simulated recordings and on real ones."""

import re

import numpy as np
import pytest
from pytest import approx

import pendulum_kit as pk
from pendulum_kit.lessons.real_pendulum import opening, recordings
from tests.lessons.running import Lesson, lesson, read

pytestmark = pytest.mark.filterwarnings("ignore:Found the bob")
CELLS = read("11").cells
CODE = [cell.source for cell in CELLS if cell.cell_type == "code"]
PROSE = "\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
TABLE = {"lesson.practice_video()": "lesson.practice_table()"}
CLOSE = {"m": 0.1, "L": 0.6, "theta": np.radians(45), "b": 0.01}


def rms(values):
    return np.degrees(np.sqrt(np.mean(values**2)))


def friction_table(names):
    seen = names["times"] < names["cut"]
    return {law: (rms(miss[seen]), rms(miss[~seen])) for law, miss in names["residuals"].items()}


def agreement(names):
    later = names["later"]
    scene = names["lesson"].double_comparison(names["forecast"], names["clock"], later[1], later[2])
    return float(re.search(r"for ([\d.]+) s", scene.notes[0])[1])


def run_until(last, edits):
    """Run the code cells on the practice table, up to the one that holds `last`."""
    cells = CODE[: 1 + next(i for i, cell in enumerate(CODE) if last in cell)]
    return Lesson("11", TABLE | edits, cells).names


def test_practice_video_has_dropped_frames_and_a_gap_and_is_called_simulated():
    data = lesson("11").names["data"]
    times, pixels = recordings.filmed_swing()
    assert data.t == approx(times) and np.diff(times).max() > 1.9 / 30
    assert len(data.lost) == 1 and data.lost[0] == approx((9.3, 9.7), abs=0.07)
    assert np.nanmax(np.hypot(data["x"] - pixels[:, 0], data["y"] - pixels[:, 1])) < 1
    assert "**It is simulated**" in PROSE and "The table is **simulated** too" in PROSE


def test_changing_the_file_to_a_table_gives_the_same_angles():
    table = run_until("free_swing", {})
    video = lesson("11").names
    assert table["times"] == approx(video["times"], abs=1e-3)
    assert np.degrees(table["angles"]) == approx(np.degrees(video["angles"]), abs=0.25)


@pytest.mark.parametrize("amplitude", [10, 50, 170])
@pytest.mark.parametrize("radius", [0.6, 900])
def test_pivot_is_found_for_any_swing_in_pixels_or_metres(amplitude, radius):
    true = np.radians(amplitude) * np.cos(np.linspace(0, 40, 600))
    noise = np.random.default_rng(0).normal(0, 2e-4, (2, 600))
    x, y = radius * (np.array([1 + np.sin(true), -2 - np.cos(true)]) + noise)
    assert lesson("11").names["angles_on_circle"](x, y) == approx(true, abs=0.003)


def test_opening_comes_close_to_its_measurements_by_changing_the_length_alone():
    view = lesson("11").explorers[0]
    far, close = (view.scene, opening(L=0.602, theta=np.radians(50), b=0.01, m=0.1))
    assert far.readouts["RMS residual"][0] > 20 and close.readouts["RMS residual"][0] < 2


def test_sliders_can_get_below_three_degrees_and_only_the_ratio_of_friction_to_mass_counts():
    swing = lesson("11").names["swing"]
    close, doubled = swing(**CLOSE), swing(**CLOSE | {"m": 0.2, "b": 0.02})
    assert close.readouts["RMS residual"][0] < 3
    assert doubled.readouts["RMS residual"][0] == approx(close.readouts["RMS residual"][0])
    assert lesson("11").explorers[1].scene.readouts["RMS residual"][0] > 20


def test_editing_the_force_or_the_position_changes_the_picture():
    (friction,) = re.findall(r"`(scene\.vector.*?)`", PROSE)
    edits = {
        "-m * g * sp.sin(theta) - b": "-m * g * theta - b",
        "x, y = L * sp.sin(theta)": "x, y = 5 + L * sp.sin(theta)",
        "    return scene": f"    {friction}\n    return scene",
    }
    scene = run_until("pk.explore(swing", edits)["swing"](**CLOSE)
    assert scene.readouts["RMS residual"][0] > 8
    marks = {mark["kind"]: mark for mark in scene.encode()["marks"]}
    assert "arrow" in marks and np.min(marks["disc"]["at"][0]) > 4


def test_long_window_has_false_minima_and_defeats_a_fit_that_does_not_grow():
    names = lesson("11").names
    scene = names["lesson"].valleys(names["ks"], names["runs"], names["times"], names["angles"])
    short, long = scene.plots["RMS residual"].series.values()
    dips = [np.count_nonzero(np.diff(np.sign(np.diff(curve))) > 0) for curve in (short, long)]
    assert dips[0] == 1 and dips[1] > 3
    options = {"t": names["times"], "measured": names["recorded"].measured}
    options |= {"guess": names["poor"], "fixed": names["known"]}
    found = pk.fit(names["viscous"], **options)
    assert found.values["k"] == approx(names["result"].values["k"], abs=0.002)
    with pytest.raises(ValueError, match="Let the window grow"):
        pk.fit(names["viscous"], **options, grow=False)


def test_rounded_part_of_the_friction_lasts_about_a_hundredth_of_a_second():
    names = lesson("11").names
    crossing = 2 * 0.05 / (names["best"].values["k"] * np.sin(names["amplitudes"]))
    assert 0.005 < crossing.min() < crossing.max() < 0.03


def test_only_the_true_friction_leaves_noise_and_viscous_comes_second():
    names = lesson("11").names
    table = friction_table(names)
    for stretch in (0, 1):
        assert sorted(table, key=lambda law: table[law][stretch])[:2] == [
            "quadratic and dry",
            "viscous",
        ]
    assert max(table["quadratic and dry"]) < 0.1
    assert "pattern" in repr(names["result"]) and names["best"].notes == []
    truth = {
        "k": recordings.G / recordings.LENGTH,
        "gamma": recordings.QUADRATIC,
        "phi": recordings.DRY,
    }
    for name, value in truth.items():
        assert abs(names["best"].values[name] - value) < 4 * names["best"].errors[name]


def test_g_is_inside_its_error_bar_which_the_tape_sets():
    names = lesson("11").names
    assert abs(names["g_found"] - 9.81) < names["g_error"] < 0.05
    assert names["from_tape"] > 5 * np.hypot(names["from_fit"], names["recorded"].angle_error)
    assert "Warning" not in lesson("11").printed
    assert names["k_timed"] == approx(names["best"].values["k"], rel=1e-3)


def test_double_pendulum_is_fitted_well_and_still_cannot_be_predicted_for_long():
    names = lesson("11").names
    for name, value in recordings.DOUBLE.items():
        assert abs(names["ratios"].values[name] - value) < 4 * names["ratios"].errors[name]
    assert 1 < agreement(names) < 7


def test_figures_quoted_for_the_real_recordings_are_what_the_cells_find(measured):
    files = {"lesson.practice_video()": "single", "lesson.practice_double()": "double"}
    edits = {old: repr(str(measured / f"{name}_pendulum.csv")) for old, name in files.items()}
    names = Lesson("11", edits | {"= 0.600,": "= 0.153,"}).names
    for law, found in friction_table(names).items():
        quoted = re.search(rf"\| {law} \| ([\d.]+)° \| ([\d.]+)° \|", PROSE).groups()
        assert found == approx([float(figure) for figure in quoted], rel=0.01, abs=0.011)
    ratios = names["ratios"].values
    assert f"$k$ = {names['best'].values['k']:.0f} s⁻²" in PROSE
    assert f"$p$ = {ratios['p']:.3f}, $q$ = {ratios['q']:.3f}, $k_1$ = {ratios['k1']:.1f}" in PROSE
    assert f"$k_2$ = {ratios['k2']:.1f} s⁻²" in PROSE
    assert f"RMS residual of {np.degrees(names['ratios'].rms):.2f}°" in PROSE
    assert f"within 5° for {agreement(names):.0f} s" in PROSE
