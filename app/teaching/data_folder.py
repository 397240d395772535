"""The lecturer's tables."""

from pathlib import Path

from mathviz.data.tables.table import MAX_BYTES, Table, TableError, read_table

from ..engine.errors import SetupError


def read_data_folder(folder: Path) -> dict[str, Table]:
    """The tables by their names in links."""
    tables: dict[str, Table] = {}
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith((".", "~$")):
            if path.stem in tables:
                raise SetupError(f"{path}: another file is also called {path.stem}.")
            try:
                with path.open("rb") as file:
                    tables[path.stem] = read_table(file.read(MAX_BYTES + 1))
            except TableError as error:
                raise SetupError(f"{path}: {error}") from None
    return tables
