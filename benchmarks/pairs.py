"""A model's accuracy on DISRPT's relation track, beside the commonest label."""

import argparse
import json
import shutil
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from targets import Targets

import rhetra

OTHER_GENRES = {"umuc": "UN speeches (UMUC)", "oll": "Students' posts (Online Learning Corpus)"}
LANGUAGES = {"spa.rst.rststb": "Spanish", "por.rst.cstn": "Portuguese", "nld.rst.nldt": "Dutch"}
TARGETS = {("default", "umuc"): 58}


def task_files(treebank: Path, labels: Mapping[str, str], folder: Path) -> Path:
    """A treebank as a .rels with the 17 labels, and a .tok with no sentences or paragraphs."""
    documents = [
        # In a binary tree, a list's members are paired with their neighbours, as in the task.
        # The sentences only fill columns that nothing reads.
        rhetra.relabel(replace(d, tree=d.tree.binarize(), sentences=d.edus), labels)
        for d in rhetra.read(treebank)
        if d.tree is not None
    ]
    for suffix in ("rels", "tok"):
        rhetra.write(documents, folder / f"{treebank.name}.{suffix}")
    return folder / f"{treebank.name}.rels"


def with_tok_only(path: Path, folder: Path) -> Path:
    shutil.copy(path.with_suffix(".tok"), folder)
    return Path(shutil.copy(path, folder))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("treebanks", type=Path, help="with the folders umuc and oll")
    arguments.add_argument("disrpt", type=Path, help="the task's dev sets, and its map of labels")
    arguments.add_argument("--model", default="default", help="another's name, or a folder")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    parser, targets = rhetra.load(options.model), Targets()

    def score(name: str, path: Path, target: float | None = None) -> None:
        report = rhetra.evaluate_pairs(path, parser)
        low, high = report.score.interval()
        note = (
            f"95%: {low:.1f} to {high:.1f}; {report.pairs} pairs; "
            f"{report.commonest_label}: {report.baseline:.1f}"
        )
        targets.at_least(name, report.accuracy, target, note)

    labels = json.loads((options.disrpt / "mapping_disrpt25.json").read_bytes())
    gum = options.gum / "rst" / "disrpt" / "eng.erst.gum_dev.rels"
    with TemporaryDirectory() as folder:
        score("GUM dev", gum)
        score("GUM dev, from the .tok", with_tok_only(gum, Path(folder)))
        for corpus, name in OTHER_GENRES.items():
            path = task_files(options.treebanks / corpus, labels, Path(folder))
            score(name, path, TARGETS.get((options.model, corpus)))
    for corpus, language in LANGUAGES.items():
        score(f"{language} dev ({corpus})", options.disrpt / f"{corpus}_dev.rels")
    targets.finish()


if __name__ == "__main__":
    main()
