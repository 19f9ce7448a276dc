"""What grading writes, and what it keeps from one run to the next."""

import json
import shutil

import pytest

from instructor.assignment import load_assignment
from instructor.common import InputError
from instructor.intake.roster import Roster, Student
from instructor.run.runner import Runner
from pendulum_kit.coursework import own_numbers
from tests.instructor.course import SAMPLES, Notebook, fill_in, mark, read_csv, roster_of, variant


@pytest.fixture
def runs(monkeypatch):
    """The jobs that were really run, and not taken from an earlier result."""
    jobs, run = [], Runner.run

    def counted(self, job, files):
        result = run(self, job, files)
        jobs.append(job)
        return result

    monkeypatch.setattr(Runner, "run", counted)
    return jobs


def test_grades_file_is_ready_to_import_and_students_text_stays_text(tmp_path):
    essay = "=1+1 <script>alert(1)</script>"
    notebook = Notebook("007").edit("q_why", essay).edit("time_answer", "raise OSError('<b>')")
    roster = Roster([Student("007", "=SUM(A1) <i>学生</i>"), Student("../x", "B")])
    row = mark(tmp_path, {"a.ipynb": notebook}, roster)["007"]
    out = tmp_path / "out"
    assert (out / "grades.csv").read_bytes().splitlines()[0] == (
        b"\xef\xbb\xbfid,name,status,auto_score,auto_max,note,"
        b"q_speed,q_distance,q_time,q_why,total,total_max"
    )
    assert (row["name"], row["auto_max"], row["total"]) == ("'=SUM(A1) <i>学生</i>", "9", "")
    assert read_csv(out / "marks.csv")[0]["answer"] == "'" + essay
    assert len(list((out / "feedback").iterdir())) == 2
    for page in (out / "report.html", out / "feedback" / "007.html"):
        html = page.read_text(encoding="utf-8")
        assert "&lt;script&gt;" in html
        assert not any(tag in html for tag in ("<script", "<i>", "<b>"))


def test_feedback_gives_a_visible_checks_message_but_nothing_hidden(tmp_path):
    files = {
        f"{id_}.ipynb": Notebook(id_).edit("speed_answer", f"speed = {speed}")
        for id_, speed in (("a", -1), ("b", 1))
    }
    mark(tmp_path, files)
    a, b = ((tmp_path / f"out/feedback/{id_}.html").read_text(encoding="utf-8") for id_ in "ab")
    assert "a speed is positive" in a
    speed = (19.6 * own_numbers("b", "fall", height=(1, 90, 0.01)).height) ** 0.5
    assert not any(secret in b for secret in (str(speed)[:5], "isclose", "expected", "inertia"))


def test_instructors_marks_survive_a_spreadsheet_and_regrading(tmp_path, runs):
    files = {"007.ipynb": Notebook("007")}
    mark(tmp_path, files)
    sheet = tmp_path / "out" / "marks.csv"
    typed = {"id": "7", "mark": "1,5", "comment": "Très bien", "second marker": "agreed"}
    fill_in(sheet, lambda row: typed, delimiter=";", encoding="cp1252")
    with pytest.warns(UserWarning, match="not UTF-8"):
        rows = mark(tmp_path, files | {"late.ipynb": Notebook("late")})
    assert [row["total"] for row in rows.values()] == ["10.5", ""]
    assert read_csv(sheet)[0].items() >= typed.items()
    assert "Très bien" in (tmp_path / "out/feedback/007.html").read_text(encoding="utf-8")
    assert len(runs) == 3  # the model, and each student once

    mark(tmp_path, {}, roster_of("late"))
    row = mark(tmp_path, {"007.ipynb": Notebook("007").edit("q_why", "Another thought.")})["007"]
    assert row["q_why"] == "1.5"
    assert "changed since you marked it" in row["note"]


def test_sheet_in_a_code_page_that_would_garble_a_name_is_refused(tmp_path):
    roster = Roster([Student("a", "Słuchacz")])
    mark(tmp_path, {"a.ipynb": b""}, roster)
    text = "id,name,question,mark,out_of,comment,answer,fingerprint,format\na,Słuchacz,total,1"
    (tmp_path / "out" / "marks.csv").write_text(text, encoding="cp1250")
    with pytest.raises(InputError, match="Save it as CSV UTF-8"):
        mark(tmp_path, {}, roster)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"mark": "3"}, "from 0 to 2"), ({"mark": "good"}, "line 2"), ({"format": "marks v3"}, "v3")],
)
def test_slip_in_the_marks_sheet_is_named_and_the_sheet_left_alone(tmp_path, change, cause):
    (tmp_path / "out").mkdir()
    sheet = tmp_path / "out" / "marks.csv"
    shutil.copy(SAMPLES / "marks_v1.csv", sheet)
    fill_in(sheet, lambda row: change)
    before = sheet.read_bytes()
    with pytest.raises(InputError, match=cause):
        mark(tmp_path, {"0042.ipynb": Notebook("0042")})
    assert sheet.read_bytes() == before


def test_interrupted_run_carries_on_where_it_stopped(tmp_path, runs):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    files = {f"s{i}.ipynb": Notebook(f"s{i}") for i in range(5)}
    with pytest.raises(KeyboardInterrupt):
        mark(tmp_path, files, jobs=1, progress=interrupt)
    assert 3 <= len(runs) < 6
    assert [row["auto_score"] for row in mark(tmp_path, files).values()] == ["9"] * 5
    assert len(runs) == 6


def test_corrected_test_is_used_and_a_broken_one_marks_nobody(tmp_path):
    files = {"a.ipynb": Notebook("a").swap("distance_answer", "g / 2", "g")}
    assert mark(tmp_path, files)["a"]["q_distance"] == "1"
    kinder = variant(tmp_path, ("1.0 * (distance(0) == 0) + 2.0", "2.0 * (distance(0) == 0) + 1.0"))
    assert mark(tmp_path, files, assignment=kinder)["a"]["q_distance"] == "2"
    with pytest.raises(InputError, match="q_distance earns 1 of 3"):
        mark(tmp_path, files, assignment=variant(tmp_path, ("44.1", "45")))


def test_test_that_breaks_on_one_students_numbers_is_not_their_zero(tmp_path):
    fragile = variant(tmp_path, ("secret = (19.6", "secret = 0 / (student_id != 'a') + (19.6"))
    rows = mark(tmp_path, {f"{id_}.ipynb": Notebook(id_) for id_ in "ab"}, assignment=fragile)
    assert [(row["status"], row["auto_score"]) for row in rows.values()] == [
        *(("needs_review", ""), ("graded", "9"))
    ]


def test_results_of_another_assignment_are_not_overwritten(tmp_path):
    mark(tmp_path, {"a.ipynb": b""})
    shutil.copy(SAMPLES / "source" / "fall.ipynb", tmp_path / "other.ipynb")
    with pytest.raises(InputError, match="holds the marks for fall"):
        mark(tmp_path, {"a.ipynb": b""}, assignment=load_assignment(tmp_path / "other.ipynb"))


def test_version_1_notebook_and_sheets_are_still_read(tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("marks", "review"):
        shutil.copy(SAMPLES / f"{name}_v1.csv", tmp_path / "out" / f"{name}.csv")
    files = {"fall.ipynb": (SAMPLES / "handed_in_v1.ipynb").read_bytes(), "0042.ipynb": b""}
    row = mark(tmp_path, files, roster_of("0042"))["0042"]
    # The notebook's speed is a typed number, and the sheet overrides the mark for the time.
    assert [row[name] for name in ("q_speed", "q_time", "q_why", "total")] == [
        "2",
        "3",
        "1.5",
        "9.5",
    ]
    assert "changed" not in row["note"]


def test_version_1_numbers_never_change():
    sample = json.loads((SAMPLES / "own_numbers_v1.json").read_text(encoding="utf-8"))
    for student_id, values in sample["draws"].items():
        assert list(own_numbers(student_id, sample["assignment"], **sample["ranges"])) == values


def test_student_with_no_readable_file_can_be_marked_by_hand(tmp_path):
    (tmp_path / "out").mkdir()
    lines = ["id,question,mark,name,out_of,comment,answer,fingerprint,format"]
    lines += [f"a,{name},2" for name in ("q_speed", "q_distance", "q_time", "q_why")]
    lines += ["b,q_speed,2"]
    (tmp_path / "out" / "marks.csv").write_text("\n".join(lines), encoding="utf-8")
    rows = mark(tmp_path, {"a.ipynb": b"", "b.ipynb": b""})
    assert [(row["status"], row["total"]) for row in rows.values()] == [
        *(("graded", "8"), ("needs_review", ""))
    ]
