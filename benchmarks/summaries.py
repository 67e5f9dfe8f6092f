"""Summaries beside a text's opening words, against those that people wrote for GUM."""

import argparse
import re
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from targets import Targets, with_gain

import rhetra
from rhetra import Document, Span

MAX_WORDS, MAIN_CHAINS = 60, 3
HUMAN_SUMMARY = re.compile(r"^# meta::summary\d* = \(human\w*\) (.*)", re.MULTILINE)
OURS, OPENING = "Rhetra", "The opening"
SCORER = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)


def opening(document: Document) -> list[Span]:
    end = [word.end() for word in re.finditer(r"\S+", document.text)][:MAX_WORDS][-1]
    return [Span(0, end, document.text[:end])]


def rouge(summary: list[Span], references: list[str]) -> float:
    """The mean of ROUGE-1 and ROUGE-2 F1."""
    text = " ".join(span.text for span in summary)
    scores = (SCORER.score(reference, text) for reference in references)
    return 100 * fmean(score.fmeasure for each in scores for score in each.values())


def chains_covered(summary: list[Span], document: Document) -> list[bool]:
    """For each of the document's longest chains, whether the summary has some of it."""
    chains = sorted(document.chains, key=lambda chain: -len(chain.sentences))[:MAIN_CHAINS]
    return [
        any(s.start < span.end and span.start < s.end for s in chain.sentences for span in summary)
        for chain in chains
    ]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("--split", default="test")
    arguments.add_argument("--model", default="default")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    gold = rhetra.read(options.gum, split=options.split)
    parsed = list(rhetra.load(options.model).pipe(document.text for document in gold))
    files = ((options.gum / "dep" / f"{d.id}.conllu").read_text("utf-8") for d in gold)
    references = list(map(HUMAN_SUMMARY.findall, files))
    systems = {
        OURS: [rhetra.summarize(d, MAX_WORDS) for d in parsed],
        "With `cover_chains`": [rhetra.summarize(d, MAX_WORDS, cover_chains=True) for d in parsed],
        "With no `salience`": [rhetra.summarize(replace(d, salience=None)) for d in parsed],
        OPENING: list(map(opening, parsed)),
    }
    scores = {name: np.array(list(map(rouge, each, references))) for name, each in systems.items()}
    print("| Summary | ROUGE | Words | Main chains covered |\n|---|---|---|---|")
    for name, summaries in systems.items():
        words = fmean(sum(len(span.text.split()) for span in spans) for spans in summaries)
        covered = fmean(c for each in map(chains_covered, summaries, parsed) for c in each)
        figure = with_gain(scores[name], scores[OPENING])
        print(f"| {name} | {figure} | {words:.0f} | {covered:.0%} |")
    targets = Targets()
    targets.at_least("ROUGE, points over the opening", (scores[OURS] - scores[OPENING]).mean(), 0.7)
    targets.finish()


if __name__ == "__main__":
    main()
