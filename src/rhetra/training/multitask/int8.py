"""Products with fixed matrices in int8, which a CPU makes about twice as fast as in floats."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

# Without VNNI, a processor's sum of two 8-bit products overflows unless the weights have 7 bits.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 255
_TINY = 1e-30  # for a row of zeros


class Int8Product:
    """`rows @ weight.T`, with a gradient for the rows alone."""

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight.detach()

    @cached_property
    def matrix(self) -> "_RoundedMatrix":
        return _RoundedMatrix(self._weight)

    @cached_property
    def transpose(self) -> "_RoundedMatrix":
        return _RoundedMatrix(self._weight.T)

    def __call__(self, rows: Tensor, bias: Tensor) -> Tensor:
        # A few dimensions are large in every token, and would leave the rest no precision.
        common = rows.detach().mean(0)
        product: Tensor = _Multiply.apply(rows - common, self)  # type: ignore[no-untyped-call]
        return product + torch.addmv(bias, self._weight, common)


class Int8Linear(nn.Module):
    """In the place of a layer that is not tuned."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.linear = linear
        self._product = Int8Product(linear.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        return self._product(inputs.flatten(0, -2), self.linear.bias).view(*inputs.shape[:-1], -1)


class _RoundedMatrix:
    """A matrix [outputs, inputs] with a scale for each output. Each row of input gets its own."""

    def __init__(self, weight: Tensor) -> None:
        self._scales = weight.abs().amax(1).clamp(min=_TINY) / _LARGEST_WEIGHT
        steps = (weight / self._scales[:, None]).round().contiguous()
        self._sums = steps.sum(1) * self._scales
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._packed = torch.ops.onednn.qlinear_prepack(steps.to(torch.int8), None)

    def times(self, rows: Tensor) -> Tensor:
        lowest = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - lowest).clamp(min=_TINY) / _LARGEST_INPUT
        steps = (rows - lowest).div_(step).round_().to(torch.uint8).contiguous()
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, 0, self._packed, self._scales, self._zeros,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return product.mul_(step).addcmul_(lowest, self._sums)


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, product: Int8Product) -> Tensor:
        context.product = product
        return product.matrix.times(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.product.transpose.times(gradient), None
