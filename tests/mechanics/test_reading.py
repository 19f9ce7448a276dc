"""A system is read from its equations, and its run evaluates any formula in their symbols."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from pytest import approx

import pendulum_kit as pk
from pendulum_kit.mechanics.equations import model
from tests.mechanics.symbols import L, T, a, ay, e, g, k, m, t, theta, v, vy, x, y

pytestmark = pytest.mark.usefixtures("silence")
omega = theta.diff(t)


@pytest.fixture(scope="module")
def swing():
    pendulum = pk.System(
        [omega.diff(t) + g / L * sp.sin(theta)], parameters=[m], outputs={"w": omega}
    )
    return pendulum.simulate(m=2, g=9.8, L=2, theta=1, duration=2)


def test_the_highest_derivative_says_what_each_function_of_time_is():
    charge, pull = sp.Function("charge")(t), sp.Function("pull")(t)
    system = pk.System(
        [sp.Eq(y, -x), m * a - m * g + pull, ay - g + pull, charge.diff(t) - v],
        events=pk.Event(when=x > L, then={v: -e * v}),
        outputs={"spring": k * x},
    )
    assert (system.coordinates, system.states, system.unknowns) == ((x, y), (charge,), (pull,))
    assert system.parameters == (L, e, g, k, m) and system.constraints == (x + y,)
    run = system.simulate(m=3, g=10, L=100, e=1, k=1, duration=1)
    assert (run.x[-1], run.pull[-1], run.charge[-1]) == approx((2.5, 15, 2.5))
    assert (run.coordinates, run.outputs) == (("x", "y", "charge"), ("pull", "spring"))


def test_a_plain_symbol_is_a_parameter_unless_it_is_listed_as_unknown():
    atwood = [m * a - m * g + T, ay - g + T, sp.Eq(vy, -v)]
    with pytest.raises(ValueError, match="If one of T, g, m is a force to be found"):
        pk.System(atwood)
    assert pk.System(atwood, unknowns=[T]).simulate(m=3, g=10).T[-1] == approx(15)


def test_a_given_function_is_no_unknown_and_a_pending_derivative_counts():
    F = sp.Function("F")
    system = pk.System(sp.Derivative(m * v, t) - F(t), functions={F: ([0, 10], [2, 2])})
    run = system.simulate(m=2, duration=1)
    assert run.x[-1] == approx(0.5) and run.at(1).evaluate(F(t)) == 2


def test_formulas_columns_and_matrices_have_their_shapes(swing):
    count, turn = len(swing.t), sp.rot_ccw_axis3(theta)
    assert_allclose(swing.evaluate(L * omega.diff(t)), -9.8 * np.sin(swing.theta))
    assert swing.evaluate(3).shape == (count,) and swing.evaluate((t, m * g)).shape == (2, count)
    assert_allclose(swing.evaluate(turn)[:, 1, 0], np.sin(swing.theta))
    assert swing.at(1).evaluate(turn).shape == (3, 3) and swing.at(0).evaluate(m * theta) == 2
    assert swing.at([]).evaluate(turn[:, 0]).shape == (3, 0)
    assert_allclose(swing.evaluate(sp.Derivative(sp.sin(theta), t) / sp.cos(theta)), swing.w)
    assert_allclose(swing.evaluate(sp.Symbol("w") - omega), 0)


def test_a_formula_has_a_peak(swing):
    assert swing.peak(-theta).value == approx(1) == swing.peak(theta).value


def test_a_formula_can_be_evaluated_at_other_states(swing):
    found = swing.evaluate([omega, omega.diff(t)], {theta: [0, np.pi / 2], omega: 3})
    assert_allclose(found, [[3, 3], [0, -4.9]])
    with pytest.raises(ValueError, match="only theta, theta_dot"):
        swing.evaluate(omega, {L: [1, 2]})


def test_new_numbers_in_a_formula_need_no_new_compiling(swing, monkeypatch):
    swing.evaluate([1.5 * sp.sin(theta), 0.1])
    monkeypatch.delattr(model, "compile_formulas")
    assert swing.at(0).evaluate([2.5 * sp.sin(theta), 0.7]) == approx([2.5 * np.sin(1), 0.7])


@pytest.mark.parametrize(
    ("formula", "message"),
    [(k * x, "holds k, x, which this run does not have"), ("theta", "takes a SymPy formula")],
)
def test_a_formula_that_a_run_cannot_evaluate_is_told_why(swing, formula, message):
    for run in (swing, pk.BouncingBall().simulate(duration=0.1), pk.Formulas(y=L)(L=1)):
        with pytest.raises(ValueError, match=message):
            run.evaluate(formula)


def test_a_formula_gives_the_friction_that_holds_a_block():
    friction = -4.9 * sp.sign(v)
    run = pk.System(a - t - friction).simulate(duration=6)
    assert_allclose(run.evaluate(friction), -np.minimum(run.t, 4.9), atol=1e-7)


def test_each_phase_gives_what_it_has_and_nan_for_the_rest():
    off = pk.Event(when=t > 1, go_to="free")
    circling = pk.System(omega.diff(t), events=off, outputs={"x": L * sp.sin(theta)})
    run = pk.Phases(tied=circling, free=pk.System(a)).simulate(L=2, theta_dot=1, duration=2)
    found = run.at([0.5, 1.5]).evaluate([v, theta])
    assert_allclose(found, [2 * np.cos([0.5, 1]), [0.5, np.nan]])


def test_the_ready_made_models_and_formulas_match_symbols_by_name():
    theta1, L1, height = sp.Function("theta1")(t), sp.Symbol("L1"), sp.Function("height")(t)
    run = pk.DoublePendulum(L1=2).simulate(duration=1)
    assert_allclose(run.evaluate(L1 * theta1.diff(t)), 2 * run.omega1)
    ball = pk.BouncingBall(m=2).simulate(duration=1)
    assert_allclose(ball.evaluate(m * (height.diff(t, 2) + g)), ball.force, atol=1e-9)
    values = pk.Formulas(y=k * x)(k=2, x=[1, 2], t=[0, 1])
    assert values.evaluate([y + t, k]).tolist() == [[2, 5], [2, 2]]
    assert values.evaluate(y, {x: [5, 6, 7]}).tolist() == [10, 12, 14]
