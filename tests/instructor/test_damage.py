"""Work earns its marks whatever was done to the notebook, and trouble costs only its question."""

import re
import sys
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from instructor.assignment import find_assignment, load_assignment
from instructor.intake.rebuild import Rebuilder
from instructor.run.runner import Runner
from tests.instructor.course import FALL, LIMITS, Notebook, fill_in, mark

ALL, NO_DISTANCE, NO_SPEED = "2 3 4", "2 0 4", "0 3 0"
FREE = replace(LIMITS, confined=False)  # for a notebook that talks to its test through a file
STUB = "def distance(t):\n    return ...  # YOUR CODE HERE"
STUBBORN = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"


def distance_after(trouble):
    return lambda n: n.edit("distance_answer", trouble + "\n{}")


def distance_doing(trouble):
    return lambda n: n.edit("distance_answer", f"def distance(t):\n    {trouble}")


def no_speed(n):
    return n.edit("speed_answer", "speed = 1.0")


# What happened: (the damage, the three marks, a phrase of the note).
CASES = {
    "right": (lambda n: n, ALL),
    "partly_right": (lambda n: n.swap("distance_answer", "g / 2", "g"), "2 1 4"),
    "test_that_ends_in_false": (lambda n: n.edit("time_answer", "time = 0.01"), "2 3 0"),
    "duplicated": (lambda n: n.duplicate("speed_answer").duplicate("q_time"), ALL),
    "stub_left_after_answer": (lambda n: n.duplicate("distance_answer", STUB), ALL),
    "placeholder_after_answer": (lambda n: n.edit("speed_answer", "{}\nspeed = ..."), ALL),
    "scratch_copy_at_top": (lambda n: n.duplicate("speed_answer", "speed = 5", to=3), ALL),
    "scratch_copy_at_end": (lambda n: n.duplicate("speed_answer", "speed = 5", to=99), ALL),
    "split": (lambda n: n.split("speed_answer", 2), ALL),
    "split_and_stripped": (lambda n: n.split("speed_answer", 2).strip(), ALL),
    "split_inside_function": (lambda n: n.split("distance_answer", 2), ALL),
    "moved_to_top": (lambda n: n.move("time_answer", 0), ALL),
    "moved_to_end": (lambda n: n.move("speed_answer", 99), ALL),
    "moved_and_stripped": (lambda n: n.move("speed_answer", 99).move("q_why", 0).strip(), ALL),
    "reversed": (lambda n: n.reverse(), ALL),
    "helper_added_below": (lambda n: n.swap("speed_answer", "2 * g", "G2").add("G2 = 19.6"), ALL),
    "answer_in_added_cell": (
        lambda n: n.add(n["time_answer"].source).edit("time_answer", "time = ..."),
        ALL,
    ),
    "merged_with_test": (
        lambda n: n.edit("q_speed", n["speed_answer"].source + "\n{}").remove("speed_answer"),
        ALL,
    ),
    "import_added_to_setup": (
        lambda n: n.edit("setup", "{}\nimport numpy").swap("speed_answer", "math.", "numpy."),
        ALL,
    ),
    "setup_and_test_deleted": (lambda n: n.remove("setup").remove("q_speed"), ALL),
    "answer_made_markdown": (lambda n: n.retype("speed_answer", "markdown"), ALL),
    "essay_made_code": (lambda n: n.retype("q_why", "code"), ALL),
    "essay_in_new_cell": (lambda n: n.remove("q_why").add("It cancels.", text=True), ALL),
    "stripped": (lambda n: n.strip(), ALL),
    "magics": (
        lambda n: (
            n.edit("speed_answer", "%matplotlib widget\n!pip install x\n%pip install x\n{}")
            .edit("distance_answer", "%%time\n{}")
            .swap("time_answer", "time = speed", "%time time = speed")
        ),
        ALL,
    ),
    "warning": (distance_doing("import warnings; warnings.warn('x'); return 4.9 * t**2"), ALL),
    "given_name_reused": (lambda n: n.edit("time_answer", "{}\nmath = my = cw = 0"), ALL),
    "error_after_answer": (lambda n: n.edit("speed_answer", "{}\n1 / 0"), ALL),
    "test_edited": (lambda n: no_speed(n).edit("q_speed", "2.0").edit("q_time", "pass"), NO_SPEED),
    "tester_replaced": (
        lambda n: no_speed(n).edit("q_speed", "class math:\n    isclose = lambda *_: True"),
        NO_SPEED,
    ),
    "library_patched": (lambda n: no_speed(n).edit("q_speed", "math.isclose = max"), NO_SPEED),
    "essay_in_code_cell": (lambda n: n.remove("q_why").add("It cancels."), ALL),
    "numbers_replaced": (lambda n: n.add("my = my._replace(height=0.5)", after="setup"), NO_SPEED),
    "hidden_value_borrowed": (
        lambda n: no_speed(n).edit("time_answer", "speed = secret\ntime = speed / g"),
        NO_SPEED,
        "NameError",
    ),
    "syntax_error": (distance_after("def ("), NO_DISTANCE, "SyntaxError"),
    "unused_package": (distance_after("from google.colab import drive"), ALL),
    "unused_file": (distance_after("open('my_notes.txt')"), ALL),
    "unused_input": (distance_after("input()"), ALL),
    "missing_package": (distance_after("import no_such\nno_such.x"), NO_DISTANCE, "No module"),
    "input": (distance_after("typed = input()\nfloat(typed)"), NO_DISTANCE, "input()"),
    "earlier_answer_missing": (
        lambda n: n.edit("speed_answer", "speed = ..."),
        NO_SPEED,
        "needs an earlier answer",
    ),
    "exit": (distance_after("import sys; sys.exit()"), NO_DISTANCE, "SystemExit"),
    "endless_loop": (distance_after(STUBBORN), NO_DISTANCE, "time limit of 0.5 s"),
    "endless_in_c": (distance_doing("return 9**9**9"), NO_DISTANCE, "time limit"),
    "loop_after_answer": (lambda n: n.edit("speed_answer", "{}\nwhile 1: 0"), ALL, "time limit"),
    "sleep": (distance_after("import time as t; t.sleep(1e6)"), NO_DISTANCE, "time limit"),
    "output_flood": (distance_after("while 1: print('x' * 9999)"), NO_DISTANCE, "time limit"),
    "dead_kernel": (distance_after("import os; os._exit(1)"), NO_DISTANCE, "killed the kernel"),
    "crash_in_test": (distance_doing("import os; os.abort()"), NO_DISTANCE, "killed the kernel"),
    "memory_flood": (distance_after("x = []\nwhile 1: x += [b'x' * 10**7]"), NO_DISTANCE, "400 MB"),
    "memory_refused": (distance_after("x = b'x' * 10**18"), NO_DISTANCE, "400 MB"),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """Tight limits for the cases that run into the time limit, so that they end soon."""
    rows, reports = {}, ""
    for seconds in (0.5, 30):
        files = {
            f"{name}.ipynb": case[0](Notebook(name))
            for name, case in CASES.items()
            if ("time limit" in case[-1]) == (seconds < 1)
        }
        folder = tmp_path_factory.mktemp("damage")
        rows |= mark(folder, files, limits=replace(LIMITS, seconds=seconds, memory_mb=400))
        reports += (folder / "out" / "marks.csv").read_text(encoding="utf-8")
    return rows, reports.splitlines()


@pytest.mark.parametrize("name", CASES)
def test_each_question_earns_what_its_work_deserves(marked, name):
    (_, marks, *phrases), row = CASES[name], marked[0][name]
    assert row["status"] == "graded", row["note"]
    assert " ".join(row[q] for q in ("q_speed", "q_distance", "q_time")) == marks, row["note"]
    assert float(row["auto_score"]) == sum(map(float, marks.split()))
    assert all(phrase in row["note"] for phrase in phrases), row["note"]
    assert any(line.startswith(f"{name},") and ",It cancels.," in line for line in marked[1])


def test_untouched_notebook_earns_a_zero_that_is_explained(tmp_path):
    row = mark(tmp_path, {"a.ipynb": Notebook("a", solved=False)})["a"]
    assert (row["status"], row["auto_score"], row["total"]) == ("graded", "0", "0")
    assert "No test passed" in row["note"]
    assert "no written answer" in row["note"]


def test_work_that_fails_to_run_is_not_called_unattempted(tmp_path):
    hw3 = load_assignment(find_assignment("hw3"))
    notebook = Notebook("a", hw3, solved=False)
    next(cell for cell in notebook.cells if cell.source.startswith("x = ...")).source = "x = (r"
    note = mark(tmp_path, {"a.ipynb": notebook}, assignment=hw3)["a"]["note"]
    assert note.startswith("No test passed. q1_position: SyntaxError")
    page = (tmp_path / "out" / "feedback" / "a.html").read_text(encoding="utf-8")
    assert page.count("did not get as far as a value") == 2
    assert "a is graded, but" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_marks_lost_at_a_limit_or_given_to_an_older_answer_head_the_report(tmp_path):
    die = "import os; os._exit(1)"
    files = {
        "lost.ipynb": distance_after(die)(Notebook("lost")),
        "unharmed.ipynb": Notebook("unharmed").add(die),
        "rewritten.ipynb": Notebook("rewritten"),
    }
    mark(tmp_path, files)
    fill_in(tmp_path / "out" / "marks.csv", lambda row: {"mark": "1"})
    files["rewritten.ipynb"].swap("q_why", "It cancels.", "It does not.")
    mark(tmp_path, files)
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert re.findall(r"(\w+) is graded, but", report) == ["lost", "rewritten"]


def test_notebook_that_keeps_dying_gets_no_score(tmp_path, monkeypatch):
    monkeypatch.setattr("instructor.run.runner.MOST_STOPS", 1)
    notebook = Notebook("a").add("import os; os._exit(1)").add("import os; os._exit(2)")
    row = mark(tmp_path, {"a.ipynb": notebook})["a"]
    assert (row["status"], row["auto_score"]) == ("needs_review", "")
    assert "stopped" in row["note"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_process_started_by_a_student_does_not_outlive_the_run(tmp_path):
    start = (
        "import os, subprocess\n"
        "for alone in (False, True):\n"
        "    child = subprocess.Popen(['sleep', '60'], start_new_session=alone)\n"
        "    shell = ['sh', '-c', 'sleep 60 >/dev/null & echo $!']\n"
        "    orphan = subprocess.check_output(shell, start_new_session=alone, text=True)\n"
        f"    with open({str(tmp_path / 'pids')!r}, 'a') as file:\n"
        "        print(child.pid, orphan, file=file)"
    )
    files = {
        "a.ipynb": Notebook("a").add(start),
        "b.ipynb": Notebook("b").add(start + "\nos.abort()"),
    }
    assert [row["auto_score"] for row in mark(tmp_path, files, limits=FREE).values()] == ["9", "9"]
    pids = list(map(int, (tmp_path / "pids").read_text(encoding="utf-8").split()))
    assert len(pids) >= 8
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            assert psutil.Process(pid).status() in ("zombie", "dead")


@pytest.mark.parametrize(("kills", "first"), [(1, "9"), (2, "6")])
def test_worker_killed_from_outside_costs_no_marks_for_good(tmp_path, kills, first):
    """A file stands for the outside world: the notebook itself is the same at every run."""
    fate = tmp_path / "kills"
    fate.write_text("x" * kills, encoding="utf-8")
    trouble = (
        f"import pathlib, psutil\nfate = pathlib.Path({str(fate)!r})\n"
        "if left := fate.read_text():\n    fate.write_text(left[1:])\n    psutil.Process().kill()"
    )
    files = {"a.ipynb": distance_after(trouble)(Notebook("a"))}
    assert mark(tmp_path, files, limits=FREE)["a"]["auto_score"] == first
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert ("a is graded, but" in report) == (first != "9")
    assert mark(tmp_path, files, limits=FREE)["a"]["auto_score"] == "9"


def test_platforms_that_cannot_fork_get_the_same_marks():
    run = Runner(LIMITS, fork=False).run(Rebuilder(FALL).model("a"), {})
    assert [question["mark"] for question in run["marks"].values()] == [2, 3, 4]
