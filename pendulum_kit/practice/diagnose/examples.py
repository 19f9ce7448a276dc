"""Find a plain case, such as equal masses and an angle of zero, in which an answer is wrong."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, combinations, islice, product
from typing import Any

import numpy as np

from ..compare.domain import Bounds
from ..compare.equivalence import Judge
from ..compare.functions import Function, Reference
from ..compare.numeric import Points
from ..compare.tree import Node, walk
from ..compare.values import equal
from ..feedback import Finding, as_text, describe_inputs, quote_name
from .causes import describe_place

Case = dict[str, Any]
_ANGLES = [math.pi * share for share in (0, 1 / 2, 1 / 4, 1, -1 / 2, -1 / 4, 1 / 6)]
_ROUND = [1.0, 2.0, 0.0, -1.0, 0.5, 3.0, -2.0]
_ROUND += [d * 10.0**p for p in sorted(range(-9, 10), key=abs) for d in (1, -1, 5, -5, 2, -2)]
_MOST_CASES = 300


def for_formula(answer: Node, right: Node, judge: Judge) -> Finding:
    """Show the first entry that is wrong, in the plainest case in which it is clearly so."""
    if judge.shares_factor:
        return Finding(None, "This is not a multiple of the right answer.")
    domain, pairs = judge.domain, list(zip(answer.args, right.args, strict=True))
    index = int(np.argmin([equal(*each, domain, judge.options.tolerance) for each in pairs]))
    got, want = pair = pairs[index]
    whose = f"{describe_place(index, judge.expected.shape)} of your" if pairs[1:] else "your"
    if not want.names:
        yours, true = domain.points.rows(pair)[:, 0]
        spoiler = f"That is too {'high' if yours > true else 'low'}." * math.isfinite(yours)
        return Finding(None, f"{whose.capitalize()} answer gives {as_text(yours, 6)}.", spoiler)
    bounds = {name: domain.bounds(name) for name in sorted(got.names | want.names)}
    waves = [node.args[0] for node in walk(want) if node.op in ("sin", "cos", "tan")]
    plain = _plain_cases(bounds, Node("list", *waves).names)
    plain = (case for case in plain if all(case[n] % 1 == 0 for n in case if domain.is_whole(n)))
    # The points of the comparison itself reach into the narrowest of faults.
    points = domain.points_for(got, want)
    others = (
        {name: float(f"{points.column(name)[row]:.{digits}g}") for name in bounds}
        for digits, row in product((4, 10), range(points.count))
    )
    unknown = judge.unknown(index)
    start = whose + (f" equation gives {quote_name(unknown)} =" if unknown else " answer gives")
    return _clearest(plain, others, lambda case: Points(case.get, 1).rows(pair)[:, 0], start)


def for_function(answer: Function, reference: Reference, off: Sequence[int]) -> Finding:
    """Show the plainest case in which a function is clearly wrong. It fails at the inputs `off`."""

    def evaluate(case: Case) -> Any:
        rows = [tuple(case.values())]
        (got,), (want,) = (reference.attempt(f, rows) for f in (answer, reference.expected))
        is_turned = got.shape == want.shape and reference.agree(got, want, 1e-9, 0)
        return (want if is_turned else got), want

    failed = (reference.named(reference.inputs[index]) for index in off)
    plain = _plain_cases(reference.bounds, frozenset()) if reference.bounds else iter(())
    return _clearest(plain, failed, evaluate, "your function gives")


def _plain_cases(bounds: Mapping[str, Bounds], angles: frozenset[str]) -> Iterator[Case]:
    """Yield the plainest case, then those that differ from it in one value, in two and in three."""
    choices = {}
    for name, (low, high) in bounds.items():
        usual = [9.8] if name == "g" else _ANGLES if name in angles else []
        inside = [value for value in usual if low <= value <= high]
        inside += [value for value in dict.fromkeys(_ROUND) if low < value < high]
        choices[name] = inside[: 1 if inside[:1] == [9.8] else 5] or [(low + high) / 2]
    plainest = {name: values[0] for name, values in choices.items()}
    for names in chain.from_iterable(combinations(choices, count) for count in range(4)):
        for values in product(*(choices[name][1:] for name in names)):
            yield plainest | dict(zip(names, values, strict=True))


def _clearest(
    plain: Iterator[Case], others: Iterator[Case], evaluate: Callable[[Case], Any], what: str
) -> Finding:
    """Report a plain case that is out by 5% or, failing that, any case that is out at all."""
    # In a plain case, what cos(pi/2) leaves behind counts as zero.
    for cases, share, noise in ((islice(plain, _MOST_CASES), 0.05, 1e-12), (others, 1e-9, 0)):
        for case in cases:
            yours, right = (np.where(abs(value) < noise, 0.0, value) for value in evaluate(case))
            is_pole = not (abs(right) < 1e14).all() or (abs(yours) > 1e14).any()
            if is_pole or yours.size != right.size:
                continue
            if not np.allclose(yours.ravel(), right.ravel(), rtol=share, atol=0):
                texts = ([as_text(v[()], n) for v in (yours, right)] for n in range(3, 18))
                one, other = next(pair for pair in texts if pair[0] != pair[1])
                start = f"With {describe_inputs(case)}, {what}"
                return Finding(None, f"{start} {one}.", f"The right value is {other}.")
    return Finding(None, "This is not the same as the right answer.")
