"""Make a model's heads smaller, in place, as those of `large` are made for the wheel.

Two tree heads are kept, and weights are rounded more coarsely. The encoder's matrices and their
scales stay as they are, and slimming a model twice changes nothing more.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from rhetra.inference.model_folder import MANIFEST, checksum
from rhetra.inference.onnx_network import EDUS, ENCODER, FLOAT_ENCODER, LINKS
from rhetra.training.exporting.graphs import head_graphs
from rhetra.training.exporting.quantisation import shrink
from rhetra.training.multitask.network import TorchNetwork
from rhetra.training.multitask.starting_model import ExportedEncoder
from rhetra.training.recipes.files import load_recipe

TREE_HEADS = 2
INT8_STEP = 8
# Bits of a float's 23 that are kept: for the unit head's matrices, and for biases and norms.
MATRIX_BITS, VECTOR_BITS = 4, 7


def with_bits(floats: np.ndarray, bits: int) -> np.ndarray:
    step = np.uint32(1 << (23 - bits))
    return ((floats.view(np.uint32) + step // 2) // step * step).view(np.float32)


def rounded(name: str, array: np.ndarray) -> np.ndarray:
    if name.endswith(".int8"):
        return (np.rint(array / INT8_STEP).clip(-15, 15) * INT8_STEP).astype(np.int8)
    if array.dtype != np.float32:
        return array
    if name.startswith("parts.1.") and name.endswith(".weight"):
        return with_bits(array, MATRIX_BITS)
    return with_bits(array, VECTOR_BITS) if name.endswith(".bias") else array


def count_tree_heads(folder: Path) -> int:
    outputs = onnx.load(folder / EDUS).graph.output
    return sum(output.name.startswith("splits") for output in outputs)


def drop_tree_heads(folder: Path) -> None:
    encoder = ExportedEncoder(str(folder))
    recipe = load_recipe("default", [f"tree_heads={TREE_HEADS}"])
    labels = encoder.model.settings.labels
    network = TorchNetwork(recipe, encoder, len(labels), has_links=False, cache=folder)
    encoder.load_heads(network.units, network.trees, network.links, labels)
    for name, graph in head_graphs(network.eval()):
        (folder / name).write_bytes(shrink(graph).SerializeToString())


def round_graph(path: Path) -> None:
    model = onnx.load(path, load_external_data=False)
    is_encoder = path.name in (ENCODER, FLOAT_ENCODER)
    for tensor in model.graph.initializer:
        if not tensor.external_data and (is_encoder or tensor.name.endswith(".int8")):
            tensor.raw_data = rounded(tensor.name, numpy_helper.to_array(tensor)).tobytes()
    path.write_bytes(model.SerializeToString())


def slim(folder: Path) -> None:
    if count_tree_heads(folder) > TREE_HEADS:
        drop_tree_heads(folder)
    # A lone head has no other to average its errors away.
    heads = (EDUS, LINKS) if count_tree_heads(folder) > 1 else ()
    for name in (ENCODER, FLOAT_ENCODER, *heads):
        round_graph(folder / name)
    manifest = json.loads((folder / MANIFEST).read_bytes())
    manifest["checksums"] = {name: checksum(folder / name) for name in manifest["checksums"]}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("models", type=Path, nargs="+")
    for folder in arguments.parse_args().models:
        slim(folder)


if __name__ == "__main__":
    main()
