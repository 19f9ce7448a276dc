"""Build the whole book, serve it from a folder of a plain web host, and read every page."""

import re
import shutil
import statistics
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import nbformat
import pytest

from book.__main__ import build
from tests.lab import require
from tests.lessons.running import LESSONS

PIXELS = "(canvas) => canvas.toDataURL()"
COLOURS = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size; }"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    host = tmp_path_factory.mktemp("host")
    site = host / "course"
    build(site, repo="https://github.com/you/course.git", cache=tmp_path_factory.mktemp("cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=host)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(site=site, url=f"http://127.0.0.1:{server.server_port}/course/")
        server.shutdown()


@contextmanager
def reading(lab, book, name, **window):
    """Open a page, and fail if it reaches another host, lacks a file or has a script error."""
    with lab.window(**window) as context:
        page, problems, page.fetched = context.new_page(), [], []
        page.on("request", lambda request: page.fetched.append(request.url))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("response", lambda reply: reply.status >= 400 and problems.append(reply.url))
        page.goto(book.url + name)
        if window.get("java_script_enabled", True):
            page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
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


def check_page(page, lesson):
    code = "\n".join(c.source for c in nbformat.read(lesson, 4).cells if c.cell_type == "code")
    players = page.locator(".pk-player").all()
    assert (
        len(players)
        == page.locator(".pk-saved").count()
        >= len(re.findall(r"^pk\.(show|exp)", code, re.M))
    )
    for player in players:
        plays(player)
    assert sum("player.js" in url for url in page.fetched) == 1

    assert page.get_by_text("Worked solution", exact=True).count() == code.count(".check(")
    assert page.get_by_text("Was your prediction right?").count() == code.count(".reveal(")
    assert not page.locator("details.pk-fold[open]").count()
    page.evaluate("document.querySelectorAll('.pk-fold').forEach((fold) => (fold.open = true))")
    assert page.locator("mjx-container").count() > 5 and not page.locator("mjx-merror").count()
    text = page.locator("article.bd-article").inner_text()
    assert not re.search(r"\$|\\\(|\\frac|Not tried yet|No prediction yet|\x02", text)
    assert not page.locator(".cell_output .output:not(:has(*))").count()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.name[:2])
def test_every_page_plays_is_typeset_and_fits_a_phone(lab, book, lesson):
    with reading(lab, book, f"{lesson.stem}.html", size=(390, 800)) as page:
        check_page(page, lesson)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        binder = page.get_by_role("link", name="Open on Binder").get_attribute("href")
        assert re.fullmatch(rf"https://mybinder.org/v2/gh/you/course/HEAD\?.*{lesson.name}", binder)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the notebook").click()
        assert download.value.path().read_bytes() == lesson.read_bytes()


def test_a_page_works_in_firefox(lab, book):
    with reading(lab, book, f"{LESSONS[1].stem}.html", firefox=True) as page:
        check_page(page, LESSONS[1])


def test_every_link_leads_somewhere_and_pages_are_light(book):
    pages = [book.site / f"{lesson.stem}.html" for lesson in LESSONS]
    for path in [book.site / "index.html", *pages]:
        links = set(re.findall(r'(?:href|src)="([^"#?:]+)["#?]', path.read_text("utf-8")))
        assert {page.name for page in pages} - {path.name} <= links
        assert not [link for link in links if not (book.site / link).exists()]
    assert statistics.median(path.stat().st_size for path in pages) < 1_000_000
    names = " ".join(path.name for path in book.site.rglob("*"))
    assert not re.search(r"hw\d|instructor|teaching", names)


def test_search_finds_a_lesson(lab, book):
    with reading(lab, book, "search.html?q=restitution") as page:
        page.locator("ul.search").get_by_role("link", name="The bouncing ball").first.click()
        assert "bouncing ball" in page.locator("h1").last.inner_text()


def test_a_player_follows_the_theme_and_the_keyboard(lab, book):
    with reading(lab, book, f"{LESSONS[0].stem}.html", color_scheme="dark") as page:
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


def test_without_scripts_every_figure_is_a_still(lab, book):
    with reading(lab, book, f"{LESSONS[4].stem}.html", java_script_enabled=False) as page:
        stills = page.locator(".pk-saved img").all()
        assert len(stills) == page.locator(".pk-saved").count() > 8
        assert all(still.bounding_box()["height"] > 100 for still in stills)


def test_a_page_prints_with_every_figure_and_no_controls(lab, book, tmp_path):
    require(shutil.which("pdfimages"), "pdfimages")
    with reading(lab, book, f"{LESSONS[1].stem}.html") as page:
        figures = page.locator(".pk-player").count()
        page.pdf(path=tmp_path / "handout.pdf")
    run = partial(subprocess.check_output, cwd=tmp_path, text=True)
    images = [row.split() for row in run(["pdfimages", "-list", "handout.pdf"]).splitlines()[2:]]
    assert sum(row[2] == "image" and int(row[3]) > 400 for row in images) == figures
    text = run(["pdftotext", "handout.pdf", "-"])
    assert "double pendulum" in text and not re.search("Video|Hint 1|Download the notebook", text)
