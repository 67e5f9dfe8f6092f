"""Running a layer on many stretches of one sequence, each as if it were alone."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

Range = tuple[int, int]

STATE_DEVIATION = 0.2
"""About that of an LSTM's outputs."""


class _Batching(NamedTuple):
    length_ratio: float
    """Of the longest range of a batch to its shortest, at most."""
    most_cells: int
    """Of one padded batch, which bounds its memory."""


# A CPU pays for padding, and a GPU for each call.
_ON_CPU, _ON_GPU = _Batching(2 ** (2 / 3), 4096), _Batching(24, 32768)


def ranges_of(lengths: Iterable[int]) -> list[Range]:
    """Where pieces of these lengths lie, when they are put end to end."""
    return list(pairwise(accumulate(lengths, initial=0)))


def over_ranges(
    layer: Callable[[Tensor, Tensor], Tensor], rows: Tensor, ranges: Sequence[Range]
) -> Tensor:
    """Each range's outputs, end to end: [sum of the lengths, width].

    `layer` takes a padded batch and its mask. Ranges of like length share a batch, which on a
    CPU is much faster than packing them.
    """
    length_ratio, most_cells = _ON_CPU if rows.is_cpu else _ON_GPU
    firsts, stops = torch.tensor(ranges).T
    lengths = stops - firsts
    offsets = lengths.cumsum(0) - lengths
    sizes = (lengths.log2() / math.log2(length_ratio)).long()
    outputs, places = [], []
    for size in sizes.unique():
        alike = (sizes == size).nonzero()[:, 0]
        steps = torch.arange(int(lengths[alike].max()))
        for batch in alike.split(max(1, most_cells // len(steps))):
            mask = steps < lengths[batch, None]
            cells = (firsts[batch, None] + steps) * mask
            inputs = rows.index_select(0, cells.flatten().to(rows.device)).view(*cells.shape, -1)
            outputs.append(layer(inputs, mask.to(rows.device)).flatten(0, 1))
            places.append(torch.where(mask, offsets[batch, None] + steps, -1).flatten())
    order = torch.cat(places).argsort()[-int(lengths.sum()) :]  # padding sorts first
    return torch.cat(outputs).index_select(0, order.to(rows.device))


def means(rows: Tensor, ranges: Sequence[Range]) -> Tensor:
    """[ranges, width]"""
    firsts, stops = torch.tensor(ranges, device=rows.device).T
    sums = functional.pad(rows.cumsum(0), (0, 0, 1, 0))
    return torch.div(sums[stops] - sums[firsts], (stops - firsts)[:, None])


class BiLstm(nn.Module):
    """For padded batches: the backward pass starts at each row's own end."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.width = 2 * hidden
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def expect(self, deviation: float) -> "BiLstm":
        """Start with weights that suit inputs of this size.

        With torch's own, a signal shrinks fivefold in each LSTM, and a stack of three learns
        little for many epochs.
        """
        for lstm in (self.forwards, self.backwards):
            (from_inputs, _, *biases), *_ = lstm.all_weights
            nn.init.normal_(from_inputs, std=1 / (deviation * lstm.input_size**0.5))
            for bias in biases:
                nn.init.zeros_(bias)
        return self

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        cells = torch.arange(mask.numel(), device=mask.device).view_as(mask)
        mirrored = torch.where(
            mask, 2 * cells[:, :1] + mask.sum(1, keepdim=True) - 1 - cells, cells
        )

        def mirror(batch: Tensor) -> Tensor:
            return batch.flatten(0, 1).index_select(0, mirrored.flatten()).view_as(batch)

        return torch.cat([self.forwards(inputs)[0], mirror(self.backwards(mirror(inputs))[0])], 2)
