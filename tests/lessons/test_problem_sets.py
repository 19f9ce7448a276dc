"""Each problem's model against a closed form, and each number to find against its motion."""

import numpy as np
import pytest
import sympy as sp
from numpy import cos, pi, sin, sqrt

from pendulum_kit.lessons.problems import (
    momentum,
    momentum_scenes,
    particle_scenes,
    particles,
    rigid_bodies,
    rigid_scenes,
)
from pendulum_kit.lessons.problems.apparatus import Apparatus, free_body
from pendulum_kit.lessons.problems.symbols import alpha, g, m, y_ddot
from tests.lessons.running import lesson

G = 9.8
SETS = {particles: particle_scenes, momentum: momentum_scenes, rigid_bodies: rigid_scenes}
PROBLEMS = {
    name: (getattr(practice, name), apparatus)
    for practice, scenes in SETS.items()
    for name, apparatus in vars(scenes).items()
    if isinstance(apparatus, Apparatus)
}


def settings(apparatus, choose=lambda slider: slider.value):
    return {name: slider.in_si(choose(slider)) for name, slider in apparatus.sliders.items()}


def run(name, **changes):
    exercise, apparatus = PROBLEMS[name]
    return exercise.expected.simulate(**apparatus.fixed | settings(apparatus) | changes)


def close(value, tolerance=1e-6):
    return pytest.approx(value, rel=tolerance, abs=tolerance)


def test_there_are_three_sets_of_six():
    assert len(PROBLEMS) == 18


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_corner_of_the_sliders_can_be_drawn(name):
    exercise, apparatus = PROBLEMS[name]
    system, random = exercise.expected, np.random.default_rng(0)
    for _ in range(6):
        corner = settings(apparatus, lambda slider: random.choice([slider.min, slider.max]))
        assert np.isfinite(apparatus.picture(system, **corner).encode()["bounds"]).all(), corner


def test_atwoods_machine_turns_potential_energy_into_kinetic():
    assert 5 * run("atwood").x_dot[-1] ** 2 / 2 == close((3 - 2) * G * 1)


def test_the_block_on_the_slope_moves_up_only_above_the_least_mass():
    least = particles.least_mass.expected
    assert run("slope", m2=1.001 * least).x[-1] > 0
    assert run("slope", m2=0.999 * least).x[-1] == 0
    down = run("slope", m2=0.5)
    work = 3 * G * sin(pi / 6) - 0.5 * G - 0.2 * 3 * G * cos(pi / 6)
    assert down.x[-1] == close(-1) and 3.5 * down.x_dot[-1] ** 2 / 2 == close(work)


def test_a_dropped_ball_approaches_the_terminal_speed_as_a_tanh():
    fall, limit = run("drag", x_dot=0, y_dot=0, y=1000), particles.terminal.expected
    assert fall.y_dot == close(-limit * np.tanh(G * fall.t / limit))


def test_the_puck_keeps_its_angular_momentum_and_energy_and_can_move_on_a_circle():
    puck = run("hole")
    assert puck.r**2 * puck.theta_dot == close(0.8**2 * 1.5)
    energy = (1.5 * puck.r_dot**2 + (puck.r * puck.theta_dot) ** 2) / 2 + 0.5 * G * puck.r
    assert energy == close(energy[0])
    assert run("hole", theta_dot=particles.circular.expected).r == close(0.8)


def test_the_bead_stays_at_the_steady_angle_and_leaves_the_bottom_only_on_a_fast_hoop():
    steady = np.radians(particles.steady.expected)
    assert run("hoop", theta=steady).theta == close(steady)
    assert run("hoop", theta=1e-3, Omega=4.4).theta.max() == close(1e-3)
    assert run("hoop", theta=1e-3, Omega=4.6).theta.max() > 0.3


def test_a_swinging_weight_lifts_an_equal_one_and_for_a_while_a_double_one():
    pair = run("swinging")
    kinetic = pair.r_dot**2 + (pair.r * pair.theta_dot) ** 2 / 2
    energy = kinetic + G * pair.r * (1 - cos(pair.theta))
    assert energy == close(energy[0]) and pair.r[-1] > 1.5
    assert run("swinging", m1=2, theta=pi / 2).r_dot.max() > 1


@pytest.mark.parametrize("k", [50, 1000])
def test_the_spring_gives_an_elastic_impact_whatever_its_stiffness(k):
    impact = run("buffer", k=k)
    assert (impact.x1_dot[-1], impact.x2_dot[-1]) == close((-0.4, 1.6))
    deepest = impact.peak(lambda at: 0.6 - (at.x2 - at.x1)).value
    assert deepest == close(momentum.compression.expected * sqrt(50 / k))


def test_the_wagon_gains_only_the_impulse_of_the_force():
    wagon = run("sand")
    assert wagon.x_dot == close((1000 + 50 * wagon.t) / (500 + 100 * wagon.t))


def test_the_wedge_recoils_as_momentum_and_energy_say():
    end = run("wedge")
    v, w = end.x_dot[-1], end.s_dot[-1]
    assert end.x[-1] == close(momentum.recoil.expected)
    assert (4 * v**2 + w**2 + 2 * v * w * cos(pi / 6)) / 2 == close(G * 1.8 * sin(pi / 6))


def test_the_rocket_obeys_the_rocket_equation_and_always_lifts_off():
    assert run("rocket").y_dot[-1] == close(momentum.burnout.expected)
    assert run("rocket", q=4, u=300).evaluate(y_ddot).min() > 0


def test_the_chain_follows_cayleys_solution():
    chain = run("chain")
    assert chain.x_dot**2 == close(2 * G / 3 * (chain.x - 0.1**3 / chain.x**2))


def test_the_burn_reaches_the_high_orbit_in_half_of_keplers_period():
    speed = sqrt(3.986e14 / 7e6) + momentum.burn.expected
    highest = run("orbit", theta_dot=speed / 7e6).at(pi * sqrt(2.45e7**3 / 3.986e14))
    assert (highest.r, highest.theta) == close((4.2e7, pi))


@pytest.mark.parametrize(
    ("name", "period"), [("compound", rigid_bodies.period), ("pipe", rigid_bodies.pipe_period)]
)
def test_small_swings_have_the_period_that_is_asked_for(name, period):
    swing = run(name, theta=1e-3)
    assert swing.theta == pytest.approx(1e-3 * cos(2 * pi * swing.t / period.expected), abs=1e-7)


@pytest.mark.parametrize(("inertia", "share"), [(0.045, 2 / 3), (0.09, 1 / 2)])
def test_a_disc_and_a_ring_roll_with_the_textbook_accelerations(inertia, share):
    wheel = run("rolling", I_G=inertia)
    assert wheel.x_dot == close(share * G * sin(np.radians(20)) * wheel.t)


@pytest.mark.parametrize("spin", [0, -60, 20])
def test_the_ball_ends_by_rolling_with_its_angular_momentum_about_the_floor(spin):
    ball = run("bowling", theta_dot=spin)
    speed = rigid_bodies.rolling_speed.expected + 2 / 7 * 0.11 * spin
    assert (ball.x_dot[-1], 0.11 * ball.theta_dot[-1]) == close((speed, speed))
    assert (speed < 0) == (spin == -60)


@pytest.mark.parametrize("angle", [0, pi / 3, pi / 2])
def test_the_yoyo_gains_the_work_done_on_its_string(angle):
    yoyo = run("yoyo", alpha=angle)
    work = 0.03 * yoyo.x * (cos(angle) - 0.025 / 0.05)
    assert 1e3 * (0.1 + 1.25e-4 / 0.05**2) * yoyo.x_dot**2 / 2 == close(1e3 * work)
    assert np.sign(round(yoyo.x[-1], 9)) == np.sign(round(pi / 3 - angle, 9))


def test_the_ladder_leaves_the_wall_when_its_centre_stops_accelerating_away():
    ladder = run("ladder")
    assert 3 * cos(ladder.theta[-1]) == close(rigid_bodies.leaves.expected)
    assert np.argmax(cos(ladder.theta) * ladder.theta_dot) >= len(ladder.t) - 2


def test_the_worked_examples_do_what_their_text_says():
    slide = lesson("P1").names["slide"](m=2, k=40)
    assert slide.peak("x").value / 2 == close(2 * G * 0.5 / 40)
    beads = lesson("P2").names["beads"].simulate(m1=1, m2=2, e=0.5, x2=1, x1_dot=1, duration=2)
    assert (beads.x1_dot[-1], beads.x2_dot[-1]) == close((0, 0.5))
    yoyo = lesson("P3").names["example"].simulate(m=0.1, I_G=1.25e-4, g=G, a=0.01, duration=1)
    assert yoyo.x_dot[-1] == close(G / (1 + 1.25e-4 / (0.1 * 0.01**2)))


def test_a_free_body_diagram_draws_each_force_in_its_direction_from_its_point():
    normal = sp.Symbol("N") * sp.Matrix([-sp.sin(alpha), sp.cos(alpha)])
    scene = free_body({"W": (0, -m * g), "N": normal, "none": (0, 0)}, {"N": (0, -2)}, alpha=0.3)
    weight, push = (mark for mark in scene.encode()["marks"] if mark["kind"] == "arrow")
    assert (*weight["at"], *weight["shift"]) == close((0, 0, 0, -2))
    assert (*push["at"], *push["shift"]) == close((0, -2, -2 * sin(0.3), 2 * cos(0.3)))
    assert "none has no direction" in scene.notes[0]


@pytest.mark.parametrize(
    ("forces", "at", "cause"),
    [
        ([(0, 1)], None, "as a dictionary"),
        ({"W": -m * g}, None, "two components"),
        ({"W": (0, 1)}, {"N": (0, 1)}, "not one of the forces"),
    ],
)
def test_a_free_body_diagram_names_what_is_wrong_with_its_forces(forces, at, cause):
    with pytest.raises(ValueError, match=cause):
        free_body(forces, at)
