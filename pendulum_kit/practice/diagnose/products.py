"""Recognise values as a number times powers of known quantities, such as 2 m g sin(alpha)."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit.practice.compare.numeric import Points
from pendulum_kit.practice.compare.tree import Node, variable, walk
from pendulum_kit.practice.diagnose.causes import found
from pendulum_kit.practice.feedback import Finding, quote_name


class Product(NamedTuple):
    """A number, and the power of each other factor."""

    number: float  # NaN if the sign of the product is right at only some of the points
    powers: dict[Node, float]


class Products:
    """The factors are the variables in `names`, and the sums, sines and cosines in `trees`."""

    def __init__(self, points: Points, trees: Sequence[Node], names: Collection[str]) -> None:
        nodes = [node for node in walk(*trees) if node.names and node.names <= {*names}]
        angles = [node.args[0] for node in nodes if node.op in ("sin", "cos", "tan")]
        factors = [variable(name) for name in sorted(names)]
        factors += [Node(op, angle) for angle in angles for op in ("sin", "cos")]
        factors += [node for node in nodes if node.op in ("Add", "exp") and node not in trees]
        factors = [
            f
            for f in {f.key: f for f in factors}.values()
            if np.isfinite(np.log(abs(points.values(f)))).all()
        ]
        self.points, self._factors = points, factors[: points.count - 12]
        self._values = np.array([points.values(factor) for factor in self._factors]).T
        logs = np.log(abs(self._values))
        self._logs = logs - logs.mean(axis=0)
        # A factor may be a product of earlier ones, as a normal force is of m, g and a cosine.
        self._is_new = abs(np.diag(np.linalg.qr(self._logs, mode="r"))) > 1e-7
        self._inverse = np.linalg.pinv(self._logs * self._is_new)

    def of(self, values: Any) -> Product | None:
        """Return the product with the fewest factors that has these values, or None."""
        logs = np.log(abs(values))
        if not np.isfinite(logs).all():
            return None
        extras = [
            0 * self._is_new,
            *np.eye(len(self._factors))[~self._is_new & self._logs.any(axis=0)],
        ]
        fits = [np.round(2 * self._inverse @ (logs - self._logs @ e)) / 2 + e for e in extras]
        powers = min(fits, key=np.count_nonzero)
        numbers = values / np.prod(
            np.sign(self._values) ** np.floor(powers) * abs(self._values) ** powers, axis=1
        )
        if not np.allclose(abs(numbers), abs(numbers[0]), rtol=1e-5, atol=0):
            return None
        number = numbers[0] if (numbers * numbers[0] > 0).all() else np.nan
        return Product(number, {f: p for f, p in zip(self._factors, powers, strict=True) if p})


def wrong_factor(term: Node, ratio: Any, products: Products) -> list[Finding]:
    """Name the slips in a term that would be right if it were multiplied by `ratio`."""
    if (abs(ratio) < 1e-9).all():
        return [found("stray-term")]
    product = products.of(ratio)
    if product is None or len(product.powers) > 3:
        return []
    signs = [] if product.number > 0 else [found("sign", "One term")]
    signs = [found("direction")] if np.isnan(product.number) else signs
    if not product.powers:
        size = "large" if abs(ratio[0]) < 1 else "small"
        return [found("factor", "One term", size)] * (not np.isclose(abs(ratio[0]), 1)) + signs
    had = _powers(term)
    gained = [factor for factor in product.powers if not had[factor.key]]
    lost = [factor for factor, power in product.powers.items() if had[factor.key] == -power]
    kinds = {factor.op for factor in product.powers}
    if len(gained) == len(lost) == 1 and len(product.powers) == 2:
        if kinds == {"sin", "cos"} and gained[0].args[0].key == lost[0].args[0].key:
            return [found("sine-cosine"), *signs]
        if kinds == {"var"}:
            return [found("wrong-symbol", quote_name(lost[0].value)), *signs]
        if gained[0].op == "sin" and gained[0].args[0].key == lost[0].key:
            return [found("small-angle"), *signs]
    if len(product.powers) in (len(gained), len(lost)):
        return [found("missing-factor" if gained else "stray-factor"), *signs]
    return [found("one-term" if gained or lost else "power"), *signs]


def _powers(term: Node) -> Counter[int]:
    """Return the power of each factor, by its key."""
    powers: Counter[Any] = Counter()
    if term.op == "Mul":
        for factor in term.args:
            powers.update(_powers(factor))
    elif term.op == "Pow" and term.args[1].op == "num":
        powers.update({key: p * term.args[1].value for key, p in _powers(term.args[0]).items()})
    else:
        powers[term.key] = 1
    return powers
