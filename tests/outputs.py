"""Reading what a page or a command wrote, without the product's own readers."""

import csv
import io


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def contents(folder):
    """Every file in a folder, hidden ones too, by its path."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
