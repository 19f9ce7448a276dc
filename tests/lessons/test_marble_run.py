"""The marble machine's rail, stages and hand-overs, against closed forms."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons import marble_machine as lesson
from pendulum_kit.lessons.marble_machine import Bell, Custom, Pendulum, Plate, Rail, Run, verdict
from pendulum_kit.lessons.marble_machine import shapes as marble_shapes
from pendulum_kit.lessons.marble_machine.laws import Laws, textbook_laws
from pendulum_kit.lessons.marble_machine.rail import FOOT, arc, straight
from pendulum_kit.lessons.marble_machine.stages import RADIUS, THICKNESS

G = 9.8


def roll(pieces=(), stages=(), h=0.4, **values):
    return Run(textbook_laws(), Rail(h=h, alpha=1, pieces=pieces), stages, **values)


def sample(run, kind):
    return next(event.sample for event in run.events if event.kind == kind)


def assert_ledger_closes(run):
    assert np.abs(run.total - run.total[0]).max() < 1e-6 * run.total[0]


@pytest.mark.parametrize("k", [0, 0.4, 2 / 3])
def test_loop_is_cleared_from_just_above_the_closed_form_height(k):
    least, pieces = 0.1 * (5 + k) / 2, [arc(0.1, 2 * np.pi), straight(0.1)]
    assert "falls off" in verdict(roll(pieces, h=least * 0.999, k=k))
    assert "holds the rail" in verdict(roll(pieces, h=least * 1.001, k=k))


def test_marble_falls_where_the_normal_force_vanishes_and_lands_by_the_triple_angle_rule():
    R, h, k = 0.15, 0.34, 0.4
    run = roll([arc(R, 2 * np.pi), straight(0.1)], h=h, k=k)
    from_top = np.pi - run.rail.slope(run.s[sample(run, "fall")])
    assert np.cos(from_top) == pytest.approx(2 * (h - R) / ((3 + k) * R), abs=1e-6)
    landed = sample(run, "land")
    assert run.rail.slope(run.s[landed + 1]) == pytest.approx(np.pi + 3 * from_top, abs=1e-5)
    assert run.ledger["lost"][landed + 1] > 0
    assert_ledger_closes(run)


@pytest.mark.parametrize(("h", "flies"), [(0.07, False), (0.3, True)])
def test_a_fast_marble_takes_off_from_a_hump(h, flies):
    run = roll([arc(0.3, 0.2), arc(0.3, -0.4), arc(0.3, 0.2), straight(0.8)], h=h)
    assert ("Too fast" in verdict(run)) == flies
    assert_ledger_closes(run)


@pytest.mark.parametrize(("m2", "e"), [(0.1, 1), (0.3, 0.6), (0.08, 0.9)])
def test_head_on_collision_and_swing_match_the_closed_forms(m2, e):
    bob = Pendulum(x=FOOT[0] + 2 * RADIUS + 1e-6, y=FOOT[1], L=0.8, m=m2, e=e)
    run = roll(stages=[bob], m=0.1)
    u, after = np.sqrt(10 * G * 0.4 / 7), run.first(bob) + 1
    v2 = (1 + e) * 0.1 * u / (0.1 + m2)
    assert run.speed[bob][after] == pytest.approx(v2)
    assert run.vx[after] == pytest.approx((0.1 - e * m2) * u / (0.1 + m2), abs=1e-6)
    rise = bob.place(run.angle[bob]).imag.max() - bob.y
    assert rise == pytest.approx(v2**2 / (2 * G), rel=1e-4)
    assert_ledger_closes(run)


def test_glancing_bodies_part_at_e_times_the_speed_at_which_they_met():
    run = lesson.example(h=0.45)
    bob = run.stages[1]
    i = run.first(bob)
    line = complex(bob.x - run.x[i], bob.y - run.y[i]) / (2 * RADIUS)
    relative = (run.vx + 1j * run.vy - run.speed[bob])[i : i + 2] / line
    assert abs(line) == pytest.approx(1) and abs(line.imag) > 0.3
    assert relative[1].real == pytest.approx(-bob.e * relative[0].real)


def test_bounce_is_that_of_lesson_2s_ball():
    run = lesson.example()
    plate = run.stages[0]
    i, floor = run.first(plate) - 10, pk.ElastoGap(c=plate.c, d=plate.d, n=plate.n)
    top = plate.y + THICKNESS / 2
    ball = pk.BouncingBall(m=run.m, radius=RADIUS, floor=floor, g=G).simulate(
        height=run.y[i] - top, velocity=run.vy[i], duration=0.2
    )
    heights = ball.at(run.t[i : i + 100] - run.t[i]).height
    assert heights + top == pytest.approx(run.y[i : i + 100], abs=1e-6)


def test_a_row_of_pendulums_passes_the_blow_along_to_a_bell():
    row = [Pendulum(x=0.62 + 0.061 * i, y=FOOT[1], m=0.1, e=1) for i in range(4)]
    run = roll(stages=[*row, Bell.beside(row[-1], rise=0.15)])
    assert run.rang and sorted(map(run.first, run.stages)) == [*map(run.first, run.stages)]
    assert_ledger_closes(run)


def test_a_tilted_plate_turns_the_marble_back():
    run = roll(stages=[Plate(x=0.9, y=0.15, tilt=1.2)])
    assert run.vx.min() < -0.5
    assert_ledger_closes(run)


def setting(slider):
    ends = st.sampled_from([slider.min, slider.max, slider.value, slider.value])
    return st.one_of(ends, st.floats(slider.min, slider.max)).map(slider._in_si)


def near_default(slider):
    return st.floats(0.93 * slider.value, 1.07 * slider.value).map(slider._in_si)


@pytest.mark.parametrize("strategy", [setting, near_default])
@settings(max_examples=30)
@given(data=st.data())
def test_any_setting_plays_out_with_a_verdict_and_a_closed_ledger(strategy, data):
    run = lesson.example(**{name: data.draw(strategy(s)) for name, s in lesson.sliders.items()})
    assert not run.trouble
    assert verdict(run).startswith(("Ding!", "Too slow", "The marble", "The pendulum"))
    assert_ledger_closes(run)
    assert np.diff(run.ledger["lost"]).min() > -1e-9
    assert run.normal.min() > -1e-5
    # No hand-over moves the marble: it never outruns a free fall from its start to the sand.
    fastest = np.sqrt(2 * G * run.y[0])
    assert (np.hypot(np.diff(run.x), np.diff(run.y)) <= fastest * np.diff(run.t) + 1e-6).all()
    pack_scene(lesson.animation(run)._encode())


def test_drawn_marble_rides_on_the_drawn_wires():
    run = roll([straight(0.1), arc(0.15, 2 * np.pi), arc(0.2, 0.5), arc(0.2, -0.5)], h=0.5)
    arcs = [shape for shape in marble_shapes.fixed_parts(run) if shape._kind == "spring"]
    rail, wires = run.rail, KDTree(np.vstack([shape.vertices() for shape in arcs]))
    s = np.linspace(rail.joints[3], rail.length, 200)
    centres = np.column_stack([*rail.point(s), marble_shapes.depth(rail, s)])
    distances = wires.query(centres)[0]
    assert distances.min() == pytest.approx(RADIUS, abs=0.003)
    assert distances.max() < 1.35 * RADIUS  # The wires have a corner only every 15°.


def test_a_stage_that_breaks_in_flight_stops_the_run_with_its_reason():
    run = roll(stages=[Custom(force=lambda x, y, vx, vy: None if 0.7 < x < 0.9 else (0, 0))])
    assert "must return two numbers" in verdict(run)
    pack_scene(lesson.animation(run)._encode())


def test_a_stage_that_throws_the_marble_away_cannot_hang_the_run():
    run = roll(stages=[Custom(force=lambda x, y, vx, vy: (vx**3, 2))])
    assert "The run was stopped" in verdict(run)
    pack_scene(lesson.animation(run)._encode())


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: Rail(h=0.5, alpha=45), "radians"),
        (lambda: Rail(h=-1, alpha=1), "h must"),
        (lambda: Rail(h=0.5, alpha=1, pieces=[0.2]), "pieces must"),
        (lambda: Rail(h=0.5, alpha=1, pieces=[arc(0.1, -1), straight(1)]), "into the sand"),
        (lambda: arc(0.1, 360), "radians"),
        (lambda: Pendulum(x=1, y=0.3, m=0), "m must"),
        (lambda: Plate(x=float("nan"), y=0.1), "x must"),
        (lambda: Custom(force=lambda x, y, vx, vy: ...), "two numbers"),
        (lambda: Custom(force=(0, 1)), "no brackets"),
        (lambda: roll(stages=[print]), "stages must"),
        (lambda: Laws(rolling=sp.Symbol("b"), normal=1), "but it has b"),
        (lambda: Laws(rolling=..., normal=1), "one SymPy expression"),
    ],
)
def test_a_badly_built_machine_is_refused_with_the_cause(build, words):
    with pytest.raises(ValueError, match=words):
        build()
