"""Where annotators differ, and the final version that an adjudicator makes of their work.

The final version is stored like anyone's work. It starts as what the annotators have in common,
and follows that when one of them changes their mind, or another finishes.
"""

import json
import uuid
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from rhetra.annotation.database import transaction
from rhetra.annotation.edits import NO_LINK, Edit, Mend, Work
from rhetra.annotation.project import Project
from rhetra.annotation.sentence_breaks import shared_starts, starts_of, work_over
from rhetra.annotation.store import WorkStore
from rhetra.annotation.trees.comparison import common_draft
from rhetra.annotation.trees.draft import Draft
from rhetra.annotation.trees.history import History, Step
from rhetra.annotation.trees.rebasing import rebase
from rhetra.annotation.trees.store import TreeStore
from rhetra.formats.json_format import dump_json

if TYPE_CHECKING:
    from sqlite3 import Connection


class Case(NamedTuple):
    """One document. A layer that fewer than two annotators have finished has no versions."""

    number: int
    final: Work
    links: Mapping[str, Work]
    """By annotator, over the final version's sentences."""
    trees: Mapping[str, Draft]
    step: Step | None
    """The final tree."""

    def disputed_sentences(self) -> list[int]:
        """Those whose links differ, and any that the adjudicator has reopened."""
        return [
            index
            for index in range(len(self.final.proposed.sentences or ()) if self.links else 0)
            if len({work.targets.get(index) for work in self.links.values()}) > 1
            or self.final.targets.get(index) is None
        ]


class Adjudication:
    """The one place where a person is shown the others' work."""

    def __init__(self, project: Project, adjudicator: str) -> None:
        self._project, self._name = project, adjudicator
        self._links = WorkStore(project, adjudicator)

    def cases(self) -> list[Case]:
        """For each document in which there is something to compare."""
        stores = self._stores()
        found = (self._case(each.number, stores) for each in self._links.progress())
        return [case for case in found if case.links or case.trees]

    def case(self, document: int) -> Case:
        return self._case(document, self._stores())

    def _stores(self) -> list[tuple[WorkStore, TreeStore]]:
        project, adjudicators = self._project, self._project.adjudicators()
        names = [account.name for account in project.accounts() if account.name not in adjudicators]
        return [(WorkStore(project, name), TreeStore(project, name)) for name in names]

    def _case(self, document: int, stores: list[tuple[WorkStore, TreeStore]]) -> Case:
        with transaction(self._project.path, writes=True) as connection:
            links, trees = {}, {}
            for own_links, own_trees in stores:
                if (work := own_links.work_in(connection, document)).is_finished:
                    links[own_links.annotator] = work
                tree = own_trees.work_in(connection, document)
                if tree is not None and tree.is_begun and tree.is_finished:
                    trees[own_trees.annotator] = tree.draft
            links, trees = (links if len(links) > 1 else {}), (trees if len(trees) > 1 else {})
            sentences = {name: draft.sentences for name, draft in trees.items()}
            sentences |= {name: starts_of(work.proposed) for name, work in links.items()}
            if sentences:
                self._follow_sentences(connection, document, list(sentences.values()))
            final = self._links.work_in(connection, document)
            starts = starts_of(final.proposed)
            links = {name: work_over(work, starts) for name, work in links.items()}
            if links:
                final = self._follow_links(connection, document, final, list(links.values()))
            step = None
            if trees:
                common = replace(common_draft(list(trees.values())), sentences=starts)
                step = self._follow_tree(connection, document, common)
            return Case(document, final, links, trees, step)

    def _follow_sentences(
        self, connection: "Connection", document: int, versions: list[tuple[int, ...]]
    ) -> None:
        original = starts_of(self._links.original_in(connection, document))
        shared = shared_starts(original, versions)
        former = self._exchange(connection, document, "sentences", shared) or original
        mends = [
            Edit(uuid.uuid4().hex, mend=Mend(at, at in shared))
            for at in sorted(set(shared) ^ set(former))
        ]
        self._links.save_in(connection, document, mends)

    def _follow_links(
        self, connection: "Connection", document: int, final: Work, versions: list[Work]
    ) -> Work:
        """Links are remembered by offset, which a later mend does not change."""
        starts = starts_of(final.proposed)

        def offset(target: int | None) -> int | None:
            return target if target is None or target == NO_LINK else starts[target]

        choices = [{work.targets.get(i) for work in versions} for i in range(len(starts))]
        agreed = {i: own.pop() for i, own in enumerate(choices) if len(own) == 1}
        rows = [(starts[index], offset(target)) for index, target in agreed.items()]
        former = dict(self._exchange(connection, document, "links", rows) or ())
        changed = {
            index: agreed.get(index)
            for index, start in enumerate(starts)
            if offset(final.targets.get(index)) == former.get(start) != offset(agreed.get(index))
        }
        final = replace(final, targets={**final.targets, **changed})
        self._links.write_sentences(connection, document, final, changed)
        return final

    def _follow_tree(self, connection: "Connection", document: int, common: Draft) -> Step:
        history = History(connection, self._name, document)
        former = self._exchange(connection, document, "tree", common.to_dict())
        head, first = history.step(), history.step(0)
        if head is None or first is None:
            head = Step(0, common)
        elif former is None or Draft.from_dict(former) != common:
            seen = first.draft if former is None else Draft.from_dict(former)
            # There is no undoing this step: the annotators' earlier state is gone.
            head = Step(head.number + 1, rebase(seen, head.draft, common).draft)
        else:
            return head
        history.add(head)
        return head

    def _exchange(self, connection: "Connection", document: int, layer: str, agreed: object) -> Any:
        """Store what the annotators now have in common, and give what was stored before."""
        key, text = (self._name, document, layer), dump_json(agreed)
        found = connection.execute(
            "SELECT json FROM agreed WHERE adjudicator = ? AND document = ? AND layer = ?", key
        ).fetchone()
        if found != (text,):
            connection.execute("REPLACE INTO agreed VALUES (?, ?, ?, ?)", (*key, text))
        return found and json.loads(found[0])
