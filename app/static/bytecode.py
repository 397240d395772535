"""Runs in Pyodide during a build, so that no visitor waits for modules to be compiled."""

import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile, ZipInfo

# The header of bytecode that is never compared with a source file (PEP 552).
_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def compile_archive(path: str, root: str, stripped: tuple[str, ...] = ()) -> dict[str, bytes]:
    """A zip file's contents, with each module as bytecode for the folder `root`.

    Modules whose paths start with one of `stripped` lose their docstrings, unless they are
    Pyodide's, which reads its own.
    """
    files = {}
    with ZipFile(path) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            if name.endswith(".py"):
                level = 2 if name.startswith(stripped) and "pyodide" not in name else 0
                code = compile(content, f"{root}/{name}", "exec", dont_inherit=True, optimize=level)
                name, content = f"{name}c", _HEADER + marshal.dumps(code)
            files[name] = content
    return files


def write_archive(path: str, files: dict[str, bytes]) -> None:
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content)
