import dataclasses
from math import inf, nan, pi

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pendulum_kit.mechanics.models.pendulum import DoublePendulum
from pendulum_kit.mechanics.motion import SolverError

STATE = ("theta1", "omega1", "theta2", "omega2")


def model_of(case):
    return DoublePendulum(**{k: v for k, v in case["inputs"].items() if k not in STATE})


def test_pendulum_follows_the_reference(pendulum_case):
    start = {name: pendulum_case["inputs"][name] for name in STATE}
    times = pendulum_case["times"]
    motion = model_of(pendulum_case).simulate(**start, duration=times[-1]).at(times)
    for name in STATE:
        assert_allclose(getattr(motion, name), pendulum_case[name], rtol=0, atol=1e-6)
    for name in ("T1", "T2", "energy"):
        assert_allclose(getattr(motion, name), pendulum_case[name], rtol=1e-5, atol=1e-6)


def test_small_swings_in_a_normal_mode_keep_its_frequency(pendulum_case):
    modes, size = pendulum_case["normal_modes"], 1e-5
    for omega, ratio in zip(modes["omega"], modes["theta2_over_theta1"], strict=True):
        motion = model_of(pendulum_case).simulate(
            theta1=size, theta2=ratio * size, duration=2, tolerance=1e-13
        )
        assert_allclose(motion.theta1 / size, np.cos(omega * motion.t), atol=1e-4)
        assert_allclose(motion.theta2 / size, ratio * np.cos(omega * motion.t), atol=1e-4)


masses, rods = st.floats(0.1, 10), st.floats(0.1, 3)
angles, rates = st.floats(-pi, pi), st.floats(-10, 10)


@settings(max_examples=8)
@given(masses, masses, rods, rods, st.floats(1.6, 25), angles, rates, angles, rates)
@example(0.1, 10, 3, 0.1, 25, 3, 10, 0, -10)
@example(10, 0.1, 0.1, 0.1, 25, pi, 10, -pi, 10)
def test_energy_is_kept_all_over_the_sliders(m1, m2, L1, L2, g, theta1, omega1, theta2, omega2):
    motion = DoublePendulum(m1=m1, m2=m2, L1=L1, L2=L2, g=g).simulate(
        theta1=theta1, omega1=omega1, theta2=theta2, omega2=omega2
    )
    v1, v2 = L1 * omega1 * np.exp(1j * theta1), L2 * omega2 * np.exp(1j * theta2)
    kinetic = (m1 * abs(v1) ** 2 + m2 * abs(v1 + v2) ** 2) / 2
    assert np.ptp(motion.energy) < 1e-6 * (kinetic + 2 * g * ((m1 + m2) * L1 + m2 * L2))
    assert 600 < len(motion.t) <= 19_201


def test_hanging_still_each_rod_bears_the_weight_below_it():
    motion = DoublePendulum(m1=2, m2=1, g=9.8).simulate(theta1=0, theta2=0)
    assert_allclose(motion.T1, 3 * 9.8)
    assert_allclose(motion.T2, 9.8)


def test_without_gravity_rods_in_line_turn_steadily():
    motion = DoublePendulum(g=0).simulate(theta1=0, theta2=0, omega1=2, omega2=2)
    assert_allclose(motion.theta2, 2 * motion.t, atol=1e-8)


def test_rods_of_2_cm_repeat_the_motion_of_long_ones_faster():
    short = DoublePendulum(L1=0.02, L2=0.03).simulate(duration=1)
    long = DoublePendulum(L1=2, L2=3).simulate(duration=10)
    assert_allclose(short.at(long.t[::50] / 10).theta2, long.theta2[::50], atol=1e-6)


def test_samples_follow_the_motion():
    calm = DoublePendulum().simulate()
    assert 600 < len(calm.t) <= 700
    assert (calm.t[0], calm.t[-1]) == (0, 10)
    wild = DoublePendulum(L1=0.1, L2=0.1).simulate(theta1=2, theta2=3)
    assert np.abs(np.diff([wild.theta1, wild.theta2])).max() < 0.2
    assert 0 < np.diff(wild.t).min() < np.diff(wild.t).max() < 1.0001 / 60


def test_times_between_samples_stay_on_the_path_of_a_chaotic_run():
    motion = DoublePendulum(L1=0.1, L2=0.1).simulate(theta1=2, theta2=3)
    assert_allclose(motion.at(motion.t[-20:] - 1e-10).theta2, motion.theta2[-20:], atol=1e-6)


@pytest.mark.parametrize("name", ["m1", "m2", "L1", "L2", "g"])
@pytest.mark.parametrize("value", [-1, nan, inf, "1", None, [1, 2], 1j])
def test_an_impossible_value_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be .* got"):
        DoublePendulum(**{name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("theta1", nan),
        ("omega2", inf),
        ("duration", 0),
        ("duration", -1),
        ("tolerance", 0),
        ("work_limit", nan),
    ],
)
def test_an_impossible_run_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        DoublePendulum().simulate(**{name: value})


def test_a_model_cannot_be_changed_past_its_checks():
    with pytest.raises(dataclasses.FrozenInstanceError):
        DoublePendulum().m1 = -1


def test_the_limit_of_work_is_stated_and_the_part_done_is_right(silence):
    with pytest.raises(SolverError, match=r"limit of work, 500 evaluations.*Shorten") as caught:
        DoublePendulum().simulate(work_limit=500)
    partial = caught.value.partial
    assert 1 < partial.t[-1] < 9
    whole = DoublePendulum().simulate()
    assert_allclose(partial.theta1[-5:], whole.at(partial.t[-5:]).theta1, atol=1e-8)


@pytest.mark.parametrize("tolerance", [1e-13, 1e-14])
def test_the_tightest_tolerances_allowed_give_a_run(tolerance):
    tight, usual = (DoublePendulum().simulate(duration=1, tolerance=x) for x in (tolerance, 1e-10))
    assert tight.theta2[-1] == pytest.approx(usual.theta2[-1], abs=1e-8)


def test_a_fast_vibration_keeps_its_energy_in_little_work():
    # Taken for a stiff motion, this needs 84,000 evaluations and its energy is out by 3e-7 J.
    pendulum = DoublePendulum(m1=0.1, m2=10, L1=3, L2=0.1, g=25)
    run = pendulum.simulate(theta1=np.pi, theta2=np.pi, omega1=10, omega2=-10, duration=1)
    assert run.evaluations < 45_000
    assert np.ptp(run.energy) < 1e-7
