"""One annotator's trees. Nothing here can reach another's."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from rhetra.annotation.database import transaction
from rhetra.annotation.edits import Edit, Mend
from rhetra.annotation.project import Project
from rhetra.annotation.sentence_breaks import starts_of
from rhetra.annotation.settings import read_settings
from rhetra.annotation.store import WorkStore
from rhetra.annotation.trees import operations
from rhetra.annotation.trees.actions import Action, TreeEdit
from rhetra.annotation.trees.advice import Adviser, Advisers
from rhetra.annotation.trees.conversion import anchored, document_of, draft_of
from rhetra.annotation.trees.draft import Branch, Draft
from rhetra.annotation.trees.history import History, Step
from rhetra.annotation.trees.inventory import GUM, Inventory
from rhetra.annotation.trees.rebasing import rebase
from rhetra.document import Document
from rhetra.errors import InputError, ModelError, RhetraWarning
from rhetra.formats.json_format import dump_json
from rhetra.inference.network import Label
from rhetra.tree import inner_rows

if TYPE_CHECKING:
    from sqlite3 import Connection


class TreeWork(NamedTuple):
    """A document over the annotator's sentences, and their tree for it."""

    proposed: Document
    draft: Draft
    inventory: Inventory
    is_begun: bool

    @property
    def is_finished(self) -> bool:
        return self.draft.is_finished

    def document(self) -> Document:
        """With the tree as it stands, proposals included, and with no links."""
        return replace(document_of(self.proposed, self.draft, self.inventory), links=None)


class TreeConflict(NamedTuple):
    """An edit that would have undone another tab's. `at` is an offset near what it changes."""

    step: int
    summary: str
    at: int


class TreeSnapshot(NamedTuple):
    """What the page needs to show a document."""

    work: TreeWork
    step: Step
    conflicts: list[TreeConflict]
    can_propose: bool


class TreeProgress(NamedTuple):
    """`size` and `done` count boundaries between EDUs."""

    size: int
    done: int
    is_begun: bool
    conflicts: int


class TreeStore:
    """Reads and saves one annotator's trees. Documents are given by their number in the project."""

    def __init__(self, project: Project, annotator: str) -> None:
        self.path, self.annotator = project.path, annotator
        self._links = WorkStore(project, annotator)
        self._advisers = Advisers(project.settings().model)
        self._is_final = annotator in project.adjudicators()

    def progress(self) -> dict[int, TreeProgress]:
        """For each document that has been opened."""
        with transaction(self.path) as connection:
            # With MAX, SQLite takes the bare columns from the row that has it.
            rows = connection.execute(
                "SELECT document, size, done, COUNT(id), SUM(conflicts), MAX(step) FROM tree_steps "
                "WHERE annotator = ? GROUP BY document",
                (self.annotator,),
            )
            return {row[0]: TreeProgress(row[1], row[2], bool(row[3]), row[4]) for row in rows}

    def last_edited(self) -> int | None:
        with transaction(self.path) as connection:
            found = connection.execute(
                "SELECT document FROM tree_steps WHERE annotator = ? AND id IS NOT NULL "
                "ORDER BY rowid DESC LIMIT 1",
                (self.annotator,),
            ).fetchone()
        return found[0] if found else None

    def works(self) -> list[TreeWork]:
        """For each document that has been opened, or that came with a tree.

        Looking at a file's tree adds no proposals to it here.
        """
        with transaction(self.path) as connection:
            numbers = connection.execute("SELECT number FROM documents ORDER BY 1").fetchall()
            works = []
            for (number,) in numbers:
                if (work := self.work_in(connection, number)) is None:
                    continue
                if not work.is_begun and not self._is_final:
                    work = work._replace(draft=self._given_draft(connection, number, work.proposed))
                works.append(work)
            return works

    def work(self, document: int) -> TreeWork | None:
        with transaction(self.path) as connection:
            return self.work_in(connection, document)

    def work_in(self, connection: "Connection", document: int) -> TreeWork | None:
        source = self._links.work_in(connection, document).proposed
        history = History(connection, self.annotator, document)
        if (head := history.step()) is None and source.tree is None:
            return None
        draft = self._given_draft(connection, document, source) if head is None else head.draft
        return TreeWork(source, draft, _inventory(connection, source), history.is_begun())

    def snapshot(self, document: int) -> TreeSnapshot:
        """The first look at a document makes its first draft."""
        adviser = self._adviser(document)
        with transaction(self.path, writes=True) as connection:
            self._start_afresh(connection, document, adviser)
            head = self._head(connection, document, adviser)
            work = self.work_in(connection, document)
            assert work is not None
            conflicts = History(connection, self.annotator, document).conflicts()
        waiting = [
            TreeConflict(step, each["summary"], each["at"]) for step, each in conflicts.items()
        ]
        return TreeSnapshot(work, head, waiting, can_propose=adviser is not None)

    def label_probs(self, document: int, start: int, cut: int, end: int) -> dict[Label, float]:
        """Empty where the project proposes nothing."""
        draft, adviser = self.snapshot(document).step.draft, self._adviser(document)
        return {} if adviser is None else adviser.label_probs(draft, start, cut, end)

    def save(self, document: int, edits: Sequence[tuple[str, TreeEdit]]) -> None:
        """Apply edits, each under its id and oldest first. One that was sent before counts once."""
        adviser = self._adviser(document)  # the slow part, so other writers do not wait for it
        with transaction(self.path, writes=True) as connection:
            history = History(connection, self.annotator, document)
            for id, edit in edits:
                if not id.isprintable():
                    raise InputError("An edit's id must be printable.")
                if not history.has(id):
                    self._apply(connection, document, id, edit, adviser)

    def _follow_sentences(self, connection: "Connection", document: int, id: str) -> None:
        """Mend the topic layer's sentences wherever the latest draft has others."""
        head = History(connection, self.annotator, document).step()
        assert head is not None
        wanted = set(head.draft.sentences)
        differing = wanted ^ set(starts_of(self._links.work_in(connection, document).proposed))
        mends = [Edit(f"{at}:{id}", mend=Mend(at, at in wanted)) for at in sorted(differing)]
        self._links.save_in(connection, document, mends)

    def _apply(
        self,
        connection: "Connection",
        document: int,
        id: str,
        edit: TreeEdit,
        adviser: Adviser | None,
    ) -> None:
        history, action = History(connection, self.annotator, document), edit.action
        head = self._head(connection, document, adviser)
        source = self._links.work_in(connection, document).proposed
        inventory = _inventory(connection, source)
        seen = head if edit.base == head.number else history.step(edit.base)
        if seen is None:
            raise InputError("The edit was made on a tree that this project does not have.")
        action.check(seen.draft, source.text, inventory)
        # One tab's edits share a base only in an outage.
        is_alone = all(_tab(other) == _tab(id) for other in history.ids_after(seen.number))
        stored = {**asdict(edit), "summary": action.summary}

        revisits = action.kind in ("undo", "redo")
        if revisits and is_alone:
            step = _revisit(history, head, action)
        elif action.kind in ("keep_saved", "use_late"):
            step = head.then(_settle(history, head.draft, action))
        else:
            before = anchored(seen.draft)
            edited = _revisit(history, seen, action).draft if revisits else action.applied(before)
            if seen is not head:
                rebased = rebase(before, edited, anchored(head.draft))
                if is_alone:
                    rebased = rebased.knowing(_foreseen(history, seen))
                if rebased.contested:
                    stored |= {"at": rebased.contested[0], "edited": edited.to_dict()}
                    history.add(head.then(head.draft), id, dump_json(stored), conflicts=True)
                    return
                edited = rebased.draft
            step = head.then(edited)
        if adviser and (action.kind == "propose" or (edit.proposes and action.invites_proposals)):
            step = head.then(adviser.propose(step.draft, inventory))
        history.add(step, id, dump_json(stored))
        if step.draft.sentences != head.draft.sentences:
            self._follow_sentences(connection, document, id)

    def _head(self, connection: "Connection", document: int, adviser: Adviser | None) -> Step:
        """The latest step, with only such proposals as the project's settings allow now."""
        history = History(connection, self.annotator, document)
        head = history.step()
        if head is None:
            head = Step(0, self._first_draft(connection, document, adviser))
            history.add(head)
        if self._proposes(connection, document):
            inventory = _inventory(connection, self._links.original_in(connection, document))
            allowed = [b if b.is_fixed else inventory.fitted(b) for b in head.draft.branches]
        else:
            allowed = [branch for branch in head.draft.branches if branch.is_fixed]
        if tuple(allowed) != head.draft.branches:
            head = replace(head, number=head.number + 1, draft=head.draft.with_branches(allowed))
            history.add(head)
        return head

    def _start_afresh(
        self, connection: "Connection", document: int, adviser: Adviser | None
    ) -> None:
        """A tree that was only looked at follows the project's model, relations and proposing."""
        history = History(connection, self.annotator, document)
        if (head := history.step()) is None or history.is_begun() or self._is_final:
            return
        if adviser is None and self._proposes(connection, document):
            return  # the model is gone, and its proposals are better than none
        if (draft := self._first_draft(connection, document, adviser)) != head.draft:
            history.add(Step(head.number + 1, draft))

    def _first_draft(
        self, connection: "Connection", document: int, adviser: Adviser | None
    ) -> Draft:
        source = self._links.work_in(connection, document).proposed
        draft = self._given_draft(connection, document, source)
        if adviser is not None:
            return _proposed(draft, source, adviser, _inventory(connection, source))
        if self._proposes(connection, document):
            return draft
        return draft.with_branches(branch for branch in draft.branches if branch.is_fixed)

    def _given_draft(self, connection: "Connection", document: int, source: Document) -> Draft:
        """What the file had, and an EDU at each sentence break that the annotator has put in."""
        original = starts_of(self._links.original_in(connection, document))
        return reduce(operations.split, set(starts_of(source)) - set(original), draft_of(source))

    def _proposes(self, connection: "Connection", document: int) -> bool:
        found = connection.execute("SELECT proposer FROM documents WHERE number = ?", (document,))
        return found.fetchone() != ("none",) and read_settings(connection).proposes

    def _adviser(self, document: int) -> Adviser | None:
        """A model that cannot be loaded must not keep anyone from saving."""
        with transaction(self.path) as connection:
            source = self._links.work_in(connection, document).proposed
            if not self._proposes(connection, document):
                return None
        try:
            return self._advisers.of(source)
        except ModelError as error:
            warnings.warn(f"Nothing is proposed. {error}", RhetraWarning, stacklevel=1)
            return None


def _proposed(draft: Draft, source: Document, adviser: Adviser, inventory: Inventory) -> Draft:
    """A file's EDUs stand, and so does its whole tree, even if a parser made that."""
    if source.edus is None:
        draft = replace(draft, bounds=tuple(sorted({*draft.bounds, *adviser.edu_starts})))
    if sum(len(branch.cuts) for branch in draft.branches) == draft.size:
        return draft
    return adviser.propose(draft, inventory)


def _revisit(history: History, step: Step, action: Action) -> Step:
    """The step after `step` that undoes or redoes."""
    number = step.undo if action.kind == "undo" else step.redo
    if number is None or (other := history.step(number)) is None:
        return step.then(step.draft)
    if action.kind == "undo":
        return Step(step.number + 1, other.draft, undo=other.undo, redo=step.number)
    return Step(step.number + 1, other.draft, undo=step.number, redo=other.redo)


def _settle(history: History, saved: Draft, choice: Action) -> Draft:
    if choice.conflict is None or (late := history.conflicts().get(choice.conflict)) is None:
        return saved  # another tab has settled it
    history.settle(choice.conflict)
    if choice.kind == "keep_saved" or (seen := history.step(late["base"])) is None:
        return saved
    return rebase(anchored(seen.draft), Draft.from_dict(late["edited"]), saved).draft


def _foreseen(history: History, base: Step) -> set[Branch]:
    """What a tab showed of its held edits. It may change those, but not the others unawares."""
    return {
        Branch(tuple(branch["edges"]), branch["nuclearity"], branch["relation"])
        for action in history.actions_after(base.number)
        for branch in action["branches"]
    }


def _tab(id: str | None) -> str | None:
    return id and Edit(id).tab


def _inventory(connection: "Connection", source: Document) -> Inventory:
    own = inner_rows(source.tree) if source.tree else ()
    return (read_settings(connection).inventory or GUM).including(own)
