"""Worker processes that are replaced when they die.

This is our own because the standard library's pool and loky fail all their work when one worker
dies, and cannot tell which text killed it. Pebble can, but is under the LGPL.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, Generic

from rhetra._helpers.threads import thread_pool
from rhetra.batch.job import ATTEMPTS, Finished, Job, Outcome, killed_its_workers
from rhetra.errors import Error
from rhetra.inputs.request import Request

# A worker may get this many characters ahead of the oldest text that is still being parsed.
_AHEAD = 1_000_000
_LEAST_WEIGHT = 4000
# Ctrl-C reaches every process on the terminal, and is the parent's to handle.
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; import signal; "
    "signal.signal(signal.SIGINT, signal.SIG_IGN); import rhetra.batch.worker as w; w.serve()"
)
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def in_processes(
    job: Job[Finished], requests: Iterable[Request], count: int
) -> Generator[Outcome[Finished], None, None]:
    """Each request's outcome, in order."""
    idle: SimpleQueue[_Worker[Finished]] = SimpleQueue()

    def parse(request: Request) -> Outcome[Finished]:
        worker = idle.get()
        try:
            return worker.parse(request)
        finally:
            idle.put(worker)

    with ExitStack() as workers, thread_pool(count) as threads:
        for _ in range(count):
            idle.put(workers.enter_context(closing(_Worker(job))))
        running: deque[tuple[Future[Outcome[Finished]], int]] = deque()
        held = 0
        for request in requests:
            weight = max(len(request.text), _LEAST_WEIGHT)
            running.append((threads.submit(parse, request), weight))
            held += weight
            while running and (held > _AHEAD * count or running[0][0].done()):
                future, freed = running.popleft()
                held -= freed
                yield future.result()
        while running:
            yield running.popleft()[0].result()


class _Worker(Generic[Finished]):
    """One process with its own copy of the model, started again if it dies."""

    def __init__(self, job: Job[Finished]) -> None:
        self._job = job
        self._lock = threading.Lock()
        self._is_closed = self._is_ready = False
        self._start()

    def parse(self, request: Request) -> Outcome[Finished]:
        deaths: list[str] = []
        has_loaded = False
        while len(deaths) < ATTEMPTS:
            try:
                if not self._is_ready and (error := self._ask(self._job)) is not None:
                    raise error
                self._is_ready = has_loaded = True
                outcome: Outcome[Finished] = self._ask(request)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                deaths.append(self._restart())
                continue
            notes = (f"A worker died ({how}); a new one took over its text." for how in deaths)
            return replace(outcome, warnings=(*notes, *outcome.warnings))
        if not has_loaded:
            raise Error(
                f"Workers die before they have loaded the model ({deaths[-1]}), perhaps for lack "
                "of memory; use fewer --jobs."
            )
        return Outcome(killed_its_workers(deaths[-1]))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._stop()

    def _ask(self, message: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _start(self) -> None:
        self._is_ready = False
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD},
        )

    def _stop(self) -> int:
        self._process.kill()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
        return self._process.wait()

    def _restart(self) -> str:
        """Says how the last process ended."""
        with self._lock:
            if self._is_closed:
                raise Error("The run was stopped.")
            status = self._stop()
            self._start()
        return f"signal {-status}" if status < 0 else f"status {status}"
