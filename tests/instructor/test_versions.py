"""What earlier releases stored opens whole: `samples/version_N/` is a class as each marked it."""

import shutil
import zipfile

import pytest

from instructor.assignment import load_assignment
from instructor.common import ASSIGNMENTS, ROOT
from instructor.grade import grade
from instructor.intake.roster import read_roster
from instructor.intake.tables import as_typed
from tests.instructor.course import FALL, LIMITS, SAMPLES, Notebook, mark, page, read_csv, zipped

RELEASED = ROOT / "tests" / "released" / "assignments"
OLD, LATER = SAMPLES / "version_1", SAMPLES / "version_2"


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("marks.csv", "review.csv"):
        shutil.copy(OLD / name, tmp_path / "out")
    return tmp_path / "out"


def regrade(out, submissions=OLD / "submissions.zip"):
    _, warnings, _ = grade(FALL, submissions, read_roster(OLD / "roster.csv"), out, limits=LIMITS)
    return {row["id"]: row for row in read_csv(out / "grades.csv")}, warnings


def test_every_mark_comment_and_decision_is_kept_and_no_total_changes(out):
    rows, warnings = regrade(out)
    for old in read_csv(OLD / "grades.csv"):
        assert rows[old["id"]] | {"note": ""} == old | {"note": ""}
    # Version 1 did not record whether this file came before the decision or after it.
    assert len(warnings) == 1 and "draft.ipynb is passed over" in warnings[0]
    for sheet, ours in (("marks", {"answer", "fingerprint", "format"}), ("review", {"format"})):
        assert (out / f"{sheet}.previous.csv").read_bytes() == (OLD / f"{sheet}.csv").read_bytes()
        pairs = zip(read_csv(OLD / f"{sheet}.csv"), read_csv(out / f"{sheet}.csv"), strict=True)
        for old, new in pairs:
            assert all((old[name] or "") == as_typed(new[name]) for name in old.keys() - ours)
            assert new["format"] == f"{sheet} v2"
    assert "- Say what cancels; très bien." in page(out.parent, "feedback/01.html")
    saved = (out / "marks.csv").read_bytes(), (out / "review.csv").read_bytes()
    assert regrade(out) == (rows, [])
    assert ((out / "marks.csv").read_bytes(), (out / "review.csv").read_bytes()) == saved


def test_old_entries_do_not_swallow_work_that_arrived_since(out, tmp_path):
    with zipfile.ZipFile(OLD / "submissions.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["Student 5_705_assignsubmission_file/fall.ipynb"] = Notebook("05")
    rewritten = Notebook("01").swap("q_why", "cancels", "is too small")
    files["Student 1_701_assignsubmission_file/fall.ipynb"] = rewritten
    (tmp_path / "new.zip").write_bytes(zipped(files))
    rows, warnings = regrade(out, tmp_path / "new.zip")
    assert rows["05"]["auto_score"] == "9"
    assert any("705_assignsubmission_file/fall.ipynb is not ignored" in line for line in warnings)
    assert "changed since you marked it" in rows["01"]["note"]


def test_class_marked_by_version_2_keeps_every_entry_and_total_and_raises_no_flag(tmp_path):
    out = shutil.copytree(LATER, tmp_path / "out")
    roster = read_roster(LATER / "roster.csv")
    results, warnings, _ = grade(FALL, LATER / "submissions.zip", roster, out, limits=LIMITS)
    assert warnings == []
    before = read_csv(LATER / "grades.csv")
    assert [result.final for result in results] == [float(row["total"]) for row in before]
    assert [row | {"note": ""} for row in read_csv(out / "grades.csv")] == [
        row | {"note": ""} for row in before
    ]
    assert (out / "review.csv").read_bytes() == (LATER / "review.csv").read_bytes()
    for old, new in zip(read_csv(LATER / "marks.csv"), read_csv(out / "marks.csv"), strict=True):
        # This student's row now also names the PDF that came with their notebook.
        ours = dict.fromkeys(["answer", "fingerprint"] if old["id"] == "08" else [])
        assert old | ours == new | ours


@pytest.mark.parametrize("path", sorted(RELEASED.glob("hw[14]*")), ids=lambda path: path.stem[:3])
def test_copy_of_a_released_assignment_is_marked_by_todays_source(tmp_path, path):
    """Its checks differ from ours now, and must not be taken for the student's own work."""
    old = load_assignment(path)
    notebook = Notebook("a", old).edit("q5_answer", old.notebook.cells[-2].source)
    row = mark(tmp_path, {"a.ipynb": notebook}, assignment=load_assignment(ASSIGNMENTS / path.name))
    assert float(row["a"]["auto_score"]) == 16 - old.questions[-1].points
    assert "Marks were lost" not in row["a"]["note"]
