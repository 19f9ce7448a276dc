"""Read what a lesson's players show."""

import numpy as np
from hypothesis import strategies as st

from pendulum_kit import Slider
from pendulum_kit.scene.results import as_scene


def scene_of(explorer, **shown):
    """Return the scene for these slider values, as displayed, and the defaults of the rest."""
    values = explorer._defaults | shown
    for name, slider in explorer._given.items():
        if isinstance(slider, Slider):
            values[name] = slider.in_si(values[name])
    return as_scene(explorer._function(**values))


def curves(scene):
    """Return each plotted curve by its name."""
    return {name: y for plot in scene.plots.values() for name, y in plot.series.items()}


def notes(scene):
    return " ".join(scene.notes)


def positions(sliders):
    """Return a strategy for slider settings: each at an end of its range, or in between."""

    def one(slider):
        if slider.log:
            inside = st.floats(np.log10(slider.min), np.log10(slider.max)).map(lambda x: 10**x)
        else:
            steps = round((slider.max - slider.min) / (slider.step or 0.1))
            inside = st.integers(0, steps).map(lambda i: slider.min + i * (slider.step or 0.1))
        return st.sampled_from([slider.min, slider.max]) | inside

    return st.fixed_dictionaries({name: one(slider) for name, slider in sliders.items()})
