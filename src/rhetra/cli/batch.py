"""Parsing all that a command was given, and going on past what fails."""

import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, groupby, islice
from pathlib import Path

from rhetra.batch.job import Finished, Outcome
from rhetra.cli.console import Bar, Failures
from rhetra.cli.outputs import Result
from rhetra.cli.texts import find_inputs
from rhetra.document import Document
from rhetra.errors import InputError, RhetraWarning
from rhetra.formats.registry import format_of
from rhetra.inference.parser import Parser, attempt_all
from rhetra.inputs.finding import Input, Inputs
from rhetra.inputs.items import Item, Reading, read_items
from rhetra.inputs.request import Request
from rhetra.inputs.tables.kinds import table_kind
from rhetra.inputs.tables.records import USUAL_FIELDS, Fields

_LONG_WORK = 4000  # bytes

Workers = Callable[[Iterable[Request]], Generator[Outcome[Finished], None, None]]


class Batch:
    def __init__(
        self,
        paths: Sequence[str],
        paragraphs: str,
        keep_units: bool = False,
        fields: Fields = USUAL_FIELDS,
        resumed: Path | None = None,
    ) -> None:
        self._paragraphs, self._keep_units, self._fields = paragraphs, keep_units, fields
        self.failures = Failures()
        self.inputs = Inputs()
        self.size = 0
        for found in find_inputs(paths, fields, resumed):
            if isinstance(found, Input):
                self.inputs.append(found)
                self.size += found.size
            else:
                self.failures.report(found)
        self.bar = Bar("Parsing", self.size, long_from=_LONG_WORK)

    @property
    def has_several(self) -> bool:
        """Whether there are several files, or one with room for many texts."""
        formats = (format_of(source.path) for source in self.inputs if source.path)
        return (
            len(self.inputs) > 1
            or any(table_kind(source.path, self._fields) for source in self.inputs)
            or any(format and format.holds_many for format in formats)
        )

    def items(self, max_length: int, keep_units: bool = False) -> Iterator[Item]:
        reading = Reading(
            self._fields, self._paragraphs, self._keep_units or keep_units, max_length
        )
        for source in self.inputs:
            unread: float = source.size
            is_stream = not unread
            for item in read_items(source, reading):
                if not isinstance(item, Item):
                    self.failures.report(item)
                elif is_stream:
                    self.bar.grow(len(item.request.text))
                    yield item._replace(size=len(item.request.text))
                else:
                    unread -= item.size
                    yield item
            self.bar.grow(-unread)

    def parsed(self, parser: Parser) -> Iterator[Result]:
        for item, document in self.in_threads(parser, self.items(parser.max_length)):
            yield Result(document, item.source, item.place)

    def with_trees(self, parser: Parser) -> Iterator[Document]:
        """As `parsed`, but a stored document keeps its units, and its tree if it has one."""
        items = self.items(parser.max_length, keep_units=True)
        for has_trees, group in groupby(items, lambda item: bool(item.stored and item.stored.tree)):
            if not has_trees:
                yield from (document for _, document in self.in_threads(parser, group))
                continue
            for item in group:
                assert item.stored is not None
                yield item.stored
                self.bar.advance(item.size)

    def in_threads(self, parser: Parser, items: Iterator[Item]) -> Iterator[tuple[Item, Document]]:
        waiting: deque[Item] = deque()

        def request(item: Item) -> Request:
            waiting.append(item)
            self.bar.grow(len(item.request.text) - item.size)  # the parser counts characters
            return item.request

        first = [request(item) for item in islice(items, 2)]
        # As a list, a lone text gets all the cores.
        requests = first if len(first) < 2 else chain(first, map(request, items))
        for result in attempt_all(parser, requests, self.bar.advance):
            item = waiting.popleft()
            if isinstance(result, Document):
                yield item, result
            else:
                self.failures.report(f"{item.source}: {result}")

    def in_workers(
        self, workers: Workers[Finished], items: Iterator[Item]
    ) -> Iterator[tuple[Item, Finished]]:
        waiting: deque[Item] = deque()

        def request(item: Item) -> Request:
            waiting.append(item._replace(stored=None))
            return item.request

        with closing(workers(map(request, items))) as outcomes:
            for outcome in outcomes:
                item = waiting.popleft()
                for message in outcome.warnings:
                    warnings.warn(message, RhetraWarning, stacklevel=1)
                self.bar.advance(item.size)
                if isinstance(outcome.result, InputError):
                    self.failures.report(f"{item.source}: {outcome.result}")
                else:
                    yield item, outcome.result
