"""`rhetra summarize`"""

import warnings
from dataclasses import asdict
from itertools import pairwise
from typing import Annotated

import typer

from rhetra.analysis import summaries
from rhetra.cli import options
from rhetra.cli.batch import Batch
from rhetra.document import Document, name_of
from rhetra.errors import RhetraWarning
from rhetra.formats.json_format import dump_json
from rhetra.inference.loading import MAX_LENGTH
from rhetra.inputs.tables.records import Fields
from rhetra.render.terminal import harmless
from rhetra.span import Span


def summarize(
    paths: options.Paths = None,
    max_words: Annotated[int, typer.Option(min=1, help="The most words in a summary.")] = 60,
    cover_chains: Annotated[
        bool, typer.Option("--cover-chains", help="Take a clause from each main topic chain first.")
    ] = False,
    as_json: options.Json = False,
    model: options.Model = None,
    paragraphs: options.Paragraphs = "auto",
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    max_length: options.MaxLength = MAX_LENGTH,
) -> None:
    """Print the most nuclear clauses of texts, a text a line."""
    batch = Batch(paths or [], paragraphs, fields=Fields(text_field, id_field))
    parser = options.load_parser(model, jobs, device, max_length)
    has_names = batch.has_several
    with batch.bar:
        for document in batch.with_trees(parser):
            spans = summaries.summarize(document, max_words, cover_chains=cover_chains)
            if document.edus and not spans:
                warnings.warn(
                    f"The summary of {name_of(document)} is empty, since each of its clauses is "
                    "too long; raise --max-words.",
                    RhetraWarning,
                    stacklevel=1,
                )
            with batch.bar.aside():
                if as_json:
                    print(dump_json({"id": document.id, "spans": [asdict(span) for span in spans]}))
                else:
                    name = f"{document.id}: " if has_names and document.id is not None else ""
                    print(harmless(name + _joined(document, spans)))
    batch.failures.exit_if_any()


def _joined(document: Document, spans: list[Span]) -> str:
    """With … where something is left out."""
    text = "".join(span.text for span in spans[:1])
    for left, right in pairwise(spans):
        between = document.text[left.end : right.start]
        text += (" … " if between.strip() else between) + right.text
    return text
