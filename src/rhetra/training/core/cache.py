"""Encoder outputs on disk, so that layers that do not change read each text once."""

import hashlib
import io
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from rhetra._helpers.files import write_whole
from rhetra.inference.arrays import Ints


class EncoderCache:
    """Keyed by the weights that made an output and by the tokens read, so never stale."""

    def __init__(self, folder: Path, weights: Iterable[Tensor]) -> None:
        digest = hashlib.sha256()
        for tensor in weights:
            digest.update(tensor.detach().cpu().contiguous().numpy().data)
        self._folder = folder / digest.hexdigest()[:16]

    def get(self, ids: Ints, compute: Callable[[], Tensor]) -> Tensor:
        """The output for these tokens, on the CPU. It is stored in half precision."""
        path = self._folder / f"{hashlib.sha256(ids.tobytes()).hexdigest()[:24]}.npy"
        if not path.exists():
            buffer = io.BytesIO()
            with torch.no_grad():
                np.save(buffer, compute().half().cpu().numpy())
            write_whole(path, buffer.getvalue())
        return torch.from_numpy(np.load(path)).float()
