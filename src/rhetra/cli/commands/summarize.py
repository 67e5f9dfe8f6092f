"""`rhetra summarize`"""

import warnings
from contextlib import closing
from dataclasses import asdict
from itertools import pairwise
from typing import Annotated

import typer

from rhetra.analysis import summaries
from rhetra.batch.job import as_it_is
from rhetra.batch.machines import Machines
from rhetra.batch.parsing import Parsing
from rhetra.cli import options
from rhetra.cli.console import LONG_PARSING, Bar, Failures
from rhetra.document import Document, name_of
from rhetra.errors import RhetraWarning
from rhetra.formats.json_format import dump_json
from rhetra.inputs.corpus import Corpus
from rhetra.inputs.request import MAX_LENGTH
from rhetra.render.terminal import harmless
from rhetra.span import Span


def summarize(
    paths: options.Paths = None,
    max_words: Annotated[int, typer.Option(min=1, help="The most words in a summary.")] = 60,
    cover_chains: Annotated[
        bool, typer.Option("--cover-chains", help="Take something from each main topic chain.")
    ] = False,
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
    """Print the most telling sentences and clauses of texts, a text a line."""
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
    machines = Machines(model, jobs, device, max_length)
    parsing = Parsing(machines, paragraphs, keep_units=True, keep_trees=True)
    bar = Bar("Summarising", long_from=LONG_PARSING)
    reader = parsing.open(corpus, bar.show)
    has_names = reader.has_several
    with bar, closing(parsing.results(reader, as_it_is)) as documents:
        for document in documents:
            spans = summaries.summarize(document, max_words, cover_chains=cover_chains)
            if document.edus and not spans:
                warnings.warn(
                    f"The summary of {name_of(document)} is empty, since nothing short enough can "
                    "stand alone; raise --max-words.",
                    RhetraWarning,
                    stacklevel=1,
                )
            with bar.aside():
                if as_json:
                    print(dump_json({"id": document.id, "spans": [asdict(span) for span in spans]}))
                else:
                    name = f"{document.id}: " if has_names and document.id is not None else ""
                    print(harmless(name + _joined(document, spans)))
    failures.exit_if_any()


def _joined(document: Document, spans: list[Span]) -> str:
    """With … where something is left out."""
    text = "".join(span.text for span in spans[:1])
    for left, right in pairwise(spans):
        between = document.text[left.end : right.start]
        text += (" … " if between.strip() else between) + right.text
    return text
