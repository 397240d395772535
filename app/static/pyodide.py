"""Runs a script in Pyodide under Node.js. Only Pyodide's own Python can make its bytecode."""

import shutil
import subprocess
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from ..engine.errors import SetupError
from ..pages.bundle import ASSETS

Files = Mapping[str, bytes]
NEEDS_NODE = "Building needs Node.js 26, with npm. Install it from https://nodejs.org"


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise SetupError(f"There is no “{name}” on the PATH. {NEEDS_NODE} and try again.")
    return path


def run(command: list[str], failure: str, folder: Path) -> None:
    """A failure is reported with the end of the program's own words."""
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        said = (done.stderr or done.stdout).strip().splitlines()[-12:]
        raise SetupError("\n    ".join([failure, *(line[:300] for line in said)]))


def run_in_pyodide(runtime: Path, script: str, inputs: Files, failure: str) -> dict[str, bytes]:
    """The script finds `inputs` in its working folder. Returns what it writes to `out/` there."""
    with TemporaryDirectory(prefix="mathviz-") as name:
        folder = Path(name)
        (folder / "out").mkdir()
        for file, content in {**inputs, "script.py": script.encode()}.items():
            (folder / file).write_bytes(content)
        runner = shutil.copy(ASSETS / "workers/run-in-node.js", folder / "run.mjs")
        run([program("node"), str(runner), str(runtime.resolve())], failure, folder)
        return {path.name: path.read_bytes() for path in (folder / "out").iterdir()}


def zipped(files: Files) -> bytes:
    """Not compressed: one gzip stream around the whole is smaller, and the browser undoes that."""
    with ZipFile(result := BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(ZipInfo(name), content)
    return result.getvalue()


def unzipped(content: bytes) -> dict[str, bytes]:
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
