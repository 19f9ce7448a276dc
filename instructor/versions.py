"""Convert what earlier releases stored, as it is read. No other module knows an old format.

- A released assignment from before `wording` was added does not say which lines are ours.
- marks.csv of version 1 has fingerprints that start with x, and are of the text alone.
- review.csv of version 1 lacks the columns `fingerprint` and `rivals`.
- .released.json of version 1 lacks `links`, which only the README held.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from .cells import LABEL, line_key
from .common import digest
from .intake.identity import identify
from .intake.rebuild import Rebuilder
from .intake.review import SEVERAL, ReviewSheet
from .intake.roster import Student
from .intake.sheets import MarksSheet
from .intake.submissions import Submission
from .intake.work import Reader, Reading


def upgrade_manifest(manifest: dict[str, Any], page: Path) -> dict[str, Any]:
    """Return the record of a release, with the links from its README if it has none."""
    if manifest["format"] != 1:
        return manifest
    readme = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
    links = {}
    if link := re.search(r"\((https?://\S+?)(/hub/\S+/git-pull|/link\.html)\?(\S+?)\)", readme):
        links = {key: values[0] for key, values in parse_qs(link[3]).items() if key != "urlpath"}
        if link[2].startswith("/hub"):
            links["hub"] = link[1]
        if links.get("branch") == "main":
            del links["branch"]
    return manifest | {"format": 2, "links": links}


def upgrade_copies(files: list[Submission], rebuilder: Rebuilder) -> list[Submission]:
    """Give each copy that has no `wording` the lines on which most such copies agree."""
    older = [file for file in files if file.cells and not file.wording]
    counts: Counter[str] = Counter()
    for file in older:
        ours = set()
        for cell in file.cells:
            lines, claim = cell.source.splitlines(), rebuilder.claim(cell)
            if rebuilder.is_all_ours(claim):
                ours.update(lines)
            elif claim is not None and not cell.is_code:
                ours.update(filter(LABEL.fullmatch, lines[:-1][:1]))
        counts.update(ours)
    agreed = frozenset(line_key(line) for line, n in counts.items() if n > max(2, len(older) / 2))
    return [replace(file, wording=file.wording or agreed) for file in files]


def upgrade_marks(sheet: MarksSheet, readings: Mapping[Student, Reading], reader: Reader) -> None:
    """Give today's fingerprint to each mark whose answer is the one that version 1 saw."""
    for student, reading in readings.items():
        for question, work in reading.work.items():
            # Version 1 took an earlier wording of the question for a part of the answer.
            cells = dict.fromkeys("\n".join(reader.unknown_lines(c)).strip() for c in work.cells)
            seen = {"x" + digest(text.split())[:8] for text in (work.text, " ".join(cells))}
            for row in sheet.index[student, question]:
                if row["fingerprint"].casefold() in seen:
                    row["fingerprint"] = work.fingerprint


def upgrade_review(sheet: ReviewSheet, files: list[Submission], rebuilder: Rebuilder) -> None:
    """Tie to its content each decision that names only a file, as a row typed by hand does too."""
    loose = [row for row in sheet.rows if not row["fingerprint"] and row["file"] in sheet.files]
    if not any(row["mark_as"] for row in loose):
        return
    _, doubts = identify(files, sheet.roster, rebuilder, {})
    for row in loose:
        file = sheet.files[row["file"]]
        row["fingerprint"] = file.fingerprint
        doubt = doubts.get(file.name)
        same_cause = doubt and row["cause"] in (doubt.cause, SEVERAL)
        if row["mark_as"].casefold() == "ignore" and row["cause"] and not same_cause:
            row["fingerprint"] = "replaced"  # The file that was ignored is gone.
            sheet.notices.append(
                f"{file.name} is not ignored: the file of that name in review.csv "
                f"{row['cause']}, and this one differs."
            )
    _, doubts = identify(files, sheet.roster, rebuilder, sheet.decisions())
    listed = {row["file"] for row in sheet.rows}
    for row in loose:
        if sheet.roster.find(row["mark_as"]) and (doubt := doubts.get(row["file"])):
            row["rivals"] = doubt.fingerprints
            sheet.notices += [
                f"{rival.name} is passed over, because review.csv chooses {row['file']}. If it "
                "came later and should be marked, delete that row."
                for rival in doubt.rivals
                if rival.is_notebook and rival.name not in listed
            ]
