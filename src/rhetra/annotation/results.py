"""What annotators have made, gathered from a project or from copies of it."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from rhetra.annotation.adjudication import Adjudication
from rhetra.annotation.edits import Topic, Work
from rhetra.annotation.project import Project, name_key
from rhetra.annotation.sentence_breaks import (
    Starts,
    shared_starts,
    starts_of,
    with_sentences,
    work_over,
)
from rhetra.annotation.store import WorkStore
from rhetra.annotation.trees.store import TreeStore, TreeWork
from rhetra.document import Document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.metrics.table import Table
from rhetra.text.positions import without_spaces

Works = Mapping[str, Sequence[Work]]
"""By annotator."""
TreeWorks = Mapping[str, Sequence[TreeWork]]
_Work = TypeVar("_Work", Work, TreeWork)
_EXPORT_INSTEAD = "Export each person's work with `rhetra annotate --export`, and give those files."


class Mark(NamedTuple):
    """A topic, with who marked it and in which sentence."""

    annotator: str
    sentence: int
    topic: Topic


def gather(projects: Sequence[Project], unfinished: bool, only: str | None = None) -> Works:
    """Each annotator's finished links. In other documents, proposals would pass for decisions.

    An adjudicator is no annotator, and is taken only by name.
    """

    def links_of(project: Project, name: str) -> list[Work]:
        store = WorkStore(project, name)
        _warn_of_conflicts(store)
        return store.works()

    return _gather(projects, links_of, unfinished, only, "document")


def gather_trees(
    projects: Sequence[Project], unfinished: bool, only: str | None = None, untouched: bool = False
) -> TreeWorks:
    """The same for trees. With `untouched`, a tree counts that stands as its file had it."""

    def trees_of(project: Project, name: str) -> list[TreeWork]:
        store = TreeStore(project, name)
        if conflicts := sum(each.conflicts for each in store.progress().values()):
            _warn_of_unsettled(name, conflicts, "trees")
        if name in project.adjudicators():  # what all agree on needs no edit of theirs
            judged = {c.final.proposed.id for c in Adjudication(project, name).cases() if c.trees}
            return [w for w in store.works() if w.is_begun or w.proposed.id in judged]
        return [w for w in store.works() if w.is_begun or (untouched and w.proposed.tree)]

    return _gather(projects, trees_of, unfinished, only, "tree")


def documents_of(links: Sequence[Work], trees: Sequence[TreeWork]) -> list[Document]:
    """One annotator's documents, each with the layers that they have made."""
    documents = {work.proposed.id: work.document() for work in links}
    for work in trees:
        document = work.document()
        if (linked := documents.get(document.id)) is not None:
            document = replace(with_sentences(document, starts_of(linked)), links=linked.links)
        documents[document.id] = document
    return list(documents.values())


def _gather(
    projects: Sequence[Project],
    works_of: Callable[[Project, str], list[_Work]],
    unfinished: bool,
    only: str | None,
    noun: str,
) -> dict[str, list[_Work]]:
    if len(projects) > 1:
        _check_copies(projects)
    names: dict[str, str] = {}
    found: dict[str, dict[str | None, list[_Work]]] = defaultdict(lambda: defaultdict(list))
    for project in projects:
        for account in project.accounts():
            is_named = only is not None and name_key(account.name) == name_key(only)
            if is_named or (only is None and account.name not in project.adjudicators()):
                name = names.setdefault(name_key(account.name), account.name)
                for work in works_of(project, account.name):
                    found[name][work.proposed.id].append(work)
    works: dict[str, list[_Work]] = {}
    for name, own in found.items():
        left = []
        for copies in own.values():
            taken = [work for work in copies if work.is_finished]
            if unfinished and not taken:
                taken = copies
            if taken:
                works.setdefault(name, []).append(_the_one(name, taken))
            else:
                left.append(copies[0].proposed)
        if left:
            warnings.warn(
                f"Left out {len(left)} {noun}(s) that {name} has not finished, such as "
                f"{name_of(left[0])}; --unfinished takes them as they stand.",
                RhetraWarning,
                stacklevel=2,
            )
    return works


def _warn_of_conflicts(store: WorkStore) -> None:
    if conflicts := store.conflicts():
        _warn_of_unsettled(store.annotator, len(conflicts), name_of(conflicts[0].work.proposed))


def _warn_of_unsettled(name: str, count: int, place: str) -> None:
    warnings.warn(
        f"{name} has not settled {count} conflict(s) between tabs, such as in {place}; what was "
        "saved first is taken. Their page lets them choose.",
        RhetraWarning,
        stacklevel=4,
    )


def _check_copies(projects: Sequence[Project]) -> None:
    """Topics are found by a document's name and offsets, so projects must agree on both."""
    known: dict[str, set[tuple[str | None, str]]] = defaultdict(set)
    for project in projects:
        documents = project.documents()
        for document in documents:
            earlier = known[without_spaces(document.text)]
            if earlier and (document.id, document.text) not in earlier:
                raise InputError(
                    f"{project.path}: an earlier project has the text of {name_of(document)} under "
                    f"another name, or with other white space. {_EXPORT_INSTEAD}"
                )
        for document in documents:
            known[without_spaces(document.text)].add((document.id, document.text))


def _the_one(name: str, copies: Sequence[_Work]) -> _Work:
    if any(copy != copies[0] for copy in copies):
        raise InputError(
            f"The projects hold different work by {name} on {name_of(copies[0].proposed)}. "
            f"{_EXPORT_INSTEAD}"
        )
    return copies[0]


def over_shared_sentences(projects: Sequence[Project], works: Works) -> Works:
    """Links are compared sentence by sentence, but each annotator may have mended other breaks."""
    originals = {d.id: starts_of(d) for project in projects for d in project.documents()}
    versions: dict[str | None, list[Starts]] = defaultdict(list)
    for work in (work for own in works.values() for work in own):
        versions[work.proposed.id].append(starts_of(work.proposed))
    shared = {id: shared_starts(originals[id], found) for id, found in versions.items()}
    return {
        name: [work_over(work, shared[work.proposed.id]) for work in own]
        for name, own in works.items()
    }


def marks_of(works: Works) -> dict[str | None, list[Mark]]:
    """The topic objects and events, by document id, in the order of their sentences."""
    marks: dict[str | None, list[Mark]] = {}
    for name, own in works.items():
        for work in own:
            marks.setdefault(work.proposed.id, []).extend(
                Mark(name, index, topic) for index, found in work.topics.items() for topic in found
            )
    return {id: sorted(found, key=lambda mark: mark.sentence) for id, found in marks.items()}


def proposals_for(works: Works) -> list[Document]:
    """The documents that were worked on, with the machine's links, where it proposed any."""
    proposed = {work.proposed.id: work.proposed for own in works.values() for work in own}
    return [document for document in proposed.values() if document.links is not None]


def progress_table(project: Project) -> Table:
    """How far each annotator is."""
    rows = []
    for account in project.accounts():
        progress = WorkStore(project, account.name).progress()
        finished = sum(each.decided == each.size for each in progress)
        begun = sum(0 < each.decided < each.size for each in progress)
        rows.append((account.name, finished, begun, sum(each.decided for each in progress)))
    return Table("Progress", ("annotator", "finished", "begun", "sentences decided"), tuple(rows))


def tree_progress_table(project: Project) -> Table:
    """How far each annotator's trees are. It has no rows until someone has begun one."""
    rows = []
    for account in project.accounts():
        begun = [p for p in TreeStore(project, account.name).progress().values() if p.is_begun]
        finished = sum(each.done == each.size for each in begun)
        if begun:
            rows.append((account.name, finished, len(begun) - finished, sum(p.done for p in begun)))
    return Table("Trees", ("annotator", "finished", "begun", "relations decided"), tuple(rows))
