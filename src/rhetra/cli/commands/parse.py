"""`rhetra parse`"""

import os
import re
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from rhetra._helpers.extras import require_extra
from rhetra.batch.destination import grows
from rhetra.batch.job import as_it_is
from rhetra.batch.machines import Machines, Workers
from rhetra.batch.parsing import Parsing, cannot_resume
from rhetra.cli import options, pairs
from rhetra.cli.console import LONG_PARSING, Bar, Failures
from rhetra.cli.corpus_run import reporting_run
from rhetra.cli.outputs import DRAWING, choose_target, draw
from rhetra.errors import WrongCallError
from rhetra.formats.registry import FORMATS
from rhetra.inputs.corpus import Corpus
from rhetra.inputs.pairs import is_rels
from rhetra.inputs.request import MAX_LENGTH

_RAY_ADDRESS = re.compile(r"auto|local|[\w.\[\]:-]+:\d+|ray://.+")


def parse(
    paths: options.Paths = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="A file, or a folder for a file a text.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            help=f"{DRAWING}, {', '.join(FORMATS)}.",
            show_default=f"the output's suffix, or {DRAWING}",
        ),
    ] = None,
    model: options.Model = None,
    paragraphs: options.Paragraphs = "auto",
    keep_units: Annotated[
        bool, typer.Option("--keep-units", help="Keep a treebank file's EDUs and sentences.")
    ] = False,
    keep_tree: Annotated[
        bool, typer.Option("--keep-tree", help="Keep its nodes and labels too, and add the rest.")
    ] = False,
    input_format: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    resume: options.Resume = False,
    jobs: options.Jobs = None,
    ray: Annotated[
        bool,
        typer.Option(
            "--ray",
            help="Run on Ray. Follow it with a cluster's address, HOST:PORT or auto; with none, "
            "use $RAY_ADDRESS or start a Ray here.",
        ),
    ] = False,
    device: options.Device = "cpu",
    max_length: options.MaxLength = MAX_LENGTH,
) -> None:
    """Find the EDUs, the RST tree and the topic chains of texts; or label a .rels file's pairs."""
    if paths and all(map(is_rels, paths)):
        pairs.refuse_options(
            {
                "--from": input_format,
                "--paragraphs": paragraphs != "auto",
                "--keep-tree": keep_tree,
                "--split": split,
                "--text-field": text_field,
                "--id-field": id_field,
                "--resume": resume,
                "--ray": ray,
            }
        )
        pairs.label(paths, output, format, Machines(model, jobs, device, max_length), encoding)
        return
    cluster = None
    if ray:
        paths, cluster = _on_ray(paths or [], device, jobs)
    failures = Failures()
    corpus = Corpus(
        options.or_standard_input(paths),
        format=input_format,
        encoding=encoding,
        split=split,
        text_field=text_field,
        id_field=id_field,
        on_error=failures.report,
    )
    machines = Machines(model, jobs, device, max_length, cluster)
    parsing = Parsing(machines, paragraphs, keep_units, completes=keep_tree)
    bar = Bar("Parsing", long_from=LONG_PARSING)
    target = choose_target(output, format, bar)
    if target is None:
        if resume:
            raise cannot_resume()
        with bar, closing(parsing.results(parsing.open(corpus, bar.show), as_it_is)) as documents:
            draw(documents, bar)
    elif isinstance(target, str) and grows(target, format):
        with reporting_run(target, "parsed", resume, bar) as watcher:
            parsing.write(corpus, target, format, resume, watcher)
    else:
        with bar:
            parsing.write(corpus, target, format, resume, bar.show)
    failures.exit_if_any()


def _on_ray(arguments: list[str], device: str, jobs: int | None) -> tuple[list[str], Workers]:
    """Typer has no option whose value may be left out, so the address arrives among the paths."""
    require_extra("ray", "--ray")
    if device != "cpu":
        raise WrongCallError("--ray runs on CPUs; for GPUs, use rhetra.integrations.ray in Python.")
    addresses = [a for a in arguments if _RAY_ADDRESS.fullmatch(a) and not os.path.exists(a)]
    if len(addresses) > 1:
        raise WrongCallError(f"--ray takes one address, but got {' and '.join(addresses)}.")
    address = addresses[0] if addresses else os.environ.get("RAY_ADDRESS") or "local"
    if "://" in address:
        raise WrongCallError(
            f"Ray Data does not run through {address}; run this on one of the cluster's machines, "
            "with --ray auto."
        )
    from rhetra.integrations.ray_run import on_ray

    paths = [argument for argument in arguments if argument not in addresses]
    return paths, partial(on_ray, address=address, jobs=jobs)
