import os
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SLOW_FOLDERS = ["book", "browser", "instructor", "lessons", "released"]  # in the order of running


def lesson_of(item):
    """Return the number of the lesson that a test runs, if it runs one."""
    given = item.callspec.params if hasattr(item, "callspec") else {}
    answer = given.get("answer")
    if isinstance(answer, dict) and "lesson" in answer:
        return answer["lesson"]
    return given.get("number") or first_lesson_in(item.path)


@cache
def first_lesson_in(path):
    call = re.search(r'[Ll]esson\("(\w\d)"', path.read_text(encoding="utf-8"))
    return call and call[1]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Begin with the slow tests, and keep in one process those that share a file or a lesson."""
    for item in items:
        folder = item.path.parent.name
        group = (folder == "lessons" and lesson_of(item)) or f"{folder}-{item.path.stem}"
        if not item.get_closest_marker("kernel"):
            item.add_marker(pytest.mark.xdist_group(group))
        in_browser = folder == "browser" or "lab" in item.fixturenames
        if in_browser:
            item.add_marker("browser")
        if folder == "book":
            item.add_marker("book")
        if in_browser or folder in SLOW_FOLDERS or item.get_closest_marker("kernel"):
            item.add_marker("slow")
    rank = {folder: place for place, folder in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: rank.get(item.path.parent.name, len(rank)))


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A JupyterLab server and a browser; see tests/lab.py."""
    from tests.lab import find_browser, require, running_lab

    require(find_browser(), "Chromium or Chrome")
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="session")
def measured():
    """The folder of other people's real recordings."""
    if not (folder := os.environ.get("PENDULUM_KIT_MEASURED")):
        pytest.skip("PENDULUM_KIT_MEASURED does not name a folder of real recordings")
    return Path(folder)
