"""Zhang et al.'s bilinear model on EDTC, with and without the distance, beside the trivial rule."""

import argparse
import warnings
from pathlib import Path

from runs import Runs, print_table, with_gold_units, with_interval

import rhetra


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("edtc", type=Path)
    arguments.add_argument("runs", type=Path, help="a folder for the runs and their models")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    runs, gold = Runs(options.runs), rhetra.read(options.edtc, split="test")
    plain = runs.model("bilinear", "edtc-bilinear-cpu", options.edtc)
    told = runs.model("distance", "edtc-bilinear-cpu", options.edtc, distance=True)
    systems = {
        "`edtc-bilinear-cpu`": with_gold_units(plain, gold, "test"),
        "The same, told the distance": with_gold_units(told, gold, "test"),
        "Each sentence to the next": rhetra.baseline(gold),
    }
    reports = {name: rhetra.evaluate(gold, predicted) for name, predicted in systems.items()}
    rows = [[name, with_interval(r.link), with_interval(r.chain)] for name, r in reports.items()]
    print_table("EDTC test", "System | Link F1 (95%) | Exact chain F1 (95%)", rows)


if __name__ == "__main__":
    main()
