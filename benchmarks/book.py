"""Building the web book, against only running its notebooks: python -m benchmarks.book"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.report import Row, print_table, ratio
from book.__main__ import LESSONS, build
from book.running import run


def seconds(task: Callable[[], object]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def measure() -> Iterator[Row]:
    lessons = sorted(LESSONS.glob("[0-9]*.ipynb"))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        running = seconds(lambda: list(pool.map(run, lessons)))
    with tempfile.TemporaryDirectory() as folder:
        site, cache = Path(folder, "site"), Path(folder, "cache")
        for what, limit in (("The whole build", 1.5), ("A rebuild with no change", 0.5)):
            yield ratio(what, seconds(lambda: build(site, cache=cache)), running, "s", limit)
        sizes = sorted((site / f"{lesson.stem}.html").stat().st_size / 1e6 for lesson in lessons)
        median = sizes[len(sizes) // 2]
        yield Row("The median page", f"{median:.2f} MB", "under 1", median < 1)


if __name__ == "__main__":
    sys.exit(print_table(measure()))
