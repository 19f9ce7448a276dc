"""The 3D view, judged by its pixels. Most scenes play in a bare page, as an HTML export does."""

import io
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import pendulum_kit as pk
from pendulum_kit.display.saved import saved_output
from tests.lab import Explorer

RED, BLUE, YELLOW = (255, 0, 0), (0, 0, 255), (255, 255, 0)
KINDS = ["box", "sphere", "cylinder", "cone", "pipe", "beam", "gearwheel", "spring"]
HEAD_ON = {"azimuth": 0, "elevation": 0}


@pytest.fixture(scope="module")
def page(lab):
    page = lab.browser.new_page(viewport={"width": 520, "height": 897})
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield page
    page.close()
    assert not errors


@pytest.fixture
def play(page):
    def play(scene, dark=False):
        theme = f'data-jp-theme-light="{str(not dark).lower()}"'
        html = saved_output(scene.encode(), still=False)["text/html"]
        page.set_content(f"<body {theme}>{html}</body>")
        view = Explorer(page.locator("body")).show()
        view.pause_at(0)
        return view

    return play


def scene_of(*shapes, t=None, **camera):
    scene = pk.Scene(t=t)
    scene.add(*shapes)
    scene.camera(**camera)
    return scene


def ball(at, diameter=0.4, color=RED, **more):
    start = (-diameter / 2, 0, 0)
    return pk.Shape("sphere", length=diameter, r_shape=start, r=at, color=color, **more)


def slab(side=3, **more):
    place = {"r_shape": (-side / 2, -0.05, 0), "color": YELLOW, "specular": 0}
    return pk.Shape("box", length=side, width=0.1, height=side, **place, **more)


def picture(view, at_rest=False):
    """Return the canvas as RGB; `at_rest` gives a busy computer time to sharpen it."""
    if at_rest:
        view.page.wait_for_timeout(300)
    view.settle()
    data = b64decode(view.pixels().partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), dtype=int)


def where(image, color):
    """Return which pixels are a shade of a pure colour."""
    full = np.array(color) > 0
    on, off = image[..., full], image[..., ~full]
    return (on.min(axis=2) - off.max(axis=2) > 50) & (np.ptp(on, axis=2) + np.ptp(off, axis=2) < 9)


def box_of(mask):
    """Return the left, top, right and bottom of the marked pixels."""
    rows, columns = np.nonzero(mask)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()])


def size_of(mask):
    left, top, right, bottom = box_of(mask)
    return right - left + 1, bottom - top + 1


def drag(view, across):
    area = view.canvas.bounding_box()
    x, y = area["x"] + 40, area["y"] + 170
    view.page.mouse.move(x, y)
    view.page.mouse.down()
    view.page.mouse.move(x + across, y, steps=2)
    view.page.mouse.up()


@pytest.mark.parametrize("order", [1, -1])
def test_near_body_hides_a_far_one_until_the_camera_goes_round(play, order):
    bodies = [ball((0, 1, 1), 1), ball((0, 1, -1), 0.7, BLUE)]
    view = play(scene_of(*bodies[::order], **HEAD_ON))
    front = picture(view)
    assert where(front, RED).sum() > 3000
    assert not where(front, BLUE).any()
    drag(view, 393)  # half a turn
    assert where(picture(view), BLUE).sum() > 2000


def test_nearer_of_two_equal_balls_looks_larger(play):
    image = picture(play(scene_of(ball((-1, 1, 2), 1), ball((1, 1, -2), 1, BLUE), **HEAD_ON)))
    assert size_of(where(image, RED))[1] > 1.2 * size_of(where(image, BLUE))[1]


@pytest.mark.parametrize("z", [-1.2, 1.2])
def test_floor_does_not_cover_the_ball_that_rests_on_it(play, z):
    red = where(picture(play(scene_of(ball((0.8, 0.3, z), 0.6, specular=0), slab()))), RED)
    width, height = size_of(red)
    assert width == pytest.approx(height, rel=0.08)
    assert red.sum() == pytest.approx(np.pi * width * height / 4, rel=0.1)


def test_floor_hides_a_ball_and_a_curve_beneath_it(play):
    scene = scene_of(ball((0, -0.35, 0)), slab(), elevation=0.8)
    scene.curve([-0.5, 0.5], [-0.3, -0.3], 0.2, color="#0000ff", width=3)
    view = play(scene)
    above = picture(view)
    assert not (where(above, RED) | where(above, BLUE)).any()
    for _ in range(14):
        view.canvas.press("ArrowUp")
    below = picture(view)
    assert min(where(below, RED).sum(), where(below, BLUE).sum()) > 50


@pytest.mark.parametrize("tilt", [0, 0.25])
def test_shadow_stays_on_the_floor_as_the_ball_rises(play, tilt):
    rising = ball((0.9, [0.8, 1.5], 0.5), t=[0, 1])
    floor = slab(R=Rotation.from_euler("z", tilt))
    view = play(scene_of(rising, floor, t=[0, 1], azimuth=0, elevation=0.5))
    balls, shadows = [], []
    for fraction in (0, 1):
        view.pause_at(fraction)
        image = picture(view)
        lit = np.median(image[where(image, YELLOW)][:, 0])
        shadow = (np.abs(image[..., 0] - lit * 2 / 3) < 2) & (image[..., 2] == 0)
        shadow &= where(image, YELLOW)
        assert shadow.sum() > 100
        shadows.append(np.median(np.nonzero(shadow), axis=1))
        balls.append(np.median(np.nonzero(where(image, RED)), axis=1))
    assert shadows[0] == pytest.approx(shadows[1], abs=1)
    assert balls[1][0] + 20 < balls[0][0] < shadows[0][0]
    assert shadows[0][1] == pytest.approx(balls[0][1], abs=8)


@pytest.mark.parametrize("dark", [False, True])
def test_ground_shows_a_shadow_in_either_theme(play, dark):
    image = picture(play(scene_of(ball((0, 1, 0), 1)), dark))
    backdrop = image[0, 0, 0]
    assert (backdrop < 60) == dark
    greys = image[np.ptp(image, axis=2) == 0][:, 0]
    assert np.bincount(greys[greys < backdrop - 20]).max() > 2000


@pytest.mark.parametrize("kind", ["sphere", "box"])
def test_specular_coefficient_shows(play, kind):
    def whiteness(specular):
        image = picture(play(scene_of(pk.Shape(kind, width=1, color=RED, specular=specular))))
        brightest = image[..., 0] == 255
        return (brightest & (image[..., 1] > 15) & (image[..., 1] < 200)).sum()

    assert whiteness(1) > whiteness(0) + 1000


def test_every_kind_is_drawn_and_a_stripe_shows(play):
    hues = [RED, BLUE, YELLOW, (0, 255, 0)]
    for kinds in (KINDS[:4], KINDS[4:]):
        shapes = [
            pk.Shape(kind, width=0.8, r=(1.5 * (i % 2), 1 + i // 2, 0), color=hues[i])
            for i, kind in enumerate(kinds)
        ]
        image = picture(play(scene_of(*shapes)))
        assert min(where(image, hue).sum() for hue in hues) > 300
    plain, striped = (
        where(picture(play(scene_of(pk.Shape("cylinder", color=RED, stripe=stripe)))), RED).sum()
        for stripe in (False, True)
    )
    assert 0.8 * plain < striped < 0.98 * plain


def test_turning_between_samples_takes_the_short_arc(play):
    turns = Rotation.from_euler("z", [[150], [-150]], degrees=True)
    rod = pk.Shape("box", width=0.1, t=[0, 1], R=turns, color=RED)
    view = play(scene_of(rod, ball((0, 0, 0), 0.2, BLUE), t=[0, 1], **HEAD_ON))
    view.pause_at(0.5)
    image = picture(view)
    width, height = size_of(where(image, RED))
    assert width > 6 * height
    assert box_of(where(image, RED))[2] < box_of(where(image, BLUE))[2]


def test_whole_motion_fits_and_a_trail_grows_with_it(play):
    t = np.linspace(0, 1, 50)
    scene = scene_of(ball((6 * t, 1, 0), t=t), t=t, **HEAD_ON)
    scene.curve(6 * t, 0.5, 0, color="#0000ff", width=3, trail=True)
    view = play(scene)
    start = picture(view)
    view.pause_at(0.5)
    half = size_of(where(picture(view), BLUE))[0]
    view.pause_at(1)
    end = picture(view)
    assert not where(start, BLUE).any()
    assert half == pytest.approx(size_of(where(end, BLUE))[0] / 2, abs=3)
    assert 0 < box_of(where(start, RED))[0] < 0.15 * start.shape[1]
    assert 0.85 * end.shape[1] < box_of(where(end, RED))[2] < end.shape[1] - 1


def test_nan_hides_a_ball_and_its_rod(play):
    scene = scene_of(t=[0, 1, 2], **HEAD_ON)
    tip = ([1, np.nan, 1], 1, 0)
    scene.line((0, 1, 0), tip, color="#ff0000")
    scene.ball(tip, 0.2, color="#ff0000")
    view, areas = play(scene), []
    for fraction in (0, 0.5, 1):
        view.pause_at(fraction)
        areas.append(where(picture(view, at_rest=True), RED).sum())
    assert areas[0] == areas[2] > 2000 and areas[1] == 0


def test_ghost_is_pale_and_lets_the_body_behind_it_show(play):
    scene = scene_of(ball((0, 1, 0), 0.6, specular=0), **HEAD_ON)
    scene.ghost(scene_of(ball((0.2, 1, 0.5), 0.5, BLUE, specular=0)))
    image = picture(play(scene))
    red, green, blue = np.moveaxis(image, 2, 0)
    assert not (where(image, BLUE) & (green < 100)).any()
    assert ((red > 60) & (blue > 30) & (green == 0)).sum() > 500


def test_floor_that_passes_behind_the_eye_is_cut_off_there(play):
    scene = scene_of(ball((0, 0.2, 0)))
    scene.ghost(scene_of(slab(side=200)))
    image = picture(play(scene))
    tinted = image[..., 0] - image[..., 2] > 30
    assert tinted[-60:].mean() > 0.95


def test_axes_and_bodies_are_labelled(play, page):
    view = play(scene_of(pk.Shape("box", axes=True, label="<b>arm</b>")))
    view.canvas.evaluate(
        """canvas => { window.written = [];
        canvas.getContext("2d").fillText = (text) => written.push(text); }"""
    )
    view.canvas.press("0")
    view.settle()
    assert {"x", "y", "z", "x′", "y′", "z′", "<b>arm</b>"} <= set(page.evaluate("written"))


def test_mouse_and_keyboard_orbit_zoom_and_reset(play):
    view = play(scene_of(pk.Shape("box", color=RED)))
    home = picture(view, at_rest=True)
    area = where(home, RED).sum()

    def wheel():
        view.canvas.click()
        view.page.mouse.wheel(0, 120)

    for move, reset, grows in [
        (lambda: view.canvas.press("+"), lambda: view.canvas.press("0"), True),
        (wheel, view.canvas.dblclick, False),
        (lambda: drag(view, -90), lambda: view.press("Reset view"), False),
    ]:
        move()
        change = where(picture(view), RED).sum() / area
        assert change > 1.1 if grows else change < 0.9
        reset()
        assert np.array_equal(picture(view, at_rest=True), home)


def test_saved_picture_is_the_view(play, page):
    view = play(scene_of(ball((0, 1, 0))))
    with page.expect_download() as download:
        view.press("Picture")
    image = np.asarray(Image.open(download.value.path()).convert("RGB"), dtype=int)
    assert where(image, RED).sum() > 1000


def test_moving_shapes_are_saved_as_video_and_as_numbers(play, page):
    t = np.linspace(0, 1, 11)
    view = play(scene_of(ball(lambda time: (time, 1, 0), label="bob"), slab(), t=t))
    with page.expect_download() as video:
        view.press("Video")
    assert video.value.path().stat().st_size > 2000
    with page.expect_download() as data:
        view.press("CSV")
    header, *rows = data.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert header.startswith('"t (s)","bob x (m)","bob y (m)","bob z (m)","box x (m)"')
    assert rows[5] == "0.5,0.5,1,0,0,0,0"


THREE = """
import pendulum_kit as pk

def pair(y):
    scene = pk.Scene()
    scene.add(pk.Shape("box", width=1, color=(0, 0, 255), r=(0, 0.5, 0)))
    changing = {"tip_ratio": 1 - y / 20, "r": (2, y, 0)}  # Each move needs a new mesh.
    scene.add(pk.Shape("cone", length=0.4, width=0.4, color=(255, 0, 0), **changing))
    return scene

for _ in range(3):
    pk.explore(pair, {"y": pk.Slider(value=1.5, min=0.5, max=9, step=0.5)})
"""


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open([THREE], reduced_motion="reduce") as notebook:
        yield notebook
        assert not notebook.problems


def test_views_that_share_one_raster_all_show(notebook):
    views = notebook.explorers()
    assert len(views) == 3
    for view in views:
        image = picture(view.show())
        assert min(where(image, RED).sum(), where(image, BLUE).sum()) > 500


def test_camera_stays_put_when_a_slider_moves_unless_the_scene_outgrows_it(notebook):
    view = notebook.explorers()[0].show()
    drag(view, 40)
    before = picture(view, at_rest=True)
    view.set("y", 0.5)
    after = picture(view, at_rest=True)
    assert np.array_equal(box_of(where(after, BLUE)), box_of(where(before, BLUE)))
    assert box_of(where(after, RED))[1] > box_of(where(before, RED))[1] + 30
    view.set("y", 9)
    assert box_of(where(picture(view), RED))[1] > 0


def test_arrow_follows_its_vector_and_alone_makes_a_3d_view(play):
    scene = scene_of(t=[0, 1], **HEAD_ON)
    scene.arrow((0, 1, 0), ([2, 0], [0, 2], 0), scale=0.5, color="#ff0000")
    view = play(scene)
    width, height = size_of(where(picture(view), RED))
    assert width > 8 * height
    view.pause_at(1)
    assert size_of(where(picture(view), RED))[1] == pytest.approx(width, rel=0.1)


@pytest.mark.parametrize(("distance", "seen"), [(0.8, True), (1e4, False)])
def test_camera_makes_room_for_a_ghost_unless_it_flies_off(play, distance, seen):
    scene = scene_of(ball((0, 0.2, 0)), **HEAD_ON)
    scene.ghost(scene_of(ball((distance, 0.2, 0), color=BLUE)))
    image = picture(play(scene))
    ghost = (image[..., 2] - image[..., 0] > 30) & (image[..., 0] == image[..., 1])
    assert where(image, RED).sum() > 2000
    assert ghost.any() == seen
    assert not ghost[:, -1].any()


def test_a_swipe_scrolls_the_page_a_pinch_zooms_and_a_sideways_drag_orbits(play, page):
    view = play(scene_of(ball((0, 1, 1), 1), ball((0, 1, -1), 0.7, BLUE), **HEAD_ON))
    page.evaluate("document.body.style.height = '3000px'")
    session = page.context.new_cdp_session(page)

    def touch(*fingers):
        for step, places in enumerate(np.linspace(*np.swapaxes(fingers, 0, 1), 8)):
            points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(places)]
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return picture(view, at_rest=True)

    before = size_of(where(picture(view), RED))[0]
    pinched = touch([(160, 100), (210, 140)], [(360, 260), (310, 220)])
    assert size_of(where(pinched, RED))[0] == pytest.approx(before / 2, rel=0.05)
    assert not where(pinched, BLUE).any()
    turned = touch([(60, 170), (260, 170)])
    assert where(turned, BLUE).any()
    assert page.evaluate("scrollY") == 0
    swiped = touch([(260, 200), (260, 140)])
    assert page.evaluate("scrollY") > 30
    assert box_of(where(swiped, BLUE)) == pytest.approx(box_of(where(turned, BLUE)), abs=1)
    session.detach()


def test_still_picture_shows_the_bodies_from_the_same_side_as_the_player(play):
    bodies = [ball((1, 0.3, 0.5), 0.6), ball((-0.5, 1, -1), 0.6, BLUE), slab()]
    scene = scene_of(*bodies, azimuth=2, elevation=0.6)
    still = Image.open(io.BytesIO(pk.figure(scene)._repr_png_())).convert("RGB")
    layouts = []
    for image in (picture(play(scene)), np.asarray(still, dtype=int)):
        red, blue, floor = (box_of(where(image, color)) for color in (RED, BLUE, YELLOW))
        layouts.append((red - blue) / (floor[2] - floor[0]))
    assert layouts[0] == pytest.approx(layouts[1], abs=0.03)


def test_the_axes_of_a_body_stay_in_the_picture(play):
    t, page_white = np.linspace(0, 1, 20), 250
    view = play(scene_of(ball((0, 5 + t, 0), 0.05, t=t, axes=True), t=t, grid=-99, **HEAD_ON))
    view.pause_at(1)
    image = picture(view)[:, 150:-150]  # clear of the timer and the grid's label
    assert image[:2].min() > page_white
    assert (image[..., 1] - image[..., 0] > 80).any(axis=1).sum() > 50  # the green y′


def test_an_arrow_too_long_for_a_flat_picture_is_dotted_and_keeps_its_head(play):
    t = np.linspace(0, 1, 101)
    scene = pk.Scene(t=t)
    scene.line((0, -1), (0, 1))
    scene.vector((0, 0), (np.where(t < 0.02, 50, 1), 0), color="#ff0000")
    view = play(scene)
    long = where(picture(view), RED)
    view.pause_at(0.5)
    usual = where(picture(view), RED)
    assert box_of(long)[2] > long.shape[1] - 5
    assert size_of(long)[1] == pytest.approx(size_of(usual)[1], abs=1)
    assert usual.any(axis=0).sum() == size_of(usual)[0]
    assert long.any(axis=0).sum() < 0.8 * size_of(long)[0]
