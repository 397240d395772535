"""One sheet of an xlsx workbook as a grid of cells."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from html import unescape

import fastexcel
import numpy as np
import polars as pl

from .grid import Grid, trimmed
from .limits import MAX_FILE_COLUMNS, TableError, check_bytes, check_extent, sheet_cells
from .table import Sheets
from .wording import counted, listed, quoted

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, RuntimeError, OSError)
MOST_SHEETS = 1000
_TAG = r"<(?:\w+:)?"


def read_workbook(content: bytes, sheet: str | None) -> tuple[Grid, Sheets]:
    """The cells of the sheet named, or else of the one that a spreadsheet would open."""
    try:
        parts = _parts(content)
        sheets, path = _sheets(parts, sheet)
        shared = next((xml for name, xml in parts.items() if "sharedstrings" in name), b"")
        lengths = _pieces(shared, "si").str.len_bytes().cast(pl.Int64)
        _check_sheet(
            _pieces(parts[path], "row"), lengths, sheet_cells(sum(map(len, parts.values())))
        )
        notes = tuple(_hollow_cells(parts[path]))
        # Errors such as #DIV/0! would arrive as empty cells. As text they can be named.
        parts[path] = parts[path].replace(b' t="e"', b' t="str"')
        cells = trimmed(_cells(fastexcel.read_excel(_archive(parts)), sheets.chosen))
    except TableError:
        raise
    except (*_DAMAGE, fastexcel.FastExcelError, pl.exceptions.PolarsError):
        raise TableError(
            "The file is a zip archive, but not an xlsx workbook that can be read. "
            "Open it in a spreadsheet, and save it again as xlsx or as “CSV UTF-8”."
        ) from None
    return Grid(cells, np.full(cells.height, cells.width), "", notes), sheets


def _cells(book: fastexcel.ExcelReader, sheet: str) -> pl.DataFrame:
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


def _parts(content: bytes) -> dict[str, bytes]:
    """The archive's files, by their names in lower case, if they are within the limit."""
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        check_bytes(sum(part.file_size for part in packed.infolist()), "Unpacked, the workbook is")
        return {
            part.filename.lower(): packed.open(part).read(part.file_size)
            for part in packed.infolist()
        }


def _archive(parts: dict[str, bytes]) -> bytes:
    plain = io.BytesIO()
    with zipfile.ZipFile(plain, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return plain.getvalue()


def _elements(xml: bytes, tag: str) -> Iterator[dict[str, str]]:
    """The attributes of each element with this tag, without their namespaces."""
    for element in _pieces(xml, tag)[:MOST_SHEETS]:
        opening = re.match(r"""(?:\s+[\w:]+\s*=\s*(?:"[^"]*"|'[^']*'))*""", element[:2000])
        pairs = re.findall(r"""(\w+)\s*=\s*(["'])(.*?)\2""", opening[0] if opening else "")
        yield {name: unescape(value) for name, _, value in pairs}


def _sheets(parts: dict[str, bytes], wanted: str | None) -> tuple[Sheets, str]:
    """The workbook's sheets, and the name of the part that holds the chosen one."""
    book = parts["xl/workbook.xml"]
    targets = {
        relation["Id"]: posixpath.join("/xl", relation["Target"]).lower()
        for relation in _elements(parts["xl/_rels/workbook.xml.rels"], "Relationship")
    }
    tabs = list(_elements(book, "sheet"))
    paths = {tab["name"]: posixpath.normpath(targets[tab["id"]]).lstrip("/") for tab in tabs}
    visible = [tab["name"] for tab in tabs if tab.get("state", "visible") == "visible"]
    offered = [name for name in visible if "chartsheets/" not in paths[name]]
    if wanted is None:
        active = int(next(_elements(book, "workbookView"), {}).get("activeTab", 0))
        opened = [name for name in [*paths][active : active + 1] if name in offered]
        if not offered:
            raise TableError("Every sheet of cells is hidden. Unhide one, and save the file again.")
        wanted = (opened or offered)[0]
    elif wanted not in paths:
        names = listed([quoted(name) for name in offered], 12)
        raise TableError(f"There is no sheet {quoted(wanted)}. The workbook has {names}.")
    offered = [name for name in paths if name in offered or name == wanted]
    return Sheets(tuple(paths), tuple(offered), wanted), paths[wanted]


def _hollow_cells(xml: bytes) -> Iterator[str]:
    """A note for each cause of cells that show something in a spreadsheet, but hold nothing."""
    merged = _pieces(xml, "mergeCell").str.extract(r"ref=.([A-Z\d:]{1,24})").drop_nulls()
    if len(merged):
        yield (
            f"The sheet has merged cells ({listed(merged.to_list(), 4)}). Only the first cell of "
            "each holds the value, and the others are gaps. Unmerge them, and fill each."
        )
    if not re.search(rb"[<:]f[ >]", xml):
        return
    cells = _pieces(xml, "c")
    formulas = cells.filter(cells.str.contains(rf"{_TAG}f\b"))
    results = formulas.str.extract(rf"{_TAG}v>([^<]+)")
    is_empty_text = formulas.str.contains(rf"""(?s)^[^>]*t=["']str.*{_TAG}v\b""")
    unsaved = formulas.filter(results.is_null() & ~is_empty_text)
    cure = "Open the file in a spreadsheet, and save it again."
    if len(unsaved):
        place = unsaved[:1].str.extract(r"^[^>]*\br=.(\w{1,12})")[0]
        where = f", from {place} on" if place else ""
        count = counted(len(unsaved), "formula")
        yield f"The sheet has {count} with no saved result{where}. {cure}"
    elif len(formulas) > 1 and results.eq_missing("0").all():
        yield f"Every formula has the saved result 0, as if it was never calculated. {cure}"


def _pieces(xml: bytes, tag: str) -> pl.Series:
    """What follows each opening of this tag, up to the next."""
    marked = pl.Series([xml]).cast(pl.String).str.replace_all(rf"{_TAG}{tag}\b", "\0")
    pieces: pl.Series = marked.str.split("\0")[0]
    return pieces[1:]


def _check_sheet(rows: pl.Series, shared_lengths: pl.Series, most_cells: int) -> None:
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
    check_extent(int(min(height, 1e18)), int(width), most_cells)

    uses = found(rf"""t=["']s["'][^>]*>\s*{_TAG}v>\d+""").str.extract(r"(\d+)$").cast(pl.Int64)
    check_bytes(int(shared_lengths.gather(uses).sum()), "Written out, a sheet's text is")


def _column_number(letters: str) -> int:
    if len(letters) > 3:
        return MAX_FILE_COLUMNS + 1
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
