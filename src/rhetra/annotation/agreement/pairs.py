"""How far each two annotators agree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from rhetra.annotation.agreement.alignment import Versions
from rhetra.annotation.agreement.voting import choices_of, cohen_kappa
from rhetra.document import Document
from rhetra.metrics.report import (
    SCORES,
    Granularity,
    Metric,
    Report,
    f1_scores,
    label_names,
    score_pairs,
)


@dataclass(frozen=True)
class Pair:
    """Two annotators, on the documents that both have. `report` takes the first as gold."""

    names: tuple[str, str]
    documents: int
    kappa: float | None
    report: Report


def compare_pairs(
    names: Iterable[str], texts: Sequence[Versions], metric: Metric, labels: Granularity
) -> Iterator[Pair]:
    """Each two annotators who have a text in common."""
    for first, second in combinations(names, 2):
        shared = [_shared_layers(v[first], v[second]) for v in texts if first in v and second in v]
        if shared:
            report = score_pairs(shared, metric, labels, "micro", label_names(shared, labels))
            linked = [pair for pair in shared if all(d.links is not None for d in pair)]
            first_choices = [choice for own, _ in linked for choice in choices_of(own)]
            second_choices = [choice for _, own in linked for choice in choices_of(own)]
            kappa = cohen_kappa(first_choices, second_choices)
            yield Pair((first, second), len(shared), kappa, report)


def _shared_layers(first: Document, second: Document) -> tuple[Document, Document]:
    """One annotator may have made a document's tree, and the other only its links."""
    if second.tree is None:
        first = replace(first, tree=None, signals=None, secondary_edges=None)
    if second.edus is None:
        first = replace(first, edus=None)
    return replace(first, links=None) if second.links is None else first, second


def mean_f1(pairs: Sequence[Pair]) -> Mapping[str, float]:
    """For each score that the pairs have."""
    scores = [f1_scores(pair.report) for pair in pairs]
    means = {name: mean(found.get(name) for found in scores) for name in SCORES}
    return {name: value for name, value in means.items() if value is not None}


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are defined, if any is."""
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
