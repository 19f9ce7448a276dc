"""From a checkout to marks, through the two commands."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from instructor.__main__ import main
from instructor.assignment import find_assignment, has_secrets, load_assignment
from instructor.common import ASSIGNMENTS, ROOT, InputError
from instructor.release.folder import release
from tests.instructor.course import (
    FALL,
    FLAGS,
    SAMPLES,
    Notebook,
    hand_in,
    question,
    read_csv,
    source,
)

NAMES = sorted(path.stem for path in ASSIGNMENTS.glob("*.ipynb"))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert main(["release", str(folder), "--repo", "https://github.com/you/course.git"]) == 0
    return folder


def test_release_has_the_workbook_and_nothing_of_the_instructors(released):
    top = {path.name for path in released.iterdir()}
    assert top >= {"README.md", "binder", "pendulum_kit", "notebooks", "setup.py", "LICENSE"}
    assert not top & {"instructor", "tests", "benchmarks"}
    assert not {path.stem for path in released.glob("docs/*")} & {"teaching", "book"}
    for name in (
        "notebooks/**/*.*",
        "binder/*",
        "constraints.txt",
        "CHANGELOG.md",
        ".gitattributes",
    ):
        for path in ROOT.glob(name):
            assert (released / path.relative_to(ROOT)).exists() or "checkpoint" in str(path)
    for page in [*released.rglob("*.md"), *released.rglob("*.ipynb")]:
        for target in re.findall(r"\]\(([\w/.-]+\.[a-z]+)[#)]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page, target)
    for name in NAMES:
        path = released / "notebooks" / "assignments" / f"{name}.ipynb"
        nbformat.validate(nbformat.read(path, 4))
        text = path.read_text(encoding="utf-8")
        assert not has_secrets(text)
        assert not any(secret in text for secret in ("instructor.", "true_", "minimize", "**(1)"))
    readme = (released / "README.md").read_text(encoding="utf-8")
    assert "https://mybinder.org/v2/gh/you/course/HEAD?urlpath=lab" in readme
    assert "nbgitpuller" in readme


def test_untouched_assignments_run_to_the_end_on_the_released_kit_alone(released):
    script = """if True:
        import json, pathlib, sys
        sys.modules.update(nbgrader=None, instructor=None)
        import pendulum_kit
        assert pathlib.Path(pendulum_kit.__file__).parent.parent.samefile(".")
        for path in pathlib.Path("notebooks/assignments").glob("*.ipynb"):
            names = {}
            for cell in json.loads(path.read_bytes())["cells"]:
                if cell["cell_type"] == "code":
                    exec("".join(cell["source"]), names)
    """
    run = subprocess.run([sys.executable, "-Bc", script], cwd=released, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert {line.split()[0] for line in run.stdout.splitlines()} == {b"These", b"Waiting"}


# For two assignments: a slip, the marks that then remain, and a phrase of the diagnosis.
SLIPS = {
    "hw3_jacobian": (("q4_answer", ".T * ", " * "), [2, 4, 3, 2, 3], "transpose"),
    "hw5_own_models": (
        ("q3_answer", "-N * s", "-m * g * s * sp.cos(phi)"),
        [4, 4, 1, 2, 2],
        "weight alone",
    ),
}


@pytest.mark.parametrize("name", SLIPS)
def test_right_partly_right_untouched_and_damaged_work_get_their_marks(released, tmp_path, name):
    assignment = load_assignment(find_assignment(name))
    copy = nbformat.read(released / "notebooks" / "assignments" / f"{name}.ipynb", 4)
    assert copy == assignment.notebook
    slip, partial, diagnosis = SLIPS[name]
    damaged = Notebook("04", assignment).duplicate("q2_answer").move("q1_answer", 99)
    files = {
        "a.ipynb": Notebook("01", assignment),
        "b.ipynb": Notebook("02", assignment).swap(*slip),
        "c.ipynb": Notebook("03", assignment, solved=False),
        "d.ipynb": damaged.split("q4_answer", 3).add("input()", after="setup").strip(),
        "05.ipynb": Notebook("05").strip(),
        "roster.csv": b"ID;Name\n01;A\n02;B\n03;C\n04;D\n05;E\n06;F\n",
    }
    roster = hand_in(tmp_path / "in", files).joinpath("roster.csv").rename(tmp_path / "roster.csv")
    out = tmp_path / "out"
    assert (
        main(["grade", name, str(tmp_path / "in"), f"--roster={roster}", f"--out={out}", *FLAGS])
        == 0
    )

    rows = read_csv(out / "grades.csv")
    tests = [question for question in assignment.questions if not question.written]
    full = [question.points for question in tests]
    marks = [[float(row[question.id]) for question in tests] for row in rows[:4]]
    assert marks == [full, partial, [0] * 5, full]
    assert [row["status"] for row in rows[3:]] == ["graded", "needs_review", "missing"]
    assert "No question was attempted" in rows[2]["note"]
    for page in ("feedback/02.html", "report.html"):
        assert diagnosis in (out / page).read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore:Your own files")
def test_second_release_keeps_what_the_instructor_changed(tmp_path):
    shutil.copy(SAMPLES / "released_v1.json", tmp_path / ".released.json")
    hand_in(tmp_path, {"LICENSE": b"old\r\n", "pendulum_kit/gone.py": b"old\n", "mine.txt": b"?"})
    hand_in(tmp_path, {"README.md": b"Mine", "notebooks/assignments/fall.ipynb": b"{}"})
    for _ in range(2):
        kept = release(tmp_path, [FALL], {})
        assert kept == ["README.md", "notebooks/assignments/fall.ipynb"]
    assert (tmp_path / "README.md").read_bytes() == b"Mine"
    assert (tmp_path / "mine.txt").exists()
    assert b"MIT" in (tmp_path / "LICENSE").read_bytes()
    assert not (tmp_path / "pendulum_kit" / "gone.py").exists()

    shutil.copy(SAMPLES / "source" / "fall.ipynb", tmp_path / "notebooks" / "mine.ipynb")
    with pytest.raises(InputError, match=r"mine\.ipynb holds a solution"):
        release(tmp_path, [FALL], {})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"BEGIN HIDDEN TESTS": "secret"}, "without a BEGIN"),
        ({"### BEGIN HIDDEN TESTS": "# Begin hidden test", "END HIDDEN": "End hidden"}, "misspelt"),
        ({"### END SOLUTION": ""}, "no end solution"),
        ({"g = 9.8": "g = 9.8\\ntime = math.sqrt(my.height / 4.9)"}, "q_time untouched"),
        ({"44.1": "45"}, "fail their own tests"),
        ({"student_id = ": "name = "}, "student_id"),
        ({"cw.ready(time)": "### AUTOTEST time"}, "### AUTOTEST"),
        ({"cw.ready(time)": "### HASHED AUTOTEST time"}, "### AUTOTEST"),
    ],
)
def test_faulty_assignment_is_not_released(tmp_path, capsys, changes, cause):
    text = (SAMPLES / "source" / "fall.ipynb").read_text(encoding="utf-8")
    for old, new in changes.items():
        text = text.replace(old, new)
    assert json.loads(text)
    hand_in(tmp_path, {"source/fall.ipynb": text.encode()})
    assert main(["release", str(tmp_path / "out"), f"--assignments={tmp_path / 'source'}"]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_links_lead_to_the_hub_and_to_any_git_host(tmp_path):
    links = {"repo": "https://git.example.org/a/course.git", "hub": "https://hub.example.org/"}
    release(tmp_path, [], links)
    readme = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "v2/git/https%3A%2F%2Fgit.example.org%2Fa%2Fcourse.git/HEAD" in readme
    assert "https://hub.example.org/hub/user-redirect/git-pull?repo=" in readme
    assert "urlpath=lab%2Ftree%2Fcourse.git%2Fnotebooks" in readme
    with pytest.raises(InputError, match="no login"):
        release(tmp_path, [], {"repo": "https://me:secret@git.example.org/a/b"})


@pytest.fixture
def unrehearsed(monkeypatch):
    """These tests are about the files, so they need not wait for the solutions to be run."""
    monkeypatch.setattr("instructor.release.folder._rehearse", lambda assignment: None)


def test_links_last_until_they_are_changed_and_binder_follows_the_branch(tmp_path, unrehearsed):
    command = ["release", str(tmp_path), f"--assignments={SAMPLES / 'source'}"]
    main([*command, "--repo=https://github.com/you/course", "--hub=https://hub.example.org"])
    first = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert main(command) == 0
    assert (tmp_path / "README.md").read_text(encoding="utf-8") == first
    main([*command, "--branch=autumn/2026", "--hub="])
    readme = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "mybinder.org/v2/gh/you/course/autumn%2F2026?" in readme
    assert "hub.example.org" not in readme


@pytest.mark.parametrize("version", ["version_1", "version_2"])
def test_links_of_an_earlier_release_are_kept(tmp_path, unrehearsed, version):
    shutil.copy(SAMPLES / version / "released.json", tmp_path / ".released.json")
    shutil.copy(SAMPLES / version / "README.txt", tmp_path / "README.md")
    assert release(tmp_path, [FALL], {}) == []
    assert json.loads((tmp_path / ".released.json").read_bytes())["format"] == 2
    readme = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "v2/gh/you/course/autumn?" in readme
    assert "https://hub.example.org/hub/user-redirect/git-pull?repo=" in readme


@pytest.mark.parametrize(
    ("name", "notebook"),
    [
        ("notebooks/assignments/fall.ipynb", Notebook("me")),
        ("notebooks/assignments/.ipynb_checkpoints/fall-checkpoint.ipynb", Notebook("me")),
        ("tried.ipynb", Notebook("me").strip()),
        ("one.ipynb", Notebook("", solved=False).add("time = speed / g")),
        ("essay.ipynb", Notebook("", solved=False).swap("q_why", "YOUR ANSWER HERE", "Inertia.")),
    ],
    ids=["in place", "checkpoint", "stripped", "added cell", "written"],
)
def test_assignment_that_was_solved_in_the_folder_is_named(tmp_path, unrehearsed, name, notebook):
    release(tmp_path, [FALL], {})
    hand_in(tmp_path, {name: notebook, "only_run.ipynb": Notebook("me", solved=False)})
    for assignments in ([FALL], []):
        with pytest.raises(InputError, match=rf"assignment: {name} \(cell \d+\)\. Move"):
            release(tmp_path, assignments, {})


def test_data_goes_out_with_its_own_assignment_and_no_sooner(tmp_path, unrehearsed):
    asks = '## Fit\n\nRead `drop.csv`, then `f"files/run{n}.txt"`.'
    secret = ("test", "q", "### BEGIN HIDDEN TESTS\nopen('files/key.csv')\n### END HIDDEN TESTS", 1)
    first = source(tmp_path / "source", asks, secret, name="hw4")
    second = source(tmp_path / "source", "## Exam\n\n![](files/exam.png)", name="hw5")
    names = ["drop.csv", "run1.txt", "hw4/extra.csv", "key.csv", "exam.png", "unnamed.csv"]
    hand_in(tmp_path / "source" / "files", dict.fromkeys(names, b"1"))

    def published():
        folder = tmp_path / "out" / "notebooks" / "assignments" / "files"
        return [name for name in names if (folder / name).exists()]

    with pytest.warns(UserWarning, match="files/exam.png, files/key.csv, files/unnamed.csv"):
        release(tmp_path / "out", [first], {})
    assert published() == names[:3]
    with pytest.warns(UserWarning, match="names them: files/key.csv\\. "):
        release(tmp_path / "out", [second], {})
    assert published() == [*names[:3], *names[4:]]


@pytest.mark.filterwarnings("error::UserWarning")
def test_added_cell_gets_a_warning_and_a_reworded_one_does_not(tmp_path, unrehearsed):
    def again(*cells):
        release(tmp_path / "out", [source(tmp_path / "source", *cells)], {})

    again("## Force", *question("force", 6))
    again("## The force", *question("force", 6))
    with pytest.warns(UserWarning, match=r"added, removed or moved in .*work\.ipynb.*nbgitpuller"):
        again("## The force", *question("force", 6), *question("power", 4))


def test_release_refuses_a_folder_that_holds_the_solutions(tmp_path):
    (tmp_path / "instructor").mkdir()
    with pytest.raises(InputError, match="choose a new folder"):
        release(tmp_path, [], {})
