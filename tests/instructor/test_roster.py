"""A roster gives the same class however it was saved, or a message that names the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from instructor.common import InputError
from instructor.roster import Student, read_roster
from instructor.tables import write_table

CLEAN = "id,name\n00123,Étudiante A\nab45,Schüler B\n"
CLASS = [Student("00123", "Étudiante A"), Student("ab45", "Schüler B")]


def read(tmp_path, text, saved_as="utf-8", **options):
    (tmp_path / "roster.csv").write_bytes(text.encode(saved_as))
    return read_roster(tmp_path / "roster.csv", **options)


@pytest.mark.filterwarnings("ignore:.*not UTF-8")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("top", ["", "Mechanics, autumn; ids\r\n,\r\n\r\n"])
def test_separator_encoding_and_title_make_no_difference(tmp_path, encoding, separator, top):
    assert read(tmp_path, (top + CLEAN).replace(",", separator), encoding).students == CLASS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("id,name", " STUDENT ID , Full Name"),
        CLEAN.replace("id,name", "student_number,Nom"),
        "Student ID\n" + CLEAN.replace("\n", "\r"),
        "sep=,\n" + CLEAN + "00123,Étudiante A\n,\n",
        'Surname,First name,ID number,Username\nA,Étudiante,="00123",x\nB,Schüler,ab45,y',
        "Student,SIS User ID\n  Points Possible,\nÉtudiante A,00123\nSchüler B,ab45",
    ],
)
def test_headings_and_extra_rows_make_no_difference(tmp_path, text):
    assert read(tmp_path, text).students == CLASS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("00123,Student A\n", "no header row"),
        ("id,name\n", "no students"),
        ("ID,SIS User ID,Student\n1,2,A\n", "several columns of ids"),
        ("id,name\na1,A\nA1,B\n", "lines 2 and 3"),
        ("id,name\n,A\n", "line 2, has no id"),
        ("id,name\n1.23457E+11,A\n", "as a number"),
        ("id,name\n=1+1,A\n", "formula"),
        ("name,id\nStudent, A,1\n", "more values than the header"),
        ('id,name\n1,"A\n2,B\n', "line 2, opens a quote"),
        ("id,name\n1,A\n2;B\n", "does not look like an id"),
        ("PK\x03\x04", "Save it as CSV"),
    ],
)
def test_ambiguous_roster_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Студент А", "cp1251"), ("Φοιτητής", "cp1253"), ("学生", "gbk"), ("Słuchacz", "cp1250")],
)
def test_other_code_pages_are_asked_about_and_never_garbled(tmp_path, name, encoding):
    text = f"id;name\n1;{name}\n"
    with pytest.raises(InputError, match="--encoding"):
        read(tmp_path, text, encoding)
    assert read(tmp_path, text, encoding, encoding=encoding).students == [Student("1", name)]


def test_id_column_can_be_named(tmp_path):
    roster = read(tmp_path, "Student,ID,SIS User ID\nA,1,002\n", id_column="sis user id")
    assert roster.students == [Student("002", "A")]


def test_lost_zeros_are_forgiven_only_where_that_leaves_no_doubt(tmp_path):
    roster = read(tmp_path, "id\n007\n07\n0042\n")
    assert [roster.find(typed) for typed in ("7", "07", "42", "")] == [
        *(None, Student("07", ""), Student("0042", ""), None)
    ]


@given(name=st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=12))
def test_name_in_any_script_survives_and_is_never_a_formula(tmp_path_factory, name):
    path = tmp_path_factory.getbasetemp() / "names.csv"
    write_table(path, [["id", "name"], ["01", name]])
    (student,) = read_roster(path).students
    assert student.name in (name, "'" + name)
    assert student.name[0] not in "=+-@"
