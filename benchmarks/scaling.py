"""Time and peak memory for texts of several shapes, each at one size and at ten times that."""

import argparse
import multiprocessing
import resource
import sys
import time
import warnings
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from targets import Targets

import rhetra

MOST_TIMES = 13
"""How much longer ten times the text may take."""
MOST_MB = {"fast": 500, "default": 800}
"""The target for peak memory at the first size."""


class Cost(NamedTuple):
    seconds: float
    """Of processor time, without loading."""
    peak_mb: float


def shapes(gum: Path) -> dict[str, Callable[[int], str]]:
    """Each shape's text, at so many times its first size."""
    documents = rhetra.read(gum, split="train")
    # Both lengths of prose draw on all genres, which differ in their tokens and EDUs a character.
    prose = {1: documents[::15], 10: documents[::2] + documents[1::2]}
    words = [word.lower() for d in documents[::15] for word in d.text.split() if word.isalpha()]

    def some_words(count: int) -> list[str]:
        return list(islice(cycle(words), count))

    def headings(count: int) -> str:
        numbered = enumerate(some_words(count))
        return "".join(f"{'#' * (1 + n % 3)} {word}\n\nIt works.\n\n" for n, word in numbered)

    return {
        "50,000 characters of prose": lambda times: "\n\n".join(
            document.text for document in prose[times]
        )[: 50_000 * times],
        "10,000 one-word lines": lambda times: "\n".join(some_words(10_000 * times)),
        "One sentence of 10,000 words": lambda times: " ".join(some_words(10_000 * times)),
        "3,000 headings": lambda times: headings(3_000 * times),
    }


def measure(model: str, text: str) -> Cost:
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    parser = rhetra.load(model)
    parser(text[:3000])
    start = time.process_time()
    rhetra.to_dict(parser(text))
    return Cost(time.process_time() - start, peak_mb())


def peak_mb() -> float:
    """The most memory that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("--model", default="default", choices=MOST_MB)
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    targets = Targets()
    # A process inherits its parent's peak, so the parent must be the small fork server.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        for name, text_of in shapes(options.gum).items():
            short, long = (pool.apply(measure, (options.model, text_of(n))) for n in (1, 10))
            targets.at_most(f"{name}: peak memory, MB", short.peak_mb, MOST_MB[options.model])
            growth, peak = long.peak_mb / short.peak_mb, f"{long.peak_mb:.0f} MB"
            targets.at_most("  ten times as much: peak memory, times", growth, 10, peak)
            times = f"{long.seconds:.0f} s against {short.seconds:.1f} s"
            ratio = long.seconds / short.seconds
            targets.at_most("  ten times as much: time, times", ratio, MOST_TIMES, times)
    targets.finish()


if __name__ == "__main__":
    main()
