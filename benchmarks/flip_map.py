"""Lesson 05's flip map must be 25 times faster than one solve for each start, and agree with it.

The map is the one that the notebook's own cells make. The single solves are timed on a seeded
sample of its starts and scaled up to the whole grid. All times are CPU times.
"""

import contextlib
import io
import sys
import time
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from pendulum_kit.lessons.chaos.flip_times import first_flip

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "05_energy_modes_and_chaos.ipynb"
TARGET = 25
SAMPLE = 500  # starts
USUAL, TIGHTER = 1e-10, 1e-12  # tolerances
SAME = 0.01  # s between two flip times that agree


def run_lesson() -> tuple[dict[str, Any], float]:
    """Return the notebook's names, and the seconds spent in the cells that make the map."""
    names: dict[str, Any] = {"display": lambda *objects: None}
    seconds = 0.0
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in nbformat.read(NOTEBOOK, 4).cells:
            if cell.cell_type == "code":
                start = time.process_time()
                exec(cell.source, names)
                if "FlipMap(" in cell.source or "flips.compute(" in cell.source:
                    seconds += time.process_time() - start
    return names, seconds


def main() -> int:
    names, map_seconds = run_lesson()
    system, flips = names["system"], names["flips"]
    chosen = np.random.default_rng(5).choice(flips.times.size, SAMPLE, replace=False)
    rows, columns = np.unravel_index(chosen, flips.times.shape)

    def one_by_one(tolerance: float, durations: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return each sampled start's flip time, and the seconds that its solve took."""
        results = []
        for row, column, duration in np.broadcast(rows, columns, durations):
            angles = {"theta1": flips.angles[column], "theta2": flips.angles[row]}
            start = time.process_time()
            run = system.simulate(duration=duration, tolerance=tolerance, **angles, **flips.values)
            seconds = time.process_time() - start
            results.append((first_flip(run), seconds))
        when, cost = np.transpose(results)
        return when, cost * flips.times.size / SAMPLE

    usual, cost = one_by_one(USUAL, flips.duration)
    tighter, _ = one_by_one(TIGHTER, flips.duration)
    _, cost_to_flip = one_by_one(USUAL, usual.clip(max=flips.duration))
    frugal = cost_to_flip[~flips.forbidden[rows, columns]].sum() / (1 + flips.symmetric)
    settled = np.isclose(usual, tighter, rtol=0, atol=SAME)
    agreed = settled & np.isclose(usual, flips.times[rows, columns], rtol=0, atol=SAME)

    size = len(flips.angles)
    print(f"| {size} x {size} starts, {flips.duration:g} s | CPU time (s) | Against the map |")
    print("|---|---|---|")
    for name, seconds, remark in [
        ("The map", map_seconds, ""),
        ("One solve for each start", cost.sum(), f" (target: {TARGET})"),
        ("The same, given the map's shortcuts and each flip time in advance", frugal, ""),
    ]:
        print(f"| {name} | {seconds:.2f} | {seconds / map_seconds:.0f}{remark} |")
    print(
        f"\nSingle solves are scaled up from a seeded sample of {SAMPLE} starts. At {settled.sum()}"
        f" of them, tolerances of {USUAL:g} and {TIGHTER:g} agree to {SAME:g} s. The map agrees at"
        f" {agreed.sum()} of those (target: all)."
    )
    return int(cost.sum() < TARGET * map_seconds or agreed.sum() < settled.sum())


if __name__ == "__main__":
    sys.exit(main())
