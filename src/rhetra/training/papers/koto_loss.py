"""Koto et al.'s loss (section 3.4)."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rhetra.training.papers.koto_segmenter import Cut
from rhetra.training.recipe import KotoRecipe


def split_loss(logits: Tensor, cuts: Sequence[Cut], recipe: KotoRecipe) -> Tensor:
    """The paper's L_seg. `logits` has each span's EDUs, end to end."""
    targets = [float(edu == cut - 1) for first, cut, stop in cuts for edu in range(first, stop)]
    lengths = torch.tensor([stop - first for first, _, stop in cuts], device=logits.device)
    weights = logits.new_tensor(_penalties(cuts, recipe)).repeat_interleave(lengths)
    return functional.binary_cross_entropy_with_logits(
        logits, logits.new_tensor(targets), weights, reduction="sum"
    ) / len(cuts)


def _penalties(cuts: Sequence[Cut], recipe: KotoRecipe) -> list[float]:
    """1 + (n - m)^β. By depth, a span's level stands for n - m, and the deepest level is 1."""
    if recipe.penalty == "none":
        return [1.0] * len(cuts)
    sizes = [stop - first - 1 for first, _, stop in cuts]
    if recipe.penalty == "depth":
        firsts, _, stops = torch.tensor(cuts).T
        depths = ((firsts <= firsts[:, None]) & (stops >= stops[:, None])).sum(1)
        sizes = (depths.max() - depths + 1).tolist()
    return [1 + size**recipe.beta for size in sizes]
