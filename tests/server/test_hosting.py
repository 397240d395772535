"""Errors, health and logs."""

import logging
import re

from benchmarks.visitor import fetch
from mathviz.app.pages import pages


def fail(*args):
    raise ZeroDivisionError("private")


def test_an_unknown_page_links_home(attend):
    async def scenario(url):
        for path in ("/nothing", "/static/nothing.js", "/valley/nothing"):
            page = await fetch(url + path)
            assert page.code == 404
            assert b'href="/">Go to the home page' in page.body

    attend(scenario)


def test_a_failing_page_gives_a_plain_500_and_one_line_without_the_visitors_data(
    attend, monkeypatch, caplog
):
    async def scenario(url):
        page = await fetch(f"{url}/valley?target=private")
        assert page.code == 500
        assert b"Something went wrong" in page.body
        assert not re.search(rb"Traceback|ZeroDivision|private|\.py", page.body)

    monkeypatch.setattr(pages, "scene_of", fail)
    attend(scenario)
    (line,) = caplog.text.splitlines()
    assert "ZeroDivisionError at test_hosting.py" in line
    assert not re.search(r"private|127\.0", line)


def test_libraries_log_no_visitors_data_either(attend, caplog):
    logging.getLogger("uvicorn.error").warning("Malformed message from %s", "10.1.2.3")
    logging.getLogger("asyncio").error("Never retrieved\nfuture: <ValueError('private')>")
    assert len(caplog.text.splitlines()) == 2
    assert not re.search(r"private|10\.1\.2\.3", caplog.text)


def test_health_fails_for_as_long_as_a_lesson_cannot_be_built(attend, local_site, monkeypatch):
    async def scenario(url):
        async def check(later=True):
            local_site.health.checked -= 2 * later
            return (await fetch(f"{url}/healthz")).code

        assert await check() == 200
        monkeypatch.setattr(pages, "scene_of", fail)
        assert [await check(), await check(later=False), await check()] == [503] * 3
        monkeypatch.undo()
        assert await check() == 200

    attend(scenario)


def test_a_lesson_that_was_broken_from_the_start_fails_the_first_check(attend, monkeypatch):
    scene_of = pages.scene_of
    monkeypatch.setattr(
        pages,
        "scene_of",
        lambda one, *more: fail() if one.slug == "priors" else scene_of(one, *more),
    )

    async def scenario(url):
        assert (await fetch(f"{url}/valley")).code == 200
        assert (await fetch(f"{url}/healthz")).code == 503

    attend(scenario)
