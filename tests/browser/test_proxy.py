"""deploy/nginx.conf with a real nginx, in front of two servers and under a path prefix."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import test_main_job
from tests.browser.student import Student
from tests.serving import running_server

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
pytestmark = pytest.mark.skipif(
    not NGINX and not os.environ.get("CI"), reason="Install nginx to test deploy/nginx.conf."
)


def configuration(port, copies):
    """The shipped file, with only its addresses and scratch folders changed."""
    text = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    for old, new in {
        "server mathviz:5006;": "".join(f"server {urlsplit(c.url).netloc};" for c in copies),
        "server mathviz:5006 max_fails=0;": "".join(
            f"server {urlsplit(c.url).netloc} max_fails=0;" for c in copies
        ),
        "listen 8080;": f"listen 127.0.0.1:{port};",
        "http {": "http {" + "".join(f"{kind}_temp_path {kind};" for kind in kinds),
    }.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    assert NGINX, "nginx is missing."
    folder = tmp_path_factory.mktemp("nginx")
    with ExitStack() as stack:
        copies = [stack.enter_context(running_server("--prefix", "/mathviz")) for _ in range(2)]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (folder / "nginx.conf").write_text(configuration(port, copies))
        settings = ["-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; pid pid;"]
        nginx = stack.enter_context(subprocess.Popen([NGINX, *settings]))
        stack.callback(nginx.terminate)
        while not (folder / "pid").exists():
            assert nginx.poll() is None
            time.sleep(0.05)
        yield f"http://localhost:{port}/mathviz", copies
        assert [copy.log() for copy in copies] == ["", ""]


def test_the_main_job_behind_nginx(visit, cluster):
    """A request that left the prefix would count as an outside one."""
    test_main_job.test_the_main_job(lambda link: visit(link, at=cluster[0]))


def test_addresses_near_the_prefix_lead_to_the_lessons(browser, cluster):
    site = cluster[0]
    with browser.new_context() as context:
        for start, end in [
            (site.removesuffix("/mathviz"), f"{site}/"),
            (site, f"{site}/"),
            (f"{site}/valley/?rate=0.1", f"{site}/valley?rate=0.1"),
        ]:
            response = context.request.get(start)
            assert (response.status, response.url) == (200, end)


def test_visitors_move_to_the_other_copy_when_one_stops(browser, cluster):
    site, copies = cluster
    students = [Student(browser, site) for _ in range(2)]
    moved = []
    for student in students:
        student.open("/loss-bowl?rate=0.11&scaling=centered")
        student.page.on("websocket", moved.append)
    copies[1].process.terminate()
    copies[1].process.wait(30)
    for student in students:
        student.type("rate", 0.07)
        assert (student.link["rate"], student.link["scaling"]) == ("0.07", "centered")
        expect(student.page.locator("#notices .trouble")).to_have_count(0)
        student.page.context.close()
    assert len(moved) == 1  # so each copy had one of the two
