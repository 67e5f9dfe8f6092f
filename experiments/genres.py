"""How a model does on genres that it never saw: a third of GUM's are left out of its training.

It is the first stage of `default`, with one tree head. It has no teacher, because the bundled
ones know every genre.
"""

import argparse
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from runs import gain, print_table, with_interval

import rhetra
from rhetra.training.core.objectives import TrainingData
from rhetra.training.data.documents import gather
from rhetra.training.exporting.folder import export_run
from rhetra.training.recipes.files import load_recipe
from rhetra.training.runs.folder import start_run


def genre(document: rhetra.Document) -> str:
    return str(document.id).split("_")[1]


def trained(data: TrainingData, runs: Path) -> rhetra.Parser:
    model = runs / "genres"
    if not model.exists():
        recipe = load_recipe("default", ["tree_heads=1"])
        run = start_run(runs / "genres.run", replace(recipe, stages=recipe.stages[:1]), data)
        for stage in run.unfinished():
            run.train(stage)
        export_run(run, model)
    return rhetra.load(model)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("runs", type=Path, help="a folder for the run and its model")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    train, dev = (gather(options.gum, split) for split in ("train", "dev"))
    left_out = sorted(set(map(genre, train)))[2::3]
    seen = TrainingData(*([d for d in part if genre(d) not in left_out] for part in (train, dev)))
    parser = trained(seen, options.runs)

    unseen = [d for d in (*train, *dev) if genre(d) in left_out]
    parses = {d.id: parser(d.text, id=d.id) for d in (*unseen, *seen.dev)}

    def score(gold: Sequence[rhetra.Document]) -> rhetra.Report:
        return rhetra.evaluate(gold, [parses[d.id] for d in gold])

    rows = []
    for names in (left_out, *([name] for name in left_out)):
        gold = [d for d in unseen if genre(d) in names]
        report, baseline = score(gold), rhetra.evaluate(gold, rhetra.baseline(gold))
        scores = [report.segmentation.f1, with_interval(report.full), baseline.full.f1]
        rows.append([", ".join(names), len(gold), *scores])
    columns = "Genres | Documents | Segmentation | Full (95%) | Right-branching"
    print_table("Left out, from raw text", columns, rows)

    bundled, rows = rhetra.load(), []
    for name, gold in (("Seen", seen.dev), ("Left out", [d for d in dev if genre(d) in left_out])):
        ours = score(gold).full
        theirs = rhetra.evaluate(gold, bundled.pipe((d.id, d.text) for d in gold)).full
        rows.append([name, ours.f1, theirs.f1, gain(ours, theirs)])
    print_table("On dev", "Genres | Full | The bundled model | Difference (95%)", rows)


if __name__ == "__main__":
    main()
