"""`mathviz collect`."""

import csv
import io
import re
from pathlib import Path

import click

from ..engine.errors import SetupError
from .options import data_option, lesson_option


@click.command()
@click.argument("assignment", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the CSV to this file, for a spreadsheet, and not to standard output.",
)
@data_option
@lesson_option
def collect(
    assignment: Path,
    files: tuple[Path, ...],
    output: Path | None,
    data: Path | None,
    lesson: tuple[Path, ...],
) -> None:
    """Check students' hand-ins, and write one CSV row for each student.

    ASSIGNMENT is the Markdown file. FILES are hand-ins, folders or zips of them.
    """
    from ..teaching import hand_in
    from ..teaching.course import read_course
    from ..teaching.lecture_file import read_lecture

    try:
        links = read_course(lesson, data).links
        lecture = read_lecture(assignment, links)
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    if not (names := list(lecture.questions)):
        raise click.ClickException(f"{assignment} has no questions.")
    if output and output.exists() and output.suffix.lower() != ".csv":
        raise click.ClickException(f"{output} exists and is not a CSV file. Choose another name.")
    collection = hand_in.collect(lecture, links, files)
    results = [result for _, result in sorted(collection.results.items())]

    rows = csv.writer(text := io.StringIO())
    rows.writerow(["student", "score", "out of", *map(_as_text, names), "saved", "file"])
    for result in results:
        marks = [int(result.marks[name]) if name in result.marks else "" for name in names]
        score, saved = sum(result.marks.values()), result.hand_in.saved.isoformat()
        student, file = _as_text(result.hand_in.student), _as_text(result.file)
        rows.writerow([student, score, len(names), *marks, saved, file])
    try:
        if output:
            output.write_text(text.getvalue(), "utf-8-sig", newline="")
        else:
            click.echo(text.getvalue().encode("utf-8-sig"), nl=False)
    except OSError as error:
        raise click.ClickException(f"Cannot write {output}: {error.strerror}.") from None

    lines = [f"Students scored: {len(results)}. Files not scored: {len(collection.unscored)}."]
    missed = {name: sum(not result.marks.get(name) for result in results) for name in names}
    for name in sorted(filter(missed.get, names), key=lambda name: -missed[name])[:5]:
        lines.append(f"Missed by {missed[name]} of {len(results)}: {name}")
    lines += [f"Not scored: {file}: {why}" for file, why in collection.unscored]
    click.echo("\n".join(map(_printable, lines)), err=True)
    if not results:
        raise SystemExit(1)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def _as_text(cell: str) -> str:
    """The apostrophe keeps a spreadsheet from running a name as a formula."""
    cell = _printable(cell).strip()
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
