import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.numerics.jobs import finish
from cogscope.tables import limits
from cogscope.tables.files import pasted, read_files

CLEAN = "id,set_size,error\nZoë,1,-1.234\nJosé,2,0.5\nAnn,4,NA\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(*sources, **options):
    return finish(read_files(sources, **options))


def sheet_of(text):
    (sheet,), problems = read(("a.csv", text.encode()))
    assert not problems
    return sheet


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook():
    book, data = openpyxl.Workbook(), io.BytesIO()
    rows = [["My study"], [], ["id", "set_size", "error"], ["Zoë", 1, -1.234], ["José", 2.0, "0,5"]]
    for row in [*rows, ["Ann", 4]]:
        book.active.append(row)
    book.create_sheet("Notes").append(["Collected in March"])
    book.save(data)
    return data.getvalue()


SAVED = {
    "clean": CLEAN.encode(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas": GERMAN.encode(),
    "separator hint": ("sep=;\n" + GERMAN).encode(),
    "spaces": CLEAN.replace(",", "  ").encode(),
    "padded": CLEAN.replace(",", " , ").encode(),
    "title": ("My study, spring\n,,\n" + CLEAN + ",,\n\n").encode(),
    "repeated header": CLEAN.replace("Ann", "id,set_size,error\nAnn").encode(),
    "true minus": CLEAN.replace("-", "−").encode(),
    "workbook": workbook(),
    "zip": zipped({"week 1/a.csv": CLEAN, "__MACOSX/._a.csv": "x", ".DS_Store": "x"}),
    "zip in a zip": zipped({"inner.zip": zipped({"a.xlsx": workbook()})}),
    "pasted": pasted(CLEAN.replace(",", "\t"))[1],
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_reads_the_same(form):
    (sheet,), problems = read(("a", SAVED[form]))
    assert not problems and not sheet.skipped
    assert sheet.columns == ["id", "set_size", "error"]
    assert sheet.texts("id") == ["Zoë", "José", "Ann"]
    assert sheet.texts(sheet.find("Set Size")) == ["1", "2", "4"]
    np.testing.assert_array_equal(sheet.numbers("error"), [-1.234, 0.5, np.nan])
    assert not sheet.bad("error").any()


def test_a_bad_cell_is_located_as_in_a_spreadsheet():
    sheet = sheet_of("Title\n\na,b\n1,2\n\n3,oops\n4,inf\n5,1_0\n")
    assert sheet.bad("b").tolist() == [False, True, True, True]
    assert (sheet.where(1, "b"), sheet.cell(1, "b")) == ("a.csv, row 6, column b", "oops")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('a,b\n"1,234",0.5\n', 1234),
        ("a;b\n1,234;0,5\n", 1.234),
        ("a;b\n1.234;0,5\n", 1234),
        ("a;b\n1.234,5;1\n", 1234.5),
        ("a;b\n1,234;5\n", np.nan),
    ],
)
def test_a_mark_before_three_digits_follows_the_rest_of_the_sheet(text, value):
    np.testing.assert_array_equal(sheet_of(text).numbers("a"), [value])


def test_rows_that_do_not_fit_the_header_are_listed():
    sheet = sheet_of("a,b,c\n1,2,3\n1,2,3,5\n4,5,6\n7,8")
    assert sheet.numbers("a").tolist() == [1, 4]
    assert [skipped.row for skipped in sheet.skipped] == [3, 5]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"1,2\n3,4\n", "no header"),
        ("a.csv", b"a,b\n", "no rows"),
        ("a.csv", b'a,b,c\n1,2,3\n1,"2,3\n4,5,6\n', "line 3: a quotation mark"),
        ("a.csv", bytes(range(256)), "not a table"),
        ("a.pdf", b"%PDF", "not a CSV"),
        ("a.zip", zipped({"a.csv": CLEAN})[:40], "cut short"),
        ("a.xlsx", zipped({"[Content_Types].xml": "<"}), "damaged"),
    ],
)
def test_a_failed_file_is_named_and_the_rest_go_on(name, data, cause):
    sheets, (problem,) = read((name, data), ("good.csv", CLEAN.encode()))
    assert [sheet.name for sheet in sheets] == ["good.csv"]
    assert problem.message.startswith(name) and cause in problem.message


def test_paths_and_folders(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "a.csv").write_bytes(CLEAN.encode())
    sheets, (problem,) = read(tmp_path / "class", str(tmp_path / "gone.csv"))
    assert len(sheets[0]) == 3 and "cannot be opened" in problem.message


def test_a_zip_may_hold_as_many_files_as_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 5)
    assert len(read(("a.zip", zipped({f"{n}.csv": CLEAN for n in range(5)}))).sheets) == 5
    with pytest.raises(InputError, match="limit of 5 files"):
        read(("a.zip", zipped({f"{n}.csv": CLEAN for n in range(6)})))


def test_limits_refuse_everything(monkeypatch):
    with pytest.raises(InputError, match="limit of 5 rows"):
        read(("a.csv", CLEAN.encode()), ("b.csv", CLEAN.encode()), max_rows=5)
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="1 MB, unpacked"):
        read(("a.zip", zipped({"a.csv": "0" * 2_000_000})))


@given(st.one_of(st.binary(), st.text('ab1,;."\n\t #').map(str.encode)))
def test_any_bytes_give_a_sheet_or_a_problem(data):
    sheets, problems = read(("a.csv", data))
    assert len(sheets) + len(problems) == 1
    for sheet in sheets:
        assert all(len(sheet.numbers(column)) == len(sheet.rows) for column in sheet.columns)
