"""The marble machine's rail, stages and hand-overs, against closed forms."""

import os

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
from pendulum_kit.lessons.marble_machine.rail import FOOT, RADIUS, arc, straight
from pendulum_kit.lessons.marble_machine.stages import THICKNESS
from tests.lessons.marble_geometry import (
    assert_note_is_true,
    assert_nothing_passes_through_anything,
)
from tests.lessons.reading import positions

G = 9.8


def roll(pieces=(), stages=(), h=0.4, **values):
    return Run(textbook_laws(), Rail(h=h, alpha=1, pieces=pieces), stages, **values)


def sample(run, kind):
    return next(run.before(event) for event in run.events if event.kind == kind)


def assert_ledger_closes(run):
    assert np.abs(run.total - run.total[0]).max() < 1e-6 * run.total[0]


@pytest.mark.parametrize("k", [0, 0.4, 2 / 3])
def test_loop_is_cleared_from_just_above_the_closed_form_height(k):
    least, pieces = 0.1 * (5 + k) / 2, [arc(0.1, 2 * np.pi), straight(0.1)]
    assert "falls off" in verdict(roll(pieces, h=least * 0.999, k=k))
    assert "stays on the rail" in verdict(roll(pieces, h=least * 1.001, k=k))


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
    bob = Pendulum(x=0.9, y=FOOT[1], L=0.8, m=m2, e=e)
    run = roll([straight(0.36)], [bob], m=0.1, k=0)
    u, after = np.sqrt(2 * G * 0.4), run.first(bob) + 1
    v2 = (1 + e) * 0.1 * u / (0.1 + m2)
    assert run.speed[bob][after] == pytest.approx(v2, rel=1e-5)
    assert run.vx[after] == pytest.approx((0.1 - e * m2) * u / (0.1 + m2), abs=1e-5)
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


def test_a_row_of_pendulums_passes_the_impulse_along_to_a_bell():
    row = [Pendulum(x=0.62 + 0.061 * i, y=FOOT[1], m=0.1, e=1) for i in range(2)]
    run = roll(stages=[*row, Bell.beside(row[-1], rise=0.15)])
    assert run.rang and sorted(map(run.first, run.stages)) == [*map(run.first, run.stages)]
    assert_ledger_closes(run)


@pytest.mark.parametrize(
    ("stage", "words"),
    [
        (Plate(x=0.95, y=0.3, tilt=np.pi / 2), "on the rail, the marble meets the 1st plate"),
        (Pendulum(x=0.9, y=0.25), "stopped at 1.11 s: the 1st pendulum hits the rail"),
        (Pendulum(x=0.67, y=0.29, m=1, e=0.5), "on the rail, the marble strikes the 1st pendulum"),
        (Plate(x=1.7, y=0.2, c=1), "sinks up to its middle in the 1st plate"),
    ],
)
def test_an_added_stage_is_hit_and_never_passed_through(stage, words):
    run = lesson.example([stage])
    assert words in verdict(run)
    assert np.ptp(run.total) < 1e-5 * run.total[0]
    if "sinks" not in words:
        assert_nothing_passes_through_anything(run)


@pytest.mark.parametrize(
    ("extra", "changes"),
    [
        ([], {"beta": np.radians(65)}),
        ([Plate(x=1.44, y=0.55, tilt=0.95)], {"h": 0.522, "beta": 1.14}),
    ],
)
def test_a_marble_that_is_thrown_back_hits_the_tip_of_the_rail(extra, changes):
    run = lesson.example(extra, **changes)
    i, tip = sample(run, "land"), run.rail.surface(run.rail.length)
    assert abs(run.x[i] + 1j * run.y[i] - tip) == pytest.approx(RADIUS, abs=1e-5)
    assert_nothing_passes_through_anything(run)
    assert_ledger_closes(run)


def test_a_bumper_on_the_rail_sends_a_marble_back_to_its_own_height():
    run = roll([straight(0.6)], [Plate(x=1, y=0.25, tilt=np.pi / 2, d=0)])
    assert run.y[run.first(run.stages[0]) :].max() == pytest.approx(run.y[0], abs=1e-5)


def test_a_slow_marble_rolls_over_the_tip_of_the_rail_to_the_textbook_angle():
    run = Run(textbook_laws(), Rail(h=0.001, alpha=0.05))
    slope = run.rail.slope(run.s[sample(run, "launch")])
    assert np.cos(slope) == pytest.approx(10 / 17 * (1 + 0.001 / RADIUS), abs=1e-5)
    assert_nothing_passes_through_anything(run)


def test_a_marble_that_is_thrown_back_under_the_rail_stops_the_run():
    run = roll(
        [straight(0.3)], [Custom(force=lambda x, y, vx, vy: (-2.5, 2) if y < 0.15 else (0, 0))]
    )
    assert "the marble hits the underside of the rail" in verdict(run)
    assert_nothing_passes_through_anything(run)


def test_a_tilted_plate_turns_the_marble_back():
    run = roll(stages=[Plate(x=0.9, y=0.15, tilt=1.2)])
    assert run.vx.min() < -0.5
    assert_ledger_closes(run)


@settings(max_examples=15)
@given(st.one_of(positions(lesson.sliders), positions(lesson.opening_sliders)))
def test_any_setting_plays_out_with_a_true_note_and_a_closed_ledger(shown):
    run = lesson.example(**{name: lesson.sliders[name].in_si(x) for name, x in shown.items()})
    assert not run.trouble or "no law for that" in run.trouble
    assert verdict(run).startswith(("Ding!", "Too slow", "The marble", "The pendulum", "The run"))
    assert_note_is_true(run, verdict(run))
    assert_nothing_passes_through_anything(run)
    assert_ledger_closes(run)
    assert np.diff(run.ledger["lost"]).min() > -1e-9
    assert run.normal.min() > -1e-5
    pack_scene(lesson.animation(run).encode())


FAR_PLATE, FAR_BOB = Plate(x=5, y=2), Pendulum(x=5, y=1)


def checked_chain(plate=FAR_PLATE, bob=FAR_BOB, **changes):
    """Return the note for the machine with two more stages, once it has been seen to be true."""
    # A distant bob with a long period makes the same machine run to the limit of time.
    run, longer = (
        lesson.example([plate, bob, Pendulum(x=-99, y=1, L=L, name="clock")], **changes)
        for L in (0.1, 40)
    )
    note = verdict(run)
    assert_note_is_true(run, note)
    assert_nothing_passes_through_anything(run)
    if "animation ends" not in note:
        assert [e.text for e in run.events] == [e.text for e in longer.events]
        assert run.trouble == longer.trouble
    if "miss" in note or "nothing has touched" in note:
        assert len(run.touched) == len(longer.touched) or run.trouble
    return note


def test_a_run_goes_on_while_a_swinging_bob_can_still_ring_the_bell():
    note = checked_chain(bob=Pendulum(x=1.84, y=0.2, m=0.005))
    assert "Ding! At 3.17 s" in note and "miss" not in note


def test_two_plates_have_two_names_and_the_miss_is_the_one_that_silences_the_bell():
    note = checked_chain(plate=Plate(x=1.5, y=0.08, tilt=-0.3), h=0.42)
    assert "missing it by" in note and "plate" not in note.split("missing")[0].split("and")[-1]
    assert "nothing has touched the 1st plate or the 1st pendulum or" in checked_chain()
    assert "passes over the 2nd plate" in checked_chain(h=0.7)  # and not the far one


@pytest.mark.parametrize("seed", range(int(os.environ.get("MARBLE_CHAINS", 6))))
def test_the_note_is_true_of_a_random_chain(seed):
    between = np.random.default_rng(seed).uniform
    plate = Plate(x=between(1.5, 2.6), y=between(0.03, 0.15), tilt=between(-0.4, 0.4))
    bob = Pendulum(
        x=between(1.75, 2.05), y=between(0.2, 0.5), L=between(0.15, 0.4), m=10 ** between(-2.5, -1),
        e=between(0.3, 1),
    )  # fmt: skip
    try:
        checked_chain(plate, bob, h=between(0.44, 0.58))
    except ValueError as error:
        assert "overlap at the start" in str(error)


def test_a_run_says_when_it_is_cut_off_and_a_trapped_marble_is_not():
    assert "ends at 3.12 s, while the pendulum can still hit the bell" in verdict(lesson.example())
    assert not any(
        "ends at" in verdict(lesson.example(**own)) for own in [{"m2": 0.15}, {"h": 0.12}]
    )
    floating = Custom(force=lambda x, y, vx, vy: (0, 0.98))
    assert verdict(roll(stages=[floating])).endswith("8.00 s, while the marble is still moving.")


def test_drawn_marble_rides_on_the_drawn_wires():
    run = roll([straight(0.1), arc(0.15, 2 * np.pi), arc(0.2, 0.5), arc(0.2, -0.5)], h=0.5)
    arcs = [shape for shape in marble_shapes.Solids(run).shapes() if "spring" in repr(shape)]
    rail, wires = run.rail, KDTree(np.vstack([shape.vertices() for shape in arcs]))
    s = np.linspace(rail.joints[3], rail.length, 200)
    centres = np.column_stack(
        [rail.point(s).real, rail.point(s).imag, marble_shapes.depth(rail, s)]
    )
    distances = wires.query(centres)[0]
    assert distances.min() == pytest.approx(RADIUS, abs=0.003)
    assert distances.max() < 1.35 * RADIUS  # The wires have a corner only every 15°.


@pytest.mark.parametrize("x", [0.3, 0.9])
def test_a_pendulum_is_drawn_where_the_marble_hits_it_on_either_side_of_the_loop(x):
    bob = Pendulum(x=x, y={0.3: 0.53, 0.9: 0.25}[x])
    run = lesson.example([bob])
    marble, _, drawn, *_ = marble_shapes.Solids(run).shapes()
    centres = [ball.vertices(run.t[run.first(bob)]).mean(axis=0) for ball in (marble, drawn)]
    assert np.linalg.norm(np.subtract(*centres)) == pytest.approx(2 * RADIUS, abs=0.002)


def test_a_stage_that_breaks_in_flight_stops_the_run_with_its_reason():
    run = roll(stages=[Custom(force=lambda x, y, vx, vy: None if 0.7 < x < 0.9 else (0, 0))])
    assert "must return two numbers" in verdict(run)
    pack_scene(lesson.animation(run).encode())


def test_a_stage_that_throws_the_marble_away_cannot_hang_the_run():
    run = roll(stages=[Custom(force=lambda x, y, vx, vy: (vx**3, 2))])
    assert "The run stopped" in verdict(run)
    pack_scene(lesson.animation(run).encode())


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: Rail(h=0.5, alpha=45), "radians"),
        (lambda: Rail(h=-1, alpha=1), "h must"),
        (lambda: Rail(h=0.5, alpha=1, pieces=[0.2]), "pieces must"),
        (lambda: Rail(h=0.5, alpha=1, pieces=[arc(0.1, -1), straight(1)]), "into the sand"),
        (
            lambda: Rail(
                h=0.5, alpha=1, pieces=[arc(0.1, np.pi), arc(0.05, 3), straight(0.1), arc(0.08, 3)]
            ),
            "into itself",
        ),
        (lambda: roll(stages=[Pendulum(x=0.5, y=0.24)]), "pendulum and the rail overlap"),
        (lambda: Laws(rolling=1, normal=1, leaves=sp.Symbol("N")), "a condition"),
        (lambda: Laws(rolling=1, normal=1, flight=-9.8), "two accelerations"),
        (
            lambda: Run(Laws(rolling=1, normal=1), Rail(h=1, alpha=1), [Plate(x=2, y=1)]),
            "one more law",
        ),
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


def test_a_marble_that_pushes_a_dead_bob_along_stops_the_run_in_plain_words():
    run = roll([straight(0.7)], [Pendulum(x=0.68, y=0.267, m=0.1, e=0.1, L=0.15)], h=0.1)
    assert "pressed" in run.trouble and "no law for that" in run.trouble
