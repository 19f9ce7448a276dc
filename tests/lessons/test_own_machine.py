"""Lesson 13's worked project, its template, and the solutions of its eight briefs."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from tests.lessons.running import Lesson, lesson, read

G = 9.8
SOLVED = Path(__file__).parents[2] / "instructor/notes/13_solved_briefs.ipynb"


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def briefs():
    return Lesson("13", cells=code_of(nbformat.read(SOLVED, 4))).names


def test_the_three_checks_and_plain_scipy_agree_with_the_model():
    printed = lesson("13").printed
    period, rod = map(float, re.search(r"Period (\S+) s; a rod gives (\S+) s", printed).groups())
    assert period == pytest.approx(rod, abs=0.002)
    assert float(re.search(r"The energy changes by (\S+) J", printed)[1]) < 1e-6
    scipy, kit = re.search(r"θ = (\S+) rad from SciPy, (\S+) rad from the kit", printed).groups()
    assert scipy == kit


def test_the_swing_is_large_only_near_the_resonant_stiffness():
    names = lesson("13").names
    large = names["stiffnesses"][np.array(names["swings"]) > 10]
    assert 20 < large.min() < 3 * G < large.max() < 42 and max(names["swings"]) < 20


def test_the_figure_and_the_table_are_saved():
    page = lesson("13")
    assert page.files["spring_sweep.pdf"].startswith(b"%PDF")
    heading, *rows = page.files["spring_sweep.csv"].decode().splitlines()
    assert heading == "k (N/m),angle (deg)"
    assert [float(row.split(",")[1]) for row in rows] == pytest.approx(page.names["swings"], 1e-3)


def test_the_template_runs_alone_and_balances_its_energy():
    template = Lesson("13", cells=code_of(read("13"))[-2:])
    assert np.ptp(template.names["balance"]) < 1e-6 and template.explorers


def test_the_parachute_opens_just_slowly_enough(briefs):
    def rate(t, v):
        return G - (0.25 + 29.75 * np.minimum(1, t / briefs["opening_time"])) * v**2 / 80

    fall = solve_ivp(rate, (0, 3), [np.sqrt(80 * G / 0.25)], rtol=1e-9, max_step=0.002)
    assert -rate(fall.t, fall.y[0]).min() == pytest.approx(4 * G, rel=2e-3)
    assert briefs["skydive"](5).y_dot[-1] == pytest.approx(np.sqrt(80 * G / 30))


def test_the_bungee_stores_the_lost_height_when_there_is_no_drag(briefs):
    depth = briefs["depth"](20, drag=0)
    assert 1500 * (depth - 20) ** 2 / 40 == pytest.approx(70 * G * depth)
    assert briefs["depth"](briefs["cord"], drag=0) > 55


def test_the_tennis_ball_needs_spin_clears_the_net_and_has_a_parabola_with_no_air(briefs):
    assert briefs["spin"] > 0 and briefs["shot"](briefs["spin"]).events[0].after.y > 0.95
    across, up = 30 * np.cos(np.radians(12)), 30 * np.sin(np.radians(12))
    assert briefs["shot"](0, 0).x[-1] == pytest.approx(across * (up + np.sqrt(up**2 + 2 * G)) / G)


def test_the_three_pendulums_follow_their_theories(briefs):
    assert briefs["final_swing"] == pytest.approx(3 * 10**0.75, rel=0.04)
    assert briefs["pumping"] == pytest.approx(2 * np.sqrt(G / 2.5), rel=0.04)
    assert briefs["shaking"] == pytest.approx(np.sqrt(2 * G * 0.2) / 0.01, rel=0.01)


def test_the_ruler_slips_where_the_closed_form_says(briefs):
    angles = np.radians(np.linspace(1, 70, 70_000))
    sin, cos, start = np.sin(angles), np.cos(angles), np.cos(np.radians(1))
    friction, normal = 3 * sin * (3 * cos - 2 * start), 1 + 9 * cos**2 - 6 * cos * start
    for mu, (angle, way) in briefs["slipping"].items():
        first = np.argmax(abs(friction) > mu * normal)
        assert angle == pytest.approx(np.degrees(angles[first]), abs=0.01)
        assert way == ("backwards" if mu < 0.37 else "forwards")


def test_the_trebuchet_keeps_its_energy_and_throws_within_what_that_allows(briefs):
    throw = briefs["throw"]
    energy = throw.evaluate(briefs["kinetic"] + briefs["potential"])
    assert np.ptp(energy) < 1e-4
    assert 50 < briefs["ranges"].max() < 2 * 100 * (1 + np.sin(np.pi / 4))
