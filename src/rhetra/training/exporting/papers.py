"""Exporting one of the papers' models, which stay on torch."""

from pathlib import Path

from rhetra.training.exporting.result import ExportResult
from rhetra.training.papers.folders import open_paper_model, save_paper_model
from rhetra.training.papers.learner import PaperLearner


def export_paper_model(learner: PaperLearner, folder: Path) -> ExportResult:
    """Calibrate the model, write it into an empty folder, and score what was written."""
    model, recipe, dev = learner.model, learner.recipe, learner.data.dev
    model.prepare_training(learner.cache)
    model.eval().calibrate(dev)
    save_paper_model(model, recipe, folder)
    written = open_paper_model(folder)
    written.prepare_training(learner.cache)  # keyed by the weights, so it hides no damage
    objective = written.task(recipe.stages[-1]).objective
    scores = objective.score(objective.examples(dev))
    return ExportResult({"language": recipe.language}, scores, scores, model.summary)
