from math import inf, nan, pi

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pendulum_kit.mechanics.models.arm import TwoLinkArm

links, masses, angles = st.floats(0.1, 2), st.floats(0, 10), st.floats(-pi, pi)
arms = st.builds(TwoLinkArm, L1=links, L2=links, m1=masses, m2=masses)


def test_arm_matches_the_reference(arm_case):
    given = arm_case["inputs"]
    arm, pose = TwoLinkArm(L1=given["L1"], L2=given["L2"]), (given["theta1"], given["theta2"])
    J = arm.jacobian(*pose)
    assert_allclose(arm.tip(*pose), arm_case["tip"], atol=1e-12)
    assert_allclose(J, arm_case["J"], atol=1e-12)
    assert_allclose(np.linalg.det(J), arm_case["det"], atol=1e-12)
    assert_allclose(np.linalg.svd(J)[1], arm_case["singular_values"], atol=1e-12)
    assert len(arm.inverse_kinematics(*arm_case["tip"])) == (1 if arm_case["singular"] else 2)


def slopes(function, a, b, h=1e-6):
    differences = [function(a + h, b) - function(a - h, b), function(a, b + h) - function(a, b - h)]
    return np.transpose(differences) / (2 * h)


@given(arms, angles, angles)
def test_jacobian_is_the_slope_of_the_tip(arm, a, b):
    assert_allclose(arm.jacobian(a, b), slopes(arm.tip, a, b), atol=1e-8)


@given(arms, angles, angles)
def test_holding_torques_are_the_slope_of_the_potential_energy(arm, a, b):
    def potential(a, b):
        return arm.g * (arm.m1 * arm.L1 * np.sin(a) + arm.m2 * arm.tip(a, b)[1])

    assert_allclose(arm.holding_torques(a, b), slopes(potential, a, b), atol=1e-6)


def test_arrays_of_angles_give_one_result_each():
    arm, bends = TwoLinkArm(), [0.1, 0.7, 2.0]
    assert_allclose(arm.tip(0.3, bends).T, [arm.tip(0.3, b) for b in bends])
    assert_allclose(arm.holding_torques(0.3, bends).T, [arm.holding_torques(0.3, b) for b in bends])
    assert_allclose(arm.jacobian(0.3, bends), [arm.jacobian(0.3, b) for b in bends])


@given(arms, angles, st.floats(1e-4, pi - 1e-4))
def test_inside_the_ring_both_elbows_reach_the_target(arm, a, b):
    target = arm.tip(a, b)
    poses = arm.inverse_kinematics(*target)
    assert [bend for _, bend in poses] == pytest.approx([b, -b], abs=1e-8)
    for pose in poses:
        assert abs(pose[0]) <= pi
        assert_allclose(arm.tip(*pose), target, atol=1e-12)


@given(arms, angles, st.sampled_from([0, pi]), st.sampled_from([1 - 1e-15, 1, 1 + 1e-15]))
def test_on_either_edge_there_is_one_pose_whatever_the_rounding(arm, a, b, hair):
    assume(b == 0 or abs(arm.L1 - arm.L2) > 1e-9)
    target = arm.tip(a, b) * hair
    (pose,) = arm.inverse_kinematics(*target)
    assert_allclose(arm.tip(*pose), target, atol=1e-12)


@pytest.mark.parametrize("x", [0, 0.199999, 1.800001, 1e300])
def test_a_target_out_of_reach_is_told_the_reach(x):
    with pytest.raises(ValueError, match=r"out of reach.* 0\.2 to 1\.8 m"):
        TwoLinkArm(L1=1, L2=0.8).inverse_kinematics(x, 0)


def test_equal_links_reach_the_shoulder_in_too_many_ways():
    arm = TwoLinkArm(L1=1, L2=1)
    with pytest.raises(ValueError, match=r"infinitely many poses.*reach of 2 m"):
        arm.inverse_kinematics(*arm.tip(0.7, pi))


@pytest.mark.parametrize("name", ["L1", "L2", "m1", "m2", "g"])
@pytest.mark.parametrize("value", [-1, nan, inf])
def test_an_impossible_value_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        TwoLinkArm(**{name: value})


def test_a_pose_or_target_that_is_not_a_number_is_named():
    with pytest.raises(ValueError, match="theta2 must be"):
        TwoLinkArm().tip(0, [0, nan])
    with pytest.raises(ValueError, match="y must be"):
        TwoLinkArm().inverse_kinematics(1, nan)
