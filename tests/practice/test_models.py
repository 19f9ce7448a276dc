"""Whole models of textbook systems, against their closed forms."""

import numpy as np
import pytest
import sympy as sp
from sympy import Eq, Matrix, cos, sign, sin
from sympy.physics.vector import dynamicsymbols

import pendulum_kit as pk
from pendulum_kit.practice.models import as_system

t = sp.Symbol("t")
m, m1, m2, M, g, L, R, mu, alpha, b, u = sp.symbols("m m1 m2 M g L R mu alpha b u", positive=True)
T, T2, N, f, inertia, length = sp.symbols("T T2 N f I length")
x, y, s, v, theta, mass, pull = dynamicsymbols("x y s v theta mass pull")
S, C = sin(alpha), cos(alpha)


def dd(quantity):
    return quantity.diff(t, 2)


def exercise(*equations, unknowns=(), events=(), **options):
    system = lambda: pk.System(equations, unknowns=unknowns, events=events)  # noqa: E731
    return pk.Exercise(expected=system, **{"ranges": {alpha: (0.1, 1.4)}} | options)


first, second, string = Eq(m1 * dd(x), m1 * g - T), Eq(m2 * dd(y), m2 * g - T), Eq(y, -x)
falls_freely = pk.Mistake(answer=Eq(dd(x), g), name="free fall", message="Does the string pull?")
atwood = exercise(Eq(dd(x), (m1 - m2) * g / (m1 + m2)), mistakes=[falls_freely])

block = Eq(m * dd(Matrix([x + s * C, -s * S])), N * Matrix([S, C]) - Matrix([0, m * g]))
under = Eq(M * dd(x), -N * S)
wedge = exercise(
    Eq(dd(x), -m * g * S * C / (M + m * S**2)), Eq(dd(s), (M + m) * g * S / (M + m * S**2))
)

along, about = Eq(m * dd(x), m * g * S - f), Eq(m * R**2 / 2 * dd(theta), f * R)
rolls = Eq(x.diff(t), R * theta.diff(t))
cylinder = exercise(Eq(dd(x), 2 * g * S / 3))

sliding = Eq(m * dd(x), m * g * S - mu * N * sign(x.diff(t)))
slope = exercise(Eq(dd(x), g * S - mu * g * C * sign(x.diff(t))))

burns = Eq(mass.diff(t), -b)
rocket = exercise(Eq(dd(y), b * u / mass - g * sp.exp(-t)), burns, ranges={mass: (1, 9)})

rod = Eq(x**2 + y**2, L**2)
pendulum = exercise(Eq(m * dd(x), -T * x / L), Eq(m * dd(y), -T * y / L - m * g), rod, unknowns=[T])

compound = exercise(Eq((M + m) * L**2 * dd(theta), -m * g * L * sin(theta)))
skid = mu * g * sign(x.diff(t) - R * theta.diff(t))
bowling = exercise(Eq(dd(x), -skid), Eq(dd(theta), 5 * skid / (2 * R)))


RIGHT = [
    (atwood, [first, second, string]),
    (atwood, pk.System([first, second, string], unknowns=[T])),
    (atwood, [first, second, Eq(x + y, length)]),
    (atwood, [first.subs(T, pull), second.subs(T, pull), Eq(dd(y), -dd(x))]),
    (atwood, [first, second, string, Eq((m1 + m2) * dd(x), (m1 - m2) * g), Eq(N, 2 * T)]),
    (atwood, [Eq((m1 + m2) * v.diff(t), (m1 - m2) * g), Eq(v, x.diff(t))]),
    (atwood, ((m1 + m2) * x.diff(t) ** 2 / 2 - (m1 - m2) * g * x).diff(t)),
    (wedge, [block, under]),
    (wedge, [block.lhs - block.rhs, under, Eq(T, M * g + N * C)]),
    (cylinder, [along, about, rolls, Eq(N, m * g * C)]),
    (cylinder, [along, Eq(inertia * dd(theta), f * R), Eq(inertia, m * R**2 / 2), rolls]),
    (cylinder, [along, Eq(about.lhs, -about.rhs), Eq(x, -R * theta)]),
    (cylinder, Eq(dd(x), 0.667 * g * S)),
    (cylinder, [Eq(dd(x), 0.667 * g * S), along, about, rolls]),
    (slope, [sliding.subs(N, abs(N)), Eq(0, N - m * g * C)]),
    (rocket, [Eq(mass * dd(y), -u * mass.diff(t) - mass * g * sp.exp(-t)), burns]),
    (pendulum, [Eq(dd(x), N * x), Eq(dd(y), N * y - g), rod]),
    (pendulum, [Eq(x, L * sin(theta)), Eq(y, -L * cos(theta)), L * dd(theta) + g * sin(theta)]),
]


@pytest.mark.parametrize(("asked", "answer"), RIGHT)
def test_a_model_with_the_same_accelerations_is_right_in_any_form(asked, answer):
    feedback = asked.check(answer)
    assert feedback, feedback.message


WRONG = [
    (atwood, [first], "too-few", "`T`"),
    (atwood, [first, second], "too-few", "`y`"),
    (atwood, [first, second.subs(T, T2), string], "too-few", "`T2`"),
    (atwood, [Eq(m1 * dd(x), m1 * g), Eq(T, 0)], "free fall", "string"),
    (atwood, [Eq(m1 * dd(x), m1 * g + T), second, string], "sign", "`T` in equation 1"),
    (atwood, [first, Eq(m2 * dd(y), m2 * g), string], "missing-force", "equation 2."),
    (atwood, [first, Eq(T, m2 * g)], "at-rest", "equation 2"),
    (atwood, Eq(m1 * dd(x), m1 * g - m2 * g), "at-rest", "tension"),
    (atwood, [first.subs(g, 1), second.subs(g, 1), string], "missing-symbol", "`g`"),
    (compound, Eq(M * L**2 * dd(theta), -m * g * L * sin(theta)), "missing-inertia", "inertia"),
    (bowling, [Eq(dd(x), -skid), Eq(dd(theta), 0)], "missing-term", "equation 2"),
    (cylinder, Eq(abs(dd(x)), 0.667 * g * S), "two-motions", "signs"),
    (atwood, [first.subs(dd(x), x.diff(t)), second, string], "wrong-symbol", "`x.diff(t)`"),
    (cylinder, Eq(abs(dd(x)), 2 * g * S / 3), "two-motions", "signs"),
    (cylinder, Eq(dd(x) ** 2, (2 * g * S / 3) ** 2), "two-motions", "signs"),
    (atwood, [first, second, string, Eq(m1 * g, m2 * g)], "never-holds", "equation 4"),
    (wedge, [block, Eq(M * dd(x), N * S)], "sign", "equation 2."),
    (wedge, [block, under.subs(S, C)], "sine-cosine", "equation 2."),
    (cylinder, Eq(dd(x), 0.67 * g * S), "close", "digits"),
    (slope, [sliding.subs(sign(x.diff(t)), 1), Eq(N, m * g * C)], "direction", "reverse"),
    (slope, [sliding.subs(mu, 0), Eq(N, m * g * C)], "missing-force", "equation 1."),
    (rocket, Eq(dd(y), b * u / mass - g * sp.exp(-t)), "too-few", "`mass.diff(t)`"),
    (pendulum, [Eq(dd(x), N * x), Eq(dd(y), N * y + g), rod], "sign", "equation 2"),
]


@pytest.mark.parametrize(("asked", "answer", "cause", "words"), WRONG)
def test_a_wrong_model_is_told_its_cause_and_where_to_look(asked, answer, cause, words):
    feedback = asked.check(answer)
    assert (feedback.status, feedback.cause) == ("wrong", cause), feedback.message
    assert words in feedback.message


def test_equations_that_contradict_each_other_are_named():
    feedback = slope.check([sliding, Eq(N, m * g * C), Eq(N, m * g)])
    assert "contradiction" in feedback.cause and "equation 2 and equation 3" in feedback.message


def test_one_slip_in_two_equations_is_not_taken_for_two_kinds_of_slip():
    speed_squared = x.diff(t) ** 2 + y.diff(t) ** 2

    def flight(drag):
        return [Eq(dd(x), -drag * x.diff(t)), Eq(dd(y), -g - drag * y.diff(t))]

    shell = exercise(*flight(b * sp.sqrt(speed_squared)))
    assert shell.check(flight(b * speed_squared)).cause == "power"


def test_a_model_that_differs_only_in_a_distant_branch_is_wrong():
    wall = exercise(Eq(dd(x), -sp.Max(x - 500, 0)))
    assert wall.check([Eq(dd(x), -N), Eq(N, sp.Max(x - 500, 0))])
    assert not wall.check(Eq(dd(x), -2 * sp.Max(x - 500, 0)))


@pytest.mark.parametrize("answer", ["m1*a", 3, [first, x == y], lambda: 1])
def test_what_is_no_model_is_refused_in_words(answer):
    feedback = atwood.check(answer)
    assert feedback.status == "unreadable" and feedback.cause != "error"


def test_a_wrong_model_moves_beside_the_true_one_with_the_same_events(shown):
    def draw(system):
        runs.append(system.simulate(m1=3, m2=1, g=10))
        return runs[-1]

    runs, lands = [], pk.Event(when=x > 1, stop=True)
    asked = exercise(first, Eq(m2 * dd(x), T - m2 * g), unknowns=[T], events=[lands], picture=draw)
    asked.check([first.subs(T, N), second.subs(T, N), Eq(y, -2 * x)])._ipython_display_()
    right, yours = runs
    assert right.t[-1] == pytest.approx(np.sqrt(2 / 5))
    assert yours.t[-1] == pytest.approx(np.sqrt(2 / 4))  # (m1 + 2 m2) a = (m1 - m2) g
    assert yours.x[-1] == pytest.approx(1) and shown[-1].encode()["ghosts"]


def test_a_students_model_can_be_simulated_with_no_right_answer():
    system = as_system([first, second, string], [x], [m1, m2, g])
    assert system.simulate(m1=3, m2=1, g=10).at(1).x == pytest.approx(2.5)
    with pytest.raises(ValueError, match="do not determine `T`"):
        as_system([first], [x], [m1, m2, g])


@pytest.mark.parametrize(
    "law",
    [sp.Max(0, L + x - y), abs(L + x - y), sign(x - y), sp.Piecewise((x - y, x > y), (0, True))],
)
def test_a_force_of_ones_own_may_be_defined_with_a_switch(law):
    buffer = exercise(Eq(m1 * dd(x), -b * law), Eq(m2 * dd(y), b * law))
    assert buffer.check([Eq(N, b * law), Eq(m1 * dd(x), -N), Eq(m2 * dd(y), N)])


def test_a_narrow_bump_is_compared():
    bump = sp.exp(-(((t - 3.3) / 0.01) ** 2))
    assert not exercise(Eq(dd(x), bump - x), ranges={t: (0, 10)}).check(Eq(dd(x), -x))
    assert not pk.equivalent(m, m + b * sp.exp(-((T - 50) ** 2)))


@pytest.mark.parametrize("at_rest", [[(0, Eq(x.diff(t), 0))], [(b, x.diff(t) < 0)]])
def test_an_author_is_told_that_a_body_at_rest_cannot_be_compared(at_rest):
    friction = sp.Piecewise(*at_rest, (-b, x.diff(t) > 0), (-g, True))
    with pytest.raises(ValueError, match="at rest"):
        exercise(Eq(dd(x), g + friction)).check(Eq(dd(x), g))
