"""The assignments are well-posed and true for any id.

Each hidden test reaches its value by another route than the model solution: other equations, a
closed form, or moments in place of a Jacobian. Full marks therefore check the physics of both.
"""

import ast
import functools
import os
import random
from types import SimpleNamespace

import numpy as np
import pytest

from instructor.assignment import find_assignment, load_assignment
from pendulum_kit import coursework

DRAWS = int(os.environ.get("PENDULUM_KIT_DRAWS", 2))  # half ids, half corners of the ranges


@functools.cache
def assignment(name):
    return load_assignment(find_assignment(name))


def solve(name, student_id, copied=None, slip=("", ""), *, questions=99):
    """Run the source notebook up to a question, and return its names and each test's marks."""
    names, marks = {}, {}
    assert any(slip[0] in slot.source for slot in assignment(name).slots if slot.role == "answer")
    for slot in assignment(name).slots:
        if slot.role == "id":
            names["student_id"] = student_id
        elif slot.is_code and len(marks) < questions and "diagram" not in slot.grade_id:
            source = slot.source.replace(*slip) if slot.role == "answer" else slot.source
            body = ast.parse(source).body
            last = body.pop().value if slot.role == "test" else ast.Constant(None)
            exec(compile(ast.Module(body, []), name, "exec"), names)
            mark = eval(ast.unparse(last), names)
            if slot.role == "test":
                marks[slot.grade_id] = mark
            if slot.role == "answer" and copied:
                names.update(copied)
    return SimpleNamespace(**names), marks


@pytest.fixture(params=range(DRAWS))
def solved(request, monkeypatch, capsys):
    draw, choose = coursework.own_numbers, random.Random(request.param).choice

    def corner(student_id, label, **ranges):
        ends = {name: (choose(limits[:2]),) * 2 + (1,) for name, limits in ranges.items()}
        return draw(student_id, label, **ends)

    def run(name):
        if request.param % 2:
            monkeypatch.setattr(coursework, "own_numbers", corner)
        names, marks = solve(name, f"student{request.param}")
        assert [mark.faults for mark in marks.values()] == [[]] * 5, names.my
        assert marks == {q.id: q.points for q in assignment(name).questions if not q.written}
        checks = capsys.readouterr().out.splitlines()
        assert {line[0] for line in checks} == {"✓"}, (names.my, checks)
        return names

    return run


def test_crane_has_taut_ropes_and_one_quiet_ramp(solved):
    hw = solved("hw1")
    assert hw.run.pull.min() > 0
    assert hw.offset < -0.1
    assert 0.1 < hw.slower_sway < 1  # "tens of centimetres"
    assert hw.sway_after(hw.best_ramp) < hw.slower_sway / 15  # what remains is the fast mode
    assert hw.sway_after(hw.best_ramp / 2) > hw.slower_sway
    # A student who is one 0.02 s step from the best ramp still reads a sway that earns its marks.
    for slip in (-0.02, 0.02):
        assert hw.sway_after(1.5 * (hw.best_ramp + slip)) == pytest.approx(hw.true_sway, rel=0.015)


def test_mat_has_one_gentlest_stiffness_away_from_the_start(solved):
    hw = solved("hw2")
    peaks = np.array([hw.peak_force(power) for power in np.linspace(np.log10(300), 5.47, 12)])
    assert np.count_nonzero(np.diff(np.sign(np.diff(peaks)))) == 1
    assert hw.peak_force(np.log10(hw.my.k)) > 1.05 * hw.least_force
    assert hw.least_force > 20 * hw.my.m * 9.8
    assert hw.deepest(0) < 0.998 * hw.depth  # so that leaving out gravity shows
    assert (
        hw.ball_on(300).simulate(height=0.15, velocity=-hw.arrival, duration=0.3).height.min() > 0
    )


def test_held_levers_drift_backwards_and_the_rates_must_change(solved):
    hw = solved("hw3")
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


def test_washer_needs_a_firmer_damper_which_shakes_the_floor_more(solved):
    hw = solved("hw4")
    reaches = [hw.true_reach(c) for c in (20, hw.worn_c, hw.new_c, 600)]
    assert reaches == sorted(reaches, reverse=True) and reaches[1] > 1.1 * hw.my.gap
    assert hw.new_force > 1.05 * hw.worn_force
    assert hw.run_up(hw.new_c)[0].peak("x").t < 0.8 * 40 / hw.my.alpha  # "the worst is over"
    # A student who is one step of the slider from the least damper still earns its marks.
    assert [hw.new_c - 1, hw.new_c] == pytest.approx([hw.true_new] * 2, rel=0.015)
    for c in (hw.worn_c, hw.new_c):
        at_full_spin = hw.amplitude.subs(hw.values).subs({hw.c: c, hw.omega: hw.full_spin})
        assert float(at_full_spin / hw.fast_amplitude.subs(hw.values)) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("hw1", "offset peak_tension best_ramp slower_sway"),
        ("hw2", "depth rebound least_force best_k"),
        ("hw3", "swing_rate slide_rate torque ram_force best_angle top_speed"),
        ("hw4", "worn_c worn_force new_c new_force"),
    ],
)
def test_numbers_copied_from_a_classmate_earn_nothing(name, answers):
    classmate, _ = solve(name, "a1")
    _, marks = solve(name, "b2", {key: getattr(classmate, key) for key in answers.split()})
    numeric = list(marks.values())[2 if name == "hw3" else 3 :]
    assert numeric == [0] * len(numeric)


@pytest.mark.parametrize(
    ("name", "slip", "expected", "diagnosis"),
    [
        ("hw1", ("X + L1", "L1"), [1, 2, 1, 2, 0], "seen from the trolley"),
        ("hw2", ("u * sp.sin(beta))", "u)"), [0, 3, 3, 3, 0], "the whole speed"),
        ("hw2", ("+ m * g * p,", ","), [2, 2, 3, 3, 3], "Gravity goes on"),
        ("hw2", ("rate * abs(rate)", "rate**2"), [2, 4, 0.5, 3, 3], "loses the rate's sign"),
        ("hw3", ("theta - beta", "theta + beta"), [0, 2.5, 2.25, 3, 0], "bends down"),
        ("hw4", ("* sp.sqrt(k**2 + (c * omega) ** 2)", "* k"), [2, 4, 1, 3, 2.5], "damper stands"),
        ("hw4", ("my.left) / 3", "my.left)"), [2, 4, 3, 1, 3], "There are three"),
        ("hw4", ("sp.sin(phi)", "sp.cos(phi)"), [0, 3, 3, 4, 3], "from the vertical"),
    ],
)
def test_one_slip_is_named_and_later_work_built_on_it_earns_half(name, slip, expected, diagnosis):
    marks = list(solve(name, "a1", slip=slip)[1].values())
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
