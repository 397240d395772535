"""Delimited text, from a file or pasted from a spreadsheet, as a grid of cells."""

import contextlib
import csv
import io
import re
from collections import Counter

import polars as pl

from .grid import Grid
from .limits import TableError, check_extent

# A tie goes to the first, because decimal commas can pass for separators.
SEPARATORS = "\t;|,"
SAVE_AS = "In a spreadsheet, use Save As and choose “CSV UTF-8” or “Excel Workbook (.xlsx)”."
_QUOTED = r'"(?:[^"]|"")*"'


def read_delimited(content: bytes) -> Grid:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TableError(f"Line {line:,} of the file is not UTF-8 text. {SAVE_AS}") from None
    if "\r" in text:
        text = _replace(text, r"\r+\n|\r", "\n")
    text = text.removesuffix("\n") + "\n"

    if declared := re.match(r'"?sep=([\t;|,: ])"?[\t;|,]*(?=\n)', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    if separator == " ":
        text = _replace(_replace(text, r"(?m)^[ \t]+|[ \t]+$", ""), r"[ \t]+", " ")

    outline = text
    if '"' in text:
        text = _with_regular_quotes(text, separator)
        outline = _replace(text, _QUOTED, "")
    check_extent(outline.count("\n"), 1)
    rows = pl.Series([outline[:-1]]).str.split("\n")[0]
    widths = rows.str.count_matches(separator, literal=True).to_numpy() + 1
    check_extent(len(widths), int(widths.max()))

    # A header of our own gives the grid its full width, whatever the first row holds.
    header = separator.join(f"c{j}" for j in range(widths.max()))
    cells = pl.read_csv(f"{header}\n{text}".encode(), separator=separator, infer_schema=False)
    return Grid.trimmed(cells, widths, separator)


def _replace(text: str, pattern: str, replacement: str) -> str:
    """Like `re.sub`, but other threads can run meanwhile."""
    return str(pl.Series([text]).str.replace_all(pattern, replacement)[0])


def _separator(text: str) -> str:
    """The separator that splits the most of the first lines into equally many cells."""
    lines = [line for line in text[:200_000].split("\n")[:300] if line.strip()]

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


def _with_regular_quotes(text: str, separator: str) -> str:
    """Polars needs quotes to enclose whole cells. People put spaces around them, or mean inches."""
    cell = f'(?:{_QUOTED}|[^"{separator}\n]*)'
    if pl.Series([text]).str.contains(f"^(?:{cell}[{separator}\n])*$")[0]:
        return text
    text = _replace(text, f'" +([{separator}\n])', '"${1}')
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    regular = io.StringIO()
    writer = csv.writer(regular, delimiter=separator, lineterminator="\n")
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
