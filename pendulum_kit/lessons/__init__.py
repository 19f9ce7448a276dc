"""The diagrams, scenes and exercises of each notebook, in a folder for each."""

from importlib import import_module
from types import ModuleType

# Notebooks that students keep ask for a lesson's exercises by these names.
_OLD_NAMES = {
    "bouncing_ball_practice": "bouncing_ball.practice",
    "chaos_practice": "chaos.practice",
    "double_pendulum_practice": "double_pendulum.practice",
    "jacobian_practice": "jacobian.practice",
    "marble_practice": "marble_machine.practice",
    "shapes_and_frames_practice": "shapes_and_frames.practice",
    "start_here_practice": "start_here.practice",
    "steering_practice": "steering.practice",
}


def __getattr__(name: str) -> ModuleType:
    if name not in _OLD_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{_OLD_NAMES[name]}")
