"""Slips are composed here mechanically, and the checker must name both."""

import random
from itertools import combinations

import numpy as np
import pytest
import sympy as sp

from pendulum_kit import Exercise, Mistake

m, g, h, R, k, b = sp.symbols("m g h R k b", positive=True)
t = sp.Symbol("t")
phi = sp.Function("phi")(t)
DECLARED = ["no spin", "height from the top", "no drag"]
GENERAL = ["sign", "sine-cosine", "swapped-symbols", "factor"]


def push(slips, m, g, h, R, k, b, phi, lib=sp):
    """Return a force, with any of the slips made in it."""
    sin, cos = (lib.cos, lib.sin) if "sine-cosine" in slips else (lib.sin, lib.cos)
    h, R = (R, h) if "swapped-symbols" in slips else (h, R)
    height = R * (2 - cos(phi)) if "height from the top" in slips else R * (1 - cos(phi))
    speed_squared = 2 * g * (h - height) / (1 if "no spin" in slips else 1 + k)
    weight = m * g * sin(phi) * (-1 if "sign" in slips else 1) * (2 if "factor" in slips else 1)
    force = weight + m * speed_squared / R
    return force if "no drag" in slips else force - b * h**2


def formula(slips):
    return push(slips, m, g, h, R, k, b, phi)


def matrix(slips):
    return sp.Matrix([[formula(slips), 0], [m, g * formula(slips)]])


def equation(slips):
    return sp.Eq(m * phi.diff(t, 2), formula(slips))


def exercise(kind):
    return Exercise(
        expected=kind(()),
        up_to_factor=kind is equation,
        ranges=dict.fromkeys("mghRkb", (0.2, 3)),
        mistakes=[Mistake(answer=kind([name]), name=name, message=f"{name}!") for name in DECLARED],
    )


@pytest.mark.parametrize("kind", [formula, matrix, equation])
def test_any_two_slips_are_both_named(kind):
    asked = exercise(kind)
    pairs = list(combinations(DECLARED + GENERAL, 2))[1:]  # The first two change the same term.
    for pair in random.Random(kind.__name__).sample(pairs, 10 if kind is formula else 3):
        answer = kind(pair)
        if kind is equation:
            answer = sp.Eq(answer.lhs / m, answer.rhs / m)
        feedback = asked.check(answer)
        assert set(str(feedback.cause).split(" + ")) == set(pair), feedback.message
        assert all(f"{name}!" in feedback.message for name in pair if name in DECLARED)


def test_a_declared_mistake_and_a_slip_are_named_however_the_answer_is_written():
    asked, choose = exercise(formula), random.Random(1).choice
    for _ in range(8):
        pair = choose(DECLARED), choose(GENERAL)
        answer = choose([sp.expand, sp.factor, sp.together, sp.N])(formula(pair))
        assert set(asked.check(answer).cause.split(" + ")) == set(pair), answer


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (25, "absolute + sign"),
        (-0.436, "absolute + degrees"),
        (155, "absolute + inside"),
        (-455, "turns"),
        (70, None),
    ],
)
def test_two_slips_in_a_number_are_both_named(answer, cause):
    slips = {"absolute": -25, "inside": 85}
    mistakes = [Mistake(answer=value, name=name, message="") for name, value in slips.items()]
    bend = Exercise(expected=-95, angle="degrees", angle_range=(-180, 180), mistakes=mistakes)
    assert bend.check(answer).cause == cause


def test_a_guess_at_a_rough_number_is_not_blamed_on_two_slips():
    mistakes = [Mistake(answer=value, name=str(value), message="") for value in (20.5, 27, 50)]
    rough = Exercise(expected=24, tolerance=0.05, mistakes=mistakes)
    assert not any(" + " in str(rough.check(guess).cause) for guess in np.arange(5, 100, 1.5))


@pytest.mark.parametrize(
    ("angle", "subject"), [(None, "If this is an angle, it"), ("degrees", "This")]
)
def test_radians_given_for_degrees_are_told_to_use_degrees(angle, subject):
    message = Exercise(expected=-95, angle=angle).check(-1.66).message
    assert message == f"{subject} is in radians, and the question asks for degrees."


@pytest.mark.parametrize(
    ("expected", "typed"),
    [
        (m * g * h / (2 * R), m * g * h / 2 * R),
        (m * g / (h * R * k), m * g / h * R * k),
        (m * g * (h + R), m * g * h + R),
        (m * g / (h + R), m * g / h + R),
    ],
)
def test_brackets_left_out_are_named(expected, typed):
    assert Exercise(expected=expected).check(typed).cause == "brackets"


def test_a_second_slip_is_not_one_that_undoes_the_first():
    def force(lean, weight):
        return k * lean(h - R) - m * g * weight(h)

    mistakes = [
        Mistake(answer=force(sp.cos, sp.sin), name="along for across", message="Across?"),
        Mistake(answer=force(lambda x: -sp.sin(x), sp.sin), name="reversed", message="Which way?"),
    ]
    asked = Exercise(expected=force(sp.sin, sp.sin), mistakes=mistakes)
    assert asked.check(force(lambda x: -sp.sin(x), sp.cos)).cause == "reversed + sine-cosine"


def test_a_number_that_is_only_near_a_mistake_is_told_so():
    mistake = Mistake(answer=7.968, name="time", message="That is a time.")
    rough = Exercise(expected=37.6, tolerance=0.01, mistakes=[mistake])
    assert rough.check(7.97).message == "That is a time."
    assert "coincidence" in rough.check(7.932).message


def test_a_formula_of_pi_and_one_other_factor_can_be_searched():
    asked = Exercise(expected=sp.pi / (sp.sqrt(h) - sp.sqrt(R)))
    assert asked.check(sp.pi / (h - R)).status == "wrong"


def test_two_slips_are_offered_as_a_possibility_with_a_note_on_each():
    mistake = Mistake(answer=m * g * h, name="k left out", message="Where is the spring?")
    asked = Exercise(expected=m * g * h + k * R**2, mistakes=[mistake])
    opening, _, first, second = asked.check(-m * g * h).message.splitlines()
    assert opening.startswith("This may be two slips")
    assert first == "1. Where is the spring?"
    assert second.startswith("2. ") and "wrong sign" in second


@pytest.mark.parametrize(
    ("expected", "mistaken", "answer", "cause"),
    [
        (g + k / 2, [g + k], g + 3 * k, "factor"),
        (g * h / 4, [g * h / 2, 3 * g * h / 4], 3 * g * h / 2, "factor"),
        (sp.Max(2 * m * h, 2 * g * R), [], sp.Max(m * h, 2 * g * R), "factor"),
        (g / (k + R**2 / 4), [g / (k + R**2)], g / (k + R**2 / 3), "factor"),
        (m * h / (m + k), [], k * h / (m + k), "wrong-symbol"),
        (k * sp.sin(h - R) + sp.sin(h), [], k * sp.cos(h - R) + sp.cos(h), "sine-cosine"),
        (k * sp.sin(R - h) + sp.sin(h), [], k * sp.cos(R - h) + sp.cos(h), "sine-cosine"),
        ([g + k * h, b + k * R], [[g - k * h, b - k * R]], [k * h - g, k * R - b], "sign"),
    ],
)
def test_an_answer_that_one_slip_gives_is_not_blamed_on_two(expected, mistaken, answer, cause):
    mistakes = [Mistake(answer=each, name=str(each), message="") for each in mistaken]
    assert Exercise(expected=expected, mistakes=mistakes).check(answer).cause == cause


def test_a_lone_symbol_is_not_taken_for_a_mistake_with_another_symbol():
    mistake = Mistake(answer=b, name="place for height", message="")
    asked = Exercise(expected=k / (2 * b), mistakes=[mistake])
    assert asked.check(k).cause == "missing-factor + factor"
