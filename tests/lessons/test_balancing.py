"""Lesson 12's claims, against a cart-pole written out by hand and solved by plain SciPy."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from pendulum_kit.lessons.balancing import practice
from tests.lessons.editing import corner, edited, marks
from tests.lessons.running import lesson

M, m, L, g = 1, 0.3, 0.6, 9.8


@pytest.fixture(scope="module")
def page():
    return lesson("12").names


def rates(state, force):
    _, v, theta, omega = state
    sin, cos = np.sin(theta), np.cos(theta)
    a = (force + m * sin * (L * omega**2 - g * cos)) / (M + m * sin**2)
    return np.array([v, a, omega, (g * sin - a * cos) / L])


def solved(force, start, duration):
    path = solve_ivp(lambda _, s: rates(s, force(s)), (0, duration), start, rtol=1e-9, atol=1e-12)
    return path.y[:, -1]


def fell(scene):
    return any("falls at" in note for note in scene.notes)


def test_the_linear_model_is_the_slope_of_the_full_one(page):
    slopes = np.column_stack([rates(1e-7 * unit, 0) / 1e-7 for unit in np.eye(4)])
    assert page["A_ours"] == pytest.approx(slopes, abs=1e-6)
    assert page["B_ours"][:, 0] == pytest.approx(rates(np.zeros(4), 1))


def test_the_gains_are_those_of_the_hamiltonians_stable_subspace(page):
    A, B = page["A_ours"], page["B_ours"]
    poles, vectors = np.linalg.eig(np.block([[A, -B @ B.T / 0.1], [-np.diag([1, 0, 1, 0]), -A.T]]))
    stable = vectors[:, poles.real < 0]
    riccati = (stable[4:] @ np.linalg.inv(stable[:4])).real
    assert page["K"] == pytest.approx(-(B.T @ riccati)[0] / 0.1)
    assert page["run"].cost[-1] == pytest.approx(riccati[2, 2] * 1e-4, rel=2e-4)


def test_the_rod_takes_the_stated_time_to_fall():
    angle = solved(lambda _: 0, [0, 0, np.radians(0.1), 0], practice.fall.expected)[2]
    assert np.degrees(angle) == pytest.approx(10, rel=0.01)


def test_holding_only_the_angle_lets_the_cart_run_away_and_all_four_gains_stop_it(page):
    def end(*gains):
        named = dict(zip(("k1", "k2", "k3", "k4"), gains, strict=True))
        run = page["controlled"].simulate(theta=0.17, duration=20, **named, **page["values"])
        return run.at(run.t[-1])

    assert abs(end(0, 0, 30, 5).theta) < 1e-6 and end(0, 0, 30, 5).x_dot > 0.4
    assert abs(end(2, 0, 30, 5).x) > 1 and abs(end(2, 3, 30, 5).x) < 1e-6
    assert fell(page["by_hand"](0, 0, 12, 0)) and not fell(page["by_hand"](0, 0, 14, 0))


def test_the_limited_motor_fails_a_little_before_the_angle_that_nothing_can_lift(page):
    limit = np.radians(practice.steepest.expected)
    assert rates([0, 0, limit, 0], 5)[3] == pytest.approx(0, abs=1e-12)
    assert not fell(page["with_limit"](theta=0.8 * limit, F_max=5))
    assert fell(page["with_limit"](theta=0.97 * limit, F_max=5))


@pytest.mark.parametrize(("share", "is_stable"), [(0.97, True), (1.03, False)])
def test_sampling_fails_at_the_interval_that_the_page_computes(page, share, is_stable):
    interval, state = share * page["longest"], np.array([0, 0, 1e-4, 0])
    for _ in range(40):
        force = page["K"] @ state
        state = solved(lambda _, force=force: force, state, interval)
    assert (abs(state[2]) < 1e-4) == is_stable
    given = page["best"] | page["values"]
    run = page["sampled"].simulate(theta=1e-4, Ts=interval, duration=40 * interval, **given)
    assert run.theta[-1] == pytest.approx(state[2], rel=1e-4, abs=1e-9)


@pytest.mark.parametrize(
    ("gains", "missed"),
    [
        ([5, 6, 40, 8], ()),
        ([6, 6.5, 43, 9], ()),
        ([0, 0, 30, 5], ("5 cm",)),
        ([10, 9.9, 60.5, 14], ("8 N",)),
        ([0, 0, 5, 0], ("falls",)),
    ],
)
def test_any_design_that_meets_the_goals_is_right_and_others_are_told_why_not(gains, missed):
    feedback = practice.design.check(gains)
    assert bool(feedback) == (not missed)
    assert tuple(goal for goal in ("5 cm", "8 N", "falls") if goal in feedback.message) == missed


def test_the_double_pendulum_is_held_up_from_a_small_lean_and_falls_from_a_large_one(page):
    run = page["upright"].simulate(theta1=0.14, theta2=0.14, duration=15)
    assert max(abs(run.x[-1]), abs(run.theta1[-1]), abs(run.theta2[-1])) < 1e-4
    assert fell(page["hold_up"](theta1=0.5, theta2=-0.5))


def test_the_opening_holds_its_rod_through_the_blow_and_a_fall_is_said_in_words():
    start = {name: slider.in_si(slider.value) for name, slider in practice.sliders.items()}
    assert not fell(practice.balance(**start))
    assert fell(practice.balance(**start | {"theta": np.radians(60)}))


def test_editing_the_position_of_the_mass_moves_what_is_drawn(page):
    longer = edited("12", {"tip = cart + L *": "tip = cart + 2 * L *"}, until="def by_hand").names
    for names, length in ((page, L), (longer, 2 * L)):
        rod = marks(names["by_hand"](2, 3, 40, 9), "line")[-1]
        assert np.hypot(*(corner(rod, 1) - corner(rod, 0))) == pytest.approx(length)
