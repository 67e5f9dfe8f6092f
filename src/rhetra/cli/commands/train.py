"""`rhetra train`"""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from rhetra import training
from rhetra.cli import console
from rhetra.errors import WrongCallError

_RECIPES = (
    "default, large, multilingual, taught, fast, student, koto-lstm, koto-transformer, syntax, "
    "edtc-bilinear, or a TOML file. "
    "The papers' three have shorter forms, such as koto-lstm-cpu."
)
_CORPUS = "A file, folder or corpus; may repeat. A corpus that has splits gives its own."


def train(
    recipe: Annotated[str, typer.Argument(help=_RECIPES)],
    train_paths: Annotated[list[Path], typer.Option("--train", help=_CORPUS)],
    dev_paths: Annotated[list[Path], typer.Option("--dev", help=_CORPUS)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
    epochs: Annotated[int | None, typer.Option(min=1, help="For each stage.")] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A BERT- or RoBERTa-family model: a hub id or a folder.")
    ] = None,
    start_from: Annotated[
        str | None,
        typer.Option("--from", help="A model to adapt: default, fast, or a folder."),
    ] = None,
    syntax: Annotated[
        str | None, typer.Option(help="An exported `syntax` model, for Koto et al.'s recipes.")
    ] = None,
    vectors: Annotated[
        str | None, typer.Option(help="A GloVe-format file, for `koto-lstm` and `syntax`.")
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The recipes' own is 0.")] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a key of the recipe; may repeat."),
    ] = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")] = "auto",
) -> None:
    """Train a recipe. The same command resumes a run that was stopped."""
    options = {"epochs": epochs, "encoder": encoder, "start_from": start_from}
    options |= {"syntax": syntax, "vectors": vectors, "seed": seed}
    settings = {key: value for key, value in options.items() if value is not None}
    for change in changes or ():
        key, equals, value = change.partition("=")
        if not equals:
            raise WrongCallError(f"{change!r} has no value; write --set KEY=VALUE.")
        settings.pop(key, None)  # changes apply in order, so a repeated key goes last
        settings[key] = value
    with console.Bar("Training", 0) as bar:

        def show(stage: str, done: int, total: int) -> None:
            bar.describe(f"Training {stage}")
            bar.move_to(done, total)

        training.train(
            recipe,
            train=train_paths,
            dev=dev_paths,
            output=output,
            settings=settings,
            device=device,
            log=_say,
            progress=show,
        )
    _say(f"Next: rhetra export {output} -o MODEL")


def _say(message: str) -> None:
    console.messages.print(Text(message))
