"""The lecturer's tables."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path

from mathviz.data.tables.table import MAX_BYTES, TableError, read_table

from ..engine.tables import TableFile

log = logging.getLogger(__name__)
# A file that is named like a table is reported if it is none. Any other is passed over.
_TABLES = (".csv", ".tsv", ".tab", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods")
_DOCUMENTS = (".md", ".rst", ".ini", ".html", ".svg", ".json", ".ipynb", ".py", ".r", ".tex")


def read_data_folder(folder: Path) -> dict[str, TableFile]:
    """The tables by their names in links: `cars` and `cars.csv`, and `book/2024` for a sheet."""
    found = {
        path: sheets
        for path in sorted(folder.iterdir(), key=lambda p: (p.suffix.lower() not in _TABLES, p))
        if path.is_file() and not path.name.startswith((".", "~$")) and (sheets := _sheets(path))
    }
    stems = Counter(path.stem for path in found)
    files: dict[str, TableFile] = {}
    for path, sheets in found.items():
        shown = path.stem if stems[path.stem] == 1 else path.name
        for name in (shown, path.stem, path.name):
            for suffix, file in sheets.items():
                files.setdefault(
                    name + suffix, file if name == shown else replace(file, listed=False)
                )
    return files


def _sheets(path: Path) -> dict[str, TableFile]:
    """The file's tables, by what follows its name in a link."""
    if path.suffix.lower() in _DOCUMENTS:
        return {}
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        default = read_table(content)
    except (TableError, OSError) as error:
        if path.suffix.lower() in _TABLES:
            log.warning("%s is not offered. %s", path, error)
        return {}

    files = {}
    for sheet in default.sheets.names or [""]:
        is_default = sheet == default.sheets.chosen
        try:
            table = default if is_default else read_table(content, sheet)
        except TableError as error:
            log.warning("Sheet %s of %s is not offered. %s", sheet, path, error)
            continue
        if len(table.columns) < 2 or all(c.reading.kind != "number" for c in table.columns):
            if path.suffix.lower() not in _TABLES:
                continue
            log.warning("%s has no numbers to fit. %s", path / sheet, " ".join(table.notes))
        file = TableFile(content, sheet or None, table)
        listed = bool(table.columns) and (is_default or sheet in default.sheets.offered)
        if is_default:
            files[""] = replace(file, listed=listed)
        if sheet:
            files[f"/{sheet}"] = replace(file, listed=listed and not is_default)
    return files
