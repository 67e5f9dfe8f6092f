"""Adapting a model to another treebank, with 40 of its documents."""

import argparse
import warnings
from pathlib import Path

from runs import Runs, print_table, with_interval

import rhetra

COLUMNS = "System | Segmentation | Span | Nuclearity | Full (95%)"


def row(name: str, gold: list[rhetra.Document], found: list[rhetra.Document]) -> list[object]:
    report = rhetra.evaluate(gold, found)
    units = "" if "edus:gold" in report.signature else report.segmentation.f1
    return [name, units, report.span.f1, report.nuclearity.f1, with_interval(report.full)]


def adapt(start: str, treebank: Path, runs: Runs) -> None:
    adapted = runs.model(f"adapted-{start}", "default", treebank, "--from", start)
    gold, rows = rhetra.read(treebank, split="test"), []
    for name, model in ((f"`{start}`", start), ("Adapted", adapted)):
        parser = rhetra.load(model)
        rows.append(row(name, gold, list(parser.pipe((d.id, d.text) for d in gold))))
        given = [parser(d.text, id=d.id, edus=d.edus) for d in gold]
        rows.append(row(f"{name}, gold EDUs", gold, given))
    rows.append(row("Right-branching, gold EDUs", gold, rhetra.baseline(gold)))
    print_table(f"{len(gold)} other documents", COLUMNS, rows)


def english(oll: Path, runs: Runs) -> None:
    """The corpus has no splits, so they are dealt out in turn."""
    distinct = {"".join(d.text.split()): d for d in rhetra.read(oll) if len(d.edus) > 2}
    documents = list(distinct.values())
    splits = {"train": documents[0::3][:40], "dev": documents[1::3][:20], "test": documents[2::3]}
    for split, part in splits.items():
        rhetra.write(part, runs.folder / "oll" / f"{split}.jsonl")
    adapt("default", runs.folder / "oll", runs)


def german(typed_pcc: Path, runs: Runs) -> None:
    """From the folder that typed_treebanks.py writes."""
    adapt("multilingual", typed_pcc, runs)


def main() -> None:
    experiments = {"english": english, "german": german}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("experiment", choices=experiments)
    arguments.add_argument("treebank", type=Path)
    arguments.add_argument("runs", type=Path, help="a folder for the runs and their models")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    experiments[options.experiment](options.treebank, Runs(options.runs))


if __name__ == "__main__":
    main()
