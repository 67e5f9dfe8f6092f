"""What a model and its partner each score alone, and together, from raw text."""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path

from runs import gain, print_table

import rhetra
from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.inference.ensembles import with_partner
from rhetra.inference.loading import open_without_partner
from rhetra.inference.locating import locate
from rhetra.inference.model_folder import PARTNER
from rhetra.inference.network import Model, RememberingNetwork
from rhetra.inference.pipeline import Analysis


def systems(folder: Path) -> dict[str, Model]:
    own, partner = (
        replace(model, network=RememberingNetwork(model.network))
        for model in map(open_without_partner, (folder, folder / PARTNER))
    )
    return {"Its partner alone": partner, "Itself alone": own, "Both": with_partner(own, partner)}


def parse(model: Model, gold: rhetra.Document) -> rhetra.Document:
    with thread_pool(usable_cores()) as pool:
        analysis = Analysis(model, gold.text, window_map=pool.map)
    return replace(analysis.units(), id=gold.id, tree=analysis.tree())


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("umuc", type=Path)
    arguments.add_argument("--model", default="large")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    models = systems(locate(options.model, None))
    corpora = {
        "GUM dev": (rhetra.read(options.gum, split="dev"), "fine"),
        "UMUC": (rhetra.read(options.umuc), "coarse"),
    }
    for title, (gold, labels) in corpora.items():
        rows, first = [], None
        for name, model in models.items():
            parsed = [parse(model, document) for document in gold]
            report = rhetra.evaluate(gold, parsed, labels=labels)
            first = first or report
            levels = rhetra.analyze(gold, parsed, "level", labels=labels).rows
            scores = report.segmentation.f1, report.full.f1, gain(report.full, first.full)
            rows.append([name, *scores, "; ".join(f"{level[-1]:.1f}" for level in levels)])
        columns = "System | Segmentation | Full | Gain (95%) | Full by level, from the sentence up"
        print_table(f"{title}, {labels} labels", columns, rows)


if __name__ == "__main__":
    main()
