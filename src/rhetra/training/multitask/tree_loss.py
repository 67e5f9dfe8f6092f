"""The tree's loss: the split and the label of each span that the oracle meets."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rhetra.inference.network import Label, TreeScorer
from rhetra.inference.splitting import EduRange
from rhetra.training.core.oracle import Oracle
from rhetra.training.multitask.tree_head import TreeHead, count_boundaries, describe_cuts

_PRIOR_WEIGHT = 0.1  # set by hand; priors only pick which cuts of a long span are scored
_NO_CUT = -1e4


class Passage(NamedTuple):
    """A gold subtree, or the whole tree, taken as a document."""

    oracle: Oracle
    first: int
    edus: Tensor
    codes: Tensor
    teacher: TreeScorer | None = None
    """Scores for the whole document. Its probabilities then replace the tree's choices."""


def tree_loss(
    head: TreeHead, passage: Passage, labels: Sequence[Label], alpha: float, rng: random.Random
) -> Tensor:
    """Cross-entropy summed over the passage's inner nodes; `alpha` is the oracle's."""
    tables = head(passage.edus, passage.codes)
    counts = count_boundaries(passage.codes)

    def all_cuts(spans: Sequence[EduRange]) -> tuple[Tensor, Tensor]:
        """Every cut of every span, and the mask [spans, longest] that arranges them."""
        bounds = counts.new_tensor(spans) - passage.first
        sizes = bounds[:, 1:] - bounds[:, :1] - 1
        mask = torch.arange(int(sizes.max()), device=sizes.device) < sizes
        span, step = mask.nonzero().T
        return torch.stack([bounds[span, 0], bounds[span, 0] + 1 + step, bounds[span, 1]], 1), mask

    def by_span(logits: Tensor, mask: Tensor) -> Tensor:
        return logits.new_full(mask.shape, _NO_CUT).masked_scatter(mask, logits)

    def split_logits(cuts: Tensor, mask: Tensor) -> Tensor:
        return by_span(head.splits(tables.splits, describe_cuts(counts, cuts))[:, 0], mask)

    @torch.no_grad()
    def predict(spans: Sequence[EduRange]) -> list[int]:
        steps = split_logits(*all_cuts(spans)).argmax(1).tolist()
        return [first + 1 + step for (first, _), step in zip(spans, steps, strict=True)]

    whole = (passage.first, passage.first + len(passage.edus))
    targets = passage.oracle.explore(whole, predict, alpha, rng)
    targets = [target for target in targets if target[1] in passage.oracle.labels]
    if not targets:
        return tables.priors.sum() * 0  # type: ignore[no-any-return]
    gold = counts.new_tensor(targets) - passage.first
    gold_steps = gold[:, 1] - gold[:, 0] - 1
    gold_labels = counts.new_tensor([labels.index(passage.oracle.labels[t[1]]) for t in targets])
    cuts, mask = all_cuts([(first, stop) for first, _, stop in targets])
    if passage.teacher is not None:
        splits = passage.teacher.splits((cuts + passage.first).cpu().numpy())
        members = [by_span(logits, mask) for logits in tables.priors.new_tensor(splits)]
        gold_steps = torch.stack(members).softmax(-1).mean(0)
        of_labels = passage.teacher.labels((gold + passage.first).cpu().numpy())
        gold_labels = tables.priors.new_tensor(of_labels).softmax(-1).mean(0)
    priors = by_span(tables.priors[cuts[:, 1]], mask)
    label_logits = head.labels(tables.labels, describe_cuts(counts, gold))
    return (
        functional.cross_entropy(split_logits(cuts, mask), gold_steps, reduction="sum")
        + functional.cross_entropy(label_logits, gold_labels, reduction="sum")
        + _PRIOR_WEIGHT * functional.cross_entropy(priors, gold_steps, reduction="sum")
    )
