"""Work out the answer of a student who makes two declared mistakes at once.

Each mistake is known only by the answer that it gives. So, as in merging two edits of one text, the
parts in which each differs from the right answer are found and put together.
"""

from collections.abc import Callable, Iterator, Sequence

from pendulum_kit.practice.compare.tree import Node, number, replace, walk

_NO_VALUE = Node("const", value="NaN")
Combine = Callable[[Node, Node, Node], Node]


def merged(right: Node, one: Node, other: Node) -> Node:
    """Take each change where it was made. There is no value where both change one part."""
    return _merge(right, one, other, lambda *parts: _NO_VALUE)


def forced(right: Node, one: Node, other: Node) -> Iterator[Node]:
    """Yield ways to combine two changes to one part: by multiplying them, or by adding them."""
    for combine in (_multiplied, _added):
        yield _merge(right, one, other, combine)
        yield Node("list", *map(combine, right.args, one.args, other.args))


def repeated(right: Node, mistaken: Node, target: Node) -> Node:
    """Make in `target` the replacements, such as of one angle by another, that `mistaken` made."""
    changes = dict(_differences(right, mistaken))
    return replace(target, {n: changes[n.key] for n in walk(target) if n.key in changes})


def _added(base: Node, one: Node, other: Node) -> Node:
    return Node("Add", one, other, -base)


def _multiplied(base: Node, one: Node, other: Node) -> Node:
    return one * other * base**-1


def _merge(base: Node, one: Node, other: Node, clash: Combine) -> Node:
    if base.key in (one.key, other.key):
        return other if base.key == one.key else one
    if base.op in ("Add", "Mul"):
        first, second = _aligned(base, one), _aligned(base, other)
        if first and second:
            fates = zip(base.args, first[0], second[0], strict=True)
            kept = [_merge(part, x, y, clash) for part, x, y in fates if x and y]
            return Node(base.op, number(int(base.op == "Mul")), *kept, *first[1], *second[1])
    elif base.args and all(_same_form(base, each) or _is_twin(base, each) for each in (one, other)):
        parts = zip(base.args, one.args, other.args, strict=True)
        return Node(
            one.op if other.op == base.op else other.op,
            *(_merge(part, x, y, clash) for part, x, y in parts),
        )
    for bare, whole in ((one, other), (other, one)):
        if base.names and bare.op == "num" and not bare.value:
            return bare  # what is left out cannot also be wrong
        # One mistake keeps only an inner part, as when a condition or a root is forgotten.
        if base.op not in ("Add", "Mul") and _same_form(base, whole):
            for part, changed in zip(base.args, whole.args, strict=True):
                if bare.names and any(node.key == bare.key for node in walk(part)):
                    return _merge(part, bare, changed, clash)
    return clash(base, one, other)


def _same_form(one: Node, other: Node) -> bool:
    return one.op == other.op and len(one.args) == len(other.args)


def _is_twin(one: Node, other: Node) -> bool:
    return {one.op, other.op} in ({"sin", "cos"}, {"Max", "Min"}) and len(one.args) == len(
        other.args
    )


def _aligned(base: Node, changed: Node) -> tuple[list[Node | None], Sequence[Node]] | None:
    """Find what became of each term or factor of `base`, and which ones are new."""
    spare = list(changed.args) if changed.op == base.op else [changed]
    became: list[Node | None] = [None] * len(base.args)
    scored = [(_likeness(old, new), i, new) for i, old in enumerate(base.args) for new in spare]
    for likeness, index, new in sorted(scored, key=lambda score: -score[0]):
        if likeness and became[index] is None and new in spare:
            became[index] = new
            spare.remove(new)
    if became.count(None) == len(spare) == 1:
        became[became.index(None)] = spare.pop()
    if not any(became):
        return None
    for index, old in enumerate(base.args):
        if base.op == "Mul" and old.op == "num":  # dropping a coefficient changes it to 1
            became[index] = became[index] or number(1)
    return became, spare


def _likeness(one: Node, other: Node) -> float:
    """Return the share of their parts that two trees have in common."""
    ones, others = ({n.key for n in walk(tree) if n.names or n is tree} for tree in (one, other))
    return len(ones & others) / len(ones | others)


def _differences(base: Node, changed: Node) -> Iterator[tuple[int, Node]]:
    """Yield the key of each smallest part of `base` that was replaced, and its replacement."""
    if base.key == changed.key:
        return
    pairs: Sequence[Node | None] = changed.args if _same_form(base, changed) else ()
    if base.op in ("Add", "Mul") and pairs:
        pairs = (_aligned(base, changed) or ((), ()))[0]
    if pairs and all(pairs):
        for old, new in zip(base.args, pairs, strict=True):
            yield from _differences(old, new or old)
    elif base.names:
        yield base.key, changed
