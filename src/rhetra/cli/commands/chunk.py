"""`rhetra chunk`"""

import json
from contextlib import closing
from typing import Annotated

import typer
from rich.text import Text

from rhetra.batch.chunking import Unit, chunk_corpus
from rhetra.batch.machines import Machines
from rhetra.batch.parsing import Parsing, cannot_resume
from rhetra.batch.result_lines import ChunkLines
from rhetra.cli import console, options
from rhetra.cli.console import LONG_PARSING, Bar, Failures
from rhetra.cli.corpus_run import reporting_run
from rhetra.cli.outputs import print_bytes
from rhetra.errors import WrongCallError
from rhetra.inputs.corpus import Corpus
from rhetra.inputs.request import MAX_LENGTH
from rhetra.render.terminal import harmless


def chunk(
    paths: options.Paths = None,
    max_size: Annotated[int, typer.Option(min=1, help="The largest size of a chunk.")] = 800,
    overlap: Annotated[int, typer.Option(min=0, help="How much of the last chunk to repeat.")] = 0,
    unit: Annotated[Unit, typer.Option(help="What sizes count.")] = "characters",
    output: Annotated[
        str | None, typer.Option("--output", "-o", help="A .jsonl file, for a chunk a line.")
    ] = None,
    resume: options.Resume = False,
    as_json: options.Json = False,
    model: options.Model = None,
    paragraphs: options.Paragraphs = "auto",
    input_format: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    max_length: options.MaxLength = MAX_LENGTH,
) -> None:
    """Cut texts into chunks where their discourse is loosest. --json gives a chunk a line."""
    if overlap >= max_size:
        raise WrongCallError("--overlap must be less than --max-size.")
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
    bar = Bar("Chunking", long_from=LONG_PARSING)
    if output is not None and output != "-":
        with reporting_run(output, "chunked", resume, bar) as watcher:
            chunk_corpus(
                corpus,
                output,
                max_size,
                overlap=overlap,
                unit=unit,
                resume=resume,
                model=model,
                paragraphs=paragraphs,
                jobs=jobs,
                device=device,
                max_length=max_length,
                progress=watcher,
            )
    elif resume:
        raise cannot_resume()
    else:
        machines = Machines(model, jobs, device, max_length)
        parsing = Parsing(machines, paragraphs, keep_units=True, keep_trees=True)
        reader, lines = parsing.open(corpus, bar.show), ChunkLines(max_size, overlap, unit)
        with bar, closing(parsing.results(reader, lines)) as results:
            for data in results:
                if as_json:
                    print_bytes(data, bar)
                else:
                    with bar.aside():
                        _print_for_people(data)
    failures.exit_if_any()


def _print_for_people(lines: bytes) -> None:
    terminal = console.results()
    for piece in map(json.loads, lines.splitlines()):
        name = f"{piece['id'] or 'chunk'} {piece['chunk'] + 1}/{piece['chunks']}"
        place = f"{piece['start']} to {piece['end']}"
        if pages := piece["pages"]:
            place += f", page {pages[0]}" if len(pages) == 1 else f", pages {pages[0]}–{pages[-1]}"
        terminal.print(Text(harmless(f"{name}, {place}"), "bold"))
        if piece["headings"]:
            terminal.print(Text(f"under: {harmless(' > '.join(piece['headings']))}", "dim"))
        for nucleus in piece["context"]:
            terminal.print(Text(f"depends on: {harmless(nucleus['text'])}", "dim"))
        print(*map(harmless, piece["text"].splitlines()), "", sep="\n")
