"""SymPy expressions copied into plain trees, which are quick to evaluate and to edit.

A variable is known by its name alone. ``theta1``, ``theta_1`` and ``theta1(t)`` are all
``"theta1"``, and the time derivatives are ``"theta1'"`` and ``"theta1''"``.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from ..feedback import plain
from .guard import Budget, Endless

_FUNCTIONS = {
    *("Add", "Mul", "Pow", "Max", "Min", "Mod", "Abs", "sign", "floor", "ceiling", "exp", "log"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
    *("asinh", "acosh", "atanh", "re", "im", "conjugate", "gamma", "erf", "elliptic_k"),
}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "coth": "tanh"}
_INVERSES = {"asec": "acos", "acsc": "asin", "acot": "atan"}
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

    __slots__ = ("_key", "args", "names", "op", "size", "source", "value")

    def __init__(self, op: str, *args: "Node", value: Any = None) -> None:
        self.op, self.args, self.value = op, args, value
        self.source: Any = None  # the SymPy original, if there is one
        self._key: int | None = None
        self.size: int = 1
        self.names: frozenset[str] = frozenset([value] if op == "var" else ())
        for arg in args:
            self.size += arg.size
            self.names |= arg.names

    @property
    def key(self) -> int:
        """A number that is the same for two trees that are written alike."""
        if self._key is None:
            keys = [arg.key for arg in self.args]
            label = id(self) if self.op == "table" else str(self.value)
            self._key = hash(
                (self.op, label, *(sorted(keys) if self.op in ("Add", "Mul") else keys))
            )
        return self._key

    def __neg__(self) -> "Node":
        return Node("Mul", number(-1), self)

    def __sub__(self, other: "Node") -> "Node":
        return Node("Add", self, -other)

    def __mul__(self, other: "Node") -> "Node":
        return Node("Mul", self, other)

    def __pow__(self, exponent: int | Fraction) -> "Node":
        return Node("Pow", self, number(exponent))


PI = Node("const", value="Pi")
ZERO, ONE = Node("num", value=Fraction(0)), Node("num", value=Fraction(1))


def number(value: float | Fraction) -> Node:
    return Node("num", value=Fraction(value))


def variable(name: str) -> Node:
    return Node("var", value=name)


def walk(*roots: Node) -> list[Node]:
    """List every distinct node, children before their parents."""
    seen: dict[Node, None] = {}

    def visit(node: Node) -> None:
        if node not in seen:
            for arg in node.args:
                visit(arg)
            seen[node] = None

    for root in roots:
        visit(root)
    return list(seen)


def substitute(node: Node, new: dict[str, Node]) -> Node:
    """Replace the named variables."""
    if node.names.isdisjoint(new):
        return node
    if node.op == "var":
        return new[node.value]
    return Node(node.op, *(substitute(arg, new) for arg in node.args))


def replace(node: Node, new: Mapping[Node, Node]) -> Node:
    """Replace some parts of a tree, wherever they occur."""
    if node in new or not node.args:
        return new.get(node, node)
    args = tuple(replace(arg, new) for arg in node.args)
    return node if args == node.args else Node(node.op, *args)


Edit = Callable[[Node], Iterator[tuple[Node, Any]]]


def edits(node: Node, rule: Edit) -> Iterator[tuple[Node, Any]]:
    """Apply `rule` at one place at a time, outside conditions. Both yield a tree and a label."""
    if node.op == "positive":
        return
    yield from rule(node)
    for index, arg in enumerate(node.args):
        for new, label in edits(arg, rule):
            yield Node(node.op, *node.args[:index], new, *node.args[index + 1 :]), label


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
        self.every_symbol: list[Any] = []
        self.opaque: list[str] = []  # parts that cannot be evaluated, and stand as variables
        self._done: dict[Any, Node] = {}

    def __call__(self, expr: Any) -> Node:
        node = self._done.get(expr)
        if node is None:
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
            self.every_symbol.append(expr)
            for part in expr.args[:1]:
                self(part)
            return variable(name)
        if kind in ("Pi", "Exp1", "ImaginaryUnit"):
            return Node("const", value=kind)
        if kind in ("NaN", "Infinity", "NegativeInfinity", "ComplexInfinity"):
            return Node("const", value="NaN")
        if kind in ("BooleanTrue", "BooleanFalse"):
            return number(int(bool(expr)))
        if isinstance(expr, (sp.Derivative, *_UNFINISHED)):
            worked = _work_out(expr)
            return self._opaque(expr) if worked is None else self(worked)
        if isinstance(expr, sp.Piecewise):
            node = Node("const", value="NaN")
            for piece, condition in reversed(expr.args):
                node = Node("if", self(condition), self(piece), node)
            return node
        if isinstance(expr, AppliedUndef):
            return self._opaque(expr)
        return _combine(kind, [self(arg) for arg in expr.args]) or self._opaque(expr)

    def _opaque(self, expr: Any) -> Node:
        name = sp.sstr(expr, order="none")  # sorting the terms would evaluate them
        self.opaque.append(name)
        return variable(name)


def _combine(kind: str, args: list[Node]) -> Node | None:
    if kind == "log" and len(args) == 2:
        return Node("log", args[0]) * Node("log", args[1]) ** -1
    if kind in _FUNCTIONS:
        return Node(kind, *args)
    if kind in _RECIPROCALS:
        return Node(_RECIPROCALS[kind], *args) ** -1
    if kind in _INVERSES:
        return Node(_INVERSES[kind], args[0] ** -1)
    match kind:
        case "UnevaluatedExpr":
            return args[0]
        case "factorial":
            return Node("gamma", Node("Add", args[0], number(1)))
        case "sinc":
            return Node("sin", *args) * args[0] ** -1
        case "Heaviside" | "StrictGreaterThan":
            return Node("positive", args[0] if kind == "Heaviside" else args[0] - args[1])
        case "StrictLessThan":
            return Node("positive", args[1] - args[0])
        case "GreaterThan":
            return number(1) - Node("positive", args[1] - args[0])
        case "LessThan":
            return number(1) - Node("positive", args[0] - args[1])
        case "Unequality":
            return Node("positive", Node("Abs", args[0] - args[1]))
        case "Equality":
            return number(1) - Node("positive", Node("Abs", args[0] - args[1]))
        case "And" | "Or":
            return Node("Min" if kind == "And" else "Max", *args)
        case "Not":
            return number(1) - args[0]
        case "ITE":
            return Node("if", *args)
    return None


def _from_float(expr: Any) -> Node:
    """Take a short decimal such as 9.8 at its word, and a long one as rounded."""
    value = float(expr)
    if not 1e-300 < abs(value) < 1e300 and not expr.is_zero:
        sign, mantissa, exponent, _ = expr._mpf_
        return Node("rough", value=float(-mantissa if sign else mantissa)) * number(2) ** exponent
    short = f"{value:.9e}"
    if float(short) == value:
        return number(Fraction(short))
    return Node("rough", value=value)


def _work_out(expr: Any) -> Any:
    """Carry out a derivative, integral or sum if that takes little work; otherwise give None."""
    # A large power or factorial is computed in one step, which no budget can interrupt.
    large = [p for p in expr.atoms(sp.Pow) if not (p.exp.is_Number and abs(p.exp) <= 20)]
    if isinstance(expr, sp.Derivative) and not expr.has(*_UNFINISHED):
        large = [power for power in large if power.exp.is_number]
    counts = isinstance(expr, sp.Product | sp.Derivative)
    if (
        large
        or expr.has(sp.factorial, sp.gamma, sp.binomial)
        or (counts and any(abs(n) > 99 for arg in expr.args[1:] for n in arg.atoms(sp.Integer)))
    ):
        return None
    # The deeper integrators keep tables that an interruption would leave half built.
    shallow = dict.fromkeys(("meijerg", "risch", "heurisch", "manual"), False)
    try:
        worked = Budget(200_000, libraries=True).call(lambda: expr.doit(**shallow))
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
