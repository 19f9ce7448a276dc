"""What a student reads: a card in the notebook, or plain text.

Messages are Markdown written by the kit or an instructor. Anything that a student typed goes
through `quote`, and reaches the page as inert text.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from IPython import display

_QUOTED = re.compile("\x02(.*?)\x03")
_LOOKS = {  # the heading of a verdict, and a sign as well as a colour
    "right": ("Right", "✓", "--jp-success-color1, #388e3c"),
    "wrong": ("Not yet", "✗", "--jp-warn-color1, #f57c00"),
    "unreadable": ("Could not be checked", "?", "--jp-info-color1, #0097a7"),
    "untouched": ("Not tried yet", "○", "--jp-border-color1, #9e9e9e"),
    "note": ("", "›", "--jp-brand-color1, #1976d2"),
}
_CARD = (
    '<div class="pk-feedback pk-{}" style="border: 1px solid var(--jp-border-color2, #9994); '
    "border-left: 4px solid var({}); border-radius: 4px; padding: 0.7em 1em {}em; "
    'margin: 0.2em 0; max-width: 52em">\n\n**{}&ensp;{}**\n\n{}\n\n</div>'
)
_FOLD = (
    '<details style="margin-bottom: 0.8em">'
    '<summary style="cursor: pointer; margin-bottom: 0.4em">{}</summary>\n\n{}\n\n</details>'
)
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


def _inert(quoted: re.Match[str]) -> str:
    # Markdown ignores character references, and MathJax ignores <code>.
    text = re.sub(r"[^\w ]|_", lambda letter: f"&#{ord(letter[0])};", quoted[1])
    return f"<code>{text}</code>"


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
        """Return a box that takes its colours from JupyterLab's theme."""
        body = f"{self.body}\n\n{_FOLD.format(*self.fold) if self.fold else ''}".strip()
        bottom = 0.8 if body.endswith("```") else 0.1  # code has no margin of its own
        _, sign, color = _LOOKS[self.look]
        return _QUOTED.sub(_inert, _CARD.format(self.look, color, bottom, sign, self.heading, body))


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

    def __init__(
        self, status: str, title: str, finding: Finding, typeset: Any = str, show: Any = None
    ) -> None:
        self.status, self.cause = status, finding.cause
        self._heading = ": ".join(filter(None, [_LOOKS[status][0], title]))
        self._body = f"{finding.message} {finding.spoiler}".strip()
        self.message, self.spoiler_free = plain(self._body), plain(finding.message)
        self._typeset, self._show = typeset, show  # Neither is called until the card is shown.

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{self._heading}{'' if self._heading.endswith('?') else '.'} {self.message}"

    def _repr_markdown_(self) -> str:
        body = f"{self._typeset()}\n\n{self._body}"
        return Note(self._heading, body, self.status)._repr_markdown_()

    def _ipython_display_(self) -> None:
        card = {"text/markdown": self._repr_markdown_(), "text/plain": repr(self)}
        display.display(card, raw=True)
        try:
            if self._show:
                self._show()
        except (Exception, SystemExit):
            line = "This answer could not be drawn."
            display.display({"text/markdown": line, "text/plain": line}, raw=True)
