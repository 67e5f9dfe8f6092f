"""`rhetra eval`"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rhetra._helpers.extras import require_extra
from rhetra._helpers.files import write_whole
from rhetra.batch.machines import Machines
from rhetra.batch.scoring import Scoring, predict, read_predictions
from rhetra.cli import options, pairs, scoreboard
from rhetra.cli.console import Bar, print_table
from rhetra.errors import WrongCallError
from rhetra.inference.locating import locate
from rhetra.inference.model_folder import read_manifest
from rhetra.inputs.corpus import read
from rhetra.inputs.pairs import is_rels
from rhetra.metrics import report
from rhetra.metrics.analyses import ANALYSES
from rhetra.metrics.score import Average
from rhetra.metrics.table import Table
from rhetra.render.plots import confusion_picture


def evaluate(
    gold_path: Annotated[Path, typer.Argument(metavar="GOLD", help="A file, folder or corpus.")],
    predicted_path: Annotated[
        Path | None, typer.Argument(metavar="PREDICTED", help="Without it, a model is scored.")
    ] = None,
    encoding: options.Encoding = None,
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
    if is_rels(gold_path):
        pairs.refuse_options(
            {
                "--split": split,
                "--metric": metric != "original",
                "--labels": labels != "fine",
                "--average": average != "micro",
                "--analysis": analysis,
                "--plots": plots,
                "--gold-edus": gold_edus,
                "--paragraphs": paragraphs != "auto",
            }
        )
        system = predicted_path or Machines(model, jobs, device)
        pairs.score(gold_path, system, against, encoding, intervals=intervals, as_json=as_json)
        return
    if plots is not None:
        require_extra("plot", "--plots")
    if model and read_manifest(locate(model, None)).architecture == "syntax":
        _score_syntax(locate(model, None), gold_path, split, as_json)
        return
    gold = read(gold_path, split=split, encoding=encoding)
    other = None if against is None else read_predictions(against, split, encoding)
    if predicted_path is not None:
        predicted = read_predictions(predicted_path, split, encoding)
    else:
        parser = Machines(model, jobs, device).load()
        with Bar("Parsing") as bar:
            predicted = predict(
                parser, gold, gold_edus=gold_edus, paragraphs=paragraphs, progress=bar.show
            )
    pictured = [kind for kind in ANALYSES if kind.endswith("confusion") and plots is not None]
    analyses = list(dict.fromkeys([*kinds, *pictured]))
    scoring = Scoring(metric, labels, average, intervals, baselines, analyses)
    board = scoring.scoreboard(gold, predicted, other, gold_edus)
    for kind in pictured:
        write_whole(Path(plots or "", f"{kind}.png"), confusion_picture(board.analyses[kind]))
    board = replace(board, analyses={kind: board.analyses[kind] for kind in kinds})
    if as_json:
        scoreboard.print_json(board)
    else:
        scoreboard.print_tables(board)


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
