"""A model's scores on GUM and EDTC, beside the trivial baselines."""

import argparse
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from targets import Targets

import rhetra
from rhetra._helpers.threads import thread_pool, usable_cores
from rhetra.inference.loading import open_model
from rhetra.inference.locating import locate
from rhetra.inference.network import Model, RememberingNetwork
from rhetra.inference.pipeline import Analysis
from rhetra.metrics.confidence import auroc, calibration_error, judge_nodes
from rhetra.metrics.report import TREE_SCORES, f1_scores

CONDITIONS = ("with paragraphs", "no paragraphs")
# Segmentation, Full from raw text and Full with gold EDUs; link and chain F1.
TARGETS = {
    "large": {
        "with paragraphs": (95.5, 48.5, 52.5),
        "no paragraphs": (None, 46.6, None),
        "EDTC": (75, 38),
    },
    "default": {
        "with paragraphs": (95.3, 46.6, 50.5),
        "no paragraphs": (None, 45, None),
        "EDTC": (73, 35),
    },
    "fast": {"with paragraphs": (94.5, 43.5, None), "EDTC": (71, 32)},
}
Wanted = Mapping[str, Sequence[float | None]]


def remembering(name: str) -> Model:
    """The parser's own pipeline; remembering only spares encoding one text twice."""
    model = open_model(locate(name, None))
    return replace(model, network=RememberingNetwork(model.network))


def analyse(model: Model, gold: rhetra.Document, text: str, **given: object) -> rhetra.Document:
    with thread_pool(usable_cores()) as pool:
        return replace(Analysis(model, text, window_map=pool.map, **given).document(), id=gold.id)


def parse_gum(
    model: Model, gold: list[rhetra.Document], condition: str
) -> tuple[list[rhetra.Document], list[rhetra.Document]]:
    """From raw text, and from gold EDUs."""
    # Two spaces for two line breaks, so that gold's offsets still hold.
    gap = "\n\n" if condition == "with paragraphs" else "  "
    texts = [(document, document.text.replace("\n\n", gap)) for document in gold]
    raw = [analyse(model, document, text) for document, text in texts]
    given = [analyse(model, d, text, edus=[(e.start, e.end) for e in d.edus]) for d, text in texts]
    return raw, given


def interval(score: rhetra.Score) -> str:
    return "95%: {:.1f} to {:.1f}".format(*score.interval())


def tree_scores(report: rhetra.Report) -> str:
    figures = " / ".join(f"{f1:.1f}" for f1 in f1_scores(report, *TREE_SCORES).values())
    return f"S/N/R/F {figures}; {interval(report.full)}"


def score_gum(model: Model, gold: list[rhetra.Document], wanted: Wanted, targets: Targets) -> None:
    for condition in CONDITIONS:
        segmentation, raw_full, gold_full = wanted.get(condition, [None] * 3)
        raw, given = parse_gum(model, gold, condition)
        first, second = rhetra.evaluate(gold, raw), rhetra.evaluate(gold, given)
        name = f"GUM, {condition}:"
        units = first.segmentation
        targets.at_least(f"{name} segmentation", units.f1, segmentation, interval(units))
        targets.at_least(f"{name} Full, raw text", first.full.f1, raw_full, tree_scores(first))
        targets.at_least(f"{name} Full, gold EDUs", second.full.f1, gold_full, tree_scores(second))
        for source, predicted in (("raw text", raw), ("gold EDUs", given)):
            nodes = [
                node for pair in zip(gold, predicted, strict=True) for node in judge_nodes(*pair)
            ]
            targets.at_least(
                f"{name} confidence AUROC, {source}", auroc(nodes), 0.75, "chance: 0.5"
            )
            targets.at_most(f"{name} calibration error, {source}", calibration_error(nodes), 0.06)
        if condition == "with paragraphs":
            for level, size, *_, full in rhetra.analyze(gold, raw, "level").rows:
                targets.note(f"{name} Full, raw, {level}", full, f"{size} gold nodes")
            by_genre = (rhetra.analyze(gold, trees, "genre").rows for trees in (raw, given))
            for (genre, *_, full), (*_, given_full) in zip(*by_genre, strict=True):
                targets.note(f"{name} Full, raw, {genre}", full, f"gold EDUs: {given_full:.1f}")
    trivial = rhetra.evaluate(gold, rhetra.baseline(gold))
    targets.note("GUM baseline: right-branching, gold EDUs", trivial.full.f1, tree_scores(trivial))
    sentences = [rhetra.Document(id=d.id, text=d.text, edus=d.sentences) for d in gold]
    targets.note(
        "GUM baseline: an EDU a gold sentence", rhetra.evaluate(gold, sentences).segmentation.f1
    )


def score_edtc(
    model: Model, gold: list[rhetra.Document], name: str, wanted: Wanted, targets: Targets
) -> None:
    ours = rhetra.evaluate(gold, [analyse(model, d, d.text, sentences=d.sentences) for d in gold])
    trivial = rhetra.evaluate(gold, rhetra.baseline(gold))
    for measure, target in zip(("link", "chain"), wanted.get(name, [None] * 2), strict=True):
        score = getattr(ours, measure)
        note = f"{interval(score)}; next sentence: {getattr(trivial, measure).f1:.1f}"
        targets.at_least(f"{name}: {measure} F1", score.f1, target, note)


def score_other_treebank(model: Model, folder: Path, targets: Targets) -> None:
    """By coarse labels, since other annotators draw the fine ones differently."""
    gold, name = rhetra.read(folder), f"{folder.name}, raw text:"
    parsed = [analyse(model, document, document.text) for document in gold]
    ours, trivial = (
        rhetra.evaluate(gold, t, labels="coarse") for t in (parsed, rhetra.baseline(gold))
    )
    targets.note(f"{name} segmentation", ours.segmentation.f1, interval(ours.segmentation))
    note = f"{tree_scores(ours)}; right-branching with gold EDUs: {trivial.full.f1:.1f}"
    targets.note(f"{name} Full, coarse", ours.full.f1, note)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("edtc", type=Path)
    arguments.add_argument("--split", default="test", help="the targets are for test")
    arguments.add_argument("--model", default="default", help="or fast, large, or a folder")
    arguments.add_argument("--other", type=Path, help="a treebank of other genres, such as UMUC")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    model, targets = remembering(options.model), Targets()
    wanted = TARGETS.get(options.model, {}) if options.split == "test" else {}
    score_gum(model, rhetra.read(options.gum, split=options.split), wanted, targets)
    score_edtc(model, rhetra.read(options.edtc, split=options.split), "EDTC", wanted, targets)
    for revision in options.edtc.glob(f"{options.split}_v2*.tsv"):
        score_edtc(model, rhetra.read(revision), "EDTC, revised", wanted, targets)
    if options.other:
        score_other_treebank(model, options.other, targets)
    targets.finish()


if __name__ == "__main__":
    main()
