"""Koto et al.'s findings, tested on GUM with a narrow LSTM model and two seeds."""

import argparse
import warnings
from pathlib import Path
from statistics import fmean

from koto import syntax_model
from runs import Runs, gain, print_table, with_gold_units

import rhetra

SEEDS = (0, 1)
# A run keeps its last epoch, so that dev can be scored together with test.
NARROW = {
    "lstm_width": 64,
    "segmenter_width": 64,
    "epochs": 8,
    "head_rate": 3e-3,
    "dropout": 0.2,
    "patience": 0,
}
BASE = {"syntax_vectors": False, "oracle_alpha": 0}
VARIANTS = {
    "base": BASE,
    "syntax": {"oracle_alpha": 0},
    "no-penalty": BASE | {"penalty": "none"},
    "balanced-penalty": BASE | {"split_loss": "balanced"},
    "dynamic-oracle": {"syntax_vectors": False},
    "no-paragraphs": BASE | {"paragraphs": False},
}

Parses = list[list[rhetra.Document]]  # one list for each seed


def print_gains(gold: list[rhetra.Document], parses: dict[str, Parses]) -> None:
    reports = {name: [rhetra.evaluate(gold, p) for p in seeds] for name, seeds in parses.items()}
    rows = []
    for name, seeds in reports.items():
        means = [fmean(r.span.f1 for r in seeds), fmean(r.full.f1 for r in seeds)]
        pairs = zip(seeds, reports["base"], strict=True)
        rows.append([name, *means, *(gain(ours.full, base.full) for ours, base in pairs)])
    columns = " | ".join(f"Full against base, seed {seed}" for seed in SEEDS)
    print_table("On dev and test", f"Variant | Span | Full | {columns}", rows)


def print_by_length(gold: list[rhetra.Document], parses: dict[str, Parses]) -> None:
    rows = []
    for name in ("base", "dynamic-oracle"):
        tables = [rhetra.analyze(gold, parsed, "length") for parsed in parses[name]]
        for seeds in zip(*(table.rows for table in tables), strict=True):
            rows.append([name, *seeds[0][:2], *(row[-1] for row in seeds)])
    columns = " | ".join(f"Full, seed {seed}" for seed in SEEDS)
    print_table("By length", f"Variant | EDUs | Documents | {columns}", rows)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("vectors", type=Path, help="word vectors in GloVe's format")
    arguments.add_argument("runs", type=Path, help="a folder for the runs and their models")
    arguments.add_argument("--only", nargs="+", choices=VARIANTS, help="just train these")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    gum, runs = options.gum, Runs(options.runs)
    gold = [*rhetra.read(gum, split="dev"), *rhetra.read(gum, split="test")]
    inputs = {"syntax": syntax_model(runs, gum, options.vectors), "vectors": options.vectors}
    parses: dict[str, Parses] = {}
    for name in options.only or VARIANTS:
        for seed in SEEDS:
            keys = NARROW | inputs | VARIANTS[name] | {"seed": seed}
            model = runs.model(f"{name}-{seed}", "koto-lstm-cpu", gum, **keys)
            parses.setdefault(name, []).append(with_gold_units(model, gold, "dev-test"))
    if "base" in parses:
        print_gains(gold, parses)
    if {"base", "dynamic-oracle"} <= parses.keys():
        print_by_length(gold, parses)


if __name__ == "__main__":
    main()
