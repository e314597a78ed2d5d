"""`clustep show`: the app, on one run or on the gallery."""

import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from clustep.cli.request import Request, RunCommand
from clustep.core.errors import Refusal
from clustep.core.text import say
from clustep.datasets.loading import Pasted

if TYPE_CHECKING:
    from clustep.tui.app import Opening

EXAMPLES = """\b
Examples:
  clustep show kmeans athletes --k 2
  clustep show single-linkage salesmen --metric manhattan --k 3
  clustep show ward my.xlsx --scale zscore --k 4
"""


@click.command("show", cls=RunCommand, epilog=EXAMPLES)
@click.argument("algorithm", required=False)
@click.argument("data", required=False)
def command(request: Request, algorithm: str | None, data: str | None) -> None:
    """Step through a run in the app.

    DATA is a file, - for standard input, or a bundled name. Name an ALGORITHM before --help to
    see its own options.
    """
    request.open_app(opening(request, algorithm, data))


def opening(request: Request, algorithm: str | None, data: str | None) -> "Opening | None":
    """What opens the run that was named, if one was. A refusal comes now, before the app."""
    from clustep.tui.desk import Origin
    from clustep.tui.pages.run import open_run

    if algorithm is None:
        return None
    request.registry.algorithm(algorithm)
    if data is None:
        raise Refusal(say("Name the data too: a file, or a bundled set such as blobs."))
    source = Pasted(sys.stdin.buffer.read()) if data == "-" else data
    recipe = request.recipe(algorithm, request.table(source))
    recipe.start(request.registry)
    return partial(open_run, recipe=recipe, origin=Origin(source, request.reading, request.seed))
