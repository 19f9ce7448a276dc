"""Compare grading with `nbgrader autograde`, and see how time and memory grow with the class.

    python -m benchmarks.grading [--compare 30] [--sizes 50 100 200] [--assignment hw1]

Every student has their own id. A fifth hand in an untouched notebook and a fifth leave out one
answer; none is damaged, so that nbgrader can mark them all. Both programs are timed from the
command line, with nothing cached. The exit status is 1 if a target is missed.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

ROOT = Path(__file__).resolve().parents[1]
MOST_TIME_RATIO = 0.15
MOST_GROWTH = 1.25  # of the time for each student, and of memory, from the smallest class up


def memory(process: psutil.Process) -> int:
    """Return a process's bytes. On Linux, a page that forked processes share is counted once."""
    return process.memory_full_info().pss if sys.platform == "linux" else process.memory_info().rss


def measure(folder: Path, *arguments: str) -> tuple[float, float]:
    """Run a Python module. Return its seconds, and the peak MB of all its processes together."""
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    environment["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # alembic
    start, peak = time.perf_counter(), 0
    with open(folder / "log.txt", "wb") as log:
        command = [sys.executable, "-m", *arguments]
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(map(memory, family)))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
    if process.returncode:
        output = (folder / "log.txt").read_text(encoding="utf-8")
        raise subprocess.SubprocessError(f"{arguments} failed:\n{output}")
    return time.perf_counter() - start, peak / 2**20


def make_class(folder: Path, source: Path, size: int) -> list[str]:
    """Write submissions in nbgrader's layout, which ours reads too, and a roster."""
    ids = [f"s{number:04}" for number in range(size)]
    for number, student in enumerate(ids):
        notebook = nbformat.read(folder.parent / "release" / "work" / source.name, 4)
        solutions = nbformat.read(source, 4).cells
        for cell, solution in zip(notebook.cells, solutions, strict=True):
            label = cell.metadata.get("nbgrader", {})
            left_out = number % 5 == 4 or (number % 5 == 3 and label.get("grade_id") == "q4_answer")
            if label.get("grade_id") == "student_id":
                cell.source = f'student_id = "{student}"'
            elif label.get("solution") and cell.cell_type == "code" and not left_out:
                lines = solution.source.splitlines()
                cell.source = "\n".join(line for line in lines if " SOLUTION" not in line)
        (path := folder / "submitted" / student / "work" / source.name).parent.mkdir(parents=True)
        nbformat.write(notebook, path)
    (folder / "roster.csv").write_text("\n".join(["id", *ids]), encoding="utf-8")
    return ids


def ours(folder: Path, source: Path) -> tuple[float, float]:
    return measure(
        folder, "instructor", "grade", source.stem, "submitted", "--roster=roster.csv", "--out=out"
    )


def compare(course: Path, source: Path, size: int) -> bool:
    folder = course / "compared"
    ids = make_class(folder, source, size)
    seconds, _ = ours(folder, source)
    shutil.copytree(folder / "submitted", course / "submitted")
    baseline, _ = measure(course, "nbgrader", "autograde", "work")
    with open(folder / "out" / "grades.csv", encoding="utf-8-sig") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        same = [
            float(rows[student][grade.name]) == grade.auto_score
            for student in ids
            for grade in book.find_submission_notebook(source.stem, "work", student).grades
            if grade.cell.cell_type == "code"
        ]
    ratio = seconds / baseline
    print(f"{size} students: {seconds:.1f} s, against {baseline:.1f} s for nbgrader autograde")
    print(
        f"  ratio {ratio:.2f} (at most {MOST_TIME_RATIO}); {sum(same)} of {len(same)} marks agree"
    )
    return ratio <= MOST_TIME_RATIO and bool(same) and all(same)


def scale(course: Path, source: Path, sizes: list[int]) -> bool:
    each, peaks = [], []
    for size in sorted(set(sizes)):
        make_class(folder := course / f"class{size}", source, size)
        seconds, megabytes = ours(folder, source)
        each.append(seconds / size)
        peaks.append(megabytes)
        print(f"{size} students: {seconds:.1f} s, {each[-1]:.2f} s each, {megabytes:.0f} MB")
    growth = [max(values) / values[0] for values in (each, peaks)]
    print(f"  growth: time each {growth[0]:.2f}, memory {growth[1]:.2f} (at most {MOST_GROWTH})")
    return max(growth) <= MOST_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--compare", type=int, default=30, help="students; 0 skips nbgrader")
    parser.add_argument("--sizes", type=int, nargs="*", default=[50, 100, 200])
    parser.add_argument("--assignment", default="hw1")
    options = parser.parse_args()
    (source,) = ROOT.glob(f"instructor/assignments/{options.assignment}*.ipynb")
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        (course / "source" / "work").mkdir(parents=True)
        shutil.copy(source, course / "source" / "work")
        measure(course, "nbgrader", "generate_assignment", "work")
        met = [compare(course, source, options.compare)] if options.compare else []
        met += [scale(course, source, options.sizes)] if options.sizes else []
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
