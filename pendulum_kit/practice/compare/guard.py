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
from typing import Any

import numpy as np

KIT = str(Path(__file__).parents[2])
_INSTALLED = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
_LIBRARIES = (*_INSTALLED, str(Path(np.__file__).parents[1]), KIT, "<frozen", "<lambdifygenerated")


class Endless(BaseException):
    """The work was stopped. Not an `Exception`, so ``except Exception`` lets it through."""


def is_library(filename: str) -> bool:
    """Tell installed code, the kit included, from what a student typed."""
    return filename.startswith(_LIBRARIES)


def counted(
    work: Callable[[], Any], limit: int, *, also: str = "", every_call: bool = False
) -> tuple[Any, int]:
    """Return the result of `work` and its number of steps, or raise `Endless` beyond `limit`.

    A step is a line of a student's code or of the file `also`, or with `every_call` any call.
    """
    steps, previous = 0, sys.gettrace()

    def step(frame: Any, event: str, argument: Any) -> Any:
        nonlocal steps
        file = frame.f_code.co_filename
        if event == "call" and not every_call and file != also and is_library(file):
            return None
        if (steps := steps + 1) > limit:
            raise Endless
        return None if every_call else step

    sys.settrace(step)
    try:
        result = work()
    finally:
        sys.settrace(previous)
    if steps > limit:  # The work caught the stop, and went on.
        raise Endless
    return result, steps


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
