"""Koto et al.'s loss (section 3.4)."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rhetra.training.papers.koto_segmenter import Cut
from rhetra.training.recipes.keys import KotoRecipe


def split_loss(logits: Tensor, cuts: Sequence[Cut], recipe: KotoRecipe) -> Tensor:
    """The paper's L_seg. `logits` has each span's EDUs, end to end.

    The paper divides by the number of spans, so the loss grows with their length and drowns the
    label loss. The authors' code divides by the number of EDU positions, and so do we by default.
    """
    targets = [float(edu == cut - 1) for first, cut, stop in cuts for edu in range(first, stop)]
    lengths = torch.tensor([stop - first for first, _, stop in cuts], device=logits.device)
    weights = logits.new_tensor(_penalties(cuts, recipe)).repeat_interleave(lengths)
    total = functional.binary_cross_entropy_with_logits(
        logits, logits.new_tensor(targets), weights, reduction="sum"
    )
    if recipe.split_loss == "printed":
        return total / len(cuts)
    if recipe.split_loss == "balanced":  # the penalty moves weight between spans, and adds none
        return total / weights.sum()
    return total / len(targets)


def _penalties(cuts: Sequence[Cut], recipe: KotoRecipe) -> list[float]:
    """1 + size^β for each span. By depth, the size is the span's level, from 1 at the deepest."""
    if recipe.penalty == "none":
        return [1.0] * len(cuts)
    if recipe.penalty == "depth":
        firsts, _, stops = torch.tensor(cuts).T
        depths = ((firsts <= firsts[:, None]) & (stops >= stops[:, None])).sum(1)
        sizes = (depths.max() - depths + 1).tolist()
    elif recipe.split_loss == "printed":
        sizes = [stop - first - 1 for first, _, stop in cuts]  # the paper's n - m
    else:
        sizes = [stop - first for first, _, stop in cuts]
    return [1 + size**recipe.beta for size in sizes]
