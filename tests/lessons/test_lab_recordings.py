"""Lesson 11's own cells lead from a recording to a true g, or stop with a true sentence.

`python -m benchmarks.measuring` runs every cell on every recording. To be quick, these tests leave
out the cells that g does not depend on, and the recordings that differ only in how they are read.
"""

from pathlib import Path

import pytest

from tests.lessons.lab_recordings import RECORDINGS, G, positions, through_to_g, two_tracks

pytestmark = pytest.mark.filterwarnings("ignore:.*(Raw Data|never moves)")
ASIDES = ["def swing", "result", "try_law", "practice.", "lesson.free_body", "lesson.set_up"]
GUESS = {"law, guess =": "k_guess = 12\nlaw, guess ="}
ALIKE = [
    "units in the headings",
    "y down",
    "degrees",
    "video",
    "video, wide pixels",
    "video in slow motion",
]
RELEASED = Path(__file__).parents[1] / "released/notebooks/11_a_real_pendulum.py"


def quickly(file, length=0.75, edits=()):
    return through_to_g(file, length, GUESS | dict(edits), skip=ASIDES)


@pytest.mark.parametrize("name", [name for name in RECORDINGS if name not in ALIKE])
def test_recording_gives_g_within_three_errors_or_stops_with_its_cause(name, tmp_path):
    write, cause = RECORDINGS[name]
    if cause:
        with pytest.raises(ValueError, match=cause):
            quickly(write(tmp_path))
        return
    page = quickly(write(tmp_path))
    assert abs(page.names["g_found"] - G) < 3 * page.names["g_error"] < 0.5
    assert page.printed.startswith("Took '")
    assert ("theta_dot" in page.names["recorded"].measured) == ("gyro" in name or "phy" in name)
    if "camera" not in name and "looking" not in name:
        assert "Warning" not in page.printed


def test_slanted_view_is_named_and_corrected(tmp_path):
    page = quickly(positions(tmp_path, up=-25))
    assert "does not face the plane" in page.printed and abs(page.names["g_found"] - G) < 0.02


def test_track_can_be_named_as_the_message_shows(tmp_path):
    choice = "columns=['bob x', 'bob y'], kind='position'"
    named = {"(data, angles_on_circle": f"(data, angles_on_circle, {choice}"}
    assert abs(quickly(two_tracks(tmp_path), edits=named).names["g_found"] - G) < 0.02


def test_g_that_is_not_the_earths_is_questioned(tmp_path):
    assert "outside this error bar" in quickly(positions(tmp_path), 0.73).printed
    with pytest.raises(ValueError, match=r"wrong length .* slow motion"):
        quickly(positions(tmp_path), 75)


@pytest.mark.parametrize(
    "name",
    [
        "units in the headings",
        "pixels, y down",
        "y down",
        "gyroscope",
        "camera looking down, close",
    ],
)
@pytest.mark.filterwarnings("error:The periods")
def test_saved_copy_of_the_released_page_gives_no_wrong_g_in_silence(name, tmp_path):
    file = RECORDINGS[name][0](tmp_path)
    with pytest.raises((ValueError, UserWarning), match=r"periods|on a circle|not in radians"):
        through_to_g(file, cells=RELEASED.read_text(encoding="utf-8").split("# %%"))
