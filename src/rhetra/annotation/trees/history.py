"""The project's table of steps. Each holds a whole draft, and the latest is the annotator's tree.

No step is ever changed, but for its conflict being settled. Undo is a new step with an older draft.
"""

import json
import zlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from rhetra.annotation.trees.draft import Draft
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection

_OWN = "annotator = ? AND document = ?"


@dataclass(frozen=True)
class Step:
    """`undo` and `redo` are the numbers of the steps whose drafts those would bring back."""

    number: int
    draft: Draft
    undo: int | None = None
    redo: int | None = None

    def then(self, draft: Draft) -> "Step":
        """The next step. One that changes nothing is not worth an undo."""
        if draft == self.draft:
            return replace(self, number=self.number + 1)
        return Step(self.number + 1, draft, undo=self.number)


class History:
    """One annotator's steps in one document, within a transaction."""

    def __init__(self, connection: "Connection", annotator: str, document: int) -> None:
        self._connection, self._owner = connection, (annotator, document)

    def step(self, number: int | None = None) -> Step | None:
        """By default the latest."""
        found = self._connection.execute(
            f"SELECT step, draft, undo, redo FROM tree_steps WHERE {_OWN} "
            "AND step = IFNULL(?, step) ORDER BY step DESC LIMIT 1",
            (*self._owner, number),
        ).fetchone()
        if found is None:
            return None
        return Step(found[0], Draft.from_dict(json.loads(zlib.decompress(found[1]))), *found[2:])

    def add(
        self, step: Step, id: str | None = None, edit: str | None = None, conflicts: bool = False
    ) -> None:
        """Steps with no `id` are Rhetra's own. An edit that `conflicts` is only kept."""
        draft = step.draft
        packed = zlib.compress(dump_json(draft.to_dict()).encode())
        done = max(draft.done - len(draft.disputed), 0)
        self._connection.execute(
            "INSERT INTO tree_steps (annotator, document, step, id, edit, conflicts, undo, redo, "
            "size, done, draft) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *self._owner,
                *(step.number, id, edit, conflicts, step.undo, step.redo),
                *(draft.size, done, packed),
            ),
        )

    def has(self, id: str) -> bool:
        return bool(self._select("1", "id = ?", id))

    def is_begun(self) -> bool:
        return bool(self._select("1", "id IS NOT NULL LIMIT 1"))

    def ids_after(self, number: int) -> list[str | None]:
        return [id for (id,) in self._select("id", "step > ? AND NOT conflicts", number)]

    def actions_after(self, number: int) -> list[dict[str, Any]]:
        edits = self._select("edit", "step > ? AND edit IS NOT NULL AND NOT conflicts", number)
        return [json.loads(edit)["action"] for (edit,) in edits]

    def conflicts(self) -> dict[int, dict[str, Any]]:
        """By its step, each edit that waits for the annotator's choice."""
        return {step: json.loads(edit) for step, edit in self._select("step, edit", "conflicts")}

    def settle(self, number: int) -> None:
        self._connection.execute(
            f"UPDATE tree_steps SET conflicts = 0 WHERE {_OWN} AND step = ?", (*self._owner, number)
        )

    def _select(self, columns: str, condition: str, *values: object) -> list[Any]:
        query = f"SELECT {columns} FROM tree_steps WHERE {_OWN} AND {condition}"
        return self._connection.execute(query, (*self._owner, *values)).fetchall()
