"""The platform's own export goes in, and what comes out is what the platform takes back."""

import zipfile

import pytest

from instructor.__main__ import main
from instructor.assignment import find_assignment, load_assignment
from instructor.common import InputError
from instructor.intake.roster import read_roster
from instructor.report.upload import canvas_column
from tests.instructor.course import (
    FLAGS,
    Notebook,
    add_rows,
    fill_in,
    hand_in,
    mark,
    page,
    read_csv,
    roster_of,
    variant,
    zipped,
)
from tests.instructor.platforms import Canvas, Moodle


def go_round(folder, platform, *options, changes=()):
    """Export, grade and upload. Return the marks that the platform then holds."""
    variant(folder / "source", *changes)
    hand_in(folder, {"roster.csv": platform.roster(), "all.zip": platform.download()})
    paths = [f"--out={folder / 'out'}"]
    paths += [f"--roster={folder / 'roster.csv'}", f"--assignments={folder / 'source'}"]
    assert (
        main(
            ["grade", "fall", str(folder / "all.zip"), *paths, *platform.options, *options, *FLAGS]
        )
        == 0
    )
    if (grades := folder / "out" / "upload" / "grades.csv").exists():
        platform.upload_grades(grades)
    if (feedback := folder / "out" / "upload" / "feedback.zip").exists():
        platform.upload_feedback(feedback)
    return list(platform.grades.values())


def finished(student):
    """A notebook that needs nothing of the marker: 9 marks, and no written answer."""
    return Notebook(student).swap("q_why", "It cancels.", "")


@pytest.mark.parametrize("make", [Canvas, Moodle])
def test_a_week_of_marking(tmp_path, make):
    platform, marks = make(), tmp_path / "out" / "marks.csv"
    platform.submit("s1", Notebook("s1"))
    platform.submit("s2", Notebook("s2").swap("distance_answer", "g / 2", "g"))
    platform.submit("s3", b'{"cells": [')
    platform.submit("s4", Notebook("s4").swap("time_answer", "time = speed", "T = speed"))
    assert go_round(tmp_path, platform) == [""] * 5

    # The written answers are marked, and the corrupt file is set aside.
    fill_in(marks, lambda row: {"mark": "1.5", "comment": f"Well put, {row['id']}: $a < g$."})
    fill_in(tmp_path / "out" / "review.csv", lambda row: {"mark_as": "ignore"})
    assert go_round(tmp_path, platform) == ["10.5", "8.5", "", "", ""]

    # It is sent again, late, and the answer under another name is accepted.
    platform.submit("s3", Notebook("s3"), late=True)
    add_rows(marks, ("s4", "q_time", 4), ("*", "late", 2), ("*", "missing", 0))
    assert go_round(tmp_path, platform) == ["10.5", "8.5", "", "10.5", "0"]
    assert "<strong>Late:</strong>" in page(tmp_path, "report.html")

    # Its written answer is marked, and a test is corrected.
    add_rows(marks, ("s3", "q_why", 2))
    kinder = [("1.0 * (distance(0) == 0) + 2.0", "2.0 * (distance(0) == 0) + 1.0")]
    assert go_round(tmp_path, platform, changes=kinder) == ["10.5", "9.5", "9", "10.5", "0"]
    assert [row["total"] for row in read_csv(tmp_path / "out" / "grades.csv")] == [
        *platform.grades.values()
    ]
    assert sorted(platform.feedback) == ["s1", "s2", "s3", "s4"]
    for student, feedback in platform.feedback.items():
        assert f"({student})" in feedback and f"{platform.grades[student]} of 11" in feedback
    assert "Well put, s2" in platform.feedback["s2"]


@pytest.mark.parametrize(
    "platform",
    [Canvas(split=True), Canvas(anonymous=True), Moodle(id_numbers=False)],
    ids=["split names", "anonymous", "no id numbers"],
)
def test_other_forms_of_export_go_round_too(tmp_path, platform):
    platform.submit("s1", finished("s1"))
    platform.submit("s4", finished("s4"), late=True)
    assert go_round(tmp_path, platform) == ["9", "", "", "9", ""]
    assert sorted(platform.feedback) == ["s1", "s4"]
    assert "late" in read_csv(tmp_path / "out" / "grades.csv")[3]["note"]


def test_id_that_two_senders_typed_is_questioned_though_the_worksheet_lists_none(tmp_path):
    platform = Moodle(id_numbers=False)
    for student, typed in (("s1", "s1"), ("s2", "S1"), ("s3", "s3")):
        platform.submit(student, finished(typed))
    assert go_round(tmp_path, platform) == ["", "", "9", "", ""]
    assert "as does a classmate" in page(tmp_path, "review.csv")


@pytest.mark.parametrize(
    "name", ["anon_aB3xZ_4711_f.ipynb", "LATE_anon_31415_4711_f.ipynb", "LATE_77_4711_f.ipynb"]
)
def test_number_in_an_anonymous_download_is_never_an_id(tmp_path, name):
    rows = mark(tmp_path, {name: b"{"}, roster_of("4711", "31415"))
    assert [row["status"] for row in rows.values()] == ["missing", "missing"]


def test_canvas_keeps_an_excuse_or_an_earlier_mark_and_gets_marks_on_its_own_scale(
    tmp_path, capsys
):
    platform = Canvas(points="100,00")
    platform.grades |= {"s2": "EX", "s3": "50.00"}
    for student in ("s1", "s2"):
        platform.submit(student, finished(student))
    assert go_round(tmp_path, platform) == ["81.82", "EX", "50.00", "", ""]
    said = capsys.readouterr().out
    assert "scaled from 11 to 100" in said and "s3 keeps 50.00" in said


def test_column_is_asked_for_and_never_guessed(tmp_path, capsys):
    platform = Canvas(column="Week 3 (502)")
    platform.submit("s1", finished("s1"))
    assert go_round(tmp_path, platform, "--column=week 3")[0] == "9"
    go_round(tmp_path, platform)
    assert "--column ('Quiz (501)', 'Week 3 (502)')" in capsys.readouterr().out
    assert not (tmp_path / "out" / "upload" / "grades.csv").exists()


@pytest.mark.parametrize(
    ("title", "found"),
    [("HW 1", 6), ("hw1: the crane", 6), ("Assignment 1", 6), ("HW10", None), ("HW1 quiz", None)],
)
def test_column_is_found_by_the_assignments_name_or_title(tmp_path, title, found):
    hand_in(tmp_path, {"roster.csv": Canvas(column=f"{title} (502)").roster()})
    roster = read_roster(tmp_path / "roster.csv", id_column="ID")
    hw1 = load_assignment(find_assignment("hw1"))
    assert canvas_column(roster, hw1, None) == found
    with pytest.raises(InputError, match=r"one of these: 'Quiz \(501\)'"):
        canvas_column(roster, hw1, "Current Score")


def test_feedback_is_not_sent_to_a_classmate_who_handed_the_file_in(tmp_path, capsys):
    platform = Canvas()
    platform.submit("s1", finished("s2"))
    go_round(tmp_path, platform)
    fill_in(tmp_path / "out" / "review.csv", lambda row: {"mark_as": "s2"})
    assert go_round(tmp_path, platform) == ["", "9", "", "", ""]
    assert platform.feedback == {}
    assert "cannot reach s2" in capsys.readouterr().out


def test_instructors_own_upload_folder_is_left_alone(tmp_path):
    hand_in(
        tmp_path,
        {"out/marks.csv": b"id,name,question,mark,out_of,comment,answer,fingerprint,format"},
    )
    hand_in(tmp_path, {"out/upload/grades.csv": b"mine"})
    mark(tmp_path, {"a_1_2_fall.ipynb": b""}, roster_of("a"))
    assert page(tmp_path, "upload/grades.csv") == "mine"
    assert "holds your own files" in page(tmp_path, "report.html")


GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (502)
    Points Possible,,,,,11.00
"Adams, Ann",101,s1,aa,X,
"Brown, Bob",102,s2,bb,X,
"Chen, Cy",103,s3,cc,X,
"Dunn, Di",104,s4,dd,X,N/A
"Student, Test",199,,9f3c,X,
"""
WORKSHEET = """Identifier,Full name,ID number,Status,Group,Grade,Maximum Grade
Participant 1,Ann Adams,s1,Draft (not submitted),Team A,,11.00
Participant 2,Bob Brown,s2,Submitted for grading,Team A,,11.00
Participant 3,Cy Chen,s3,Submitted for grading,Team B,,11.00
"""


def export(folder, text):
    hand_in(folder, {"roster.csv": text.encode()})
    return read_roster(folder / "roster.csv", id_column="SIS User ID" if "SIS" in text else None)


def uploaded(folder, column):
    return [row[column] for row in read_csv(folder / "out" / "upload" / "grades.csv")]


@pytest.mark.parametrize(
    ("roster", "name"),
    [
        (WORKSHEET, "Team B_2_assignsubmission_file/fall.ipynb"),
        (WORKSHEET, "Team B_57_assignsubmission_file_fall.ipynb"),
        (GRADEBOOK, "team1_101_9001_fall.ipynb"),
        (GRADEBOOK, "team_2_103_9002_fall.ipynb"),
    ],
    ids=lambda value: value[:10],
)
def test_group_submission_is_refused_by_name(tmp_path, roster, name):
    with pytest.raises(InputError, match="group submission"):
        mark(tmp_path, {name: finished("s3")}, export(tmp_path, roster))


def test_moodle_draft_waits_for_a_person_and_a_zero_is_listed_for_entry(tmp_path):
    files = {
        "Ann Adams_1_assignsubmission_file/fall.ipynb": finished("s1"),
        "Participant_2_assignsubmission_file/fall.ipynb": Notebook("s2", solved=False),
    }
    roster = export(tmp_path, WORKSHEET)
    assert "Draft" in mark(tmp_path, files, roster)["s1"]["note"]
    assert uploaded(tmp_path, "Grade") == ["", "0", ""]
    assert "Enter 0 in Moodle yourself for s2:" in page(tmp_path, "report.html")
    add_rows(tmp_path / "out" / "marks.csv", ("s1", "checked", "Yes"))
    mark(tmp_path, files, roster)
    assert uploaded(tmp_path, "Grade") == ["9", "0", ""]


def test_strangers_file_goes_to_review_and_work_that_was_not_set_gets_no_mark(tmp_path):
    files = {
        "adamsann_101_91_a.ipynb": finished("s1"),
        "studenttest_199_93_a.ipynb": finished("s2"),
    }
    roster = export(tmp_path, GRADEBOOK)
    assert mark(tmp_path, files, roster)["s2"]["status"] == "needs_review"
    add_rows(tmp_path / "out" / "marks.csv", ("*", "missing", 0))
    mark(tmp_path, files, roster)
    assert uploaded(tmp_path, "Week 1 (502)") == ["11.00", "9", "", "0", ""]
    assert "N/A" not in page(tmp_path, "report.html")


def test_canvas_feedback_is_of_the_kind_that_was_sent_or_is_listed(tmp_path):
    files = {
        "adamsann_101_91_fall_linkage.ipynb": finished("s1"),
        "brownbob_102_92_fall.ZIP": zipped({"fall.ipynb": finished("s2")}),
        "chency_103_93_fall.pdf": b"%PDF",
    }
    roster = export(tmp_path, GRADEBOOK)
    mark(tmp_path, files, roster)
    add_rows(tmp_path / "out" / "marks.csv", ("s3", "total", 5))
    mark(tmp_path, files, roster)
    with zipfile.ZipFile(tmp_path / "out" / "upload" / "feedback.zip") as archive:
        first, second = archive.namelist()
        assert (first, second) == ("adamsann_101_91_feedback.ipynb", "brownbob_102_92_feedback.zip")
        with zipfile.ZipFile(archive.open(second)) as inner:
            assert b"(s2)" in inner.read("feedback.html")
    assert "cannot reach s3," in page(tmp_path, "report.html")
