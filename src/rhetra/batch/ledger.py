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
CREATE TABLE earlier (line INTEGER PRIMARY KEY, name, text, row, used DEFAULT 0);
CREATE INDEX by_content ON earlier (name, text, used);
CREATE TABLE seen (key PRIMARY KEY) WITHOUT ROWID;
"""
_IS_OUTDATED = "(name IS NULL OR name IN seen OR coalesce(row IN seen, 0))"


class Ledger:
    """A text is done if a line has its id and its text. Each line answers for one text only."""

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

    def add(self, line: int, id: object, text: str) -> None:
        self._run(
            "INSERT INTO earlier (line, name, text, row) VALUES (?, ?, ?, ?)",
            *(line, _digest(id), _digest(text), _row_key(id, text)),
        )

    def add_damaged(self, line: int) -> None:
        self._run("INSERT INTO earlier (line) VALUES (?)", line)

    def claim(self, item: Item) -> bool:
        """Note a text of the input, and say whether it is done."""
        id, text = item.request.id, item.request.text
        if not self._see(_digest(id)) and id is not None:
            self.repeats += 1
            self.first_repeat = self.first_repeat or item
        if item.is_numbered:
            self._see(_row_key(id, text))
        claimed = self._run(
            "UPDATE earlier SET used = 1 WHERE line = "
            "(SELECT line FROM earlier WHERE name = ? AND text = ? AND used = 0 LIMIT 1)",
            *(_digest(id), _digest(text)),
        )
        return claimed.rowcount > 0

    def outdated(self) -> Iterator[int]:
        """Once all texts are claimed: the lines, in order, that are damaged or superseded."""
        query = f"SELECT line FROM earlier WHERE NOT used AND {_IS_OUTDATED} ORDER BY line"
        return (line for (line,) in self._run(query))

    def count_strangers(self) -> int:
        """Once all texts are claimed: the lines that have nothing to do with any of them."""
        query = f"SELECT count(*) FROM earlier WHERE NOT used AND NOT {_IS_OUTDATED}"
        return int(self._run(query).fetchone()[0])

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
