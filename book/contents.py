"""Which files of the repository are pages of the book, and where the links between them lead.

A *source* is a file's path from the top of the repository, such as ``notebooks/glossary.md``.
"""

import posixpath
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from pendulum_kit.cli import REFERENCE

_PARTS = {
    "Lessons": ["notebooks/[0-9]*.ipynb"],
    "Problem sets": ["notebooks/problems/*.ipynb"],
    "Reference": ["notebooks/glossary.md", *(f"docs/{name}" for name in REFERENCE)],
}
_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\(([^()#:\s]+)(#[^()\s]*)?\)")


def sources(root: Path) -> list[str]:
    """Return the source of every page, in the book's order."""
    patterns = [pattern for part in _PARTS.values() for pattern in part]
    paths = [path for pattern in patterns for path in sorted(root.glob(pattern))]
    return [path.relative_to(root).as_posix() for path in paths]


def place(source: str) -> str:
    """Return a source's path in the book, where the lessons are at the top."""
    return source.removeprefix("notebooks/")


def table_of_contents(chosen: Collection[str]) -> str:
    """Return the Markdown that lists these sources, under the name of each part of the book."""
    text = ""
    for caption, patterns in _PARTS.items():
        entries = [place(source) for source in chosen if any(map(Path(source).match, patterns))]
        if entries:
            lines = ["```{toctree}", f":caption: {caption}", ":maxdepth: 1", "", *entries, "```"]
            text += "\n" + "\n".join(lines) + "\n"
    return text


def relink(text: str, source: str, chosen: Collection[str], root: Path, online: str) -> str:
    """Point the links in a source's Markdown at the book's pages.

    A link to any other file leads to its copy under the address ``online``. If there is no such
    address, the text names the file.
    """

    def rewrite(link: re.Match[str]) -> str:
        label, path, anchor = link.groups("")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), path))
        if target in chosen:
            return f"[{label}](/{place(target)}{anchor})"
        if not (root / target).exists():
            return link[0]  # Either code, such as f[0](x), or a broken link that Sphinx reports.
        if online:
            return f"[{label}]({online}/{quote(target)}{anchor})"
        return f"{label} (`{target}` in the repository)"

    return _LINK.sub(rewrite, text)
