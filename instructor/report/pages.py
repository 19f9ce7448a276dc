"""Fill in the templates: a student's feedback, as a page or a notebook, and the report."""

import re
from pathlib import Path

import jinja2
import nbformat

from ..assignment import Assignment
from ..common import digest
from . import typeset
from .results import Result


class Pages:
    """The pages of one assignment. Every value is escaped unless a filter of ours made it."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters.update(number=number, page=page_name, markdown=typeset.markdown)
        self._templates.globals.update(assignment=assignment, show=typeset.typeset)

    def render(self, template: str, **values: object) -> bytes:
        """Return a page."""
        return self._templates.get_template(template).render(**values).encode(errors="replace")

    def feedback(self, result: Result) -> bytes:
        """Return a student's feedback as a web page."""
        return self.render("feedback.html", result=result)

    def notebook(self, result: Result) -> bytes:
        """Return the same as a notebook of one cell."""
        body = self.render("marks.html", result=result, show=typeset.for_jupyter).decode()
        # On one line it is a single block of HTML, within which nothing is read as Markdown.
        cell = nbformat.v4.new_markdown_cell(
            f"<div>{' '.join(body.splitlines())}</div>", id="marks"
        )
        kernel = self.assignment.notebook.metadata.kernelspec
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
        return str(nbformat.writes(notebook)).encode()


def number(value: float | None) -> str:
    """Write a mark, or nothing where there is none yet."""
    return "" if value is None else f"{round(value, 2):g}"


def page_name(student_id: str) -> str:
    """Name a page for its student, in a way that every file system accepts."""
    safe = re.sub(r"[^\w@.-]|^\.", "_", student_id)[:60]
    if safe != student_id or re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", safe):
        safe = f"_{safe}-{digest(student_id)[:8]}"
    return f"{safe}.html"
