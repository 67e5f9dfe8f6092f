"""The network as ONNX graphs, still in floats."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence

import onnx
import torch
from torch import Tensor, nn

from rhetra.inference import onnx_network
from rhetra.inference.linking import COHESION_FEATURES, REACH
from rhetra.training.multitask.network import TorchNetwork
from rhetra.training.multitask.tree_head import CutScorer, count_boundaries, describe_cuts

_OPSET = 17


class _Function(nn.Module):
    """A function of some modules, in the form that the exporter takes."""

    def __init__(self, modules: Sequence[nn.Module], function: Callable[..., object]) -> None:
        super().__init__()
        self.parts, self.function = nn.ModuleList(modules), function

    def forward(self, *inputs: Tensor) -> object:
        return self.function(*inputs)


def encoder_graph(network: TorchNetwork) -> onnx.ModelProto:
    """From a window's ids to its vectors and unit logits."""

    def encode(ids: Tensor) -> tuple[Tensor, Tensor]:
        vectors = network.encoder.upper(network.encoder.lower(ids))
        return vectors, network.units(vectors)

    inputs = {"ids": torch.arange(5, 12)}
    return trace([network.encoder, network.units], encode, inputs, ["vectors", "units"], fold=True)


def head_graphs(network: TorchNetwork) -> Iterator[tuple[str, onnx.ModelProto]]:
    """The graphs of the trained tree and link heads, each with its file's name."""
    pooled = torch.zeros(7, 3, network.encoder.width)
    if network.tree_heads():
        yield from _tree_graphs(network, pooled)
    if heads := network.link_heads():

        def link(sentences: Tensor, cohesion: Tensor) -> Tensor:
            return torch.stack([head(sentences, cohesion) for head in heads])

        inputs = {"sentences": pooled, "cohesion": torch.zeros(7, REACH, COHESION_FEATURES)}
        yield onnx_network.LINKS, trace(heads, link, inputs, ["logits"])


def _tree_graphs(network: TorchNetwork, edus: Tensor) -> Iterator[tuple[str, onnx.ModelProto]]:
    heads = network.tree_heads()
    split_names = [f"splits{index}" for index in range(len(heads))]
    label_names = [f"labels{index}" for index in range(len(heads))]

    def tabulate(edus: Tensor, codes: Tensor) -> tuple[Tensor, ...]:
        priors, splits, labels = zip(*(head(edus, codes) for head in heads), strict=True)
        return torch.stack(priors).mean(0), count_boundaries(codes), *splits, *labels

    def scoring_graph(scorers: list[CutScorer], table_names: list[str]) -> onnx.ModelProto:
        def score(cuts: Tensor, counts: Tensor, *tables: Tensor) -> Tensor:
            described = describe_cuts(counts, cuts)
            return torch.stack(
                [s(table, described) for s, table in zip(scorers, tables, strict=True)]
            )

        inputs = {"cuts": torch.tensor([[0, 1, 3], [0, 2, 3], [2, 4, 7], [1, 2, 5]])}
        inputs |= {name: examples[name].detach() for name in ("counts", *table_names)}
        return trace(scorers, score, inputs, ["logits"])

    codes = torch.ones(len(edus) + 1, dtype=torch.long)
    names = ["priors", "counts", *split_names, *label_names]
    examples = dict(zip(names, tabulate(edus, codes), strict=True))
    yield onnx_network.EDUS, trace(heads, tabulate, {"edus": edus, "codes": codes}, names)
    yield onnx_network.SPLITS, scoring_graph([head.splits for head in heads], split_names)
    yield onnx_network.LABELS, scoring_graph([head.labels for head in heads], label_names)


def trace(
    modules: Sequence[nn.Module],
    function: Callable[..., object],
    inputs: dict[str, Tensor],
    outputs: list[str],
    fold: bool = False,
) -> onnx.ModelProto:
    """Unless constants are folded, weights keep their names, and a later run can read them."""
    buffer = io.BytesIO()
    axes = {name: {0: f"{name}_length"} for name in [*inputs, *outputs]}
    if "logits" in axes:  # their first axis is the ensemble's
        axes["logits"] = {1: "logits_length"}
    # The tracing exporter keeps an LSTM's length free and makes it one ONNX operator. Its
    # warnings are about shapes, which the parity tests check.
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Function(modules, function).eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
            do_constant_folding=fold,
        )
    graph = onnx.load_from_string(buffer.getvalue())
    for node in graph.graph.node:
        node.ClearField("doc_string")  # it can hold paths of the machine that exported
    return graph
