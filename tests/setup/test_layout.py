"""The kit's promises to those who build on it. pyproject.toml says which part may import which."""

import ast
from collections import defaultdict
from pathlib import Path

import pendulum_kit as pk

PACKAGE = Path(pk.__file__).parent
RELEASED = """BouncingBall DoublePendulum ElastoGap Event Exercise Formulas Mistake Motion Phases
    Prediction Restitution Scene Shape Slider SolverError System TwoLinkArm equivalent explore
    figure fit pick_point read_measurement show track"""
SOURCES = {path.relative_to(PACKAGE): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}


def private_names(source):
    """Return the private names that a module defines, and those that it reads or imports."""
    defined, read = set(), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
        elif isinstance(node, ast.Attribute):
            (defined if isinstance(node.ctx, ast.Store) else read).add(node.attr)
        elif isinstance(node, ast.ImportFrom):
            read |= {alias.name for alias in node.names}
    return [{name for name in names if name[0] == "_" != name[-1]} for names in (defined, read)]


def test_released_names_are_all_still_there():
    assert set(RELEASED.split()) <= set(pk.__all__) <= set(vars(pk))


def test_no_part_of_the_kit_reads_the_private_names_of_another():
    defined, read = defaultdict(set), defaultdict(set)
    for path, source in SOURCES.items():
        own, used = private_names(source)
        defined[path.parts[0]] |= own
        read[path.parts[0]] |= used
    ours = set().union(*defined.values())
    assert len(ours) > 100
    assert not {(part, name) for part in read for name in (read[part] - defined[part]) & ours}


def test_no_module_is_named_as_private():
    assert [path for path in SOURCES if path.stem[0] == "_" != path.stem[-1]] == []


def test_every_lesson_has_a_folder():
    assert [path.name for path in (PACKAGE / "lessons").glob("*.py")] == ["__init__.py"]


def test_one_module_calls_lambdify():
    callers = [path.parts[0] for path, source in SOURCES.items() if "lambdify(" in source]
    assert callers == ["mechanics"]
