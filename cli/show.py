"""`clustep show`: the app."""

import click

from clustep.cli.request import Request, RunCommand


@click.command("show", cls=RunCommand)
def command(request: Request) -> None:
    """Open the app."""
