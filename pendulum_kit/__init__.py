"""Pendulum Kit: the helpers behind an interactive mechanics workbook.

The names below are the public interface, which `X as X` tells an editor. Units are SI, and angles
are radians.
"""

from pendulum_kit.display.explore import explore as explore
from pendulum_kit.display.explore import figure as figure
from pendulum_kit.display.explore import show as show
from pendulum_kit.display.slider import Slider as Slider
from pendulum_kit.measure.filming import pick_point as pick_point
from pendulum_kit.measure.filming import track as track
from pendulum_kit.measure.fitting import fit as fit
from pendulum_kit.measure.reading import read_measurement as read_measurement
from pendulum_kit.mechanics.event import Event as Event
from pendulum_kit.mechanics.formulas import Formulas as Formulas
from pendulum_kit.mechanics.models.arm import TwoLinkArm as TwoLinkArm
from pendulum_kit.mechanics.models.ball import BouncingBall as BouncingBall
from pendulum_kit.mechanics.models.floors import ElastoGap as ElastoGap
from pendulum_kit.mechanics.models.floors import Restitution as Restitution
from pendulum_kit.mechanics.models.pendulum import DoublePendulum as DoublePendulum
from pendulum_kit.mechanics.motion import Motion as Motion
from pendulum_kit.mechanics.motion import SolverError as SolverError
from pendulum_kit.mechanics.system import Phases as Phases
from pendulum_kit.mechanics.system import System as System
from pendulum_kit.practice.compare.equivalence import equivalent as equivalent
from pendulum_kit.practice.errors import explain_in_notebook as _explain_in_notebook
from pendulum_kit.practice.exercise import Exercise as Exercise
from pendulum_kit.practice.exercise import Mistake as Mistake
from pendulum_kit.practice.prediction import Prediction as Prediction
from pendulum_kit.scene.scene import Scene as Scene
from pendulum_kit.scene.shape import Shape as Shape

__all__ = [name for name, value in globals().items() if callable(value) and name[0] != "_"]

_explain_in_notebook()
