"""`rhetra stats`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from rhetra.cli import console, options
from rhetra.document import Document
from rhetra.errors import FormatError, InputError
from rhetra.formats.corpora import find_entries, splits_of
from rhetra.metrics.statistics import corpus_tables


def stats(
    path: Annotated[Path, typer.Argument(help="A file, a folder or a corpus.")],
    split: options.Split = None,
    as_json: options.Json = False,
) -> None:
    """Describe a corpus: sizes, labels, depths and chain lengths, by split where it has any."""
    entries = find_entries(path, split)
    splits = splits_of(entries)
    parts: dict[str, list[Document]] = {name: [] for name in splits if len(splits) > 1}
    parts["all"] = []
    failures = console.Failures()
    with console.Bar("Reading", len(entries), long_from=10) as bar:
        for entry in entries:
            try:
                documents = entry.read()
            except (FormatError, InputError) as error:
                failures.report(error)
                documents = []
            for name in parts.keys() & {entry.split, "all"}:
                parts[name] += documents
            bar.advance()
    tables = corpus_tables(parts) if parts["all"] or not failures.count else {}
    if as_json:
        by_part = {
            part: {name: {row[0]: row[column] for row in t.rows} for name, t in tables.items()}
            for column, part in enumerate(parts, start=1)
        }
        print(json.dumps(by_part, indent=1))
    else:
        for table in tables.values():
            console.print_table(table)
    failures.exit_if_any()
