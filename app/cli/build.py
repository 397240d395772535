"""`mathviz build`."""

import shlex
from pathlib import Path

import click

from ..engine.errors import SetupError
from .options import data_option, lecture_option, lesson_option


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@lecture_option
@data_option
@lesson_option
def build(
    folder: Path, lecture: tuple[Path, ...], data: Path | None, lesson: tuple[Path, ...]
) -> None:
    """Write the whole course to DIR, as a site for any file server.

    Python then runs in each visitor's browser. Building needs Node.js 26, and the first build
    needs the network.
    """
    from ..static.engine import lesson_files, outside_lessons
    from ..static.folder import write_site
    from ..static.site import make_site
    from ..teaching.course import read_course

    try:
        click.echo("Reading the course")
        course = read_course(lesson, data, lecture)
        files = make_site(course, folder, click.echo)
        write_site(folder, files)
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(
            f"Cannot use {error.filename or folder}: {error.strerror}."
        ) from None

    size = sum(map(len, files.values())) / 1e6
    click.echo(f"Wrote {len(files)} files to {folder} ({size:.0f} MB). To look at them:")
    click.echo(f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}")

    public = [
        f"{path}: its links, captions, slides, pictures, questions and answers" for path in lecture
    ]
    # A table has several names in links. Hidden sheets have them too.
    tables = {file.table: name for name, file in reversed([*course.tables.files.items()])}
    public += sorted(f"{data}: all of the table “{name}”" for name in tables.values())
    for outside in outside_lessons(course).values():
        public += map(str, lesson_files(outside, folder))
    if public:
        click.echo("\n  ".join(["Anyone who can open the site can read these of yours:", *public]))
