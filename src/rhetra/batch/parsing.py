"""Parsing a whole corpus, to a stream of documents or to an output that can be resumed."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from rhetra._helpers.files import as_path
from rhetra.batch.destination import Destination, Target, grows
from rhetra.batch.job import Finished, as_it_is, as_line
from rhetra.batch.machines import Machines
from rhetra.batch.result_lines import DocumentLines
from rhetra.batch.results import Results
from rhetra.document import Document
from rhetra.errors import WrongCallError
from rhetra.inputs.corpus import CorpusLike, CorpusReader, PathLike
from rhetra.inputs.items import Item
from rhetra.inputs.progress import Progress, Watcher
from rhetra.inputs.request import MAX_LENGTH
from rhetra.text.layout import ParagraphMode, find_blocks


def parse_files(
    corpus: CorpusLike,
    *,
    model: str | os.PathLike[str] | None = None,
    paragraphs: ParagraphMode = "auto",
    keep_units: bool = False,
    keep_tree: bool = False,
    jobs: int | None = None,
    device: str = "cpu",
    max_length: int = MAX_LENGTH,
    progress: Watcher | None = None,
) -> Iterator[Document]:
    """Parse files, folders and tables, lazily and in order, on `jobs` cores.

    `corpus` is a path, several, or a `Corpus`. `keep_units` keeps a treebank's EDUs and sentences,
    and `keep_tree` its nodes too, as `Parser.complete` does.
    """
    machines = Machines(model, jobs, device, max_length)
    parsing = Parsing(machines, paragraphs, keep_units, completes=keep_tree)
    return parsing.results(parsing.open(corpus, progress), as_it_is)


def parse_corpus(
    corpus: CorpusLike,
    output: PathLike,
    *,
    format: str | None = None,
    resume: bool = False,
    model: str | os.PathLike[str] | None = None,
    paragraphs: ParagraphMode = "auto",
    keep_units: bool = False,
    keep_tree: bool = False,
    jobs: int | None = None,
    device: str = "cpu",
    max_length: int = MAX_LENGTH,
    progress: Watcher | None = None,
) -> Progress:
    """As `parse_files`, into a file or a folder in `format`. Gives the final counts.

    A .jsonl output grows as the work goes, and `resume` parses only what it lacks.
    """
    machines = Machines(model, jobs, device, max_length)
    parsing = Parsing(machines, paragraphs, keep_units, completes=keep_tree)
    return parsing.write(corpus, output, format, resume, progress)


@dataclass(frozen=True)
class Parsing:
    """How a corpus is parsed."""

    machines: Machines
    paragraphs: str = "auto"
    keep_units: bool = False
    keep_trees: bool = False
    """Whether a stored document that has a tree is taken as it is."""
    completes: bool = False
    """Whether a stored document keeps all that it has, and its tree is finished."""

    def __post_init__(self) -> None:
        find_blocks("", self.paragraphs)  # a wrong mode fails now, and not once for each text

    def open(
        self, corpus: CorpusLike, watcher: Watcher | None, resumed: Path | None = None
    ) -> CorpusReader:
        return CorpusReader(
            corpus,
            watcher,
            paragraphs=self.paragraphs,
            keep_units=self.keep_units or self.completes,
            max_length=self.machines.max_length,
            resumed=resumed,
        )

    def results(
        self, reader: CorpusReader, finish: Callable[[Document], Finished]
    ) -> Generator[Finished, None, None]:
        """What `finish` makes of each document. It runs in the workers, so it must pickle."""
        with closing(self.machines.parse(reader, self._items(reader), finish)) as pairs:
            for _, finished in pairs:
                yield finished

    def write(
        self,
        corpus: CorpusLike,
        target: Target,
        format: str | None,
        resume: bool,
        watcher: Watcher | None,
    ) -> Progress:
        path = None if callable(target) or not grows(target, format) else as_path(target, "Output")
        reader = self.open(corpus, watcher, path if resume else None)
        destination = Destination(target, format, reader)
        if path is not None:
            with closing(Results(path, resume, self.settings(), DocumentLines())) as results:
                self.fill(results, reader, as_line)
        elif resume:
            raise cannot_resume()
        else:
            with closing(self.machines.parse(reader, self._items(reader), as_it_is)) as pairs:
                destination.write(pairs)
        return replace(reader.tracker.progress)

    def fill(
        self, results: Results, reader: CorpusReader, finish: Callable[[Document], bytes]
    ) -> None:
        """Add to a growing file the lines of each text that it lacks."""

        def remaining() -> Iterator[Item]:
            for item in self._items(reader):
                if results.is_done(item):  # counted as done, it would make the work look fast
                    reader.tracker.add(total=-item.size, done_before=1)
                else:
                    yield item

        with closing(self.machines.parse(reader, remaining(), finish)) as pairs:
            for _, lines in pairs:
                results.append(lines)
                reader.tracker.add(written=1)
        results.finish()

    def settings(self) -> str:
        """All that changes a text's analysis, in words."""
        kept = " --keep-tree" if self.completes else " --keep-units" if self.keep_units else ""
        model = self.machines.model_fingerprint()
        return f"the model {model} and --paragraphs {self.paragraphs}{kept}"

    def _items(self, reader: CorpusReader) -> Iterator[Item]:
        for item in reader.items():
            request = item.request._replace(keep_tree=self.keep_trees)
            yield item._replace(request=request.completing() if self.completes else request)


def cannot_resume() -> WrongCallError:
    return WrongCallError("--resume needs a .jsonl file to add to; give -o out.jsonl.")
