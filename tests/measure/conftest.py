import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def measured():
    """The folder of other people's real recordings."""
    if not (folder := os.environ.get("PENDULUM_KIT_MEASURED")):
        pytest.skip("PENDULUM_KIT_MEASURED does not name a folder of real recordings")
    return Path(folder)
