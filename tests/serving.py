"""Starts the real command, and a real Chromium, for tests and benchmarks."""

import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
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
def running_server(*options, command=MATHVIZ, port=0, **popen):
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder, "log")
        with (
            log_file.open("w") as log,
            subprocess.Popen(
                [command, "serve", "--port", str(port), "--no-browser", *options],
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


def launch_chromium(playwright, *flags):
    """The Chromium on PATH, or else Playwright's own, which is installed if need be."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path and not Path(playwright.chromium.executable_path).exists():
        install = [sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"]
        subprocess.run(install, check=True)
    return playwright.chromium.launch(executable_path=path, args=list(flags))
