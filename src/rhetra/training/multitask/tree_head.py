"""The head that scores the cuts of a span, and the label of a cut."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.inference.units import BOUNDARY_CODES
from rhetra.text.boundaries import Boundary

# Set by hand; no search for better values is on record.
_STATE = 256
_LENGTH_BUCKETS = (1, 2, 3, 4, 6, 9, 14, 22, 36, 60, 100)
_LENGTHS = len(_LENGTH_BUCKETS) + 1
_SHAPES = 6 * _LENGTHS + BOUNDARY_CODES**3

# A table has six rows for each boundary between EDUs. A cut (first, cut, stop) reads ten rows.
_AS_FIRST, _AS_CUT, _AS_STOP, _LEFT_SUM, _RIGHT_SUM, _GATE_SUM = range(6)
_READS = (
    (0, _AS_FIRST), (1, _AS_CUT), (2, _AS_STOP),
    (0, _LEFT_SUM), (1, _LEFT_SUM), (1, _RIGHT_SUM), (2, _RIGHT_SUM),
    (0, _GATE_SUM), (1, _GATE_SUM), (2, _GATE_SUM),
)  # fmt: skip


class CutFeatures(NamedTuple):
    """What a `CutScorer` looks up for each cut."""

    rows: Tensor
    """[10, cuts]: the rows of a table that each cut reads."""
    shapes: Tensor
    """[7, cuts]: its halves' lengths in EDUs, sentences and paragraphs, and its boundaries."""


def count_boundaries(codes: Tensor) -> Tensor:
    """[EDUs + 1, 4]: the EDUs, sentences and paragraphs begun up to each boundary, and its code."""
    kinds = [codes >= 0, codes >= int(Boundary.SENTENCE), codes == int(Boundary.PARAGRAPH)]
    return torch.cat([torch.stack(kinds, dim=1).long().cumsum(0), codes[:, None]], dim=1)


def describe_cuts(counts: Tensor, cuts: Tensor) -> CutFeatures:
    """From `count_boundaries` and rows of (first, cut, stop)."""
    first, cut, stop = cuts[:, 0], cuts[:, 1], cuts[:, 2]
    at_first, at_cut = counts[first], counts[cut]
    inside = torch.cat([(counts[cut - 1] - at_first)[:, :3], (counts[stop - 1] - at_cut)[:, :3]], 1)
    buckets = (inside[:, :, None] >= cuts.new_tensor(_LENGTH_BUCKETS)).long().sum(2)
    lengths = buckets + cuts.new_tensor(range(6)) * _LENGTHS
    kinds = (at_first[:, 3] * BOUNDARY_CODES + at_cut[:, 3]) * BOUNDARY_CODES + counts[stop][:, 3]
    places, roles = (cuts.new_tensor(column) for column in zip(*_READS, strict=True))
    return CutFeatures(
        rows=(cuts.index_select(1, places) * 6 + roles).T,
        shapes=torch.cat([lengths, kinds[:, None] + 6 * _LENGTHS], dim=1).T,
    )


class CutScorer(nn.Module):
    """One hidden layer over a cut, its span's ends, and a gated mean of each half.

    The layer's products are made once a document, in a table, so a cut costs only look-ups.
    """

    def __init__(self, hidden: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.hidden = hidden
        self.at_boundary = nn.Linear(2 * _STATE, 3 * hidden)
        self.at_edu = nn.Linear(_STATE, 3 * hidden)
        self.shapes = nn.Embedding(_SHAPES, hidden)
        nn.init.normal_(self.shapes.weight, std=0.1)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(2 * hidden, outputs)

    def table(self, states: Tensor, sides: Tensor) -> Tensor:
        """From EDU states and the pairs of them around each boundary: [6 (EDUs + 1), hidden]."""
        left, right, gate = self.at_edu(states).split(self.hidden, dim=1)
        gate = torch.sigmoid(gate) + 0.05  # lets a nucleus count for more than its satellites
        sums = torch.cat([left * gate, right * gate, gate], dim=1).cumsum(0)
        rows = torch.cat([self.at_boundary(sides), functional.pad(sums, (0, 0, 1, 0))], dim=1)
        return rows.reshape(-1, self.hidden)

    def forward(self, table: Tensor, cuts: CutFeatures) -> Tensor:
        """Logits [cuts, outputs]."""
        rows = torch.split(functional.embedding(cuts.rows, table), 1)
        first, cut, stop, left0, left1, right1, right2, gate0, gate1, gate2 = rows
        left = (left1 - left0) / (gate1 - gate0).clamp(min=0.05)
        right = (right2 - right1) / (gate2 - gate1).clamp(min=0.05)
        hidden = functional.gelu(
            first + cut + stop + left + right + self.shapes(cuts.shapes).sum(0)
        )
        logits: Tensor = self.output(torch.cat([self.dropout(hidden), left * right], dim=2)[0])
        return logits


class Tables(NamedTuple):
    """What a tree head computes once for a document; `priors` ranks its boundaries."""

    priors: Tensor
    splits: Tensor
    labels: Tensor


class TreeHead(nn.Module):
    """Koto et al.'s parser with the document's BiLSTM run once, and a softmax over each span."""

    def __init__(self, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(3 * width, _STATE)
        self.boundaries = nn.Embedding(BOUNDARY_CODES**2, _STATE)
        nn.init.normal_(self.boundaries.weight, std=0.5)
        self.norm = nn.LayerNorm(_STATE)
        self.lstm = nn.LSTM(_STATE, _STATE // 2, num_layers=2, bidirectional=True, dropout=dropout)
        self.prior = nn.Linear(2 * _STATE, 1)
        self.splits = CutScorer(128, 1, dropout / 2)
        self.labels = CutScorer(160, labels, dropout / 2)

    def forward(self, edus: Tensor, codes: Tensor) -> Tables:
        """From pooled vectors [EDUs, 3, width] and boundary codes [EDUs + 1]."""
        around = self.boundaries(codes[:-1] * BOUNDARY_CODES + codes[1:])
        inputs = functional.gelu(self.norm(self.project(self.dropout(edus.flatten(1)))) + around)
        inputs = self.dropout(inputs)
        states = inputs + 2 * self.dropout(self.lstm(inputs[:, None])[0][:, 0])
        padded = functional.pad(states, (0, 0, 1, 1))
        sides = torch.cat([padded[:-1], padded[1:]], dim=1)
        return Tables(
            self.prior(sides)[:, 0],
            self.splits.table(states, sides),
            self.labels.table(states, sides),
        )
