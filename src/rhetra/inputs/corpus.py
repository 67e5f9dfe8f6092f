"""Files and folders as a stream of documents. Every command reads through this."""

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from rhetra._helpers.files import as_path, unpacked_name
from rhetra.document import Document
from rhetra.errors import Error, InputError, RhetraWarning, WrongCallError
from rhetra.formats.corpora.gum import gum_words_file
from rhetra.formats.corpora.rst_dt import rst_dt_text_file
from rhetra.formats.registry import format_of
from rhetra.inputs.files import FileList, InputFile
from rhetra.inputs.finding import find_files
from rhetra.inputs.ids import with_ids
from rhetra.inputs.items import Item, read_items
from rhetra.inputs.options import InputOptions
from rhetra.inputs.overwriting import OverwriteGuard
from rhetra.inputs.progress import Tracker, Watcher
from rhetra.inputs.splits import in_usual_order
from rhetra.inputs.tables.kinds import table_kind
from rhetra.inputs.tables.records import Fields

PathLike = str | os.PathLike[str]
OnError = Literal["raise", "skip"] | Callable[[Error], None]


@dataclass(frozen=True)
class Corpus:
    """Files, folders and tables, and how to read them. The string "-" is standard input.

    Iterating gives a `Document` for each text, with any layers that its file has. `on_error` may
    be "skip", for a warning in place of an error, or a function that is given each error.
    """

    paths: PathLike | Iterable[PathLike]
    _: KW_ONLY
    format: str | None = None
    encoding: str | None = None
    split: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    on_error: OnError = "raise"

    def __post_init__(self) -> None:
        paths = self.paths
        is_one = isinstance(paths, str | bytes) or not isinstance(paths, Iterable)
        object.__setattr__(self, "paths", (paths,) if is_one else tuple(paths))  # type: ignore[arg-type]
        if not callable(self.on_error) and self.on_error not in ("raise", "skip"):
            raise WrongCallError(
                f"on_error={self.on_error!r} is unknown; use 'raise', 'skip' or a function."
            )

    def __iter__(self) -> Iterator[Document]:
        return CorpusReader(self, keep_units=True).documents()


CorpusLike = Corpus | PathLike | Iterable[PathLike]


def as_corpus(corpus: CorpusLike) -> Corpus:
    return corpus if isinstance(corpus, Corpus) else Corpus(corpus)


class CorpusReader:
    """One pass through a corpus. Its files are listed at once, and read as they are needed."""

    def __init__(self, corpus: CorpusLike, watcher: Watcher | None = None, **options: Any) -> None:
        """`options` are those of `InputOptions` that a `Corpus` lacks."""
        self._corpus = corpus = as_corpus(corpus)
        self.options = InputOptions(
            format=corpus.format,
            encoding=corpus.encoding,
            split=corpus.split,
            fields=Fields(corpus.text_field, corpus.id_field),
            **options,
        )
        self.tracker = Tracker(watcher)
        assert isinstance(corpus.paths, tuple)
        self._given = [None if path == "-" else as_path(path, "A corpus") for path in corpus.paths]
        self._files = FileList()
        for path in self._given:
            for found in find_files(path, self.options):
                if isinstance(found, InputFile):
                    self._files.append(found)
                else:
                    self.fail(found)

    def files(self) -> Iterator[InputFile]:
        return with_ids(self._files, self._given, self.options)

    def items(self, files: Iterable[InputFile] | None = None) -> Iterator[Item]:
        """Those of all the files, or of some. The caller advances the progress as it works."""
        chosen = self._files if files is None else list(files)
        self.tracker.add(total=sum(file.size for file in chosen))
        for file in self.files() if files is None else chosen:
            unread: float = file.size
            is_stream = not unread
            for item in read_items(file, self.options):
                if not isinstance(item, Item):
                    self.fail(item)
                elif is_stream:
                    self.tracker.add(total=len(item.request.text))
                    yield item._replace(size=len(item.request.text))
                else:
                    unread -= item.size
                    yield item
            self.tracker.add(total=-unread)

    def items_named(self, ids: Collection[str]) -> Iterator[Item]:
        """Where each has a file of its own, the rest of the corpus is not read."""
        named = [file for file in self.files() if file.id in ids]
        for item in self.items(named if len(named) == len(set(ids)) else None):
            if item.request.id in ids:
                yield item
            else:
                self.tracker.add(total=-item.size)

    def documents(self) -> Iterator[Document]:
        for item in self.items():
            yield item.document
            self.tracker.advance(item.size)

    def fail(self, error: Error, item: Item | None = None) -> None:
        """One input could not be used. Unless this raises, the work goes on with the others."""
        if item is not None:
            error = type(error)(f"{item.source}: {error}")
        self.tracker.add(failed=1)
        on_error = self._corpus.on_error
        if callable(on_error):
            on_error(error)
        elif on_error == "skip":
            warnings.warn(f"Skipped {error}", RhetraWarning, stacklevel=2)
        else:
            raise error from None

    @property
    def file_count(self) -> int:
        return len(self._files)

    @property
    def splits(self) -> list[str]:
        return in_usual_order(file.split for file in self._files)

    @property
    def has_several(self) -> bool:
        """Whether there are several files, or one with room for many texts."""
        return len(self._files) > 1 or any(map(self._holds_many, self._files))

    @cached_property
    def guard(self) -> OverwriteGuard:
        return OverwriteGuard(self.paths())

    def paths(self) -> Iterator[Path]:
        """Every file that reading opens."""
        for file in self._files:
            if file.path is not None:
                yield file.path
                if file.layout == "gum":
                    yield gum_words_file(file.path)
                elif file.layout == "rst-dt":
                    yield rst_dt_text_file(file.path)

    def _holds_many(self, file: InputFile) -> bool:
        format = None if file.path is None else format_of(unpacked_name(file.path))
        is_table = table_kind(file.path, self.options.fields, self.options.format) is not None
        return is_table or (format is not None and format.holds_many)


def read(
    path: PathLike,
    *,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> list[Document]:
    """Read a treebank file, or every treebank file under a folder.

    `split` picks "train", "dev" or "test" from a corpus that has splits. `format` names a file's
    format where its suffix does not, and in a folder picks the files with that suffix.
    """
    corpus = Corpus(as_path(path, "read(path)"), format=format, encoding=encoding, split=split)
    return list(CorpusReader(corpus, wanted="treebank").documents())


def read_one(corpus: Corpus, **options: Any) -> Item:
    """The only document of a file."""
    reader = CorpusReader(corpus, **options)
    items = reader.items()
    first, second = next(items, None), next(items, None)
    if first is None or second is not None:
        assert isinstance(corpus.paths, tuple)
        raise InputError(
            f"{corpus.paths[0]} holds {'no text' if first is None else 'several texts'}; give a "
            "file with one, or use rhetra.parse_files."
        )
    return first
