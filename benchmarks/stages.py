"""Where a bundled model's time goes on one thread, and how near its encoder is to the int8 peak."""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from targets import Targets

import rhetra
from rhetra.inference.loading import open_model
from rhetra.inference.model_folder import BUNDLED
from rhetra.inference.onnx_network import ENCODER, FLOAT_ENCODER, Graph
from rhetra.inference.pipeline import Analysis
from rhetra.inference.windows import Window


def stage_seconds(folder: Path, texts: Sequence[str]) -> tuple[Counter[str], int]:
    """Also the number of tokens that the encoder read."""
    model, spent, lengths = open_model(folder), Counter[str](), []

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        spent[name] += time.perf_counter() - start

    def read_windows(read: Callable[[Window], object], windows: Sequence[Window]) -> list[object]:
        lengths.extend(len(window.ids) for window in windows)
        with stage("the encoder"):
            return list(map(read, windows))

    Analysis(model, texts[0]).document()  # opens the graphs
    for text in texts:
        with stage("tokens and units"):
            analysis = Analysis(model, text, window_map=read_windows)
        with stage("the tree"):
            analysis.tree()
        with stage("links"):
            analysis.links()
    spent["tokens and units"] -= spent["the encoder"]
    return spent, sum(lengths)


def operations_a_token(folder: Path) -> int:
    """Of the int8 products: a multiplication and an addition for each weight."""
    graph = onnx.load(folder / ENCODER, load_external_data=False).graph
    weights = {node.input[1] for node in graph.node if node.op_type == "DynamicQuantizeMatMul"}
    return sum(2 * int(np.prod(t.dims)) for t in graph.initializer if t.name in weights)


def peak_operations(size: int = 1024) -> float:
    """A second, in ONNX Runtime's product of two large int8 matrices and nothing else."""
    weights = numpy_helper.from_array(np.ones((size, size), dtype=np.int8), "weights")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["input", "weights"], ["output"])],
        "peak",
        [helper.make_tensor_value_info("input", TensorProto.UINT8, [size, size])],
        [helper.make_tensor_value_info("output", TensorProto.INT32, [size, size])],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    inputs = {"input": np.ones((size, size), dtype=np.uint8)}
    return 2 * size**3 / min(repeat(partial(session.run, None, inputs), number=1, repeat=20))


def int8_gain(folder: Path) -> float:
    """How much faster this processor runs the encoder in int8 than in floats."""
    window = {"ids": np.arange(1000, 1224)}
    integers, floats = (
        min(repeat(partial(Graph(folder / name), window), number=1, repeat=5))
        for name in (ENCODER, FLOAT_ENCODER)
    )
    return floats / integers


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("gum", type=Path)
    warnings.simplefilter("ignore", rhetra.RhetraWarning)
    texts = [d.text for d in rhetra.read(arguments.parse_args().gum, split="test")[::5]]
    targets, peak = Targets(), peak_operations()
    targets.note("Int8 peak, billions of operations a second", peak / 1e9)
    for name, folder in BUNDLED.items():
        spent, tokens = stage_seconds(folder, texts)
        for stage, seconds in spent.most_common():
            targets.note(f"{name}: {stage}, % of the time", 100 * seconds / spent.total())
        rate = tokens * operations_a_token(folder) / spent["the encoder"]
        targets.note(f"{name}: the encoder, % of the peak", 100 * rate / peak)
        targets.note(f"{name}: int8 against floats, times", int8_gain(folder))


if __name__ == "__main__":
    main()
