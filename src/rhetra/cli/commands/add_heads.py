"""`rhetra add-heads`"""

from pathlib import Path
from typing import Annotated

import typer

from rhetra import training
from rhetra.cli import console

_CORPUS = "A treebank with signals, or a clone of GUM, which also teaches titles; may repeat."


def add_heads(
    model: Annotated[str, typer.Argument(help="A model's name or folder.")],
    train_paths: Annotated[list[Path], typer.Option("--train", help=_CORPUS)],
    dev_paths: Annotated[list[Path], typer.Option("--dev", help=_CORPUS)],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The new model's folder; it may be the old one's."),
    ],
    epochs: Annotated[int, typer.Option(min=1, help="For each head.")] = 12,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Teach a finished model to find signals and to name its topic chains."""
    with console.Bar("Reading", 0) as bar:

        def show(stage: str, done: int, total: int) -> None:
            bar.describe(stage.capitalize())
            bar.move_to(done, total)

        scores = training.add_heads(
            model,
            train=train_paths,
            dev=dev_paths,
            output=output,
            epochs=epochs,
            seed=seed,
            progress=show,
        )
    console.print_table(scores)
