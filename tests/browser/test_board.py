"""What the player writes on its picture, and where, in a bare page as in an export or the book."""

import itertools
import shutil

import numpy as np
import pytest

import pendulum_kit as pk
from pendulum_kit.display import bundle
from pendulum_kit.display.saved import saved_output
from tests.browser.test_view3d import RED, box_of, picture, where
from tests.lab import Explorer, in_view

# Notes the box of each text that is drawn, as left, top, right and bottom.
RECORD_TEXT = """() => { const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const size = this.measureText(text);
        (window.written ??= {})[text] = [
            x - size.actualBoundingBoxLeft, y - size.actualBoundingBoxAscent,
            x + size.actualBoundingBoxRight, y + size.actualBoundingBoxDescent];
        fillText.call(this, text, x, y);
    }; }"""


@pytest.fixture(scope="module")
def page(lab):
    with lab.window(reduced_motion="reduce") as window:
        page = window.new_page()
        page.evaluate(RECORD_TEXT)
        yield page


def play(page, scene, body="<body>"):
    page.evaluate("window.written = {}")
    page.set_content(body + saved_output(scene.encode(), still=False)["text/html"])
    return Explorer(page.locator("body")).show()


def test_crowded_labels_cover_neither_each_other_nor_a_bob(page):
    t = np.linspace(0, 1, 11)
    scene = pk.Scene(t=t, x_limits=(-2, 2), y_limits=(-2, 2))
    scene.ball((0, 0), 0.25, color="#ff0000")
    names = ["T₁", "m₁g", "θ₂", "normal force"]
    for index, name in enumerate(names):
        scene.arrow((0, 0), (0.3 * np.cos(6 * t * index), 0.3 * np.sin(6 * t)), label=name)
    view = play(page, scene)
    for fraction in t:
        view.pause_at(fraction)
        left, top, right, bottom = box_of(where(picture(view), RED))
        centre, written = np.array([left + right, top + bottom]) / 2, page.evaluate("written")
        boxes = [np.reshape(written[name], (2, 2)) for name in names]
        for one, other in itertools.combinations(boxes, 2):
            assert (one[1] < other[0]).any() or (other[1] < one[0]).any()
        for box in boxes:
            assert np.hypot(*centre.clip(*box) - centre) > (right - left) / 2 - 2


def test_each_decade_of_a_logarithmic_axis_is_as_wide_as_the_next(page):
    scene = pk.Scene()
    x = np.geomspace(0.01, 100, 50)
    scene.plot("Gain", 5000 + x, x=x, x_label="r", log="x")
    play(page, scene)
    page.wait_for_function("'100' in written")
    written = page.evaluate("written")
    middles = [np.mean(written[tick][::2]) for tick in ("0.01", "0.1", "1", "10", "100")]
    assert np.diff(middles) == pytest.approx(np.ptp(middles) / 4, abs=2)


def test_a_ghost_that_runs_away_leaves_the_right_curve_readable(page):
    t = np.linspace(0, 10, 200)
    scene, ghost = pk.Scene(t=t), pk.Scene(t=t)
    scene.plot("x", np.sin(t), colors=["#ff0000"])
    ghost.plot("x", np.exp(3 * t))
    scene.ghost(ghost)
    rows = np.nonzero(where(picture(play(page, scene))[30:], RED))[0]
    assert np.ptp(rows) > 40


def test_full_screen_on_an_upright_phone_shows_the_plots_and_a_readable_caption(page):
    scene = pk.Scene(t=[0, 1])
    scene.ball((0, 0))
    for title in "abc":
        scene.plot(title, [0, 1])
    page.set_viewport_size({"width": 390, "height": 700})
    view = play(page, scene, '<body data-theme="dark" style="color: white">')
    view.press("Full screen")
    view.player.get_by_role("button", name="Leave full screen").wait_for()
    view.settle()
    canvas, controls = view.canvas.bounding_box(), page.locator(".pk-controls")
    assert 500 < canvas["y"] + canvas["height"] <= controls.bounding_box()["y"] + 1
    assert in_view(controls)
    colors = page.locator(".pk-caption").evaluate(
        "p => [getComputedStyle(p).color, getComputedStyle(p.parentElement).backgroundColor]"
    )
    assert colors == ["rgb(232, 234, 237)", "rgb(17, 17, 17)"]
    view.press("Leave full screen")
    page.set_viewport_size({"width": 1366, "height": 768})


def test_the_player_works_without_its_jupyterlab_folder(page, tmp_path, monkeypatch):
    folder = tmp_path / "player"
    shutil.copytree(bundle.FOLDER, folder, ignore=shutil.ignore_patterns("jupyterlab"))
    monkeypatch.setattr(bundle, "FOLDER", folder)
    monkeypatch.setattr(bundle, "script", bundle.script.__wrapped__)
    assert ".jp-" not in bundle.script("widget.js") + bundle.script("saved.js")
    scene = pk.Scene()
    scene.ball((0, 0), color="#ff0000")
    assert where(picture(play(page, scene)), RED).sum() > 1000
