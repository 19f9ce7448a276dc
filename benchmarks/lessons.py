"""The notebooks in a real JupyterLab: python -m benchmarks.lessons [01 02 P1 ... robot jshtml]"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import probes
from benchmarks.report import Row, print_table, ratio
from tests.lab import NOTEBOOKS, running_lab

SURVEY_MOVES = 2  # Of every slider, to find a player's slowest.
MOVES = 9  # Of that one.
IMPORTS = "import numpy, scipy.integrate, sympy, matplotlib.pyplot, ipywidgets, anywidget"
RUN_ALL_LIMITS = {"11": 8}
# For the last player that has all of these sliders.
SLOWEST_CORNERS = {
    "01": {"m1": 0.1, "m2": 10, "L1": 3, "L2": 0.1, "theta1": 180, "theta2": 180}
    | {"omega1": 10, "omega2": -10, "g": 25},
    "02": {"m": 0.01, "gap": 0.01, "c": 1e9, "d": 0, "n": 1, "g": 25},
}
HELPERS = """
import gc as _gc
from pendulum_kit.display.explore import Explorer as _Explorer

def _views():
    return [each for each in _gc.get_objects() if isinstance(each, _Explorer)]

_resent = [0]  # The bytes of meshes and pictures that a move has sent beside its scene.
for _view in _views():
    _view._player.observe(lambda change: _resent.append(len(change.new)), "assets")

def _wiggle(count):
    slider = next(each for each in _views()[0].sliders.values() if hasattr(each, "step"))
    for index in range(count):
        slider.value += (slider.step or slider.value / 100) * (-1) ** index

def _corner(values):
    view = [view for view in _views() if values.keys() <= view.sliders.keys()][-1]
    view._update(lambda: values)
    return view._player.comm_id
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


def slowest_slider(explorer: Any, kernel: Any) -> tuple[str, float, float]:
    """Return its label, and the milliseconds of a move: in all, and of the kernel's processor."""
    labels = explorer.show().labels()
    survey = [sum(probes.moves(explorer.root, SURVEY_MOVES, index)) for index in range(len(labels))]
    slowest, before = survey.index(max(survey)), probes.processor_seconds(kernel)
    latency = probes.latency(explorer.root, MOVES, slowest)
    return labels[slowest], latency, 1000 * (probes.processor_seconds(kernel) - before) / MOVES


def measure_notebook(lab: Any, path: Path, ratios: list[float]) -> Iterator[Row]:
    """Yield a notebook's rows, and add each player's ratio to ``ratios``."""
    number, imports = path.name[:2], []
    for _ in range(2):
        with lab.open([IMPORTS], run=False) as notebook:
            imports.append(seconds_to_run(notebook))
    with lab.open(path, run=False) as notebook:
        limit = RUN_ALL_LIMITS.get(number, 4)
        yield ratio(f"{number}: Run All", seconds_to_run(notebook), median(imports), "s", limit)
        notebook.render_every_cell()
        kernel, explorers = probes.kernel_of(notebook), notebook.explorers()
        bare = notebook.page.locator(".bare")
        notebook.scroll_to(notebook.append_cell(HELPERS + probes.BARE_SLIDER))
        bare.locator("[data-revision]").wait_for(state="attached")
        notebook.page.wait_for_timeout(1000)  # Until every run has been judged.
        notebook.wait_until_idle()
        notebook.command("docmanager:save")  # Or the still pictures would be drawn among the moves.
        baselines, rates = [probes.moves(bare, MOVES)], []
        display_rate = probes.frame_rate(notebook.page, seconds=0.5)
        for index, explorer in enumerate(explorers, 1):
            if not explorer.labels():
                continue
            label, ours, computing = slowest_slider(explorer, kernel)
            if explorer.player.get_by_label("Time", exact=True).is_visible():
                rates.append(probes.frame_rate(notebook.page, explorer.player, 0.5))
            baselines.append(probes.moves(bare, MOVES))  # The machine's speed drifts.
            baseline = median(baselines[-2] + baselines[-1])
            ratios.append(ours / baseline)
            row = ratio(f"{number}, player {index}: slider {label}", ours, baseline, "ms", 3)
            yield row._replace(measured=f"{row.measured}; kernel {computing:.0f} ms")
        if rates:
            yield playback(f"{number}: slowest playback", min(rates), display_rate)
        largest = "max(_resent) + max([0] + [len(view._player.scene) for view in _views()])"
        sent = int(notebook.evaluate(largest)) / 1000
        yield Row(f"{number}: most sent for a move", f"{sent:.0f} kB", "under 100", sent < 100)
        size = kernel.memory_info().rss / 1e6
        yield Row(f"{number}: kernel", f"{size:.0f} MB", "under 300", size < 300)
        if number == "01":
            notebook.evaluate("_wiggle(300)")
            growth = kernel.memory_info().rss / 1e6 - size
            yield Row("01: growth over 300 moves", f"{growth:.1f} MB", "under 4", growth < 4)
        if corner := SLOWEST_CORNERS.get(number):
            name = notebook.evaluate(f"_corner({corner})").strip("'")
            view = next(each for each in explorers if name in each.show().root.inner_html())
            ours, baseline = probes.latency(view.root, 3), probes.latency(bare, 2 * MOVES)
            yield ratio(f"{number}: slowest corner", ours, baseline, "ms", 40)


def playback(what: str, rate: float, display_rate: float) -> Row:
    measured = f"{rate:.0f} of {display_rate:.0f} frames/s"
    return Row(what, measured, "at least 90%", rate >= 0.9 * display_rate)


def against_jshtml(lab: Any) -> Row:
    with lab.open(next(NOTEBOOKS.glob("01*.ipynb"))) as notebook:
        ours = probes.latency(notebook.explorers()[0].show().root, MOVES)
    with lab.open([probes.JSHTML]) as notebook:
        notebook.page.locator(".jshtml [data-revision]").wait_for()
        theirs = probes.latency(notebook.page.locator(".jshtml"), 1)
    measured = f"{theirs / ours:.0f} times faster ({theirs / 1000:.1f} s)"
    return Row("01: slider, against `to_jshtml`", measured, "at least 150", theirs >= 150 * ours)


def robot(lab: Any, parts: str) -> Iterator[Row]:
    with lab.open([ROBOT.format(folder=parts)]) as notebook:
        (explorer,) = notebook.explorers()
        rate = probes.frame_rate(notebook.page, explorer.show().player)
        explorer.pause_at(0)
        yield playback("Seven robot parts: playback", rate, probes.frame_rate(notebook.page))


def measure(chosen: list[str]) -> Iterator[Row]:
    paths = [*sorted(NOTEBOOKS.glob("[0-9]*.ipynb")), *sorted(NOTEBOOKS.glob("problems/*.ipynb"))]
    if unknown := set(chosen) - {path.name[:2] for path in paths} - {"robot", "jshtml"}:
        sys.exit(f"No notebook's name starts with {', '.join(sorted(unknown))}. {__doc__}")
    with tempfile.TemporaryDirectory() as folder, running_lab(folder) as lab:
        with lab.open([IMPORTS]):  # The first import reads from the disk.
            pass
        ratios: list[float] = []
        for path in paths:
            if not chosen or path.name[:2] in chosen:
                yield from measure_notebook(lab, path, ratios)
        if ratios:
            measured = f"{median(ratios):.2f} times; the slowest, {max(ratios):.2f}"
            what = f"Median of {len(ratios)} players"
            yield Row(what, measured, "at most 1.7", median(ratios) <= 1.7)
        if "jshtml" in chosen:
            yield against_jshtml(lab)
        if "robot" in chosen:
            yield from robot(lab, os.environ["PENDULUM_KIT_ROBOT_PARTS"])


if __name__ == "__main__":
    sys.exit(print_table(measure(sys.argv[1:])))
