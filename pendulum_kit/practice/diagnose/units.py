"""Dimensions, as powers of kilogram, metre and second."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ..compare.domain import COUNT, sample
from ..compare.numeric import Points
from ..compare.tree import Node, name_of, walk
from ..feedback import Finding
from .causes import found

_UNITS = {
    **{"kg": (1, 0, 0), "m": (0, 1, 0), "s": (0, 0, 1), "rad": (0, 0, 0), "1": (0, 0, 0)},
    **{"N": (1, 1, -2), "J": (1, 2, -2), "W": (1, 2, -3), "Pa": (1, -1, -2), "Hz": (0, 0, -1)},
}
_FACTOR = re.compile(r"([A-Za-z]+|1)(?:\^(-?\d+(?:\.\d+)?))?")
_NONE, _SECOND = np.zeros(3), np.array([0.0, 0.0, 1.0])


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
                power = float(match[2] or 1) * (-1 if side else 1)
                total = total + power * np.array(_UNITS[match[1]])
        read[name_of(key) or str(key)] = total
    return read


def fault(pairs: Iterable[tuple[Node, Node]], units: Mapping[str, Any]) -> list[Finding]:
    """Find an entry whose units differ from those of its right one, or do not balance."""
    for pair in pairs if units else ():
        yours, right = (_dimension(tree, units) for tree in pair)
        if yours is None or right is None or np.isnan(right).any():
            continue
        if np.isnan(yours).any():
            return [
                found(
                    "units",
                    "it adds unlike quantities, or a function is given one with units",
                )
            ]
        if (yours != right).any():
            return [
                found("units", f"yours is {_describe(yours)}, and it should be {_describe(right)}")
            ]
    return []


def _dimension(tree: Node, units: Mapping[str, Any]) -> Any:
    """Return the powers, from how the value changes as each unit does: NaN if there are none."""
    bases = {name: name if name in units else name.rstrip("'") for name in tree.names}
    # A number such as 9.81 may stand for a quantity that has units.
    numbers = [node.value for node in walk(tree) if node.op in ("num", "rough")]
    is_measured = any(max(map(abs, Fraction(value).as_integer_ratio())) > 12 for value in numbers)
    if is_measured or not tree.names or not {*bases.values()} <= {*units}:
        return None

    def column(name: str) -> Any:
        powers = units[bases[name]] - _SECOND * (len(name) - len(bases[name]))
        return np.outer(2.0 ** np.append(0, powers), sample(name, 0.1, 1.5)).ravel()

    values = Points(column, 4 * COUNT).values(tree).reshape(4, COUNT)
    values = values[:, np.isfinite(values[0]) & (abs(values[0]) > 1e-9)]
    powers = np.log2(values[1:] / values[0]).round(5)
    return np.where(np.ptp(powers, axis=1) == 0, powers[:, 0], np.nan) if values.size else None


def _describe(powers: Any) -> str:
    def side(sign: int) -> str:
        return " ".join(
            unit + {1: "", 2: "²", 3: "³"}.get(sign * power, f"^{sign * power:g}")
            for unit, power in zip(("kg", "m", "s"), powers, strict=True)
            if sign * power > 0
        )

    if not powers.any():
        return "a pure number"
    below = f"({side(-1)})" if " " in side(-1) else side(-1)
    return "in " + "/".join(filter(None, [side(1) or "1", below]))
