import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from book import running
from book.__main__ import ROOT, build
from book.contents import relink
from book.running import BookError
from instructor.common import InputError


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A repository of tiny notebooks, whose last cell is evaluated here to save a kernel."""

    def write(name, code="6 * 7", text="Text."):
        cells = [new_markdown_cell(f"# {name}\n\n{text}"), new_code_cell(code)]
        notebook = new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        path = tmp_path / "notebooks" / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)

    def run(path, in_a_kernel=running.run):
        notebook = nbformat.read(path, 4)
        cell = notebook.cells[-1]
        try:
            cell.outputs = [new_output("stream", text=str(eval(cell.source)))]
        except ZeroDivisionError:
            return in_a_kernel(path)
        notebook.metadata.update(questions={}, language_info={"name": "python"})
        return notebook

    def make(**options):
        build(tmp_path / "site", root=tmp_path, cache=tmp_path / "cache", **options)

    monkeypatch.setattr(running, "run", run)
    return write, make, tmp_path / "site"


def test_a_rebuild_redoes_only_what_changed_and_a_failure_leaves_the_book_whole(course, capsys):
    write, make, site = course
    root = site.parent
    (root / "docs").mkdir()
    (root / "docs/models.md").write_text(
        "# Models\n\n## Events\n\n[One](../notebooks/01_one.ipynb)"
    )
    write("01_one", text="[Glossary](glossary.md), [events](../docs/models.md#events).")
    write("02_two")
    write("problems/01_one", text="[Glossary](../glossary.md), [lesson](../01_one.ipynb).")
    write("problems/03_three")
    (root / "notebooks/glossary.md").write_text("# Glossary\n\nWords.")
    make()
    assert capsys.readouterr().out.count("Running") == 4
    for page, links in {
        "01_one.html": ["glossary.html", "docs/models.html#events", "notebooks/01_one.ipynb"],
        "problems/01_one.html": [
            "../glossary.html",
            "../01_one.html",
            "../notebooks/problems/01_one.ipynb",
        ],
        "docs/models.html": ["../01_one.html"],
    }.items():
        html = BeautifulSoup((site / page).read_text("utf-8"), "html.parser")
        assert {link["href"] for link in html.select("section p a")} == set(links)
    assert (site / "notebooks/problems/01_one.ipynb").exists()

    write("02_two", "6 * 1111")
    (root / "notebooks/problems/03_three.ipynb").unlink()
    make()
    assert capsys.readouterr().out.split() == ["Running", "02_two.ipynb"]
    assert "6666" in (site / "02_two.html").read_text("utf-8") and not list(site.rglob("03_*"))

    write("02_two", "6 / 0")
    with pytest.raises(BookError, match=r"02_two.ipynb fails in cell 2:\s+6 / 0\s+ZeroDivision"):
        make()
    assert "6666" in (site / "02_two.html").read_text("utf-8")


def test_a_link_out_of_the_book_leads_to_the_repository_or_names_its_file():
    text = "See [speed](performance.md#top), [SymPy](https://sympy.org) and `f[0](x)`."
    online = "https://github.com/you/course/blob/HEAD"
    assert relink(text, "docs/models.md", [], ROOT, online) == text.replace(
        "performance.md", f"{online}/docs/performance.md"
    )
    assert relink(text, "docs/models.md", [], ROOT, "") == text.replace(
        "[speed](performance.md#top)", "speed (`docs/performance.md` in the repository)"
    )


def test_a_folder_of_other_work_is_not_written_over(course):
    _, make, site = course
    site.mkdir()
    (site / "index.html").write_text("mine")
    with pytest.raises(BookError, match="not the book"):
        make()
    assert [path.read_text() for path in site.iterdir()] == ["mine"]


def test_a_mistyped_option_is_refused_before_any_lesson_runs(course, capsys):
    write, make, _ = course
    write("01_one")
    with pytest.raises(InputError, match="--repo"):
        make(repo="https://github.com/you")
    with pytest.raises(BookError, match="--only 1: no notebook"):
        make(only=["01", "1"])
    assert not capsys.readouterr().out
