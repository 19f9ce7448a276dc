from math import inf, nan

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pendulum_kit.mechanics.models.ball import BouncingBall
from pendulum_kit.mechanics.models.pendulum import DoublePendulum


@pytest.fixture(params=[DoublePendulum, BouncingBall])
def motion(request):
    return request.param().simulate(duration=2)


def test_one_time_gives_numbers(motion):
    assert isinstance(motion.at(0.44).energy, float)
    assert motion.at(0.44).t == 0.44


@pytest.mark.parametrize("times", [[2, 0.44, 0, 0.44, 0.43], [[0.1, 1.9], [0.45, 0.3]], []])
def test_times_keep_their_order_and_shape(motion, times):
    found = motion.at(times).energy
    assert found.shape == np.shape(times)
    assert_allclose(found.ravel(), [motion.at(t).energy for t in np.ravel(times)], rtol=1e-8)


def test_the_samples_are_found_again_even_a_rounding_away(motion):
    for nudge in (-1e-15, 0, 1e-15, 1e-13):
        assert_allclose(motion.at(motion.t[::9] + nudge).energy, motion.energy[::9], rtol=1e-8)


@pytest.mark.parametrize("time", [-0.001, 2.001, nan, inf, [1, 3]])
def test_a_time_outside_the_run_is_refused(motion, time):
    with pytest.raises(ValueError, match=r"outside the run, which covers 0 to 2 s.*longer"):
        motion.at(time)


def test_a_time_must_be_a_number(motion):
    with pytest.raises(ValueError, match="times must be numbers"):
        motion.at("end")


def test_a_misspelt_field_lists_the_real_ones(motion):
    with pytest.raises(AttributeError, match=r"no 'Energy'.* energy"):
        _ = motion.Energy
    assert "energy" in dir(motion)


def test_converting_a_field_to_degrees_in_place_spoils_nothing_else():
    motion, untouched = DoublePendulum().simulate(), DoublePendulum().simulate()
    motion.theta1 *= 57.3
    motion.t *= 1000
    assert_allclose(motion.energy, untouched.energy)
    assert motion.at(1.234).theta1 == untouched.at(1.234).theta1
