"""Word embeddings in 4 bits. They are never tuned, so the layers above train on what is shipped."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_LEVELS = 16
_SAMPLE = 200_000
_ROUNDS = 40
_MENDED_ROWS = 255  # as many as one byte can name, with 0 for none


class PackedEmbedding(nn.Module):
    """Each byte names a pair of values, from 16 levels that fit the standardised table."""

    codes: Tensor
    pairs: Tensor
    row_scales: Tensor
    column_scales: Tensor
    column_means: Tensor
    mended_as: Tensor
    remainders: Tensor

    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        weights = weights.detach()
        column_means, column_scales = weights.mean(0), weights.std(0).clamp(min=1e-8)
        standard = (weights - column_means) / column_scales
        row_scales = standard.square().mean(1, keepdim=True).sqrt().clamp(min=1e-8)
        standard /= row_scales
        levels = _fit_levels(standard.flatten())
        nearest = _nearest(standard, levels).to(torch.uint8)
        self.register_buffer("codes", nearest[:, ::2] * _LEVELS + nearest[:, 1::2])
        self.register_buffer("pairs", torch.cartesian_prod(levels, levels))
        self.register_buffer("row_scales", row_scales)
        self.register_buffer("column_scales", column_scales)
        self.register_buffer("column_means", column_means)
        # Punctuation and special tokens have a few huge values, which no level comes near.
        errors = weights - self._rounded(torch.arange(len(weights)))
        worst = (errors.norm(dim=1) / weights.norm(dim=1).clamp(min=1e-8)).argsort(descending=True)
        worst = worst[:_MENDED_ROWS]
        self.register_buffer("mended_as", torch.zeros(len(weights), dtype=torch.uint8))
        self.mended_as[worst] = 1 + torch.arange(len(worst), dtype=torch.uint8)
        self.register_buffer("remainders", functional.pad(errors[worst], (0, 0, 1, 0)).half())

    def forward(self, ids: Tensor) -> Tensor:
        return self._rounded(ids) + self.remainders[self.mended_as[ids].long()].float()

    def _rounded(self, ids: Tensor) -> Tensor:
        standard = self.pairs[self.codes[ids].long()].flatten(-2) * self.row_scales[ids]
        return standard * self.column_scales + self.column_means


def _fit_levels(values: Tensor) -> Tensor:
    """Lloyd's algorithm: each level moves to the mean of the values that are nearest to it."""
    stride = len(values) // _SAMPLE | 1  # odd, so that it does not keep to a few columns
    sample = values[::stride].double()
    levels = torch.linspace(-2.7, 2.7, _LEVELS, dtype=torch.double)
    for _ in range(_ROUNDS):
        nearest = _nearest(sample, levels)
        levels = levels.scatter_reduce(0, nearest, sample, "mean", include_self=False)
    return levels.float()


def _nearest(values: Tensor, levels: Tensor) -> Tensor:
    return torch.bucketize(values.contiguous(), (levels[1:] + levels[:-1]) / 2)
