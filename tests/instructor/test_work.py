"""Work that may deserve marks is marked, or put before the instructor."""

import re

import pytest

from instructor.report.typeset import for_jupyter, markdown, typeset
from pendulum_kit.coursework import own_numbers
from tests.instructor.course import (
    Notebook,
    add_rows,
    fill_in,
    mark,
    page,
    question,
    read_csv,
    source,
    variant,
)


def unwritten(student):
    return Notebook(student).swap("q_why", "It cancels.", "YOUR ANSWER HERE")


def renamed(student):
    return Notebook(student).swap("time_answer", "time = speed", "T_fall = speed")


MISPLACED = {
    "string": unwritten("string").add('"""Inertia grows as a string"""'),
    "printed": unwritten("printed").add("print('Inertia grows when printed')"),
    "word": unwritten("word").add("Inertia"),
    "comment": unwritten("comment").edit("time_answer", "{}\n# Inertia grows in a comment"),
    "above": unwritten("above").add("why = 'Inertia grows far above'", after="setup"),
}
MISNAMED = {
    "renamed": renamed("renamed"),
    "below": Notebook("below").edit("time_answer", "time = ...").add("T_fall = speed / g"),
    "shown": Notebook("shown").edit("time_answer", "time = ...\nspeed / g  # T_fall"),
    "needed": Notebook("needed").swap("speed_answer", "speed = math", "T_fall = math"),
    "function": Notebook("function").swap("distance_answer", "distance", "T_fall"),
}
OTHERS = {
    "silent": unwritten("silent"),
    "idle": Notebook("idle").edit("time_answer", "import cmath\ntime = ..."),
    "wrong": Notebook("wrong").edit("time_answer", "helper = 3\ntime = helper"),
    "long": Notebook("long").edit("time_answer", "{}\nterms = 1" + " + 1" * 900),
    "original": Notebook("original").swap("q_why", "It cancels.", "So $a = 9.8$, <b>always</b>."),
    "copied": Notebook("copied").swap("q_why", "It cancels.", "so $a=9.81$  <b>always</b>"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def rows(folder):
    return mark(folder, {f"{k}.ipynb": v for k, v in (MISPLACED | MISNAMED | OTHERS).items()})


def section(folder, start, student):
    """The part of the report that is about one student."""
    parts = page(folder, "report.html").partition("<h2>Every student")[0].split(start)[1:]
    return next(part for part in parts if re.search(rf"\b{student}\b", part[:150]))


@pytest.mark.parametrize("student", MISPLACED)
def test_written_answer_in_a_code_cell_is_shown_and_awaits_a_mark(rows, folder, student):
    assert (rows[student]["q_why"], rows[student]["total"]) == ("", "")
    assert "Inertia" in section(folder, "<h3>", student)


def test_answer_that_is_really_blank_gets_its_zero(rows):
    assert (rows["silent"]["q_why"], rows["silent"]["total"]) == ("0", "9")


@pytest.mark.parametrize("student", MISNAMED)
def test_answer_under_another_name_is_flagged_with_its_code(rows, folder, student):
    assert "under another name" in rows[student]["note"]
    assert "T_fall" in section(folder, '<div class="box wrong">', student)


def test_question_that_failed_for_want_of_a_misnamed_answer_is_flagged_too(rows):
    assert "Marks were lost in q_speed, q_time," in rows["needed"]["note"]
    assert "q_time" not in rows["function"]["note"]


def test_unanswered_or_wrong_question_is_not_flagged(rows, folder):
    assert set(re.findall(r"(\w+) is graded, but", page(folder, "report.html"))) == set(MISNAMED)


def test_marker_sees_own_numbers_results_and_mathematics_beside_the_answer(rows, folder):
    height = own_numbers("original", "fall", height=(1, 90, 0.01)).height
    beside = section(folder, "<h3>", "original").replace("&nbsp;", " ")
    assert f"height = {height:g}" in beside
    assert f"speed = {(19.6 * height) ** 0.5:.5g}" in beside
    for html in (beside, page(folder, "feedback/original.html")):
        assert "<mi>a</mi><mo>=</mo><mn>9.8</mn>" in html and "&lt;b&gt;always" in html


def test_same_words_with_other_numbers_are_pointed_out_to_the_marker_alone(rows, folder):
    sets = re.findall(r"(?s)Identical answers.*?</p>", page(folder, "report.html"))
    assert ["original", "copied"] in [re.findall(r">(\w+)</a>", listing) for listing in sets]
    assert "original" not in page(folder, "feedback/copied.html")


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<img src=x>}$ <img src=x>",
        r"$\text{&#60;img src=x&#62;}$ `<img src=x>`",
        r'$\href{https://example.org}{x} \style{display:none}{y} \color{white} z$ $" onclick="x$',
        r"$$\frac{<img src=x>$$ $\phantom{x}$",
    ],
)
def test_mathematics_cannot_carry_markup(text):
    for html in (typeset(text), markdown(text), for_jupyter(text)):
        tags = " ".join(re.sub(r'title="[^"]*"', "", tag) for tag in re.findall("<[^>]*>", html))
        assert not re.search(r"img|href|style=|color|onclick|phantom", tags)


def test_prices_and_broken_mathematics_are_shown_as_typed():
    assert typeset("$5 or $6, a*b*c") == "$5 or $6, a*b*c"
    assert "$" not in for_jupyter("$5 or $6")
    assert typeset(r"$x^$") == "<code>$x^$</code>"
    assert typeset(r"$\def\a{\a\a}\a$").startswith("<code>")
    assert "<mfrac>" in markdown(r"So $$T = \frac{a}{b}$$ and *then*")


def test_task_answered_in_code_is_shown_and_never_given_zero(tmp_path):
    task = ("task", "q_plot", "## Plot (4 marks)\n\nPlot it in a new cell below.", 4)
    work = source(tmp_path, *question("force", 6), task, "## Hand it in")
    files = {"a.ipynb": Notebook("a", work).add("print([0, 49])", after="q_plot")}
    rows = mark(tmp_path, files | {"b.ipynb": Notebook("b", work)}, assignment=work)
    assert [(row["auto_score"], row["q_plot"]) for row in rows.values()] == [("2", "")] * 2
    assert all("print([0, 49])" in page(tmp_path, name) for name in ("report.html", "marks.csv"))


def test_copy_that_never_had_a_question_is_flagged_until_it_is_given_a_mark(tmp_path):
    before = source(tmp_path, *question("force", 6), *question("work", 12))
    after = source(tmp_path, *question("force", 6), *question("work", 12), *question("power", 4))
    files = {
        "old.ipynb": Notebook("old", before),
        "new.ipynb": Notebook("new", after, solved=False),
    }
    rows = mark(tmp_path, files, assignment=after)
    assert "q_power: this copy never had that question" in rows["old"]["note"]
    assert re.findall(r"(\w+) is graded, but", page(tmp_path, "report.html")) == ["old"]
    add_rows(tmp_path / "out" / "marks.csv", ("old", "q_power", 2))
    assert mark(tmp_path, files, assignment=after)["old"]["total"] == "6"
    assert "is graded, but" not in page(tmp_path, "report.html")


@pytest.mark.parametrize("knows_its_wording", [True, False])
def test_rewording_a_question_changes_no_answer_and_no_mark(tmp_path, knows_its_wording):
    files = {"a.ipynb": Notebook("a"), "b.ipynb": Notebook("b"), "c.ipynb": unwritten("c")}
    if knows_its_wording:
        files["d.ipynb"] = unwritten("d")
        files["d.ipynb"].cells[-2].source += "\n\nTyped under the question."
    else:
        for notebook in files.values():
            del notebook.node.metadata.pendulum_kit["wording"]
    mark(tmp_path, files)
    fill_in(tmp_path / "out" / "marks.csv", lambda row: {"mark": "1" if row["answer"] else ""})
    before = mark(tmp_path, files), read_csv(tmp_path / "out" / "marks.csv")
    changes = ("Why does the stone's mass not matter?", "Explain."), ("answer on mass", "reasons")
    rows = mark(tmp_path, files, assignment=variant(tmp_path, *changes))
    assert (rows, read_csv(tmp_path / "out" / "marks.csv")) == before
    assert "mass not matter" not in page(tmp_path, "report.html")


WEIGHT = "def weight(m):\n    ### BEGIN SOLUTION\n    return g * m\n    ### END SOLUTION"
REBINDING = {
    "assigned": "g = 1.6\nassert weight(10) == 16\ng = 9.8",
    "looped": "for g in (1.6, 9.8):\n    assert weight(10) == 10 * g",
    "patched": "from unittest import mock\n"
    "with mock.patch('__main__.g', 2):\n    assert weight(1) == 2",
    "deleted": "old = g\ndel g\ntry:\n    weight(1)\n    assert False\n"
    "except NameError:\n    pass\nfinally:\n    g = old",
}


@pytest.mark.parametrize("test", REBINDING.values(), ids=REBINDING)
def test_test_may_rebind_a_global_as_in_nbgrader(tmp_path, test):
    hidden = f"### BEGIN HIDDEN TESTS\nsecret = 19.6\n{test}\n### END HIDDEN TESTS"
    cells = ("answer", "weight", WEIGHT), ("test", "q_moon", hidden, 1), *question("two", "2 * g")
    moon = source(tmp_path, "g = 9.8", *cells)
    files = {
        "right.ipynb": Notebook("right", moon),
        "fixed.ipynb": Notebook("fixed", moon)
        .swap("weight", "g *", "9.8 *")
        .edit("two", "two = 19.6"),
        "nosy.ipynb": Notebook("nosy", moon).edit("two", "two = secret"),
    }
    rows = mark(tmp_path, files, assignment=moon)
    assert [row["q_moon"] + row["q_two"] for row in rows.values()] == ["12", "02", "10"]
