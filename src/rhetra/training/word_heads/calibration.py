"""Choosing the exported heads' thresholds and weights, by the decoding that users run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch

from rhetra.document import Document
from rhetra.inference.signal_head import Kind, SignalHead
from rhetra.inference.title_head import RANKING_FEATURES, TitleHead
from rhetra.metrics.score import Counts, make_score
from rhetra.metrics.signal_items import signal_items, signal_words
from rhetra.training.word_heads.signal_objective import signal_kind
from rhetra.training.word_heads.texts import EncodedDocument
from rhetra.training.word_heads.topics import is_mention, topic_mentions

_MARKER_LOGITS = (0.0, 0.5, -0.5, 1.0)
_LEAST_PRECISION, _LEAST_RECALL = 0.6, 0.3
# An entity's first mention is mostly its fullest: "the old footbridge", and later "the bridge".
_FIRST_MENTION_WEIGHT = 0.5


def calibrate_signals(
    head: SignalHead, dev: Sequence[EncodedDocument]
) -> tuple[SignalHead, dict[str, float]]:
    """The head with its best threshold, and with only the kinds that it finds well; its scores."""
    gold = [document.gold for document in dev]
    right = [signal_items(document) for document in gold]
    read = [[head.read(window) for window in document.windows] for document in dev]

    def predict(trial: SignalHead) -> list[Document]:
        return [
            replace(d.parsed, id=d.gold.id, signals=trial.signals(d.parsed, d.words, windows))
            for d, windows in zip(dev, read, strict=True)
        ]

    def scores(trial: SignalHead) -> dict[str, float]:
        counts: dict[str, list[Counts]] = {}
        for wanted, found in zip(right, map(signal_items, predict(trial)), strict=True):
            for name, items in wanted.items():
                own = Counts(len(items & found[name]), len(items), len(found[name]))
                counts.setdefault(name, []).append(own)
        return {name: make_score(each, "micro", "").f1 for name, each in counts.items()}

    trials = (replace(head, marker_logit=logit) for logit in _MARKER_LOGITS)
    head = max(trials, key=lambda trial: scores(trial)["marker"])
    head = replace(head, kinds=_judged(head.kinds, gold, predict(head)))
    return head, scores(head)


def _judged(
    kinds: Sequence[Kind], gold: Sequence[Document], predicted: Sequence[Document]
) -> tuple[Kind, ...]:
    """A kind is shown if the words that it marks from raw text are mostly those that gold does."""
    ours, theirs = (
        {
            (signal_kind(signal), index, word)
            for index, document in enumerate(side)
            for signal, words in signal_words(document)
            for word in words
        }
        for side in (predicted, gold)
    )
    right, found, marked = (Counter(w[0] for w in side) for side in (ours & theirs, ours, theirs))

    def is_good(name: tuple[str, str]) -> bool:
        return right[name] > max(_LEAST_PRECISION * found[name], _LEAST_RECALL * marked[name])

    return tuple(kind._replace(is_shown=is_good((kind.type, kind.subtype))) for kind in kinds)


def fit_ranking(head: TitleHead, train: Sequence[EncodedDocument]) -> TitleHead:
    """A softmax regression over the phrases of each chain that the model finds."""
    features, right = [], []
    for document in train:
        linked, words = document.linked, document.words
        choices = head.choices(linked, words, [head.read(window) for window in document.windows])
        for chain, choice in zip(linked.chains or (), choices, strict=True):
            topic = topic_mentions(chain, document.mentions)
            spans = [words.span(linked.text, *phrase) for phrase in choice.words.tolist()]
            marks = torch.tensor([[is_mention(s, topic), is_mention(s, topic[:1])] for s in spans])
            if marks.any():
                features.append(torch.from_numpy(choice.features))
                right.append(marks)
    weights = torch.zeros(RANKING_FEATURES, requires_grad=True)
    if features:
        _fit(weights, features, right)
    return replace(head, weights=tuple(round(weight, 4) for weight in weights.tolist()))


def _fit(weights: torch.Tensor, features: list[torch.Tensor], right: list[torch.Tensor]) -> None:
    def padded(rows: list[torch.Tensor]) -> torch.Tensor:
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)

    table, marks = padded(features), padded(right)
    is_phrase = padded([torch.ones(len(rows), dtype=torch.bool) for rows in features])
    shares = torch.tensor([1, _FIRST_MENTION_WEIGHT]) * marks.any(dim=1)
    optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> float:
        optimizer.zero_grad()
        log_probs = (table @ weights).masked_fill(~is_phrase, -1e4).log_softmax(dim=1)
        likelihoods = log_probs[:, :, None].masked_fill(~marks, -1e4).logsumexp(dim=1)
        total = (weights.square().sum() - (shares * likelihoods).sum()) / len(features)
        total.backward()  # type: ignore[no-untyped-call]
        return total.item()

    optimizer.step(loss)  # type: ignore[no-untyped-call]


def title_scores(head: TitleHead, dev: Sequence[EncodedDocument]) -> dict[str, float]:
    """Of the chains that an entity runs through, the share whose title mentions it."""
    verdicts = []
    for document in dev:
        windows = [head.read(window) for window in document.windows]
        titles = head.titles(document.linked, document.words, windows)
        for chain in replace(document.linked, titles=titles).chains or ():
            if topic := topic_mentions(chain, document.mentions):
                verdicts.append(is_mention(chain.title, topic))
    return {"title": 100 * sum(verdicts) / len(verdicts)} if verdicts else {}
