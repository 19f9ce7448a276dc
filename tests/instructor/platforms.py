"""Stand-ins for Canvas and Moodle, which export and import by the rules in their own source."""

import csv
import io
import json
import re
import zipfile

from tests.instructor.course import zipped

# The id that each student types, their name, and the platform's number for them.
NAMES = ["A", "B", "C", "D_E", "F"]
CLASS = [(f"s{n}", ("Étudiante", name), 100 + n) for n, name in enumerate(NAMES, 1)]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8"))))


class Canvas:
    """After content_zipper.rb, gradebook_importer.rb and abstract_assignment.rb."""

    options = ("--id-column", "SIS User ID")

    def __init__(self, *, split=False, anonymous=False, column="Fall (502)", points="11.00"):
        self.split, self.anonymous, self.column, self.points = split, anonymous, column, points
        self.grades = {student: "" for student, _, _ in CLASS}
        self.files, self.feedback, self.attachments = {}, {}, 9000

    def submit(self, student, notebook, *, late=False):
        self.attachments += 1
        self.files[student] = (self.attachments, notebook, late)

    def roster(self):
        def name(first, last):
            return [last, first] if self.split else [f"{last}, {first}"]

        header = ["LastName", "FirstName"] if self.split else ["Student"]
        header += ["ID", "SIS User ID", "SIS Login ID", "Section"]
        gap = [""] * (len(header) - 1)
        rows = [
            [*header, "Quiz (501)", self.column, "Current Score"],
            ["", *gap, "", "Manual Posting", ""],
            ["    Points Possible", *gap, "5.00", self.points, "(read only)"],
            *(
                [*name(*n), user, s, f"u{s}", "X", "4.00", self.grades[s], "80"]
                for s, n, user in CLASS
            ),
            [*name("Test", "Student"), 199, "", "9f3c0a", "X", "", "", ""],
        ]
        return as_csv(rows)

    def download(self):
        files = {}
        for student, (first, last), user in CLASS:
            if student in self.files:
                attachment, notebook, late = self.files[student]
                person = [] if self.anonymous else [(last + first).lower()]
                account = f"anon_qW{user}" if self.anonymous else user
                parts = [*person, *["LATE"] * late, account, attachment, "fall.ipynb"]
                files["_".join(map(str, parts))] = notebook
        return zipped(files)

    def upload_grades(self, path):
        header, *rows = rows_of(path)
        names = 2 if header[:2] == ["LastName", "FirstName"] else 1
        assert (names == 2 or "Student" in header[0]) and "ID" in header[names]
        section = names + 1 + 2 * (header[names + 1 : names + 3] == ["SIS User ID", "SIS Login ID"])
        assert "Section" in header[section]
        assert header[section + 1 :] == [self.column], "no other column may be touched"
        for row in rows:
            if "Points Possible" in row[0]:
                assert row[-1] == self.points
            else:
                (student,) = (s for s, _, user in CLASS if user == int(row[names]))
                self.grades[student] = row[-1]  # An empty cell clears the mark.

    def upload_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                parts = [part for part in name.rpartition("/")[2].split("_") if part != "LATE"]
                if parts[0] == "anon":
                    user, attachment = parts[1].removeprefix("qW"), parts[2]
                else:
                    user, attachment = [part for part in parts if part.isdigit()][:2]
                (student,) = (s for s, _, number in CLASS if number == int(user))
                assert self.files[student][0] == int(attachment)
                assert not parts[-1].startswith("link"), "Canvas would ignore it"
                # The student gets it under the name of their own file, fall.ipynb.
                self.feedback[student] = "".join(
                    json.loads(archive.read(name))["cells"][0]["source"]
                )


class Moodle:
    """After importgradeslib.php, the offline plugin's locallib.php and importziplib.php."""

    options = ()

    def __init__(self, *, id_numbers=True):
        self.id_numbers = id_numbers
        self.grades = {student: "" for student, _, _ in CLASS}
        self.files, self.feedback = {}, {}

    def submit(self, student, notebook, *, late=False):
        self.files[student] = (notebook, late)

    def roster(self):
        header = ["Identifier", "Full name", "ID number" if self.id_numbers else "Email address"]
        header += ["Status", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments"]
        rows = [header]
        for student, name, participant in CLASS:
            status = "No submission - Assignment is overdue by: 2 days"
            if student in self.files:
                status = "Submitted for grading" + " - 1 day 2 hours late" * self.files[student][1]
            known_as = student if self.id_numbers else f"mail{participant}@example.org"
            start = [f"Participant {participant}", " ".join(name), known_as, status]
            rows.append([*start, self.grades[student], "11.00", "-", "Seen"])
        return as_csv(rows)

    def download(self):
        folders = {
            s: f"{' '.join(n).replace('_', ' ')}_{p}_assignsubmission_file" for s, n, p in CLASS
        }
        return zipped({f"{folders[s]}/fall.ipynb": file for s, (file, _) in self.files.items()})

    def upload_grades(self, path):
        header, *rows = rows_of(path)
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header)
        assert "Feedback comments" not in header, "it would replace the comments"
        for row in (dict(zip(header, row, strict=True)) for row in rows):
            participant = int(row["Identifier"][len("Participant ") :])
            (student,) = (s for s, _, number in CLASS if number == participant)
            if row["Grade"] and 0 <= float(row["Grade"]) <= 11:  # Any other row is skipped.
                self.grades[student] = row["Grade"]

    def upload_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                _, participant, kind, plugin, filename = name.split("_", 4)
                assert not re.match(r"[.~]", name) and filename.endswith(".html")
                assert (kind, plugin) == ("assignsubmission", "file")
                (student,) = (s for s, _, number in CLASS if number == int(participant))
                self.feedback[student] = archive.read(name).decode()
