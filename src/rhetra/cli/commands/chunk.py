"""`rhetra chunk`"""

from dataclasses import asdict
from typing import Annotated, Literal

import typer
from rich.text import Text

from rhetra.analysis import chunks
from rhetra.cli import console, options
from rhetra.cli.batch import Batch
from rhetra.formats.json_format import dump_json
from rhetra.inference.loading import MAX_LENGTH
from rhetra.inputs.tables.records import Fields
from rhetra.render.terminal import harmless


def chunk(
    paths: options.Paths = None,
    max_size: Annotated[int, typer.Option(min=1, help="The largest size of a chunk.")] = 800,
    overlap: Annotated[int, typer.Option(min=0, help="How much of the last chunk to repeat.")] = 0,
    unit: Annotated[
        Literal["characters", "words"], typer.Option(help="What sizes count.")
    ] = "characters",
    as_json: options.Json = False,
    model: options.Model = None,
    paragraphs: options.Paragraphs = "auto",
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    max_length: options.MaxLength = MAX_LENGTH,
) -> None:
    """Cut texts into chunks where their discourse is loosest. --json gives a chunk a line."""
    if overlap >= max_size:
        raise console.WrongCallError("--overlap must be less than --max-size.")
    size: chunks.Size = len if unit == "characters" else lambda text: len(text.split())
    batch = Batch(paths or [], paragraphs, fields=Fields(text_field, id_field))
    parser = options.load_parser(model, jobs, device, max_length)
    terminal = console.results()
    with batch.bar:
        for document in batch.with_trees(parser):
            pieces = chunks.chunk(document, max_size, overlap=overlap, size=size)
            with batch.bar.aside():
                for index, piece in enumerate(pieces):
                    if as_json:
                        print(dump_json({"id": document.id, "chunk": index, **asdict(piece)}))
                        continue
                    name = f"{document.id or 'chunk'} {index + 1}/{len(pieces)}"
                    terminal.print(Text(harmless(f"{name}, {piece.start} to {piece.end}"), "bold"))
                    for nucleus in piece.context:
                        terminal.print(Text(f"depends on: {harmless(nucleus.text)}", "dim"))
                    print(*map(harmless, piece.text.splitlines()), "", sep="\n")
    batch.failures.exit_if_any()
