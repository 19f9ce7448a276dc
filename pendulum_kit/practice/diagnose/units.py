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
_FACTOR = re.compile(rf"({'|'.join(_UNITS)})(\^-?\d+(\.\d+)?)?")
_UNLIKE = "it adds unlike quantities, or a function is given one with units"
_NONE, _SECOND = np.zeros(3), np.array([0.0, 0.0, 1.0])


def read_units(units: Mapping[Any, str]) -> dict[str, Any]:
    """Read ``{symbol: "N s/m^2"}``. Everything after a slash divides."""
    read = {"t": _SECOND}
    for key, text in units.items():
        words = text.replace("**", "^").replace("²", "^2").replace("³", "^3")
        above, _, below = (re.findall(r"[^\s*·()/]+", part) for part in words.partition("/"))
        if not all(map(_FACTOR.fullmatch, above + below)):
            form = f'made of {", ".join(_UNITS)}, as in "kg m/s^2"'
            raise ValueError(f"the unit of {key} must be {form}, got {text!r}")
        read[name_of(key) or str(key)] = sum(map(_powers, above), _NONE) - sum(map(_powers, below))
    return read


def _powers(factor: str) -> Any:
    unit, _, power = factor.partition("^")
    return float(power or 1) * np.array(_UNITS[unit])


def fault(pairs: Iterable[tuple[Node, Node]], units: Mapping[str, Any]) -> list[Finding]:
    """Find an entry whose units differ from those of its right one, or do not balance."""
    for pair in pairs if units else ():
        yours, right = (_dimension(tree, units) for tree in pair)
        if yours is None or right is None or np.isnan(right).any() or (yours == right).all():
            continue
        if np.isnan(yours).any():
            return [found("units", _UNLIKE)]
        return [found("units", f"yours is {_describe(yours)}, and it should be {_describe(right)}")]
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
    words = {
        unit + {1: "", 2: "²", 3: "³"}.get(abs(power), f"^{abs(power):g}"): np.sign(power)
        for unit, power in zip(("kg", "m", "s"), powers, strict=True)
    }
    above, below = (" ".join(word for word in words if words[word] == sign) for sign in (1, -1))
    divisor = f"/({below})" if " " in below else below and f"/{below}"
    return f"in {above or 1}{divisor}" if powers.any() else "a pure number"
