"""Where a parser goes wrong: the analyses of Koto et al., section 5, and a few more."""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rhetra.document import Document, genre_of, name_of
from rhetra.errors import InputError
from rhetra.metrics import items
from rhetra.metrics.items import Constituent, Extent
from rhetra.metrics.pairing import GoldAndPredicted
from rhetra.metrics.report import (
    TREE_SCORES,
    Granularity,
    Metric,
    check_choice,
    f1_scores,
    label_names,
    pairs_with,
    score_pairs,
)
from rhetra.metrics.score import Average, Counts, Score, make_score
from rhetra.metrics.table import Cell, Table
from rhetra.text.positions import unspaced_edges

_LENGTHS = {"1-50": 50, "51-100": 100, "101-150": 150, "over 150": float("inf")}
_LEVELS = ("within a sentence", "within a paragraph", "across paragraphs")
_EXAMPLES = 12  # rows in the table of errors
_EXCERPT = 70  # characters shown on each side of a split
_Nodes = dict[Extent, Constituent]


@dataclass(frozen=True)
class _ErrorAnalysis:
    """Paired documents and the options of scoring, with a method for each table."""

    pairs: Sequence[GoldAndPredicted]
    metric: Metric
    labels: Granularity
    average: Average
    names: items.Labels

    @cached_property
    def nodes(self) -> list[tuple[_Nodes, _Nodes]]:
        nodes_of = items.inner_nodes if self.metric == "original" else items.child_nodes
        return [
            (nodes_of(gold, self.names), nodes_of(predicted, self.names))
            for gold, predicted in self.pairs
        ]

    def by_length(self) -> Table:
        def bucket(gold: Document) -> str:
            return next(name for name, most in _LENGTHS.items() if len(gold.edus or ()) <= most)

        return self._by_document("By document length", "EDUs", bucket, list(_LENGTHS))

    def by_genre(self) -> Table:
        genres = sorted({genre_of(gold) for gold, _ in self.pairs})
        return self._by_document("By genre", "genre", genre_of, genres)

    def by_relation(self) -> Table:
        gold, predicted = (
            Counter(node.relation for sides in self.nodes for node in sides[side].values())
            for side in (0, 1)
        )
        matched = Counter(
            node.relation
            for ours, theirs in self.nodes
            for extent, node in ours.items()
            if extent in theirs and theirs[extent].relation == node.relation
        )
        rows: list[tuple[Cell, ...]] = []
        for name in sorted({*gold, *predicted}, key=lambda name: (-gold[name], name)):
            score = make_score([Counts(matched[name], gold[name], predicted[name])], "micro", "")
            rows.append(
                (name, gold[name], predicted[name], score.precision, score.recall, score.f1)
            )
        columns = ("relation", "gold", "predicted", "precision", "recall", "f1")
        return Table("By relation (span and relation right)", columns, tuple(rows))

    def by_level(self) -> Table:
        counts: dict[tuple[str, str], list[Counts]] = {}
        for (gold, predicted), sides in zip(self.pairs, self.nodes, strict=True):
            level_of = _level_finder(gold, predicted)
            for level in _LEVELS:
                ours, theirs = (
                    items.parseval_items({e: n for e, n in side.items() if level_of(e) == level})
                    for side in sides
                )
                for name in TREE_SCORES:
                    tally = Counts(
                        len(ours[name] & theirs[name]), len(ours[name]), len(theirs[name])
                    )
                    counts.setdefault((level, name), []).append(tally)
        has_breaks = any(len(d.paragraphs or ()) > 1 for pair in self.pairs for d in pair)
        titles = _LEVELS if has_breaks else (_LEVELS[0], "across sentences")
        rows: tuple[tuple[Cell, ...], ...] = tuple(
            (title, size, *(self._score(counts[level, name]).f1 for name in TREE_SCORES))
            for level, title in zip(_LEVELS, titles, strict=False)
            if (size := sum(tally.gold for tally in counts[level, "span"]))
        )
        return Table("By level", ("level", "gold nodes", *TREE_SCORES), rows)

    def nuclearity_confusion(self) -> Table:
        pairs = [(ours.nuclearity, theirs.nuclearity) for _, ours, theirs in self._same_splits()]
        return _confusion("Nuclearity", pairs)

    def relation_confusion(self) -> Table:
        pairs = [(ours.relation, theirs.relation) for _, ours, theirs in self._same_splits()]
        return _confusion("Relation", pairs)

    def errors(self) -> Table:
        """One example of each of the commonest confusions."""
        cases: dict[tuple[str, str], list[tuple[Document, Constituent]]] = {}
        for gold, ours, theirs in self._same_splits():
            if ours.label != theirs.label:
                key = f"{ours.relation} {ours.nuclearity}", f"{theirs.relation} {theirs.nuclearity}"
                cases.setdefault(key, []).append((gold, ours))
        rng = random.Random(0)
        rows: list[tuple[Cell, ...]] = []
        for key in sorted(cases, key=lambda key: -len(cases[key]))[:_EXAMPLES]:
            gold, example = rng.choice(cases[key])
            left, right = (" ".join(child.text.split()) for child in example.node.children)
            left = left if len(left) <= _EXCERPT else "…" + left[-_EXCERPT:]
            right = right if len(right) <= _EXCERPT else right[:_EXCERPT] + "…"
            rows.append((*key, len(cases[key]), gold.id, f"[{left}] [{right}]"))
        columns = ("gold", "predicted", "times", "document", "example")
        return Table("Commonest errors (span and split right)", columns, tuple(rows))

    def _score(self, counts: Sequence[Counts]) -> Score:
        return make_score(counts, self.average, "")

    def _by_document(
        self, title: str, heading: str, group_of: Callable[[Document], str], groups: Sequence[str]
    ) -> Table:
        rows: list[tuple[Cell, ...]] = []
        for group in groups:
            if pairs := [pair for pair in self.pairs if group_of(pair[0]) == group]:
                report = score_pairs(pairs, self.metric, self.labels, self.average, self.names)
                rows.append((group, len(pairs), *f1_scores(report, *TREE_SCORES).values()))
        return Table(title, (heading, "documents", *TREE_SCORES), tuple(rows))

    def _same_splits(self) -> Iterator[tuple[Document, Constituent, Constituent]]:
        """Labels can be compared only where the span and its split are both right."""
        for gold, predicted in self.pairs:
            found = items.inner_nodes(predicted, self.names)
            for extent, ours in items.inner_nodes(gold, self.names).items():
                if extent in found and found[extent].split == ours.split:
                    yield gold, ours, found[extent]


ANALYSES: dict[str, Callable[[_ErrorAnalysis], Table]] = {
    "length": _ErrorAnalysis.by_length,
    "genre": _ErrorAnalysis.by_genre,
    "level": _ErrorAnalysis.by_level,
    "relation": _ErrorAnalysis.by_relation,
    "nuclearity-confusion": _ErrorAnalysis.nuclearity_confusion,
    "relation-confusion": _ErrorAnalysis.relation_confusion,
    "errors": _ErrorAnalysis.errors,
}


def analysis_table(
    pairs: Sequence[GoldAndPredicted],
    kind: str,
    metric: Metric,
    labels: Granularity,
    average: Average,
) -> Table:
    """One of `ANALYSES`, over the pairs that have trees."""
    check_choice("kind", kind, list(ANALYSES))
    check_choice("metric", metric, ("original", "rst"))
    check_choice("average", average, ("micro", "macro"))
    with_trees = pairs_with(pairs, "tree")
    if not with_trees:
        raise InputError("The analyses are of trees; give documents that have them on both sides.")
    return ANALYSES[kind](
        _ErrorAnalysis(with_trees, metric, labels, average, label_names(pairs, labels))
    )


def _level_finder(gold: Document, predicted: Document) -> Callable[[Extent], str]:
    """Both sides' nodes are sorted by the same units: gold's, where it has them."""
    sentences = gold.sentences or predicted.sentences
    if sentences is None:
        raise InputError(f"{name_of(gold)} has no sentences; add them with `rhetra.add_sentences`.")
    layers = [
        unspaced_edges(sentences),
        unspaced_edges(gold.paragraphs or predicted.paragraphs or ()),
    ]

    def level_of(extent: Extent) -> str:
        for level, edges in zip(_LEVELS, layers, strict=False):
            if bisect_right(edges, extent[0]) >= bisect_left(edges, extent[1]):
                return level
        return _LEVELS[-1]

    return level_of


def _confusion(what: str, pairs: Sequence[tuple[str, str]]) -> Table:
    cells = Counter(pairs)
    names = sorted({name for pair in cells for name in pair})
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (gold, *(cells[gold, found] for found in names)) for gold in names
    )
    return Table(f"{what} confusion (rows are gold; span and split right)", ("gold", *names), rows)
