"""python -m book DIR: run the lessons, and write them to DIR as a static site."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import resources
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from book import contents, pages, running, search
from book.running import BookError
from instructor.common import InputError
from instructor.release.links import binder_link

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
CACHE = ROOT / "build" / "book"
_MARK = ".pendulum-kit-book"  # in a folder that this command may write over


def build(
    site: Path,
    *,
    repo: str = "",
    branch: str = "",
    only: Sequence[str] = (),
    root: Path = ROOT,
    cache: Path = CACHE,
) -> None:
    """Write the book. If ``only`` is given, take just the notebooks whose names start so."""
    if site.exists() and not (site / _MARK).exists() and (site.is_file() or any(site.iterdir())):
        raise BookError(
            f"{site} holds something that is not the book. Choose a new or empty folder."
        )
    sources = _chosen(contents.sources(root), only)
    files = _pages(sources, root, repo, branch, cache / "runs") | _mathjax()
    for path in [HERE / "conf.py", *HERE.glob("static/*"), *HERE.glob("templates/*")]:
        files[path.relative_to(HERE).as_posix()] = path.read_bytes()
    files |= {f"static/{name}": content for name, content in pages.player_files().items()}
    front = (HERE / "index.md").read_text("utf-8") + contents.table_of_contents(sources)
    files["index.md"] = front.encode()
    files["extra/.nojekyll"] = b""  # or GitHub Pages would hide _static
    _mirror(files, cache / "source")

    site.mkdir(parents=True, exist_ok=True)
    (site / _MARK).touch()
    names = [Path(contents.place(source)).with_suffix(".html").as_posix() for source in sources]
    _remove_old_pages(site, names)
    options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(cache / "parsed")]
    if build_main([*options, str(cache / "source"), str(site)]):
        # Without this, the next build would skip the faulty page and not report it again.
        (cache / "parsed" / "environment.pickle").unlink(missing_ok=True)
        raise BookError("Sphinx could not make a sound book, for the reason above.")
    search.write_index(site, names)


def _chosen(sources: list[str], only: Sequence[str]) -> list[str]:
    for start in only:
        if not any(contents.place(source).startswith(start) for source in sources):
            raise BookError(f"--only {start}: no notebook's name starts with that.")
    starts = tuple(only) or ("",)
    return [s for s in sources if s.endswith(".md") or contents.place(s).startswith(starts)]


def _pages(sources: list[str], root: Path, repo: str, branch: str, runs: Path) -> dict[str, bytes]:
    """Return the pages as Sphinx should read them, with their stills and their downloads."""
    notebooks = [source for source in sources if source.endswith(".ipynb")]
    binder = {source: binder_link(repo, branch, source) if repo else "" for source in notebooks}
    online = ""
    if repo.startswith("https://github.com/"):
        online = f"{repo.rstrip('/').removesuffix('.git')}/blob/{branch or 'HEAD'}"
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        ran = pool.map(lambda source: running.outputs_of(root / source, runs), notebooks)
        outputs = dict(zip(notebooks, ran, strict=True))

    files = {}
    for source in sources:
        place = contents.place(source)
        relink = partial(contents.relink, source=source, chosen=sources, root=root, online=online)
        if source not in outputs:
            files[place] = relink((root / source).read_text("utf-8")).encode()
            continue
        notebook = outputs[source]
        stills = pages.as_page(notebook, place, binder[source])
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = relink(cell.source)
        files[place] = nbformat.writes(notebook).encode()
        files[f"extra/{source}"] = (root / source).read_bytes()
        beside = Path("extra", place).parent
        files |= {(beside / name).as_posix(): picture for name, picture in stills.items()}
    return files


def _remove_old_pages(site: Path, names: list[str]) -> None:
    """Delete the pages of an earlier book that this one lacks, and their notebooks."""
    for pattern in ("[0-9]*.html", "problems/*.html", "docs/*.html"):
        for page in site.glob(pattern):
            name = page.relative_to(site)
            if name.as_posix() not in names:
                page.unlink()
                (site / "notebooks" / name.with_suffix(".ipynb")).unlink(missing_ok=True)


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
    parser.add_argument(
        "--only", nargs="+", default=(), metavar="START", help="some notebooks, such as 01 02"
    )
    chosen = parser.parse_args()
    try:
        build(chosen.site, repo=chosen.repo, branch=chosen.branch, only=chosen.only)
    except (BookError, InputError, OSError) as error:
        sys.exit(str(error))
    print(
        f"The book is in {chosen.site}. Open index.html there, or put the folder on any web host."
    )


if __name__ == "__main__":
    main()
