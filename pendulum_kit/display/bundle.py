"""Join the player's ES modules into one script, since a notebook cannot fetch them one by one."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

FOLDER = Path(__file__).with_name("player")
_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"([\w./]+\.js)";\n', re.MULTILINE)
# What need not travel: comments on lines of their own, indentation, and the word `export`.
_SURPLUS = re.compile(r"^ */\*\*(?s:.*?)\*/\n|^ *//.*\n|^export |^ +|^\n", re.MULTILINE)


@cache
def script(entry: str) -> str:
    """Return a module, its namesake in jupyterlab/ if there is one, and all that they import.

    Their top-level names must all differ.
    """
    modules: dict[Path, str] = {}

    def visit(path: Path) -> None:
        if path not in modules:
            source = path.read_text(encoding="utf-8")
            for dependency in _IMPORT.findall(source):
                visit((path.parent / dependency).resolve())
            modules[path] = _SURPLUS.sub("", _IMPORT.sub("", source))

    for path in [*FOLDER.glob(f"jupyterlab/{entry}"), FOLDER / entry]:
        visit(path.resolve())
    return "".join(modules.values())


@cache
def shared(entry: str, name: str) -> str:
    """Return an expression for a module's function, which all the players on a page share.

    The browser then optimises one copy of the code, and not one for each player.
    """
    source = script(entry)
    key = f"pk_{sha256(source.encode()).hexdigest()[:16]}"
    return f"(globalThis.{key} ??= (() => {{{source}return {name};}})())"


@cache
def stylesheet() -> str:
    """Return the styles of the player and its sliders."""
    sheets = sorted(FOLDER.rglob("*.css"))
    return "".join(_SURPLUS.sub("", sheet.read_text(encoding="utf-8")) for sheet in sheets)
