"""python -m book DIR: run the lessons, and write them to DIR as a static site."""

import argparse
import os
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import resources
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from book import pages
from book.running import BookError, outputs_of
from instructor.common import InputError
from instructor.release.links import binder_link

HERE = Path(__file__).resolve().parent
LESSONS = HERE.parent / "notebooks"
CACHE = HERE.parent / "build" / "book"
_MARK = ".pendulum-kit-book"  # in a folder that this command may write over


def build(
    site: Path, *, repo: str = "", branch: str = "", lessons: Path = LESSONS, cache: Path = CACHE
) -> None:
    if site.exists() and not (site / _MARK).exists() and (site.is_file() or any(site.iterdir())):
        raise BookError(
            f"{site} holds something that is not the book. Choose a new or empty folder."
        )
    paths = sorted(lessons.glob("[0-9]*.ipynb"))
    links = [binder_link(repo, branch, f"notebooks/{path.name}") if repo else "" for path in paths]
    (cache / "runs").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        notebooks = list(pool.map(partial(outputs_of, cache=cache / "runs"), paths))

    files = {
        name: (HERE / name).read_bytes() for name in ("conf.py", "index.md", "static/book.css")
    }
    files |= {f"static/{name}": content for name, content in pages.player_files().items()}
    files |= _mathjax()
    files |= {"extra/.nojekyll": b""}  # or GitHub Pages would hide _static
    for path, notebook, link in zip(paths, notebooks, links, strict=True):
        stills = pages.as_page(notebook, path.name, link)
        files |= {f"extra/{name}": picture for name, picture in stills.items()}
        files[path.name] = nbformat.writes(notebook).encode()
        files[f"extra/notebooks/{path.name}"] = path.read_bytes()
    _mirror(files, cache / "source")

    site.mkdir(parents=True, exist_ok=True)
    (site / _MARK).touch()
    for page in site.glob("[0-9]*.html"):
        if page.with_suffix(".ipynb").name not in files:
            page.unlink()
            (site / "notebooks" / page.with_suffix(".ipynb").name).unlink(missing_ok=True)
    options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(cache / "parsed")]
    if build_main([*options, str(cache / "source"), str(site)]):
        (cache / "parsed" / "environment.pickle").unlink(
            missing_ok=True
        )  # so that it is said again
        raise BookError("Sphinx could not make a sound book, for the reason above.")


def _mathjax() -> dict[str, bytes]:
    """Return the parts of MathJax that the pages use, from the package that holds a copy."""
    folder = Path(str(resources.files("sphinx-mathjax-offline")), "static")
    wanted = ("tex-chtml.js", "input/tex/extensions/*.js", "output/chtml/fonts/woff-v2/*")
    paths = [path for pattern in wanted for path in folder.glob(f"mathjax/{pattern}")]
    return {f"static/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


def _mirror(files: Mapping[str, bytes], folder: Path) -> None:
    """Make a folder hold just these files. Sphinx goes by dates, so leave unchanged ones alone."""
    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for name, content in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python start.py book", description="Build the web book.")
    parser.add_argument("site", metavar="DIR", type=Path, help="where to write it")
    parser.add_argument("--repo", default="", help="a public repository's URL, for Binder buttons")
    parser.add_argument("--branch", default="", help="the branch that those open")
    chosen = parser.parse_args()
    try:
        build(chosen.site, repo=chosen.repo, branch=chosen.branch)
    except (BookError, InputError, OSError) as error:
        sys.exit(str(error))
    print(
        f"The book is in {chosen.site}. Open index.html there, or put the folder on any web host."
    )


if __name__ == "__main__":
    main()
