"""How far the work on a corpus is."""

import threading
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Progress:
    """`done` and `total` are about the number of bytes; the total may change on the way."""

    done: float = 0
    total: float = 0
    written: int = 0
    """Documents whose results are in the output."""
    done_before: int = 0
    """Documents that a resumed output already had."""
    failed: int = 0
    """Files, folders and rows that could not be used."""

    @property
    def fraction(self) -> float:
        return min(1, self.done / self.total) if self.total > 0 else 0


Watcher = Callable[[Progress], None]


class Tracker:
    """Keeps a `Progress`, from any thread, and shows each change to a watcher."""

    def __init__(self, watcher: Watcher | None = None) -> None:
        self.progress = Progress()
        self._watcher = watcher
        self._lock = threading.Lock()

    def advance(self, amount: float) -> None:
        self.add(done=amount)

    def add(self, **amounts: float) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self.progress, name, getattr(self.progress, name) + amount)
            if self._watcher is not None:
                self._watcher(self.progress)
