import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
