"""The arithmetic from public weights to a model's, which export and a user's machine share.

It gives the same bytes on every processor: sums are of small whole numbers, and all else is
done an element at a time. So the manifest's checksums hold for a model that a user assembles.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhetra.inference.arrays import Floats

# On x86 without VNNI, products of full 8-bit weights overflow 16-bit sums. With 7 bits they
# cannot, so every processor gets the same integers.
_MATMUL_LIMIT, _STORAGE_LIMIT = 63, 127
# An adapter is a small part of its matrix, so 5 bits will do, and a kit compresses to less.
_ADAPTER_LIMIT = 15


class Quantised(NamedTuple):
    values: NDArray[np.int8]
    scales: Floats


class Adapter(NamedTuple):
    """A low-rank change to a matrix [inputs, outputs], in int8."""

    down: NDArray[np.int8]
    down_scales: Floats
    up: NDArray[np.int8]
    up_scales: Floats

    @classmethod
    def rounded(cls, down: Floats, up: Floats) -> "Adapter":
        return cls(*_quantise(down, -1, _ADAPTER_LIMIT), *_quantise(up, 0, _ADAPTER_LIMIT))

    def added_to(self, matrix: Floats) -> Floats:
        exact = self.down.astype(np.float64) @ self.up.astype(np.float64)
        adapted: Floats = matrix + exact.astype(np.float32) * self.down_scales * self.up_scales
        return adapted


def quantise_rows(table: Floats) -> Quantised:
    """For weights that are only stored in int8."""
    return _quantise(table, axis=-1, limit=_STORAGE_LIMIT)


def quantise_product(matrix: Floats, damping: Floats) -> Quantised:
    """For a matrix [inputs, outputs] that multiplies in int8, after its inputs were damped."""
    return _quantise(matrix / damping[:, None], axis=0, limit=_MATMUL_LIMIT)


def _quantise(weights: Floats, axis: int, limit: int) -> Quantised:
    """Symmetric, with one scale for each slice along `axis`."""
    scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-12) / limit
    return Quantised(np.rint(weights / scales).astype(np.int8), scales.astype(np.float32))
