"""Read a table as people, programs and spreadsheets save it, into rows of strings.

Rosters and measurements share this reader. It does not know what a table should hold, so its
caller says how to recognise one, and that settles which separator or which sheet is meant.
"""

import csv
import io
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

MAX_BYTES = 10_000_000
MAX_LINES = 200_000
TOP_ROWS = 50

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENDINGS = (".csv", ".tsv", ".txt", ".xls", ".xlsx")
_SAVE_LESS = "Save only the rows and columns that you need."
_PADDING = dict.fromkeys((0, 0x1A, 0xFEFF))  # Nulls, the end-of-file mark and the byte-order mark.

Cells = tuple[str, ...]  # The garbage collector would sweep a long table's lists again and again.
Row = tuple[int, Cells]  # A line number, from 1, and the cells without surrounding spaces.
Chooser = Callable[[list[str]], str]


class Table(NamedTuple):
    """The rows of a file that are not blank, titles and headings included."""

    rows: list[Row]
    separator: str | None = None  # None for a workbook.
    encoding: str | None = None  # Any Windows code page may pass for "cp1252", with wrong accents.


def existing_file(path: str | Path) -> Path:
    """Return the path of a file that can be read, or say why it cannot."""
    if not isinstance(path, str | Path):
        raise ValueError(f"path must be a file's name in quotes, got {path!r}")
    try:
        (file := Path(path).expanduser()).open("rb").close()
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    return file


def read_table(
    path: Path,
    score: Callable[[list[Row]], float],
    *,
    choose: Chooser | None = None,
    separators: str = ",;\t|",
    encoding: str | None = None,
) -> Table:
    """Read delimited text, or an xls, xlsx or ods workbook, whatever the file's name ends in.

    `score` rates the first `TOP_ROWS` rows, as each separator splits them or each sheet holds them.
    The highest score wins, and the earliest of equals. But `choose`, if it is given, picks by name
    one of the sheets that score at all, or one of the tables in a zip. Text in an unusual code page
    raises `UnicodeError`, unless `encoding` names it.
    """
    _require_size(path, existing_file(path).stat().st_size)
    data = path.read_bytes()
    try:
        while data.startswith(_ZIP) and (table := _unzip(path, data, choose)) is not None:
            data, choose = table, None  # It may be a workbook, which is a zip again.
        if data.startswith((_ZIP, _XLS)):
            sheets = dict(_sheets(data))
            scores = {name: score(rows[:TOP_ROWS]) for name, rows in sheets.items()}
            if choose and any(scores.values()):
                return Table(sheets[choose([name for name in sheets if scores[name]])])
            return Table(sheets[max(sheets, key=scores.__getitem__)])
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError(
            f"{path} is damaged, locked or no workbook ({error}). Save it as CSV UTF-8."
        ) from error

    text, encoding = _decode(path, data, encoding)
    lines = list(islice(io.StringIO(text.translate(_PADDING), newline=None), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise ValueError(f"{path} has more than {MAX_LINES:,} lines, the limit. {_SAVE_LESS}")
    separator = max(separators, key=lambda each: score(list(islice(_split(lines, each), TOP_ROWS))))
    # A quote that is never closed swallows every row after it, and so this last one too.
    *rows, (line, last) = _split([*lines, "end"], separator)
    if last != ("end",):
        raise ValueError(f"{path}, line {line}, opens a quote that is never closed, or is no row.")
    return Table(rows, separator, encoding)


def _require_size(path: Path, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        holds = f"{path} holds {size / 1e6:.1f} MB"
        raise ValueError(f"{holds}, and the limit is {limit / 1e6:.0f} MB. {_SAVE_LESS}")


def _decode(path: Path, data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text in `data`, and the name of its encoding."""
    if encoding:
        try:
            return data.decode(encoding), encoding
        except (UnicodeError, LookupError) as error:
            raise UnicodeError(f"Cannot read {path} as {encoding}: {error}.") from error
    # The library's own favourite may be cp1252 for UTF-8 that is full of signs such as − and ×.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or (match.encoding != "utf_8" and match.percent_chaos > 20):
        raise UnicodeError(f"{path} is not UTF-8, UTF-16 or Western text. Save it as CSV UTF-8.")
    return str(match), match.encoding


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    """Yield the rows that are not blank, ending with an empty one if a cell is far too long."""
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            if any(cells := tuple(map(str.strip, row))):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        yield line, ()


def _unzip(path: Path, data: bytes, choose: Chooser | None) -> bytes | None:
    """Return the chosen table of a zip. An xlsx or ods workbook is a zip that holds none."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    tables = {
        name.rpartition(".")[0]: archive.getinfo(name)
        for name in archive.namelist()
        if name.lower().endswith(_ENDINGS) and not {"meta", "__MACOSX"} & set(name.split("/"))
    }
    if choose and tables:
        member = tables[choose(list(tables))]
        _require_size(path / member.filename, member.file_size)
        return archive.read(member)
    # A workbook spends several bytes of XML on each byte of a table.
    _require_size(path, sum(member.file_size for member in archive.infolist()), 5 * MAX_BYTES)
    return None


def _sheets(data: bytes) -> Iterator[tuple[str, list[Row]]]:
    """Yield the name and the rows of each sheet of a workbook."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        rows = (tuple(map(_as_typed, row)) for row in sheet.to_python(skip_empty_area=False))
        yield name, [(line, cells) for line, cells in enumerate(rows, start=1) if any(cells)]


def _as_typed(value: object) -> str:
    """A workbook holds every number as a float, so the id 123 arrives as 123.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
