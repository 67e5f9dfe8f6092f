"""Scoring a model, or stored predictions, on gold documents."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rhetra.document import Document, Documents, each_document, name_of
from rhetra.errors import InputError, RhetraWarning
from rhetra.inference.bundled_segmenter import add_sentences
from rhetra.inference.parser import Parser, attempt_all
from rhetra.inputs.corpus import Corpus, CorpusReader, read
from rhetra.inputs.progress import Tracker, Watcher
from rhetra.inputs.request import Request
from rhetra.metrics.analyses import analysis_table
from rhetra.metrics.baselines import baseline
from rhetra.metrics.pairing import pair_documents
from rhetra.metrics.report import Granularity, Metric, Report, evaluate, scores_of
from rhetra.metrics.score import Average
from rhetra.metrics.table import Table
from rhetra.text.layout import ParagraphMode
from rhetra.text.positions import is_masked

_ENOUGH_TO_RESAMPLE = 5


def predict(
    parser: Parser,
    gold: Documents,
    *,
    gold_edus: bool = False,
    paragraphs: ParagraphMode = "auto",
    progress: Watcher | None = None,
) -> list[Document]:
    """A model's analyses of gold's texts, with none of gold's layers but those that it is given.

    A corpus that has only links gives the model its sentences, as in the EDTC paper.
    """
    documents = list(each_document(gold))
    if masked := [document for document in documents if is_masked(document.text)]:
        raise InputError(
            f"The document {name_of(masked[0])} has underscores in place of its words, so no "
            "model can be scored on it; restore its text, or leave it out."
        )
    requests = []
    for document in documents:
        has_only_links = document.links is not None and not document.edus
        sentences = document.sentences if has_only_links else None
        edus = document.edus if gold_edus else None
        requests.append(Request(document.text, document.id, paragraphs, sentences, edus))
    tracker = Tracker(progress)
    tracker.add(total=sum(len(document.text) for document in documents))
    predictions = []
    for result in attempt_all(parser, requests, tracker.advance):
        if isinstance(result, InputError):
            raise result
        predictions.append(result)
    return predictions


def evaluate_model(
    parser: Parser,
    gold: Documents,
    *,
    gold_edus: bool = False,
    paragraphs: ParagraphMode = "auto",
    metric: Metric = "original",
    labels: Granularity = "fine",
    average: Average = "micro",
) -> Report:
    """Score a model as `rhetra eval` does: `predict`, and then `evaluate`."""
    documents = list(each_document(gold))
    predicted = predict(parser, documents, gold_edus=gold_edus, paragraphs=paragraphs)
    return Scoring(metric, labels, average).report(documents, predicted, gold_edus)


def analyze(
    gold: Documents,
    predicted: Documents,
    kind: str,
    *,
    metric: Metric = "original",
    labels: Granularity = "fine",
    average: Average = "micro",
) -> Table:
    """One analysis of the predicted trees.

    `kind` is "length", "genre", "level", "relation", "nuclearity-confusion",
    "relation-confusion" or "errors". The options are those of `evaluate`.
    """
    pairs = pair_documents(gold, predicted)
    if kind == "level":
        pairs = [(ours if found.sentences else add_sentences(ours), found) for ours, found in pairs]
    return analysis_table(pairs, kind, metric, labels, average)


@dataclass(frozen=True)
class Scoreboard:
    """A system's scores, with what is set beside them."""

    report: Report
    documents: int
    intervals: bool
    baseline: Report | None
    against: Report | None
    analyses: Mapping[str, Table]


@dataclass(frozen=True)
class Scoring:
    """How to count, and what to set beside the scores."""

    metric: Metric
    labels: Granularity
    average: Average
    intervals: bool = False
    baselines: bool = False
    analyses: Sequence[str] = ()

    def report(
        self, gold: Sequence[Document], predicted: Sequence[Document], gold_edus: bool = False
    ) -> Report:
        report = evaluate(
            gold, predicted, metric=self.metric, labels=self.labels, average=self.average
        )
        return replace(report, segmentation=None) if gold_edus else report  # no feat of the system

    def scoreboard(
        self,
        gold: Sequence[Document],
        predicted: Sequence[Document],
        against: Sequence[Document] | None,
        gold_edus: bool,
    ) -> Scoreboard:
        if (self.intervals or against is not None) and len(gold) < _ENOUGH_TO_RESAMPLE:
            warnings.warn(
                f"Intervals come from resampling documents; with only {len(gold)} they are too "
                "narrow.",
                RhetraWarning,
                stacklevel=1,
            )
        report = self.report(gold, predicted, gold_edus)
        if not scores_of(report):
            raise InputError(
                "Gold and the predictions have no layer in common: EDUs, trees or links."
            )
        return Scoreboard(
            report,
            len(gold),
            self.intervals,
            baseline=self.report(gold, baseline(gold), gold_edus=True) if self.baselines else None,
            against=None if against is None else self.report(gold, against),
            analyses={kind: self._analysis(gold, predicted, kind) for kind in self.analyses},
        )

    def _analysis(self, gold: Documents, predicted: Documents, kind: str) -> Table:
        return analyze(
            gold, predicted, kind, metric=self.metric, labels=self.labels, average=self.average
        )


def read_predictions(path: Path, split: str | None, encoding: str | None) -> list[Document]:
    """Predictions are usually of one split already."""
    splits = CorpusReader(Corpus(path), wanted="treebank").splits
    return read(path, split=split if split in splits else None, encoding=encoding)
