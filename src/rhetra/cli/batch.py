"""Parsing all that a command was given, and going on past what fails."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rhetra.cli.console import Bar, Failures
from rhetra.cli.outputs import Result
from rhetra.cli.texts import Input, find_inputs, read_requests
from rhetra.document import Document
from rhetra.errors import FormatError, InputError
from rhetra.formats.reading import read_file
from rhetra.formats.registry import format_of
from rhetra.parser import Parser, Request, attempt_all

_LONG_WORK = 4000  # bytes


class Batch:
    def __init__(self, paths: Sequence[str], paragraphs: str, keep_units: bool = False) -> None:
        self._paragraphs, self._keep_units = paragraphs, keep_units
        self._places: deque[tuple[str, Path]] = deque()
        self.failures = Failures()
        self.inputs: list[Input] = []
        for item in find_inputs(paths):
            if isinstance(item, Input):
                self.inputs.append(item)
            else:
                self.failures.report(item)
        self.bar = Bar("Parsing", sum(source.size for source in self.inputs), long_from=_LONG_WORK)

    def parsed(self, parser: Parser) -> Iterator[Result]:
        return self._parse(parser, self.inputs)

    def with_trees(self, parser: Parser) -> Iterator[Document]:
        """As `parsed`, but a stored document that has a tree is taken as it is."""
        for is_stored, sources in groupby(
            self.inputs, lambda s: bool(s.path and format_of(s.path))
        ):
            if not is_stored:
                yield from (result.document for result in self._parse(parser, list(sources)))
                continue
            for source in sources:
                try:
                    for stored in read_file(Path(source.name)):
                        yield (
                            stored
                            if stored.tree
                            else parser(stored.text, id=stored.id, edus=stored.edus)
                        )
                except (FormatError, InputError) as error:
                    self.failures.report(error)
                self.bar.advance(source.size)

    def _parse(self, parser: Parser, sources: Sequence[Input]) -> Iterator[Result]:
        requests: Iterable[Request] = (r for s in sources for r in self._read(s, parser.max_length))
        if len(sources) == 1:  # as a list, a lone text gets all the cores
            requests = list(requests)
        for outcome in attempt_all(parser, requests, self.bar.advance):
            source, place = self._places.popleft()
            if isinstance(outcome, Document):
                yield Result(outcome, source, place)
            else:
                self.failures.report(f"{source}: {outcome}")

    def _read(self, source: Input, max_length: int) -> list[Request]:
        try:
            found = read_requests(source, self._paragraphs, self._keep_units, max_length)
        except (FormatError, InputError) as error:
            self.failures.report(error)
            found = []
        self._places.extend((source.name, place) for _, place in found)
        self.bar.grow(sum(len(request.text) for request, _ in found) - source.size)
        return [request for request, _ in found]
