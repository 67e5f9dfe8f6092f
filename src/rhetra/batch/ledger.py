"""Which of an input's texts an output already holds. It is kept on disk, so any number fit."""

import hashlib
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rhetra.errors import Error
from rhetra.inputs.items import Item

if TYPE_CHECKING:
    from sqlite3 import Cursor

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE earlier (line INTEGER PRIMARY KEY, stop, name, text, row, used DEFAULT 0);
CREATE INDEX by_content ON earlier (name, text, used);
CREATE TABLE seen (key PRIMARY KEY) WITHOUT ROWID;
"""
_IS_OUTDATED = "(name IS NULL OR name IN seen OR coalesce(row IN seen, 0))"


class Ledger:
    """A text is done if a result has its id and its key. Each result answers for one text only."""

    def __init__(self) -> None:
        import sqlite3  # some builds of Python lack it, and only corpus runs need it

        # With no name it is a temporary file, of which even `kill -9` leaves no trace.
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self.repeats = 0
        """How many texts have had the id of an earlier one."""
        self.first_repeat: Item | None = None

    def close(self) -> None:
        self._database.close()

    def add(self, lines: range, id: object, key: str) -> None:
        self._run(
            "INSERT INTO earlier (line, stop, name, text, row) VALUES (?, ?, ?, ?, ?)",
            *(lines.start, lines.stop, _digest(id), _digest(key), _row_key(id, key)),
        )

    def add_damaged(self, lines: range) -> None:
        self._run("INSERT INTO earlier (line, stop) VALUES (?, ?)", lines.start, lines.stop)

    def claim(self, item: Item, key: str) -> bool:
        """Note a text of the input, and say whether it is done."""
        id = item.request.id
        if not self._see(_digest(id)) and id is not None:
            self.repeats += 1
            self.first_repeat = self.first_repeat or item
        if item.is_numbered:
            self._see(_row_key(id, key))
        # A file's id changes when one of the same stem joins the corpus, or leaves it.
        text = _digest(key)
        return any(self._use(name, text) for name in (id, *item.other_ids))

    def outdated(self) -> Iterator[int]:
        """Once all texts are claimed: the lines, in order, that are damaged or superseded."""
        query = f"SELECT line, stop FROM earlier WHERE NOT used AND {_IS_OUTDATED} ORDER BY line"
        return (line for first, stop in self._run(query) for line in range(first, stop))

    def count_strangers(self) -> int:
        """Once all texts are claimed: the results that have nothing to do with any of them."""
        query = f"SELECT count(*) FROM earlier WHERE NOT used AND NOT {_IS_OUTDATED}"
        return int(self._run(query).fetchone()[0])

    def _use(self, id: object, text: bytes) -> bool:
        used = self._run(
            "UPDATE earlier SET used = 1 WHERE line = "
            "(SELECT line FROM earlier WHERE name = ? AND text = ? AND used = 0 LIMIT 1)",
            *(_digest(id), text),
        )
        return used.rowcount > 0

    def _see(self, key: bytes | None) -> bool:
        return self._run("INSERT OR IGNORE INTO seen VALUES (?)", key).rowcount > 0

    def _run(self, statement: str, *values: object) -> "Cursor":
        try:
            return self._database.execute(statement, values)
        except self._database.OperationalError as error:
            raise Error(
                f"The temporary folder cannot be written ({error}); make room there or set TMPDIR, "
                "and run again with --resume."
            ) from None


def _digest(value: object) -> bytes:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=16).digest()


def _row_key(id: object, text: str) -> bytes | None:
    """Stays the same for a numbered row when rows above it come or go."""
    table, _, number = str(id).rpartition(":")
    return _digest([table, text]) if number.isdecimal() else None
