"""How large a table may be, and how one is refused."""

import io
import zipfile
from bisect import bisect

MAX_BYTES = 20 * 2**20
MAX_ROWS = 500_000
# Of the features that a fit uses, after categories have become indicator columns.
MAX_COLUMNS = 200
MAX_CELLS = 5_000_000
# Of a file, empty cells included. A file of MAX_BYTES can fill about ten million.
MAX_FILE_COLUMNS = 1000
MAX_FILE_CELLS = 12_000_000
# No more skipped rows than this are quoted and offered to be taken back.
OFFERED_ROWS = 20

ZIP = b"PK\x03\x04"


class TableError(ValueError):
    """A table that cannot be used. The message is for the learner, and names cause and place."""


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise TableError(
            f"{what} over the limit of {MAX_BYTES >> 20} MB. "
            "Keep fewer rows or columns, and save it as CSV."
        )


def check_extent(rows: int, columns: int, cells: int = MAX_FILE_CELLS) -> None:
    """Refuse a file before its grid is built: one far-off cell can make the grid enormous."""
    if rows > MAX_ROWS:
        raise TableError(
            f"The file reaches row {rows:,}, and the limit is {MAX_ROWS:,}. Keep fewer rows."
        )
    if columns > MAX_FILE_COLUMNS or rows * columns > cells:
        raise TableError(
            f"The file reaches row {rows:,} and column {columns:,}, which is too much to read. "
            f"The limits are {MAX_FILE_COLUMNS:,} columns and {cells:,} cells; delete the rest."
        )


def sheet_cells(unpacked: int) -> int:
    """How many cells a sheet may span, if its workbook unpacks to this many bytes."""
    return min(500_000 + unpacked, 3_000_000)


def memory_to_read(content: bytes) -> int:
    """A quick upper estimate of the bytes that reading this file takes at its peak."""
    if content.startswith(ZIP):
        try:
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
        except zipfile.BadZipFile, ValueError, RuntimeError:
            unpacked = 0
        return 100 * sheet_cells(unpacked) + 8 * min(unpacked, MAX_BYTES)
    rows = max(content.count(b"\n"), content.count(b"\r")) + 1
    others = bytes(set(range(256)) - set(b"\t;|, \r\n"))
    outline = content.translate(bytes.maketrans(b"\t;| ", b",,,,"), others)
    width = bisect(range(MAX_FILE_COLUMNS), False, key=lambda k: b"," * k not in outline)
    return 6 * len(content) + 200 * min(rows, MAX_ROWS) + 25 * min(rows * width, MAX_FILE_CELLS)
