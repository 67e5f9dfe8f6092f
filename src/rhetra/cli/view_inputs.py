"""The documents that `rhetra view` shows: stored analyses as they are, and texts parsed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from rhetra._helpers.files import files_under
from rhetra.cli.batch import Batch
from rhetra.cli.console import Bar, Failures, WrongCallError
from rhetra.document import Document
from rhetra.errors import FormatError, InputError
from rhetra.formats.registry import PLAIN_TEXTS
from rhetra.inference.parser import Parser
from rhetra.inputs.corpora import Entry, find_entries, splits_of
from rhetra.inputs.finding import identity
from rhetra.text.positions import solid


@dataclass
class ViewInputs:
    load_parser: Callable[[], Parser]
    paragraphs: str
    max_length: int
    output: Path | None
    failures: Failures = field(default_factory=Failures)

    def documents(self, name: str | None, split: str | None, ids: Sequence[str]) -> list[Document]:
        entries = _treebank_entries(Path(name), split) if name and name != "-" else []
        if entries:
            named = [entry for entry in entries if entry.path.stem in ids]
            if ids and len(named) == len(ids):  # the rest of a corpus need not be read
                entries = named
            stored = [d for d in self._read(entries) if not ids or d.id in ids]
            found = [d if _is_analysed(d) else self._with_own_units(d) for d in stored]
        else:
            found = list(self._parsed(name, ids))
        if not self.failures.count and (absent := set(ids) - {d.id for d in found}):
            place = (name or "Standard input") + (f", split {split}," if split else "")
            raise InputError(
                f"{place} has no document {min(absent)!r}; leave out --id, and the viewer lists "
                "those that it has."
            )
        return found

    def stored(self, path: Path) -> list[Document]:
        return list(self._read(find_entries(path)))

    def gold_for(self, documents: Sequence[Document], path: Path) -> list[Document]:
        """Gold may be a whole corpus, of which only some documents were predicted."""
        gold = self.stored(path)
        ids, texts = {d.id for d in documents}, {solid(d.text) for d in documents}
        named = [d for d in gold if d.id is not None and d.id in ids]
        if len(named) == len(documents):
            return named
        return [d for d in gold if d.id in ids or solid(d.text) in texts] or gold

    def predictions(self, gold: Sequence[Document]) -> Iterator[Document]:
        """As in `rhetra eval`, the model is given the sentences of a corpus that has only links."""
        with Bar("Parsing", len(gold), long_from=1) as bar:
            for document in gold:
                sentences = None if document.edus else document.sentences
                yield self.load_parser()(document.text, id=document.id, sentences=sentences)
                bar.advance()

    def _with_own_units(self, document: Document) -> Document:
        return self.load_parser()(
            document.text, id=document.id, sentences=document.sentences, edus=document.edus
        )

    def _read(self, entries: Sequence[Entry]) -> Iterator[Document]:
        self._refuse_overwriting(entry.path for entry in entries)
        with Bar("Reading", len(entries), long_from=10) as bar:
            for entry in entries:
                try:
                    yield from entry.read()
                except (FormatError, InputError) as error:
                    self.failures.report(error)
                bar.advance()

    def _parsed(self, name: str | None, ids: Sequence[str]) -> Iterator[Document]:
        batch = Batch([name] if name else [], self.paragraphs, keep_units=True)
        self.failures = batch.failures
        self._refuse_overwriting(source.path for source in batch.inputs if source.path)
        items = (item for item in batch.items(self.max_length) if not ids or item.request.id in ids)
        with batch.bar:
            for is_done, group in groupby(items, lambda item: _is_analysed(item.stored)):
                if is_done:
                    yield from (item.stored for item in group if item.stored)
                else:
                    yield from (d for _, d in batch.in_threads(self.load_parser(), group))

    def _refuse_overwriting(self, paths: Iterator[Path]) -> None:
        if self.output and (own := identity(self.output)) and own in map(identity, paths):
            raise WrongCallError(
                f"{self.output} is an input, and would be overwritten; choose another."
            )


def _is_analysed(document: Document | None) -> bool:
    return document is not None and (document.tree is not None or document.links is not None)


def _treebank_entries(path: Path, split: str | None) -> list[Entry]:
    """Nothing, unless a split is asked for or the path is a folder mostly of treebank files."""
    if split is not None:
        return find_entries(path, split)
    try:
        entries = find_entries(path) if path.is_dir() else []
    except InputError:
        return []
    texts = [file for file in files_under(path) if file.suffix.lower() in PLAIN_TEXTS]
    return entries if splits_of(entries) or len(entries) >= len(texts) else []
