"""Recognise a right answer whose constants have been rounded, as in 0.667 for 2/3."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from pendulum_kit.practice.compare.tree import PI, Node, number, replace, walk
from pendulum_kit.practice.diagnose.causes import listed
from pendulum_kit.practice.diagnose.samples import Samples, agree
from pendulum_kit.practice.feedback import quote

_MOST_CONSTANTS = 24


def decimals(answer: Node) -> list[Node]:
    """List the numbers that were written with a decimal point."""
    leaves = (node for node in walk(answer) if node.op in ("num", "rough") and node.value)
    return [leaf for leaf in leaves if getattr(leaf.source, "is_Float", False)]


def is_short(value: float, digits: int) -> bool:
    return math.isclose(float(f"{value:.{digits}g}"), value, rel_tol=1e-9)


def exact_constants(answer: Node, samples: Samples) -> dict[Node, float]:
    """Find values, within 5% of the answer's decimals, that would make it right."""
    every = decimals(answer)
    long = [node for node in every if not is_short(float(node.value), 2)]
    typed = [node for node in long if node.op == "num"]
    for constants in map(list, dict.fromkeys(map(tuple, (typed, long, every)))):
        if 0 < len(constants) <= _MOST_CONSTANTS and (fit := _fit(answer, constants, samples)):
            return fit
    return {}


def _fit(answer: Node, constants: list[Node], samples: Samples) -> dict[Node, float]:
    """Scale the constants by the Gauss-Newton method."""
    typed, right = np.array([float(node.value) for node in constants]), samples.right
    usable = np.isfinite(right)
    sizes = abs(right[usable]) + np.median(abs(right[usable])) + 1e-300

    def values(scales: np.ndarray) -> np.ndarray:
        new = (Node("rough", value=value) for value in typed * scales)
        return samples.values(replace(answer, dict(zip(constants, new, strict=True))))

    scales = np.ones(len(typed))
    for _ in range(5):
        here = values(scales)[usable]
        nudged = np.array([values(scales + step)[usable] for step in 1e-7 * np.eye(len(typed))])
        slopes, gap = (nudged - here) / 1e-7 / sizes, (right[usable] - here) / sizes
        if not np.isfinite(slopes).all():
            return {}
        scales += np.linalg.lstsq(slopes.T, gap, rcond=1e-6)[0]
        if abs(scales - 1).max() > 0.05:
            return {}
    if not agree(values(scales), right, 1e-9).all():
        return {}
    fitted = zip(constants, typed * scales, scales, strict=True)
    return {node: float(value) for node, value, scale in fitted if abs(scale - 1) > 1e-10}


def is_fair(exact: Mapping[Node, float]) -> bool:
    """Tell whether each constant is its exact value to three digits, or a multiple of one."""

    def rounds(typed: float, value: float) -> bool:
        half_unit = 0.5001 * 10 ** (math.floor(math.log10(abs(value))) - 2)
        # SymPy multiplies out 2 * 0.333 and 4 * 3.14 before anyone sees them.
        return abs(typed - value) <= half_unit or any(
            math.isclose(typed / times, float(f"{value / times:.3g}")) for times in (2, 4)
        )

    # 9.8 needs no rounding, so 9.81 is another number.
    return bool(exact) and all(
        rounds(float(node.value), value) and not is_short(value, 3) for node, value in exact.items()
    )


def unrounded(answer: Node, exact: Mapping[Node, float]) -> Node:
    return replace(answer, {node: _closed_form(value)[0] for node, value in exact.items()})


def remark(exact: Mapping[Node, float]) -> str:
    """Say what the rounded constants stand for."""
    pairs = {f"{abs(float(n.value)):.6g}": _closed_form(abs(v))[1] for n, v in exact.items()}
    words = [f"{quote(typed)} stands for {quote(text)}" for typed, text in pairs.items()]
    return f"You have rounded, which is fine here: {listed(words[:3])}."


def _closed_form(value: float) -> tuple[Node, str]:
    """Write a value as a fraction, or with pi or a square root, if it is one of those."""
    size, sign = abs(value), number(1 if value > 0 else -1)
    for kind, rational in (("", size), ("pi", size / math.pi), ("sqrt", size**2)):
        ratio = Fraction(rational).limit_denominator(360)
        if not math.isclose(ratio, rational, rel_tol=1e-10):
            continue
        if kind == "pi":
            top = f"{ratio.numerator}*pi".removeprefix("1*")
            return sign * number(ratio) * PI, f"{top}/{ratio.denominator}".removesuffix("/1")
        if kind == "sqrt":
            return sign * number(ratio) ** Fraction(1, 2), f"sqrt({ratio})"
        return sign * number(ratio), str(ratio)
    return Node("rough", value=value), f"{size:.8g}…"
