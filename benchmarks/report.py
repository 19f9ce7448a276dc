"""The table that every benchmark prints."""

from collections.abc import Iterable
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


def ratio(what: str, value: float, baseline: float, unit: str, limit: float) -> Row:
    """Return the row for a value that may be at most ``limit`` times its baseline."""
    measured = f"{value / baseline:.2f} times ({value:.3g} against {baseline:.3g} {unit})"
    return Row(what, measured, f"at most {limit:g}", value <= limit * baseline)


def print_table(rows: Iterable[Row]) -> int:
    """Print each row as it is measured, and return 1 if any target was missed."""
    print("| What | Measured | Target | Met |\n|---|---|---|---|")
    missed = False
    for row in rows:
        print(f"| {' | '.join(row[:3])} | {'yes' if row.met else '**no**'} |", flush=True)
        missed |= not row.met
    return int(missed)
