"""Rewriting float graphs so that their weights are stored, and the encoder's also run, in int8."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from rhetra.inference.arrays import Floats
from rhetra.inference.onnx_network import ENCODER, FLOAT_ENCODER

# On x86 without VNNI, products of full 8-bit weights overflow 16-bit sums. With 7 bits they
# cannot, so every processor gets the same integers.
_MATMUL_LIMIT, _STORAGE_LIMIT = 63, 127
_SMALLEST_QUANTISED = 8192
_PAGE = 65536


class _Quantised(NamedTuple):
    values: NDArray[np.int8]
    scales: Floats


def shrink(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store large matrices in int8. ONNX Runtime makes them floats again when it loads them."""
    nodes, tensors = [], []
    for tensor in model.graph.initializer:
        weights = numpy_helper.to_array(tensor)
        if weights.dtype == np.float32 and weights.ndim > 1 and weights.size >= _SMALLEST_QUANTISED:
            values, scales = _quantise(weights, axis=-1, limit=_STORAGE_LIMIT)
            tensors += [
                _tensor(tensor.name, "int8", values),
                _tensor(tensor.name, "scales", scales),
            ]
            nodes += _scaled(f"{tensor.name}.int8", f"{tensor.name}.scales", tensor.name)
        else:
            tensors.append(tensor)
    return _rebuilt(model, [*nodes, *model.graph.node], tensors)


def save_encoder(model: onnx.ModelProto, folder: Path) -> None:
    """Write an int8 graph for the CPU and a float one for a GPU, over the same weight files."""
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    integer_nodes: list[NodeProto] = []
    float_nodes: list[NodeProto] = []
    for name in ("embeddings.bin", "layers.bin"):
        (folder / name).write_bytes(b"")

    def store(name: str, file: str, axis: int, limit: int) -> tuple[str, str]:
        values, scales = _quantise(numpy_helper.to_array(tensors.pop(name)), axis, limit)
        stored = _external(_tensor(name, "int8", values), folder / file)
        factors = _tensor(name, "scales", scales[0] if axis == 0 else scales)
        tensors.update({stored.name: stored, factors.name: factors})
        return stored.name, factors.name

    for node in model.graph.node:
        output = node.output[0]
        if node.op_type == "MatMul" and node.input[1] in tensors:
            weights = store(node.input[1], "layers.bin", 0, _MATMUL_LIMIT)
            integer_nodes.append(
                helper.make_node(
                    "DynamicQuantizeMatMul",
                    [node.input[0], *weights],
                    [output],
                    domain="com.microsoft",
                )
            )
            float_nodes += [*_scaled(*weights, node.input[1]), node]
        elif node.op_type == "Gather" and node.input[0].endswith("word_embeddings.weight"):
            table = store(node.input[0], "embeddings.bin", 1, _STORAGE_LIMIT)
            rows = [helper.make_node("Gather", [t, node.input[1]], [f"{t}.rows"]) for t in table]
            rows += _scaled(rows[0].output[0], rows[1].output[0], output)
            integer_nodes += rows
            float_nodes += rows
        else:
            integer_nodes.append(node)
            float_nodes.append(node)
    for name, nodes in ((ENCODER, integer_nodes), (FLOAT_ENCODER, float_nodes)):
        graph = shrink(_rebuilt(model, nodes, [t for t in tensors.values() if not t.external_data]))
        graph.graph.initializer.extend(t for t in tensors.values() if t.external_data)
        graph.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        (folder / name).write_bytes(graph.SerializeToString())


def _quantise(weights: Floats, axis: int, limit: int) -> _Quantised:
    """Symmetric, with one scale for each slice along `axis`."""
    scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-12) / limit
    return _Quantised(np.rint(weights / scales).astype(np.int8), scales.astype(np.float32))


def _tensor(name: str, part: str, array: NDArray[np.generic]) -> TensorProto:
    return numpy_helper.from_array(array, f"{name}.{part}")


def _scaled(values: str, scales: str, output: str) -> list[NodeProto]:
    return [
        helper.make_node("Cast", [values], [f"{values}.float"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{values}.float", scales], [output]),
    ]


def _external(tensor: TensorProto, path: Path) -> TensorProto:
    """Move a tensor's bytes to the end of a file, aligned so that they can be mapped."""
    with path.open("ab") as stream:
        stream.write(bytes(-stream.tell() % _PAGE))
        place = {"location": path.name, "offset": stream.tell(), "length": len(tensor.raw_data)}
        stream.write(tensor.raw_data)
    for key, value in place.items():
        tensor.external_data.add(key=key, value=str(value))
    tensor.data_location = TensorProto.EXTERNAL
    tensor.ClearField("raw_data")
    return tensor


def _rebuilt(
    model: onnx.ModelProto, nodes: Sequence[NodeProto], tensors: Iterable[TensorProto]
) -> onnx.ModelProto:
    graph = helper.make_graph(nodes, "rhetra", model.graph.input, model.graph.output, list(tensors))
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
