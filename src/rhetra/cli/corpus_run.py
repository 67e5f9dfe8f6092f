"""Choosing where `rhetra parse` does its work, and filling a .jsonl as it goes."""

import hashlib
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import typer

from rhetra._helpers.threads import usable_cores
from rhetra.batch.job import Finished, Job, as_line
from rhetra.batch.pool import in_processes
from rhetra.batch.results import Results, UnfinishedRunError
from rhetra.cli import console, options
from rhetra.cli.batch import Batch
from rhetra.document import Document
from rhetra.inference.model_folder import BUNDLED, MANIFEST, locate, read_manifest
from rhetra.inputs.items import Item

# With fewer texts than this for each, processes would not repay their start, and some would idle.
_TEXTS_A_PROCESS = 4
_SECONDS_BETWEEN_REPORTS = 30
_INTERRUPTED = 130


@dataclass(frozen=True)
class Machines:
    """The options that say what parses, and where."""

    model: str | None
    device: str
    max_length: int
    jobs: int | None
    ray_address: str | None

    def parse(
        self, batch: Batch, items: Iterator[Item], finish: Callable[[Document], Finished]
    ) -> Generator[tuple[Item, Finished], None, None]:
        cores = self.jobs or usable_cores()
        first = list(islice(items, _TEXTS_A_PROCESS * cores))
        if not first:
            return
        items = chain(first, items)
        job = Job(self._model_for_workers(), self.device, self.max_length, finish)
        if (address := self.ray_address) is not None:
            from rhetra.integrations.ray_run import on_ray

            yield from batch.in_workers(lambda texts: on_ray(job, texts, address, self.jobs), items)
        elif len(first) == _TEXTS_A_PROCESS * cores and self.device == "cpu":
            yield from batch.in_workers(lambda texts: in_processes(job, texts, cores), items)
        else:
            parser = options.load_parser(job.model, self.jobs, self.device, self.max_length)
            yield from ((item, finish(found)) for item, found in batch.in_threads(parser, items))

    def model_digest(self) -> str:
        folder = locate(self.model or "default", None)
        read_manifest(folder)  # for its errors
        return hashlib.sha256((folder / MANIFEST).read_bytes()).hexdigest()[:8]

    def _model_for_workers(self) -> str | None:
        """A cluster's workers are in another folder, and fetch a hub's model for themselves."""
        if self.model is None or self.model in BUNDLED or not Path(self.model).is_dir():
            return self.model
        return str(Path(self.model).absolute())


def run_corpus(batch: Batch, machines: Machines, path: Path, resume: bool, reading: str) -> None:
    """`reading` is the options, but for the model, that change a text's analysis."""
    try:
        results = Results(path, resume, f"the model {machines.model_digest()} and {reading}")
    except UnfinishedRunError as error:
        raise console.WrongCallError(str(error)) from None

    def remaining() -> Iterator[Item]:
        for item in batch.items(machines.max_length):
            if results.is_done(item):
                batch.bar.grow(-item.size)  # or the time left would count it as fast work
            else:
                yield item

    def tally() -> str:
        counts = {"done before": results.skipped, "failed": batch.failures.count}
        others = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
        return f"{results.written:,} parsed{others}"

    reported = time.monotonic()
    try:
        with (
            closing(results),
            batch.bar,
            closing(machines.parse(batch, remaining(), as_line)) as lines,
        ):
            for _, line in lines:
                results.append(line)
                batch.bar.describe(f"Parsing: {results.written:,} done")
                is_due = time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS
                if is_due and not console.messages.is_terminal:  # a log has no bar
                    share = f" ({batch.bar.fraction:.0%})" if batch.size else ""
                    console.report(f"{path}: {tally()} so far{share}.")
                    reported = time.monotonic()
            results.finish()
            is_long = batch.bar.is_long and batch.has_several
    except KeyboardInterrupt:
        console.report(f"{path}: stopped with {tally()}; add --resume to go on.")
        raise typer.Exit(_INTERRUPTED) from None
    if resume or is_long:
        retry = " --resume tries what failed again." if batch.failures.count else ""
        console.report(f"{path}: {tally()}.{retry}")
