"""`rhetra train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from rhetra._helpers.extras import require_extra
from rhetra.cli import console
from rhetra.errors import InputError

if TYPE_CHECKING:
    from rhetra.training.loop import Step

_RECIPES = (
    "default, taught, fast, koto-lstm, koto-transformer, syntax, edtc-bilinear, or a TOML file."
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
    require_extra("train", "Training")
    from rhetra.training.recipe import KotoRecipe
    from rhetra.training.recipe_files import load_recipe

    if encoder and start_from:
        raise console.WrongCallError("--from keeps that model's encoder; leave out --encoder.")
    options = {"epochs": epochs, "encoder": encoder, "start_from": start_from}
    options |= {"syntax": syntax, "vectors": vectors, "seed": seed}
    given = [f"{key}={value}" for key, value in options.items() if value is not None]
    try:
        chosen = load_recipe(recipe, [*given, *(changes or ())])
        from rhetra.training.devices import choose_device  # torch takes seconds to import

        device = choose_device(device)
    except InputError as error:
        raise console.WrongCallError(str(error)) from None
    from rhetra.training.run import CURVE
    from rhetra.training.run_folder import gather, start_run

    with console.messages.status("Reading and checking the data"):
        run = start_run(output, chosen, gather(chosen, train_paths, dev_paths), device)
    if isinstance(chosen, KotoRecipe) and not chosen.syntax:
        _say("There is no --syntax model, so this is the paper's variant with no syntax or tags.")
    _say(f"Training on {device}; {output / CURVE} will show the curve.")
    for stage in run.unfinished():
        with console.Bar(f"Training {stage.name}", stage.epochs) as bar:
            run.train(stage, lambda step: _show(step, bar))
    _say(f"Kept on dev: {_figures(run.dev_scores())}. Next: rhetra export {output} -o MODEL")


def _show(step: "Step", bar: console.Bar) -> None:
    bar.move_to(step.done, step.total)
    if step.history is not None:
        loss, seconds, scores = step.history[-1]
        name = f"{step.stage}, epoch {len(step.history)} ({seconds:.0f} s)"
        _say(f"{name}: loss {loss:.3f}; dev {_figures(scores)}")


def _figures(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.1f}" for name, value in scores.items()) or "not scored"


def _say(message: str) -> None:
    console.messages.print(Text(message))
