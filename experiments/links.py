"""Zhang et al.'s bilinear model on EDTC, beside the next-sentence rule and our own model."""

import argparse
import warnings
from pathlib import Path

from runs import Runs, print_table, with_gold_units, with_interval

import rhetra

BUDGET = {
    "encoder": "google/bert_uncased_L-2_H-128_A-2",
    "epochs": 6,
    "encoder_rate": 2e-4,
    "head_rate": 3e-4,
    "warm_up": 0.05,
    "decay": True,
}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("edtc", type=Path)
    arguments.add_argument("runs", type=Path, help="a folder for the runs and their models")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    model = Runs(options.runs).model("bilinear", "edtc-bilinear", options.edtc, **BUDGET)
    gold, parser = rhetra.read(options.edtc, split="test"), rhetra.load()
    systems = {
        "`edtc-bilinear`": with_gold_units(model, gold, "test"),
        "Each sentence to the next": rhetra.baseline(gold),
        "The bundled model": [parser(d.text, id=d.id, sentences=d.sentences) for d in gold],
    }
    reports = {name: rhetra.evaluate(gold, predicted) for name, predicted in systems.items()}
    rows = [[name, with_interval(r.link), with_interval(r.chain)] for name, r in reports.items()]
    print_table("EDTC test", "System | Link F1 (95%) | Exact chain F1 (95%)", rows)


if __name__ == "__main__":
    main()
