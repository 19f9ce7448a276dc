import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from pytest import approx

import pendulum_kit as pk
from tests.mechanics.symbols import k, single, t, v, x

DRIVEN = single(sp.cos(k * t) - x - 0.8 * v, parameters=[k], outputs={"k": k})


@pytest.mark.parametrize("count", [1, 5, 101])
def test_a_sweep_lies_on_the_resonance_curve(count):
    rates, steps = np.linspace(0.6, 2, count), []
    runs = DRIVEN.simulate_many(k=rates, duration=50, progress=lambda *step: steps.append(step))
    assert [run.k[0] for run in runs] == approx(rates) and steps[-1] == (count, count)
    heights = [run.peak("x", start=39).value for run in runs[::4]]
    assert_allclose(heights, 1 / np.hypot(1 - rates**2, 0.8 * rates)[::4], rtol=1e-5)
    assert runs[-1].trusted_until == 50


def test_each_run_has_its_own_events():
    falling = single(-2, events=pk.Event(when=x < 0, stop=True))
    assert [run.t[-1] for run in falling.simulate_many(x=[1, 4, 9])] == approx([1, 2, 3])


def test_an_interruption_keeps_the_runs_that_are_done():
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="after 100 of 150") as caught:
        DRIVEN.simulate_many(k=np.linspace(1, 2, 150), duration=1, progress=interrupt)
    assert len(caught.value.partial) == 100


def test_a_run_that_fails_is_named_and_the_earlier_ones_are_kept():
    with pytest.raises(pk.SolverError, match=r"Run 3 of 20 failed.*blew up") as caught:
        single(k * x**3, parameters=[k]).simulate_many(k=[-1, -2, *[2] * 18], x=1)
    assert [run.t[-1] == 10 for run in caught.value.partial] == [True, True, False]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"k": 1}, "got no list"),
        ({"k": [1, 2], "x": [1, 2, 3]}, "2 for k, 3 for x"),
        ({"k": [1, "two"]}, "k must be a finite number"),
        ({"k": np.zeros(10_001)}, "at most 10,000 runs"),
    ],
)
def test_faulty_lists_are_refused(values, message):
    with pytest.raises(ValueError, match=message):
        DRIVEN.simulate_many(**values)


def test_runs_that_differ_only_in_their_start_are_each_what_they_would_be_alone():
    y, T = sp.Function("y")(t), sp.Symbol("T")
    pendulum = pk.System(
        equations=[x.diff(t, 2) + T * x, y.diff(t, 2) + T * y + k],
        coordinates=[x, y], unknowns=[T], constraints=[x**2 + y**2 - 1], parameters=[k],
    )  # fmt: skip
    angles = np.array([0.1, 1, 2])
    runs = pendulum.simulate_many(x=np.sin(angles), y=-np.cos(angles), k=9.8, duration=2)
    for run in runs:
        alone = pendulum.simulate(x=run.x[0], y=run.y[0], k=9.8, duration=2)
        assert [run.x[-1], run.T[-1]] == approx([alone.x[-1], alone.T[-1]], abs=1e-6)
