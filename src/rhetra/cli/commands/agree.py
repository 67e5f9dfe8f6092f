"""`rhetra agree`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from rhetra._helpers.files import files_under
from rhetra.annotation.agreement import report
from rhetra.annotation.database import is_database
from rhetra.annotation.project import Project
from rhetra.annotation.results import gather, proposals_for
from rhetra.cli import agreement_tables, options
from rhetra.cli.annotation_files import check_destination, write_result
from rhetra.cli.console import WrongCallError
from rhetra.errors import InputError
from rhetra.inputs.corpora import read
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
    as_json: options.Json = False,
) -> None:
    """Merge annotators' topic links by vote, and tell how far their links or trees agree."""
    projects = [Project(path) for path in paths if is_database(path)]
    files = [path for path in paths if not is_database(path)]
    if not projects and len(files) < 2 and files[0].exists():
        raise WrongCallError("Give a file or a folder for each annotator, or a project.")
    if len({path.resolve() for path in paths}) < len(paths):
        raise WrongCallError("A path is given twice, and would vote twice; give each once.")
    if output is not None:
        given = paths if machine is None else [*paths, machine]
        check_destination(output, [file for p in given for file in files_under(p) or [p]])
    works = gather(projects, unfinished)
    annotations = {name: [work.document() for work in own] for name, own in works.items()}
    annotations |= zip(_names(files, list(works)), map(read, files), strict=True)
    if len(annotations) < 2:
        raise InputError(
            f"A vote needs two annotators who have finished a document, but there is "
            f"{f'only {next(iter(annotations))}' if annotations else 'none'}. For one person's "
            "work, use `rhetra annotate PROJECT --annotator NAME --export FILE`."
        )
    agreement = report.agree(
        annotations,
        machine=(proposals_for(works) or None) if machine is None else read(machine),
        min_confidence=min_confidence,
        metric=metric,
        labels=labels,
    )
    if output is not None and not agreement.merged:
        raise WrongCallError("These have no links, and trees are not merged; leave out --output.")
    if output is not None:
        write_result(agreement.merged, works, output)
    (agreement_tables.print_json if as_json else agreement_tables.print_tables)(agreement)


def _names(files: Sequence[Path], taken: Sequence[str]) -> list[str]:
    """The files' stems where those tell them apart, and otherwise their paths."""
    choices = (
        [path.stem or str(path) for path in files],
        [str(path) for path in files],
        [str(path.absolute()) for path in files],
    )
    size = len(files) + len(taken)
    return next((names for names in choices if len({*names, *taken}) == size), choices[-1])
