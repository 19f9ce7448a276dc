"""Right is right, however it is rounded, turned or wrapped."""

import math

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.physics.vector import ReferenceFrame

from pendulum_kit import Exercise

m, g, L, p = sp.symbols("m g L p", positive=True)
q = sp.Symbol("q")


@pytest.mark.parametrize(
    ("expected", "answer", "exact"),
    [
        (2 * m / 3, 0.667 * m, "2/3"),
        (2 * m / 3, 2 * 0.333 * m, "2/3"),
        (4 * sp.pi * L**2, 12.57 * L**2, "4*pi"),
        (m * p**2 / 2 + g * p**6 / 6, 0.5 * m * p**2 + 0.1667 * g * p**6, "1/6"),
        (sp.sqrt(2 * L / (3 * g)), sp.sqrt(0.667 * L / g), "sqrt(2/3)"),
        (L * sp.sin(q + sp.pi / 6), L * sp.sin(q + 0.524), "pi/6"),
        (sp.Matrix([m / 3, 1]), [0.333 * m, 1], "1/3"),
        (sp.pi / 6, 0.524, "pi/6"),
        (m / sp.sqrt(2), m / 1.41, "sqrt(1/2)"),
        (3 * sp.sqrt(2 * g * L), 3 * 1.41 * sp.sqrt(g * L), "sqrt(18)"),
        (3 * m, m / 0.333, "3"),
        (2 ** (-m / L), sp.exp(-0.693 * m / L), "0.69314718…"),
        (lambda t: 2**-t, lambda t: math.exp(-0.693 * t), "0.69314718…"),
        (lambda r: math.pi * r**2, lambda r: 3.14 * r * r if r else 0, "pi"),
    ],
)
def test_a_constant_rounded_to_three_digits_is_right_and_is_told_its_value(expected, answer, exact):
    feedback = Exercise(expected=expected).check(answer)
    assert (feedback.status, feedback.cause) == ("right", None)
    assert f"stands for `{exact}`" in feedback.message


def test_a_rearranged_equation_may_be_rounded_but_not_multiplied_by_what_can_vanish():
    angle = sp.Function("q")(sp.Symbol("t"))
    law = Exercise(expected=m * L * angle.diff().diff() / 3 + m * g * angle, up_to_factor=True)
    rounded = 0.333 * angle.diff().diff() + g * angle / L
    assert law.check(rounded)
    assert not law.check(rounded * angle.diff())


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (2 * m / 3, 0.67 * m),
        (2 * m / 3, 0.661 * m),
        (sp.pi * m, 3.16 * m),
        (9.8 * m, 9.81 * m),
        (m + g / 3, m + 0.333 * g + 0.001 * L),
        (m + g / 3, 1.001 * m + 0.333 * g),
        (-95, -95.04),
        (lambda r: math.pi * r**2, lambda r: 3.1 * r**2),
    ],
)
def test_a_constant_that_is_no_such_rounding_is_wrong(expected, answer):
    assert Exercise(expected=expected).check(answer).status == "wrong"


def test_a_fine_tolerance_asks_for_more_digits():
    assert Exercise(expected=math.pi, tolerance=1e-5).check(3.14).cause == "close"


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.lists(st.sampled_from([3, 7, 9, 11, sp.pi, sp.sqrt(2)]), min_size=3, max_size=3))
def test_every_constant_may_be_rounded_but_none_may_be_out_by_one_per_cent(divisors):
    terms = [m * g, L * sp.cos(q), p**3]
    exercise = Exercise(expected=sum(term / d for term, d in zip(terms, divisors, strict=True)))
    rounded = [float(f"{float(1 / d):.3g}") * term for term, d in zip(terms, divisors, strict=True)]
    assert exercise.check(sum(rounded))
    assert not exercise.check(sum(rounded) + 0.012 * rounded[1])


def test_whole_turns_count_only_for_angles_with_no_range():
    state = Exercise(expected=[-sp.pi / 9, 1.5], angle=["radians", None])
    assert state.check([math.radians(340), 1.5]) and state.check([5.93, 1.5])
    assert not state.check([-math.pi / 9, 1.5 + 2 * math.pi])
    assert not state.check([math.radians(160), 1.5])
    assert Exercise(expected=-95, angle="degrees").check(625)
    assert not Exercise(expected=-95, angle="degrees", angle_range=(-180, 180)).check(265)
    assert Exercise(expected=q, angle="radians").check(sp.atan2(sp.sin(q), sp.cos(q)))
    assert Exercise(expected=lambda q: -q, angle="radians").check(lambda q: -q % math.tau)


@pytest.mark.parametrize(
    "options",
    [{"angle": "deg"}, {"angle_range": (0, 1)}, {"angle": ["radians"] * 3}],
)
def test_a_bad_angle_option_is_the_instructors_to_see(options):
    with pytest.raises(ValueError, match="angle"):
        Exercise(expected=[1, 2], **options).check([1, 2])


@pytest.mark.parametrize("wrap", [list, tuple, np.array, sp.Array])
def test_any_container_stands_for_a_vector_or_a_matrix(wrap):
    assert Exercise(expected=sp.Matrix([m, g])).check(wrap([m, g]))
    assert Exercise(expected=sp.Matrix([m, g])).check(wrap([[m], [g]]))
    square = Exercise(expected=sp.Matrix([[m, g], [0, L]]))
    assert square.check(wrap([[m, g], [0, L]]))
    assert square.check(wrap([[m, 0], [g, L]])).cause == "transposed"


def test_a_mechanics_vector_is_read_in_the_worlds_frame():
    world = ReferenceFrame("N")
    body = world.orientnew("B", "Axis", [q, world.z])
    tip = Exercise(expected=sp.Matrix([L * sp.cos(q), L * sp.sin(q)]))
    assert tip.check(L * body.x) and tip.check((L * body.x).express(world))
    assert not tip.check(L * world.x) and not tip.check(L * body.x + world.z)
    assert Exercise(expected=L * body.x).check([L * sp.cos(q), L * sp.sin(q), 0])
    assert tip.check(body.x + ReferenceFrame("C").x).cause == "wrong-type"


def test_shorthand_is_written_out():
    exercise = Exercise(expected=m * L * sp.cos(q), definitions={"x": L * sp.cos(q)})
    assert exercise.check(m * sp.Symbol("x"))
