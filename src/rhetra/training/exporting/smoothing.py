"""Damping the few huge channels of a transformer's activations, as SmoothQuant does.

One int8 scale serves a whole input, so those channels would leave the others only a few levels.
Moving half of their size into the weights halves the error of the encoder's output.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime

from rhetra.inference.arrays import Floats, Ints


class Channels(NamedTuple):
    """For each channel of an activation: the factor that damps it, and its mean."""

    damping: Floats
    mean: Floats


def measure_channels(
    model: onnx.ModelProto, names: Sequence[str], samples: Sequence[Ints]
) -> dict[str, Channels]:
    """For each named value of the encoder's graph, from running it on the samples."""
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(
        probe.SerializeToString(), providers=["CPUExecutionProvider"]
    )
    runs = [session.run(list(names), {"ids": ids}) for ids in samples]
    found = {}
    for name, outputs in zip(names, zip(*runs, strict=True), strict=True):
        values = np.concatenate([output[0] for output in outputs])
        peaks = np.abs(values).max(axis=0) + np.float32(1e-6)
        found[name] = Channels(np.minimum(np.median(peaks) / peaks, 1) ** 0.5, values.mean(axis=0))
    return found
