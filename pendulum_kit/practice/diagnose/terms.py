"""Find a faulty term: work out what each term of a tree would have to be, for it to be right.

That is evidence only if it is simple. The term must be out by a number, or by a few factors, or
what is lacking must be one product such as 2 m g sin(alpha).
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..compare.numeric import Points
from ..compare.tree import Node, variable, walk
from ..feedback import Finding, quote_name
from .causes import found, from_ratio


class Fault(NamedTuple):
    """A term and its slips, or a sum and the factors of the term that it lacks."""

    term: Node
    findings: tuple[Finding, ...]
    factors: Mapping[Node, float]  # with their powers
    is_gap: bool = False
    repeats: bool = False  # Is the term that is lacking a multiple of one that is there?


def factors_in(trees: Sequence[Node], names: Sequence[str]) -> list[Node]:
    """List the variables in `names`, and the sines, cosines and sums of them in `trees`."""
    parts = [node for node in walk(*trees) if node.names and node.names <= {*names}]
    angles = [node.args[0] for node in parts if node.op in ("sin", "cos", "tan")]
    factors = [variable(name) for name in names]
    factors += [Node(op, angle) for angle in angles for op in ("sin", "cos")]
    factors += [node for node in parts if node.op in ("Add", "exp", "log") and node not in trees]
    return list({factor.key: factor for factor in factors}.values())


def faults(
    tree: Node, target: Any, points: Points, factors: Sequence[Node], *, is_right: bool = False
) -> Iterator[Fault]:
    """Yield each way to give `tree` the values `target`. It is the student's, unless `is_right`."""
    lacking, spare = ("stray-term", "missing-term") if is_right else ("missing-term", "stray-term")
    table = {factor: points.values(factor) for factor in factors}
    for term, needed, is_term in _needs(tree, target, points):
        have = points.values(term)
        size = np.maximum(abs(have), abs(needed))
        # Where a term is far below its usual size, rounding swamps it.
        matters = ~(size <= 1e-4 * np.sort(np.where(size > 0, size, 0))[len(size) * 4 // 5])
        off = matters & np.isfinite(have) & ~(abs(needed - have) <= 1e-7 * size)
        if off.sum() < 10 or not np.isfinite(needed[off]).all():
            continue
        is_everywhere, gap = off.sum() > 0.9 * matters.sum(), (needed - have)[off]
        if is_everywhere and (term.op == "Add" or term is tree):
            simple = {f: row for f, row in table.items() if f.op != "Add" or term.op == "Add"}
            product = _product(needed - have, simple, off)
            if product and len(product[1]) <= (6 if term is tree else 3):
                parts = [*term.args, term] if needed.any() else term.args * (len(term.args) > 1)
                shares = [points.values(part)[off] / gap for part in parts]
                repeats = any(np.allclose(share, share[0], atol=0) and share[0] for share in shares)
                # A function's results show no terms, unless they are a single product.
                is_known = term.op != "table" or not have.any() or _product(have, table, have != 0)
                yield Fault(
                    term, (found(lacking if is_known else "term"),), product[1], True, repeats
                )
        if not is_term:
            continue
        ratio = needed / have
        if (abs(ratio[off]) <= (0 if term is tree else 1e-7)).all():
            yield Fault(term, (found(spare if is_everywhere else "missing-case"),), {})
        elif not is_everywhere and np.allclose(ratio[off], -1):
            yield Fault(term, (found("direction"),), {})
        elif (is_everywhere or term.op == "table") and (product := _product(ratio, table, off)):
            number, powers = product
            findings = [_other_factors(term, powers, is_right)] if powers else []
            if findings == [found("one-term")]:  # Its number then tells nothing more.
                number = np.sign(number)
            findings += from_ratio(number if is_right else 1 / number, term is tree)
            if 0 < len(findings) < 3 and len(powers) < 4:
                yield Fault(term, tuple(findings), powers)


def _needs(node: Node, wanted: Any, points: Points, is_term: bool = True) -> Iterator[Any]:
    """Yield each part with the values that it needs, if it alone is to change."""
    yield node, wanted, is_term
    values = [points.values(arg) for arg in node.args]
    for index, arg in enumerate(node.args):
        have, rest = values[index], values[:index] + values[index + 1 :]
        if node.op == "Add":
            needed = wanted - sum(rest)
        elif node.op == "Mul" and arg.args:
            needed = wanted / np.prod(rest, axis=0)
        elif node.op == "Pow" and index == 0:
            needed = have * (wanted / points.values(node)) ** (1 / rest[0])
            needed = np.where(rest[0] == -1, 1 / wanted, needed)
        elif node.op == "exp":
            needed = np.log(wanted)
        elif node.op in ("Max", "Min") or (node.op == "if" and index):
            is_met = np.isclose(wanted, points.values(node), rtol=1e-7, atol=0)
            needed = np.where(have == points.values(node), wanted, np.where(is_met, have, np.nan))
        else:
            continue
        yield from _needs(arg, needed, points, node.op not in ("Mul", "Pow"))


def _product(values: Any, table: dict[Node, Any], chosen: Any) -> tuple[float, Any] | None:
    """Write the `chosen` values as a number times powers of the fewest factors, or return None."""
    values, table = values[chosen], {factor: row[chosen] for factor, row in table.items()}
    if len(values) < 10 or not np.isfinite(target := np.log(abs(values))).all():
        return None
    factors = [factor for factor, row in table.items() if row.all() and np.isfinite(row.sum())]
    rows = np.reshape([table[f] for f in factors], (-1, len(values)))[: len(values) - 8].T
    logs = np.log(abs(rows))
    logs -= logs.mean(axis=0)
    # A factor may be a product of earlier ones, as a normal force is of m, g and a cosine.
    is_new = abs(np.diag(np.linalg.qr(logs, mode="r"))) > 1e-7
    extras = np.vstack([0 * is_new, np.eye(len(is_new))[~is_new & (abs(logs) > 1e-7).any(axis=0)]])
    fits = np.linalg.lstsq(logs * is_new, target[:, None] - logs @ extras.T, rcond=None)[0]
    powers = min(np.round(2 * fits.T) / 2 + extras, key=np.count_nonzero)
    numbers = values / np.prod(np.sign(rows) ** np.floor(powers) * abs(rows) ** powers, axis=1)
    if not np.ptp(abs(numbers)) <= 2e-5 * abs(numbers[0]):
        return None
    for signs in (1, *np.sign(rows.T)):  # as in v |v|, or in dry friction
        if np.ptp(np.sign(numbers * signs)) == 0:
            used = {f: power for f, power in zip(factors, powers, strict=False) if power}
            return ((numbers * signs)[0], used) if used or np.all(signs == 1) else None
    return None


def _other_factors(term: Node, changed: Mapping[Node, float], is_right: bool) -> Finding:
    """Name the difference between a term and the same term times these powers."""
    had, new = _powers(term), _powers(term)
    new.update({factor.key: power for factor, power in changed.items()})
    yours, right = (new, had) if is_right else (had, new)
    missing = [factor for factor in changed if not yours[factor.key]]
    stray = [factor for factor in changed if not right[factor.key]]
    if len(missing) == len(stray) == 1 and len(changed) == 2:
        (wanted,), (typed,) = missing, stray
        if {wanted.op, typed.op} == {"sin", "cos"} and wanted.args[0].key == typed.args[0].key:
            return found("sine-cosine")
        if wanted.op == typed.op == "var" and yours[typed.key] == right[wanted.key]:
            return found("wrong-symbol", quote_name(typed.value))
        if wanted.op == "sin" and wanted.args[0].key == typed.key:
            return found("small-angle")
    steps = {right[factor.key] - yours[factor.key] for factor in changed}
    grow = {abs(right[factor.key]) >= abs(yours[factor.key]) for factor in changed}
    if len(steps) == len(grow) == 1 and (missing or stray or steps <= {1, -1}):
        return found("missing-factor" if grow.pop() else "stray-factor")
    return found("one-term" if missing or stray else "power")


def _powers(term: Node) -> Counter[Any]:
    """Return the power of each factor, by its key."""
    if term.op == "Pow" and term.args[1].op == "num":
        return Counter({key: p * term.args[1].value for key, p in _powers(term.args[0]).items()})
    powers = Counter(() if term.op == "Mul" else [term.key])
    for factor in term.args if term.op == "Mul" else ():
        powers.update(_powers(factor))
    return powers
