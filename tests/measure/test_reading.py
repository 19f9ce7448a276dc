"""A measurement gives the same numbers however it was saved, or a message that names the cause."""

import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

import pendulum_kit as pk

CLEAN = "t\tx\tv_{x}\n0\t1.5\t\n0.04\t\t\n0.08\t-250\t0.003\n"
NUMBERS = [[0, 0.04, 0.08], [1.5, nan, -250], [nan, nan, 0.003]]
FILLED = "t\tx\tv_{x}\n0\t1.5\tNaN\n0.04\tNaN\tNaN\n0.08\t-2.5E2\t3.0E-3\n"


def read(tmp_path, text):
    (tmp_path / "swing.txt").write_text(text, encoding="utf-8")
    return pk.read_measurement(str(tmp_path / "swing.txt"))


def numbers(data):
    return [data[place] for place in range(len(data.columns))]


@pytest.mark.parametrize(("separator", "mark"), [(s, m) for s in "\t;, " for m in ".," if s != m])
@pytest.mark.parametrize("title", ["", "mass_A\n", "Pendulum, run 2; 0.5 m\n\n"])
@pytest.mark.parametrize("end", ["\n", "\t\n"])
def test_separator_decimal_mark_and_title_make_no_difference(tmp_path, separator, mark, title, end):
    text = (FILLED if separator == " " else CLEAN).replace("\n", end)
    data = read(tmp_path, title + text.replace(".", mark).replace("\t", separator))
    assert data.columns == ["t", "x", "v_{x}"]
    assert_array_equal([data.t, data["x"], data["v_{x}"]], NUMBERS)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.partition("\n")[2],
        "mass_A\n" + CLEAN.partition("\n")[2],
        CLEAN.replace("}\n", "}\n(s)\t(m)\t(m/s)\n"),
        "# " + FILLED.replace("\t", "   ").replace("x ", "x (m) ") + "# the end\n",
        FILLED.replace("NaN", "#N/A").replace("-2", "−2"),
        "".join(f"\t{line}\n" for line in CLEAN.splitlines()),
    ],
    ids=["no header", "title alone", "units", "aligned", "typeset", "margin"],
)
def test_other_forms_give_the_same_numbers(tmp_path, text):
    assert_array_equal(numbers(read(tmp_path, text)), NUMBERS)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,")
)
def test_any_number_survives_exactly(tmp_path_factory, values, mark):
    text = "".join(f"{(i + 1) / 8};{value!r}\n" for i, value in enumerate(values)).replace(
        ".", mark
    )
    assert read(tmp_path_factory.getbasetemp(), text)[1].tolist() == values


def test_several_tracks_are_told_apart_by_their_names(tmp_path):
    data = read(tmp_path, "#multi:\n,mass A,,mass B,,\nt,x,y,x,y,\n0,1,2,,,\n0.1,3,4,5,6,\n")
    assert data.columns == ["t", "mass A x", "mass A y", "mass B x", "mass B y"]
    assert_array_equal(data["mass B y"], [nan, 6])
    with pytest.raises(ValueError, match=r"no column 'x'.*1 'mass A x'"):
        data["x"]


def test_tracks_with_their_own_times_are_put_on_one_clock(tmp_path):
    data = read(tmp_path, "t;x;t;x\n0;1;0,1;7\n0,1;2;0,2;8\n;;0,3;9\n")
    assert_array_equal(data.t, [0, 0.1, 0.2, 0.3])
    assert_array_equal([data[1], data[3]], [[1, 2, nan, nan], [nan, 7, 8, 9]])
    with pytest.raises(ValueError, match="Several columns are called 'x'"):
        data["x"]


@pytest.mark.parametrize(
    "text",
    [
        ",t,x\n0,0,3\n1,0.05,4\n",
        "angle,time\nrad,s\n0.5,0\n0.6,0.05\n",
        "x,t\n# second try, with more light\n0.5,0\n0.6,0.05\n",
        "frame,time_s,x_px\n0,0,310\n1,0.05,314\n",
        ",Timestamp (s),angle\n0,0,0.5\n1,0.05,0.6\n",
        "Nr;Čas (s);x\n1;0,00;0,5\n2;0,05;0,6\n",
        "Time (ms),x\n0,0.5\n50,0.6\n",
        "x;t\n[cm];[msec]\n1;0\n2;50\n",
        "x t\n(m) (ms)\n1 0\n2 50\n",
        "t （ms）,x\n0,1\n50,2\n",
        "x/m,t/µs\n1,0\n2,50000\n",
        "T (s),t,x\n1.4,0,1\n1.5,0.05,2\n",
        "T (K),TIME,x\n290.5,0,1\n291,0.05,2\n",
        "N,T,X\n1,0,1\n2,0.05,2\n",
        "time,seconds_elapsed,z\n1700000000000000000,0,1\n1700000000050000000,0.05,2\n",
    ],
)
def test_times_come_from_the_column_headed_as_one_and_are_in_seconds(tmp_path, text):
    assert_allclose(read(tmp_path, text).t, [0, 0.05])


def test_times_and_their_unit_can_be_named(tmp_path):
    (tmp_path / "log.csv").write_text("1,0,7\n2,50,8\n", encoding="utf-8")
    data = pk.read_measurement(tmp_path / "log.csv", time=1, time_unit="ms")
    assert data.t.tolist() == [0, 0.05] and data[1].tolist() == [0, 50]
    assert "times from 'column 1', 0 to 0.05 s" in repr(data)


@pytest.mark.parametrize(
    "headings",
    [
        "t (s),X (cm),Angle (degrees),w (rad/s),B (µT),n",
        "t_sec,x_cm,angle°,w_rad_s,B [µT],n",
        "t / s,x in cm,angle/deg,w / rad/s,B(µT),n",
        "t,x,angle,w,B,n\ns,cm,°,rad/s,µT,-",
    ],
)
def test_units_come_from_the_headings_or_a_row_of_their_own(tmp_path, headings):
    data = read(tmp_path, f"{headings}\n0,1,2,3,4,5\n")
    assert list(data.units.values()) == ["s", "cm", "°", "rad/s", "µT", ""]
    assert list(data.quantities.values()) == ["t", "x", "angle", "w", "b", "n"]
    assert data["x"] == 1


@pytest.mark.parametrize(
    "number", ["−3,2×10^−1", "\u200e-3.2E\u200e-1", "-3,2Е-1", "\u061c-٣٫٢اس\u061c-١", "-3.2*10^-1"]
)
def test_number_is_read_whole_in_any_language(tmp_path, number):
    data = read(tmp_path, f"mass A\nt\tx\n{number.replace('-', '', 1)}\t{number}\n")
    assert (abs(data.t), data["x"]) == (0.32, -0.32)


def test_rows_can_be_taken_between_two_times(tmp_path):
    data = read(tmp_path, "t (ms),x\n0,1\n50,2\n100,3\n")
    assert data.between(0.05, 0.1)["x"].tolist() == [2] and len(data) == 3
    with pytest.raises(ValueError, match="No time is between 50 and 100"):
        data.between(50, 100)


def test_row_without_a_time_is_reported(tmp_path):
    with pytest.warns(UserWarning, match="no time in 2 of its rows, first on line 3"):
        read(tmp_path, "t,x\n0,1\n,2\nNaN,3\n0.3,4\n")


def test_column_of_remarks_is_an_error_only_when_asked_for(tmp_path):
    data = read(tmp_path, "t,x,note\n0,1,let go\n1,2,\n")
    assert data["x"].tolist() == [1, 2]
    with pytest.raises(ValueError, match="line 2, has 'let go'"):
        data["note"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows of numbers"),
        ("t,x\n", "no rows of numbers"),
        ("t,x\n12:00:01,3\n", "needs a time"),
        ("t,x\n0,5,1,25\n", "line 2, has 4 values under 2 headings. If commas"),
        ("0,000E0,1,25E0\n", "line 1, has a number that is cut in two"),
        ("t x y\n0 1 2\n0.1  2\n", "line 3, .* spaces do not show"),
        ("t;x\n0.5;1,5\n", "both '1,5' on line 2 and '0.5'"),
        ("t;x\n0;1,250\n1;980\n", "'1,250' on line 2 may mark thousands"),
        ("t,x\n0,1\n1,2.O\n", "line 3, has '2.O'"),
        ("t,x\nabout 0,1\n1,2\n", "line 2, has 'about 0'"),
        ("t,x\n0,1\nmean,1\n", "line 3, has 'mean'"),
        ("t,x\n0,1\n1,1e999\n", "line 3, has '1e999'"),
        ("t\tx\n0,0×10⁰\t3,0×10⁻¹\n5,0×10⁻²\t3,2×10⁻¹\n", "no rows of numbers"),
        ("frame,x\n0,0.5\n1,0.6\n", "may be a row counter.*'frame', 'x'.*time="),
        ("x (m),y (m)\n0.1,0.5\n0.2,0.6\n", "No column .* is headed as a time"),
        ("t (frames),x\n0,0.5\n1,0.6\n", "times .* are in 'frames'"),
        ("t,x\n0,1\n#DIV/0!,2\n1,3\n", "line 3, has '#DIV/0!'"),
        ("t,x,y\n0 s,1 m,2 m\n", "plain number with no unit"),
        ("x,t\n1,\n2,\n", "no times under 't'"),
        ("PK\x03\x04", "damaged"),
        ("0,1\n" * 200_001, "more than 200,000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_ambiguous_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, text)


def test_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"Cannot read .*swing\.txt: No such file"):
        pk.read_measurement(tmp_path / "swing.txt")


def test_zip_gives_its_table_and_asks_if_there_are_several(tmp_path):
    path = tmp_path / "export.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("meta/time.csv", "0,1\n")
        archive.writestr("Gyroscope.csv", CLEAN)
    assert_array_equal(numbers(pk.read_measurement(path)), NUMBERS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Sound.csv", "0,1\n" * 3_000_000)
    with pytest.raises(ValueError, match=r"holds 'Gyroscope', 'Sound'.*sheet='Gyroscope'"):
        pk.read_measurement(path)
    assert_array_equal(numbers(pk.read_measurement(path, sheet="Gyroscope")), NUMBERS)
    with pytest.raises(ValueError, match="limit is 10 MB"):
        pk.read_measurement(path, sheet="Sound")


def test_workbook_gives_its_sheet_of_numbers_or_else_its_raw_data(tmp_path):
    path, book = tmp_path / "export.xlsx", openpyxl.Workbook()
    book.active.append(["version", 1.2])
    sheet = book.create_sheet("Raw Data")
    for row in (["t", "x", "v"], [0, 1.5], [0.04], [0.08, -250, 0.003]):
        sheet.append(row)
    book.save(path)
    assert_array_equal(numbers(pk.read_measurement(path)), NUMBERS)
    book.create_sheet("Light").append([0.5, 7])
    book.save(path)
    with pytest.warns(UserWarning, match="holds 'Raw Data', 'Light'. 'Raw Data' was read"):
        assert_array_equal(numbers(pk.read_measurement(path)), NUMBERS)
    assert pk.read_measurement(path, sheet="Light")[1].tolist() == [7]


@pytest.mark.parametrize(
    ("name", "rows", "columns", "end"),
    [
        ("single_pendulum.csv", 4001, 2, 40),
        ("double_pendulum.csv", 2000, 3, 19.99),
        ("tracker_pendulum_degrees.txt", 3027, 4, 100.8667),
        ("tracker_decimal_comma.txt", 104, 3, 1.03),
        ("phyphox_gyroscope.csv", 982, 5, 9.8479),
    ],
)
def test_real_file_reads_as_numpy_does_when_told_its_form(measured, name, rows, columns, end):
    data = pk.read_measurement(measured / name)
    assert (len(data), len(data.columns), data.t[0]) == (rows, columns, 0)
    assert data.t[-1] == pytest.approx(end, abs=1e-4)
    lines = (measured / name).read_text(encoding="utf-8").splitlines()[-rows:]
    mark = "." if name.endswith(".txt") else " "
    assert_array_equal(numbers(data), np.loadtxt([line.replace(",", mark) for line in lines]).T)


def test_real_workbook_agrees_with_the_same_recording_as_text(measured):
    text, book = (pk.read_measurement(measured / f"phyphox_gyroscope.{e}") for e in ("csv", "xls"))
    assert book.columns == text.columns and book.columns[3] == "Gyroscope z (rad/s)"
    assert_allclose(numbers(book), numbers(text), rtol=1e-8)
