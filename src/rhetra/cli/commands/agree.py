"""`rhetra agree`"""

from pathlib import Path
from typing import Annotated

import typer

from rhetra.annotation.exchange import Vote
from rhetra.cli import agreement_tables, options
from rhetra.cli.commands.annotate import report_written
from rhetra.metrics.report import Granularity, Metric


def agree(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", help="A file or a folder an annotator, or a project."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the links that won: .jsonl, .json or .tsv."),
    ] = None,
    machine: Annotated[
        Path | None,
        typer.Option(help="Proposed links, for half a vote.", show_default="a project's own"),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave out links that won less of the vote.")
    ] = 0.0,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="In a project, count documents only begun, too.")
    ] = False,
    metric: Annotated[
        Metric, typer.Option(help="For trees: original Parseval, or RST-Parseval.")
    ] = "original",
    labels: Annotated[
        Granularity, typer.Option(help="For trees: relations, or their classes.")
    ] = "fine",
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Merge annotators' topic links by vote, and tell how far their links or trees agree."""
    vote = Vote(
        machine=machine,
        min_confidence=min_confidence,
        unfinished=unfinished,
        metric=metric,
        labels=labels,
        encoding=encoding,
    )
    agreement = vote.hold(paths, output)
    if output is not None:
        report_written(agreement.merged, output)
    if as_json:
        agreement_tables.print_json(agreement)
    else:
        agreement_tables.print_tables(agreement)
