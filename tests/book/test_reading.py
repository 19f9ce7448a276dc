"""Build the book, serve it from a folder of a plain web host, and read it with scrollbars shown.

Only lesson 01 is run, because other tests run every notebook. The other pages have their text,
code and folds, and no outputs.
"""

import copy
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import nbformat
import pytest

from book import contents, running
from book.__main__ import ROOT, build
from tests.lab import FLAGS, find_browser, require

SOURCES = contents.sources(ROOT)
PAGES = [Path(contents.place(source)).with_suffix(".html").as_posix() for source in SOURCES]
LESSON, PAGE = ROOT / SOURCES[1], PAGES[1]
OPEN_FOLDS = "document.querySelectorAll('.pk-fold').forEach((fold) => (fold.open = true))"
# The text of each element that has a horizontal scrollbar on show.
SCROLLING = """(selector) => [...document.querySelectorAll(selector)]
    .filter((e) => /auto|scroll/.test(getComputedStyle(e).overflowX))
    .filter((e) => e.scrollWidth > e.clientWidth && e.offsetHeight - e.clientHeight > 4)
    .map((e) => e.textContent)"""
PIXELS = "(canvas) => canvas.toDataURL()"
COLOURS = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size; }"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def without_outputs(path, cache, outputs_of=running.outputs_of):
    if path == LESSON:
        return outputs_of(path, cache)
    notebook = nbformat.read(path, 4)
    names, questions = {}, {}
    exec(
        "\n".join(re.findall(r"^from pendulum_kit\S* import [\w ,]+$", code_of(path), re.M)), names
    )
    for call in running.QUESTION.finditer(code_of(path)):
        with suppress(NameError):  # The question is made by a cell.
            question = eval(call["name"], names)
            keys = "hints", "worked_solution", "correct", "result"
            questions[call["name"]] = {key: getattr(question, key, None) for key in keys}
    notebook.metadata.update(questions=questions, language_info={"name": "python"})
    return notebook


def code_of(path):
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code")


@pytest.fixture(scope="module")
def book(tmp_path_factory, lab):
    host = tmp_path_factory.mktemp("host")
    site, cache = host / "course", tmp_path_factory.mktemp("cache")
    with mock.patch.object(running, "outputs_of", without_outputs):
        build(site, repo="https://github.com/you/course.git", cache=cache)
    options = {"args": FLAGS, "ignore_default_args": ["--hide-scrollbars"]}
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=host)) as server,
        lab.playwright.chromium.launch(executable_path=find_browser(), **options) as browser,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        reader = copy.copy(lab)
        reader.browser = browser
        url = f"http://127.0.0.1:{server.server_port}/course/"
        yield SimpleNamespace(site=site, url=url, window=reader.window)
        server.shutdown()


def typeset(page):
    page.evaluate("async () => { await window.MathJax?.startup?.promise; }")


@contextmanager
def reading(book, name, **window):
    """Open a page, and fail if it reaches another host, lacks a file or has a script error."""
    with book.window(**window) as context:
        page, problems, page.fetched = context.new_page(), [], []
        page.on("request", lambda request: page.fetched.append(request.url))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("response", lambda reply: reply.status >= 400 and problems.append(reply.url))
        page.goto(book.url + name)
        if window.get("java_script_enabled", True):
            typeset(page)
        yield page
        problems += [
            url for url in page.fetched if not url.startswith((book.url, "data:", "blob:"))
        ]
        assert not [problem for problem in problems if "favicon" not in str(problem)]


def plays(player):
    canvas = player.locator("canvas").first
    canvas.scroll_into_view_if_needed()
    handle = canvas.element_handle()
    player.page.wait_for_function(f"(canvas) => ({COLOURS})(canvas) > 8", arg=handle, polling=50)
    if player.get_by_label("Time", exact=True).is_visible():
        first = canvas.evaluate(PIXELS)
        moved = "([canvas, first]) => canvas.toDataURL() !== first"
        player.page.wait_for_function(moved, arg=[handle, first], polling=50)


def check_text(page):
    assert not page.locator("details.pk-fold[open]").count()
    page.evaluate(OPEN_FOLDS)
    assert not page.locator("mjx-merror").count(), page.url
    prose = page.locator("article.bd-article").evaluate(
        """(article) => { const copy = article.cloneNode(true);
        copy.querySelectorAll("code, .highlight, script").forEach((code) => code.remove());
        return copy.textContent; }"""
    )
    assert not re.findall(r".*(?:\$|\\\(|\\frac|Not tried yet|No prediction yet|\x02).*", prose)
    assert not page.evaluate(SCROLLING, "p .math, p .math *, td .math, td .math *"), page.url


def test_every_page_is_typeset_and_fits_a_phone(book):
    with reading(book, "index.html", size=(390, 800), reduced_motion="reduce") as page:
        for name in PAGES:
            page.goto(book.url + name)
            typeset(page)
            check_text(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, name


@pytest.mark.parametrize("firefox", [False, True], ids=["chromium", "firefox"])
def test_a_lesson_plays_folds_its_answers_and_has_no_needless_scrollbar(book, firefox):
    code = code_of(LESSON)
    with reading(book, PAGE, firefox=firefox) as page:
        players = page.locator(".pk-player").all()
        assert len(players) >= len(re.findall(r"^pk\.(show|exp)", code, re.M))
        for player in players[:3] if firefox else players:
            plays(player)
        assert sum("player.js" in url for url in page.fetched) == 1
        assert page.get_by_text("Worked solution", exact=True).count() == code.count(".check(")
        assert page.get_by_text("Was your prediction right?").count() == code.count(".reveal(")
        assert page.locator("p mjx-container").count() > 50
        assert not page.locator(".cell_output .output:not(:has(*))").count()
        check_text(page)


def test_every_link_leads_somewhere_and_a_page_is_light(book):
    for path in (book.site / name for name in ["index.html", *PAGES]):
        links = set(re.findall(r'(?:href|src)="([^"#?:]+)["#?]', path.read_text("utf-8")))
        targets = {(path.parent / link).resolve() for link in links} | {path.resolve()}
        assert {(book.site / name).resolve() for name in PAGES} <= targets
        assert not [target for target in targets if not target.exists()]
    binder = rf"https://mybinder.org/v2/gh/you/course/HEAD\?[^>]*{LESSON.name}"
    assert re.search(binder, (book.site / PAGE).read_text("utf-8"))
    assert (book.site / SOURCES[1]).read_bytes() == LESSON.read_bytes()
    assert (book.site / PAGE).stat().st_size < 1_000_000
    names = " ".join(path.name for path in book.site.rglob("*"))
    assert not re.search(r"hw\d|instructor|teaching", names)


def test_search_quotes_typeset_prose_and_opens_at_the_passage(book):
    with reading(book, "search.html?q=tensions+rod") as page:
        hits = page.locator("#pk-hits")
        assert hits.locator("mjx-container").count()
        assert not re.search(r"\\\w|\\\(|Binder|Contents", hits.inner_text())
        hits.locator(f"a[href^='{PAGE}']").last.click()
        page.wait_for_url(f"**/{PAGE}#*")
        typeset(page)
        page.wait_for_function(
            """() => { const { top } = document.querySelector(":target").getBoundingClientRect();
            return scrollY > 1000 && top > 40 && top < 300; }"""
        )
        assert re.search("tension|rod", page.locator(":target").inner_text(), re.I)
        page.goto(f"{book.url}search.html?q=fullscreen+sidebar+binder")
        assert "Nothing was found" in page.locator("#pk-found").inner_text()


def test_a_player_follows_the_theme_and_the_keyboard(book):
    with reading(book, PAGE, color_scheme="dark") as page:
        player = page.locator(".pk-player").first
        corner = "(canvas) => canvas.getContext('2d').getImageData(1, 1, 1, 1).data[0]"
        plays(player)
        assert player.locator("canvas").first.evaluate(corner) < 50
        page.get_by_role("link", name="Download the notebook").focus()
        while not player.evaluate("(player) => player.contains(document.activeElement)"):
            page.keyboard.press("Tab")
        page.keyboard.press("Space")
        player.get_by_role("button", name="Play").wait_for()
        page.get_by_text("Hint 1").first.press("Enter")
        assert page.locator(".pk-fold[open]").count() == 1


def test_without_scripts_every_figure_is_a_still(book):
    with reading(book, PAGE, java_script_enabled=False) as page:
        stills = page.locator(".pk-saved img").all()
        assert len(stills) == page.locator(".pk-saved").count() > 3
        assert all(still.bounding_box()["height"] > 100 for still in stills)


def test_a_dark_page_prints_in_dark_ink_with_every_figure_and_nothing_cut_off(book, tmp_path):
    require(shutil.which("pdftotext"), "pdftotext")
    with reading(book, PAGE, color_scheme="dark") as page:
        figures = page.locator(".pk-player").count()
        page.evaluate(OPEN_FOLDS)
        page.locator(".cell_output pre, .pk-fold pre").evaluate_all(
            "(all) => all.forEach((pre) => pre.append('long '.repeat(40) + 'ENDOFLINE'))"
        )
        blocks = page.locator(".cell_output pre, .pk-fold pre").count()
        page.evaluate(
            f"""addEventListener("beforeprint", () => {{
            window.ink = getComputedStyle(document.querySelector(".pk-fold p")).color;
            window.colours = [...document.querySelectorAll(".pk-player canvas")].map({COLOURS});
            }})"""
        )
        page.pdf(path=tmp_path / "handout.pdf")
        assert max(map(int, re.findall(r"\d+", page.evaluate("ink")))) < 100
        assert [count > 8 for count in page.evaluate("colours")] == [True] * figures
        assert page.locator("html").get_attribute("data-theme") == "dark"

        page.set_viewport_size({"width": 680, "height": 800})  # A4, less the margins
        page.emulate_media(media="print")
        right_edges = "(all) => all.map((formula) => formula.getBoundingClientRect().right)"
        assert max(page.locator("mjx-math").evaluate_all(right_edges)) < 680
        assert not page.evaluate(SCROLLING, "article *")
        assert page.locator(".pk-player canvas:visible").count() == figures
    text = subprocess.check_output(["pdftotext", "handout.pdf", "-"], cwd=tmp_path, text=True)
    assert text.count("ENDOFLINE") == blocks > 3
    assert "double pendulum" in text and not re.search("Video|Download the notebook", text)
