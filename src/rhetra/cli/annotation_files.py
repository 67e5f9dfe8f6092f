"""The files that go into an annotation project, and those that come out of it or of a vote."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from rhetra.annotation.export import SUFFIXES, export, topics_file
from rhetra.annotation.project import Project
from rhetra.annotation.proposals import Proposer
from rhetra.annotation.results import Works, marks_of
from rhetra.cli.console import Bar, Failures, WrongCallError, messages
from rhetra.cli.texts import Input, find_inputs, read_requests
from rhetra.document import Document
from rhetra.errors import FormatError, InputError, RhetraWarning
from rhetra.formats.losses import encodable
from rhetra.formats.reading import read_file
from rhetra.formats.registry import FORMATS, format_of
from rhetra.inference.loading import MAX_LENGTH
from rhetra.render.terminal import harmless


def tell(message: str) -> None:
    messages.print(Text(harmless(message)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def add_texts(
    path: Path, names: Sequence[str], proposer: Proposer, paragraphs: str, failures: Failures
) -> None:
    """Texts that the project has are passed over, so the same command goes on where it stopped."""
    project = Project(path) if path.exists() else None
    found = list(_documents(names, path, failures))
    added, known = [], 0
    with Bar("Proposing links", sum(len(d.text) for _, d in found), long_from=4000) as bar:
        for source, document in found:
            try:
                if project is not None and project.has(str(document.id), document.text):
                    known += 1
                else:
                    proposed = proposer(document, paragraphs)
                    project = project or Project(path, create=True)
                    project.add(proposed, str(proposer))
                    added.append(proposed)
                    if document.links and proposer.method != "file":
                        unused = f"{source.name}: its links are not used without --propose file."
                        warnings.warn(unused, RhetraWarning, stacklevel=1)
            except InputError as error:
                failures.report(f"{source.name}: {error}")
            bar.advance(len(document.text))
    if added:
        links = counted(sum(len(document.links or ()) for document in added), "proposed link")
        tell(f"Added {counted(len(added), 'document')} to {path}, with {links}.")
    if known:
        tell(f"Passed over {counted(known, 'document')} that {path} has already.")


def _documents(
    names: Sequence[str], project: Path, failures: Failures
) -> Iterator[tuple[Input, Document]]:
    for source in find_inputs(names):
        try:
            if isinstance(source, InputError):
                raise source
            if source.path is not None and _is_same(source.path, project):
                continue  # it may lie in the folder of its texts
            if source.path is not None and format_of(source.path):
                documents, name = read_file(source.path), source.path.stem
            else:
                ((request, place),) = read_requests(source, "auto", False, MAX_LENGTH)
                documents, name = [Document(text=request.text)], place.as_posix()
        except (FormatError, InputError) as error:
            failures.report(error)
            continue
        for number, document in enumerate(documents, start=1):
            unnamed = name if len(documents) == 1 else f"{name}-{number}"
            id = unnamed if document.id is None else str(document.id)
            yield source, replace(document, id=encodable(id))


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise WrongCallError(f"{path}: name a file that ends in one of {', '.join(SUFFIXES)}.")
    for written in (path, topics_file(path)):
        if any(_is_same(written, source) for source in inputs):
            raise WrongCallError(
                f"{written} is an input, and would be overwritten; choose another."
            )


def write_result(documents: Sequence[Document], works: Works, path: Path) -> None:
    if len(documents) > 1 and format_of(path) is FORMATS["json"]:
        raise WrongCallError(f"{path}: .json holds one document; write several as .jsonl or .tsv.")
    export(documents, marks_of(works), path)
    links = counted(sum(len(document.links or ()) for document in documents), "link")
    tell(f"Wrote {counted(len(documents), 'document')} with {links} to {path}.")


def _is_same(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)
