"""Find the numbers in a table saved by Tracker, by phyphox or by hand."""

import gc
import io
import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import numpy as np

from pendulum_kit.mechanics.motion import Array

from . import tables
from .headings import SECONDS, read_headings, symbol, time_columns, width_of
from .measurement import Measurement, place_of
from .tables import Row, TableError

_SEPARATORS = "\t;|, "
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+|\.)?|[.,]\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
# Tracker writes numbers as the computer's language does: with other signs for the minus, the
# decimal mark and the exponent, and with invisible marks for the direction of writing.
_SIGNS = str.maketrans("−–\u066b\u0415", "--.E", "\u200e\u200f\u061c\u202a\u202b\u202c")
_EXPONENT = re.compile(r" ?[×·*x] ?(10|۱۰)\^|اس|أس")
# Older Java writes NaN as the replacement character.
_GAPS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "—", "\ufffd"}


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A long table's rows would set off repeated sweeps of all memory, with nothing to find."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_garbage_collection()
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
    if not isinstance(path, str | Path):
        raise ValueError(f'path must be a file\'s name in quotes, like "swing.txt", got {path!r}')
    path = Path(path).expanduser()
    table = _find_table(path, sheet)
    start = _first_data_row(path, table.rows)
    body = [(line, _plain(cells)) for line, cells in table.rows[start:] if not _is_comment(cells)]
    names, units = read_headings([cells for _, cells in table.rows[:start]], table.separator)
    if not names:
        names = units = [""] * max(width_of(cells) for _, cells in body)
    _require_aligned(path, body, len(names), table.separator)
    _require_one_decimal_mark(path, body)
    values, unreadable = _numbers(path, body, len(names))

    # A spreadsheet's margin is a column with neither a name nor a number.
    margin = next(i for i, name in enumerate(names) if name or np.isfinite(values[i]).any())
    names = [name or f"column {place}" for place, name in enumerate(names[margin:])]
    units, values = units[margin:], values[margin:]
    unreadable = {place - margin: message for place, message in unreadable.items()}

    clock = _find_times(path, names, units, values) if time is None else place_of(time, names)
    if clock in unreadable or np.isnan(values[clock]).all():
        raise TableError(unreadable.get(clock, f"{path} has no times under {names[clock]!r}."))
    if (unit := symbol(str(time_unit or units[clock] or "s"))) not in SECONDS:
        raise TableError(
            f"The times of {path} are in {unit!r}, and not in one of {', '.join(SECONDS)}. "
            'Choose another column with time=, or give their unit, as in time_unit="ms".'
        )
    if clock == 0 and names.count(names[0]) > 1:
        values = _on_one_clock(path, names, values)
    elif (untimed := np.flatnonzero(np.isnan(values[clock]))).size:
        warnings.warn(
            f"{path} has no time in {len(untimed)} of its rows, first on line "
            f"{body[untimed[0]][0]}. A fit leaves those rows out.",
            stacklevel=3,
        )
    return Measurement(
        names, values, units, time=clock, seconds=SECONDS[unit], unreadable=unreadable
    )


def _find_times(path: Path, names: list[str], units: list[str], values: Array) -> int:
    """Return the column that is headed as a time, or else the first, if it can only be one."""
    if headed := time_columns(names, units):
        return headed[0]
    first = values[0][np.isfinite(values[0])]
    if (first % 1).any() and (np.diff(first) >= 0).all() and not units[0]:
        return 0
    raise TableError(
        f"No column of {path} is headed as a time, and the first may be a row counter or a "
        f"measurement. Its columns are {', '.join(map(repr, names))}. Say which holds the times, "
        'as in pk.read_measurement(file, time="NAME", time_unit="s"), or add such a column.'
    )


def _find_table(path: Path, sheet: str | None) -> tables.Table:
    data = tables.read_bytes(path)
    if data.startswith(tables.ZIP) and (packed := _unzip(path, data, sheet)) is not None:
        data, sheet = packed, None
    if data.startswith((tables.ZIP, tables.XLS)):
        sheets = tables.read_sheets(path, data)
        numeric = {name: rows for name, rows in sheets.items() if _score(rows[: tables.TOP_ROWS])}
        return tables.Table(rows=numeric[_choose(path, list(numeric), sheet)] if numeric else [])
    return tables.read_table(path, data=data, score=_score, separators=_SEPARATORS)


def _unzip(path: Path, data: bytes, sheet: str | None) -> bytes | None:
    """Return the table in a zip of tables, or None for any other zip, such as a workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {
                str(name.with_suffix("")): member
                for member in archive.infolist()
                if (name := PurePosixPath(member.filename)).suffix.lower()
                in (".csv", ".tsv", ".txt", ".xls", ".xlsx")
                and not {"meta", "__MACOSX"} & set(name.parts)
            }
            if not members:
                return None
            member = members[_choose(path, list(members), sheet)]
            tables.require_size(path / member.filename, member.file_size)
            return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise TableError(f"{path} is damaged or locked ({error}). Export it again.") from error


def _choose(path: Path, names: list[str], sheet: str | None) -> str:
    holds = f"{path} holds {', '.join(map(repr, names))}."
    if sheet is None and len(names) == 1:
        return names[0]
    if sheet is None and (raw := [name for name in names if name.lower().endswith("raw data")]):
        # phyphox saves what it computed beside what it measured.
        warnings.warn(f"{holds} {raw[0]!r} was read. To choose another, use sheet=.", stacklevel=5)
        return raw[0]
    if sheet is None or sheet not in names:
        raise TableError(f"{holds} Say which to read, as in sheet={names[0]!r}.")
    return sheet


def _first_data_row(path: Path, rows: list[Row]) -> int:
    start = next((i for i, (_, cells) in enumerate(rows) if _share_of_numbers(cells)), None)
    if start is None:
        raise TableError(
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


def _plain(cells: list[str]) -> list[str]:
    """Return the cells with each number spelt in one way, apart from its decimal mark."""
    if (joined := "".join(cells)).isascii() and "^" not in joined:
        return cells
    return [_EXPONENT.sub("E", cell.translate(_SIGNS)) for cell in cells]


def _is_comment(cells: list[str]) -> bool:
    """Say whether a row starts with #, but not with a spreadsheet's #N/A or #DIV/0!."""
    return cells[0].startswith("#") and not re.fullmatch(r"(?i)#n/a|#[\w/]+[!?]", cells[0])


def _share_of_numbers(cells: list[str]) -> float:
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
        filled = width_of(cells)
        if filled > width:
            raise TableError(
                f"{path}, line {line}, has {filled} values under {width} headings. "
                + (commas if separator == "," else "Give every column a heading.")
            )
        if separator == "," and any(re.fullmatch(r"0\d+(E-?\d+)?", cell) for cell in cells[1:]):
            raise TableError(f"{path}, line {line}, has a number that is cut in two. {commas}")
        if separator == " " and 1 < filled < width:
            raise TableError(
                f"{path}, line {line}, has {filled} values for {width} columns, and spaces do not "
                "show which are missing. Export it with tabs between the columns."
            )


def _require_one_decimal_mark(path: Path, body: list[Row]) -> None:
    def numbers_with(mark: str) -> Iterator[tuple[str, int]]:
        return ((c, n) for n, cells in body for c in cells if mark in c and _NUMBER.fullmatch(c))

    advice = "Save it with decimal points, and no separator for thousands."
    if comma := next(numbers_with(","), None):
        where = f"{comma[0]!r} on line {comma[1]}"
        if point := next(numbers_with("."), None):
            raise TableError(
                f"{path} has both {where} and {point[0]!r} on line {point[1]}. {advice}"
            )
        if all(_THOUSANDS.fullmatch(cell) for cell, _ in numbers_with(",")):
            raise TableError(f"In {path}, the comma of {where} may mark thousands. {advice}")


def _numbers(path: Path, body: list[Row], width: int) -> tuple[Array, dict[int, str]]:
    """Return the columns, and a message for each that holds mostly words, such as remarks."""
    values = np.full((width, len(body)), np.nan)
    words: dict[int, str] = {}
    word_counts = [0] * width
    for row, (line, cells) in enumerate(body):
        for place, cell in enumerate(cells):
            if _NUMBER.fullmatch(cell) and math.isfinite(number := float(cell.replace(",", "."))):
                values[place, row] = number
            elif cell.lower() not in _GAPS:
                word_counts[place] += 1
                words[place] = words.get(place) or (
                    f"{path}, line {line}, has {cell[:40]!r} in place of a number. "
                    "Correct it, or leave the cell empty for a gap."
                )
    for place, message in words.items():
        if np.isfinite(values[place]).sum() >= word_counts[place]:
            raise TableError(message)
    return values, words


def _on_one_clock(path: Path, names: list[str], values: Array) -> Array:
    """Line up tracks that each bring their own column of times."""
    starts = [place for place, name in enumerate(names) if name == names[0]]
    times = np.unique(values[starts][np.isfinite(values[starts])])
    joined = np.full((len(names), len(times)), np.nan)
    for start, end in zip(starts, [*starts[1:], len(names)], strict=True):
        track = values[start:end, np.isfinite(values[start])]
        if len(np.unique(track[0])) < len(track[0]):
            raise TableError(f"{path} repeats a time within a track. Export it in full precision.")
        joined[start:end, np.searchsorted(times, track[0])] = track
    joined[starts] = times
    return joined
