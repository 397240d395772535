"""One sheet of an xlsx workbook as a grid of cells."""

import io
import zipfile
import zlib

import fastexcel
import numpy as np
import polars as pl

from .grid import Grid
from .limits import MAX_FILE_COLUMNS, TableError, check_bytes, check_extent
from .wording import listed, quoted

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
_TAG = r"<(?:\w+:)?"


def read_workbook(content: bytes, sheet: str | None) -> tuple[Grid, tuple[str, ...]]:
    """The cells of the first sheet, or of the one named, and the names of all the sheets."""
    try:
        book = fastexcel.read_excel(_unpacked(content))
        sheets = tuple(book.sheet_names)
        if sheet is not None and sheet not in sheets:
            names = listed([quoted(name) for name in sheets], 12)
            raise TableError(f"There is no sheet {quoted(sheet)}. The workbook has {names}.")
        cells = _cells(book, sheet or 0)
    except TableError:
        raise
    except (*_DAMAGE, fastexcel.FastExcelError, pl.exceptions.PolarsError):
        raise TableError(
            "The file is a zip archive, but not an xlsx workbook that can be read. "
            "Open it in a spreadsheet, and save it again as xlsx or as “CSV UTF-8”."
        ) from None
    return Grid.trimmed(cells, np.full(cells.height, cells.width), ""), sheets


def _cells(book: fastexcel.ExcelReader, sheet: str | int) -> pl.DataFrame:
    def load(kind: fastexcel.DType) -> pl.DataFrame:
        return pl.DataFrame(book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind))

    # As text, numbers are cut to nine decimals; as numbers, text is lost. So read both.
    columns = [
        text.zip_with(
            (text.cast(pl.Float64, strict=False) == number).fill_null(True), number.cast(pl.String)
        )
        for text, number in zip(load("string"), load("float"), strict=True)
    ]
    if any(column.str.contains(r"\d,\d").any() for column in columns):
        # Beside text with decimal commas, 1.234 could mean 1234, unless it is a true number
        # cell. Only those can be read as booleans, and a fourth decimal puts them beyond doubt.
        columns = [
            column.zip_with(truth.is_null(), column.str.replace(r"\.\d{3}$", "${0}0"))
            for column, truth in zip(columns, load("boolean"), strict=True)
        ]
    return pl.DataFrame(columns)


def _unpacked(content: bytes) -> bytes:
    """The same workbook, uncompressed and known to be within the limits."""
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        check_bytes(sum(part.file_size for part in packed.infolist()), "Unpacked, the workbook is")
        parts = {part.filename: packed.open(part).read(part.file_size) for part in packed.filelist}
    shared = next((xml for name, xml in parts.items() if "sharedstrings" in name.lower()), b"")
    lengths = _pieces(shared, "si").str.len_bytes().cast(pl.Int64)

    plain = io.BytesIO()
    with zipfile.ZipFile(plain, "w") as archive:
        for name, xml in parts.items():
            if b"sheetData" in xml:
                _check_sheet(_pieces(xml, "row"), lengths)
                # Errors such as #DIV/0! would arrive as empty cells. As text they can be named.
                xml = xml.replace(b' t="e"', b' t="str"')
            archive.writestr(name, xml)
    return plain.getvalue()


def _pieces(xml: bytes, tag: str) -> pl.Series:
    """What follows each opening of this tag, up to the next."""
    marked = pl.Series([xml]).cast(pl.String).str.replace_all(rf"{_TAG}{tag}\b", "\0")
    pieces: pl.Series = marked.str.split("\0")[0]
    return pieces[1:]


def _check_sheet(rows: pl.Series, shared_lengths: pl.Series) -> None:
    """A small sheet can stand for a huge grid, by a far-off cell or by repeating a long text."""

    def found(pattern: str) -> pl.Series:
        return rows.str.extract_all(pattern).explode(empty_as_null=False).drop_nulls()

    # Cells that are only formatted end in "/>", and take no room.
    places = found(r"""\sr=["'][A-Za-z]+\d+["'](?:[^>]*[^/>])?>""").str.extract(r"=.(\w+)")
    letters = places.str.strip_chars_end("0123456789").str.to_uppercase().unique()
    numbered = rows.filter(rows.str.contains(rf"{_TAG}(?:v|is)\b")).str.extract(
        r"""^[^>]*\br=.(\d+)"""
    )
    heights = pl.concat([places.str.extract(r"(\d+)"), numbered]).cast(pl.Float64).drop_nulls()
    width = max(map(_column_number, letters), default=0)
    if places.len() < rows.str.count_matches(rf"{_TAG}(?:v|is)\b").sum():  # Places are optional.
        width = max(width, rows.str.count_matches(rf"{_TAG}c\b").to_numpy().max(initial=0))
    height = max(heights.to_numpy().max(initial=0), rows.str.contains(rf"{_TAG}(?:v|is)\b").sum())
    check_extent(int(min(height, 1e18)), int(width))

    uses = found(rf"""t=["']s["'][^>]*>\s*{_TAG}v>\d+""").str.extract(r"(\d+)$").cast(pl.Int64)
    check_bytes(int(shared_lengths.gather(uses).sum()), "Written out, a sheet's text is")


def _column_number(letters: str) -> int:
    if len(letters) > 3:
        return MAX_FILE_COLUMNS + 1
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
