"""The options by which a lecturer adds to the course, for every command that takes them."""

from pathlib import Path

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

data_option = click.option(
    "--data", envvar="MATHVIZ_DATA", type=_FOLDER, help="A folder of tables that links can name."
)
lecture_option = click.option(
    "--lecture",
    envvar="MATHVIZ_LECTURE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A lecture to put on the home page. May be repeated.",
)
lesson_option = click.option(
    "--lesson",
    envvar="MATHVIZ_LESSON",
    multiple=True,
    type=_FOLDER,
    help="A folder with a lesson of your own. May be repeated.",
)
