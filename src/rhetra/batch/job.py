"""What a worker does, on this machine or on a cluster."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.formats.json_format import write_jsonl
from rhetra.inference.loading import load
from rhetra.inference.parser import Parser, attempt_all
from rhetra.inputs.request import Request

Finished = TypeVar("Finished")

ATTEMPTS = 3
"""A text on which this many workers have died has failed."""


@dataclass(frozen=True)
class Outcome(Generic[Finished]):
    """What comes back from a worker for one text: a result or an error, and the warnings."""

    result: Finished | InputError
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job(Generic[Finished]):
    """What each worker is sent: the model to load, and what to make of a parsed document."""

    model: str | None
    device: str
    max_length: int
    finish: Callable[[Document], Finished]
    """Runs in the worker, so that the one process that writes has little to do."""

    def load(self, threads: int) -> Parser:
        parser = load(self.model, threads=threads, device=self.device, max_length=self.max_length)
        parser("It starts. It works.")  # graphs open on first use; a bad one is no text's fault
        return parser

    def attempt(self, parser: Parser, request: Request) -> Outcome[Finished]:
        """Whatever goes wrong with one text is that text's failure."""
        result: Finished | InputError
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                (found,) = attempt_all(parser, [request])
                result = self.finish(found) if isinstance(found, Document) else found
            except Exception as error:
                result = InputError(f"parsing it failed ({type(error).__name__}: {error}).")
        return Outcome(result, tuple(str(warning.message) for warning in caught))


def as_it_is(document: Document) -> Document:
    return document


def as_line(document: Document) -> bytes:
    return write_jsonl(document).encode()


def killed_its_workers(how: str) -> InputError:
    return InputError(
        f"every worker that took it died ({how}), perhaps for lack of memory; split the text, or "
        "use fewer --jobs."
    )
