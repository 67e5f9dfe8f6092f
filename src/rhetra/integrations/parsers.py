"""A parser for objects that other libraries copy, pickle and send to their worker processes."""

import multiprocessing
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from rhetra.inference.loading import load
from rhetra.inference.parser import Parser

_load: Callable[..., Parser] = lru_cache(maxsize=4)(load)


@dataclass(frozen=True)
class ParserSettings:
    """The arguments of `load`. Equal settings share one parser in each process."""

    model: str | os.PathLike[str] | None
    threads: int | None
    device: str
    max_length: int

    def parser(self) -> Parser:
        threads = self.threads
        if threads is None and multiprocessing.parent_process() is not None:
            threads = 1  # the other workers have the other cores
        return _load(self.model, threads=threads, device=self.device, max_length=self.max_length)
