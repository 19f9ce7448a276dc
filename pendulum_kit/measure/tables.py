"""Read a table as people, programs and spreadsheets save it, into rows of strings.

Rosters and measurements share this reader. It does not know what a table should hold, so its
caller says how to recognise one, and that settles which separator or which sheet is meant.
"""

import csv
import io
import math
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import charset_normalizer
import python_calamine

MAX_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 5 * MAX_BYTES  # A workbook spends several bytes of XML on each of a table's.
MAX_LINES = 200_000
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]
TOP_ROWS = 50

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_GARBLED = 0.2  # The library's own default, on its scale of how unlike text a decoding is.
_SAVE_LESS = "Save only the rows and columns that you need."
_PADDING = dict.fromkeys((0, 0x1A, 0xFEFF))  # Nulls, the end-of-file mark and the byte-order mark.

Row = tuple[int, list[str]]  # A line number, from 1, and the cells without surrounding spaces.


class TableError(ValueError):
    """A file cannot be read as a table. The message names the file and the cause."""


class EncodingError(TableError):
    """A file's bytes are not text in any expected encoding, or not in the one that was named."""


@dataclass(frozen=True, kw_only=True)
class Table:
    """The rows of a file that are not blank, titles and headings included."""

    rows: list[Row]
    separator: str | None = None  # None for a workbook.
    encoding: str | None = None  # Any Windows code page may pass for "cp1252", with wrong accents.


def widest(rows: list[Row]) -> float:
    """Score rows by the most cells that any of them fills."""
    return max((sum(map(bool, cells)) for _, cells in rows), default=0)


def read_table(
    path: Path,
    *,
    score: Callable[[list[Row]], float] = widest,
    separators: str = ",;\t|",
    encoding: str | None = None,
    data: bytes | None = None,
) -> Table:
    """Read delimited text, or an xls, xlsx or ods workbook, whatever the file's name ends in.

    Parameters
    ----------
    path
        The file. If `data` gives its bytes, the path only names it in messages.
    score
        Rates the first `TOP_ROWS` rows, as each separator splits them or each sheet holds them.
        The highest score wins, and the earliest of equals.
    encoding
        The text's encoding, if it is none of `ENCODINGS`.
    """
    data = read_bytes(path) if data is None else data
    if data.startswith((ZIP, XLS)):
        sheets = read_sheets(path, data).values()
        return Table(rows=max(sheets, key=lambda rows: score(rows[:TOP_ROWS])))
    text, encoding = decode(data, path, encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise TableError(f"{path} has more than {MAX_LINES:,} lines, the limit. {_SAVE_LESS}")

    def score_with(separator: str) -> float:
        try:
            return score(list(islice(_split(path, text, separator), TOP_ROWS)))
        except TableError:
            return float("-inf")

    separator = max(separators, key=score_with)
    # A quote that is never closed swallows every row after it, and so this last one too.
    *rows, (line, last) = _split(path, text + "\nend", separator)
    if last != ["end"]:
        start = line - last[-1].count("\n")
        raise TableError(f"{path}, line {start}, opens a quote that is never closed.")
    return Table(rows=rows, separator=separator, encoding=encoding)


def read_bytes(path: Path) -> bytes:
    """Return a file's contents, unless it is missing or larger than `MAX_BYTES`."""
    try:
        require_size(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from error


def require_size(path: Path, size: int, limit: int = MAX_BYTES) -> None:
    """Refuse a table that would take too much memory."""
    if size > limit:
        raise TableError(
            f"{path} holds {size / 1e6:.1f} MB, and the limit is {limit / 1e6:.0f} MB. "
            + _SAVE_LESS
        )


def decode(data: bytes, path: Path, encoding: str | None = None) -> tuple[str, str]:
    """Return the text in `data`, and the name of its encoding."""
    if encoding:
        try:
            return data.decode(encoding).translate(_PADDING), encoding
        except (UnicodeError, LookupError) as error:
            raise EncodingError(f"Cannot read {path} as {encoding}: {error}.") from error
    # UTF-8 comes first however odd its text looks: other text is hardly ever valid as UTF-8.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or (match.encoding != "utf_8" and match.chaos > _MOST_GARBLED):
        raise EncodingError(
            f"{path} is not text in UTF-8, UTF-16 or Western European. Save it as CSV UTF-8."
        )
    return str(match).translate(_PADDING), match.encoding


def _split(path: Path, text: str, separator: str) -> Iterator[Row]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            f"{path}, line {start}, opens a quote that is never closed, or is no row of a table."
        ) from error


def read_sheets(path: Path, data: bytes) -> dict[str, list[Row]]:
    """Return the rows of each sheet of a workbook, by the sheet's name."""
    sheets = {}
    try:
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            require_size(path, unpacked, MAX_UNPACKED_BYTES)
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False)
            rows = enumerate(([_as_typed(value) for value in row] for row in values), start=1)
            sheets[name] = [(line, cells) for line, cells in rows if any(cells)]
    except (python_calamine.CalamineError, zipfile.BadZipFile) as error:
        raise TableError(
            f"{path} is damaged, or no xls, xlsx or ods workbook ({error}). Save it as CSV UTF-8."
        ) from error
    return sheets


def _as_typed(value: object) -> str:
    """A workbook holds every number as a float, so the id 123 arrives as 123.0."""
    text = str(value).strip()
    return text.removesuffix(".0") if isinstance(value, float) else text
