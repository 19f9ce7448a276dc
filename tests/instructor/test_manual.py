"""The manual's assignment works as it is printed."""

import re

from instructor.common import ROOT
from tests.instructor.course import Notebook, mark, page, source


def test_example_assignment_earns_its_marks_and_names_its_slip(tmp_path):
    manual = (ROOT / "docs" / "assignments.md").read_text(encoding="utf-8")
    _, setup, answer, test = re.findall(r"(?s)```python\n(.*?)\n```", manual)
    sledge = source(tmp_path, setup, ("answer", "q1_answer", answer), ("test", "q1_speed", test, 4))
    files = {
        "right.ipynb": Notebook("right", sledge),
        "slip.ipynb": Notebook("slip", sledge).swap("q1_answer", "2 * g", "g"),
        "untouched.ipynb": Notebook("untouched", sledge, solved=False),
    }
    rows = mark(tmp_path, files, assignment=sledge)
    assert [row["total"] for row in rows.values()] == ["4", "1.25", "0"]
    assert "Kinetic energy has a half in it." in page(tmp_path, "feedback/slip.html")
