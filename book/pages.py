"""Turn a lesson that has been run into a page of a book: folded answers, and shared players."""

import hashlib
import inspect
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from nbformat.v4 import new_markdown_cell

from book.running import QUESTION
from pendulum_kit.display import bundle

_WIDGET = "application/vnd.jupyter.widget-view+json"
_BLANK = re.compile(r"^\w+ = (\.\.\.|\[\.\.\.\])( +#.*)?$", re.M)
_STILL = re.compile(r'<img alt="([^"]*)" src="data:image/png;base64,([^"]*)">')


def player_files() -> dict[str, bytes]:
    """Return the script and the styles that each saved player would otherwise carry."""
    script = f"window.mountSaved = {bundle.shared('saved.js', 'mountSaved')};"
    return {"player.js": script.encode(), "player.css": bundle.stylesheet().encode()}


def as_page(notebook: Any, name: str, binder: str) -> dict[str, bytes]:
    """Rewrite a notebook in place, and return the still pictures that its page refers to."""
    stills: dict[str, bytes] = {}
    questions = notebook.metadata.pop("questions")
    cells = [new for cell in notebook.cells for new in _book_cells(cell, questions, stills)]
    title, _, opening = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{_ways_in(name, binder)}\n{opening}"
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # not a random one, so that an unchanged page is the same file
    notebook.cells, notebook.nbformat_minor = cells, 5
    return stills


def _ways_in(name: str, binder: str) -> str:
    links = f'<a href="{escape(binder)}">Open on Binder</a> ' if binder else ""
    top = "../" * name.count("/")
    links += f'<a href="{top}notebooks/{escape(name)}" download>Download the notebook</a>'
    return (
        f'<p class="pk-ways-in">{links} <span>The pictures here play. To move the sliders, run '
        "the cells and have your answers checked, open the notebook.</span></p>"
    )


def _book_cells(cell: Any, questions: Mapping[str, Any], stills: dict[str, bytes]) -> Iterator[Any]:
    if cell.cell_type != "code":
        yield cell
        return
    asked = [call for call in QUESTION.finditer(cell.source) if call["name"] in questions]
    for call in asked:
        cell.source = _BLANK.sub("", cell.source.replace(call[0], "")).strip()
    outputs = (_book_output(output, stills) for output in cell.outputs)
    cell.outputs = [output for output in outputs if output]
    if cell.source:
        yield cell
    folds = [fold for call in asked for fold in _folds(questions[call["name"]], call["method"])]
    if folds:
        yield new_markdown_cell("\n\n".join(folds))


def _folds(question: Mapping[str, Any], method: str) -> Iterator[str]:
    if method == "check":
        for number, hint in enumerate(question["hints"], 1):
            yield _fold(f"Hint {number}", inspect.cleandoc(hint))
        if question["worked_solution"]:
            yield _fold("Worked solution", question["worked_solution"])
    elif method == "reveal":
        result = inspect.cleandoc(question["result"])
        yield _fold(
            "Was your prediction right?", f"The answer is **{question['correct']}**. {result}"
        )


def _fold(summary: str, body: str) -> str:
    return f'<details class="pk-fold"><summary>{summary}</summary>\n\n{body}\n\n</details>'


def _book_output(output: Any, stills: dict[str, bytes]) -> Any:
    """Return an output as the book shows it, or None for one that needs a kernel or an answer."""
    data = output.get("data", {})
    if _WIDGET in data or "pk-feedback" in data.get("text/markdown", ""):
        return None
    if 'class="pk-saved' not in (html := data.get("text/html", "")):
        return output

    def unless_scripts_run(still: re.Match[str]) -> str:
        picture = b64decode(still[2])
        path = f"stills/{hashlib.sha256(picture).hexdigest()[:16]}.png"
        stills[path] = picture
        return f'<noscript><img alt="{still[1]}" src="{path}"></noscript>'

    html = html.replace(f"<style>{bundle.stylesheet()}</style>", "")
    html = html.replace(bundle.shared("saved.js", "mountSaved"), "mountSaved")
    output.data = {"text/html": _STILL.sub(unless_scripts_run, html)}
    return output
