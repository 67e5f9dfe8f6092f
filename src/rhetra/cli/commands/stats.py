"""`rhetra stats`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from rhetra.batch.describing import bridge_statistics, corpus_statistics
from rhetra.cli import console, options
from rhetra.cli.console import LONG_READING, Bar, Failures
from rhetra.inputs.corpus import Corpus, read


def stats(
    path: Annotated[Path, typer.Argument(help="A file, a folder or a corpus.")],
    encoding: options.Encoding = None,
    split: options.Split = None,
    links: Annotated[
        Path | None, typer.Option(help="A corpus, such as EDTC, with topic links for the trees.")
    ] = None,
    bridge: Annotated[
        bool, typer.Option("--bridge", help="List each link and chain with its place in the tree.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Describe a corpus, by split: sizes, labels, depths, and how its chains lie in its trees."""
    failures = Failures()
    corpus = Corpus(path, encoding=encoding, split=split, on_error=failures.report)
    linked = None if links is None else read(links, encoding=encoding)
    describe = bridge_statistics if bridge else corpus_statistics
    with Bar("Reading", long_from=LONG_READING) as bar:
        tables = describe(corpus, links=linked, progress=bar.show)
    if not tables:
        failures.exit_if_any()
    if as_json and bridge:
        print(json.dumps({name: table.records() for name, table in tables.items()}, indent=1))
    elif as_json:
        parts = tables["sizes"].columns[1:] if tables else ()
        by_part = {
            part: {name: {row[0]: row[column] for row in t.rows} for name, t in tables.items()}
            for column, part in enumerate(parts, start=1)
        }
        print(json.dumps(by_part, indent=1))
    else:
        for table in tables.values():
            console.print_table(table)
    failures.exit_if_any()
