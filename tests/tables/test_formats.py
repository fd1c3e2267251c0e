"""MATLAB files, lists in cells, tables without a header, and stray quotation marks."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from cogscope.errors import InputError
from cogscope.tables import limits
from tests.tables.test_files import read, sheet_of, zipped

ERRORS = np.array([-13.3, 1.234, 170, 0])
SIZES = np.array([3, 2, 3, 1])
DISTRACTORS = np.array([[10, -20, 30.5, np.nan], [-170, np.nan, 60, np.nan]])
FIELDS = {"errors": ERRORS, "n": SIZES, "distractors": DISTRACTORS}


def mat(variables, **options):
    file = io.BytesIO()
    savemat(file, variables, **options)
    return file.getvalue()


def refusal(name, data):
    sheets, (problem,) = read((name, data))
    assert not sheets and problem.message.startswith(name)
    return problem.message


def numbers(sheet, columns=None):
    return np.array([sheet.numbers(column) for column in columns or sheet.columns])


def struct_of_trials():
    trials = np.zeros(4, [(field, object) for field in FIELDS])
    for trial, size in enumerate(SIZES):
        trials[trial] = ERRORS[trial], size, DISTRACTORS[: size - 1, trial]
    return trials


MATS = {
    "flat": mat(FIELDS),
    "compressed": mat(FIELDS, do_compression=True),
    "column vectors": mat(FIELDS, oned_as="column"),
    "a row a trial": mat(FIELDS | {"distractors": DISTRACTORS.T}),
    "struct": mat({"data": FIELDS, "screen": [1280, 800]}),
    "struct in a struct": mat({"study": {"data": FIELDS | {"wheel": np.ones((360, 3))}}}),
    "a struct a trial": mat({"data": struct_of_trials()}),
    "zip": zipped({"a.mat": mat(FIELDS)}),
}


@pytest.mark.parametrize("form", MATS)
def test_memtoolbox_files_read_alike(form):
    (sheet,), problems = read(("a", MATS[form]))
    assert not problems and sheet.columns == ["errors", "n", "distractors_1", "distractors_2"]
    np.testing.assert_array_equal(numbers(sheet), [ERRORS, SIZES, *DISTRACTORS])


def test_a_single_value_holds_for_every_trial_and_texts_are_labels():
    cues = np.array(["valid", "none", "valid", "none"], object)
    (sheet,), _ = read(("a.mat", mat({"errors": ERRORS, "n": 3, "subject": "s1", "cue": cues})))
    assert sheet.numbers("n").tolist() == [3] * 4
    assert (sheet.texts("subject"), sheet.texts("cue")) == (["s1"] * 4, list(cues))


def test_each_struct_is_a_sheet():
    people = np.array([FIELDS, FIELDS | {"errors": -ERRORS}], object)
    sheets, _ = read(("a.mat", mat({"people": people})))
    assert [sheet.name for sheet in sheets] == ["a.mat [people{1}]", "a.mat [people{2}]"]
    np.testing.assert_array_equal(sheets[1].numbers("errors"), -ERRORS)


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.mat", mat({"results": np.ones((9, 4))}), "writetable"),
        ("a.mat", mat({"errors": np.ones((2, 9))}), "writetable"),
        ("a.mat", mat(FIELDS | {"images": np.ones((2, 2, 2))}), "writetable"),
        ("a.mat", mat({"errors": ERRORS}, format="4"), "writetable"),
        ("a.mat", mat(FIELDS, do_compression=True)[:170], "damaged"),
        ("a.mat", mat(FIELDS | {"n": SIZES[:3]}), "n does not have a value for each of the 4"),
        ("a.mat", b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF", "'-v7'"),
        ("a.rds", b"\x1f\x8b", "readRDS"),
        ("a.rda", b"\x1f\x8b", "write.csv"),
        ("a.RData", b"\x1f\x8b", "load("),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_binary_files_say_how_to_export(name, data, advice):
    assert advice in refusal(name, data)


def test_a_mat_file_counts_as_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="1 MB, unpacked"):
        read(("a.mat", mat({"errors": np.zeros(200_000)}, do_compression=True)))


SPELLINGS = {
    "json": lambda row: str(row).replace(" ", ""),
    "python": str,
    "tuple": lambda row: str(tuple(row)),
    "numpy": lambda row: np.array2string(np.array(row, float), max_line_width=20),
    "numpy repr": lambda row: repr(np.array(row, float)),
    "numpy scalars": lambda row: str(list(np.array(row, float))),
    "strings": lambda row: str(list(map(str, row))),
    "r": lambda row: f"c({str(row)[1:-1]})",
    "matlab": lambda row: str(row).replace(", ", ";"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(-1440, 1440).map(lambda n: n / 8), max_size=6), max_size=8))
def test_lists_become_numbered_columns(spelling, rows):
    rows = [[12, 200], *rows]
    sheet = sheet_of("id,lures\n" + "".join(f'1,"{SPELLINGS[spelling](row)}"\n' for row in rows))
    width = max(map(len, rows))
    assert sheet.columns == ["id", "lures", *(f"lures_{n + 1}" for n in range(width))]
    wanted = [row + [np.nan] * (width - len(row)) for row in rows]
    np.testing.assert_array_equal(numbers(sheet, sheet.itemised(["lures"])).T, wanted)


def test_lists_may_start_late_and_grow():
    sheet = sheet_of("id,x\n" + "1,\n" * 15_000 + '1,"[5,6]"\n' * 15_000 + '1,"[7,null,9]"\n')
    found = numbers(sheet, sheet.lists["x"]).T[[0, 20_000, -1]]
    np.testing.assert_array_equal(found, [[np.nan] * 3, [5, 6, np.nan], [7, np.nan, 9]])


def test_a_list_of_one_is_its_number_and_other_brackets_stay_text():
    path = list(range(101))
    sheet = sheet_of(f'rt;keys;loss;path;xy;lure1\n[0.5];["a"];(12);{path};[[1,2]];[1,2]\n')
    assert sheet.lists == {"rt": ["rt_1"], "lure1": ["lure1_item_1", "lure1_item_2"]}
    assert (sheet.numbers("rt").tolist(), sheet.texts("rt")) == ([0.5], ["[0.5]"])


TRIALS = [[1, 6, 136.5, -10], [1, 6, 110, 11.25], [2, 3, 339, 13], [2, 3, 351, 7]]


def lines(separator, start="", end=""):
    return "".join(f"{start}{separator.join(map(str, row))}{end}\n" for row in TRIALS)


HEADLESS = {
    "tabs": lines("\t"),
    "commas": lines(","),
    "commas and spaces": lines(", "),
    "aligned": lines("   ", "  ", " "),
    "spaces and tabs": lines(" \t "),
    "decimal commas": lines(";").replace(".", ","),
    "spaces and decimal commas": lines(" ").replace(".", ","),
    "title": "Colour study\n\n" + lines("\t"),
    "padded title": "Colour study,,,\nSession,2,,\n,,,\n" + lines(","),
    "title with a number": "Study 2\n" + lines(" "),
    "comment": "# run on 3 May\n" + lines(","),
    "matlab": "".join("".join(f"{value:16.7e}" for value in row) + "\r\n" for row in TRIALS),
}


@pytest.mark.parametrize("form", HEADLESS)
def test_without_a_header_every_row_is_a_trial(form):
    sheet = sheet_of(HEADLESS[form])
    assert sheet.columns == ["1", "2", "3", "4"] and not sheet.headed and not sheet.skipped
    np.testing.assert_array_equal(numbers(sheet).T, TRIALS)


@pytest.mark.parametrize("first", ["ann,valid,12", "ann,valid,timeout", "bob,none,12"])
def test_a_first_trial_of_mostly_words_is_no_header(first):
    sheet = sheet_of(f"{first}\nann,valid,13\nann,invalid,14\n")
    assert not sheet.headed and sheet.texts(sheet.columns[2]) == [first.split(",")[2], "13", "14"]


def test_without_a_header_later_rows_may_be_longer():
    sheet = sheet_of("1 20 21\n" * 900 + "2 30 31 200\n" * 3)
    assert not sheet.skipped
    np.testing.assert_array_equal(sheet.numbers(sheet.columns[3]), [np.nan] * 900 + [200] * 3)


def test_numpy_writes_its_header_as_a_comment():
    sheet = sheet_of("# id size target error\n" + lines(" "))
    assert sheet.columns == ["id", "size", "target", "error"]
    np.testing.assert_array_equal(numbers(sheet).T, TRIALS)


@pytest.mark.parametrize("column", [0, 2, 4])
@pytest.mark.parametrize("last", [4, 20, None])
def test_quotation_marks_that_swallow_rows_are_found(column, last):
    rows = [list("abcde"), *([str(n), "3", "170", "184", "p1"] for n in range(30))]
    rows[3][column] = '"oops'
    if last:
        rows[last][column] = 'done"'
    message = refusal("a.csv", "\n".join(map(",".join, rows)).encode())
    assert f"line 4: a quotation mark makes one cell of {(last or 30) - 2} lines" in message


@pytest.mark.parametrize(
    "cell", ["Press 1, 2 or 3,\nthen wait", "<p>1,2,3\n4,5,6\n7,8,9</p>", "[[1, 2],\n [3, 4]]"]
)
def test_a_cell_may_have_several_lines(cell):
    assert sheet_of(f'a,b,c\n1,x,2\n3,"{cell}",4\n5,y,6\n').texts("b") == ["x", cell, "y"]
