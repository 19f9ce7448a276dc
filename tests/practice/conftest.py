import sys

import pytest
from IPython import display


@pytest.fixture
def shown(monkeypatch):
    """What a notebook would show: text, scenes and explorers."""
    outputs = []
    module = sys.modules["pendulum_kit.display.explore"]
    explore = module.explore
    monkeypatch.setattr(display, "display", lambda data, raw: outputs.append(data["text/plain"]))
    monkeypatch.setattr(module, "show", outputs.append)
    monkeypatch.setattr(module, "explore", lambda *given: outputs.append(explore(*given)))
    return outputs
