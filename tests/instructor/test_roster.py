"""A roster gives the same class however it was saved, or a message that names the cause."""

import csv
import io
import re

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from instructor.common import InputError
from instructor.intake.roster import Student, read_roster
from instructor.intake.tables import as_text, as_typed, write_table

CLEAN = "id,name\n00123,Étudiante A\nab45,Schüler B\n"
CLASS = [Student("00123", "Étudiante A"), Student("ab45", "Schüler B")]


def read(tmp_path, text, saved_as="utf-8", **options):
    (tmp_path / "roster.csv").write_bytes(text.encode(saved_as))
    return read_roster(tmp_path / "roster.csv", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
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
        CLEAN.replace(" A", " A\0"),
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
    [
        *(("Студент А", "cp1251"), ("Φοιτητής", "cp1253"), ("学生", "gbk"), ("Zoë", "cp1252")),
        *(
            ("Słuchacz", "cp1250"),
            ("Jānis", "cp1257"),
            ("Işık", "cp1254"),
            ("Zoé Martin", "mac_roman"),
        ),
    ],
)
def test_other_code_pages_are_asked_about_and_never_garbled(tmp_path, name, encoding):
    text = f"id;name\n1;{name}\n"
    with pytest.raises(InputError, match="--encoding"):
        read(tmp_path, text, encoding)
    assert read(tmp_path, text, encoding, encoding=encoding).students == [Student("1", name)]


@pytest.mark.parametrize(
    "text",
    [
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert\n"
        'Teilnehmer/in11,A,a@example.org,Zur Bewertung abgegeben,,"11,00",-\n'
        'Teilnehmer/in102,B,b@example.org,Keine Abgabe,,"11,00",-\n',
        "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,Modification\n"
        'Participant11,A,a@example.org,Remis pour évaluation,,"11,00",-\n',
    ],
    ids=["German", "French"],
)
def test_worksheet_in_another_language_is_asked_for_in_english(tmp_path, text):
    with pytest.raises(InputError, match="to English, and export it again"):
        read(tmp_path, text)


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Fall (501)
,,,,,Manual Posting
    Points Possible,,,,,11.00
"A, Étudiante",101,00123,ea,X,
"Student, Test",109,,9f3c0a,X,
"""
SPLIT = """LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Fall (501)
    Points Possible,,,,,,11.00
A,Étudiante,101,00123,ea,X,
Student,Test,109,,9f3c0a,X,
"""
BRIGHTSPACE = "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#0042,#ea,A,É,#\n"
MOODLE = 'Identifier,"Full name",{},Grade\n"Participant 881201","É A",{},\n'


@pytest.mark.parametrize(
    ("text", "column", "student"),
    [
        (CANVAS, "SIS User ID", Student("00123", "A, Étudiante")),
        (CANVAS, "ID", Student("101", "A, Étudiante")),
        (SPLIT, "SIS User ID", Student("00123", "Étudiante A")),
        (SPLIT, "SIS Login ID", Student("ea", "Étudiante A")),
        (BRIGHTSPACE, None, Student("0042", "É A")),
        (BRIGHTSPACE, "Username", Student("ea", "É A")),
        (MOODLE.format("ID number", "0042"), None, Student("0042", "É A")),
        (MOODLE.format("Email address", "e@example.org"), None, Student("e@example.org", "É A")),
        (MOODLE.format("ID number", ""), None, Student("Participant 881201", "É A")),
    ],
)
def test_platforms_export_gives_the_real_students_only(tmp_path, text, column, student):
    assert read(tmp_path, text, id_column=column).students == [student]


def test_gradebook_is_recognised_with_its_columns_moved_and_formatted(tmp_path):
    rows = csv.reader(io.StringIO(CANVAS.replace("101", "101.0")))
    write_table(tmp_path / "moved.csv", [["note", *reversed(row)] for row in rows])
    roster = read_roster(tmp_path / "moved.csv", id_column="SIS User ID")
    assert roster.accounts == {"101": Student("00123", "A, Étudiante")}


def test_workbook_gives_the_class_from_whichever_sheet_holds_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "for", "this", "term"])
    sheet = book.create_sheet()
    for row in (["Mechanics"], ["Student ID", "Name"], ["00123", "Étudiante A"], [20261234, "B"]):
        sheet.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx").students == [CLASS[0], Student("20261234", "B")]


@given(text=st.text('ab;\t\n" =+-@1', max_size=12))
def test_no_part_of_a_value_is_a_formula_whatever_the_file_is_split_on(text):
    assert as_typed(as_text(text)) == text
    file = io.StringIO()
    csv.writer(file).writerow(["id", as_text(text), "last"])
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(file.getvalue()), delimiter=separator):
            assert not any(re.match(r" *([=+@]|-[^,\"])", cell) for cell in row), separator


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
    assert name in (student.name, as_typed(student.name))
    assert student.name[0] not in "=+-@" or student.name == "-"
