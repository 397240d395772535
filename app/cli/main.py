"""The `mathviz` command. Heavy imports wait until a command needs them."""

import click

from .build import build
from .collect import collect
from .export import export
from .fit import fit
from .panel import panel
from .serve import serve


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mathviz", message="mathviz %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """See and handle the math behind machine learning.

    Without a command, serve the lessons and open them in a browser.
    """
    if context.invoked_subcommand is None:
        serve.invoke(serve.make_context("serve", [], parent=context))


for command in (serve, build, panel, fit, export, collect):
    main.add_command(command)
