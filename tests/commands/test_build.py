"""`cogscope build`, over folders that already hold something."""

import json

import pytest

from cogscope.cli import main
from cogscope.sitegen.offline import ARCHIVE, WORKER
from tests.outputs import contents

LATER = {"index.html": b"2", "about.html": b"2", WORKER: b"2", ARCHIVE: b"2", "assets/a.js": b"2"}


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setattr("cogscope.commands.build.site_files", lambda lessons: LATER)
    return lambda *words: main(["build", str(tmp_path), *words])


@pytest.fixture
def released(site, tmp_path):
    """A site as version 0.1.0 left it: with a list of its files, and no record of their content."""
    (tmp_path / "assets").mkdir()
    for path, content in site.items():
        (tmp_path / path).write_bytes(content)
    (tmp_path / "assets/files.json").write_text(json.dumps(sorted(site)))
    return tmp_path


def test_a_users_own_list_of_files_deletes_nothing(build, tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/files.json").write_text('["syllabus.pdf", "index.html"]')
    (tmp_path / "syllabus.pdf").write_text("mine")
    mine = contents(tmp_path)
    assert build() == build("--overwrite") == 0
    assert contents(tmp_path).items() >= (mine | LATER).items()


def test_a_replaced_page_stays_until_overwrite(build, tmp_path):
    build()
    (tmp_path / "index.html").write_text("my course")
    assert build() == 2 and (tmp_path / "index.html").read_text() == "my course"
    assert build("--overwrite") == 0 and (tmp_path / "index.html").read_text() == "2"


def test_a_site_with_no_record_is_recognised(build, released):
    (released / "assets/syllabus.pdf").write_text("mine")
    assert build() == 0
    left = {path: content for path, content in contents(released).items() if path[0] != "."}
    assert left == LATER | {"assets/syllabus.pdf": b"mine"}


@pytest.mark.parametrize("path", ["index.html", "about.html", WORKER, ARCHIVE])
def test_an_edit_in_a_site_with_no_record_is_noticed(build, released, capsys, path):
    with (released / path).open("ab") as file:
        file.write(b"\n")
    before = contents(released)
    assert build() == 2 and path in capsys.readouterr().err
    assert contents(released) == before
