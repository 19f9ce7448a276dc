"""Drive a real JupyterLab, as `pendulum-kit lab` starts it, for the tests and the benchmarks.

To walk through a lesson as a student does, with real keys and clicks:

    with lab.open(NOTEBOOKS / "00_start_here.ipynb", run=False) as notebook:
        view = notebook.explorer(notebook.step_to("pk.explore"))
        view.set("L", 0.5)
        view.press("Pin")
        verdict = notebook.answer("period = ...", "period = 2.0")
        assert "Right" in verdict.inner_text() and in_view(verdict)

`lab.open(..., firefox=True)` does the same in Firefox.
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import sync_playwright

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
PANEL = "window.jupyterapp.shell.currentWidget"
PATIENCE_MS = 90_000
WIDGET = "application/vnd.jupyter.widget-view+json"
FLAGS = [
    "--disable-gpu-compositing",  # Otherwise a headless browser manages 2-20 frames a second.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def find_browser():
    """Return the path of Chromium or Chrome, or None."""
    names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
    places = [
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        *(
            os.path.join(
                os.environ.get(folder, ""), "Google", "Chrome", "Application", "chrome.exe"
            )
            for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
        ),
    ]
    return next(filter(None, map(shutil.which, names + places)), None)


def find_firefox():
    """Return the path of Firefox, or None."""
    names = ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"]
    return next(filter(None, map(shutil.which, names)), None)


def require(browser, name):
    """Skip a test that lacks its browser; in CI, fail it."""
    if browser is None:
        reason = f"{name} was not found: install it to run this test"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def in_view(locator):
    """Say whether the whole of an element is on the screen, inside the notebook's window."""
    return locator.evaluate(
        """(element) => {
        const box = element.getBoundingClientRect();
        const frame = element.closest(".jp-WindowedPanel-outer")?.getBoundingClientRect();
        const { top, bottom } = frame ?? { top: 0, bottom: innerHeight };
        return box.height > 0 && box.top >= top - 1 && box.bottom <= bottom + 1; }"""
    )


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_lab(folder):
    """Serve `folder` on loopback, with settings of its own, and yield a Lab."""
    folder = Path(folder)
    port, token = free_port(), secrets.token_hex(16)
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(folder / ".jupyter" / name) for name in private}
    leave_out_nbgrader(Path(environment["JUPYTER_CONFIG_DIR"]))
    options = [
        *("--no-browser", "--ip=127.0.0.1", f"--port={port}"),
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with open(folder / ".server.log", "wb") as log:
        start = "import sys; from pendulum_kit.cli import launch; launch(sys.argv[1], sys.argv[2:])"
        command = [sys.executable, "-c", start, folder, *options]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        wait_for_port(port, server, folder / ".server.log")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
            yield Lab(playwright, browser, folder, f"http://127.0.0.1:{port}", token, server)
            browser.close()
    finally:
        server.terminate()
        server.wait(30)


def leave_out_nbgrader(config):
    """The tests install it, but a student's JupyterLab does not have it."""
    parts = ["formgrader", "validate_assignment", "assignment_list", "course_list"]
    off = {f"nbgrader.server_extensions.{part}": False for part in parts}
    for name, settings in {
        "jupyter_server_config.json": {"ServerApp": {"jpserver_extensions": off}},
        "labconfig/page_config.json": {"disabledExtensions": {"@jupyter/nbgrader": True}},
    }.items():
        (config / name).parent.mkdir(parents=True, exist_ok=True)
        (config / name).write_text(json.dumps(settings), encoding="utf-8")


def wait_for_port(port, server, log):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError("The server did not start:\n" + log.read_text(encoding="utf-8"))


class Lab:
    def __init__(self, playwright, browser, folder, url, token, server):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token
        self.playwright, self.server = playwright, server
        self._spare_pages = []

    @contextmanager
    def window(self, *, firefox=False, size=(1366, 768), **options):
        """Yield a new browser context, in Chromium or in a Firefox that closes with it."""
        options["viewport"] = {"width": size[0], "height": size[1]}
        with ExitStack() as stack:
            browser = self.browser
            if firefox:
                require(find_firefox(), "Firefox")
                # This channel drives an ordinary Firefox, through WebDriver BiDi.
                launch = partial(self.playwright.firefox.launch, channel="moz-firefox")
                still = {
                    "ui.prefersReducedMotion": int(options.pop("reduced_motion", "") == "reduce")
                }
                browser = stack.enter_context(
                    launch(executable_path=find_firefox(), firefox_user_prefs=still)
                )
            context = stack.enter_context(browser.new_context(**options))
            context.set_default_timeout(PATIENCE_MS)
            yield context

    @contextmanager
    def _page(self, *, size=(1366, 768), reduced_motion="no-preference", **options):
        """Yield a page that shows JupyterLab. Loading one takes seconds, so most are used again."""
        if any(options.values()):
            with self.window(size=size, reduced_motion=reduced_motion, **options) as context:
                yield self._load(context.new_page())
            return
        page = self._spare_pages.pop() if self._spare_pages else self.browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(reduced_motion=reduced_motion)
        try:
            yield self._load(page) if page.url == "about:blank" else page
        except BaseException:
            page.close()
            raise
        if not page.is_closed():
            page.evaluate("[...jupyterapp.shell.widgets('main')].forEach((each) => each.dispose())")
            self._spare_pages.append(page)

    def _load(self, page):
        page.goto(f"{self.url}/lab/workspaces/{secrets.token_hex(4)}?token={self.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        return page

    @contextmanager
    def open(self, source, *, run=True, kernel=True, **window_options):
        """Open a copy of a notebook file, or a new notebook made of a list of code cells."""
        name = f"{secrets.token_hex(4)}.ipynb"
        if isinstance(source, list):
            notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, source)])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.folder / name)
        else:
            shutil.copy(source, self.folder / name)
        with self._page(**window_options) as page, ExitStack() as leaving:
            leaving.callback(self._shut_down, name)
            notebook = Notebook(page, self, name, kernel, leaving)
            if run:
                notebook.run_all()
            yield notebook

    def _shut_down(self, name):
        api, client = f"{self.url}/api/sessions", self.playwright.request.new_context()
        for session in client.get(f"{api}?token={self.token}").json():
            if session["path"] == name:
                client.delete(f"{api}/{session['id']}?token={self.token}")
        client.dispose()


class Notebook:
    """One open notebook. `problems` collects script errors and requests to other hosts."""

    def __init__(self, page, lab, name, kernel, leaving):
        self.page, self.path, self.problems = page, lab.folder / name, []
        self._leaving = leaving
        on_request = partial(self._on_request, lab.url)
        for event, listener in [("pageerror", self._on_error), ("request", on_request)]:
            page.on(event, listener)
            leaving.callback(page.remove_listener, event, listener)
        preference = {} if kernel else {"shouldStart": False, "canStart": False}
        self.command("docmanager:open", path=name, kernelPreference=preference)
        page.wait_for_function(f"{PANEL}?.context?.isReady")
        if kernel:
            self.wait_until_idle()

    def _on_error(self, error):
        # JupyterLab has errors of its own; ours come from scripts that it did not serve.
        if "/static/" not in "".join((error.stack or "").splitlines()[1:2]):
            self.problems.append(error.stack or str(error))

    def _on_request(self, home, request):
        if request.url.startswith("http") and not request.url.startswith(home):
            self.problems.append(f"request to {request.url}")

    def reload(self):
        """Reload the page, which opens the notebook again with the same kernel."""
        self.page.wait_for_timeout(1000)  # JupyterLab notes which files are open.
        self.page.reload()
        self.page.wait_for_function(f"window.jupyterapp && {PANEL}?.context?.isReady")
        self.wait_until_idle()

    def command(self, name, **arguments):
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def wait_until_idle(self):
        self.page.wait_for_function(f"{PANEL}.sessionContext.session?.kernel?.status === 'idle'")

    def run_all(self):
        """Run every cell, fail on a traceback, and wait for the players under sliders."""
        self.command("notebook:run-all-cells")
        errors = [out["evalue"] for out in self.outputs() if out["output_type"] == "error"]
        assert not errors, errors
        self.render_every_cell()

    def render_every_cell(self):
        """Visit each cell that has sliders: JupyterLab puts off building what is off screen."""
        for index, cell in enumerate(self.cells()):
            data = [output.get("data", {}) for output in cell.get("outputs", [])]
            if any(WIDGET in each and each["text/plain"] == "" for each in data):
                self.scroll_to(index)
                node = f"{PANEL}.content.widgets[{index}].node"
                self.page.wait_for_function(f"{node}.querySelector('.pk-explorer [data-revision]')")

    def scroll_to(self, index):
        self.page.evaluate(f"{PANEL}.content.scrollToItem({index}, 'center').catch(() => {{}})")

    def run_cell(self, index, source=None):
        self.page.evaluate(
            f"""([index, source]) => {{ const notebook = {PANEL}.content;
            notebook.activeCellIndex = index; notebook.deselectAll();
            if (source !== null) notebook.activeCell.model.sharedModel.setSource(source); }}""",
            [index, source],
        )
        self.command("notebook:run-cell")

    def append_cell(self, source):
        """Add a code cell at the end, run it, and return its index."""
        index = len(self.sources())
        self.page.evaluate(f"void {PANEL}.model.sharedModel.addCell({{cell_type: 'code'}})")
        self.scroll_to(index)
        self.run_cell(index, source)
        return index

    def find(self, text):
        """Return the index of the first code cell that holds `text`."""
        for index, source in enumerate(self.sources()):
            if text in (source or ""):
                return index
        raise AssertionError(f"no code cell holds {text!r}")

    def cell(self, index):
        """Return a locator for a cell, with its outputs."""
        self.page.evaluate(f"{PANEL}.content.widgets[{index}].node.dataset.cell = {index}")
        return self.page.locator(f"[data-cell='{index}']")

    def active(self):
        return self.page.evaluate(f"{PANEL}.content.activeCellIndex")

    def click_cell(self, index):
        """Scroll to a cell and click in the margin beside it."""
        self.scroll_to(index)
        self.cell(index).locator(".jp-InputPrompt").click()

    def shift_enter(self):
        """Press Shift+Enter, wait for the cell to finish, fail on a traceback, return its index."""
        index = self.active()
        model = f"{PANEL}.content.widgets[{index}].model"
        before = self.page.evaluate(f"{model}.executionCount")
        self.page.keyboard.press("Shift+Enter")
        self.page.wait_for_function(f"{PANEL}.content.activeCellIndex > {index}")
        if (self.sources()[index] or "").strip():
            self.page.wait_for_function(f"{model}.executionCount > {before or 0}")
            self.wait_until_idle()
            outputs = self._read(f"{model}.outputs.toJSON()")
            errors = [output["evalue"] for output in outputs if output["output_type"] == "error"]
            assert not errors, errors
        return index

    def step_to(self, text=None):
        """Press Shift+Enter until the next code cell that holds `text` has run, or to the end.

        Returns that cell's index. It starts at the cell that is active: after a click on a
        player that is the player's own, which runs again. `click_cell` starts elsewhere.
        """
        cells, start = self.sources(), self.active()
        matches = [
            index
            for index, source in enumerate(cells[start:], start)
            if text and text in (source or "")
        ]
        assert matches or text is None, f"no code cell from {start} on holds {text!r}"
        last = matches[0] if matches else len(cells) - 1
        while self.active() <= last:
            self.shift_enter()
        self.wait_until_still()
        return last

    def edit(self, old, new):
        """Click in the code cell that holds `old`, type `new` in its place, and run the cell."""
        index = self.find(old)
        source = self.sources()[index]
        self.scroll_to(index)
        self.cell(index).locator(".cm-line").first.click()
        editor = f"{PANEL}.content.widgets[{index}].editor"
        self.page.evaluate(
            f"""(old) => {{ const view = {editor}.editor;
            const anchor = view.state.doc.toString().indexOf(old);
            view.dispatch({{selection: {{anchor, head: anchor + old.length}}}}); }}""",
            old,
        )
        keyboard = self.page.keyboard
        keyboard.press("Backspace")
        for number, line in enumerate(new.split("\n")):
            if number:
                keyboard.press("Enter")
                while self.page.evaluate(f"{editor}.getCursorPosition().column"):
                    keyboard.press("Backspace")  # The line brings its own indent.
            keyboard.type(line)
        typed = self.sources()[index]
        assert typed == source.replace(old, new, 1), typed
        self.shift_enter()
        self.wait_until_still()
        return index

    def answer(self, old, new):
        """Step on to an exercise if need be, `edit` it, and return a locator for its verdict."""
        index = self.find(old)
        while self.active() < index:
            self.shift_enter()
        return self.cell(self.edit(old, new)).locator(".pk-feedback").last

    def wait_until_still(self):
        """Wait until the page has stopped growing and scrolling."""
        self.page.evaluate(
            f"""async () => {{
            const outer = {PANEL}.content.outerNode;
            for (let last, same = 0; same < 8; ) {{
                await new Promise((resolve) => setTimeout(resolve, 40));
                const now = [outer.scrollTop, outer.scrollHeight].join();
                [last, same] = [now, now === last ? same + 1 : 0];
            }} }}"""
        )

    def explorer(self, index):
        """Return the player in a cell, with its sliders if it has any. This does not scroll."""
        root = self.cell(index).locator(".pk-explorer, .pk-saved:not([class*='pk-saved-'])").first
        root.locator("[data-revision]").wait_for(state="attached")
        return Explorer(root, partial(self.scroll_to, index))

    def cells(self):
        return self._read(f"{PANEL}.model.toJSON().cells")

    def sources(self):
        """Return the text of each code cell, and None for the others."""
        code = "({model}) => model.type === 'code' ? model.sharedModel.getSource() : null"
        return self._read(f"{PANEL}.content.widgets.map({code})")

    def _read(self, expression):
        # As one string: Playwright is slow to pass a large object.
        return json.loads(self.page.evaluate(f"JSON.stringify({expression})"))

    def outputs(self):
        return [output for cell in self.cells() for output in cell.get("outputs", [])]

    def evaluate(self, expression):
        """Return the repr of a Python expression in the notebook's kernel."""
        reply = self.page.evaluate(
            f"""async (value) => (await {PANEL}.sessionContext.session.kernel.requestExecute(
            {{code: "", silent: true, user_expressions: {{value}}}}).done).content""",
            expression,
        )["user_expressions"]["value"]
        assert reply["status"] == "ok", reply
        return reply["data"]["text/plain"]

    def set_theme(self, name):
        if name != "Light":  # The server keeps the choice, and later tests would inherit it.
            self._leaving.callback(self.set_theme, "Light")
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_function(f"document.body.dataset.jpThemeName === 'JupyterLab {name}'")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def explorers(self):
        """Return the players that have sliders, from the top of the notebook down."""
        # By cell, since JupyterLab 4.4 takes the cells that are off screen out of the page.
        places = self.page.evaluate(
            f"""{PANEL}.content.widgets.flatMap((cell, index) =>
            [...cell.node.querySelectorAll(".pk-explorer:has(.pk-sliders)")].map((root, order) =>
                [index, root.dataset.place = `${{index}}-${{order}}`]))"""
        )
        return [
            Explorer(self.page.locator(f"[data-place='{place}']"), partial(self.scroll_to, index))
            for index, place in places
        ]


class Explorer:
    """A player and its sliders."""

    def __init__(self, root, go_to_cell=lambda: None):
        self.root, self.page, self._go_to_cell = root, root.page, go_to_cell
        self.player = root.locator(".pk-player")
        self.canvas = self.player.locator("canvas")

    def show(self):
        # JupyterLab 4.4 leaves some cells that are off screen in the page, but transparent.
        is_opaque = "root => root.checkVisibility({opacityProperty: true})"
        if not (self.root.is_visible() and self.root.evaluate(is_opaque)):
            self._go_to_cell()
            self.root.wait_for()
        self.root.evaluate("root => root.scrollIntoView({block: 'center'})")
        self.settle()
        return self

    def settle(self):
        self.page.evaluate(
            "async () => { for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame) }"
        )

    def press(self, name):
        self.player.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def pause_at(self, fraction):
        """Scrub to a fraction of the run; a still scene stays as it is."""
        if self.player.get_by_label("Time", exact=True).is_visible():
            self.player.get_by_label("Time", exact=True).fill(str(round(1000 * fraction)))
        self.settle()

    def text(self):
        """Return the sentences under the picture, once the run's trust has been worked out."""
        self.player.get_by_text("Checking how long").wait_for(state="hidden")
        return " ".join(self.player.locator(".pk-notes, .pk-trust").all_text_contents()).strip()

    def time(self):
        return float(self.player.get_attribute("data-time"))

    def pixels(self):
        return self.canvas.evaluate("canvas => canvas.toDataURL()")

    def labels(self):
        return self.root.locator(".widget-slider .widget-label").all_text_contents()

    def slider(self, label):
        """Return the slider whose label is `label`, with or without its unit."""
        names = [[name, name.split(" (")[0]] for name in self.labels()]
        index = next(index for index, pair in enumerate(names) if label in pair)
        return self.root.locator(".widget-slider").nth(index)

    def value(self, label):
        return float(self.slider(label).locator(".widget-readout").inner_text().replace("−", "-"))

    @contextmanager
    def new_motion(self):
        """Wait, on leaving, until the player has drawn a later run than it had on entering."""
        before = self.player.get_attribute("data-revision")
        yield
        self.page.wait_for_function(
            "([player, before]) => player.dataset.revision !== before",
            arg=[self.player.element_handle(), before],
        )
        self.settle()

    def type(self, label, value):
        """Click in a slider's box, type a value and press Enter."""
        self.slider(label).locator(".widget-readout").click()
        self.page.keyboard.type(str(value))
        self.page.keyboard.press("Enter")

    def set(self, label, value):
        with self.new_motion():
            self.type(label, value)

    def nudge(self, label, fraction=0.12):
        """Drag a slider with the mouse, by a fraction of its track, towards the middle."""
        track = self.slider(label).locator(".noUi-base").bounding_box()
        knob = self.slider(label).locator(".noUi-handle").bounding_box()
        position = (knob["x"] + knob["width"] / 2 - track["x"]) / track["width"]
        self.drag(label, position + (fraction if position < 0.51 else -fraction))

    def drag(self, label, position):
        """Drag a slider with the mouse to a position along its track, from 0 to 1."""
        self.slider(label).scroll_into_view_if_needed()
        track = self.slider(label).locator(".noUi-base").bounding_box()
        knob = self.slider(label).locator(".noUi-handle").bounding_box()
        x, y = knob["x"] + knob["width"] / 2, knob["y"] + knob["height"] / 2
        with self.new_motion():
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(track["x"] + position * track["width"], y)
            self.page.mouse.up()
