"""Bringing work that was done in copies of a project into one file, as adjudication needs it."""

from typing import TYPE_CHECKING

from rhetra.annotation import conflict_table
from rhetra.annotation.database import transaction
from rhetra.annotation.project import Project, stored_document
from rhetra.annotation.sentence_breaks import starts_of
from rhetra.errors import InputError

if TYPE_CHECKING:
    from sqlite3 import Connection

_OWN = "annotator = ? AND document = ?"
# All of one annotator's work on one document, but for their conflicts over links.
_COLUMNS = {
    "sentences": "sentence, target, topics",
    "edits": "id, time, json",
    "mends": "id, size, starts, before, after",
    "tree_steps": "step, id, time, edit, conflicts, undo, redo, size, done, draft",
}


def collect(project: Project, copy: Project) -> int:
    """Take each annotator's work that the copy has more of. Gives for how many documents."""
    if project.path.samefile(copy.path):
        raise InputError(f"{copy.path} is the project itself; name a copy of it.")
    adjudicators = {*copy.adjudicators(), *project.adjudicators()}
    names = [account.name for account in copy.accounts() if account.name not in adjudicators]
    own_names = [project.enrol(name).name for name in names]
    taken = 0
    with transaction(copy.path) as source, transaction(project.path, writes=True) as target:
        for number, id, json in source.execute("SELECT number, id, json FROM documents").fetchall():
            for name, own_name in zip(names, own_names, strict=True):
                if not (theirs := _edit_ids(source, (name, number))):
                    continue
                owner = own_name, _same_document(target, project, id, json, copy)
                if theirs <= (ours := _edit_ids(target, owner)):
                    continue
                if not ours <= theirs:
                    raise InputError(
                        f"{name} has worked on {id!r} in both {project.path} and {copy.path}, so "
                        "nothing was collected. Collect into a copy in which nobody has worked."
                    )
                _copy(source, (name, number), target, owner)
                taken += 1
    return taken


def _edit_ids(connection: "Connection", owner: tuple[str, int]) -> set[tuple[str, str]]:
    return set(
        connection.execute(
            f"SELECT id, time FROM edits WHERE {_OWN} "
            f"UNION SELECT id, time FROM tree_steps WHERE {_OWN} AND id IS NOT NULL",
            (*owner, *owner),
        )
    )


def _same_document(
    target: "Connection", project: Project, id: str, json: str, copy: Project
) -> int:
    found = target.execute("SELECT number, json FROM documents WHERE id = ?", (id,)).fetchone()
    if found is not None:
        ours, theirs = stored_document(project.path, found[1]), stored_document(copy.path, json)
        if (ours.text, starts_of(ours)) == (theirs.text, starts_of(theirs)):
            return int(found[0])
    raise InputError(
        f"{copy.path} has work on {id!r}, which {project.path} lacks or has with another text or "
        "other sentences, so nothing was collected. Add the same file to it first."
    )


def _copy(
    source: "Connection", worker: tuple[str, int], target: "Connection", owner: tuple[str, int]
) -> None:
    for table, columns in _COLUMNS.items():
        rows = source.execute(f"SELECT {columns} FROM {table} WHERE {_OWN} ORDER BY rowid", worker)
        places = ", ".join("?" * (len(columns.split()) + 2))
        target.execute(f"DELETE FROM {table} WHERE {_OWN}", owner)
        target.executemany(
            f"INSERT INTO {table} (annotator, document, {columns}) VALUES ({places})",
            ((*owner, *row) for row in rows),
        )
    conflict_table.remove(target, conflict_table.read(target, owner[0]).get(owner[1], {}))
    waiting = conflict_table.read(source, worker[0]).get(worker[1], {})
    conflict_table.add(target, *owner, waiting.values())
