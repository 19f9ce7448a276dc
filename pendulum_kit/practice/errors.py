"""In a notebook, show an error that we can explain as one sentence and the student's own line.

Those are the errors that the kit raises on purpose, and the ones that beginners meet when they type
mathematics. Any other keeps its traceback, and ``%tb`` shows that of the last error in full.
"""

import dis
import linecache
import math
import re
import traceback
from types import TracebackType
from typing import Any

import sympy as sp
from IPython import get_ipython

from .compare.guard import KIT, is_library
from .feedback import Finding, plain, quote

CARET = Finding("caret", f"In Python a power is written {quote('x**2')}, not {quote('x^2')}.")
_NUMERIC = "(?:a(?:rc)?)?(?:sin|cos|tan)[h2]?|sqrt|exp|log"
_CHOICE = 'A choice is text, so it needs quotation marks, as in `guess = "more"`.'
_TIMES = "Python needs a `*` for every product, as in `2 * m * (g + a)`."
_CASES = (
    "Python's `if`, `max` and `min`, and `np.sign`, need numbers, and were given a SymPy "
    "expression. Use `sp.Piecewise`, `sp.Max`, `sp.Min` or `sp.sign`."
)
_BAD = r"(?:character '|decimal literal .*\d)"  # After a digit, Python 3.11.2 blames the number.
_TYPING = {  # What Python says of a line that it cannot read, followed by the line
    f"{_BAD}[°˚]": "Python has no degree sign. Type the number alone if the question asks "
    "for degrees. Otherwise convert it to radians, as in `sp.rad(30)`.",
    f"{_BAD}[²³]": plain(CARET.message).replace("x^2", "x²"),
    f"{_BAD}[−–×·÷√]": "Write mathematics with the keys `-`, `*` and `/`, and `sp.sqrt(x)`.",
    r"guess\w* *= *[^\"']*$": _CHOICE,
    "invalid decimal literal": _TIMES,
}


def recognise(error: BaseException) -> Finding | None:
    """Explain `error` if it is one of the usual slips, made in a student's own line."""
    frames = list(traceback.walk_tb(error.__traceback__))
    while frames and frames[-1][0].f_globals.get("__name__", "").startswith("sympy."):
        frames.pop()
    if not frames or is_library(frames[-1][0].f_code.co_filename):
        return None
    frame, number = frames[-1]
    text, line = str(error), linecache.getline(frame.f_code.co_filename, number)
    if isinstance(error, NameError):
        name = _in_sympy(error.name or "")
        if re.search(rf"(guess\w* *=|\.commit\(|\.reveal\() *{error.name}\b", line):
            return Finding("text", _CHOICE)
        if re.fullmatch(f"{_NUMERIC}|ln|pi|Abs|sign|Eq|Matrix|diff", name) and hasattr(sp, name):
            words = f"Python does not know {quote(error.name)} alone. Write {quote('sp.' + name)}."
            return Finding("numeric-function", words)
    if re.match(r"unsupported operand type\(s\) for \^:|ufunc 'bitwise_xor' not supported", text):
        return None if re.search(r"'(frozenset|set|str|list|dict)'", text) else CARET
    if text.startswith("cannot determine truth value of Relational"):
        return Finding("numeric-function", _CASES)
    if isinstance(error, sp.NonSquareMatrixError) and "**" in line:
        return Finding("product", "A vector has no powers. Its length squared is `v.dot(v)`.")
    if re.match("'(Symbol|Add|Mul|Pow)' object is not callable", text):
        return Finding("product", _TIMES)
    # NumPy looks for a method of that name. Python's own types lack it too, and are lower case.
    names = re.findall(rf"type [A-Z](?!oneType)\w* which has no callable ({_NUMERIC}) method", text)
    names += re.findall("has no attribute '(arctan2)'$", text)
    if text == "Cannot convert expression to float":
        for owner, name in re.findall(rf"(?:(\w+)\.)?\b({_NUMERIC})\(", line):
            if frame.f_globals.get(owner or name) in (math, getattr(math, name, math)):
                names.append(name)
    for name in names:
        words = f"This {quote(name)} works only on numbers, and was given a SymPy expression."
        return Finding("numeric-function", f"{words} Use {quote('sp.' + _in_sympy(name))}.")
    return None


def _in_sympy(name: str) -> str:
    return name.replace("arc", "a").replace("π", "pi")


def explain_in_notebook() -> None:
    """Install the hook, if IPython is running and nobody else has one."""
    if (shell := get_ipython()) is not None and not shell.custom_exceptions:
        shell.set_custom_exc((Exception,), _show)


def _show(shell: Any, kind: type, error: Any, trace: TracebackType, tb_offset: Any = None) -> None:
    own = own_lines(trace)
    if isinstance(error, SyntaxError):  # IPython shows only its line already.
        said = f"{error.msg} {error.text}".strip()
        error.msg = next((why for sign, why in _TYPING.items() if re.search(sign, said)), error.msg)
    elif own and ((slip := recognise(error)) or _is_deliberate(trace)):
        sentence = plain(slip.message) if slip else f"{kind.__name__}: {error}"
        error._render_traceback_ = lambda: [sentence, f"Line {own[-1].lineno}:  {own[-1].line}"]
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=bool(own))
    vars(error).pop("_render_traceback_", None)


def own_lines(trace: TracebackType | None) -> list[traceback.FrameSummary]:
    """List the steps of a traceback that are in the student's own code."""
    return [s for s in traceback.extract_tb(trace) if s.line and not is_library(s.filename)]


def _is_deliberate(trace: TracebackType) -> bool:
    """Tell whether an error began at one of the kit's own ``raise`` statements."""
    while trace.tb_next:
        trace = trace.tb_next
    code = trace.tb_frame.f_code
    is_raise = dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
    return is_raise and code.co_filename.startswith(KIT)
