"""Run one rebuilt notebook, inside a process of its own that the runner watches.

Cells run a statement at a time in an IPython shell, so magics work, and the runner knows which
statement to leave out if it has to stop this process and start another.
"""

import ast
import asyncio
import builtins
import gc
import inspect
import json
import math
import mimetypes
import os
import signal
import sys
import tempfile
from collections.abc import Collection
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import IPython.core.completerlib  # noqa: F401  Imported once here, where the fork server shares it.
import matplotlib.pyplot  # noqa: F401
import numpy as np
import psutil
import scipy.integrate
import scipy.optimize
import sympy as sp
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import pendulum_kit as pk
from pendulum_kit import coursework

from .. import marking
from ..cells import bound_names, changed_names
from ..common import MEGABYTE, InputError, Limits
from ..marking import UNAVAILABLE, Score, crashed, lost
from . import processes
from .confine import confine, require_confinement
from .copies import copies

sp.simplify(sp.sin(sp.Symbol("x")) ** 2 + 1)  # SymPy imports much more on first use
mimetypes.init()  # It reads files in /etc, which confined code cannot.
with suppress(InputError):
    require_confinement()  # loads its libraries, once for every notebook
gc.freeze()  # or the collector would touch, and so copy, every page shared with the fork server


class _Shell(InteractiveShell):
    """A shell with no screen, which does not let `!pip install` change the instructor's Python."""

    def enable_gui(self, gui: object = None) -> None:
        pass

    def system(self, cmd: str) -> None:
        pass

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in ("matplotlib", "pip", "conda", "mamba", "micromamba", "uv", "timeit"):
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)


def work(
    pipe: Connection, job: dict[str, Any], stops: dict[str, Any], folder: str, limits: Limits
) -> None:
    """Run a job and send back its marks. `stops` holds the statements that ended earlier tries."""
    _isolate(folder)
    processes.supervise(pipe)
    if limits.confined:
        confine(folder)
    run = _Run(pipe, job, stops, limits.memory_mb * MEGABYTE)
    run.send(result=run.everything())
    processes.leave()


def _isolate(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the grader, not a failed cell
    os.chdir(folder)
    os.environ["IPYTHONDIR"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a stricter limit is already in force
            resource.setrlimit(resource.RLIMIT_FSIZE, (2**28, 2**28))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115

    def no_input(prompt: object = "") -> str:
        raise EOFError("input() has nobody to answer it during marking")

    builtins.input = no_input


class _Run:
    """The student's namespace, and beside it the values that our own cells gave."""

    def __init__(
        self, pipe: Connection, job: dict[str, Any], stops: dict[str, Any], memory: float
    ) -> None:
        self.pipe, self.job, self.stops, self.memory = pipe, job, stops, memory
        self.shell = _Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
        self.names: dict[str, Any] = self.shell.user_ns
        self.ours: dict[str, Any] = {}  # from the given cells
        self.trusted: dict[str, Any] = {}  # from those and the tests
        self.answer_names = set(job["answer_names"])
        libraries = [builtins, math, np, np.testing, np.linalg, sp, pk, coursework, marking]
        libraries += [scipy.integrate, scipy.optimize]
        self.libraries = [(vars(module), dict(vars(module))) for module in libraries]
        self.process = psutil.Process()
        self.marks: dict[str, dict[str, Any]] = {}
        self.errors: dict[int, dict[str, Any]] = {}

    def send(self, **message: object) -> None:
        self.pipe.send_bytes(json.dumps(message).encode())

    def everything(self) -> dict[str, Any]:
        steps = self.job["steps"]
        for index, step in enumerate(steps):
            self.step(index, step, "first")
        # A cell may have failed only because what it needs now comes later in the notebook.
        retest = self.job["retest"]
        while retest and (failed := [i for i, e in self.errors.items() if not e["stopped"]]):
            for index in failed:
                self.step(index, steps[index], "again")
            if all(index in self.errors for index in failed):
                break
        for index, step in enumerate(steps):
            mark = self.marks.get(step["question"]) if step["kind"] == "test" else None
            stopped = f"first {index}" in self.stops
            if retest and mark and mark["mark"] < step["points"] and not stopped:
                self.step(index, step, "again")
        return {"marks": self.marks, "errors": list(self.errors.values()), **self.numbers()}

    def numbers(self) -> dict[str, dict[str, str]]:
        """Return the student's own numbers, and those of their answers that are numbers."""
        drawn = [v._asdict() for v in self.ours.values() if type(v).__name__ == "Numbers"]
        results = {}
        for name in self.answer_names & self.names.keys():
            value = self.names[name]
            if isinstance(value, int | float | np.number | np.ndarray | sp.Expr):
                with suppress(Exception):  # a formula, or more than one number
                    results[name] = f"{float(np.asarray(value).item()):.5g}"
        own = {name: f"{value:g}" for numbers in drawn for name, value in numbers.items()}
        return {"own_numbers": own, "results": results}

    def step(self, index: int, step: dict[str, Any], attempt: str) -> None:
        key = f"{attempt} {index}"
        if step["kind"] == "test":
            mark = self.test(key, step)
            if mark["mark"] > self.marks.get(step["question"], {"mark": -1})["mark"]:
                self.marks[step["question"]] = mark
            return
        try:
            if step["kind"] == "given":
                self.given(key, step["source"])
            else:
                self.execute(key, step["source"], self.names)
            self.errors.pop(index, None)
        except BaseException as error:
            stopped = str(error) if isinstance(error, _Stopped) else ""
            text = f"A cell {stopped}." if stopped else f"{type(error).__name__}: {error}"[:300]
            if "'ellipsis'" in text:
                text = "This needs an earlier answer, which is missing."
            self.errors[index] = {
                "question": step["question"],
                "kind": step["kind"],
                "stopped": stopped,
                "skipped": isinstance(error, UNAVAILABLE),
                "type": type(error).__name__,
                "text": text,
                "source": step["source"][:2000],
            }

    def given(self, key: str, source: str) -> None:
        """Run one of our cells on our values, even if the student has reused their names."""
        bound = bound_names(source) | (changed_names(source) & self.ours.keys())
        theirs = {n: self.names[n] for n in self.ours.keys() & self.names.keys() - bound}
        self.names.update(copies(self.ours))
        try:
            self.execute(key, source, self.names)
        finally:
            kept = copies(self.kept(bound, self.names))
            self.ours.update(kept)
            self.trusted.update(kept)
            self.names.update(theirs)

    def test(self, key: str, step: dict[str, Any]) -> dict[str, Any]:
        """Run a test on copies of our values: it neither trusts the student's nor leaves its own.

        It runs in a copy of the namespace, unless the tests set globals for the student's
        functions to see. Then it runs in the namespace itself, which is put back afterwards.
        """
        for module, original in self.libraries:  # undoes `math.isclose = ...` and the like
            module.update(original)
        shadows = vars(builtins).keys() - self.answer_names
        before = dict(self.names)
        scope = {n: value for n, value in before.items() if n not in shadows} | self.trusted
        shared = set(self.job["shared"])
        if shared:
            scope = _refill(self.names, scope)
        scope.update(copies({n: self.trusted[n] for n in self.ours}, moving=(self.names, scope)))
        try:
            value = self.execute(key, step["source"], scope, shared=shared)
            score = _as_score(value, step["points"])
        except _Stopped as stop:
            score = lost(step["points"], "stopped", f"Testing this answer {stop}.", judged=False)
        except BaseException as error:
            # The message of a hidden assertion may hold the expected value.
            text = str(error) if isinstance(error, AssertionError) else ""
            if text and text in step["visible"]:
                score = lost(step["points"], text, text)
            else:
                score = crashed(step["points"], error)
        bound = self.kept(bound_names(step["source"]), scope)
        lasting = {name: bound[name] for name in shared & bound.keys()}
        visible = {name: scope[name] for name in bound_names(step["visible"]) if name in scope}
        self.trusted.update(bound)
        self.ours.update({name: lasting[name] for name in lasting.keys() & self.ours.keys()})
        if shared:
            _refill(self.names, before)
        self.names.update(copies(lasting | visible))
        return {"mark": min(float(score), step["points"]), "faults": score.faults}

    def kept(self, names: set[str], scope: dict[str, Any]) -> dict[str, Any]:
        return {name: scope[name] for name in names - self.answer_names if name in scope}

    def execute(
        self, key: str, source: str, scope: dict[str, Any], *, shared: Collection[str] = ()
    ) -> Any:
        """Run a cell, and return the value of its last line as Jupyter would show it.

        A test that sets `shared` globals goes on to its end even if it fails, and a statement
        that fails sets none of them, so that later questions get the values meant for them.
        """
        stop_at, cause = self.stops.get(key, (None, ""))
        self.send(step=key, statement=-1)
        if stop_at == -1:
            raise _Stopped(cause)
        value = None
        deferred: Exception | None = None
        for number, node in enumerate(ast.parse(self.shell.transform_cell(source), "cell").body):
            if number == stop_at:
                raise _Stopped(cause)
            self.send(step=key, statement=number)
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            if isinstance(node, ast.Expr):
                code = compile(ast.Expression(node.value), "cell", "eval", flags)
            else:
                code = compile(ast.Module([node], []), "cell", "exec", flags)
            full, before = False, {name: scope[name] for name in shared if name in scope}
            try:
                value = eval(code, scope)
                if code.co_flags & inspect.CO_COROUTINE:
                    value = asyncio.run(value)
            except MemoryError:
                full = True
            except UNAVAILABLE as error:
                # The student had this package, file or keyboard, and so saw the rest of it run.
                deferred = deferred or error
            except Exception as error:
                deferred = deferred or error
                scope.update(before)
                if not shared:
                    break
            finally:
                if os.getpid() != self.process.pid:  # the student forked
                    os._exit(0)
                if full or self.process.memory_info().rss > self.memory:
                    self.send(memory=True)
                    processes.leave()
        if deferred:
            raise deferred
        return value


class _Stopped(BaseException):
    """Stands in for the statement that ended an earlier try."""


def _refill(namespace: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Change what a namespace holds, for the functions that were defined in it as well."""
    for name in namespace.keys() - values.keys():
        del namespace[name]
    namespace.update(values)
    return namespace


def _as_score(value: Any, points: float) -> Score:
    """As in nbgrader, a test may end with the marks earned. Unlike there, False earns none."""
    if isinstance(value, Score):
        return value
    if isinstance(value, bool | np.bool_ | np.ndarray | sp.logic.boolalg.BooleanAtom):
        value = points if np.all(value) else 0
    if not isinstance(value, int | float | np.number | sp.Number) or value >= points:
        return Score(points, [])
    earned = float(value) if value > 0 else 0.0
    return Score(earned, crashed(points - earned, AssertionError()).faults)
