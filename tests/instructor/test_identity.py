"""Whose file is it? Where that is in doubt the cause is reported, and nobody gets a zero."""

import json
from dataclasses import replace

import pytest

from instructor.common import InputError
from instructor.grade import grade
from instructor.intake.roster import Roster, Student
from instructor.intake.submissions import read_notebook, read_submissions
from pendulum_kit.coursework import own_numbers
from tests.instructor.course import (
    FALL,
    LIMITS,
    Notebook,
    fill_in,
    mark,
    read_csv,
    roster_of,
    zipped,
)


def stamped(notebook, **stamp):
    notebook.node.metadata.pendulum_kit.update(stamp)
    return notebook


def lesson(student_id):
    notebook = Notebook(student_id).strip()
    del notebook.cells[2:]
    return notebook.add("x = 1")


FILES = {
    "Untitled (3).ipynb": Notebook("s01"),
    "s02.ipynb.txt": Notebook(" S02 "),
    "s03/work.zip": zipped({"fall.ipynb": Notebook("s03"), "__MACOSX/._fall.ipynb": b"\0"}),
    "s04/fall.ipynb": Notebook("s04"),
    "s04/fall (1).ipynb": Notebook("s04"),
    "s04/.ipynb_checkpoints/fall-checkpoint.ipynb": Notebook("s04", solved=False),
    "s05/fall.ipynb": Notebook("s05"),
    "s05/fall.pdf": b"%PDF",
    "s05/lesson.ipynb": lesson(""),
    "s06.ipynb": bytes(Notebook("s06")).decode().encode("utf-16"),
    "zeros.ipynb": Notebook("7").swap("student_id", '"7"', "0007"),
    "s10_fall.ipynb": b"\x00\xff not JSON",
    "cut.ipynb": bytes(Notebook("s11"))[:900],
    "s12.ipynb": b"",
    "s13.ipynb": stamped(Notebook("s13"), assignment="hw3_jacobian"),
    "s14.ipynb": lesson("s14"),
    "s15.ipynb": Notebook(""),
    "s16.ipynb": Notebook("s61"),
    "s17.ipynb": Notebook("s18"),
    "s18.ipynb": Notebook("s18"),
    "first.ipynb": Notebook("s19"),
    "second.ipynb": Notebook("s19", solved=False),
    "s20.pdf": b"%PDF",
    "s21.ipynb": Notebook("s21").add('student_id = "other"'),
    "s22.ipynb": stamped(Notebook("s22"), format=2),
    "s23.ipynb": Notebook("s23").swap("setup", "90", "80"),
    "s24.ipynb": Notebook("s24"),
    "s24 final.ipynb": b"{",
    "s25.ipynb": b" " * 2**21,
    "s26.ipynb": b'{"cells": [3]}',
    "anonymous.ipynb": Notebook(""),
}
GRADED = ["s01", "s02", "s03", "s04", "s05", "s06", "0007"]
CAUSES = {
    **{"s10": "corrupt", "s11": "corrupt", "s12": "empty", "s13": "wrong assignment"},
    **{"s14": "wrong assignment", "s15": "blank", "s16": "unknown id 's61'", "s17": "at odds"},
    **{"s18": "shared id", "s19": "Several files", "s20": "not a notebook", "s21": "several ids"},
    **{"s22": "format 2", "s23": "different numbers", "s24": "corrupt", "s25": "larger than 1 MB"},
    "s26": "corrupt",
}
ROSTER = roster_of(*GRADED, *CAUSES, "s99")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("identity")


@pytest.fixture(scope="module")
def rows(folder):
    return mark(folder, FILES, ROSTER, limits=replace(LIMITS, file_mb=1))


@pytest.mark.parametrize("student", GRADED)
def test_file_is_marked_however_it_is_named_or_packed(rows, student):
    assert (rows[student]["status"], rows[student]["auto_score"]) == ("graded", "9")


@pytest.mark.parametrize("student", CAUSES)
def test_doubt_is_reported_with_its_cause_and_no_score(rows, student):
    row = rows[student]
    assert (row["status"], row["auto_score"], row["q_speed"], row["total"]) == (
        ("needs_review", "", "", "")
    )
    assert CAUSES[student] in row["note"]


def test_missing_student_has_no_score_and_the_stray_file_is_listed(rows, folder):
    assert list(rows) == [student.id for student in ROSTER.students]
    assert (rows["s99"]["status"], rows["s99"]["auto_score"]) == ("missing", "")
    assert "anonymous.ipynb" in (folder / "out" / "report.html").read_text(encoding="utf-8")


def test_submissions_are_never_changed(rows, folder):
    files = {path for path in (folder / "in").rglob("*") if path.is_file()}
    assert files == {folder / "in" / name for name in FILES}
    assert all((folder / "in" / name).read_bytes() == bytes(FILES[name]) for name in FILES)
    with pytest.raises(InputError, match="never changed"):
        grade(FALL, folder / "in", ROSTER, folder / "in" / "out", limits=LIMITS)


def test_feedback_names_no_classmate(rows, folder):
    assert "s17" not in (folder / "out" / "feedback" / "s18.html").read_text(encoding="utf-8")


def test_review_sheet_settles_doubts_and_a_copied_number_still_earns_nothing(tmp_path):
    def with_typed_speed(student_id):
        height = own_numbers(student_id, "fall", height=(1, 90, 0.01)).height
        return Notebook(student_id).edit("speed_answer", f"speed = {(19.6 * height) ** 0.5}")

    files = {name: FILES[name] for name in ("first.ipynb", "second.ipynb", "s18.ipynb")}
    files |= {"s17.ipynb": with_typed_speed("s18"), "typo.ipynb": with_typed_speed("s61")}
    roster = roster_of("s16", "s17", "s18", "s19")
    mark(tmp_path, files, roster)
    choices = {"second.ipynb": "ignore", "s17.ipynb": "s17", "typo.ipynb": "S16"}
    fill_in(tmp_path / "out" / "review.csv", lambda row: {"mark_as": choices.get(row["file"], "")})
    for _ in range(2):
        rows = mark(tmp_path, files, roster)
        assert [row["auto_score"] for row in rows.values()] == ["9", "3", "9", "9"]


PEOPLE = Roster(
    Student(*row)
    for row in [("1001", "Ánh Student"), ("1002", "Student, Beta"), ("1003", "学生 丙"), ("1", "D")]
)


@pytest.mark.parametrize(
    "names",
    [
        [
            "studentanh_1002_1003_fall-1.ipynb",
            "studentbeta_LATE_77_88_fall.ipynb",
            "学生丙_78_89_mine.ipynb",
        ],
        [
            "Ánh Student_1002_assignsubmission_file_/fall (1).ipynb",
            "Beta Student_77_assignsubmission_file_fall.ipynb",
            "学生 丙_78_assignsubmission_file/fall.ipynb",
        ],
    ],
    ids=["canvas", "moodle"],
)
def test_platform_zip_lists_each_file_under_its_sender(tmp_path, names):
    contents = [Notebook("1001"), b"{", Notebook("")]
    (tmp_path / "all.zip").write_bytes(zipped(dict(zip(names, contents, strict=True))))
    grade(FALL, tmp_path / "all.zip", PEOPLE, tmp_path / "out", limits=LIMITS)
    rows = read_csv(tmp_path / "out" / "grades.csv")
    assert [row["status"] for row in rows] == ["graded", "needs_review", "needs_review", "missing"]


def test_zip_writes_nowhere_and_unpacks_no_further_than_its_limits(tmp_path):
    path = tmp_path / "deep" / "all.zip"
    path.parent.mkdir()
    big = b" " * 3 * 2**20
    escapes = {"../a.ipynb": Notebook("a"), f"{tmp_path}/b.ipynb": Notebook("b")}
    path.write_bytes(zipped(escapes | {"c.ipynb": big, "d.zip": zipped({"d.ipynb": big})}))
    files = read_submissions(path, file_mb=2, zip_mb=5)
    assert sorted(file.ids for file in files) == [(), (), ("a",), ("b",)]
    assert sum("larger than 2 MB" in file.problem for file in files) == 2
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]
    with pytest.raises(InputError, match="over 5 MB"):
        read_submissions(path, file_mb=4, zip_mb=5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-32"])
def test_notebook_is_read_in_any_encoding_that_an_editor_saves(encoding):
    text = json.dumps(Notebook("a").edit("q_why", "Ça s’annule.").node, ensure_ascii=False)
    assert read_notebook("a.ipynb", text.encode(encoding)).cells[-1].source == "Ça s’annule."


def test_notebook_in_a_windows_code_page_is_refused_with_that_cause():
    text = json.dumps(Notebook("a").edit("q_why", "Słuchacz").node, ensure_ascii=False)
    file = read_notebook("a.ipynb", text.encode("cp1250"))
    assert "not UTF-8" in file.problem and file.ids == ("a",)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_name_in_a_zip_is_read_though_the_zip_does_not_say_how(tmp_path, encoding):
    name = "Zoë Müller.ipynb".encode(encoding)
    stand_in = "x" * len(name)
    (tmp_path / "a.zip").write_bytes(zipped({stand_in: b""}).replace(stand_in.encode(), name))
    assert read_submissions(tmp_path / "a.zip", file_mb=1, zip_mb=1)[0].name == "Zoë Müller.ipynb"


def test_one_damaged_member_spoils_only_itself(tmp_path):
    data = bytearray(zipped({"a.ipynb": Notebook("a"), "b.ipynb": Notebook("b")}))
    data[60:70] = bytes(10)
    (tmp_path / "all.zip").write_bytes(data)
    first, second = read_submissions(tmp_path / "all.zip", file_mb=1, zip_mb=9)
    assert "corrupt" in first.problem
    assert second.ids == ("b",)
    (tmp_path / "all.zip").write_bytes(data[:200])
    with pytest.raises(InputError, match="Download it again"):
        read_submissions(tmp_path / "all.zip", file_mb=1, zip_mb=9)
