"""Ten times the simulated duration, from the solve to the packed message."""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator

import pendulum_kit as pk
from benchmarks.report import Row, print_table, ratio
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons import double_pendulum
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE, START


def swing(duration: float) -> None:
    values = EXAMPLE
    motion = pk.DoublePendulum(**values).simulate(**START, duration=duration)
    pack_scene(double_pendulum.animation(motion, values).encode())


def bounce(duration: float) -> None:
    # Undamped, so that the longer run really has ten times the bounces.
    run = pk.BouncingBall(floor=pk.ElastoGap(d=0)).simulate(height=1, duration=duration)
    scene = pk.Scene(t=run.t)
    scene.plot("Run", {"height": run.height, "force": run.force, "energy": run.energy})
    pack_scene(scene.encode())


def seconds(task: Callable[[float], None], duration: float) -> float:
    start = time.process_time()
    task(duration)
    return time.process_time() - start


def peak_megabytes(task: Callable[[float], None], duration: float) -> float:
    tracemalloc.start()
    task(duration)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure() -> Iterator[Row]:
    for name, task in [("Double pendulum", swing), ("Ball", bounce)]:
        short, long = (min(seconds(task, duration) for _ in range(9)) for duration in (10, 100))
        yield ratio(f"{name}, 100 s against 10 s: time", 1000 * long, 1000 * short, "ms", 12)
        short, long = (peak_megabytes(task, duration) for duration in (10, 100))
        yield ratio(f"{name}, 100 s against 10 s: memory", long, short, "MB", 12)


if __name__ == "__main__":
    sys.exit(print_table(measure()))
