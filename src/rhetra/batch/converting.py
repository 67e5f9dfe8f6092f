"""Converting a treebank, and changing its trees on the way."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from rhetra.analysis.transforms import relabel, strictly_binary
from rhetra.batch.destination import Destination, Target
from rhetra.document import Document
from rhetra.errors import FormatError, InputError, WrongCallError
from rhetra.inference.bundled_segmenter import over_sentences
from rhetra.inputs.corpus import Corpus, CorpusReader
from rhetra.inputs.items import Item
from rhetra.inputs.overwriting import OverwriteGuard
from rhetra.inputs.progress import Watcher
from rhetra.text.encoding import read_text


@dataclass(frozen=True, kw_only=True)
class Conversion:
    """The changes that are made to each document, in this order."""

    names_file: Path | None = None
    coarse: bool = False
    over_sentences: bool = False
    binarize: bool = False

    def write(
        self, corpus: Corpus, target: Target, format: str | None, watcher: Watcher | None
    ) -> None:
        reader = CorpusReader(corpus, watcher, wanted="treebank")
        if self.names_file is not None and not callable(target):
            OverwriteGuard([self.names_file]).check(Path(target))
        Destination(target, format, reader).write(self._changed(reader))

    def documents(self, corpus: Corpus, watcher: Watcher | None) -> Iterator[Document]:
        reader = CorpusReader(corpus, watcher, wanted="treebank")
        return (document for _, document in self._changed(reader))

    def _changed(self, reader: CorpusReader) -> Iterator[tuple[Item, Document]]:
        names = None if self.names_file is None else _read_names(self.names_file)
        for item in reader.items():
            try:
                document = self._change(item.document, names)
            except (FormatError, InputError) as error:
                reader.fail(error, item)
            else:
                yield item, document
            reader.tracker.advance(item.size)

    def _change(self, document: Document, names: Mapping[str, str] | None) -> Document:
        if names is not None:
            document = relabel(document, names)
        if self.coarse:
            document = relabel(document, "coarse")
        if self.over_sentences:
            document = over_sentences(document)
        return strictly_binary(document) if self.binarize else document


def _read_names(path: Path) -> dict[str, str]:
    text = read_text(path)
    try:
        names = json.loads(text)
    except ValueError as error:
        raise WrongCallError(f'{path} is not JSON ({error}); write {{"old": "new"}}.') from None
    if not isinstance(names, dict) or not all(isinstance(n, str) and n for n in names.values()):
        raise WrongCallError(f'{path} must be an object of names, as in {{"old": "new"}}.')
    return names
