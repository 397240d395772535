"""The command, and the folder that it writes."""

import errno
import gzip
import json
import re
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from click.testing import CliRunner

from mathviz.app.catalog import LESSONS
from mathviz.app.cli.main import main
from mathviz.app.engine.errors import SetupError
from mathviz.app.static import pins, runtime
from mathviz.app.static.engine import pack_engine
from mathviz.app.static.folder import RECORD, write_site
from mathviz.app.static.links import Link
from mathviz.app.teaching.course import read_course
from tests.outside_lesson import write_lesson

FIRST = {"index.html": b"1", "old/index.html": b"1", "gone/index.html": b"1", "static/a.js": b"1"}
SECOND = {"index.html": b"2", "static/b.js": b"2"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_every_address_in_the_pages_leads_to_a_file_of_the_site(built):
    pages = {path.parent.name for path in built.site.glob("*/index.html")}
    assert pages == {*LESSONS, "mean", "guide"}
    for page in built.site.rglob("index.html"):
        for address in re.findall(r'(?:href="|src="|url\(")([^"#][^"]*)', page.read_text("utf-8")):
            if not address.startswith("https://"):
                path = urlsplit(urljoin(str(page), address)).path
                assert Path(path + "index.html" * path.endswith("/")).is_file(), (page, address)


def test_the_command_says_what_becomes_public(built):
    public = built.output.partition("Anyone who can open the site")[2]
    for name in ("flats.md", "week3.md", "“flats”", "mean/view.py", "mean/text.md"):
        assert name in public


def test_a_first_visit_is_under_11_mb(built):
    offline = json.loads(re.search(r"\{.*\}", (built.site / "service-worker.js").read_text())[0])
    paths = [*offline["files"], *(f"{page}index.html" for page in offline["pages"])]
    assert sum(len(gzip.compress((built.site / p).read_bytes(), 6)) for p in paths) < 11e6


def test_a_new_site_replaces_the_old_and_leaves_other_files(tmp_path):
    write_site(tmp_path, FIRST)
    theirs = {"CNAME": b"example.edu", "old/notes.txt": b"mine", "static/slides.pdf": b"mine"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    write_site(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND | theirs
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize("name", ["index.html", "static"])
def test_a_file_of_someone_elses_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(SetupError, match=f"{name} is in the way"):
        write_site(tmp_path, SECOND)
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize("record", ["{", '{"version": 1, "files": ["../notes.txt"]}'])
def test_a_damaged_record_deletes_nothing(tmp_path, record):
    write_site(tmp_path / "site", FIRST)
    (tmp_path / "notes.txt").write_bytes(b"mine")
    (tmp_path / "site" / RECORD).write_text(record)
    before = contents(tmp_path)
    with pytest.raises(SetupError, match="damaged"):
        write_site(tmp_path / "site", SECOND)
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_site_whole(tmp_path, monkeypatch):
    write_site(tmp_path, FIRST)
    write = Path.write_bytes

    def until_full(path, content):
        if content == b"too much":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(OSError, match="No space"):
        write_site(tmp_path, SECOND | {"static/c.js": b"too much"})
    assert contents(tmp_path) == FIRST


@pytest.mark.parametrize(
    ("npm", "words"),
    [
        (None, "Node.js 26"),
        ("echo ENOTFOUND >&2; exit 1", "needs the network.*ENOTFOUND"),
        (f"echo other > pyodide-{pins.PYODIDE}.tgz", "not have the expected hash"),
    ],
)
def test_a_failed_fetch_says_what_to_do_and_changes_nothing(tmp_path, monkeypatch, npm, words):
    write_site(site := tmp_path / "site", FIRST)
    if npm:
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (tmp_path / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(runtime, "user_cache_path", lambda name: tmp_path / "cache")
    result = CliRunner().invoke(main, ["build", str(site)])
    assert result.exit_code == 1
    assert re.search(words, result.output, re.S)
    assert contents(site) == FIRST
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_lesson_that_needs_scipy_stops_the_build(built, tmp_path):
    view = write_lesson(tmp_path / "mean") / "view.py"
    view.write_text("import scipy\n" + view.read_text("utf-8"), "utf-8")
    kept = runtime.runtime_folder(pytest.fail)  # A later build fetches nothing.
    with pytest.raises(SetupError, match=r"mean/view.py, line 1: .*No module named 'scipy'"):
        pack_engine(read_course([view.parent]), [Link("mean")], kept, tmp_path / "site")
