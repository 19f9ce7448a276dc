"""What can be told about a cell of Python without running it."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator

# A line such as `speed = ...`, which holds the place of an answer.
PLACEHOLDER = re.compile(r"^(\w+) *= *\.\.\. *(#.*)?$", re.MULTILINE)


def parse(source: str) -> ast.Module | None:
    """Return a cell's syntax tree, magics and shell lines aside, or None if it has none."""
    plain = re.sub(r"(?m)^([ \t]*)(%time +|[%!].*)", r"\1pass;", source)
    for text in (source, plain):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(textwrap.dedent(text))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def bound_names(source: str) -> set[str]:
    """Return the global names that a cell assigns, defines or imports."""
    names = set()
    pending: list[ast.AST] = [tree] if (tree := parse(source)) else []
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
