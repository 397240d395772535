"""Pyodide and the packages for it: fetched, checked, trimmed and compiled once, and then cached."""

import gzip
import json
import sys
import tarfile
from base64 import b64encode
from collections.abc import Callable
from compression import zstd
from fnmatch import fnmatch
from hashlib import sha256, sha512
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from ..engine.errors import SetupError
from . import pins
from .pyodide import NEEDS_NODE, Files, program, run, run_in_pyodide, unzipped, zipped

HERE = Path(__file__).parent
_RETRY = "The first build needs the network. Check it, and run the command again."
# Only the modules that start Python and unpack the rest stay in its own zip file.
_COMPILE = """
import compression.zstd, site, sys, zipfile
from bytecode import compile_archive, write_archive

early = {name.partition(".")[0] for name in sys.modules}
stdlib = compile_archive("stdlib.zip", "/lib", stripped=("",))
packages = compile_archive("packages.zip", site.getsitepackages()[0], stripped=("numpy/",))
for name in list(stdlib):
    if name.partition("/")[0].removesuffix(".pyc") not in early:
        packages[name] = stdlib.pop(name)
write_archive("out/python_stdlib.zip", stdlib)
write_archive("out/packages.zip", packages)
"""
# The download is small even where the server compresses nothing. Zstandard is a quarter smaller
# than gzip, but only Python can undo it.
PACKED = ("pyodide.asm.wasm.gz", "python_stdlib.zip.gz", "packages.zip.zst")
ZSTD_LEVEL = 19


def runtime_folder(say: Callable[[str], None]) -> Path:
    """Pyodide's files, with packages.zip and those of `PACKED`."""
    recipe = b"".join((HERE / f"{n}.py").read_bytes() for n in ("pins", "bytecode", "runtime"))
    kept = user_cache_path("mathviz") / f"pyodide-{sha256(recipe).hexdigest()[:12]}"
    if kept.is_dir():
        return kept
    kept.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=kept.parent) as name:
        downloads, draft = Path(name), Path(name, "runtime")
        say(f"Fetching Pyodide {pins.PYODIDE} with npm")
        fetch_pyodide(downloads, draft)
        say(f"Fetching {len(pins.PACKAGES)} packages with pip")
        packages = fetch_packages(downloads)
        say(f"Compiling them, to be kept in {kept}")
        _compile(draft, packages)
        try:
            draft.rename(kept)
        except OSError:
            if not kept.is_dir():  # Otherwise another build has just made the same.
                raise
    return kept


def fetch_pyodide(downloads: Path, target: Path) -> None:
    command = [program("npm"), "pack", "--ignore-scripts", f"pyodide@{pins.PYODIDE}"]
    run(command, f"npm could not fetch Pyodide. {_RETRY}", downloads)
    file = downloads / f"pyodide-{pins.PYODIDE}.tgz"
    if b64encode(sha512(file.read_bytes()).digest()).decode() != pins.PYODIDE_SHA512:
        raise SetupError(
            "The Pyodide that npm fetched does not have the expected hash, so it was not used. "
            "Check `npm config get registry`, and run the command again."
        )
    with tarfile.open(file) as archive:
        archive.extractall(downloads, filter="data")
    (downloads / "package").rename(target)
    # It lists packages on another host, which a site must never ask for.
    lock = json.loads((target / "pyodide-lock.json").read_bytes())
    (target / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": {}}))


def fetch_packages(downloads: Path) -> Files:
    lines = [f"{package} --hash=sha256:{digest}\n" for package, digest in pins.PACKAGES.items()]
    (downloads / "pins.txt").write_text("".join(lines))
    options = "--require-hashes -r pins.txt --no-deps --only-binary=:all: --dest wheels"
    target = f"--platform {pins.PLATFORM} --python-version {pins.PYTHON}"
    command = [sys.executable, "-m", "pip", "download", "-q", *options.split(), *target.split()]
    run(command, f"pip could not fetch the packages. {_RETRY}", downloads)
    wheels = [unzipped(path.read_bytes()) for path in downloads.glob("wheels/*.whl")]
    return {name: content for wheel in wheels for name, content in wheel.items()}


def _compile(folder: Path, packages: Files) -> None:
    stdlib = unzipped((folder / "python_stdlib.zip").read_bytes())
    inputs = {
        "stdlib.zip": zipped(_without(stdlib, pins.UNUSED_IN_STANDARD_LIBRARY)),
        "packages.zip": zipped(_without(packages, pins.UNUSED_IN_PACKAGES)),
        "bytecode.py": (HERE / "bytecode.py").read_bytes(),
    }
    failure = f"Pyodide did not run. {NEEDS_NODE} if yours is older."
    for name, content in run_in_pyodide(folder, _COMPILE, inputs, failure).items():
        (folder / name).write_bytes(content)
    for file in (folder / name for name in PACKED):
        content = file.with_suffix("").read_bytes()
        is_gzip = file.suffix == ".gz"
        file.write_bytes(gzip.compress(content) if is_gzip else zstd.compress(content, ZSTD_LEVEL))


def _without(files: Files, patterns: str) -> Files:
    unused = patterns.split()
    return {name: c for name, c in files.items() if not any(fnmatch(name, p) for p in unused)}
