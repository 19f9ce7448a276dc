"""Set up Pendulum Kit in a virtual environment of its own, and start it.

python start.py                 open the first lesson in JupyterLab
python start.py test [...]      run the tests
python start.py release ...     write a repository for students
python start.py grade ...       mark their notebooks
python start.py edit            open the assignments' sources in JupyterLab
python start.py book DIR        write the lessons to DIR as a web book

Any further arguments go to JupyterLab, pytest or the command itself.
"""

import hashlib
import math
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
DEEPEST_FILE = 170  # characters that the installed packages add to this folder's path, at most
# For each command: the extra that it needs, and the folder that it runs from.
COMMANDS = {
    "test": ("test", "tests"),
    "release": ("teach", "instructor"),
    "grade": ("teach", "instructor"),
    "edit": ("teach", "instructor"),
    "book": ("book", "book"),
}


def succeeds(*command: object) -> bool:
    """Run a command in the checkout, showing its output."""
    return subprocess.call([str(part) for part in command], cwd=ROOT) == 0


def longest_path() -> float:
    """Return how many characters a file's whole path may have on this computer."""
    if sys.platform == "win32":
        import winreg

        name = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, name) as key:
            if winreg.QueryValueEx(key, "LongPathsEnabled")[0]:
                return math.inf
        return 259
    return math.inf


def advice_on_failure() -> str:
    room = longest_path() - DEEPEST_FILE
    if len(str(ROOT)) > room:
        return (
            f"This folder's path has {len(str(ROOT))} characters, and Windows leaves room for "
            f"about {room}. Move the folder to a shorter path, such as C:\\pendulum-kit, delete "
            ".venv in it, and try again."
        )
    return (
        f"Check your network and try again; if it fails again, delete {ENVIRONMENT} first. If a "
        "package has no version for this Python, use Python 3.12, or delete constraints.txt to "
        "take the newest versions in place of the tested ones."
    )


def install(extra: str) -> None:
    """Install the kit and an extra, unless that was done for these same requirements."""
    pinned = list(ROOT.glob("constraints.txt"))  # Without it, pip takes the newest versions.
    files = [ROOT / "requirements.txt", ROOT / "pyproject.toml", *pinned]
    lists = b"".join(file.read_bytes() for file in files)
    # The path counts too, because an environment stops working when its folder is moved.
    wanted = hashlib.sha256(lists + os.fsencode(ROOT)).hexdigest()[:16]
    receipt = ENVIRONMENT / f"installed-{wanted}-{extra or 'lessons'}"
    if receipt.exists() and PYTHON.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    if not succeeds(sys.executable, "-m", "venv", ENVIRONMENT):
        sys.exit(
            "Python could not make a virtual environment. On Debian or Ubuntu, install the "
            f"package python3-venv. Otherwise delete {ENVIRONMENT} and try again."
        )
    for old in ENVIRONMENT.glob("installed-*"):
        if wanted not in old.name:
            old.unlink()
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    pip += [f"--constraint={file.name}" for file in pinned]
    if not succeeds(*pip, "-e", f".[{extra}]" if extra else "."):
        sys.exit(f"The installation failed, for the reason above. {advice_on_failure()}")
    receipt.touch()
    (ENVIRONMENT / f"installed-{wanted}-lessons").touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Pendulum Kit needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    command = arguments[0] if arguments and not arguments[0].startswith("-") else ""
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if command and command not in COMMANDS:
        sys.exit(f"There is no command {command!r}.\n\n{__doc__}")
    extra, folder = COMMANDS.get(command, ("", "notebooks"))
    if not (ROOT / folder).is_dir():
        sys.exit(f"This copy has no {folder} folder: use a whole checkout of Pendulum Kit.")
    install(extra)

    environment = dict(os.environ, PATH=f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}")
    if command == "test":
        parallel = ["-n", "auto", "--maxprocesses=4", "--dist=loadgroup", "--no-loadscope-reorder"]
        module, start_in = ["pytest", *parallel, *arguments[1:]], ROOT
    elif command:
        # Started where the instructor is, so that the paths that they typed keep their meaning.
        module = ["book", *arguments[1:]] if command == "book" else ["instructor", *arguments]
        start_in = Path.cwd()
        environment["PYTHONPATH"] = str(ROOT)
    else:
        module, start_in = ["pendulum_kit.cli", "lab", str(ROOT / folder), *arguments], ROOT
    child = subprocess.Popen([str(PYTHON), "-m", *module], cwd=start_in, env=environment)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child, which answers it.
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
