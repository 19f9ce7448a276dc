"""The ways in: the command line, a built wheel, and start.py."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start
from pendulum_kit import cli
from tests.lessons.running import LESSONS, NOTEBOOKS, PROBLEM_SETS

ROOT = Path(__file__).parents[2]
NAMES = [path.name for path in LESSONS]


def assert_is_a_whole_copy(folder):
    """Every notebook is there, with no half-written file, and every link in one leads to a page."""
    notebooks = sorted(path.relative_to(folder) for path in folder.rglob("*.ipynb"))
    assert notebooks == [path.relative_to(NOTEBOOKS) for path in LESSONS + PROBLEM_SETS]
    assert not list(folder.rglob(".*"))
    for path in (folder / name for name in notebooks):
        for link in re.findall(r"\]\(([\w./]+\.(?:md|ipynb))", path.read_text(encoding="utf-8")):
            target = (path.parent / link).resolve()
            assert target.is_file() and target.is_relative_to(folder.resolve()), (path.name, link)


def test_changed_notebook_is_kept_and_the_rest_are_copied(tmp_path, capsys):
    (tmp_path / NAMES[1]).write_text("my work", encoding="utf-8")
    for _ in range(2):
        cli.main(["lab", str(tmp_path), "--no-launch"])
        assert capsys.readouterr().out.count("Kept your") == 1
    assert (tmp_path / NAMES[1]).read_text(encoding="utf-8") == "my work"
    assert_is_a_whole_copy(tmp_path)


@pytest.mark.parametrize(("own", "threads"), [({}, "1"), ({"OMP_NUM_THREADS": "4"}, "4")])
def test_kernels_get_one_thread_unless_the_user_chose(own, threads, tmp_path, monkeypatch):
    seen = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {**own})
    monkeypatch.setattr(LabApp, "launch_instance", lambda _: seen.append(dict(os.environ)))
    cli.launch(tmp_path, [])
    assert seen[0]["OMP_NUM_THREADS"] == threads


def test_folder_that_is_a_file_gets_a_message(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="Choose another folder"):
        cli.main(["lab", str(tmp_path / "taken"), "--no-launch"])


@pytest.mark.slow
def test_wheel_built_from_the_sdist_has_the_lessons_and_no_solutions(tmp_path):
    source, unpacked = tmp_path / "source", tmp_path / "site"
    junk = shutil.ignore_patterns(
        ".*", "node_modules", "build", "dist", "*.egg-info", "__pycache__"
    )
    shutil.copytree(ROOT, source, ignore=junk)
    (source / "notebooks/.ipynb_checkpoints").mkdir()
    (source / "notebooks/.ipynb_checkpoints/00-checkpoint.ipynb").touch()
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        shipped = sdist.getnames()
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped += wheel.namelist()
        wheel.extractall(unpacked)
    assert not [name for name in shipped if "instructor" in name or "checkpoint" in name]
    for path in (source / "pendulum_kit").rglob("*.*"):
        assert (unpacked / path.relative_to(source)).exists()

    script = "from pendulum_kit import cli; cli.main(); print(cli.WORKBOOK)"
    result = subprocess.run(
        [sys.executable, "-c", script, "lab", "my lessons", "--no-launch"],
        cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(unpacked)},
        check=True, capture_output=True, text=True,
    )  # fmt: skip
    assert str(unpacked.resolve()) in result.stdout
    assert_is_a_whole_copy(tmp_path / "my lessons")


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """Point start.py at an empty checkout, and record what it would run."""
    commands = []
    for name in ("requirements.txt", "pyproject.toml", "python"):
        (tmp_path / name).touch()
    for name, path in {
        "ROOT": tmp_path,
        "ENVIRONMENT": tmp_path,
        "PYTHON": tmp_path / "python",
    }.items():
        monkeypatch.setattr(start, name, path)
    monkeypatch.setattr(start, "succeeds", lambda *command: commands.append(command[-1]) or True)
    return commands


def test_start_installs_again_only_for_a_new_extra_or_new_requirements(commands, tmp_path):
    for extra in ("", "", "test", "test", ""):
        start.install(extra)
    (tmp_path / "requirements.txt").write_text("more", encoding="utf-8")
    start.install("")
    assert [command for command in commands if command != tmp_path] == [".", ".[test]", "."]


def test_start_installs_the_tested_versions_unless_their_list_is_deleted(
    commands, tmp_path, monkeypatch
):
    monkeypatch.setattr(start, "succeeds", lambda *command: commands.append(command) or True)
    (tmp_path / "constraints.txt").write_text("numpy==2", encoding="utf-8")
    start.install("")
    assert "--constraint=constraints.txt" in commands[-1]
    (tmp_path / "constraints.txt").unlink()
    start.install("")
    assert "pip" in commands[-1] and "--constraint=constraints.txt" not in commands[-1]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.15"])
def test_each_requirement_has_one_tested_version_within_its_range(python):
    def listed(name):
        lines = (ROOT / name).read_text(encoding="utf-8").splitlines()
        return [line for line in lines if line[:1].isalpha()]

    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = listed("requirements.txt") + listed("binder/requirements.txt")
    wanted += [line for lines in extras["optional-dependencies"].values() for line in lines]
    linux = {"python_version": python, "python_full_version": f"{python}.1"}
    linux |= {"sys_platform": "linux", "platform_system": "Linux"}
    pins = [Requirement(line) for line in listed("constraints.txt")]
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(linux)]
    for requirement in map(Requirement, wanted):
        if (name := canonicalize_name(requirement.name)) != "pendulum-kit":
            versions = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == name]
            assert len(versions) == 1 and versions[0] in requirement.specifier, requirement


def test_failed_installation_says_what_to_do_and_is_tried_again(commands, monkeypatch):
    monkeypatch.setattr(start, "succeeds", lambda *command: "venv" in command)
    for _ in range(2):
        with pytest.raises(SystemExit, match="Check your network"):
            start.install("")


def test_a_path_too_long_for_windows_is_not_blamed_on_the_network(commands, monkeypatch):
    monkeypatch.setattr(start, "succeeds", lambda *command: "venv" in command)
    monkeypatch.setattr(start, "longest_path", lambda: 180)
    with pytest.raises(SystemExit, match="Move the folder to a shorter path") as caught:
        start.install("")
    assert "network" not in str(caught.value).replace(str(start.ROOT), "")
