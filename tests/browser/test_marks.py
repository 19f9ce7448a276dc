"""Photographs, markers and handles in a live player, judged by its pixels and its sliders."""

import csv

import numpy as np
import pytest

from tests.browser.test_view3d import BLUE, RED, box_of, picture, size_of, where

CELL = """
import numpy as np, pendulum_kit as pk

frame = np.full((300, 400, 3), 128, np.uint8)
frame[50:71, 290:311] = (255, 0, 0)
s = np.linspace(0, 2 * np.pi, 2000)

def draw(x, y, w):
    scene = pk.Scene()
    scene.image(frame)
    scene.handle((x, y), ("x", "y"))
    plot = scene.plot("Peak", {}, x_label="w", x_limits=(0, 4), limits=(0, 4))
    plot.markers([3], [2], error=1, color="#0000ff")
    plot.path(1 + np.cos(s) / 2, 2 + np.sin(s), color="#00ff00", width=2)
    plot.spring((2, 3.5), (3.5, 3.5), width=0.5, color="#ff00ff")
    plot.handle((w, 0), "w")
    return scene

pixel = pk.Slider(value=200, min=0, max=400, step=1)
view = pk.explore(draw, {"x": pixel, "y": pixel, "w": pk.Slider(value=2, min=0, max=4, step=0.1)})
"""


@pytest.fixture(scope="module")
def view(lab):
    with lab.open([CELL]) as notebook:
        yield notebook.explorers()[0].show()
        assert not notebook.problems


def click_middle_of(view, mask):
    left, top, right, bottom = box_of(mask)
    with view.new_motion():
        view.canvas.click(position={"x": (left + right + 1) / 2, "y": (top + bottom + 1) / 2})


def test_a_click_on_a_photograph_gives_its_pixel_with_y_down(view):
    click_middle_of(view, where(picture(view, at_rest=True), RED))
    assert [view.value("x"), view.value("y")] == pytest.approx([300, 60], abs=2)


def test_a_click_on_a_marker_sets_one_slider_to_its_x(view):
    before = [view.value("x"), view.value("y")]
    click_middle_of(view, where(picture(view), BLUE))
    assert [view.value(name) for name in "xyw"] == [*before, 3]


def test_a_dense_curve_is_drawn_whole_and_true_and_an_error_bar_to_scale(view):
    image = picture(view)
    ellipse = where(image, (0, 255, 0))
    left, top, right, bottom = box_of(ellipse)
    assert box_of(where(image, BLUE))[[1, 3]] == pytest.approx([top, bottom], abs=2)
    rows, columns = np.nonzero(ellipse)
    across = (2 * columns - left - right) / (right - left - 2)
    down = (2 * rows - top - bottom) / (bottom - top - 2)
    assert np.hypot(across, down) == pytest.approx(1, abs=0.04)
    assert len(set(rows)) == bottom - top + 1


def test_a_spring_has_its_length_and_its_width(view):
    image = picture(view)
    ellipse, spring = (size_of(where(image, color)) for color in [(0, 255, 0), (255, 0, 255)])
    assert np.divide(spring, ellipse) == pytest.approx([1.5, 0.25], rel=0.06)


def test_markers_are_saved_with_their_own_x_and_their_errors(view):
    with view.page.expect_download() as download:
        view.press("CSV")
    (row,) = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    names = ["Peak: markers, w", "Peak: markers", "Peak: markers, error"]
    assert [row[name] for name in names] == ["3", "2", "1"]
