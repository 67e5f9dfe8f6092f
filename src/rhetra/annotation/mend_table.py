"""The project's table of mended sentence breaks. The latest row has an annotator's sentences."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rhetra.annotation.edits import Work, topics_of
from rhetra.annotation.sentence_breaks import Starts, starts_of
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection

Owner = tuple[str, int]
"""An annotator's name, and a document's number."""


def starts(connection: "Connection", owner: Owner, id: str | None = None) -> Starts | None:
    """The sentences after the mend of this id, or else the latest; `None` if there is no such."""
    found = connection.execute(
        "SELECT starts FROM mends WHERE annotator = ? AND document = ? AND id = IFNULL(?, id) "
        "ORDER BY number DESC LIMIT 1",
        (*owner, id),
    ).fetchone()
    return tuple(json.loads(found[0])) if found else None


def name(connection: "Connection", owner: Owner, sentences: Starts) -> str:
    """The id of a mend that gave these sentences; empty for those that the document came with."""
    found = connection.execute(
        "SELECT id FROM mends WHERE annotator = ? AND document = ? AND starts = ?",
        (*owner, dump_json(sentences)),
    ).fetchone()
    return found[0] if found else ""


def add(connection: "Connection", owner: Owner, id: str, before: Work, after: Work) -> None:
    sentences = starts_of(after.proposed)
    connection.execute(
        "INSERT INTO mends (annotator, document, id, size, starts, before, after) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        (*owner, id, len(sentences), dump_json(sentences), _dumped(before), _dumped(after)),
    )


def undone(connection: "Connection", owner: Owner, id: str, now: Work, back: Work) -> Work | None:
    """The exact work from before a mend, if nothing has changed since. `back` is a guess at it."""
    found = connection.execute(
        "SELECT before FROM mends WHERE annotator = ? AND document = ? AND id = ? AND after = ?",
        (*owner, id, _dumped(now)),
    ).fetchone()
    before = json.loads(found[0]) if found else None
    if before is None or tuple(before["starts"]) != starts_of(back.proposed):
        return None
    topics = {index: topics_of(stored) for index, stored in before["topics"]}
    return Work(back.proposed, dict(before["targets"]), topics)


def _dumped(work: Work) -> str:
    fields: dict[str, Any] = {
        "starts": starts_of(work.proposed),
        "targets": sorted((i, target) for i, target in work.targets.items() if target is not None),
        "topics": [(i, [*map(asdict, own)]) for i, own in sorted(work.topics.items()) if own],
    }
    return dump_json(fields)
