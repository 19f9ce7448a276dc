"""The command `pendulum-kit lab DIR`: copy the lessons to a folder and open them."""

import argparse
import os
import sys
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"
# Defaults for JupyterLab: no question about news over the first lesson, and slider functions on
# the kernel's main thread, where Interrupt can stop them. A user's own settings still win.
JUPYTER_CONFIG = Path(__file__).resolve().with_name("jupyter")


def lessons_folder() -> Path:
    """Return the lessons inside the installed package, or else those of the checkout."""
    package = Path(__file__).resolve().parent
    return next(filter(Path.is_dir, [package / "notebooks"]), package.parent / "notebooks")


def copy_lessons(folder: Path) -> None:
    """Add the lessons that are missing from a folder, and never touch one that is there."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = 0
    for lesson in sorted(lessons_folder().glob("[0-9]*.ipynb")):
        target, content = folder / lesson.name, lesson.read_bytes()
        if not os.path.lexists(target):
            # Renamed into place, so that a full disk cannot leave half a lesson to be kept.
            draft = folder / f".{lesson.name}.{os.getpid()}"
            try:
                draft.write_bytes(content)
                draft.rename(target)
            finally:
                draft.unlink(missing_ok=True)
            copied += 1
        elif not target.is_file() or target.read_bytes() != content:
            print(f"Kept your changed {target}. For a fresh copy, rename it and run this again.")
    if copied:
        print(f"Copied {copied} lesson{'s' * (copied > 1)} to {folder}.")


def launch(folder: Path, options: list[str]) -> None:
    """Run JupyterLab on a folder, starting at the first lesson."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    searched = [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_CONFIG)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, searched))
    # In a container the user is often root, and Jupyter would refuse to start.
    root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", *root, *options])


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="pendulum-kit", description="A mechanics workbook.")
    lab = parser.add_subparsers(dest="command", required=True).add_parser(
        "lab",
        help="copy the lessons to a folder and open them in JupyterLab",
        epilog="Other options, such as --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument("folder", metavar="DIR", type=Path, help="where your copies are kept")
    lab.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    chosen, options = parser.parse_known_args(arguments)
    if options and chosen.no_launch:
        parser.error(f"unrecognised arguments: {' '.join(options)}")
    folder = chosen.folder.expanduser()
    try:
        copy_lessons(folder)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {folder}: {error.strerror}. Choose another folder.")
    if not chosen.no_launch:
        launch(folder, options)


if __name__ == "__main__":
    main()
