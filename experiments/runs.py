"""Training runs by name, through the `rhetra` command. Each is made once, and resumes."""

import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import rhetra
from rhetra.training.papers.folders import open_paper_model


@dataclass(frozen=True)
class Runs:
    folder: Path

    def model(self, name: str, recipe: str, data: Path, *options: object, **keys: object) -> Path:
        model, run = self.folder / name, self.folder / f"{name}.run"
        if not model.exists():
            changes = [f"--set={key}={value}" for key, value in keys.items()]
            command("train", recipe, "--train", data, "--dev", data, "-o", run, *options, *changes)
            command("export", run, "-o", model)
        return model


def command(*arguments: object) -> None:
    call = [sys.executable, "-m", "rhetra", *map(str, arguments)]
    subprocess.run(call, check=True, stdout=sys.stderr)


def with_gold_units(model: Path, gold: list[rhetra.Document], split: str) -> list[rhetra.Document]:
    """What one of the papers' models adds to gold's units, as the papers score it."""
    saved = model.with_name(f"{model.name}.{split}.jsonl")
    if not saved.exists():
        hidden = {"tree": None, "links": None, "signals": None, "secondary_edges": None}
        annotate = open_paper_model(model).annotate
        rhetra.write([annotate(replace(document, **hidden)) for document in gold], saved)
    return rhetra.read(saved)


def print_table(title: str, columns: str, rows: list[list[object]]) -> None:
    """As Markdown; `columns` has `|` between its names."""
    print(f"\n{title}\n\n| {columns} |\n|{'---|' * len(rows[0])}")
    for row in rows:
        print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in row), "|")


def with_interval(score: rhetra.Score) -> str:
    return "{:.1f} ({:.1f} to {:.1f})".format(score.f1, *score.interval())


def gain(score: rhetra.Score, over: rhetra.Score) -> str:
    found = rhetra.compare(score, over)
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(found.difference, *found.interval)
