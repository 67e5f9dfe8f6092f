"""The project's table of conflicts that wait for their annotator's choice.

It is made at the first conflict. Projects without it are whole, and releases that do not know it
pass over it, so the file's version is the same with and without it.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rhetra.annotation.edits import Topic
from rhetra.annotation.merging import Conflict, Slot, Value
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection

_TABLE = """
CREATE TABLE IF NOT EXISTS conflicts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, so a late choice hits no other
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    json TEXT NOT NULL
)
"""


def read(connection: "Connection", annotator: str) -> dict[int, dict[int, Conflict]]:
    """The annotator's conflicts, by their document's number and then by their own."""
    found: dict[int, dict[int, Conflict]] = {}
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'conflicts'").fetchone():
        for number, document, stored in connection.execute(
            "SELECT number, document, json FROM conflicts WHERE annotator = ? ORDER BY 2, 1",
            (annotator,),
        ):
            fields = json.loads(stored)
            base, late = _value(fields["base"]), _value(fields["late"])
            conflict = Conflict(Slot(*fields["slot"]), base, late, fields["tab"])
            found.setdefault(document, {})[number] = conflict
    return found


def add(
    connection: "Connection", annotator: str, document: int, conflicts: Iterable[Conflict]
) -> None:
    """Keep the conflicts, each under a new number."""
    for conflict in conflicts:
        connection.execute(_TABLE)
        connection.execute(
            "INSERT INTO conflicts (annotator, document, json) VALUES (?, ?, ?)",
            (annotator, document, dump_json(asdict(conflict))),
        )


def remove(connection: "Connection", numbers: Iterable[int]) -> None:
    """Forget conflicts that `read` gave."""
    for number in numbers:
        connection.execute("DELETE FROM conflicts WHERE number = ?", (number,))


def _value(stored: dict[str, Any] | int | None) -> Value:
    return Topic(**stored) if isinstance(stored, dict) else stored
