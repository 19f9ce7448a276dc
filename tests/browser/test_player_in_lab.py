"""The player among JupyterLab's keys, scrolling and kernel, and on other screens and paper."""

import shutil
import subprocess

import matplotlib.image
import pytest
from scipy import ndimage

from pendulum_kit.display import bundle
from tests.lab import PANEL, in_view, require

SETUP = """
import numpy as np, pendulum_kit as pk

def roll(v=1, c=100, x=0, y=0):
    while v > 9:
        pass
    t = np.linspace(0, 2, 21)
    scene = pk.Scene(t=t, x_limits=(-4, 4), y_limits=(-2, 2))
    scene.ball((0, 0), 1.5, color="#ff0000")
    scene.handle((x, y), ("x", "y"))
    return scene

sliders = {
    "v": pk.Slider(value=0.62001, min=0, max=10, unit="m/s"),
    "c": pk.Slider(value=100, min=1, max=1e6, log=True),
    "x": pk.Slider(value=0, min=-30, max=30, unit="m"),
    "y": pk.Slider(value=0, min=-3, max=3, unit="m"),
}
speed = pk.Exercise(title="Speed", expected=2, hints=["Two."], solution="2", ghost=lambda v: roll())
"""
PADDING = "# A long cell.\n" * 30
CELLS = [SETUP, "view = pk.explore(roll, sliders)", PADDING, "speed.check(...)", PADDING]
CELLS += ["pk.show(roll())"]


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open(CELLS, has_touch=True) as notebook:
        yield notebook
        assert notebook.problems == []


@pytest.fixture
def view(notebook):
    view = notebook.explorers()[0].show()
    with view.new_motion():
        view.press("Reset")
    return view


def scrolled(page):
    return page.locator(".jp-WindowedPanel-outer").evaluate("outer => outer.scrollTop")


@pytest.fixture(scope="module")
def read_typed(lab):
    with lab.window() as window:
        page = window.new_page()
        page.add_script_tag(content=bundle.script("typed.js"))
        scale = {"label": "L (m)", "value": 1, "min": -20, "max": 2000, "step": 0.01}
        yield lambda text: page.evaluate("(given) => readTyped(...given)", [text, scale])


@pytest.mark.parametrize(
    ("text", "value", "remark"),
    [
        *[(text, 1.5, "") for text in ["1.5", "1,5", " +1.50 m", "1.5m", "15e-1", "1,50"]],
        *[(text, 1.5, "") for text in ["１．５", "１。５", "１，５　ｍ", "15×10⁻¹"]],
        *[(text, 1000, "") for text in ["1 000", "1e3", "10^3", "10³", "1×10^3", "1,000.0"]],
        *[(text, -20, "") for text in ["−20", "－２０", "ー２０"]],
        ("0,500", 0.5, ""),
        ("", 1, ""),
        ("1,500", 1, "“1,500” could be 1.5 or 1500, so L stays at 1."),
        ("50 cm", 1, "“50 cm” is not a number in m, so L stays at 1."),
        ("1.0.5", 1, "“1.0.5” is not a number in m, so L stays at 1."),
        ("-21", -20, "L goes from −20 to 2000, so −21 became −20."),
        ("1e999", 2000, "L goes from −20 to 2000, so ∞ became 2000."),
        ("0.123", 0.12, "L moves in steps of 0.01, so 0.123 became 0.12."),
    ],
)
def test_typed_text_is_taken_as_meant_or_explained(read_typed, text, value, remark):
    assert read_typed(text) == {"value": value, "remark": remark}


def test_sliders_keep_their_rows_of_three_on_a_narrow_window(view):
    try:
        for width in (1024, 720):
            view.page.set_viewport_size({"width": width, "height": 768})
            view.show()
            tops = [round(view.slider(label).bounding_box()["y"]) for label in "vcxy"]
            assert tops[0] == tops[1] == tops[2] < tops[3]
            assert view.slider("v").locator(".noUi-base").bounding_box()["width"] > 100
    finally:
        view.page.set_viewport_size({"width": 1366, "height": 768})


def test_typing_replaces_the_number_in_a_box(notebook, view):
    view.set("x", "−20")
    view.set("y", "1,5")
    assert (view.value("x"), view.value("y")) == (-20, 1.5)
    with view.new_motion():  # The slider has the focus, and a digit goes into its box.
        view.page.keyboard.type("2.5")
        view.page.keyboard.press("Shift+Enter")
    assert view.value("y") == 2.5 and notebook.cells()[1]["cell_type"] == "code"
    view.type("y", "abc")
    assert "so y stays at 2.5" in view.player.get_by_role("alert").inner_text()


def test_a_visit_to_a_box_does_not_round_it_and_arrows_move_a_little(notebook, view):
    view.slider("v").locator(".widget-readout").click()
    view.canvas.click(position={"x": 5, "y": 250})
    assert notebook.evaluate("view.sliders['v'].value") == "0.62001"
    for label, key, value in [("v", "ArrowRight", 0.7), ("c", "ArrowLeft", 90)]:
        with view.new_motion():
            view.slider(label).locator(".noUi-handle").press(key)
        assert view.value(label) == value


@pytest.mark.parametrize("place", ["canvas", "text=Pin", "[type=range]", ".widget-readout"])
def test_jupyters_keys_work_after_a_click_on_the_player(notebook, view, place):
    view.root.locator(place).last.click()
    before = notebook.path.stat().st_mtime_ns
    view.page.keyboard.press("Control+s")
    for _ in range(300):
        view.page.wait_for_timeout(50)
        if notebook.path.stat().st_mtime_ns != before:
            break
    assert notebook.path.stat().st_mtime_ns != before
    assert notebook.shift_enter() == 1
    notebook.wait_until_still()
    assert in_view(notebook.explorer(1).root)


def test_verdict_and_its_picture_are_in_view_after_shift_enter(notebook):
    verdict = notebook.answer("speed.check(...)", "speed.check(3)")
    assert "Not yet" in verdict.inner_text()
    assert in_view(verdict) and in_view(notebook.explorer(3).player)


def test_a_swipe_scrolls_the_page_except_on_a_handle(view):
    touch = view.page.context.new_cdp_session(view.page)

    def swipe_up(from_centre):
        box = view.canvas.bounding_box()
        x, y = box["x"] + box["width"] / 2 + from_centre, box["y"] + box["height"] / 2
        for kind, rise in [("touchStart", 0), *(("touchMove", 15 * n) for n in range(1, 6))]:
            points = [{"x": x, "y": y - rise}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        view.settle()

    before = scrolled(view.page)
    swipe_up(0)
    view.slider("y").get_by_text("1.19").wait_for()
    assert scrolled(view.page) == before
    swipe_up(200)
    assert scrolled(view.page) > before + 30 and view.value("y") == 1.19


def test_full_screen_magnifies_the_picture_and_keeps_its_sliders_and_handles(notebook, view):
    before = view.canvas.bounding_box()
    view.press("Full screen")
    view.player.get_by_role("button", name="Leave full screen").wait_for()
    view.settle()
    box = view.canvas.bounding_box()
    assert box["width"] > 1300 and box["height"] > 600
    assert view.slider("v").evaluate("row => parseFloat(getComputedStyle(row).fontSize)") > 20
    view.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    with view.new_motion():
        view.page.mouse.down()
        view.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 4)
        view.page.mouse.up()
    view.slider("y").get_by_text("1.1").wait_for()
    view.drag("x", 0.75)
    assert view.value("x") == pytest.approx(15, abs=0.5)
    view.press("Leave full screen")
    notebook.wait_until_still()
    assert view.canvas.bounding_box() == before


def red_discs(pdf):
    """Return the width over the height of each red patch on the pages."""
    require(shutil.which("pdftoppm"), "pdftoppm")
    subprocess.run(["pdftoppm", "-png", "-r", "50", pdf, pdf.with_suffix("")], check=True)
    shapes = []
    for page in pdf.parent.glob(f"{pdf.stem}-*.png"):
        image = matplotlib.image.imread(page)
        patches, _ = ndimage.label((image[..., 0] > 0.9) & (image[..., 1] < 0.1))
        sizes = [patches[where].shape for where in ndimage.find_objects(patches)]
        shapes += [width / height for height, width in sizes if height > 20]
    return shapes


def test_every_figure_prints_round_and_without_buttons_seen_or_not(lab, notebook, tmp_path):
    notebook.run_cell(3, "speed.check(3)")
    notebook.render_every_cell()
    notebook.command("docmanager:save")
    # JupyterLab's Print command prints this page with its scripts off; an export has them on.
    address = f"{lab.url}/nbconvert/html/{notebook.path.name}?token={lab.token}"
    exported = tmp_path / "exported.html"
    exported.write_bytes(notebook.page.request.get(address).body())
    for scripts in (True, False):
        with lab.window(offline=True, java_script_enabled=scripts) as window:
            page, pdf = window.new_page(), tmp_path / f"scripts_{scripts}.pdf"
            page.route("http*://**", lambda route: route.abort())
            page.goto(exported.as_uri())
            page.pdf(path=pdf)
        assert red_discs(pdf) == pytest.approx([1, 1, 1], abs=0.05), pdf.name
        assert b"CSV" not in subprocess.check_output(["pdftotext", pdf, "-"])


def test_interrupt_stops_an_endless_slider_function(notebook, view):
    view.type("v", 10)
    view.player.get_by_text("Solving").wait_for()
    notebook.command("notebook:interrupt-kernel")
    view.player.get_by_text("The calculation was interrupted").wait_for()
    view.set("v", 2)


@pytest.mark.parametrize(("end", "speed"), [("restart", 3), ("shutdown", 4)])
def test_sliders_say_so_when_their_kernel_has_gone(notebook, end, speed):
    notebook.run_all()
    view = notebook.explorers()[0].show()
    view.set("v", speed)
    view.page.evaluate(f"{PANEL}.sessionContext.session.kernel.{end}()")
    view.player.get_by_text("Run this cell again").wait_for()
    view.slider("v").locator(".noUi-base").click(force=True)
    assert view.value("v") == speed
