"""`mathviz fit`: the least-squares fit of a table, from the reader and solver of the lessons."""

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, BinaryIO

import click

if TYPE_CHECKING:
    from mathviz.models.shared.report import Report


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


@click.command(cls=_ListingCommand)
@click.argument("file", type=click.File("rb"))
@click.option("--target", required=True, metavar="COLUMN", help="The column to predict.")
@click.option(
    "--features",
    multiple=True,
    metavar="COLUMN...",
    help="The columns to predict from. Default: all that are usable.",
)
@click.option("--sheet", metavar="NAME", help="A workbook's sheet. Default: the first.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def fit(
    file: BinaryIO, target: str, features: tuple[str, ...], sheet: str | None, as_json: bool
) -> None:
    """Fit a table by least squares, and diagnose the fit.

    FILE is an xlsx workbook or delimited text; - is standard input.
    """
    from mathviz.data.tables.table import MAX_BYTES, TableError, read_table
    from mathviz.models.shared.report import Report

    try:
        table = read_table(file.read(MAX_BYTES + 1), sheet)
        dataset = table.dataset(target, features or None)
    except TableError as error:
        raise click.ClickException(str(error)) from None
    report = Report.of(dataset)
    used = [table.column(name).name for name in features] or table.usable(target)
    left_out = {
        column.name: "Duplicate of the target." if column.suggested else column.note
        for column in table.columns
        if not features and column.name not in (*used, dataset.target)
    }

    if as_json:
        about = {"target": dataset.target, "features": used, "left_out": left_out}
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
