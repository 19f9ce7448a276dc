"""Reading, tracking and fitting, each against its baseline: python -m benchmarks.measuring

The recordings are simulated. Times are the processor's, and the best of a few rounds.
"""

import math
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import nbclient
import nbformat
import numpy as np
import pytest
import sympy as sp
from scipy import ndimage
from scipy.integrate import odeint
from scipy.optimize import least_squares

import pendulum_kit as pk
from benchmarks.report import Row, print_table, ratio
from tests.lessons import lab_recordings
from tests.lessons.running import read
from tests.measure.films import GREY, RED, film, paint, swing

ROUNDS = 3
GUESS = {"k": 45.0, "b": 0.07}


def seconds(*jobs: Callable[[], object]) -> list[float]:
    """Time the jobs in turn, so that a busy spell slows them alike."""
    best = [math.inf] * len(jobs)
    for _ in range(ROUNDS):
        for index, job in enumerate(jobs):
            start = time.process_time()
            job()
            best[index] = min(best[index], time.process_time() - start)
    return best


def bare_solve(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    k, b, *start = values.tolist()

    def rates(state: np.ndarray, _: float) -> tuple[float, float]:
        theta, omega = state.tolist()
        return omega, -k * math.sin(theta) - b * omega

    return odeint(rates, start, times, rtol=1e-9, atol=1e-9)[:, 0]


def bare_fit(times: np.ndarray, angles: np.ndarray) -> np.ndarray:
    def residuals(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return bare_solve(values, times[rows]) - angles[rows]

    values = np.array([*GUESS.values(), angles[0], (angles[1] - angles[0]) / times[1]])
    for window in (0.5, 2, 8, 40):
        values = least_squares(residuals, values, args=[times <= window], x_scale="jac").x
    return values


def fitting() -> Iterator[Row]:
    t, k, b = sp.symbols("t k b", positive=True)
    theta = sp.Function("theta")(t)
    system = pk.System([theta.diff(t, 2) + k * sp.sin(theta) + b * theta.diff(t)])
    times = np.linspace(0, 40, 4001)
    angles = bare_solve(np.array([64, 0.055, -1.6, 2]), times)
    angles += np.random.default_rng(0).normal(0, 0.005, len(times))

    def ours(t: np.ndarray = times, theta: np.ndarray = angles) -> float:
        return pk.fit(system, t=t, measured={"theta": theta}, guess=GUESS).values["k"]

    def hopeless(**mistake: np.ndarray) -> None:
        with pytest.raises(ValueError, match="The fit failed"):
            ours(**mistake)

    found = ours(), bare_fit(times, angles)[0]
    assert np.allclose(found, 64, atol=0.01), found
    kit, bare, *failures = seconds(
        ours,
        lambda: bare_fit(times, angles),
        lambda: hopeless(t=1000 * times),
        lambda: hopeless(theta=angles - np.pi / 2),
        lambda: hopeless(theta=np.degrees(angles)),
    )
    yield ratio("Fitting 40 s, against a growing window on bare `odeint`", kit, bare, "s", 3)
    yield ratio("The slowest of three hopeless fits, against that fit", max(failures), kit, "s", 10)


def lab(folder: Path) -> Row:
    """Run lesson 11's cells up to g on each simulated recording, and print how each ends."""
    found = stopped = 0
    for name, (write, cause) in lab_recordings.RECORDINGS.items():
        try:
            with warnings.catch_warnings(action="ignore"):
                names = lab_recordings.through_to_g(write(folder)).names
        except ValueError as error:
            stopped += bool(cause and cause in str(error))
            print(f"{name}: {error}")
        else:
            found += abs(names["g_found"] - lab_recordings.G) < 3 * names["g_error"]
            print(f"{name}: g = {names['g_found']:.3f} ± {names['g_error']:.3f}")
    total = len(lab_recordings.RECORDINGS)
    return Row(
        "Simulated recordings through lesson 11",
        f"{found} gave g within three errors, and {stopped} stopped with the true cause",
        f"all {total}",
        found + stopped == total,
    )


def write_film(path: Path, height: int, frames: int) -> tuple[float, float]:
    """Film a bob before a mottled wall, and return where it starts."""
    zoom = height / 240
    mottle = np.random.default_rng(0).normal(0, 60, (height, height * 16 // 9, 1))
    wall = (GREY + ndimage.gaussian_filter(mottle, 3)).astype(np.float32)

    def draw(t: float) -> np.ndarray:
        picture = wall.copy()
        paint(picture, *zoom * np.array(swing(t)), 7 * zoom, RED)
        return picture

    film(path, draw, np.arange(frames) / 30)
    x, y = swing(0)
    return zoom * x, zoom * y


def tracking(path: Path, height: int, x: float, y: float) -> Row:
    def decode() -> None:
        with av.open(str(path)) as container:
            for _ in container.decode(video=0):
                pass

    assert pk.track(path, x=x, y=y).lost == []
    kit, bare = seconds(lambda: pk.track(path, x=x, y=y), decode)
    return ratio(f"Tracking {height}p video, against only decoding it", kit, bare, "s", 3)


def write_table(path: Path, rows: int) -> Path:
    values = np.random.default_rng(0).normal(size=(rows, 4))
    np.savetxt(
        path, np.column_stack([np.arange(rows) / 100, values]), "%.9E", ",", header="t,x,y,z,a"
    )
    return path


def reading(small: Path, large: Path) -> Row:
    more, fewer = seconds(lambda: pk.read_measurement(large), lambda: pk.read_measurement(small))
    return ratio("Reading 120,000 rows, against 12,000", more, fewer, "s", 12)


def memory(what: str, code: str) -> Row:
    """Run code in a new kernel, and read that process's peak of resident memory."""
    peak = "__import__('resource').getrusage(0).ru_maxrss"
    # Linux keeps ru_maxrss across exec, and so would report this process's own peak.
    if sys.platform == "linux":
        peak = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024"
    cells = [nbformat.v4.new_code_cell(source) for source in (code, f"print({peak})")]
    done = nbclient.execute(nbformat.v4.new_notebook(cells=cells), timeout=None)
    megabytes = int(done.cells[-1].outputs[0].text) / 1e6
    return Row(
        f"The kernel's peak memory, {what}", f"{megabytes:.0f} MB", "under 300", megabytes < 300
    )


def rows(folder: Path) -> Iterator[Row]:
    yield lab(folder)
    yield from fitting()
    video = folder / "swing.mp4"
    for height in (720, 1080):
        x, y = write_film(video, height, frames=150)
        yield tracking(video, height, x, y)
    small, large = (write_table(folder / f"{count}.csv", count) for count in (12_000, 120_000))
    yield reading(small, large)
    kit = "import pendulum_kit as pk; "
    yield memory("reading those 120,000 rows", f"{kit}pk.read_measurement({str(large)!r})")
    cells = [cell.source for cell in read("11").cells if cell.cell_type == "code"]
    lesson = "\n".join(cells)
    own = f"bob = pk.pick_point({str(video)!r}); pk.track({str(video)!r}, x={x}, y={y})"
    yield memory("in lesson 11 and then tracking 1080p", f"{lesson}\n{own}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(print_table(rows(Path(temporary))))
