"""Read the picture that an exercise shows under its verdict."""

import sys
from unittest import mock

import pendulum_kit as pk


def picture_under(feedback):
    with (
        mock.patch.object(sys.modules[pk.show.__module__], "show") as show,
        mock.patch("IPython.display.display"),
    ):
        feedback._ipython_display_()
    return show.call_args.args[0]


def ghost_curves(scene):
    (ghost,) = scene.encode()["ghosts"]
    return {series["name"]: series["y"] for plot in ghost["plots"] for series in plot["series"]}
