"""What every part shares: places, limits, safe writing, and the error an instructor is shown."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSIGNMENTS = ROOT / "instructor" / "assignments"
MEGABYTE = 2**20


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one student's work may use."""

    seconds: float = 30  # of processor time, for each cell
    memory_mb: float = 2048
    file_mb: float = 100
    zip_mb: float = 4096  # for the whole class, unpacked
    confined: bool = True  # to its own files, with no network


class InputError(ValueError):
    """Something that the instructor must put right; the message says what and how."""


def write(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that an interruption never leaves half of it."""
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except PermissionError as error:
        raise InputError(
            f"Cannot write {path}. If it is open in a spreadsheet, close it and run this again."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def digest(value: object) -> str:
    """Return a fingerprint of bytes, or of anything that JSON can hold."""
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()
