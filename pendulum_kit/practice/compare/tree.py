"""SymPy expressions copied into plain trees, which are quick to evaluate and to edit.

A variable is known by its name alone. ``theta1``, ``theta_1`` and ``theta1(t)`` are all
``"theta1"``, and the time derivatives are ``"theta1'"`` and ``"theta1''"``.
"""

import re
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from ..feedback import plain
from .guard import Endless, counted

_FUNCTIONS = {
    *("Add", "Mul", "Pow", "Max", "Min", "Mod", "Abs", "sign", "floor", "ceiling", "exp", "log"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
    *("asinh", "acosh", "atanh", "re", "im", "gamma", "erf", "elliptic_k"),
}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "coth": "tanh"}
_INVERSES = {"asec": "acos", "acsc": "asin", "acot": "atan"}
_REWRITTEN: dict[str, Callable[..., "Node"]] = {  # in terms of those functions
    **{kind: lambda x, op=op: Node(op, x) ** -1 for kind, op in _RECIPROCALS.items()},
    **{kind: lambda x, op=op: Node(op, x**-1) for kind, op in _INVERSES.items()},
    "sinc": lambda x: Node("sin", x) * x**-1,
    "factorial": lambda n: Node("gamma", Node("Add", n, number(1))),
    "conjugate": lambda x: number(2) * Node("re", x) - x,
    "UnevaluatedExpr": lambda x: x,
    "Heaviside": lambda x, at_zero=None: Node("positive", x),
    "StrictGreaterThan": lambda a, b: Node("positive", a - b),
    "StrictLessThan": lambda a, b: Node("positive", b - a),
    "Unequality": lambda a, b: Node("positive", Node("Abs", a - b)),
    "Not": lambda test: number(1) - test,
}
_RENAMED = {"And": "Min", "Or": "Max", "ITE": "if"}
_UNFINISHED = (sp.Integral, sp.Sum, sp.Product, sp.Subs)
_LARGEST_TREE = 50_000


class Unreadable(ValueError):
    """An answer that cannot be judged. The arguments are a cause and a message for the student."""

    def __str__(self) -> str:
        return plain(self.args[1])


class Node:
    """An operation on `args`, or a leaf with a `value`.

    The leaves are ``var`` (a name), ``num`` (exact), ``rough`` (a float that has been rounded) and
    ``const``, or a ``table`` of one value for each point.
    Conditions are numbers too: 1 for true and 0 for false.
    """

    def __init__(self, op: str, *args: "Node", value: Any = None) -> None:
        self.op, self.args, self.value = op, args, value
        self.source: Any = None  # the SymPy original, if there is one
        self.size: int = 1
        self.names: frozenset[str] = frozenset([value] if op == "var" else ())
        for arg in args:
            self.size += arg.size
            self.names |= arg.names

    @cached_property
    def key(self) -> int:
        """A number that is the same for two trees that are written alike."""
        keys = [arg.key for arg in self.args]
        label = id(self) if self.op == "table" else str(self.value)
        return hash((self.op, label, *(sorted(keys) if self.op in ("Add", "Mul") else keys)))

    def __neg__(self) -> "Node":
        return Node("Mul", number(-1), self)

    def __sub__(self, other: "Node") -> "Node":
        return Node("Add", self, -other)

    def __mul__(self, other: "Node") -> "Node":
        return Node("Mul", self, other)

    def __pow__(self, exponent: int | Fraction) -> "Node":
        return Node("Pow", self, number(exponent))


def number(value: float | Fraction) -> Node:
    return Node("num", value=Fraction(value))


def variable(name: str) -> Node:
    return Node("var", value=name)


ZERO, ONE = number(0), number(1)
PI = Node("const", value=sp.pi)


def walk(*roots: Node, seen: dict[Node, None] | None = None) -> Collection[Node]:
    """Return every distinct node, children before their parents, after any already `seen`."""
    seen = {} if seen is None else seen
    for node in roots:
        if node not in seen:
            walk(*node.args, seen=seen)
            seen[node] = None
    return seen


def replace(node: Node, new: Mapping[Any, Node]) -> Node:
    """Replace some parts of a tree, wherever they occur. A variable may be given by its name."""
    if node in new or not node.args:
        return new.get(node) or new.get(node.value if node.op == "var" else None, node)
    args = tuple([replace(arg, new) for arg in node.args])
    return node if args == node.args else Node(node.op, *args)


def name_of(thing: Any) -> str | None:
    """Name a symbol, a function of time or its derivative; anything else has no name."""
    if isinstance(thing, str):
        return re.sub(r"[\\{}]|_(?=\{?\d)", "", thing)
    if isinstance(thing, sp.Symbol):
        return name_of(thing.name)
    if isinstance(thing, AppliedUndef) and [name_of(arg) for arg in thing.args] == ["t"]:
        return name_of(thing.func.__name__)
    if isinstance(thing, sp.Derivative) and len(thing.variable_count) == 1:
        base, (by, order) = name_of(thing.expr), thing.variable_count[0]
        if base not in (None, "t") and name_of(by) == "t" and order.is_Integer and order < 10:
            return f"{base}" + "'" * int(order)
    return None


class Translator:
    """Turns SymPy into trees, and remembers the SymPy object behind each variable."""

    def __init__(self) -> None:
        self.symbols: dict[str, Any] = {}
        self.opaque: list[str] = []  # parts that cannot be evaluated, and stand as variables
        self._done: dict[Any, Node] = {}

    def __call__(self, expr: Any) -> Node:
        if (node := self._done.get(expr)) is None:
            node = self._done[expr] = self._translate(expr)
            node.source = expr
            if node.size > _LARGEST_TREE:
                raise Unreadable("too-large", "This expression is too large to check.")
        return node

    def _translate(self, expr: Any) -> Node:
        kind = type(expr).__name__
        if expr.is_Rational:
            return number(Fraction(expr.p, expr.q))
        if expr.is_Float:
            return _from_float(expr)
        if name := name_of(expr):
            self.symbols.setdefault(name, expr)
            for part in expr.args[:1]:
                self(part)
            return variable(name)
        if expr.is_Atom and expr.is_number:  # such as pi or i. Infinity counts as no value.
            return Node("const", value=expr if expr.is_finite else sp.nan)
        if kind in ("BooleanTrue", "BooleanFalse"):
            return number(int(bool(expr)))
        if kind in ("GreaterThan", "LessThan", "Equality"):
            return ONE - self(expr.negated)
        if kind == "Piecewise":
            node = self(sp.nan)
            for piece, condition in reversed(expr.args):
                node = Node("if", self(condition), self(piece), node)
            return node
        if isinstance(expr, (sp.Derivative, *_UNFINISHED)):
            if (worked := _work_out(expr)) is not None:
                return self(worked)
        elif not isinstance(expr, AppliedUndef):
            args = [*map(self, expr.args)]
            if kind == "log" and len(args) == 2:
                return Node("log", args[0]) * Node("log", args[1]) ** -1
            if kind in _REWRITTEN:
                return _REWRITTEN[kind](*args)
            if kind in _FUNCTIONS or kind in _RENAMED:
                return Node(_RENAMED.get(kind, kind), *args)
        self.opaque.append(sp.sstr(expr, order="none"))  # Sorting the terms would evaluate them.
        return variable(self.opaque[-1])


def _from_float(expr: Any) -> Node:
    """Take a short decimal such as 9.8 at its word, and a long one as rounded."""
    value = float(expr)
    if not 1e-300 < abs(value) < 1e300 and not expr.is_zero:
        sign, mantissa, exponent, _ = expr._mpf_
        return Node("rough", value=float(-mantissa if sign else mantissa)) * number(2) ** exponent
    short = f"{value:.9e}"
    return number(Fraction(short)) if float(short) == value else Node("rough", value=value)


def _work_out(expr: Any) -> Any:
    """Carry out a derivative, integral or sum if that takes little work; otherwise give None."""
    # A large power or factorial is computed in one step, which no budget can interrupt.
    large = [p for p in expr.atoms(sp.Pow) if not (p.exp.is_Number and abs(p.exp) <= 20)]
    if isinstance(expr, sp.Derivative) and not expr.has(*_UNFINISHED):
        large = [power for power in large if power.exp.is_number]
    counts = isinstance(expr, sp.Product | sp.Derivative)
    is_long = counts and any(abs(n) > 99 for n in sp.Tuple(*expr.args[1:]).atoms(sp.Integer))
    if large or is_long or expr.has(sp.factorial, sp.gamma, sp.binomial):
        return None
    # The deeper integrators keep tables that an interruption would leave half built.
    shallow = dict.fromkeys(("meijerg", "risch", "heurisch", "manual"), False)
    try:
        worked, _ = counted(lambda: expr.doit(**shallow), 200_000, every_call=True)
    except (Endless, Exception):
        return None
    return None if worked == expr or worked.has(*_UNFINISHED) else worked


def as_sympy(node: Node, symbol: Callable[[str], Any]) -> Any:
    """Turn a tree back into SymPy, with ``symbol(name)`` for each variable."""
    args = [as_sympy(arg, symbol) for arg in node.args]
    if node.op == "if":
        return sp.Piecewise((args[1], args[0] > 0.5), (args[2], True))
    if args:
        return sp.Heaviside(*args, 0) if node.op == "positive" else getattr(sp, node.op)(*args)
    return symbol(node.value) if node.op == "var" else node.source or sp.sympify(node.value)
