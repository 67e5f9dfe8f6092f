"""Rewriting float graphs so that their weights are stored, and the encoder's also run, in int8."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from rhetra.inference.arrays import Ints
from rhetra.inference.assembly.weights import quantise_product, quantise_rows
from rhetra.inference.model_folder import WEIGHT_FILES
from rhetra.inference.onnx_network import ENCODER, FLOAT_ENCODER
from rhetra.training.exporting.smoothing import measure_channels

_SMALLEST_QUANTISED = 8192
_PAGE = 65536
_FLOAT_TABLES = ("word_embeddings.weight", "position_embeddings.weight")
_PACKED_TABLES = (".codes", ".row_scales", ".remainders", ".pieces")
_EMBEDDINGS, _LAYERS = WEIGHT_FILES


def shrink(model: onnx.ModelProto, smallest: int = _SMALLEST_QUANTISED) -> onnx.ModelProto:
    """Store large matrices in int8. ONNX Runtime makes them floats again when it loads them."""
    nodes, tensors = [], []
    for tensor in model.graph.initializer:
        weights = numpy_helper.to_array(tensor)
        if weights.dtype == np.float32 and weights.ndim > 1 and weights.size >= smallest:
            values, scales = quantise_rows(weights)
            tensors += [
                _tensor(tensor.name, "int8", values),
                _tensor(tensor.name, "scales", scales),
            ]
            nodes += _scaled(f"{tensor.name}.int8", f"{tensor.name}.scales", tensor.name)
        else:
            tensors.append(tensor)
    return _rebuilt(model, [*nodes, *model.graph.node], tensors)


def save_encoder(model: onnx.ModelProto, samples: Sequence[Ints], folder: Path) -> None:
    """Write an int8 graph for the CPU and a float one for a GPU, over the same weight files.

    `samples` are some windows of training text.
    """
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    products = [n for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in tensors]
    inputs = measure_channels(model, sorted({node.input[0] for node in products}), samples)
    integer_nodes: list[NodeProto] = []
    float_nodes: list[NodeProto] = []

    def constant(name: str, part: str, array: NDArray[np.generic], file: str = "") -> str:
        tensor = _tensor(name, part, array)
        tensors[tensor.name] = _external(tensor, folder / file) if file else tensor
        return tensor.name

    def add_product(node: NodeProto) -> None:
        (source, name), output = node.input, node.output[0]
        damping, mean = inputs[source]
        damped = f"{source}.damped"
        if f"{source}.damping" not in tensors:
            add(helper.make_node("Mul", [source, constant(source, "damping", damping)], [damped]))
        weights = numpy_helper.to_array(tensors.pop(name))
        values, scales = quantise_product(weights, damping)
        stored = constant(name, "int8", values, _LAYERS), constant(name, "scales", scales[0])
        # The bias takes back what rounding the weights does to an average input.
        rounding = weights / damping[:, None] - values * scales
        bias = constant(name, "bias", (mean * damping) @ rounding)
        arguments = [damped, *stored, "", bias]
        integer_nodes.append(
            helper.make_node("DynamicQuantizeMatMul", arguments, [output], domain="com.microsoft")
        )
        float_nodes.extend(_scaled(*stored, name))
        float_nodes.append(helper.make_node("MatMul", [damped, name], [f"{output}.rounded"]))
        float_nodes.append(helper.make_node("Add", [f"{output}.rounded", bias], [output]))

    def add_embedding(node: NodeProto) -> None:
        name, ids = node.input
        values, scales = quantise_rows(numpy_helper.to_array(tensors.pop(name)))
        tables = (
            constant(name, "int8", values, _EMBEDDINGS),
            constant(name, "scales", scales, _EMBEDDINGS),
        )
        add(*(helper.make_node("Gather", [table, ids], [f"{table}.rows"]) for table in tables))
        add(*_scaled(f"{tables[0]}.rows", f"{tables[1]}.rows", node.output[0]))

    def add(*nodes: NodeProto) -> None:
        integer_nodes.extend(nodes)
        float_nodes.extend(nodes)

    for name, tensor in tensors.items():
        if name.endswith(_PACKED_TABLES):
            _external(tensor, folder / _EMBEDDINGS)
    for node in model.graph.node:
        if node in products:
            add_product(node)
        elif node.op_type == "Gather" and node.input[0].endswith(_FLOAT_TABLES):
            add_embedding(node)
        else:
            add(node)
    for name, nodes in ((ENCODER, integer_nodes), (FLOAT_ENCODER, float_nodes)):
        graph = _rebuilt(model, nodes, tensors.values())
        graph.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        (folder / name).write_bytes(graph.SerializeToString())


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
