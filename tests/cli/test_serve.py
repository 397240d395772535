"""The command: how it starts, what it says, and how it stops."""

import asyncio
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import psutil
import pytest
from click.testing import CliRunner

from benchmarks.visitor import Visitor, fetch
from mathviz.app.cli import serve
from mathviz.app.engine.errors import SetupError
from tests.loop import run_async
from tests.serving import MATHVIZ, running_server

HEAVY = {"numpy", "scipy", "sklearn", "pandas", "polars", "param", "bokeh", "panel", "uvicorn"}


def run(*words, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(
        [MATHVIZ, *words], capture_output=True, text=True, env=environment, timeout=60
    )


@pytest.mark.parametrize("words", ["--help", "--version", "serve --help", "export --help"])
def test_help_and_version_import_nothing_heavy(words):
    result = run(*words.split(), PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert (result.returncode, "mathviz" in result.stdout) == (0, True)
    assert "click" in imported
    assert not imported & HEAVY


@pytest.mark.parametrize("command", [["serve"], []])
def test_a_taken_port_is_said_plainly(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run(*command, MATHVIZ_PORT=str(port))
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: Port {port} is already in use.")
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("option", "value"), [("port", "x"), ("workers", "0"), ("prefix", "a b"), ("max-visitors", "0")]
)
def test_a_bad_setting_in_the_environment_is_named(option, value):
    result = run("serve", **{f"MATHVIZ_{option.upper().replace('-', '_')}": value})
    assert result.returncode == 2
    assert f"--{option}" in result.stderr


def stop_with_a_visitor_inside(server, stop):
    async def attend():
        visitor = await Visitor(server.url, "/paths").open()
        await visitor.send("Load", query="n=1000")
        stop()
        await asyncio.wait_for(visitor.socket.wait_closed(), 30)

    run_async(attend())
    assert (server.process.wait(30), server.log()) == (0, "")


def as_in_a_terminal():
    os.setsid()
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 2048))
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_it_listens_on_loopback_and_stops_cleanly_on_ctrl_c():
    with running_server(preexec_fn=as_in_a_terminal) as server:
        listening = psutil.Process(server.process.pid).net_connections()
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
        if sys.platform == "linux":
            assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (2048, 2048)
        stop_with_a_visitor_inside(server, lambda: os.killpg(server.process.pid, signal.SIGINT))


def test_workers_follow_the_environment_and_stop_cleanly_on_sigterm():
    settings = {"MATHVIZ_WORKERS": "2", "MATHVIZ_PREFIX": "a/b/", "MATHVIZ_ADDRESS": "localhost"}
    with running_server(env={**os.environ, **settings, "OMP_NUM_THREADS": "8"}) as server:
        assert server.url.startswith("http://localhost:")
        assert server.url.endswith("/a/b")
        assert run_async(fetch(server.url.replace("/a/b", "/healthz"))).code == 200
        workers = server.workers()
        assert [worker.environ()["OMP_NUM_THREADS"] for worker in workers] == ["1", "1"]
        stop_with_a_visitor_inside(server, server.process.terminate)
        assert not any(worker.is_running() for worker in workers)


def test_visitors_spread_evenly_over_the_workers_and_a_hangup_stops_them():
    async def seat(server):
        visitors = [await Visitor(server.url, "/valley").connect() for _ in range(60)]
        counts = [len(worker.net_connections()) - 1 for worker in server.workers()]
        for visitor in visitors:
            visitor.close()
        return counts

    with running_server("--workers", "2") as server:
        server.wait_for_workers()
        counts = run_async(seat(server))
        assert sum(counts) == 60
        assert min(counts) >= 24
        server.process.send_signal(signal.SIGHUP)
        assert server.process.wait(30) == 0


ENDLESS = """
import sys, threading
from mathviz.app.cli.main import main
from mathviz.app.engine.visit import Visit
Visit._change = lambda *_: (print("working", flush=True), threading.Event().wait())
if __name__ == "__main__":
    main()
"""


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_does_not_wait_for_work_in_progress(tmp_path, workers):
    (command := tmp_path / "endless").write_text(f"#!{sys.executable}{ENDLESS}")
    command.chmod(0o755)
    with running_server("--workers", workers, command=command) as server:

        def stop():
            assert server.process.stdout.readline() == "working\n"
            server.process.terminate()

        stop_with_a_visitor_inside(server, stop)


def test_windows_gets_one_worker(monkeypatch):
    started = []

    def note(sockets, options, announce):
        sockets[0].close()
        started.append(options.workers)
        raise SetupError("Far enough.")

    monkeypatch.setattr(serve, "sys", SimpleNamespace(platform="win32"))
    for name in ("os", "gc", "signal", "start_logging"):  # This process must stay as it is.
        monkeypatch.setattr(serve, name, MagicMock())
    monkeypatch.setattr("mathviz.app.server.run.serve", note)
    result = CliRunner().invoke(serve.serve, ["--workers", "4", "--port", "0"])
    assert started == [1]
    assert "Using one worker" in result.output


def test_a_built_wheel_serves_the_same_app_outside_the_checkout(tmp_path, site):
    root, source, venv = Path(__file__).parents[2], tmp_path / "source", tmp_path / "venv"
    # A copy, because a build leaves files behind that a later one would pick up.
    shutil.copytree(root, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))

    def uv(*words):
        subprocess.run(["uv", "--quiet", *words], cwd=source, check=True)

    uv("build", "--wheel")
    uv("export", "--frozen", "--no-default-groups", "--no-emit-project", "-o", "locked.txt")
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "-r", "locked.txt")
    uv("pip", "install", "--python", venv, "--no-deps", *source.glob("dist/*.whl"))
    shutil.rmtree(source)

    async def sample(url):
        pages = [(await fetch(url + path)).body for path in ("/", "/guide", "/healthz")]
        visitor = await Visitor(url, "/loss-bowl").open(assets=True)
        scene = await visitor.change("rate", "0.05")
        visitor.close()
        return pages, scene

    with running_server(command=venv / "bin/mathviz") as server:
        assert run_async(sample(server.url)) == run_async(sample(site))
        assert server.log() == ""
