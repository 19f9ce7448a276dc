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

# Presses an arrow key on a slider, and waits until the answer has been painted. The slider goes on
# in one direction, so that no cache holds the answer, and turns only at the end of its track.
_MOVE = """(root, index) => new Promise((resolve) => {
    const handle = root.querySelectorAll(".widget-slider")[index].querySelector(".noUi-handle");
    const { ariaValueNow: now, ariaValueMin: min, ariaValueMax: max } = handle;
    const place = (now - min) / (max - min);
    if (place > 0.99 || (!handle.dataset.key && place > 0.5)) handle.dataset.key = "ArrowLeft";
    else if (place < 0.01 || !handle.dataset.key) handle.dataset.key = "ArrowRight";

    const revision = () => root.querySelector("[data-revision]")?.dataset.revision;
    const before = revision(), start = performance.now();
    const observer = new MutationObserver((changes) => {
        const answered = changes.some(({ target }) => target.matches(".pk-busy[hidden]"));
        const failed = answered && root.querySelector(".pk-error:not(:empty)");
        if (!failed && [before, undefined].includes(revision())) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    const attributeFilter = ["data-revision", "hidden"];
    observer.observe(root, { subtree: true, attributeFilter, childList: true });
    handle.dispatchEvent(new KeyboardEvent("keydown", { key: handle.dataset.key }));
    setTimeout(() => resolve(Infinity), 60000);
})"""

_FRAMES = """([player, duration]) => new Promise((resolve) => {
    let frames = 0, last;
    const start = performance.now();
    const count = () => {
        const now = player ? player.dataset.time : performance.now();
        frames += now !== last;
        last = now;
        const seconds = (performance.now() - start) / 1000;
        if (seconds < duration) requestAnimationFrame(count); else resolve(frames / seconds);
    };
    requestAnimationFrame(count);
})"""


def moves(root: Any, count: int, slider: int = 0, pause: float = 100) -> list[float]:
    """Return the milliseconds from each move of a slider to the first frame of its answer."""
    root.evaluate("root => root.scrollIntoView({block: 'center'})")
    times = []
    for index in range(count):
        # After equal pauses, every key would come at the same point between two of the display's
        # frames. A hand's come at any point, and that changes the wait for a frame by up to 7 ms.
        root.page.wait_for_timeout(pause + 1000 / 60 * index / count)
        times.append(root.evaluate(_MOVE, slider))
    return times


def latency(root: Any, count: int, slider: int = 0) -> float:
    return statistics.median(moves(root, count, slider))


def frame_rate(page: Any, player: Any = None, seconds: float = 1) -> float:
    """Return the frames that a player draws in a second, or with no player the display's rate."""
    return page.evaluate(_FRAMES, [player and player.element_handle(), seconds])


def processor_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def kernel_of(notebook: Any) -> psutil.Process:
    return psutil.Process(int(notebook.evaluate("__import__('os').getpid()")))
