"""The kit's promises to those who build on it."""

import ast
from pathlib import Path

import pytest

import pendulum_kit as pk

PACKAGE = Path(pk.__file__).parent
MAY_IMPORT = {
    "mechanics": set(),
    "measure": {"mechanics"},
    "scene": set(),
    "display": {"scene"},
    "practice": {"display"},
    "lessons": {"mechanics", "scene", "display", "practice"},
}
RELEASED = """BouncingBall DoublePendulum ElastoGap Exercise Mistake Prediction Restitution Scene
    Shape Slider SolverError System TwoLinkArm equivalent explore figure show"""


def test_released_names_are_all_still_there():
    assert set(RELEASED.split()) <= set(pk.__all__) <= set(vars(pk))


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_point_one_way(part):
    for path in (PACKAGE / part).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                top, _, rest = (node.module or "").partition(".")
                assert node.level < 2 and top != "instructor", path
                if top == "pendulum_kit":
                    assert rest.partition(".")[0] in MAY_IMPORT[part] | {part, ""}, path
