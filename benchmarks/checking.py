"""Checking formulas against `sympy.simplify`, and whole models against building their `System`."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import sympy as sp
from sympy.core.cache import clear_cache

import pendulum_kit as pk
from benchmarks.report import Row, print_table, ratio
from tests.lessons.answers import ANSWERS
from tests.lessons.running import lesson
from tests.practice.test_models import RIGHT, WRONG


def milliseconds(task: Callable[[], Any]) -> float:
    clear_cache()
    start = time.process_time()
    task()
    return 1000 * (time.process_time() - start)


def difference(answer: Any, expected: Any) -> Any:
    """Return answer - expected, or None where SymPy cannot subtract the two."""
    try:
        sides = [x.lhs - x.rhs if isinstance(x, sp.Eq) else x for x in (answer, expected)]
        return sp.sympify(sides[0] - sides[1], strict=True)
    except (TypeError, ValueError):
        return None


def formulas() -> Iterator[Row]:
    ours, theirs = [], []
    for entry in ANSWERS:
        run = lesson(entry["lesson"])
        exercise = getattr(run.names["practice"], entry["exercise"])
        answer = run.answer(entry["exercise"], entry["code"])
        gap = difference(answer, exercise.expected)
        if gap is not None and any(
            getattr(x, "free_symbols", 0) for x in (answer, exercise.expected)
        ):
            ours.append(milliseconds(partial(exercise.check, answer)))
            theirs.append(milliseconds(partial(sp.simplify, gap)))
    yield ratio(f"Median of {len(ours)} checks", median(ours), median(theirs), "ms", 1)
    yield ratio("Slowest check", max(ours), max(theirs), "ms", 1)


def models() -> Iterator[Row]:
    times = []
    for exercise, answer, *_ in (*RIGHT, *WRONG):
        system = exercise.expected
        build = partial(pk.System, system.equations + system.constraints, unknowns=system.unknowns)
        times.append((milliseconds(partial(exercise.check, answer)), milliseconds(build)))
    times.sort(key=lambda pair: pair[0] / pair[1])
    yield ratio(f"Median of {len(times)} whole models", *times[len(times) // 2], "ms", 10)
    yield ratio("Slowest whole model, for its system", *times[-1], "ms", 10)


def measure() -> Iterator[Row]:
    yield from formulas()
    yield from models()


if __name__ == "__main__":
    sys.exit(print_table(measure()))
