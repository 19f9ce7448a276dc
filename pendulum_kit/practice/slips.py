"""Plain words for the Python errors that beginners meet when they type mathematics.

``x^2`` and ``np.sin(x)`` fail in the student's own line, before any check is called, so in a
notebook these errors, and no others, are shown as a sentence in place of a traceback.
"""

import linecache
import math
import re
import sys
import traceback
from types import TracebackType
from typing import Any

from pendulum_kit.practice.compare.guard import is_library
from pendulum_kit.practice.feedback import Finding, plain, quote

CARET = Finding("caret", f"In Python a power is written {quote('x**2')}, not {quote('x^2')}.")
_SYMPY_SPELLING = {"fabs": "Abs", "arctan2": "atan2", "arcsin": "asin", "arccos": "acos"}
_SYMPY_SPELLING["arctan"] = "atan"
_NUMERIC = "(?:a(?:rc)?)?(?:sin|cos|tan)[h2]?|sqrt|exp|log"


def recognise(error: BaseException) -> Finding | None:
    """Explain `error` if it is one of the usual slips, made in a student's own line."""
    frames = list(traceback.walk_tb(error.__traceback__))
    while frames and frames[-1][0].f_globals.get("__name__", "").startswith("sympy."):
        frames.pop()
    if not frames or not isinstance(error, TypeError | AttributeError):
        return None
    frame, line_number = frames[-1]
    if is_library(frame.f_code.co_filename):
        return None
    text, line = str(error), linecache.getline(frame.f_code.co_filename, line_number)
    if re.match(r"unsupported operand type\(s\) for \^:|ufunc 'bitwise_xor' not supported", text):
        return None if re.search(r"'(frozenset|set|str|list|dict)'", text) else CARET
    match = re.search(rf"type (\w+) which has no callable ({_NUMERIC}) method", text)
    if match and match[1] not in (
        "str",
        "NoneType",
        "ellipsis",
        "int",
        "float",
        "list",
        "function",
    ):
        return _numeric_on_symbol("NumPy's", match[2])
    if text.endswith("has no attribute 'arctan2'"):
        return _numeric_on_symbol("NumPy's", "arctan2")
    if text == "Cannot convert expression to float":
        for owner, name in re.findall(rf"(?:(\w+)\.)?\b({_NUMERIC})\(", line):
            called = frame.f_globals.get(owner or name)
            if called is math or (not owner and called is getattr(math, name, math)):
                return _numeric_on_symbol("The math module's", name)
    return None


def _numeric_on_symbol(whose: str, name: str) -> Finding:
    return Finding(
        "numeric-function",
        f"{whose} {quote(name)} works only on numbers, and was given a SymPy expression. "
        f"Use SymPy's: {quote('sp.' + _SYMPY_SPELLING.get(name, name))}.",
    )


def explain_in_notebook() -> None:
    """Install the hook, if IPython is running and nobody else has one."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if shell is not None and not shell.custom_exceptions:
        shell.set_custom_exc((TypeError, AttributeError), _show)


def _show(
    shell: Any, kind: type, error: Any, trace: TracebackType, tb_offset: int | None = None
) -> None:
    if finding := recognise(error):
        own = [step for step in traceback.extract_tb(trace) if not is_library(step.filename)][-1]
        lines = [plain(finding.message), f"Line {own.lineno}:  {own.line}"]
        error._render_traceback_ = lambda: lines
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)
