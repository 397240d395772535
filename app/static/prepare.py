"""A script for Pyodide during a build: compiles the engine, and has it make some links' scenes."""

import json
import site
import traceback
from importlib import import_module, invalidate_caches
from pathlib import Path
from zipfile import ZipFile


def install() -> None:
    """As assets/workers/worker.js does. Most of the standard library comes with the packages."""
    ZipFile("packages.zip").extractall(packages := site.getsitepackages()[0])
    bytecode = import_module("bytecode")
    bytecode.write_archive("out/compiled.zip", bytecode.compile_archive("sources.zip", packages))
    for archive in ("out/compiled.zip", "own.zip"):
        ZipFile(archive).extractall(packages)
    invalidate_caches()


def make_scenes() -> None:
    import logging

    class Raise(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            raise  # the fault that a visit is logging, of which its scene would say little

    logging.getLogger("mathviz").addHandler(Raise(logging.ERROR))
    host, faults = import_module("mathviz.app.static.host").Host(), {}
    for number, (slug, query, goal) in enumerate(json.loads(Path("links.json").read_bytes())):
        try:
            Path("out", str(number)).write_text(host.scene(slug, query, goal))
        except Exception as error:
            at = traceback.extract_tb(error.__traceback__)[-1]
            file = "/".join(at.filename.split("/")[-2:])
            faults[slug] = f"/{slug}: {file}, line {at.lineno}: {type(error).__name__}: {error}"
    if faults:
        Path("out/faults").write_text("\n".join(faults.values()))


if __name__ == "__main__":
    install()
    make_scenes()
