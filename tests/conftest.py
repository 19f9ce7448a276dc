import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A JupyterLab server and a browser; see tests/lab.py."""
    from tests.lab import find_browser, running_lab

    if find_browser() is None:
        reason = "no Chromium or Chrome was found: install one to run the browser tests"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
