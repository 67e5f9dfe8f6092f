"""Fit the summaries' ranker, and each bundled model's salience head, to GUM's training summaries.

It prints what each kind of evidence is worth, on genres that the fit left out in turn. With
--install it writes ranker.json and the models' manifests. It needs benchmarks/requirements.txt.
"""

import argparse
import json
import pickle
import re
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from rouge_score.tokenizers import DefaultTokenizer
from runs import print_table

import rhetra
from rhetra._helpers.content_words import content_words
from rhetra.analysis import ranking
from rhetra.analysis.claims import find_claims
from rhetra.analysis.ranking import Evidence, Ranker, probability
from rhetra.analysis.summaries import summarize_with
from rhetra.inference.loading import open_model
from rhetra.inference.model_folder import BUNDLED, MANIFEST
from rhetra.inference.pipeline import Analysis

MAX_WORDS = 60
HEAD_PENALTY = 1e5  # of the ridge regression, whose inputs have a variance of 1
SUMMARY = re.compile(r"^# meta::summary\d* = \((\S+?)\) (.*)", re.MULTILINE)
WITHOUT = {
    "Nothing": (),
    "The tree": ("tree_",),
    "The chains": ("chain_",),
    "The encoder": ("salience",),
    "The encoder and the tree": ("salience", "tree_"),
}

_stemmed = cache(DefaultTokenizer(use_stemmer=True).tokenize)


def ngrams(text: str) -> tuple[Counter, Counter]:
    words = [stem for word in text.split() for stem in _stemmed(word)]
    return Counter(words), Counter(pairwise(words))


@dataclass
class Example:
    """A parsed document of GUM. Most have one summary by a person, and four by models."""

    document: rhetra.Document
    vectors: np.ndarray
    """[EDUs, width]: each EDU's mean vector."""
    summaries: list[tuple[str, str]]
    """Who wrote each, and its text."""

    def __post_init__(self) -> None:
        self.genre = self.document.id.split("_")[1]
        self.lengths = np.array([len(edu.text.split()) for edu in self.document.edus])
        self._ngrams = [ngrams(text) for _, text in self.summaries]
        self.edu_shares = np.array([self._share_used(edu.text) for edu in self.document.edus])
        self.claims = find_claims(self.document, self.document.tree)
        texts = [" ".join(self.document.edus[edu].text for edu in c.edus) for c in self.claims]
        self.claim_shares = [self._share_used(text) for text in texts]
        self.word_features = Evidence(self.document, self.document.tree).word_features()
        stems = [{word.stem for word in content_words(text)} for _, text in self.summaries]
        self.word_shares = [np.mean([s in used for used in stems]) for s in self.word_features]

    def _share_used(self, text: str) -> float:
        """The share of a text's words, and of its pairs of words, that a summary has too."""
        own = ngrams(text)
        shared = [(a & b).total() for s in self._ngrams for a, b in zip(own, s, strict=True)]
        return np.mean(shared) / len(text.split())

    def rouge(self, text: str) -> float:
        """The mean of ROUGE-1 and ROUGE-2, against people's summaries only."""
        own = ngrams(text)
        return 100 * np.mean(
            [
                2 * (a & b).total() / (a.total() + b.total())
                for (author, _), theirs in zip(self.summaries, self._ngrams, strict=True)
                if author.startswith("human")
                for a, b in zip(own, theirs, strict=True)
            ]
        )


def read_examples(gum: Path, split: str, model: str, runs: Path) -> list[Example]:
    saved = runs / f"{model}-{split}.pickle"
    if not saved.exists():
        opened, parsed = open_model(BUNDLED[model]), []
        for gold in rhetra.read(gum, split=split):
            analysis = Analysis(opened, gold.text)
            parsed.append((replace(analysis.document(), id=gold.id), analysis.edu_vectors()))
        saved.write_bytes(pickle.dumps(parsed))
    return [
        Example(d, vectors, SUMMARY.findall((gum / "dep" / f"{d.id}.conllu").read_text("utf-8")))
        for d, vectors in pickle.loads(saved.read_bytes())
    ]


def fit_head(examples: list[Example]) -> np.ndarray:
    """A ridge regression of how each EDU differs from its document's mean, weighted by length."""
    inputs = np.vstack([e.vectors - e.vectors.mean(axis=0) for e in examples])
    targets = np.concatenate([e.edu_shares - e.edu_shares.mean() for e in examples])
    weighted = inputs.T * np.concatenate([e.lengths for e in examples]).astype(np.float32)
    penalty = HEAD_PENALTY * np.diag(inputs.var(axis=0))
    return np.linalg.solve(weighted @ inputs + penalty, weighted @ targets)


def give_salience(examples: list[Example], train: list[Example]) -> None:
    """From a head that never saw the genre, so that the ranker does not trust it too far."""
    for genre in sorted({example.genre for example in examples}):
        head = fit_head([example for example in train if example.genre != genre])
        for example in examples:
            if example.genre == genre:
                scores = example.vectors @ head
                example.document = replace(example.document, salience=scores - scores.mean())


def fit_regression(rows: list[dict], shares: list, counts: list, without: tuple) -> dict:
    """A logistic regression, by Newton's method, with a slight penalty on its weights."""
    names = [name for name in rows[0] if not name.startswith(without)]
    inputs = np.array([[row[name] for name in names] for row in rows], dtype=float)
    weights, counts = np.zeros(len(names)), np.array(counts)
    for _ in range(8):
        probs = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (counts * (probs - shares)) + weights
        curvature = (inputs.T * (counts * probs * (1 - probs))) @ inputs + np.eye(len(names))
        weights -= np.linalg.solve(curvature, gradient)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def fit_ranker(examples: list[Example], without: tuple = ()) -> Ranker:
    rows = [features for e in examples for features in e.word_features.values()]
    shares = [share for e in examples for share in e.word_shares]
    words = fit_regression(rows, shares, [1] * len(rows), without)
    rows, lengths = [], []
    for example in examples:
        evidence = Evidence(example.document, example.document.tree)
        probs = {stem: probability(f, words) for stem, f in example.word_features.items()}
        rows += [evidence.claim_features(claim, probs) for claim in example.claims]
        lengths += [example.lengths[claim.edus].sum() for claim in example.claims]
    shares = [share for e in examples for share in e.claim_shares]
    plain = fit_regression(rows, shares, lengths, (*without, "salience"))
    return Ranker(words, plain, fit_regression(rows, shares, lengths, without))


def unseen_genre_scores(examples: list[Example], train: list[Example], without: tuple) -> list:
    """Five fits, each of which leaves out a fifth of the genres."""
    genres, rankers = sorted({example.genre for example in examples}), {}
    for left_out in (genres[fold::5] for fold in range(5)):
        ranker = fit_ranker([e for e in train if e.genre not in left_out], without)
        rankers |= dict.fromkeys(left_out, ranker)
    summaries = (summarize_with(rankers[e.genre], e.document, MAX_WORDS) for e in examples)
    texts = (" ".join(span.text for span in spans) for spans in summaries)
    return [example.rouge(text) for example, text in zip(examples, texts, strict=True)]


def print_worth(examples: list[Example], train: list[Example]) -> None:
    opening = np.array([e.rouge(" ".join(e.document.text.split()[:MAX_WORDS])) for e in examples])
    rows = []
    for name, without in WITHOUT.items():
        gains = unseen_genre_scores(examples, train, without) - opening
        margin = 1.96 * gains.std() / np.sqrt(len(gains))
        rows.append([name, (opening + gains).mean(), f"{gains.mean():+.1f} ± {margin:.1f}"])
    title = f"On {len(examples)} documents, whose openings score {opening.mean():.1f}"
    print_table(title, "Without | ROUGE | Over the opening (95%)", rows)


def install_head(model: str, head: np.ndarray) -> None:
    path = BUNDLED[model] / MANIFEST
    table = json.loads(path.read_bytes())
    table["settings"]["salience_weights"] = [float(f"{weight:.3g}") for weight in head]
    path.write_text(json.dumps(table, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    arguments.add_argument("runs", type=Path, help="a folder in which to keep the parses")
    arguments.add_argument("--install", action="store_true")
    options = arguments.parse_args()
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    options.runs.mkdir(parents=True, exist_ok=True)
    train, dev = (read_examples(options.gum, s, "default", options.runs) for s in ("train", "dev"))
    give_salience(train + dev, train)
    if options.install:
        table = json.dumps(fit_ranker(train)._asdict(), indent=1)
        Path(ranking.__file__).with_name("ranker.json").write_text(table + "\n", encoding="utf-8")
        install_head("default", fit_head(train))
        install_head("fast", fit_head(read_examples(options.gum, "train", "fast", options.runs)))
    print_worth(train + dev, train)


if __name__ == "__main__":
    main()
