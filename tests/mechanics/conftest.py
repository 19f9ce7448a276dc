import json
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parents[1] / "data" / "cases.json").read_text(encoding="utf-8"))


def pytest_generate_tests(metafunc):
    """Run a test that takes `pendulum_case`, `ball_case` or `arm_case` on each reference case."""
    for model in ("pendulum", "ball", "arm"):
        if f"{model}_case" in metafunc.fixturenames:
            metafunc.parametrize(f"{model}_case", CASES[model], ids=lambda case: case["name"])


@pytest.fixture
def silence(capfd, recwarn):
    """Fail a test that warns or prints."""
    yield
    assert capfd.readouterr() == ("", "")
    assert not recwarn.list
