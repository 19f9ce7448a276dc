"""An entry in review.csv or marks.csv holds for the work that the instructor saw, and no other."""

import pytest

from instructor.common import InputError
from tests.instructor.course import Notebook, add_rows, fill_in, mark, page, read_csv, roster_of


def decide(folder, choices):
    def change(row):
        return {"mark_as": row["mark_as"] or choices.get(row["file"], "")}

    fill_in(folder / "out" / "review.csv", change)


def half_right(student):
    return Notebook(student).swap("distance_answer", "g / 2", "g")


@pytest.mark.parametrize(("choice", "score"), [("a", "9"), ("ignore", "7")])
def test_later_file_from_a_settled_student_is_asked_about(tmp_path, choice, score):
    roster = roster_of("a")
    mark(tmp_path, {"1.ipynb": Notebook("a", solved=False), "2.ipynb": half_right("a")}, roster)
    decide(tmp_path, {"2.ipynb": "a"})
    row = mark(tmp_path, {}, roster)["a"]
    assert row["auto_score"] == "7" and "Passed over 1.ipynb" in row["note"]
    for _ in range(2):
        row = mark(tmp_path, {"3.ipynb": Notebook("a")}, roster)["a"]
        assert row["status"] == "needs_review" and "3.ipynb" in row["note"]
    decide(tmp_path, {"3.ipynb": choice})
    assert mark(tmp_path, {}, roster)["a"]["auto_score"] == score


def test_decision_is_not_lent_to_other_content_under_the_same_name(tmp_path):
    files = {"a.ipynb": b"{", "b.ipynb": b"{", "stray.ipynb": Notebook("")}
    roster = roster_of("a", "b", "c", "d")
    mark(tmp_path, files, roster)
    decide(tmp_path, {"a.ipynb": "ignore", "stray.ipynb": "c"})
    rows = mark(tmp_path, {}, roster)
    assert [row["status"] for row in rows.values()] == [
        "missing",
        "needs_review",
        "graded",
        "missing",
    ]
    rows = mark(tmp_path, {"a.ipynb": Notebook("a"), "stray.ipynb": half_right("d")}, roster)
    assert [row["auto_score"] for row in rows.values()] == ["9", "", "", "7"]


def test_decision_follows_a_file_that_the_platform_renames(tmp_path):
    roster = roster_of("a")
    mark(tmp_path, {"studenta_7_80_fall.ipynb": Notebook("typo")}, roster)
    decide(tmp_path, {"studenta_7_80_fall.ipynb": "a"})
    (tmp_path / "in" / "studenta_7_80_fall.ipynb").rename(tmp_path / "in" / "x_LATE_7_81_f.ipynb")
    assert mark(tmp_path, {}, roster)["a"]["auto_score"] == "9"


def test_every_comment_on_a_question_is_shown_as_typed_and_stored_as_text(tmp_path):
    mark(tmp_path, {"a.ipynb": Notebook("a").swap("q_why", "It cancels.", "see;=1+1")})
    sheet = tmp_path / "out" / "marks.csv"
    fill_in(sheet, lambda row: {"comment": "First;-1 for units"})
    add_rows(sheet, ("a", "q_why", 1), ("a", "q_why", "", "Second"))
    assert mark(tmp_path, {"b.ipynb": Notebook("b")}, roster_of("a", "b"))["a"]["total"] == "10"
    assert "First;-1 for units<br>Second" in page(tmp_path, "feedback/a.html")
    assert ";=" not in page(tmp_path, "marks.csv") and ";-" not in page(tmp_path, "marks.csv")


def test_override_leaves_no_contradiction_and_is_questioned_when_the_file_changes(tmp_path):
    files = {
        "a.ipynb": Notebook("a").edit("time_answer", "time = 1 / 0"),
        "b.ipynb": half_right("b"),
    }
    mark(tmp_path, files)
    assert "ZeroDivisionError" in page(tmp_path, "feedback/a.html")
    add_rows(tmp_path / "out" / "marks.csv", ("a", "q_time", 3), ("b", "q_speed", 0))
    rows = mark(tmp_path, files)
    assert (rows["a"]["auto_score"], rows["b"]["auto_score"]) == ("8", "5")
    assert "ZeroDivisionError" not in page(tmp_path, "feedback/a.html") + page(
        tmp_path, "report.html"
    )
    assert "✗" not in page(tmp_path, "feedback/a.html")
    assert page(tmp_path, "feedback/b.html").count("✓") == 1
    assert "q_time: the file has changed" in mark(tmp_path, {"a.ipynb": Notebook("a")})["a"]["note"]


def test_late_penalty_and_zero_for_the_missing_each_take_one_entry(tmp_path):
    files = {f"student{s}_LATE_{n}_9{n}_fall.ipynb": Notebook(s) for n, s in enumerate("ab")}
    files["studentc_3_93_fall.ipynb"] = Notebook("c")
    roster, sheet = roster_of(*"abcde"), tmp_path / "out" / "marks.csv"
    mark(tmp_path, files, roster)
    fill_in(sheet, lambda row: {"mark": "2"})
    add_rows(sheet, ("*", "late", "10%"), ("b", "Late", 0), ("*", "missing", 0), ("e", "total", 4))
    rows = mark(tmp_path, {}, roster)
    assert [row["total"] for row in rows.values()] == ["9.9", "11", "11", "0", "4"]
    assert "after 1.1 taken off for lateness" in page(tmp_path, "feedback/a.html")

    rows = mark(tmp_path, {"d.ipynb": Notebook("d"), "e.ipynb": Notebook("e")}, roster)
    assert (rows["d"]["auto_score"], rows["d"]["total"]) == ("9", "")
    assert "e is graded, but" in page(tmp_path, "report.html")
    add_rows(sheet, ("a", "late", "120%"))
    with pytest.raises(InputError, match="'120%' must be from 0 to 11"):
        mark(tmp_path, {}, roster)


def test_zero_for_the_missing_waits_while_a_file_matches_nobody(tmp_path):
    mark(tmp_path, {"who.ipynb": Notebook("")}, roster_of("a"))
    add_rows(tmp_path / "out" / "marks.csv", ("*", "missing", 0))
    mark(tmp_path, {}, roster_of("a"))
    assert "a is missing, but" in page(tmp_path, "report.html")
    decide(tmp_path, {"who.ipynb": "ignore"})
    mark(tmp_path, {}, roster_of("a"))
    assert "a is missing, but" not in page(tmp_path, "report.html")
    assert read_csv(tmp_path / "out" / "grades.csv")[0]["total"] == "0"
