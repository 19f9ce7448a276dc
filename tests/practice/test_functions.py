import math
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sympy as sp

from pendulum_kit.practice.exercise import Exercise, Mistake


def tip(L1, L2, q1, q2):
    return L1 * math.cos(q1) + L2 * math.cos(q1 + q2), L1 * math.sin(q1) + L2 * math.sin(q1 + q2)


def push(p, rate):
    spring = 1e4 * max(p, 0)
    return spring + min(max(20 * rate, -spring), spring)


arm = Exercise(expected=tip, ranges={"L1": (0.1, 2), "L2": (0.1, 2)})
floor = Exercise(
    expected=push,
    ranges={"p": (-0.01, 0.02), "rate": (-5, 5)},
    mistakes=[
        Mistake(
            answer=lambda p, rate: 1e4 * p + 20 * rate if p > 0 else 0,
            name="a damper that pulls",
            message="Can a floor pull?",
        )
    ],
)
on_the_page = sp.Symbol("theta")
square = Exercise(expected=lambda x: x**2)
energy = Exercise(expected=lambda v, h: v**2 / 2 + 9.8 * h)


@pytest.mark.parametrize(
    "answer",
    [
        lambda a, b, c, d: list(tip(a, b, c, d)),
        lambda *inputs: np.array(tip(*inputs)).reshape(2, 1),
        lambda *inputs: sp.Matrix(tip(*inputs)),
        lambda q1, q2, L1, L2: tip(L1, L2, q1, q2),
        lambda L1, L2, q1, q2, scale=1: [scale * value for value in tip(L1, L2, q1, q2)],
    ],
)
def test_a_right_function_passes_whatever_it_calls_things_or_returns_them_in(answer):
    assert arm.check(answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "cause"),
    [
        (Exercise(expected=lambda x: (x, x**3)), lambda x: (x**3, x), "order"),
        (arm, lambda *inputs: np.array(tip(*inputs)) * [1, -1], "sign"),
        (arm, lambda *inputs: (tip(*inputs)[0], 0), "missing-term"),
        (arm, lambda a, b, c, d: tip(b, a, c, d), "swapped-symbols"),
        (arm, lambda a, b, c, d: tip(a, b, math.radians(c), d), "degrees"),
        (Exercise(expected=lambda x: x * (x > 0)), lambda x: x, "missing-case"),
        (square, lambda x: x * abs(x), "direction"),
        (energy, lambda v, h: v**2 / 2, "missing-term"),
        (energy, lambda v, h: v**2 + 9.8 * h, "term"),
        (square, lambda x: x**2 + 3, "stray-term"),
        (arm, lambda *inputs: tip(*inputs)[0], "shape"),
        (floor, lambda p, v: (p > 0) * (20 * v + 1e4 * p), "a damper that pulls"),
        (floor, lambda p, v: -push(p, v), "sign"),
        (square, lambda x: x * x / 2, "factor"),
        (square, lambda x: 1e-30 * x * x, "factor"),
        (square, lambda x: math.nan, None),
        (square, lambda x: math.inf, None),
        (square, lambda x: x * x + 1j, None),
        (Exercise(expected=lambda x: [[1, x], [0, 1]]), lambda x: [[1, 0], [x, 1]], "transposed"),
    ],
)
def test_a_wrong_function_is_told_its_cause(exercise, answer, cause):
    feedback = exercise.check(answer)
    assert (feedback.status, feedback.cause) == ("wrong", cause)


def forgets_to_return(x):
    print(x**2)


def loops(x):
    while True:
        try:
            x += 1
        except Exception:
            x = 0


def recurses(x):
    return recurses(x)


@pytest.mark.parametrize(
    ("answer", "cause", "words"),
    [
        (forgets_to_return, "no-return", "`return`"),
        (lambda x: x**2 if x > 0 else None, "no-return", "`x` = "),
        (lambda x: x ^ 2, "caret", "x**2"),
        (lambda x: np.sin(x * sp.Symbol("y")), "numeric-function", "sp.sin"),
        (lambda x: math.sqrt(x * sp.Symbol("y")), "numeric-function", "sp.sqrt"),
        (lambda x: np.cos(on_the_page) * x, "symbols", "`on_the_page`"),
        (lambda x: x**3 / x, "error", "`x` = 0: `ZeroDivisionError"),
        (lambda x: sys.exit(), "error", "SystemExit"),
        (loops, "endless", "did not finish"),
        (recurses, "endless", "calling itself"),
        (lambda x, y: x, "arguments", "`(x)`"),
        (lambda x: "4", "wrong-type", "`str`"),
        (lambda x: x * sp.Symbol("y"), "wrong-type", "symbols"),
        (4.0, "wrong-type", "function"),
    ],
)
def test_a_function_that_cannot_be_tried_gets_a_plain_message(answer, cause, words, capsys):
    feedback = square.check(answer)
    assert (feedback.status, feedback.cause) == ("unreadable", cause)
    assert words in feedback.message
    assert capsys.readouterr() == ("", "")


def test_a_function_that_is_still_a_placeholder_is_untouched():
    def blank(x):
        """Return the square."""

    for answer in (blank, lambda x: ..., lambda x: (..., ...), lambda x: x * ..., ...):
        assert square.check(answer).status == "untouched"


def test_a_function_is_tried_at_the_edges_and_with_unequal_lengths():
    seen = []
    arm.check(lambda *inputs: seen.append(inputs) or tip(*inputs))
    L1, L2, _, q2 = np.array(seen).T
    assert len(seen) > 100
    assert (L1.min(), L1.max()) == (0.1, 2)
    assert (L1 != L2).mean() > 0.9
    assert {0, math.pi} <= set(q2)


def test_a_function_that_changes_its_input_does_not_spoil_the_next_check():
    def doubles_in_place(values):
        values *= 2
        return values

    exercise = Exercise(expected=lambda values: 2 * values, cases=[np.array([1.0, 3.0])])
    assert exercise.check(doubles_in_place)
    assert exercise.check(lambda values: values + values)


def test_inputs_at_which_the_right_function_is_undefined_are_left_out():
    assert Exercise(expected=lambda x: 1 / math.sqrt(x)).check(lambda x: x**-0.5)
    assert Exercise(expected=lambda x: math.tan(x)).check(lambda x: 1 / math.tan(math.pi / 2 - x))


def test_a_long_honest_loop_is_not_taken_for_an_endless_one():
    def adds(steps):
        total = 0
        for _ in range(steps):
            total += 1
        return total

    assert Exercise(expected=adds, cases=[200_000]).check(lambda steps: adds(steps))


def test_an_endless_loop_is_stopped_off_the_main_thread_too():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(square.check, loops).result().cause == "endless"


def test_a_mistake_that_leaves_the_real_numbers_is_still_named():
    unclipped = Mistake(answer=lambda p: p**1.5, name="no gap", message="And in the air?")
    hertz = Exercise(expected=lambda p: max(p, 0) ** 1.5, mistakes=[unclipped])
    assert hertz.check(lambda p: p * p**0.5).cause == "no gap"
