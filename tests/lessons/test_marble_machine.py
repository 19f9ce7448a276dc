"""Lesson 07's page: its derivation, its numbers, its prompts and its exercises."""

from unittest import mock

import numpy as np
import pytest
import sympy as sp

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons.marble_machine import (
    Custom,
    Pendulum,
    animation,
    defaults,
    example,
    ghosts,
    practice,
    timeline,
    verdict,
)
from pendulum_kit.lessons.marble_machine.laws import textbook_laws
from pendulum_kit.lessons.marble_machine.rail import FOOT
from tests.lessons.editing import corner, edited, marks
from tests.lessons.reading import curves, notes, scene_of
from tests.lessons.running import lesson


def machine(**changes):
    return lesson("07").names["machine"](**defaults | changes)


def launch(run):
    i = next(run.before(event) for event in run.events if event.kind == "launch")
    return run.x[i], run.y[i], run.vx[i], run.vy[i]


def test_derivation_gives_the_textbook_formulas():
    names = lesson("07").names
    g, k, R, phi = (names[name] for name in ("g", "k", "R", "phi"))
    solid = sp.Rational(2, 5)
    assert pk.equivalent(names["rolling"].subs(k, solid), -5 * g * sp.sin(phi) / 7)
    assert pk.equivalent(names["rolling"].subs(k, 0), names["sliding"])
    assert pk.equivalent(names["least_height"].subs(k, solid), 2.7 * R)
    assert pk.equivalent(names["least_height"].subs(k, 0), 2.5 * R)
    assert names["loss"].subs(names["e"], 1) == 0


def test_friction_points_forwards_on_the_way_up():
    names = lesson("07").names
    assert names["solved"][names["f"]].subs(names["phi"], 0.5).is_negative


def test_light_bob_leaves_faster_than_the_marble_came_and_yet_energy_is_lost():
    names, run = lesson("07").names, machine()
    case, bob = names["head_on"], run.stages[1]
    assert [case[names[name]] for name in ("m1", "m2", "e")] == pytest.approx([run.m, bob.m, bob.e])
    after = [float(names[v].subs(names["J"], names["impulse"]).subs(case)) for v in ("v1", "v2")]
    assert after == pytest.approx([0.37, 1.27], abs=0.005)
    assert names["loss"].subs(case) > 0
    dead = names["impulse"].subs(case | {names["e"]: 0.5})
    assert float(dead) / bob.m == pytest.approx(1)


def test_normal_force_jumps_just_where_the_curvature_does():
    run = machine()
    on_rail = run.s < run.rail.length - 1e-6
    jumps = np.abs(np.diff(run.normal[on_rail])) > 0.5
    assert jumps.any() and (jumps == (np.diff(run.rail.curvature(run.s[on_rail])) != 0)).all()


def test_defaults_ring_the_bell_by_way_of_every_stage():
    run = machine()
    assert [event.text for event in run.events[:4]] == [
        "the marble flies off the end of the rail",
        "the marble meets the plate",
        "the marble strikes the pendulum",
        "the pendulum strikes the bell",
    ]
    assert run.angle[run.stages[2]].max() > 0.2
    ring = run.first(run.stages[2])
    assert run.stages[1].place(run.angle[run.stages[1]][ring]).imag == pytest.approx(0.41 + 0.08)
    assert run.m == 2 * run.stages[1].m


def test_opening_scene_is_the_machine_that_the_page_derives():
    assert lesson("07").names["laws"] == textbook_laws()
    assert timeline(machine()) == timeline(example())


def test_printed_checks_agree():
    printed = lesson("07").printed
    assert lesson("07").names["run"].t[200] == pytest.approx(0.2)
    from_top = np.degrees(np.arccos(2 * (0.35 - 0.15) / (3.4 * 0.15)))
    assert f"rail is {180 - from_top:.0f}°" in printed
    assert f"{180 - from_top:.0f}° round the loop" in verdict(machine(h=0.35))
    assert printed.count(f"{5 / 7 * 9.8 * np.sin(np.radians(50)):.6f}") == 2
    assert "2.699 R: Too slow" in printed and "2.701 R: The marble stays" in printed
    pairs = [line.split(" → ") for line in printed.splitlines() if "→" in line]
    kept = [before.split()[-1] == after.split()[0] for before, after in pairs]
    assert kept == [True, False, True, True]


@pytest.fixture(scope="module")
def changed():
    """The page with the rule for leaving, the flight, the plate and the collision all changed."""
    edits = {
        "leaves = N < 0": "leaves = N < -0.5",
        "flight = weight / m": "flight = weight / m / 2",
        "d * pdot, -S)": "0 * d * pdot, -S)",
        "v2 - v1, e * (u1 - u2)": "v2 - v1, e * (u1 - u2) / 9",
    }
    return edited("07", edits, without=["pk.explore(play"], until="timeline")


def test_an_edit_to_the_rule_for_leaving_counts_for_the_loop_and_the_machine(changed):
    pull = 0.1 * 9.8 * (1 - 2 * (0.35 - 0.3) / (1.4 * 0.15))  # at the top, from 0.35 m
    assert pull > 0.5 and "falls off" in notes(scene_of(changed.explorers[0], h=0.35))
    whole = changed.names["machine"](**defaults | {"h": 0.36})
    for note in (notes(scene_of(changed.explorers[0], h=0.36)), verdict(whole)):
        assert "falls off" not in note and "pulls on it with up to 0.42 N" in note


def test_edits_to_the_flight_the_plate_and_the_collision_count(changed):
    run = changed.names["run"]
    note, bob = notes(animation(run)), run.stages[1]
    assert "nothing has touched the plate" in note and "total energy changes by" in note
    i = run.first(bob)
    line = complex(bob.x - run.x[i], bob.y - run.y[i])
    closing = ((run.vx + 1j * run.vy - run.speed[bob])[i : i + 2] / line).real
    assert closing[1] == pytest.approx(-bob.e / 9 * closing[0])
    run = changed.names["machine"](**defaults | {"beta": 0.1})
    assert run.ledger["lost"][run.first(run.stages[0]) + 30] == pytest.approx(0, abs=1e-6)


def test_each_scene_is_under_100_kb():
    assert all(len(pack_scene(e.scene.encode())[0]) < 100_000 for e in lesson("07").explorers)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"h": 0.12}, "stops 12.0 cm above"),
        ({"h": 0.145}, "rolls back"),
        ({"h": 0.155}, "falls off"),
        ({"h": 0.3}, "126° round the loop"),
        ({"h": 0.39, "m1": 0.5, "alpha": 1.2}, "falls off"),
        ({"h": 0.39, "k": 0.1}, "Ding!"),
        ({"h": 0.42}, "under the pendulum"),
        ({"h": 0.575}, "hits the end of the plate"),
        ({"h": 0.7}, "passes over the plate"),
        ({"x_plate": 1.35}, "passes over the plate"),
        ({"beta": np.radians(65)}, "hits the end of the plate, and falls short"),
        ({"x_plate": 2.2}, "short of the plate"),
        ({"k": 0.67}, "under the pendulum"),
        ({"k": 0.67, "h": 0.575}, "Ding!"),
        ({"m2": 0.15}, "misses the bell"),
        (
            {"h": 0.8, "beta": np.radians(68)},
            "the marble strikes the bell. But nothing has touched",
        ),
    ],
)
def test_prompts_and_teaching_note_play_out_as_told(changes, words):
    assert words in verdict(machine(**changes))


def test_neither_ramp_angle_nor_mass_changes_the_launch():
    for changes in [{"alpha": 0.3}, {"alpha": 1.2}, {"m1": 0.4}]:
        assert launch(machine(**changes)) == pytest.approx(launch(machine()), abs=1e-7)
    assert machine(alpha=0.3).rang and machine(alpha=1.2).rang


def test_length_of_pendulum_does_not_change_its_rise():
    rises = {verdict(machine(m2=0.12, L=L)).split(",")[0] for L in (0.15, 0.35, 0.6)}
    assert len(rises) == 1 and "rises" in rises.pop()


def test_bounce_stores_energy_and_leaves_the_spin_alone():
    run = machine()
    deepest = run.ledger["elastic"].argmax()
    assert run.ledger["elastic"][deepest] > run.ledger["kinetic"][deepest]
    assert np.ptp(run.ledger["spin"][deepest - 50 : deepest + 50]) == 0


def test_rail_pushes_the_marble_down_at_the_top_as_exercise_2_says():
    run = machine()
    in_loop = (run.s > run.rail.joints[3]) & (run.s < run.rail.joints[4])
    p = practice
    formula = p.around.expected.subs({p.m: 0.1, p.g: 9.8, p.k: 0.4, p.h: 0.5, p.R: 0.15})
    phi = run.rail.slope(run.s[in_loop])
    assert run.normal[in_loop] == pytest.approx(sp.lambdify(p.phi, formula)(phi), abs=1e-6)
    assert run.normal[in_loop].min() > 0
    assert phi[run.normal[in_loop].argmin()] == pytest.approx(np.pi, abs=0.01)


def test_exercise_3_finds_where_the_marble_meets_the_plate():
    run = machine()
    (x, y, vx, vy), i = launch(run), run.first(run.stages[0])
    reach = practice.flight.expected(np.hypot(vx, vy), defaults["beta"], y - run.y[i], 9.8)
    assert x + reach == pytest.approx(run.x[i], abs=1e-7)


def test_challenge_height_gives_a_shell_the_same_flight():
    assert launch(machine())[1] - FOOT[1] == pytest.approx(0.097, abs=5e-4)
    assert practice.hollow.expected == pytest.approx(0.577, abs=5e-4)
    shell = machine(h=practice.hollow.expected, k=2 / 3)
    assert launch(shell) == pytest.approx(launch(machine()), abs=1e-7)


def test_last_cell_runs_a_fan_that_helps_a_low_release_and_whose_work_is_counted():
    names = lesson("07").names
    with mock.patch.dict(names, wind=practice.fan.expected):
        scene = names["play_mine"](**defaults | {"h": 0.42})
    assert "Ding!" in notes(scene) and "nothing" not in notes(scene)
    assert curves(scene)["lost"].min() < 0 and "within a millionth" in notes(scene)


def test_the_suggested_light_pendulum_joins_the_chain():
    extra = [Custom(force=practice.fan.expected), Pendulum(x=1.6, y=0.35, m=0.005)]
    run = machine(h=0.42, extra=extra)
    assert run.rang and all(run.first(stage) for stage in run.stages)


def test_a_wrong_height_that_rings_the_bell_is_told_how_its_flight_differs():
    note = notes(ghosts.hollow_marble(sp.S(0.595)))
    beyond = [machine(**changes) for changes in ({"h": 0.595, "k": 2 / 3}, {})]
    cm = 100 * np.subtract(*(run.x[run.first(run.stages[0])] for run in beyond))
    assert "Ding!" in note and f"{cm:.1f} cm beyond" in note
    assert "shell" not in notes(ghosts.hollow_marble(sp.S(0.577)))


def test_the_pictures_of_the_right_answers_agree_with_the_motion():
    plate = marks(ghosts.landing(practice.flight.expected), "line")[0]
    (marble,) = marks(ghosts.landing(practice.flight.expected), "disc")
    assert np.mean(plate["points"], axis=0)[0] == pytest.approx(marble["at"][0][-1], abs=2e-3)
    rod, level = marks(ghosts.bob_swing(practice.swing.expected), "line")
    assert corner(rod, 1)[1].max() == pytest.approx(corner(level, 0)[1], abs=2e-4)
