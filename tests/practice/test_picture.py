import numpy as np
import pytest
import sympy as sp

import pendulum_kit as pk

t, k = sp.symbols("t k", positive=True)
x = sp.Function("x")(t)


def release(force, stiffness=4):
    spring = pk.System(equations=[sp.Eq(x.diff(t, 2), force)], coordinates=[x], parameters=[k])
    return spring.simulate(duration=5, k=stiffness, x=1)


def draw(force, **values):
    run = release(force, **values)
    scene = pk.Scene(t=run.t)
    scene.dot((run.x, 0))
    scene.plot("x", run.x)
    scene.note("It is let go at 1 m.")
    scene.note(f"It ends at {run.x[-1]:.2g} m.")
    return scene


@pytest.fixture
def drawn(shown):
    def check(answer, **options):
        pk.Exercise(**{"expected": -k * x, "picture": draw} | options).check(
            answer
        )._ipython_display_()
        return shown[-1]

    return check


def test_the_right_answer_is_solid_and_the_students_is_its_ghost(drawn):
    scene = drawn(-k * x / 4)
    (ghost,) = scene.encode()["ghosts"]
    assert scene.plots["x"].series["x"] == pytest.approx(np.cos(2 * scene.t), abs=1e-6)
    assert ghost["marks"][0]["at"][0] == pytest.approx(np.cos(ghost["t"]), abs=1e-6)
    assert scene.notes[0] == "It is let go at 1 m."
    assert scene.notes[-1] == f"With your answer: It ends at {np.cos(5):.2g} m."


def test_a_runaway_is_drawn_until_it_blows_up(drawn):
    scene = drawn(2 * x**3)
    (ghost,) = scene.encode()["ghosts"]
    blow_up = 1.311  # the integral of 1 / sqrt(x^4 - 1), from 1 to infinity
    assert blow_up - 2 / 60 < ghost["t"][-1] < blow_up + 0.001  # to within two frames
    assert f"Your motion ends at {ghost['t'][-1]:.3g} s" in scene.notes[-1]
    with pytest.raises(pk.SolverError):
        release(2 * x**3)


def test_a_ghost_that_leaves_the_frame_or_the_real_numbers_is_explained(drawn):
    def point(answer):
        scene = pk.Scene()
        scene.dot((pk.Formulas(x=answer)(k=1).x, 0))
        return scene

    assert "outside the picture" in drawn(k * x).notes[-1]
    assert "no real value" in drawn(sp.sqrt(k - 2), expected=k, picture=point).notes[-1]
    assert "cannot be drawn" in drawn(sp.Symbol("stray") * x).notes[-1]


def test_both_answers_follow_the_sliders(drawn):
    view = drawn(-k * x / 4, sliders={"stiffness": pk.Slider(value=4, min=1, max=16)})
    view.sliders["stiffness"].value = 16
    (ghost,) = view.scene.encode()["ghosts"]
    assert ghost["marks"][0]["at"][0] == pytest.approx(np.cos(2 * ghost["t"]), abs=1e-6)


def goals(gains):
    run = release(-gains[0] * x - gains[1] * x.diff(t))
    if abs(run.x[run.t > 3]).max() > 0.02:
        yield "It has not settled after 3 s."
    if gains[0] > 20:
        yield "The force starts above 20 N."


@pytest.mark.parametrize(
    ("gains", "status", "words"),
    [
        ([9, 6], "right", "Well done"),
        (np.array([16.5, 7]), "right", "Well done"),
        ((9, 0.1), "wrong", "It has not settled after 3 s."),
        ([25, 10], "wrong", "The force starts above 20 N."),
        ([-1e6, 0], "wrong", "runs away"),
        (9, "wrong", "a list of 2"),
        ([k, 1], "unreadable", "no symbols"),
    ],
)
def test_a_design_is_judged_by_its_goals(gains, status, words):
    feedback = pk.Exercise(expected=[9, 6], goals=goals).check(gains)
    assert feedback.status == status and words in feedback.message
