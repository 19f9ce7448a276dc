"""Unknown forces, constraints, first-order states, and SymPy's own mechanics."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from pytest import approx
from sympy.physics import mechanics as me

import pendulum_kit as pk
from tests.mechanics.symbols import L, T, a, ay, g, k, m, phi, single, t, theta, v, x, y

pytestmark = pytest.mark.usefixtures("silence")


@pytest.fixture(scope="module")
def cartesian():
    m1, m2, L1, L2, T1, T2 = sp.symbols("m1 m2 L1 L2 T1 T2")
    bob1, bob2 = (sp.Matrix(me.dynamicsymbols(names)) for names in ("x1 y1", "x2 y2"))
    rod2, weight = bob2 - bob1, sp.Matrix([0, -g])
    return pk.System(
        equations=[
            sp.Eq(m1 * bob1.diff(t, 2), m1 * weight - T1 * bob1 / L1 + T2 * rod2 / L2),
            sp.Eq(m2 * bob2.diff(t, 2), m2 * weight - T2 * rod2 / L2),
        ],
        coordinates=[bob1, bob2],
        unknowns=[T1, T2],
        constraints=[sp.Eq(bob1.dot(bob1), L1**2), sp.Eq(rod2.dot(rod2), L2**2)],
        parameters=[m1, m2, L1, L2, g],
    )


def in_cartesian(theta1, theta2, L1, L2, omega1=0, omega2=0, **others):
    rod1, rod2 = -1j * L1 * np.exp(1j * theta1), -1j * L2 * np.exp(1j * theta2)
    points = {"1": rod1, "2": rod1 + rod2, "1_dot": 1j * omega1 * rod1}
    points["2_dot"] = points["1_dot"] + 1j * omega2 * rod2
    start = {f"x{n}": z.real for n, z in points.items()} | {
        f"y{n}": z.imag for n, z in points.items()
    }
    return {**start, "L1": L1, "L2": L2, **others}


def test_newtons_equations_as_drawn_give_the_reference_angles_and_tensions(
    cartesian, pendulum_case
):
    times = pendulum_case["times"]
    run = cartesian.simulate(duration=times[-1], **in_cartesian(**pendulum_case["inputs"])).at(
        times
    )
    for name, rod in (
        ("theta1", (run.x1, -run.y1)),
        ("theta2", (run.x2 - run.x1, run.y1 - run.y2)),
    ):
        error = np.arctan2(*rod) - pendulum_case[name]
        assert_allclose(np.angle(np.exp(1j * error)), 0, atol=1e-6)
    assert_allclose(
        [run.T1, run.T2], [pendulum_case["T1"], pendulum_case["T2"]], rtol=1e-4, atol=1e-5
    )


@pytest.mark.parametrize(("size", "gravity"), [(1e-3, 9.8e-3), (1e3, 9.8)])
def test_rods_keep_their_length_through_a_minute_of_chaos(cartesian, size, gravity):
    start = in_cartesian(2.5, 3, size, size / 2, m1=1, m2=2, g=gravity)
    run = cartesian.simulate(duration=60, **start)
    assert_allclose(np.hypot(run.x1, run.y1), size, rtol=1e-8)
    assert_allclose(np.hypot(run.x2 - run.x1, run.y2 - run.y1), size / 2, rtol=1e-8)


@pytest.fixture(scope="module")
def bob():
    return pk.System(
        equations=[m * a + T * x / L, m * ay + T * y / L + m * g],
        coordinates=[x, y],
        unknowns=[T],
        constraints=[sp.Eq(x**2 + y**2, L**2)],
        parameters=[m, g, L],
    )


def test_a_fast_whirl_keeps_its_radius_and_its_tension(bob):
    run = bob.simulate(m=2, g=0, L=0.1, x=0.1, y_dot=30, duration=5)
    assert_allclose(np.hypot(run.x, run.y), 0.1, rtol=1e-8)
    assert_allclose(run.T, 18000, rtol=1e-6)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"x": 0.6, "y": -0.7}, "breaks constraint 1: .* is -0.15,"),
        ({}, "breaks constraint 1: .* is -1,"),
        ({"y": -1, "y_dot": 2}, "breaks constraint 1: .* is changing at -4 per second"),
    ],
)
def test_a_start_that_breaks_a_constraint_is_refused_with_its_residual(bob, start, message):
    with pytest.raises(ValueError, match=message):
        bob.simulate(m=1, g=9.8, L=1, **start)


def test_a_start_that_is_only_rounded_is_put_right(bob):
    run = bob.simulate(m=1, g=9.8, L=1, x=0.7071068, y=-0.7071068, duration=1)
    assert_allclose(np.hypot(run.x, run.y), 1, rtol=1e-9)


def test_a_guess_chooses_how_a_mechanism_is_assembled(bob):
    for side in (-1, 1):
        start = bob.assemble(m=1, g=9.8, L=1, x=0.6, x_dot=4, guess={"y": side})
        assert (start["y"], start["y_dot"]) == approx((0.8 * side, -3 * side))
    assert abs(bob.assemble(m=1, g=9.8, L=1, x=0.6)["y"]) == approx(0.8)
    with pytest.raises(ValueError, match=r"cannot be assembled with .*x = 2\. .* is 3,"):
        bob.assemble(m=1, g=9.8, L=1, x=2)


def test_a_driven_slider_crank_follows_its_closed_form():
    side, torque, rod = sp.symbols("side torque rod")
    system = pk.System(
        equations=[
            a - rod * sp.cos(phi),
            side - rod * sp.sin(phi),
            torque - rod * sp.sin(theta + phi),
        ],
        coordinates=[x, theta, phi],
        unknowns=[side, torque, rod],
        constraints=[
            x - sp.cos(theta) - 3 * sp.cos(phi),
            sp.sin(theta) - 3 * sp.sin(phi),
            theta - 5 * t,
        ],
    )
    run = system.simulate(**system.assemble(guess={"x": 4}), duration=60)
    assert_allclose(run.x, np.cos(5 * run.t) + np.sqrt(9 - np.sin(5 * run.t) ** 2), atol=1e-8)


def test_a_ball_rolls_down_a_slope_on_two_sevenths_of_the_pull():
    system = pk.System(
        equations=[a - 7 + T, 0.4 * L**2 * theta.diff(t, 2) - T * L],
        coordinates=[x, theta],
        unknowns=[T],
        constraints=[sp.Eq(v, L * theta.diff(t))],
        parameters=[L],
    )
    run = system.simulate(L=0.1, duration=60)
    assert_allclose(run.T, 2)
    assert_allclose([run.x, 0.1 * run.theta], [2.5 * run.t**2] * 2, atol=1e-6, rtol=1e-9)


def test_a_skate_on_a_slope_traces_a_cycloid():
    across = sp.Matrix([-sp.sin(theta), sp.cos(theta)])
    position = sp.Matrix([x, y])
    system = pk.System(
        equations=[position.diff(t, 2) - T * across - sp.Matrix([2, 0]), theta.diff(t, 2)],
        coordinates=[x, y, theta],
        unknowns=[T],
        constraints=[position.diff(t).dot(across)],
    )
    run = system.simulate(theta_dot=1, duration=60)
    assert_allclose([run.x, run.y], [np.sin(run.t) ** 2, run.t - np.sin(2 * run.t) / 2], atol=1e-7)


def test_eulers_equations_flip_a_body_about_its_middle_axis():
    w, inertia = sp.Matrix(me.dynamicsymbols("w1:4")), sp.diag(1, 2, 3)
    flip = pk.Event(when=sp.Eq(w[1], 0))
    system = pk.System(equations=inertia * w.diff(t) + w.cross(inertia * w), states=w, events=flip)
    assert [event.t for event in system.simulate(w1=0.01, w2=5).events] == approx(
        [2.63303, 7.89908], abs=1e-5
    )
    assert system.state == ("w1", "w2", "w3") and system.derivative([1, 1, 0]) == approx(
        [0, 0, -1 / 3]
    )
    assert system.first_order.rhs[0] == -w[1] * w[2]


def test_an_integral_term_removes_a_steady_error():
    total = sp.Function("total")(t)
    system = pk.System(
        equations=[a + 3 * v + 3 * x + total - 5, total.diff(t) - x],
        coordinates=[x],
        states=[total],
    )
    run = system.simulate()
    assert_allclose(run.x, 2.5 * run.t**2 * np.exp(-run.t), atol=1e-8)


@pytest.fixture(scope="module")
def particle():
    """A bob, in SymPy's own terms, and the swing that it should make."""
    frame, pivot = me.ReferenceFrame("N"), me.Point("O")
    pivot.set_vel(frame, 0)
    swing = single(
        -9.8 * sp.sin(x), outputs={"across": sp.sin(x), "T": 2 * (v**2 + 9.8 * sp.cos(x))}
    )
    point = pivot.locatenew("P", x * frame.x + y * frame.y)
    return frame, point, me.Particle("bob", point, m), swing.simulate(x=np.arcsin(0.6), duration=60)


def test_lagranges_method_is_taken_as_it_comes(particle):
    frame, point, body, swing = particle
    point.set_vel(frame, v * frame.x + y.diff(t) * frame.y)
    body.potential_energy, rod = m * g * y, [x**2 + y**2 - 1]
    method = me.LagrangesMethod(me.Lagrangian(frame, body), [x, y], hol_coneqs=rod)
    system = pk.System(
        equations=method.form_lagranges_equations(),
        coordinates=method.q,
        unknowns=method.lam_vec,
        constraints=rod,
        parameters=[m, g],
    )
    run = system.simulate(m=2, g=9.8, x=0.6, y=-0.8).at(swing.t[:600])
    assert_allclose([run.x, 2 * np.abs(run.lam1)], [swing.across[:600], swing.T[:600]], atol=1e-6)


def test_kanes_method_is_taken_as_it_comes(particle):
    frame, point, body, swing = particle
    ux, uy = me.dynamicsymbols("ux uy")
    point.set_vel(frame, ux * frame.x + uy * frame.y)
    rod = [x**2 + y**2 - 1]
    method = me.KanesMethod(
        frame, [x], [ux], kd_eqs=[v - ux, y.diff(t) - uy], q_dependent=[y], u_dependent=[uy],
        configuration_constraints=rod, velocity_constraints=[x * ux + y * uy],
    )  # fmt: skip
    fr, frstar = method.kanes_equations([body], [(point, -m * g * frame.y)])
    system = pk.System(
        equations=[method.kindiffdict(), fr + frstar],
        states=[method.q, method.u],
        constraints=rod,
        parameters=[m, g],
    )
    run = system.simulate(m=2, g=9.8, x=0.6, y=-0.8, duration=60)
    assert_allclose(run.at(swing.t).x, swing.across, atol=1e-6)
    assert_allclose(np.hypot(run.x, run.y), 1, rtol=1e-8)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"constraints": []}, r"Too few equations .* \(x, T\)"),
        ({"equations": [a]}, "No equation holds the unknown T"),
        ({"equations": [a - T**2]}, "not linear"),
        ({"constraints": [a - 1]}, "belongs under equations"),
        ({"unknowns": ["T"]}, "unknowns must be symbols"),
        ({"states": [k]}, "states must be functions"),
    ],
)
def test_faulty_constraints_are_told_their_fault(changes, message):
    sound = {"equations": [a - T], "coordinates": [x], "unknowns": [T], "constraints": [x]}
    with pytest.raises(ValueError, match=message):
        pk.System(**sound | changes)


@pytest.mark.parametrize("tolerance", [1e-4, 1e-6, 1e-10])
def test_friction_stops_a_constrained_bob_at_any_tolerance(tolerance):
    """The bob has strayed from its circle by then, which is no reason to refuse the run."""
    turning = x * y.diff(t) - y * v
    drag = 2 * sp.sign(turning)
    bob = pk.System(
        equations=[a + T * x - drag * y, ay + T * y + 9.8 + drag * x],
        coordinates=[x, y],
        unknowns=[T],
        constraints=[sp.Eq(x**2 + y**2, 1)],
    )
    end = bob.simulate(x=1, tolerance=tolerance).at(10)
    assert np.hypot(end.x_dot, end.y_dot) < 100 * tolerance and 9.8 * abs(end.x) <= 2


@pytest.mark.parametrize("many", [False, True])
def test_a_parallelogram_stops_where_it_lies_flat_and_a_near_one_goes_on(many):
    gap = sp.Matrix([2 + L * sp.cos(phi) - sp.cos(theta), L * sp.sin(phi) - sp.sin(theta)])
    closes = gap.dot(gap) - 4
    linkage = pk.System(
        equations=[
            theta.diff(t, 2) + sp.cos(theta) - T * closes.diff(theta),
            phi.diff(t, 2) - T * closes.diff(phi),
        ],
        coordinates=[theta, phi],
        unknowns=[T],
        constraints=[closes],
        parameters=[L],
        outputs={"energy": (theta.diff(t) ** 2 + phi.diff(t) ** 2) / 2 + sp.sin(theta)},
    )
    start = {"theta": 1, "phi": 1, "theta_dot": 3, "phi_dot": 3}
    with pytest.raises(pk.SolverError, match="constraints coincide") as stop:
        linkage.simulate_many(L=[1, 1], **start) if many else linkage.simulate(L=1, **start)
    partial = stop.value.partial[0] if many else stop.value.partial
    assert (partial.theta[-1], partial.phi[-1]) == approx((np.pi, np.pi), abs=1e-3)
    near = linkage.assemble(L=1.001, theta=1, theta_dot=3, guess={"phi": 1})
    assert np.ptp(linkage.simulate(**near).energy) < 1e-7
