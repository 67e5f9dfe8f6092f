"""What annotators have made, gathered from a project or from copies of it."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rhetra.annotation.edits import Topic, Work
from rhetra.annotation.project import Project, name_key
from rhetra.annotation.store import WorkStore
from rhetra.document import Document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.metrics.table import Table
from rhetra.text.positions import without_spaces

Works = Mapping[str, Sequence[Work]]
"""By annotator."""
_EXPORT_INSTEAD = "Export each person's work with `rhetra annotate --export`, and give those files."


class Mark(NamedTuple):
    """A topic, with who marked it and in which sentence."""

    annotator: str
    sentence: int
    topic: Topic


def gather(projects: Sequence[Project], unfinished: bool, only: str | None = None) -> Works:
    """Each annotator's finished documents. In the others, proposals would pass for decisions."""
    if len(projects) > 1:
        _check_copies(projects)
    names: dict[str, str] = {}
    found: dict[str, dict[str | None, list[Work]]] = defaultdict(lambda: defaultdict(list))
    for project in projects:
        for account in project.accounts():
            if only is None or name_key(account.name) == name_key(only):
                name = names.setdefault(name_key(account.name), account.name)
                store = WorkStore(project, account.name)
                _warn_of_conflicts(store)
                for work in store.works():
                    found[name][work.proposed.id].append(work)
    works: dict[str, list[Work]] = {}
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
                f"Left out {len(left)} document(s) that {name} has not finished, such as "
                f"{name_of(left[0])}; --unfinished takes them as they stand.",
                RhetraWarning,
                stacklevel=2,
            )
    return works


def _warn_of_conflicts(store: WorkStore) -> None:
    if conflicts := store.conflicts():
        warnings.warn(
            f"{store.annotator} has not settled {len(conflicts)} conflict(s) between tabs, such as "
            f"in {name_of(conflicts[0].work.proposed)}; what was saved first is taken. Their page "
            "lets them choose.",
            RhetraWarning,
            stacklevel=3,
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


def _the_one(name: str, copies: Sequence[Work]) -> Work:
    if any(copy != copies[0] for copy in copies):
        raise InputError(
            f"The projects hold different work by {name} on {name_of(copies[0].proposed)}. "
            f"{_EXPORT_INSTEAD}"
        )
    return copies[0]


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
