"""A search's hits as records and counts, and those as JSON Lines or CSV."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Literal

from rhetra.analysis.hits import Hit
from rhetra.document import genre_of
from rhetra.errors import InputError
from rhetra.formats.edu_table import spreadsheet_cell
from rhetra.metrics.table import Cell, Table

HIT_COLUMNS = (
    *("document", "genre", "relation", "nuclearity", "level", "confidence"),
    *("start", "end", "markers", "signals", "nuclei", "satellite"),
)
_NONE = "(none)"
# A hit may have several markers or signal types, and counts once for each.
_GROUPS: dict[str, Callable[[Hit], Iterable[object]]] = {
    "relation": lambda hit: [hit.relation],
    "nuclearity": lambda hit: [hit.nuclearity],
    "marker": lambda hit: hit.markers or [_NONE],
    "signal": lambda hit: {signal.type for signal in hit.signals} or [_NONE],
    "level": lambda hit: [hit.level],
    "genre": lambda hit: [genre_of(hit.document)],
    "document": lambda hit: [hit.document.id or _NONE],
}
GROUPS = tuple(_GROUPS)


def count_hits(hits: Iterable[Hit], by: str | Sequence[str]) -> Table:
    """How many hits there are of each relation, marker, genre and so on; the commonest first."""
    columns = tuple(dict.fromkeys([by] if isinstance(by, str) else by))
    for name in columns:
        if name not in _GROUPS:
            raise InputError(f"Hits cannot be counted by {name!r}; use {', '.join(GROUPS)}.")
    counts: Counter[tuple[str, ...]] = Counter()
    for hit in hits:
        counts.update(product(*(map(str, _GROUPS[name](hit)) for name in columns)))
    groups = sorted(counts, key=lambda group: (-counts[group], group))
    rows: list[tuple[Cell, ...]] = [(*group, counts[group]) for group in groups]
    return Table(f"Hits by {' and '.join(columns)}", (*columns, "hits"), tuple(rows))


def hit_record(hit: Hit) -> dict[str, object]:
    nuclei = [child.text for child in hit.children if child.role == "nucleus"]
    satellite = next((child.text for child in hit.children if child.role == "satellite"), None)
    signals = [f"{signal.type}:{signal.subtype}" for signal in hit.signals]
    cells = (
        *(hit.document.id, genre_of(hit.document), hit.relation, hit.nuclearity, hit.level),
        *(hit.confidence, hit.start, hit.end, list(hit.markers), signals, nuclei, satellite),
    )
    return dict(zip(HIT_COLUMNS, cells, strict=True))


def record_lines(
    records: Iterable[Mapping[str, object]], columns: Sequence[str], format: Literal["jsonl", "csv"]
) -> Iterator[bytes]:
    if format == "csv":
        yield "\ufeff".encode() + _csv_row(columns)  # the mark tells Excel that this is UTF-8
    for record in records:
        if format == "csv":
            yield _csv_row(" | ".join(c) if isinstance(c, list) else c for c in record.values())
        else:
            yield json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _csv_row(cells: Iterable[object]) -> bytes:
    row = io.StringIO()
    csv.writer(row).writerow(map(spreadsheet_cell, cells))
    return row.getvalue().encode(errors="replace")
