import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book.__main__ import build
from book.running import BookError
from instructor.common import InputError


@pytest.fixture
def course(tmp_path):
    (tmp_path / "lessons").mkdir()

    def write(name, code):
        cells = [
            new_markdown_cell(f"# {name}\n\nText."),
            new_code_cell("x = 6"),
            new_code_cell(code),
        ]
        notebook = new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, tmp_path / "lessons" / f"{name}.ipynb")

    def make(**options):
        build(tmp_path / "site", lessons=tmp_path / "lessons", cache=tmp_path / "cache", **options)

    return write, make, tmp_path / "site"


def test_a_rebuild_redoes_only_what_changed_and_a_failure_leaves_the_book_whole(course, capsys):
    write, make, site = course
    for name in ("01_one", "02_two", "03_three"):
        write(name, "x * 7")
    make()
    assert capsys.readouterr().out.count("Running") == 3
    assert "mybinder" not in (site / "01_one.html").read_text("utf-8")

    write("02_two", "x * 1111")
    (site.parent / "lessons" / "03_three.ipynb").unlink()
    make()
    assert capsys.readouterr().out.split() == ["Running", "02_two.ipynb"]
    assert "6666" in (site / "02_two.html").read_text("utf-8") and not list(site.rglob("03_*"))

    write("02_two", "x / 0")
    with pytest.raises(
        BookError, match=r"02_two.ipynb fails in cell 3:\s+x / 0\s+ZeroDivisionError"
    ):
        make()
    assert "6666" in (site / "02_two.html").read_text("utf-8")


def test_a_folder_of_other_work_is_not_written_over(course):
    _, make, site = course
    site.mkdir()
    (site / "index.html").write_text("mine")
    with pytest.raises(BookError, match="not the book"):
        make()
    assert [path.read_text() for path in site.iterdir()] == ["mine"]


def test_a_mistyped_repository_is_refused_before_any_lesson_runs(course, capsys):
    write, make, _ = course
    write("01_one", "x")
    with pytest.raises(InputError, match="--repo"):
        make(repo="https://github.com/you")
    assert not capsys.readouterr().out
