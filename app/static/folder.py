"""Puts a site into a folder that may hold an earlier one, and other people's files."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ..engine.errors import SetupError
from .pyodide import Files

RECORD = ".mathviz-files.json"  # the paths that builds wrote
VERSION = 1


def write_site(folder: Path, files: Files) -> None:
    """Nothing of the earlier site changes until all of the new one is on the disk."""
    earlier = _recorded(folder)
    for name in files:
        _check_free(folder, name, earlier)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".mathviz-", dir=folder) as temporary:
        drafts = {name: Path(temporary, str(number)) for number, name in enumerate(files)}
        for name, draft in drafts.items():
            draft.write_bytes(files[name])
            (folder / name).parent.mkdir(exist_ok=True)
        _record(folder, {*earlier, *files}, Path(temporary))
        # A page must not arrive before the files that it names.
        for name in sorted(files, key=lambda name: not name.startswith("static/")):
            drafts[name].replace(folder / name)
        for name in earlier - files.keys():
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # It still holds something.
                (folder / name).parent.rmdir()
        _record(folder, files, Path(temporary))


def _check_free(folder: Path, name: str, earlier: set[str]) -> None:
    path = folder / name
    if path.parent.is_file():
        taken = path.parent
    elif path.is_dir() or (path.exists(follow_symlinks=False) and name not in earlier):
        taken = path
    else:
        return
    raise SetupError(
        f"{taken} is in the way, and mathviz did not write it. Move it, or choose another folder."
    )


def _recorded(folder: Path) -> set[str]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        names = set(record["files"])
        inside = all((folder / name).resolve().is_relative_to(folder.resolve()) for name in names)
        if record["version"] == VERSION and inside:
            return names
    except FileNotFoundError:
        return set()
    except ValueError, KeyError, TypeError:
        pass
    raise SetupError(
        f"{folder / RECORD} is damaged, or from a newer mathviz. Build into a new folder."
    )


def _record(folder: Path, names: Iterable[str], temporary: Path) -> None:
    draft = temporary / RECORD
    draft.write_text(json.dumps({"version": VERSION, "files": sorted(names)}, indent=0))
    draft.replace(folder / RECORD)
