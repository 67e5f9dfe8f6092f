"""The segmenter that is run again for each span, and the split and label that are read from it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from rhetra.inference.arrays import Floats, Ints
from rhetra.training.papers.sequences import (
    STATE_DEVIATION,
    BiLstm,
    Range,
    means,
    over_ranges,
    ranges_of,
)
from rhetra.training.recipes.keys import KotoTransformerRecipe

Cut = tuple[int, int, int]
"""A span's first EDU, the first of its right half, and the one past its end."""

# Few EDUs end a split. From even odds, the first steps would saturate every layer to say so.
_SPLIT_LOG_ODDS = -2.5


class SpanTransformer(nn.Module):
    """Section 3.2's second transformer. Positions count from the span's first EDU."""

    def __init__(self, width: int, recipe: KotoTransformerRecipe) -> None:
        super().__init__()
        self.width = width
        heads, hidden = recipe.segmenter_heads, recipe.feed_forward_width
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, heads, hidden, recipe.dropout, batch_first=True, norm_first=True
            )
            for _ in range(recipe.segmenter_layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        steps, columns = (torch.arange(size, device=mask.device) for size in inputs.shape[1:])
        angles = steps[:, None] / 10_000 ** (columns // 2 * 2 / self.width)
        states = inputs + torch.where(columns % 2 == 0, angles.sin(), angles.cos())
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        normalised: Tensor = self.norm(states)
        return normalised


class SpanSegmenter(nn.Module):
    """The paper's segmenter, which splits a span of EDUs; it does not find EDUs."""

    def __init__(self, layer: BiLstm | SpanTransformer, labels: int, dropout: float) -> None:
        super().__init__()
        self.layer, width = layer, layer.width
        self.trains_in_bfloat16 = False
        """Whether `layer` trains in bfloat16. The heads above it never do."""
        of_state, of_halves = nn.Linear(width, width), nn.Linear(2 * width, width)
        odds = nn.Linear(width, 1)
        nn.init.constant_(odds.bias, _SPLIT_LOG_ODDS)
        if isinstance(layer, BiLstm):
            for hidden in (of_state, of_halves):
                hidden.weight.data /= STATE_DEVIATION
        self.split = nn.Sequential(of_state, nn.ReLU(), odds)
        self.label = nn.Sequential(
            of_halves, nn.ReLU(), nn.Dropout(dropout), nn.Linear(width, labels)
        )

    def forward(self, edus: Tensor, spans: Sequence[Range]) -> Tensor:
        """The paper's h′ of each span, end to end."""
        with torch.autocast(
            edus.device.type, torch.bfloat16, enabled=self.trains_in_bfloat16 and self.training
        ):
            return over_ranges(self.layer, edus, spans)

    def split_logits(self, states: Tensor) -> Tensor:
        """That the span is split after each EDU."""
        logits: Tensor = self.split(states)[:, 0]
        return logits

    def label_logits(self, states: Tensor, cuts: Sequence[Cut]) -> Tensor:
        """Section 3.3: nuclearity and relation together, from the mean of each half."""
        halves = ranges_of(size for first, cut, stop in cuts for size in (cut - first, stop - cut))
        logits: Tensor = self.label(means(states, halves).reshape(len(cuts), -1))
        return logits


class SpanScorer:
    """A segmenter and one document's EDUs, as decoding's `TreeScorer`."""

    priors = None

    def __init__(self, segmenter: SpanSegmenter, edus: Tensor) -> None:
        self._segmenter, self._edus = segmenter, edus

    @torch.no_grad()
    def splits(self, cuts: Ints) -> Floats:
        spans, owners = np.unique(cuts[:, ::2], axis=0, return_inverse=True)
        logits = self._segmenter.split_logits(self._segmenter(self._edus, spans.tolist()))
        offsets = np.array(ranges_of(spans[:, 1] - spans[:, 0]))[owners.ravel(), 0]
        chosen: Floats = logits.cpu().numpy()[None, offsets + cuts[:, 1] - cuts[:, 0] - 1]
        return chosen

    @torch.no_grad()
    def labels(self, cuts: Ints) -> Floats:
        states = self._segmenter(self._edus, cuts[:, ::2].tolist())
        return self._segmenter.label_logits(states, cuts.tolist()).cpu().numpy()[None]

    def best_cuts(self, spans: Sequence[Range]) -> list[int]:
        """No span is split after its last EDU."""
        cuts = [(first, cut, stop) for first, stop in spans for cut in range(first + 1, stop)]
        logits = self.splits(np.array(cuts))[0]
        places = ranges_of(stop - first - 1 for first, stop in spans)
        return [cuts[start + int(logits[start:end].argmax())][1] for start, end in places]
