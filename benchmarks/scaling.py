"""Time and peak memory for one text of 500,000 characters, against one of 50,000."""

import argparse
import multiprocessing
import resource
import sys
import time
import warnings
from pathlib import Path

from targets import Targets

import rhetra


def measure(text: str) -> tuple[float, float]:
    """Seconds to parse, without loading, and the process's peak memory in GB."""
    parser = rhetra.load()
    parser(text[:3000])
    start = time.perf_counter()
    rhetra.to_dict(parser(text))
    elapsed = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return elapsed, peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    documents = rhetra.read(arguments.parse_args().gum, split="train")
    # Both texts draw on all genres, which differ in their tokens and EDUs a character.
    short = "\n\n".join(document.text for document in documents[::15])[:50_000]
    long = "\n\n".join(document.text for document in documents[::2] + documents[1::2])[:500_000]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        (short_time, short_peak), (long_time, long_peak) = pool.map(measure, [short, long], 1)
    targets = Targets()
    times = f"{long_time:.0f} s against {short_time:.1f} s"
    targets.at_most("Ten times the text: time, times", long_time / short_time, 13, times)
    targets.at_most("Peak memory, GB", long_peak, 1.5, f"{short_peak:.2f} for the short text")
    targets.finish()


if __name__ == "__main__":
    main()
