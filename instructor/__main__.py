"""The commands `python -m instructor release`, `grade` and `edit`."""

import argparse
import io
import math
import os
import sys
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

from .common import ASSIGNMENTS, ROOT, InputError, Limits


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may lack the script of a file's name
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
            options.command(options)
    except ModuleNotFoundError as error:
        print(f'{error}. In the checkout, run: pip install -e ".[teach]"', file=sys.stderr)
        return 1
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command to carry on from here.", file=sys.stderr)
        return 130
    return 0


# Each command imports what it needs, so that --help is quick and works without the extra.
def _release(options: argparse.Namespace) -> None:
    from .assignment import find_assignment, load_assignment
    from .release.folder import release

    paths = [find_assignment(name, options.assignments) for name in options.only]
    paths = paths or sorted(options.assignments.glob("[!.]*.ipynb"))
    if not paths:
        raise InputError(f"There are no assignments in {options.assignments}.")
    links = {name: getattr(options, name) for name in ("repo", "hub", "branch")}
    kept = release(options.folder, list(map(load_assignment, paths)), links)
    for name in kept:
        print(f"Kept your changed {name}. To get the current one, delete it and release again.")
    print(f"Released the lessons and {', '.join(path.stem for path in paths)} in {options.folder}.")
    print(
        "Checked: its notebooks hold no answer or hidden test, and the solutions pass their tests."
    )


def _grade(options: argparse.Namespace) -> None:
    from .intake.roster import read_roster

    roster = read_roster(options.roster, id_column=options.id_column, encoding=options.encoding)

    from .assignment import find_assignment, load_assignment
    from .grade import grade

    assignment = load_assignment(find_assignment(options.name, options.assignments))
    limits = Limits(**{name: getattr(options, name) for name in vars(Limits())})

    def progress(done: int, total: int) -> None:
        if not done:
            how = "confined" if limits.confined else "NOT CONFINED, with all your permissions"
            each = f"{limits.seconds:g} s a cell and {limits.memory_mb:g} MB a notebook"
            print(f"Running students' code {how}. It may use {each}.")
        end = "\r" if sys.stdout.isatty() and done < total else "\n"
        print(f"Marked {done} of {total}", end=end, flush=True)

    out = options.out
    results, notices, uploads = grade(
        assignment,
        options.submissions,
        roster,
        out,
        limits=limits,
        jobs=options.jobs,
        column=options.column,
        progress=progress,
    )
    review = [f"{r.student.id}: {' '.join(r.notes)}" for r in results if r.status == "needs_review"]
    for line in review + notices:
        print("To review:", "".join(filter(str.isprintable, line)))
    counts = Counter(result.status for result in results)
    print(", ".join(f"{counts[name]} {name}" for name in ("graded", "needs_review", "missing")))
    print(f"Open {out / 'report.html'}. The marks are in {out / 'grades.csv'}.")
    for sentence in uploads:
        print(sentence)


def _edit(options: argparse.Namespace) -> None:
    import nbgrader  # noqa: F401  JupyterLab gets its Create Assignment panel from this.
    from jupyterlab.labapp import LabApp

    options.assignments.mkdir(parents=True, exist_ok=True)
    # Hidden tests import instructor.marking, which is in the checkout and is never installed.
    paths = [str(ROOT), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    LabApp.launch_instance([str(options.assignments), "--allow-root"])


def _positive(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a positive number, got {text}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m instructor", description="Set and mark coursework: see docs/teaching.md."
    )
    commands = parser.add_subparsers(required=True, metavar="{release,grade,edit}")

    release = commands.add_parser("release", help="write a repository for students")
    release.set_defaults(command=_release)
    add = release.add_argument
    add("folder", type=Path, metavar="DIR", help="where to write it")
    add("--repo", metavar="URL", help="where you will publish it, for its links")
    add("--hub", metavar="URL", help="your JupyterHub, for the nbgitpuller link")
    add("--branch", help="the branch that you will publish (main)")
    add("--only", nargs="+", default=[], metavar="NAME", help="release just these assignments")

    grade = commands.add_parser("grade", help="mark a class")
    grade.set_defaults(command=_grade)
    add = grade.add_argument
    add("name", metavar="NAME", help="the assignment, such as hw1_double_pendulum or hw1")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, or a Canvas or Moodle zip")
    add("--roster", type=Path, required=True, metavar="FILE", help="the class list or gradebook")
    add("--out", type=Path, required=True, metavar="DIR", help="where to write marks and feedback")
    add("--id-column", metavar="HEADING", help="the roster's column of the ids that students type")
    add("--column", metavar="HEADING", help="this assignment's column in Canvas's gradebook")
    add("--encoding", help="the roster's code page, such as cp1251")
    add("--jobs", type=lambda text: math.ceil(_positive(text)), help="at once (one for each core)")
    danger = "let students' code use your files and the network"
    add("--unconfined", dest="confined", action="store_false", help=danger)
    for name, meaning in {
        "seconds": "processor time for each cell",
        "memory_mb": "memory for each notebook",
        "file_mb": "the largest file to read",
        "zip_mb": "the most to unpack from zips",
    }.items():
        flag, default = "--" + name.replace("_", "-"), getattr(Limits(), name)
        add(flag, type=_positive, default=default, metavar="N", help=f"{meaning} ({default})")

    edit = commands.add_parser("edit", help="open the assignments' sources in JupyterLab")
    edit.set_defaults(command=_edit)

    for command in (release, grade, edit):
        command.add_argument(
            "--assignments", type=Path, default=ASSIGNMENTS, metavar="DIR", help="your own sources"
        )
    return parser


if __name__ == "__main__":
    sys.exit(main())
