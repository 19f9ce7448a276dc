"""List the passages of the finished pages, for the search page to look through.

Sphinx's own search knows only which page holds a word, and quotes menus and raw LaTeX from it.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

_PASSAGES = "h1, h2, h3, h4, p, tr, pre"
# Outputs are mostly numbers, and a quotation from a fold would give an answer away.
_LEFT_OUT = ".pk-ways-in, .pk-fold, .cell_output"


def write_index(site: Path, pages: Iterable[str]) -> None:
    """Give each passage of these pages an anchor, and write them all to ``passages.js``."""
    sections = []
    for name in pages:
        page = BeautifulSoup((site / name).read_text("utf-8"), "html.parser")
        title = _text(page.select("article.bd-article h1")[-1])
        for section in page.select("article.bd-article section"):
            if passages := list(_passages(section)):
                sections.append({"page": name, "title": title, "passages": passages})
        (site / name).write_text(str(page), "utf-8")
    # A script, because a page that was opened from a disk may not fetch a file of data.
    (site / "passages.js").write_text(f"window.bookSections = {json.dumps(sections)};", "utf-8")


def _passages(section: Tag) -> Iterator[dict[str, str]]:
    """Yield a section's heading and then its other passages, without those of its subsections."""
    for number, passage in enumerate(section.select(_PASSAGES)):
        own = passage.find_parent("section") is section and not passage.find_parent("tr")
        if own and not passage.css.closest(_LEFT_OUT):
            passage["id"] = anchor = f"{section['id']}-p{number}"
            yield {"anchor": anchor, "text": _text(passage)}


def _text(passage: Tag) -> str:
    """Return the words of a passage. Its formulas keep their delimiters, for MathJax."""
    if passage.name == "tr":
        return " · ".join(map(_text, passage.select("th, td")))
    text = " ".join(passage.get_text().split())
    return text.removesuffix("#") if passage.select_one(".headerlink") else text
