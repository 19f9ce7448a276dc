"""The assignments are well-posed and true for any id.

Each hidden test reaches its value by another route than the model solution: other equations, a
closed form, or moments in place of a Jacobian. Full marks therefore check the physics of both.
"""

import ast
import functools
import io
import os
import random
import re
from contextlib import redirect_stdout
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

from instructor.assignment import find_assignment, load_assignment
from pendulum_kit import coursework

DRAWS = int(os.environ.get("PENDULUM_KIT_DRAWS", 2))  # half ids, half corners of the ranges


@functools.cache
def assignment(name):
    return load_assignment(find_assignment(name))


def run_cell(source, names):
    """Run a cell, and return the value of its last line."""
    body = ast.parse(source).body
    last = body.pop().value if isinstance(body[-1], ast.Expr) else ast.Constant(None)
    exec(compile(ast.Module(body, []), "cell", "exec"), names)
    return eval(ast.unparse(last), names)


def solve(name, student_id, copied=None, slip=("", ""), *, questions=99):
    """Run the source notebook up to a question, and return its names and each test's marks.

    The answers `copied` are typed in, in place of being worked out.
    """
    names, marks = {"student_id": student_id}, {}
    assert any(slip[0] in slot.source for slot in assignment(name).slots if slot.role == "answer")
    for slot in assignment(name).slots:
        is_picture = slot.role == "given" and re.search(r"pk\.(show|explore)", slot.source)
        if copied and slot.role == "answer" and slot.asked <= copied.keys():
            names.update(copied)
        elif slot.is_code and slot.role != "id" and not (copied and is_picture):
            source = slot.source.replace(*slip) if slot.role == "answer" else slot.source
            mark = run_cell(source, names)
            if slot.role == "test":
                marks[slot.grade_id] = mark
            if len(marks) == questions:
                break
    return SimpleNamespace(**names), marks


@functools.cache
def solved(name, draw):
    """Solve for an id or, if the draw is odd, at a corner of the ranges. All must be right."""
    own_numbers, choose = coursework.own_numbers, random.Random(draw).choice

    def corner(student_id, label, **ranges):
        ends = {name: (choose(limits[:2]),) * 2 + (1,) for name, limits in ranges.items()}
        return own_numbers(student_id, label, **ends)

    numbers = mock.patch.object(coursework, "own_numbers", corner if draw % 2 else own_numbers)
    with numbers, redirect_stdout(io.StringIO()) as printed:
        names, marks = solve(name, f"student{draw}")
    assert [mark.faults for mark in marks.values()] == [[]] * 5, names.my
    assert marks == {q.id: q.points for q in assignment(name).questions if not q.written}
    assert {line[0] for line in printed.getvalue().splitlines()} == {"✓"}, (
        names.my,
        printed.getvalue(),
    )
    return names


@pytest.fixture(params=range(DRAWS))
def draw(request):
    return request.param


def test_crane_has_taut_ropes_and_one_quiet_ramp(draw):
    hw = solved("hw1", draw)
    assert hw.run.pull.min() > 0
    assert hw.offset < -0.1
    assert 0.1 < hw.slower_sway < 1  # "tens of centimetres"
    assert hw.sway_after(hw.best_ramp) < hw.slower_sway / 15  # what remains is the fast mode
    assert hw.sway_after(hw.best_ramp / 2) > hw.slower_sway
    # A student who is one 0.02 s step from the best ramp still reads a sway that earns its marks.
    for slip in (-0.02, 0.02):
        assert hw.sway_after(1.5 * (hw.best_ramp + slip)) == pytest.approx(hw.true_sway, rel=0.015)


def test_mat_has_one_gentlest_stiffness_away_from_the_start(draw):
    hw = solved("hw2", draw)
    peaks = np.array([hw.peak_force(power) for power in np.linspace(np.log10(300), 5.47, 12)])
    assert np.count_nonzero(np.diff(np.sign(np.diff(peaks)))) == 1
    assert hw.peak_force(np.log10(hw.my.k)) > 1.05 * hw.least_force
    assert hw.least_force > 20 * hw.my.m * 9.8
    assert hw.deepest(0) < 0.998 * hw.depth  # so that leaving out gravity shows
    assert (
        hw.ball_on(300).simulate(height=0.15, velocity=-hw.arrival, duration=0.3).height.min() > 0
    )


def test_held_levers_drift_backwards_and_the_rates_must_change(draw):
    hw = solved("hw3", draw)
    x, y = hw.start
    assert (np.diff(x) < 0).all()
    assert x[0] - x[-1] > 0.01
    assert y.max() < 9  # within the picture
    higher = hw.values | {hw.theta: hw.values[hw.theta] + 0.01}
    higher[hw.r] = hw.sp.nsolve(hw.x.subs({**higher, hw.r: hw.r}) - x[0], hw.r, hw.my.r)
    swing, slide = hw.J.subs(higher).solve(hw.sp.Matrix([0, hw.my.v]))
    assert swing < hw.swing_rate
    assert slide > hw.slide_rate
    assert hw.slide_rate < hw.my.slide_limit
    assert np.degrees(float(hw.swing_rate)) < hw.my.swing_limit
    assert hw.top_speed < 1  # within the graph
    assert 15 < hw.best_angle < 75


def test_washer_needs_a_firmer_damper_which_shakes_the_floor_more(draw):
    hw = solved("hw4", draw)
    reaches = [hw.true_reach(c) for c in (20, hw.worn_c, hw.new_c, 600)]
    assert reaches == sorted(reaches, reverse=True) and reaches[1] > 1.1 * hw.my.gap
    assert hw.new_force > 1.05 * hw.worn_force
    assert hw.run_up(hw.new_c)[0].peak("x").t < 0.8 * 40 / hw.my.alpha  # "the worst is over"
    # A student who is one step of the slider from the least damper still earns its marks.
    assert [hw.new_c - 1, hw.new_c] == pytest.approx([hw.true_new] * 2, rel=0.015)
    for c in (hw.worn_c, hw.new_c):
        at_full_spin = hw.amplitude.subs(hw.values).subs({hw.c: c, hw.omega: hw.full_spin})
        assert float(at_full_spin / hw.fast_amplitude.subs(hw.values)) == pytest.approx(1, abs=0.1)


def test_wheel_stays_on_the_floor_and_seesaw_tips_only_below_the_least_stiffness(draw):
    hw = solved("hw5", draw)
    assert hw.rolled.theta[-1] > 2 * np.pi and hw.normal.min() > 0
    assert hw.my.M * (hw.my.R**2 - hw.my.d**2) > hw.my.I_G  # Its mass fits inside its rim.
    notes = [hw.tip(factor * float(hw.least_K)).notes[0] for factor in (0.5, 2)]
    soft, stiff = (float(re.search(r"is ([\d.]+)°", note)[1]) for note in notes)
    assert soft > 50 and 2 <= stiff < 3


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("hw1", "offset peak_tension best_ramp slower_sway"),
        ("hw2", "depth rebound least_force best_k"),
        ("hw3", "swing_rate slide_rate torque ram_force best_angle top_speed"),
        ("hw4", "worn_c worn_force new_c new_force"),
        ("hw5", "period top_force furthest least_K"),
    ],
)
def test_numbers_copied_from_a_classmate_earn_nothing(name, answers):
    classmate = solved(name, 0)
    _, marks = solve(name, "b2", {key: getattr(classmate, key) for key in answers.split()})
    numeric = [
        list(marks.values())[i] for i in {"hw3": [2, 3, 4], "hw5": [1, 3, 4]}.get(name, [3, 4])
    ]
    assert numeric == [0] * len(numeric)


@pytest.mark.parametrize(
    ("name", "slip", "expected", "diagnosis"),
    [
        ("hw1", ("X + L1", "L1"), [1, 2, 1, 2], "seen from the trolley"),
        ("hw2", ("u * sp.sin(beta))", "u)"), [0, 3, 3, 3], "the whole speed"),
        ("hw2", ("+ m * g * p,", ","), [2, 2, 3, 3], "Gravity goes on"),
        ("hw2", ("rate * abs(rate)", "rate**2"), [2, 4, 0.5, 3], "loses the rate's sign"),
        ("hw3", ("theta - beta", "theta + beta"), [0, 2.5, 2.25, 3, 0], "bends down"),
        ("hw4", ("* sp.sqrt(k**2 + (c * omega) ** 2)", "* k"), [2, 4, 1, 3, 2.5], "damper stands"),
        ("hw4", ("my.left) / 3", "my.left)"), [2, 4, 3, 1], "There are three"),
        ("hw4", ("sp.sin(phi)", "sp.cos(phi)"), [0, 3], "from the vertical"),
    ],
)
def test_one_slip_is_named_and_later_work_built_on_it_earns_half(name, slip, expected, diagnosis):
    marks = list(solve(name, "a1", slip=slip, questions=len(expected))[1].values())
    assert marks == expected
    assert diagnosis in next(fault["message"] for mark in marks for fault in mark.faults)


def test_washers_limit_given_as_zero_gets_a_verdict_and_no_python_error(capsys):
    solve("hw4", "a1", slip=("m * e / (M + m)", "0"), questions=3)
    printed = capsys.readouterr().out
    assert "Not yet: At very high speed" in printed and "Could not check" not in printed


AMPLITUDE = "m * e * omega**2 / sp.sqrt((k - (M + m) * omega**2) ** 2 + (c * omega) ** 2)"
R, ZETA = "(omega / sp.sqrt(k / (M + m)))", "(c / (2 * sp.sqrt(k * (M + m))))"
GAIN = f"sp.sqrt((1 - {R}**2) ** 2 + (2 * {ZETA} * {R}) ** 2)"
FORCE = "amplitude * sp.sqrt(k**2 + (c * omega) ** 2)"
BALANCE = "m * landing_speed**2 / 2 + m * g * p, stored"
# The assignment, the last question that the change bears on, the model's form, and another.
FORMS = [
    ("hw1", 2, "X + L1", "0.5 * a * t**2 + L1"),
    ("hw1", 3, "* g *", "* 9.8 *"),
    ("hw1", 3, "+ g)", "+ 9.8)"),
    ("hw1", 3, "+ g)", "+ sp.Symbol('g'))"),
    ("hw1", 2, "eq_both = sp", "eq_load = eq_load.lhs - eq_load.rhs\neq_both = sp"),
    (
        "hw1",
        2,
        "eq_both = sp",
        "eq_load = sp.Eq(1, eq_load.lhs / m2 - eq_load.rhs / m2 + 1)\neq_both = sp",
    ),
    ("hw2", 2, "* g *", "* 9.8 *"),
    ("hw2", 1, "(u * sp.sin(beta)) ** 2 + 2 * g * h", "h * (2 * g + (u * sp.sin(beta)) ** 2 / h)"),
    ("hw2", 1, "sp.sin(beta)", "sp.cos(beta) * sp.tan(beta)"),
    ("hw2", 2, "sp.integrate(S, (p, 0, p))", "0.5 * k * p**2 + 0.1667 * b * p**6"),
    ("hw2", 2, "sp.integrate(S, (p, 0, p))", "b * p**6 * (1 + 3 * k / (b * p**4)) / 6"),
    ("hw2", 2, BALANCE, "landing_speed, sp.sqrt(2 * stored / m - 2 * g * p)"),
    ("hw2", 2, BALANCE, "1, stored / (m * landing_speed**2 / 2 + m * g * p)"),
    ("hw2", 4, "np.pi *", "3.14 *"),
    ("hw3", 2, "r * sp.cos(theta)", "r * sp.sin(theta) / sp.tan(theta)"),
    ("hw3", 2, "sp.simplify(J.det())", "J.det()\nJ = J.tolist()"),
    ("hw3", 2, "sp.simplify(J.det())", "-r - sp.Symbol('L') * sp.cos(beta)"),
    ("hw4", 3, AMPLITUDE, f"m * e / (M + m) * {R}**2 / {GAIN}"),
    ("hw4", 3, FORCE, f"m * e * omega**2 * sp.sqrt(1 + (2 * {ZETA} * {R}) ** 2) / {GAIN}"),
    ("hw4", 3, FORCE, "amplitude * c * sp.sqrt(omega**2 + (k / c) ** 2)"),
    ("hw4", 2, "amplitude = m *", "equation = equation.lhs - equation.rhs\namplitude = m *"),
    ("hw4", 3, "m * e / (M + m)", "sp.limit(amplitude, omega, sp.oo)"),
    ("hw4", 4, "np.sqrt(4 * np.pi**2 + delta**2)", "(2 * np.pi)"),
]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: f"{form[0]} {form[3][:40]}")
def test_right_answer_written_another_way_earns_every_mark_and_every_tick(form, capsys):
    name, questions, *slip = form
    marks = solve(name, "a1", slip=slip, questions=questions)[1].values()
    assert [mark.faults for mark in marks] == [[]] * questions
    assert {line[0] for line in capsys.readouterr().out.splitlines()} == {"✓"}


LAGRANGE = "[E.diff(q.diff(t)).diff(t) - E.diff(q) + Q for q, Q in {}]"
KINETIC = "(I_G + M * (R**2 + d**2 - 2 * R * d * sp.cos(theta))) * theta.diff(t) ** 2 / 2"
WHEEL = f"E = {KINETIC} + M * g * d * sp.cos(theta)\nwheel_equations = " + LAGRANGE.format(
    "[(theta, 0)]"
)
SEESAW = (
    "E = m * s.diff(t) ** 2 / 2 + (I_O + m * s**2) * phi.diff(t) ** 2 / 2 - k * s**2 / 2"
    " - K * phi**2 / 2 - m * g * s * sp.sin(phi)\nseesaw_equations = "
) + LAGRANGE.format("[(s, c * s.diff(t)), (phi, 0)]")
OWN_COORDINATE = """x_G, y_G = x - d * sp.sin(theta), R - d * sp.cos(theta)
wheel_equations = [
    sp.Eq(x.diff(t), R * theta.diff(t)),
    sp.Eq(M * sp.Matrix([x_G, y_G]).diff(t, 2), sp.Matrix([-f, N - M * g])),
    sp.Eq(I_G * theta.diff(t, 2), f * y_G - N * d * sp.sin(theta)),
]"""
VECTORS = """P = sp.Function("P")(t)
along, across = sp.Matrix([sp.cos(phi), sp.sin(phi)]), sp.Matrix([-sp.sin(phi), sp.cos(phi)])
force = -(k * s + c * s.diff(t)) * along - P * across + sp.Matrix([0, -m * g])
seesaw_equations = [sp.Eq(m * (s * along).diff(t, 2), force),
    I_O * phi.diff(t, 2) - P * s + K * phi]"""


def mark_model(text):
    """Run hw5 as far as the question that this model answers, and return its marks."""
    names = {"student_id": "a1", "wheel_equations": ..., "seesaw_equations": ...}
    cells = {slot.grade_id: slot.source for slot in assignment("hw5").slots} | {"answer": text}
    order = ["setup", "symbols", "answer", "wheel", "q1_wheel"]
    for name in order + ["seesaw", "q3_seesaw"] * ("seesaw_equations" in text):
        mark = run_cell(cells[name], names)
    return mark


@pytest.mark.parametrize(
    "text",
    [WHEEL, OWN_COORDINATE, SEESAW, VECTORS],
    ids=["Lagrange's wheel", "own coordinate", "Lagrange's seesaw", "vectors"],
)
def test_model_by_any_method_earns_every_mark_and_every_tick(text, capsys):
    assert mark_model(text) == 4
    printed = capsys.readouterr().out
    assert printed.count("✓") == 3 and "✗" not in printed


@pytest.mark.parametrize(
    ("text", "marks", "diagnosis"),
    [
        (
            WHEEL + "\nwheel_equations[0] = wheel_equations[0].subs(theta.diff(t) ** 2, 0)",
            2,
            "fixed pivot",
        ),
        (OWN_COORDINATE.replace("f * y_G - N", "f * y_G + N"), 0, "sign"),
        (OWN_COORDINATE.replace("sp.Eq(x.diff(t), R * theta.diff(t)),", ""), 0, "too few"),
        (SEESAW.replace("(phi, 0)", "(phi, -m * s * s.diff(t) * phi.diff(t))"), 2, "Coriolis"),
        (SEESAW.replace("c * s.diff(t)", "-c * s.diff(t)"), 1, "sign"),
        ("seesaw_equations = 3", 0, "equations"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_wrong_model_is_told_why_and_earns_its_special_cases(text, marks, diagnosis):
    mark = mark_model(text)
    assert mark == marks and diagnosis in mark.faults[0]["message"], mark.faults
