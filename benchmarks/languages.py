"""The multilingual model on every language that has a treebank, beside the English model.

TYPED is the folder that `experiments/typed_treebanks.py` writes.
"""

import argparse
import time
import warnings
from collections import Counter
from pathlib import Path
from statistics import fmean

from accuracy import analyse, interval, remembering
from targets import Targets

import rhetra
from rhetra.inference.network import Model

# Segmentation and Full, for the languages that have GUM's labels.
TRAINED = {"english": (94.5, 42), "russian": (95, 39), "chinese": (90, 33)}
UNTRAINED = ("german", "persian", "spanish", "portuguese", "dutch")
UNTRAINED_MEAN, SPEED_SHARE = 84, 0.5


def score_language(
    name: str, gold: list[rhetra.Document], model: Model, english: Model, targets: Targets
) -> tuple[float, float]:
    """Print the language's figures, and give both models' segmentation."""
    parsed = [analyse(model, d, d.text) for d in gold]
    ours = rhetra.evaluate(gold, parsed)
    theirs = rhetra.evaluate(gold, [analyse(english, d, d.text) for d in gold])
    by_sentence = [rhetra.Document(id=d.id, text=d.text, edus=d.sentences) for d in parsed]
    units, full = TRAINED.get(name, (None, None))
    beside = (
        f"{interval(ours.segmentation)}; English model: {theirs.segmentation.f1:.1f}; "
        f"an EDU a sentence: {rhetra.evaluate(gold, by_sentence).segmentation.f1:.1f}"
    )
    targets.at_least(f"{name}: segmentation", ours.segmentation.f1, units, beside)
    if gold[0].tree is not None:
        # Where the labels are another corpus's, only spans and nuclearity can be compared.
        measure = "full" if name in TRAINED else "nuclearity"
        given = [analyse(model, d, d.text, edus=d.edus) for d in gold]
        score, english_score, with_edus, trivial = (
            getattr(report, measure)
            for report in (
                ours,
                theirs,
                rhetra.evaluate(gold, given),
                rhetra.evaluate(gold, rhetra.baseline(gold)),
            )
        )
        beside = (
            f"{interval(score)}; English model: {english_score.f1:.1f}; gold EDUs: "
            f"{with_edus.f1:.1f}; right-branching: {trivial.f1:.1f}"
        )
        targets.at_least(f"{name}: {measure}", score.f1, full, beside)
        if name in TRAINED:
            raw, gold_edus = (
                rhetra.evaluate(gold, d, labels="coarse").full for d in (parsed, given)
            )
            targets.note(f"{name}: full, coarse labels", raw.f1, f"gold EDUs: {gold_edus.f1:.1f}")
    return ours.segmentation.f1, theirs.segmentation.f1


def aligned_sentences(source: rhetra.Document, target: rhetra.Document) -> dict[int, int]:
    """The sentences that are translated one to one, by their lengths (Gale and Church 1993)."""
    first, second = ([len(s.text) / len(d.text) for s in d.sentences] for d in (source, target))
    steps = {(1, 1): 0, (1, 2): 2, (2, 1): 2, (1, 0): 5, (0, 1): 5}
    best = {(0, 0): (0.0, {})}
    for i in range(len(first) + 1):
        for j in range(len(second) + 1):
            options = []
            for (m, n), penalty in steps.items():
                if (i - m, j - n) in best:
                    cost, pairs = best[i - m, j - n]
                    a, b = sum(first[i - m : i]), sum(second[j - n : j])
                    cost += penalty + (a - b) ** 2 / (a + b) * len(source.text) / 7
                    options.append((cost, pairs, {i - 1: j - 1} if m == n else {}))
            if options:
                cost, pairs, new = min(options, key=lambda option: option[0])
                best[i, j] = cost, pairs | new
    return best[len(first), len(second)][1]


def compare_links(
    originals: list[rhetra.Document], translations: list[rhetra.Document], model: Model
) -> dict[str, float]:
    """How far the links in a translation are those in its original."""
    by_id, neighbours, links = {d.id: d for d in originals}, Counter(), Counter()
    for translation in translations:
        original = by_id[translation.id.removesuffix("_RU")]
        english, russian = (analyse(model, d, d.text) for d in (original, translation))
        to = aligned_sentences(english, russian)
        wanted = {(to.get(link.source), to.get(link.target)) for link in english.links}
        wanted = {pair for pair in wanted if None not in pair}
        found = {(link.source, link.target) for link in russian.links}
        found = {pair for pair in found if set(pair) <= set(to.values())}
        adjacent = {(to[i], to[i + 1]) for i in to if i + 1 in to}
        neighbours.update((pair in wanted, pair in found) for pair in adjacent)
        for name, pairs in (("link F1", found), ("link F1, next sentence", adjacent)):
            links[name, "right"] += 2 * len(pairs & wanted)
            links[name, "all"] += len(pairs) + len(wanted)
    total = neighbours.total()
    shares = [sum(n for both, n in neighbours.items() if both[side]) / total for side in (0, 1)]
    chance = shares[0] * shares[1] + (1 - shares[0]) * (1 - shares[1])
    agreement = (neighbours[True, True] + neighbours[False, False]) / total
    return {name: 100 * links[name, "right"] / links[name, "all"] for name, _ in links} | {
        "pairs of neighbours": total,
        "share linked in English": shares[0],
        "share linked in Russian": shares[1],
        "kappa on neighbours": (agreement - chance) / (1 - chance),
    }


def speed_share(name: str, documents: list[rhetra.Document]) -> float:
    """Of `default`'s speed. They take turns, and the first document warms them up."""
    parsers, seconds = [rhetra.load(name), rhetra.load("default")], [0.0, 0.0]
    for number, document in enumerate(documents):
        for index, parser in enumerate(parsers):
            start = time.perf_counter()
            parser(document.text)
            seconds[index] += (time.perf_counter() - start) * (number > 0)
    return seconds[1] / seconds[0]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("typed", type=Path)
    arguments.add_argument("--model", default="multilingual", help="or a folder")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    model, english, targets = remembering(options.model), remembering("default"), Targets()
    tests = {"english": rhetra.read(options.gum, split="test")}
    for name in (*TRAINED, *UNTRAINED):
        tests[name] = tests.get(name) or rhetra.read(options.typed / name / "test.jsonl")
    units = {name: score_language(name, d, model, english, targets) for name, d in tests.items()}
    ours, theirs = (fmean(units[name][side] for name in UNTRAINED) for side in (0, 1))
    targets.at_least("untrained: mean segmentation", ours, UNTRAINED_MEAN, f"English: {theirs:.1f}")
    for name, value in compare_links(tests["english"], tests["russian"], model).items():
        targets.note(f"Russian against English: {name}", value)
    share = speed_share(options.model, tests["english"][::3])
    targets.at_least("speed, as a share of default's", share, SPEED_SHARE)
    targets.finish()


if __name__ == "__main__":
    main()
