"""Find the header and rows of an instructor's table, and write tables that are safe to open."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from pendulum_kit.measure import tables

from ..common import InputError, write

Row = tuple[int, list[str]]  # A line number, from 1, and the cells.

# A spreadsheet that expects semicolons or tabs starts a cell after each, and after a line break,
# whatever our quotes say. A dash that stands alone is no formula.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r'(?=[^\S\t\r\n]*"*(?:[=+@＝＋＠﹦﹢﹫⁼⁺₌₊﬩]|[-－﹣](?!\Z)))'


def heading(text: str) -> str:
    """Reduce a column's heading to its letters and digits: `Student ID:` is `studentid`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def read_table(
    path: Path,
    is_header: Callable[[list[str]], bool],
    wanted: str,
    *,
    encoding: str | None = None,
    known: Collection[str] | None = None,
) -> tuple[list[str], list[Row]]:
    """Return the header, and each row under it that is not blank with its line number.

    `wanted` describes the header for an error message. A table that is not Unicode needs its
    `encoding`, unless the accented values in its column `name` are among those `known`.
    """

    def header_width(row: tables.Row) -> int:
        return sum(map(bool, row[1])) if is_header(list(map(heading, row[1]))) else 0

    def score(rows: list[tables.Row]) -> int:
        return max(map(header_width, rows), default=0)

    advice = " Or name its code page, as in --encoding cp1252." if known is None else ""
    try:
        table = tables.read_table(path, score, encoding=encoding)
    except ValueError as error:
        raise InputError(f"{error}{advice * isinstance(error, UnicodeError)}") from error
    # A title such as "Student ID" may stand over the real header, which is wider.
    top = max(table.rows[: tables.TOP_ROWS], key=header_width, default=(0, ()))
    if not header_width(top):
        raise InputError(f"{path} has no header row with {wanted}.")
    header, width = list(top[1]), len(top[1])
    rows = [(line, list(row)) for line, row in table.rows if line > top[0] and row != top[1]]
    for line, row in rows:
        if any(row[width:]):
            raise InputError(
                f"{path}, line {line}, has more values than the header has columns. "
                f"Put quotes around any value that contains {table.separator!r}."
            )
    accented = [word for _, row in rows for word in " ".join(row).split() if not word.isascii()]
    # Nothing in a file says which Windows code page it is in, and each passes for the others.
    if accented and not encoding and not (table.encoding or "utf").startswith("utf"):
        problem = (
            f"{path} is not UTF-8, so its letters are uncertain: as {table.encoding} it has "
            f"{accented[0]!r}. Save it as CSV UTF-8."
        )
        names = [v for _, row in rows for h, v in zip(header, row, strict=False) if h == "name"]
        if known is None or any(not name.isascii() and name not in known for name in names):
            raise InputError(problem + advice)
        warnings.warn(problem, stacklevel=2)
    return header, [(line, (row + [""] * width)[:width]) for line, row in rows]


def write_table(path: Path, rows: Iterable[Sequence[str]], *, encoding: str = "utf-8-sig") -> None:
    """Write comma-separated UTF-8, by default with the byte-order mark that Excel looks for."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(value) for value in row] for row in rows)
    write(path, text.getvalue().encode(encoding, errors="replace"))


def as_text(value: str) -> str:
    """Keep a spreadsheet from taking a value, or any part that it splits off, for a formula."""
    return re.sub(_CELL_START + _FORMULA, r"\1'", value)


def as_typed(value: str) -> str:
    """Undo `as_text`."""
    return re.sub(_CELL_START + "'" + _FORMULA, r"\1", value)
