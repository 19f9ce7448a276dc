import warnings
from concurrent.futures import ThreadPoolExecutor
from math import erf, nan

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from pytest import approx
from scipy.linalg import cosm, sqrtm

from pendulum_kit.mechanics.motion import SolverError
from pendulum_kit.mechanics.system import System

t = sp.Symbol("t")
m1, m2, L1, L2 = sp.symbols("m1 m2 L1 L2", positive=True)
g, k = sp.Symbol("g", nonnegative=True), sp.Symbol("k")
x, y, theta1, theta2 = (sp.Function(name)(t) for name in ("x", "y", "theta1", "theta2"))
v, a, ay = x.diff(t), x.diff(t, 2), y.diff(t, 2)
WORKED_EXAMPLE = {"m1": 2, "m2": 1, "L1": 1, "L2": 1.5, "g": 9.8}


def newton_pendulum(cleared):
    """Take both tensions from bob 1's equations, and put them into bob 2's."""
    rod1, rod2 = (sp.Matrix([sp.sin(angle), -sp.cos(angle)]) for angle in (theta1, theta2))
    bob1, bob2, down = L1 * rod1, L1 * rod1 + L2 * rod2, sp.Matrix([0, -g])
    net1, net2 = m1 * (bob1.diff(t, 2) - down), m2 * (bob2.diff(t, 2) - down)
    T2 = rod1.row_join(net1).det(method="laplace") / sp.sin(theta2 - theta1)
    equations = net2 + T2 * rod2
    if cleared:
        equations = net2 * sp.sin(theta2 - theta1) + T2 * sp.sin(theta2 - theta1) * rod2
    if cleared == "by projection":
        equations = [(net1 + net2).dot(rod1.diff(theta1)), net2.dot(rod2.diff(theta2))]
    return System(
        equations=equations,
        coordinates=[theta1, theta2],
        parameters=[m1, m2, L1, L2, g],
        rates=["omega1", "omega2"],
        outputs={"T1": -(net1 + net2).dot(rod1), "T2": -net2.dot(rod2)},
    )


@pytest.fixture(scope="module")
def pendulum():
    return newton_pendulum(cleared="by projection")


def single(acceleration, **more):
    return System(equations=[sp.Eq(a, acceleration)], coordinates=[x], **more)


def test_newtons_equations_follow_the_reference(pendulum, pendulum_case):
    times = pendulum_case["times"]
    motion = pendulum.simulate(duration=times[-1], **pendulum_case["inputs"]).at(times)
    for name in pendulum.state:
        assert_allclose(getattr(motion, name), pendulum_case[name], rtol=0, atol=1e-6)
    for name in ("T1", "T2"):
        assert_allclose(getattr(motion, name), pendulum_case[name], rtol=1e-5, atol=1e-6)


def test_the_typeset_system_is_the_one_that_is_solved(pendulum):
    assert pendulum.state == ("theta1", "omega1", "theta2", "omega2")
    equation, state = pendulum.first_order, [0.3, -1.0, 2.0, 0.5]
    assert sp.latex(equation).startswith(r"\frac{d}{d t} \left[\begin{matrix}\theta_{1}")
    values = dict(zip(equation.lhs.expr, state, strict=True))
    values |= {symbol: WORKED_EXAMPLE[symbol.name] for symbol in (m1, m2, L1, L2, g)}
    typeset = [float(entry) for entry in equation.rhs.xreplace(values)]
    assert pendulum.derivative(state, **WORKED_EXAMPLE) == approx(typeset)


def test_integrals_and_outputs_balance_a_damped_spring():
    outputs = {"energy": (v**2 + k * x**2) / 2, "a": a, "k": k, "one": 1, "erf": sp.erf(t)}
    system = single(-k * x - v, parameters=[k], outputs=outputs, integrals={"lost": v**2})
    motion = system.simulate(k=4, x=1)
    assert system.state == ("x", "x_dot")
    assert system.derivative([1, 2], k=4) == [2, -6]
    assert_allclose(motion.energy + motion.lost, 2, atol=1e-8)
    assert_allclose(motion.a, -4 * motion.x - motion.x_dot)
    assert motion.k.tolist() == (4 * motion.one).tolist() == [4] * len(motion.t)
    assert motion.at([0.123, 1]).erf == approx([erf(0.123), erf(1)])


def test_a_push_for_a_tenth_of_a_second_is_not_stepped_over(silence):
    motion = single(sp.Piecewise((10, (t > 5) & (t < 5.1)), (0, True))).simulate()
    assert motion.x_dot[-1] == approx(1)


@pytest.mark.parametrize(
    "spring",
    [
        sp.sign(x) * sp.Abs(x) ** 1.5,
        (sp.Abs(x) ** 2.5 / 2.5).diff(x),
        sp.Max(x, 0) ** 1.5 - (-sp.Min(x, 0)) ** 1.5,
        sp.Piecewise((x * sp.sqrt(x), x > 0), (x * sp.sqrt(-x), True)),
        sp.Abs(x) ** 1.5 * (2 * sp.Heaviside(x) - 1),
    ],
)
def test_forces_with_corners_work_in_equations_and_outputs(spring, silence):
    system = single(-spring, outputs={"pull": spring}, integrals={"stored": spring * v})
    motion = system.simulate(x_dot=1)
    assert_allclose(motion.pull, np.sign(motion.x) * np.abs(motion.x) ** 1.5)
    assert_allclose(motion.stored, np.abs(motion.x) ** 2.5 / 2.5, atol=1e-7)
    assert_allclose(motion.stored + motion.x_dot**2 / 2, 0.5, atol=1e-7)


def test_a_force_that_jumps_does_not_leave_the_solver_crawling():
    m, d = 1.0628244136695935, 22.207196343546123
    system = single(25 - sp.Piecewise(((1000 * x + d * v) / m, x > 0), (0, True)))
    assert system.simulate(work_limit=50_000).x[-1] == approx(25 * m / 1000)


@pytest.mark.parametrize("count", [3, 4, 6, 9])
def test_a_chain_of_coupled_masses_matches_the_matrix_cosine(count):
    q = sp.Matrix([sp.Function(f"q{i}")(t) for i in range(count)])
    mass = sp.eye(count) + sp.ones(count)
    motion = System(equations=mass * q.diff(t, 2) + q, coordinates=q).simulate(q0=1, duration=2)
    expected = cosm(2 * sqrtm(np.linalg.inv(np.array(mass, dtype=float))))[:, 0]
    assert [getattr(motion, f"q{i}")[-1] for i in range(count)] == approx(expected.real)


def test_a_zero_on_the_diagonal_of_a_sound_mass_matrix_is_harmless():
    turn = sp.Matrix([[sp.sin(x), sp.cos(x)], [sp.cos(x), -sp.sin(x)]])
    system = System(equations=turn * sp.Matrix([a - 1, ay - 2]), coordinates=[x, y])
    assert system.derivative([0, 0, 0, 0]) == approx([0, 1, 0, 2])


def test_a_small_fast_vibration_gets_enough_samples():
    motion = single(-(200**2) * x).simulate(x=1e-3, duration=1)
    assert np.abs(np.diff(motion.x)).max() < 0.4e-3


def test_symbols_are_known_by_name_whatever_their_assumptions_or_spelling():
    names = sp.symbols("lambda e gamma m1")
    system = single(sum(names) * sp.E, parameters=[*names[:3], m1])
    assert system.derivative([0, 0], **{s.name: 1 for s in names})[1] == approx(4 * np.e)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"equations": [a + sp.Symbol("x")]}, "x is a function of time in one place"),
        ({"coordinates": [x, y]}, r"Too few equations .*\(x, y\)"),
        ({"equations": [a, a + x]}, "Too many equations"),
        ({"equations": [v + x]}, "No equation holds the acceleration of x.*under states"),
        ({"outputs": {"E": sp.I * v**2}}, "output 'E' holds the imaginary unit"),
        ({"equations": [a + sp.DiracDelta(x - 1)]}, r"DiracDelta\(x\(t\) - 1\), an infinite force"),
        ({"equations": [a + sp.DiracDelta(t - 1, 1)]}, "an infinite force"),
        ({"equations": [a**2 + x]}, "not linear in the accelerations"),
        ({"equations": [sp.Abs(a) + x]}, "not linear in the accelerations"),
        ({"equations": [a + sp.Piecewise((1, a > 0), (0, True))]}, "not linear"),
        ({"equations": [x.diff(t, 3) + a]}, "only first and second derivatives"),
        ({"equations": [a == -x]}, r"Write sp.Eq\(left, right\)"),
        ({"equations": ["a + x"]}, "must be a single SymPy expression"),
        ({"equations": [a > x]}, "must be a single SymPy expression"),
        (
            {"equations": [a + x * ay, sp.expand(sp.sin(y) * (a + x * ay))], "coordinates": [x, y]},
            "not independent",
        ),
        ({"coordinates": [sp.Symbol("x")]}, "coordinates must be functions"),
        ({"parameters": ["k"]}, "parameters must be symbols"),
        ({"parameters": [sp.Symbol("duration")]}, "'duration' is reserved"),
        ({"parameters": [k, k]}, "'k' is used twice"),
        ({"outputs": {"at": x}}, "'at' is reserved"),
        ({"outputs": {"x_dot": v}}, "'x_dot' is used twice"),
        ({"outputs": [x]}, "outputs must give each a name"),
        ({"rates": ["u", "w"]}, "one name for each of x"),
    ],
)
def test_faulty_equations_are_told_their_fault(changes, message):
    with pytest.raises(ValueError, match=message):
        System(**{"equations": [a + x], "coordinates": [x], **changes})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"m1": 0}, "m1 must be a positive number, got 0"),
        ({"g": -1}, "g must be .* 0 or more, got -1"),
        ({"L2": nan}, "L2 must be"),
        ({"L2": L1}, "L2 must be .* got L1"),
        ({"omega1": nan}, "omega1 must be a finite number"),
        ({"theta3": 1}, "no value called theta3. It takes m1, .* omega2"),
    ],
)
def test_a_faulty_value_is_named(pendulum, changes, message):
    with pytest.raises(ValueError, match=message):
        pendulum.simulate(**WORKED_EXAMPLE | changes)


def test_missing_values_are_named(pendulum):
    with pytest.raises(ValueError, match="No value was given for L2, g"):
        pendulum.simulate(m1=1, m2=1, L1=1)
    with pytest.raises(ValueError, match="state must hold 4 numbers"):
        pendulum.derivative([0, 0], **WORKED_EXAMPLE)


@pytest.mark.parametrize(("cleared", "message"), [(False, "divide by zero"), (True, "singular")])
def test_tensions_from_bob_1_alone_fail_when_the_rods_line_up(cleared, message, silence):
    with pytest.raises(SolverError, match=message) as caught:
        newton_pendulum(cleared).simulate(**WORKED_EXAMPLE, theta1=1, theta2=1)
    assert caught.value.partial is None


def test_a_function_with_no_numerical_value_is_named():
    with pytest.raises(ValueError, match="use besselj"):
        single(sp.besselj(0, t)).simulate()


def test_a_mass_of_zero_is_pointed_at():
    with pytest.raises(SolverError, match="mass or length that is zero"):
        System(equations=[k * a + x], coordinates=[x], parameters=[k]).simulate(k=0)


def test_a_motion_that_blows_up_is_right_until_it_does(silence):
    with pytest.raises(SolverError, match=r"stopped at t = 0\.9.* of 10 s: .*blew up") as caught:
        single(2 * x**3).simulate(x=1, x_dot=1)
    partial = caught.value.partial
    assert_allclose(partial.x, 1 / (1 - partial.t), rtol=1e-4)
    assert partial.at(0.777).x == approx(1 / 0.223)
    with pytest.raises(ValueError, match="outside the run"):
        partial.at(2)


@pytest.mark.parametrize(
    ("acceleration", "message", "end"),
    [
        (sp.sqrt(2 - t), "no real value.*root or logarithm of a negative", 2),
        ((2 - t) ** 1.5, "no real value.*root or logarithm of a negative", 2),
        (sp.Piecewise((1, t < 2)), "no real value|blew up", 2),
    ],
)
def test_a_solver_that_cannot_go_on_says_so(acceleration, message, end, silence):
    with pytest.raises(SolverError, match=message) as caught:
        single(acceleration).simulate(x=1)
    assert caught.value.partial.t[-1] == approx(end, abs=0.02)


def test_a_stalled_solver_stops_at_every_tolerance():
    system = single(-x - 0.3 * v / sp.sqrt(v**2 + 1e-60))  # a jump that cannot be seen
    for tolerance in (1e-12, 1e-9):
        with pytest.raises(SolverError, match="gave up") as caught:
            system.simulate(x=1, tolerance=tolerance)
        assert caught.value.partial.x[-1] == approx(-0.2, abs=1e-3)


def test_stiff_equations_are_cheap():
    q = sp.Function("q")(t)
    honey = System(equations=[q.diff(t, 2) + 1e6 * q.diff(t) + 1e6 * q], coordinates=[q])
    assert honey.simulate(q=1, work_limit=50_000).at(2).q == pytest.approx(np.exp(-2), rel=1e-5)


@pytest.mark.parametrize("count", [3, 7])
def test_a_pose_with_a_zero_pivot_is_harmless_in_a_large_system(count):
    more = [sp.Function(f"q{i}")(t) for i in range(count)]
    along, across = a + x, ay + y
    equations = [sp.sin(x) * along + sp.cos(x) * across, sp.cos(x) * along - sp.sin(x) * across]
    equations += [q.diff(t, 2) + q + sp.sin(x) * (along + sum(more).diff(t, 2)) / 9 for q in more]
    system = System(equations=equations, coordinates=[x, y, *more], outputs={"a": a})
    motion = system.simulate(x_dot=1, duration=1)
    assert motion.x[-1] == approx(np.sin(1))
    assert_allclose(motion.a, -motion.x, atol=1e-9)


@pytest.mark.parametrize("size", [1e-5, 1e-10, 1e-25])
@pytest.mark.parametrize("stiffness", [1e4, sp.Piecewise((1e4, x > 0), (1e4 + 1e-9, True))])
def test_a_tiny_motion_is_as_accurate_as_a_large_one(size, stiffness):
    assert single(-stiffness * x).simulate(x=size, duration=1).x[-1] / size == approx(np.cos(100))
    pushed = single(stiffness * (size - x)).simulate(duration=1)
    assert pushed.at(0.7654).x / size == approx(1 - np.cos(76.54), abs=1e-6)


def test_rounding_at_an_equilibrium_is_not_taken_for_a_tiny_motion(silence):
    assert np.ptp(single(-9.8 * sp.sin(x + np.pi * 2)).simulate().x) < 1e-14


def test_a_stiff_spring_at_rest_far_from_zero_is_cheap():
    motion = single(-1e7 * (x - 0.7) - 9.8).simulate(x=0.7 - 9.8e-7, duration=2)
    assert np.ptp(motion.x) < 1e-9


def test_a_motion_may_decay_to_nothing(silence):
    assert abs(single(-1e4 * x - 200 * v).simulate(x=1, duration=30).x[-1]) < 1e-9


@pytest.mark.parametrize("name", ["events", "states", "peak", "during", "trusted_until"])
def test_a_name_of_the_users_own_comes_before_the_kits(name):
    own = sp.Symbol(name)
    motion = single(own, parameters=[own], outputs={name: 2 * x}).simulate(**{name: 1})
    assert getattr(motion, name)[-1] == getattr(motion.at(10), name) == approx(100)


def test_solves_on_two_threads_leave_the_warning_filters_alone():
    filters, seen = list(warnings.filters), set()
    force = sp.Function("force")

    def push(time):
        seen.add(warnings.filters == filters)
        return 1.0

    systems = [single(force(t) + kick, functions={force: push}) for kick in (0, sp.sign(t - 1))]
    with ThreadPoolExecutor(4) as pool:
        ends = list(pool.map(lambda system: system.simulate(duration=2).x[-1], systems * 4))
    assert ends == approx([2, 1] * 4)
    assert seen == {True} and warnings.filters == filters


def test_a_run_at_given_times_takes_no_more_work_than_a_whole_one():
    spring, times = single(-x), np.linspace(2, 12, 50)
    run = spring.solve({"x": 1}, times)
    assert run.x == pytest.approx(np.cos(times - 2), abs=1e-8)
    assert run.evaluations < spring.simulate(x=1).evaluations - 20  # which starts the solver twice
