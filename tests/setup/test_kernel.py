"""Every notebook runs in a kernel of its own, with its pictures drawn and no browser."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.lessons.running import LESSONS, PROBLEM_SETS


@pytest.mark.kernel
@pytest.mark.parametrize("path", LESSONS + PROBLEM_SETS, ids=lambda path: path.name[:2])
def test_notebook_runs_with_no_error_and_no_warning(path, tmp_path, pytestconfig):
    notebook = nbformat.read(path, 4)
    strict = ["import warnings"]
    for rule in pytestconfig.getini("filterwarnings"):
        action, _, category, module = rule.split(":")
        strict.append(f"warnings.filterwarnings({action!r}, '', {category}, {module!r})")
    notebook.cells.insert(0, nbformat.v4.new_code_cell("\n".join(strict)))
    NotebookClient(notebook, timeout=300, store_widget_state=False).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert any("image/png" in output.get("data", {}) for output in outputs)
