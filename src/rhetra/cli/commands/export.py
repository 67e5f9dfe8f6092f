"""`rhetra export`"""

from pathlib import Path
from typing import Annotated

import typer

from rhetra import training
from rhetra.cli import console


def export(
    run: Annotated[Path, typer.Argument(help="A folder that `rhetra train` made.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
) -> None:
    """Make a model folder from a finished run; calibrate and check it on the run's dev data."""
    with console.messages.status("Exporting and calibrating"):
        scores = training.export(run, output)
    console.print_table(scores)
