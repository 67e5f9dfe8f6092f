"""One annotator's links, topics and sentences. Nothing here can reach another's."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from rhetra.annotation import conflict_table, mend_table
from rhetra.annotation.database import transaction
from rhetra.annotation.edits import Edit, Mend, Work, topics_of
from rhetra.annotation.merging import Conflict, merge
from rhetra.annotation.project import Project, stored_document
from rhetra.annotation.sentence_breaks import Renumbering, Starts, starts_of, with_sentences
from rhetra.annotation.settings import read_settings
from rhetra.annotation.trees import operations
from rhetra.annotation.trees.history import History
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection

_EDITS_TO_UNDO = 1000
_CHANGES = ("links", "topics", "mend", "undoes", "redoes")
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
                "SELECT number, id, opening, IFNULL((SELECT size FROM mends WHERE annotator = :who "
                "AND document = d.number ORDER BY mends.number DESC), size), (SELECT COUNT(target) "
                "FROM sentences WHERE annotator = :who AND document = d.number) "
                "FROM documents AS d ORDER BY number",
                {"who": self.annotator},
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
            works = [self.work_in(connection, number) for (number,) in numbers]
        return [work for work in works if work.is_begun]

    def snapshot(self, document: int) -> Snapshot:
        """The work on a document, and the edits that can be undone."""
        with transaction(self.path) as connection:
            work = self.work_in(connection, document)
            rows = connection.execute(
                f"SELECT json FROM edits WHERE {_OWN} ORDER BY number DESC LIMIT ?",
                (self.annotator, document, _EDITS_TO_UNDO),
            ).fetchall()
            edits = [json.loads(edit) for (edit,) in reversed(rows)]
            # An edit that changed nothing is stored only so that it counts once.
            steps = [edit for edit in edits if any(map(edit.get, _CHANGES))]
            return Snapshot(work, self._revision(connection, document), steps)

    def revision(self, document: int) -> int:
        with transaction(self.path) as connection:
            self.original_in(connection, document)  # raises if the document is gone
            return self._revision(connection, document)

    def layout(self, document: int, starts: Starts) -> str:
        """The name that a page's edits give to these sentences, which a snapshot had."""
        with transaction(self.path) as connection:
            return mend_table.name(connection, (self.annotator, document), starts)

    def conflicts(self) -> list[OpenConflict]:
        """Those that wait for the annotator's choice, in all the documents."""
        found = []
        with transaction(self.path) as connection:
            for document, conflicts in conflict_table.read(connection, self.annotator).items():
                work = self.work_in(connection, document)
                found += [OpenConflict(*numbered, document, work) for numbered in conflicts.items()]
        return found

    def save(self, document: int, edits: Sequence[Edit]) -> Receipt:
        """Merge edits, oldest first, into the work on disk, and keep any conflict beside it."""
        with transaction(self.path, writes=True) as connection:
            return self.save_in(connection, document, edits)

    def apply(self, document: int, edit: Edit) -> int:
        """Save an edit whole, or raise `ConflictError` and save nothing. Gives the revision."""
        with transaction(self.path, writes=True) as connection:
            work = self.work_in(connection, document)
            current = self._current(connection, document, work, edit)
            if self._stored_edit(connection, document, edit.id) is None:
                work.check_seen(current)
            return self.save_in(connection, document, [edit]).revision

    def save_in(self, connection: "Connection", document: int, edits: Sequence[Edit]) -> Receipt:
        """As `save`, within a larger transaction."""
        self.work_in(connection, document)  # raises if the document is gone
        is_merged = has_new_conflict = False
        for are_mends, run in groupby(edits, key=lambda edit: edit.mend is not None):
            if are_mends:
                is_merged = True
                for edit in run:
                    self._mend(connection, document, edit)
            else:
                receipt = self._merge(connection, document, list(run))
                is_merged |= receipt.is_merged
                has_new_conflict |= receipt.has_new_conflict
        return Receipt(self._revision(connection, document), is_merged, has_new_conflict)

    def _merge(self, connection: "Connection", document: int, edits: list[Edit]) -> Receipt:
        work = self.work_in(connection, document)
        new: dict[str, Edit] = {}
        undone: dict[str, Edit] = {}
        for edit in edits:
            edit = self._current(connection, document, work, edit)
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
        return Receipt(revision, merged.edits != edits, has_new_conflict=bool(arisen))

    def _current(self, connection: "Connection", document: int, work: Work, edit: Edit) -> Edit:
        """The edit, checked, and over the sentences that the work has now."""
        seen = work.proposed
        if edit.layout is not None:
            starts = mend_table.starts(connection, (self.annotator, document), edit.layout)
            original = self.original_in(connection, document)
            seen = original if starts is None else with_sentences(original, starts)
        Work(seen, {}, {}).check_possible(edit)
        if starts_of(seen) == starts_of(work.proposed):
            return edit
        return Renumbering(seen, starts_of(work.proposed)).edit(edit)

    def _mend(self, connection: "Connection", document: int, edit: Edit) -> None:
        """Put a sentence break in or take it out, in the annotator's tree too."""
        assert edit.mend is not None
        work, owner = self.work_in(connection, document), (self.annotator, document)
        work.check_possible(edit)
        if self._stored_edit(connection, document, edit.id) is not None:
            return
        starts = set(starts_of(work.proposed))
        if (edit.mend.at in starts) == edit.mend.splits:
            self._write(connection, document, work, [replace(edit, mend=None)])
            return
        renumbering = Renumbering(work.proposed, tuple(sorted(starts ^ {edit.mend.at})))
        # Conflicts are named after the mend that is to be undone, which a redo stands for.
        mended, displaced = renumbering.work(work, tab=edit.redoes or edit.id)
        stored = conflict_table.read(connection, self.annotator).get(document, {})
        conflicts = [*map(renumbering.conflict, stored.values()), *displaced]
        if edit.undoes and (
            former := mend_table.undone(connection, owner, edit.undoes, work, mended)
        ):
            mended, conflicts = former, [c for c in conflicts if c.tab != edit.undoes]
        conflict_table.remove(connection, stored)
        conflict_table.add(connection, self.annotator, document, conflicts)
        mend_table.add(connection, owner, edit.id, work, mended)
        connection.execute(f"DELETE FROM sentences WHERE {_OWN}", owner)
        self.write_sentences(connection, document, mended, {*mended.targets, *mended.topics})
        self._write(connection, document, mended, [edit])
        _follow_in_tree(History(connection, *owner), edit.mend)

    def write_sentences(
        self, connection: "Connection", document: int, work: Work, indices: Iterable[int]
    ) -> None:
        """Store what the work has for these sentences, with no edit to undo."""
        for index in indices:
            topics = dump_json([asdict(topic) for topic in work.topics.get(index, ())])
            connection.execute(
                "REPLACE INTO sentences VALUES (?, ?, ?, ?, ?)",
                (self.annotator, document, index, work.targets.get(index), topics),
            )

    def _write(
        self, connection: "Connection", document: int, work: Work, edits: Sequence[Edit]
    ) -> None:
        for edit in edits:
            changed = {c.sentence for c in edit.links} | {c.sentence for c in edit.topics}
            self.write_sentences(connection, document, work, changed)
            connection.execute(
                "INSERT INTO edits (annotator, document, id, json) VALUES (?, ?, ?, ?)",
                (self.annotator, document, edit.id, dump_json(asdict(edit))),
            )

    def _stored_edit(self, connection: "Connection", document: int, id: str) -> Edit | None:
        found = connection.execute(
            f"SELECT json FROM edits WHERE {_OWN} AND id = ?", (self.annotator, document, id)
        ).fetchone()
        return Edit.from_dict(json.loads(found[0])) if found else None

    def original_in(self, connection: "Connection", document: int) -> Document:
        """As it was added."""
        found = connection.execute(
            "SELECT json FROM documents WHERE number = ?", (document,)
        ).fetchone()
        if found is None:
            raise InputError(f"The project has no document {document}; it may have been removed.")
        return stored_document(self.path, found[0])

    def work_in(self, connection: "Connection", document: int) -> Work:
        """Over the annotator's own sentences."""
        proposed = self.original_in(connection, document)
        if (starts := mend_table.starts(connection, (self.annotator, document))) is not None:
            proposed = with_sentences(proposed, starts)
        if proposed.links is not None and not read_settings(connection).proposes:
            proposed = replace(proposed, links=None)
        rows = connection.execute(
            f"SELECT sentence, target, topics FROM sentences WHERE {_OWN}",
            (self.annotator, document),
        ).fetchall()
        return Work(
            proposed,
            {index: target for index, target, _ in rows},
            {index: topics_of(json.loads(topics)) for index, _, topics in rows},
        )

    def _revision(self, connection: "Connection", document: int) -> int:
        counting = f"SELECT COUNT(*) FROM edits WHERE {_OWN}"
        return int(connection.execute(counting, (self.annotator, document)).fetchone()[0])


def _follow_in_tree(history: History, mend: Mend) -> None:
    if (head := history.step()) is not None and (mend.at in head.draft.sentences) != mend.splits:
        operation = operations.split_sentence if mend.splits else operations.join_sentences
        history.add(head.then(operation(head.draft, mend.at)))
