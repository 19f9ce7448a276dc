"""Find the header and rows of an instructor's table, and write tables that are safe to open."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pendulum_kit.measure import tables
from pendulum_kit.measure.tables import Row

from ..common import InputError, write

# A spreadsheet that expects semicolons or tabs starts a cell after each, and after a line break,
# whatever our quotes say. A dash that stands alone is no formula.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r'(?=[^\S\t\r\n]*"*(?:[=+@＝＋＠﹦﹢﹫⁼⁺₌₊﬩]|[-－﹣](?!\Z)))'


def heading(text: str) -> str:
    """Reduce a column's heading to its letters and digits: `Student ID:` is `studentid`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def read_table(
    path: Path, is_header: Callable[[list[str]], bool], wanted: str, *, encoding: str | None = None
) -> tuple[list[str], list[Row]]:
    """Return the header, and each row under it that is not blank with its line number.

    `wanted` describes the header for an error message.
    """

    def header_width(row: Row) -> int:
        return sum(map(bool, row[1])) if is_header(list(map(heading, row[1]))) else 0

    table = tables.read_table(
        path, score=lambda rows: max(map(header_width, rows), default=0), encoding=encoding
    )
    # A title such as "Student ID" may stand over the real header, which is wider.
    top = max(table.rows[: tables.TOP_ROWS], key=header_width, default=(0, []))
    if not header_width(top):
        raise InputError(f"{path} has no header row with {wanted}.")
    header, width = top[1], len(top[1])
    rows = [(line, row) for line, row in table.rows if line > top[0] and row != header]
    for line, row in rows:
        if any(row[width:]):
            raise InputError(
                f"{path}, line {line}, has more values than the header has columns. "
                f"Put quotes around any value that contains {table.separator!r}."
            )
    accented = [word for _, row in rows for word in " ".join(row).split() if not word.isascii()]
    if table.encoding == "cp1252" and accented and not encoding:
        warnings.warn(
            f"{path} is not UTF-8 and was read as Western European, which gives "
            f"{accented[0]!r}. If that is misspelt, save the file as CSV UTF-8.",
            stacklevel=2,
        )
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
