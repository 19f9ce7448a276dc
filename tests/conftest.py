import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SLOW_FOLDERS = ["lessons", "book", "browser"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Begin with the slow tests, and keep in one process those that share a file or a lesson."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(folder if folder == "lessons" else item.path.stem))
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
