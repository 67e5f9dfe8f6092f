"""`rhetra parse`"""

import os
import re
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from rhetra._helpers.extras import require_extra
from rhetra.batch.job import as_it_is
from rhetra.cli import options
from rhetra.cli.batch import Batch
from rhetra.cli.console import WrongCallError
from rhetra.cli.corpus_run import Machines, run_corpus
from rhetra.cli.outputs import DRAWING, Output, Result
from rhetra.formats.registry import FORMATS
from rhetra.inference.loading import MAX_LENGTH
from rhetra.inputs.tables.records import Fields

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
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Parse only what the .jsonl output lacks.")
    ] = False,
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
    """Find the EDUs, the RST tree and the topic chains of texts."""
    paths, address = _take_ray_address(paths or [], device) if ray else (paths or [], None)
    machines = Machines(model, device, max_length, jobs, address)
    resumed = Path(output) if resume and output else None
    batch = Batch(paths, paragraphs, keep_units, Fields(text_field, id_field), resumed)
    files = (source.path for source in batch.inputs if source.path)
    destination = Output(output, format, files, batch.failures)
    if len(batch.inputs) > 1:
        destination.expect_several()
    if (path := destination.growing_file) is not None:
        reading = f"--paragraphs {paragraphs}{' --keep-units' * keep_units}"
        run_corpus(batch, machines, path, resume, reading)
    elif resume:
        raise WrongCallError("--resume needs a .jsonl file to add to; give -o out.jsonl.")
    else:
        with batch.bar, closing(machines.parse(batch, batch.items(max_length), as_it_is)) as parsed:
            results = (Result(document, item.source, item.place) for item, document in parsed)
            destination.write(results, batch.bar)
    batch.failures.exit_if_any()


def _take_ray_address(arguments: list[str], device: str) -> tuple[list[str], str]:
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
    return [argument for argument in arguments if argument not in addresses], address
