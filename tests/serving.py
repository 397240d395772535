"""Starts the real command, and a real Chromium, for tests and benchmarks."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil

MATHVIZ = str(Path(sys.executable).with_name("mathviz"))


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log_file: Path

    def log(self):
        return self.log_file.read_text()

    def workers(self):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):  # It has just died.
                found += [child] * ("--multiprocessing-fork" in child.cmdline())
        return found

    @contextmanager
    def only(self, worker):
        """The other workers are stopped, so this one takes every connection."""
        others = [other for other in self.workers() if other != worker]
        for other in others:
            other.suspend()
        try:
            yield
        finally:
            for other in others:
                other.resume()

    def wait_for_workers(self):
        """Until each has warmed up. Stopping the others for so long would get them replaced."""
        waiting = None
        while waiting != set():
            address = urlsplit(self.url)
            with closing(HTTPConnection(address.netloc, timeout=120)) as connection:
                connection.request("GET", "/healthz")
                connection.getresponse().read()
                ours = connection.sock.getsockname()
                waiting = {
                    worker
                    for worker in waiting or self.workers()
                    if not any(end.raddr == ours for end in worker.net_connections())
                }
            time.sleep(0.05)


@contextmanager
def running_server(*options, command=MATHVIZ, port=0, host="serve", **popen):
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder, "log")
        with (
            log_file.open("w") as log,
            subprocess.Popen(
                [command, host, "--port", str(port), "--no-browser", *options],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=folder,
                **popen,
            ) as process,
        ):
            try:
                address = re.search(r"http://\S+", process.stdout.readline())
                assert address, log_file.read_text()
                yield Server(address[0].rstrip("/"), process, log_file)
            finally:
                process.terminate()


def chromium_on_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def install_chromium():
    """Unless one is on PATH: Debian's if we may install packages, or else Playwright's own."""
    if chromium_on_path():
        return
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        with suppress(OSError):
            if platform.freedesktop_os_release()["ID"] == "debian":
                subprocess.run(["apt-get", "update", "-qq"], check=True)
                subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
                return
        subprocess.run([sys.executable, "-m", "playwright", "install-deps", "chromium"], check=True)
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


def launch_chromium(playwright, bare=False):
    """The `bare` shell has no toolbars, which makes each new profile much cheaper."""
    shell = shutil.which("chromium-headless-shell") if bare else None
    return playwright.chromium.launch(executable_path=shell or chromium_on_path())
