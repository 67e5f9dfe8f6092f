"""`rhetra parse --ray`: the texts are read and written here, and parsed on Ray Data."""

import logging
import pickle
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from rhetra.batch.job import ATTEMPTS, Finished, Job, Outcome, killed_its_workers
from rhetra.errors import Error
from rhetra.inference.parser import Parser
from rhetra.inputs.request import Request
from rhetra.integrations.ray_session import gist, ray_session

# Ray Data cannot stream from the program that drives it, so the input goes in rounds. A round
# bounds the memory here, and must be long enough to repay starting its workers.
_ROUND_A_WORKER, _LARGEST_ROUND = 3_000_000, 300_000_000  # characters
_OVERHEAD_A_TEXT = 500
_TASK = 20_000
_LEAST_TASKS_A_WORKER = 8


def on_ray(
    job: Job[Finished], requests: Iterable[Request], address: str, jobs: int | None
) -> Generator[Outcome[Finished], None, None]:
    """Each request's outcome, in order."""
    remaining = iter(requests)
    with ray_session(address, jobs):
        import ray.data

        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        given = 0
        while True:
            workers = jobs or max(1, int(ray.cluster_resources().get("CPU", 1)))
            tasks = _take_round(remaining, given, workers)
            if not tasks:
                return
            ready: dict[int, Outcome[Finished]] = {}
            for index, outcome in _run(job, tasks, workers):
                ready[index] = outcome
                while given in ready:
                    yield ready.pop(given)
                    given += 1
            if lost := tasks[-1][-1][0] + 1 - given:
                raise Error(f"Ray lost some of {lost:,} texts; run again with --resume.")


def _take_round(
    requests: Iterator[Request], first: int, workers: int
) -> list[list[tuple[int, Request]]]:
    """The next texts, numbered, and grouped into tasks of about equal work."""
    texts: list[Request] = []
    total = 0
    for request in requests:
        texts.append(request)
        total += len(request.text)
        if total + _OVERHEAD_A_TEXT * len(texts) > min(workers * _ROUND_A_WORKER, _LARGEST_ROUND):
            break
    tasks: list[list[tuple[int, Request]]] = []
    room = 0
    for index, request in enumerate(texts, start=first):
        if room <= 0:
            tasks.append([])
            room = min(_TASK, total // (_LEAST_TASKS_A_WORKER * workers))
        tasks[-1].append((index, request))
        room -= len(request.text)
    return tasks


def _run(
    job: Job[Finished], tasks: list[list[tuple[int, Request]]], workers: int
) -> Iterator[tuple[int, Outcome[Finished]]]:
    import pyarrow
    import ray.data

    starts = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(Starts).remote(ATTEMPTS)
    # Pickled, because Arrow's strings cannot hold every Python string.
    blocks = [pyarrow.table({"in": list(map(pickle.dumps, task))}) for task in tasks]
    parsed: Any = ray.data.from_arrow(blocks).map_batches(
        RhetraWorker,
        fn_constructor_args=[job, starts],
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=min(workers, len(tasks))),
        num_cpus=1,
    )
    try:
        for batch in parsed.iter_batches(
            batch_size=None, batch_format="pyarrow", prefetch_batches=0
        ):
            for row in batch["out"].to_pylist():
                if isinstance(found := pickle.loads(row), Error):
                    raise found
                yield found
    except ray.exceptions.RayError as error:
        raise Error(
            f"The job failed on Ray ({gist(error)}); check that every machine has this release of "
            "Rhetra, and run again with --resume."
        ) from None


class Starts:
    """Counts the workers that began a text and never finished it.

    Ray runs a dead worker's task again for ever, so a text that kills workers must be passed over.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._unfinished: Counter[int] = Counter()

    def begin(self, index: int, finished: int) -> bool:
        """Whether to try this text. `finished` is the one that the caller parsed last."""
        self._unfinished.pop(finished, None)
        self._unfinished[index] += 1
        return self._unfinished[index] <= self._most


class RhetraWorker:
    """The Ray actor of `--ray`: it loads the model once, and does a job's batches."""

    def __init__(self, job: Job[Any], starts: Any) -> None:
        self._job, self._starts, self._finished = job, starts, -1
        self._parser: Parser | Error
        try:
            self._parser = job.load(threads=1)
        except Error as error:  # passed on whole; raised here, it would come wrapped in a traceback
            self._parser = error

    def __call__(self, batch: Any) -> Any:
        import pyarrow

        found = [self._attempt(*pickle.loads(row)) for row in batch["in"].to_pylist()]
        return pyarrow.table({"out": list(map(pickle.dumps, found))})

    def _attempt(self, index: int, request: Request) -> tuple[int, Outcome[Any]] | Error:
        import ray

        if isinstance(self._parser, Error):
            return self._parser
        if not ray.get(self._starts.begin.remote(index, self._finished)):
            return index, Outcome(killed_its_workers("see Ray's logs"))
        outcome = self._job.attempt(self._parser, request)
        self._finished = index
        return index, outcome
