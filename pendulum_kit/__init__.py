"""Pendulum Kit: the helpers behind an interactive mechanics workbook.

The names below are the public interface. Units are SI, and angles are radians.
"""

from pendulum_kit.display.explore import explore, figure, show
from pendulum_kit.display.slider import Slider
from pendulum_kit.measure.filming import pick_point, track
from pendulum_kit.measure.fitting import fit
from pendulum_kit.measure.reading import read_measurement
from pendulum_kit.mechanics.event import Event
from pendulum_kit.mechanics.formulas import Formulas
from pendulum_kit.mechanics.models.arm import TwoLinkArm
from pendulum_kit.mechanics.models.ball import BouncingBall
from pendulum_kit.mechanics.models.floors import ElastoGap, Restitution
from pendulum_kit.mechanics.models.pendulum import DoublePendulum
from pendulum_kit.mechanics.motion import Motion, SolverError
from pendulum_kit.mechanics.system import Phases, System
from pendulum_kit.practice.compare.equivalence import equivalent
from pendulum_kit.practice.errors import explain_in_notebook as _explain_in_notebook
from pendulum_kit.practice.exercise import Exercise, Mistake
from pendulum_kit.practice.prediction import Prediction
from pendulum_kit.scene.scene import Scene
from pendulum_kit.scene.shape import Shape

__all__ = [
    "BouncingBall",
    "DoublePendulum",
    "ElastoGap",
    "Event",
    "Exercise",
    "Formulas",
    "Mistake",
    "Motion",
    "Phases",
    "Prediction",
    "Restitution",
    "Scene",
    "Shape",
    "Slider",
    "SolverError",
    "System",
    "TwoLinkArm",
    "equivalent",
    "explore",
    "figure",
    "fit",
    "pick_point",
    "read_measurement",
    "show",
    "track",
]

_explain_in_notebook()
