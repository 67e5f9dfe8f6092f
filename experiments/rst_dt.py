"""Koto et al.'s setting on RST-DT: gold EDUs, its 18 classes, three seeds, and their mean."""

import argparse
import warnings
from pathlib import Path
from statistics import fmean

from runs import Runs, print_table, with_gold_units

import rhetra
from rhetra.metrics.report import TREE_SCORES, f1_scores

SEEDS = (0, 1, 2)


def main() -> None:
    arguments = argparse.ArgumentParser(
        description=__doc__, epilog="Other options, such as --syntax, go to `rhetra train`."
    )
    arguments.add_argument("recipe", help="koto-lstm or koto-transformer")
    arguments.add_argument("corpus", type=Path, help="the folder that holds TRAINING and TEST")
    arguments.add_argument("runs", type=Path, help="a folder for the runs and their models")
    options, others = arguments.parse_known_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    runs, recipe, gold = (
        Runs(options.runs),
        options.recipe,
        rhetra.read(options.corpus, split="test"),
    )
    parses = {}
    for seed in SEEDS:
        name = f"{recipe}-{seed}"
        model = runs.model(name, recipe, options.corpus, *others, labels="coarse", seed=seed)
        parses[seed] = with_gold_units(model, gold, "test")
    for metric, title in (("original", "Original Parseval"), ("rst", "RST-Parseval")):
        rows = []
        for seed, parsed in parses.items():
            report = rhetra.evaluate(gold, parsed, metric=metric, labels="coarse")
            rows.append([seed, *f1_scores(report, *TREE_SCORES).values()])
        _, *columns = zip(*rows, strict=True)
        rows.append(["Mean", *map(fmean, columns)])
        print_table(f"{title}, on test", "Seed | Span | Nuclearity | Relation | Full", rows)


if __name__ == "__main__":
    main()
