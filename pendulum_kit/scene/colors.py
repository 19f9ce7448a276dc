"""The workbook's colours, after Okabe and Ito's set for colour-blind readers."""

import re

from PIL import ImageColor

# Each name has one shade for a light page and one for a dark page.
PALETTE = {
    "blue": ("#0072b2", "#56b4e9"),
    "orange": ("#d98a00", "#f0a830"),
    "green": ("#009e73", "#2fc79b"),
    "purple": ("#b85f92", "#de93bd"),
    "red": ("#d55e00", "#ff8040"),
    "grey": ("#767b82", "#9aa0a6"),
    "ink": ("#202124", "#e8eaed"),
}


def checked_color(color: str) -> str:
    """Return a palette name as it is, and any other matplotlib colour as ``#rrggbb``."""
    return color if str(color) in PALETTE else hexadecimal(color)


def hexadecimal(color: str) -> str:
    """Return a colour as ``#rrggbb``. Matplotlib, slow to import, reads only the unusual ones."""
    if str(color) in ImageColor.colormap or re.fullmatch("#[0-9a-fA-F]{6}", str(color)):
        return "#" + bytes(ImageColor.getrgb(color)).hex()
    from matplotlib.colors import is_color_like, to_hex

    if not is_color_like(color):
        raise ValueError(
            f"color must be one of {', '.join(PALETTE)} or a matplotlib colour, got {color!r}"
        )
    return to_hex(color)
