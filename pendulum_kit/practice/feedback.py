"""What a student reads: a card in the notebook, or plain text.

Messages are Markdown written by the kit or an instructor. Anything that a student typed goes
through `quote`, and reaches the page as inert text.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .compare.guard import silence

_QUOTED = re.compile("\x02(.*?)\x03")
_LOOKS = {  # a sign as well as a colour
    "right": ("✓", "--jp-success-color1, #388e3c"),
    "wrong": ("✗", "--jp-warn-color1, #f57c00"),
    "unreadable": ("?", "--jp-info-color1, #0097a7"),
    "untouched": ("○", "--jp-border-color1, #9e9e9e"),
    "note": ("›", "--jp-brand-color1, #1976d2"),
}
_HEADINGS = {
    "right": "Right",
    "wrong": "Not yet",
    "unreadable": "Could not be checked",
    "untouched": "Not tried yet",
}
_NAMED_ANGLES = {
    f"{sign}{math.pi / part:.10g}": f"{sign}π/{part}".removesuffix("/1")
    for sign in ("", "-")
    for part in (1, 2, 4, 6)
}


class Finding(NamedTuple):
    """What is wrong with an answer. Only `spoiler` may tell anything of the expected value."""

    cause: str | None
    message: str
    spoiler: str = ""

    def followed_by(self, *sentences: str) -> "Finding":
        gap = "\n\n" if "\n" in self.message else " "
        return self._replace(message=gap.join([self.message, *sentences]))


def quote(text: object) -> str:
    """Mark a student's own text, cut to one short line."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(text)[:161])
    return f"\x02{line[:160]}{'…' * (len(line) > 160)}\x03"


def spelled(name: str) -> str:
    """Write the name ``x''`` as a student would type it: ``x.diff(t, 2)``."""
    base, order = name.rstrip("'"), name.count("'")
    return f"{base}.diff(t{f', {order}' * (order > 1)})" if order else name


def quote_name(name: str) -> str:
    return quote(spelled(name))


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def describe_inputs(inputs: dict[str, Any]) -> str:
    """Write ``m1 = m2 = 1`` and ``theta = pi/2``."""
    sharing: dict[str, list[str]] = {}
    for name, value in inputs.items():
        text = as_text(value, 3 if np.ndim(value) else 10)
        sharing.setdefault(_NAMED_ANGLES.get(text, text), []).append(name)
    return listed([" = ".join([*map(quote_name, names), text]) for text, names in sharing.items()])


def as_text(value: Any, digits: int) -> str:
    if isinstance(value, list | tuple) or np.ndim(value):
        parts = [as_text(part, digits) for part in value[:9]] + ["…"] * (len(value) > 9)
        return f"({', '.join(parts)})"
    if not isinstance(value, float | np.floating):
        return str(value)
    if math.isnan(value):
        return "no real value"
    return f"{float(f'{value + 0.0:.{digits}g}'):.{max(digits, 6)}g}"


def plain(message: str) -> str:
    return _QUOTED.sub(r"`\1`", message)


def card(look: str, heading: str, body: str) -> str:
    """Return Markdown for a box that takes its colours from JupyterLab's theme."""

    def inert(match: re.Match[str]) -> str:
        # Markdown ignores character references, and MathJax ignores <code>.
        text = re.sub(r"[^\w ]|_", lambda letter: f"&#{ord(letter[0])};", match[1])
        return f"<code>{text}</code>"

    bottom = 0.8 if body.rstrip().endswith("```") else 0.1  # code has no margin of its own
    sign, color = _LOOKS[look]
    style = (
        f"border: 1px solid var(--jp-border-color2, #9994); border-left: 4px solid var({color}); "
        f"border-radius: 4px; padding: 0.7em 1em {bottom}em; margin: 0.2em 0; max-width: 52em"
    )
    return _QUOTED.sub(
        inert,
        f'<div class="pk-feedback pk-{look}" style="{style}">\n\n'
        f"**{sign}&ensp;{heading}**\n\n{body}\n\n</div>",
    )


def folded(summary: str, body: str) -> str:
    return (
        '<details style="margin-bottom: 0.8em">'
        f'<summary style="cursor: pointer; margin-bottom: 0.4em">{summary}</summary>'
        f"\n\n{body}\n\n</details>"
    )


@dataclass(frozen=True, repr=False)
class Note:
    """A hint, a solution or a reply, which shows itself as a cell's last expression."""

    heading: str
    body: str
    look: str = "note"
    fold: tuple[str, str] | None = None  # a label, and what clicking on it shows

    def __repr__(self) -> str:
        return plain("\n\n".join([self.heading, self.body, *(self.fold or ())]))

    def _repr_markdown_(self) -> str:
        return card(
            self.look, self.heading, f"{self.body}\n\n{folded(*self.fold) if self.fold else ''}"
        )


@dataclass(frozen=True, repr=False)
class Feedback:
    """The verdict on one answer. It is true only if the answer is right.

    Attributes
    ----------
    status
        ``"untouched"``, ``"right"``, ``"wrong"`` or ``"unreadable"``.
    cause
        The stable name of the diagnosis, or None if there is none.
    message
        What the student is told, as plain text.
    spoiler_free
        The same without the expected value of any concrete case.
    """

    status: str
    _title: str
    _finding: Finding
    _typeset: Callable[[], str] = field(default=str, compare=False)
    _draw: Callable[..., Any] | None = field(default=None, compare=False)
    _sliders: Mapping[str, Any] | None = field(default=None, compare=False)

    @property
    def cause(self) -> str | None:
        return self._finding.cause

    @property
    def message(self) -> str:
        return plain(f"{self._finding.message} {self._finding.spoiler}".strip())

    @property
    def spoiler_free(self) -> str:
        return plain(self._finding.message)

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        heading = self._heading()
        return f"{heading}{'' if heading.endswith('?') else '.'} {self.message}"

    def _heading(self) -> str:
        return ": ".join(filter(None, [_HEADINGS[self.status], self._title]))

    def _repr_markdown_(self) -> str:
        body = f"{self._typeset()}\n\n{self._finding.message} {self._finding.spoiler}"
        return card(self.status, self._heading(), body.strip())

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/markdown": self._repr_markdown_(), "text/plain": repr(self)}, raw=True)
        if self._draw is None:
            return
        from pendulum_kit.display.explore import explore, show

        draw = silence()(self._draw)
        try:
            if self._sliders:
                explore(draw, self._sliders)
            elif (scene := draw()) is not None:
                show(scene)
        except (Exception, SystemExit):
            line = "This answer could not be drawn."
            display({"text/markdown": line, "text/plain": line}, raw=True)
