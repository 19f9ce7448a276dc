from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
import sympy as sp
from matplotlib.colors import to_hex
from PIL import Image

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_assets, pack_scene
from pendulum_kit.display.zbuffer import rasterise

T = np.linspace(0, 2, 201)


def everything():
    scene = pk.Scene(t=T, description="All the marks")
    point = (np.cos(T), np.sin(T))
    scene.floor(-1)
    scene.line((0, 0), point, label="$rod")
    scene.ball(point, 0.2, label="bob")
    scene.box((T, 0), 0.4, 0.2, color="tab:pink")
    scene.spring((0, 1), point)
    scene.arrow(point, (0, -9.8), scale=0.1, label="mg")
    scene.angle((0, 0), 0, T, label="θ")
    scene.ellipse(point, (0.3, 0), (0, 0.1), fill=True)
    scene.trail(point)
    scene.path([0, 1, 2], [0, 1, 0])
    scene.text((1, 1), "here", side="above")
    scene.plot("Angle", {"θ": T, "limit": 1.5}, unit="rad", dashed=["limit"])
    scene.plot("Error", T**4, log=True).markers([0.5, 1], [0.1, 1], error=0.2, label="measured")
    scene.plot("Map", {}, x_label="x").heatmap(
        [[1, 2], [np.nan, 4]], x=(0, 1), y=(0, 1), levels=[0, 2, 4]
    )
    return scene


def pixels_of(scene, time=None):
    picture = Image.open(BytesIO(pk.figure(scene, time=time)._repr_png_()))
    return np.asarray(picture.convert("RGB"), dtype=int)


def test_figure_shows_the_scene_at_the_time_asked_for(tmp_path):
    figure = pk.figure(everything(), time=0.755)
    stage, angle = figure.axes[:2]
    (bob,) = [patch for patch in stage.patches if hasattr(patch, "center")]
    assert bob.center == pytest.approx((np.cos(0.755), np.sin(0.755)), abs=1e-4)
    assert angle.get_title("left") == "Angle (rad)"
    figure.savefig(tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_picture_is_framed_on_the_whole_run():
    scene = pk.Scene(t=T)
    scene.ball((T, np.where(T < 1, -T, np.nan)), 0.5)
    assert np.ravel(scene.encode()["bounds"]) == pytest.approx([-0.5, 2.5, -1.49, 0.5])


def test_a_track_used_twice_is_sent_once():
    def size(copies):
        scene = pk.Scene(t=T)
        for _ in range(copies):
            scene.dot((np.cos(T), np.sin(T)))
        return len(pack_scene(scene.encode())[0])

    assert size(2) - size(1) < len(T)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: pk.Scene(t=[0, 2, 1]), "rising order"),
        (lambda: pk.Scene(t=[0, np.nan]), "times in seconds"),
        (lambda: pk.Scene(speed=0), "speed must be a positive"),
        (lambda: pk.Scene(trusted_until="5"), "trusted_until must be a number"),
        (lambda: pk.Scene(trusted_until=np.nan), "trusted_until must be a number"),
        (lambda: pk.Scene(x_limits=(1, 1)), "x_limits must be two finite numbers"),
        (lambda: pk.Scene().ball((T, 0)), r"Scene\(run\)"),
        (lambda: pk.Scene(t=T).ball(T), r"pair \(x, y\)"),
        (lambda: pk.Scene().ball((sp.Symbol("x"), 0)), "SymPy formula"),
        (lambda: pk.Scene().dot((0, 0), color="bleu"), "blue, orange.*'bleu'"),
        (lambda: pk.Scene().markers([1, 2], [1]), "as many x as y"),
        (lambda: pk.Scene().markers([1, 2], [1, 2], error=[1, 2, 3]), "each of the 2 markers"),
        (lambda: pk.Scene().markers([1], [1], error=-1), "must not be negative"),
        (lambda: pk.Scene().arrow((0, 0), (1, 1, 1)), r"beside \(x, y, z\)"),
        (lambda: pk.Scene().image("swing.png"), "array of numbers"),
        (lambda: pk.Scene().image(np.full((4, 4), 200.0)), "floats from 0 to 1"),
        (lambda: everything().image(np.zeros((4, 4))), "before its other marks"),
        (lambda: pk.Scene().handle((0, 0), (None, None)), "two sliders, or of one"),
        (lambda: pk.Scene().line((0, 0)), "two points"),
        (lambda: pk.Scene(t=T).plot("x", T[:5]), "needs 201 values"),
        (lambda: pk.Scene().add([pk.Shape("box")]), "pk.Shape objects"),
        (lambda: pk.figure(everything(), time=3), "within the run, 0 to 2 s"),
        (lambda: pk.show(None), "return scene"),
    ],
)
def test_bad_drawing_names_the_cause(action, message):
    with pytest.raises(ValueError, match=message):
        action()


def test_an_arc_takes_only_the_room_that_it_covers():
    scene = pk.Scene()
    scene.angle((0, 0), 0, np.pi / 2, radius=2)
    assert np.ravel(scene.encode()["bounds"]) == pytest.approx([0, 2, 0, 2])


def test_notes_plots_and_readouts_can_be_read_back():
    scene = everything()
    scene.note("It swings.")
    scene.readout("m", 2, unit="kg")
    assert scene.notes == ["It swings."]
    assert list(scene.plots) == ["Angle", "Error", "Map"]
    angle = scene.plots["Angle"]
    assert angle.x == pytest.approx(T) and angle.series["θ"] == pytest.approx(T)
    assert list(angle.series["limit"]) == [1.5] * len(T)
    assert list(scene.readouts["m"]) == [2] * len(T)


def test_drawing_a_scene_does_not_ask_how_long_it_is_trusted():
    scene = pk.Scene(t=T, trusted_until=lambda: pytest.fail("the second solve was made"))
    scene.dot((T, 0))
    assert pk.figure(scene).axes


def test_markers_keep_their_own_times_and_their_bars_fit_the_plot():
    scene = pk.Scene(t=T)
    scene.plot("x", T).markers([0.3, 2.5], [1, 3], error=[0.1, 0.5], label="measured")
    (axes,) = pk.figure(scene).axes
    (bars,) = axes.collections
    assert np.array(bars.get_segments()[1]).ravel() == pytest.approx([2.5, 2.5, 2.5, 3.5])
    assert np.ravel(scene.encode()["plots"][0]["bounds"]) == pytest.approx([0, 2.5, 0, 3.5])
    assert "measured" in [text.get_text() for text in axes.get_legend().get_texts()]


def test_a_box_turns_anticlockwise_about_its_centre():
    scene = pk.Scene(t=[0, 1])
    scene.box((1, 0), 4, 2, angle=[0, np.pi / 2])
    (outline,) = pk.figure(scene, time=1).axes[0].lines
    assert outline.get_xydata()[:4].ravel() == pytest.approx([2, -2, 2, 2, 0, 2, 0, -2])


def test_a_video_frame_is_upright_and_travels_compressed_apart_from_the_scene():
    frame = np.zeros((1080, 1920, 3), np.uint8)
    frame[:540, :, 0] = 255
    scene = pk.Scene()
    scene.image(frame)
    packet, assets = pack_scene(scene.encode())
    assert len(packet) < 1000 and len(pack_assets(assets)) < frame.size / 50
    rows, _ = np.nonzero(pixels_of(scene) @ [1, -1, -1] > 200)
    assert rows.max() < 180
    assert pk.figure(scene).axes[0].get_ylim() == (1079.5, -0.5)


@pytest.mark.parametrize(("height", "seen"), [(0.3, True), (-0.35, False)])
def test_still_of_a_3d_scene_shows_what_is_above_the_floor_and_hides_what_is_below(height, seen):
    scene = pk.Scene(t=[0, 1])
    floor = pk.Shape("box", length=4, width=0.1, height=4, r=(-2, -0.05, 0), color="white")
    scene.add(pk.Shape("sphere", length=0.5, t=[0, 1], r=(0, [9, height], 0), color="red"), floor)
    scene.curve([-1, -0.3], [height, height], 0, color="#0000ff", width=3)
    pixels = pixels_of(scene, time=1)
    red, blue = pixels @ [1, -1, -1] > 80, pixels @ [-1, -1, 1] > 80
    assert (red.any(), blue.any()) == (seen, seen)
    if seen:
        rows, columns = np.nonzero(red)
        assert red.sum() == pytest.approx(np.pi / 4 * np.ptp(rows) * np.ptp(columns), rel=0.1)


@pytest.mark.parametrize("x", [0, np.nan])
def test_a_3d_scene_with_nothing_to_see_still_has_a_picture(x):
    scene = pk.Scene(t=T)
    scene.arrow((x, 0, 0), (0, 0, 0), label="L")
    scene.curve(x, 0, 0, trail=True)
    assert pixels_of(scene).size


def test_z_buffer_agrees_with_testing_every_pixel_against_every_triangle():
    corners = np.random.default_rng(1).uniform([-10, -10, 1], [50, 40, 2], (20, 3, 3))
    column, row = np.meshgrid(np.arange(40) + 0.5, np.arange(30) + 0.5)
    pixels = np.stack([column, row, np.ones_like(row)], axis=-1)
    layers = [np.zeros_like(row)]
    for triangle in corners:
        weights = pixels @ np.linalg.inv(np.column_stack([triangle[:, :2], np.ones(3)]))
        layers.append((weights > 0).all(axis=-1) * (weights @ triangle[:, 2]))
    shown, nearness = rasterise(corners, 30, 40)
    assert (shown == np.argmax(layers, axis=0) - 1).all()
    assert nearness == pytest.approx(np.max(layers, axis=0))


def test_a_spring_zigzags_between_its_ends_within_its_width():
    scene = pk.Scene(t=T)
    scene.spring((1, 1), (1 + 1.5 * T, 1 + 2 * T), width=0.4)
    (line,) = pk.figure(scene, time=2).axes[0].lines
    along, aside = ((line.get_xydata() - 1) @ [[0.6, -0.8], [0.8, 0.6]]).T
    assert along[[0, -1]] == pytest.approx([0, 5]) and (np.diff(along) > 0).all()
    assert aside[2:-2] == pytest.approx([0.2, -0.2] * 3)


def test_labels_in_a_still_clear_each_other_and_the_ball():
    scene = pk.Scene()
    scene.line((-1, -1), (1, 1))
    scene.ball((0, 0), 0.1)
    for text in ("m₁g", "tension", "v"):
        scene.text((0, 0), text)
    figure = pk.figure(scene)
    figure.draw_without_rendering()
    boxes = [each.get_window_extent() for each in (*figure.axes[0].texts, *figure.axes[0].patches)]
    assert not any(a.padded(-2).overlaps(b.padded(-2)) for a, b in combinations(boxes, 2))


@pytest.mark.filterwarnings("error")
def test_a_still_takes_any_script_and_keeps_small_numbers_off_its_title():
    scene = pk.Scene(t=T)
    scene.plot("振り子の角度 $x$", 1e-9 * T)
    figure = pk.figure(scene)
    assert figure._repr_png_() and not figure.axes[0].yaxis.get_offset_text().get_text()
    assert "1e−09" in [label.get_text() for label in figure.axes[0].get_yticklabels()]


@pytest.mark.parametrize(
    "color", ["silver", "Teal", "#A0b1c2", "#abc", "tab:pink", "C1", (1, 0, 0)]
)
def test_a_colour_is_the_one_that_matplotlib_means(color):
    scene = pk.Scene()
    scene.dot((0, 0), color=color)
    assert scene.encode()["marks"][0]["color"] == to_hex(color)


def test_a_still_keeps_the_head_and_label_of_an_arrow_that_is_too_long_for_it():
    scene = pk.Scene(x_limits=(-1, 1), y_limits=(-1, 1))
    scene.arrow((0, 0), (30, -15), label="F")
    (axes,) = pk.figure(scene).axes
    edge = axes.get_xlim()[1]
    assert [text.xy for text in axes.texts] == [pytest.approx((edge, -edge / 2), rel=0.01)] * 2


@pytest.mark.parametrize(("turns", "is_named"), [(0.2, False), (9, True)])
def test_a_small_new_mesh_travels_in_the_scene_and_does_not_resend_the_others(turns, is_named):
    scene = pk.Scene()
    scene.add(pk.Shape("sphere"))
    _, sent = pack_scene(scene.encode())
    scene.add(pk.Shape("spring", turns=turns))
    packet, named = pack_scene(scene.encode(), sent)
    assert len(named) == 1 + is_named and len(packet) < 10_000
