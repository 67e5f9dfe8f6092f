"""The time to read and to search all of GUM, and how reading grows with one file's size."""

import argparse
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from targets import Targets

import rhetra
from rhetra.formats.assembly import Unit, treebank_document
from rhetra.tree import Row, inner_rows


def seconds_to_read(path: Path) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        rhetra.read(path)
        times.append(time.perf_counter() - start)
    return min(times)


def seconds_to_search(gum: Path) -> float:
    """The whole command, for "Which concessions have no marker, by genre?"."""
    question = ["--relation", "concession", "--no-marker", "--count-by", "genre"]
    start = time.perf_counter()
    call = [sys.executable, "-m", "rhetra", "search", str(gum), *question]
    subprocess.run(call, check=True, capture_output=True)
    return time.perf_counter() - start


def repeated(documents: list[rhetra.Document], times: int) -> rhetra.Document:
    """One document that lists all of these, several times over."""
    units: list[Unit] = []
    rows = []
    for document in documents * times:
        shift = len(units)
        rows += [
            r._replace(first=r.first + shift, stop=r.stop + shift)
            for r in inner_rows(document.tree)
        ]
        units += [Unit(edu.text) for edu in document.edus]
    return treebank_document("all", units, [*rows, Row(0, len(units), "NN", "joint-list")], 1)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    gum = arguments.parse_args().gum
    folder = gum / "rst" / "rstweb"
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    targets = Targets()
    targets.at_most("All of GUM's .rs4 files, seconds", seconds_to_read(folder), 5)
    targets.at_most("A search of all of GUM, seconds", seconds_to_search(gum), 10)
    documents = [
        document for path in sorted(folder.iterdir())[::10] for document in rhetra.read(path)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        for format in ("rs3", "dis", "rsd", "json"):
            paths = {times: Path(scratch, f"{times}.{format}") for times in (1, 10)}
            for times, path in paths.items():
                rhetra.write(repeated(documents, times), path)
            growth = seconds_to_read(paths[10]) / seconds_to_read(paths[1])
            targets.at_most(f"One .{format} file ten times as large: time, times", growth, 15)
    targets.finish()


if __name__ == "__main__":
    main()
