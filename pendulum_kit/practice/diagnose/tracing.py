"""Turn a Python function into a tree, so that it can be diagnosed as any formula is.

The function is run on numbers that record what is done to them. Runs that take different branches
are joined by ``if`` nodes. The verdict on a function never rests on this: only its diagnosis does.
"""

import builtins
import math
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit.practice.compare.numeric import SinglePoint
from pendulum_kit.practice.compare.tree import Node, Translator, replace, variable, walk

Path = list[tuple[Node, bool]]  # each condition that was met, and whether it held
_LIBRARIES = ("math", "numpy", "sympy", "builtins")


@lru_cache(maxsize=256, typed=True)
def _constant(value: Any) -> Node:
    return Translator()(sp.sympify(int(value) if isinstance(value, bool | np.bool_) else value))


def _node(thing: Any) -> Node:
    return thing.node if isinstance(thing, _Recorded) else _constant(thing)


class _Recorded:
    """A number, with the tree that made it. Comparing it adds to `path`."""

    def __init__(self, node: Node, point: SinglePoint, path: Path) -> None:
        self.node, self.point, self.path = node, point, path

    def exceeds(self, larger: Any, smaller: Any) -> bool:
        condition = Node("positive", _node(larger) - _node(smaller))
        self.path.append((condition, bool(self.point(condition))))
        return self.path[-1][1]

    def __gt__(self, other: Any) -> bool:
        return self.exceeds(self, other)

    def __lt__(self, other: Any) -> bool:
        return self.exceeds(other, self)

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __eq__(self, other: object) -> bool:
        return not (self > other or self < other)

    def __bool__(self) -> bool:
        return self != 0


def _recording(build: Callable[..., Node], plain: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that extends the tree with `build`, or is `plain` for ordinary values."""

    def function(*args: Any) -> Any:
        recorded = [arg for arg in args if isinstance(arg, _Recorded)]
        if not recorded or any(isinstance(arg, np.ndarray) for arg in args):
            return plain(*args)
        return _Recorded(build(*map(_node, args)), recorded[0].point, recorded[0].path)

    return function


_OPERATORS: dict[str, Callable[..., Node]] = {
    **{"add": partial(Node, "Add"), "pow": partial(Node, "Pow"), "mod": partial(Node, "Mod")},
    **{"sub": operator.sub, "mul": operator.mul, "truediv": lambda a, b: a * b**-1},
    **{"neg": operator.neg, "abs": partial(Node, "Abs")},
}
for _name, _build in _OPERATORS.items():
    _method = _recording(_build, lambda *args: NotImplemented)
    setattr(_Recorded, f"__{_name}__", _method)
    setattr(_Recorded, f"__r{_name}__", lambda a, b, method=_method: method(b, a))

_FUNCTIONS: dict[str, Callable[..., Node]] = {
    **{op: partial(Node, op) for op in ("sin", "cos", "tan", "exp", "log", "sign")},
    **{
        a + op: partial(Node, "a" + op)
        for a in ("a", "arc")
        for op in ("sin", "cos", "tan", "tan2")
    },
    **dict.fromkeys(("max", "maximum"), partial(Node, "Max")),
    **dict.fromkeys(("min", "minimum"), partial(Node, "Min")),
    **dict.fromkeys(("radians", "deg2rad"), lambda x: x * _constant(math.pi / 180)),
    **dict.fromkeys(("degrees", "rad2deg"), lambda x: x * _constant(180 / math.pi)),
    "sqrt": lambda x: Node("Pow", x, _constant(sp.S.Half)),
    "hypot": lambda x, y: Node("Pow", Node("Add", x**2, y**2), _constant(sp.S.Half)),
    "log10": lambda x: Node("log", x) * _constant(1 / math.log(10)),
    "log2": lambda x: Node("log", x) * _constant(1 / math.log(2)),
}


def recordable(thing: Any, name: str = "", depth: int = 5) -> Any:
    """Return a copy of a function, or of something that it uses, that takes recorded numbers."""
    if isinstance(thing, ModuleType) and thing.__name__ in _LIBRARIES:
        ours = {
            n: _recording(f, getattr(thing, n)) for n, f in _FUNCTIONS.items() if n in vars(thing)
        }
        return SimpleNamespace(**vars(thing) | ours)
    home = str(getattr(thing, "__module__", "numpy")).partition(".")[0]
    if callable(thing) and home in _LIBRARIES:
        return _recording(_FUNCTIONS[name], thing) if name in _FUNCTIONS else thing
    if not isinstance(thing, FunctionType) or not depth:
        return thing
    known = vars(builtins) | thing.__globals__
    names = {n: recordable(known[n], n, depth - 1) for n in _names(thing.__code__) if n in known}
    cells = [CellType(recordable(c.cell_contents, "", depth - 1)) for c in thing.__closure__ or ()]
    copy = FunctionType(thing.__code__, names, None, thing.__defaults__, tuple(cells))
    copy.__kwdefaults__ = thing.__kwdefaults__
    return copy


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return reduce(operator.or_, inner, set(code.co_names))


def flattened(names: Sequence[str], inputs: Sequence[Any]) -> dict[str, float]:
    """Give a name to every number among a function's inputs: ``x``, or ``R[0, 2]``."""
    return {
        name + (str(list(place)) if place else ""): float(value)
        for name, argument in zip(names, inputs, strict=False)
        for place, value in np.ndenumerate(argument)
    }


def trace(call: Callable[..., Any], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Node:
    """Return a ``list`` node for what `call` computes. Any error means that it cannot be traced."""
    runs: list[tuple[Path, list[Node]]] = []
    for row in rows:
        numbers = flattened(names, row)
        point = SinglePoint(numbers.__getitem__)
        path: Path = []
        if any(all(bool(point(test)) == held for test, held in taken) for taken, _ in runs):
            continue
        leaves = (_Recorded(variable(name), point, path) for name in numbers)
        arguments = [
            np.array([next(leaves) for _ in range(np.size(value))]).reshape(np.shape(value))[()]
            for value in row
        ]
        result = np.array(call(*arguments), dtype=object)
        runs.append((path, [_node(entry) for entry in result.flat]))
    count = len(runs[0][1])
    tree = Node("list", *(_joined([(p, r[index]) for p, r in runs], 0) for index in range(count)))
    if tree.size > 2000 or not tree.names:
        raise ValueError("too long to diagnose, or its working lies in a branch that never ran")
    # Equal parts become one node, so that a slip can be sought in all of them at once.
    shared: dict[int, Node] = {}
    for node in walk(tree):
        shared.setdefault(node.key, replace(node, {arg: shared[arg.key] for arg in node.args}))
    return shared[tree.key]


def _joined(runs: Sequence[tuple[Path, Node]], depth: int) -> Node:
    """Join runs that have taken the same first `depth` branches."""
    if len({result.key for _, result in runs}) == 1:
        return runs[0][1]
    sides = [[run for run in runs if run[0][depth][1] == held] for held in (True, False)]
    branches = [_joined(side, depth + 1) for side in sides if side]
    return Node("if", runs[0][0][depth][0], *branches) if len(branches) == 2 else branches[0]
