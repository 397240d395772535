"""Starts the real command, and a real Chromium, for tests and benchmarks."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

MATHVIZ = str(Path(sys.executable).with_name("mathviz"))


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log_file: Path

    def log(self):
        return self.log_file.read_text()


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


def launch_chromium(playwright, *flags):
    return playwright.chromium.launch(executable_path=chromium_on_path(), args=list(flags))
