"""What Canvas and Moodle put in the names of the files in their downloads.

Canvas:  lastfirst_[LATE_]USER_ATTACHMENT_name.ipynb, or with names hidden
         [LATE_]anon_CODE_ATTACHMENT_name.ipynb, or in older versions [LATE_]USER_ATTACHMENT_...
Moodle:  First Last_PARTICIPANT_assignsubmission_file_/name.ipynb
"""

import re
from dataclasses import dataclass

CANVAS, MOODLE = "Canvas", "Moodle"

_MOODLE = re.compile(r"(?:^|/)(?P<person>[^/]+)_(?P<account>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?:^|/)(?P<whole>"
    r"(?:(?P<person>[^/]*?)_)??(?P<late>LATE_|late_)?"
    r"(?:anon_[^\W_]+|(?P<account>\d+))_"
    r"(?:(?P<attachment>\d+)_[^/]+|text\.html|link\.html))"
)


@dataclass(frozen=True, kw_only=True)
class Sender:
    """Who handed a file in, as far as the platform says."""

    platform: str
    person: str  # their name, as the platform spells it
    account: str  # Canvas's user id or Moodle's participant number; empty if anonymous
    rest: str  # the path without the platform's numbers, none of which is a student's id
    late: bool = False
    attachment: str = ""  # the name under which Canvas takes a file back as a comment


def sender(path: str) -> Sender | None:
    """Read a path from a platform's zip, or return None for any other."""
    if match := _MOODLE.search(path):
        rest = f"{path[: match.start()]}/{match['person']}/{path[match.end() :]}"
        return Sender(platform=MOODLE, person=match["person"], account=match["account"], rest=rest)
    if match := _CANVAS.search(path):
        person = match["person"] or ""
        own_name = path[match.end("attachment") :] if match["attachment"] else ""
        return Sender(
            platform=CANVAS,
            person=person,
            account=match["account"] or "",
            rest=f"{path[: match.start()]}/{person}/{own_name}",
            late=bool(match["late"]),
            attachment=match["whole"] if match["attachment"] else "",
        )
    return None
