"""The links that `rhetra annotate` proposes, scored on EDTC, and its similarity threshold."""

import argparse
from dataclasses import replace
from pathlib import Path

from targets import Targets

import rhetra
from rhetra.annotation.proposals import THRESHOLD, similar_links, similarities
from rhetra.inference.loading import open_model
from rhetra.inference.locating import locate
from rhetra.inference.network import Model
from rhetra.inference.pipeline import Analysis

THRESHOLDS = sorted({THRESHOLD, *(step / 20 for step in range(2, 11))})


def score(model: Model, gold: list[rhetra.Document], split: str, targets: Targets) -> None:
    """Note each method's scores. Thresholds are compared on dev alone."""
    analyses = [Analysis(model, document.text, sentences=document.sentences) for document in gold]
    measured = [similarities(analysis) for analysis in analyses]
    systems = {
        "each sentence to the next": [document.links for document in rhetra.baseline(gold)],
        "parser": [analysis.links() for analysis in analyses],
    }
    for threshold in THRESHOLDS if split == "dev" else [THRESHOLD]:
        systems[f"similarity above {threshold}"] = [similar_links(m, threshold) for m in measured]
    for name, links in systems.items():
        proposed = [replace(d, links=own) for d, own in zip(gold, links, strict=True)]
        report = rhetra.evaluate(gold, proposed)
        note = f"precision {report.link.precision:.1f}, chain F1 {report.chain.f1:.1f}"
        targets.note(f"EDTC {split}: link F1, {name}", report.link.f1, note)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("edtc", type=Path)
    arguments.add_argument("--model", default="default")
    options = arguments.parse_args()
    model, targets = open_model(locate(options.model, None)), Targets()
    for split in ("dev", "test"):
        score(model, rhetra.read(options.edtc, split=split), split, targets)


if __name__ == "__main__":
    main()
