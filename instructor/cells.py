"""What can be told about a cell of Python without running it."""

import ast
import re
import symtable
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from .common import digest

# A line such as `speed = ...`, which holds the place of an answer.
PLACEHOLDER = re.compile(r"^(\w+) *= *\.\.\. *(#.*)?$", re.MULTILINE)
LABEL = re.compile(r"\*\*.*\*\*|#+ .*")  # a line of Markdown in bold, or a heading
_PARSER = threading.Lock()  # Neither `ast.parse` nor `catch_warnings` is safe across threads.


@lru_cache(maxsize=128)
def parse(source: str) -> ast.Module | None:
    """Return a cell's syntax tree, magics and shell lines aside, or None if it has none."""
    plain = re.sub(r"(?m)^([ \t]*)(%time +|[%!].*)", r"\1pass;", source)
    for text in (source, plain):
        try:
            with _PARSER, warnings.catch_warnings(action="ignore"):
                return ast.parse(textwrap.dedent(text))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def bound_names(source: str) -> set[str]:
    """Return the global names that a cell assigns, defines or imports."""
    return names_bound_by(tree) if (tree := parse(source)) else set()


def names_bound_by(statement: ast.AST) -> set[str]:
    """Return the same for one statement."""
    names = set()
    pending = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            pending.extend(ast.iter_child_nodes(node))
    return names


def changed_names(source: str) -> set[str]:
    """Return the names whose objects a cell may change, as by `a[0] = 1` or `a.append(1)`."""
    names = set()
    for node in ast.walk(parse(source) or ast.Pass()):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            node = node.value.func  # A method whose result is not kept is called for its effect.
        elif not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            continue
        if isinstance(node, ast.Attribute | ast.Subscript):
            names.update(re.findall(r"^\w+", ast.unparse(node)))
    return names


def global_symbols(source: str) -> list[symtable.Symbol]:
    """Return each use of a global name in one of the instructor's cells, in functions too."""
    symbols, tables = [], []
    if tree := parse(source):
        with _PARSER, suppress(SyntaxError):
            tables.append(symtable.symtable(ast.unparse(tree), "cell", "exec"))
    while tables:
        table = tables.pop()
        symbols += [symbol for symbol in table.get_symbols() if symbol.is_global()]
        tables += table.get_children()
    return symbols


def read_names(source: str) -> set[str]:
    """Return the global names whose values a cell uses."""
    return {symbol.get_name() for symbol in global_symbols(source) if symbol.is_referenced()}


def line_key(line: str) -> str:
    """Return a short digest of a line, by which a copy remembers what it was released with."""
    return digest(line.strip())[:8]


def typed_ids(source: str) -> Iterator[str]:
    """Yield each id that a cell gives to `student_id`, even without quotes or with curly ones."""
    line = r"""(?m)^[ \t]*student_id *(?:: *str *)?=(?!=) *(?:["'“‘](.*?)["'”’]|(\d\w*))"""
    for quoted, bare in re.findall(line, source):
        typed = (quoted or bare).strip(" \t\"'")
        if typed.strip("."):
            yield typed


def number_recipes(source: str) -> set[str]:
    """Return the label and ranges of each call of `own_numbers`, however it is laid out."""
    tree = parse(source) if "own_numbers" in source else None
    return {
        ", ".join(map(ast.unparse, [*node.args[1:], *node.keywords]))
        for node in (ast.walk(tree) if tree else ())
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("own_numbers")
    }
