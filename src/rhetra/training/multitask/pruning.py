"""Taking attention heads and feed-forward units out of the tuned layers while they train.

A part's worth is how much the loss would change without it, to first order (Michel et al. 2019).
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from rhetra.errors import InputError

_MEMORY = 0.98  # of a part's worth, from one example to the next


class GatedLinear(nn.Module):
    """The layer that reads a sublayer's parts. It ignores those that are pruned."""

    gates: Tensor
    worth: Tensor

    def __init__(self, linear: nn.Linear, parts: int, wanted: int) -> None:
        super().__init__()
        self.linear, self.wanted = linear, min(wanted or parts, parts)
        self._part_width = linear.in_features // parts
        self.register_buffer("gates", torch.ones(parts))
        self.register_buffer("worth", torch.zeros(parts))
        self._left = parts

    def forward(self, inputs: Tensor) -> Tensor:
        gates = self.gates
        if inputs.requires_grad and self._left > self.wanted:
            gates = gates.clone().requires_grad_()
            gates.register_hook(self._note_worth)  # type: ignore[no-untyped-call]
        by_part = torch.unflatten(inputs, -1, (-1, self._part_width)) * gates[:, None].to(
            inputs.dtype
        )
        outputs: Tensor = self.linear(by_part.flatten(-2))
        return outputs

    def prune(self, share: float) -> None:
        """Until this share of the parts that must go is gone."""
        left = round(len(self.gates) - share * (len(self.gates) - self.wanted))
        if left < self._left:
            kept = torch.where(self.gates > 0, self.worth, -1).argsort(descending=True, stable=True)
            self.gates[kept[left:]] = 0
            self._left = left

    def cut(self, sources: Iterable[nn.Linear]) -> nn.Linear:
        """The plain layer without the pruned parts, which also leave the layers that feed it."""
        self.prune(1)
        kept = self.gates.repeat_interleave(self._part_width) > 0
        for source in sources:
            source.weight, source.bias = (nn.Parameter(w[kept]) for w in source.parameters())
            source.out_features = len(source.weight)
        self.linear.weight = nn.Parameter(self.linear.weight[:, kept])
        self.linear.in_features = self.linear.weight.size(1)
        return self.linear

    def _note_worth(self, gradient: Tensor) -> None:
        self.worth.lerp_(gradient.abs(), 1 - _MEMORY)


def add_gates(layer: Any, attention_heads: int, feed_forward_units: int) -> None:
    """A size of 0 keeps all the parts of that kind."""
    if not hasattr(layer, "intermediate"):
        raise InputError("DistilBERT cannot be pruned; take a BERT or a RoBERTa as the encoder.")
    heads, after_attention = layer.attention.self.num_attention_heads, layer.attention.output
    after_attention.dense = GatedLinear(after_attention.dense, heads, attention_heads)
    units = layer.output.dense.in_features
    layer.output.dense = GatedLinear(layer.output.dense, units, feed_forward_units)


def prune(layers: nn.Module, share: float) -> None:
    """Go this share of the way to the sizes that the gates were given."""
    for module in layers.modules():
        if isinstance(module, GatedLinear):
            # Slowly at the end, when each part that goes is missed more (Zhu and Gupta 2017).
            module.prune(1 - (1 - min(share, 1)) ** 3)


def remove_gates(layer: Any) -> None:
    """Make it a plain layer of the smaller size, which gives the same outputs."""
    attention, gated = layer.attention.self, layer.attention.output.dense
    layer.attention.output.dense = gated.cut([attention.query, attention.key, attention.value])
    attention.num_attention_heads = gated.wanted
    attention.all_head_size = attention.query.out_features
    layer.output.dense = layer.output.dense.cut([layer.intermediate.dense])
