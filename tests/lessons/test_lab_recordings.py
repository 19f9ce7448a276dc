"""Lesson 11's own cells lead from a recording to a true g, or stop with a true sentence."""

import pytest

from tests.lessons.lab_recordings import RECORDINGS, G, through_to_g

pytestmark = pytest.mark.filterwarnings("ignore:.*(Raw Data|never moves)")


@pytest.mark.parametrize("name", RECORDINGS)
def test_recording_gives_g_within_three_errors_or_stops_with_its_cause(name, tmp_path):
    write, cause = RECORDINGS[name]
    if cause:
        with pytest.raises(ValueError, match=cause):
            through_to_g(write(tmp_path))
    else:
        names = through_to_g(write(tmp_path)).names
        assert abs(names["g_found"] - G) < 3 * names["g_error"] < 0.5
