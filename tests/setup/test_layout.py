"""The kit's promises to those who build on it."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import pendulum_kit as pk

PACKAGE = Path(pk.__file__).parent
MAY_IMPORT = {
    "mechanics": {"checks"},
    "measure": {"checks", "mechanics", "scene", "display"},
    "scene": {"checks"},
    "display": {"checks", "scene"},
    "practice": {"checks", "display", "mechanics", "scene"},
}
RELEASED = """BouncingBall DoublePendulum ElastoGap Exercise Mistake Prediction Restitution Scene
    Shape Slider SolverError System TwoLinkArm equivalent explore figure show"""
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_text("utf-8")
    for path in PACKAGE.rglob("*.py")
}


def taken_from_the_kit(module, source):
    """Yield the path, below pendulum_kit, of whatever a module imports or reads from `pk`."""
    tree, aliases = ast.parse(source), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body = []
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.Import):
            aliases |= {a.asname or a.name for a in node.names if a.name == "pendulum_kit"}
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            names = [f"{base}.{alias.name}" for alias in node.names]
        for top, *path in (name.split(".") for name in names):
            if top == "instructor" or (top == "pendulum_kit" and path):
                yield path if top == "pendulum_kit" else [top]
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in aliases:
            yield [node.attr]


def faults(module, source):
    """Return each way in which a module reaches where it should not."""
    _, part, *place = module.split(".")
    paths = list(taken_from_the_kit(module, source))
    if part in MAY_IMPORT:
        return [path for path in paths if path[0] not in MAY_IMPORT[part] | {part}]
    if part != "lessons":
        return [path for path in paths if path == ["instructor"]]
    folders = (["lessons", "common"], ["lessons", place[0]])
    found = [p for p in paths if p[0] not in (*pk.__all__, "checks") and p[:2] not in folders]
    found += [path for path in paths if path[-1].startswith("_")]
    for node in ast.walk(ast.parse(source)):
        is_private = isinstance(node, ast.Attribute) and node.attr[0] == "_" != node.attr[-1]
        if is_private and ast.unparse(node.value) not in ("self", "cls"):
            found += [] if node.attr in ("_replace", "_asdict", "_fields") else [node.attr]
    return found


def test_released_names_are_all_still_there():
    assert set(RELEASED.split()) <= set(pk.__all__) <= set(vars(pk))


def test_imports_point_one_way_and_lessons_use_only_what_is_public():
    found = {module: faults(module, source) for module, source in SOURCES.items()}
    assert len(found) > 50 and not {module: paths for module, paths in found.items() if paths}


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("mechanics.ball", "import pendulum_kit.scene.scene"),
        ("mechanics.ball", "from ..scene import scene"),
        ("mechanics.ball", "from pendulum_kit import Scene"),
        ("scene.plot", "def f():\n    import instructor.grade"),
        ("cli", "from instructor import grade"),
        ("lessons.chaos.scenes", "import pendulum_kit.lessons.jacobian"),
        ("lessons.chaos.scenes", "from pendulum_kit.lessons import jacobian"),
        ("lessons.chaos.__init__", "from ..jacobian import scenes"),
        ("lessons.common.trial", "from pendulum_kit.lessons.chaos import scenes"),
        ("lessons.chaos.scenes", "from pendulum_kit.mechanics import _solver"),
        ("lessons.chaos.scenes", "import pendulum_kit as pk\npk.mechanics"),
        ("lessons.chaos.scenes", "system._first"),
    ],
)
def test_a_forbidden_reach_would_be_noticed(module, source):
    assert faults(f"pendulum_kit.{module}", source)


def test_every_lesson_has_a_folder():
    assert [path.name for path in (PACKAGE / "lessons").glob("*.py")] == ["__init__.py"]


def test_one_module_calls_lambdify():
    callers = [module for module, source in SOURCES.items() if "lambdify(" in source]
    assert callers == ["pendulum_kit.mechanics.equations.compiling"]
