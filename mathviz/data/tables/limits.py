"""How large a table may be, and how one is refused."""

MAX_BYTES = 20 * 2**20
# Of the features that a fit uses, after categories have become indicator columns.
MAX_COLUMNS = 200
MAX_CELLS = 5_000_000
# Of a file, empty cells included. A file of MAX_BYTES can fill about ten million.
MAX_FILE_COLUMNS = 1000
MAX_FILE_CELLS = 12_000_000


class TableError(ValueError):
    """A table that cannot be used. The message is for the learner, and names cause and place."""


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise TableError(
            f"{what} over the limit of {MAX_BYTES >> 20} MB. "
            "Keep fewer rows or columns, and save it as CSV."
        )


def check_extent(rows: int, columns: int) -> None:
    """Refuse a file before its grid is built: one far-off cell can make the grid enormous."""
    if columns > MAX_FILE_COLUMNS or rows * columns > MAX_FILE_CELLS:
        raise TableError(
            f"The file reaches row {rows:,} and column {columns:,}, which is too much to read. "
            f"A fit can use {MAX_COLUMNS} columns and {MAX_CELLS:,} cells; delete the rest."
        )
