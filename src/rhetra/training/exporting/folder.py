"""From a finished run to a model folder."""

import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from rhetra.errors import InputError, ModelError, RhetraWarning
from rhetra.inference.model_folder import CARD, MANIFEST, PARTNER, read_manifest, write_manifest
from rhetra.metrics.table import Table
from rhetra.training.exporting.card import write_card
from rhetra.training.exporting.multitask import export_multitask_model
from rhetra.training.exporting.papers import export_paper_model
from rhetra.training.exporting.result import ExportResult
from rhetra.training.multitask.learner import MultitaskLearner
from rhetra.training.papers.learner import PaperLearner
from rhetra.training.recipes.keys import PATH_KEYS
from rhetra.training.runs.folder import data_kind
from rhetra.training.runs.run import Run

_TOLERANCE = 2.0  # points of a dev score that int8 may cost without a warning


def export_run(run: Run, target: Path) -> Table:
    """Write the model folder, whole or not at all; give its dev scores beside the run's."""
    if unfinished := run.unfinished():
        raise InputError(
            f"{run.folder} has not finished its stage {unfinished[0].name!r}; run the same "
            "`rhetra train` again to resume it."
        )
    check_target(target)
    with whole_folder(target) as folder:
        exported, trained = _write_model(run, folder), run.dev_scores()
        _check_scores(exported.uncalibrated_scores, trained)
        scores = {name: round(score, 2) for name, score in exported.scores.items()}
        describe = data_kind(run.recipe).describe
        data = {split: describe(items) for split, items in run.data._asdict().items()}
        recipe, summary = asdict(run.recipe), exported.summary
        for key in PATH_KEYS:  # a model gets passed on, and its maker's folders should not be
            if (path := Path(recipe.get(key, ""))).is_absolute():
                recipe[key], summary = path.name, summary.replace(str(path), path.name)
        notes = {"recipe": recipe, "data": data, "dev_scores": scores}
        write_manifest(folder, run.recipe.architecture, exported.settings, **notes)
        write_card(folder / CARD, run.recipe, summary, data, scores)
    rows = [(n, trained.get(n), exported.uncalibrated_scores.get(n), s) for n, s in scores.items()]
    return Table(f"Dev scores of {target}", ("score", "run", "exported", "calibrated"), tuple(rows))


def check_target(target: Path) -> None:
    if (
        target.exists()
        and not (target / MANIFEST).exists()
        and (target.is_file() or any(target.iterdir()))
    ):
        raise InputError(f"{target} exists and is not a model folder; choose another place.")


def _write_model(run: Run, folder: Path) -> ExportResult:
    if isinstance(run.learner, MultitaskLearner):
        return export_multitask_model(run.learner, folder)
    assert isinstance(run.learner, PaperLearner)
    return export_paper_model(run.learner, folder)


def _check_scores(exported: dict[str, float], trained: dict[str, float]) -> None:
    for name, score in trained.items():
        if exported.get(name, 0) < score - _TOLERANCE:
            warnings.warn(
                f"On dev, {name} was {score:.1f} in the run and is {exported.get(name, 0):.1f} "
                "once exported. With few dev documents that may be chance; with many, the "
                "encoder does not bear int8, so try another.",
                RhetraWarning,
                stacklevel=1,
            )


@contextmanager
def whole_folder(target: Path) -> Iterator[Path]:
    """An empty folder, whose files go to `target` when the block ends without an error."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".export-") as scratch:
        folder = Path(scratch, "model")
        folder.mkdir()
        yield folder
        _move_files(folder, target)


def _move_files(folder: Path, target: Path) -> None:
    """Put a finished model folder in its place."""
    if not target.exists():
        folder.rename(target)
        return
    # File by file, so that what the user keeps beside an older model stays.
    outdated = _model_files(target) - _model_files(folder)
    if f"{PARTNER}/{MANIFEST}" in _model_files(target):
        shutil.rmtree(target / PARTNER, ignore_errors=True)
    for path in sorted(folder.iterdir(), key=lambda path: path.name == MANIFEST):
        path.replace(target / path.name)
    for path in target.iterdir():
        if path.name in outdated:
            path.unlink()


def _model_files(folder: Path) -> set[str]:
    try:
        return set(read_manifest(folder).checksums)
    except ModelError:
        return set()
