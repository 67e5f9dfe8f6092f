"""Adding texts to a project, each with the links that a machine proposes."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

from rhetra._helpers.files import as_path, identity
from rhetra.annotation.database import is_copy_of
from rhetra.annotation.project import Project
from rhetra.annotation.proposals import Method, Proposer
from rhetra.annotation.settings import lasting_name
from rhetra.annotation.trees.inventory import inventory_of
from rhetra.document import Document
from rhetra.errors import InputError, RhetraWarning, WrongCallError
from rhetra.formats.losses import encodable
from rhetra.inputs.corpus import CorpusLike, CorpusReader, PathLike
from rhetra.inputs.items import Item
from rhetra.inputs.progress import Watcher
from rhetra.text.layout import ParagraphMode

_METHODS = ("parser", "similarity", "file", "none")


@dataclass(frozen=True)
class Additions:
    """What `add_to_project` did."""

    added: tuple[Document, ...]
    """With the proposals as their links."""
    passed_over: int
    """How many texts the project had already."""


def add_to_project(
    project: PathLike,
    corpus: CorpusLike,
    *,
    propose: Method = "parser",
    threshold: float | None = None,
    model: str | None = None,
    paragraphs: ParagraphMode = "auto",
    progress: Watcher | None = None,
) -> Additions:
    """Add texts to an annotation project, which is made if it is new.

    Texts that it has are passed over, so the same call goes on where it stopped. A `model` that
    knows trees proposes the project's from now on.
    """
    if propose not in _METHODS:
        raise WrongCallError(f"propose={propose!r} is unknown; use one of {', '.join(_METHODS)}.")
    path, proposer = as_path(project, "A project"), Proposer(propose, model, threshold)
    opened = Project(path) if path.exists() else None
    is_new = opened is None or not opened.proposers()
    reader = CorpusReader(corpus, progress, keep_units=True)
    # The project may lie in the folder of its texts.
    files = [file for file in reader.files() if not _is_same(file.path, path)]
    added, passed_over = [], 0
    for item in reader.items(files):
        id = encodable(item.place.as_posix() if item.request.id is None else str(item.request.id))
        try:
            if opened is not None and _has(opened, id, item):
                passed_over += 1
            else:
                proposed = proposer(replace(item.document, id=id), paragraphs)
                opened = opened or Project(path, create=True)
                opened.add(proposed, str(proposer))
                added.append(proposed)
                if item.document.links and propose != "file":
                    unused = f"{item.source}: its links are not used without --propose file."
                    warnings.warn(unused, RhetraWarning, stacklevel=2)
        except InputError as error:
            reader.fail(error, item)
        reader.tracker.advance(item.size)
    if is_new and opened is not None and opened.settings().inventory is None:
        opened.configure(inventory=inventory_of(added))
    if model is not None and opened is not None and added and proposer.knows_trees:
        opened.configure(model=lasting_name(model))
    return Additions(tuple(added), passed_over)


def _has(project: Project, id: str, item: Item) -> bool:
    """A file's id depends on the files beside it, so the project may know it by another."""
    text, taken = item.request.text, None
    for name in (id, *map(encodable, item.other_ids)):
        try:
            if project.has(name, text):
                return True
        except InputError as error:
            if len(name) >= len(id):  # a shorter name may well be another file's
                taken = taken or error
    if taken is not None:
        raise taken
    return False


def _is_same(file: Path | None, project: Path) -> bool:
    if file is None or identity(file) is None:
        return False
    return identity(file) == identity(project) or is_copy_of(file, project)
