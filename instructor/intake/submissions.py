"""Read what students handed in, from a folder or a zip, without writing or changing anything."""

import json
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from ..cells import typed_ids
from ..common import MEGABYTE, InputError, digest
from .platforms import sender

_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\.git/|__pycache__/|\._|\.DS_Store$|Thumbs\.db$"
    r"|desktop\.ini$)"
)
_ZIP_TEXT = ["utf_8", "cp437"]
_MOST_SOURCE = MEGABYTE  # of text and code; outputs are dropped as a file is read


@dataclass(frozen=True)
class Cell:
    """The parts of a submitted cell that marking uses."""

    is_code: bool
    source: str
    cell_id: str = ""
    grade_id: str = ""
    is_answer: bool = False


@dataclass(frozen=True)
class Submission:
    """One file. If it could not be read as a notebook, `problem` says why."""

    name: str
    cells: tuple[Cell, ...] = ()
    ids: tuple[str, ...] = ()
    assignment: str = ""
    format: object = None
    problem: str = ""
    is_notebook: bool = True
    wording: frozenset[str] = frozenset()  # the `line_key` of each line that it was released with
    content: str = ""  # a digest of its cells or, failing that, of its bytes

    @property
    def bundle(self) -> str:
        """The platform's submission, or else the folder or zip, in which the file came."""
        return origin.prefix if (origin := sender(self.name)) else self.name.rpartition("/")[0]

    @property
    def fingerprint(self) -> str:
        """A short name for what is in the file. A letter comes first, or it may be a number."""
        return "f" + digest([self.content, self.assignment])[:10]


def read_submissions(source: Path, *, file_mb: float, zip_mb: float) -> list[Submission]:
    """Read every file. A zip is unpacked in memory, a file at a time, so it can write nowhere."""
    reader = _Reader(file_mb, zip_mb)
    found: list[Submission] = []
    if source.is_dir():
        for path in sorted(source.rglob("*")):
            name = path.relative_to(source).as_posix()
            if path.is_file() or (path.is_symlink() and not path.exists()):
                found += reader.file(name, partial(path.open, "rb"))
    elif not source.exists():
        raise InputError(f"There is no folder or zip {source}.")
    else:
        try:
            with zipfile.ZipFile(source) as archive:
                found += reader.archive(archive, "")
        except zipfile.BadZipFile as error:
            raise InputError(
                f"{source} is neither a folder nor a complete zip. Download it again, "
                "or put a single notebook in a folder."
            ) from error
    if not found:
        raise InputError(f"There are no files in {source}.")
    return found


@dataclass
class _Reader:
    """Reads files within the limits on the size of each and on all that is unpacked."""

    file_mb: float
    zip_mb: float
    unpacked: int = 0

    def archive(self, archive: zipfile.ZipFile, prefix: str) -> Iterator[Submission]:
        seen: dict[str, int] = {}
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if member.is_dir():
                continue
            self.unpacked += min(member.file_size, int(self.file_mb * MEGABYTE))
            if self.unpacked > self.zip_mb * MEGABYTE:
                raise InputError(
                    f"The zip unpacks to over {self.zip_mb:g} MB. If you trust it, raise --zip-mb."
                )
            name = prefix + _member_name(member)
            seen[name] = seen.get(name, 0) + 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            yield from self.file(name, partial(_open_member, archive, member), nested=bool(prefix))

    def file(
        self, name: str, opener: Callable[[], IO[Any]], *, nested: bool = False
    ) -> Iterator[Submission]:
        name = name.encode(errors="replace").decode()
        if _CLUTTER.search(name):
            return
        limit = int(self.file_mb * MEGABYTE)
        too_big = f"is larger than {self.file_mb:g} MB (--file-mb)"
        expected = bool(re.search(r"(?i)\.(ipynb|zip)\b(?!\.(pdf|html))", name.rpartition("/")[2]))
        data = b""
        try:
            with opener() as stream:
                data = stream.read(limit + 1)
            if len(data) > limit:
                yield Submission(name, problem=too_big, is_notebook=expected, content=digest(data))
            elif name.lower().endswith(".zip") and not nested:
                with zipfile.ZipFile(BytesIO(data)) as archive:
                    if sum(member.file_size for member in archive.infolist()) > limit:
                        problem = f"{too_big} when unpacked"
                        yield Submission(name, problem=problem, content=digest(data))
                    else:
                        inside = list(self.archive(archive, name + "/"))
                        yield from inside or [Submission(name, problem="is an empty zip")]
            else:
                yield read_notebook(name, data, expected=expected)
        except InputError:
            raise
        except Exception as error:  # each decompressor has errors of its own
            problem = f"is corrupt or cannot be opened ({error})"
            yield Submission(name, problem=problem, content=digest(data))


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python bounds the output of no other method while it unpacks.
        raise OSError("it is not compressed in the ordinary way; unzip it yourself")
    return archive.open(member)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 names without saying so, and some write backslashes."""
    name = member.orig_filename
    if not member.flag_bits & 0x800:  # The zip does not say UTF-8, so Python has read it as cp437.
        name = str(from_bytes(name.encode("cp437"), cp_isolation=_ZIP_TEXT, threshold=10).best())
    return name.replace("\\", "/")


def read_notebook(name: str, data: bytes, *, expected: bool = True) -> Submission:
    """Read a notebook by its content, whatever it is called and whatever nbformat would say."""
    file = Submission(name, content=digest(data))
    try:
        notebook = json.loads(data, strict=False)
        cells = tuple(map(_cell, notebook["cells"]))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        if not expected:
            return replace(file, problem="is not a notebook", is_notebook=False)
        cause = "it is cut short or is not a notebook" if data.strip() else "it is empty"
        if isinstance(error, UnicodeError) and data.startswith(b"{"):
            cause = "it is not UTF-8 text. Save it as UTF-8 in a text editor"
        ids = re.findall(r'student_id = \\"([^"\\]{1,64})\\"', data.decode(errors="replace"))[:1]
        return replace(file, ids=tuple(ids), problem=f"is corrupt: {cause}")
    ids = [typed for cell in cells if cell.is_code for typed in typed_ids(cell.source)]
    ids = ids or [typed for cell in cells for typed in typed_ids(cell.source)]
    if sum(len(cell.source) for cell in cells) > _MOST_SOURCE or len(cells) > 2000:
        problem = "has over 1 MB of text and code, or over 2000 cells"
        return replace(file, ids=tuple(ids[:1]), problem=problem)
    stamp = _field(notebook, "metadata", "pendulum_kit")
    return Submission(
        name,
        cells,
        tuple(ids),
        assignment=str(_field(stamp, "assignment") or ""),
        format=_field(stamp, "format"),
        wording=frozenset(str(_field(stamp, "wording") or "").split()),
        content=digest([cell.source for cell in cells]),
    )


def _cell(cell: dict[str, Any]) -> Cell:
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    source = re.sub(r"data:image/[\w+]+;base64,[\w+/=]+", "attachment:picture", source)
    return Cell(
        cell.get("cell_type") == "code",
        source.encode(errors="replace").decode().rstrip().lstrip("\n"),
        str(cell.get("id") or _field(cell, "metadata", "id") or ""),
        str(_field(cell, "metadata", "nbgrader", "grade_id") or ""),
        bool(_field(cell, "metadata", "nbgrader", "solution")),
    )


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
