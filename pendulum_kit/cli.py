"""The command `pendulum-kit lab DIR`: copy the lessons to a folder and open them."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"
REFERENCE = ("models.md", "player.md", "shapes.md", "measuring.md")  # also read by setup.py
PACKAGE = Path(__file__).resolve().parent
# The folder that holds notebooks/ and docs/: the installed package, or else the checkout.
WORKBOOK = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent
# Defaults for JupyterLab: no question about news over the first lesson, and slider functions on
# the kernel's main thread, where Interrupt can stop them. A user's own settings still win.
JUPYTER_CONFIG = PACKAGE / "jupyter"


def pages() -> Iterator[tuple[Path, bytes]]:
    """Yield the place in a student's folder, and the content, of each page."""
    notebooks = WORKBOOK / "notebooks"
    for pattern in ("[0-9]*.ipynb", "*.md", "problems/*.ipynb"):
        for path in sorted(notebooks.glob(pattern)):
            # JupyterLab cannot follow a link out of its folder, so the reference goes inside.
            yield path.relative_to(notebooks), path.read_bytes().replace(b"](../docs/", b"](docs/")
    for name in REFERENCE:
        yield Path("docs", name), (WORKBOOK / "docs" / name).read_bytes()


def copy_lessons(folder: Path) -> None:
    """Add the lessons that are missing from a folder, and never touch one that is there."""
    copied = 0
    for place, content in pages():
        target = folder / place
        target.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(target):
            # Renamed into place, so that a full disk cannot leave half a lesson to be kept.
            draft = target.with_name(f".{target.name}.{os.getpid()}")
            try:
                draft.write_bytes(content)
                draft.rename(target)
            finally:
                draft.unlink(missing_ok=True)
            copied += 1
        elif not target.is_file() or target.read_bytes() != content:
            print(f"Kept your {target}. For the current version, rename it and run this again.")
    if copied:
        print(f"Copied {copied} page{'s' * (copied > 1)} to {folder}.")


def launch(folder: Path, options: list[str], first: str = FIRST_LESSON) -> None:
    """Run JupyterLab on a folder, starting at the first lesson."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    searched = [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_CONFIG)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, searched))
    # The lessons' arrays are small. More threads gain nothing, and take the browser's processor.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # In a container the user is often root, and Jupyter would refuse to start.
    root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first}", *root, *options])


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
    folder, first = chosen.folder.expanduser(), FIRST_LESSON
    try:
        if folder.resolve() == WORKBOOK / "notebooks":
            folder, first = WORKBOOK, f"notebooks/{FIRST_LESSON}"  # Nothing needs copying.
        else:
            copy_lessons(folder)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {folder}: {error.strerror}. Choose another folder.")
    if not chosen.no_launch:
        launch(folder, options, first)


if __name__ == "__main__":
    main()
