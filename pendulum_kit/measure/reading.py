"""Find the numbers in a table saved by Tracker, by phyphox or by hand."""

import math
import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from pendulum_kit.mechanics.motion import Array

from .headings import SECONDS, read_headings, symbol, time_columns, width_of
from .measurement import Measurement, place_of
from .tables import Cells, Row, existing_file, read_table

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+|\.)?|[.,]\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_FRACTION = re.compile(r"0\d+(E-?\d+)?")  # What is left of 1,05 if its comma separates columns.
_COMMENT = re.compile(r"(?i)#(?!n/a$|[\w/]+[!?]$)")  # A spreadsheet's #N/A or #DIV/0! is none.
# Tracker writes numbers as the computer's language does: with other signs for the minus, the
# decimal mark and the exponent, and with invisible marks for the direction of writing.
_SIGNS = str.maketrans("−–\u066b\u0415", "--.E", "\u200e\u200f\u061c\u202a\u202b\u202c")
_EXPONENT = re.compile(r" ?[×·*x] ?(10|۱۰)\^|اس|أس")
# Older Java writes NaN as the replacement character.
_GAPS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "—", "\ufffd"}


def read_measurement(
    path: str | Path,
    *,
    sheet: str | None = None,
    time: str | int | None = None,
    time_unit: str | None = None,
) -> Measurement:
    """Read an export from Tracker or phyphox, or any table of numbers with a column of times.

    Parameters
    ----------
    path
        Text with any usual separator and either decimal mark, a workbook, or phyphox's zip.
    sheet
        Which table to read, where a workbook or a zip holds several.
    time, time_unit
        The name or number of the column of times, and its unit, where the headings do not say.

    Examples
    --------
    >>> data = pk.read_measurement("swing.txt")  # doctest: +SKIP
    >>> data.columns, data.units, data.t, data["x"]  # doctest: +SKIP
    """
    path = existing_file(path)
    choose = partial(_choose_sheet, path, sheet)
    rows, separator, _ = read_table(path, _score, choose=choose, separators="\t;|, ")
    start = _first_data_row(path, rows)
    body = [(line, _plain(cells)) for line, cells in rows[start:] if not _COMMENT.match(cells[0])]
    names, units = read_headings([[*cells] for _, cells in rows[:start]], separator)
    if not names:
        names = units = [""] * max(width_of(cells) for _, cells in body)
    _require_aligned(path, body, len(names), separator)
    _require_one_decimal_mark(path, body)

    columns = [_column(path, body, place) for place in range(len(names))]
    # A spreadsheet's margin is a column with neither a name nor a number.
    margin = next(i for i, name in enumerate(names) if name or np.isfinite(columns[i][0]).any())
    names = [name or f"column {place}" for place, name in enumerate(names[margin:])]
    units, (values, faults) = units[margin:], zip(*columns[margin:], strict=True)

    clock = _find_times(path, names, units, values[0]) if time is None else place_of(time, names)
    if faults[clock] or np.isnan(values[clock]).all():
        raise ValueError(faults[clock] or f"{path} has no times under {names[clock]!r}.")
    if (unit := symbol(str(time_unit or units[clock] or "s"))) not in SECONDS:
        raise ValueError(
            f"The times of {path} are in {unit!r}, and not in one of {', '.join(SECONDS)}. "
            'Choose another column with time=, or give their unit, as in time_unit="ms".'
        )
    if clock == 0 and names.count(names[0]) > 1:
        values = tuple(_on_one_clock(path, names, np.array(values)))
    elif (untimed := np.flatnonzero(np.isnan(values[clock]))).size:
        warnings.warn(
            f"{path} has no time in {len(untimed)} of its rows, first on line "
            f"{body[untimed[0]][0]}. A fit leaves those rows out.",
            stacklevel=2,
        )
    return Measurement(names, values, units, time=clock, seconds=SECONDS[unit], faults=faults)


def _find_times(path: Path, names: list[str], units: list[str], first: Array) -> int:
    """Return the column that is headed as a time, or else the first, if it can only be one."""
    if headed := time_columns(names, units):
        return headed[0]
    first = first[np.isfinite(first)]
    if (first % 1).any() and (np.diff(first) >= 0).all() and not units[0]:
        return 0
    raise ValueError(
        f"No column of {path} is headed as a time, and the first may be a row counter or a "
        f"measurement. Its columns are {', '.join(map(repr, names))}. Say which holds the times, "
        'as in pk.read_measurement(file, time="NAME", time_unit="s"), or add such a column.'
    )


def _choose_sheet(path: Path, sheet: str | None, names: list[str]) -> str:
    if sheet in names or (sheet is None and len(names) == 1):
        return sheet or names[0]
    holds = f"{path} holds {', '.join(map(repr, names))}."
    # phyphox saves what it computed beside what it measured.
    if sheet is None and (raw := [name for name in names if name.lower().endswith("raw data")]):
        warnings.warn(f"{holds} {raw[0]!r} was read. To choose another, use sheet=.", stacklevel=4)
        return raw[0]
    raise ValueError(f"{holds} Say which to read, as in sheet={names[0]!r}.")


def _first_data_row(path: Path, rows: list[Row]) -> int:
    start = next((i for i, (_, cells) in enumerate(rows) if _share_of_numbers(cells)), None)
    if start is None:
        raise ValueError(
            f"{path} has no rows of numbers. Each row needs a time, as a plain number with no "
            "unit, and then at least one measured value."
        )
    # A first row whose time is mistyped must not pass for the headings that stand above it.
    while start > 1 and width_of(rows[start - 2][1]) > 1:
        values = [cell for cell in _plain(rows[start - 1][1][1:]) if cell]
        if not values or not all(map(_NUMBER.fullmatch, values)):
            break
        start -= 1
    return start


def _plain(cells: Cells) -> Cells:
    """Return the cells with each number spelt in one way, apart from its decimal mark."""
    if (joined := "".join(cells)).isascii() and "^" not in joined:
        return cells
    return tuple(_EXPONENT.sub("E", cell.translate(_SIGNS)) for cell in cells)


def _share_of_numbers(cells: Cells) -> float:
    """Return the share of the filled cells that are numbers or gaps, or 0 for a row of no data."""
    filled = [cell for cell in _plain(cells) if cell]
    if len(cells) < 2 or not filled or not _NUMBER.fullmatch(filled[0]):
        return 0
    share = sum(bool(_NUMBER.fullmatch(c)) or c.lower() in _GAPS for c in filled) / len(filled)
    return share if share > 0.3 else 0


def _score(rows: list[Row]) -> float:
    """The right separator gives the most numbers. A wrong one leaves cells such as `5;2`."""
    whole = (cells for _, cells in rows if not re.search(r"[\t;]|[a-z°],", "".join(cells[:2])))
    return sum(map(_share_of_numbers, whole))


def _require_aligned(path: Path, body: list[Row], width: int, separator: str | None) -> None:
    commas = "If commas are its decimal marks, export it with tabs or semicolons between columns."
    for line, cells in body:
        if (filled := width_of(cells)) > width:
            advice = commas if separator == "," else "Give every column a heading."
            raise ValueError(
                f"{path}, line {line}, has {filled} values under {width} headings. {advice}"
            )
        if separator == "," and any(map(_FRACTION.fullmatch, cells[1:])):
            raise ValueError(f"{path}, line {line}, has a number that is cut in two. {commas}")
        if separator == " " and 1 < filled < width:
            raise ValueError(
                f"{path}, line {line}, has {filled} values for {width} columns, and spaces do not "
                "show which are missing. Export it with tabs between the columns."
            )


def _require_one_decimal_mark(path: Path, body: list[Row]) -> None:
    def numbers_with(mark: str) -> Iterator[tuple[str, int]]:
        return ((c, n) for n, cells in body for c in cells if mark in c and _NUMBER.fullmatch(c))

    advice = "Save it with decimal points, and no separator for thousands."
    comma, point = (next((f"{c!r} on line {n}" for c, n in numbers_with(m)), "") for m in ",.")
    if comma and point:
        raise ValueError(f"{path} has both {comma} and {point}. {advice}")
    if comma and all(_THOUSANDS.fullmatch(cell) for cell, _ in numbers_with(",")):
        raise ValueError(f"In {path}, the comma of {comma} may mark thousands. {advice}")


def _column(path: Path, body: list[Row], place: int) -> tuple[Array, str]:
    """Return a column's numbers. If it holds mostly words, such as remarks, say why it is unfit."""
    values, words = np.full(len(body), np.nan), []
    for row, (line, cells) in enumerate(body):
        cell = cells[place] if place < len(cells) else ""
        if _NUMBER.fullmatch(cell) and math.isfinite(number := float(cell.replace(",", "."))):
            values[row] = number
        elif cell.lower() not in _GAPS:
            words.append(f"line {line}, has {cell[:40]!r} in place of a number")
    fault = f"{path}, {words[0]}. Correct it, or leave the cell empty for a gap." if words else ""
    if 0 < len(words) <= np.isfinite(values).sum():
        raise ValueError(fault)
    return values, fault


def _on_one_clock(path: Path, names: list[str], values: Array) -> Array:
    """Line up tracks that each bring their own column of times."""
    starts = [place for place, name in enumerate(names) if name == names[0]]
    times = np.unique(values[starts][np.isfinite(values[starts])])
    joined = np.full((len(names), len(times)), np.nan)
    for start, end in zip(starts, [*starts[1:], len(names)], strict=True):
        track = values[start:end, np.isfinite(values[start])]
        if len(np.unique(track[0])) < len(track[0]):
            raise ValueError(f"{path} repeats a time within a track. Export it in full precision.")
        joined[start:end, np.searchsorted(times, track[0])] = track
    joined[starts] = times
    return joined
