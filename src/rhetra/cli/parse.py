"""`rhetra parse`"""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from rhetra.cli import options
from rhetra.cli.console import Bar
from rhetra.cli.outputs import DRAWING, Output, Result
from rhetra.cli.texts import Input, find_inputs, read_requests
from rhetra.document import Document
from rhetra.errors import Error, InputError
from rhetra.formats.registry import FORMATS
from rhetra.loading import MAX_LENGTH
from rhetra.parser import Request, attempt_all

_LONG_WORK = 4000  # bytes


def parse(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", help="Files or folders; - or nothing is standard input."
        ),
    ] = None,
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
    max_length: Annotated[
        int, typer.Option(min=1, help="The most characters in a text.")
    ] = MAX_LENGTH,
) -> None:
    """Find the EDUs, the RST tree and the topic chains of texts."""
    found = list(find_inputs(paths or []))
    inputs = [item for item in found if isinstance(item, Input)]
    destination = Output(output, format, [item.path for item in inputs if item.path])
    if len(inputs) > 1:
        destination.expect_several()
    parser = options.load_parser(model, jobs, device, max_length)
    for problem in found:
        if isinstance(problem, InputError):
            destination.fail(problem)
    places: deque[tuple[str, Path]] = deque()

    def requests_of(source: Input) -> list[Request]:
        try:
            found = read_requests(source, paragraphs, keep_units, max_length)
        except Error as error:
            destination.fail(error)
            return []
        if len(found) > 1:
            destination.expect_several()
        places.extend((source.name, place) for _, place in found)
        return [request for request, _ in found]

    def all_requests(bar: Bar) -> Iterator[Request]:
        for source in inputs:
            requests = requests_of(source)
            bar.grow(sum(len(request.text) for request in requests) - source.size)
            yield from requests

    def results(requests: Iterable[Request], bar: Bar) -> Iterator[Result]:
        for outcome in attempt_all(parser, requests, bar.advance):
            source, place = places.popleft()
            if isinstance(outcome, Document):
                yield Result(outcome, source, place)
            else:
                destination.fail(f"{source}: {outcome}")

    # One input is read first, since the size of standard input is not known before.
    alone = requests_of(inputs[0]) if len(inputs) == 1 else None
    total = sum(item.size for item in inputs) if alone is None else sum(len(r.text) for r in alone)
    with Bar("Parsing", total, is_long=total > _LONG_WORK) as bar:
        destination.write(results(all_requests(bar) if alone is None else alone, bar), bar)
    if destination.failures:
        raise typer.Exit(1)
