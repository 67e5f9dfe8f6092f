"""Chunks beside LangChain's recursive splitter, and summaries beside a text's opening words."""

import argparse
import re
import warnings
from bisect import bisect_right
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from langchain_text_splitters import RecursiveCharacterTextSplitter
from rouge_score.rouge_scorer import RougeScorer

import rhetra
from rhetra import Document

MAX_SIZE, MAX_WORDS = 800, 60
ROUGES = ["rouge1", "rouge2", "rougeL"]
SENTENCE_SEPARATORS = ["\n\n", "\n", r"(?<=[.!?]) ", " ", ""]
HUMAN_SUMMARY = re.compile(r"^# meta::summary\d* = \(human\w*\) (.*)", re.MULTILINE)
Cuts = list[list[int]]


def recursive_cuts(texts: list[str], size: int, **options: object) -> Cuts:
    splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=0, **options)
    cuts = []
    for text in texts:
        starts, offset = [], 0
        for piece in splitter.split_text(text):
            starts.append(text.index(piece, offset))
            offset = starts[-1] + len(piece)
        cuts.append(starts[1:])
    return cuts


def with_as_many_cuts(count: int, cut: Callable[[int], Cuts]) -> Cuts:
    """At the size that gives the same number of chunks, and so the same mean size."""
    trials = (cut(size) for size in range(MAX_SIZE // 2, 2 * MAX_SIZE, 10))
    return min(trials, key=lambda cuts: abs(sum(map(len, cuts)) - count))


def print_cuts(name: str, gold: list[Document], cuts: Cuts) -> None:
    """A cut's height is the number of EDUs under the gold node that it splits; 1 inside an EDU."""
    heights, inside_sentence = [], []
    for document, offsets in zip(gold, cuts, strict=True):
        split = {c.start: len(n.edus) for n in document.tree.walk() for c in n.children[1:]}
        sentences = {sentence.start for sentence in document.sentences}
        heights += [split.get(offset, 1) for offset in offsets]
        inside_sentence += [offset not in sentences for offset in offsets]
    heights.sort()
    mean_size = sum(len(document.text) for document in gold) / (len(heights) + len(gold))
    print(
        f"  {name:<28} mean size {mean_size:4.0f}, median height {heights[len(heights) // 2]:3}, "
        f"at most 10 EDUs {bisect_right(heights, 10) / len(heights):4.0%}, "
        f"inside a sentence {fmean(inside_sentence):4.0%}"
    )


def compare_chunks(gold: list[Document], parsed: list[Document]) -> None:
    texts = [document.text for document in parsed]
    ours = [[chunk.start for chunk in rhetra.chunk(d, MAX_SIZE)[1:]] for d in parsed]
    print_cuts("Rhetra", gold, ours)
    by_sentence = {"separators": SENTENCE_SEPARATORS, "is_separator_regex": True}
    for name, options in (("LangChain", {}), ("LangChain, at full stops too", by_sentence)):
        theirs = with_as_many_cuts(
            sum(map(len, ours)), lambda size, o=options: recursive_cuts(texts, size, **o)
        )
        print_cuts(name, gold, theirs)


def compare_summaries(gum: Path, gold: list[Document], parsed: list[Document]) -> None:
    scorer = RougeScorer(ROUGES, use_stemmer=True)
    references = [
        HUMAN_SUMMARY.findall((gum / "dep" / f"{d.id}.conllu").read_text("utf-8")) for d in gold
    ]

    def summaries(documents: list[Document], **options: bool) -> list[str]:
        return [
            " ".join(s.text for s in rhetra.summarize(d, MAX_WORDS, **options)) for d in documents
        ]

    ours = summaries(parsed)
    systems = {
        "Rhetra": ours,
        "Rhetra, covering chains": summaries(parsed, cover_chains=True),
        "Rhetra, on gold trees": summaries(gold),
        "Opening words, as many": [
            " ".join(d.text.split()[: len(summary.split())])
            for d, summary in zip(gold, ours, strict=True)
        ],
    }
    for name, texts in systems.items():
        scores = [
            [scorer.score(reference, text) for reference in of_document]
            for text, of_document in zip(texts, references, strict=True)
            if of_document
        ]
        figures = (
            fmean(fmean(s[kind].fmeasure for s in each) for each in scores) for kind in ROUGES
        )
        words = fmean(len(text.split()) for text in texts)
        print(
            f"  {name:<28} ROUGE-1/2/L",
            *(f"{100 * f:.1f}" for f in figures),
            f"({words:.0f} words)",
        )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("--split", default="test")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    gold, parser = rhetra.read(options.gum, split=options.split), rhetra.load()
    parsed = list(parser.pipe(document.text for document in gold))
    print("Summaries")
    compare_summaries(options.gum, gold, parsed)
    print("Chunks, with paragraphs")
    compare_chunks(gold, parsed)
    print("Chunks, with no paragraphs")
    compare_chunks(gold, list(parser.pipe(d.text.replace("\n\n", "  ") for d in gold)))


if __name__ == "__main__":
    main()
