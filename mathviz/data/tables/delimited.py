"""Delimited text, from a file or pasted from a spreadsheet, as a grid of cells."""

import codecs
import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from .grid import Grid, trimmed
from .limits import TableError, check_extent

# A tie goes to the first, because decimal commas can pass for separators.
SEPARATORS = "\t;|,"
SAVE_AS = "In a spreadsheet, use Save As and choose “CSV UTF-8” or “Excel Workbook (.xlsx)”."
_QUOTED = r'"(?:[^"]|"")*"'


def read_delimited(content: bytes) -> Grid:
    # The text stays bytes: as a string, one rare letter would make it four times the size.
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TableError(f"Line {line:,} of the file is not UTF-8 text. {SAVE_AS}") from None
    text = content.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = _replace(text, r"\r+\n|\r", "\n")
    # A spreadsheet can export a million empty rows after the last.
    end = text.find(b"\n", len(text.rstrip(b"\t;|, \n")))
    text = text + b"\n" if end < 0 else text[: end + 1]

    if declared := re.match(rb'"?sep=([\t;|,: ])"?[\t;|,]*(?=\n)', text, re.IGNORECASE):
        separator, text = declared[1].decode(), text[declared.end() :]
    else:
        separator = _separator(text[:200_000].decode(errors="ignore"))
    if separator == " ":
        text = _replace(_replace(text, r"(?m)^[ \t]+|[ \t]+$", ""), r"[ \t]+", " ")
    if b'"' in text:
        text = _with_regular_quotes(text, separator)
    widths = _widths(text, separator)

    # A header of our own gives the grid its full width, whatever the first row holds.
    text = separator.join(f"c{j}" for j in range(widths.max())).encode() + b"\n" + text
    cells = pl.read_csv(text, separator=separator, infer_schema=False)
    return Grid(trimmed(cells), widths, separator)


def _replace(text: bytes, pattern: str, replacement: str) -> bytes:
    """Like `re.sub`, but other threads can run meanwhile."""
    replaced = pl.Series([text]).cast(pl.String).str.replace_all(pattern, replacement)
    return bytes(replaced.cast(pl.Binary)[0])


def _widths(text: bytes, separator: str) -> np.ndarray:
    """How many cells each row has. A grid that would be too large is refused."""
    others = bytes(set(range(256)) - set(f'"\n{separator}'.encode()))
    outline = np.frombuffer(text.translate(None, others), np.uint8)
    is_quote = outline == ord('"')
    ends = outline[~(np.logical_xor.accumulate(is_quote) | is_quote)] == ord("\n")
    check_extent(int(ends.sum()), 1)
    widths = np.diff(np.flatnonzero(ends), prepend=-1)
    check_extent(len(widths), int(widths.max()))
    return widths


def _separator(text: str) -> str:
    """The separator that splits the most of the first lines into equally many cells."""
    lines = [line for line in text.split("\n")[:300] if line.strip()]

    def agreeing(separator: str) -> int:
        widths: Counter[int] = Counter()
        with contextlib.suppress(csv.Error):
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
                widths[len(row)] += len(row) > 1
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreeing)
    if agreeing(" ") <= agreeing(best):
        return best
    # Cells hold spaces too. They separate only plain numbers, or where nothing else does.
    nothing_else = 2 * agreeing(best) < len(lines)
    pattern = r"\d +[-+.]?\d" if nothing_else else r"^ *(?:-?\d+(?:,\d+)?(?: +|$)){2,}$"
    return " " if 2 * sum(bool(re.search(pattern, line)) for line in lines) >= len(lines) else best


def _with_regular_quotes(text: bytes, separator: str) -> bytes:
    """Polars needs quotes to enclose whole cells. People put spaces around them, or mean inches."""
    cell = f'(?:{_QUOTED}|[^"{separator}\n]*)'
    if pl.Series([text]).cast(pl.String).str.contains(f"^(?:{cell}[{separator}\n])*$")[0]:
        return text
    text = _replace(text, f'" +([{separator}\n])', '"${1}')
    rows = csv.reader(
        _lines(text, separator), delimiter=separator, skipinitialspace=True, strict=True
    )
    regular = io.BytesIO()
    writer = csv.writer(
        codecs.getwriter("utf-8")(regular), delimiter=separator, lineterminator="\n"
    )
    line = 1
    try:
        for row in rows:
            writer.writerow(row)
            line = rows.line_num + 1
    except csv.Error:
        raise TableError(
            f"A quotation mark on line {line:,} opens a cell, but none closes it at the cell's "
            "end. Remove the mark, or add its partner."
        ) from None
    return regular.getvalue()


def _lines(text: bytes, separator: str) -> Iterator[str]:
    """The lines, unless there are too many, or one would take too much memory to split."""
    for number, line in enumerate(io.BytesIO(text), 1):
        check_extent(number, line.count(separator.encode()) + 1 if len(line) > 10**6 else 1)
        yield line.decode()
