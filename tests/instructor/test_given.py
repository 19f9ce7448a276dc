"""A test computes with what was given, whatever the student did to it, and with fair tolerances."""

import pytest
import sympy as sp

from instructor.marking import formula, number
from tests.instructor.course import Notebook, mark, source

GIVEN = """import types, numpy as np
from sympy.physics.mechanics import ReferenceFrame
table, row, box, g = {"a": [1]}, np.ones(2), types.SimpleNamespace(x=1), 1
frame, results = ReferenceFrame("N"), {}
def total():
    return table["a"][0] + row[0] + box.x + g + table["b"]"""
MEDDLING = {
    "nothing": "",
    "entry": "table['a'] = [5]",
    "nested": "table['a'][0] = 5",
    "array": "row *= 5",
    "attribute": "box.x = 5",
    "rebound": "g = 5",
    "visible": "example.append(5)",
    "argument": "def use(values):\n    values.clear()",
}


def hidden(text):
    return f"### BEGIN HIDDEN TESTS\n{text}\n### END HIDDEN TESTS"


def solution(text):
    return f"### BEGIN SOLUTION\n{text}\n### END SOLUTION"


def test_nothing_that_a_student_changes_reaches_a_test(tmp_path):
    answers = "use = len\nn = 6\nvector = frame.x\nresults['n'] = table['b']"
    work = source(
        tmp_path,
        GIVEN,
        ("test", "q0", "example = [1]", 0),
        "table['b'] = 1",
        ("answer", "n", solution(answers)),
        ("test", "q1", hidden("use(table)\nvector == frame.x and results == {'n': 1}"), 1),
        ("test", "q2", hidden("n == total() + sum(example)"), 2),
    )
    files = {f"{k}.ipynb": Notebook(k, work).edit("n", "{}\n" + v) for k, v in MEDDLING.items()}
    files["cheap.ipynb"] = Notebook("cheap", work).edit("n", "{}\nbox.x = 5\nn = 10")
    totals = {name: row["total"] for name, row in mark(tmp_path, files, assignment=work).items()}
    assert totals == dict.fromkeys(MEDDLING, "3") | {"cheap": "1"}


def test_test_may_change_a_given_object_for_the_answer_to_see(tmp_path):
    answer = ("answer", "f", solution("def f():\n    return config['g']"))
    test = ("test", "q", hidden("config['g'] = 1.6\nf() == 1.6"), 1)
    work = source(tmp_path, "config = {'g': 9.8}", answer, test)
    assert mark(tmp_path, {"a.ipynb": Notebook("a", work)}, assignment=work)["a"]["total"] == "1"


@pytest.mark.parametrize("size", [1e-30, 1e-13, 1, 1e20])
def test_number_is_judged_alike_at_any_size(size):
    marks = [number(1, "x", factor * size, size) for factor in (1.004, 1.006, 0, -1, 5)]
    assert marks == [1, 0, 0, 0, 0]


def test_zero_needs_an_absolute_tolerance_or_else_a_person():
    assert [number(1, "x", x, 0, absolute=1e-6) for x in (0, -1e-7, 1e-5)] == [1, 1, 0]
    assert number(1, "x", 0, 0) == 1
    assert not number(1, "x", 1e-16, 0).faults[0]["judged"]


def test_formula_that_could_not_be_worked_out_is_left_to_a_person():
    x = sp.Symbol("x")
    assert formula(1, "x", 2 * x, x).faults[0]["judged"]
    assert not formula(1, "x", sp.Function("q")(x, x), x).faults[0]["judged"]
    assert not formula(1, "f", lambda x: open("no such file"), lambda x: x).faults[0]["judged"]  # noqa: SIM115
