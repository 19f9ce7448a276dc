"""A progress bar for work that turns out to be long. It shows only in a notebook."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from IPython import get_ipython
from IPython.display import HTML, DisplayHandle

_PATIENCE, _REFRESH = 2.0, 0.25  # s


def in_notebook() -> bool:
    return hasattr(get_ipython(), "kernel")


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work done. The bar goes when the work ends."""
    output, due, is_shown = DisplayHandle(), time.monotonic() + _PATIENCE, False

    def advance(share: float) -> None:
        nonlocal due, is_shown
        if time.monotonic() > due and in_notebook():
            bar = HTML(f'<label>{label} <progress value="{share:.2f}"></progress></label>')
            (output.update if is_shown else output.display)(bar)
            due, is_shown = time.monotonic() + _REFRESH, True

    try:
        yield advance
    finally:
        if is_shown:
            output.update({"text/plain": ""}, raw=True)
