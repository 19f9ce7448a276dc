"""Run a lesson, or take its outputs from the cache if nothing that it uses has changed."""

import hashlib
import json
import re
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

import pendulum_kit

KIT = Path(pendulum_kit.__file__).parent
_PATIENCE = 600  # s for one cell
QUESTION = re.compile(
    r"^(?P<name>[\w.]+)\.(?P<method>check|commit|reveal|hint|solution)\(.*\)( +#.*)?$", re.M
)
# Run after a lesson's own cells, to fetch the text that the book folds under its questions.
_FETCH_QUESTIONS = """
import json, pendulum_kit
keys = "hints", "worked_solution", "correct", "result"
print(json.dumps({
    name: {key: getattr(item, key, None) for key in keys}
    for name, item in [%s]
    if isinstance(item, pendulum_kit.Exercise | pendulum_kit.Prediction)
}))
"""


class BookError(Exception):
    """Why the book could not be built, in words for its builder."""


def outputs_of(lesson: Path, cache: Path) -> Any:
    """Return the lesson with its outputs, and with its questions' text in `metadata.questions`."""
    stem = f"{lesson.parent.name}-{lesson.stem}"  # A problem set may share a lesson's name.
    kept = cache / f"{stem}.{_fingerprint(lesson)}.ipynb"
    if not kept.exists():
        print(f"Running {lesson.name}", flush=True)
        notebook = run(lesson)
        for old in cache.glob(f"{stem}.*"):
            old.unlink()
        cache.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(".draft")
        nbformat.write(notebook, draft)
        draft.rename(kept)
    return nbformat.read(kept, 4)


def run(lesson: Path) -> Any:
    try:
        notebook = nbformat.read(lesson, 4)
    except ValueError as error:
        raise BookError(f"{lesson.name} is not a notebook: {error}") from None
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    named = ", ".join(f"({call['name']!r}, {call['name']})" for call in QUESTION.finditer(code))
    notebook.cells.append(nbformat.v4.new_code_cell(_FETCH_QUESTIONS % named))
    started: list[int] = []
    with tempfile.TemporaryDirectory() as folder:  # Some lessons write files.
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=_PATIENCE,
            store_widget_state=False,
            record_timing=False,
            resources={"metadata": {"path": folder}},
            extra_arguments=["--log-level=ERROR"],
            on_cell_execute=lambda cell, cell_index: started.append(cell_index),
        )
        try:
            client.execute()
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            cause = str(error)
            if isinstance(error, CellExecutionError):
                cause = f"{error.ename}: {error.evalue}"
            source = notebook.cells[started[-1]].source
            raise BookError(
                f"{lesson.name} fails in cell {started[-1] + 1}:\n\n{source}\n\n{cause}"
            ) from None
    printed = "".join(output.text for output in notebook.cells.pop().outputs)
    notebook.metadata["questions"] = json.loads(printed)
    return notebook


def _fingerprint(lesson: Path) -> str:
    """Sum up a notebook, the kit without the other lessons' folders, and the libraries."""
    text = lesson.read_bytes()
    used = {"common", *re.findall(r"lessons(?:\.| import )(\w+)", text.decode(errors="replace"))}
    digest = hashlib.sha256(text + Path(__file__).read_bytes())
    for path in sorted(KIT.rglob("*")):
        part, *inside = path.relative_to(KIT).parts
        is_used = part != "lessons" or len(inside) < 2 or inside[0] in used
        if is_used and path.suffix in (".py", ".js", ".css"):
            digest.update(path.read_bytes())
    digest.update(" ".join(map(version, ("numpy", "scipy", "sympy", "matplotlib"))).encode())
    return digest.hexdigest()[:16]
