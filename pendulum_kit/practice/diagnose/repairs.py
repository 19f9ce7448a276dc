"""The general slips, each as a small change to a formula.

`slips` makes one in the right answer, and `repairs` undoes one in a student's. Most changes serve
for both. Only the right answer can show what was left out, and only the student's what is stray.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from ..compare.options import Options
from ..compare.tree import ONE, PI, ZERO, Node, number, replace, variable, walk
from ..feedback import Finding, quote_name
from .causes import found

Changes = Iterator[tuple[Node, Finding]]
DEGREE = PI * number(Fraction(1, 180))
_OTHER_WAVE = {"sin": "cos", "cos": "sin"}
_CONFUSED = {
    ("sin", "tan"): "A tangent and a sine",
    ("Max", "Min"): "The larger and the smaller",
    **{(op, "a" + op): "A function and its inverse" for op in ("sin", "cos", "tan")},
}
_FACTOR = found("factor", "A part", "large or too small")
_SCALES = {-1: found("sign", "Part of the answer"), 2: _FACTOR, 0.5: _FACTOR}
_PART_OF_A_SUM = found("brackets", "A factor reaches only part of a sum", "*", "+")
_NOT_DIVIDED = found("brackets", "This multiplies where it should divide", "/", "*")


def rearrangements(answer: Node, shape: tuple[int, ...]) -> Changes:
    """Yield changes to whole entries: their signs, and their order."""
    entries, places = np.array(answer.args), np.arange(len(answer.args)).reshape(shape or (1,))
    yield Node("list", *(-entry for entry in entries)), found("sign", "The whole answer")
    if not 1 < len(entries) <= 16:
        return
    negated: list[tuple[Any, str]] = []
    if places.ndim == 2 and shape[0] == shape[1]:
        yield Node("list", *entries[places.T].flat), found("transposed")
        negated.append((places[places != places.T], "More than one entry"))
    negated += [([index], "One entry") for index in places.flat]
    for axis, length in enumerate(places.shape):
        for index in range(length if 1 < length < places.size else 0):
            negated.append((places.take(index, axis), "One column" if axis else "One row"))
        for one, other in combinations(range(length), 2):
            order = [{one: other, other: one}.get(index, index) for index in range(length)]
            yield Node("list", *entries[places.take(order, axis)].flat), found("order")
    for chosen, what in negated:
        signed = (-entry if index in chosen else entry for index, entry in enumerate(entries))
        yield Node("list", *signed), found("sign", what)


def slips(right: Node, theirs: frozenset[str]) -> Changes:
    """Yield `right` with one slip in it. `theirs` names the variables of the student's answer."""
    yield from _either_way(right)
    for old, new in product(sorted(right.names - theirs), sorted(theirs - right.names)):
        yield replace(right, {old: variable(new)}), found("wrong-symbol", quote_name(new))
    for rule in (partial(_careless, theirs), _unbracketed):
        yield from _anywhere(right, rule)
    for name in sorted(right.names - theirs):
        yield replace(right, {name: ONE}), found("missing-symbol", quote_name(name))


def repairs(answer: Node, wanted: frozenset[str]) -> Changes:
    """Yield `answer` with one slip undone. `wanted` names the variables of the right answer."""
    yield from _either_way(answer)
    for old, new in product(sorted(answer.names), sorted(wanted - answer.names)):
        yield replace(answer, {old: variable(new)}), found("wrong-symbol", quote_name(old))
    for name, value in product(sorted(answer.names - wanted), (ZERO, ONE)):
        yield replace(answer, {name: value}), found("stray-symbol", quote_name(name))
    if len(answer.args) == 1:
        yield Node("list", answer.args[0] ** -1), found("inverted")


def conversions(answer: Node, right: Node, options: Options) -> Changes:
    """Yield `answer` in the unit and the range asked for, or with angles inside it converted."""
    units = options.angles(len(right.args))
    for asked, given, scale in (("radians", "degrees", DEGREE), ("degrees", "radians", DEGREE**-1)):
        if asked in units or not (any(units) or answer.names):
            pairs = zip(answer.args, units, strict=True)
            entries = [e * scale if unit == asked or not any(units) else e for e, unit in pairs]
            subject = "This" if any(units) else "If this is an angle, it"
            message = f"{subject} is in {given}, and the question asks for {asked}."
            yield Node("list", *entries), Finding("degrees", message)
    if options.has_angle_range:
        yield Node("list", *Options(angle=units).turned(answer.args, right.args)), found("turns")
    waves = [node for node in walk(answer) if node.op in ("sin", "cos", "tan")]
    for scale in (DEGREE, DEGREE**-1) if waves else ():
        for numbers_only in (True, False):
            new = {wave: _converted(wave, scale, numbers_only) for wave in waves}
            yield replace(answer, new), found("degrees")
        for names in [*combinations(sorted(Node("list", *waves).names), 1), answer.names]:
            yield replace(answer, {n: variable(n) * scale for n in names}), found("degrees")


def _converted(wave: Node, scale: Node, numbers_only: bool) -> Node:
    terms = wave.args[0].args if wave.args[0].op == "Add" else wave.args
    scaled = (term if numbers_only and term.names else term * scale for term in terms)
    return Node(wave.op, Node("Add", *scaled))


def throughout(tree: Node, fixed: frozenset[str] = frozenset()) -> Changes:
    """Yield the slips that are made wherever a quantity occurs, unless its name is `fixed`."""
    waves = [node for node in walk(tree) if node.op in _OTHER_WAVE]
    by_angle = {wave.args[0].key: [w for w in waves if w.args == wave.args] for wave in waves}
    for group in [waves, *by_angle.values()]:
        yield from _other_waves(tree, group)
    for name, (scale, why) in product(sorted(tree.names - fixed), _SCALES.items()):
        yield replace(tree, {name: variable(name) * number(scale)}), why
    for one, other in combinations(sorted(tree.names - fixed), 2):
        swap = {one: variable(other), other: variable(one)}
        yield replace(tree, swap), found("swapped-symbols", quote_name(one), quote_name(other))


def misreadings(inputs: Node) -> Changes:
    """Yield a function's inputs, with a slip in the use of one of them or of two."""
    yield from throughout(inputs)
    for name in sorted(inputs.names):
        yield replace(inputs, {name: variable(name) * DEGREE}), found("degrees")
        yield replace(inputs, {name: DEGREE * number(90) - variable(name)}), found("sine-cosine")


def _either_way(tree: Node) -> Changes:
    yield from throughout(tree)
    if roots := [n for n in walk(tree) if n.op == "Pow" and n.args[1].value in (0.5, -0.5)]:
        yield Node("list", *(entry**2 for entry in tree.args)), found("root")
        yield replace(tree, {root: root**2 for root in roots}), found("root")
    for rule in (_other_amount, _other_function, _other_power):
        yield from _anywhere(tree, rule)


def _anywhere(tree: Node, rule: Callable[[Node], Changes]) -> Changes:
    """Apply `rule` at one place, and then wherever one part is repeated."""
    yield from _at_one_place(tree, rule)
    uses = Counter(arg for node in walk(tree) for arg in node.args if arg.names)
    for part in (node for node, count in uses.items() if count > 1):
        yield from ((replace(tree, {part: new}), why) for new, why in rule(part))


def _at_one_place(node: Node, rule: Callable[[Node], Changes]) -> Changes:
    if node.op != "positive":  # Conditions are left alone.
        yield from rule(node)
        for index, arg in enumerate(node.args):
            for new, why in _at_one_place(arg, rule):
                yield Node(node.op, *node.args[:index], new, *node.args[index + 1 :]), why


def _parts(node: Node, op: str) -> Iterator[tuple[Node, Sequence[Node]]]:
    """Yield each term or factor, with the others."""
    for index, part in enumerate(node.args) if node.op == op and node.args[1:] else ():
        yield part, node.args[:index] + node.args[index + 1 :]


def _other_amount(node: Node) -> Changes:
    """Reverse, double or halve a term, or what a function is given."""
    for (term, rest), (scale, why) in product(_parts(node, "Add"), _SCALES.items()):
        why = found("sign", "One term") if scale < 0 else why
        yield Node("Add", *rest, term * number(scale)), why
    for scale, why in _SCALES.items() if node.op in ("sin", "cos", "exp") and node.names else ():
        yield Node(node.op, node.args[0] * number(scale)), why


def _other_waves(tree: Node, waves: Sequence[Node]) -> Changes:
    """Exchange sine and cosine. SymPy may have moved a sign, as in -sin(a - b) for sin(b - a)."""
    new = {wave: Node(_OTHER_WAVE[wave.op], *wave.args) for wave in waves}
    turned = {wave: -new[wave] for wave in waves if wave.args[0].op == "Add"}
    for changes in filter(None, (new, turned and new | turned)):
        yield replace(tree, changes), found("sine-cosine")


def _other_function(node: Node) -> Changes:
    yield from _other_waves(node, [node] if node.op in _OTHER_WAVE else [])
    if node.op == "if":
        yield Node("if", node.args[0], node.args[2], node.args[1]), found("condition")
    for (one, other), what in _CONFUSED.items():
        if node.op in (one, other):
            op = other if node.op == one else one
            yield Node(op, *node.args), found("wrong-function", what)


def _other_power(node: Node) -> Changes:
    if node.op == "Pow" and node.args[1].op == "num" and node.names:
        exponent = node.args[1].value
        for new in sorted({1, 2, -1, -2, -exponent} - {exponent}):
            yield node.args[0] ** new, found("power")
    elif node.op in ("var", "sin", "cos", "Add") and node.names:
        yield from ((node**new, found("power")) for new in (2, -1))


def _unbracketed(node: Node) -> Changes:
    """Write ``a*b + c`` for ``a*(b + c)``, ``a/b + c`` for ``a/(b + c)``, or ``a/b*c``."""
    for part, rest in _parts(node, "Mul"):
        inside, power = (part.args[0], part.args[1].value) if _is_divisor(part) else (part, 1)
        for first, others in _parts(inside, "Add"):
            yield Node("Add", Node("Mul", *rest, first**power), *others), _PART_OF_A_SUM
        divides = _is_divisor(part) or (part.op == "num" and part.value.denominator > 1)
        if divides and any(map(_is_divisor, rest)):
            raised = (each**-1 if _is_divisor(each) else each for each in rest)
            yield Node("Mul", part, *raised), _NOT_DIVIDED


def _is_divisor(node: Node) -> bool:
    return node.op == "Pow" and node.args[1].op == "num" and node.args[1].value in (-1, -2)


def _careless(names: frozenset[str], node: Node) -> Changes:
    """Leave out a term, a sine or a case, or use a like name: m2 for m1, a rate for its angle."""
    yield from ((Node("Add", *rest), found("missing-term")) for _, rest in _parts(node, "Add"))
    if node.op == "sin":
        yield node.args[0], found("small-angle")
    elif node.op in ("if", "Max", "Min"):
        yield from ((branch, found("missing-case")) for branch in node.args[node.op == "if" :])
    for name in sorted(names - node.names) if node.op == "var" else ():
        if name.rstrip("0123456789'") == node.value.rstrip("0123456789'"):
            yield variable(name), found("wrong-symbol", quote_name(name))
