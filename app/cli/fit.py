"""`mathviz fit`: the least-squares fit of a table, from the reader and solver of the lessons."""

import json
import shlex
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from mathviz.data.tables.corrections import Corrections
from mathviz.data.tables.limits import MAX_BYTES, TableError

if TYPE_CHECKING:
    from mathviz.data.tables.table import Column, Table
    from mathviz.models.shared.report import Report

_COLUMN_OPTIONS = {
    "number": "Read this column as numbers.",
    "category": "Read it as categories.",
    "exact-category": "The same, but keep levels such as Aa and AA apart.",
    "date": "Read it as dates.",
    "decimal-point": "Read its 1,234 as 1234.",
    "decimal-comma": "Read its 1.234 as 1234.",
    "day-first": "Read its 01/02/03 as 1 February 2003.",
    "month-first": "Read it as 2 January 2003.",
    "year-first": "Read it as 3 February 2001.",
}


def _correction_options(command: click.Command) -> click.Command:
    """An option for each word of `Corrections`. All can be repeated."""
    rows: dict[str, Any] = {"metavar": "ROW", "type": click.IntRange(1)}
    options: dict[str, dict[str, Any]] = {
        **{word: {"metavar": "COLUMN", "help": text} for word, text in _COLUMN_OPTIONS.items()},
        "gap": {"metavar": "COLUMN VALUE", "nargs": 2, "help": "What means a gap; '' for nothing."},
        "keep-row": {**rows, "help": "Take back a row that was skipped."},
        "skip-row": {**rows, "help": "Leave out a row."},
    }
    command.params += [click.Option([f"--{o}"], multiple=True, **how) for o, how in options.items()]
    return command


class _ListingCommand(click.Command):
    """Lets one --features take all the names that follow it, which click does not."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        listing = False
        for word in args:
            if spread and spread[-1] == "--features":
                listing = True
            elif word.startswith("-"):
                listing = word.startswith("--features=")
            elif listing:
                spread.append("--features")
            spread.append(word)
        return super().parse_args(ctx, spread)


@_correction_options
@click.command(cls=_ListingCommand)
@click.argument("file", type=click.File("rb"))
@click.option("--target", required=True, metavar="COLUMN", help="The column to predict.")
@click.option(
    "--features",
    multiple=True,
    metavar="COLUMN...",
    help="The columns to predict from. Default: all that are usable.",
)
@click.option("--sheet", metavar="NAME", help="A workbook's sheet. Default: the one it opens at.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--reading", default="", help="Corrections, as a link's reading= gives them.")
def fit(
    file: BinaryIO,
    target: str,
    features: tuple[str, ...],
    sheet: str | None,
    as_json: bool,
    reading: str,
    **options: tuple[Any, ...],
) -> None:
    """Fit a table by least squares, and diagnose the fit.

    FILE is an xlsx workbook or delimited text; - is standard input.
    """
    from mathviz.data.tables.table import AmbiguousColumn, read_table
    from mathviz.models.shared.report import Report

    try:
        corrections = _corrections(reading, options)
        table = read_table(file.read(MAX_BYTES + 1), sheet, corrections)
        dataset = table.dataset(target, features or None)
    except AmbiguousColumn as error:
        raise click.ClickException(f"{error} {_offer(error.column)}") from None
    except TableError as error:
        raise click.ClickException(str(error)) from None
    report = Report.of(dataset)
    used = [table.column(name).name for name in features] or table.usable(target)
    left_out = {
        column.name: _why_left_out(column)
        for column in table.columns
        if not features and column.name not in (*used, dataset.target)
    }

    if as_json:
        about = {"target": dataset.target, "features": used, "left_out": left_out}
        about |= _how_read(table, corrections)
        diagnosis = [finding._asdict() for finding in report.diagnosis]
        result = {**about, **asdict(report), "diagnosis": diagnosis, "notes": dataset.notes}
        click.echo(json.dumps(result, indent=2, allow_nan=False))
        return
    for line in (
        f"Least-squares fit of {dataset.target} on {report.rows_used:,} rows",
        f"Features: {', '.join(used)}",
        *(f"Left out {name}: {reason}" for name, reason in left_out.items()),
        *dataset.notes,
        *_figures(report),
    ):
        # A name could hold a terminal's control codes, or letters that this one cannot show.
        line = "".join(c if c.isprintable() else " " for c in line)
        encoding = sys.stdout.encoding or "utf-8"
        click.echo(line.encode(encoding, "replace").decode(encoding))


def _corrections(reading: str, options: dict[str, tuple[Any, ...]]) -> Corrections:
    corrections = Corrections.parse(reading)
    for word in _COLUMN_OPTIONS:
        for name in options[word.replace("-", "_")]:
            corrections = corrections.add(word, name)
    for name, _ in options["gap"]:
        values = [value for column, value in options["gap"] if column == name]
        corrections = corrections.add("gaps", name, *values)
    for word in ("keep", "skip"):
        corrections = corrections.add(word, *map(str, options[f"{word}_row"]))
    return corrections


def _offer(column: Column) -> str:
    name = shlex.quote("".join(c if c.isprintable() else " " for c in column.name))
    return f"Add {', or '.join(f'--{word} {name} for {way}' for word, way in column.choices)}."


def _why_left_out(column: Column) -> str:
    if column.choices:
        return f"{column.note} {_offer(column)}"
    return "Duplicate of the target." if column.suggested else column.note


def _how_read(table: Table, corrections: Corrections) -> dict[str, Any]:
    return {
        "sheet": table.sheets.chosen or None,
        "reading": str(corrections),
        "columns": {column.name: asdict(column.reading) for column in table.columns},
        "skipped_rows": sorted({*table.extra_rows, *corrections.skip} - corrections.keep),
        "kept_rows": sorted(corrections.keep),
    }


def _figures(report: Report) -> list[str]:
    weights = [("(intercept)", report.intercept), *report.coefficients.items()]
    scores = [
        ("mean squared error", report.mse),
        ("  on unseen rows", report.cross_validated_mse),
        *([] if report.r_squared is None else [("R²", report.r_squared)]),
    ]
    width = max(len(name) for name, _ in weights + scores)
    lines = []
    for block in (weights, scores):
        lines += ["", *(f"{name:{width}}  {value: .10g}" for name, value in block)]
    findings = [
        f"- {message}" + (f" See the lesson /{lesson}." if lesson else "")
        for _, message, lesson in report.diagnosis
    ]
    return [*lines, "", "Diagnosis", *(findings or ["- Nothing is amiss."])]
