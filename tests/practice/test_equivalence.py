import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sympy as sp
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sympy import Abs, Eq, Matrix, Max, Min, Piecewise, Rational, cos, exp, pi, sin, sqrt, tan

from pendulum_kit.practice.compare.equivalence import equivalent

x, y, z, t, k = sp.symbols("x y z t k")
m, g, L, m1, m2, T = sp.symbols("m g L m1 m2 T", positive=True)
n = sp.Symbol("n", integer=True)
theta = sp.Function("theta")(t)
rate, acceleration = theta.diff(t), theta.diff(t, 2)
swing = m * L * acceleration + m * g * sin(theta)
one = sin(x) ** 2 + cos(x) ** 2
tower = sp.Pow(9, sp.Pow(9, sp.Pow(9, 9, evaluate=False), evaluate=False), evaluate=False)


def cases(*pairs):
    return pytest.mark.parametrize(("answer", "expected"), pairs, ids=map(str, range(len(pairs))))


@cases(
    (one, 1),
    (one - 1, 0),
    (0, one - 1),
    (sin(x + y), sin(x) * cos(y) + cos(x) * sin(y)),
    (1 - cos(x), 2 * sin(x / 2) ** 2),
    (sp.sec(x) ** 2, 1 + tan(x) ** 2),
    (sp.expand((x - y) ** 9), (x - y) ** 9),
    ((x**2 - 1) / (x - 1), x + 1),
    (exp(x) / (1 + exp(x)), 1 / (1 + exp(-x))),
    (exp(-x) * (exp(y) + exp(z)), exp(y - x) + exp(z - x)),
    ((exp(sp.I * x) + exp(-sp.I * x)) / 2, cos(x)),
    (cos(x) + sp.I * sin(x), exp(sp.I * x)),
    (sp.log(x * y), sp.log(x) + sp.log(y)),
    (sqrt(x**2), Abs(x)),
    (sqrt(1 - sin(x) ** 2), Abs(cos(x))),
    (sp.acos(x), pi / 2 - sp.asin(x)),
    (sp.atan2(y, x), 2 * sp.atan(y / (sqrt(x**2 + y**2) + x))),
    (sp.cos(pi * sp.Symbol("n")), (-1) ** n),
    (0.5 * m * x**2, m * x**2 / 2),
    (0.333333333333333 * x, x / 3),
    (x * (1 / 3) + x * y / 7.0, x / 3 + x * y / 7),
    (9.8 * m, Rational(49, 5) * m),
    (x**0.5, sqrt(x)),
    (x**2.0, x**2),
    ((0.1 + 0.2) * x, 3 * x / 10),
    (math.cos(math.pi / 2), 0),
    ([0, 1], [math.cos(math.pi / 2), 1]),
    ({-sqrt(m), sqrt(m)}, sp.FiniteSet(sqrt(m), -sqrt(m))),
    ([y, 1, x], {x, y, 1}),
    (sin(x + math.pi / 2), cos(x)),
    (2 * math.pi * sqrt(L / g), 2 * pi * sqrt(L) / sqrt(g)),
    (np.float64(0.25), Rational(1, 4)),
    (np.array([[math.cos(math.pi / 2), 1]]), Matrix([[0, 1]])),
    (Rational(1, 10**400) * x * one, x / 10**400),
    (sqrt(sp.Symbol("L") ** 2), L),
    (sp.Symbol("m_1"), m1),
    (sin(sp.Symbol("theta")), sin(theta)),
    (sp.Function("theta", real=True)(sp.Symbol("t", real=True)), theta),
    (sp.Derivative(sin(theta), t), cos(theta) * rate),
    (sp.Derivative(rate * L, t), L * acceleration),
    (sp.Integral(k * y, (y, 0, x)), k * x**2 / 2),
    (sp.Sum(n, (n, 1, 10**9)), 10**9 * (10**9 + 1) // 2),
    (Piecewise((x, x > 0), (0, True)), Max(x, 0)),
    (Piecewise((0, x < 0), (x, True)), x * sp.Heaviside(x)),
    (Max(x, y), (x + y + Abs(x - y)) / 2),
    (m + Min(Max(x, -m), m), Piecewise((0, x < -m), (2 * m, x > m), (m + x, True))),
    (Piecewise((1, (x > 0) & (y > 0)), (0, True)), sp.Heaviside(x) * sp.Heaviside(y)),
    (sp.elliptic_k(sin(x / 2) ** 2), sp.elliptic_k((1 - cos(x)) / 2)),
    (Matrix([[one, 0.5]]), sp.ImmutableMatrix([[1, Rational(1, 2)]])),
    (Eq(m * g, T), Eq(T - m * g, 0)),
    (T - m * g, Eq(T, m * g)),
    (sp.oo, math.inf),
    (sp.GoldenRatio, (1 + sqrt(5)) / 2),
)
def test_the_same_mathematics_in_another_form_is_accepted(answer, expected):
    assert equivalent(answer, expected) is True


@cases(
    (sp.series(sin(x), x, 0, 8).removeO(), sin(x)),
    (sum((-1) ** j * x ** (2 * j) / sp.factorial(2 * j) for j in range(30)), cos(x)),
    (sqrt(1 - sin(x) ** 2), cos(x)),
    (sp.atan(y / x), sp.atan2(y, x)),
    (sp.asin(sin(x)), x),
    (sqrt(x**2), x),
    (2 * sp.log(x), sp.log(x**2)),
    (1e-30 * x, 0),
    (0, x**2 * y**2 / 3.986e14),
    (0, 6.674e-11 * 6e-6 / 0.09),
    (-6.674e-11 * 6e-6 / 0.09, 6.674e-11 * 6e-6 / 0.09),
    (17 * m * L, m * 3e8**2 * (1 / sqrt(1 - L**2 / 3e8**2) - 1)),
    ([x, x], {x, y}),
    (1e-30 * x, one - 1),
    (2e-30 * x, 1e-30 * x),
    (x + 1e-20, x),
    (0.5 * x + 1e-20, x / 2),
    (x + Rational(1, 10**200), x),
    (x + exp(-80), x),
    (x / 10**400, 0),
    (x * (1 + 1e-12), x),
    (0.333 * x, x / 3),
    (9.81 * m, 9.8 * m),
    (3.14159, pi),
    (rate, theta),
    (acceleration, rate),
    (sp.Function("f")(x), sp.Function("f")(y)),
    (Min(x, 5000), x),
    (Max(x, 1e-6), Max(x, 0)),
    (Piecewise((0, x < 1000), (x, True)), Piecewise((0, x < 1001), (x, True))),
    (Piecewise((0, Abs(x - 3) < 1e-4), (x, True)), x),
    (Piecewise((x, x > 0)), Max(x, 0)),
    (Matrix([x, y]), Matrix([[x, y]])),
    (Matrix([x]), x),
    ([x, y], Matrix([x, y])),
    (Eq(2 * T, 2 * m * g), Eq(T, m * g)),
    (sp.nan, x),
    (sp.oo, 2),
    (math.nan, math.nan),
    (sp.zoo * x, x),
    (x + sp.I, x),
    ("x", x),
    (None, x),
    (True, 1),
    (x > 0, x),
    (sin, sin(x)),
)
def test_a_near_miss_is_refused(answer, expected):
    assert equivalent(answer, expected) is False


def test_ranges_and_the_expected_sides_assumptions_set_the_domain():
    assert equivalent(sqrt(1 - sin(x) ** 2), cos(x), ranges={x: (-1.5, 1.5)})
    assert not equivalent(sqrt(1 - sin(x) ** 2), cos(x), ranges={"x": (-1.5, 1.7)})
    assert equivalent(Abs(rate), rate, ranges={rate: (0, 10)})
    assert not equivalent(Abs(sp.Symbol("x", positive=True)), Abs(x))
    assert not equivalent(Min(k, 2e3), 2e3, ranges={k: (1e3, 1e9)})


def test_a_bad_range_or_expected_value_is_the_callers_error():
    with pytest.raises(ValueError, match="low, high"):
        equivalent(x, x, ranges={x: (2, 1)})
    with pytest.raises(ValueError, match="expected must be"):
        equivalent(x, "x")


F, a, M = sp.symbols("F a M")


@cases(
    (-3 * swing, swing),
    (1e-30 * swing, swing),
    (swing * L * m1 / (m1 + m2), swing),
    (Eq(acceleration, -g / L * sin(theta)), Eq(swing, 0)),
    (Eq(acceleration, -9.8 / 3 * sin(theta)), Eq(3 * acceleration + 9.8 * sin(theta), 0)),
    (sp.expand(swing * (m1 + m2 * sin(theta) ** 2)), swing),
    (swing / (1 + rate**2), swing),
    (swing * exp(-(rate**2)), swing),
    (Eq(T, m * g / cos(theta)), Eq(T * cos(theta), m * g)),
    (Eq(T * cos(theta), m * g), Eq(T, m * g / cos(theta))),
    (Eq(a, F / M), Eq(F, M * a)),
    (Eq(F, M * a), Eq(a, F / M)),
    (m * (F - M * a), F - M * a),
    ([Eq(x + y, 3), Eq(y, 2)], [Eq(x, 1), Eq(y, 2)]),
    ([swing + x - 1, x - 1, 2 * swing], [swing, x - 1]),
    (T / m + g, T + m * g),
    (2 * m * g, m * g),
    (Eq(T, sqrt(2 * g * L)), Eq(T**2, 2 * g * L)),
    (Eq(1 / T, 1 / (m * g)), Eq(T, m * g)),
    ((x - 1) * (x**2 + 1), x - 1),
    (swing * (m + (x * sin(x - y) + x) ** 2), swing),
    (Eq(2 * m * a, 2 * Max(x, 0) - 2 * m * g), Eq(a + g, Max(x, 0) / m)),
    (Matrix([-2, -4]), Matrix([1, 2])),
    (Matrix([L * cos(x), L * sin(x), 0]), Matrix([cos(x), sin(x), 0])),
    ([Eq(2 * x, 2), Eq(3 * y, 3 * x)], [Eq(x, 1), Eq(x, y)]),
)
def test_a_scaled_or_rearranged_equation_is_the_same_equation(answer, expected):
    assert equivalent(answer, expected, up_to_factor=True)


@cases(
    (0, swing),
    (one - 1, swing),
    (Eq(x, x), swing),
    (swing, 0),
    (1, swing),
    (k * (F - M * a), F - M * a),
    (M, M * a),
    ([x - 1, 2 * x - 2], [x - 1, y - 2]),
    ([x + y - 3, y * (y - 2)], [x - 1, y - 2]),
    *((swing * extra, swing) for extra in (theta, rate, rate**2, sin(theta), 1 + cos(theta))),
    *((swing * extra, swing) for extra in (theta - 50, m1 - m2, Max(theta, 0), acceleration)),
    (swing, swing * rate),
    (x * (x - 1), x - 1),
    (x * (y - x), y - x),
    (m + 2 * g, m + g),
    (Eq(x, sqrt(2 * g * L)), Eq(x**2, 2 * g * L)),
    (Eq(F**2, (m * g) ** 2), Eq(F, m * g)),
    (Eq(T, sqrt(2.0001 * g * L)), Eq(T**2, 2 * g * L)),
    (Eq(a, x + Max(x, 0) / 1000), Eq(a, x)),
    ((x - 1) * (x - 3) ** 2, x - 1),
    ((m1 + m2) * (T - 1.0001 * m * g), (m1 + m2) * (T - m * g)),
    (2 * swing + 1e-12, swing),
    (m * L * acceleration + m * g * theta, swing),
    (m * L * acceleration - m * g * sin(theta), swing),
    (Matrix([2, 5]), Matrix([1, 2])),
    (Matrix([0, 0]), Matrix([1, 2])),
)
def test_an_equation_with_other_solutions_is_refused(answer, expected):
    assert not equivalent(answer, expected, up_to_factor=True)


@cases(
    (tower, x),
    (x**x**x**x**x**x, x),
    (exp(exp(exp(exp(exp(x))))), x),
    (sp.sin(tower, evaluate=False), x),
    (sp.factorial(10**12, evaluate=False), x),
    (sp.factorial(sp.factorial(sp.factorial(n))), n),
    (sp.Integer(7) ** 20000 + x, x),
    (sp.Integral(exp(sin(x**x)), (x, 0, y)), y),
    (sp.Integral(sqrt(tan(x) + x**3), x), x),
    (sp.Sum(n**n**n, (n, 1, 10**9)), x),
    (sp.Sum(1 / (n**2 + x), (n, 1, sp.oo)), x),
    (sp.Product(n, (n, 1, 10**9)), x),
    (sp.Derivative(tan(x**x), (x, 60)), x),
)
def test_a_monstrous_answer_gets_a_verdict(answer, expected):
    assert not equivalent(answer, expected)
    assert not equivalent(answer, expected, up_to_factor=True)


def test_towers_can_still_be_equal():
    assert equivalent(x**x**x**x * one, x**x**x**x)


def test_a_factor_is_allowed_only_if_its_assumptions_or_range_keep_it_from_zero():
    assert not equivalent(k * swing, swing, up_to_factor=True)
    assert not equivalent(swing, k * swing, ranges={k: (-1, 1)}, up_to_factor=True)
    assert equivalent(k * swing, swing, ranges={k: (0, 1)}, up_to_factor=True)
    assert equivalent(m * swing, swing, up_to_factor=True)


@pytest.mark.parametrize(
    ("branched", "ranges"),
    [
        (Max(0, Rational(1, 10) - sqrt((x - 3) ** 2 + (y - 2) ** 2)), {x: (0, 5), y: (0, 5)}),
        (Piecewise((m, (x - 50) ** 2 < 25), (0, True)), {}),
        (Piecewise((m, (x > 500) & (x < 501) & (y > -71) & (y < -70)), (0, True)), {}),
        (sp.Heaviside(sin(x) - 0.9999), {}),
    ],
)
def test_a_branch_is_compared_wherever_it_lies(branched, ranges):
    assert not equivalent(1 + 2 * branched, 1 + branched, ranges)


def test_an_author_is_told_of_what_cannot_be_compared():
    with pytest.raises(ValueError, match="branch that could not be reached"):
        equivalent(0, sp.Heaviside(exp(-((x - 1e4) ** 2)) - 0.5))
    with pytest.raises(ValueError, match="cannot be evaluated"):
        equivalent(x, sp.Sum(sin(n * x) / n**3, (n, 1, sp.oo)))
    assert equivalent(x, Max(x, 0), {x: (1, 2)})  # This branch is known to be absent.


def test_checking_works_off_the_main_thread_and_leaves_random_state_alone():
    before = np.random.get_state()[1].copy()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(equivalent, one, 1).result()
    assert (np.random.get_state()[1] == before).all()


def test_feedback_is_word_for_word_the_same_in_every_process():
    script = (
        "from sympy.abc import a, b, c; from pendulum_kit import Exercise;"
        "print(Exercise(expected=a * b + c).check(a**3 + b / c).message)"
    )
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
        )
        for seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second
    assert b"The right value is" in first


formulas = st.recursive(
    st.sampled_from(
        [x, y, m, L, theta, rate, sp.Integer(2), Rational(1, 3), sin(x - y), cos(theta)]
    ),
    lambda parts: st.one_of(
        st.builds(lambda p, q: p + q, parts, parts),
        st.builds(lambda p, q: p - q, parts, parts),
        st.builds(lambda p, q: p * q, parts, parts),
        st.builds(lambda p, q: p / (2 + q**2), parts, parts),
    ),
    max_leaves=7,
)
quick = settings(
    derandomize=True, deadline=None, max_examples=25, database=None, phases=[Phase.generate]
)


@quick
@given(formulas, st.sampled_from([sp.expand, sp.together, sp.expand_trig, sp.N]))
def test_rewriting_a_formula_never_changes_the_verdict(formula, rewrite):
    assert equivalent(rewrite(formula), formula)
    assert equivalent(formula, rewrite(formula))


@quick
@given(formulas, st.integers(0, 80), st.sampled_from([1, x, sin(y), m * rate]))
def test_adding_any_term_however_small_is_noticed(formula, decades, term):
    assert not equivalent(sp.expand(formula) + term / sp.Integer(10) ** decades, formula)


@settings(quick, max_examples=10)
@given(formulas, formulas)
def test_solving_for_the_acceleration_keeps_an_equation_and_multiplying_by_speed_does_not(p, force):
    inertia = m + p**2
    law = Eq(inertia * acceleration, force)
    assert equivalent(Eq(acceleration, force / inertia), law, up_to_factor=True)
    assert not equivalent(Eq(acceleration, (force + 1) / inertia), law, up_to_factor=True)
    assert not equivalent(rate * (law.lhs - law.rhs), law, up_to_factor=True)
