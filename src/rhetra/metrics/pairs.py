"""The scores of DISRPT's relation track."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rhetra._helpers.version import __version__
from rhetra.metrics.score import Counts, Score, make_score
from rhetra.metrics.table import Cell, Table
from rhetra.relations import DISRPT_LABEL_OF, DISRPT_LABELS


@dataclass(frozen=True)
class PairReport:
    """How well given pairs were labelled. Scores are from 0 to 100."""

    pairs: int
    score: Score
    """The accuracy as a `Score`, for its signature, its interval and `compare`."""
    labels: Table
    """The precision, recall and F1 of each of gold's labels."""
    commonest_label: str
    baseline: float
    """The accuracy of giving every pair gold's commonest label."""

    @property
    def accuracy(self) -> float:
        return self.score.recall


def score_labels(
    documents: Sequence[str], gold: Sequence[str], predicted: Sequence[str]
) -> PairReport:
    """For each pair: its document's name, its right label, and the one that it was given."""
    scheme = "as-given"
    if _needs_mapping(gold, predicted) or _needs_mapping(predicted, gold):
        gold, predicted = ([DISRPT_LABEL_OF.get(x, x) for x in side] for side in (gold, predicted))
        scheme = "gum-to-17"
    by_document = defaultdict(list)
    for document, our, their in zip(documents, gold, predicted, strict=True):
        by_document[document].append(our == their)
    counts = [Counts(sum(right), len(right), len(right)) for right in by_document.values()]
    score = make_score(counts, "micro", f"pairs:accuracy|labels:{scheme}|v:{__version__}")
    commonest, count = Counter(gold).most_common(1)[0]
    baseline = 100 * count / len(gold)
    return PairReport(len(gold), score, _label_table(gold, predicted), commonest, baseline)


def _needs_mapping(labels: Sequence[str], others: Sequence[str]) -> bool:
    """GUM's own .rels files, and those that Rhetra writes from trees, have GUM's relations."""
    return any(label in DISRPT_LABEL_OF for label in labels) and set(others) <= set(DISRPT_LABELS)


def _label_table(gold: Sequence[str], predicted: Sequence[str]) -> Table:
    matched = Counter(our for our, their in zip(gold, predicted, strict=True) if our == their)
    found = Counter(predicted)
    rows: list[tuple[Cell, ...]] = []
    for label, count in sorted(Counter(gold).items()):
        score = make_score([Counts(matched[label], count, found[label])], "micro", "")
        rows.append((label, count, score.precision, score.recall, score.f1))
    return Table("By label", ("label", "pairs", "precision", "recall", "F1"), tuple(rows))
