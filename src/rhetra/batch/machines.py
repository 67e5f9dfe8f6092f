"""Where a corpus is parsed: in threads, in worker processes, or on a cluster."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from rhetra._helpers.threads import usable_cores
from rhetra.batch.job import Finished, Job, Outcome
from rhetra.batch.pool import in_processes
from rhetra.document import Document
from rhetra.errors import InputError, RhetraWarning, WrongCallError
from rhetra.inference.loading import load, portable_name
from rhetra.inference.locating import locate
from rhetra.inference.model_folder import fingerprint
from rhetra.inference.parser import Parser, attempt_all
from rhetra.inputs.corpus import CorpusReader
from rhetra.inputs.items import Item
from rhetra.inputs.request import MAX_LENGTH, Request

# With fewer texts than this for each, processes would not repay their start, and some would idle.
_TEXTS_A_PROCESS = 4

Workers = Callable[[Job[Any], Iterable[Request]], Generator[Outcome[Any], None, None]]
"""Gives each request's outcome, in order."""


@dataclass(frozen=True)
class Machines:
    """The options that say what parses, and where."""

    model: str | os.PathLike[str] | None = None
    jobs: int | None = None
    device: str = "cpu"
    max_length: int = MAX_LENGTH
    cluster: Workers | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and (not isinstance(self.jobs, int) or self.jobs < 1):
            raise WrongCallError(
                f"jobs={self.jobs!r} is not possible; give a whole number, 1 or more."
            )

    def parse(
        self, reader: CorpusReader, items: Iterator[Item], finish: Callable[[Document], Finished]
    ) -> Generator[tuple[Item, Finished], None, None]:
        """Each item, with what `finish` made of its document. One that fails goes to the reader."""
        cores = self.jobs or usable_cores()
        first = list(islice(items, _TEXTS_A_PROCESS * cores))
        if not first:
            return
        items = chain(first, items)
        workers = self.cluster
        if workers is None and len(first) == _TEXTS_A_PROCESS * cores and self.device == "cpu":
            workers = partial(in_processes, count=cores)
        if workers is None:
            for item, document in in_threads(self.load(), reader, items):
                yield item, finish(document)
        else:
            job = Job(portable_name(self.model), self.device, self.max_length, finish)
            yield from _in_workers(workers, job, reader, items)

    def load(self) -> Parser:
        try:
            return load(
                self.model, threads=self.jobs, device=self.device, max_length=self.max_length
            )
        except InputError as error:  # it is about these options, and no input
            raise WrongCallError(str(error)) from None

    def model_fingerprint(self) -> str:
        return fingerprint(locate(portable_name(self.model), None))


def in_threads(
    parser: Parser, reader: CorpusReader, items: Iterator[Item]
) -> Iterator[tuple[Item, Document]]:
    waiting: deque[Item] = deque()

    def request(item: Item) -> Request:
        waiting.append(item)
        reader.tracker.add(total=len(item.request.text) - item.size)  # the parser counts characters
        return item.request

    first = [request(item) for item in islice(items, 2)]
    # As a list, a lone text gets all the cores.
    requests = first if len(first) < 2 else chain(first, map(request, items))
    for result in attempt_all(parser, requests, reader.tracker.advance):
        item = waiting.popleft()
        if isinstance(result, Document):
            yield item, result
        else:
            reader.fail(result, item)


def _in_workers(
    workers: Workers, job: Job[Finished], reader: CorpusReader, items: Iterator[Item]
) -> Iterator[tuple[Item, Finished]]:
    waiting: deque[Item] = deque()

    def request(item: Item) -> Request:
        waiting.append(item)
        return item.request

    with closing(workers(job, map(request, items))) as outcomes:
        for outcome in outcomes:
            item = waiting.popleft()
            for message in outcome.warnings:
                warnings.warn(message, RhetraWarning, stacklevel=1)
            reader.tracker.advance(item.size)
            if isinstance(outcome.result, InputError):
                reader.fail(outcome.result, item)
            else:
                yield item, outcome.result
