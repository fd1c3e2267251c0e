import pytest
from scipy import stats

from cogscope.cli import main
from tests.outputs import rows_of
from tests.plinko.files import own_file, players, zipped

RUNS = players("1-classroom", 9)


@pytest.fixture
def handed_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [*map(own_file, RUNS), ("marks.csv", b"name,mark\nA,3\n")]
    (tmp_path / "class.zip").write_bytes(zipped(files)[1])
    return tmp_path


def rows(path):
    return rows_of(path.read_bytes())


def test_it_writes_unrounded_tests_people_figures_and_a_report(handed_in, capsys):
    assert main(["plinko", "class.zip", "--out", "new/out"]) == 0
    assert "marks.csv is not a Plinko result" in capsys.readouterr().err
    out = handed_in / "new/out"
    tests = {row["test"]: row for row in rows(out / "statistics.csv")}
    curves = [run.accuracy() for run in RUNS]
    expected = stats.ttest_rel([c[-1] for c in curves], [c[0] for c in curves])
    row = tests["Final vs first: smooth reference"]
    assert (float(row["value"]), float(row["p"])) == pytest.approx(tuple(expected), rel=1e-12)
    assert [row["participant"] for row in rows(out / "participants.csv")] == [
        r.participant for r in RUNS
    ]
    assert [float(row["smooth"]) for row in rows(out / "trials.csv")[25:50]] == pytest.approx(
        curves[1]
    )
    report = (out / "report.html").read_text(encoding="utf-8")
    assert report.count("<svg") == len(list(out.glob("figures/*.svg"))) > 10
    assert "marks.csv" in report


def test_a_second_analysis_replaces_the_first_and_leaves_no_old_figure(handed_in):
    assert main(["plinko", "class.zip", "--out", "out", "--classes", "5"]) == 0
    (handed_in / "out/figures/mine.svg").write_text("<svg/>")
    (handed_in / "labels.csv").write_text("Participant;Label\nP1;Gaussian\np2;JAGGED\n")
    assert main(["plinko", "class.zip", "--out", "out", "--labels", "labels.csv"]) == 0
    labels = [row["label"] for row in rows(handed_in / "out/participants.csv")]
    assert labels[:3] == ["gaussian", "jagged", ""]
    assert not list(handed_in.glob("out/figures/*5a5.svg"))
    assert (handed_in / "out/figures/mine.svg").exists()


def test_it_never_overwrites_a_file_that_it_did_not_write(handed_in, capsys):
    (handed_in / "participants.csv").write_text("name,age\nA,20\n")
    assert main(["plinko", "class.zip", "--out", "."]) == 2
    assert "would be overwritten" in capsys.readouterr().err
    assert (handed_in / "participants.csv").read_text() == "name,age\nA,20\n"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["missing.csv", "--out", "out"], "missing.csv cannot be opened"),
        (["class.zip", "--out", "class.zip"], "is a file"),
        (["class.zip", "--out", "out", "--classes", "9"], "from 2 to 6"),
        (["class.zip", "--out", "out", "--labels", "class.zip"], "participant and label"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(handed_in, capsys, words, reason):
    assert main(["plinko", *words]) == 2
    assert reason in capsys.readouterr().err
    assert not (handed_in / "out").exists()


def test_an_input_in_the_folder_of_an_earlier_analysis_is_never_replaced(handed_in, capsys):
    assert main(["plinko", "class.zip", "--out", "a"]) == 0
    data = own_file(RUNS[0])[1]
    (handed_in / "a/trials.csv").write_bytes(data)
    for inputs in (["a/trials.csv"], ["a"], ["class.zip", "--labels", "a/participants.csv"]):
        assert main(["plinko", *inputs, "--out", "a", "--overwrite"]) == 2
        assert "is one of the inputs" in capsys.readouterr().err
    assert (handed_in / "a/trials.csv").read_bytes() == data


@pytest.mark.parametrize("pattern", ["means.csv", "figures/*.svg"])
def test_an_edited_result_is_replaced_only_on_request(handed_in, capsys, pattern):
    words = ["plinko", ".", "--out", "out"]
    assert main(words) == main(words) == 0
    words[1] = "class.zip"
    edited = min((handed_in / "out").glob(pattern))
    edited.write_text("mine")
    assert main(words) == 2
    assert edited.name in capsys.readouterr().err and edited.read_text() == "mine"
    assert main([*words, "--overwrite"]) == 0 and edited.read_text() != "mine"


def test_no_result_tells_where_the_data_are_kept(handed_in):
    given = [str(handed_in / name) for name in ("class.zip", "missing.csv")]
    assert main(["plinko", *given, "--out", "out"]) == 0
    assert "class.zip/marks.csv" in [row["file"] for row in rows(handed_in / "out/roster.csv")]
    written = [file for file in (handed_in / "out").rglob("*") if file.is_file()]
    assert not [file for file in written if handed_in.name.encode() in file.read_bytes()]
