"""The student's side: own numbers, and checks that never raise."""

import hashlib

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from pendulum_kit.coursework import at, check, close, own_numbers


@given(st.text(st.characters(codec="utf-8")))
def test_any_id_draws_a_tidy_number_within_the_range(student_id):
    (length,) = own_numbers(student_id, "hw", length=(0.1, 0.7, 0.1))
    assert length in (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)


def test_number_follows_the_documented_recipe():
    key = int(hashlib.sha256(b"1\nhw\nmass\nab12").hexdigest(), 16)
    for typed in ("ab12", " AB12 ", "ａｂ１２\u200b"):
        assert own_numbers(typed, "hw", other=(0, 1, 1), mass=(5, 1004, 1)).mass == 5 + key % 1000


def test_bad_id_range_or_version_is_explained():
    with pytest.raises(ValueError, match="in quotes"):
        own_numbers(123, "hw")
    with pytest.raises(ValueError, match="mass needs"):
        own_numbers("a", "hw", mass=(2, 1, 0.1))
    with pytest.raises(ValueError, match="newer"):
        own_numbers("a", "hw", version=2)


def test_check_reports_each_statement_and_waits_for_a_blank(capsys):
    statements = {"a": lambda: close(1.0005, 1), "b": lambda: close([1, 2], 1), "c": lambda: 1 / 0}
    check(1, that=statements)
    assert capsys.readouterr().out.splitlines()[:3] == [
        *("✓ Yes: a", "✗ Not yet: b", "✗ Could not check: c")
    ]
    check(1, [2, ...], that=statements)
    assert capsys.readouterr().out.startswith("Waiting")


@pytest.mark.parametrize(
    ("answer", "advice"),
    [(0, "needs a formula"), (False, "== only compares"), (sp.Symbol("x"), "needs an equation")],
)
def test_an_answer_of_the_wrong_kind_is_told_so(capsys, answer, advice):
    check(answer, that={"It balances.": lambda: answer.lhs.subs("x", 1) == 0})
    assert advice in capsys.readouterr().out


def test_value_is_found_by_name_and_as_a_limit():
    t, k = sp.symbols("t k", positive=True)
    x, other = sp.Function("x")(t), sp.Function("x", real=True)(sp.Symbol("t"))
    assert at(sp.Eq(other.diff(*other.args, 2), 1), {x: t**3, t: 2}) == pytest.approx(11)
    assert at(sp.Matrix([[sp.sin(k) / k, 2]]), {sp.Symbol("k"): 0}).tolist() == [[1, 2]]
    with pytest.raises(ValueError, match="should not have k in it"):
        at(k * t, {t: 1})


def test_small_numbers_are_close_only_if_they_agree():
    assert close(1.0005e-12, 1e-12) and not close(5e-12, 1e-12)
