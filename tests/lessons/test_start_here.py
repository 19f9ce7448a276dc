import re
import sys

import numpy as np
import pytest
from scipy.special import ellipk

from tests.lessons.editing import marks
from tests.lessons.pendulums import trust_of
from tests.lessons.reading import scene_of
from tests.lessons.running import Lesson, lesson, read


def angle_of(explorer):
    return explorer.scene.plots["Angle"].series["Angle"]


@pytest.mark.parametrize("amplitude", [0.01, 1.0, 3.0])
def test_derived_pendulum_has_the_exact_period(amplitude):
    period = 4 * np.sqrt(1.3 / 9.8) * ellipk(np.sin(amplitude / 2) ** 2)
    motion = lesson("00").names["system"].simulate(m=2, L=1.3, g=9.8, theta=amplitude)
    assert motion.at([period / 4, period]).theta == pytest.approx([0, amplitude], abs=1e-6)


def test_small_swing_comes_back_after_the_textbook_period():
    assert "the angle is 0.010000 rad" in lesson("00").printed


def test_mass_does_not_change_the_swing():
    system = lesson("00").names["system"]
    light, heavy = (system.simulate(m=m, L=1, g=9.8, theta=1).at(7.0) for m in (1, 10))
    assert heavy.theta == pytest.approx(light.theta)
    assert heavy.energy == pytest.approx(10 * light.energy)


def test_friction_added_to_the_cell_damps_the_pendulum_under_the_sliders():
    damped = Lesson("00", {"solutions[0])": "solutions[0] - 0.5 * theta.diff(t))"})
    assert np.abs(angle_of(lesson("00").explorers[-1])[-150:]).max() > 39
    assert np.abs(angle_of(damped.explorers[-1])[-150:]).max() < 8
    assert "the angle is 0.006" in damped.printed


def test_an_edited_position_moves_the_bob_and_the_added_arrow_is_longest_at_the_bottom():
    arrow = re.search(r"`(scene.vector.*?)`", " ".join(c.source for c in read("00").cells))[1]
    edits = {"x, y = L *": "x, y = 2 + L *", "    return scene": f"    {arrow}\n    return scene"}
    before, after = (page.explorers[-1].scene for page in (lesson("00"), Lesson("00", edits)))
    (x, _), (moved, height) = (marks(scene, "disc")[0]["at"] for scene in (before, after))
    assert moved == pytest.approx(x + 2)
    assert np.hypot(*marks(after, "arrow")[-1]["shift"]).argmax() == height.argmin()


def test_pendulum_balanced_upright_is_said_to_be_so_and_is_not_trusted_for_long():
    upright, tilted = (scene_of(lesson("00").explorers[0], L=0.1, theta=a) for a in (180, 172))
    assert "balanced" in upright.notes[0] and not tilted.notes
    assert trust_of(upright) < 5 < trust_of(tilted) == 10
    angle = upright.plots["Angle"]
    assert angle.series["Angle"][angle.x < trust_of(upright)] == pytest.approx(180, abs=3)


def test_broken_installation_stops_on_a_line_that_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "pendulum_kit", None)
    _, first, advice = (cell.source for cell in read("00").cells[:3])
    with pytest.raises(ImportError) as failure:
        exec(first, {})
    assert "python start.py" in first.splitlines()[failure.traceback[1].lineno]
    assert "python start.py" in advice


def test_python_that_exercises_need_is_taught_before_the_first_that_needs_it():
    cells = [cell.source for cell in read("00").cells]
    exercise = next(index for index, cell in enumerate(cells) if "return ..." in cell)
    assert all(word in " ".join(cells[:exercise]) for word in ("`def`", "`return`", "`if`"))
