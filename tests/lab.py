"""Drive a real JupyterLab in Chromium. The browser tests and the benchmarks both use this."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import nbformat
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


@contextmanager
def running_lab(folder):
    """Serve `folder` on loopback, with settings of its own, and yield a Lab."""
    folder = Path(folder)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(folder / ".jupyter" / name) for name in private}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        f"--IdentityProvider.token={token}",
        f"--ServerApp.root_dir={folder}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    settings = Path(environment["JUPYTER_CONFIG_DIR"], "lab/user-settings/@jupyterlab")
    (settings / "apputils-extension").mkdir(parents=True, exist_ok=True)
    (settings / "apputils-extension/notification.jupyterlab-settings").write_text(
        '{"fetchNews": "false"}', encoding="utf-8"
    )
    with open(folder / ".server.log", "wb") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        _wait_for(port, server, folder / ".server.log")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_browser(), args=FLAGS)
            yield Lab(browser, folder, f"http://127.0.0.1:{port}", token, server)
            browser.close()
    finally:
        server.terminate()
        server.wait(30)


def _wait_for(port, server, log):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError("JupyterLab did not start:\n" + log.read_text(encoding="utf-8"))


class Lab:
    def __init__(self, browser, folder, url, token, server):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token
        self.server = server

    @contextmanager
    def open(self, source, *, run=True, kernel=True, size=(1366, 768), **browser_options):
        """Open a copy of a notebook file, or a new notebook made of a list of code cells."""
        name = f"{secrets.token_hex(4)}.ipynb"
        if isinstance(source, list):
            notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, source)])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.folder / name)
        else:
            shutil.copy(source, self.folder / name)
        viewport = {"width": size[0], "height": size[1]}
        context = self.browser.new_context(viewport=viewport, **browser_options)
        context.set_default_timeout(PATIENCE_MS)
        try:
            notebook = Notebook(context.new_page(), self, name, kernel)
            if run:
                notebook.run_all()
            yield notebook
        finally:
            api = f"{self.url}/api/sessions"
            for session in context.request.get(f"{api}?token={self.token}").json():
                if session["path"] == name:
                    context.request.delete(f"{api}/{session['id']}?token={self.token}")
            context.close()


class Notebook:
    """One open notebook. `problems` collects script errors and requests to other hosts."""

    def __init__(self, page, lab, name, kernel):
        self.page, self.path, self.problems = page, lab.folder / name, []
        page.on("pageerror", self._on_error)
        page.on("request", lambda request: self._on_request(request.url, lab.url))
        page.goto(f"{lab.url}/lab/workspaces/{self.path.stem}?token={lab.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate(
            "window.jupyterapp.restored.then(() => window.jupyterapp.shell.collapseLeft())"
        )
        preference = {} if kernel else {"shouldStart": False, "canStart": False}
        self.command("docmanager:open", path=name, kernelPreference=preference)
        page.wait_for_function(f"{PANEL}?.context?.isReady")
        if kernel:
            self.wait_until_idle()

    def _on_error(self, error):
        # JupyterLab has errors of its own; ours come from scripts that it did not serve.
        if "/static/" not in "".join((error.stack or "").splitlines()[1:2]):
            self.problems.append(error.stack or str(error))

    def _on_request(self, url, home):
        if url.startswith("http") and not url.startswith(home):
            self.problems.append(f"request to {url}")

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

    def cells(self):
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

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
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_function(f"document.body.dataset.jpThemeName === 'JupyterLab {name}'")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def explorers(self):
        """Return the players that have sliders, from the top of the notebook down."""
        # By cell, since JupyterLab 4.4 takes the cells that are off screen out of the page.
        places = self.page.evaluate(
            f"""{PANEL}.content.widgets.flatMap((cell, index) =>
            [...cell.node.querySelectorAll(".pk-explorer")].map((root, order) =>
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
        if not self.root.is_visible():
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
        box = self.slider(label).locator(".widget-readout")
        box.fill(str(value))
        box.press("Enter")

    def set(self, label, value):
        with self.new_motion():
            self.type(label, value)

    def nudge(self, label, fraction=0.12):
        """Drag a slider with the mouse, by a fraction of its track, towards the middle."""
        track = self.slider(label).locator(".noUi-base").bounding_box()
        knob = self.slider(label).locator(".noUi-handle").bounding_box()
        x, y = knob["x"] + knob["width"] / 2, knob["y"] + knob["height"] / 2
        direction = 1 if x < track["x"] + track["width"] / 2 + 1 else -1
        with self.new_motion():
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(x + direction * fraction * track["width"], y)
            self.page.mouse.up()
