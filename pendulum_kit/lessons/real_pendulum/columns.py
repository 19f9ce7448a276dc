"""Decide which columns of a recording show the swing, from their headings and units alone."""

import re
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from pendulum_kit.measure.measurement import Measurement

Data: TypeAlias = "Measurement"
KINDS = {
    "position": "the bob's position, x and then y",
    "rad": "the angle in radians",
    "deg": "the angle in degrees",
    "rad/s": "the rate of turning in rad/s",
    "deg/s": "the rate of turning in degrees a second",
}
_ANGLE = re.compile(r"(θ|theta|φ|phi|angle|winkel)(_?\{?r\}?|\d)?")
_AXIS = re.compile(r"(?<![^ _.])[xyz](?![^ _.])")


def choose_columns(data: Data) -> tuple[str, list[str]]:
    """Return one of `KINDS` and the columns that hold it, or ask the student."""
    names = {column: name for column, name in data.quantities.items() if column != data.time_column}
    units = {column: unit.replace("°", "deg") for column, unit in data.units.items()}
    groups: dict[tuple[str, str], dict[str, str]] = {}
    for column, name in names.items():  # Group "mass A x" with "mass A y", if their units agree.
        if axis := _AXIS.search(name):
            groups.setdefault((_AXIS.sub("", name), units[column]), {})[axis[0]] = column

    positions, rates = [], []
    for (name, unit), axes in groups.items():
        # With no unit, a third axis suggests a phone's sensor, and v_x is a velocity.
        is_plain = not unit and "z" not in axes and name not in ("v_", "a_", "p_")
        if {"x", "y"} <= set(axes) and (is_plain or unit in ("m", "cm", "mm", "px", "in", "ft")):
            positions.append(("position", [axes["x"], axes["y"]]))
        elif unit in ("rad/s", "deg/s"):
            rates.append((unit, list(axes.values())))
    for column in (c for c, name in names.items() if _ANGLE.fullmatch(name) and not units[c]):
        units[column] = "deg" if (abs(data[column]) > 6.3).any() else "rad"
    angles = [(units[c], [c]) for c in names if units[c] in ("rad", "deg")]
    rates = rates or [(units[c], [c]) for c in names if units[c] in ("rad/s", "deg/s")]

    choices = positions or angles or rates
    if len(choices) == 1:
        return choices[0]
    kind, columns = choices[0] if choices else ("KIND", ["NAME"])
    problem = "Several columns could be" if choices else "The headings do not say which columns are"
    raise ValueError(
        f"{problem} the bob's. The table has {', '.join(map(repr, names))}. Say which to use and "
        f"what they hold, as in lesson.free_swing(data, angles_on_circle, {columns=}, {kind=}). "
        f"The kinds are {'; '.join(f'{kind!r} for {text}' for kind, text in KINDS.items())}."
    )
