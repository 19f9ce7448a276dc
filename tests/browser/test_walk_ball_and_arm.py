"""Lessons 02 and 03 from top to bottom, doing what the page says with real keys and clicks."""

import re

from pytest import approx

from tests.browser.whole_page import assert_page_works
from tests.lab import NOTEBOOKS, in_view


def opened(lab, name):
    """Open a lesson with its players paused, which leaves the processor to the kernel."""
    return lab.open(NOTEBOOKS / name, run=False, reduced_motion="reduce")


def figure(view, words):
    return float(re.search(rf"{words} ([\d.]+)", view.text())[1])


def carry_on(notebook, index):
    """Click below a player, since a click on it made its own cell the active one."""
    notebook.click_cell(index + 1)


def is_right(verdict):
    return "Right:" in verdict.inner_text() and in_view(verdict)


def reset(view):
    with view.new_motion():
        view.press("Reset")


def test_a_student_gets_through_the_bouncing_ball(lab):
    with opened(lab, "02_bouncing_ball_contact.ipynb") as notebook:
        assert in_view(notebook.explorer(notebook.step_to("lesson.opening")).root)
        verdict = notebook.answer("catching_force = ...", "catching_force = m*u**2/(2*D)")
        assert "net" in verdict.inner_text() and in_view(verdict)
        assert is_right(notebook.answer("m*u**2/(2*D)", "m*u**2/(2*D) + m*g"))
        notebook.answer("harder_guess = ...", 'harder_guess = "floor"')
        spring = notebook.explorer(notebook.step_to("slow_motion(springy"))
        assert round(figure(spring, "N,")) == 44

        view = notebook.explorer(index := notebook.step_to("pk.explore(one_contact"))
        before = figure(view, "lasts")
        view.set("c", "1e6")
        assert before / figure(view, "lasts") == approx(10, rel=0.1)
        carry_on(notebook, index)

        view = notebook.explorer(index := notebook.step_to("pk.explore(side_view"))
        view.press("Pin")
        view.set("speed", 1.4)
        assert figure(view, "gap of") == 0.507
        reset(view)
        assert not view.player.get_by_role("button", name="Unpin").is_visible()
        view.set("d", 25)
        assert figure(view, "gap of") == approx(0.45, rel=0.03)
        carry_on(notebook, index)
        assert is_right(notebook.answer("half_damping = ...", "half_damping = 25"))

        law = "    if p <= 0:\n        return 0\n    return max(c*p*(1 + k*pdot), 0)"
        assert is_right(notebook.answer("    return ...", law))
        newton = "my_newton = sp.Eq(m * y.diff(t, 2), F - m * g"
        mine = notebook.explorer(notebook.edit(newton, newton + " - 0.5 * y.diff(t)"))
        assert figure(mine, "gap of") < 0.45
        notebook.step_to()
        assert_page_works(notebook)


def test_a_student_gets_through_the_jacobian(lab):
    with opened(lab, "03_two_link_jacobian.ipynb") as notebook:
        assert in_view(notebook.explorer(notebook.step_to("lesson.opening")).root)
        verdict = notebook.answer("elbow_degrees = ...", "elbow_degrees = -25")
        assert "From which line" in verdict.inner_text() and in_view(verdict)
        assert is_right(notebook.answer("elbow_degrees = -25", "elbow_degrees = -95"))
        notebook.answer("opposite_guess = ...", 'opposite_guess = "neither"')

        notebook.step_to("pk.explore(turn")
        lines = [
            "    vx = -np.sin(phi1)*rate1 - 0.8*np.sin(phi2)*rate2",
            "    vy = np.cos(phi1)*rate1 + 0.8*np.cos(phi2)*rate2",
            "    return vx, vy",
        ]
        assert is_right(notebook.answer("    return ...", "\n".join(lines)))

        view = notebook.explorer(index := notebook.step_to("pk.explore(every_direction"))
        view.set("L₂", 0.71)
        view.set("θ₂", 135)
        assert figure(view, "runs from") == approx(0.71, abs=0.01)
        carry_on(notebook, index)

        view = notebook.explorer(index := notebook.step_to("pk.explore(carry"))
        before = figure(view, "takes up to"), figure(view, "shoulder and")
        view.press("Pin")
        view.set("m₁", 4)
        assert figure(view, "takes up to") > before[0] and figure(view, "shoulder and") == before[1]
        assert view.player.get_by_role("button", name="Unpin").is_visible()
        carry_on(notebook, index)

        torques = "((elbow + tip)/2).jacobian([theta1, theta2]).T @ sp.Matrix([0, M*g])"
        assert is_right(notebook.answer("bar_torques = ...", f"bar_torques = {torques}"))
        notebook.step_to()
        assert_page_works(notebook)
