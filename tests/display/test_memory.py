"""What comes back when a cell is run again, given the metadata that JupyterLab sends with it."""

from uuid import uuid4

import ipywidgets
import pytest

import pendulum_kit as pk
from pendulum_kit.display import memory

# Version 1, as saved notebooks hold it.
LENGTH = {"label": "L (m)", "default": 1, "value": 2.5}
ELBOW = {"label": "elbow", "default": "up", "value": "down"}
STORED = {
    "version": 1,
    "players": {"0": {"sliders": {"L": LENGTH, "elbow": ELBOW}, "pinned": None}},
}


@pytest.fixture
def run_cell(monkeypatch):
    def run_cell(stored, function=lambda L, elbow: pk.Scene(), options=("up", "down"), **edits):
        request = {"cellId": uuid4().hex, "pendulum_kit": stored}
        monkeypatch.setattr(memory, "_request", lambda: request)
        monkeypatch.setattr("pendulum_kit.display.explore.on_rerun", lambda close: None)
        length = pk.Slider(**{"value": 1, "min": 0, "max": 3, "unit": "m", **edits})
        view = pk.explore(function, {"L": length, "elbow": ipywidgets.Dropdown(options=options)})
        return [slider.value for slider in view.sliders.values()]

    return run_cell


@pytest.mark.parametrize(
    ("edits", "values"),
    [
        ({}, [2.5, "down"]),
        ({"max": 30}, [2.5, "down"]),
        ({"value": 1.5}, [1.5, "down"]),
        ({"unit": "cm"}, [1, "down"]),
        ({"max": 2}, [1, "down"]),
        ({"options": ["up", "level"]}, [2.5, "up"]),
    ],
)
def test_a_setting_comes_back_unless_its_slider_was_edited_against_it(run_cell, edits, values):
    assert run_cell(STORED, **edits) == values


def test_settings_that_the_edited_model_refuses_give_way_to_the_defaults(run_cell):
    assert run_cell(STORED, lambda L, elbow: pk.Scene(speed=2 - L)) == [1, "up"]


@pytest.mark.parametrize(
    "sliders", [None, "L", [1], {"L": 2}, {"L": {}}, {"L": LENGTH | {"value": "long"}}]
)
def test_damaged_metadata_is_ignored(run_cell, sliders):
    assert run_cell(sliders) == run_cell({"players": {"0": {"sliders": sliders}}}) == [1, "up"]
