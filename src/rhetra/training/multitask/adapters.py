"""Low-rank adapters (LoRA; Hu et al. 2021): tuning a layer by a small change to each matrix."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetra.inference.assembly.weights import Adapter
from rhetra.training.multitask.int8 import Int8Product


class AdaptedLinear(nn.Module):
    """A fixed matrix plus the product of two thin ones. The bias is tuned too."""

    weight: Tensor

    def __init__(self, linear: nn.Linear, rank: int, in_int8: bool = False) -> None:
        super().__init__()
        # Not persistent, so that checkpoints hold only what was learned.
        self.register_buffer("weight", linear.weight.detach(), persistent=False)
        self.bias = linear.bias
        self._product = Int8Product(self.weight) if in_int8 else None
        inputs, outputs = linear.in_features, linear.out_features
        self.down = nn.Parameter(torch.randn(inputs, rank) / math.sqrt(inputs))
        self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        if self._product is None:
            fixed = functional.linear(rows, self.weight, self.bias)
        else:
            fixed = self._product(rows, self.bias)
        return torch.addmm(fixed, rows @ self.down, self.up).view(*inputs.shape[:-1], -1)

    def adapter(self) -> Adapter:
        return Adapter.rounded(self.down.detach().cpu().numpy(), self.up.detach().cpu().numpy())

    def merged(self) -> nn.Linear:
        """The plain layer that users get, with the adapter rounded as it is shipped."""
        linear = nn.Linear(self.weight.size(1), self.weight.size(0))
        matrix = self.adapter().added_to(self.weight.cpu().numpy().T)
        linear.weight, linear.bias = nn.Parameter(torch.from_numpy(matrix.T.copy())), self.bias
        return linear
