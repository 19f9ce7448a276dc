"""The examples in docs/models.md run, and do what the page says."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx


@pytest.fixture(scope="module")
def page():
    text = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, names)
    return SimpleNamespace(**names)


def test_the_springs_ledger_balances(page):
    assert_allclose(page.motion.energy + page.motion.lost, 2, atol=1e-8)


def test_a_bob_climbs_to_the_same_height_around_a_peg(page):
    catch, free = page.peg.events[:2]
    assert page.peg.peak("height", start=catch.t, end=free.t).value == approx(1 - np.cos(0.5))


def test_the_four_bar_stays_closed_and_keeps_its_energy_for_a_minute(page):
    run = page.linkage
    coupler = np.hypot(run.px - np.cos(run.crank), run.py - np.sin(run.crank))
    assert_allclose([coupler / 3, np.hypot(run.px - 3, run.py) / 2], 1, rtol=1e-8)
    energy = 2.5 * run.crank_dot**2 + (run.px_dot**2 + run.py_dot**2) / 2 + 9.8 * run.py
    assert_allclose(energy, energy[0], rtol=1e-6)
    assert run.crank[-1] > 100


def test_the_body_flips_when_the_page_says(page):
    assert [flip.t for flip in page.flips] == approx([2.633, 7.899], abs=5e-4)


def test_the_block_is_held_and_the_controller_brings_its_mass_home(page):
    assert page.block.at([2, 4.8, 5]).friction == approx([-2, -4.8, -2.94])
    assert page.steered.x[-1] == approx(0, abs=1e-6) and page.steered.events[0].t == 0
