"""One annotator's part of a project. Nothing here can reach another's."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

from rhetra.annotation.database import transaction
from rhetra.annotation.edits import Edit, Topic, Work
from rhetra.annotation.project import Project, stored_document
from rhetra.errors import InputError
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection

_EDITS_TO_UNDO = 1000
_OWN = "annotator = ? AND document = ?"


class Progress(NamedTuple):
    number: int
    id: str
    opening: str
    size: int
    decided: int


class Snapshot(NamedTuple):
    work: Work
    revision: int
    """How many edits there have been."""
    edits: list[dict[str, Any]]
    """The latest of them, oldest first."""


class WorkStore:
    def __init__(self, project: Project, annotator: str) -> None:
        self.path, self.annotator = project.path, annotator

    def progress(self) -> list[Progress]:
        with transaction(self.path) as connection:
            rows = connection.execute(
                "SELECT number, id, opening, size, (SELECT COUNT(target) FROM sentences "
                "WHERE annotator = ? AND document = number) FROM documents ORDER BY number",
                (self.annotator,),
            )
            return [Progress(*row) for row in rows]

    def last_edited(self) -> int | None:
        with transaction(self.path) as connection:
            found = connection.execute(
                "SELECT document FROM edits WHERE annotator = ? ORDER BY number DESC LIMIT 1",
                (self.annotator,),
            ).fetchone()
        return found[0] if found else None

    def works(self) -> list[Work]:
        """For each document that the annotator has begun."""
        with transaction(self.path) as connection:
            numbers = connection.execute(
                "SELECT DISTINCT document FROM sentences WHERE annotator = ? ORDER BY document",
                (self.annotator,),
            ).fetchall()
            works = [self._work(connection, number) for (number,) in numbers]
        return [work for work in works if work.is_begun]

    def snapshot(self, document: int) -> Snapshot:
        with transaction(self.path) as connection:
            work = self._work(connection, document)
            rows = connection.execute(
                f"SELECT json FROM edits WHERE {_OWN} ORDER BY number DESC LIMIT ?",
                (self.annotator, document, _EDITS_TO_UNDO),
            ).fetchall()
            edits = [json.loads(edit) for (edit,) in reversed(rows)]
            return Snapshot(work, self._revision(connection, document), edits)

    def apply(self, document: int, edit: Edit) -> int:
        """Put the edit on disk, whole or not at all, and give the new revision."""
        if not edit.id.isprintable():
            raise InputError("An edit's id must be printable.")
        own = (self.annotator, document)
        with transaction(self.path, writes=True) as connection:
            known = f"SELECT 1 FROM edits WHERE {_OWN} AND id = ?"
            if connection.execute(known, (*own, edit.id)).fetchone() is None:
                work = self._work(connection, document).after(edit)
                for index in {c.sentence for c in edit.links} | {c.sentence for c in edit.topics}:
                    topics = dump_json([asdict(topic) for topic in work.topics.get(index, ())])
                    connection.execute(
                        "REPLACE INTO sentences VALUES (?, ?, ?, ?, ?)",
                        (*own, index, work.targets.get(index), topics),
                    )
                connection.execute(
                    "INSERT INTO edits (annotator, document, id, json) VALUES (?, ?, ?, ?)",
                    (*own, edit.id, dump_json(asdict(edit))),
                )
            return self._revision(connection, document)

    def _work(self, connection: "Connection", document: int) -> Work:
        found = connection.execute(
            "SELECT json FROM documents WHERE number = ?", (document,)
        ).fetchone()
        if found is None:
            raise InputError(f"The project has no document {document}; it may have been removed.")
        rows = connection.execute(
            f"SELECT sentence, target, topics FROM sentences WHERE {_OWN}",
            (self.annotator, document),
        ).fetchall()
        return Work(
            stored_document(self.path, found[0]),
            {index: target for index, target, _ in rows},
            {index: tuple(Topic(**t) for t in json.loads(topics)) for index, _, topics in rows},
        )

    def _revision(self, connection: "Connection", document: int) -> int:
        counting = f"SELECT COUNT(*) FROM edits WHERE {_OWN}"
        return int(connection.execute(counting, (self.annotator, document)).fetchone()[0])
