"""Run jobs in separate processes, within limits of time and memory."""

import json
import math
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any
from unittest import mock

from ..common import MEGABYTE, ROOT, Limits
from . import processes

MOST_STOPS = 10
PATIENCE = 3  # a cell that waits, and so uses no processor, gets this many times its seconds
_STARTUP_SECONDS = 300
# On Linux a notebook gets only these variables, as any other may hold the instructor's secrets.
_NEEDED = re.compile(r"PATH|HOME|LANG|TZ|TMPDIR|(LC_|LD_|PYTHON|MPL|XDG_).*")
_DIED = "killed the kernel"
_PROCESSES = threading.Lock()  # multiprocessing's list of children is not safe across threads


class RunFailed(Exception):
    """No mark from this run can be trusted."""


class Runner:
    """Runs jobs from any number of threads. Set `cancelled` to end them all."""

    def __init__(self, limits: Limits, *, fork: bool = sys.platform == "linux") -> None:
        self.limits = limits
        self.cancelled = threading.Event()
        # One process imports the scientific libraries, and each job starts as a copy of it.
        # macOS's system libraries are not safe to copy so, and Windows cannot.
        self.context: Any = multiprocessing.get_context("forkserver" if fork else "spawn")
        if fork:
            self.context.set_forkserver_preload(["instructor.run.worker"])

    def run(self, job: dict[str, Any], data: dict[str, Path]) -> dict[str, Any]:
        """Return the marks. A statement that has to be stopped is left out of the next try.

        `data` are the files to copy into its folder, by their names there.
        The result is `repeatable` unless something outside the notebook may have stopped it.
        """
        stops: dict[str, tuple[int, str]] = {}
        deaths: list[tuple[str | None, int | None]] = []
        repeatable = True
        while max(len(stops), len(deaths)) <= MOST_STOPS:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                for name, path in data.items():
                    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, Path(folder, name))
                last = self._try(job, stops, folder)
            if "result" in last:
                return {**last["result"], "repeatable": repeatable}
            place = (last.get("step"), last.get("statement"))
            if last["cause"] == _DIED and place not in deaths:
                deaths.append(place)  # A statement is blamed only if the process dies there twice.
                continue
            if "step" not in last or last["statement"] == stops.get(last["step"], [None])[0]:
                raise RunFailed(f"its process {last['cause']} outside any cell")
            stops[last["step"]] = (last["statement"], last["cause"])
            repeatable &= last["cause"] != _DIED and not last.get("waited")
        raise RunFailed(f"it had to be stopped over {MOST_STOPS} times")

    def _try(self, job: dict[str, Any], stops: dict[str, Any], folder: str) -> dict[str, Any]:
        ours, theirs = self.context.Pipe(duplex=False)
        process = self.context.Process(target=_work, args=(theirs, job, stops, folder, self.limits))
        with _PROCESSES:
            _start(process)
        theirs.close()
        try:
            return self._watch(ours, process.pid)
        finally:
            ours.close()
            processes.kill(process.pid)
            with _PROCESSES:
                process.join()
                process.close()

    def _watch(self, pipe: Any, pid: int) -> dict[str, Any]:
        """Follow a process to its result, or to its last statement and the cause of stopping."""
        last: dict[str, Any] = {}
        limits = self.limits
        too_big = f"needed more than {limits.memory_mb:g} MB of memory"
        began = looked = time.monotonic()
        used_before, family, counted = None, [], -math.inf
        while not self.cancelled.is_set():
            try:
                message = json.loads(pipe.recv_bytes(MEGABYTE)) if pipe.poll(0.05) else {}
            except (EOFError, OSError, ValueError):
                return {**last, "cause": _DIED}
            if "result" in message:
                return dict(message)
            if "memory" in message:
                return {**last, "cause": too_big}
            now = time.monotonic()
            if message.get("statement") == -1:
                began, used_before = now, None
            last = message or last
            if now - looked < 0.05:
                continue
            looked = now
            if last and now - counted > 0.5:
                family, counted = processes.family(pid), now
            used, memory = processes.usage(family)
            used_before = used if used_before is None else used_before
            if memory > limits.memory_mb * MEGABYTE:
                return {**last, "cause": too_big}
            if not last:
                if now - began > _STARTUP_SECONDS:
                    return {"cause": "did not start"}
            elif used - used_before > limits.seconds or now - began > PATIENCE * limits.seconds:
                cause = f"ran past the time limit of {limits.seconds:g} s"
                return {**last, "cause": cause, "waited": used - used_before <= limits.seconds}
        raise KeyboardInterrupt


def _work(*arguments: Any) -> None:
    from .worker import work  # here, so that the grader itself need not load what it loads

    work(*arguments)


def _start(process: Any) -> None:
    """Start a process with one core's worth of threads, no screen and repeatable hashing."""
    settings = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    settings |= {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "PYTHONPATH": path}
    kept = {k: v for k, v in os.environ.items() if sys.platform != "linux" or _NEEDED.fullmatch(k)}
    with mock.patch.dict(os.environ, kept | settings, clear=True):
        process.start()
