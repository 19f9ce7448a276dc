"""The general slips, each as a small change to a formula.

`slips` makes one in the right answer, and `repairs` undoes one in a student's. Most changes serve
for both. Only the right answer can show what was left out, and only the student's what is stray.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.tree import (
    PI,
    Node,
    argument_of,
    edits,
    number,
    replace,
    substitute,
    variable,
    walk,
)
from pendulum_kit.practice.diagnose.causes import found
from pendulum_kit.practice.feedback import Finding, quote, quote_name

Changes = Iterator[tuple[Node, Finding]]
DEGREE = PI * number(Fraction(1, 180))
_OTHER_WAVE = {"sin": "cos", "cos": "sin"}
_CONFUSED = {
    ("sin", "tan"): "A tangent and a sine",
    ("Max", "Min"): "The larger and the smaller",
    **{(op, "a" + op): "A function and its inverse" for op in ("sin", "cos", "tan")},
}
_SIGN, _FACTOR = found("sign", "One term"), found("factor", "One term", "large or too small")
_PART = found("factor", "A part", "large or too small")
_PART_OF_A_SUM = found(
    "brackets", "A factor reaches only part of a sum", quote("a * b + c"), quote("(a * b) + c")
)
_IN_THE_ANGLE = Finding(
    "brackets", "A number multiplies or divides an angle, when it belongs outside the brackets."
)
_NOT_DIVIDED = found(
    "brackets", "This multiplies where it should divide", quote("a / b * c"), quote("(a / b) * c")
)


def rearrangements(answer: Node, shape: tuple[int, ...]) -> Changes:
    """Yield changes to whole entries, in an order that depends only on `shape`."""
    entries, places = answer.args, np.arange(len(answer.args)).reshape(shape or (1,))

    def negated(chosen: Any) -> Node:
        return Node("list", *(-e if i in chosen else e for i, e in enumerate(entries)))

    def ordered(order: np.ndarray) -> Node:
        return Node("list", *(entries[index] for index in order.flat))

    yield negated(range(len(entries))), found("sign", "The whole answer")
    if not 1 < len(entries) <= 16:
        return
    if places.ndim == 2 and shape[0] == shape[1]:
        yield ordered(places.T), found("transposed")
        yield (
            negated(places[~np.eye(len(places), dtype=bool)]),
            found("sign", "More than one entry"),
        )
    yield from ((negated([index]), found("sign", "One entry")) for index in places.flat)
    for axis, length in enumerate(places.shape):
        for index in range(length if 1 < length < places.size else 0):
            line = found("sign", "One column" if axis else "One row")
            yield negated(places.take(index, axis)), line
        for one, other in combinations(range(length), 2):
            order = [{one: other, other: one}.get(index, index) for index in range(length)]
            yield ordered(places.take(order, axis)), found("order")


def slips(right: Node, theirs: frozenset[str]) -> Changes:
    """Yield `right` with one slip in it. `theirs` names the variables of the student's answer."""
    yield from _either_way(right)
    for old, new in product(sorted(right.names - theirs), sorted(theirs - right.names)):
        yield substitute(right, {old: variable(new)}), found("wrong-symbol", quote_name(new))
    yield from _anywhere(right, partial(_namesakes, theirs, blame_new=True))
    yield from _anywhere(right, partial(_without_a_term, found("missing-term", "A term is")))
    yield from _anywhere(right, partial(_without_a_factor, found("missing-factor")))
    yield from _anywhere(right, _simplified)
    for name in sorted(right.names - theirs):
        if name == argument_of(name):
            yield substitute(right, {name: number(1)}), found("missing-symbol", quote_name(name))


def lone_slips(right: Node, theirs: frozenset[str]) -> Changes:
    """Yield `right` with one of the slips that, beside a second, would fit too much."""
    rules = _unbracketed, _multiplied_for_divided, _factor_in_the_angle, _other_number
    for rule in (*rules, partial(_other_symbol, theirs)):
        yield from edits(right, rule)


def repairs(answer: Node, wanted: frozenset[str]) -> Changes:
    """Yield `answer` with one slip undone. `wanted` names the variables of the right answer."""
    yield from _either_way(answer)
    for old, new in product(sorted(answer.names), sorted(wanted - answer.names)):
        yield substitute(answer, {old: variable(new)}), found("wrong-symbol", quote_name(old))
    for name, value in product(sorted(answer.names - wanted), (0, 1)):
        yield substitute(answer, {name: number(value)}), found("stray-symbol", quote_name(name))
    yield from _anywhere(answer, partial(_namesakes, wanted, blame_new=False))
    yield from _anywhere(answer, partial(_without_a_term, found("stray-term")))
    yield from _anywhere(answer, partial(_without_a_factor, found("stray-factor")))
    if len(answer.args) == 1:
        yield Node("list", answer.args[0] ** -1), found("inverted")


def conversions(answer: Node) -> Changes:
    """Yield `answer` with the angles inside it converted to radians, or from them."""
    waves = [node for node in walk(answer) if node.op in ("sin", "cos", "tan")]
    angles = sorted(frozenset().union(*(wave.names for wave in waves)))
    for scale in (DEGREE, DEGREE**-1) if waves else ():
        for numbers_only in (True, False):
            new = {wave: _converted(wave, scale, numbers_only) for wave in waves}
            yield replace(answer, new), found("degrees")
        for names in [*combinations(angles, 1), angles, answer.names]:
            yield substitute(answer, {n: variable(n) * scale for n in names}), found("degrees")


def _converted(wave: Node, scale: Node, numbers_only: bool) -> Node:
    terms = wave.args[0].args if wave.args[0].op == "Add" else wave.args
    return Node(
        wave.op, Node("Add", *(t if numbers_only and t.names else t * scale for t in terms))
    )


def _either_way(tree: Node) -> Changes:
    waves = [node for node in walk(tree) if node.op in _OTHER_WAVE]
    by_angle = {wave.args[0].key: [w for w in waves if w.args == wave.args] for wave in waves}
    for group in [waves, *by_angle.values()]:
        if len(group) > 1:
            new = {wave: Node(_OTHER_WAVE[wave.op], *wave.args) for wave in group}
            yield replace(tree, new), found("sine-cosine")
            if turned := {wave: -new[wave] for wave in group if _may_be_turned(wave)}:
                yield replace(tree, new | turned), found("sine-cosine")
    for argument in sorted(set(map(argument_of, tree.names))):
        negated = {n: -variable(n) for n in tree.names if argument_of(n) == argument}
        yield substitute(tree, negated), found("sign", "Part of the answer")
    for one, other in combinations(sorted(n for n in tree.names if n == argument_of(n)), 2):
        swap = {one: variable(other), other: variable(one)}
        yield substitute(tree, swap), found("swapped-symbols", quote_name(one), quote_name(other))
    for rule in (_other_sign, _other_function, _other_amount):
        yield from _anywhere(tree, rule)
    # Squaring a limit only lifts it out of reach, which would pass for a wrong power.
    if sum(node.op in ("Max", "Min") for node in walk(tree)) < 2:
        yield from _anywhere(tree, _other_power)


def _anywhere(tree: Node, rule: Callable[[Node], Changes]) -> Changes:
    """Apply `rule` at one place, and then wherever one part is repeated."""
    yield from edits(tree, rule)
    for part in _repeated(tree):
        yield from ((replace(tree, {part: new}), why) for new, why in rule(part))


def _repeated(tree: Node) -> list[Node]:
    uses = [arg for node in walk(tree) for arg in node.args if arg.names]
    return [node for node in dict.fromkeys(uses) if uses.count(node) > 1]


def parts(node: Node, op: str) -> Iterator[tuple[Node, Sequence[Node]]]:
    """Yield each term or factor, with the others."""
    if node.op == op and len(node.args) > 1:
        for index, part in enumerate(node.args):
            yield part, node.args[:index] + node.args[index + 1 :]


def _other_sign(node: Node) -> Changes:
    yield from ((Node("Add", *rest, -term), _SIGN) for term, rest in parts(node, "Add"))
    if node.op in ("sin", "Pow", "exp") and node.names:
        yield Node(node.op, -node.args[0], *node.args[1:]), found("sign", "Part of the answer")


def _may_be_turned(wave: Node) -> bool:
    """Tell whether SymPy may have moved a sign, as it writes -sin(a - b) for sin(b - a)."""
    return wave.args[0].op == "Add"


def _other_function(node: Node) -> Changes:
    if node.op in _OTHER_WAVE:
        yield Node(_OTHER_WAVE[node.op], *node.args), found("sine-cosine")
        if _may_be_turned(node):
            yield -Node(_OTHER_WAVE[node.op], *node.args), found("sine-cosine")
    if node.op == "if":
        yield Node("if", node.args[0], node.args[2], node.args[1]), found("condition")
    for (one, other), what in _CONFUSED.items():
        if node.op in (one, other):
            op = other if node.op == one else one
            yield Node(op, *node.args), found("wrong-function", what)


def _other_number(node: Node) -> Changes:
    """Write ``a/3`` or ``4*a`` for ``a/4``."""
    for (factor, rest), size, power in product(parts(node, "Mul"), (2, 3, 4), (1, -1)):
        if factor.op == "num" and abs(factor.value) not in (0, 1):
            new = number(Fraction(size if factor.value > 0 else -size) ** power)
            yield Node("Mul", new, *rest), _PART


def _other_amount(node: Node) -> Changes:
    has_pi = node.op == "Add" and any(part.key == PI.key for part in walk(node))
    scales = [number(2), number(2) * PI] if has_pi else [number(2)]
    terms = parts(node, node.op) if node.op in ("Add", "Max", "Min") else ()
    for (term, rest), scale, power in product(terms, scales, (1, -1)):
        yield Node(node.op, *rest, term * scale**power), _FACTOR
    for factor, rest in parts(node, "Mul"):
        if factor.op == "num" and abs(factor.value) not in (0, 1):
            sign = number(1 if factor.value > 0 else -1)
            yield Node("Mul", sign, *rest), _PART


def _other_power(node: Node) -> Changes:
    if node.op == "Pow" and node.args[1].op == "num" and node.names:
        exponent = node.args[1].value
        for new in sorted({1, 2, -1, -2, -exponent} - {exponent}):
            yield node.args[0] ** new, found("power")
    elif node.op in ("var", "sin", "cos", "Add") and node.names:
        yield from ((node**new, found("power")) for new in (2, -1))


def _unbracketed(node: Node) -> Changes:
    """Write ``a*b + c`` for ``a*(b + c)``, ``a/b + c`` for ``a/(b + c)``, or ``a/b*c``."""
    for part, rest in parts(node, "Mul"):
        inside, power = (part.args[0], part.args[1].value) if _is_divisor(part) else (part, 1)
        for first, others in parts(inside, "Add"):
            yield Node("Add", Node("Mul", *rest, first**power), *others), _PART_OF_A_SUM
        divides = _is_divisor(part) or (part.op == "num" and part.value.denominator > 1)
        if divides and any(map(_is_divisor, rest)):
            raised = (each**-1 if _is_divisor(each) else each for each in rest)
            yield Node("Mul", part, *raised), _NOT_DIVIDED


def _multiplied_for_divided(node: Node) -> Changes:
    """Write ``a*(2*b)`` for ``a/(2*b)``."""

    def raised(factor: Node, numbers: bool) -> Node:
        if factor.op == "num" and numbers:
            return number(factor.value.numerator * factor.value.denominator)
        is_below = factor.op == "Pow" and factor.args[1].op == "num" and factor.args[1].value < 0
        return factor**-1 if is_below else factor

    for numbers in (False, True) if node.op == "Mul" else ():
        factors = [raised(factor, numbers) for factor in node.args]
        if any(new is not old and old.names for new, old in zip(factors, node.args, strict=True)):
            yield Node("Mul", *factors), found("power")


def _is_divisor(node: Node) -> bool:
    return node.op == "Pow" and node.args[1].op == "num" and node.args[1].value in (-1, -2)


def _factor_in_the_angle(node: Node) -> Changes:
    """Write ``cos(x/2)`` for ``cos(x)/2``."""
    for (wave, rest), (factor, _) in product(parts(node, "Mul"), repeat=2):
        if wave.op in _OTHER_WAVE and factor.op == "num" and abs(factor.value) not in (0, 1):
            size = number(abs(factor.value))
            yield Node("Mul", Node(wave.op, wave.args[0] * size), size**-1, *rest), _IN_THE_ANGLE


def _other_symbol(names: frozenset[str], node: Node) -> Changes:
    for name in sorted(names - node.names) if node.op == "var" else ():
        yield variable(name), found("wrong-symbol", quote_name(name))


def _namesakes(names: frozenset[str], node: Node, *, blame_new: bool) -> Changes:
    """Put ``m2`` for ``m1``, or a rate for its angle."""
    for name in sorted(names - node.names) if node.op == "var" else ():
        if name.rstrip("0123456789'") == node.value.rstrip("0123456789'"):
            yield (
                variable(name),
                found("wrong-symbol", quote_name(name if blame_new else node.value)),
            )


def _without_a_term(finding: Finding, node: Node) -> Changes:
    yield from ((Node("Add", *rest), finding) for _, rest in parts(node, "Add"))


def _without_a_factor(finding: Finding, node: Node) -> Changes:
    yield from ((Node("Mul", *rest), finding) for part, rest in parts(node, "Mul") if part.names)
    if node.op == "Mul" and any(arg.key == PI.key for arg in node.args):
        yield Node("Mul", number(1), *(arg for arg in node.args if arg.op != "const")), finding


def _simplified(node: Node) -> Changes:
    if node.op == "sin":
        yield node.args[0], found("small-angle")
    elif node.op in ("if", "Max", "Min"):
        yield from ((branch, found("missing-case")) for branch in node.args[node.op == "if" :])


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
