"""`rhetra train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from rhetra.cli import console
from rhetra.extras import require_extra

if TYPE_CHECKING:
    from rhetra.training.loop import Step

_CORPUS = "A file, folder or corpus; may repeat. A corpus that has splits gives its own."


def train(
    recipe: Annotated[str, typer.Argument(help="`default`, or a TOML file.")],
    train_paths: Annotated[list[Path], typer.Option("--train", help=_CORPUS)],
    dev_paths: Annotated[list[Path], typer.Option("--dev", help=_CORPUS)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
) -> None:
    """Train a recipe. The same command resumes a run that was stopped."""
    require_extra("train", "Training")
    from rhetra.training.loop import Data
    from rhetra.training.recipe import load_recipe
    from rhetra.training.run_folder import gather, start_run

    chosen = load_recipe(recipe)
    run = start_run(output, chosen, Data(gather(train_paths, "train"), gather(dev_paths, "dev")))
    for stage in run.stages:
        if not run.is_finished(stage):
            with console.Bar(f"Training {stage.name}", stage.epochs) as bar:
                run.train(stage, lambda step: _show(step, bar))
    console.messages.print(Text(f"Done. Next: rhetra export {output} -o MODEL"))


def _show(step: "Step", bar: console.Bar) -> None:
    bar.move_to(step.done, step.total)
    if step.epoch is not None:
        figures = ", ".join(f"{name} {value:.4g}" for name, value in step.epoch.items())
        console.messages.print(Text(f"{step.stage}: {figures}"))
