"""A fit finds the truth within its error bars, or says why it cannot."""

import contextlib

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import odeint

import pendulum_kit as pk

t = sp.Symbol("t")
m, g, L, k, e = sp.symbols("m g L k e", positive=True)
b, c, f = sp.symbols("b c f", nonnegative=True)
theta, x, y = (sp.Function(name)(t) for name in ["theta", "x", "y"])
omega = theta.diff(t)
TIMES = np.arange(600) / 30


def swinging(acceleration, parameters, **options):
    equation = sp.Eq(omega.diff(t), acceleration)
    return pk.System(equations=[equation], coordinates=[theta], parameters=parameters, **options)


VISCOUS = swinging(-k * sp.sin(theta) - b * omega, [k, b], outputs={"x": sp.sin(theta)})


def swing(times=TIMES, k=16, b=0.1, start=(0.9, -0.5)):
    """The truth, from SciPy alone."""
    rates = lambda s, _: [s[1], -k * np.sin(s[0]) - b * s[1]]  # noqa: E731
    return odeint(rates, start, times, rtol=1e-11, atol=1e-11).T


def noisy(values, size=0.01, seed=0):
    return values + np.random.default_rng(seed).normal(0, size, np.shape(values))


def assert_finds(result, **truth):
    for name, value in truth.items():
        assert abs(result.values[name] - value) < 4 * result.errors[name] < 0.2 * abs(value), name


@pytest.mark.parametrize(("k_off", "b_off"), [(0.7, 1.3), (1.3, 0.7)])
def test_fit_converges_from_guesses_30_per_cent_off(k_off, b_off):
    angles = noisy(swing()[0])
    guess = {"k": 16 * k_off, "b": 0.1 * b_off}
    result = pk.fit(VISCOUS, t=TIMES, measured={"theta": angles}, guess=guess)
    assert_finds(result, k=16, b=0.1, theta=0.9, theta_dot=-0.5)
    assert result.rms == approx(0.01, rel=0.1) and result.notes == []
    assert angles - result.motion.at(TIMES).theta == approx(result.residuals["theta"], abs=1e-6)


def test_exact_measurements_give_exact_values():
    result = pk.fit(VISCOUS, t=TIMES, measured={"theta": swing()[0]}, guess={"k": 12, "b": 0})
    assert result.parameters == approx({"k": 16, "b": 0.1}, rel=1e-6)


@pytest.mark.parametrize("fields", [["theta_dot"], ["x"], ["theta", "theta_dot"]])
def test_any_field_will_do_and_each_counts_by_its_own_noise(fields):
    angles, rates = swing()
    every = {
        "theta": noisy(angles, 0.002),
        "theta_dot": noisy(rates, 0.1, 1),
        "x": noisy(np.sin(angles)),
    }
    measured = {name: every[name] for name in fields}
    result = pk.fit(VISCOUS, t=TIMES, measured=measured, guess={"k": 20, "b": 0.07})
    assert_finds(result, k=16, b=0.1, theta=0.9)
    assert ("theta" in fields) == (result.errors["theta"] < 5e-4)


def test_gaps_repeats_and_disorder_make_no_difference():
    angles, times = noisy(swing()[0]), TIMES.copy()
    angles[:3] = angles[40:100] = times[200] = np.nan
    order = np.random.default_rng(0).permutation([*range(600), 300])
    result = pk.fit(
        VISCOUS, t=times[order], measured={"theta": angles[order]}, guess={"k": 20, "b": 0.1}
    )
    assert_finds(result, k=16, b=0.1, theta=swing()[0][3])
    assert (np.isnan(result.residuals["theta"]) == np.isnan(angles + times)[order]).all()


@pytest.mark.parametrize("friction", [b * omega, b * sp.sign(omega)], ids=["smooth", "switching"])
def test_trimmed_recording_of_a_forced_system_keeps_its_clock(friction):
    system = swinging(-k * theta - friction + f * sp.cos(3 * t), [k, b, f])
    times = np.linspace(3.3, 8, 100)
    truth = system.simulate(k=16, b=0.2, f=2, theta=0.5, duration=8).at(times).theta
    guess = {"k": 13, "b": 0.25, "f": 1.5}
    result = pk.fit(system, t=times, measured={"theta": noisy(truth, 0.002)}, guess=guess)
    assert_finds(result, k=16, b=0.2, f=2)
    assert result.motion.t[[0, -1]] == approx([3.3, 8])
    assert result.motion.at(times).theta == approx(truth, abs=0.002)


@pytest.mark.slow
def test_truth_is_within_two_standard_errors_about_95_times_in_100():
    times = TIMES[:45]
    angles, truth = swing(times)[0], {"k": 16, "b": 0.1, "theta": 0.9, "theta_dot": -0.5}
    scores = []
    for seed in range(100):
        measured = {"theta": noisy(angles, 0.02, seed)}
        result = pk.fit(VISCOUS, t=times, measured=measured, guess={"k": 14, "b": 0.13})
        scores += [(result.values[n] - value) / result.errors[n] for n, value in truth.items()]
    assert 0.92 < np.mean(np.abs(scores) < 2) < 0.98
    assert np.std(scores) == approx(1, abs=0.12)


@pytest.mark.parametrize("fixed", [{}, {"theta_dot": -0.5}], ids=["free", "start known"])
@pytest.mark.parametrize("first", [1, 2, 21])
@pytest.mark.filterwarnings("ignore:.*theta_dot made no difference")  # One sample shows no rate.
def test_swings_are_not_miscounted_across_a_long_gap(first, fixed):
    times = np.arange(1860) / 30
    angles = noisy(swing(times, b=0.01, start=(0.2, -0.5))[0], seed=first)
    angles[first:1800] = np.nan
    guess = {"k": 15, "b": 0.05}
    result = pk.fit(VISCOUS, t=times, measured={"theta": angles}, guess=guess, fixed=fixed)
    assert_finds(result, k=16)
    assert "Outliers" not in repr(result) and "theta" not in result.undetermined
    assert "cannot be counted across the gap before t = 60" in repr(result)


@pytest.mark.parametrize(
    ("rows", "jump"), [([0], 0.3), ([3], 500), ([299], -5), ([40, 41, 42, 43, 200], 0.2)]
)
def test_mistracked_frames_are_left_out_and_named(rows, jump):
    angles = noisy(swing(TIMES[:300])[0])
    options = {"t": TIMES[:300], "guess": {"k": 15, "b": 0.05}}
    angles[rows] += jump
    result = pk.fit(VISCOUS, measured={"theta": angles}, **options)
    angles[rows] = np.nan
    clean = pk.fit(VISCOUS, measured={"theta": angles}, **options)
    assert result.parameters == approx(clean.parameters, abs=clean.errors["b"] / 3)
    assert result.rms == approx(clean.rms, rel=0.01) and clean.notes == []
    assert f"left out at {len(rows)} of the times: {TIMES[rows[0]]:g}" in repr(result)


@pytest.mark.parametrize(
    ("clock", "unit", "zero", "cause"),
    [
        (1000, 1, 0, "milliseconds"),
        (1, 1, -np.pi / 2, "swings about -1.5"),
        (1, 180 / np.pi, 0, "radians and not degrees"),
    ],
)
def test_hopeless_fit_ends_soon_with_its_likely_cause(monkeypatch, clock, unit, zero, cause):
    work, solve, guess = [], VISCOUS.solve, {"k": 15, "b": 0.05}

    def counted(*arguments, **options):
        work.append(options["work_limit"])
        run = solve(*arguments, **options)
        work[-1] = run.evaluations
        return run

    monkeypatch.setattr(VISCOUS, "solve", counted)
    angles = noisy(swing()[0])
    pk.fit(VISCOUS, t=TIMES, measured={"theta": angles}, guess=guess)
    good = sum(work)
    with pytest.raises(ValueError, match=f"The fit failed.*{cause}"):
        pk.fit(VISCOUS, t=clock * TIMES, measured={"theta": unit * angles + zero}, guess=guess)
    assert sum(work) - good < 10 * good


def test_errors_widen_when_the_noise_is_correlated():
    angles = swing()[0]
    smooth = np.convolve(noisy(np.zeros(607), 0.03), np.ones(8) / 8, "valid")
    fits = [
        pk.fit(VISCOUS, t=TIMES, measured={"theta": angles + noise}, guess={"k": 15, "b": 0.1})
        for noise in (smooth, np.random.default_rng(0).permutation(smooth))
    ]
    assert fits[0].errors["k"] > 2.5 * fits[1].errors["k"] and "pattern" in repr(fits[0])


def test_symbol_with_a_sign_keeps_it():
    measured = {"theta": noisy(swing(b=-0.002)[0])}
    result = pk.fit(VISCOUS, t=TIMES, measured=measured, guess={"k": 15, "b": 0.1})
    assert 0 <= result.values["b"] < 1e-4 and "b cannot be told from 0" in repr(result)
    free = sp.Symbol("b")
    system = swinging(-k * sp.sin(theta) - free * omega, [k, free])
    result = pk.fit(system, t=TIMES, measured=measured, guess={"k": 15, "b": 0.1})
    assert result.values["b"] == approx(-0.002, abs=5e-4)


@pytest.mark.parametrize(
    ("friction", "fixed", "named", "note"),
    [
        (m * b, {"L": 0.6}, ["m"], "m made no difference"),
        (b, {"L": 0.6}, ["m", "b"], "cannot tell m and b apart"),
        (b, {"m": 1}, ["g", "L"], "cannot tell g and L apart"),
    ],
)
def test_parameters_that_cannot_be_told_apart_are_named(friction, fixed, named, note):
    newton = sp.Eq(m * L * omega.diff(t), -m * g * sp.sin(theta) - friction * L * omega)
    system = pk.System(equations=[newton], coordinates=[theta], parameters=[m, g, L, b])
    guess = {n: v for n, v in {"m": 1.2, "g": 8, "L": 0.7, "b": 0.13}.items() if n not in fixed}
    with pytest.warns(UserWarning, match=note):
        result = pk.fit(
            system, t=TIMES, measured={"theta": noisy(swing()[0])}, guess=guess, fixed=fixed
        )
    assert result.undetermined == named == [n for n, e in result.errors.items() if e == np.inf]
    assert result.values["g"] / result.values["L"] == approx(16, rel=1e-3)


@pytest.mark.parametrize(
    ("angles", "options"),
    [
        (swing()[0], {"guess": {"b": 0.1}, "fixed": {"k": 14}}),
        (noisy(np.zeros(600)), {"guess": {"k": 16, "b": 0.1}}),
    ],
    ids=["wrong fixed value", "only noise"],
)
def test_failed_fit_is_never_returned(angles, options):
    with pytest.raises(ValueError, match="The fit failed"):
        pk.fit(VISCOUS, t=TIMES[:400], measured={"theta": angles[:400]}, **options)


def test_one_long_fit_is_right_or_refused_and_often_refused():
    found, measured = [], {"theta": noisy(swing()[0])}
    for guess in (6, 11, 19, 28):
        with contextlib.suppress(ValueError):
            options = {"guess": {"k": guess}, "fixed": {"b": 0.1}, "grow": False}
            found.append(pk.fit(VISCOUS, t=TIMES, measured=measured, **options).values["k"])
    assert len(found) < 3 and found == approx([16] * len(found), abs=0.01)


def test_heavy_noise_is_no_failure():
    measured = {"theta": noisy(swing()[0], 0.3)}
    assert_finds(pk.fit(VISCOUS, t=TIMES, measured=measured, guess={"k": 13, "b": 0.1}), k=16)


def test_first_order_state_is_fitted():
    falling = pk.System(equations=[sp.Eq(x.diff(t), g - c * x**2)], states=[x], parameters=[g, c])
    times = TIMES[:90]
    speeds = noisy(7 * np.tanh(1.4 * times))
    result = pk.fit(
        falling, t=times, measured={"x": speeds}, guess={"g": 7, "c": 0.26}, fixed={"x": 0}
    )
    assert_finds(result, g=9.8, c=0.2)
    assert set(result.errors) == {"g", "c"}


def test_start_is_kept_on_its_constraints_and_an_unknown_force_can_be_fitted():
    T = sp.Symbol("T")
    system = pk.System(
        equations=[
            sp.Eq(m * x.diff(t, 2), -T * x / L),
            sp.Eq(m * y.diff(t, 2), -T * y / L - m * g),
        ],
        coordinates=[x, y],
        unknowns=[T],
        constraints=[sp.Eq(x**2 + y**2, L**2)],
        parameters=[m, g, L],
    )
    times = TIMES[:90]
    angles, rates = swing(times, b=0)
    fields = [
        0.6 * np.sin(angles),
        -0.6 * np.cos(angles),
        2 * (9.6 * np.cos(angles) + 0.6 * rates**2),
    ]
    measured = dict(zip("xyT", noisy(np.array(fields), 0.003), strict=True))
    result = pk.fit(system, t=times, measured=measured, guess={"m": 1.5, "g": 12, "L": 0.75})
    assert_finds(result, m=2, g=9.6, L=0.6)
    assert np.hypot(result.values["x"], result.values["y"]) == approx(result.values["L"])
    assert result.undetermined == []


def test_restitution_is_fitted_through_its_events():
    bounce = pk.Event(name="bounce", when=y < 0, then={y.diff(t): -e * y.diff(t)})
    ball = pk.System(
        equations=[y.diff(t, 2) + g], coordinates=[y], parameters=[g, e], events=[bounce]
    )
    times = TIMES[:90]
    heights = noisy(ball.simulate(g=9.8, e=0.8, y=1, duration=3).at(times).y, 0.003)
    result = pk.fit(ball, t=times, measured={"y": heights}, guess={"g": 12.7, "e": 0.56})
    assert_finds(result, g=9.8, e=0.8, y=1)
    assert result.motion.events[0].t == approx(np.sqrt(2 / 9.8), abs=0.003)


def test_run_that_an_event_stops_stays_where_it_stopped():
    landing = pk.Event(name="landing", when=y < 0, stop=True)
    sack = pk.System(
        equations=[y.diff(t, 2) + g], coordinates=[y], parameters=[g], events=[landing]
    )
    times = TIMES[:30]
    heights = noisy(np.maximum(3 - 4.9 * times**2, 0), 0.003)
    assert_finds(pk.fit(sack, t=times, measured={"y": heights}, guess={"g": 12.7}), g=9.8)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"measured": {"angle": TIMES}},
            "no field called 'angle' to fit. It has theta, theta_dot, x",
        ),
        ({"measured": {"theta": TIMES[:9]}}, "600 times but 9 values of theta"),
        ({"measured": {"theta": TIMES * np.nan}}, "at least 3 numbers"),
        ({"measured": TIMES}, "must name each field"),
        ({"t": TIMES - 1}, "Subtract the first"),
        ({"t": "times"}, "t must be one list or array"),
        ({"t": TIMES[:4], "measured": {"theta": TIMES[:4]}}, "4 unknowns, counting the start"),
        ({"guess": {"k": 16}}, "Put b in guess to fit it, or in fixed"),
        ({"guess": {"k": -1, "b": 0}}, "k must be a positive"),
        ({"fixed": {"k": 16}}, "k cannot be in both"),
        ({"fixed": {"mass": 1}}, "no value called mass"),
        ({"fixed": {"theta": 1}, "piece": 1}, "theta cannot be fixed"),
        ({"piece": 0}, "piece must be a positive"),
    ],
)
def test_bad_input_is_refused_with_the_cause(change, cause):
    good = {"t": TIMES, "measured": {"theta": np.cos(4 * TIMES)}, "guess": {"k": 16, "b": 0.1}}
    with pytest.raises(ValueError, match=cause):
        pk.fit(VISCOUS, **good | change)


def test_real_pendulum_fits_to_0_6_degrees_with_viscous_friction(measured):
    data = pk.read_measurement(measured / "single_pendulum.csv")
    result = pk.fit(VISCOUS, t=data.t, measured={"theta": data[1]}, guess={"k": 45, "b": 0.07})
    assert np.degrees(result.rms) < 0.6
    assert result.parameters == approx({"k": 64.01, "b": 0.0547}, rel=2e-3)
