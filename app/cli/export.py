"""`mathviz export`."""

from pathlib import Path

import click

from ..engine.errors import SetupError
from .options import data_option, lesson_option


@click.command()
@click.argument("link")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@data_option
@lesson_option
def export(link: str, output: Path, data: Path | None, lesson: tuple[Path, ...]) -> None:
    """Save a lesson as one HTML file that needs no server.

    LINK is a full address, or a path such as '/loss-bowl?rate=0.1'.
    """
    from ..pages.pages import Pages
    from ..teaching.course import read_course

    try:
        course = read_course(lesson, data)
        opened = course.links.open(link)
    except (ValueError, SetupError) as error:
        raise click.ClickException(str(error)) from None
    page = Pages(course).lesson(opened.lesson, opened.query, saved=True)
    try:
        output.write_text(page, "utf-8")
    except OSError as error:
        raise click.ClickException(f"Cannot write {output}: {error.strerror}.") from None
    click.echo(f"Saved {output} ({output.stat().st_size / 1e6:.1f} MB)")
