import html
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

import pendulum_kit as pk
from pendulum_kit.practice.diagnose import causes
from pendulum_kit.practice.exercise import Exercise, Mistake
from pendulum_kit.practice.prediction import Prediction

m, g, T = sp.symbols("m g T", positive=True)
t = sp.Symbol("t")
theta = sp.Function("theta")(t)
weight, column = Exercise(expected=m * g), Exercise(expected=sp.Matrix([m, g]))
GUIDE = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
HOSTILE = "<img src=x onerror=alert(1)> $x$ **b** [a](b) `c` \\(y\\)\n\n# h \x03<b>"


def test_the_guide_runs_as_written():
    names = {}
    for block in re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL):
        exec(block, names)
    tension = names["tension"]
    assert not names["settle"].check(1)
    exec(re.search(r"`(T = .*)`", tension.worked_solution)[1], names)
    assert names["atwood"].check(names["newton"]) and names["settle"].check(6)
    assert tension.check(names["T"])
    assert tension.check(names["m"] * names["g"]).cause == "tension taken as weight"
    assert [cause for cause in causes._MESSAGES if f"`{cause}`" not in GUIDE] == []


@pytest.mark.parametrize("answer", [..., None, [..., ...], [[m, ...], [None, g]]])
def test_an_untouched_exercise_says_so_calmly(answer, capsys):
    feedback = column.check(answer)
    assert (feedback.status, feedback.cause, bool(feedback)) == ("untouched", None, False)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("exercise", "answer", "cause"),
    [
        (weight, "m*g", "string"),
        (weight, m ^ g, "caret"),
        (weight, m * g == T, "true-or-false"),
        (weight, lambda: m * g, "wrong-type"),
        (weight, {T: m * g, m: 1}, "wrong-type"),
        (weight, object(), "wrong-type"),
        (weight, m > g, "wrong-type"),
        (weight, [[m], [m, g]], "wrong-type"),
        (weight, sp.Integral(m**m, m), "unevaluated"),
    ],
)
def test_what_is_not_mathematics_gets_a_plain_message(exercise, answer, cause):
    feedback = exercise.check(answer)
    assert (feedback.status, feedback.cause) == ("unreadable", cause)


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (m * g, sp.Eq(T, m * g)),
        (m * g, sp.solve(T - m * g, T)),
        (sp.Eq(T, m * g), m * g),
        (sp.Eq(T, m * g), m * g - T),
        (sp.Matrix([1, 2]), np.array([1.0, 2.0])),
        ((m, g), sp.Matrix([m, g])),
        ((m, g), [sp.Eq(T, m), sp.Eq(g, theta)]),
        (sp.Matrix([m, g]), sp.Eq(sp.Matrix([T, theta]), sp.Matrix([m, g]))),
        (np.eye(2), [[1, 0], [0, 1]]),
        (0.1 * 3, 0.3),
    ],
)
def test_a_right_answer_passes_in_any_natural_wrapping(expected, answer):
    assert Exercise(expected=expected).check(answer)


def test_a_tolerance_is_relative():
    exercise = Exercise(expected=1.234e-6, tolerance=0.01)
    assert [bool(exercise.check(v)) for v in (1.23e-6, 1.25e-6, 0)] == [True, False, False]


def test_what_a_student_typed_stays_text():
    def fails(x):
        raise ValueError(HOSTILE)

    bottom = Prediction(question="Which?", choices={"a": "", "b": ""}, correct="a")
    for note in (
        weight.check(HOSTILE),
        weight.check(m * g + sp.Symbol(HOSTILE) * sp.Symbol("k") ** 2 - m),
        Exercise(expected=lambda x: x).check(fails),
        bottom.commit(HOSTILE),
    ):
        page = note._repr_markdown_()
        assert not re.search(r"<img|<b>|\$|\[a\]|\*\*b|`c`|# h", page)
        assert "<img src=x onerror=alert(1)> $x$ **b**" in html.unescape(page)


def test_an_answer_is_typeset():
    assert r"\dot{\theta}" in weight.check(m * theta.diff(t))._repr_markdown_()


def test_an_answer_is_shown_as_it_was_typed_with_its_words_upright():
    exercise = Exercise(expected=m**2, definitions={"shorthand": m**2})
    assert r"\operatorname{shorthand}" in exercise.check(sp.Symbol("shorthand"))._repr_markdown_()


def test_hints_come_in_steps_and_the_solution_last_but_never_locked():
    exercise = Exercise(expected=1, hints=["First.", "Second."], solution="All of it.")
    assert re.search("<details.*All of it", exercise.solution()._repr_markdown_(), re.DOTALL)
    assert ["Second." in repr(exercise.hint()) for _ in range(3)] == [False, True, True]
    assert "<details" not in exercise.solution()._repr_markdown_()


def test_slow_work_waits_for_the_first_check_and_is_done_once():
    made = []
    exercise = Exercise(
        expected=lambda: made.append("right") or m * g,
        mistakes=[Mistake(answer=lambda: made.append("wrong") or m, name="mass", message="")],
    )
    assert exercise.check(...).status == "untouched"
    assert made == []
    assert exercise.check(m).cause == "mass"
    assert exercise.check(m * g)
    assert sorted(made) == ["right", "wrong"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"expected": "m*g"}, "expected must"),
        ({"expected": m, "units": {m: "stone"}}, "unit of m"),
        ({"expected": m, "tolerance": 5}, "tolerance"),
    ],
)
def test_an_instructors_slip_is_named(options, words):
    with pytest.raises(ValueError, match=words):
        Exercise(**options)


def test_a_ghost_is_drawn_only_on_display_and_in_the_exercises_own_symbols(shown):
    exercise = Exercise(expected=m * sp.sin(theta), ghost=lambda answer: answer)
    feedback = exercise.check(sp.Symbol("m") * sp.cos(sp.Symbol("theta")))
    assert shown == []
    feedback._ipython_display_()
    assert shown[1:] == [m * sp.cos(theta)]
    for answer in (..., "text", sp.Pow(9, 9**9, evaluate=False)):
        shown.clear()
        exercise.check(answer)._ipython_display_()
        assert len(shown) == 1


def test_a_ghost_that_fails_leaves_one_plain_line(shown):
    Exercise(expected=m, ghost=lambda answer: pk.Scene(1 / 0)).check(m)._ipython_display_()
    assert shown == ["Right. Well done.", "This answer could not be drawn."]


CELLS = {
    "2 * x^2": "x**2",
    "np.sin(x)": "sp.sin",
    "math.sqrt(x)": "sp.sqrt",
    "cos(x)": "sp.cos",
    "tan(x)": "sp.tan",
    "2 * pi": "sp.pi",
    "x(x + 1)": "`*`",
    "max(0, x)": "sp.Max",
    "np.sign(x)": "sp.sign",
    "from sympy import Matrix; Matrix([x, 1])**2": "v.dot(v)",
    "2x": "`*`",
    "guess = same": "quotation marks",
    "high_guess = much more": "quotation marks",
    "elbow = -95°": "degree sign",
    "x²": "x**2",
    "def f():\n    return pk.DoublePendulum(L1=-1)\nf()": "-1\nLine 2:  return pk.DoubleP",
    "%tb\n1 / 0": "Traceback",
    "float(x)": "Traceback",
    "{1} ^ 2": "Traceback",
    "pk.Prediction(question=1, choices=1, correct=1)": "Traceback",  # not foreseen
}


def test_a_notebook_explains_the_kits_errors_and_a_beginners_and_leaves_others_alone():
    script = f"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance(colors="nocolor")
shell.run_cell("import math, numpy as np; from math import cos; from sympy.abc import x")
shell.run_cell("import pendulum_kit as pk")
for cell in {[*CELLS]!a}:
    assert not shell.run_cell(cell, store_history=False).success
    print("=====")
"""
    command = [sys.executable, "-X", "utf8", "-c", script]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    outputs = dict(zip(CELLS, run.stdout.split("=====")[:-1], strict=True))
    for cell, words in CELLS.items():
        assert words in outputs[cell] and ("Traceback" in outputs[cell]) == (words == "Traceback")
    assert "pendulum.py" in outputs["%tb\n1 / 0"]


bottom = Prediction(
    question="Less, equal or more?",
    choices={"less": "It would fall.", "equal": "Only at rest.", "much more": "It turns."},
    correct="much more",
    result="The rod bends the path.",
)


def test_committing_to_a_prediction_gives_nothing_away():
    pages = {bottom.commit(c)._repr_markdown_().replace(f">{c}<", "") for c in bottom.choices}
    assert len(pages) == 1
    assert "bends" not in pages.pop()


def test_the_reply_is_to_the_choice_made_however_it_was_typed():
    assert "It turns." in repr(bottom.reveal("  Much  MORE. "))
    reply = repr(bottom.reveal("Equal"))
    assert ["Only at rest." in reply, "bends" in reply, "fall" in reply] == [True, True, False]


@pytest.mark.parametrize("guess", [..., None, "", "...", "sideways", 3])
def test_without_a_prediction_the_choices_are_listed_and_the_answer_is_folded_away(guess):
    seen, folded = bottom.reveal(guess)._repr_markdown_().split("<details")
    assert all(choice in seen for choice in bottom.choices)
    assert ("bends" in seen, "bends" in folded) == (False, True)


def test_the_correct_choice_must_be_one_of_the_choices():
    with pytest.raises(ValueError, match="correct must be one of"):
        Prediction(question="?", choices={"a": "", "b": ""}, correct="c")
