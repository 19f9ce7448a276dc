"""Small changes to a formula, each of which would undo one kind of slip."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product

from pendulum_kit.practice.causes import found
from pendulum_kit.practice.feedback import Finding, quote
from pendulum_kit.practice.tree import Node, edits, number, substitute, variable, walk

Repairs = Iterator[tuple[Node, Finding]]
_DEGREE = Node("const", value="Pi") * number(Fraction(1, 180))
_OTHER = {"sin": "cos", "cos": "sin"}


def in_radians(answer: Node) -> Repairs:
    """Yield conversions of the angles, if the answer holds a number that could be in degrees."""
    if any(node.op == "rough" or _is_large(node) for node in walk(answer)):
        for scale in (_DEGREE, _DEGREE**-1):
            yield _rescale_angles(answer, scale, numbers_only=True), found("degrees")
            yield _rescale_angles(answer, scale, numbers_only=False), found("degrees")
            for name in sorted(answer.names):
                yield substitute(answer, {name: variable(name) * scale}), found("degrees")


def throughout(answer: Node, wanted: frozenset[str]) -> Repairs:
    """Yield changes made everywhere at once. `wanted` names the variables of the right answer."""
    waves = [node for node in walk(answer) if node.op in _OTHER]
    for group in [waves, *([w for w in waves if w.args == wave.args] for wave in waves)]:
        if len(group) > 1:
            yield _exchange(answer, group), found("sine-cosine")
    for wave in waves:
        yield _exchange(answer, [wave]), found("sine-cosine")
    for one, other in combinations(sorted(answer.names & wanted), 2):
        swap = {one: variable(other), other: variable(one)}
        yield substitute(answer, swap), found("swapped-symbols", quote(one), quote(other))
    for one, other in product(sorted(answer.names), sorted(wanted - answer.names)):
        yield substitute(answer, {one: variable(other)}), found("wrong-symbol", quote(one))


def in_one_place(answer: Node, wanted: frozenset[str]) -> Repairs:
    """Yield changes made at a single place."""

    def exchange(node: Node) -> Iterator[tuple[Node, Finding]]:
        if node.op in _OTHER:
            yield Node(_OTHER[node.op], *node.args), found("sine-cosine")
            if node.args[0].op == "Add":  # SymPy rewrites sin(b - a) as -sin(a - b).
                yield -Node(_OTHER[node.op], *node.args), found("sine-cosine")
        elif node.op == "var":
            for name in sorted(wanted - node.names):
                if name.rstrip("0123456789'") == node.value.rstrip("0123456789'"):
                    yield variable(name), found("wrong-symbol", quote(node.value))

    def negate(node: Node) -> Iterator[tuple[Node, Finding]]:
        for term, rest in _terms(node):
            yield Node("Add", *rest, -term), found("sign", "One term")

    def rescale(node: Node) -> Iterator[tuple[Node, Finding]]:
        for (term, rest), scale in product(_terms(node), (Fraction(2), Fraction(1, 2))):
            finding = found("factor", "One term", "large or too small")
            yield Node("Add", *rest, term * number(scale)), finding

    yield from edits(answer, negate)
    yield from edits(answer, exchange)
    yield from ((new, found("stray-term")) for new in without_a_term(answer))
    yield from edits(answer, rescale)


def with_another_power(answer: Node) -> Repairs:
    def power(node: Node) -> Iterator[tuple[Node, Finding]]:
        if node.op == "Pow" and node.args[1].op == "num":
            exponent = node.args[1].value
            for new in sorted({1, 2, -1, -2, -exponent} - {exponent}):
                yield node.args[0] ** new, found("power")
        elif node.op == "var":
            yield from ((node**new, found("power")) for new in (2, -1))

    return edits(answer, power)


def without_a_factor(tree: Node) -> Repairs:
    """Yield `tree` short of one factor, with what to say of an answer that is like that."""

    def drop(node: Node) -> Iterator[tuple[Node, Finding]]:
        if node.op == "sin":
            yield node.args[0], found("small-angle")
        for index, factor in enumerate(node.args if node.op == "Mul" else ()):
            if factor.names and len(node.args) > 1:
                rest = node.args[:index] + node.args[index + 1 :]
                yield Node("Mul", *rest), found("missing-factor")

    return edits(tree, drop)


def without_a_term(tree: Node) -> Iterator[Node]:
    def drop(node: Node) -> Iterator[tuple[Node, None]]:
        yield from ((Node("Add", *rest), None) for _, rest in _terms(node))

    return (new for new, _ in edits(tree, drop))


def multiplied_out(node: Node) -> list[Node]:
    """List the terms of a tree with its brackets removed, as far as that stays small."""
    if node.op == "Add":
        return [term for arg in node.args for term in multiplied_out(arg)]
    if node.op != "Mul":
        return [] if node.op == "num" and not node.value else [node]
    terms: list[tuple[Node, ...]] = [()]
    for arg in node.args:
        terms = [(*term, factor) for term, factor in product(terms, multiplied_out(arg))]
        if len(terms) > 32:
            return [node]
    return [Node("Mul", *factors) for factors in terms]


def _terms(node: Node) -> Iterator[tuple[Node, Sequence[Node]]]:
    if node.op == "Add" and len(node.args) > 1:
        for index, term in enumerate(node.args):
            yield term, node.args[:index] + node.args[index + 1 :]


def _is_large(node: Node) -> bool:
    return node.op == "num" and max(abs(node.value.numerator), node.value.denominator) >= 10


def _exchange(node: Node, waves: Sequence[Node]) -> Node:
    if not node.args:
        return node
    op = _OTHER[node.op] if node in waves else node.op
    return Node(op, *(_exchange(arg, waves) for arg in node.args))


def _rescale_angles(node: Node, scale: Node, *, numbers_only: bool) -> Node:
    if not node.args:
        return node
    args = [_rescale_angles(arg, scale, numbers_only=numbers_only) for arg in node.args]
    if node.op in ("sin", "cos", "tan"):
        terms = args[0].args if args[0].op == "Add" else args
        args = [Node("Add", *(t if numbers_only and t.names else t * scale for t in terms))]
    return Node(node.op, *args)
