"""The player's controls, on a ball that moves along x at a known speed."""

import csv
import json
import subprocess
import sys

import matplotlib.image
import numpy as np
import pytest

SETUP = """
import gc, time, ipywidgets, numpy as np, pendulum_kit as pk

judged = []

def roll(v, m, x, y):
    if v > 4:
        raise ValueError("v is <b>too</b> fast")
    time.sleep(1.5 * (m > 9))
    t = np.linspace(0, 2, 121)
    scene = pk.Scene(t=t, description="A ball <i>rolls</i>.", x_limits=(-2, 8), y_limits=(-3, 3),
                     trusted_until=lambda: judged.append(v) or 3 / max(v, 0.1))
    scene.ball((x + v * t, y), 0.3, label="=ball")
    scene.handle((x, y), ("x", "y"))
    scene.plot("Momentum", m * v, unit="kg m/s")
    scene.note("</script><b>a note</b>")
    return scene

sliders = {
    "v": pk.Slider(value=1, min=0, max=5, unit="m/s"),
    "m": pk.Slider(value=2, min=0.1, max=10, unit="kg", log=True),
    "x": pk.Slider(value=3, min=-2, max=8, unit="m"),
    "y": pk.Slider(value=0, min=-3, max=3, unit="m"),
}
"""
CELLS = [SETUP, "view = pk.explore(roll, sliders)"]
CORNER = "canvas => [...canvas.getContext('2d').getImageData(2, 1, 1, 1).data].slice(0, 3)"


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open(CELLS) as notebook:
        yield notebook
        assert notebook.problems == []


@pytest.fixture
def view(notebook):
    view = notebook.explorers()[0].show()
    with view.new_motion():
        view.press("Reset")
    view.pause_at(0)
    return view


def wait_for_time(view, condition):
    view.page.wait_for_function(
        f"player => {{ const t = Number(player.dataset.time); return {condition} }}",
        arg=view.player.element_handle(),
    )


def saved(view, button):
    with view.page.expect_download() as download:
        view.press(button)
    return download.value


def test_scrub_step_play_and_loop_move_one_clock(view):
    start = view.pixels()
    view.pause_at(0.5)
    assert view.time() == 1 and view.pixels() != start
    view.press("Step forward")
    assert view.time() == pytest.approx(1.02)
    view.player.get_by_label("Speed").select_option("4")
    view.press("Step back")
    assert view.time() == pytest.approx(0.94)
    view.press("Loop")
    view.press("Play")
    wait_for_time(view, "t === 2")
    view.player.get_by_role("button", name="Play").wait_for()
    view.player.get_by_label("Speed").select_option("1")
    view.press("Loop")
    wait_for_time(view, "t < 2")


def test_keys_drive_the_player(view):
    view.canvas.focus()
    for key in ["ArrowRight", ".", "ArrowRight", "ArrowLeft"]:
        view.page.keyboard.press(key)
    view.settle()
    assert view.time() == pytest.approx(0.04)
    view.page.keyboard.press("Space")
    wait_for_time(view, "t > 0.1")
    with view.new_motion():
        view.slider("v").locator(".noUi-handle").press("ArrowRight")
    assert view.value("v") == 1.01


def test_starting_and_typed_values_reach_the_function_exactly(notebook, view):
    momentum = "float(view.scene.plots['Momentum'].series['Momentum'][0])"
    assert notebook.evaluate(momentum) == "2.0"
    view.set("m", 3.3)
    assert notebook.evaluate(momentum) == "3.3"


def test_a_new_run_starts_again_unless_it_is_paused(view):
    view.pause_at(0.75)
    view.set("v", 2)
    assert view.time() == 1.5
    view.player.get_by_label("Speed").select_option("0.1")
    view.press("Play")
    view.page.wait_for_timeout(500)  # A quicker change would count as the same drag.
    view.set("v", 3)
    assert view.time() < 1
    view.player.get_by_label("Speed").select_option("1")


def test_pinned_run_stays_as_a_ghost_until_unpinned(view):
    view.set("y", 2)
    alone = view.pixels()
    view.set("y", -2)
    view.press("Pin")
    view.set("y", 2)
    assert view.pixels() != alone
    view.press("Unpin")
    assert view.pixels() == alone and not view.player.get_by_text("Unpin").is_visible()


def test_pin_always_takes_the_present_run_and_reset_removes_it(view):
    alone = view.pixels()
    view.set("y", 2)
    view.press("Pin")
    view.set("y", 0)
    first_ghost = view.pixels()
    view.set("y", -2)
    view.press("Pin")
    view.set("y", 0)
    assert view.pixels() not in (alone, first_ghost)
    with view.new_motion():
        view.press("Reset")
    assert view.pixels() == alone


def test_trust_is_marked_once_the_slider_is_let_go_and_never_on_a_later_run(notebook, view):
    stripes = view.player.locator(".pk-untrusted")
    view.set("v", 3)
    view.player.get_by_text("Trust this run only until t = 1 s").wait_for()
    timeline = view.player.get_by_label("Time", exact=True).bounding_box()
    middle = timeline["x"] + timeline["width"] / 2
    assert stripes.bounding_box()["x"] == pytest.approx(middle, abs=2)

    notebook.evaluate("judged.clear()")
    view.slider("v").locator(".noUi-handle").hover()
    view.page.mouse.down()
    with view.new_motion():
        view.slider("v").locator(".widget-label").hover()
    view.page.wait_for_timeout(1200)
    assert notebook.evaluate("judged") == "[]" and not stripes.is_visible()
    view.page.mouse.up()
    view.set("v", 1)
    view.player.get_by_text("This run can be trusted to its end.").wait_for()
    assert not stripes.is_visible()


def test_error_shows_as_text_and_the_last_motion_stays(view):
    before, alert = view.pixels(), view.player.get_by_role("alert")
    view.type("v", 5)
    assert "v is <b>too</b> fast" in alert.inner_text()
    assert view.pixels() == before
    assert alert.bounding_box()["y"] > view.canvas.bounding_box()["y"] + 300
    view.set("v", 2)
    assert not alert.is_visible()


def test_slow_solve_shows_a_busy_sign(view):
    with view.new_motion():
        view.type("m", 10)
        view.player.get_by_text("Solving").wait_for()
    view.player.get_by_text("Solving").wait_for(state="hidden")


def test_dragging_a_handle_sets_both_sliders(view):
    box = view.canvas.bounding_box()
    x, y = box["x"] + box["width"] / 4, box["y"] + box["height"] / 2
    pixels_per_metre = min((box["width"] / 2 - 48) / 10, (box["height"] - 48) / 6)
    view.page.mouse.move(x, y)
    view.page.mouse.down()
    view.page.mouse.move(x + 2 * pixels_per_metre, y - pixels_per_metre, steps=15)
    view.page.mouse.up()
    view.slider("x").get_by_text("5.0").wait_for()
    assert view.value("y") == pytest.approx(1, abs=0.03)


def test_csv_has_units_and_settings_and_no_formulas(view):
    with open(saved(view, "CSV").path(), encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:4] == ["t (s)", "'=ball x (m)", "'=ball y (m)", "Momentum (kg m/s)"]
    assert header[4] == "trusted to the end (1 = yes; 0 = no)"
    assert header[5:] == [f"setting: {name}" for name in ["v (m/s)", "m (kg)", "x (m)", "y (m)"]]
    t, x, _, momentum, _, *settings = np.array(rows, dtype=float).T
    assert (np.transpose(settings) == [1, 2, 3, 0]).all()
    assert len(t) == 121 and x == pytest.approx(3 + t) and (momentum == 2).all()


def test_csv_and_video_carry_the_limit_of_trust_even_straight_after_a_move(view):
    view.set("v", 2.5)
    text = saved(view, "CSV").path().read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    marks = {float(row["t (s)"]): row["trusted until t = 1.2 s (1 = yes; 0 = no)"] for row in rows}
    assert all(mark == str(int(time <= 1.2)) for time, mark in marks.items())

    view.set("v", 3)
    view.canvas.evaluate(
        """canvas => { const context = canvas.getContext("2d"), { fillText } = context;
        window.written = new Set();
        context.fillText = (...given) => written.add(given[0]) && fillText.apply(context, given);
        }"""
    )
    video = saved(view, "Video")
    assert {"trusted until t = 1 s", "NOT TRUSTED after t = 1 s"} <= set(
        view.page.evaluate("[...written]")
    )
    start = video.path().read_bytes()[:8]
    is_mp4 = video.suggested_filename.endswith("mp4")
    assert start[4:] == b"ftyp" if is_mp4 else start[1:4] == b"E\xdf\xa3"
    assert video.path().stat().st_size > 2000


def test_picture_is_saved_with_its_settings(view):
    def picture():
        return matplotlib.image.imread(saved(view, "Picture").path(), format="png")

    first = picture()
    view.set("m", 3)
    settings = slice(300, None)
    assert first[:300].std() > 0.03 and (picture()[settings] != first[settings]).any()


def test_descriptions_and_notes_stay_text(view):
    assert view.canvas.get_attribute("aria-label") == "A ball <i>rolls</i>."
    assert view.player.get_by_role("status").inner_text() == "</script><b>a note</b>"


def test_paused_player_follows_the_theme(notebook, view):
    assert min(view.canvas.evaluate(CORNER)) > 220
    notebook.set_theme("Dark")
    try:
        canvas = view.show().canvas.element_handle()
        view.page.wait_for_function(f"canvas => Math.max(...({CORNER})(canvas)) < 60", arg=canvas)
    finally:
        notebook.set_theme("Light")


def test_reruns_leave_one_player_and_no_stray_widgets(notebook):
    count = "gc.collect() and 0 or sum(isinstance(x, ipywidgets.Widget) for x in gc.get_objects())"
    before = notebook.evaluate(count)
    for _ in range(5):
        notebook.run_cell(1)
    notebook.render_every_cell()
    assert notebook.evaluate(count) == before
    assert notebook.page.locator(".pk-player").count() == 1
    assert len(notebook.cells()[1]["outputs"]) == 2


def assert_plays_by_itself(page):
    page.locator(".pk-saved").scroll_into_view_if_needed()
    page.wait_for_function("Number(document.querySelector('.pk-player')?.dataset.time) > 0.2")
    assert page.locator(".pk-player").count() == 1
    assert "A saved run with v (m/s) = 2.5," in page.locator(".pk-caption").inner_text()
    assert "only until t = 1.2 s" in page.locator(".pk-trust").inner_text()


def save_with_speed(notebook, view, speed):
    view.set("v", speed)
    view.text()
    view.page.keyboard.press("Control+s")
    for _ in range(300):
        if f"v (m/s) = {speed}," in notebook.path.read_text(encoding="utf-8"):
            return
        view.page.wait_for_timeout(100)
    pytest.fail("The file does not hold the last run.")


def test_saved_notebook_plays_its_last_run_without_a_kernel_and_as_html(lab, notebook, view):
    save_with_speed(notebook, view, 2.5)
    with lab.open(notebook.path, run=False, kernel=False) as reopened:
        assert_plays_by_itself(reopened.page)
        assert not reopened.page.get_by_text("Loading widget").is_visible()

    export = [sys.executable, "-m", "nbconvert", "--to", "html", notebook.path]
    subprocess.run(export, check=True, capture_output=True)
    with lab.browser.new_context(offline=True) as context:
        page = context.new_page()
        page.route("http*://**", lambda route: route.abort())
        page.goto(notebook.path.with_suffix(".html").as_uri())
        assert_plays_by_itself(page)
    with lab.browser.new_context(offline=True, reduced_motion="reduce") as context:
        page = context.new_page()
        page.route("http*://**", lambda route: route.abort())
        page.goto(notebook.path.with_suffix(".html").as_uri())
        page.get_by_role("button", name="Play").wait_for()
        assert page.locator(".pk-player").get_attribute("data-time") == "0"


def test_settings_and_pin_survive_a_rerun_a_reload_and_reopening_but_an_edited_default_wins(lab):
    def settings(notebook):
        notebook.render_every_cell()
        view = notebook.explorers()[0].show()
        pinned = view.player.get_by_text("Unpin").is_visible()
        return view, (view.value("v"), view.value("y"), pinned)

    with lab.open(CELLS, reduced_motion="reduce") as notebook:
        view, _ = settings(notebook)
        view.set("y", -2)
        view.press("Pin")
        view.set("y", 2)
        view.set("v", 0.5)
        before = view.pixels()
        notebook.run_cell(1)
        view, found = settings(notebook)
        assert found == (0.5, 2, True) and view.pixels() == before
        assert "Your earlier settings are back" in view.player.inner_text()

        save_with_speed(notebook, view, 0.6)
        notebook.reload()
        view, found = settings(notebook)
        assert found == (0.6, 2, True)
        save_with_speed(notebook, view, 0.5)
        assert len(notebook.cells()[1]["outputs"]) == 2 and notebook.problems == []

    with lab.open(notebook.path, reduced_motion="reduce") as reopened:
        view, found = settings(reopened)
        assert found == (0.5, 2, True) and view.pixels() == before
        reopened.run_cell(0, SETUP.replace("value=1, min=0", "value=1.5, min=0"))
        reopened.run_cell(1)
        view, found = settings(reopened)
        assert found == (1.5, 2, True)
        with view.new_motion():
            view.press("Reset")
        reopened.command("docmanager:save")
        cells = json.loads(reopened.path.read_bytes())["cells"]
        assert "pendulum_kit" not in cells[1]["metadata"] and reopened.problems == []


def test_jupyterlab_draws_the_still_picture_without_matplotlib(notebook, view):
    notebook.command("docmanager:save")
    assert len(notebook.cells()[1]["outputs"][1]["data"]["image/png"]) > 5000
    assert notebook.evaluate("'matplotlib.figure' in __import__('sys').modules") == "False"


def test_untrusted_notebook_shows_a_still_picture(lab, notebook, tmp_path):
    notebook.command("docmanager:save")
    changed = notebook.path.read_text(encoding="utf-8").replace("import gc,", "import  gc,")
    (tmp_path / "untrusted.ipynb").write_text(changed, encoding="utf-8")
    with lab.open(tmp_path / "untrusted.ipynb", run=False, kernel=False) as reopened:
        picture = reopened.page.locator(".jp-OutputArea img")
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
