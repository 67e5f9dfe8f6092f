"""`rhetra eval`"""

import json
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rhetra._helpers.extras import require_extra
from rhetra._helpers.files import write_whole
from rhetra.cli import options
from rhetra.cli.console import Bar, WrongCallError, print_table
from rhetra.cli.scoreboard import Scoreboard
from rhetra.document import Document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.inference.model_folder import locate, read_manifest
from rhetra.inference.parser import Parser, attempt_all
from rhetra.inference.treebanks import analyze
from rhetra.inputs.corpora import find_entries, read, splits_of
from rhetra.inputs.request import Request
from rhetra.metrics import report
from rhetra.metrics.analyses import ANALYSES
from rhetra.metrics.baselines import baseline
from rhetra.metrics.score import Average
from rhetra.metrics.table import Table
from rhetra.render.plots import confusion_picture
from rhetra.text.positions import is_masked

_ENOUGH_TO_RESAMPLE = 5


def evaluate(
    gold_path: Annotated[Path, typer.Argument(metavar="GOLD", help="A file, folder or corpus.")],
    predicted_path: Annotated[
        Path | None, typer.Argument(metavar="PREDICTED", help="Without it, a model is scored.")
    ] = None,
    split: options.Split = None,
    metric: Annotated[
        report.Metric, typer.Option(help="Original Parseval, or RST-Parseval.")
    ] = "original",
    labels: Annotated[
        report.Granularity, typer.Option(help="Relations, or their classes.")
    ] = "fine",
    average: Annotated[Average, typer.Option(help="Over items, or over documents.")] = "micro",
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")
    ] = False,
    baselines: Annotated[
        bool,
        typer.Option("--baselines", help="Add a right-branching tree, and next-sentence links."),
    ] = False,
    against: Annotated[
        Path | None, typer.Option(help="A second system's predictions, for a paired test.")
    ] = None,
    analysis: Annotated[
        list[str] | None, typer.Option(help=f"{', '.join(ANALYSES)}, or all; may repeat.")
    ] = None,
    plots: Annotated[
        Path | None, typer.Option(help="A folder for pictures of the confusion matrices.")
    ] = None,
    as_json: options.Json = False,
    model: options.Model = None,
    gold_edus: Annotated[
        bool, typer.Option("--gold-edus", help="Give the model gold's EDUs.")
    ] = False,
    paragraphs: options.Paragraphs = "auto",
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
) -> None:
    """Score predictions, or a model, against gold documents."""
    kinds = _kinds(analysis or [])
    if predicted_path is not None and (model or gold_edus or paragraphs != "auto"):
        raise WrongCallError(
            "--model, --gold-edus and --paragraphs score a model; leave out PREDICTED."
        )
    if plots is not None:
        require_extra("plot", "--plots")
    if model and read_manifest(locate(model, None)).architecture == "syntax":
        _score_syntax(locate(model, None), gold_path, split, as_json)
        return
    gold = read(gold_path, split=split)
    if (intervals or against) and len(gold) < _ENOUGH_TO_RESAMPLE:
        warnings.warn(
            f"Intervals come from resampling documents; with only {len(gold)} they are too narrow.",
            RhetraWarning,
            stacklevel=1,
        )
    other = None if against is None else _read_predictions(against, split)
    if predicted_path is not None:
        predicted = _read_predictions(predicted_path, split)
    else:
        predicted = _predict(options.load_parser(model, jobs, device), gold, gold_edus, paragraphs)

    def score(documents: Sequence[Document]) -> report.Report:
        return report.evaluate(gold, documents, metric=metric, labels=labels, average=average)

    ours = score(predicted)
    if predicted_path is None and gold_edus:
        ours = replace(ours, segmentation=None)  # the model had no part in it
    if not report.scores_of(ours):
        raise InputError("Gold and the predictions have no layer in common: EDUs, trees or links.")
    pictured = [kind for kind in ANALYSES if kind.endswith("confusion") and plots is not None]
    tables = {
        kind: analyze(gold, predicted, kind, metric=metric, labels=labels, average=average)
        for kind in dict.fromkeys([*kinds, *pictured])
    }
    for kind in pictured:
        write_whole(Path(plots or "", f"{kind}.png"), confusion_picture(tables[kind]))
    board = Scoreboard(
        ours,
        len(gold),
        intervals,
        baseline=replace(score(baseline(gold)), segmentation=None) if baselines else None,
        against=None if other is None else score(other),
        analyses={kind: tables[kind] for kind in kinds},
    )
    if as_json:
        board.print_json()
    else:
        board.print_tables()


def _score_syntax(folder: Path, gold: Path, split: str | None, as_json: bool) -> None:
    require_extra("train", "A syntax model")
    from rhetra.training.papers.folders import open_syntax_model
    from rhetra.training.papers.tagged import gather

    model = open_syntax_model(folder)
    scores = model.score(model.examples(gather(gold, split)))
    if as_json:
        print(json.dumps(scores))
    else:
        print_table(Table("Tags and attachments", ("score", "%"), tuple(scores.items())))


def _kinds(asked: Sequence[str]) -> list[str]:
    if unknown := [kind for kind in asked if kind not in (*ANALYSES, "all")]:
        raise WrongCallError(f"--analysis {unknown[0]} is unknown; use all, {', '.join(ANALYSES)}.")
    return list(ANALYSES) if "all" in asked else list(asked)


def _read_predictions(path: Path, split: str | None) -> list[Document]:
    """Predictions are usually of one split already."""
    return read(path, split=split if split in splits_of(find_entries(path)) else None)


def _predict(
    parser: Parser, gold: Sequence[Document], gold_edus: bool, paragraphs: str
) -> list[Document]:
    """Links are scored given gold's sentences, as in the EDTC paper."""
    requests = [
        Request(
            document.text,
            document.id,
            paragraphs,
            sentences=document.sentences
            if document.links is not None and not document.edus
            else None,
            edus=document.edus if gold_edus else None,
        )
        for document in gold
    ]
    if masked := [document for document in gold if is_masked(document.text)]:
        raise InputError(
            f"The document {name_of(masked[0])} has underscores in place of its words, so no "
            "model can be scored on it; restore its text, or leave it out."
        )
    predictions = []
    with Bar("Parsing", sum(len(document.text) for document in gold)) as bar:
        for outcome in attempt_all(parser, requests, bar.advance):
            if isinstance(outcome, InputError):
                raise outcome
            predictions.append(outcome)
    return predictions
