"""A model's signals and titles on GUM beside their baselines, and the time that they take."""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

from targets import Targets

import rhetra
from rhetra.formats.corpora.gum_entities import Mention, read_mentions
from rhetra.inference.loading import open_model
from rhetra.inference.locating import locate
from rhetra.inference.network import Model
from rhetra.inference.pipeline import Analysis
from rhetra.inference.word_heads import WordReader
from rhetra.inference.words import Words
from rhetra.metrics.baselines import listed_markers
from rhetra.metrics.signal_items import signal_words
from rhetra.training.word_heads.topics import NOUNS, is_mention, topic_mentions

Documents = Sequence[rhetra.Document]


def parse(model: Model, gold: rhetra.Document) -> rhetra.Document:
    return replace(Analysis(model, gold.text).document(), id=gold.id)


def interval(score: rhetra.Score) -> str:
    low, high = score.interval()
    return f"P {score.precision:.1f}, R {score.recall:.1f}; F1 from {low:.1f} to {high:.1f}"


def score_signals(gold: Documents, parsed: Documents, targets: Targets) -> None:
    report = rhetra.evaluate(gold, parsed)
    targets.at_least("Markers' words, F1", report.marker.f1, 90, interval(report.marker))
    targets.note("Signals by node and type, F1", report.signal.f1, interval(report.signal))
    listed = rhetra.evaluate(gold, [replace(d, signals=listed_markers(d)) for d in parsed])
    targets.note("A word list at the model's EDUs: markers' words", listed.marker.f1)
    targets.note("A word list on the model's tree: node and type", listed.signal.f1)
    theirs, ours = (
        {
            (signal.type.replace("orphan", "dm"), signal.subtype.replace("orphan", "dm"), d.id, w)
            for d in side
            for signal, words in signal_words(d)
            for w in words
        }
        for side in (gold, parsed)
    )
    right, marked, found = (Counter(w[:2] for w in side) for side in (ours & theirs, theirs, ours))
    for kind in sorted(found):
        f1 = 200 * right[kind] / (marked[kind] + found[kind])
        targets.note(f"  {' '.join(kind)}: words", f1, f"{marked[kind]} in gold")


def first_keyword(chain: rhetra.Chain, topic: Sequence[Mention]) -> bool:
    """Right if the keyword heads any of the chain's mentions of the entity."""
    return any(
        word.lower()
        in sentence.text[m.head_start - sentence.start : m.head_end - sentence.start].lower()
        for word in chain.keywords[:1]
        for sentence in chain.sentences
        for m in topic
        if sentence.start <= m.head_start < sentence.end
    )


def first_noun_phrase(chain: rhetra.Chain, mentions: Sequence[Mention]) -> Mention | None:
    """From GUM's own marks, which no program has for a new text."""
    nouns = [
        m
        for m in mentions
        if m.tag in NOUNS and any(s.start <= m.head_start < s.end for s in chain.sentences)
    ]
    return min(nouns, key=lambda mention: (mention.start, -mention.end), default=None)


def score_titles(gum: Path, parsed: Documents, targets: Targets) -> None:
    counts: Counter[str] = Counter()
    for document in parsed:
        mentions = read_mentions(gum / "dep" / f"{document.id}.conllu")
        for chain in document.chains:
            title = chain.title
            counts["chains"] += 1
            counts["named"] += title is not None
            counts["phrase"] += is_mention(title, [m for m in mentions if m.tag in NOUNS])
            if topic := topic_mentions(chain, mentions):
                counts["with a topic"] += 1
                counts["The title"] += is_mention(title, topic)
                counts["The title, to the letter"] += title is not None and any(
                    (title.start, title.end) == (m.start, m.end) for m in topic
                )
                counts["The first keyword"] += first_keyword(chain, topic)
                counts["The first noun phrase"] += first_noun_phrase(chain, mentions) in topic
    total = counts["with a topic"]
    targets.note("Chains with a title, %", 100 * counts["named"] / counts["chains"])
    targets.note("Titles that mention some entity, %", 100 * counts["phrase"] / counts["named"])
    targets.note("Chains that an entity runs through", total, f"of {counts['chains']}")
    for name in (name for name in counts if name.startswith("The")):
        targets.note(f"{name} mentions it, %", 100 * counts[name] / total)


@contextmanager
def timed(owner: type, method: str, spent: Counter[str]) -> Iterator[None]:
    plain = getattr(owner, method)

    def counted(*arguments: object) -> object:
        start = time.process_time()
        result = plain(*arguments)
        spent[method] += time.process_time() - start
        return result

    with mock.patch.object(owner, method, counted):
        yield


def parse_and_time(model: Model, gold: Documents, targets: Targets) -> Documents:
    """The heads are timed inside the parse, as two whole parses differ by more than they take."""
    parse(model, gold[0])  # opens the graphs
    spent: Counter[str] = Counter()
    with ExitStack() as stack:
        for part in ((Words, "add"), (WordReader, "read"), (WordReader, "annotate")):
            stack.enter_context(timed(*part, spent))
        start = time.process_time()
        parsed = [parse(model, document) for document in gold]
        rest = time.process_time() - start - spent.total()
    shares = ", ".join(f"{name} {100 * seconds / rest:.1f}" for name, seconds in spent.items())
    targets.at_most("Processor time that the heads add, %", 100 * spent.total() / rest, 5, shares)
    return parsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", default="test")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    gold = rhetra.read(arguments.gum, split=arguments.split)
    model, targets = open_model(locate(arguments.model, None)), Targets()
    parsed = parse_and_time(model, gold, targets)
    score_signals(gold, parsed, targets)
    score_titles(arguments.gum, parsed, targets)
    targets.finish()


if __name__ == "__main__":
    main()
