"""Run a student's code quietly, and stop it if it does not finish.

Steps are counted, so the verdict does not depend on the machine. Only an interrupt of the kernel
stops a loop that hides the stop with a bare ``except``, or one endless operation such as 9**9**9.
"""

import contextlib
import io
import sys
import sysconfig
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

KIT = str(Path(__file__).parents[2])
_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(np.__file__).parents[1]),
    KIT,
    "<frozen",
    "<lambdifygenerated",
)


class Endless(BaseException):
    """The work was stopped. Not an `Exception`, so ``except Exception`` lets it through."""


def is_library(filename: str) -> bool:
    """Tell installed code, the kit included, from what a student typed."""
    return filename.startswith(_LIBRARIES)


class Budget:
    """Counts lines of a student's code and of the file `also`, or with `libraries` every call."""

    def __init__(self, steps: int, *, libraries: bool = False, also: str = "") -> None:
        self.steps, self.used, self.libraries, self.also = steps, 0, libraries, also

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call `function` with a full budget, and raise `Endless` if it runs out."""
        self.used = 0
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


@contextlib.contextmanager
def silence() -> Iterator[None]:
    """Drop whatever is printed, and all warnings."""
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield
