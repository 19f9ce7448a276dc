"""Dimensions, as powers of kilogram, metre and second."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.tree import Node, name_of

_UNITS = {
    **{"kg": (1, 0, 0), "m": (0, 1, 0), "s": (0, 0, 1), "rad": (0, 0, 0), "1": (0, 0, 0)},
    **{"N": (1, 1, -2), "J": (1, 2, -2), "W": (1, 2, -3), "Pa": (1, -1, -2), "Hz": (0, 0, -1)},
}
_FACTOR = re.compile(r"([A-Za-z]+|1)(?:\^(-?\d+(?:\.\d+)?))?")
_NONE, _SECOND = np.zeros(3), np.array([0.0, 0.0, 1.0])


class Unbalanced(Exception):
    """The argument says how."""


class Unknown(Exception):
    """Some part has no declared unit, so nothing can be said."""


def read_units(units: Mapping[Any, str]) -> dict[str, Any]:
    """Read ``{symbol: "N s/m^2"}``. Everything after a slash divides."""
    read = {"t": _SECOND}
    for key, text in units.items():
        total = _NONE
        words = text.replace("**", "^").replace("²", "^2").replace("³", "^3")
        for side, part in enumerate(words.split("/")):
            for word in re.findall(r"[^\s*·()]+", part):
                match = _FACTOR.fullmatch(word)
                if not match or match[1] not in _UNITS:
                    raise ValueError(
                        f"the unit of {key} must be made of {', '.join(_UNITS)}, "
                        f'as in "kg m/s^2", got {text!r}'
                    )
                total = total + np.array(_UNITS[match[1]]) * float(match[2] or 1) * (-1) ** bool(
                    side
                )
        read[name_of(key) or str(key)] = total
    return read


def dimension(node: Node, units: Mapping[str, Any]) -> Any:
    """Return the powers, or None for a zero, which fits any unit."""
    if node.op == "var":
        base = node.value.rstrip("'")
        if node.value in units:
            return units[node.value]
        if base not in units:
            raise Unknown
        return units[base] - _SECOND * (len(node.value) - len(base))
    if not node.args:
        # A number such as 9.81 may stand for a quantity that has units.
        if node.op == "rough" or (node.op == "num" and _looks_measured(node.value)):
            raise Unknown
        return None if node.value in (0, "NaN") else _NONE
    parts = [dimension(arg, units) for arg in node.args]
    if node.op == "Mul":
        return None if any(part is None for part in parts) else sum(parts)
    if node.op in ("Add", "Max", "Min", "Abs", "Mod", "atan2", "if"):
        known = [part for part in parts[node.op == "if" :] if part is not None]
        if not all(same(part, known[0]) for part in known):
            raise Unbalanced("it adds or compares quantities that have different units")
        return _NONE if node.op == "atan2" else known[0] if known else None
    if node.op in ("sign", "positive"):
        return _NONE
    if node.op == "Pow" and node.args[1].op == "num":
        return None if parts[0] is None else parts[0] * float(node.args[1].value)
    if all(part is None or same(part, _NONE) for part in parts):
        return _NONE
    if node.op in ("sin", "cos", "tan", "exp", "asin", "acos", "atan"):
        raise Unbalanced(f"{node.op} is given a quantity with units, and needs a pure number")
    raise Unknown


def same(one: Any, other: Any) -> bool:
    return bool(abs(one - other).max() < 1e-9)


def _looks_measured(value: Fraction) -> bool:
    return abs(value.numerator) > 9 or value.denominator > 12


def describe(powers: Any) -> str:
    def side(sign: int) -> str:
        return " ".join(
            unit + {1: "", 2: "²", 3: "³"}.get(sign * power, f"^{sign * power:g}")
            for unit, power in zip(("kg", "m", "s"), powers, strict=True)
            if sign * power > 0
        )

    if same(powers, _NONE):
        return "a pure number"
    below = f"({side(-1)})" if " " in side(-1) else side(-1)
    return "in " + "/".join(filter(None, [side(1) or "1", below]))
