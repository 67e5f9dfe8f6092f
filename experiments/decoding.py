"""What each part of a bundled model's decoding and ensemble is worth, on GUM dev."""

import argparse
import math
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

from runs import gain, print_table

import rhetra
from rhetra.inference.arrays import Floats, Ints
from rhetra.inference.loading import open_model
from rhetra.inference.locating import locate
from rhetra.inference.network import Model, TreeScorer
from rhetra.inference.pipeline import Analysis
from rhetra.inference.splitting import LEAST_MASS
from rhetra.inference.trees import choose_tree


@dataclass(frozen=True)
class FirstHead:
    ensemble: TreeScorer

    @property
    def priors(self) -> Floats | None:
        return self.ensemble.priors

    def splits(self, cuts: Ints) -> Floats:
        return self.ensemble.splits(cuts)[:1]

    def labels(self, cuts: Ints) -> Floats:
        return self.ensemble.labels(cuts)[:1]


def variants(model: Model, gold: rhetra.Document) -> dict[str, rhetra.Document]:
    analysis, labels = Analysis(model, gold.text), model.settings.labels
    units, scorer = replace(analysis.units(), id=gold.id), analysis.tree_scorer()

    def decode(scorer: TreeScorer, least_mass: float) -> rhetra.Document:
        options = {"temperature": model.settings.temperature, "least_mass": least_mass}
        chosen = choose_tree(scorer, units.text, units.edus, labels, **options)
        return replace(units, tree=chosen.tree)

    return {
        "as shipped": decode(scorer, LEAST_MASS),
        "greedy decoding": decode(scorer, math.inf),
        "one tree head": decode(FirstHead(scorer), LEAST_MASS),
        "following cuts a third as likely": decode(scorer, LEAST_MASS / 3),
    }


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("--model", default="default")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    model, dev = open_model(locate(options.model, None)), rhetra.read(options.gum, split="dev")
    parses = [variants(model, gold) for gold in dev]
    scores = {name: rhetra.evaluate(dev, [p[name] for p in parses]).full for name in parses[0]}
    rows = [[name, full.f1, gain(full, scores["as shipped"])] for name, full in scores.items()]
    print_table("From raw text, on dev", "Variant | Full | Change (95%)", rows)


if __name__ == "__main__":
    main()
