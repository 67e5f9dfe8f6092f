"""The documents that `rhetra view` shows: stored analyses as they are, and texts parsed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rhetra.batch.machines import Machines, in_threads
from rhetra.batch.scoring import predict
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.formats.joining import add_links
from rhetra.inference.parser import Parser
from rhetra.inputs.corpus import Corpus, CorpusReader
from rhetra.inputs.items import Item
from rhetra.inputs.progress import Watcher
from rhetra.text.layout import ParagraphMode
from rhetra.text.positions import without_spaces


class Shown(NamedTuple):
    """The documents for a page or a figure, and the gold ones to set beside them."""

    documents: list[Document]
    gold: list[Document] | None


@dataclass(frozen=True, kw_only=True)
class Viewing:
    """What to show of a corpus, and what to set beside it."""

    machines: Machines
    paragraphs: ParagraphMode = "auto"
    ids: Sequence[str] = ()
    gold: Path | None = None
    links: Path | None = None
    predicts: bool = False
    """Whether the corpus is gold, and the model's analyses are set beside it."""
    output: Path | None = None

    def gather(self, corpus: Corpus, watcher: Watcher | None) -> Shown:
        documents = self._analysed(corpus, watcher)
        if not documents:
            return Shown([], None)
        gold = documents if self.predicts else None
        if self.gold is not None:
            gold = _partners(documents, self._stored(corpus, self.gold))
        if self.links is not None and gold:
            gold = add_links(gold, self._stored(corpus, self.links))
        elif self.links is not None:
            documents = add_links(documents, self._stored(corpus, self.links))
        if self.predicts:
            documents = predict(
                self._parser, documents, paragraphs=self.paragraphs, progress=watcher
            )
        return Shown(documents, gold)

    @cached_property
    def _parser(self) -> Parser:
        """Loaded late, since stored analyses need no model."""
        return self.machines.load()

    def _analysed(self, corpus: Corpus, watcher: Watcher | None) -> list[Document]:
        reader = CorpusReader(
            corpus,
            watcher,
            wanted="either",
            paragraphs=self.paragraphs,
            keep_units=True,
            max_length=self.machines.max_length,
        )
        self._check_output(reader)
        items = reader.items_named(self.ids) if self.ids else reader.items()
        documents = list(self._with_analyses(reader, items))
        absent = set(self.ids) - {document.id for document in documents}
        if absent and not reader.tracker.progress.failed:
            place = "The input" if corpus.split is None else f"The split {corpus.split}"
            raise InputError(
                f"{place} has no document {min(absent)!r}; leave out --id, and the viewer lists "
                "those that it has."
            )
        return documents

    def _with_analyses(self, reader: CorpusReader, items: Iterator[Item]) -> Iterator[Document]:
        for is_analysed, group in groupby(items, _is_analysed):
            if not is_analysed:
                yield from (document for _, document in in_threads(self._parser, reader, group))
                continue
            for item in group:
                reader.tracker.advance(item.size)
                yield item.document

    def _stored(self, corpus: Corpus, path: Path) -> list[Document]:
        """Another corpus, whose errors go where the first one's do."""
        other = replace(corpus, paths=path, format=None, split=None, text_field=None, id_field=None)
        reader = CorpusReader(other, wanted="treebank")
        self._check_output(reader)
        return list(reader.documents())

    def _check_output(self, reader: CorpusReader) -> None:
        if self.output is not None:
            reader.guard.check(self.output)


def _is_analysed(item: Item) -> bool:
    return item.document.tree is not None or item.document.links is not None


def _partners(documents: Sequence[Document], gold: list[Document]) -> list[Document]:
    """Gold may be a whole corpus, of which only some documents were predicted."""
    ids, texts = {d.id for d in documents}, {without_spaces(d.text) for d in documents}
    named = [d for d in gold if d.id is not None and d.id in ids]
    if len(named) == len(documents):
        return named
    return [d for d in gold if d.id in ids or without_spaces(d.text) in texts] or gold
