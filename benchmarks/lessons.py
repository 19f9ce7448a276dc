"""The lessons in a real JupyterLab: python -m benchmarks.lessons [01 02 ... robot]"""

import ast
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from benchmarks import probes
from benchmarks.report import Row, print_table, ratio
from tests.lab import NOTEBOOKS, running_lab

MOVES = 10  # of each slider
IMPORTS = "import numpy, scipy.integrate, sympy, matplotlib.pyplot, ipywidgets, anywidget"
# For the last player that has all of these sliders.
SLOWEST_CORNERS = {
    "01": {"m1": 0.1, "m2": 10, "L1": 3, "L2": 0.1, "theta1": 180, "theta2": 180}
    | {"omega1": 10, "omega2": -10, "g": 25},
    "02": {"m": 0.01, "gap": 0.01, "c": 1e9, "d": 0, "n": 1, "g": 25},
}
# The fan and the whole marble machine, by lesson and place.
HEAVY_PLAYERS = {("05", 2), ("07", 2), ("07", 3)}
HELPERS = """
from pendulum_kit.display.explore import _by_cell
_views = [view for views in _by_cell.values() for view in views]

def _wiggle(count):
    for index in range(count):
        slider = next(s for s in _views[index % len(_views)].sliders.values() if hasattr(s, "step"))
        step = (slider.step or slider.value / 100) * (-1) ** (index // len(_views))
        slider.value += step

def _corner(values):
    view = [view for view in _views if values.keys() <= view.sliders.keys()][-1]
    view._update(lambda: values)
    return _views.index(view)
"""
ROBOT = """
import numpy as np, pathlib, pendulum_kit as pk
from scipy.spatial.transform import Rotation

def robot(size):
    t = np.linspace(0, 10, 601)
    scene = pk.Scene(t=t)
    for index, path in enumerate(sorted(pathlib.Path({folder!r}).glob("*.dxf"))):
        turn = Rotation.from_euler("y", t[:, None] + index)
        scene.add(pk.Shape.from_dxf(path, t=t, r=(size * (index % 4), 0, index // 4), R=turn))
    return scene

view = pk.explore(robot, {{"size": pk.Slider(value=0.7, min=0.5, max=1)}})
"""


def seconds_to_run(notebook: Any) -> float:
    start = time.perf_counter()
    notebook.command("notebook:run-all-cells")
    return time.perf_counter() - start


def playback(name: str, notebook: Any, explorer: Any, display_rate: float) -> Row:
    kernel = probes.kernel_of(notebook)
    explorer.show()
    notebook.page.wait_for_timeout(2000)  # until the last move has been judged and saved
    before = sum(kernel.cpu_times()[:2])
    rate = probes.frame_rate(notebook.page, explorer.player)
    busy = (sum(kernel.cpu_times()[:2]) - before) / 3
    measured = f"{rate:.0f} of {display_rate:.0f} frames/s, kernel {busy:.0%} busy"
    return Row(
        f"{name}: playback", measured, "full rate, idle", rate > 0.95 * display_rate and busy < 0.02
    )


def measure_lesson(lab: Any, path: Path) -> Iterator[Row]:
    number = path.name[:2]
    with lab.open([IMPORTS], run=False) as notebook:
        importing = seconds_to_run(notebook)
        display_rate = probes.frame_rate(notebook.page)
    with lab.open(path, run=False) as notebook:
        yield ratio(f"{number}: Run All", seconds_to_run(notebook), importing, "s", 4)
        notebook.render_every_cell()
        last = len(nbformat.read(path, 4).cells)
        notebook.scroll_to(last - 1)
        notebook.run_cell(last - 1)
        notebook.command("notebook:insert-cell-below")
        notebook.run_cell(last, HELPERS + probes.BARE_SLIDER)
        bare, traffic = notebook.page.locator(".bare"), probes.Traffic(notebook.page)
        solid = ast.literal_eval(notebook.evaluate("[bool(v.scene._shapes) for v in _views]"))
        explorers = notebook.explorers()
        for index, explorer in enumerate(explorers):
            name = f"{number}, player {index + 1}{' (3D)' * solid[index]}"
            is_heavy = (number, index + 1) in HEAVY_PLAYERS
            limit = 2.7 if is_heavy else 2.1 if solid[index] else 1.6
            ours, baseline = probes.latency(explorer.root, MOVES), probes.latency(bare, MOVES)
            yield ratio(f"{name}: slider", ours, baseline, "ms", limit)
            sent = traffic.during_one_move(explorer.root) / 1000
            yield Row(f"{name}: sent", f"{sent:.0f} kB", "under 100", sent < 100)
            if explorer.player.get_by_label("Time", exact=True).is_visible():
                yield playback(name, notebook, explorer, display_rate)
        if number == "01":
            yield against_jshtml(lab, probes.latency(explorers[0].root))

        kernel, sizes = probes.kernel_of(notebook), []
        for count in (50, 500):
            notebook.evaluate(f"_wiggle({count})")
            sizes.append(kernel.memory_info().rss / 1e6)
        measured = f"{sizes[0]:.0f} MB, then {sizes[1]:.0f} MB"
        flat = sizes[1] < min(300, 1.02 * sizes[0])
        yield Row(f"{number}: kernel, over 500 changes", measured, "under 300, flat", flat)

        if corner := SLOWEST_CORNERS.get(number):
            index = int(notebook.evaluate(f"_corner({corner})"))
            slowest = probes.latency(explorers[index].root, moves=5)
            yield ratio(f"{number}: slowest corner", slowest, probes.latency(bare), "ms", 40)


def against_jshtml(lab: Any, ours: float) -> Row:
    with lab.open([probes.JSHTML]) as notebook:
        notebook.page.locator(".jshtml [data-revision]").wait_for()
        theirs = probes.latency(notebook.page.locator(".jshtml"), moves=1)
    measured = f"{theirs / ours:.0f} times faster ({theirs / 1000:.1f} s)"
    return Row("01: slider, against `to_jshtml`", measured, "at least 150", theirs >= 150 * ours)


def measure(numbers: list[str]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, running_lab(folder) as lab:
        for path in sorted(NOTEBOOKS.glob("[0-9]*.ipynb")):
            if not numbers or path.name[:2] in numbers:
                yield from measure_lesson(lab, path)
        if (parts := os.environ.get("PENDULUM_KIT_ROBOT_PARTS")) and (
            not numbers or "robot" in numbers
        ):
            with lab.open([ROBOT.format(folder=parts)]) as notebook:
                (explorer,) = notebook.explorers()
                display_rate = probes.frame_rate(lab.browser.new_page())
                yield playback("Seven robot parts", notebook, explorer, display_rate)
                meshes = int(notebook.evaluate("len(view._player.assets)")) / 1000
                sent = probes.Traffic(notebook.page).during_one_move(explorer.root) / 1000
                measured = f"{sent:.0f} kB; the meshes are {meshes:.0f} kB"
                yield Row("Seven robot parts: sent", measured, "no meshes", sent < meshes)


if __name__ == "__main__":
    sys.exit(print_table(measure(sys.argv[1:])))
