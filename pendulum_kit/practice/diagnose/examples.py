"""Find a case in which an answer fails, plain enough for a student to reason about."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, islice, product
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.domain import Bounds
from pendulum_kit.practice.compare.equivalence import Judge
from pendulum_kit.practice.compare.functions import Function, Reference
from pendulum_kit.practice.compare.numeric import SinglePoint
from pendulum_kit.practice.compare.tree import Node, walk
from pendulum_kit.practice.diagnose import causes
from pendulum_kit.practice.feedback import Finding, describe_inputs, quote_name

Case = dict[str, Any]
_ANGLES = [math.pi * share for share in (0, 1 / 2, 1 / 4, 1, -1 / 2, -1 / 4, 1 / 6)]
_ROUND = [1.0, 2.0, 0.0, -1.0, 0.5, 3.0, -2.0]
_ROUND += [
    s * d * 10.0**p for p in sorted(range(-9, 10), key=abs) for d in (1, 5, 2) for s in (1, -1)
]
_MOST_CASES = 300


def plain_cases(bounds: Mapping[str, Bounds], right: Node) -> Iterator[Case]:
    """Yield the plainest case, then those that differ from it in one value, in two and in three."""
    waves = [node.args[0] for node in walk(right) if node.op in ("sin", "cos", "tan")]
    terms = [term for wave in waves for term in (wave.args if wave.op == "Add" else [wave])]
    angles = frozenset().union(*(term.names for term in terms if len(term.names) == 1))
    choices = {}
    for name, (low, high) in bounds.items():
        usual = _ANGLES if name in angles else [9.8] if name == "g" else []
        inside = [value for value in usual if low <= value <= high]
        inside += [value for value in dict.fromkeys(_ROUND) if low < value < high]
        choices[name] = inside[: 1 if inside[:1] == [9.8] else 5] or [(low + high) / 2]
    plainest = {name: values[0] for name, values in choices.items()}
    cases = (
        plainest | dict(zip(names, values, strict=True))
        for count in range(4)
        for names in combinations(choices, count)
        for values in product(*(choices[name][1:] for name in names))
    )
    return islice(cases, _MOST_CASES)


def clearest(
    plain: Iterable[Case], others: Iterable[Case], compare: Callable[[Case, float], Finding | None]
) -> Finding:
    """Report a plain case that is out by 5% or, failing that, any case that is out at all."""
    tries = chain(((case, 0.05) for case in plain), ((case, 1e-9) for case in others))
    findings = filter(None, (compare(case, share) for case, share in tries))
    return next(findings, Finding(None, "This is not the same as the right answer."))


def differ(yours: Any, right: Any, share: float) -> bool:
    """Tell a difference of more than `share` from rounding, and from a pole of either side."""
    if not (abs(right) < 1e14).all() or (abs(yours) > 1e14).any():
        return False
    noise = 1e-12 if share > 1e-9 else 0  # as cos(pi/2) leaves behind in a plain case
    return bool((~(abs(yours - right) <= share * abs(right) + noise)).any())


def for_formula(answer: Node, judge: Judge) -> Finding:
    """Show the first entry that is wrong, in the plainest case in which it is clearly so."""
    if judge.shares_factor:
        return Finding(None, "This is not a multiple of the right answer.")
    index = next(i for i, e in enumerate(answer.args) if not judge.of_entry(i).accepts_entries([e]))
    got, want, domain = answer.args[index], judge.expected.entries[index], judge.domain
    place = causes.describe_place(index, judge.expected.shape)
    whose = f"{place} of your answer" if len(answer.args) > 1 else "your answer"
    if not want.names:
        return _for_number(got, want, whose)

    def values(case: Case) -> Any:
        point = SinglePoint(case.__getitem__)
        return np.array([point(got), point(want)])

    def compare(case: Case, share: float) -> Finding | None:
        if not (judge.up_to_factor or judge.expected.is_equation):
            yours, right = values(case)
            shown = differ(yours, right, share)
            return causes.concrete_case(case, yours, right, f"{whose} gives") if shown else None
        # Solve both equations for an unknown in which both are linear: an acceleration, at best.
        for name in sorted(got.names & want.names, key=lambda n: (-n.count("'"), n)):
            at = np.array([values(case | {name: value}) for value in (0.0, 1.0, 2.7)])
            slope = at[1] - at[0]
            if slope.all() and np.allclose(at[0] + 2.7 * slope, at[2], rtol=1e-9, atol=0):
                yours, right = -at[0] / slope
                given = {key: value for key, value in case.items() if key != name}
                what = f"your equation gives {quote_name(name)} ="
                shown = differ(yours, right, share)
                return causes.concrete_case(given, yours, right, what) if shown else None
        return None

    def sampled() -> Iterator[Case]:
        """Yield the points of the comparison itself, which reach into the narrowest of faults."""
        points = domain.points_for(got, want)
        for digits, row in product((2, 6, 10), range(points.count)):
            case = {name: float(f"{points.column(name)[row]:.{digits}g}") for name in bounds}
            if all(low <= case[name] <= high for name, (low, high) in bounds.items()):
                yield case

    bounds = {name: domain.bounds(name) for name in sorted(got.names | want.names)}
    whole = [name for name in bounds if domain.is_whole(name)]
    plain = [c for c in plain_cases(bounds, want) if all(c[name] % 1 == 0 for name in whole)]
    return clearest(plain, chain(plain, sampled()), compare)


def _for_number(got: Node, want: Node, whose: str) -> Finding:
    yours, right = map(SinglePoint(lambda name: math.nan), (got, want))
    if not math.isfinite(yours):
        return Finding(None, f"{whose.capitalize()} is not a finite real number.")
    spoiler = f"That is too {'high' if yours > right else 'low'}."
    return Finding(None, f"{whose.capitalize()} is {yours:.6g}.", spoiler)


def for_function(answer: Function, reference: Reference, off: Sequence[int]) -> Finding:
    """Show the plainest case in which a function is clearly wrong. It fails at the inputs `off`."""

    def compare(case: Case, share: float) -> Finding | None:
        inputs = [tuple(case.values())]
        (got,), (want,) = (reference.attempt(f, inputs) for f in (answer, reference.expected))
        if got.size != want.size:
            return None
        shown = differ(
            reference.angles.nearest_values(got.ravel(), want.ravel()), want.ravel(), share
        )
        return (
            causes.concrete_case(case, got[()], want[()], "your function gives") if shown else None
        )

    failed = [dict(zip(reference.names, reference.inputs[index], strict=False)) for index in off]
    plain = plain_cases(reference.bounds, Node("list")) if reference.bounds else ()
    return clearest(plain, sorted(failed, key=lambda case: len(describe_inputs(case))), compare)
