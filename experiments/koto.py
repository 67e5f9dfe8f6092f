"""Koto et al.'s tables on GUM, for one of their two models, on a two-core budget."""

import argparse
import warnings
from pathlib import Path

from runs import Runs, command, gain, print_table, with_gold_units, with_interval

import rhetra
from rhetra.metrics.report import TREE_SCORES, f1_scores

# Short runs need more steps than the paper's batches give, and a rate that falls to zero.
SHORT = {"batch": 1, "decay": True, "warm_up": 0.05, "patience": 0}
# The ablations in the manual have the split loss as the paper prints it.
SHORT |= {"split_loss": "printed"}
BUDGETS = {
    "lstm": {"epochs": 8, "lstm_width": 128, "head_rate": 2e-3, "dropout": 0.2},
    "transformer": {
        "encoder": "google/bert_uncased_L-2_H-128_A-2",
        "epochs": 7,
        "window": 96,
        "standardise": True,
        "split_weight": 0.25,
        "feed_forward_width": 256,
        "lstm_width": 32,
        "encoder_rate": 5e-4,
        "head_rate": 1e-3,
    },
}
FEATURES = {
    "vanilla": {"syntax_vectors": False, "penalty": "none"},
    "+syntax": {"penalty": "none"},
    "+penalty": {"syntax_vectors": False},
    "+syntax+penalty": {},
}
# The variant that the paper goes on with.
CHOSEN = {"lstm": "+syntax+penalty", "transformer": "+penalty"}


def variants(kind: str) -> dict[str, dict[str, object]]:
    static = {name: keys | {"oracle_alpha": 0} for name, keys in FEATURES.items()}
    chosen = FEATURES[CHOSEN[kind]]
    if kind == "lstm":
        return static | {"dynamic": chosen, "no-paragraphs": chosen | {"paragraphs": False}}
    return static | {"dynamic": chosen}


def tree_scores(report: rhetra.Report) -> str:
    return " / ".join(f"{f1:.1f}" for f1 in f1_scores(report, *TREE_SCORES).values())


def print_tables(kind: str, gum: Path, runs: Runs, models: dict[str, Path]) -> None:
    dev, test = (rhetra.read(gum, split=split) for split in ("dev", "test"))
    on_dev = {n: rhetra.evaluate(dev, with_gold_units(models[n], dev, "dev")) for n in FEATURES}
    rows = [
        [name, report.full.f1, gain(report.full, on_dev["vanilla"].full)]
        for name, report in on_dev.items()
    ]
    for row in rows:
        row.append(round(runs.seconds_an_epoch(models[row[0]])))
    print_table("Features, on dev", "Variant | Full | Gain (95%) | Seconds an epoch", rows)

    finals = {"static": models[CHOSEN[kind]]} | {
        n: m for n, m in models.items() if n not in FEATURES
    }
    parsed = {name: with_gold_units(model, test, "test") for name, model in finals.items()}
    reference, rows = rhetra.evaluate(test, parsed["dynamic"]).full, []
    for name, trees in (parsed | {"right-branching": rhetra.baseline(test)}).items():
        original, rst = (rhetra.evaluate(test, trees, metric=m) for m in ("original", "rst"))
        full = [with_interval(original.full), gain(original.full, reference)]
        rows.append([name, tree_scores(original), *full, tree_scores(rst)])
    columns = "Variant | Original S / N / R / F | Full (95%) | Against dynamic | RST-Parseval"
    print_table("On test", columns, rows)

    static, dynamic = (
        rhetra.analyze(test, parsed[n], "length").rows for n in ("static", "dynamic")
    )
    rows = [
        [*first[:-4], *(" / ".join(f"{f1:.1f}" for f1 in row[-4:]) for row in (first, second))]
        for first, second in zip(static, dynamic, strict=True)
    ]
    sizes = " | ".join(rhetra.analyze(test, parsed["static"], "length").columns[:-4])
    print_table("By length, on test", f"{sizes} | Static S / N / R / F | Dynamic", rows)


def print_bert_base(gum: Path, runs: Runs) -> None:
    model = runs.model("bert-base", "koto-transformer-cpu", gum)
    test = rhetra.read(gum, split="test")
    trees = with_gold_units(model, test, "test")
    original, rst = (rhetra.evaluate(test, trees, metric=m) for m in ("original", "rst"))
    row = [tree_scores(original), with_interval(original.full), tree_scores(rst)]
    columns = "Original S / N / R / F | Full (95%) | RST-Parseval | Seconds an epoch"
    print_table("bert-base, on test", columns, [[*row, round(runs.seconds_an_epoch(model))]])


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("kind", choices=["syntax", *BUDGETS, "bert-base"])
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("vectors", type=Path, help="word vectors in GloVe's format")
    arguments.add_argument("runs", type=Path, help="a folder for the runs and their models")
    arguments.add_argument("--only", nargs="+", help="just train these variants, on a spare core")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    kind, gum, runs = options.kind, options.gum, Runs(options.runs)
    if kind == "bert-base":
        print_bert_base(gum, runs)
        return
    syntax = runs.model("syntax", "syntax", gum, vectors=options.vectors, epochs=6)
    if kind == "syntax":
        command("eval", gum, "--split", "test", "--model", syntax)
        return
    common = SHORT | BUDGETS[kind] | {"syntax": syntax}
    common |= {"vectors": options.vectors} if kind == "lstm" else {}
    models = {
        name: runs.model(f"{kind}-{name}", f"koto-{kind}", gum, **common | variants(kind)[name])
        for name in options.only or variants(kind)
    }
    if not options.only:
        print_tables(kind, gum, runs, models)


if __name__ == "__main__":
    main()
