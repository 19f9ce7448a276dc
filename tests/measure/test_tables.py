"""A table gives the same rows however it was saved, or a message that names the cause."""

import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pendulum_kit.measure.tables import MAX_BYTES, read_table

ROWS = [(1, ("id", "name")), (3, ("123", "Étudiante A")), (4, ("4.5", "Schüler B"))]


def widest(rows):
    return max((sum(map(bool, cells)) for _, cells in rows), default=0)


def read(tmp_path, data, **options):
    (tmp_path / "table.csv").write_bytes(data)
    return read_table(tmp_path / "table.csv", widest, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(("separator", "newline"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_encoding_separator_and_line_ends_make_no_difference(
    tmp_path, encoding, separator, newline
):
    text = 'id, name\n,\n123,"Étudiante A"\n4.5 ,Schüler B\n'
    data = text.replace(",", separator).replace("\n", newline).encode(encoding)
    table = read(tmp_path, data)
    assert (table.rows, table.separator) == (ROWS, separator)


def test_workbook_gives_the_rows_of_the_sheet_that_scores_best(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["id", "name"], [], [123, "Étudiante A"], [4.5, "Schüler B"]):
        sheet.append(row)
    book.save(tmp_path / "table.xlsx")
    assert read_table(tmp_path / "table.xlsx", widest).rows == ROWS


@settings(derandomize=True)
@given(st.text(st.characters(categories=("L", "N", "P", "S"), exclude_characters='",'), min_size=1))
def test_utf8_in_any_script_survives(tmp_path_factory, name):
    data = f"id,name\n1,{name}\n".encode()
    table = read(tmp_path_factory.getbasetemp(), data, separators=",")
    assert table.rows[1] == (2, ("1", name))


def test_another_code_page_must_be_named(tmp_path):
    data = "id;name\n1;Студент А\n".encode("cp1251")
    with pytest.raises(UnicodeError, match="Save it as CSV UTF-8"):
        read(tmp_path, data)
    assert read(tmp_path, data, encoding="cp1251").rows[1] == (2, ("1", "Студент А"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'id,name\n1,"A\n2,B\n', "line 2, opens a quote"),
        (b'id,name\n1,"A\n' + b"2,B\n" * 50_000, "line 2, opens a quote"),
        (b"PK\x03\x04", "damaged"),
        (b"\xd0\xcf\x11\xe0", "damaged"),
        (b"0" * (MAX_BYTES + 1), "limit is 10 MB"),
    ],
    ids=["quote", "quote in a long file", "xlsx", "xls", "large"],
)
def test_unreadable_file_is_refused_with_the_cause(tmp_path, data, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, data, separators=",")


def test_workbook_is_measured_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(51_000_000))
    with pytest.raises(ValueError, match="limit is 50 MB"):
        read_table(tmp_path / "large.xlsx", widest)
