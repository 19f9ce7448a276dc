"""Lessons 00 and 01, followed word for word with real keys and clicks."""

import re

import pytest

from tests.browser.whole_page import assert_page_works
from tests.lab import NOTEBOOKS, in_view


def says(verdict, words):
    """Return whether a verdict is on the screen and holds these words."""
    return in_view(verdict) and words in verdict.inner_text()


def has_ghost(view):
    return view.player.get_by_role("button", name="Unpin", exact=True).is_visible()


def reset(view):
    with view.new_motion():
        view.show().press("Reset")


def test_lesson_00_goes_as_the_page_says(lab):
    with lab.open(NOTEBOOKS / "00_start_here.ipynb", run=False) as notebook:
        notebook.page.evaluate("window.jupyterapp.shell.expandLeft()")  # As JupyterLab opens.
        notebook.page.locator(".jp-CodeCell .cm-content").first.click()
        opening = notebook.shift_enter()
        view = notebook.explorer(opening)
        notebook.wait_until_still()
        assert in_view(view.root) and in_view(view.player.get_by_role("button", name="CSV"))
        assert view.time() > 0
        notebook.page.emulate_media(reduced_motion="reduce")  # Later players wait, to save time.

        view.set("L", 0.5)
        view.press("Pin")
        view.set("L", 2)
        assert has_ghost(view)
        notebook.click_cell(opening + 1)
        assert says(notebook.answer("guess = ...", 'guess = "faster"'), "You predict")
        reset(view)
        assert view.value("L") == 1 and not has_ghost(view)
        view.press("Pin")
        view.set("m", 10)
        assert has_ghost(view)
        notebook.click_cell(notebook.find("heavier.reveal"))
        assert "The answer is same" in notebook.cell(notebook.step_to("reveal")).inner_text()

        right, wrong = (
            "acceleration = -g / L * sp.sin(theta)",
            "acceleration = g / L * sp.sin(theta)",
        )
        assert says(notebook.answer("acceleration = ...", right), "Right")
        assert says(notebook.answer(right, wrong), "away from the bottom")
        assert "Hint 1 of 2" in notebook.cell(notebook.step_to("swing.hint")).inner_text()
        assert says(notebook.answer("hint()", "solution()"), "Worked solution")
        taut_only = "if stretch > 0:\n        return k * stretch"
        assert says(notebook.answer("return ...", taut_only), "return")
        assert says(notebook.answer("k * stretch", "k * stretch\n    return 0"), "Right")

        sliders = notebook.step_to("pk.explore(swing")
        notebook.explorer(sliders).set("L", 2)
        notebook.click_cell(sliders + 1)
        assert "0.010000 rad" in notebook.cell(notebook.step_to("small =")).inner_text()
        notebook.edit("solutions[0]", "solutions[0] - 0.5 * theta.diff(t)")
        assert "is 0.006" in notebook.cell(notebook.step_to("small =")).inner_text()
        assert notebook.explorer(sliders).show().value("L") == 2
        notebook.step_to()
        assert_page_works(notebook)


@pytest.mark.parametrize("firefox", [False, True], ids=["Chromium", "Firefox"])
def test_lesson_01_goes_as_the_page_says(lab, firefox):
    path = NOTEBOOKS / "01_double_pendulum_derivation.ipynb"
    with lab.open(path, run=False, firefox=firefox, reduced_motion="reduce") as notebook:

        def answer(name, value):
            return notebook.answer(f"{name} = ...", f"{name} = {value}")

        notebook.click_cell(0)
        opening = notebook.explorer(notebook.step_to("lesson.opening"))
        assert in_view(opening.root) and "rust" in opening.text()
        assert says(answer("vx_fly", "(vx1 + vx2) / 2"), "Right")
        assert says(answer("bottom_guess", '"equal"'), "You predict")
        assert says(answer("force_across", "-m1 * g * sp.sin(theta1)"), "What else is attached")
        assert says(answer("start_vector", "[-sp.pi / 9, 1.5, sp.pi / 3, 0]"), "Right")

        sliders = notebook.step_to("pk.explore(swing")
        view = notebook.explorer(sliders)
        assert in_view(view.root) and "trusted to its end" in view.text()
        for before_pin, after_pin in [
            ({}, {"m₁": 4, "m₂": 2}),
            ({}, {"g": 1.6}),
            ({"θ₁": 140, "θ₂": 140}, {"θ₂": 141}),
        ]:
            for label, value in before_pin.items():
                view.set(label, value)
            view.press("Pin")
            for label, value in after_pin.items():
                view.set(label, value)
            assert has_ghost(view)
            reset(view)
            assert not has_ghost(view)

        notebook.click_cell(sliders + 1)
        assert says(answer("greatest_tension", 'motion.peak("T1").value'), "Right")
        assert says(answer("T1_at_bottom", "(m1 + m2) * g"), "centripetal")
        assert says(answer("high_guess", '"push"'), "You predict")
        assert "and so it is" in notebook.cell(notebook.step_to("high.reveal")).inner_text()
        check = notebook.step_to("difference =")

        view.show()
        for label, value in {"L₁": 0.1, "L₂": 0.1, "θ₁": 150, "θ₂": 150}.items():
            view.set(label, value)
        assert float(re.search(r"only until t = ([\d.]+) s", view.text())[1]) < 5

        notebook.click_cell(check + 1)
        assert says(answer("energy_rate", "-b * (vx2**2 + vy2**2)"), "Right")
        view = notebook.explorer(notebook.step_to("pk.explore(my_swing"))
        view.pause_at(0.5)
        view.set("b", 100)
        assert notebook.explorer(notebook.edit("-b * vx2,", "-b * (vx2 - 5),")).value("b") == 100
        notebook.step_to()
        assert_page_works(notebook)
