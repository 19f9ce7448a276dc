import math
import re

import pytest
import sympy as sp
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st
from sympy import Eq, Matrix, cos, pi, sin, sqrt

from pendulum_kit.practice.exercise import Exercise, Mistake

m, g, L, L1, L2, omega = sp.symbols("m g L L1 L2 omega", positive=True)
x, q1, q2, t = sp.symbols("x q1 q2 t")
theta = sp.Function("theta")(t)
rate, acceleration = theta.diff(t), theta.diff(t, 2)
UNITS = {m: "kg", g: "m/s^2", L: "m", L1: "m", L2: "m", omega: "rad/s", theta: "rad"}

weight, turning = m * g * cos(theta), m * L * omega**2
tip = Matrix([L1 * cos(q1) + L2 * cos(q1 + q2), L1 * sin(q1) + L2 * sin(q1 + q2)])
J = tip.jacobian([q1, q2])

tension = Exercise(
    expected=weight + turning,
    units=UNITS,
    mistakes=[Mistake(answer=m * g, name="tension taken as weight", message="Is it at rest?")],
)
swing = Exercise(
    expected=Eq(m * L * acceleration, -m * g * sin(theta)),
    units=UNITS,
    up_to_factor=True,
    mistakes=[Mistake(answer=Eq(acceleration, 0), name="no gravity", message="What pulls?")],
)
reach, jacobian = Exercise(expected=tip[0]), Exercise(expected=J)
speed = Exercise(expected=math.sqrt(2 * 9.8), tolerance=0.01)

WRONG = [
    (tension, sp.Symbol("m") * g * (sin(x) ** 2 + cos(x) ** 2), "tension taken as weight"),
    (tension, -weight - turning, "sign"),
    (tension, weight - turning, "sign"),
    (tension, (weight + turning) / 2, "factor"),
    (tension, weight + 0.5 * turning, "factor"),
    (tension, m * (g * sin(theta) + L * omega**2), "sine-cosine"),
    (tension, m * L * cos(theta) + m * g * omega**2, "swapped-symbols"),
    (tension, weight + turning.subs(L, sp.Symbol("l")), "wrong-symbol"),
    (tension, turning, "missing-term"),
    (tension, weight + turning + m * L * acceleration, "stray-term"),
    (tension, weight + m * L * omega, "missing-factor"),
    (tension, g * cos(theta) + L * omega**2, "missing-factor"),
    (tension, weight + m * L * rate, "units"),
    (tension, m * g + turning, "missing-factor"),
    (tension, weight + turning * cos(theta), "stray-factor"),
    (tension, m * g * cos(theta * pi / 180) + turning, "degrees"),
    (tension, m * g * cos(theta * 180 / math.pi) + turning, "degrees"),
    (tension, weight + turning + 1e-25 * m * g, "close"),
    (tension, 1 / (weight + turning), "inverted"),
    (tension, m * g * sqrt(1 - sin(theta) ** 2) + turning, "direction"),
    (tension, 3 * m * g * sin(theta) ** 2, "missing-symbol"),
    (tension, x * (weight + turning), "stray-symbol"),
    (tension, 12.25, "number"),
    (Exercise(expected=sqrt(g / L) / (2 * pi)), sqrt(g / L), "pi"),
    (Exercise(expected=g + pi * L**2), g + 0.5 * L**2, "pi"),
    (Exercise(expected=2 * sqrt(2 * g * m)), 2 * sqrt(2 * g / m), "missing-factor"),
    (Exercise(expected=2 * sqrt(2 * g * m)), 8 * g * m, "root"),
    (Exercise(expected=-g * x * abs(x)), -g * abs(x), "missing-factor"),
    (Exercise(expected=[sqrt(g), -sqrt(g)]), [-sqrt(g), sqrt(g)], "order"),
    (Exercise(expected={sqrt(g), m}), [2 * m, sqrt(g)], "factor"),
    (Exercise(expected=m + sp.Heaviside(t - 30)), m + 2 * sp.Heaviside(t - 30), "factor"),
    (tension, Matrix([weight, turning]), "shape"),
    (swing, 5 * m * acceleration, "no gravity"),
    (swing, Eq(acceleration, g / L * sin(theta)), "sign"),
    (swing, Eq(acceleration, -g / L * cos(theta)), "sine-cosine"),
    (swing, Eq(acceleration, -L / g * sin(theta)), "swapped-symbols"),
    (swing, Eq(acceleration, -g * sin(theta)), "missing-factor"),
    (swing, Eq(acceleration, -g / L * theta), "small-angle"),
    (swing, Eq(acceleration, -2 * g / L * sin(theta)), "factor"),
    (swing, Eq(acceleration + rate**2, -g / L * sin(theta)), "stray-term"),
    (swing, rate * (L * acceleration + g * sin(theta)), "extra-factor"),
    (swing, 0, "trivial"),
    (swing, Eq(m * L * omega**2, -m * g), "impossible"),
    (reach, L2 * cos(q1) + L1 * cos(q1 + q2), "swapped-symbols"),
    (reach, tip[1], "sine-cosine"),
    (reach, L1 * cos(q1) + L2 * cos(q2), "missing-term"),
    (reach, L1 * cos(q1) + L2 * cos(q1 - q2), "sign"),
    (reach, L1 * cos(q1) + L2**2 * cos(q1 + q2), "stray-factor"),
    (jacobian, J.T, "transposed"),
    (jacobian, -J, "sign"),
    (jacobian, sp.diag(-1, 1) * J, "sign"),
    (jacobian, J.subs({L1: L2, L2: L1}, simultaneous=True), "swapped-symbols"),
    (jacobian, Matrix([[J[0, 0], 0], [J[1, 0], 0]]), "missing-term"),
    (jacobian, J[:, 0], "shape"),
    (Exercise(expected=Matrix([[1, 2, 3]])), Matrix([1, 2, 3]), "transposed"),
    (Exercise(expected=(1.5, 4)), [4, 1.5], "order"),
    (Exercise(expected=sp.Abs(x) * g), x * g, "direction"),
    (Exercise(expected=g * cos(pi / 6)), g * cos(30), "degrees"),
    (Exercise(expected=Eq(x, g / L)), Eq(L * x, g), "form"),
    (Exercise(expected=pi / 6, tolerance=0.01), 30, "degrees"),
    (speed, -4.43, "sign"),
    (speed, 8.85, "factor"),
    (speed, 4.5, "close"),
    (Exercise(expected=g * sin(x)), g * sp.tan(x), "wrong-function"),
    (speed, 7, None),
    (speed, math.nan, None),
    (speed, sqrt(2 * g), "stray-symbol"),
]


@pytest.mark.parametrize(("exercise", "answer", "cause"), WRONG, ids=[str(w[2]) for w in WRONG])
def test_a_wrong_answer_is_told_its_cause(exercise, answer, cause):
    feedback = exercise.check(answer)
    assert (feedback.status, feedback.cause, bool(feedback)) == ("wrong", cause, False)


def test_an_unexplained_answer_is_shown_a_plain_case_whose_right_value_can_be_withheld():
    feedback = Exercise(expected=g * cos(x) / (L1 + 2 * L2)).check(g * sp.exp(x) / (L1 + L2) ** 3)
    case = "With `L1` = `L2` = 1, `g` = 9.8 and `x` = 0, your answer gives 1.23."
    assert (feedback.spoiler_free, feedback.message) == (case, f"{case} The right value is 3.27.")


def test_a_case_is_one_in_which_the_fault_shows():
    feedback = Exercise(expected=L * sin(x)).check(L * x * (1 + x) / 3)
    assert "`x` = π/2, your answer gives 1.35. The right value is 1." in feedback.message


def test_a_fault_in_a_narrow_band_still_gets_a_case():
    feedback = Exercise(expected=x).check(sp.Piecewise((0, abs(x - 37) < 0.01), (x, True)))
    assert float(re.search(r"`x` = ([\d.]+),", feedback.message)[1]) == pytest.approx(37, abs=0.011)


def test_a_wrong_equation_is_shown_as_two_accelerations():
    feedback = swing.check(L * acceleration + g * sp.sinh(theta))
    assert "your equation gives `theta.diff(t, 2)` = -22.6" in feedback.message


def test_a_wrong_number_is_not_told_the_right_one():
    assert "4.4" not in speed.check(7).message


def test_the_entries_that_are_off_are_named():
    message = jacobian.check(Matrix([[J[0, 0], 0], [J[1, 0], 0]])).message
    assert "row 1, column 2; row 2, column 2." in message


def test_a_number_that_stands_for_gravity_is_not_called_a_fault_of_units():
    assert tension.check(9.81 * m * cos(theta) + turning).cause != "units"


terms = st.lists(
    st.sampled_from([weight, turning, L * rate**2, m * sin(q1 - q2), L1 * L2 / g, x * cos(q2)]),
    min_size=2,
    max_size=4,
    unique=True,
)


@settings(derandomize=True, deadline=None, max_examples=15, database=None, phases=[Phase.generate])
@given(terms, st.data())
def test_a_named_cause_is_true_of_the_answer(parts, data):
    weights = [data.draw(st.sampled_from([1, 1, -1, 0, 2])) for _ in parts]
    assume(set(weights) != {1})
    answer = sp.factor_terms(sum(w * part for w, part in zip(weights, parts, strict=True)))
    feedback = Exercise(expected=sum(parts)).check(answer)
    slips = set(weights) - {1}
    assert feedback.status == "wrong"
    if slips == {-1}:
        assert feedback.cause == "sign"
    elif slips == {2}:
        assert feedback.cause == "factor"
    elif slips == {0} and any(weights):
        assert feedback.cause in ("missing-term", "missing-symbol")
    else:
        names = {-1: "sign", 0: "missing-term", 2: "factor"}
        assert set(str(feedback.cause).split(" + ")) <= {
            "None",
            "missing-symbol",
            "one-term",
            *map(names.get, slips),
        }


def test_cosine_for_the_sine_of_a_difference_is_named():
    a, b, pull = sp.symbols("a b pull")
    across = Exercise(expected=pull * sp.sin(b - a) - sp.sin(a))
    assert across.check(pull * sp.cos(b - a) - sp.sin(a)).cause == "sine-cosine"


def test_a_guess_near_half_the_number_is_not_blamed_on_a_factor():
    damping = Exercise(expected=23.5, tolerance=0.05)
    assert damping.check(12).cause is None and damping.check(11.75).cause == "factor"


def test_several_units_below_the_line_are_bracketed():
    length, time = sp.symbols("length time", positive=True)
    speed = Exercise(expected=length / time, units={length: "m", time: "s"})
    assert "1/(m s)" in speed.check(3 / (length * time)).message
