"""Run code that may never finish, without signals, on any platform and from any thread.

Steps are counted, so the verdict does not depend on the machine. A clock backs that up for code
that sleeps, or that swallows the interruption with a bare ``except``. Nothing in one process can
stop a single endless operation inside the interpreter, such as ``9**9**9``.
"""

import contextlib
import ctypes
import io
import sys
import sysconfig
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(np.__file__).parents[1]),
    str(Path(__file__).parents[2]),
    "<frozen",
    "<lambdifygenerated",
)


class Endless(BaseException):
    """The work was stopped. Not an `Exception`, so ``except Exception`` lets it through."""


def is_library(filename: str) -> bool:
    """Tell installed code, the kit included, from what a student typed."""
    return filename.startswith(_LIBRARIES)


def restart_clock() -> None:
    """Tell `quietly` that its work is making progress, however busy the machine is."""
    if isinstance(worker := threading.current_thread(), _Worker):
        worker.calls += 1


class Budget:
    """Counts lines of a student's code and of the file `also`, or with `libraries` every call."""

    def __init__(self, steps: int, *, libraries: bool = False, also: str = "") -> None:
        self.steps, self.used, self.libraries, self.also = steps, 0, libraries, also

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call `function` with a full budget, and raise `Endless` if it runs out."""
        self.used = 0
        restart_clock()
        previous = sys.gettrace()
        sys.settrace(self._enter)
        try:
            result = function(*arguments)
        finally:
            sys.settrace(previous)
        if self.used > self.steps:
            raise Endless
        return result

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.libraries:
            self._step(frame, event, argument)
            return None
        filename = frame.f_code.co_filename
        return None if is_library(filename) and filename != self.also else self._step

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.used += 1
        if self.used > self.steps:
            raise Endless
        return self._step


def quietly(work: Callable[[], Any], *, seconds: float = 5.0) -> Any:
    """Return ``work()``, with its printing and warnings dropped.

    Raise `Endless` if `seconds` pass with no call of `restart_clock`.
    """
    results: list[Any] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            with np.errstate(all="ignore"):
                results.append(work())
        except BaseException as error:
            errors.append(error)

    worker = _Worker(target=run, daemon=True)
    with (
        contextlib.redirect_stdout(_Sink()),
        contextlib.redirect_stderr(_Sink()),
        warnings.catch_warnings(action="ignore"),
    ):
        worker.start()
        try:
            seen = -1
            while worker.is_alive() and worker.calls != seen:
                seen = worker.calls
                worker.join(seconds)
        finally:
            late = worker.is_alive()
            _stop(worker)
    if late:
        raise Endless
    if errors:
        raise errors[0]
    return results[0]


def _stop(worker: threading.Thread) -> None:
    # A bare `except` can swallow the interruption, so repeat it until it lands outside the `try`.
    for _ in range(100):
        if not worker.is_alive():
            return
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(worker.ident or 0), ctypes.py_object(Endless)
        )
        worker.join(0.005)


class _Worker(threading.Thread):
    calls = 0


class _Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
