import numpy as np
import pytest
import sympy as sp

import pendulum_kit as pk
from tests.mechanics.symbols import k, v, x


def test_functions_of_time_and_awkward_symbols_are_given_by_name():
    formulas = pk.Formulas(force=-k * x - sp.Symbol("lambda") * v, both=sp.Matrix([x, 1]))
    assert formulas.names == ("k", "lambda", "x", "x_dot")
    found = formulas(k=2, x=[1, 2], x_dot=1, **{"lambda": 3})
    assert found.force.tolist() == [-5, -7] and found.both.tolist() == [[1, 2], [1, 1]]
    assert formulas.function("x", "x_dot", "lambda", k=2)(1, 1, 3) == [-5, 1, 1]
    with pytest.raises(ValueError, match="No value was given for k"):
        formulas.function("x", "x_dot", "lambda")


def test_what_has_no_real_value_is_never_passed_off_as_a_number():
    assert np.isnan(pk.Formulas(root=k**1.5)(k=-1).root)
    assert np.isnan(pk.Formulas(inertia=sp.I * k)(k=1).inertia)
    with pytest.raises(ValueError):
        pk.Formulas(root=k**1.5).function("k")(-1)


def test_max_and_min_mix_arrays_with_numbers():
    clipped = pk.Formulas(y=sp.Max(0, sp.Min(x, k, 5)))
    assert clipped(x=[-1, 1, 3], k=2).y.tolist() == [0, 1, 2]
    assert clipped.function("x", k=9)(7) == [5]
