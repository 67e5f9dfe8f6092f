"""`rhetra parse`"""

from typing import Annotated

import typer

from rhetra.cli import options
from rhetra.cli.batch import Batch
from rhetra.cli.outputs import DRAWING, Output
from rhetra.formats.registry import FORMATS
from rhetra.loading import MAX_LENGTH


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
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    max_length: options.MaxLength = MAX_LENGTH,
) -> None:
    """Find the EDUs, the RST tree and the topic chains of texts."""
    batch = Batch(paths or [], paragraphs, keep_units)
    files = [source.path for source in batch.inputs if source.path]
    destination = Output(output, format, files, batch.failures)
    if len(batch.inputs) > 1:
        destination.expect_several()
    parser = options.load_parser(model, jobs, device, max_length)
    with batch.bar:
        destination.write(batch.parsed(parser), batch.bar)
    batch.failures.exit_if_any()
