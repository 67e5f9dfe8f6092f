"""Train one of Koto et al.'s models on GUM, on a CPU's budget, and score it on test."""

import argparse
import warnings
from pathlib import Path

from runs import Runs, command, print_table, with_gold_units, with_interval

import rhetra
from rhetra.metrics.report import TREE_SCORES, f1_scores


def syntax_model(runs: Runs, gum: Path, vectors: Path) -> Path:
    return runs.model("syntax", "syntax", gum, vectors=vectors, epochs=4)


def tree_scores(report: rhetra.Report) -> str:
    return " / ".join(f"{f1:.1f}" for f1 in f1_scores(report, *TREE_SCORES).values())


def print_scores(gum: Path, model: Path) -> None:
    test = rhetra.read(gum, split="test")
    systems = {
        model.name: with_gold_units(model, test, "test"),
        "right-branching": rhetra.baseline(test),
    }
    rows = []
    for name, trees in systems.items():
        original, rst = (rhetra.evaluate(test, trees, metric=m) for m in ("original", "rst"))
        rows.append([name, tree_scores(original), with_interval(original.full), tree_scores(rst)])
    print_table("On test", "Model | Original S / N / R / F | Full (95%) | RST-Parseval", rows)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("kind", choices=["syntax", "lstm", "transformer"])
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("vectors", type=Path, help="word vectors in GloVe's format")
    arguments.add_argument("runs", type=Path, help="a folder for the runs and their models")
    arguments.add_argument(
        "--bfloat16", action="store_true", help="for the transformer, if the processor has it"
    )
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    gum, vectors, runs = options.gum, options.vectors, Runs(options.runs)
    if options.kind == "transformer":
        model = runs.model("transformer", "koto-transformer-cpu", gum, bfloat16=options.bfloat16)
        print_scores(gum, model)
        return
    syntax = syntax_model(runs, gum, vectors)
    if options.kind == "syntax":
        command("eval", gum, "--split", "test", "--model", syntax)
    else:
        print_scores(gum, runs.model("lstm", "koto-lstm-cpu", gum, syntax=syntax, vectors=vectors))


if __name__ == "__main__":
    main()
