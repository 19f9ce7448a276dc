"""Keep track of whatever a student's code starts, so that none of it outlives its marking."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil

_SUPERVISED = sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36


def supervise(pipe: Connection) -> None:
    """Return in the process that is to run the student's code, which ends if the grader does.

    On Linux that is a child of this one. This one stays behind to adopt and end every process
    that the child leaves, even one that has a session of its own.
    """
    if sys.platform != "win32":
        os.setsid()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if child := os.fork():
            pipe.close()
            threading.Thread(target=_end_with_the_grader, daemon=True).start()
            os.waitpid(child, 0)
            leave()
    else:
        threading.Thread(target=_end_with_the_grader, daemon=True).start()


def leave() -> None:
    """End this process and those under it, without waiting for any thread."""
    _kill_descendants(os.getpid())
    os._exit(0)


def kill(pid: int) -> None:
    """End a process that called `supervise`, and everything under it."""
    _kill_descendants(pid)
    with suppress(psutil.Error):
        psutil.Process(pid).kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def family(pid: int) -> list[psutil.Process]:
    """Return a student's processes. This is slow, as it reads every process on the computer."""
    with suppress(psutil.Error):
        return _descendants(pid) + ([] if _SUPERVISED else [psutil.Process(pid)])
    return []


def usage(members: list[psutil.Process]) -> tuple[float, int]:
    """Return the processor seconds and the bytes of memory of these processes."""
    seconds, memory = 0.0, 0
    for member in members:
        with suppress(psutil.Error):
            seconds += sum(member.cpu_times()[:2])
            memory += member.memory_info().rss
    return seconds, memory


def _end_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        leave()


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _kill_descendants(pid: int) -> None:
    killed: set[psutil.Process] = set()
    while living := set(_descendants(pid)) - killed:  # one may start another meanwhile
        for member in living:
            with suppress(psutil.Error):
                member.kill()
        killed |= living
