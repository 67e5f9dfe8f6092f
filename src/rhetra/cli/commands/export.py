"""`rhetra export`"""

from pathlib import Path
from typing import Annotated

import typer

from rhetra._helpers.extras import require_extra
from rhetra.cli import console


def export(
    run: Annotated[Path, typer.Argument(help="A folder that `rhetra train` made.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
) -> None:
    """Make a model folder from a finished run; calibrate and check it on the run's dev data."""
    require_extra("train", "Exporting")
    from rhetra.training.export import export as export_run
    from rhetra.training.run_folder import open_run

    with console.messages.status("Exporting and calibrating"):
        scores = export_run(open_run(run), output)
    console.print_table(scores)
