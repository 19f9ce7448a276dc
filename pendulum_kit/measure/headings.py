"""What the rows above a table's numbers say: each column's name, its unit and its track."""

import re

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0}
_SPELLINGS = {
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "us": "[uµμ]s|micros|microseconds?",
    "ns": "ns|nanoseconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "m": "m|met(er|re)s?",
    "cm": "cm|centimet(er|re)s?",
    "mm": "mm|millimet(er|re)s?",
    "px": "px|pix|pixels?",
    "rad": "rads?|radians?",
    "°": "[°º]|degs?|degrees?",
    "rad/s": "(rads?|radians?) ?[/_] ?s(ec|econd)?",
    "°/s": "([°º]|degs?|degrees?) ?[/_] ?s(ec|econd)?|dps",
}
_KNOWN = "|".join(_SPELLINGS.values())
# "x (m)" and "x [m]" may hold any unit. "x/m", "x_m" and "x in m" need one that is known.
_HEADINGS = [r"(.+?) *[(\[（［](.*)[)\]）］]", rf"(.+?)(?: */ *|,? in |[_ ]|, |(?=°))({_KNOWN})"]
_TIME = re.compile(r"t|(.*[ _])?(time|timestamp)|zeit|temps|tiempo|tempo|tid|tijd|czas")


def name_and_unit(heading: str) -> tuple[str, str]:
    """Split a heading such as `Time (sec)` into `time` and `s`. The unit is "" if it has none."""
    if match := re.fullmatch(rf"({_KNOWN})[ _]elapsed|(seconds|millis)", heading, re.IGNORECASE):
        return "time", symbol(match[1] or heading)
    for pattern in _HEADINGS:
        if match := re.fullmatch(pattern, heading, re.IGNORECASE):
            return match[1].lower(), symbol(match[2])
    return heading.lower(), ""


def symbol(unit: str) -> str:
    """Return the usual symbol for a unit, however it is spelt. One that is not known is kept."""
    unit = unit.strip("()[]-# ")
    return next((s for s, each in _SPELLINGS.items() if re.fullmatch(each, unit, re.I)), unit)


def read_headings(above: list[list[str]], separator: str | None) -> tuple[list[str], list[str]]:
    """Return the columns' headings and units, from the rows above the numbers."""
    rows = [[cells[0].lstrip("# "), *cells[1:]] for cells in above]
    if separator == " ":  # "t (s)" is one heading, but "(s) (m)" is two units.
        rows = [re.findall(r"[(\[].*?[)\]]|\S+(?: [(\[].*?[)\]])?", " ".join(row)) for row in rows]
    # A title or a comment fills one cell, or starts with # while the headings do not.
    wide = [place for place, row in enumerate(rows) if sum(map(bool, row)) > 1]
    rows = [rows[place] for place in [p for p in wide if not above[p][0].startswith("#")] or wide]
    is_units = len(rows) > 1 and any(symbol(c) in SECONDS or c[:1] in ("(", "[") for c in rows[-1])
    units = [symbol(cell) for cell in rows.pop()] if is_units else []
    headings = rows.pop() if rows else []
    headings = headings[: width_of(headings)]
    units += [""] * len(headings)
    units = [name_and_unit(each)[1] or unit for each, unit in zip(headings, units, strict=False)]
    return _with_tracks(headings, rows[-1] if rows else []), units


def time_columns(headings: list[str], units: list[str]) -> list[int]:
    """Return the places of the columns that are headed as times, the likeliest first."""
    ranks = {}
    for place, (heading, unit) in enumerate(zip(headings, units, strict=True)):
        name = name_and_unit(heading)[0]
        is_named = bool(_TIME.fullmatch(name)) and not (name == "t" and unit in ("K", "°C", "C"))
        if is_named or unit in SECONDS:
            # A capital T may be a period.
            ranks[place] = (not is_named, name == "t" and heading[0] == "T", unit not in SECONDS)
    return sorted(ranks, key=ranks.__getitem__)


def width_of(cells: list[str] | tuple[str, ...]) -> int:
    """Count the cells, but not the empty ones that a trailing separator leaves."""
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def _with_tracks(headings: list[str], tracks: list[str]) -> list[str]:
    """Where Tracker's tracks repeat a heading, put each track's name in front: `mass A x`."""
    tracks = [track for track in tracks if track]
    return [
        f"{tracks[headings[:place].count(heading)]} {heading}"
        if heading and heading != headings[0] and headings.count(heading) == len(tracks)
        else heading
        for place, heading in enumerate(headings)
    ]
