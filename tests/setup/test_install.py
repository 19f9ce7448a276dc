"""The ways in: the command line, a built wheel, and start.py."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

import start
from pendulum_kit import cli
from tests.lessons.running import LESSONS

ROOT = Path(__file__).parents[2]
NAMES = [path.name for path in LESSONS]


def test_changed_notebook_is_kept_and_the_rest_are_copied(tmp_path, capsys):
    (tmp_path / NAMES[1]).write_text("my work", encoding="utf-8")
    for _ in range(2):
        cli.main(["lab", str(tmp_path), "--no-launch"])
        assert capsys.readouterr().out.count("Kept your changed") == 1
    assert (tmp_path / NAMES[1]).read_text(encoding="utf-8") == "my work"
    assert sorted(path.name for path in tmp_path.iterdir()) == NAMES


def test_folder_that_is_a_file_gets_a_message(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="Choose another folder"):
        cli.main(["lab", str(tmp_path / "taken"), "--no-launch"])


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

    script = "from pendulum_kit import cli; cli.main(); print(cli.lessons_folder())"
    result = subprocess.run(
        [sys.executable, "-c", script, "lab", "my lessons", "--no-launch"],
        cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(unpacked)},
        check=True, capture_output=True, text=True,
    )  # fmt: skip
    assert str(unpacked.resolve()) in result.stdout
    assert sorted(path.name for path in (tmp_path / "my lessons").iterdir()) == NAMES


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
