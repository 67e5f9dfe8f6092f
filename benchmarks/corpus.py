"""A corpus run's gain from a second core, its memory as the corpus grows, and its cost.

Each figure is of the whole command, from its start to its end.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil
from targets import Targets

TEXT = Path(__file__).parents[1] / "tests" / "cases" / "long-document.txt"
WORDS, SHORT_WORDS = 300, 8


class Run(NamedTuple):
    seconds: float
    main_megabytes: float
    all_megabytes: float
    output_bytes: int


def measure(count: int, length: int, jobs: int) -> Run:
    """Parse so many documents of so many words."""
    words = cycle(TEXT.read_text(encoding="utf-8").split())
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        rows = ({"id": n, "text": " ".join(islice(words, length))} for n in range(count))
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = ["rhetra", "parse", source, "-o", output, "--jobs", str(jobs)]
        peaks: dict[int, float] = {}
        start = time.perf_counter()
        main = psutil.Popen([sys.executable, "-m", *command])
        while main.poll() is None:
            with suppress(psutil.Error):  # a process has ended, or the wait has
                for process in (main, *main.children()):
                    megabytes = process.memory_info().rss / 1e6
                    peaks[process.pid] = max(peaks.get(process.pid, 0), megabytes)
                main.wait(0.25)
        seconds = time.perf_counter() - start
        if main.wait() or output.read_bytes().count(b"\n") != count:
            sys.exit("The run did not give every document.")
        return Run(seconds, peaks[main.pid], sum(peaks.values()), output.stat().st_size)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--timed", type=int, default=80, help="documents in each timed run")
    arguments.add_argument("--few", type=int, default=1000, help="short documents; then ten times")
    arguments.add_argument("--price", type=float, default=0.04, help="dollars a core-hour")
    options = arguments.parse_args()
    targets = Targets()

    one, two = (measure(options.timed, WORDS, jobs) for jobs in (1, 2))
    for jobs, run in ((1, one), (2, two)):
        rate = options.timed * WORDS / run.seconds
        targets.note(f"--jobs {jobs}, words a second", rate, f"{run.seconds:.0f} s")
    targets.at_least("--jobs 2 against --jobs 1, times", one.seconds / two.seconds, 1.7)

    few, many = (measure(count, SHORT_WORDS, 2) for count in (options.few, 10 * options.few))
    for name, before, after in (
        ("all processes", few.all_megabytes, many.all_megabytes),
        ("the main process", few.main_megabytes, many.main_megabytes),
    ):
        sizes = f"{after:.0f} MB for {10 * options.few:,}; {before:.0f} MB for {options.few:,}"
        targets.at_most(f"Ten times the documents: memory of {name}", after / before, 1.1, sizes)
    targets.note("Memory of one worker, MB", (two.all_megabytes - two.main_megabytes) / 2)

    for length, count, run in ((WORDS, options.timed, two), (SHORT_WORDS, 10 * options.few, many)):
        name, times = f"A million documents of {length} words", 1e6 / count
        core_hours = 2 * run.seconds * times / 3600
        targets.note(f"{name}: core-hours", core_hours)
        targets.note(
            f"{name}: dollars", core_hours * options.price, f"if {options.price} a core-hour"
        )
        targets.note(f"{name}: output, GB", run.output_bytes * times / 1e9)
    targets.finish()


if __name__ == "__main__":
    main()
