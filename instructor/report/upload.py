"""Write the marks and the feedback in the form that Canvas or Moodle takes back.

The rules are those of Canvas's `gradebook_importer.rb` and `infer_comment_context_from_filename`,
and of Moodle's `importgradeslib.php` and `importziplib.php`.
"""

import io
import math
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from ..assignment import Assignment
from ..common import InputError, write
from ..intake.identity import Case
from ..intake.platforms import CANVAS, MOODLE, sender
from ..intake.roster import Export, Roster
from ..intake.tables import heading, write_table
from .reports import Pages, number
from .results import Result

_CANVAS_COLUMN = re.compile(r"(.*) \((\d+)\)")
_UNASSIGNED = "N/A"  # in Canvas's gradebook, for a student who was not set this work
_LAST_GRADED = "Last modified (grade)"
# Moodle saves a column of comments as it finds it, which would undo any made since the export.
_MOODLE_COLUMNS = re.compile(
    r"identifier|fullname|idnumber|emailaddress|status|grade|maximumgrade|lastmodifiedgrade"
)


@dataclass
class Upload:
    """What was written, in a sentence for each file, and what the instructor must see to."""

    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def canvas_column(roster: Roster, assignment: Assignment, name: str | None) -> int | None:
    """Find the gradebook's column with this name, or else the one that is plainly this work's."""
    export = roster.export
    if export is None or export.platform != CANVAS:
        if name:
            raise InputError(
                "--column names a column of Canvas's gradebook: give that as --roster."
            )
        return None
    titles = _canvas_titles(export)
    if name:
        found = [i for i in titles if heading(name) in map(heading, (export.header[i], *titles[i]))]
        if len(found) != 1:
            raise InputError(f"--column {name!r} must be just one of these: {_listing(export)}.")
        return found[0]
    # "HW 1" and "HW1: the crane" are hw1_double_pendulum's; "HW10" and "HW1 quiz" may not be.
    ours = {heading(part) for part in (assignment.name, assignment.name.partition("_")[0])}
    ours |= {heading(part) for part in (assignment.title, *assignment.title.split(":"))}
    found = [
        i
        for i, (title, _) in titles.items()
        if ours & {heading(title), heading(re.split(r":| - ", title)[0])} - {""}
    ]
    if not found and len(titles) == 1:
        found = [i for i in titles if {row[i] for row in export.rows.values()} <= {"", _UNASSIGNED}]
    return found[0] if len(found) == 1 else None


def write_upload(
    out: Path,
    roster: Roster,
    column: int | None,
    cases: list[Case],
    results: list[Result],
    pages: Pages,
) -> Upload:
    """Write `upload/grades.csv` and `upload/feedback.zip`, as far as the inputs allow."""
    upload, folder, label = Upload(), out / "upload", out / ".upload"
    grades, feedback = folder / "grades.csv", folder / "feedback.zip"
    if (grades.exists() or feedback.exists()) and not label.exists():
        upload.warnings.append(f"{folder} holds your own files. Move them, and grade again.")
        return upload
    rows = _grades(roster.export, column, results, pages.assignment.total_max, upload)
    archive = _feedback(roster, cases, results, pages, upload)
    if rows or archive:
        write(label, b"The files in upload/ are rewritten by each run.\n")
    for path in (grades, feedback):
        path.unlink(missing_ok=True)  # An earlier run's marks must not be uploaded by mistake.
    if rows:  # With a byte-order mark, Canvas does not recognise the heading LastName.
        write_table(grades, rows, encoding="utf-8")
    if archive:
        write(feedback, archive)
    return upload


def _canvas_titles(export: Export) -> dict[int, tuple[str, str]]:
    """Return the title and number of each column that is an assignment."""
    return {
        i: (match[1], match[2])
        for i, name in enumerate(export.header)
        if (match := _CANVAS_COLUMN.fullmatch(name)) and "read only" not in export.points[i]
    }


def _canvas_student_columns(names: list[str]) -> list[int]:
    """Canvas finds these by their places, and takes the two SIS columns together or not at all."""
    person = ["student"] if "student" in names else ["lastname", "firstname"]
    sis = ["sisuserid", "sisloginid"] if {"sisuserid", "sisloginid"} <= set(names) else []
    return [names.index(name) for name in (*person, "id", *sis, "section")]


def _listing(export: Export) -> str:
    names = ", ".join(repr(export.header[i]) for i in _canvas_titles(export))
    return names or "none; publish the assignment in Canvas and export the gradebook again"


def _grades(
    export: Export | None, column: int | None, results: list[Result], out_of: float, upload: Upload
) -> list[list[str]]:
    if export is None:
        return []
    names = list(map(heading, export.header))
    if export.platform == MOODLE:
        if "scale" in names:
            upload.warnings.append("No upload/grades.csv: Moodle grades this on a scale of words.")
            return []
        column = names.index("grade")
        kept = [i for i, name in enumerate(names) if _MOODLE_COLUMNS.fullmatch(name)]
        most = _points(export.value(results[0].student, "maximumgrade")) or out_of
    elif column is None:
        upload.warnings.append(
            f"No upload/grades.csv: name this work's column with --column ({_listing(export)})."
        )
        return []
    else:
        kept = [*_canvas_student_columns(names), column]
        most = _points(export.points[column]) or out_of

    table = [export.header, export.points] if any(export.points) else [export.header]
    finished, zeros = 0, []
    for result in results:
        row, mark = list(export.rows[result.student]), result.final
        who, before = result.student.id, row[column]
        if before == _UNASSIGNED:
            before, mark = "", None
            if result.files:
                upload.warnings.append(f"{who} gets no mark: Canvas says N/A, for work not set.")
        # Canvas takes an empty cell as an order to clear the mark, and leaves an absent row alone.
        if export.platform == CANVAS and before and (mark is None or before.upper() == "EX"):
            why = "that means excused" if before.upper() == "EX" else "yours is not finished"
            upload.warnings.append(f"{who} keeps {before} in Canvas: {why}.")
            continue
        row[column] = number(None if mark is None else mark * most / (out_of or 1))
        finished += mark is not None
        if export.platform == MOODLE and row[column] == "0" and (not before or _points(before)):
            zeros.append(who)
        table.append(row)
    table = [[row[i] for i in kept] for row in table]
    if export.platform == MOODLE and heading(_LAST_GRADED) not in names:  # Moodle requires it.
        table = [[*row, "-" if i else _LAST_GRADED] for i, row in enumerate(table)]
    scaled = f", scaled from {out_of:g} to {most:g}" if most != out_of else ""
    upload.summary.append(
        f"upload/grades.csv has {finished} of {len(results)} marks for {export.platform}'s "
        f"column {export.header[column]!r}{scaled}."
    )
    if zeros:
        why = "recent versions take an uploaded 0 as no change"
        upload.warnings.append(f"Enter 0 in Moodle yourself for {', '.join(zeros)}: {why}.")
    return table


def _points(text: str) -> float:
    """Read a maximum as Canvas does, where the last comma or point is the decimal one."""
    try:
        points = float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
    except ValueError:
        return 0
    return points if 0 < points < math.inf else 0


def _feedback(
    roster: Roster, cases: list[Case], results: list[Result], pages: Pages, upload: Upload
) -> bytes:
    files, unreachable = {}, []
    for case, result in zip(cases, results, strict=True):
        if result.status != "graded":
            continue
        if not (name := _feedback_name(case, roster)):
            unreachable.append(result.student.id)
            continue
        page = pages.notebook(result) if name.endswith(".ipynb") else pages.feedback(result)
        files[name] = _zipped({"feedback.html": page}) if name.endswith(".zip") else page
    if files:
        upload.summary.append(f"upload/feedback.zip has pages for {len(files)} of {len(results)}.")
    if unreachable and (files or roster.export or any(sender(n) for r in results for n in r.files)):
        upload.summary.append(
            f"upload/feedback.zip cannot reach {', '.join(unreachable)}, who sent no notebook, zip "
            "or web page through the platform. Send their pages from feedback/."
        )
    return _zipped(files) if files else b""


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _feedback_name(case: Case, roster: Roster) -> str:
    """Name a student's feedback so that the platform gives it to them, and to nobody else."""
    export = roster.export
    account = export.account(case.student) if export else ""
    if export and export.platform == MOODLE:
        return _moodle_name(case.student.name, account)
    for file in filter(None, [case.submission, *case.files]):
        if not (origin := sender(file.name)):
            continue
        if origin.platform == CANVAS and account and origin.account:
            theirs = origin.account == account
        else:  # Nothing says who sent it, so it must be their work and bear no classmate's name.
            theirs = file is case.submission and file.name not in case.borrowed
        if theirs and origin.platform == MOODLE:
            return _moodle_name(origin.person, origin.account)
        # Canvas goes by the two numbers, and ignores a name whose last part starts with "link".
        # It shows the feedback under the name of the student's file, so the kinds must agree.
        kind = origin.own_name.rpartition(".")[2].lower()
        if theirs and kind in ("ipynb", "zip", "html", "htm"):
            return f"{origin.prefix}_{origin.attachment}_feedback.{kind}"
    return ""


def _moodle_name(person: str, participant: str) -> str:
    """Moodle splits the name at underscores, and skips a file that starts with . or ~."""
    person = " ".join(re.findall(r"[^\W_]+", person))[:60] or "Participant"
    return f"{person}_{participant}_assignsubmission_file_feedback.html"
