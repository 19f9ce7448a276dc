"""A class opens lesson 01 together on one JupyterHub: python -m benchmarks.hub

One student uses a real browser, first alone and then among the scripted ones. Linux only. It needs
`pip install jupyterhub` and `npm install -g configurable-http-proxy`.
"""

import argparse
import asyncio
import math
import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Coroutine, Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import probes
from benchmarks.hub.server import Hub, running_hub
from benchmarks.hub.student import Student
from benchmarks.report import Row, print_table, ratio
from tests.lab import FLAGS, NOTEBOOKS, Lab, find_browser

LESSON = next(NOTEBOOKS.glob("01*.ipynb"))
STAGE_LIMIT = 900  # s
PAUSE = 400  # ms, between the moves in the browser
ONE_USERS = re.compile(r"^[^/]|/(kernels|sessions|contents|workspaces)/")  # Paths not to repeat.
SIZES = (30, 200, 1000)
BUSY_SHARE = 0.5  # How much of its cores a server may use before moves begin to queue.

_loop = asyncio.new_event_loop()


def together(jobs: Iterable[Coroutine[Any, Any, Any]]) -> Future[list[Any]]:
    """Start jobs beside the browser, which needs the main thread."""

    async def gather() -> list[Any]:
        return await asyncio.wait_for(asyncio.gather(*jobs), STAGE_LIMIT)

    return asyncio.run_coroutine_threadsafe(gather(), _loop)


async def arrive(student: Student, page_files: list[str]) -> tuple[float, float]:
    """Return the seconds until the student's server answers, and until the lesson has run."""
    began = time.monotonic()
    await student.log_in()
    started = time.monotonic() - began
    await student.open_lesson(page_files)
    await student.run_all()
    return started, time.monotonic() - began


def seconds_used(processes: Iterable[psutil.Process]) -> float:
    return sum(map(probes.processor_seconds, processes))


def megabytes(processes: Iterable[psutil.Process]) -> float:
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def figure(what: str, measured: str) -> Row:
    return Row(what, measured, "none", True)


def measure(hub: Hub, playwright: Any, count: int, seconds: float) -> Iterator[Row]:
    reader, began = Student(hub, "reader", LESSON), time.monotonic()
    together([reader.log_in()]).result()
    yield figure("Alone: the server starts", f"{time.monotonic() - began:.1f} s")
    browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
    lab = Lab(playwright, browser, hub.homes / "reader", reader.url, reader.token, None)
    with lab.open(LESSON) as notebook:
        yield figure("Alone: until the lesson has run", f"{time.monotonic() - began:.1f} s")
        fetched = notebook.page.evaluate(
            "performance.getEntriesByType('resource').map(e => e.name)"
        )
        paths = {url.removeprefix(reader.url) for url in fetched}
        page_files = ["/lab", *(path for path in paths if not ONE_USERS.search(path))]
        view = max(notebook.explorers(), key=lambda each: len(each.labels())).show()
        sliders = len(view.labels())

        def move_for(duration: float) -> list[float]:
            times: list[float] = []
            end = time.monotonic() + duration
            while time.monotonic() < end:
                times += probes.moves(view.root, 1, len(times) % sliders, PAUSE)
            return times

        notebook.command("docmanager:save")
        alone = move_for(seconds / 3)
        view.press("Reset")
        view.press("Pause")  # The browser shares the server's cores.

        students = [Student(hub, f"student{index}", LESSON) for index in range(count)]
        started, ready = np.transpose(together(arrive(s, page_files) for s in students).result())
        for what, times in [("the servers start", started), ("until the lesson has run", ready)]:
            measured = f"median {np.median(times):.0f} s, last {times.max():.0f} s"
            yield figure(f"{count} together: {what}", measured)
        theirs = [hub.processes_of(student.name) for student in students]
        everyone = [process for processes in theirs for process in processes]
        arriving, shared = seconds_used(everyone), seconds_used(hub.own_processes())
        yield figure("Processor time for a student to arrive", f"{arriving / count:.1f} s")

        view.press("Play")
        exploring = together(student.explore(seconds) for student in students)
        in_class = move_for(seconds)
        exploring.result()
        used = seconds_used([*everyone, *hub.own_processes()]) - arriving - shared
        yield ratio("A move in the browser: median", np.median(in_class), np.median(alone), "ms", 2)
        high = [float(np.percentile(times, 95)) for times in (in_class, alone)]
        yield ratio("A move in the browser: 95th percentile", high[0], high[1], "ms", 4)
        moves = [1000 * move for student in students for move in student.moves]
        measured = (
            f"median {np.median(moves):.0f} ms, 95th percentile {np.percentile(moves, 95):.0f}"
        )
        yield figure(f"The {len(moves)} scripted moves, with no drawing", measured)
        yield figure(
            "Processor time for a move, all included", f"{1000 * used / len(moves):.0f} ms"
        )
        load = used / count / seconds
        yield figure("Load of a student who is exploring", f"{load:.1%} of a core")

        each, servers = megabytes(everyone) / count, megabytes(own[0] for own in theirs) / count
        measured = f"{each:.0f} MB: server {servers:.0f}, kernel {each - servers:.0f}"
        yield Row("Memory for a student (PSS)", measured, "under 250", each < 250)
        real = megabytes(hub.processes_of(reader.name))
        yield figure("Memory for the student in the browser", f"{real:.0f} MB")
        fixed = megabytes(hub.own_processes())
        yield figure("Memory of the hub and its proxy", f"{fixed:.0f} MB")
        for size in SIZES:
            cores = max(2, math.ceil(size * load / BUSY_SHARE))
            measured = (
                f"{(fixed + size * each) / 1000:.1f} GB in use; {cores} cores, at most half busy; "
                f"on those, all have run the lesson after {size * arriving / count / cores:.0f} s"
            )
            yield figure(f"Sizing for {size}, in proportion to these {count}", measured)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hub", description=__doc__)
    parser.add_argument("--students", type=int, default=30, help="from 1 to 60 (default 30)")
    parser.add_argument(
        "--seconds", type=int, default=60, help="of sliders, 20 to 600 (default 60)"
    )
    chosen = parser.parse_args()
    if not (1 <= chosen.students <= 60 and 20 <= chosen.seconds <= 600):
        parser.error("--students must be from 1 to 60, and --seconds from 20 to 600")
    if psutil.virtual_memory().available < (needed := 1e9 + 3e8 * chosen.students):
        parser.error(f"{chosen.students} students need about {needed / 1e9:.0f} GB of free memory")
    print(f"{chosen.students} scripted students and one browser, on {os.cpu_count()} cores\n")
    threading.Thread(target=_loop.run_forever, daemon=True).start()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        running_hub(Path(folder)) as hub,
        sync_playwright() as playwright,
    ):
        return print_table(measure(hub, playwright, chosen.students, chosen.seconds))


if __name__ == "__main__":
    sys.exit(main())
