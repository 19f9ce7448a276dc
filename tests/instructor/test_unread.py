"""If marks were lost, and anything that was sent was not run or read, a person looks first."""

import pytest

from instructor.grade import grade
from tests.instructor.course import (
    FALL,
    LIMITS,
    Notebook,
    add_rows,
    fill_in,
    hand_in,
    page,
    read_csv,
    roster_of,
    zipped,
)

RIGHT = "time = speed / g"


def blank(student):
    return Notebook(student).edit("time_answer", "time = ...")


def wrong(student):
    return Notebook(student).edit("time_answer", "time = 0.01")


def unwritten(student):
    return Notebook(student).swap("q_why", "It cancels.", "YOUR ANSWER HERE")


def in_question(notebook, old, new):
    cell = notebook.cells[notebook.index("time_answer") - 1]
    cell.source = cell.source.replace(old, new)
    return notebook


def raw(notebook):
    notebook.cells[notebook.index("time_answer") + 1].cell_type = "raw"
    return notebook


HELD = {
    "markdown": blank("markdown").add(RIGHT, after="time_answer", text=True),
    "raw": raw(wrong("raw").add(RIGHT, after="time_answer", text=True)),
    "last": wrong("last").add(RIGHT, text=True),
    "foot": in_question(blank("foot"), "marks)", f"marks)\n\n{RIGHT}"),
    "within": in_question(blank("within"), "Time", RIGHT),
    "comment": blank("comment").edit("time_answer", f"{{}}\n# {RIGHT}"),
    "disabled": wrong("disabled").edit("time_answer", f"# {RIGHT}\n{{}}"),
    "remark": wrong("remark").add(f"# {RIGHT}", after="setup"),
    "syntax": wrong("syntax").add(f"{RIGHT})", after="time_answer"),
    "unreached": wrong("unreached").edit("time_answer", f"{{}}\n1 / 0\n{RIGHT}"),
    "lacking": Notebook("lacking").edit("distance_answer", "def distance(t):\n    import no_such"),
    "pdf": wrong("pdf"),
    "script": wrong("script"),
    "essay": unwritten("essay"),
}
PASSED = {
    "plain": wrong("plain").edit("time_answer", "# My reasoning.\n{}\nprint(time)"),
    "idle": blank("idle"),
    "full": Notebook("full").add("A remark.", after="setup", text=True).add("1 / 0", after="setup"),
    "twice": wrong("twice"),
}
BESIDE = {"pdf.pdf": b"%PDF", "script.py": RIGHT.encode(), "essay.pdf": b"%PDF", "full.png": b"x"}


def run(folder, files, *ids):
    results, *_ = grade(
        FALL, hand_in(folder / "in", files), roster_of(*ids), folder / "out", limits=LIMITS
    )
    return {result.student.id: result for result in results}


@pytest.fixture(scope="module")
def rounds(tmp_path_factory):
    """Grade, mark each written answer that is there, and then say that all were checked."""
    folder = tmp_path_factory.mktemp("unread")
    sheet, ids = folder / "out" / "marks.csv", [*HELD, *PASSED]
    files = {f"{name}.ipynb": notebook for name, notebook in (HELD | PASSED).items()}
    run(folder, files | BESIDE | {"twice (1).ipynb": PASSED["twice"]}, *ids)
    fill_in(sheet, lambda row: {"mark": "2" * ("It cancels" in row["answer"])})
    marked, report = run(folder, {}, *ids), page(folder, "report.html")
    add_rows(sheet, *((name, "checked", "yes") for name in HELD), ("essay", "q_why", 1))
    return marked, report, run(folder, {}, *ids)


@pytest.mark.parametrize("name", HELD)
def test_mark_waits_until_a_person_has_looked(rounds, name):
    marked, report, checked = rounds
    assert marked[name].final is None and f"{name} is graded, but" in report
    assert checked[name].final == {"lacking": 8, "essay": 10}.get(name, 7)


@pytest.mark.parametrize("name", list(HELD)[:10])
def test_report_shows_what_was_not_read(rounds, name):
    assert RIGHT in rounds[1].partition(f"{name} is graded, but")[2].partition("is graded, but")[0]


def test_mark_goes_up_if_none_were_lost_or_all_was_read(rounds):
    assert [rounds[0][name].final for name in PASSED] == [7, 7, 11, 7]


def test_file_that_comes_after_the_marking_is_late_and_reopens_the_marks_that_were_lost(tmp_path):
    ids, sheet = ("a", "b", "c", "d"), tmp_path / "out" / "marks.csv"
    early = dict(zip(ids, (wrong("a"), wrong("b"), Notebook("c"), Notebook("d")), strict=True))
    run(tmp_path, {f"student{s}_7{ord(s)}_1_fall.ipynb": n for s, n in early.items()}, *ids)
    fill_in(sheet, lambda row: {"mark": "1" if row["id"] == "c" else "2"})
    add_rows(sheet, ("a", "checked", "yes"), ("b", "q_time", 1))
    assert [result.final for result in run(tmp_path, {}, *ids).values()] == [7, 8, 10, 11]
    late = run(tmp_path, {f"student{s}_LATE_7{ord(s)}_2_more.pdf": b"%PDF" for s in ids}, *ids)
    assert [(result.final, result.late) for result in late.values()] == [
        *[(None, "late")] * 3,
        (11, "late"),
    ]
    fill_in(sheet, lambda row: {"fingerprint": ""})
    assert [result.final for result in run(tmp_path, {}, *ids).values()] == [7, 8, 10, 11]


def test_file_with_no_name_in_it_belongs_to_the_notebook_that_it_came_with(tmp_path):
    files = {
        "anon_xY1_11_fall.ipynb": unwritten("a"),
        "anon_xY1_12_essay.pdf": b"%PDF",
        "work.zip": zipped({"fall.ipynb": unwritten("b"), "essay.docx": b"?"}),
    }
    results = run(tmp_path, files, "a", "b")
    assert [(result.check, result.total) for result in results.values()] == [(True, None)] * 2
    assert "anon_xY1_12_essay.pdf" in read_csv(tmp_path / "out" / "marks.csv")[0]["answer"]


def test_sheet_shows_the_answer_in_the_file_that_was_chosen_and_its_pdf_is_not_lost(tmp_path):
    run(tmp_path, {"a.ipynb": Notebook("a")}, "a")
    fill_in(tmp_path / "out" / "marks.csv", lambda row: {"mark": "1"})
    late = Notebook("a").swap("q_why", "It cancels.", "Both grow.")
    run(tmp_path, {"a late.ipynb": late, "a.pdf": b"%PDF"}, "a")
    fill_in(tmp_path / "out" / "review.csv", lambda row: {"mark_as": "a" * ("late" in row["file"])})
    assert run(tmp_path, {}, "a")["a"].final is None
    (row,) = read_csv(tmp_path / "out" / "marks.csv")
    assert (row["answer"], row["mark"]) == ("[Also sent: a.pdf] Both grow.", "1")
