"""`rhetra stats`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from rhetra.analysis.bridge import has_bridge
from rhetra.cli import console, options
from rhetra.document import Document
from rhetra.errors import FormatError, InputError
from rhetra.formats.joining import add_links
from rhetra.inputs.corpora import find_entries, read, splits_of
from rhetra.metrics.bridge_tables import bridge_listings
from rhetra.metrics.statistics import corpus_tables


def stats(
    path: Annotated[Path, typer.Argument(help="A file, a folder or a corpus.")],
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
    if not parts["all"]:
        failures.exit_if_any()
    if links is not None:
        joined = dict(zip(map(id, parts["all"]), add_links(parts["all"], read(links)), strict=True))
        parts = {name: [joined[id(d)] for d in documents] for name, documents in parts.items()}
    if bridge and not any(map(has_bridge, parts["all"])):
        raise InputError(
            f"{path}: no document has both a tree and topic links; parse its texts, or give a "
            "treebank and --links."
        )
    tables = bridge_listings(parts["all"]) if bridge else corpus_tables(parts)
    if as_json and bridge:
        print(json.dumps({name: table.records() for name, table in tables.items()}, indent=1))
    elif as_json:
        by_part = {
            part: {name: {row[0]: row[column] for row in t.rows} for name, t in tables.items()}
            for column, part in enumerate(parts, start=1)
        }
        print(json.dumps(by_part, indent=1))
    else:
        for table in tables.values():
            console.print_table(table)
    failures.exit_if_any()
