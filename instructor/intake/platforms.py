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
    r"(?:^|/)(?:(?P<person>[^/]*?)_)??(?P<late>LATE_|late_)?"
    r"(?P<code>anon_[^\W_]+|(?P<account>\d+))_"
    r"(?:(?P<attachment>\d+)_(?P<own_name>[^/]+)|text\.html|link\.html)"
)


@dataclass(frozen=True)
class Sender:
    """Who handed a file in, as far as the platform says."""

    platform: str
    prefix: str  # the part of the name that all the files of one submission share
    rest: str  # the path without the platform's numbers, none of which is a student's id
    person: str  # their name, as the platform spells it
    account: str  # Canvas's user id or Moodle's participant number; empty if anonymous
    late: str = ""
    attachment: str = ""  # Canvas's number for the file
    own_name: str = ""  # the name under which it was sent to Canvas


def sender(path: str) -> Sender | None:
    """Read a path from a platform's zip, or return None for any other."""
    for platform, pattern in ((MOODLE, _MOODLE), (CANVAS, _CANVAS)):
        if match := pattern.search(path):
            parts = match.groupdict("")
            prefix = f"{parts['person']}_{parts.pop('code', parts['account'])}".removeprefix("_")
            own = parts.get("own_name", "") + path[match.end() :]
            rest = f"{path[: match.start()]}/{parts['person']}/{own}"
            return Sender(platform, prefix, rest, **parts)
    return None
