"""Stopwatches inside a real JupyterLab."""

import statistics
from typing import Any

import psutil

# The fastest that any slider can be: its callback sends one number back.
BARE_SLIDER = """
import anywidget, ipywidgets, traitlets

class Echo(anywidget.AnyWidget):
    _esm = '''export default { render({ model, el }) {
        el.dataset.revision = 0;
        model.on("change:number", () => el.dataset.revision = el.textContent = model.get("number"));
    } }'''
    number = traitlets.Float().tag(sync=True)

echo, bare = Echo(), ipywidgets.FloatSlider(value=50)
bare.observe(lambda change: setattr(echo, "number", change.new), "value")
ipywidgets.VBox([bare, echo]).add_class("bare")
"""

# The usual way to animate under a slider.
JSHTML = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np, pendulum_kit as pk
from IPython.display import HTML
from matplotlib.animation import FuncAnimation

def animate(m1):
    run = pk.DoublePendulum(m1=m1).simulate(theta1=0.52, theta2=0.79).at(np.linspace(0, 10, 300))
    x = np.cumsum([0 * run.t, np.sin(run.theta1), 1.5 * np.sin(run.theta2)], axis=0)
    y = -np.cumsum([0 * run.t, np.cos(run.theta1), 1.5 * np.cos(run.theta2)], axis=0)
    figure, axes = plt.subplots()
    (rods,) = axes.plot([], [], "o-")
    axes.set(xlim=(-3, 3), ylim=(-3, 1))
    film = FuncAnimation(figure, lambda i: rods.set_data(x[:, i], y[:, i]), frames=300)
    plt.close(figure)
    display(HTML(f'<div data-revision="{m1}">{film.to_jshtml()}</div>'))

ipywidgets.interactive(animate, m1=(1.0, 3.0)).add_class("jshtml")
"""

# Presses an arrow key on the first slider, and waits until its answer has been painted.
_MOVE = """(root, direction) => new Promise((resolve) => {
    const revision = () => root.querySelector("[data-revision]")?.dataset.revision;
    const before = revision(), start = performance.now();
    const observer = new MutationObserver(() => {
        const solving = root.querySelector(".pk-busy:not([hidden])");
        const failed = !solving && root.querySelector(".pk-error:not([hidden])");
        if (!failed && [before, undefined].includes(revision())) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(root, { subtree: true, attributes: true, childList: true });
    const key = direction > 0 ? "ArrowRight" : "ArrowLeft";
    root.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", { key }));
    setTimeout(() => resolve(NaN), 60000);
})"""

_FRAMES = """(player) => new Promise((resolve) => {
    let frames = 0, last;
    const start = performance.now();
    const count = () => {
        const now = player ? player.dataset.time : performance.now();
        frames += now !== last;
        last = now;
        const seconds = (performance.now() - start) / 1000;
        if (seconds < 3) requestAnimationFrame(count); else resolve(frames / seconds);
    };
    requestAnimationFrame(count);
})"""


def latency(root: Any, moves: int = 20) -> float:
    """Return the median milliseconds from a slider's move to the first frame of its answer."""
    root.evaluate("root => root.scrollIntoView({block: 'center'})")
    times = []
    for move in range(moves):
        root.page.wait_for_timeout(250)
        times.append(root.evaluate(_MOVE, (-1) ** move))
    return statistics.median(times)


def frame_rate(page: Any, player: Any = None) -> float:
    """Return the frames that a player draws in a second, or with no player the display's rate."""
    return page.evaluate(_FRAMES, player and player.element_handle())


def kernel_of(notebook: Any) -> psutil.Process:
    return psutil.Process(int(notebook.evaluate("__import__('os').getpid()")))


class Traffic:
    """Counts the bytes that a page receives from its kernel."""

    def __init__(self, page: Any) -> None:
        self.bytes = 0
        self._session = page.context.new_cdp_session(page)
        self._session.on("Network.webSocketFrameReceived", self._count)

    def _count(self, event: dict[str, Any]) -> None:
        frame = event["response"]
        self.bytes += len(frame["payloadData"]) * (3 if frame["opcode"] == 2 else 4) // 4

    def during_one_move(self, root: Any) -> int:
        self.bytes = 0
        self._session.send("Network.enable")
        latency(root, moves=2)
        root.page.wait_for_timeout(250)
        self._session.send("Network.disable")
        return self.bytes // 2
