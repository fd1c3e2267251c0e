"""The writer of results, and the record by which they are known again."""

import errno
import itertools
import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.numerics.jobs import finish
from cogscope.tables.files import read_files
from cogscope.tables.ownership import RECORD, own_output, sha256
from cogscope.tables.writer import Writer
from tests.outputs import contents

OLD = {"a.csv": b"1", "same.csv": b"1", "figures/old.svg": b"1"}
NEW = {"a.csv": b"2", "same.csv": b"1", "b.csv": b"2", "more/new.svg": b"2"}


@pytest.fixture
def writer(tmp_path):
    writer = Writer(tmp_path / "out", "fit")
    writer.write(OLD)
    return writer


def results(folder):
    return {name: content for name, content in contents(folder).items() if name[0] != "."}


def fail_at(patch, function, call, failure):
    real, calls = getattr(os, function), itertools.count()

    def failing(*arguments):
        if next(calls) == call:
            failure()
        return real(*arguments)

    patch.setattr(os, function, failing)


@pytest.mark.parametrize("function", ["fsync", "replace"])
@pytest.mark.parametrize("call", range(5))
@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "Full"), KeyboardInterrupt(), MemoryError()]
)
def test_a_failure_at_any_point_leaves_the_old_results(writer, monkeypatch, function, call, error):
    def fail():
        raise error

    before = contents(writer.folder), sorted(writer.folder.rglob("*"))
    fail_at(monkeypatch, function, call, fail)
    with pytest.raises(type(error)):
        writer.write(NEW)
    assert (contents(writer.folder), sorted(writer.folder.rglob("*"))) == before


@pytest.mark.parametrize("call", range(5))
def test_after_a_power_cut_the_next_run_needs_no_overwrite(writer, tmp_path, monkeypatch, call):
    cut = tmp_path / "cut"
    fail_at(monkeypatch, "replace", call, lambda: shutil.copytree(writer.folder, cut))
    writer.write(NEW)
    Writer(cut, "fit").write({"a.csv": b"3"})
    assert results(cut) == {"a.csv": b"3"}


NAMES = st.sampled_from(["a", "b", "c", "d/e"])
STEPS = st.tuples(st.sampled_from(["user", "fit", "plinko"]), st.sets(NAMES), st.booleans())


@given(st.lists(STEPS, max_size=8))
def test_any_history_of_runs_and_edits_loses_only_what_was_given_up(tmp_path_factory, steps):
    folder, expected = tmp_path_factory.mktemp("out"), {}
    (folder / "d").mkdir()
    for number, (author, names, overwrite) in enumerate(steps):
        files = dict.fromkeys(names, f"{author} {number}".encode())
        own = {name for name, text in expected.items() if text.startswith(author.encode())}
        if author == "user":
            for name, content in files.items():
                (folder / name).write_bytes(content)
            expected |= files
        elif names & (expected.keys() - own) and not overwrite:
            with pytest.raises(InputError, match="would be overwritten"):
                Writer(folder, author).write(files)
        else:
            Writer(folder, author, overwrite=overwrite).write(files)
            expected = {name: text for name, text in expected.items() if name not in own} | files
        assert results(folder) == expected
        ours = {folder / name for name, text in expected.items() if not text.startswith(b"user")}
        assert own_output(folder.rglob("*")) == ours


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_safe_under_any_name(writer, tmp_path, link):
    link(writer.folder / "figures/old.svg", tmp_path / "data.csv")
    writer = writer._replace(inputs=[tmp_path / "data.csv"], overwrite=True)
    with pytest.raises(InputError, match="one of the inputs"):
        writer.write(OLD)
    writer.write(NEW)
    assert (writer.folder / "figures/old.svg").exists()


def test_nothing_outside_the_folder_is_changed(writer, tmp_path):
    outside = tmp_path / "thesis.txt"
    outside.write_bytes(b"mine")
    (writer.folder / "b.csv").symlink_to(outside)
    listed = dict.fromkeys(["../thesis.txt", str(outside), "b.csv"], (sha256(b"mine"),))
    (writer.folder / RECORD).write_text(json.dumps({"version": 1, "commands": {"fit": listed}}))
    writer._replace(overwrite=True).write(NEW)
    assert outside.read_bytes() == b"mine"


@pytest.mark.parametrize("record", ["{", "[]", '{"version": 2, "commands": {}}'])
def test_a_record_that_cannot_be_read_vouches_for_nothing(writer, record):
    (writer.folder / RECORD).write_text(record)
    with pytest.raises(InputError, match=r"a\.csv"):
        writer.write(NEW)


def test_private_results_stay_private(writer):
    (writer.folder / "a.csv").chmod(0o600)
    writer.write(NEW)
    assert (writer.folder / "a.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        (["a/x.csv", "b/y.csv"], ["x.csv", "y.csv"]),
        (["a/x.csv", "b/x.csv"], ["a/x.csv", "b/x.csv"]),
        (["a/x.csv", "b/../a/x.csv"], ["x.csv", "x.csv"]),
        (["a", "b"], ["a/x.csv", "b/x.csv", "b/y.csv"]),
        (["."], ["a/x.csv", "b/x.csv", "b/y.csv"]),
    ],
)
def test_a_files_name_has_only_the_folders_that_tell_it_apart(tmp_path, sources, names):
    for name in ("a/x.csv", "b/x.csv", "b/y.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("error\n1\n")
    files = finish(read_files(tmp_path / source for source in sources))
    assert [sheet.name for sheet in files.sheets] == names
