"""`train`, `export` and `add_heads`, as the commands of those names call them."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rhetra._helpers.extras import require_extra
from rhetra.errors import InputError, WrongCallError
from rhetra.inference.locating import locate
from rhetra.metrics.table import Table

if TYPE_CHECKING:
    from rhetra.training.core.loop import Step

_Path = str | os.PathLike[str]


def train(
    recipe: _Path,
    *,
    train: _Path | Sequence[_Path],
    dev: _Path | Sequence[_Path],
    output: _Path,
    settings: Mapping[str, object] | None = None,
    encoding: str | None = None,
    device: str = "auto",
    log: Callable[[str], object] = lambda line: None,
    progress: Callable[[str, int, int], object] = lambda stage, done, total: None,
) -> dict[str, float]:
    """Train a built-in recipe or a TOML file in the folder `output`, and give its dev scores.

    The same call resumes a run that was stopped. `settings` changes keys of the recipe. `log` gets
    a line for each epoch, and `progress` a stage's name with its examples done and in all.
    """
    require_extra("train", "Training")
    from rhetra.training.recipes.files import load_recipe
    from rhetra.training.recipes.keys import KotoRecipe

    settings = settings or {}
    if settings.get("encoder") and settings.get("start_from"):
        raise WrongCallError("--from keeps that model's encoder; leave out --encoder.")
    try:
        chosen = load_recipe(os.fspath(recipe), [f"{k}={value}" for k, value in settings.items()])
        from rhetra.training.core.devices import choose_device  # torch takes seconds to import

        device = choose_device(device)
    except InputError as error:
        raise WrongCallError(str(error)) from None
    from rhetra.training.runs.folder import gather, start_run
    from rhetra.training.runs.run import CURVE

    def report(step: "Step") -> None:
        progress(step.stage, step.done, step.total)
        if step.history is not None:
            loss, seconds, scores = step.history[-1]
            epoch = f"{step.stage}, epoch {len(step.history)} ({seconds:.0f} s)"
            log(f"{epoch}: loss {loss:.3f}; dev {_figures(scores)}")

    log("Reading and checking the data.")
    data = gather(chosen, _paths(train), _paths(dev), encoding)
    run = start_run(Path(output), chosen, data, device)
    if isinstance(chosen, KotoRecipe) and not chosen.syntax:
        log("There is no --syntax model, so this is the paper's variant with no syntax or tags.")
    log(f"Training on {device}; {run.folder / CURVE} will show the curve.")
    for stage in run.unfinished():
        run.train(stage, report)
    log(f"Kept on dev: {_figures(run.dev_scores())}.")
    return run.dev_scores()


def export(run: _Path, output: _Path) -> Table:
    """Make a model folder from a finished run; give its dev scores beside the run's."""
    require_extra("train", "Exporting")
    from rhetra.training.exporting.folder import export_run
    from rhetra.training.runs.folder import open_run

    return export_run(open_run(Path(run)), Path(output))


def add_heads(
    model: _Path,
    *,
    train: _Path | Sequence[_Path],
    dev: _Path | Sequence[_Path],
    output: _Path,
    epochs: int = 12,
    seed: int = 0,
    progress: Callable[[str, int, int], object] = lambda stage, done, total: None,
) -> Table:
    """Write a finished model to `output` with heads for signals and titles; give their dev scores.

    The model's own files are copied as they are. Titles are learned only from a clone of GUM.
    """
    require_extra("train", "Training")
    if epochs < 1:
        raise WrongCallError(f"epochs={epochs} is not possible; give 1 or more.")
    from rhetra.training.exporting.word_heads import Schedule, add_word_heads
    from rhetra.training.word_heads.texts import gather

    folder = locate(model if isinstance(model, str) else Path(model), None)
    train_side = [document for path in _paths(train) for document in gather(path, "train")]
    dev_side = [document for path in _paths(dev) for document in gather(path, "dev")]

    def report(step: "Step") -> None:
        progress(step.stage, step.done, step.total)

    return add_word_heads(
        folder, Path(output), train_side, dev_side, Schedule(epochs, seed, report)
    )


def _paths(given: _Path | Sequence[_Path]) -> list[Path]:
    if isinstance(given, str | os.PathLike):
        return [Path(given)]
    return [Path(path) for path in given]


def _figures(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.1f}" for name, value in scores.items()) or "not scored"
