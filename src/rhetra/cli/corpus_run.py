"""What a command tells of a run that fills a .jsonl file: now and then, and at its end."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from rhetra.cli import console
from rhetra.cli.console import Bar
from rhetra.inputs.progress import Progress, Watcher

_SECONDS_BETWEEN_REPORTS = 30
_INTERRUPTED = 130


@contextmanager
def reporting_run(output: str, verb: str, resume: bool, bar: Bar) -> Iterator[Watcher]:
    """Gives the watcher for the run. `verb` is what is done to a text, such as "parsed"."""
    latest, reported = Progress(), time.monotonic()

    def tally() -> str:
        counts = {"done before": latest.done_before, "failed": latest.failed}
        others = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
        return f"{latest.written:,} {verb}{others}"

    def watch(progress: Progress) -> None:
        nonlocal latest, reported
        latest = progress
        bar.describe(f"{progress.written:,} {verb}")
        bar.show(progress)
        is_due = time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS
        if is_due and not console.messages.is_terminal:  # a log has no bar
            console.report(f"{output}: {tally()} so far ({progress.fraction:.0%}).")
            reported = time.monotonic()

    try:
        with bar:
            yield watch
            is_long = bar.is_long and latest.written + latest.failed > 1
    except KeyboardInterrupt:
        console.report(f"{output}: stopped with {tally()}; add --resume to go on.")
        raise typer.Exit(_INTERRUPTED) from None
    if resume or is_long:
        retry = " --resume tries what failed again." if latest.failed else ""
        console.report(f"{output}: {tally()}.{retry}")
