"""Read tables as people and spreadsheets save them, and write ones that are safe to open."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from .common import InputError, write

_FORMULA_STARTS = ("=", "+", "-", "@")

# Every Windows code page decodes as Western European, so the test is whether each word could be
# spelt in one Western language. Cyrillic, Greek, Chinese and most Czech or Turkish words cannot.
_WESTERN = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíóúñüç", "áàâãçéêíóôõú", "àèéìòùï", "åæøé", "åäöéšž")


def heading(text: str) -> str:
    """Reduce a column's heading to its letters and digits: `Student ID:` is `studentid`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def read_table(
    path: Path,
    is_header: Callable[[list[str]], bool],
    wanted: str,
    *,
    encoding: str | None = None,
    strict: bool = True,
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Return the header, and each row under it that is not blank with its line number.

    `wanted` describes the header for an error message. Unless `strict`, a code page that does
    not look Western European gets a warning and not an error.
    """
    text = _decode(path, encoding, strict)
    found = []
    for separator in ",;\t|":
        rows = _split(text, separator)
        starts = [i for i, (_, row) in enumerate(rows[:50]) if is_header(list(map(heading, row)))]
        if starts:
            # A title such as "Student ID" may stand over the real header, which is wider.
            start = max(starts, key=lambda i: sum(map(bool, rows[i][1])))
            found.append((rows[start][1], rows[start + 1 :], separator))
    if not found:
        raise InputError(f"{path} has no header row with {wanted}.")
    header, rows, separator = max(found, key=lambda table: sum(map(bool, table[0])))
    if '"' in text:
        _require_closed_quotes(path, text, separator)
    for line, row in rows:
        if any(row[len(header) :]):
            raise InputError(
                f"{path}, line {line}, has more values than the header has columns. "
                f"Put quotes around any value that contains {separator!r}."
            )
    width = len(header)
    return header, [(line, (row + [""] * width)[:width]) for line, row in rows if row != header]


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write comma-separated UTF-8 with a byte-order mark, which is what Excel recognises."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(value) for value in row] for row in rows)
    write(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def as_text(value: str) -> str:
    """Keep a spreadsheet from taking a value for a formula."""
    start = unicodedata.normalize("NFKC", value).lstrip()
    return "'" + value if start.startswith(_FORMULA_STARTS) else value


def _decode(path: Path, encoding: str | None, strict: bool) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a spreadsheet's own format. Save it as CSV UTF-8.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data.count(0) > len(data) / 8 and not encoding:
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8").translate(dict.fromkeys((0, 0x1A, 0xFEFF)))
    except (UnicodeError, LookupError) as error:
        if encoding:
            raise InputError(f"Cannot read {path} as {encoding}: {error}.") from error
    text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    words = [word for word in re.split(r"[\s,;\"'’‘“”–—.()€°-]+", text) if not word.isascii()]
    odd = [word for word in words if not _is_western(word)]
    if odd and strict:
        raise InputError(
            f"{path} is not UTF-8, and its code page is unclear: as Western European text it has "
            f"{odd[0]!r}. Save it as CSV UTF-8, or name the encoding, as in --encoding cp1251."
        )
    if words:
        warnings.warn(
            f"{path} is not UTF-8 and was read as Western European, which gives "
            f"{(odd or words)[0]!r}. If that is misspelt, save the file as CSV UTF-8.",
            stacklevel=2,
        )
    return text


def _is_western(word: str) -> bool:
    accented = [letter for letter in word.lower() if not letter.isascii()]
    few = len(accented) < max(len(word), 2) and not re.search(r"[^\x00-\x7f]{3}", word)
    return few and any(set(accented) <= set(alphabet) for alphabet in _WESTERN)


def _split(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [value.strip() for value in row]) for row in reader]
    except csv.Error:
        return []
    return [(line, row) for line, row in rows if any(row)]


def _require_closed_quotes(path: Path, text: str, separator: str) -> None:
    """A quote that is never closed would swallow every row after it."""
    line, row = _split(text + "\nend", separator)[-1]
    if row != ["end"]:
        start = line - row[-1].count("\n")
        raise InputError(f"{path}, line {start}, opens a quote that is never closed.")
