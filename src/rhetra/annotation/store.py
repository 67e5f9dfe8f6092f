"""One annotator's part of a project. Nothing here can reach another's."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

from rhetra.annotation import conflict_table
from rhetra.annotation.database import transaction
from rhetra.annotation.edits import Edit, Work, topics_of
from rhetra.annotation.merging import Conflict, merge
from rhetra.annotation.project import Project, stored_document
from rhetra.errors import InputError
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection

_EDITS_TO_UNDO = 1000
_OWN = "annotator = ? AND document = ?"


class DocumentProgress(NamedTuple):
    """A line in the list of documents. `size` and `decided` count sentences."""

    number: int
    id: str
    opening: str
    size: int
    decided: int


class Snapshot(NamedTuple):
    """What a page needs to open a document."""

    work: Work
    revision: int
    """How many edits there have been."""
    edits: list[dict[str, Any]]
    """The latest of them, oldest first."""


class Receipt(NamedTuple):
    """What became of edits that were saved."""

    revision: int
    is_merged: bool
    """Whether the result may differ from what the page that sent them shows."""
    has_new_conflict: bool


class OpenConflict(NamedTuple):
    """A conflict under its number, with its document's number and the work as it is saved."""

    number: int
    conflict: Conflict
    document: int
    work: Work


class WorkStore:
    """Reads and saves one annotator's work. Documents are given by their number in the project."""

    def __init__(self, project: Project, annotator: str) -> None:
        self.path, self.annotator = project.path, annotator

    def progress(self) -> list[DocumentProgress]:
        """For each document of the project."""
        with transaction(self.path) as connection:
            rows = connection.execute(
                "SELECT number, id, opening, size, (SELECT COUNT(target) FROM sentences "
                "WHERE annotator = ? AND document = number) FROM documents ORDER BY number",
                (self.annotator,),
            )
            return [DocumentProgress(*row) for row in rows]

    def last_edited(self) -> int | None:
        """The number of the document in which the annotator stopped."""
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
        """The work on a document, and the edits that can be undone."""
        with transaction(self.path) as connection:
            work = self._work(connection, document)
            rows = connection.execute(
                f"SELECT json FROM edits WHERE {_OWN} ORDER BY number DESC LIMIT ?",
                (self.annotator, document, _EDITS_TO_UNDO),
            ).fetchall()
            edits = [json.loads(edit) for (edit,) in reversed(rows)]
            # An edit that changed nothing is stored only so that it counts once.
            steps = [e for e in edits if e["links"] or e["topics"] or e["undoes"] or e["redoes"]]
            return Snapshot(work, self._revision(connection, document), steps)

    def conflicts(self) -> list[OpenConflict]:
        """Those that wait for the annotator's choice, in all the documents."""
        found = []
        with transaction(self.path) as connection:
            for document, conflicts in conflict_table.read(connection, self.annotator).items():
                work = self._work(connection, document)
                found += [OpenConflict(*numbered, document, work) for numbered in conflicts.items()]
        return found

    def save(self, document: int, edits: Sequence[Edit]) -> Receipt:
        """Merge edits, oldest first, into the work on disk, and keep any conflict beside it."""
        with transaction(self.path, writes=True) as connection:
            return self._save(connection, document, edits)

    def apply(self, document: int, edit: Edit) -> int:
        """Save an edit whole, or raise `ConflictError` and save nothing. Gives the revision."""
        with transaction(self.path, writes=True) as connection:
            work = self._work(connection, document)
            work.check_possible(edit)
            if self._stored_edit(connection, document, edit.id) is None:
                work.check_seen(edit)
            return self._save(connection, document, [edit]).revision

    def _save(self, connection: "Connection", document: int, edits: Sequence[Edit]) -> Receipt:
        work = self._work(connection, document)
        new: dict[str, Edit] = {}
        undone: dict[str, Edit] = {}
        for edit in edits:
            work.check_possible(edit)
            if self._stored_edit(connection, document, edit.id) is None:
                new.setdefault(edit.id, edit)
            if edit.undoes and (earlier := self._stored_edit(connection, document, edit.undoes)):
                undone[earlier.id] = earlier
        stored = conflict_table.read(connection, self.annotator).get(document, {})
        settled = {number for edit in new.values() for number in edit.settles}
        unsettled = [conflict for number, conflict in stored.items() if number not in settled]

        merged = merge(work, list(new.values()), unsettled, undone)

        self._write(connection, document, merged.work, merged.edits)
        staying = set(unsettled) & set(merged.conflicts)
        arisen = [conflict for conflict in merged.conflicts if conflict not in staying]
        conflict_table.remove(connection, [n for n, c in stored.items() if c not in staying])
        conflict_table.add(connection, self.annotator, document, arisen)
        revision = self._revision(connection, document)
        return Receipt(revision, merged.edits != list(edits), has_new_conflict=bool(arisen))

    def _write(
        self, connection: "Connection", document: int, work: Work, edits: Sequence[Edit]
    ) -> None:
        own = (self.annotator, document)
        for edit in edits:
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

    def _stored_edit(self, connection: "Connection", document: int, id: str) -> Edit | None:
        found = connection.execute(
            f"SELECT json FROM edits WHERE {_OWN} AND id = ?", (self.annotator, document, id)
        ).fetchone()
        return Edit.from_dict(json.loads(found[0])) if found else None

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
            {index: topics_of(json.loads(topics)) for index, _, topics in rows},
        )

    def _revision(self, connection: "Connection", document: int) -> int:
        counting = f"SELECT COUNT(*) FROM edits WHERE {_OWN}"
        return int(connection.execute(counting, (self.annotator, document)).fetchone()[0])
