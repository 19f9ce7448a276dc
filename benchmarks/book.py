"""Building the web book, against only running its notebooks: python -m benchmarks.book"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.report import Row, print_table, ratio
from book.__main__ import ROOT, build
from book.contents import place, sources
from book.running import run


def seconds(task: Callable[[], object]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def measure() -> Iterator[Row]:
    lessons = [source for source in sources(ROOT) if source.endswith(".ipynb")]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        running = seconds(lambda: list(pool.map(run, [ROOT / lesson for lesson in lessons])))
    with tempfile.TemporaryDirectory() as folder:
        site, cache = Path(folder, "site"), Path(folder, "cache")
        for what, limit in (("The whole build", 1.5), ("A rebuild with no change", 0.5)):
            yield ratio(what, seconds(lambda: build(site, cache=cache)), running, "s", limit)
        pages = [(site / place(lesson)).with_suffix(".html") for lesson in lessons]
        sizes = sorted(page.stat().st_size / 1e6 for page in pages)
        median = sizes[len(sizes) // 2]
        yield Row("The median page", f"{median:.2f} MB", "under 1", median < 1)


if __name__ == "__main__":
    sys.exit(print_table(measure()))
