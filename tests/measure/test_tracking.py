"""The track is where the bob was, or a gap."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image

import pendulum_kit as pk
from tests.measure.films import GREY, RED, film, paint, pendulum, swing

TIMES = np.arange(40) / 30
X, Y = swing(0)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return film(tmp_path_factory.mktemp("films") / "plain.mp4", pendulum, TIMES)


def misses(data):
    x, y = swing(data.t)
    return np.hypot(data["x"] - x, data["y"] - y)


def test_real_ball_is_within_a_pixel_and_a_half_of_the_reference_marks(measured):
    marks = pk.read_measurement(measured / "video_balltoss_reference.csv")
    for dx, dy in [(0, 0), (2, 1), (-2, -2), (-1, 2)]:
        data = pk.track(measured / "video_balltoss.mp4", x=131 + dx, y=208 + dy, frame=2)
        assert data.t == pytest.approx(marks.t, abs=1e-6)
        distances = np.hypot(data["x"] - marks["x"], data["y"] - marks["y"])
        assert np.sqrt(np.mean(distances**2)) < 1.5


def test_centre_is_found_from_a_click_that_is_off_centre(plain):
    data = pk.track(plain, x=X + 5, y=Y - 4)
    assert data.columns == ["t", "x", "y"] and data.lost == []
    assert misses(data).max() < 0.7


@pytest.mark.parametrize("rotation", [0, 90, 180, -90])
@pytest.mark.parametrize("stored", [{}, {"mirrored": True}, {"stretch": 2}], ids=str)
def test_picture_is_turned_mirrored_and_stretched_as_a_player_shows_it(tmp_path, rotation, stored):
    path = film(tmp_path / "a.mov", pendulum, TIMES[:7], rotation=rotation, **stored)
    data = pk.track(path, x=X, y=Y)
    assert data.picture.shape == (240, 320, 3) and misses(data).max() < 1
    assert data.picture[round(Y), round(X)].tolist() == pytest.approx(RED, abs=20)


def test_thing_that_never_moves_is_not_called_the_bob(tmp_path):
    path = film(tmp_path / "a.mp4", lambda t: pendulum(0), TIMES[:7])
    with pytest.warns(UserWarning, match="never moves"):
        assert "Found the bob" not in pk.track(path, x=X, y=Y).summary


def test_uneven_and_dropped_frames_keep_their_own_times(tmp_path):
    times = np.cumsum([0, *np.random.default_rng(1).choice([0.02, 0.035, 0.1], 25)])
    data = pk.track(film(tmp_path / "a.mp4", pendulum, times), x=X, y=Y)
    assert data.t == pytest.approx(times, abs=1e-3) and misses(data).max() < 0.7


@pytest.mark.parametrize(
    ("look", "saved"),
    [
        ({"radius": 24}, {}),
        ({"exposure": 1 / 60}, {}),
        ({"colour": (190, 90, 90), "background": (60, 160, 90)}, {}),
        ({"colour": (20, 20, 20)}, {"pixels": "yuv420p10le"}),
        ({}, {"pixels": "yuv444p"}),
    ],
    ids=["large", "blurred", "as bright as the wall", "ten bits", "full colour"],
)
def test_other_bobs_and_formats_are_followed(tmp_path, look, saved):
    path = film(tmp_path / "a.mp4", lambda t: pendulum(t, **look), TIMES[:20], **saved)
    assert misses(pk.track(path, x=X, y=Y)).max() < 1


def test_small_bob_in_heavy_blur_gives_gaps_and_not_scatter(tmp_path):
    path = film(tmp_path / "a.mp4", lambda t: pendulum(t, radius=4, exposure=1 / 30), TIMES[:26])
    with pytest.warns(UserWarning, match="Lost it.*Bright light"):
        data = pk.track(path, x=X, y=Y)
    assert np.nanmax(misses(data)) < 1.5 and np.isfinite(data["x"][-1])


@pytest.mark.parametrize("speed", [0, 40], ids=["still", "moving"])
def test_hidden_bob_leaves_a_gap_and_is_not_taken_for_its_twin(tmp_path, speed):
    def draw(t):
        picture = pendulum(t)
        picture[150:, 130:190] = GREY
        paint(picture, 40 + speed * t, 40, 9, RED)
        return picture

    with pytest.warns(UserWarning, match=r"Lost it, and left a gap, at 0\.3\d to"):
        data = pk.track(film(tmp_path / "a.mp4", draw, TIMES), x=X, y=Y)
    assert np.nanmax(misses(data)) < 2
    assert np.isnan(data["x"][np.abs(swing(data.t)[0] - 160) < 25]).all()
    if not speed:
        assert len(data.lost) == 2 and np.isfinite(data["x"][-1])


def test_memory_is_flat_in_the_length_of_the_video(tmp_path, plain):
    peaks = []
    for path in plain, film(tmp_path / "long.mp4", pendulum, np.arange(160) / 30):
        tracemalloc.start()
        pk.track(path, x=X, y=Y)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ({"x": 320, "y": 10}, "outside the picture, which is 320 pixels wide and 240 high"),
        ({"x": 10, "y": -1}, "outside the picture"),
        ({"x": 20, "y": 200}, "No bob stands out at x=20, y=200"),
        ({"x": "9", "y": 9}, "x must be"),
        ({"x": X, "y": Y, "frame": 40}, "40 readable frames, counted from 0, so no frame 40"),
        ({"x": X, "y": Y, "frame": 1.5}, "whole number"),
    ],
)
def test_bad_point_is_refused_with_the_cause(plain, point, cause):
    with pytest.raises(ValueError, match=cause):
        pk.track(plain, **point)


def test_file_that_is_no_video_is_refused_with_the_cause(tmp_path, plain):
    (tmp_path / "table.txt").write_text("t\tx\n" + "0\t1\n" * 500)
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "half.mp4").write_bytes(plain.read_bytes()[:2000])
    Image.fromarray(pendulum(0).astype(np.uint8)).save(tmp_path / "photo.png")
    causes = dict.fromkeys(["table.txt", "empty.mp4", "half.mp4"], "is not a video")
    for name, cause in (causes | {"photo.png": "nothing to follow", "no.mp4": "No such"}).items():
        with pytest.raises(ValueError, match=cause):
            pk.track(tmp_path / name, x=X, y=Y)


def test_picked_point_follows_the_sliders_and_is_kept_for_the_same_call(plain):
    point = pk.pick_point(plain)
    assert (point.x, point.y, point.frame) == (160, 120, 0)
    for name, value in zip(["x", "y", "frame"], [*np.round(swing(TIMES[9])), 9], strict=True):
        point.sliders[name].value = value
    data = pk.track(plain, x=point.x, y=point.y, frame=point.frame)
    assert data.t[0] == pytest.approx(0.3) and misses(data).max() < 0.7
    assert repr(pk.pick_point(plain)) == repr(point)
    assert repr(pk.pick_point(plain, x=5, y=6)) == "x=5, y=6, frame=0"


def test_importing_the_kit_does_not_load_the_video_library():
    subprocess.run(
        [sys.executable, "-c", "import sys, pendulum_kit; assert 'av' not in sys.modules"],
        check=True,
    )


def test_a_video_opens_although_its_title_is_not_utf8(tmp_path):
    path = film(tmp_path / "swing.mp4", pendulum, np.arange(5) / 30)
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"L\xe9vf"))
    x, y = swing(0)
    assert len(pk.track(path, x=x, y=y)) == 5
