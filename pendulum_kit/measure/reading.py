"""Find the numbers in a table saved by Tracker, by phyphox or by hand."""

import gc
import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TypeVar

import numpy as np

from pendulum_kit.mechanics.motion import Array

from . import tables
from .measurement import Measurement
from .tables import Row, TableError

_SEPARATORS = "\t;|, "
_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d+|\.)?|[.,]\d+)([eE][-+−]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_TIME = re.compile(r"(t|(?i:time))\s*([(\[/].*)?")
_UNIT = re.compile(r"m?s|secs?|seconds|units?|-|[(\[].*[)\]]")
# Older Java writes NaN as the replacement character.
_GAPS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "–", "—", "\ufffd"}

Choice = TypeVar("Choice")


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
def read_measurement(path: str | Path, *, sheet: str | None = None) -> Measurement:
    """Read an export from Tracker or phyphox, or any table of numbers with a column of times.

    Parameters
    ----------
    path
        Text with any usual separator and either decimal mark, a workbook, or phyphox's zip.
    sheet
        Which table to read, where a workbook or a zip holds several.

    Examples
    --------
    >>> data = pk.read_measurement("swing.txt")  # doctest: +SKIP
    >>> data.columns, data.t, data["x"]  # doctest: +SKIP
    """
    if not isinstance(path, str | Path):
        raise ValueError(f'path must be a file\'s name in quotes, like "swing.txt", got {path!r}')
    path = Path(path).expanduser()
    table = _find_table(path, sheet)
    start = _first_data_row(path, table.rows)
    body = [row for row in table.rows[start:] if not _is_comment(row[1])]
    width = max(_width(cells) for _, cells in body)
    names, tracks = _headings([cells for _, cells in table.rows[:start]], table.separator)
    _require_aligned(path, body, len(names) or width, table.separator)
    _require_one_decimal_mark(path, body)
    names = names or [""] * width
    values, unreadable = _numbers(path, body, len(names))

    # A spreadsheet's margin is a column with neither a name nor a number.
    margin = next(i for i, name in enumerate(names) if name or np.isfinite(values[i]).any())
    names, tracks, values = names[margin:], tracks[margin:], values[margin:]
    unreadable = {place - margin: message for place, message in unreadable.items()}
    time = next((i for i, name in enumerate(names) if _TIME.fullmatch(name)), 0)
    if time in unreadable:
        raise TableError(unreadable[time])
    if _TIME.fullmatch(names[0]) and names.count(names[0]) > 1:
        values = _on_one_clock(path, names, values)
    return Measurement(_with_tracks(names, tracks), values, time=time, unreadable=unreadable)


def _find_table(path: Path, sheet: str | None) -> tables.Table:
    data = tables.read_bytes(path)
    if data.startswith(tables.ZIP) and (packed := _unzip(path, data, sheet)) is not None:
        data, sheet = packed, None
    if data.startswith((tables.ZIP, tables.XLS)):
        sheets = tables.read_sheets(path, data)
        numeric = {name: rows for name, rows in sheets.items() if _score(rows[: tables.TOP_ROWS])}
        return tables.Table(rows=_choose(path, numeric, sheet) if numeric else [])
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
            member = _choose(path, members, sheet)
            tables.require_size(path / member.filename, member.file_size)
            return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise TableError(f"{path} is damaged or locked ({error}). Export it again.") from error


def _choose(path: Path, choices: dict[str, Choice], sheet: str | None) -> Choice:
    if sheet is None and len(choices) == 1:
        return next(iter(choices.values()))
    if sheet is None or sheet not in choices:
        raise TableError(
            f"{path} holds {', '.join(map(repr, choices))}. "
            f"Say which to read, as in sheet={next(iter(choices))!r}."
        )
    return choices[sheet]


def _first_data_row(path: Path, rows: list[Row]) -> int:
    start = next((i for i, (_, cells) in enumerate(rows) if _is_data(cells)), None)
    if start is None:
        raise TableError(
            f"{path} has no rows of numbers. Each row needs a time, as a plain number with no "
            "unit, and then at least one measured value."
        )
    # A first row whose time is mistyped must not pass for the headings that stand above it.
    while start > 1:
        headings, (_, *values) = rows[start - 2][1], rows[start - 1][1]
        if (
            _width(headings) < 2
            or not any(values)
            or not all(map(_NUMBER.fullmatch, filter(None, values)))
        ):
            break
        start -= 1
    return start


def _is_data(cells: list[str]) -> bool:
    return (
        len(cells) > 1
        and bool(_NUMBER.fullmatch(next(filter(None, cells))))
        and _share(cells) > 0.3
    )


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and cells[0].lower() not in _GAPS


def _share(cells: list[str]) -> float:
    """Return the share of the filled cells that are numbers or gaps."""
    filled = [cell for cell in cells if cell]
    return sum(bool(_NUMBER.fullmatch(c)) or c.lower() in _GAPS for c in filled) / len(filled)


def _score(rows: list[Row]) -> float:
    """A wrong separator leaves cells such as `5;2`, so the right one gives the most numbers."""
    return sum(_share(cells) for _, cells in rows if _is_data(cells))


def _width(cells: list[str]) -> int:
    """Count the cells, but not the empty ones that a trailing separator leaves."""
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def _headings(above: list[list[str]], separator: str | None) -> tuple[list[str], list[str]]:
    """Return the columns' names, and the row over them, in which Tracker names its tracks."""
    if len(above) > 1 and _UNIT.fullmatch(above[-1][0]):
        above = above[:-1]  # A row of units.
    names = above[-1] if above else []
    tracks = above[-2] if len(above) > 1 else []
    if names and separator == " ":
        names = re.findall(r"[^\s#]+(?: [(\[].*?[)\]])?", " ".join(names))  # "t (s)" is one name.
    if sum(map(bool, names)) < 2:
        return [], []  # At most a title.
    return [names[0].lstrip("# "), *names[1 : _width(names)]], tracks


def _require_aligned(path: Path, body: list[Row], width: int, separator: str | None) -> None:
    commas = "If commas are its decimal marks, export it with tabs or semicolons between columns."
    for line, cells in body:
        filled = _width(cells)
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
    def first(mark: str, unlike: re.Pattern[str] | None = None) -> str | None:
        for line, cells in body:
            for cell in cells:
                if (
                    mark in cell
                    and _NUMBER.fullmatch(cell)
                    and not (unlike and unlike.fullmatch(cell))
                ):
                    return f"{cell!r} on line {line}"
        return None

    advice = "Save it with decimal points, and no separator for thousands."
    if comma := first(","):
        if point := first("."):
            raise TableError(f"{path} has both {comma} and {point}. {advice}")
        if not first(",", unlike=_THOUSANDS):
            raise TableError(f"In {path}, the comma of {comma} may mark thousands. {advice}")


def _numbers(path: Path, body: list[Row], width: int) -> tuple[Array, dict[int, str]]:
    """Return the columns, and a message for each that holds mostly words, such as remarks."""
    values = np.full((width, len(body)), np.nan)
    words: dict[int, str] = {}
    word_counts = [0] * width
    for row, (line, cells) in enumerate(body):
        for place, cell in enumerate(cells):
            number = (
                float(cell.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(cell) else None
            )
            if number is not None and math.isfinite(number):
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


def _with_tracks(names: list[str], tracks: list[str]) -> list[str]:
    """Where tracks repeat a name, put each track's own in front: `mass A x`, `mass B x`."""
    tracks = [track for track in tracks if track and not track.startswith("#")]
    full = []
    for place, name in enumerate(names):
        if name and place > 0 and names.count(name) == len(tracks) > 1:
            name = f"{tracks[names[:place].count(name)]} {name}"
        full.append(name or f"column {place}")
    return full
