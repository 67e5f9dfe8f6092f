"""`rhetra download`"""

from pathlib import Path
from typing import Annotated

import typer

from rhetra.inference.locating import prepare


def download(
    model: Annotated[str, typer.Argument(help="`large`, `multilingual`, or a hub id.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Also write a folder, for an offline machine."),
    ] = None,
) -> None:
    """Fetch and prepare a model ahead of its first use, or repair it, and print its folder."""
    print(prepare(model, output))
