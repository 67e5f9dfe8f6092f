"""Words a second beside Dipo, on every fifth document of GUM test.

Rhetra starts from raw text and also finds topic links. Dipo gets gold EDUs. All take turns,
document by document, so that a busy machine slows them alike.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
from peers import load_dipo
from targets import Targets

import rhetra

MODELS = ("large", "default", "fast")
TARGETS = (
    ("large", "Dipo, 400M", 2.5),
    ("default", "Dipo, roberta-base", 5),
    ("default", "Dipo, 400M", 15),
    ("fast", "Dipo, 400M", 50),
)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def words_a_second(gum: Path, peers: Iterable[str]) -> dict[str, float]:
    """Of the English models and of the peers."""
    documents = rhetra.read(gum, split="test")[::5]
    warm_up = rhetra.read(gum, split="dev")[0]
    systems = {name: partial(parsing_call, rhetra.load(name)) for name in MODELS}
    systems |= {name: load_dipo(name, gum) for name in peers}
    turns = [[seconds(call(d)) for call in systems.values()] for d in [warm_up, *documents]]
    words = sum(len(document.text.split()) for document in documents)
    return dict(zip(systems, (words / np.sum(turns[1:], axis=0)).tolist(), strict=True))


def parsing_call(parser: rhetra.Parser, document: rhetra.Document) -> Callable[[], object]:
    return partial(parser, document.text)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    gum = arguments.parse_args().gum
    warnings.simplefilter("ignore")
    rates = words_a_second(gum, dict.fromkeys(peer for _, peer, _ in TARGETS))
    targets = Targets()
    for name, rate in rates.items():
        targets.note(f"{name}: words a second", rate)
    for ours, peer, times in TARGETS:
        targets.at_least(f"{ours} against {peer}: times", rates[ours] / rates[peer], times)
    targets.finish()


if __name__ == "__main__":
    main()
